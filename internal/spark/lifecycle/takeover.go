package lifecycle

import (
	"cmp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// PreviousState is the state in which the previous operator has left a job, translated from that operator's status.
type PreviousState struct {
	// Phase is one of:
	//   - Starting or Running, for a live attempt;
	//   - BackingOff, for an attempt that has ended while the job may still be retried;
	//   - Restarting or Suspending, for an attempt whose driver is to be deleted;
	//   - Succeeded or Failed.
	Phase commonv1.Phase
	// Outcome and Message describe an attempt that has ended.
	Outcome commonv1.Outcome
	Message string
	// Reason is why the attempt failed. If it is empty, it is derived from Outcome and Message.
	Reason string

	// AttemptNumber is the attempt's number, if the previous operator numbers attempts.
	AttemptNumber int32
	// ObjectsDeleted is true if the attempt's objects have been deleted.
	ObjectsDeleted bool
	// NextAttemptTime is when the next attempt is due, if the previous operator has decided that. DriverPod and
	// ApplicationID then belong to the next attempt.
	NextAttemptTime time.Time
	// RestartCounts is what counts towards the job's RestartLimits.
	RestartCounts commonv1.RestartCounts
	// Stage is how far a live attempt had got.
	Stage commonv1.Stage
	// StageTime is when the attempt reached that stage.
	StageTime time.Time

	DriverPod, SubmissionID, ApplicationID string
	// Submissions counts the job's attempts, and Executions those that got a driver pod.
	Submissions, Executions int32
	Started, Ended          time.Time
}

// PreviousDriver is a driver pod that the previous operator has created.
type PreviousDriver struct {
	UID                               types.UID
	Name, SubmissionID, ApplicationID string
	Created                           time.Time
	Deleted                           bool
}

// TakeOver returns the record for a job that the previous operator has started. Its attempt gets the given number, or
// the previous operator's number if that is higher. The current spec is taken to be the one that the job runs with,
// so nothing is rerun. driver is nil if there is no driver pod.
func TakeOver(policy Policy, previous PreviousState, driver *PreviousDriver, number int32, now time.Time) Record {
	if driver != nil {
		previous = previous.updatedFromDriver(driver)
	}

	// An attempt that has already ended keeps its end time, from which a backoff or a time to live counts.
	d := &decision{policy: policy, now: now}
	if !previous.Ended.IsZero() {
		d.now = previous.Ended
	}
	d.importAttempt(&previous, driver, max(number, previous.AttemptNumber))
	d.importPhase(&previous)
	return d.Record
}

// updatedFromDriver adds what the driver pod shows. The previous operator creates a pod before it writes its status,
// so a pod that the status does not know yet is the live attempt.
func (p PreviousState) updatedFromDriver(driver *PreviousDriver) PreviousState {
	isFinished := p.Phase == commonv1.PhaseSucceeded || p.Phase == commonv1.PhaseFailed
	hasOtherID := driver.SubmissionID != "" && driver.SubmissionID != p.SubmissionID
	isNewAttempt := p.Phase == commonv1.PhaseNew || !p.NextAttemptTime.IsZero() ||
		(hasOtherID && !isFinished && !driver.Deleted)
	if isNewAttempt {
		p = PreviousState{
			Phase:         commonv1.PhaseStarting,
			AttemptNumber: p.AttemptNumber + 1,
			RestartCounts: p.RestartCounts,
			SubmissionID:  driver.SubmissionID,
			Submissions:   p.Submissions + 1,
			Executions:    p.Executions + 1,
			Started:       driver.Created,
		}
	}

	p.DriverPod = driver.Name
	if driver.ApplicationID != "" {
		p.ApplicationID = driver.ApplicationID
	}
	return p
}

// importAttempt fills an empty record with the previous operator's counts, and with its attempt as a live one.
func (d *decision) importAttempt(previous *PreviousState, driver *PreviousDriver, number int32) {
	d.Lifecycle = commonv1.Lifecycle{
		AttemptsSinceEdit:     previous.Submissions,
		DriversSinceEdit:      previous.Executions,
		Failures:              max(previous.Executions-1, 0),
		RestartCounts:         previous.RestartCounts,
		ObjectsDeletedThrough: number - 1,
		ActiveSince:           timers.Timestamp(previous.Started),
	}
	d.acceptSpec()
	if previous.ObjectsDeleted {
		d.ObjectsDeletedThrough = number
		d.LogsDeletedThrough = number
	}

	attempt := commonv1.Attempt{
		Number:        number,
		TakenOver:     true,
		DriverPod:     previous.DriverPod,
		SubmissionID:  previous.SubmissionID,
		ApplicationID: previous.ApplicationID,
		StartTime:     *timers.Timestamp(previous.Started),
	}
	if driver != nil {
		attempt.DriverUID = driver.UID
	}
	if d.policy.Health != nil && (driver != nil || previous.Stage != "") {
		attempt.Stage = cmp.Or(previous.Stage, commonv1.StageRequested)
		attempt.StageTime = microTime(cmp.Or(previous.StageTime, previous.Started))
	}
	d.appendAttempt(attempt)
}

// importPhase puts the record in the phase that the previous operator had reached.
func (d *decision) importPhase(previous *PreviousState) {
	switch previous.Phase {
	case commonv1.PhaseRunning:
		d.LatestAttempt().RunningTime = timers.Timestamp(previous.Started)
		d.setPhase(commonv1.PhaseRunning, reasons.DriverRunning, messageDriverRunning)
	case commonv1.PhaseSucceeded, commonv1.PhaseFailed:
		reason, message := previous.explainOutcome()
		d.endAttempt(previous.Outcome, reason, message)
		d.finishJob(previous.Phase, reason, message)
	case commonv1.PhaseBackingOff:
		d.importEndedAttempt(previous)
	case commonv1.PhaseRestarting:
		d.Failures = previous.Executions
		d.abortAttempt(commonv1.OutcomeReplaced, reasons.Restarting, "the job was about to run again")
		d.setPhase(commonv1.PhaseRestarting, reasons.Restarting, messageRestarting)
	case commonv1.PhaseSuspending:
		d.ActiveSince = nil
		d.abortAttempt(commonv1.OutcomeSuspended, reasons.Suspended, messageEndedBySuspend)
		d.setPhase(commonv1.PhaseSuspending, reasons.Suspended, messageJobSuspended)
	default:
		d.setPhase(commonv1.PhaseStarting, reasons.DriverPending, messageDriverPending)
	}
}

// importEndedAttempt keeps the retry that the previous operator has scheduled. If it has not decided yet, the job's
// restart policy decides.
func (d *decision) importEndedAttempt(previous *PreviousState) {
	reason, message := previous.explainOutcome()
	switch {
	case !previous.NextAttemptTime.IsZero():
		d.endAttempt(previous.Outcome, reason, message)
		d.LatestAttempt().DriverPod = ""
		d.LatestAttempt().ApplicationID = ""
		d.scheduleRetry(previous.NextAttemptTime)
	case previous.Outcome == commonv1.OutcomeSucceeded:
		d.succeedAttempt(&Driver{Reason: reason, Message: message})
	case previous.Outcome == commonv1.OutcomeNotSubmitted:
		d.Failures = previous.Executions
		// failSubmission counts the latest attempt.
		d.ConsecutiveSubmissionFailures = max(previous.Submissions-previous.Executions-1, 0)
		d.failSubmission(reason, message)
	default:
		d.failAttempt(nil, reason, message)
	}
}

// explainOutcome returns the reason and message for an attempt that has ended. The message that it examines was
// written by the previous operator.
func (p PreviousState) explainOutcome() (reason, message string) {
	if p.Outcome == commonv1.OutcomeSucceeded {
		return reasons.Succeeded, messageDriverFinished
	}

	switch {
	case p.Reason != "":
		reason = p.Reason
	case p.Outcome == commonv1.OutcomeNotSubmitted:
		reason = reasons.SubmissionFailed
	case strings.Contains(p.Message, "driver pod not found"):
		reason = reasons.DriverLost
	case strings.Contains(p.Message, reasonOOMKilled):
		reason = reasons.OutOfMemory
	default:
		reason = reasons.ApplicationFailed
	}
	return reason, cmp.Or(p.Message, "the job failed under the previous operator")
}
