package lifecycle

import (
	"slices"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	// injectedSidecarGracePeriod is how long a sidecar that a webhook has injected, such as a service mesh's proxy,
	// may outlive Spark by default.
	injectedSidecarGracePeriod = 2 * time.Minute
	// stopTimeout is how long after its grace period a driver that does not stop is deleted.
	stopTimeout = 30 * time.Second
)

// applyCleanupPolicy marks attempts as obsolete when their objects are due for garbage collection, and sets the
// CleanupTime of a finished job.
func (d *decision) applyCleanupPolicy() {
	if _, untilDelete := untilDriverTermination(&d.policy, &d.Record, d.facts.Driver, d.now); untilDelete <= 0 {
		d.markAttemptsObsolete()
	}

	latest := d.LatestAttempt().Number
	if !d.IsFinished() || d.FinishTime == nil || d.LogsDeletedThrough >= latest {
		return
	}
	retention := d.policy.Cleanup.AfterFailed
	if d.Phase == commonv1.PhaseSucceeded {
		retention = d.policy.Cleanup.AfterSucceeded
	}
	if retention == nil || *retention == timers.Forever {
		d.CleanupTime = nil
		return
	}

	d.CleanupTime = timers.Timestamp(d.FinishTime.Add(*retention))
	if d.now.Before(d.CleanupTime.Time) {
		return
	}
	d.markAttemptsObsolete()
	d.LogsDeletedThrough = latest
	for i := range d.Attempts {
		d.Attempts[i].LogSecret = ""
	}
}

// untilCleanup returns the time until a finished job's objects are garbage-collected, or timers.Forever.
func untilCleanup(record *Record, now time.Time) time.Duration {
	if record.CleanupTime == nil || record.LogsDeletedThrough >= record.LatestAttempt().Number {
		return timers.Forever
	}
	return record.CleanupTime.Sub(now)
}

// untilTimeToLiveExpires returns the time until a finished job is deleted, or timers.Forever.
func untilTimeToLiveExpires(policy *Policy, record *Record, now time.Time) time.Duration {
	if policy.TimeToLive == nil || record.FinishTime == nil {
		return timers.Forever
	}
	return *policy.TimeToLive - now.Sub(record.FinishTime.Time)
}

var timeoutReasons = []string{
	reasons.DeadlineExceeded, reasons.StartDeadlineExceeded, reasons.DriverNotReady, reasons.ExecutorsNotReady,
}

// untilDriverTermination returns the time until a driver pod that has outlived its attempt is stopped, which keeps
// its logs, and the time until it is deleted. Either may be timers.Forever.
func untilDriverTermination(
	policy *Policy, record *Record, driver *Driver, now time.Time,
) (untilStop, untilDelete time.Duration) {
	attempt := record.LatestAttempt()
	if driver == nil || !driver.MayBeRunning || attempt.EndTime == nil || record.IsAttemptObsolete(attempt.Number) {
		return timers.Forever, timers.Forever
	}

	sparkHasEnded := driver.State == DriverSucceeded || driver.State == DriverFailed || driver.ExitCode != nil
	// The previous operator may have failed the job by mistake, and left its driver to continue its work.
	if !sparkHasEnded && attempt.TakenOver && !slices.Contains(timeoutReasons, attempt.Reason) {
		return timers.Forever, timers.Forever
	}

	sinceEnd := now.Sub(attempt.EndTime.Time)
	untilDelete = timers.Forever
	switch {
	case !sparkHasEnded:
		untilStop = 0
		untilDelete = driver.GracePeriod + stopTimeout - sinceEnd
	case policy.SidecarGracePeriod != nil:
		untilStop = *policy.SidecarGracePeriod - sinceEnd
	case driver.RunsDeclaredSidecar:
		untilStop = timers.Forever
	default:
		untilStop = injectedSidecarGracePeriod - sinceEnd
	}

	if driver.StopRequested {
		untilStop = timers.Forever
	}
	return untilStop, untilDelete
}
