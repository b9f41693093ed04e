package lifecycle

import (
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/status/timers"
)

// Policy is what a job's spec asks of its lifecycle. Each dialect fills it in from its own fields.
type Policy struct {
	// Fingerprint identifies the spec. It changes when the spec is edited.
	Fingerprint string
	// EmptyObjectsFingerprint identifies the empty objects in the spec that have a meaning, which Fingerprint ignores.
	EmptyObjectsFingerprint string
	// QueueFingerprint is a fingerprint without the fields that Kueue changes. It is set only for a job that Kueue
	// suspends and resumes by editing the spec.
	QueueFingerprint string
	// FingerprintWithoutPlacement is a fingerprint without the executors' placement. If it is set, an edit that leaves it
	// unchanged does not rerun the job.
	FingerprintWithoutPlacement string
	// SpecError says why the spec is invalid. It is empty for a valid spec.
	SpecError string

	// Queue is the name of the job's Kueue LocalQueue, if it has one.
	Queue string
	// HasWorkload is true if Stoker itself creates a Workload, which Kueue must admit before each attempt.
	HasWorkload bool
	// CreatedByAirflow is true if an Airflow task has created the job and waits for its driver pod.
	CreatedByAirflow bool

	// DriverPod and AppID are the driver pod's name and Spark's application ID for an attempt that begins now. AppID
	// is empty unless the dialect chooses it. Both are empty while an object that the spec refers to is missing.
	DriverPod, AppID string
	Suspend          bool
	// DefersSpecChanges makes an edit or a suspension apply at the next attempt: neither stops a driver, and an edit
	// does not rerun a finished job that has run.
	DefersSpecChanges bool
	// IsServer is true if the job is ready only while its driver accepts connections.
	IsServer bool

	// TimeToLive is how long a finished job exists. Nil means forever.
	TimeToLive *time.Duration
	// Cleanup is how long the objects of a finished job are kept.
	Cleanup timers.Retention
	// StartDeadline limits the time until an attempt's Spark container runs. Zero means no limit.
	StartDeadline time.Duration
	// ActiveDeadline limits the time for all attempts since the last edit or suspension. Zero means no limit.
	ActiveDeadline time.Duration
	// SidecarGracePeriod is how long sidecars may outlive Spark. It is nil if neither the job nor the administrator sets
	// it.
	SidecarGracePeriod *time.Duration

	// RestartAfterDisruption is true if the job is safe to run again, so that a disruption restarts it without using a
	// retry.
	RestartAfterDisruption bool
	// MaxDisruptions is how many disruptions use no retry. Later ones count as failures.
	MaxDisruptions int32
	// FailureRules are the rules of the job's failurePolicy.
	FailureRules []commonv1.FailureRule
	// RestartAfterSuccess runs the job again after it has succeeded, with the interval of OnFailure.
	RestartAfterSuccess bool
	// OnFailure applies after a driver has failed.
	OnFailure RetryPolicy
	// OnSubmissionFailure applies after an attempt that got no driver pod.
	OnSubmissionFailure RetryPolicy
	// RestartLimits, if set, replaces RestartAfterSuccess, OnFailure and OnSubmissionFailure. It has fixed delays and
	// several limits at once, where a RetryPolicy has a growing delay and one limit.
	RestartLimits *RestartLimits
	// Growth is nil unless a retry may get more memory.
	Growth *growth.Policy `json:",omitempty"`
	// NoRetryAfterTakeover makes the failure of an attempt that the previous operator started final.
	NoRetryAfterTakeover bool

	// WaitsForExecutorDeletion makes an attempt wait until the previous attempt's executors are gone, and not only its
	// driver.
	WaitsForExecutorDeletion bool
	// MaxGracePeriod caps the grace period with which a driver is deleted. Zero means no cap.
	MaxGracePeriod time.Duration
	// Health is set if the job's attempts report a stage.
	Health *HealthPolicy

	// DriverFields and ExecutorFields are the fields that advice tells the user to change.
	DriverFields, ExecutorFields RoleFields
	// Classifier finds the causes of the job's failures.
	Classifier diagnose.Classifier `json:"-"`
	// MaxTrackedExecutors lowers the number of ended executors that the status lists. Zero means the default.
	MaxTrackedExecutors int
}

// RetryPolicy limits the retries after one kind of failure. The delay before a retry grows with each consecutive
// failure.
type RetryPolicy struct {
	// MaxRetries is the number of retries.
	MaxRetries int32
	// Unlimited lifts that limit.
	Unlimited bool
	// Interval is the time from the start of a failed attempt to the first retry.
	Interval time.Duration
}

// RestartLimits limits restarts by their total number and by consecutive failures. The delay before a restart is
// fixed.
type RestartLimits struct {
	// AfterSuccess and AfterFailure enable a restart after the respective outcome.
	AfterSuccess, AfterFailure bool
	// AfterStartFailure enables a restart after an attempt that got no running driver, or too few executors.
	AfterStartFailure bool

	// MaxRestarts limits the total number of restarts.
	MaxRestarts Limit
	// MaxConsecutiveFailures limits consecutive failures. Nil means no limit.
	MaxConsecutiveFailures *Limit
	// MaxConsecutiveSubmissionFailures limits consecutive attempts that got no driver pod. If it is set, it is the only
	// limit on consecutive failures that applies after such an attempt.
	MaxConsecutiveSubmissionFailures *Limit

	// DelayAfterSuccess is the delay after an attempt that has succeeded.
	DelayAfterSuccess time.Duration
	// DelayAfterFailure is the delay after an attempt that has failed.
	DelayAfterFailure time.Duration
	// DelayAfterSubmissionFailure is the delay after an attempt that got no driver pod.
	DelayAfterSubmissionFailure time.Duration
	// ResetCountsAfter is how long an attempt must last to reset all counts. With timers.Forever they are never reset.
	ResetCountsAfter time.Duration
}

// Limit is the highest value that a count may reach.
type Limit struct {
	Max int64
	// Field is the manifest field that sets the limit. If it is set, the status names it once the limit is exceeded.
	Field string
}

// RoleFields names the fields that an API has for the pods of one role. For a setting without a field, advice names
// Spark's property.
type RoleFields struct {
	Heap, Overhead, CPULimit, SecurityContext string
}
