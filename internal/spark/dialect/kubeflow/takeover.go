package kubeflow

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// previousStates maps each state that the Kubeflow operator writes to the phase and outcome from which Stoker takes the
// job over.
var previousStates = map[v1beta2.State]lifecycle.PreviousState{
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

// previousState converts a status that the Kubeflow operator wrote.
func (a *application) previousState(stored *v1beta2.SparkApplicationStatus) (*lifecycle.PreviousState, error) {
	previous, isKnown := previousStates[stored.AppState.State]
	if !isKnown {
		return nil, fmt.Errorf("another operator wrote the state %.40q, which is not known; "+
			"delete the job and apply it again to run it here", stored.AppState.State)
	}

	previous.Message = stored.AppState.ErrorMessage
	previous.DriverPod = stored.DriverInfo.PodName
	previous.SubmissionID = stored.SubmissionID
	previous.ApplicationID = stored.SparkApplicationID
	previous.Started = cmp.Or(timeOrZero(stored.LastSubmissionAttemptTime), a.object.CreationTimestamp.Time)
	previous.Ended = timeOrZero(stored.TerminationTime)

	// INVALIDATING means that the spec was edited, and an edit resets the counts.
	if stored.AppState.State != v1beta2.StateInvalidating {
		previous.Submissions = stored.SubmissionAttempts
		previous.Executions = stored.ExecutionAttempts
	}
	return &previous, nil
}

func timeOrZero(t *metav1.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.Time
}
