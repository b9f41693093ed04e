package lifecycle

import (
	"cmp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Legacy is where another operator has left a job.
type Legacy struct {
	// Phase is Starting or Running for a live attempt; BackingOff for one that has ended while the job may go on;
	// Restarting or Suspending for one whose driver is to go; or Succeeded or Failed.
	Phase commonv1.Phase
	// Outcome is that of an attempt that has ended, and Message says why.
	Outcome commonv1.Outcome
	Message string
	// Reason stands in place of what the message suggests, if it is set.
	Reason string
	// Number is the attempt's, if that operator numbers them. Cleared says that its objects have been removed.
	Number  int32
	Cleared bool
	// Next is when the next attempt is due, if that is settled. DriverPod and ApplicationID are then that one's.
	Next   time.Time
	Counts commonv1.RestartCounts
	// Stage is how far a live attempt had got, and Staged says when.
	Stage  commonv1.Stage
	Staged time.Time

	DriverPod, SubmissionID, ApplicationID string
	Submissions, Executions                int32
	Started, Ended                         time.Time
}

// LegacyDriver is the driver pod that such a job has.
type LegacyDriver struct {
	UID                               types.UID
	Name, SubmissionID, ApplicationID string
	Created                           time.Time
	Deleted                           bool
}

// Adopt returns the record that stands for what another operator did, with its attempt under that number. The spec
// is taken for the one that the job runs by, so nothing is rerun. The driver is nil if there is none.
func Adopt(policy Policy, legacy Legacy, driver *LegacyDriver, number int32, now time.Time) Record {
	legacy = legacy.with(driver)
	number = max(number, legacy.Number)
	s := &step{policy: policy, now: cmp.Or(legacy.Ended, now)}
	s.Lifecycle = commonv1.Lifecycle{
		Fingerprint: policy.Fingerprint, Submissions: legacy.Submissions, Executions: legacy.Executions,
		Failures: max(legacy.Executions-1, 0), ClearedAttempt: number - 1, ActiveSince: stamp(legacy.Started), RestartCounts: legacy.Counts,
	}
	if legacy.Cleared {
		s.ClearedAttempt, s.CleanedAttempt = number, number
	}
	s.Attempts = []commonv1.Attempt{{
		Number: number, Adopted: true, DriverPod: legacy.DriverPod, SubmissionID: legacy.SubmissionID, ApplicationID: legacy.ApplicationID,
		StartTime: *stamp(legacy.Started),
	}}
	if driver != nil {
		s.Newest().DriverUID = driver.UID
	}
	if policy.Health != nil && (driver != nil || legacy.Stage != "") {
		s.Newest().Stage, s.Newest().StageTime = cmp.Or(legacy.Stage, commonv1.StageRequested), microStamp(cmp.Or(legacy.Staged, legacy.Started))
	}

	switch reason, message := legacy.cause(); legacy.Phase {
	case commonv1.PhaseRunning:
		s.Newest().RunningTime = stamp(legacy.Started)
		s.enter(commonv1.PhaseRunning, ReasonDriverRunning, runningMessage)
	case commonv1.PhaseSucceeded, commonv1.PhaseFailed:
		s.endAttempt(legacy.Outcome, reason, message)
		s.finish(legacy.Phase, reason, message)
	case commonv1.PhaseBackingOff:
		s.settle(&legacy)
	case commonv1.PhaseRestarting:
		s.Failures = legacy.Executions
		s.abandonAttempt(commonv1.OutcomeReplaced, ReasonRestarting, "the job was about to run again")
		s.enter(commonv1.PhaseRestarting, ReasonRestarting, "the next attempt is about to begin")
	case commonv1.PhaseSuspending:
		s.ActiveSince = nil
		s.abandonAttempt(commonv1.OutcomeSuspended, ReasonSuspended, "the job was suspended")
		s.enter(commonv1.PhaseSuspending, ReasonSuspended, "the job is suspended")
	default:
		s.enter(commonv1.PhaseStarting, ReasonDriverPending, pendingMessage)
	}
	return s.Record
}

// with adds what the pod knows. That operator creates a pod before it writes of it, so one under another id is
// the live attempt, whatever the status says.
func (l Legacy) with(driver *LegacyDriver) Legacy {
	if driver == nil {
		return l
	}
	isOver := l.Phase == commonv1.PhaseSucceeded || l.Phase == commonv1.PhaseFailed
	hasOtherID := !isOver && !driver.Deleted && driver.SubmissionID != "" && driver.SubmissionID != l.SubmissionID
	if l.Phase == commonv1.PhaseNew || !l.Next.IsZero() || hasOtherID {
		l = Legacy{
			Phase: commonv1.PhaseStarting, SubmissionID: driver.SubmissionID, Submissions: l.Submissions + 1, Executions: l.Executions + 1, Started: driver.Created,
			Number: l.Number + 1, Counts: l.Counts,
		}
	}
	l.DriverPod, l.ApplicationID = driver.Name, cmp.Or(driver.ApplicationID, l.ApplicationID)
	return l
}

func (l Legacy) cause() (reason, message string) {
	switch {
	case l.Outcome == commonv1.OutcomeSucceeded:
		return ReasonSucceeded, "the driver has finished"
	case l.Reason != "":
		reason = l.Reason
	case l.Outcome == commonv1.OutcomeNotSubmitted:
		reason = ReasonSubmissionFailed
	case strings.Contains(l.Message, "driver pod not found"):
		reason = ReasonDriverLost
	case strings.Contains(l.Message, oomKilled):
		reason = ReasonOutOfMemory
	default:
		reason = ReasonApplicationFailed
	}
	return reason, cmp.Or(l.Message, "the job failed under another operator")
}

// settle applies the restart policy to an attempt that has ended, as that operator was about to.
func (s *step) settle(legacy *Legacy) {
	switch reason, message := legacy.cause(); {
	case !legacy.Next.IsZero():
		s.endAttempt(legacy.Outcome, reason, message)
		s.enter(commonv1.PhaseBackingOff, reason, message)
		s.Newest().DriverPod, s.Newest().ApplicationID, s.NextAttemptTime = "", "", stamp(legacy.Next)
	case legacy.Outcome == commonv1.OutcomeSucceeded:
		s.succeed(&Driver{Reason: reason, Message: message})
	case legacy.Outcome == commonv1.OutcomeNotSubmitted:
		s.Failures, s.SubmissionFailures = legacy.Executions, max(legacy.Submissions-legacy.Executions-1, 0)
		s.refuse(reason, message)
	default:
		s.fail(nil, reason, message)
	}
}
