// Package snapshot decides when a FlinkStateSnapshot is taken, kept and disposed of. It is pure.
package snapshot

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
)

// Input is all that a decision depends on.
type Input struct {
	Snapshot *v1beta1.FlinkStateSnapshot
	// Invalid says why its spec cannot work, or is empty.
	Invalid string
	// Job is nil if there is no such resource.
	Job *Job
	// Operation is how the stored request stands, or nil if no JobManager has said.
	Operation *flink.Operation
	// NeededBy names a job that restores from the snapshot, or is empty.
	NeededBy string
	Pace     flink.Pace
	Now      time.Time
}

// Job is the one that a snapshot refers to.
type Job struct {
	ID    string
	State v1beta1.JobState
	// IsDeployed is false from the moment that it is being stopped. HasCluster says that it has a JobManager, or is about to.
	IsDeployed, HasCluster bool
	SavepointDir           string
	Confidential           []string
}

// Outcome is a decision. The rest follows once the status is stored.
type Outcome struct {
	Status v1beta1.FlinkStateSnapshotStatus
	Events []dialect.Event
	// Request is to be made, if it is not nil. For a checkpoint it has only the ids.
	Request *flink.SavepointRequest
	// Dispose has the savepoint's files removed, and Release lets the resource go.
	Dispose, Release bool
	Wake             time.Duration
}

type step struct {
	Input
	Outcome
	spec *v1beta1.FlinkStateSnapshotSpec
}

func newStep(in Input) *step {
	return &step{Input: in, Outcome: Outcome{Status: *in.Snapshot.Status.DeepCopy()}, spec: &in.Snapshot.Spec}
}

func isOver(state v1beta1.SnapshotState) bool {
	return state == v1beta1.SnapshotCompleted || state == v1beta1.SnapshotFailed || state == v1beta1.SnapshotAbandoned
}

// Decide takes a snapshot one step on.
func Decide(in Input) Outcome {
	s := newStep(in)
	isDeleted := in.Snapshot.DeletionTimestamp != nil
	switch state := s.Status.State; {
	case state == v1beta1.SnapshotInProgress:
		s.await(isDeleted)
	case isOver(state), isDeleted:
	case s.Invalid != "":
		if s.Status.Error != s.Invalid {
			s.warn("ValidationError", s.Invalid)
		}
		s.Status.State, s.Status.Error = v1beta1.SnapshotPending, s.Invalid
	default:
		s.trigger()
	}
	if isDeleted {
		s.dispose()
	}
	return s.report()
}

// Refused returns the outcome of a request that Flink has turned down, given the input with the status that had been stored.
func Refused(in Input, failure string) Outcome {
	s := newStep(in)
	s.fail(failure)
	return s.report()
}

func (s *step) stamp() string { return s.Now.UTC().Format(time.RFC3339Nano) }

func (s *step) warn(reason, message string) {
	s.Events = append(s.Events, dialect.Event{Warning: true, Reason: reason, Message: message})
}

func (s *step) end(state v1beta1.SnapshotState, path, why string) {
	s.Status.State, s.Status.Path, s.Status.Error, s.Status.ResultTimestamp = state, path, why, s.stamp()
	if state == v1beta1.SnapshotAbandoned {
		s.warn("SnapshotAbandoned", why)
	}
}

func (s *step) fail(failure string) {
	why := lifecycle.RootCause(failure, s.Job.Confidential)
	s.Status.Failures++
	s.warn("SnapshotError", why)
	if limit := ptr.Deref(s.spec.BackoffLimit, -1); limit >= 0 && s.Status.Failures > limit {
		s.end(v1beta1.SnapshotFailed, "", why)
		return
	}
	s.end(v1beta1.SnapshotPending, "", why)
	s.Wake = s.backOff()
}

func (s *step) backOff() time.Duration {
	ended, err := time.Parse(time.RFC3339, s.Status.ResultTimestamp)
	if err != nil {
		return 0
	}
	return ended.Add(min(5*time.Second<<min(s.Status.Failures, 16), time.Hour)).Sub(s.Now)
}

func (s *step) trigger() {
	s.Status.State = v1beta1.SnapshotPending
	switch savepoint, job := s.spec.Savepoint, s.spec.JobReference; {
	case savepoint != nil && savepoint.AlreadyExists:
		s.end(v1beta1.SnapshotCompleted, savepoint.Path, "")
	case s.Job == nil:
		s.end(v1beta1.SnapshotAbandoned, "", fmt.Sprintf("there is no %s %s", job.Kind, job.Name))
	case !s.Job.IsDeployed || s.Job.State != v1beta1.FlinkRunning:
		s.end(v1beta1.SnapshotAbandoned, "", "the job is not running")
	case s.backOff() > 0:
		s.Wake = s.backOff()
	default:
		id := sha256.Sum256(fmt.Appendf(nil, "%s/%d", s.Snapshot.UID, s.Status.Failures))
		s.Status.State, s.Status.JobID = v1beta1.SnapshotInProgress, s.Job.ID
		s.Status.TriggerID, s.Status.TriggerTimestamp = hex.EncodeToString(id[:16]), s.stamp()
		s.request()
	}
}

func (s *step) request() {
	s.Request, s.Wake = &flink.SavepointRequest{JobID: s.Status.JobID, TriggerID: s.Status.TriggerID}, s.Pace.Progress
	if savepoint := s.spec.Savepoint; savepoint != nil {
		s.Request.Folder, s.Request.Format = cmp.Or(savepoint.Path, s.Job.SavepointDir), savepoint.FormatType
	}
}

