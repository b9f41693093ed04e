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
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

func (s *server) Stored() (dialect.Report, error) {
	status, err := dialect.DecodeStatus[v1alpha1.SparkConnectStatus](s.object.Status)
	if err != nil {
		return dialect.Report{}, err
	}
	report := dialect.ReportOf(&status.JobStatus, status.ExecutorState)
	report.Conditions = slices.DeleteFunc(report.Conditions, func(c metav1.Condition) bool { return c.Type == v1alpha1.ConditionServerPodReady })
	report.Server = dialect.Server{Service: status.Server.ServiceName, PodIP: status.Server.PodIP}
	if status.Lifecycle == nil && status.Server.PodName != "" {
		report.Legacy = &lifecycle.Legacy{
			Phase: commonv1.PhaseStarting, DriverPod: status.Server.PodName, Submissions: 1, Executions: 1,
			Started: cmp.Or(timeOf(status.StartTime), s.object.CreationTimestamp.Time),
		}
	}
	return report, nil
}

func (s *server) Status(report dialect.Report, _ dialect.Moment) (json.RawMessage, error) {
	record, counts := &report.Record, &report.Executors.ExecutorCounts
	status := v1alpha1.SparkConnectStatus{
		State: serverState(&report), StartTime: record.ActiveSince,
		Server:    v1alpha1.ServerStatus{ServiceName: report.Server.Service, PodIP: report.Server.PodIP},
		Executors: map[string]int32{"pending": counts.Pending, "running": counts.Running, "succeeded": counts.Completed, "failed": counts.Failed},
	}
	status.JobStatus, status.ExecutorState = dialect.StatusOf[v1beta2.ExecutorState](&report)
	maps.DeleteFunc(status.Executors, func(_ string, count int32) bool { return count == 0 })
	if record.HasResult() {
		status.Server.PodName = record.Newest().DriverPod
	}
	if ready := meta.FindStatusCondition(report.Conditions, commonv1.ConditionReady); ready != nil {
		twin := *ready
		if twin.Type, twin.Reason = v1alpha1.ConditionServerPodReady, "ServerPodNotReady"; ready.Status == metav1.ConditionTrue {
			twin.Reason = "ServerPodReady"
		}
		status.Conditions = append(slices.Clone(status.Conditions), twin)
		latest := slices.MaxFunc(status.Conditions, func(a, b metav1.Condition) int { return a.LastTransitionTime.Compare(b.LastTransitionTime.Time) })
		status.LastUpdateTime = &latest.LastTransitionTime
	}
	return json.Marshal(status)
}

func serverState(report *dialect.Report) v1alpha1.State {
	switch record := &report.Record; {
	case record.IsFinished():
		return v1alpha1.StateFailed
	case meta.IsStatusConditionTrue(report.Conditions, commonv1.ConditionReady):
		return v1alpha1.StateReady
	case record.Phase == commonv1.PhaseRunning, record.Phase == commonv1.PhaseBackingOff:
		return v1alpha1.StateNotReady
	}
	return v1alpha1.StateProvisioning
}

func (*server) Events(before, after dialect.Report) []dialect.Event {
	return dialect.ServerEvents(before, after)
}
