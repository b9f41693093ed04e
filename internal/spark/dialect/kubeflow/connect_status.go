package kubeflow

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// ReadStatus implements dialect.Resource.
func (s *connectServer) ReadStatus() (dialect.JobStatus, error) {
	stored, err := dialect.DecodeStatus[v1alpha1.SparkConnectStatus](s.object.Status)
	if err != nil {
		return dialect.JobStatus{}, err
	}

	status := dialect.FromAPIStatus(&stored.JobStatus, stored.ExecutorState)
	status.Server = dialect.Server{Service: stored.Server.ServiceName, PodIP: stored.Server.PodIP}
	// EncodeStatus derives this condition from Ready each time.
	status.Conditions = slices.DeleteFunc(status.Conditions, func(condition metav1.Condition) bool {
		return condition.Type == v1alpha1.ConditionServerPodReady
	})

	if stored.Lifecycle == nil && stored.Server.PodName != "" {
		status.PreviousState = &lifecycle.PreviousState{
			Phase:       commonv1.PhaseStarting,
			DriverPod:   stored.Server.PodName,
			Submissions: 1,
			Executions:  1,
			Started:     cmp.Or(timeOrZero(stored.StartTime), s.object.CreationTimestamp.Time),
		}
	}
	return status, nil
}

// EncodeStatus implements dialect.Resource.
func (s *connectServer) EncodeStatus(status dialect.JobStatus, _ dialect.StatusContext) (json.RawMessage, error) {
	record := &status.Record
	next := v1alpha1.SparkConnectStatus{
		State:     serverState(&status),
		StartTime: record.ActiveSince,
		Server:    v1alpha1.ServerStatus{ServiceName: status.Server.Service, PodIP: status.Server.PodIP},
		Executors: nonZeroExecutorCounts(&status.Executors),
	}
	next.JobStatus, next.ExecutorState = dialect.ToAPIStatus[v1beta2.ExecutorState](&status)
	if record.ShowsLatestAttempt() {
		next.Server.PodName = record.LatestAttempt().DriverPod
	}

	if ready := meta.FindStatusCondition(status.Conditions, commonv1.ConditionReady); ready != nil {
		next.Conditions = append(slices.Clone(next.Conditions), serverPodReadyCondition(*ready))
		latest := slices.MaxFunc(next.Conditions, func(a, b metav1.Condition) int {
			return a.LastTransitionTime.Compare(b.LastTransitionTime.Time)
		})
		next.LastUpdateTime = &latest.LastTransitionTime
	}
	return json.Marshal(next)
}

// nonZeroExecutorCounts returns the value of status.executors.
func nonZeroExecutorCounts(executors *lifecycle.Executors) map[string]int32 {
	counts := map[string]int32{
		"pending":   executors.Pending,
		"running":   executors.Running,
		"succeeded": executors.Completed,
		"failed":    executors.Failed,
	}
	maps.DeleteFunc(counts, func(_ string, count int32) bool { return count == 0 })
	return counts
}

// serverPodReadyCondition converts the condition Ready to the Kubeflow operator's equivalent.
func serverPodReadyCondition(ready metav1.Condition) metav1.Condition {
	condition := ready
	condition.Type = v1alpha1.ConditionServerPodReady
	condition.Reason = "ServerPodNotReady"
	if ready.Status == metav1.ConditionTrue {
		condition.Reason = "ServerPodReady"
	}
	return condition
}

// serverState returns the value of status.state.
func serverState(status *dialect.JobStatus) v1alpha1.State {
	record := &status.Record
	switch {
	case record.IsFinished():
		return v1alpha1.StateFailed
	case meta.IsStatusConditionTrue(status.Conditions, commonv1.ConditionReady):
		return v1alpha1.StateReady
	case record.Phase == commonv1.PhaseRunning, record.Phase == commonv1.PhaseBackingOff:
		return v1alpha1.StateNotReady
	default:
		return v1alpha1.StateProvisioning
	}
}

// Events implements dialect.Resource.
func (*connectServer) Events(before, after dialect.JobStatus) []kinds.Event {
	return dialect.ServerEvents(before, after)
}
