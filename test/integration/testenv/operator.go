package testenv

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"k8s.io/client-go/rest"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"stoker.dev/stoker/internal/controller"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
)

// Operator is a Stoker operator that runs in the test's process. It records its writes and its log, and it is its own
// clock, which a test can move.
type Operator struct {
	Config  *rest.Config
	Options controller.Options
	// Intercept, if set, gets each request to the API server. It may answer the request itself, or return a nil
	// response and a nil error to let the request through.
	Intercept func(request *http.Request, next http.RoundTripper) (*http.Response, error)
	// ClockOffset is how far the operator's clock is ahead of the real one, as a time.Duration.
	ClockOffset atomic.Int64
	// Stop ends the operator and waits for it. It may be called more than once.
	Stop func()

	mutex     sync.Mutex
	allWrites []string
	logText   strings.Builder
}

// OperatorOption changes an operator before it starts.
type OperatorOption func(*Operator)

// Now returns the time by the operator's clock.
func (o *Operator) Now() time.Time { return time.Now().Add(time.Duration(o.ClockOffset.Load())) }

// Since returns the time since t by the operator's clock.
func (o *Operator) Since(t time.Time) time.Duration { return o.Now().Sub(t) }

// WithClockAhead sets the operator's clock ahead of the real one.
func WithClockAhead(by time.Duration) OperatorOption {
	return func(o *Operator) { o.ClockOffset.Store(int64(by)) }
}

// WithAllKubeflowKinds makes the operator serve ScheduledSparkApplication and SparkConnect too.
func WithAllKubeflowKinds(o *Operator) {
	o.Options.Kinds = h.Must(registry.Select([]string{kubeflow.API.Name}))
}

// WithOneWorker makes the operator reconcile one job at a time, which DrainQueue relies on.
func WithOneWorker(o *Operator) { o.Options.Workers = 1 }

// StartOperator starts an operator for the test's namespace. If Env.Operator is set, that operator is stopped first.
func (env *Env) StartOperator(options ...OperatorOption) *Operator {
	if env.Operator != nil {
		env.Operator.Stop()
	}

	o := &Operator{Config: Cluster.ConfigFor("stoker", "stoker")}
	o.Options = controller.Options{
		Kinds:            []*kinds.Descriptor{kubeflow.SparkApplication.Descriptor},
		Scope:            controller.Scope{Namespaces: []string{env.Namespace}},
		Instance:         env.Namespace,
		Settings:         *kinds.DefaultSettings(),
		Workers:          4,
		DriverFinalizer:  true,
		Preflight:        true,
		LogTails:         true,
		UIService:        true,
		Metrics:          metricsserver.Options{BindAddress: "0"},
		ProbeAddress:     "0",
		CRDCheckInterval: 2 * time.Second,
		Clock:            o,
	}
	if env.DefaultOption != nil {
		env.DefaultOption(o)
	}
	for _, apply := range options {
		apply(o)
	}
	o.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) { return o.roundTrip(request, next) })
	})

	logger := funcr.New(func(_, line string) {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.logText.WriteString(line + "\n")
	}, funcr.Options{})
	ctx, cancel := context.WithCancel(logr.NewContext(context.Background(), logger))
	stopped := make(chan error, 1)
	go func() { stopped <- controller.Run(ctx, o.Config, o.Options) }()
	o.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-stopped; err != nil {
			env.T.Errorf("the operator ended with %v", err)
		}
	})

	env.T.Cleanup(func() {
		o.Stop()
		if strings.Contains(o.Log(), "panic") {
			env.T.Error("the operator panicked")
		}
		if env.T.Failed() {
			env.T.Logf("the operator's log:\n%s", o.Log())
		}
	})
	env.Operator = o
	return o
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// roundTrip passes a request through Intercept, and records each write that succeeds.
func (o *Operator) roundTrip(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	recording := roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err == nil && request.Method != http.MethodGet && response.StatusCode < 300 {
			o.mutex.Lock()
			defer o.mutex.Unlock()
			o.allWrites = append(o.allWrites, DescribeRequest(request))
		}
		return response, err
	})
	if o.Intercept != nil {
		if response, err := o.Intercept(request, recording); response != nil || err != nil {
			return response, err
		}
	}
	return recording(request)
}

// DescribeRequest returns a request's method and target, such as "POST pods" or "PUT sparkapplications/pi/status".
// The method of a dry run is given as TRY.
func DescribeRequest(request *http.Request) string {
	_, inNamespace, _ := strings.Cut(request.URL.Path, "/namespaces/")
	_, target, _ := strings.Cut(inNamespace, "/")
	if request.URL.Query().Has("dryRun") {
		return "TRY " + target
	}
	if target == "" {
		target = path.Base(request.URL.Path)
	}
	return request.Method + " " + target
}

// IsIncidentalWrite reports whether a described request is an event, a dry run or an access review. Those change
// nothing that a job depends on.
func IsIncidentalWrite(write string) bool {
	return strings.Contains(write, " events") || strings.HasSuffix(write, "reviews") || strings.HasPrefix(write, "TRY ")
}

// Writes returns the successful writes so far, without the incidental ones. The latest write may show in a watch
// before it shows here.
func (o *Operator) Writes() []string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(o.allWrites), IsIncidentalWrite)
}

// CountWrites returns how often the operator has made the described write.
func (o *Operator) CountWrites(write string) int {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(o.allWrites), func(w string) bool { return w != write }))
}

// PodsCreated returns how many pods the operator has created.
func (o *Operator) PodsCreated() int { return o.CountWrites("POST pods") }

// Log returns the operator's log so far.
func (o *Operator) Log() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.logText.String()
}

// AwaitLog waits until the operator has logged all the phrases.
func (env *Env) AwaitLog(phrases ...string) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		if phrase := MissingPhrase(env.Operator.Log(), phrases); phrase != "" {
			return errors.New("the log does not say " + phrase)
		}
		return nil
	})
}

// DrainQueue waits until an operator with one worker has reconciled every existing job, by queueing a suspended job
// behind them. It returns the operator's writes, without those for the suspended job.
func (env *Env) DrainQueue() []string {
	env.T.Helper()
	const name = "last"
	env.AwaitLog("Starting workers")
	env.CreateJob(name, "{suspend: true}")
	env.AwaitState(name, "SUSPENDED")
	return slices.DeleteFunc(
		env.Operator.Writes(), func(write string) bool { return strings.Contains(write, "/"+name+"/") },
	)
}
