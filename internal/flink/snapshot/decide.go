// Package snapshot decides when a FlinkStateSnapshot is created, taken, kept and disposed of. It does no I/O.
//
// Scheduler creates the snapshots that a job's spec asks for. Decide then requests each savepoint or checkpoint from
// Flink (trigger.go), and disposes of its files when the resource is deleted (dispose.go).
package snapshot

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/conditions"
)

// The reasons of events, which are those of the previous operator.
const (
	eventValidationError = "ValidationError"
	eventAbandoned       = "SnapshotAbandoned"
	eventError           = "SnapshotError"
	eventCleanupFailed   = "CleanupFailed"
)

// Input is all that a decision depends on.
type Input struct {
	Snapshot *v1beta1.FlinkStateSnapshot
	// Invalid says why the snapshot's spec is invalid, or is empty.
	Invalid string
	// Job is nil if the resource that the snapshot refers to does not exist.
	Job *Job
	// Operation is the state of the request that PendingOperation names, or nil if no JobManager has reported it.
	Operation *restapi.Operation
	// NeededBy names a job that restores from the snapshot, or is empty. See MayRequestDisposal.
	NeededBy string
	Config   operatorconfig.InstallOptions
	Now      time.Time
}

// Job is the job that a snapshot refers to.
type Job struct {
	ID    string
	State v1beta1.JobState
	// IsDeployed is false from the moment that the job is being stopped.
	IsDeployed bool
	// HasCluster says that the job has a JobManager, or is about to have one.
	HasCluster   bool
	SavepointDir string
	// Confidential holds the values that the status must not quote.
	Confidential []string
}

// HasCluster reports whether a FlinkDeployment has a JobManager, or is about to have one.
func HasCluster(status *v1beta1.FlinkDeploymentStatus) bool {
	jobManager := status.JobManagerDeploymentStatus
	// A stalled resource reports ERROR even when its cluster has been removed.
	isStalledWithoutCluster := jobManager == v1beta1.JobManagerError && status.Lifecycle.Phase == v1beta1.PhaseStopped
	return jobManager != v1beta1.JobManagerMissing && !isStalledWithoutCluster
}

// Outcome is the result of a decision. The events and the actions follow once the status is stored.
type Outcome struct {
	Status v1beta1.FlinkStateSnapshotStatus
	Events []kinds.Event
	// Request is the savepoint or checkpoint to request, or nil. For a checkpoint it has only the IDs.
	Request *restapi.SnapshotRequest
	// Dispose has Flink delete the savepoint's files.
	Dispose         bool
	RemoveFinalizer bool
	RequeueAfter    time.Duration
}

// decision is one decision in progress.
type decision struct {
	Input
	outcome Outcome
	spec    *v1beta1.FlinkStateSnapshotSpec
	// status points into outcome. Input.Snapshot keeps the stored status.
	status *v1beta1.FlinkStateSnapshotStatus
}

func newDecision(in Input) *decision {
	d := &decision{Input: in, outcome: Outcome{Status: *in.Snapshot.Status.DeepCopy()}, spec: &in.Snapshot.Spec}
	d.status = &d.outcome.Status
	return d
}

func hasEnded(state v1beta1.SnapshotState) bool {
	return state == v1beta1.SnapshotCompleted || state == v1beta1.SnapshotFailed || state == v1beta1.SnapshotAbandoned
}

func (in *Input) isDeleted() bool { return in.Snapshot.DeletionTimestamp != nil }

// IsSettled reports whether the decision needs no facts, because the snapshot has ended and is not being deleted.
func (in *Input) IsSettled() bool { return hasEnded(in.Snapshot.Status.State) && !in.isDeleted() }

// Decide returns a snapshot's next status and the actions.
func Decide(in Input) Outcome {
	d := newDecision(in)
	switch {
	case d.status.State == v1beta1.SnapshotInProgress:
		d.checkResult()
	case hasEnded(d.status.State), in.isDeleted():
	case in.Invalid != "":
		if d.status.Error != in.Invalid {
			d.addWarning(eventValidationError, in.Invalid)
		}
		d.status.State = v1beta1.SnapshotPending
		d.status.Error = in.Invalid
	default:
		d.trigger()
	}
	if in.isDeleted() {
		d.dispose()
	}
	d.setConditions()
	return d.outcome
}

// ApplyRefusal returns the outcome of a request that Flink has refused, or that is overdue and has failed again. The
// input has the status that was stored before that request.
func ApplyRefusal(in Input, failure string) Outcome {
	d := newDecision(in)
	d.fail(failure)
	d.setConditions()
	return d.outcome
}

func (d *decision) addWarning(reason, message string) {
	d.outcome.Events = append(d.outcome.Events, kinds.Event{Warning: true, Reason: reason, Message: message})
}

var conditionReasons = map[v1beta1.SnapshotState]string{
	v1beta1.SnapshotInProgress: "InProgress",
	v1beta1.SnapshotCompleted:  "Completed",
	v1beta1.SnapshotFailed:     "Failed",
	v1beta1.SnapshotAbandoned:  "Abandoned",
}

func (d *decision) setConditions() {
	status := d.status
	status.ObservedGeneration = d.Snapshot.Generation
	reason := cmp.Or(conditionReasons[status.State], "TriggerPending")

	builder := conditions.Builder{Previous: status.Conditions, Generation: d.Snapshot.Generation, Now: d.Now}
	switch {
	case status.State == v1beta1.SnapshotCompleted:
		builder.Add(commonv1.ConditionReady, metav1.ConditionTrue, reason, status.Error)
	case hasEnded(status.State) || d.Invalid != "":
		builder.Add(commonv1.ConditionReady, metav1.ConditionFalse, reason, status.Error)
		builder.Add(commonv1.ConditionStalled, metav1.ConditionTrue, reason, status.Error)
	default:
		builder.Add(commonv1.ConditionReady, metav1.ConditionFalse, reason, status.Error)
		builder.Add(commonv1.ConditionReconciling, metav1.ConditionTrue, reason, status.Error)
	}
	status.Conditions = builder.Items
}

// Labels returns the labels by which tools select snapshots.
func Labels(snapshot *v1beta1.FlinkStateSnapshot) map[string]string {
	snapshotType := "CHECKPOINT"
	if snapshot.Spec.Savepoint != nil {
		snapshotType = "SAVEPOINT"
	}
	labels := map[string]string{
		v1beta1.LabelSnapshotType:    snapshotType,
		v1beta1.LabelSnapshotTrigger: string(triggerOf(snapshot)),
		v1beta1.LabelSnapshotState:   string(cmp.Or(snapshot.Status.State, v1beta1.SnapshotPending)),
	}
	if job := snapshot.Spec.JobReference; job != nil && isLabelValue(job.Kind) && isLabelValue(job.Name) {
		labels[v1beta1.LabelJobKind] = job.Kind
		labels[v1beta1.LabelJobName] = job.Name
	}
	return labels
}

func isLabelValue(value string) bool { return len(validation.IsValidLabelValue(value)) == 0 }
