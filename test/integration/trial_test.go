//go:build integration

package integration

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

// fault is what happens at one of the operator's writes. It returns the answer that the operator gets.
type fault struct {
	name   string
	strike func(t *trial, write func() (*http.Response, error)) (*http.Response, error)
}

func lose(response *http.Response, err error) (*http.Response, error) {
	if err == nil {
		_ = response.Body.Close()
	}
	return nil, errCut
}

// freeze lets the write through, and then has some of the operator's caches stand still while it works on.
func freeze(which func(*trial) *gate) func(*trial, func() (*http.Response, error)) (*http.Response, error) {
	return func(t *trial, write func() (*http.Response, error)) (*http.Response, error) {
		which(t).Lock()
		// The operator gets that many looks of the test's to do harm in. The verdict does not depend on how many.
		t.outage.Store(&outage{looks: 10, mend: which(t).Unlock})
		return write()
	}
}

var faults = []fault{
	{"the operator stops", func(t *trial, write func() (*http.Response, error)) (*http.Response, error) {
		defer t.outage.Store(&outage{mend: func() { t.start(t.watched) }})
		t.cutOff.Store(true)
		return lose(write())
	}},
	{"the write fails", func(*trial, func() (*http.Response, error)) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody}, nil
	}},
	{"the write succeeds and times out", func(_ *trial, write func() (*http.Response, error)) (*http.Response, error) { return lose(write()) }},
	{"the job is read stale", freeze(func(t *trial) *gate { return &t.jobGate })},
	{"its objects are read stale", freeze(func(t *trial) *gate { return &t.objectGate })},
	// A leader that loses its lease may have a write under way. It lands once the next leader has got further.
	{"the leader changes", func(t *trial, write func() (*http.Response, error)) (*http.Response, error) {
		t.cutOff.Store(true)
		t.outage.Store(&outage{mend: func() { t.start(t.watched) }, afterwards: func() { _, _ = lose(write()) }})
		return nil, errCut
	}},
}

// outage lasts while the scenario can go on without the operator.
type outage struct {
	looks            int
	mend, afterwards func()
}

// trial is one scenario with one fault at one write.
type trial struct {
	*world
	scenario
	fault fault
	point int
	// current is the name of the job that the story is at, and clock how far ahead the operators are.
	current string
	clock   time.Duration

	jobGate, objectGate gate
	cutOff, struck      atomic.Bool
	outage              atomic.Pointer[outage]
	mutex               sync.Mutex
	made                map[string]bool
}

const confidential = "hunter2-hunter2"

func (t *trial) applyJob() {
	t.apply("pi", "{sparkConf: {spark.db.login: "+confidential+"}, driver: {annotations: {"+slowToStop+": x}}, "+t.spec+"}")
}

func (t *trial) job() *job {
	if t.kind != nil {
		return t.translated(t.t.Context())
	}
	found := &job{}
	h.Check(t.t, client.IgnoreNotFound(plane.Get(t.t.Context(), t.key(t.current), found)))
	return found
}

func (t *trial) pod() *corev1.Pod {
	found, name := &corev1.Pod{}, t.current+"-driver"
	if t.kind != nil {
		name = cmp.Or(newest(t.job()).DriverPod, name)
	}
	h.Check(t.t, client.IgnoreNotFound(plane.Get(t.t.Context(), t.key(name), found)))
	return found
}

// owned leaves out the bystander.
func (t *trial) owned() int { return len(t.objects("pi")) - 1 }

// settle waits for something that the operator will do, unless there is an outage. So a trial is the same each time
// up to its fault, and after it the cluster moves on unobserved.
func (t *trial) settle(what string, done func() bool) {
	t.t.Helper()
	t.await(what, func() bool { return t.outage.Load() != nil || done() })
}

