package v1

// ApplicationTolerations holds a job's restart limits and timeouts, and says what is kept after the job ends.
type ApplicationTolerations struct {
	// When the job runs again.
	// +optional
	RestartConfig RestartConfig `json:"restartConfig,omitzero"`
	// How long each step of the start may take.
	// +optional
	ApplicationTimeoutConfig TimeoutConfig `json:"applicationTimeoutConfig,omitzero"`
	// How many ready executors count as healthy. These fields do not start any executors.
	// +optional
	InstanceConfig ExecutorThresholds `json:"instanceConfig,omitzero"`
	// When the last attempt's driver and its logs are kept: Always, OnFailure or Never. spec.cleanup overrides this. If
	// unset, the operator's settings apply, and otherwise Never.
	// +kubebuilder:validation:Enum=Always;Never;OnFailure
	ResourceRetainPolicy string `json:"resourceRetainPolicy,omitempty"`
	// How many milliseconds a retained driver is kept. A negative value keeps it forever.
	// +kubebuilder:default=-1
	ResourceRetainDurationMillis *int64 `json:"resourceRetainDurationMillis,omitempty"`
	// Deletes this resource this many milliseconds after the job ends. A negative value means never.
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
	// Never (the default), Always, OnFailure, or OnInfrastructureFailure for a job that got no driver or no executors
	// in time.
	// +kubebuilder:validation:Enum=Always;Never;OnFailure;OnInfrastructureFailure
	RestartPolicy string `json:"restartPolicy,omitempty"`
	// The maximum number of restarts for any cause. The default is 3.
	MaxRestartAttempts *int64 `json:"maxRestartAttempts,omitempty"`
	// The maximum number of restarts after consecutive failures.
	MaxRestartOnFailure *int64 `json:"maxRestartOnFailure,omitempty"`
	// The maximum number of restarts after consecutive attempts that got no driver pod. For such attempts, it replaces
	// maxRestartOnFailure.
	MaxRestartOnSchedulingFailure *int64 `json:"maxRestartOnSchedulingFailure,omitempty"`
	// The wait before a restart, in milliseconds. The default is 30000, and the minimum is 1000.
	RestartBackoffMillis *int64 `json:"restartBackoffMillis,omitempty"`
	// The wait after a failure, in milliseconds.
	RestartBackoffMillisForFailure *int64 `json:"restartBackoffMillisForFailure,omitempty"`
	// The wait after an attempt that got no driver pod, in milliseconds.
	RestartBackoffMillisForSchedulingFailure *int64 `json:"restartBackoffMillisForSchedulingFailure,omitempty"`
	// An attempt that runs this many milliseconds resets the restart counters. A negative value means never.
	// +kubebuilder:default=-1
	RestartCounterResetMillis *int64 `json:"restartCounterResetMillis,omitempty"`
}

// TimeoutConfig holds a job's timeouts, in milliseconds. The three timeouts for the start default to 300000, and 0
// turns one off.
type TimeoutConfig struct {
	// The time allowed from the driver pod's creation until the Spark container is ready.
	DriverStartTimeoutMillis *int64 `json:"driverStartTimeoutMillis,omitempty"`
	// The time allowed from the Spark container being ready until the whole driver pod is ready.
	DriverReadyTimeoutMillis *int64 `json:"driverReadyTimeoutMillis,omitempty"`
	// The time allowed from the driver being ready until the first executor is ready, and again until initExecutors are
	// ready.
	ExecutorStartTimeoutMillis *int64 `json:"executorStartTimeoutMillis,omitempty"`
	// The longest grace period that a driver gets when Stoker deletes it. The default is 300000.
	ForceTerminationGracePeriodMillis *int64 `json:"forceTerminationGracePeriodMillis,omitempty"`
	// Has no effect, because Stoker watches pods instead of polling them.
	TerminationRequeuePeriodMillis *int64 `json:"terminationRequeuePeriodMillis,omitempty"`
}

// ExecutorThresholds says how many ready executors make a job healthy.
type ExecutorThresholds struct {
	// How many executors the job needs to count as started. With 0, the job is healthy as soon as its driver is ready.
	InitExecutors int32 `json:"initExecutors,omitempty"`
	// How many executors the job needs once it has started.
	MinExecutors int32 `json:"minExecutors,omitempty"`
	// How many executors count as full capacity, without dynamic allocation.
	MaxExecutors int32 `json:"maxExecutors,omitempty"`
}
