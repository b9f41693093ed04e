package lifecycle

import (
	"cmp"
	"slices"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/jobstatus"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/flink/scaling"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// submission is a request to run a session job.
type submission struct {
	// jarID is the ID of the uploaded jar, or empty if the jar has yet to be uploaded.
	jarID string
}

// handleLaunching waits for a cluster's Deployment to exist, or submits a session job.
func (d *decision) handleLaunching() {
	cause := d.stopCause()
	switch {
	case d.isSubmissionOutcomeLost():
		d.enterClearing(cmp.Or(cause, v1beta1.CauseLoss))
		d.markStateUnknown("the JobManager that the job was submitted to was lost before it reported the result")
		d.lifecycle.Submission = nil
	case cause != "" && d.maySubmissionTakeEffect() && cause != v1beta1.CauseDeletion:
		d.pendingStop = cause
		d.setReason(reasons.StopPending,
			"the JobManager did not answer the submission; waiting to see whether the job has started")
	// Nothing has run, so the restore point remains valid.
	case cause != "":
		d.enterClearing(cause)
	// The spec has become invalid under other operator settings, or for a session cluster that has appeared since.
	case d.Deployed().Invalid != "":
		d.stall(reasons.InvalidSpec, jobstatus.EventValidationError, d.Deployed().Invalid)
	case d.isSessionJob():
		d.submitWhenReady()
	case d.Cluster.Exists:
		d.lifecycle.Phase = v1beta1.PhaseDeployed
		d.lifecycle.NextTryTime = nil
	}
}

func (d *decision) submitWhenReady() {
	switch {
	case d.Cluster.Session.IsMissing:
		d.setReason(reasons.MissingReference, "there is no FlinkDeployment "+d.Effective().SessionCluster+
			" in this namespace; create that session cluster, or correct spec.deploymentName")
	case d.JobManager == nil, d.Cluster.Session.IsStoppingJobs:
		d.setReason(reasons.SessionPending, "waiting for the session cluster "+d.Effective().SessionCluster+" to be ready")
	case d.isEarlierSessionJobRunning():
		d.setReason(reasons.SessionPending, "waiting for the job "+d.lifecycle.LeftoverJobID+
			", which an earlier resource of this name has started, to be canceled")
	case !d.isBackingOff():
		// The request is stored before it is sent, and counts as unanswered until a result says otherwise.
		next := &v1beta1.Submission{Time: *timers.Timestamp(d.Now), UnconfirmedRequests: 1, JobManager: d.Cluster.Process}
		if d.lifecycle.Submission != nil {
			next.UnconfirmedRequests += d.lifecycle.Submission.UnconfirmedRequests
			next.Diagnosis = d.lifecycle.Submission.Diagnosis
		}
		d.lifecycle.Submission = next
		d.submission = &submission{jarID: d.uploadedJarID(d.Deployed())}
		d.lifecycle.UploadedJar = nil
		d.lifecycle.LeftoverJobID = ""
		d.backOff()
	}
}

func (d *decision) addLaunchingActions(actions *Actions) {
	switch {
	case d.submission != nil:
		actions.Submit = new(d.Deployed().RunJarRequest(d.Name, *d.startOfAttempt()))
		actions.SubmitJarID = d.submission.jarID
	case d.isStalled:
	case d.isEarlierSessionJobRunning():
		actions.Cancel = append(actions.Cancel, d.lifecycle.LeftoverJobID)
	case !d.isSessionJob():
		actions.Create = d.startOfAttempt()
		actions.AddDeletionGuard = d.needsDeletionGuard()
	}
}

// startOfAttempt returns the parameters that the newest attempt's objects are built from.
func (d *decision) startOfAttempt() *resources.Start {
	return &resources.Start{
		Attempt:              d.attempt().Number,
		ID:                   d.attemptID(d.attempt()),
		JobID:                d.job.JobID,
		RestorePath:          restorepoint.PathForFlink(d.lifecycle.Restore),
		HAClusterID:          d.lifecycle.HAClusterID,
		ParallelismOverrides: scaling.Overrides(d.Status.Autoscaler),
		TaskManagerMemory:    scaling.TunedMemory(d.Status.Autoscaler),
		DefaultHA:            new(d.lifecycle.HighAvailability == v1beta1.HAKubernetes),
		BlocksReplay:         d.lifecycle.Seen.ReplayBlocked,
	}
}

func hasUnansweredSubmission(state *v1beta1.Lifecycle) bool {
	return state.Submission != nil && state.Submission.UnconfirmedRequests > 0
}

// maySubmissionTakeEffect reports whether an unanswered request to run a session job may still start the job.
func (d *decision) maySubmissionTakeEffect() bool {
	return hasUnansweredSubmission(d.lifecycle) &&
		!d.hasElapsed(&d.lifecycle.Submission.Time, d.Effective().Options.Install.SubmissionTimeout)
}

// isSubmissionOutcomeLost reports whether a stateful session job was sent to a JobManager without HA that is gone,
// so that the job may have run without a trace.
func (d *decision) isSubmissionOutcomeLost() bool {
	return hasUnansweredSubmission(d.lifecycle) && d.isStateful() && !d.hasHA() &&
		!slices.Contains(d.Cluster.Processes, d.lifecycle.Submission.JobManager)
}

// isEarlierSessionJobRunning reports whether the job of an earlier resource of this name has yet to end.
func (d *decision) isEarlierSessionJobRunning() bool {
	job := d.JobManager.Job(d.lifecycle.LeftoverJobID)
	return job != nil && !job.State.IsTerminal()
}
