package kubeflow

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

var executorStates = map[lifecycle.ExecutorState]v1beta2.ExecutorState{
	lifecycle.ExecutorPending:   v1beta2.ExecutorPending,
	lifecycle.ExecutorRunning:   v1beta2.ExecutorRunning,
	lifecycle.ExecutorCompleted: v1beta2.ExecutorCompleted,
	lifecycle.ExecutorFailed:    v1beta2.ExecutorFailed,
}

func decodeStatus[T any](object *dialect.Object) (status T, err error) {
	if len(object.Status) > 0 {
		if err := json.Unmarshal(object.Status, &status); err != nil {
			return status, fmt.Errorf("reading the status: %w", err)
		}
	}
	return status, nil
}

// reportOf reads what the statuses of both kinds have, and statusOf writes it.
func reportOf(status *commonv1.JobStatus, executors map[string]v1beta2.ExecutorState) dialect.Report {
	report := dialect.Report{Executors: lifecycle.Executors{States: map[string]lifecycle.ExecutorState{}}}
	for name, stored := range executors {
		for state, spelling := range executorStates {
			if stored == spelling {
				report.Executors.States[name] = state
			}
		}
	}
	if status.Lifecycle == nil {
		report.Executors.Recount()
		return report
	}
	report.Record = lifecycle.Record{Lifecycle: *status.Lifecycle, Attempts: status.Attempts}
	report.ObservedGeneration, report.Conditions, report.Executors.ExecutorCounts = status.ObservedGeneration, status.Conditions, status.ExecutorCounts
	return report
}

func statusOf(report *dialect.Report) (commonv1.JobStatus, map[string]v1beta2.ExecutorState) {
	executors := map[string]v1beta2.ExecutorState{}
	for name, state := range report.Executors.States {
		executors[name] = executorStates[state]
	}
	return commonv1.JobStatus{
		ObservedGeneration: report.ObservedGeneration, Conditions: report.Conditions, Attempts: report.Record.Attempts, Lifecycle: &report.Record.Lifecycle,
		ExecutorCounts: report.Executors.ExecutorCounts,
	}, executors
}

func (a *application) Stored() (dialect.Report, error) {
	status, err := decodeStatus[v1beta2.SparkApplicationStatus](a.object)
	if manager := a.spec.ManagedBy; status.Lifecycle == nil && manager != "" && manager != v1beta2.ManagedByOperator {
		return dialect.Report{}, fmt.Errorf("spec.managedBy gives it to %.80q", manager)
	}
	if err != nil || status.Lifecycle == nil && status.AppState.State == "" {
		return dialect.Report{}, err
	}
	report, info := reportOf(&status.JobStatus, status.ExecutorState), status.DriverInfo
	report.UI = dialect.UI{
		Service: info.WebUIServiceName, Address: info.WebUIAddress, Port: info.WebUIPort, Ingress: info.WebUIIngressName, IngressAddress: info.WebUIIngressAddress,
	}
	if status.Lifecycle == nil {
		report.Legacy, err = a.legacy(&status)
	}
	return report, err
}

func (a *application) Status(report dialect.Report) (json.RawMessage, error) {
	record := &report.Record
	status := v1beta2.SparkApplicationStatus{
		AppState:           applicationState(record),
		SubmissionAttempts: record.Submissions,
		ExecutionAttempts:  record.Executions,
		TerminationTime:    record.FinishTime,
		DriverInfo: v1beta2.DriverInfo{
			WebUIServiceName: report.UI.Service, WebUIAddress: report.UI.Address, WebUIPort: report.UI.Port,
			WebUIIngressName: report.UI.Ingress, WebUIIngressAddress: report.UI.IngressAddress,
		},
	}
	status.JobStatus, status.ExecutorState = statusOf(&report)

	newest := record.Newest()
	status.SubmissionID, status.SparkApplicationID = newest.SubmissionID, newest.ApplicationID
	if attempt := dialect.AttemptOf(a.object, newest); newest.Number > 0 && !newest.Adopted {
		status.SubmissionID, status.SparkApplicationID = attempt.ID(), attempt.AppID()
	}
	if record.Submissions > 0 || newest.Adopted && record.HasResult() {
		status.LastSubmissionAttemptTime = &newest.StartTime
	}
	if record.Phase == commonv1.PhaseBackingOff {
		status.TerminationTime = newest.EndTime
	}
	// Airflow and Flyte go straight to the pod that is named here, so it is named only once it exists.
	if record.HasResult() {
		status.DriverInfo.PodName = newest.DriverPod
	} else if !newest.Adopted || !record.IsFinished() {
		status.SparkApplicationID = ""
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
		if slices.Contains([]string{lifecycle.ReasonInvalidSpec, lifecycle.ReasonAdmissionDenied, lifecycle.ReasonSubmissionFailed}, record.Reason) {
			const prefix = "failed to submit spark application: "
			state.ErrorMessage = prefix + strings.TrimPrefix(record.Message, prefix)
		}
	}
	return state
}
