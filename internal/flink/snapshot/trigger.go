package snapshot

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/restapi"
)

const (
	baseBackoff = 5 * time.Second
	maxBackoff  = time.Hour
	// requestRetryPeriod is how long a request is repeated under one trigger ID while sending it fails.
	requestRetryPeriod = 2 * time.Minute
)

// OperationKind is a kind of asynchronous request to Flink.
type OperationKind int

// The kinds of request.
const (
	NoOperation OperationKind = iota
	CheckpointOperation
	SavepointOperation
	DisposalOperation
)

// PendingOperation returns the stored request whose result the decision needs, as Input.Operation.
func (in *Input) PendingOperation() OperationKind {
	isInProgress := in.Snapshot.Status.State == v1beta1.SnapshotInProgress
	switch {
	case isInProgress && in.Snapshot.Spec.Savepoint == nil:
		return CheckpointOperation
	case isInProgress:
		return SavepointOperation
	case in.Snapshot.Status.DisposalID != "":
		return DisposalOperation
	}
	return NoOperation
}

// IsFailedTry reports whether an error in sending the outcome's request counts against spec.backoffLimit. It does if
// Flink refused the request, or if the request is overdue. A request to dispose of a savepoint is only repeated.
func (in *Input) IsFailedTry(outcome *Outcome, wasRefused bool) bool {
	return !outcome.Dispose && (wasRefused || in.isRequestOverdue())
}

// isRequestOverdue reports whether Flink still does not know the stored request after requestRetryPeriod.
func (in *Input) isRequestOverdue() bool {
	isUnknownToFlink := in.Operation != nil && in.Operation.State == restapi.OperationUnknown
	triggerTime, err := time.Parse(time.RFC3339, in.Snapshot.Status.TriggerTimestamp)
	return isUnknownToFlink && err == nil && in.Now.Sub(triggerTime) > requestRetryPeriod
}

// trigger begins a try. The trigger ID is stored before the request is sent, so a repeated request takes no second
// savepoint or checkpoint.
func (d *decision) trigger() {
	d.status.State = v1beta1.SnapshotPending
	savepoint, reference := d.spec.Savepoint, d.spec.JobReference
	switch {
	case savepoint != nil && savepoint.AlreadyExists:
		d.setResult(v1beta1.SnapshotCompleted, savepoint.Path, "")
	case d.Job == nil:
		d.abandon(fmt.Sprintf("there is no %s %s", reference.Kind, reference.Name))
	case !d.Job.IsDeployed || d.Job.State != v1beta1.FlinkRunning:
		d.abandon("the job is not running")
	case d.remainingBackoff() > 0:
		d.outcome.RequeueAfter = d.remainingBackoff()
	default:
		triggerID := sha256.Sum256(fmt.Appendf(nil, "%s/%d", d.Snapshot.UID, d.status.Failures))
		d.status.State = v1beta1.SnapshotInProgress
		d.status.JobID = d.Job.ID
		d.status.TriggerID = hex.EncodeToString(triggerID[:16])
		d.status.TriggerTimestamp = d.timestamp()
		d.request()
	}
}

// request has the stored request sent to Flink.
func (d *decision) request() {
	request := &restapi.SnapshotRequest{JobID: d.status.JobID, TriggerID: d.status.TriggerID}
	if savepoint := d.spec.Savepoint; savepoint != nil {
		request.Directory = cmp.Or(savepoint.Path, d.Job.SavepointDir)
		request.Format = savepoint.FormatType
	}
	d.outcome.Request = request
	d.outcome.RequeueAfter = d.Config.ProgressCheckInterval
}

// checkResult follows a request that is in progress. It accepts a result even from a job that has ended since.
func (d *decision) checkResult() {
	operation := ptr.Deref(d.Operation, restapi.Operation{State: restapi.OperationPending})
	isJobGone := d.Job == nil || d.Job.ID != d.status.JobID || !d.Job.HasCluster
	isUnknownToFlink := operation.State == restapi.OperationUnknown
	switch {
	case operation.State == restapi.OperationDone:
		d.setResult(v1beta1.SnapshotCompleted, operation.Path, "")
	case operation.State == restapi.OperationFailed:
		d.fail(operation.Failure)
	case isJobGone, isUnknownToFlink && (d.isDeleted() || !d.Job.IsDeployed):
		d.abandon("the job was stopped, or the snapshot deleted, before there was a result")
	case isUnknownToFlink:
		d.request()
	default:
		d.outcome.RequeueAfter = d.Config.ProgressCheckInterval
	}
}

// fail counts a failed try. The snapshot is tried again after a backoff, unless spec.backoffLimit is used up.
func (d *decision) fail(failure string) {
	why := diagnose.RootCause(failure, d.Job.Confidential)
	d.status.Failures++
	d.addWarning(eventError, why)
	if limit := ptr.Deref(d.spec.BackoffLimit, -1); limit >= 0 && d.status.Failures > limit {
		d.setResult(v1beta1.SnapshotFailed, "", why)
		return
	}
	d.setResult(v1beta1.SnapshotPending, "", why)
	d.outcome.RequeueAfter = d.remainingBackoff()
}

func (d *decision) abandon(why string) {
	d.setResult(v1beta1.SnapshotAbandoned, "", why)
	d.addWarning(eventAbandoned, why)
}

func (d *decision) setResult(state v1beta1.SnapshotState, path, failure string) {
	d.status.State = state
	d.status.Path = path
	d.status.Error = failure
	d.status.ResultTimestamp = d.timestamp()
}

// remainingBackoff returns the time until the next try, which is not positive once that try is due.
func (d *decision) remainingBackoff() time.Duration {
	lastResult, err := time.Parse(time.RFC3339, d.status.ResultTimestamp)
	if err != nil {
		return 0
	}
	backoff := min(baseBackoff<<min(d.status.Failures, 16), maxBackoff)
	return lastResult.Add(backoff).Sub(d.Now)
}

func (d *decision) timestamp() string { return d.Now.UTC().Format(time.RFC3339Nano) }
