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

	// Which snapshot to take, and of which job. The snapshot is taken once.
	// +optional
	Spec FlinkStateSnapshotSpec `json:"spec,omitzero"`
	// The progress of the snapshot.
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
	// How often a failed snapshot is retried. The default, -1, means no limit.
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
	// The name of the FlinkDeployment or FlinkSessionJob.
	Name string `json:"name,omitempty"`
}

// SavepointSpec describes a savepoint.
type SavepointSpec struct {
	// The directory for the savepoint, by default the job's savepoint directory. With alreadyExists, the path of the
	// savepoint itself.
	Path string `json:"path,omitempty"`
	// CANONICAL, the default, or NATIVE.
	FormatType string `json:"formatType,omitempty"`
	// Removes the savepoint's files when this resource is deleted, unless a job restores from them. The default is
	// true.
	DisposeOnDelete *bool `json:"disposeOnDelete,omitempty"`
	// Records the existing savepoint at path instead of taking a new one.
	AlreadyExists bool `json:"alreadyExists,omitempty"`
}

// CheckpointSpec requests a checkpoint. It has no fields.
type CheckpointSpec struct{}

// FlinkStateSnapshotStatus is the observed state of a snapshot.
type FlinkStateSnapshotStatus struct {
	// TRIGGER_PENDING, IN_PROGRESS, COMPLETED, FAILED, or ABANDONED if the job was not running.
	State SnapshotState `json:"state,omitempty"`
	// The ID of the request to Flink. Repeating a request with the same ID takes no second snapshot.
	TriggerID string `json:"triggerId,omitempty"`
	// When triggerId was stored.
	TriggerTimestamp string `json:"triggerTimestamp,omitempty"`
	// When the last try ended.
	ResultTimestamp string `json:"resultTimestamp,omitempty"`
	// The path of the completed snapshot.
	Path string `json:"path,omitempty"`
	// Why the last try failed.
	Error string `json:"error,omitempty"`
	// The number of failed tries.
	Failures int32 `json:"failures,omitempty"`
	// Flink's ID of the job that the snapshot was requested from.
	JobID string `json:"jobId,omitempty"`
	// The ID of the request to delete the savepoint's files.
	DisposalID string `json:"disposalId,omitempty"`
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled follow the kstatus conventions.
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
