package lifecycle

import (
	"fmt"
	"slices"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// untilDeadlines returns the time left to the attempt's start and to the job's end, and Never for a deadline that does not apply.
func untilDeadlines(policy *Policy, record *Record, now time.Time) (start, active time.Duration) {
	start, active = Never, Never
	if policy.StartDeadline > 0 && (record.Phase == commonv1.PhaseLaunching || record.Phase == commonv1.PhaseStarting) {
		start = record.Newest().StartTime.Add(policy.StartDeadline).Sub(now)
	}
	if policy.ActiveDeadline > 0 && record.ActiveSince != nil && !record.IsFinished() {
		active = record.ActiveSince.Add(policy.ActiveDeadline).Sub(now)
	}
	return start, active
}

// enforceDeadlines reports whether one has passed. It comes after followDriver, so what a driver did in time counts
// even if it is seen late.
func (s *step) enforceDeadlines() bool {
	start, active := untilDeadlines(&s.policy, &s.Record, s.now)
	switch {
	case active <= 0:
		message := fmt.Sprintf("the job did not finish within the %.0f seconds of activeDeadlineSeconds", s.policy.ActiveDeadline.Seconds())
		switch s.Phase {
		case commonv1.PhaseRunning:
			// The pod stays for its logs. ActionsFor has it stopped.
			s.endAttempt(commonv1.OutcomeFailed, ReasonDeadlineExceeded, message)
		case commonv1.PhaseLaunching:
			s.abandonAttempt(commonv1.OutcomeNotSubmitted, ReasonDeadlineExceeded, message+": "+s.Message)
		case commonv1.PhaseStarting:
			s.abandonAttempt(commonv1.OutcomeFailed, ReasonDeadlineExceeded, message+": "+s.Message)
		default:
		}
		s.finish(commonv1.PhaseFailed, ReasonDeadlineExceeded, message)
	case start <= 0:
		message := fmt.Sprintf("Spark did not start within the %.0f seconds of startDeadlineSeconds: %s", s.policy.StartDeadline.Seconds(), s.Message)
		if s.Phase == commonv1.PhaseLaunching {
			s.refuse(ReasonStartDeadlineExceeded, message)
		} else {
			// The pod goes at once, or it could start after all.
			s.abandonAttempt(commonv1.OutcomeFailed, ReasonStartDeadlineExceeded, message)
			s.charge(nil)
		}
	default:
		return s.enforceStage()
	}
	return true
}

const (
	// sidecarGrace lets sidecars finish what they do once Spark has ended, such as shipping its log.
	sidecarGrace = 2 * time.Minute
	// haltPatience is how long after its grace period a driver that does not stop is deleted.
	haltPatience = 30 * time.Second
)

var timeouts = []string{ReasonDeadlineExceeded, ReasonStartDeadlineExceeded, ReasonDriverNotReady, ReasonExecutorsNotReady}

// untilStops returns the time left until a pod that outlives its attempt is to be halted, and until it is to be deleted.
func untilStops(record *Record, driver *Driver, now time.Time) (halt, remove time.Duration) {
	newest := record.Newest()
	if driver == nil || !driver.Lingers || newest.EndTime == nil || record.IsCleared(newest.Number) {
		return Never, Never
	}
	since := now.Sub(newest.EndTime.Time)
	halt, remove = sidecarGrace-since, Never
	if driver.State <= DriverRunning && driver.ExitCode == nil {
		// Another operator may have failed a job by mistake, and left its driver to work on.
		if newest.Adopted && !slices.Contains(timeouts, newest.Reason) {
			return Never, Never
		}
		halt, remove = 0, driver.Grace+haltPatience-since
	}
	if driver.Halted {
		halt = Never
	}
	return halt, remove
}
