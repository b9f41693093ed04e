package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FlinkStateSnapshot is one savepoint or checkpoint of a job.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=flinksnp,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=flink"
// +kubebuilder:printcolumn:name=Path,type=string,JSONPath=.status.path
// +kubebuilder:printcolumn:name="Result Timestamp",type=string,JSONPath=.status.resultTimestamp
// +kubebuilder:printcolumn:name="Snapshot State",type=string,JSONPath=.status.state
type FlinkStateSnapshot struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to take, and of which job. It is taken once.
	// +optional
	Spec FlinkStateSnapshotSpec `json:"spec,omitzero"`
	// How far that has got.
	// +optional
	Status FlinkStateSnapshotStatus `json:"status,omitzero"`
}

// FlinkStateSnapshotList is a list of FlinkStateSnapshots.
//
// +kubebuilder:object:root=true
type FlinkStateSnapshotList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FlinkStateSnapshot `json:"items"`
}

// FlinkStateSnapshotSpec asks for either a savepoint or a checkpoint.
type FlinkStateSnapshotSpec struct {
	// The job, in the same namespace.
	JobReference *JobReference `json:"jobReference,omitempty"`
	// How often a failed try is repeated. The default, -1, is without end.
	BackoffLimit *int32 `json:"backoffLimit,omitempty"`
	// Asks for a savepoint.
	Savepoint *SavepointSpec `json:"savepoint,omitempty"`
	// Asks for a full checkpoint. Write it as {}.
	Checkpoint *CheckpointSpec `json:"checkpoint,omitempty"`
}

// JobReference names a job.
type JobReference struct {
	// FlinkDeployment or FlinkSessionJob.
	Kind string `json:"kind,omitempty"`
	// Its name.
	Name string `json:"name,omitempty"`
}

// SavepointSpec describes a savepoint.
type SavepointSpec struct {
	// The folder to write it in, by default the job's. With alreadyExists, the savepoint itself.
	Path string `json:"path,omitempty"`
	// CANONICAL, the default, or NATIVE.
	FormatType string `json:"formatType,omitempty"`
	// Removes the savepoint's files when this resource is deleted, unless a job restores from them. The default is true.
	DisposeOnDelete *bool `json:"disposeOnDelete,omitempty"`
	// Takes nothing, and only records the savepoint at path.
	AlreadyExists bool `json:"alreadyExists,omitempty"`
}

// CheckpointSpec has nothing to say.
type CheckpointSpec struct{}

// FlinkStateSnapshotStatus says how far a snapshot has got.
type FlinkStateSnapshotStatus struct {
	// TRIGGER_PENDING, IN_PROGRESS, COMPLETED, FAILED, or ABANDONED if the job was not running.
	State SnapshotState `json:"state,omitempty"`
	// The id under which Flink is asked. A repeated request makes no second snapshot.
	TriggerID string `json:"triggerId,omitempty"`
	// When that id was stored.
	TriggerTimestamp string `json:"triggerTimestamp,omitempty"`
	// When the last try ended.
	ResultTimestamp string `json:"resultTimestamp,omitempty"`
	// Where the snapshot is.
	Path string `json:"path,omitempty"`
	// Why the last try failed.
	Error string `json:"error,omitempty"`
	// How many have.
	Failures int32 `json:"failures,omitempty"`
	// The id in Flink of the job that was asked.
	JobID string `json:"jobId,omitempty"`
	// The id of the request to remove the savepoint's files.
	DisposalID string `json:"disposalId,omitempty"`
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled, as kstatus reads them.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// SnapshotState is a state of a snapshot.
type SnapshotState string

// The states of a snapshot.
const (
	SnapshotPending    SnapshotState = "TRIGGER_PENDING"
	SnapshotInProgress SnapshotState = "IN_PROGRESS"
	SnapshotCompleted  SnapshotState = "COMPLETED"
	SnapshotFailed     SnapshotState = "FAILED"
	SnapshotAbandoned  SnapshotState = "ABANDONED"
)
