package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkApplication is one Spark job: a driver pod, and the executors that the driver starts.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sparkapp,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=stackable"
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=.status.phase
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.lifecycle.reason,priority=1
type SparkApplication struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run. A change to cleanup, failurePolicy, a deadline or retryOnFailureCount applies at once. Any other
	// change applies to the next attempt.
	Spec SparkApplicationSpec `json:"spec"`
	// The observed state of the job.
	// +optional
	Status SparkApplicationStatus `json:"status,omitzero"`
}

// SparkApplicationList is a list of SparkApplications.
//
// +kubebuilder:object:root=true
type SparkApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkApplication `json:"items"`
}

// SparkApplicationTemplate holds defaults for the SparkApplications in its namespace that name it in an annotation.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=sparkapptemplates,shortName=sparkapptemplate,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=stackable"
type SparkApplicationTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Defaults for an application's spec. The application's values override them, and lists such as args and env are
	// joined.
	Spec SparkApplicationSpec `json:"spec"`
}

// SparkApplicationTemplateList is a list of SparkApplicationTemplates.
//
// +kubebuilder:object:root=true
type SparkApplicationTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkApplicationTemplate `json:"items"`
}

// SparkApplicationSpec says what to run, and with which resources.
type SparkApplicationSpec struct {
	// Where the driver runs. It always runs in a pod of its own, so client gives a warning.
	// +kubebuilder:validation:Enum=cluster;client
	Mode string `json:"mode,omitempty"`
	// The jar or script to run, such as local:///stackable/spark/jobs/report.py or a URL.
	MainApplicationFile string `json:"mainApplicationFile,omitempty"`
	// The class to run, of a Java or Scala job.
	MainClass string `json:"mainClass,omitempty"`
	// The image with Spark, for the driver and the executors.
	// +optional
	SparkImage Image `json:"sparkImage,omitzero"`
	// An image whose folder /jobs is copied to /stackable/spark/jobs before Spark starts.
	Image string `json:"image,omitempty"`
	// The job's arguments. They are split into words as a shell would split them, and no shell runs them.
	// +listType=atomic
	Args []string `json:"args,omitempty"`
	// Spark properties. Each overrides the value that Stoker would set for its key.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// Environment variables for the driver and the executors. If a name is repeated, the last entry applies.
	// +listType=atomic
	Env []corev1.EnvVar `json:"env,omitempty"`
	// Volumes for the driver and the executors. If a name is repeated, the last entry applies.
	// +listType=atomic
	Volumes []runtime.RawExtension `json:"volumes,omitempty"`
	// The dependencies that are downloaded before the job starts.
	// +optional
	Deps Dependencies `json:"deps,omitzero"`
	// The S3 endpoint for the job's s3a:// paths.
	S3Connection *S3ConnectionOrReference `json:"s3connection,omitempty"`
	// Where the job writes its event log, for a SparkHistoryServer.
	LogFileDirectory *LogFileDirectory `json:"logFileDirectory,omitempty"`
	// Has no effect, because Stoker runs no Vector agent.
	VectorAggregatorConfigMapName string `json:"vectorAggregatorConfigMapName,omitempty"`
	// The driver's pod.
	// +optional
	Driver DriverSpec `json:"driver,omitzero"`
	// The executors' pods.
	// +optional
	Executor ExecutorSpec `json:"executor,omitzero"`
	// Stoker runs no spark-submit pod, so only config.retryOnFailureCount has an effect.
	// +optional
	Job SubmitterSpec `json:"job,omitzero"`
	// Annotations for the ServiceAccount that Stoker generates if the job names none, for example to attach a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// A stable name for the generated ServiceAccount, and further objects that the job's executors may use.
	// +optional
	GeneratedServiceAccount commonv1.GeneratedServiceAccount `json:"generatedServiceAccount,omitzero"`

	commonv1.JobSpec `json:",inline"`
}

// Dependencies lists what a job fetches.
type Dependencies struct {
	// Maven coordinates of jars.
	// +listType=atomic
	Packages []string `json:"packages,omitempty"`
	// Packages to exclude while resolving packages, as group:artifact.
	// +listType=atomic
	ExcludePackages []string `json:"excludePackages,omitempty"`
	// Further Maven repositories.
	// +listType=atomic
	Repositories []string `json:"repositories,omitempty"`
	// Python packages, which pip installs in each pod before Spark starts.
	// +listType=atomic
	Requirements []string `json:"requirements,omitempty"`
}

// DriverSpec describes the driver's pod.
type DriverSpec struct {
	// The pod's resources, placement, mounts and logging.
	// +optional
	Config JobRoleConfig `json:"config,omitzero"`

	Overrides `json:",inline"`
}

// ExecutorSpec describes the executors' pods.
type ExecutorSpec struct {
	DriverSpec `json:",inline"`

	// How many executors to run. The default is Spark's, which is 2.
	Replicas *int32 `json:"replicas,omitempty"`
}

// JobRoleConfig holds the settings of a job's driver or executors.
type JobRoleConfig struct {
	RoleConfig `json:",inline"`

	// The mounts of Spark's container.
	// +listType=atomic
	VolumeMounts []runtime.RawExtension `json:"volumeMounts,omitempty"`
}

// SubmitterSpec describes the spark-submit pod of Stackable's operator. Stoker runs no such pod.
type SubmitterSpec struct {
	// Only retryOnFailureCount has an effect.
	// +optional
	Config SubmitterConfig `json:"config,omitzero"`

	Overrides `json:",inline"`
}

// SubmitterConfig holds the settings of the spark-submit pod.
type SubmitterConfig struct {
	JobRoleConfig `json:",inline"`

	// How often a failed job is retried. The default is 0.
	RetryOnFailureCount *int32 `json:"retryOnFailureCount,omitempty"`
}

// SparkApplicationStatus is the observed state of a job.
type SparkApplicationStatus struct {
	// Pending, Running, Succeeded or Failed. The last two are final: a job that waits for a retry is Pending.
	Phase corev1.PodPhase `json:"phase,omitempty"`
	// The templates that the job was started from.
	// +listType=atomic
	ResolvedTemplateRef []TemplateReference `json:"resolvedTemplateRef,omitempty"`
	// The templates' settings for cleanup, retries and deadlines. This copy still applies if a template changes or is
	// deleted.
	Inherited *Inherited `json:"inherited,omitempty"`
	// The state of each executor, by pod name: all active executors, and the newest that have ended.
	ExecutorState map[string]string `json:"executorState,omitempty"`

	commonv1.JobStatus `json:",inline"`
}

// TemplateReference identifies a template.
type TemplateReference struct {
	// The template's name.
	Name string `json:"name"`
	// The template's UID.
	UID types.UID `json:"uid,omitempty"`
}

// Inherited holds the lifecycle settings that a job has from its templates.
type Inherited struct {
	commonv1.JobSpec `json:",inline"`

	// How often a failed job is retried.
	RetryOnFailureCount *int32 `json:"retryOnFailureCount,omitempty"`
}
