package lifecycle

import (
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/health"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// handleDeployed notes the end of the job, and begins a stop if there is a cause for one.
func (d *decision) handleDeployed() {
	if !d.hasEnded() && d.recordFinalState() {
		d.recordJobEnd()
	}

	cause := d.stopCause()
	if cause == "" {
		d.continueDeployed()
		return
	}
	if cause == v1beta1.CauseDeletion && d.waitForSessionClusterToEmpty() {
		return
	}
	if d.waitForUpgradeCheck(cause) || d.waitForSessionJobsToStop(cause) {
		return
	}
	if d.needsJarBeforeStop(cause) {
		d.waitForJar(cause)
		return
	}
	d.beginStop(cause)
}

func (d *decision) continueDeployed() {
	if !d.Cluster.Exists && !d.hasEnded() {
		d.stall(reasons.JobManagerMissing, eventMissing,
			"the JobManager's Deployment is gone, and its recovery is switched off; change restartNonce to start it")
		return
	}
	// These may be left over from a stop that is no longer wanted.
	d.lifecycle.NextTryTime = nil
	d.lifecycle.UploadedJar = nil
	d.lifecycle.StoppingSessionJobs = false
	d.describeDeployed()
}

// describeDeployed sets the reason that says how a deployed attempt is doing.
func (d *decision) describeDeployed() {
	switch {
	case d.hasEnded():
		d.setReason(d.attempt().Reason, d.attempt().Message)
	case d.monitor().IsInRestartLoop() && d.listedJob() != nil && (!d.isRunning() || d.hasWaitedTooLong()):
		problem := d.monitor().RestartLoopProblem()
		d.setReason(problem.Reason, problem.Message)
	case d.isRunning() && d.isSessionCluster():
		d.setReason(reasons.Running, "the session cluster is running")
	case d.isRunning():
		d.setReason(reasons.Running, "the job is running")
	case d.JobManager == nil:
		if problem := d.monitor().UnreachableProblem(); problem.Reason != "" {
			d.setReason(problem.Reason, problem.Message)
		}
	case d.listedJob() == nil && d.lifecycle.Seen.JobListed:
		d.setReason(reasons.JobNotFound, "the JobManager does not list the job")
	case d.listedJob() == nil:
		d.setReason(reasons.JobPending, "waiting for the job's main method to submit it")
	default:
		d.setReason(reasons.JobPending, "waiting for all the job's tasks to run; it is "+string(d.job.State))
	}
}

func (d *decision) addDeployedActions(actions *Actions) {
	actions.Rescale = d.parallelismToRequest
	actions.UploadJar = d.jarToUpload
	actions.BlockReplay = d.needsReplayBlock()

	cluster := &d.Cluster
	if !cluster.Exists || d.isSessionJob() || d.IsDeleted() {
		return
	}
	actions.Unpause = cluster.Paused && !d.lifecycle.Seen.JobManagerStarted
	actions.AddDeletionGuard = d.needsDeletionGuard() && !cluster.IsGuarded
	actions.AdoptDeployments = cluster.NeedsAdoption
	if cluster.IsIncomplete && !d.hasEnded() {
		actions.Create = d.startOfAttempt()
	}
	wanted := d.Deployed().Cluster
	if wanted.IsResizable && !cluster.IsIncomplete && cluster.TaskManagers != wanted.TaskManagers {
		actions.ResizeTaskManagers = wanted.TaskManagers
	}
}

// recordJobEnd stores how a job has ended by itself.
func (d *decision) recordJobEnd() {
	d.lifecycle.FinishTime = timers.Timestamp(d.Now)
	switch d.job.State {
	case v1beta1.FlinkFinished:
		d.lifecycle.Stable = true
		d.endAttempt(commonv1.OutcomeSucceeded, reasons.Succeeded, "the job has finished")
	case v1beta1.FlinkCanceled:
		d.endAttempt(commonv1.OutcomeFailed, reasons.Canceled, "someone canceled the job in Flink")
	default:
		reason, message := reasons.ApplicationFailed, "the job has failed"
		if d.JobManager != nil && len(d.JobManager.Exceptions) > 0 && d.JobManager.Exceptions[0].Stacktrace != "" {
			diagnosis := d.Deployed().Classifier().ClassifyStackTrace(d.JobManager.Exceptions[0].Stacktrace).Diagnosis
			reason = diagnosis.Cause
			message += ": " + diagnose.Describe(&diagnosis)
			d.attempt().Diagnosis = &diagnosis
		}
		d.endAttempt(commonv1.OutcomeFailed, reason, message)
		d.addWarning(health.EventJobException, messages.WithCause(message, reason))
	}
}

// endAttempt stores the outcome of the newest attempt, unless that attempt has an outcome already.
func (d *decision) endAttempt(outcome commonv1.Outcome, reason, message string) {
	if attempt := d.attempt(); attempt.Outcome == "" {
		attempt.EndTime = timers.Timestamp(d.Now)
		attempt.Outcome = outcome
		attempt.Reason, attempt.Message = reason, message
	}
}