// need waits for something that the scenario cannot go on without, and ends an outage for it.
func (t *trial) need(what string, done func() bool) {
	t.t.Helper()
	var ended *outage
	t.await(what, func() bool {
		if done() {
			return true
		}
		if current := t.outage.Load(); current != nil {
			if current.looks--; current.looks < 0 {
				ended = t.outage.Swap(nil)
				ended.mend()
			}
		}
		return false
	})
	if ended != nil && ended.afterwards != nil {
		ended.afterwards()
		// What that write has made may have to go again.
		t.await(what, done)
	}
}

func (t *trial) await(what string, done func() bool) {
	t.t.Helper()
	h.Eventually(t.t, func() error {
		if done() {
			return nil
		}
		return fmt.Errorf("waiting for %s, after %v", what, t.operator.written())
	})
}

var letsGo = regexp.MustCompile(`^(DELETE|PATCH) pods/pi-`)

// watched holds an operator to invariant 2: it lets go of no driver whose outcome is not stored.
func (t *trial) watched(o *operator) {
	next := o.intercept
	o.intercept = func(request *http.Request, transport http.RoundTripper) (*http.Response, error) {
		if write := describe(request); letsGo.MatchString(write) {
			pod, j, ctx := &corev1.Pod{}, &job{}, context.WithoutCancel(request.Context())
			if t.kind != nil {
				j = t.translated(ctx)
			}
			if plane.Get(ctx, t.key(path.Base(write)), pod) == nil && (t.kind != nil || plane.Get(ctx, t.key("pi"), j) == nil) && metav1.IsControlledBy(pod, j) &&
				strings.Contains(bodyOf(request), string(pod.UID)) && fmt.Sprint(newest(j).Number) == pod.Labels["stoker.dev/attempt"] && newest(j).Outcome == "" {
				t.t.Errorf("%s comes before the outcome is stored", write)
			}
		}
		if next == nil {
			return nil, nil
		}
		return next(request, transport)
	}
}

func bodyOf(request *http.Request) string {
	return string(h.Must(io.ReadAll(h.Must(request.GetBody()))))
}

// gateReads passes an operator's reads through the trial's gates, and leaves the writes that matter to onWrite.
func (t *trial) gateReads(o *operator, isOfJob func(read string) bool, onWrite func(*http.Request, http.RoundTripper) (*http.Response, error)) {
	o.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		switch what := describe(request); {
		case t.cutOff.Load():
			return nil, errCut
		case request.Method == http.MethodGet && isOfJob(what):
			return t.jobGate.pass(request, next)
		case request.Method == http.MethodGet:
			return t.objectGate.pass(request, next)
		case isAside(what):
			return nil, nil
		}
		return onWrite(request, next)
	}
}

// lateCopy of a request can be sent after its operator has gone.
func lateCopy(request *http.Request) *http.Request {
	late := request.Clone(context.WithoutCancel(request.Context()))
	late.Body = io.NopCloser(strings.NewReader(bodyOf(request)))
	return late
}

// send makes a write, or leaves that to the fault. If it succeeds, landed is called under the trial's mutex.
func (t *trial) send(request *http.Request, next http.RoundTripper, strikes bool, landed func()) (*http.Response, error) {
	late := lateCopy(request)
	write := func() (*http.Response, error) {
		response, err := next.RoundTrip(late)
		if err == nil && response.StatusCode < 300 {
			t.mutex.Lock()
			defer t.mutex.Unlock()
			landed()
		}
		return response, err
	}
	if strikes {
		return t.fault.strike(t, write)
	}
	return write()
}

// armed has the fault strike at the trial's point. A write that repeats an earlier one, as a cache that lags can
// cause, is no point of its own.
func (t *trial) armed(o *operator) {
	isOfJob := func(read string) bool { return strings.HasSuffix(read, " "+t.subject()) }
	t.gateReads(o, isOfJob, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if t.timetable != "" && !isOfSchedule(describe(request)) {
			return nil, nil
		}
		key := describe(request) + bodyOf(request)
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if !t.made[key] && len(t.made)+1 == t.point && !t.struck.Swap(true) {
			late := lateCopy(request)
			return t.fault.strike(t, func() (*http.Response, error) { return next.RoundTrip(late) })
		}
		response, err := next.RoundTrip(request)
		if err == nil && response.StatusCode < 300 {
			t.made[key] = true
		}
		return response, err
	})
}

