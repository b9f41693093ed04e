package kubeflow

import (
	"encoding/json"
	"fmt"
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
)

// ReadStatus implements dialect.Resource.
func (a *application) ReadStatus() (dialect.JobStatus, error) {
	if manager := a.spec.ManagedBy; manager != "" && manager != v1beta2.ManagedByOperator {
		return dialect.JobStatus{}, fmt.Errorf("%w, %.80q", dialect.ErrManagedElsewhere, manager)
	}
	stored, err := dialect.DecodeStatus[v1beta2.SparkApplicationStatus](a.object.Status)
	if err != nil {
		return dialect.JobStatus{}, err
	}
	if stored.Lifecycle == nil && stored.AppState.State == "" {
		return dialect.JobStatus{}, nil
	}

	status := dialect.FromAPIStatus(&stored.JobStatus, stored.ExecutorState)
	status.UI = dialect.UI{
		Service:        stored.DriverInfo.WebUIServiceName,
		Address:        stored.DriverInfo.WebUIAddress,
		Port:           stored.DriverInfo.WebUIPort,
		Ingress:        stored.DriverInfo.WebUIIngressName,
		IngressAddress: stored.DriverInfo.WebUIIngressAddress,
	}
	if stored.Lifecycle == nil {
		status.PreviousState, err = a.previousState(&stored)
	}
	return status, err
}

// EncodeStatus implements dialect.Resource.
func (a *application) EncodeStatus(status dialect.JobStatus, _ dialect.StatusContext) (json.RawMessage, error) {
	record := &status.Record
	next := v1beta2.SparkApplicationStatus{
		AppState:           applicationState(record),
		SubmissionAttempts: record.AttemptsSinceEdit,
		ExecutionAttempts:  record.DriversSinceEdit,
		TerminationTime:    record.FinishTime,
		DriverInfo: v1beta2.DriverInfo{
			WebUIServiceName:    status.UI.Service,
			WebUIAddress:        status.UI.Address,
			WebUIPort:           status.UI.Port,
			WebUIIngressName:    status.UI.Ingress,
			WebUIIngressAddress: status.UI.IngressAddress,
		},
	}
	// Kueue treats SUBMISSION_FAILED as the end of the job, so the retry would run outside Kueue's quota.
	if next.AppState.State == v1beta2.StateSubmissionFailed && a.isManagedByKueue() {
		next.AppState.State = v1beta2.StateFailing
	}
	next.JobStatus, next.ExecutorState = dialect.ToAPIStatus[v1beta2.ExecutorState](&status)
	a.setAttemptFields(&next, record)
	return json.Marshal(next)
}

// setAttemptFields fills in the status fields that describe the newest attempt.
func (a *application) setAttemptFields(status *v1beta2.SparkApplicationStatus, record *lifecycle.Record) {
	newest := record.LatestAttempt()
	if newest.Number > 0 && !newest.TakenOver {
		attempt := dialect.AttemptOf(a.object, newest)
		status.SubmissionID = attempt.ID()
		status.SparkApplicationID = attempt.AppID()
	} else {
		status.SubmissionID = newest.SubmissionID
		status.SparkApplicationID = newest.ApplicationID
	}

	if record.AttemptsSinceEdit > 0 || newest.TakenOver && record.ShowsLatestAttempt() {
		status.LastSubmissionAttemptTime = &newest.StartTime
	}
	if record.Phase == commonv1.PhaseBackingOff {
		status.TerminationTime = newest.EndTime
	}

	// Airflow and Flyte read the pod as soon as the status names it, so the status names only a pod that was created.
	if record.ShowsLatestAttempt() {
		status.DriverInfo.PodName = newest.DriverPod
	} else if !newest.TakenOver || !record.IsFinished() {
		status.SparkApplicationID = ""
	}
}

// Events implements dialect.Resource.
func (*application) Events(before, after dialect.JobStatus) []kinds.Event {
	return dialect.Events(before, after)
}

// stateByPhase holds this API's state for each phase but BackingOff, whose state depends on the last outcome.
var stateByPhase = map[commonv1.Phase]v1beta2.State{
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

// applicationState returns the value of status.applicationState.
func applicationState(record *lifecycle.Record) v1beta2.ApplicationState {
	if record.Phase == commonv1.PhaseFailed {
		return v1beta2.ApplicationState{State: v1beta2.StateFailed, ErrorMessage: errorMessage(record)}
	}
	if record.Phase != commonv1.PhaseBackingOff {
		return v1beta2.ApplicationState{State: stateByPhase[record.Phase]}
	}

	switch record.LatestAttempt().Outcome {
	case commonv1.OutcomeSucceeded:
		return v1beta2.ApplicationState{State: v1beta2.StateSucceeding}
	case commonv1.OutcomeNotSubmitted:
		return v1beta2.ApplicationState{State: v1beta2.StateSubmissionFailed, ErrorMessage: errorMessage(record)}
	default:
		return v1beta2.ApplicationState{State: v1beta2.StateFailing, ErrorMessage: errorMessage(record)}
	}
}

// errorMessage returns the record's message. A failure to submit gets the same prefix as under the Kubeflow operator.
func errorMessage(record *lifecycle.Record) string {
	const prefix = "failed to submit spark application: "
	switch record.Reason {
	case reasons.InvalidSpec, reasons.AdmissionDenied, reasons.SubmissionFailed:
		// The message of a job that was taken over may have the prefix already.
		return prefix + strings.TrimPrefix(record.Message, prefix)
	default:
		return record.Message
	}
}
