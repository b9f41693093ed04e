package metrics

import (
	"slices"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
)

// transition is the change of a job's record that one status write has made.
type transition struct {
	from, to *lifecycle.Record
}

// enters reports whether the job has entered a phase.
func (t transition) enters(phase commonv1.Phase) bool {
	// An invalid edit of a job that has already failed is a new failure.
	isNewInvalidSpec := t.to.Reason == reasons.InvalidSpec && t.from.Fingerprint != t.to.Fingerprint
	return t.to.Phase == phase && (t.from.Phase != phase || isNewInvalidSpec)
}

// endsAttemptWith reports whether the live attempt has ended with an outcome.
func (t transition) endsAttemptWith(outcome commonv1.Outcome) bool {
	attempt := t.to.LatestAttempt()
	return t.from.IsAttemptLive(attempt.Number) && attempt.Outcome == outcome
}

// failureReason returns why an attempt or the job has failed, or "" if neither has.
func (t transition) failureReason() string {
	if t.endsAttemptWith(commonv1.OutcomeFailed) || t.endsAttemptWith(commonv1.OutcomeNotSubmitted) {
		return t.to.LatestAttempt().Reason
	}
	if t.enters(commonv1.PhaseFailed) {
		return t.to.Reason
	}
	return ""
}

// createsDriver reports whether the job has got a new driver pod.
func (t transition) createsDriver() bool {
	uid := t.to.LatestAttempt().DriverUID
	return uid != "" && uid != t.from.LatestAttempt().DriverUID
}

// startsDriver reports whether the latest attempt's driver has begun to run.
func (t transition) startsDriver() bool {
	before := t.from.LatestAttempt()
	after := t.to.LatestAttempt()
	return after.RunningTime != nil && (before.RunningTime == nil || before.Number != after.Number)
}

// isFirstExecution reports whether no attempt before the latest had a driver pod, and none was taken over from the
// previous operator. That is unknown, and so false, once the first attempt has dropped out of the record.
func (t transition) isFirstExecution() bool {
	attempts := t.to.Attempts
	if len(attempts) == 0 || attempts[0].Number != 1 || t.to.LatestAttempt().TakenOver {
		return false
	}
	return !slices.ContainsFunc(attempts[:len(attempts)-1], func(attempt commonv1.Attempt) bool {
		return attempt.DriverUID != "" || attempt.TakenOver
	})
}
