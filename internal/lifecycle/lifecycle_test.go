package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// story drives one job through Decide, on a clock of its own.
type story struct {
	t      *testing.T
	policy Policy
	record Record
	now    time.Time
}

func newStory(t *testing.T, policy Policy) *story {
	policy.Fingerprint, policy.DriverPod = "first", "pi-driver"
	return &story{t: t, policy: policy, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func (s *story) see(driver *Driver, want commonv1.Phase) {
	s.t.Helper()
	if s.record = Decide(s.policy, s.record, Facts{Driver: driver}, s.now); s.record.Phase != want {
		s.t.Fatalf("got %+v, want the phase %s", s.record.Lifecycle, want)
	}
}

var (
	running   = &Driver{UID: "pod", State: DriverRunning}
	succeeded = &Driver{UID: "pod", State: DriverSucceeded}
	failed    = &Driver{UID: "pod", State: DriverFailed}
)

func (s *story) launch() {
	s.t.Helper()
	s.see(nil, commonv1.PhaseLaunching)
	s.record = Launched(s.record, "pod")
	s.see(running, commonv1.PhaseRunning)
}

// rerun ends the attempt after it has run that long, and returns the wait for the next.
func (s *story) rerun(end *Driver, after time.Duration) time.Duration {
	s.t.Helper()
	s.now = s.now.Add(after)
	s.see(end, commonv1.PhaseBackingOff)
	wait := s.record.NextAttemptTime.Sub(s.now)
	if wait > 0 {
		s.now = s.now.Add(wait - time.Millisecond)
		s.see(end, commonv1.PhaseBackingOff)
		s.now = s.now.Add(ActionsFor(s.policy, s.record, s.now).Wake)
	}
	s.see(end, commonv1.PhaseRestarting)
	s.launch()
	return wait
}

// Invariant 8.
func TestEveryRerunBacksOff(t *testing.T) {
	s := newStory(t, Policy{RerunAfterSuccess: true, OnFailure: Retry{Unlimited: true, Interval: 100 * time.Second}})
	s.launch()
	var waits []time.Duration
	for _, run := range []struct {
		end   *Driver
		lasts time.Duration
	}{
		{failed, 0}, {failed, 0}, {failed, 30 * time.Second}, {failed, 0}, {failed, 0}, // Grows from each start, up to the cap.
		{failed, time.Hour}, {failed, 0}, // A healthy run restarts at once, and is the first failure of a new streak.
		{succeeded, 0}, {succeeded, 0}, {failed, 0},
	} {
		waits = append(waits, s.rerun(run.end, run.lasts)/time.Second)
	}
	if want := []time.Duration{100, 200, 270, 300, 300, 0, 200, 100, 100, 100}; !slices.Equal(waits, want) {
		t.Errorf("waited %d seconds, want %d", waits, want)
	}
	if len(s.record.Attempts) != keptAttempts || s.record.Newest().Number != 11 {
		t.Errorf("after 11 attempts the record has %d, the newest %d", len(s.record.Attempts), s.record.Newest().Number)
	}
}

func TestEditGivesAFreshBudget(t *testing.T) {
	s := newStory(t, Policy{OnFailure: Retry{Limit: 1, Interval: time.Second}})
	s.launch()
	s.rerun(failed, 0)
	s.see(failed, commonv1.PhaseFailed)

	s.policy.Fingerprint = "second"
	s.see(failed, commonv1.PhaseReplacing)
	s.see(failed, commonv1.PhaseRestarting)
	s.see(failed, commonv1.PhaseRestarting)
	s.launch()
	s.rerun(failed, 0)
}

func TestOutcomeBeatsALateSuspensionAndSurvivesAnEdit(t *testing.T) {
	s := newStory(t, Policy{})
	s.launch()
	s.policy.Suspend = true
	s.see(succeeded, commonv1.PhaseSucceeded)
	s.see(succeeded, commonv1.PhaseSucceeded)

	s = newStory(t, Policy{})
	s.launch()
	s.policy.Fingerprint = "second"
	s.see(succeeded, commonv1.PhaseReplacing)
	if outcome := s.record.Newest().Outcome; outcome != commonv1.OutcomeSucceeded {
		t.Errorf("the attempt counts as %s", outcome)
	}
}

// Invariant 9: a newer Stoker may refuse what an older one launched.
func TestSpecThatTurnsInvalidWithNoEditRunsOn(t *testing.T) {
	s := newStory(t, Policy{})
	s.launch()
	s.policy.Invalid = "spec.x: no"
	s.see(running, commonv1.PhaseRunning)
	s.see(succeeded, commonv1.PhaseSucceeded)
}

func TestInvalidEditKeepsAFinishedDriver(t *testing.T) {
	s := newStory(t, Policy{})
	s.launch()
	s.see(succeeded, commonv1.PhaseSucceeded)
	s.policy.Fingerprint, s.policy.Invalid = "second", "spec.x: no"
	s.see(succeeded, commonv1.PhaseFailed)
	if s.record.IsCleared(1) {
		t.Error("the driver and its logs would be removed")
	}
}

func TestTimeToLiveCountsFromTheEnd(t *testing.T) {
	s := newStory(t, Policy{TimeToLive: new(time.Minute)})
	s.launch()
	s.now = s.now.Add(time.Hour)
	s.see(failed, commonv1.PhaseFailed)
	for after, want := range map[time.Duration]Actions{0: {Wake: time.Minute}, 59 * time.Second: {Wake: time.Second}, time.Minute: {Delete: true}} {
		if got := ActionsFor(s.policy, s.record, s.now.Add(after)); got != want {
			t.Errorf("after %s: got %+v, want %+v", after, got, want)
		}
	}
}

func TestLaunchErrorsAreSortedByWhatMendsThem(t *testing.T) {
	pods := schema.GroupResource{Resource: "pods"}
	forbidden := func(text string) error { return apierrors.NewForbidden(pods, "pi-driver", errors.New(text)) }
	for _, c := range []struct {
		err    error
		phase  commonv1.Phase
		reason string
	}{
		{forbidden("exceeded quota: q, requested: pods=1"), commonv1.PhaseLaunching, ReasonQuotaExceeded},
		{forbidden(`pod rejected: RuntimeClass "gvisor" not found`), commonv1.PhaseLaunching, ReasonMissingReference},
		{forbidden(`User "stoker" cannot create resource "pods"`), commonv1.PhaseLaunching, ReasonOperatorDenied},
		{forbidden("cannot set blockOwnerDeletion in this case because cannot find RESTMapping"), commonv1.PhaseLaunching, ReasonAPIUnavailable},
		{apierrors.NewAlreadyExists(pods, "pi-driver"), commonv1.PhaseLaunching, ReasonNameTaken},
		{apierrors.NewInternalError(errors.New("failed calling webhook")), commonv1.PhaseLaunching, ReasonAPIUnavailable},
		{apierrors.NewTooManyRequests("later", 1), commonv1.PhaseLaunching, ReasonAPIUnavailable},
		{errors.New("connection refused"), commonv1.PhaseLaunching, ReasonAPIUnavailable},
		{forbidden("failed quota: q: must specify limits.cpu"), commonv1.PhaseBackingOff, ReasonAdmissionDenied},
		{apierrors.NewBadRequest(`admission webhook "x" denied the request: exceeded quota`), commonv1.PhaseBackingOff, ReasonAdmissionDenied},
		{
			apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "pi-driver", field.ErrorList{field.Required(field.NewPath("spec", "x"), "")}),
			commonv1.PhaseFailed, ReasonInvalidSpec,
		},
	} {
		s := newStory(t, Policy{OnSubmissionFailure: Retry{Limit: 1, Interval: time.Second}})
		s.see(nil, commonv1.PhaseLaunching)
		got := NotLaunched(s.policy, s.record, fmt.Errorf("wrapped: %w", c.err), s.now)
		if got.Phase != c.phase || got.Reason != c.reason || got.IsCleared(1) == (c.phase == commonv1.PhaseLaunching) {
			t.Errorf("%v: got %+v, want %s for %s", c.err, got.Lifecycle, c.phase, c.reason)
		}
	}
}

func pod(phase corev1.PodPhase, spark corev1.ContainerState, changes ...func(*corev1.Pod)) *corev1.Pod {
	p := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{commonv1.AnnotationSparkContainer: "spark"}}}
	p.Spec.NodeName, p.Status.Phase = "node", phase
	p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "a-sidecar", State: isRunning}, {Name: "spark", State: spark}}
	for _, change := range changes {
		change(p)
	}
	return p
}

