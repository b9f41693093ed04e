package lifecycle

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

const (
	// maxBackOff caps the growth of the wait, so that a job that restarts always never looks dead.
	maxBackOff = 5 * time.Minute
	// healthyRun is how long a driver must run for earlier failures to stop lengthening the wait.
	healthyRun = 10 * time.Minute
)

// followDriver brings the live attempt in line with its pod.
func (s *step) followDriver() {
	driver := s.facts.Driver
	if s.Phase == commonv1.PhaseLaunching && driver != nil {
		s.adopt(driver.UID)
		s.Newest().ApplicationID = cmp.Or(driver.AppID, s.Newest().ApplicationID)
	}
	if !s.HasDriver() {
		return
	}
	if driver == nil {
		s.fail(nil, ReasonDriverLost, "driver pod not found")
		return
	}

	attempt := s.Newest()
	if driver.Stopping && attempt.StoppingTime == nil {
		attempt.StoppingTime = stamp(s.now)
	}
	s.grade(driver)
	switch driver.State {
	case DriverPending:
		// The cache may be behind the live read that saw it run.
		if s.Phase == commonv1.PhaseStarting {
			s.enter(commonv1.PhaseStarting, driver.Reason, steadily(s.Reason, s.Message, driver.Reason, driver.Message))
		}
	case DriverRunning:
		if attempt.RunningTime == nil {
			attempt.RunningTime = stamp(s.now)
		}
		s.enter(commonv1.PhaseRunning, driver.Reason, driver.Message)
	case DriverSucceeded:
		s.succeed(driver)
	case DriverFailed:
		reason, message := s.explain(driver)
		s.fail(driver, reason, message)
	}
}

// endWith ends the attempt as its driver did, which may have been long before anyone looked.
func (s *step) endWith(driver *Driver, outcome commonv1.Outcome, reason, message string) {
	s.endAttempt(outcome, reason, message)
	if driver == nil {
		return
	}
	attempt := s.Newest()
	attempt.ExitCode = driver.ExitCode
	// A node's clock may be off, so only times that fit are taken.
	fits := func(t time.Time) bool { return !t.Before(attempt.StartTime.Time) && !t.After(attempt.EndTime.Time) }
	if attempt.RunningTime == nil && fits(driver.Started) {
		attempt.RunningTime = stamp(driver.Started)
	}
	if fits(driver.Ended) && (attempt.RunningTime == nil || !driver.Ended.Before(attempt.RunningTime.Time)) {
		attempt.EndTime = stamp(driver.Ended)
	}
}

func (s *step) adopt(driver types.UID) {
	s.Newest().DriverUID = driver
	s.Executions++
	s.SubmissionFailures = 0
	s.reach(commonv1.StageRequested)
	s.enter(commonv1.PhaseStarting, ReasonDriverPending, pendingMessage)
}

func (s *step) succeed(driver *Driver) {
	s.endWith(driver, commonv1.OutcomeSucceeded, driver.Reason, driver.Message)
	s.Streak = 0
	switch {
	case s.policy.Budget != nil:
		s.spend()
	case s.policy.RerunAfterSuccess:
		s.backOff(s.policy.OnFailure)
	default:
		s.finish(commonv1.PhaseSucceeded, driver.Reason, driver.Message)
	}
}

func (s *step) fail(driver *Driver, reason, message string) {
	s.endWith(driver, commonv1.OutcomeFailed, reason, message)
	if attempt := s.Newest(); attempt.RunningTime != nil && attempt.EndTime.Sub(attempt.RunningTime.Time) >= healthyRun {
		s.Streak = 0
	}
	s.charge(driver)
}

// refuse ends an attempt that got no pod, and clears what was created for it.
func (s *step) refuse(reason, message string) {
	s.abandonAttempt(commonv1.OutcomeNotSubmitted, reason, message)
	s.SubmissionFailures++
	s.retryOrGiveUp(s.policy.OnSubmissionFailure, s.SubmissionFailures)
}

// rejectSpec is refuse with no retry, since only an edit can help.
func (s *step) rejectSpec(message string) {
	s.abandonAttempt(commonv1.OutcomeNotSubmitted, ReasonInvalidSpec, message)
	s.finish(commonv1.PhaseFailed, ReasonInvalidSpec, message)
}

func (s *step) retryOrGiveUp(retry Retry, failures int32) {
	s.Streak++
	switch {
	case s.policy.Budget != nil:
		s.spend()
	case retry.Unlimited || failures <= retry.Limit:
		s.backOff(retry)
	default:
		s.finish(commonv1.PhaseFailed, s.Newest().Reason, s.Newest().Message)
	}
}

// backOff counts from the attempt's start, so a long run restarts at once and a crash loop slows down.
func (s *step) backOff(retry Retry) {
	if s.policy.Budget != nil {
		s.pause()
		return
	}
	wait := retry.Interval
	if wait < maxBackOff {
		wait = min(wait*time.Duration(min(max(s.Streak, 1), 1000)), maxBackOff)
	}
	attempt := s.Newest()
	s.enter(commonv1.PhaseBackingOff, attempt.Reason, attempt.Message)
	s.NextAttemptTime = stamp(attempt.StartTime.Add(wait))
	if s.NextAttemptTime.Before(attempt.EndTime) {
		s.NextAttemptTime = attempt.EndTime.DeepCopy()
	}
}
