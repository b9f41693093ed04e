package snapshot

import (
	"fmt"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/restapi"
)

// DisposesOnDelete reports whether the deletion of a snapshot can delete files, so that it needs a finalizer.
func DisposesOnDelete(spec *v1beta1.FlinkStateSnapshotSpec) bool {
	return spec.Savepoint != nil && ptr.Deref(spec.Savepoint.DisposeOnDelete, true)
}

// MayRequestDisposal reports whether the decision can be to delete the files. Only then does it need Input.NeededBy.
func (in *Input) MayRequestDisposal() bool {
	return in.isDeleted() && in.Snapshot.Status.Path != "" && DisposesOnDelete(&in.Snapshot.Spec) &&
		!in.isDisposalRequested()
}

// isDisposalRequested reports whether Flink has accepted a request to delete the files, and has not lost that request.
func (in *Input) isDisposalRequested() bool {
	isLost := in.Operation != nil && in.Operation.State == restapi.OperationUnknown
	return in.Snapshot.Status.DisposalID != "" && !isLost
}

// dispose handles the deletion of a snapshot, which always comes to an end. If the files cannot or must not be deleted,
// they stay, and an event says where.
func (d *decision) dispose() {
	var disposal restapi.Operation
	if d.status.DisposalID != "" && d.Operation != nil {
		disposal = *d.Operation
	}
	hasTimedOut := d.Now.Sub(d.Snapshot.DeletionTimestamp.Time) >= d.Config.CleanupTimeout
	d.outcome.RequeueAfter = d.Config.ProgressCheckInterval

	switch {
	case d.status.State == v1beta1.SnapshotInProgress && !hasTimedOut:
	case !DisposesOnDelete(d.spec), d.status.Path == "", disposal.State == restapi.OperationDone:
		d.outcome.RemoveFinalizer = true
	// The path has to be stored first, because the search for jobs that need the savepoint uses the stored path.
	case d.Snapshot.Status.Path == "":
	case d.NeededBy != "":
		d.keepFiles(d.NeededBy + " restores from it")
	case d.Job == nil || !d.Job.HasCluster:
		d.keepFiles("its job has no JobManager to remove it")
	case disposal.State == restapi.OperationFailed:
		d.keepFiles("Flink cannot remove it: " + diagnose.RootCause(disposal.Failure, d.Job.Confidential))
	case hasTimedOut:
		d.keepFiles("the JobManager has not removed it in time")
	case !d.isDisposalRequested():
		d.outcome.Dispose = true
	}
}

func (d *decision) keepFiles(why string) {
	d.outcome.RemoveFinalizer = true
	d.addWarning(eventCleanupFailed, fmt.Sprintf("the savepoint %s is left in place, since %s", d.status.Path, why))
}
