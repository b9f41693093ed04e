// Package v1 holds the fields that Stoker adds to every kind of job.
//
// The status fields are Stoker's only persistent record of a job. New fields may be added, but a JSON name never
// changes and never gets a new meaning.
//
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// JobStatus holds the status fields that Stoker adds to every kind of Spark job.
type JobStatus struct {
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled follow the kstatus conventions. Complete, Failed and Finished appear when the job
	// ends. SpecWarnings reports fields with no effect or a surprising one. PermissionsMissing reports what the
	// driver's ServiceAccount lacks. ExecutorsDegraded reports executors that cannot start or keep failing. EditPending
	// reports an edit that waits for the next attempt. AdoptionWarnings reports how a job taken over from the previous
	// operator behaves differently.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The ten newest attempts, oldest first.
	// +listType=atomic
	Attempts []Attempt `json:"attempts,omitempty"`
	// The number of executors of the newest attempt in each state.
	// +optional
	ExecutorCounts ExecutorCounts `json:"executorCounts,omitzero"`
	// Stoker's own record of the job's progress.
	Lifecycle *Lifecycle `json:"lifecycle,omitempty"`
}

// ServerStatus is the status of a kind that runs as StatefulSets.
type ServerStatus struct {
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled follow the kstatus conventions. SpecWarnings reports fields with no effect or a
	// surprising one.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ExecutorCounts counts all executors of an attempt. The status lists only some of them by name.
type ExecutorCounts struct {
	// The number of executors that have not started.
	Pending int32 `json:"pending,omitempty"`
	// The number of running executors.
	Running int32 `json:"running,omitempty"`
	// The number of executors that ended with no sign of failure.
	Completed int32 `json:"completed,omitempty"`
	// The number of executors that failed.
	Failed int32 `json:"failed,omitempty"`
	// The number of failures in the latest series. A gap of ten minutes starts a new series.
	RecentFailures int32 `json:"recentFailures,omitempty"`
	// Why the most recent executor failed.
	LastFailure string `json:"lastFailure,omitempty"`
	// The cause and the remedy of the most recent failure, if Stoker knows them.
	LastFailureDiagnosis *Diagnosis `json:"lastFailureDiagnosis,omitempty"`
	// When Stoker observed the most recent failure.
	LastFailureTime *metav1.Time `json:"lastFailureTime,omitempty"`
}

// Lifecycle records the progress of a Spark job, in the same terms for every API.
type Lifecycle struct {
	// The job's current phase.
	Phase Phase `json:"phase"`
	// Why the resource is in this phase, or what it waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// A human-readable explanation of the reason.
	Message string `json:"message,omitempty"`
	// A hash of the spec that is in effect. A spec with a different hash counts as an edit.
	Fingerprint string `json:"fingerprint,omitempty"`
	// A hash of the spec's empty objects that have a meaning, such as webPki: {}. A change counts as an edit.
	EmptyObjectsFingerprint string `json:"emptyObjects,omitempty"`
	// The spec's hash without the fields that Kueue changes when it admits or evicts the job.
	QueueFingerprint string `json:"queueFingerprint,omitempty"`
	// The attempt for which the job's current Kueue Workload was created. The Workload is kept when Kueue evicts the
	// job.
	WorkloadAttempt int32 `json:"workloadAttempt,omitempty"`
	// The spec's hash without the fields for executor placement. It is set while an edit of only those fields does not
	// rerun the job.
	FingerprintWithoutPlacement string `json:"coreFingerprint,omitempty"`
	// The hash of an invalid edit that the running job has ignored.
	RejectedFingerprint string `json:"refusedEdit,omitempty"`
	// The number of attempts started since the last edit.
	AttemptsSinceEdit int32 `json:"submissions,omitempty"`
	// The number of attempts since the last edit that got a driver pod.
	DriversSinceEdit int32 `json:"executions,omitempty"`
	// The number of failures since the last edit that used up a retry.
	Failures int32 `json:"failures,omitempty"`
	// The number of evictions, preemptions and lost nodes since the last edit that used no retry.
	Disruptions int32 `json:"disruptions,omitempty"`
	// The number of consecutive attempts whose objects the cluster rejected.
	ConsecutiveSubmissionFailures int32 `json:"submissionFailures,omitempty"`
	// The number of consecutive failures since the last healthy run. The backoff grows with this number.
	ConsecutiveFailures int32 `json:"streak,omitempty"`
	// The counters for a job that has several restart limits.
	// +optional
	RestartCounts RestartCounts `json:"restartCounts,omitzero"`
	// How the job's memory has grown under failurePolicy.onOutOfMemory.
	MemoryGrowth *MemoryGrowth `json:"memoryGrowth,omitempty"`
	// The pods and other objects of all attempts up to this number are deleted. Saved logs are kept; see cleanedAttempt.
	ObjectsDeletedThrough int32 `json:"clearedAttempt,omitempty"`
	// The saved logs of all attempts up to this number are deleted, in addition to the objects of clearedAttempt.
	LogsDeletedThrough int32 `json:"cleanedAttempt,omitempty"`
	// When the first attempt since the last edit or suspension started. activeDeadlineSeconds counts from here.
	ActiveSince *metav1.Time `json:"activeSince,omitempty"`
	// When the next attempt is due.
	NextAttemptTime *metav1.Time `json:"nextAttemptTime,omitempty"`
	// When the job ended with no retry to follow.
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
	// When the objects of the finished job are deleted. Unset means never.
	CleanupTime *metav1.Time `json:"cleanupTime,omitempty"`
}

// RestartCounts counts the restarts since the last attempt that ran long enough to reset the counters.
type RestartCounts struct {
	// The number of restarts for any cause.
	Restarts int64 `json:"restarts,omitempty"`
	// The number of restarts after consecutive failures.
	ConsecutiveFailures int64 `json:"failures,omitempty"`
	// The number of restarts after consecutive attempts that got no driver pod.
	ConsecutiveSubmissionFailures int64 `json:"notSubmitted,omitempty"`
}

// Phase is a step in the lifecycle of a job.
type Phase string

// The phases. A job that Stoker has not yet reconciled has the empty phase.
const (
	PhaseNew        Phase = ""
	PhaseLaunching  Phase = "Launching"  // The attempt is stored; its driver pod may not exist yet.
	PhaseStarting   Phase = "Starting"   // The driver pod exists; Spark has not started in it.
	PhaseRunning    Phase = "Running"    // Spark runs in the driver pod.
	PhaseBackingOff Phase = "BackingOff" // The attempt has ended; the next is not yet due.
	PhaseReplacing  Phase = "Replacing"  // An edit has ended the attempt.
	PhaseRestarting Phase = "Restarting" // The next attempt waits until the last driver is gone.
	PhaseSuspending Phase = "Suspending" // The job is suspended; its driver still exists.
	PhaseSuspended  Phase = "Suspended"  // The job is suspended and has no driver.
	PhaseResuming   Phase = "Resuming"   // The suspension is lifted; the next attempt follows.
	PhaseSucceeded  Phase = "Succeeded"  // The job has succeeded.
	PhaseFailed     Phase = "Failed"     // The job has failed, with no retry left.
)

// Attempt is one run of a job. Each retry or rerun is a new attempt.
type Attempt struct {
	// The attempt's number. Numbers start at 1 and are never reused for the same resource.
	Number int32 `json:"number"`
	// The name of the driver pod.
	DriverPod string `json:"driverPod,omitempty"`
	// The UID of the driver pod, once it exists.
	DriverUID types.UID `json:"driverUID,omitempty"`
	// True if the previous operator started the attempt and Stoker took it over.
	TakenOver bool `json:"adopted,omitempty"`
	// The previous operator's ID for the attempt, or the ID on a driver pod that Stoker adopted after a restore.
	SubmissionID string `json:"submissionID,omitempty"`
	// Spark's application ID, if the previous operator, a submitter or the job's API chose one.
	ApplicationID string `json:"applicationID,omitempty"`
	// When the attempt started.
	StartTime metav1.Time `json:"startTime"`
	// The sizes of the attempt's pods and where each comes from, under failurePolicy.onOutOfMemory.
	// +listType=atomic
	Sizes []Size `json:"sizes,omitempty"`
	// When the attempt passed each step of its start.
	Startup *Startup `json:"startup,omitempty"`
	// When Spark was first seen running.
	RunningTime *metav1.Time `json:"runningTime,omitempty"`
	// The readiness of the driver and the executors, for an API that reports it.
	Stage Stage `json:"stage,omitempty"`
	// When the attempt entered its current stage.
	StageTime *metav1.MicroTime `json:"stageTime,omitempty"`
	// When Stoker first saw the driver pod being deleted before Spark had ended.
	StoppingTime *metav1.Time `json:"stoppingTime,omitempty"`
	// When the attempt ended.
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// Succeeded, Failed, NotSubmitted, Replaced or Suspended. Empty until the attempt ends.
	Outcome Outcome `json:"outcome,omitempty"`
	// The cause of the outcome, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// A human-readable explanation of the outcome.
	Message string `json:"message,omitempty"`
	// What has gone wrong and how to fix it, for an attempt whose process or job has failed.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
	// What the attempt was waiting for when a deadline or a rollback ended it, as a stable CamelCase word.
	WaitReason string `json:"waitReason,omitempty"`
	// The exit code of the driver's Spark container, or of the init container that kept it from starting.
	ExitCode *int32 `json:"exitCode,omitempty"`
	// The Secret that holds the end of the failed driver's log under the key log, until cleanup.
	LogSecret string `json:"logSecret,omitempty"`
}

// Diagnosis explains a failure. It never quotes the job's data.
type Diagnosis struct {
	// The cause, as a stable CamelCase word.
	Cause string `json:"cause,omitempty"`
	// The class of the exception that ended the job, and Spark's error class.
	Exception string `json:"exception,omitempty"`
	// What has happened.
	Summary string `json:"summary,omitempty"`
	// What to do about it.
	Remedy string `json:"remedy,omitempty"`
	// The memory of a Spark job that ran out, such as ExecutorHeap, if more of that memory can help.
	Exhausted SizeName `json:"exhausted,omitempty"`
	// True if the evidence does not show the cause.
	Uncertain bool `json:"uncertain,omitempty"`
}

// Stage describes how much of an attempt is ready.
type Stage string

// The stages.
const (
	StageRequested    Stage = "Requested"    // The driver pod exists.
	StageStarted      Stage = "Started"      // The driver's Spark container is ready.
	StageReady        Stage = "Ready"        // The whole driver pod is ready.
	StageBelowInitial Stage = "BelowInitial" // Some executors are ready, but fewer than the initial number.
	StageHealthy      Stage = "Healthy"      // All executors are ready.
	StagePartial      Stage = "Partial"      // At least the minimum number of executors is ready.
	StageBelowMinimum Stage = "BelowMinimum" // Fewer executors than the minimum are left.
)

// Outcome is how an attempt ended.
type Outcome string

// The outcomes.
const (
	OutcomeSucceeded    Outcome = "Succeeded"
	OutcomeFailed       Outcome = "Failed"
	OutcomeNotSubmitted Outcome = "NotSubmitted"
	OutcomeReplaced     Outcome = "Replaced"
	OutcomeSuspended    Outcome = "Suspended"
)

// The types of condition.
const (
	// ConditionAdoptionWarnings says how a job that Stoker took over from the previous operator behaves differently.
	ConditionAdoptionWarnings = "AdoptionWarnings"

	ConditionReady        = "Ready"
	ConditionReconciling  = "Reconciling"
	ConditionStalled      = "Stalled"
	ConditionComplete     = "Complete"
	ConditionFailed       = "Failed"
	ConditionFinished     = "Finished"
	ConditionSpecWarnings = "SpecWarnings"
	// ConditionPermissionsMissing lists the permissions that the job's own ServiceAccount lacks.
	ConditionPermissionsMissing = "PermissionsMissing"
	// ConditionExecutorsDegraded says why the executors of a running job cannot start or keep failing.
	ConditionExecutorsDegraded = "ExecutorsDegraded"
	// ConditionDegraded says what is wrong with a Flink job that has not ended, or with the last run of a schedule.
	ConditionDegraded = "Degraded"
	// ConditionEditPending says that the newest attempt does not use the current spec.
	ConditionEditPending = "EditPending"
	// ConditionWaiting says why a due run of a schedule has not started.
	ConditionWaiting = "Waiting"
)
