package kubeflow

import (
	"encoding/json"
	"errors"
	"fmt"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

var executorStates = map[lifecycle.ExecutorState]v1beta2.ExecutorState{
	lifecycle.ExecutorPending:   v1beta2.ExecutorPending,
	lifecycle.ExecutorRunning:   v1beta2.ExecutorRunning,
	lifecycle.ExecutorCompleted: v1beta2.ExecutorCompleted,
	lifecycle.ExecutorFailed:    v1beta2.ExecutorFailed,
}

func (a *application) Stored() (dialect.Report, error) {
	var status v1beta2.SparkApplicationStatus
	if len(a.object.Status) > 0 {
		if err := json.Unmarshal(a.object.Status, &status); err != nil {
			return dialect.Report{}, fmt.Errorf("reading the status: %w", err)
		}
	}
	if status.Lifecycle == nil {
		if status.AppState.State != "" {
			return dialect.Report{}, errors.New("another operator wrote the status; delete the job and apply it again to run it here")
		}
		return dialect.Report{}, nil
	}

	info := status.DriverInfo
	report := dialect.Report{
		Record:             lifecycle.Record{Lifecycle: *status.Lifecycle, Attempts: status.Attempts},
		ObservedGeneration: status.ObservedGeneration,
		Conditions:         status.Conditions,
		Executors:          lifecycle.Executors{ExecutorCounts: status.ExecutorCounts, States: map[string]lifecycle.ExecutorState{}},
		UI:                 dialect.UI{Service: info.WebUIServiceName, Address: info.WebUIAddress, Port: info.WebUIPort},
	}
	for name, stored := range status.ExecutorState {
		for state, spelling := range executorStates {
			if stored == spelling {
				report.Executors.States[name] = state
			}
		}
	}
	return report, nil
}

func (a *application) Status(report dialect.Report) (json.RawMessage, error) {
	record := &report.Record
	status := v1beta2.SparkApplicationStatus{
		AppState:           applicationState(record),
		SubmissionAttempts: record.Submissions,
		ExecutionAttempts:  record.Executions,
		TerminationTime:    record.FinishTime,
		DriverInfo:         v1beta2.DriverInfo{WebUIServiceName: report.UI.Service, WebUIAddress: report.UI.Address, WebUIPort: report.UI.Port},
		ExecutorState:      map[string]v1beta2.ExecutorState{},
		JobStatus: commonv1.JobStatus{
			ObservedGeneration: report.ObservedGeneration, Conditions: report.Conditions, Attempts: record.Attempts, Lifecycle: &record.Lifecycle,
			ExecutorCounts: report.Executors.ExecutorCounts,
		},
	}
	for name, state := range report.Executors.States {
		status.ExecutorState[name] = executorStates[state]
	}

	newest := record.Newest()
	attempt := spark.Attempt{JobUID: a.object.UID, Number: newest.Number}
	if newest.Number > 0 {
		status.SubmissionID = attempt.ID()
	}
	if record.Submissions > 0 {
		status.LastSubmissionAttemptTime = &newest.StartTime
	}
	if record.Phase == commonv1.PhaseBackingOff {
		status.TerminationTime = newest.EndTime
	}
	// Airflow and Flyte go straight to the pod that is named here, so it is named only once it exists.
	if record.HasResult() {
		status.DriverInfo.PodName = newest.DriverPod
		status.SparkApplicationID = attempt.AppID()
	}
	return json.Marshal(status)
}

var states = map[commonv1.Phase]v1beta2.State{
	commonv1.PhaseLaunching:  v1beta2.StateSubmitted,
	commonv1.PhaseStarting:   v1beta2.StateSubmitted,
	commonv1.PhaseRunning:    v1beta2.StateRunning,
	commonv1.PhaseReplacing:  v1beta2.StateInvalidating,
	commonv1.PhaseRestarting: v1beta2.StatePendingRerun,
	commonv1.PhaseSuspending: v1beta2.StateSuspending,
	commonv1.PhaseSuspended:  v1beta2.StateSuspended,
	commonv1.PhaseResuming:   v1beta2.StateResuming,
	commonv1.PhaseSucceeded:  v1beta2.StateCompleted,
	commonv1.PhaseFailed:     v1beta2.StateFailed,
}

func applicationState(record *lifecycle.Record) v1beta2.ApplicationState {
	state := v1beta2.ApplicationState{State: states[record.Phase]}
	if record.Phase == commonv1.PhaseBackingOff {
		switch record.Newest().Outcome {
		case commonv1.OutcomeSucceeded:
			return v1beta2.ApplicationState{State: v1beta2.StateSucceeding}
		case commonv1.OutcomeNotSubmitted:
			state.State = v1beta2.StateSubmissionFailed
		default:
			state.State = v1beta2.StateFailing
		}
	}
	if record.Phase == commonv1.PhaseBackingOff || record.Phase == commonv1.PhaseFailed {
		state.ErrorMessage = record.Message
		if record.Reason == lifecycle.ReasonInvalidSpec || record.Reason == lifecycle.ReasonAdmissionDenied {
			state.ErrorMessage = "failed to submit spark application: " + record.Message
		}
	}
	return state
}
