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

func (a *application) Stored() (dialect.Report, error) {
	status, err := dialect.DecodeStatus[v1beta2.SparkApplicationStatus](a.object.Status)
	if manager := a.spec.ManagedBy; status.Lifecycle == nil && manager != "" && manager != v1beta2.ManagedByOperator {
		return dialect.Report{}, fmt.Errorf("spec.managedBy gives it to %.80q", manager)
	}
	if err != nil || status.Lifecycle == nil && status.AppState.State == "" {
		return dialect.Report{}, err
	}
	report, info := dialect.ReportOf(&status.JobStatus, status.ExecutorState), status.DriverInfo
	report.UI = dialect.UI{
		Service: info.WebUIServiceName, Address: info.WebUIAddress, Port: info.WebUIPort, Ingress: info.WebUIIngressName, IngressAddress: info.WebUIIngressAddress,
	}
	if status.Lifecycle == nil {
		report.Legacy, err = a.legacy(&status)
	}
	return report, err
}

func (a *application) Status(report dialect.Report, _ dialect.Moment) (json.RawMessage, error) {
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
	status.JobStatus, status.ExecutorState = dialect.StatusOf[v1beta2.ExecutorState](&report)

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

func (*application) Events(before, after dialect.Report) []dialect.Event {
	return dialect.Events(before, after)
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
