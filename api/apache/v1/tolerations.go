package v1

// ApplicationTolerations says how much trouble a job may have, and what is left of it afterwards.
type ApplicationTolerations struct {
	// When the job runs again.
	// +optional
	RestartConfig RestartConfig `json:"restartConfig,omitzero"`
	// How long each step of the start may take.
	// +optional
	ApplicationTimeoutConfig TimeoutConfig `json:"applicationTimeoutConfig,omitzero"`
	// How many ready executors count as healthy. None of these starts any.
	// +optional
	InstanceConfig ExecutorThresholds `json:"instanceConfig,omitzero"`
	// When the last attempt's driver is kept, with its logs: Always, OnFailure or Never. spec.cleanup wins over it.
	// Unset follows the operator's settings, and else means Never.
	// +kubebuilder:validation:Enum=Always;Never;OnFailure
	ResourceRetainPolicy string `json:"resourceRetainPolicy,omitempty"`
	// For how many milliseconds it is kept then. Below 0 is for ever.
	// +kubebuilder:default=-1
	ResourceRetainDurationMillis *int64 `json:"resourceRetainDurationMillis,omitempty"`
	// Deletes this resource that many milliseconds after the job has ended. Below 0 is never.
	// +kubebuilder:default=-1
	TTLAfterStopMillis *int64 `json:"ttlAfterStopMillis,omitempty"`
}

// The values of restartPolicy and resourceRetainPolicy.
const (
	Always                  = "Always"
	Never                   = "Never"
	OnFailure               = "OnFailure"
	OnInfrastructureFailure = "OnInfrastructureFailure"
)

// RestartConfig says when a job runs again.
type RestartConfig struct {
	// Never, which is the default; Always; OnFailure; or OnInfrastructureFailure, for a job that got no driver or no executors in time.
	// +kubebuilder:validation:Enum=Always;Never;OnFailure;OnInfrastructureFailure
	RestartPolicy string `json:"restartPolicy,omitempty"`
	// The most restarts, whatever their cause. The default is 3.
	MaxRestartAttempts *int64 `json:"maxRestartAttempts,omitempty"`
	// The most restarts after failures in a row.
	MaxRestartOnFailure *int64 `json:"maxRestartOnFailure,omitempty"`
	// The most restarts after attempts in a row that got no driver pod. For those it stands in place of maxRestartOnFailure.
	MaxRestartOnSchedulingFailure *int64 `json:"maxRestartOnSchedulingFailure,omitempty"`
	// The wait before a restart, in milliseconds. The default is 30000, and the least is 1000.
	RestartBackoffMillis *int64 `json:"restartBackoffMillis,omitempty"`
	// The wait after a failure.
	RestartBackoffMillisForFailure *int64 `json:"restartBackoffMillisForFailure,omitempty"`
	// The wait after an attempt that got no driver pod.
	RestartBackoffMillisForSchedulingFailure *int64 `json:"restartBackoffMillisForSchedulingFailure,omitempty"`
	// An attempt that lasts that many milliseconds starts the counts anew. Below 0 is never.
	// +kubebuilder:default=-1
	RestartCounterResetMillis *int64 `json:"restartCounterResetMillis,omitempty"`
}

// TimeoutConfig says how long each step of a start may take, in milliseconds. The first three are 300000 by default, and off at 0.
type TimeoutConfig struct {
	// From the driver pod's creation until Spark's container is ready.
	DriverStartTimeoutMillis *int64 `json:"driverStartTimeoutMillis,omitempty"`
	// From then until the whole pod is ready.
	DriverReadyTimeoutMillis *int64 `json:"driverReadyTimeoutMillis,omitempty"`
	// From then until the first executor is ready, and from that until initExecutors are.
	ExecutorStartTimeoutMillis *int64 `json:"executorStartTimeoutMillis,omitempty"`
	// The longest that a driver gets to stop in when Stoker deletes it. The default is 300000.
	ForceTerminationGracePeriodMillis *int64 `json:"forceTerminationGracePeriodMillis,omitempty"`
	// It has no effect: Stoker sees a pod go, and need not poll for that.
	TerminationRequeuePeriodMillis *int64 `json:"terminationRequeuePeriodMillis,omitempty"`
}

// ExecutorThresholds grades a job by its ready executors.
type ExecutorThresholds struct {
	// How many the job needs to count as started. With 0, it is healthy as soon as its driver is ready.
	InitExecutors int32 `json:"initExecutors,omitempty"`
	// How many it needs from then on.
	MinExecutors int32 `json:"minExecutors,omitempty"`
	// How many make its full capacity, without dynamic allocation.
	MaxExecutors int32 `json:"maxExecutors,omitempty"`
}
