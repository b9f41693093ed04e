package lifecycle

import (
	"cmp"
	"fmt"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Facts is what the cluster shows of a job. An absent pod must have been confirmed by a live read.
type Facts struct {
	// Driver is the newest attempt's driver pod, if it exists.
	Driver *Driver
	// Leftover names a driver pod of a cleared attempt that has not gone yet.
	Leftover string
	// OldExecutor names an executor of an attempt that has ended, while it is worth waiting for.
	OldExecutor    string
	ReadyExecutors int32
	// Revocation is zero unless a queue has taken back the room of the live attempt.
	Revocation Revocation
	// Error is the ErrorLine of a driver that has failed, and ExecutorFailure how the last of its executors did.
	Error, ExecutorFailure string
}

// step is one call of Decide: the record being changed, and what it is decided from.
type step struct {
	Record
	policy Policy
	facts  Facts
	now    time.Time
}

// Decide returns the job's next record. It moves one phase at a time, so each phase is stored and can be seen.
func Decide(policy Policy, record Record, facts Facts, now time.Time) Record {
	s := &step{Record: record.clone(), policy: policy, facts: facts, now: now}
	if policy.Invalid == "" && policy.CoreFingerprint != "" && policy.CoreFingerprint == s.CoreFingerprint && s.Reason != ReasonInvalidSpec {
		s.Fingerprint = policy.Fingerprint
	}
	if s.HasDriver() {
		if s.RefusedEdit = ""; policy.Invalid != "" && policy.Fingerprint != s.Fingerprint {
			s.RefusedEdit = policy.Fingerprint
		}
	}
	// The driver comes first: a job that has already ended is not made to run again by a late suspension.
	s.followDriver()
	switch {
	case s.HasDriver() && facts.Driver.AwaitsReport:
	case s.isEdited():
		s.applyEdit()
	case s.policy.Suspend && !s.IsFinished() && (!s.policy.Defers || !s.HasDriver()):
		s.suspend()
	case facts.Revocation.Message != "" && s.IsLive(s.Newest().Number):
		s.revoke()
	case s.enforceDeadlines():
	case s.Phase == record.Phase:
		s.advance()
	}
	// A job that has ended is left as it is when the setting behind this changes, and a driver from before it can take no edit.
	isFixed := s.IsFinished() && s.Fingerprint == record.Fingerprint || s.HasDriver() && s.CoreFingerprint == ""
	if s.Fingerprint == policy.Fingerprint && !isFixed {
		s.CoreFingerprint = policy.CoreFingerprint
	}
	s.cleanUp()
	return s.Record
}

// isEdited reports whether there is an edit to act on. One that cannot work costs no running job its life,
// or its result.
func (s *step) isEdited() bool {
	if s.Phase == commonv1.PhaseNew || s.Fingerprint == s.policy.Fingerprint {
		return false
	}
	if s.policy.Defers {
		// What was made for an attempt that has no driver yet would not fit the new spec.
		return s.Phase == commonv1.PhaseLaunching || s.IsFinished() && (s.Reason == ReasonInvalidSpec || !s.HasRun())
	}
	passedOver := s.HasDriver() || s.IsFinished() && s.RefusedEdit == s.policy.Fingerprint
	return s.policy.Invalid == "" || !passedOver
}

func (s *step) applyEdit() {
	s.Lifecycle = commonv1.Lifecycle{Phase: s.Phase, Fingerprint: s.policy.Fingerprint, ClearedAttempt: s.ClearedAttempt, CleanedAttempt: s.CleanedAttempt}
	switch {
	case s.policy.Suspend:
		s.suspend()
	case s.Phase == commonv1.PhaseSuspending || s.Phase == commonv1.PhaseSuspended:
		// Kueue edits and resumes in one update, which is one resumption and no rerun.
		s.advance()
	case s.policy.Invalid != "":
		// A finished driver stays, with its logs: nothing is going to take its place.
		if s.IsLive(s.Newest().Number) {
			s.abandonAttempt(commonv1.OutcomeReplaced, ReasonSpecChanged, "the spec was edited")
		}
		s.finish(commonv1.PhaseFailed, ReasonInvalidSpec, s.policy.Invalid)
	default:
		s.abandonAttempt(commonv1.OutcomeReplaced, ReasonSpecChanged, "the spec was edited")
		s.enter(commonv1.PhaseReplacing, ReasonSpecChanged, "the spec was edited, so the job runs again")
	}
}

func (s *step) suspend() {
	s.Fingerprint, s.ActiveSince = s.policy.Fingerprint, nil
	s.abandonAttempt(commonv1.OutcomeSuspended, ReasonSuspended, "the job was suspended")
	if s.hasOldPod() {
		s.awaitDriver(commonv1.PhaseSuspending)
		return
	}
	s.enter(commonv1.PhaseSuspended, ReasonSuspended, "the job is suspended")
}

// advance takes the step that time alone brings, or the going of an old driver.
func (s *step) advance() {
	switch s.Phase {
	case commonv1.PhaseNew, commonv1.PhaseResuming:
		s.begin()
	case commonv1.PhaseBackingOff:
		if s.NextAttemptTime == nil || !s.now.Before(s.NextAttemptTime.Time) {
			s.restart()
		}
	case commonv1.PhaseReplacing:
		s.restart()
	case commonv1.PhaseRestarting:
		if s.hasOldPod() {
			s.restart()
		} else {
			s.begin()
		}
	case commonv1.PhaseSuspending, commonv1.PhaseSuspended:
		if s.hasOldPod() {
			s.suspend()
		} else {
			s.enter(commonv1.PhaseResuming, ReasonResuming, "the suspension is lifted")
		}
	case commonv1.PhaseLaunching:
		// A spec can turn invalid with no edit, when a newer Stoker checks more.
		if s.policy.Invalid != "" {
			s.rejectSpec(s.policy.Invalid)
		}
		s.Newest().DriverPod = cmp.Or(s.Newest().DriverPod, s.policy.DriverPod)
	case commonv1.PhaseStarting, commonv1.PhaseRunning, commonv1.PhaseSucceeded, commonv1.PhaseFailed:
	}
}

func (s *step) restart() {
	s.ClearedAttempt = s.Newest().Number
	if s.hasOldPod() {
		s.awaitDriver(commonv1.PhaseRestarting)
		return
	}
	s.enter(commonv1.PhaseRestarting, ReasonRestarting, "the next attempt is about to begin")
}

// begin records a new attempt. Its objects are created only after that record is stored.
func (s *step) begin() {
	s.Fingerprint = s.policy.Fingerprint
	if s.policy.Invalid != "" {
		s.finish(commonv1.PhaseFailed, ReasonInvalidSpec, s.policy.Invalid)
		return
	}
	s.ClearedAttempt = s.Newest().Number
	s.Attempts = append(s.Attempts, commonv1.Attempt{
		Number: s.Newest().Number + 1, DriverPod: s.policy.DriverPod, ApplicationID: s.policy.AppID, StartTime: *stamp(s.now),
	})
	s.Attempts = s.Attempts[max(0, len(s.Attempts)-keptAttempts):]
	s.Submissions++
	s.ActiveSince = cmp.Or(s.ActiveSince, stamp(s.now))
	s.enter(commonv1.PhaseLaunching, ReasonLaunching, "creating the driver pod")
}

// remainingDriver names a driver pod that must go before another may come.
func (s *step) remainingDriver() string {
	if s.facts.Driver != nil {
		return s.Newest().DriverPod
	}
	return s.facts.Leftover
}

func (s *step) hasOldPod() bool {
	return s.remainingDriver() != "" || s.policy.AwaitsExecutors && s.facts.OldExecutor != ""
}

func (s *step) awaitDriver(phase commonv1.Phase) {
	switch driver := s.facts.Driver; {
	case driver != nil && driver.Reason == ReasonNodeUnreachable:
		s.enter(phase, driver.Reason, driver.Message)
	case s.remainingDriver() == "":
		s.enter(phase, ReasonExecutorsTerminating, "waiting for the last attempt's executors to go")
	default:
		s.enter(phase, ReasonDriverTerminating, fmt.Sprintf("waiting for the driver pod %s to go", s.remainingDriver()))
	}
}

// abandonAttempt ends the newest attempt, if it is live, at no cost to the retry budget, and clears it.
func (s *step) abandonAttempt(outcome commonv1.Outcome, reason, message string) {
	if s.IsLive(s.Newest().Number) {
		s.endAttempt(outcome, reason, message)
	}
	s.ClearedAttempt = s.Newest().Number
}

func (s *step) endAttempt(outcome commonv1.Outcome, reason, message string) {
	attempt := s.Newest()
	attempt.Outcome, attempt.Reason, attempt.Message = outcome, reason, Shorten(message, maxMessage)
	attempt.EndTime = stamp(s.now)
}

func (s *step) finish(phase commonv1.Phase, reason, message string) {
	s.enter(phase, reason, message)
	s.FinishTime = stamp(s.now)
}