// await takes a result even from a job that has ended since.
func (s *step) await(isDeleted bool) {
	operation := ptr.Deref(s.Operation, flink.Operation{State: flink.OperationPending})
	switch {
	case operation.State == flink.OperationDone:
		s.end(v1beta1.SnapshotCompleted, operation.Path, "")
	case operation.State == flink.OperationFailed:
		s.fail(operation.Failure)
	case s.Job == nil || s.Job.ID != s.Status.JobID || !s.Job.HasCluster, operation.State == flink.OperationUnknown && (isDeleted || !s.Job.IsDeployed):
		s.end(v1beta1.SnapshotAbandoned, "", "the job was stopped, or the snapshot deleted, before there was a result")
	case operation.State == flink.OperationUnknown:
		s.request()
	default:
		s.Wake = s.Pace.Progress
	}
}

// MayDispose reports whether deleting a snapshot can remove files, and so whether it needs a finalizer.
func MayDispose(spec *v1beta1.FlinkStateSnapshotSpec) bool {
	return spec.Savepoint != nil && ptr.Deref(spec.Savepoint.DisposeOnDelete, true)
}

// MayAskToDispose reports whether the decision can be to remove the files. Only then does it need NeededBy.
func (in *Input) MayAskToDispose() bool {
	isAsked := in.Snapshot.Status.DisposalID != "" && (in.Operation == nil || in.Operation.State != flink.OperationUnknown)
	return in.Snapshot.DeletionTimestamp != nil && in.Snapshot.Status.Path != "" && MayDispose(&in.Snapshot.Spec) && !isAsked
}

// dispose always ends. Where the files cannot or must not be removed, they stay, and an event says where.
func (s *step) dispose() {
	leave := func(because string) {
		s.Release = true
		s.warn("CleanupFailed", fmt.Sprintf("the savepoint %s is left in place, since %s", s.Status.Path, because))
	}
	operation := ptr.Deref(s.Operation, flink.Operation{})
	isAsked, isOverdue := s.Status.DisposalID != "", s.Now.Sub(s.Snapshot.DeletionTimestamp.Time) >= s.Pace.CleanupTimeout
	switch s.Wake = s.Pace.Progress; {
	case s.Status.State == v1beta1.SnapshotInProgress && !isOverdue:
	case !MayDispose(s.spec), s.Status.Path == "", isAsked && operation.State == flink.OperationDone:
		s.Release = true
	// Its path has to be stored before anyone can be found to need it.
	case s.Snapshot.Status.Path == "":
	case s.NeededBy != "":
		leave(s.NeededBy + " restores from it")
	case s.Job == nil || !s.Job.HasCluster:
		leave("its job has no JobManager to remove it")
	case isAsked && operation.State == flink.OperationFailed:
		leave("Flink cannot remove it: " + lifecycle.RootCause(operation.Failure, s.Job.Confidential))
	case isOverdue:
		leave("the JobManager has not removed it in time")
	case !isAsked || s.Operation != nil && operation.State == flink.OperationUnknown:
		s.Dispose = true
	}
}

func (s *step) report() Outcome {
	status := &s.Status
	status.ObservedGeneration = s.Snapshot.Generation
	reason := map[v1beta1.SnapshotState]string{
		v1beta1.SnapshotInProgress: "InProgress", v1beta1.SnapshotCompleted: "Completed", v1beta1.SnapshotFailed: "Failed", v1beta1.SnapshotAbandoned: "Abandoned",
	}[status.State]
	isReady, isStalled := status.State == v1beta1.SnapshotCompleted, isOver(status.State) || s.Invalid != ""
	for _, condition := range []struct {
		kind   string
		isTrue bool
	}{{commonv1.ConditionReady, isReady}, {commonv1.ConditionStalled, !isReady && isStalled}, {commonv1.ConditionReconciling, !isReady && !isStalled}} {
		if !condition.isTrue && condition.kind != commonv1.ConditionReady {
			meta.RemoveStatusCondition(&status.Conditions, condition.kind)
			continue
		}
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: condition.kind, Status: map[bool]metav1.ConditionStatus{true: metav1.ConditionTrue, false: metav1.ConditionFalse}[condition.isTrue],
			Reason: cmp.Or(reason, "TriggerPending"), Message: status.Error,
			ObservedGeneration: s.Snapshot.Generation, LastTransitionTime: metav1.NewTime(s.Now.Truncate(time.Second)),
		})
	}
	return s.Outcome
}

// Labels returns those by which tools select snapshots.
func Labels(s *v1beta1.FlinkStateSnapshot) map[string]string {
	labels := map[string]string{
		v1beta1.LabelSnapshotType:    map[bool]string{true: "SAVEPOINT", false: "CHECKPOINT"}[s.Spec.Savepoint != nil],
		v1beta1.LabelSnapshotTrigger: string(triggerOf(s)), v1beta1.LabelSnapshotState: string(cmp.Or(s.Status.State, v1beta1.SnapshotPending)),
	}
	if job := s.Spec.JobReference; job != nil && len(validation.IsValidLabelValue(job.Kind))+len(validation.IsValidLabelValue(job.Name)) == 0 {
		labels[v1beta1.LabelJobKind], labels[v1beta1.LabelJobName] = job.Kind, job.Name
	}
	return labels
}
