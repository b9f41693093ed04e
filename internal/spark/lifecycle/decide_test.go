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
	"stoker.dev/stoker/internal/status/reasons"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// scenario drives one job through Decide, on a clock of its own.
type scenario struct {
	t      *testing.T
	policy Policy
	record Record
	now    time.Time
}

func newScenario(t *testing.T, policy Policy) *scenario {
	policy.Fingerprint, policy.DriverPod = "first", "pi-driver"
	return &scenario{t: t, policy: policy, now: noon}
}

// expectPhase calls Decide with that driver, stores the record and checks its phase.
func (s *scenario) expectPhase(driver *Driver, want commonv1.Phase) {
	s.t.Helper()
	s.record = Decide(s.policy, s.record, Facts{Driver: driver}, s.now)
	if s.record.Phase != want {
		s.t.Fatalf("got %+v, want the phase %s", s.record.Lifecycle, want)
	}
}

var (
	running   = &Driver{UID: "pod", State: DriverRunning}
	succeeded = &Driver{UID: "pod", State: DriverSucceeded}
	failed    = &Driver{UID: "pod", State: DriverFailed}
)

// launch starts an attempt and brings it to the phase Running.
func (s *scenario) launch() {
	s.t.Helper()
	s.expectPhase(nil, commonv1.PhaseLaunching)
	s.record = RecordLaunch(s.policy, s.record, "pod", s.now)
	s.expectPhase(running, commonv1.PhaseRunning)
}

// rerun ends the attempt after it has run that long, and returns the wait for the next.
func (s *scenario) rerun(end *Driver, after time.Duration) time.Duration {
	s.t.Helper()
	s.now = s.now.Add(after)
	s.expectPhase(end, commonv1.PhaseBackingOff)
	wait := s.record.NextAttemptTime.Sub(s.now)
	if wait > 0 {
		s.now = s.now.Add(wait - time.Millisecond)
		s.expectPhase(end, commonv1.PhaseBackingOff)
		s.now = s.now.Add(ActionsFor(s.policy, s.record, nil, s.now).RequeueAfter)
	}
	s.expectPhase(end, commonv1.PhaseRestarting)
	s.launch()
	return wait
}

// A job in a crash loop must not keep the operator busy.
func TestEveryRerunBacksOff(t *testing.T) {
	s := newScenario(
		t,
		Policy{RestartAfterSuccess: true, OnFailure: RetryPolicy{Unlimited: true, Interval: 100 * time.Second}},
	)
	s.launch()
	var waits []time.Duration
	for _, run := range []struct {
		end   *Driver
		lasts time.Duration
	}{
		// Grows from each start, up to the cap.
		{failed, 0},
		{failed, 0},
		{failed, 30 * time.Second},
		{failed, 0},
		{failed, 0},
		{failed, time.Hour},
		{failed, 0}, // A healthy run restarts at once, and is the first failure of a new series.
		{succeeded, 0},
		{succeeded, 0},
		{failed, 0},
	} {
		waits = append(waits, s.rerun(run.end, run.lasts)/time.Second)
	}
	if want := []time.Duration{100, 200, 270, 300, 300, 0, 200, 100, 100, 100}; !slices.Equal(waits, want) {
		t.Errorf("waited %d seconds, want %d", waits, want)
	}
	if len(s.record.Attempts) != maxRecordedAttempts || s.record.LatestAttempt().Number != 11 {
		t.Errorf(
			"after 11 attempts the record has %d, the newest %d",
			len(s.record.Attempts),
			s.record.LatestAttempt().Number,
		)
	}
}

func TestEditResetsTheRetryCount(t *testing.T) {
	s := newScenario(t, Policy{OnFailure: RetryPolicy{MaxRetries: 1, Interval: time.Second}})
	s.launch()
	s.rerun(failed, 0)
	s.expectPhase(failed, commonv1.PhaseFailed)

	s.policy.Fingerprint = "second"
	s.expectPhase(failed, commonv1.PhaseReplacing)
	s.expectPhase(failed, commonv1.PhaseRestarting)
	s.expectPhase(failed, commonv1.PhaseRestarting)
	s.launch()
	s.rerun(failed, 0)
}

func TestOutcomeIsKeptAfterALateSuspensionOrEdit(t *testing.T) {
	s := newScenario(t, Policy{})
	s.launch()
	s.policy.Suspend = true
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)

	s = newScenario(t, Policy{})
	s.launch()
	s.policy.Fingerprint = "second"
	s.expectPhase(succeeded, commonv1.PhaseReplacing)
	if outcome := s.record.LatestAttempt().Outcome; outcome != commonv1.OutcomeSucceeded {
		t.Errorf("the attempt counts as %s", outcome)
	}
}

// A newer Stoker may reject what an older one launched.
func TestJobKeepsRunningIfItsSpecBecomesInvalidWithoutAnEdit(t *testing.T) {
	s := newScenario(t, Policy{})
	s.launch()
	s.policy.SpecError = "spec.x: no"
	s.expectPhase(running, commonv1.PhaseRunning)
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
}

