package stackable

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/status/conditions"
)

// stackableConditionTypes lists the conditions that Stackable's operator writes. EncodeStatus derives them from
// Stoker's own conditions each time.
var stackableConditionTypes = []string{
	v1alpha1.ConditionAvailable,
	v1alpha1.ConditionProgressing,
	v1alpha1.ConditionDegraded,
	v1alpha1.ConditionPaused,
	v1alpha1.ConditionStopped,
}

// ReadStatus implements dialect.Resource.
func (s *connectServer) ReadStatus() (dialect.JobStatus, error) {
	stored, err := dialect.DecodeStatus[v1alpha1.SparkConnectServerStatus](s.object.Status)
	status := dialect.FromAPIStatus(&stored.JobStatus, stored.ExecutorState)
	status.Server = dialect.Server{Service: stored.ServiceName, PodIP: stored.PodIP}
	status.Conditions = slices.DeleteFunc(status.Conditions, func(condition metav1.Condition) bool {
		return slices.Contains(stackableConditionTypes, condition.Type)
	})
	return status, err
}

// EncodeStatus implements dialect.Resource.
func (s *connectServer) EncodeStatus(status dialect.JobStatus, inputs dialect.StatusContext) (json.RawMessage, error) {
	next := v1alpha1.SparkConnectServerStatus{ServiceName: status.Server.Service, PodIP: status.Server.PodIP}
	next.JobStatus, next.ExecutorState = dialect.ToAPIStatus[string](&status)
	next.Conditions = s.withStackableConditions(&status, inputs)
	return json.Marshal(next)
}

// withStackableConditions returns Stoker's conditions, followed by those in stackableConditionTypes. Each of the latter
// gets the reason and the message of the condition Ready.
func (s *connectServer) withStackableConditions(
	status *dialect.JobStatus, inputs dialect.StatusContext,
) []metav1.Condition {
	// If the stored status cannot be decoded, only the transition times of these conditions are lost.
	stored, _ := dialect.DecodeStatus[v1alpha1.SparkConnectServerStatus](inputs.Stored)
	builder := conditions.Builder{
		Previous:   stored.Conditions,
		Items:      slices.Clone(status.Conditions),
		Generation: status.ObservedGeneration,
		Now:        inputs.Now,
	}

	ready := ptr.Deref(meta.FindStatusCondition(status.Conditions, commonv1.ConditionReady), metav1.Condition{})
	add := func(conditionType string, isTrue bool) {
		value := metav1.ConditionFalse
		if isTrue {
			value = metav1.ConditionTrue
		}
		builder.Add(conditionType, value, ready.Reason, ready.Message)
	}

	phase := status.Record.Phase
	operation := s.spec.ClusterOperation
	isDegraded := meta.IsStatusConditionTrue(status.Conditions, commonv1.ConditionStalled) ||
		meta.IsStatusConditionTrue(status.Conditions, commonv1.ConditionExecutorsDegraded) ||
		phase == commonv1.PhaseBackingOff
	add(v1alpha1.ConditionAvailable, ready.Status == metav1.ConditionTrue)
	add(v1alpha1.ConditionProgressing, meta.IsStatusConditionTrue(status.Conditions, commonv1.ConditionReconciling))
	add(v1alpha1.ConditionDegraded, isDegraded)
	add(v1alpha1.ConditionPaused, operation.ReconciliationPaused)
	add(v1alpha1.ConditionStopped, operation.Stopped && phase == commonv1.PhaseSuspended)
	return builder.Items
}

// Events implements dialect.Resource.
func (*connectServer) Events(before, after dialect.JobStatus) []kinds.Event {
	return dialect.ServerEvents(before, after)
}
