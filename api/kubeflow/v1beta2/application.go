package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkApplication is one Spark job: a driver pod, and the executors that the driver starts.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sparkapp,categories=stoker
// +kubebuilder:metadata:annotations="api-approved.kubernetes.io=https://github.com/kubeflow/spark-operator/pull/1298"
// +kubebuilder:metadata:annotations="stoker.dev/api=kubeflow"
// +kubebuilder:printcolumn:name=Suspend,type=boolean,JSONPath=.spec.suspend
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=.status.applicationState.state
// +kubebuilder:printcolumn:name=Attempts,type=string,JSONPath=.status.executionAttempts
// +kubebuilder:printcolumn:name=Start,type=string,JSONPath=.status.lastSubmissionAttemptTime
// +kubebuilder:printcolumn:name=Finish,type=string,JSONPath=.status.terminationTime
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.lifecycle.reason,priority=1
type SparkApplication struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run. A change runs the job again, but for one to suspend, timeToLiveSeconds, cleanup, failurePolicy or a deadline.
	Spec SparkApplicationSpec `json:"spec"`
	// How the job is doing.
	// +optional
	Status SparkApplicationStatus `json:"status,omitzero"`
}

// ManagedByOperator is the value of managedBy that means the same as none.
const ManagedByOperator = "sparkoperator.k8s.io/spark-operator"

// SparkApplicationList is a list of SparkApplications.
//
// +kubebuilder:object:root=true
type SparkApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkApplication `json:"items"`
}

// SparkApplicationSpec says what to run, on what, and what to do when it ends.
type SparkApplicationSpec struct {
	// The job's language. As in Spark, the main file's extension decides; a mismatch gives a warning.
	// +kubebuilder:validation:Enum=Java;Python;Scala;R
	Type string `json:"type,omitempty"`
	// The version of Spark in the image, such as 3.5.5. The driver is built as that version would build it.
	SparkVersion string `json:"sparkVersion,omitempty"`
	// Where the driver runs. It always runs in a pod of its own, so client gives a warning.
	// +kubebuilder:validation:Enum=cluster;client
	// +kubebuilder:default=cluster
	Mode string `json:"mode,omitempty"`
	// While true, the job has no pods. Setting it stops a running job; clearing it starts the job afresh.
	Suspend *bool `json:"suspend,omitempty"`
	// Who runs the job. Stoker begins none that names anyone but sparkoperator.k8s.io/spark-operator, such as kueue.x-k8s.io/multikueue.
	ManagedBy string `json:"managedBy,omitempty"`
	// The user that the job acts as towards Hadoop services.
	ProxyUser string `json:"proxyUser,omitempty"`
	// The image of the driver and the executors, unless a role names its own.
	Image string `json:"image,omitempty"`
	// Always, IfNotPresent or Never. The default is IfNotPresent.
	ImagePullPolicy string `json:"imagePullPolicy,omitempty"`
	// The names of the Secrets to pull the images with.
	ImagePullSecrets []string `json:"imagePullSecrets,omitempty"`
	// The class whose main method starts a Java or Scala job.
	MainClass string `json:"mainClass,omitempty"`
	// The jar or script to run: local:///path for one in the image or on a mount, or a URL that the driver fetches.
	MainApplicationFile string `json:"mainApplicationFile"`
	// The job's own arguments, passed on as they are.
	Arguments []string `json:"arguments,omitempty"`
	// Spark properties. A typed field of driver or executor wins over the property that it stands for.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// Hadoop properties. Each reaches Spark with spark.hadoop. before its key.
	HadoopConf map[string]string `json:"hadoopConf,omitempty"`
	// A ConfigMap that becomes SPARK_CONF_DIR in both roles, for files such as log4j2.properties. Its spark-defaults.conf lies under sparkConf.
	SparkConfigMap string `json:"sparkConfigMap,omitempty"`
	// A ConfigMap that becomes HADOOP_CONF_DIR in both roles.
	HadoopConfigMap string `json:"hadoopConfigMap,omitempty"`
	// Volumes that the roles may mount. A pod gets those that one of its containers mounts.
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// Annotations for the account that Stoker generates for a job that names none, such as that of a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// The driver pod.
	// +optional
	Driver DriverSpec `json:"driver,omitzero"`
	// The executor pods.
	// +optional
	Executor ExecutorSpec `json:"executor,omitzero"`
	// What the job needs besides its main file. The driver fetches these.
	// +optional
	Deps Dependencies `json:"deps,omitzero"`
	// Whether and when the job runs again after it ends.
	// +optional
	RestartPolicy RestartPolicy `json:"restartPolicy,omitzero"`
	// Has no effect. Use restartPolicy.onFailureRetries.
	FailureRetries *int32 `json:"failureRetries,omitempty"`
	// Has no effect. Use restartPolicy.onFailureRetryInterval.
	RetryInterval *int64 `json:"retryInterval,omitempty"`
	// Node labels that both roles require. A role's own nodeSelector wins, key by key.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// The major version of Python. Spark 3.1 and later run Python 3 only.
	// +kubebuilder:validation:Enum="2";"3"
	PythonVersion string `json:"pythonVersion,omitempty"`
	// The share of the heap that is added to each pod for other memory: by default 0.1, or 0.4 for Python and R.
	MemoryOverheadFactor string `json:"memoryOverheadFactor,omitempty"`
	// Export of Spark's metrics to Prometheus.
	Monitoring *MonitoringSpec `json:"monitoring,omitempty"`
	// The scheduler of both roles, which starts the job only when all its pods fit: volcano, yunikorn or one with the
	// coscheduling plugin. It wins over their schedulerName.
	BatchScheduler string `json:"batchScheduler,omitempty"`
	// Settings for the batch scheduler.
	BatchSchedulerOptions *BatchSchedulerOptions `json:"batchSchedulerOptions,omitempty"`
	// Deletes this resource that many seconds after the job has ended for good. Unset means never.
	TimeToLiveSeconds *int64 `json:"timeToLiveSeconds,omitempty"`
	// The Service and Ingress of the Spark UI.
	SparkUIOptions *SparkUIOptions `json:"sparkUIOptions,omitempty"`
	// Further ports of the driver to expose, each by a Service and an Ingress.
	DriverIngressOptions []DriverIngressOptions `json:"driverIngressOptions,omitempty"`
	// Lets Spark add and remove executors as the load changes.
	DynamicAllocation *DynamicAllocation `json:"dynamicAllocation,omitempty"`
	// Asks for a PodDisruptionBudget that guards the driver against eviction.
	DriverPodDisruptionBudget *bool `json:"driverPodDisruptionBudget,omitempty"`

	commonv1.JobSpec `json:",inline"`
}

