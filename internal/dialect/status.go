package dialect

import (
	"encoding/json"
	"fmt"
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
)

// DecodeStatus returns the zero value for an object that has none.
func DecodeStatus[T any](raw json.RawMessage) (status T, err error) {
	if len(raw) > 0 {
		if err := json.Unmarshal(raw, &status); err != nil {
			return status, fmt.Errorf("reading the status: %w", err)
		}
	}
	return status, nil
}

var executorStates = []lifecycle.ExecutorState{lifecycle.ExecutorPending, lifecycle.ExecutorRunning, lifecycle.ExecutorCompleted, lifecycle.ExecutorFailed}

// ReportOf reads what the statuses of all kinds of job have.
func ReportOf[State ~string](status *commonv1.JobStatus, executors map[string]State) Report {
	report := Report{Executors: lifecycle.Executors{States: map[string]lifecycle.ExecutorState{}}}
	for name, stored := range executors {
		for _, state := range executorStates {
			if strings.EqualFold(string(stored), string(state)) {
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

// StatusOf writes it. Executors' states are in capitals, in every API.
func StatusOf[State ~string](report *Report) (commonv1.JobStatus, map[string]State) {
	executors := map[string]State{}
	for name, state := range report.Executors.States {
		executors[name] = State(strings.ToUpper(string(state)))
	}
	return commonv1.JobStatus{
		ObservedGeneration: report.ObservedGeneration, Conditions: report.Conditions, Attempts: report.Record.Attempts, Lifecycle: &report.Record.Lifecycle,
		ExecutorCounts: report.Executors.ExecutorCounts,
	}, executors
}
