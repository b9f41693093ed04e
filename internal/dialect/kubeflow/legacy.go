package kubeflow

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/lifecycle"
)

// legacyStates says where each of the Kubeflow operator's states leaves a job.
var legacyStates = map[v1beta2.State]lifecycle.Legacy{
	v1beta2.StateSubmitted:        {Phase: commonv1.PhaseStarting},
	"UNKNOWN":                     {Phase: commonv1.PhaseStarting},
	v1beta2.StateRunning:          {Phase: commonv1.PhaseRunning},
	v1beta2.StateSucceeding:       {Phase: commonv1.PhaseBackingOff, Outcome: commonv1.OutcomeSucceeded},
	v1beta2.StateFailing:          {Phase: commonv1.PhaseBackingOff, Outcome: commonv1.OutcomeFailed},
	v1beta2.StateSubmissionFailed: {Phase: commonv1.PhaseBackingOff, Outcome: commonv1.OutcomeNotSubmitted},
	v1beta2.StateCompleted:        {Phase: commonv1.PhaseSucceeded, Outcome: commonv1.OutcomeSucceeded},
	v1beta2.StateFailed:           {Phase: commonv1.PhaseFailed, Outcome: commonv1.OutcomeFailed},
	v1beta2.StatePendingRerun:     {Phase: commonv1.PhaseRestarting},
	v1beta2.StateInvalidating:     {Phase: commonv1.PhaseRestarting},
	v1beta2.StateSuspending:       {Phase: commonv1.PhaseSuspending},
	v1beta2.StateSuspended:        {Phase: commonv1.PhaseSuspending},
	v1beta2.StateResuming:         {Phase: commonv1.PhaseSuspending},
}

func timeOf(stored *metav1.Time) time.Time {
	if stored == nil {
		return time.Time{}
	}
	return stored.Time
}

// legacy reads a status that the Kubeflow operator wrote.
func (a *application) legacy(status *v1beta2.SparkApplicationStatus) (*lifecycle.Legacy, error) {
	legacy, known := legacyStates[status.AppState.State]
	if !known {
		return nil, fmt.Errorf("another operator wrote the state %.40q, which is not known; delete the job and apply it again to run it here", status.AppState.State)
	}
	legacy.Message, legacy.DriverPod = status.AppState.ErrorMessage, status.DriverInfo.PodName
	legacy.SubmissionID, legacy.ApplicationID = status.SubmissionID, status.SparkApplicationID
	legacy.Started, legacy.Ended = cmp.Or(timeOf(status.LastSubmissionAttemptTime), a.object.CreationTimestamp.Time), timeOf(status.TerminationTime)
	// An edit starts the counts anew.
	if status.AppState.State != v1beta2.StateInvalidating {
		legacy.Submissions, legacy.Executions = status.SubmissionAttempts, status.ExecutionAttempts
	}
	return &legacy, nil
}