// begin starts the operator that the fault strikes, and applies what the story is about.
func (t *trial) begin(test *testing.T, always func(*operator), apply func()) (first *operator) {
	test.Parallel()
	t.world, t.made, t.current = newIdleWorld(test), map[string]bool{}, "pi"
	t.always = always
	first = t.start(t.armed, t.watched)
	test.Cleanup(func() {
		if frozen := t.outage.Swap(nil); frozen != nil && !t.cutOff.Load() {
			frozen.mend()
		}
	})
	apply()
	return first
}

func (t *trial) expectStruck(first *operator) {
	if t.point == 0 {
		// The last write may have landed while its answer is still on the way.
		t.await(fmt.Sprint(t.writes, " writes"), func() bool {
			t.mutex.Lock()
			defer t.mutex.Unlock()
			return len(t.made) >= t.writes
		})
		first.stop()
		expect(t.t, fmt.Sprint("the number of the writes ", first.written()), len(t.made), t.writes)
	} else if !t.struck.Load() {
		t.t.Errorf("the fault did not strike: the operator wrote only %v", first.written())
	}
}

func (t *trial) hold(test *testing.T) {
	if t.timetable != "" {
		t.holdSchedule(test)
		return
	}
	if t.kind != nil {
		t.holdDialect(test)
		return
	}
	// Invariant 7: this looks like the job's own in all but its owner.
	bystander := &corev1.ConfigMap{}
	first := t.begin(test, nil, func() {
		bystander.ObjectMeta = t.meta("bystander")
		bystander.Labels = map[string]string{"stoker.dev/kind": "sparkapplication.sparkoperator.k8s.io", "stoker.dev/job": "pi", "stoker.dev/attempt": "1"}
		t.create(bystander)
		t.applyJob()
	})
	t.play(t)

	// Invariant 3.
	t.need(fmt.Sprintf("%q and %d objects", t.ending, t.left), func() bool {
		return t.outage.Load() == nil && endingOf(t.job()) == t.ending && len(t.pod().Finalizers) == 0 && t.owned() == t.left
	})
	t.expectStruck(first)

	// Invariant 6.
	if told := fmt.Sprint(t.Versions("pi")[len(t.Versions("pi"))-1].Status, first.logged(), t.operator.logged()); strings.Contains(told, confidential) {
		test.Errorf("a configuration value got out: %s", told)
	}
	// Invariants 4, 8 and 9: another operator, set up otherwise, serves another job and finds nothing to do for this one.
	last := t.start(oneWorker, func(o *operator) { o.options.UIService, o.options.DriverFinalizer = false, false })
	if writes := t.drain(); len(writes) > 0 {
		test.Errorf("after the end, an operator wrote %v\n%s", writes, last.logged())
	}
	h.Check(test, plane.Get(test.Context(), t.key(bystander.Name), bystander))
}

func TestEveryScenarioEndsTheSameUnderEveryFault(t *testing.T) {
	t.Parallel()
	// This divides no scenario's number of writes, so in the quick run each fault meets other writes.
	const sample = 59
	points := 0
	for _, s := range slices.Concat(scenarios, scheduleScenarios, dialectScenarios) {
		t.Run(s.name+"/no fault", (&trial{scenario: s}).hold)
		for _, f := range faults {
			for point := 1; point <= s.writes; point++ {
				if points++; h.Full || points%sample == 0 {
					t.Run(fmt.Sprintf("%s/%s at write %d", s.name, f.name, point), (&trial{scenario: s, fault: f, point: point}).hold)
				}
			}
		}
	}
	docs := string(h.Must(os.ReadFile(h.Path("docs", "architecture.md"))))
	if !strings.Contains(docs, fmt.Sprintf(" %d,%03d fault points", points/1000, points%1000)) {
		t.Errorf("docs/architecture.md does not say that there are %d fault points", points)
	}
}
