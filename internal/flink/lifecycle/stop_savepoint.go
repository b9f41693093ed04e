package lifecycle

import (
	"regexp"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/status/reasons"
)

const adviceDeleteWithoutSavepoint = "To delete the job without a savepoint, " +
	"set kubernetes.operator.job.savepoint-on-deletion to false."

// beginStopWithSavepoint stores the trigger ID before the request is sent, so that a repeated request takes no second
// savepoint.
func (d *decision) beginStopWithSavepoint(cause v1beta1.StopCause, why string) {
	d.lifecycle.Cause = cause
	d.lifecycle.Stop = d.newStop(v1beta1.StopSavepoint)
	d.lifecycle.Stop.TriggerID = digest(d.job.JobID, d.lifecycle.ConsecutiveFailures, d.Now.UnixNano())
	d.enterPhase(v1beta1.PhaseStopping, reasons.Savepointing, why+"; stopping the job with a savepoint")
}

// stopWithSavepointRequest returns the request that stops the job with a savepoint.
func (d *decision) stopWithSavepointRequest() *restapi.SnapshotRequest {
	plan := d.Effective()
	return &restapi.SnapshotRequest{
		JobID:     d.job.JobID,
		TriggerID: d.lifecycle.Stop.TriggerID,
		Directory: plan.SavepointDir,
		Format:    plan.Options.Snapshots.Format,
		Stop:      true,
		// Draining fires every window, after which the job can never continue.
		Drain: plan.Options.Drain && d.lifecycle.Cause == v1beta1.CauseDeletion,
	}
}

// savepointInFailure matches the only mention of a savepoint that was complete when its job failed to stop.
var savepointInFailure = regexp.MustCompile(`A savepoint has been created at: (.+?), but`)

// completedSavepoint returns the path of the savepoint that a stop has taken, even if the stop has then failed, or "".
func completedSavepoint(stop restapi.Operation) string {
	if stop.Path != "" {
		return stop.Path
	}
	match := savepointInFailure.FindStringSubmatch(stop.Failure)
	if match != nil && strings.Contains(stop.Failure, "StopWithSavepointStoppingException") {
		return match[1]
	}
	return ""
}

// completeSavepoint ends the attempt, with the savepoint as the restore point of the next attempt.
func (d *decision) completeSavepoint(path string) {
	d.job.SavepointInfo.LastSavepoint = &v1beta1.Savepoint{
		Location: path,
		SnapshotRecord: v1beta1.SnapshotRecord{
			TimeStamp:   d.Now.UnixMilli(),
			TriggerType: v1beta1.TriggerUpgrade,
			FormatType:  d.Effective().Options.Snapshots.Format,
		},
	}
	d.snapshotScheduler().AddPending(v1beta1.PendingSnapshot{Trigger: v1beta1.TriggerUpgrade, Path: path})
	d.lifecycle.ConsecutiveFailures = 0
	d.enterClearing(d.lifecycle.Cause)
	d.lifecycle.Restore = restorepoint.FromPath(path)
}

// failSavepoint returns to the phase Deployed, from which the stop is tried again after a backoff.
func (d *decision) failSavepoint(why string) {
	d.backOff()
	d.lifecycle.Stop = nil
	d.enterPhase(v1beta1.PhaseDeployed, reasons.SavepointFailed,
		"the job was not stopped, since its savepoint failed: "+why)
	if d.IsDeleted() {
		d.setReason(d.lifecycle.Reason, d.lifecycle.Message+". "+adviceDeleteWithoutSavepoint)
	}
	d.addWarning(eventSavepointError, d.lifecycle.Message)
}

// isSavepointWaived reports whether the user has given up the savepoint of a deletion whose JobManager is
// unreachable.
func (d *decision) isSavepointWaived() bool {
	return d.IsDeleted() && !d.Effective().Options.SavepointOnDeletion && d.JobManager == nil && !d.isSessionJob()
}
