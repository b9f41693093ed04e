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

	// What to run, and where. Most changes are an upgrade, which keeps the state that job.upgradeMode says.
	// +optional
	Spec FlinkSessionJobSpec `json:"spec,omitzero"`
	// How the job is doing.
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
	// The FlinkDeployment without a job, in the same namespace, that runs it. It cannot change.
	DeploymentName string `json:"deploymentName,omitempty"`
	// Flink's options for the job, laid over the cluster's.
	FlinkConfiguration *runtime.RawExtension `json:"flinkConfiguration,omitempty"`
	// The job. Stoker fetches its jar and uploads it. Without a jar, its class must be in the cluster's image.
	Job *JobSpec `json:"job,omitempty"`
	// A new value restarts the job, as an upgrade does.
	RestartNonce *int64 `json:"restartNonce,omitempty"`

	Controls `json:",inline"`
}

// Controls are the fields that Stoker adds to every kind of job. A change to them applies at once, and upgrades nothing.
type Controls struct {
	// How long the JobManager and its logs outlive a job that has ended. This resource and the job's state stay.
	Cleanup *commonv1.Cleanup `json:"cleanup,omitempty"`
	// Fails a job that is not running that many seconds after it was started. Its state is kept.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 600"
	StartDeadlineSeconds *int64 `json:"startDeadlineSeconds,omitempty"`
	// Stops the job as an upgrade would, and fails it, that many seconds after the last edit or suspension.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 3600"
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
}

// JobSpec describes a job, and what becomes of its state.
type JobSpec struct {
	// The job's jar, such as local:///opt/flink/usrlib/job.jar.
	JarURI string `json:"jarURI,omitempty"`
	// The class whose main method starts it. By default the jar's own.
	EntryClass string `json:"entryClass,omitempty"`
	// Its arguments, passed on as they are.
	Args []string `json:"args,omitempty"`
	// Its default parallelism.
	Parallelism int32 `json:"parallelism,omitempty"`
	// running, the default, or suspended.
	State string `json:"state,omitempty"`
	// What an upgrade keeps: nothing under stateless, the default; a new savepoint; or under last-state the newest checkpoint.
	UpgradeMode string `json:"upgradeMode,omitempty"`
	// The savepoint that the job first starts from.
	InitialSavepointPath string `json:"initialSavepointPath,omitempty"`
	// Lets the job start from state that holds operators which it does not have.
	AllowNonRestoredState *bool `json:"allowNonRestoredState,omitempty"`
	// A new value drops the job's state, and starts it from initialSavepointPath.
	SavepointRedeployNonce *int64 `json:"savepointRedeployNonce,omitempty"`
	// A new value takes one savepoint.
	SavepointTriggerNonce *int64 `json:"savepointTriggerNonce,omitempty"`
	// A new value takes one checkpoint.
	CheckpointTriggerNonce *int64 `json:"checkpointTriggerNonce,omitempty"`
	// A new value erases all that the autoscaler has learnt and decided.
	AutoscalerResetNonce *int64 `json:"autoscalerResetNonce,omitempty"`
}

// The states that a job can be asked to be in, and the upgrade modes.
const (
	JobRunning   = "running"
	JobSuspended = "suspended"

	UpgradeStateless = "stateless"
	UpgradeSavepoint = "savepoint"
	UpgradeLastState = "last-state"
)
