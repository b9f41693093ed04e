package lifecycle

import (
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/restapi"
)

// statelessCancelTimeout is how long a job whose state is not wanted may take to cancel before its cluster is removed.
const statelessCancelTimeout = 10 * time.Second

// handleStopping waits for Flink to report where the state is. Once Flink has been asked to stop the job, only that
// report counts, because HA data may be older than what the job has committed with its savepoint.
func (d *decision) handleStopping() {
	var stop restapi.Operation
	if d.JobManager != nil && !d.isReplacedWithoutHA() {
		stop = d.JobManager.Stop
	}
	job, method := d.listedJob(), d.lifecycle.Stop.Method
	isOver := job == nil || job.State.IsTerminal()
	needsNoState := !d.isStateful() && (d.lifecycle.Cause != v1beta1.CauseDeletion || method == v1beta1.StopCancel)

	switch path := completedSavepoint(stop); {
	case path != "":
		d.completeSavepoint(path)
	case needsNoState:
		if method != v1beta1.StopCancel || isOver || d.hasElapsed(&d.lifecycle.Stop.Time, statelessCancelTimeout) {
			d.enterClearing(d.lifecycle.Cause)
			d.dropState()
		}
	case stop.State == restapi.OperationPending:
	case stop.State == restapi.OperationFailed:
		d.failSavepoint(diagnose.RootCause(stop.Failure, d.Deployed().Confidential))
	case d.recordFinalState():
		d.enterClearing(d.lifecycle.Cause)
	case d.isStopResultLost():
		d.markStateUnknown("the JobManager was lost while it was stopping the job")
		d.enterClearing(d.lifecycle.Cause)
	// Only a running job can take a savepoint, so the method is chosen again.
	case method == v1beta1.StopSavepoint && !isOver && job.State != v1beta1.FlinkRunning:
		d.lifecycle.Phase = v1beta1.PhaseDeployed
		d.lifecycle.Stop = nil
	}
}

// isStopResultLost reports whether no JobManager will ever report the result of the stop.
func (d *decision) isStopResultLost() bool {
	isForgotten := d.JobManager != nil && d.listedJob() == nil && d.jobHAData() == nil
	return d.isJobLost() || d.isCrashLooping() || isForgotten || d.isSavepointWaived()
}

func (d *decision) addStoppingActions(actions *Actions) {
	job, method := d.listedJob(), d.lifecycle.Stop.Method
	switch {
	case job == nil || job.State.IsTerminal():
	case method == v1beta1.StopCancel && job.State != v1beta1.FlinkCancelling:
		actions.Cancel = append(actions.Cancel, job.ID)
	case method == v1beta1.StopSavepoint && d.JobManager.Stop.State == restapi.OperationUnknown:
		actions.StopWithSavepoint = d.stopWithSavepointRequest()
	}
}
