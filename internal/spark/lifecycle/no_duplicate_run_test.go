package lifecycle

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
)

func TestUnknownExitIsNotRunAgainUnlessASuccessWouldBe(t *testing.T) {
	unknown := observed(
		pod("Succeeded", exited(0, "Completed", -100), disruptionTarget("EvictionByEvictionAPI", -105), deleted(-95, 0)),
	)
	unknown.UID = "pod"
	for want, policy := range map[commonv1.Phase]Policy{
		commonv1.PhaseFailed: {RestartAfterDisruption: true, MaxDisruptions: 10, OnFailure: RetryPolicy{MaxRetries: 3}},
		commonv1.PhaseBackingOff: {
			RestartAfterDisruption: true, RestartAfterSuccess: true, OnFailure: RetryPolicy{Unlimited: true},
		},
	} {
		s := newScenario(t, policy)
		s.launch()
		s.expectPhase(unknown, want)
		if s.record.LatestAttempt().Reason != reasons.ExitUnknown {
			t.Errorf("got %+v", s.record.LatestAttempt())
		}
	}
}

func TestEditsByKueueKeepTheResultAndRetryCount(t *testing.T) {
	evict := func(s *scenario) { s.policy.Fingerprint, s.policy.Suspend = "without the flavor", true }
	admit := func(s *scenario) { s.policy.Fingerprint, s.policy.Suspend = "on another flavor", false }
	policy := Policy{QueueFingerprint: "job", OnFailure: RetryPolicy{MaxRetries: 1, Interval: time.Second}}

	s := newScenario(t, policy)
	s.launch()
	evict(s)
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)
	admit(s)
	s.expectPhase(succeeded, commonv1.PhaseSucceeded)

	s = newScenario(t, policy)
	s.launch()
	s.rerun(failed, 0)
	evict(s)
	s.expectPhase(running, commonv1.PhaseSuspending)
	s.expectPhase(nil, commonv1.PhaseSuspended)
	if s.record.Reason != reasons.Queued {
		t.Errorf("a job that Kueue holds has the reason %s", s.record.Reason)
	}
	admit(s)
	s.expectPhase(nil, commonv1.PhaseResuming)
	s.launch()
	s.expectPhase(failed, commonv1.PhaseFailed)
}

func TestEditOfEmptyObjectsRerunsOnlyAJobThatHasRecordedThem(t *testing.T) {
	s := newScenario(t, Policy{})
	s.launch()
	s.policy.EmptyObjectsFingerprint = "first"
	s.expectPhase(running, commonv1.PhaseRunning)
	s.policy.EmptyObjectsFingerprint = "second"
	s.expectPhase(running, commonv1.PhaseReplacing)
}

func TestJobWithoutADriverFailsBeforeAirflowTimesOut(t *testing.T) {
	const airflowsTimeout = 600 * time.Second
	full := apierrors.NewForbidden(
		schema.GroupResource{Resource: "pods"},
		"pi-driver",
		errors.New("exceeded quota: small"),
	)
	for want, policy := range map[commonv1.Phase]Policy{
		commonv1.PhaseFailed:    {CreatedByAirflow: true, OnSubmissionFailure: RetryPolicy{MaxRetries: 3}},
		commonv1.PhaseLaunching: {CreatedByAirflow: true, StartDeadline: time.Hour},
	} {
		s := newScenario(t, policy)
		s.expectPhase(nil, commonv1.PhaseLaunching)
		s.record = RecordLaunchError(s.policy, s.record, full, s.now)
		s.now = s.now.Add(airflowsTimeout - 30*time.Second)
		s.expectPhase(nil, want)
		if !strings.Contains(s.record.Message, "exceeded quota") {
			t.Errorf("the message lacks the cause: %s", s.record.Message)
		}
	}
}

func TestFailedDriverKeepsItsFinalizerUntilAirflowHasPatchedIt(t *testing.T) {
	s := newScenario(t, Policy{CreatedByAirflow: true})
	s.launch()
	s.expectPhase(failed, commonv1.PhaseFailed)
	actions := ActionsFor(s.policy, s.record, failed, s.now)
	if later := ActionsFor(s.policy, s.record, failed, s.now.Add(actions.RequeueAfter)); !actions.KeepFinalizer ||
		later.KeepFinalizer {
		t.Errorf("got %+v, and then %+v", actions, later)
	}
}

func TestTemporaryErrorsFailNoJob(t *testing.T) {
	denial := func(code int32) error {
		return &apierrors.StatusError{
			ErrStatus: metav1.Status{Code: code, Message: `admission webhook "a.example.com" denied the request: busy`},
		}
	}
	lacks := func(verb string) error {
		return apierrors.NewForbidden(
			schema.GroupResource{Resource: "pods"},
			"pi",
			errors.New(`User "stoker" cannot `+verb+` resource "pods"`),
		)
	}
	for err, want := range map[error]string{
		denial(http.StatusTooManyRequests):     reasons.APIUnavailable,
		denial(http.StatusInternalServerError): reasons.APIUnavailable,
		denial(http.StatusServiceUnavailable):  reasons.APIUnavailable, denial(http.StatusForbidden): reasons.AdmissionDenied,
		lacks("get"): reasons.OperatorDenied, lacks("patch"): reasons.OperatorDenied, lacks("delete"): reasons.OperatorDenied,
	} {
		s := newScenario(t, Policy{})
		s.expectPhase(nil, commonv1.PhaseLaunching)
		if got := RecordLaunchError(s.policy, s.record, err, s.now); got.Reason != want ||
			got.IsFinished() != (want == reasons.AdmissionDenied) {
			t.Errorf("%v: got %+v, want the reason %s", err, got.Lifecycle, want)
		}
	}

	s := newScenario(t, Policy{})
	s.launch()
	s.policy.Suspend = true
	s.expectPhase(running, commonv1.PhaseSuspending)
	s.record = RecordPermissionError(s.record, lacks("delete"))
	s.expectPhase(running, commonv1.PhaseSuspending)
	if s.record.Reason != reasons.OperatorDenied {
		t.Errorf("a job whose driver the operator may not delete has the reason %s", s.record.Reason)
	}
}

func TestRecoveredJobHasOnlyTheRetriesThatItHadLeft(t *testing.T) {
	s := newScenario(t, Policy{OnFailure: RetryPolicy{MaxRetries: 2, Interval: time.Second}})
	s.record = RecoverDriver(
		s.policy,
		Record{},
		UnrecordedDriver{UID: "pod", Name: "pi-driver", Attempt: 3, Created: s.now, Fingerprint: "first"},
		s.now,
	)
	s.expectPhase(running, commonv1.PhaseRunning)
	s.expectPhase(failed, commonv1.PhaseFailed)
	if s.record.DriversSinceEdit != 3 {
		t.Errorf("got %+v", s.record.Lifecycle)
	}
}
