package lifecycle

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// startAttempt records a new attempt. The controller creates its objects only after the record has been stored.
func (d *decision) startAttempt() {
	reusesWorkload := d.policy.HasWorkload && d.MatchesSpec(&d.policy) && d.LatestAttempt().Reason == reasons.Requeued
	if !reusesWorkload {
		d.WorkloadAttempt = 0
	}
	d.acceptSpec()
	if d.policy.SpecError != "" {
		d.finishJob(commonv1.PhaseFailed, reasons.InvalidSpec, d.policy.SpecError)
		return
	}

	d.markAttemptsObsolete()
	d.appendAttempt(commonv1.Attempt{
		Number:        d.LatestAttempt().Number + 1,
		DriverPod:     d.policy.DriverPod,
		ApplicationID: d.policy.AppID,
		StartTime:     *timers.Timestamp(d.now),
	})
	d.chooseSizes()
	d.AttemptsSinceEdit++
	if d.policy.HasWorkload && d.WorkloadAttempt == 0 {
		d.WorkloadAttempt = d.LatestAttempt().Number
	}
	if d.ActiveSince == nil {
		d.ActiveSince = timers.Timestamp(d.now)
	}
	d.setPhase(commonv1.PhaseLaunching, reasons.Launching, "creating the driver pod")
}

// recordDriverCreated records that the live attempt has got its driver pod.
func (d *decision) recordDriverCreated(uid types.UID) {
	d.LatestAttempt().DriverUID = uid
	d.DriversSinceEdit++
	d.ConsecutiveSubmissionFailures = 0
	d.setStage(commonv1.StageRequested)
	d.setPhase(commonv1.PhaseStarting, reasons.DriverPending, messageDriverPending)
}

// syncWithDriver updates the latest attempt from the state of its driver pod.
func (d *decision) syncWithDriver() {
	driver := d.facts.Driver
	if driver != nil && d.Phase == commonv1.PhaseLaunching {
		d.recordDriverCreated(driver.UID)
		if driver.AppID != "" {
			d.LatestAttempt().ApplicationID = driver.AppID
		}
	}

	// Spark can finish in the moment between a suspension and the deletion of its pod. An edit resets Submissions,
	// and after an edit the old driver's success does not count.
	wasSuspended := d.LatestAttempt().Outcome == commonv1.OutcomeSuspended && !d.IsFinished() && d.AttemptsSinceEdit > 0
	if wasSuspended && driver != nil && driver.State == DriverSucceeded {
		d.succeedAttempt(driver)
	}

	if !d.IsStartingOrRunning() {
		return
	}
	if driver == nil {
		d.failAttempt(nil, reasons.DriverLost, "driver pod not found")
		return
	}
	d.syncWithLiveDriver(driver)
}

func (d *decision) syncWithLiveDriver(driver *Driver) {
	attempt := d.LatestAttempt()
	if driver.Stopping && attempt.StoppingTime == nil {
		attempt.StoppingTime = timers.Timestamp(d.now)
	}
	d.updateStage(driver)
	d.recordStartup(driver)

	switch driver.State {
	case DriverPending:
		// A job never goes back from Running: the cache may lag behind the live read that saw the driver run.
		if d.Phase == commonv1.PhaseStarting {
			message := diagnose.StableMessage(d.Reason, d.Message, driver.Reason, driver.Message)
			d.setPhase(commonv1.PhaseStarting, driver.Reason, message)
		}
	case DriverRunning:
		if attempt.RunningTime == nil {
			attempt.RunningTime = timers.Timestamp(d.now)
		}
		d.setPhase(commonv1.PhaseRunning, driver.Reason, driver.Message)
	case DriverSucceeded:
		d.succeedAttempt(driver)
	case DriverFailed:
		explained := d.explainFailure(driver)
		attempt.Diagnosis = explained.diagnosis
		d.failAttempt(driver, explained.reason, explained.message)
	}
}

// succeedAttempt ends the latest attempt as succeeded, and finishes the job or runs it again.
func (d *decision) succeedAttempt(driver *Driver) {
	d.endAttempt(commonv1.OutcomeSucceeded, driver.Reason, driver.Message)
	d.recordDriverExit(driver)
	d.ConsecutiveFailures = 0
	d.retryOrFinish()
}

// failAttempt ends the latest attempt as failed, and fails or retries the job. driver is nil if the pod is gone.
func (d *decision) failAttempt(driver *Driver, reason, message string) {
	d.endAttempt(commonv1.OutcomeFailed, reason, message)
	if driver != nil {
		d.recordDriverExit(driver)
	}

	attempt := d.LatestAttempt()
	if attempt.RunningTime != nil && attempt.EndTime.Sub(attempt.RunningTime.Time) >= healthyRunTime {
		d.ConsecutiveFailures = 0
	}
	d.executeFailurePolicy(driver)
	d.growAfterOutOfMemory()
}

// failSubmission ends an attempt that got no driver pod, and fails or retries the job.
func (d *decision) failSubmission(reason, message string) {
	d.abortAttempt(commonv1.OutcomeNotSubmitted, reason, message)
	d.ConsecutiveSubmissionFailures++
	d.ConsecutiveFailures++
	d.retryOrFinish()
}

// failForInvalidSpec ends an attempt that got no driver pod, and fails the job. Only an edit can help, not a retry.
func (d *decision) failForInvalidSpec(message string) {
	d.abortAttempt(commonv1.OutcomeNotSubmitted, reasons.InvalidSpec, message)
	d.finishJob(commonv1.PhaseFailed, reasons.InvalidSpec, message)
}

// abortAttempt ends the latest attempt if it is live, and has its objects garbage-collected.
// It changes no counter; the caller decides whether a retry is used.
func (d *decision) abortAttempt(outcome commonv1.Outcome, reason, message string) {
	if d.hasLiveAttempt() {
		d.endAttempt(outcome, reason, message)
	}
	d.markAttemptsObsolete()
}

// endAttempt records the outcome of the latest attempt. The attempt's objects are kept.
func (d *decision) endAttempt(outcome commonv1.Outcome, reason, message string) {
	attempt := d.LatestAttempt()
	attempt.Outcome = outcome
	attempt.Reason = reason
	attempt.Message = messages.Shorten(message, messages.MaxLength)
	attempt.EndTime = timers.Timestamp(d.now)
}

// recordDriverExit copies the driver's exit code and times to the attempt that has just ended. The driver may have
// ended long before this reconciliation.
func (d *decision) recordDriverExit(driver *Driver) {
	attempt := d.LatestAttempt()
	attempt.ExitCode = driver.ExitCode

	// The node's clock may be off, so a time outside the attempt is ignored.
	isWithinAttempt := func(t time.Time) bool {
		return !t.Before(attempt.StartTime.Time) && !t.After(attempt.EndTime.Time)
	}
	if attempt.RunningTime == nil && isWithinAttempt(driver.Started) {
		attempt.RunningTime = timers.Timestamp(driver.Started)
	}
	endsBeforeRunning := attempt.RunningTime != nil && driver.Ended.Before(attempt.RunningTime.Time)
	if isWithinAttempt(driver.Ended) && !endsBeforeRunning {
		attempt.EndTime = timers.Timestamp(driver.Ended)
	}
}