var isRunning = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}

func exited(code int32, reason string) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, Message: "password=hunter2"}}
}

func waiting(reason string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: `secret "keys" not found`}}
}

func deleted(p *corev1.Pod) { p.DeletionTimestamp = &metav1.Time{} }

func TestPodsAreJudgedByTheirSparkContainer(t *testing.T) {
	evicted := func(p *corev1.Pod) { p.Status.Reason, p.Status.Message = "Evicted", "low on memory" }
	badInit := func(p *corev1.Pod) {
		p.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: "fetch", State: exited(2, "Error")}}
	}
	for name, c := range map[string]struct {
		pod      *corev1.Pod
		driver   DriverState
		says     string
		executor ExecutorState
	}{
		"only the sidecar runs": {pod("Running", waiting("ContainerCreating")), DriverPending, "waiting", ExecutorPending},
		"missing Secret":        {pod("Pending", waiting("CreateContainerConfigError")), DriverPending, `"keys"`, ExecutorPending},
		"being deleted":         {pod("Running", isRunning, deleted), DriverRunning, "running", ExecutorRunning},
		"sidecar lives on":      {pod("Running", exited(0, "Completed")), DriverSucceeded, "finished", ExecutorCompleted},
		"sidecar failed":        {pod("Failed", exited(0, "Completed")), DriverSucceeded, "finished", ExecutorCompleted},
		"out of memory":         {pod("Failed", exited(137, "OOMKilled"), deleted), DriverFailed, "137, Reason: OOMKilled", ExecutorFailed},
		"told to stop":          {pod("Failed", exited(143, "Error"), deleted), DriverFailed, "deleted", ExecutorCompleted},
		"evicted":               {pod("Failed", exited(143, "Error"), evicted), DriverFailed, "low on memory", ExecutorFailed},
		"node gone":             {pod("Failed", isRunning), DriverFailed, "before Spark ended", ExecutorFailed},
		"init container failed": {pod("Failed", waiting("PodInitializing"), badInit), DriverFailed, "fetch exited with 2", ExecutorFailed},
	} {
		driver := ObserveDriver(c.pod)
		if driver.State != c.driver || !strings.Contains(driver.Message, c.says) || strings.Contains(driver.Message, "hunter2") {
			t.Errorf("%s: as a driver it is %+v, want state %d saying %q", name, driver, c.driver, c.says)
		}
		if got := ObserveExecutor(c.pod); got != c.executor {
			t.Errorf("%s: as an executor it is %s, want %s", name, got, c.executor)
		}
	}
}

func TestLiveExecutorsAreAllListedAndEndedOnesAreBounded(t *testing.T) {
	known, live := map[string]ExecutorState{}, []*corev1.Pod{}
	for i := 1; i <= 3000; i++ {
		name := fmt.Sprint("pi-exec-", i)
		known[name] = ExecutorRunning
		if i == 1 || i > 1500 {
			live = append(live, pod("Running", isRunning, func(p *corev1.Pod) { p.Name = name }))
		}
	}
	got := TrackExecutors(known, live)
	if len(got) != len(live)+keptExecutors || got["pi-exec-1"] != ExecutorRunning || got["pi-exec-1500"] != ExecutorCompleted || got["pi-exec-999"] != "" {
		t.Errorf("got %d executors, want all %d live ones and the newest %d that ended", len(got), len(live), keptExecutors)
	}
}