// Dependencies lists what a job needs besides its main file.
type Dependencies struct {
	// Jars for the class path of both roles.
	Jars []string `json:"jars,omitempty"`
	// Files for the working directory of both roles.
	Files []string `json:"files,omitempty"`
	// Python modules and zip files for the PYTHONPATH.
	PyFiles []string `json:"pyFiles,omitempty"`
	// Archives to unpack in the working directory; #name after one names its folder.
	Archives []string `json:"archives,omitempty"`
	// Maven packages, as group:artifact:version.
	Packages []string `json:"packages,omitempty"`
	// Packages to leave out while resolving those, as group:artifact.
	ExcludePackages []string `json:"excludePackages,omitempty"`
	// Further Maven repositories to look in.
	Repositories []string `json:"repositories,omitempty"`
}

// RestartPolicy says whether and when a job runs again.
type RestartPolicy struct {
	// Never (the default), OnFailure within the limits below, or Always, after success too and without limit.
	// +kubebuilder:validation:Enum=Never;Always;OnFailure
	Type RestartPolicyType `json:"type,omitempty"`
	// How often a failed driver is retried under OnFailure. Unset means not at all.
	// +kubebuilder:validation:Minimum=0
	OnFailureRetries *int32 `json:"onFailureRetries,omitempty"`
	// Seconds from the start of a failed attempt to the next, times the failures in a row. The default is 5.
	// +kubebuilder:validation:Minimum=1
	OnFailureRetryInterval *int64 `json:"onFailureRetryInterval,omitempty"`
	// How often a driver pod that the cluster refused is retried under OnFailure. Unset means not at all.
	// +kubebuilder:validation:Minimum=0
	OnSubmissionFailureRetries *int32 `json:"onSubmissionFailureRetries,omitempty"`
	// As onFailureRetryInterval, after the cluster refused the driver pod.
	// +kubebuilder:validation:Minimum=1
	OnSubmissionFailureRetryInterval *int64 `json:"onSubmissionFailureRetryInterval,omitempty"`
}

// RestartPolicyType is the kind of a restart policy.
type RestartPolicyType string

// The kinds of restart policy.
const (
	RestartNever     RestartPolicyType = "Never"
	RestartOnFailure RestartPolicyType = "OnFailure"
	RestartAlways    RestartPolicyType = "Always"
)

// DynamicAllocation sets Spark's spark.dynamicAllocation properties.
type DynamicAllocation struct {
	// Switches dynamic allocation on. The other fields count only then.
	Enabled bool `json:"enabled,omitempty"`
	// Executors to start with.
	InitialExecutors *int32 `json:"initialExecutors,omitempty"`
	// The fewest executors to keep.
	MinExecutors *int32 `json:"minExecutors,omitempty"`
	// The most executors to run.
	MaxExecutors *int32 `json:"maxExecutors,omitempty"`
	// Keeps an idle executor while it holds shuffle data that is still needed. The default is true.
	ShuffleTrackingEnabled *bool `json:"shuffleTrackingEnabled,omitempty"`
	// Milliseconds after which such an executor is removed all the same.
	ShuffleTrackingTimeout *int64 `json:"shuffleTrackingTimeout,omitempty"`
}

// BatchSchedulerOptions holds settings for a gang scheduler.
type BatchSchedulerOptions struct {
	// The scheduler's queue to wait in.
	Queue string `json:"queue,omitempty"`
	// The priority class of the pod group.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// What must be free before the job starts, in place of the sum over its pods.
	Resources corev1.ResourceList `json:"resources,omitempty"`
}
