package lifecycle

import (
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/status/reasons"
)

// A session job is stopped for a restart only once the jar of its next attempt is on the JobManager, so that a jar
// that cannot be fetched leaves the job running.

// planAfterStop returns the spec that the job starts with after a stop for that cause.
func (d *decision) planAfterStop(cause v1beta1.StopCause) *flinkplan.Plan {
	if cause == v1beta1.CauseUpgrade || cause == v1beta1.CauseRedeploy {
		return d.Effective()
	}
	return d.Deployed()
}

// uploadedJarID returns the JobManager's ID for the jar of that spec, or "" if this JobManager lacks the jar.
func (d *decision) uploadedJarID(plan *flinkplan.Plan) string {
	jar := d.lifecycle.UploadedJar
	if jar != nil && jar.Fingerprint == plan.Fingerprint && jar.JobManager == d.Cluster.Process {
		return jar.ID
	}
	return ""
}

// needsJarBeforeStop reports whether a stop for that cause has to wait for the next attempt's jar.
func (d *decision) needsJarBeforeStop(cause v1beta1.StopCause) bool {
	isPlannedRestart := cause == v1beta1.CauseUpgrade || cause == v1beta1.CauseRedeploy ||
		cause == v1beta1.CauseRescale || cause == v1beta1.CauseSessionUpgrade
	mayRun := d.lifecycle.Phase == v1beta1.PhaseDeployed && !d.job.State.IsTerminal() && !d.isJobLost()
	if !d.isSessionJob() || !isPlannedRestart || !mayRun || d.lifecycle.Suspended {
		return false
	}
	plan := d.planAfterStop(cause)
	return plan.Job.JarURI != "" && d.uploadedJarID(plan) == ""
}

func (d *decision) waitForJar(cause v1beta1.StopCause) {
	d.pendingStop = cause
	_, why := d.describeCause(cause)
	switch {
	case d.JobManager == nil:
		d.setReason(reasons.StopPending, why+"; waiting for the session cluster "+d.Effective().SessionCluster+" to answer")
	case !d.isBackingOff():
		d.jarToUpload = d.planAfterStop(cause)
		// The error of the last try stays in the status until a try succeeds.
		if d.lifecycle.Reason != reasons.JarUnavailable {
			d.setReason(reasons.UploadingJar, why+"; uploading the jar before the job is stopped")
		}
	}
}

func (d *decision) failJarUpload(why string) {
	d.backOff()
	d.setReason(reasons.JarUnavailable, "the job keeps running and is not restarted, because "+why)
	d.addWarning(eventError, d.lifecycle.Message)
}
