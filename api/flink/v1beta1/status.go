package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// FlinkDeploymentStatus is a job's status, and that of the cluster under it.
type FlinkDeploymentStatus struct {
	Status `json:",inline"`

	// MISSING, DEPLOYING, DEPLOYED_NOT_READY, READY or ERROR.
	JobManagerDeploymentStatus ManagerState `json:"jobManagerDeploymentStatus,omitempty"`
	// The TaskManagers that the job needs, for the scale subresource.
	TaskManager *TaskManagerInfo `json:"taskManager,omitempty"`
	// The version and the revision that the JobManager reports, and the cluster's total CPU and memory.
	ClusterInfo map[string]string `json:"clusterInfo,omitempty"`
}

// ManagerState is how a JobManager is doing.
type ManagerState string

// The states of a JobManager.
const (
	ManagerMissing   ManagerState = "MISSING"
	ManagerDeploying ManagerState = "DEPLOYING"
	ManagerNotReady  ManagerState = "DEPLOYED_NOT_READY"
	ManagerReady     ManagerState = "READY"
	ManagerError     ManagerState = "ERROR"
)

// TaskManagerInfo counts a cluster's TaskManagers.
type TaskManagerInfo struct {
	// Selects their pods.
	LabelSelector string `json:"labelSelector,omitempty"`
	// How many the job's parallelism takes.
	// +optional
	Replicas int32 `json:"replicas"`
}

// Status is what a FlinkDeployment and a FlinkSessionJob both report.
type Status struct {
	// What is wrong, as JSON text with a type and a message. Empty while nothing is.
	Error string `json:"error,omitempty"`
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// CREATED, UPGRADING, DEPLOYED, STABLE, SUSPENDED, ROLLING_BACK, ROLLED_BACK, FAILED or DELETING.
	LifecycleState LifecycleState `json:"lifecycleState,omitempty"`
	// The job, as Flink last reported it.
	// +optional
	JobStatus JobStatus `json:"jobStatus,omitzero"`
	// The specs that have been acted on.
	// +optional
	ReconciliationStatus ReconciliationStatus `json:"reconciliationStatus,omitzero"`
	// Running; Ready, Reconciling and Stalled, as kstatus reads them; Complete, Failed and Finished once the job has
	// ended; SpecWarnings and PermissionsMissing while there is something to say.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The ten newest starts, oldest first.
	// +listType=atomic
	Attempts []commonv1.Attempt `json:"attempts,omitempty"`
	// What the autoscaler has decided, while it is on.
	Autoscaler *Autoscaler `json:"autoscaler,omitempty"`
	// Stoker's own record of where the job and its state stand.
	Lifecycle *Lifecycle `json:"lifecycle,omitempty"`
}

// LifecycleState sums a resource up.
type LifecycleState string

// The lifecycle states.
const (
	StateCreated     LifecycleState = "CREATED"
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
	// When a spec was last acted on, in milliseconds since 1970.
	ReconciliationTimestamp int64 `json:"reconciliationTimestamp,omitempty"`
	// The spec that was last acted on. Its job's state is suspended while nothing runs.
	LastReconciledSpec string `json:"lastReconciledSpec,omitempty"`
	// The last spec whose job was seen to run. A rollback returns to it.
	LastStableSpec string `json:"lastStableSpec,omitempty"`
}

// JobStatus describes a job.
type JobStatus struct {
	// Its name in Flink.
	JobName string `json:"jobName,omitempty"`
	// Its id in Flink.
	JobID string `json:"jobId,omitempty"`
	// Flink's word for its state. RUNNING means that all its tasks run, and RECONCILING that the state is not known.
	State JobState `json:"state,omitempty"`
	// When it started, in milliseconds since 1970.
	StartTime string `json:"startTime,omitempty"`
	// When its state was last seen to change, in milliseconds since 1970.
	UpdateTime string `json:"updateTime,omitempty"`
	// What it was started from, or once it has stopped, what it will be.
	UpgradeSavepointPath string `json:"upgradeSavepointPath,omitempty"`
	// Its newest savepoint. FlinkStateSnapshots list them all.
	// +optional
	SavepointInfo SavepointInfo `json:"savepointInfo,omitzero"`
	// The newest checkpoint that was asked for. FlinkStateSnapshots list them all.
	// +optional
	CheckpointInfo CheckpointInfo `json:"checkpointInfo,omitzero"`
}

// JobState is a state of a job in Flink.
type JobState string

// The states of a job that Stoker tells apart.
const (
	FlinkInitializing JobState = "INITIALIZING"
	FlinkCreated      JobState = "CREATED"
	FlinkRunning      JobState = "RUNNING"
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

// SavepointInfo is the older record of a job's savepoints.
type SavepointInfo struct {
	// The newest.
	LastSavepoint *Savepoint `json:"lastSavepoint,omitempty"`
	// Those that an operator without FlinkStateSnapshots has taken.
	// +listType=atomic
	SavepointHistory []Savepoint `json:"savepointHistory,omitempty"`
	// When the last periodic one was asked for, in milliseconds since 1970.
	LastPeriodicSavepointTimestamp int64 `json:"lastPeriodicSavepointTimestamp,omitempty"`

	Trigger `json:",inline"`
}

// CheckpointInfo is the older record of the checkpoints that were asked for.
type CheckpointInfo struct {
	// The newest.
	LastCheckpoint *Taken `json:"lastCheckpoint,omitempty"`
	// When the last periodic one was asked for, in milliseconds since 1970.
	LastPeriodicCheckpointTimestamp int64 `json:"lastPeriodicCheckpointTimestamp,omitempty"`

	Trigger `json:",inline"`
}

// Trigger is a request for a snapshot that is under way.
type Trigger struct {
	// The id of the request that is under way.
	TriggerID string `json:"triggerId,omitempty"`
	// When it was made, in milliseconds since 1970.
	TriggerTimestamp int64 `json:"triggerTimestamp,omitempty"`
	// MANUAL, PERIODIC or UPGRADE.
	TriggerType TriggerType `json:"triggerType,omitempty"`
	// The format that it asks for.
	FormatType string `json:"formatType,omitempty"`
}

// Taken says when and why a snapshot was taken.
type Taken struct {
	// When, in milliseconds since 1970.
	TimeStamp int64 `json:"timeStamp,omitempty"`
	// MANUAL, PERIODIC or UPGRADE.
	TriggerType TriggerType `json:"triggerType,omitempty"`
	// Its format.
	FormatType string `json:"formatType,omitempty"`
	// The nonce that asked for it.
	TriggerNonce *int64 `json:"triggerNonce,omitempty"`
}

// Savepoint is one savepoint.
type Savepoint struct {
	// Its path.
	Location string `json:"location,omitempty"`

	Taken `json:",inline"`
}

// TriggerType is why a snapshot is taken.
type TriggerType string

// The reasons for a snapshot.
const (
	TriggerManual   TriggerType = "MANUAL"
	TriggerPeriodic TriggerType = "PERIODIC"
	TriggerUpgrade  TriggerType = "UPGRADE"
)
