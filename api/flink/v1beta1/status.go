package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// FlinkDeploymentStatus is the observed state of a Flink cluster and its job.
type FlinkDeploymentStatus struct {
	Status `json:",inline"`

	// The state of the JobManager: MISSING, DEPLOYING, DEPLOYED_NOT_READY, READY or ERROR.
	JobManagerDeploymentStatus JobManagerState `json:"jobManagerDeploymentStatus,omitempty"`
	// The TaskManagers that the job needs, for the scale subresource.
	TaskManager *TaskManagerInfo `json:"taskManager,omitempty"`
	// The version and the revision that the JobManager reports, the cluster's total CPU and memory, and the job's state
	// size.
	ClusterInfo map[string]string `json:"clusterInfo,omitempty"`
}

// JobManagerState is the state of a JobManager's Deployment.
type JobManagerState string

// The states of a JobManager.
const (
	JobManagerMissing   JobManagerState = "MISSING"
	JobManagerDeploying JobManagerState = "DEPLOYING"
	JobManagerNotReady  JobManagerState = "DEPLOYED_NOT_READY"
	JobManagerReady     JobManagerState = "READY"
	JobManagerError     JobManagerState = "ERROR"
)

// TaskManagerInfo counts a cluster's TaskManagers.
type TaskManagerInfo struct {
	// The label selector of the TaskManager pods. Empty while there is no cluster.
	// +optional
	LabelSelector string `json:"labelSelector"`
	// The number of TaskManagers that the job's parallelism needs.
	// +optional
	Replicas int32 `json:"replicas"`
}

// Status holds the status fields that FlinkDeployment and FlinkSessionJob share.
type Status struct {
	// The current error, as JSON text with a type and a message. Empty if there is none.
	Error string `json:"error,omitempty"`
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// CREATED, UPGRADING, DEPLOYED, STABLE, SUSPENDED, ROLLING_BACK, ROLLED_BACK, FAILED or DELETING.
	LifecycleState LifecycleState `json:"lifecycleState,omitempty"`
	// The job, as Flink last reported it.
	// +optional
	JobStatus JobStatus `json:"jobStatus,omitzero"`
	// The specs that the operator has reconciled.
	// +optional
	ReconciliationStatus ReconciliationStatus `json:"reconciliationStatus,omitzero"`
	// Running says whether the job runs. Ready, Reconciling and Stalled follow the kstatus conventions. Complete,
	// Failed and Finished appear when the job ends. SpecWarnings, PermissionsMissing and HighAvailabilityOff appear
	// while they apply.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The ten newest attempts, oldest first. Each start of the job is an attempt.
	// +listType=atomic
	Attempts []commonv1.Attempt `json:"attempts,omitempty"`
	// The autoscaler's decisions, while it is enabled.
	Autoscaler *Autoscaler `json:"autoscaler,omitempty"`
	// Stoker's own record of the job's progress, and of where its state is stored.
	Lifecycle *Lifecycle `json:"lifecycle,omitempty"`
}

// LifecycleState summarizes the state of a resource in one word.
type LifecycleState string

// The lifecycle states.
const (
	StateUpgrading   LifecycleState = "UPGRADING"
	StateDeployed    LifecycleState = "DEPLOYED"
	StateStable      LifecycleState = "STABLE"
	StateSuspended   LifecycleState = "SUSPENDED"
	StateRollingBack LifecycleState = "ROLLING_BACK"
	StateRolledBack  LifecycleState = "ROLLED_BACK"
	StateFailed      LifecycleState = "FAILED"
	StateDeleting    LifecycleState = "DELETING"
)

// ReconciliationStatus holds the recorded specs, each as JSON text with the keys spec and resource_metadata.
type ReconciliationStatus struct {
	// UPGRADING, DEPLOYED, ROLLING_BACK or ROLLED_BACK.
	State LifecycleState `json:"state,omitempty"`
	// When a spec was last reconciled, in milliseconds since 1970.
	ReconciliationTimestamp int64 `json:"reconciliationTimestamp,omitempty"`
	// The spec that was last reconciled. In this copy, job.state is suspended while nothing runs.
	LastReconciledSpec string `json:"lastReconciledSpec,omitempty"`
	// The last spec whose job was seen to run. A rollback returns to it.
	LastStableSpec string `json:"lastStableSpec,omitempty"`
}

