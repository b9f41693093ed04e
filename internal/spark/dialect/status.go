package dialect

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// JobStatus is the status of a job in the form that all dialects share.
type JobStatus struct {
	Record             lifecycle.Record
	ObservedGeneration int64
	Conditions         []metav1.Condition
	Executors          lifecycle.Executors
	UI                 UI
	Server             Server
	// PreviousState is set instead of Record if the previous operator wrote the status.
	PreviousState *lifecycle.PreviousState
}

// Server is the address of a Connect server.
type Server struct {
	Service string
	PodIP   string
}

// UI says where a job's Spark UI is served. It is the zero value while no UI is served.
type UI struct {
	Service        string
	Address        string
	Port           int32
	Ingress        string
	IngressAddress string
}

// StatusContext holds the further inputs that some dialects need to encode a status.
type StatusContext struct {
	Now time.Time
	// Stored is the status that is being replaced.
	Stored json.RawMessage
	// Driver is the status of the newest attempt's driver pod, or nil if that pod does not exist.
	Driver *corev1.PodStatus
}

// DecodeStatus decodes a resource's status. It returns the zero value for a resource without a status.
func DecodeStatus[T any](raw json.RawMessage) (T, error) {
	var status T
	if len(raw) == 0 {
		return status, nil
	}
	if err := json.Unmarshal(raw, &status); err != nil {
		return status, fmt.Errorf("reading the status: %w", err)
	}
	return status, nil
}

var knownExecutorStates = []lifecycle.ExecutorState{
	lifecycle.ExecutorPending, lifecycle.ExecutorRunning, lifecycle.ExecutorCompleted, lifecycle.ExecutorFailed,
}

// FromAPIStatus converts the status fields that all kinds of job have to a JobStatus. An executor in an unknown state
// is left out. If Stoker did not write the status, the result holds only the executors.
func FromAPIStatus[State ~string](stored *commonv1.JobStatus, executors map[string]State) JobStatus {
	status := JobStatus{Executors: lifecycle.Executors{States: map[string]lifecycle.ExecutorState{}}}
	for name, storedState := range executors {
		for _, state := range knownExecutorStates {
			if strings.EqualFold(string(storedState), string(state)) {
				status.Executors.States[name] = state
			}
		}
	}
	if stored.Lifecycle == nil {
		status.Executors.Recount()
		return status
	}

	status.Record = lifecycle.Record{Lifecycle: *stored.Lifecycle, Attempts: stored.Attempts}
	status.ObservedGeneration = stored.ObservedGeneration
	status.Conditions = stored.Conditions
	status.Executors.ExecutorCounts = stored.ExecutorCounts
	return status
}

// ToAPIStatus is the inverse of FromAPIStatus. Every API spells the executors' states in capitals.
func ToAPIStatus[State ~string](status *JobStatus) (commonv1.JobStatus, map[string]State) {
	executors := map[string]State{}
	for name, state := range status.Executors.States {
		executors[name] = State(strings.ToUpper(string(state)))
	}

	return commonv1.JobStatus{
		ObservedGeneration: status.ObservedGeneration,
		Conditions:         status.Conditions,
		Attempts:           status.Record.Attempts,
		Lifecycle:          &status.Record.Lifecycle,
		ExecutorCounts:     status.Executors.ExecutorCounts,
	}, executors
}
