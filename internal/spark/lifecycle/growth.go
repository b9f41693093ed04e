package lifecycle

import (
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// This file applies the decisions of package growth to the record.

// chooseSizes gives the attempt that has just been appended its sizes.
func (d *decision) chooseSizes() {
	if d.policy.Growth == nil {
		d.MemoryGrowth = nil
		return
	}
	d.MemoryGrowth, d.LatestAttempt().Sizes = d.policy.Growth.Start(d.MemoryGrowth, d.facts.Remembered, &d.facts.Limits)
}

// growAfterOutOfMemory decides the sizes of the retry that has just been scheduled, if the attempt ran out of memory.
func (d *decision) growAfterOutOfMemory() {
	attempt := d.LatestAttempt()
	ranOut := attempt.Diagnosis != nil && attempt.Diagnosis.Exhausted != ""
	if d.policy.Growth == nil || !ranOut || d.Phase != commonv1.PhaseBackingOff {
		return
	}
	if step := d.policy.Growth.AfterOutOfMemory(d.MemoryGrowth, attempt, &d.facts.Limits); step != nil {
		d.applyGrowthStep(step)
	}
}

// applyGrowthStep adds a step to a scheduled retry, or fails the job if the step gives up. An administrator's default
// never ends a job that always restarts.
func (d *decision) applyGrowthStep(step *growth.Step) {
	d.MemoryGrowth = step.State
	message, retryTime := d.Message+"; "+step.State.Message, d.NextAttemptTime
	alwaysRestarts := d.policy.OnFailure.Unlimited || d.policy.rerunsAfterSuccess()
	if step.GivesUp && (!d.policy.Growth.IsDefault || !alwaysRestarts) {
		d.finishJob(commonv1.PhaseFailed, d.Reason, message)
		return
	}
	d.setPhase(commonv1.PhaseBackingOff, d.Reason, message)
	d.NextAttemptTime = retryTime
}

// podWait returns why the live attempt has no running driver, or else no running executor.
func (d *decision) podWait() growth.Wait {
	wait := growth.Wait{Role: sparkconf.Driver, Reason: d.Reason, Message: d.Message}
	switch {
	case d.Phase == commonv1.PhaseLaunching:
		wait.Since = d.LatestAttempt().StartTime.Time
	case d.Phase == commonv1.PhaseStarting && d.facts.Driver != nil:
		wait.Since = d.facts.Driver.Created
	case d.Phase == commonv1.PhaseRunning:
		return d.facts.ExecutorWait
	default:
		return growth.Wait{}
	}
	return wait
}

// hasNoRoom reports whether a larger pod has waited for too long. The job's own deadlines for its start shorten that
// time. Each of these waits is polled, so it needs no timer.
func (d *decision) hasNoRoom(wait growth.Wait) bool {
	if d.policy.Growth == nil {
		return false
	}
	left := d.policy.Growth.UntilNoRoom(d.LatestAttempt().Sizes, wait, d.now)
	return left != timers.Forever &&
		min(left, untilStartDeadline(&d.policy, &d.Record, d.now), untilStageTimeout(&d.policy, &d.Record, d.now)) <= 0
}

// failForNoRoom ends an attempt whose larger pod does not fit. The attempt uses a retry only if its driver has run.
func (d *decision) failForNoRoom(wait growth.Wait) {
	message := "the cluster has no room for the larger pod: " + wait.Message
	switch d.Phase {
	case commonv1.PhaseRunning:
		d.endAttempt(commonv1.OutcomeFailed, reasons.NoRoomToGrow, message)
		d.executeFailurePolicy(nil)
	case commonv1.PhaseStarting:
		d.abortAttempt(commonv1.OutcomeFailed, reasons.NoRoomToGrow, message)
		d.scheduleRetry(d.now)
	default:
		d.abortAttempt(commonv1.OutcomeNotSubmitted, reasons.NoRoomToGrow, message)
		d.scheduleRetry(d.now)
	}
	if d.Phase == commonv1.PhaseBackingOff {
		d.applyGrowthStep(d.policy.Growth.AfterNoRoom(d.MemoryGrowth, wait.Role, d.LatestAttempt().Number))
	}
}
