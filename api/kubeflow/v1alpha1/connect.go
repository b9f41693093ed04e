package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
)

// SparkConnect is a Spark Connect server: a driver that stays up for its clients, and its executors.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sparkconn,categories=stoker
// +kubebuilder:metadata:annotations="api-approved.kubernetes.io=https://github.com/kubeflow/spark-operator/pull/1298"
// +kubebuilder:metadata:annotations="stoker.dev/api=kubeflow"
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=.status.state
// +kubebuilder:printcolumn:name=PodName,type=string,JSONPath=.status.server.podName
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.lifecycle.reason,priority=1
type SparkConnect struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The server to run. A change replaces its pod, except a change to server.service or startDeadlineSeconds.
	Spec SparkConnectSpec `json:"spec"`
	// The observed state of the server.
	// +optional
	Status SparkConnectStatus `json:"status,omitzero"`
}

// SparkConnectList is a list of SparkConnects.
//
// +kubebuilder:object:root=true
type SparkConnectList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkConnect `json:"items"`
}

// SparkConnectSpec describes a server and its executors.
type SparkConnectSpec struct {
	// The version of Spark in the image, such as 4.1.2.
	SparkVersion string `json:"sparkVersion,omitempty"`
	// The image of the server and the executors, unless their template names one.
	Image string `json:"image,omitempty"`
	// Spark properties. A typed field overrides the equivalent property.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// Hadoop properties. The prefix spark.hadoop. is added to each key that lacks it.
	HadoopConf map[string]string `json:"hadoopConf,omitempty"`
	// The dependencies that the server downloads when it starts.
	// +optional
	Deps v1beta2.Dependencies `json:"deps,omitzero"`
	// The server's pod and Service.
	// +optional
	Server ServerSpec `json:"server,omitzero"`
	// The executor pods.
	// +optional
	Executor ExecutorSpec `json:"executor,omitzero"`
	// Lets Spark add and remove executors as the load changes.
	DynamicAllocation *v1beta2.DynamicAllocation `json:"dynamicAllocation,omitempty"`
	// Annotations for the ServiceAccount that Stoker generates if the server names none, for example to attach a cloud
	// role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// A stable name for the generated ServiceAccount, and further objects that the job's executors may use.
	// +optional
	GeneratedServiceAccount commonv1.GeneratedServiceAccount `json:"generatedServiceAccount,omitzero"`
	// Replaces the server's pod if Spark has not started within this many seconds.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 600"
	StartDeadlineSeconds *int64 `json:"startDeadlineSeconds,omitempty"`
}

// RoleSpec holds what the server and the executors have in common.
type RoleSpec struct {
	// The number of cores that Spark uses. The default is 1.
	// +kubebuilder:validation:Minimum=1
	Cores *int32 `json:"cores,omitempty"`
	// The CPU request of each pod, such as 500m. The default is the value of cores.
	CoreRequest *resource.Quantity `json:"coreRequest,omitempty"`
	// The CPU limit of each pod.
	CoreLimit *resource.Quantity `json:"coreLimit,omitempty"`
	// The GPUs of each pod, under a name such as nvidia.com/gpu. Spark also needs a script that finds them.
	GPU *v1beta2.GPUSpec `json:"gpu,omitempty"`
	// The JVM's heap, such as 512m or 4g. The default is 1g.
	Memory string `json:"memory,omitempty"`
	// A pod template to start from.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Template *runtime.RawExtension `json:"template,omitempty"`
}

// ServerSpec describes the server.
type ServerSpec struct {
	RoleSpec `json:",inline"`

	// A template for the server's Service. Stoker sets its ports, and adds to its selector.
	Service *corev1.Service `json:"service,omitempty"`
}

// ExecutorSpec describes the executors.
type ExecutorSpec struct {
	RoleSpec `json:",inline"`

	// How many executors to run. The default is Spark's, which is 2.
	// +kubebuilder:validation:Minimum=0
	Instances *int32 `json:"instances,omitempty"`
}

// SparkConnectStatus is the observed state of a server.
type SparkConnectStatus struct {
	// Provisioning until a pod runs; then Ready if it accepts connections, or else NotReady; Failed while the spec is
	// invalid.
	State State `json:"state,omitempty"`
	// Where to find the server.
	// +optional
	Server ServerStatus `json:"server,omitzero"`
	// How many executors are pending and running, and how many have succeeded and failed.
	Executors map[string]int32 `json:"executors,omitempty"`
	// The state of each executor, by pod name: all active executors, and the newest that have ended.
	ExecutorState map[string]v1beta2.ExecutorState `json:"executorState,omitempty"`
	// When the first attempt since the last edit began.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// When a condition last changed.
	LastUpdateTime *metav1.Time `json:"lastUpdateTime,omitempty"`

	commonv1.JobStatus `json:",inline"`
}

// ServerStatus says where a server is.
type ServerStatus struct {
	// The name of the server's pod.
	PodName string `json:"podName,omitempty"`
	// The IP address of the server's pod.
	PodIP string `json:"podIp,omitempty"`
	// The name of the server's Service.
	ServiceName string `json:"serviceName,omitempty"`
}

// State is the state of a server.
type State string

// The states of a server.
const (
	StateProvisioning State = "Provisioning"
	StateReady        State = "Ready"
	StateNotReady     State = "NotReady"
	StateFailed       State = "Failed"
)

// ConditionServerPodReady mirrors the condition Ready, under the name that existing tools for this API expect.
const ConditionServerPodReady = "ServerPodReady"