// JobStatus describes a job.
type JobStatus struct {
	// The job's name in Flink.
	JobName string `json:"jobName,omitempty"`
	// The job's ID in Flink.
	JobID string `json:"jobId,omitempty"`
	// The job's state in Flink. RUNNING means that all tasks run, and RECONCILING that the state is not known.
	State JobState `json:"state,omitempty"`
	// When the job started, in milliseconds since 1970.
	StartTime string `json:"startTime,omitempty"`
	// When Stoker last saw the job's state change, in milliseconds since 1970.
	UpdateTime string `json:"updateTime,omitempty"`
	// The savepoint or checkpoint that the job started from or, once it has stopped, will next start from.
	UpgradeSavepointPath string `json:"upgradeSavepointPath,omitempty"`
	// The job's newest savepoint. The FlinkStateSnapshot resources list all savepoints.
	// +optional
	SavepointInfo SavepointInfo `json:"savepointInfo,omitzero"`
	// The newest checkpoint that was triggered on request. The FlinkStateSnapshot resources list all of these.
	// +optional
	CheckpointInfo CheckpointInfo `json:"checkpointInfo,omitzero"`
}

// JobState is a state of a job in Flink.
type JobState string

// The states of a job that Stoker distinguishes.
const (
	FlinkInitializing JobState = "INITIALIZING"
	FlinkCreated      JobState = "CREATED"
	FlinkRunning      JobState = "RUNNING"
	FlinkRestarting   JobState = "RESTARTING"
	FlinkCancelling   JobState = "CANCELLING"
	FlinkCanceled     JobState = "CANCELED"
	FlinkFinished     JobState = "FINISHED"
	FlinkFailed       JobState = "FAILED"
	FlinkReconciling  JobState = "RECONCILING"
)

// IsTerminal reports whether a job in that state never runs again.
func (s JobState) IsTerminal() bool {
	return s == FlinkFinished || s == FlinkCanceled || s == FlinkFailed
}

// SavepointInfo records a job's savepoints in the form that predates FlinkStateSnapshot.
type SavepointInfo struct {
	// The newest savepoint.
	LastSavepoint *Savepoint `json:"lastSavepoint,omitempty"`
	// The savepoints that a previous operator took without FlinkStateSnapshot resources.
	// +listType=atomic
	SavepointHistory []Savepoint `json:"savepointHistory,omitempty"`
	// When the last periodic savepoint was triggered, in milliseconds since 1970.
	LastPeriodicSavepointTimestamp int64 `json:"lastPeriodicSavepointTimestamp,omitempty"`

	Trigger `json:",inline"`
}

// CheckpointInfo records a job's triggered checkpoints in the form that predates FlinkStateSnapshot.
type CheckpointInfo struct {
	// The newest triggered checkpoint.
	LastCheckpoint *SnapshotRecord `json:"lastCheckpoint,omitempty"`
	// When the last periodic checkpoint was triggered, in milliseconds since 1970.
	LastPeriodicCheckpointTimestamp int64 `json:"lastPeriodicCheckpointTimestamp,omitempty"`

	Trigger `json:",inline"`
}

// Trigger is a request for a snapshot that is in progress.
type Trigger struct {
	// The ID of the request that is in progress.
	TriggerID string `json:"triggerId,omitempty"`
	// When the request was made, in milliseconds since 1970.
	TriggerTimestamp int64 `json:"triggerTimestamp,omitempty"`
	// Why the snapshot was requested: MANUAL, PERIODIC or UPGRADE.
	TriggerType TriggerType `json:"triggerType,omitempty"`
	// The requested snapshot format.
	FormatType string `json:"formatType,omitempty"`
}

// SnapshotRecord records when and why a snapshot was taken.
type SnapshotRecord struct {
	// When the snapshot was taken, in milliseconds since 1970.
	TimeStamp int64 `json:"timeStamp,omitempty"`
	// Why the snapshot was taken: MANUAL, PERIODIC or UPGRADE.
	TriggerType TriggerType `json:"triggerType,omitempty"`
	// The snapshot's format.
	FormatType string `json:"formatType,omitempty"`
	// The nonce that triggered the snapshot.
	TriggerNonce *int64 `json:"triggerNonce,omitempty"`
}

// Savepoint is one savepoint.
type Savepoint struct {
	// The savepoint's path.
	Location string `json:"location,omitempty"`

	SnapshotRecord `json:",inline"`
}

// TriggerType is why a snapshot is taken.
type TriggerType string

// The reasons for a snapshot.
const (
	TriggerManual   TriggerType = "MANUAL"
	TriggerPeriodic TriggerType = "PERIODIC"
	TriggerUpgrade  TriggerType = "UPGRADE"
)
