// Package v1 holds the fields that Stoker adds to every kind of job.
//
// Those of the status are all that Stoker remembers of a job. Fields are added, and never renamed or given a new meaning.
//
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// JobStatus is inlined in the status of each kind of job.
type JobStatus struct {
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled, as kstatus reads them; Complete, Failed and Finished once the job has
	// ended; SpecWarnings while the spec holds something that has no effect or a surprising one;
	// PermissionsMissing while the driver's account lacks something; ExecutorsDegraded while executors
	// cannot start or keep failing; and EditPending while an edit waits for another attempt.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The ten newest attempts, oldest first.
	// +listType=atomic
	Attempts []Attempt `json:"attempts,omitempty"`
	// How many executors the newest attempt has and has had.
	// +optional
	ExecutorCounts ExecutorCounts `json:"executorCounts,omitzero"`
	// Stoker's own record of where the job stands.
	Lifecycle *Lifecycle `json:"lifecycle,omitempty"`
}

// ServerStatus is the status of a kind that stands for StatefulSets.
type ServerStatus struct {
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled, as kstatus reads them, and SpecWarnings while the spec holds something that has
	// no effect or a surprising one.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ExecutorCounts sums up an attempt's executors, of which only some are listed by name.
type ExecutorCounts struct {
	// Those that wait to start.
	Pending int32 `json:"pending,omitempty"`
	// Those that run.
	Running int32 `json:"running,omitempty"`
	// Those that have ended with no sign of failure.
	Completed int32 `json:"completed,omitempty"`
	// Those that have failed.
	Failed int32 `json:"failed,omitempty"`
	// Those that failed up to the last failure, with no gap of ten minutes between them.
	RecentFailures int32 `json:"recentFailures,omitempty"`
	// How the last one failed.
	LastFailure string `json:"lastFailure,omitempty"`
	// When that was seen.
	LastFailureTime *metav1.Time `json:"lastFailureTime,omitempty"`
}

// Lifecycle is where a job stands, in terms that all dialects share.
type Lifecycle struct {
	// The step of its life that the job is in.
	Phase Phase `json:"phase"`
	// Why it is in that phase, or what it waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// The reason in a sentence.
	Message string `json:"message,omitempty"`
	// Identifies the spec that is in effect. A spec with another fingerprint is an edit.
	Fingerprint string `json:"fingerprint,omitempty"`
	// The same but for where executors are placed, while an edit of that alone reruns nothing.
	CoreFingerprint string `json:"coreFingerprint,omitempty"`
	// The fingerprint of an edit that cannot work, which a running job has passed over.
	RefusedEdit string `json:"refusedEdit,omitempty"`
	// Attempts begun since the last edit.
	Submissions int32 `json:"submissions,omitempty"`
	// Attempts since the last edit that got a driver pod.
	Executions int32 `json:"executions,omitempty"`
	// Failures since the last edit that have used up a retry.
	Failures int32 `json:"failures,omitempty"`
	// Evictions, preemptions and lost nodes since the last edit that have used none.
	Disruptions int32 `json:"disruptions,omitempty"`
	// Attempts in a row whose objects the cluster refused.
	SubmissionFailures int32 `json:"submissionFailures,omitempty"`
	// Failures since the last healthy run. The wait before the next attempt grows with it.
	Streak int32 `json:"streak,omitempty"`
	// What counts against the limits of a job that has several.
	// +optional
	RestartCounts RestartCounts `json:"restartCounts,omitzero"`
	// The objects of all attempts up to this number are removed.
	ClearedAttempt int32 `json:"clearedAttempt,omitempty"`
	// The saved logs of all attempts up to this number are removed too.
	CleanedAttempt int32 `json:"cleanedAttempt,omitempty"`
	// When the first attempt since the last edit or suspension began. activeDeadlineSeconds counts from here.
	ActiveSince *metav1.Time `json:"activeSince,omitempty"`
	// When the next attempt is due.
	NextAttemptTime *metav1.Time `json:"nextAttemptTime,omitempty"`
	// When the job ended for good.
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
	// When the objects of the finished job are removed. Unset means never.
	CleanupTime *metav1.Time `json:"cleanupTime,omitempty"`
}

// RestartCounts counts restarts since the last attempt that lasted long enough.
type RestartCounts struct {
	// All of them.
	Restarts int64 `json:"restarts,omitempty"`
	// Those after failures in a row.
	Failures int64 `json:"failures,omitempty"`
	// Those after attempts in a row that got no driver pod.
	NotSubmitted int64 `json:"notSubmitted,omitempty"`
}

// Phase is a step in a job's life.
type Phase string

// The phases. The empty one is that of a job that Stoker has not yet seen.
const (
	PhaseNew        Phase = ""
	PhaseLaunching  Phase = "Launching"  // The attempt is stored; its driver pod may not exist yet.
	PhaseStarting   Phase = "Starting"   // The driver pod exists; Spark has not started in it.
	PhaseRunning    Phase = "Running"    // Spark runs in the driver pod.
	PhaseBackingOff Phase = "BackingOff" // The attempt has ended; the next is not yet due.
	PhaseReplacing  Phase = "Replacing"  // An edit has ended the attempt.
	PhaseRestarting Phase = "Restarting" // The next attempt waits for the last driver to go.
	PhaseSuspending Phase = "Suspending" // The job is suspended; its driver is still there.
	PhaseSuspended  Phase = "Suspended"  // The job is suspended and has no driver.
	PhaseResuming   Phase = "Resuming"   // The suspension is lifted; the next attempt follows.
	PhaseSucceeded  Phase = "Succeeded"  // The job has ended well.
	PhaseFailed     Phase = "Failed"     // The job has ended badly, with no retry left.
)

// Attempt is one try at running a job.
type Attempt struct {
	// Counts from 1 over the job's whole life, and is never reused.
	Number int32 `json:"number"`
	// The name of the driver pod.
	DriverPod string `json:"driverPod,omitempty"`
	// The UID of the driver pod, once it exists.
	DriverUID types.UID `json:"driverUID,omitempty"`
	// Another operator began the attempt, and Stoker has taken it over.
	Adopted bool `json:"adopted,omitempty"`
	// That operator's id for it.
	SubmissionID string `json:"submissionID,omitempty"`
	// Spark's id for it, if that operator, a submitter or the job's API chose one.
	ApplicationID string `json:"applicationID,omitempty"`
	// When the attempt began.
	StartTime metav1.Time `json:"startTime"`
	// When Spark was first seen running.
	RunningTime *metav1.Time `json:"runningTime,omitempty"`
	// How far it has got with its driver and its executors, in an API that grades that.
	Stage Stage `json:"stage,omitempty"`
	// Since when.
	StageTime *metav1.MicroTime `json:"stageTime,omitempty"`
	// When the driver pod was first seen being deleted while Spark had not ended.
	StoppingTime *metav1.Time `json:"stoppingTime,omitempty"`
	// When the attempt ended.
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// Succeeded, Failed, NotSubmitted, Replaced or Suspended. Empty while the attempt is live.
	Outcome Outcome `json:"outcome,omitempty"`
	// The cause of the outcome, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// The cause in a sentence.
	Message string `json:"message,omitempty"`
	// The exit code of the driver's Spark container, or of the init container that kept it from starting.
	ExitCode *int32 `json:"exitCode,omitempty"`
	// The Secret that holds the end of the failed driver's log under the key log, until cleanup.
	LogSecret string `json:"logSecret,omitempty"`
}

// Stage is a step in an attempt's start, or the health that follows it.
type Stage string

// The stages.
const (
	StageRequested    Stage = "Requested"    // The driver pod exists.
	StageStarted      Stage = "Started"      // Its Spark container is ready.
	StageReady        Stage = "Ready"        // The whole pod is.
	StageBelowInitial Stage = "BelowInitial" // Some executors are ready, and too few to start with.
	StageHealthy      Stage = "Healthy"      // All executors are ready.
	StagePartial      Stage = "Partial"      // Enough are.
	StageBelowMinimum Stage = "BelowMinimum" // Too few are left.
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
	ConditionReady        = "Ready"
	ConditionReconciling  = "Reconciling"
	ConditionStalled      = "Stalled"
	ConditionComplete     = "Complete"
	ConditionFailed       = "Failed"
	ConditionFinished     = "Finished"
	ConditionSpecWarnings = "SpecWarnings"
	// ConditionPermissionsMissing says what the account that a job names lacks.
	ConditionPermissionsMissing = "PermissionsMissing"
	// ConditionExecutorsDegraded says what keeps a running job from its executors.
	ConditionExecutorsDegraded = "ExecutorsDegraded"
	// ConditionEditPending says that the newest attempt does not go by the spec as it is now.
	ConditionEditPending = "EditPending"
	// ConditionWaiting says what holds back a tick of a schedule.
	ConditionWaiting = "Waiting"
)
