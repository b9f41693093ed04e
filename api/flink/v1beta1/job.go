package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// FlinkSessionJob is one job on a session cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sessionjob,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=flink"
// +kubebuilder:printcolumn:name="Job Status",type=string,JSONPath=.status.jobStatus.state
// +kubebuilder:printcolumn:name="Lifecycle State",type=string,JSONPath=.status.lifecycleState
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.lifecycle.reason,priority=1
type FlinkSessionJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run, and where. Most changes cause an upgrade, and job.upgradeMode says which state the upgrade keeps.
	// +optional
	Spec FlinkSessionJobSpec `json:"spec,omitzero"`
	// The observed state of the job.
	// +optional
	Status Status `json:"status,omitzero"`
}

// FlinkSessionJobList is a list of FlinkSessionJobs.
//
// +kubebuilder:object:root=true
type FlinkSessionJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FlinkSessionJob `json:"items"`
}

// FlinkSessionJobSpec is a job, and the cluster that it runs on.
type FlinkSessionJobSpec struct {
	// The name of the session cluster: a FlinkDeployment without a job, in the same namespace. It cannot change.
	DeploymentName string `json:"deploymentName,omitempty"`
	// Flink's options for the job. They override the session cluster's options.
	FlinkConfiguration *runtime.RawExtension `json:"flinkConfiguration,omitempty"`
	// The job. Stoker downloads its jar and uploads it to the cluster. Without a jar, the entry class must be in the
	// cluster's image.
	Job *JobSpec `json:"job,omitempty"`
	// Changing this value restarts the job, as an upgrade does.
	RestartNonce *int64 `json:"restartNonce,omitempty"`

	CommonSpec `json:",inline"`
}

// CommonSpec holds the spec fields that Stoker adds to every kind of Flink job. A change to them applies at once,
// without an upgrade.
type CommonSpec struct {
	// How long the JobManager and its logs are kept after the job ends. This resource and the job's state stay.
	Cleanup *commonv1.Cleanup `json:"cleanup,omitempty"`
	// Fails a job that is not running this many seconds after it was started. The job's state is kept.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 600"
	StartDeadlineSeconds *int64 `json:"startDeadlineSeconds,omitempty"`
	// Stops the job as an upgrade would, and fails it, this many seconds after the last edit or suspension.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 3600"
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
}

// JobSpec describes a job, and how its state is kept.
type JobSpec struct {
	// The job's jar, such as local:///opt/flink/usrlib/job.jar.
	JarURI string `json:"jarURI,omitempty"`
	// The class whose main method starts the job. The default is the jar's main class.
	EntryClass string `json:"entryClass,omitempty"`
	// The job's arguments, passed on unchanged.
	Args []string `json:"args,omitempty"`
	// The job's default parallelism.
	Parallelism int32 `json:"parallelism,omitempty"`
	// The desired state of the job: running (the default) or suspended.
	State string `json:"state,omitempty"`
	// Which state an upgrade keeps: stateless (the default) keeps none, savepoint takes a new savepoint, and last-state
	// uses the newest checkpoint.
	UpgradeMode string `json:"upgradeMode,omitempty"`
	// The savepoint that the job first starts from.
	InitialSavepointPath string `json:"initialSavepointPath,omitempty"`
	// Lets the job start from a snapshot that has state for operators which the job no longer has.
	AllowNonRestoredState *bool `json:"allowNonRestoredState,omitempty"`
	// Changing this value discards the job's state, and starts the job from initialSavepointPath.
	SavepointRedeployNonce *int64 `json:"savepointRedeployNonce,omitempty"`
	// Changing this value takes one savepoint.
	SavepointTriggerNonce *int64 `json:"savepointTriggerNonce,omitempty"`
	// Changing this value takes one checkpoint.
	CheckpointTriggerNonce *int64 `json:"checkpointTriggerNonce,omitempty"`
	// Changing this value erases the autoscaler's samples and decisions.
	AutoscalerResetNonce *int64 `json:"autoscalerResetNonce,omitempty"`
}

// The values of job.state and job.upgradeMode.
const (
	JobRunning   = "running"
	JobSuspended = "suspended"

	UpgradeStateless = "stateless"
	UpgradeSavepoint = "savepoint"
	UpgradeLastState = "last-state"
)