func TestInvalidEditKeepsAFinishedDriver(t *testing.T) {
	s := newScenario(t, Policy{})
	s.launch()
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
	s.policy.Fingerprint, s.policy.SpecError = "second", "spec.x: no"
	s.expectPhase(succeeded, commonv1.PhaseFailed)
	if s.record.IsAttemptObsolete(1) {
		t.Error("the driver and its logs would be removed")
	}
}

func TestTimeToLiveCountsFromTheEnd(t *testing.T) {
	s := newScenario(t, Policy{TimeToLive: new(time.Minute)})
	s.launch()
	s.now = s.now.Add(time.Hour)
	s.expectPhase(failed, commonv1.PhaseFailed)
	for after, want := range map[time.Duration]Actions{
		0:                {RequeueAfter: time.Minute},
		59 * time.Second: {RequeueAfter: time.Second},
		time.Minute:      {DeleteJob: true},
	} {
		if got := ActionsFor(s.policy, s.record, nil, s.now.Add(after)); got != want {
			t.Errorf("after %s: got %+v, want %+v", after, got, want)
		}
	}
}

func TestLaunchErrorDecidesThePhase(t *testing.T) {
	pods := schema.GroupResource{Resource: "pods"}
	forbidden := func(text string) error { return apierrors.NewForbidden(pods, "pi-driver", errors.New(text)) }
	for _, c := range []struct {
		err    error
		phase  commonv1.Phase
		reason string
	}{
		{forbidden("exceeded quota: q, requested: pods=1"), commonv1.PhaseLaunching, reasons.QuotaExceeded},
		{forbidden(`pod rejected: RuntimeClass "gvisor" not found`), commonv1.PhaseLaunching, reasons.MissingReference},
		{forbidden(`User "stoker" cannot create resource "pods"`), commonv1.PhaseLaunching, reasons.OperatorDenied},
		{
			forbidden("cannot set blockOwnerDeletion in this case because cannot find RESTMapping"), commonv1.PhaseLaunching,
			reasons.APIUnavailable,
		},
		{apierrors.NewAlreadyExists(pods, "pi-driver"), commonv1.PhaseLaunching, reasons.NameTaken},
		{apierrors.NewInternalError(errors.New("failed calling webhook")), commonv1.PhaseLaunching, reasons.APIUnavailable},
		{apierrors.NewTooManyRequests("later", 1), commonv1.PhaseLaunching, reasons.APIUnavailable},
		{errors.New("connection refused"), commonv1.PhaseLaunching, reasons.APIUnavailable},
		{forbidden("failed quota: q: must specify limits.cpu"), commonv1.PhaseBackingOff, reasons.AdmissionDenied},
		{
			apierrors.NewBadRequest(`admission webhook "x" denied the request: exceeded quota`), commonv1.PhaseBackingOff,
			reasons.AdmissionDenied,
		},
		{
			apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "pi-driver",
				field.ErrorList{field.Required(field.NewPath("spec", "x"), "")}),
			commonv1.PhaseFailed, reasons.InvalidSpec,
		},
	} {
		s := newScenario(t, Policy{OnSubmissionFailure: RetryPolicy{MaxRetries: 1, Interval: time.Second}})
		s.expectPhase(nil, commonv1.PhaseLaunching)
		got := RecordLaunchError(s.policy, s.record, fmt.Errorf("wrapped: %w", c.err), s.now)
		if got.Phase != c.phase || got.Reason != c.reason ||
			got.IsAttemptObsolete(1) == (c.phase == commonv1.PhaseLaunching) {
			t.Errorf("%v: got %+v, want %s for %s", c.err, got.Lifecycle, c.phase, c.reason)
		}
	}
}

func TestInvalidEditOfARunningJobKeepsItsResultAndRerunsNothing(t *testing.T) {
	s := newScenario(t, Policy{})
	s.launch()
	s.policy.Fingerprint, s.policy.SpecError = "typo", "spec.x: no"
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
	got := fmt.Sprint(Conditions(nil, s.policy, s.record, ConditionDetails{}, s.now))
	if !strings.Contains(got, "{Complete True") || !strings.Contains(got, reasons.InvalidEdit) {
		t.Errorf("got the conditions %s", got)
	}
	s.policy.Fingerprint, s.policy.SpecError = "first", ""
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
}

func TestNothingIsDecidedBeforeTheFinalPodStatus(t *testing.T) {
	s := newScenario(t, Policy{})
	s.launch()
	s.now, s.policy.Suspend, s.policy.ActiveDeadline = noon.Add(2*time.Second), true, time.Second
	ended := observed(pod("Running", exited(0, "Completed", -1)))
	s.expectPhase(ended, commonv1.PhaseRunning)
	s.expectRequeueAfter(ended, 9*time.Second)
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
}
