//go:build integration

package integration

import (
	"cmp"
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

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/controller"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
)

// operator is a Stoker in this process, with a view of all that it asks of the API server.
type operator struct {
	config  *rest.Config
	options controller.Options
	// intercept may answer a request itself, or return nil to let it through.
	intercept func(request *http.Request, next http.RoundTripper) (*http.Response, error)
	// ahead is how far the operator's clock is ahead of the real one.
	ahead atomic.Int64
	stop  func()

	mutex  sync.Mutex
	writes []string
	log    strings.Builder
}

func (o *operator) Now() time.Time                  { return time.Now().Add(time.Duration(o.ahead.Load())) }
func (o *operator) Since(t time.Time) time.Duration { return o.Now().Sub(t) }

func ahead(by time.Duration) func(*operator) { return func(o *operator) { o.ahead.Store(int64(by)) } }

// withAllOfKubeflow has it serve schedules and Connect servers too.
func withAllOfKubeflow(o *operator) { o.options.Kinds = h.Must(apis.Select([]string{kubeflow.API})) }

// start starts an operator for the world's namespace, in place of the one that runs.
func (w *world) start(changes ...func(*operator)) *operator {
	if w.operator != nil {
		w.operator.stop()
	}
	o := &operator{config: plane.As("stoker", "stoker")}
	o.options = controller.Options{
		Kinds: []*dialect.Kind{kubeflow.SparkApplication},
		Scope: controller.Scope{Namespaces: []string{w.namespace}}, Instance: w.namespace, Settings: *dialect.DefaultSettings(),
		Workers: 4, DriverFinalizer: true, Preflight: true, LogTails: true, UIService: true,
		Metrics: metricsserver.Options{BindAddress: "0"}, ProbeAddress: "0", CRDCheckInterval: 2 * time.Second, Clock: o,
	}
	if w.always != nil {
		w.always(o)
	}
	for _, change := range changes {
		change(o)
	}
	o.config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) { return o.roundTrip(request, next) })
	})

	ctx, cancel := context.WithCancel(logr.NewContext(context.Background(), funcr.New(func(_, line string) {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.log.WriteString(line + "\n")
	}, funcr.Options{})))
	stopped := make(chan error, 1)
	go func() { stopped <- controller.Run(ctx, o.config, o.options) }()
	o.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-stopped; err != nil {
			w.t.Errorf("the operator ended with %v", err)
		}
	})
	w.t.Cleanup(func() {
		o.stop()
		if strings.Contains(o.logged(), "panic") {
			w.t.Error("the operator panicked")
		}
		if w.t.Failed() {
			w.t.Logf("the operator's log:\n%s", o.logged())
		}
	})
	w.operator = o
	return o
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// roundTrip records each write that succeeds.
func (o *operator) roundTrip(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	recording := roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err == nil && request.Method != http.MethodGet && response.StatusCode < 300 {
			o.mutex.Lock()
			defer o.mutex.Unlock()
			o.writes = append(o.writes, describe(request))
		}
		return response, err
	})
	if o.intercept != nil {
		if response, err := o.intercept(request, recording); response != nil || err != nil {
			return response, err
		}
	}
	return recording(request)
}

// describe gives a request as "POST pods" or "PUT sparkapplications/pi/status".
func describe(request *http.Request) string {
	_, inNamespace, _ := strings.Cut(request.URL.Path, "/namespaces/")
	_, target, _ := strings.Cut(inNamespace, "/")
	return request.Method + " " + cmp.Or(target, path.Base(request.URL.Path))
}

// isAside tells events and reviews of permissions, which change nothing that a job depends on.
func isAside(write string) bool {
	return strings.Contains(write, " events") || strings.HasSuffix(write, "reviews")
}

// written returns the writes so far, but for those aside. The latest may show in a watch before it shows here.
func (o *operator) written() []string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(o.writes), isAside)
}

func (o *operator) count(write string) int {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(o.writes), func(w string) bool { return w != write }))
}

func (o *operator) podsCreated() int { return o.count("POST pods") }

func (o *operator) logged() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.log.String()
}

func (w *world) awaitLog(phrases ...string) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		if phrase := missing(w.operator.logged(), phrases); phrase != "" {
			return errors.New("the log does not say " + phrase)
		}
		return nil
	})
}

// oneWorker makes the operator take jobs strictly in turn, which drain relies on.
func oneWorker(o *operator) { o.options.Workers = 1 }

// drain returns once an operator with one worker has looked at every job that there was, by queueing a suspended
// job behind them. It returns the writes that were not for that job.
func (w *world) drain() []string {
	w.t.Helper()
	const name = "last"
	w.awaitLog("Starting workers")
	w.apply(name, "{suspend: true}")
	w.AwaitState(name, "SUSPENDED")
	return slices.DeleteFunc(w.operator.written(), func(write string) bool { return strings.Contains(write, "/"+name+"/") })
}
