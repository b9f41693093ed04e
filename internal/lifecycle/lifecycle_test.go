package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// story drives one job through Decide, on a clock of its own.
type story struct {
	t      *testing.T
	policy Policy
	record Record
	now    time.Time
}

func newStory(t *testing.T, policy Policy) *story {
	policy.Fingerprint, policy.DriverPod = "first", "pi-driver"
	return &story{t: t, policy: policy, now: noon}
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
	s.record = Launched(s.policy, s.record, "pod", s.now)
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
		s.now = s.now.Add(ActionsFor(s.policy, s.record, nil, s.now).Wake)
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
		if got := ActionsFor(s.policy, s.record, nil, s.now.Add(after)); got != want {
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

func TestInvalidEditCostsARunningJobNeitherItsResultNorARerun(t *testing.T) {
	s := newStory(t, Policy{})
	s.launch()
	s.policy.Fingerprint, s.policy.Invalid = "typo", "spec.x: no"
	s.see(succeeded, commonv1.PhaseSucceeded)
	s.see(succeeded, commonv1.PhaseSucceeded)
	got := fmt.Sprint(Conditions(nil, s.policy, s.record, Notes{}, s.now))
	if !strings.Contains(got, "{Complete True") || !strings.Contains(got, ReasonInvalidEdit) {
		t.Errorf("got the conditions %s", got)
	}
	s.policy.Fingerprint, s.policy.Invalid = "first", ""
	s.see(succeeded, commonv1.PhaseSucceeded)
}

func TestNothingOvertakesADriverThatHasJustEnded(t *testing.T) {
	s := newStory(t, Policy{})
	s.launch()
	s.now, s.policy.Suspend, s.policy.ActiveDeadline = noon.Add(2*time.Second), true, time.Second
	ended := observed(pod("Running", exited(0, "Completed", -1)))
	s.see(ended, commonv1.PhaseRunning)
	s.wait(ended, 9*time.Second)
	s.see(succeeded, commonv1.PhaseSucceeded)
}
