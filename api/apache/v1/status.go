package v1

import (
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkApplicationStatus is the observed state of a job.
type SparkApplicationStatus struct {
	History `json:",inline"`

	// The state of each executor, by pod name: all active executors, and the newest that have ended.
	ExecutorState map[string]string `json:"executorState,omitempty"`

	commonv1.JobStatus `json:",inline"`
}

// SparkClusterStatus is the observed state of a cluster.
type SparkClusterStatus struct {
	History `json:",inline"`

	commonv1.ServerStatus `json:",inline"`
}

// History holds the states that a resource has been in.
type History struct {
	// The newest state.
	// +optional
	CurrentState Transition `json:"currentState,omitzero"`
	// The states since the last restart, keyed by numbers that keep rising across restarts. A long history omits its
	// middle.
	StateTransitionHistory map[string]Transition `json:"stateTransitionHistory,omitempty"`
	// The attempt that is running, or comes next.
	CurrentAttemptSummary *AttemptSummary `json:"currentAttemptSummary,omitempty"`
	// The previous attempt, with its states.
	PreviousAttemptSummary *AttemptSummary `json:"previousAttemptSummary,omitempty"`
}

// Transition records that a resource entered a state.
type Transition struct {
	// The state's name.
	CurrentStateSummary State `json:"currentStateSummary,omitempty"`
	// When the resource entered the state.
	LastTransitionTime string `json:"lastTransitionTime,omitempty"`
	// Why the resource entered the state.
	Message string `json:"message,omitempty"`
	// The phase, conditions and container states of the driver pod when an attempt ended.
	LastObservedDriverStatus *runtime.RawExtension `json:"lastObservedDriverStatus,omitempty"`
}

// AttemptSummary describes an attempt.
type AttemptSummary struct {
	// The attempt's number, and the restarts that led to it.
	// +optional
	AttemptInfo AttemptInfo `json:"attemptInfo"`
	// The attempt's states, once it has ended.
	StateTransitionHistory map[string]Transition `json:"stateTransitionHistory,omitempty"`
}

// AttemptInfo numbers an attempt.
type AttemptInfo struct {
	// The attempt's number, starting at 0.
	// +optional
	ID int64 `json:"id"`
	// The number of restarts that count against maxRestartAttempts.
	// +optional
	RestartCounter int64 `json:"restartCounter"`
	// The number of consecutive failures.
	// +optional
	FailureRestartCounter int64 `json:"failureRestartCounter"`
	// The number of consecutive attempts that got no driver pod.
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
