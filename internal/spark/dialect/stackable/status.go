package stackable

import (
	"cmp"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
)

// podPhaseByPhase holds the value of status.phase for Stoker's phases. All other phases give Pending.
var podPhaseByPhase = map[commonv1.Phase]corev1.PodPhase{
	commonv1.PhaseRunning:   corev1.PodRunning,
	commonv1.PhaseSucceeded: corev1.PodSucceeded,
	commonv1.PhaseFailed:    corev1.PodFailed,
}

// ReadStatus implements dialect.Resource.
func (a *application) ReadStatus() (dialect.JobStatus, error) {
	status := dialect.FromAPIStatus(&a.status.JobStatus, a.status.ExecutorState)
	if a.statusErr != nil {
		return status, a.statusErr
	}

	var err error
	if a.status.Lifecycle == nil && a.status.Phase != "" {
		status.PreviousState, err = a.previousState()
	}
	return status, err
}

// EncodeStatus implements dialect.Resource.
func (a *application) EncodeStatus(status dialect.JobStatus, _ dialect.StatusContext) (json.RawMessage, error) {
	next := v1alpha1.SparkApplicationStatus{Phase: cmp.Or(podPhaseByPhase[status.Record.Phase], corev1.PodPending)}
	next.ResolvedTemplateRef, next.Inherited = a.appliedTemplates()
	// A driver that was taken over was built from the templates that the previous operator recorded.
	if status.Record.LatestAttempt().TakenOver && len(a.status.ResolvedTemplateRef) > 0 {
		next.ResolvedTemplateRef = a.status.ResolvedTemplateRef
	}
	next.JobStatus, next.ExecutorState = dialect.ToAPIStatus[string](&status)
	return json.Marshal(next)
}

// Events implements dialect.Resource.
func (*application) Events(before, after dialect.JobStatus) []kinds.Event {
	return dialect.Events(before, after)
}
