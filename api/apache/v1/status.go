package v1

import (
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkApplicationStatus says how a job is doing.
type SparkApplicationStatus struct {
	History `json:",inline"`

	// The state of each executor, by pod name: all live ones, and the newest of those that have ended.
	ExecutorState map[string]string `json:"executorState,omitempty"`

	commonv1.JobStatus `json:",inline"`
}

// SparkClusterStatus says how a cluster is doing.
type SparkClusterStatus struct {
	History `json:",inline"`

	commonv1.ServerStatus `json:",inline"`
}

// History holds the states that a resource has been in.
type History struct {
	// The newest state.
	// +optional
	CurrentState Transition `json:"currentState,omitzero"`
	// The states since the last restart, under numbers that keep rising across restarts. A long history loses its middle.
	StateTransitionHistory map[string]Transition `json:"stateTransitionHistory,omitempty"`
	// The attempt that runs, or comes next.
	CurrentAttemptSummary *AttemptSummary `json:"currentAttemptSummary,omitempty"`
	// The attempt before it, with its states.
	PreviousAttemptSummary *AttemptSummary `json:"previousAttemptSummary,omitempty"`
}

// Transition is the entry into a state.
type Transition struct {
	// The state's name.
	CurrentStateSummary State `json:"currentStateSummary,omitempty"`
	// When it was entered.
	LastTransitionTime string `json:"lastTransitionTime,omitempty"`
	// Why.
	Message string `json:"message,omitempty"`
	// The phase, the conditions and the containers' states of the driver pod, as an attempt ended.
	LastObservedDriverStatus *runtime.RawExtension `json:"lastObservedDriverStatus,omitempty"`
}

// AttemptSummary describes an attempt.
type AttemptSummary struct {
	// Its number, and the restarts that led to it.
	// +optional
	AttemptInfo AttemptInfo `json:"attemptInfo"`
	// Its states, once it is over.
	StateTransitionHistory map[string]Transition `json:"stateTransitionHistory,omitempty"`
}

// AttemptInfo numbers an attempt.
type AttemptInfo struct {
	// Counts from 0.
	// +optional
	ID int64 `json:"id"`
	// Restarts that count against maxRestartAttempts.
	// +optional
	RestartCounter int64 `json:"restartCounter"`
	// Failures in a row.
	// +optional
	FailureRestartCounter int64 `json:"failureRestartCounter"`
	// Attempts in a row that got no driver pod.
	// +optional
	SchedulingFailureRestartCounter int64 `json:"schedulingFailureRestartCounter"`
}

// State is the name of a state.
type State string

// The states. A cluster has Submitted, RunningHealthy, SchedulingFailure, Failed and Suspended.
const (
	StateSubmitted          State = "Submitted"
	StateScheduledToRestart State = "ScheduledToRestart"

	StateDriverRequested           State = "DriverRequested"
	StateDriverStarted             State = "DriverStarted"
	StateDriverReady               State = "DriverReady"
	StateInitializedBelowThreshold State = "InitializedBelowThresholdExecutors"

	StateRunningHealthy             State = "RunningHealthy"
	StateRunningWithPartialCapacity State = "RunningWithPartialCapacity"
	StateRunningBelowThreshold      State = "RunningWithBelowThresholdExecutors"

	StateSucceeded              State = "Succeeded"
	StateSchedulingFailure      State = "SchedulingFailure"
	StateDriverStartTimedOut    State = "DriverStartTimedOut"
	StateExecutorsStartTimedOut State = "ExecutorsStartTimedOut"
	StateFailed                 State = "Failed"
	StateDriverEvicted          State = "DriverEvicted"
	StateDriverReadyTimedOut    State = "DriverReadyTimedOut"

	StateResourceReleased State = "ResourceReleased"
	StateRetained         State = "TerminatedWithoutReleaseResources"

	StateSuspended State = "Suspended"
)
