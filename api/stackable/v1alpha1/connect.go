package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkConnectServer is a Spark Connect server: a driver that stays up for its clients, and its executors.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sparkconnect,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=stackable"
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=.status.conditions[?(@.type=='Ready')].status
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.conditions[?(@.type=='Ready')].reason
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type SparkConnectServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The server to run. A change replaces its pod, except a change to clusterOperation, objectOverrides, listenerClass
	// or startDeadlineSeconds.
	Spec SparkConnectServerSpec `json:"spec"`
	// The observed state of the server.
	// +optional
	Status SparkConnectServerStatus `json:"status,omitzero"`
}

// SparkConnectServerList is a list of SparkConnectServers.
//
// +kubebuilder:object:root=true
type SparkConnectServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkConnectServer `json:"items"`
}

// SparkConnectServerSpec describes a server and its executors.
type SparkConnectServerSpec struct {
	// The image with Spark.
	Image Image `json:"image"`
	// Options of spark-submit, such as --packages. They are split into words as a shell would split them.
	// +listType=atomic
	Args []string `json:"args,omitempty"`
	// The server's pod.
	// +optional
	Server ConnectServer `json:"server,omitzero"`
	// The executors' pods.
	// +optional
	Executor ConnectRole `json:"executor,omitzero"`
	// The storage that the server can reach.
	// +optional
	Connectors Connectors `json:"connectors,omitzero"`
	// Stops the server, or pauses its reconciliation.
	// +optional
	ClusterOperation ClusterOperation `json:"clusterOperation,omitzero"`
	// Partial objects. Each is merged into the generated Service of the same name.
	// +listType=atomic
	ObjectOverrides []runtime.RawExtension `json:"objectOverrides,omitempty"`
	// Has no effect, because Stoker runs no Vector agent.
	VectorAggregatorConfigMapName string `json:"vectorAggregatorConfigMapName,omitempty"`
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

// ConnectRole describes the pods of one role.
type ConnectRole struct {
	// The pods' resources, placement and logging.
	// +optional
	Config RoleConfig `json:"config,omitzero"`

	Overrides `json:",inline"`
}

// ConnectServer describes the server's pod.
type ConnectServer struct {
	ConnectRole `json:",inline"`

	// How clients reach the server.
	// +optional
	RoleConfig Listener `json:"roleConfig,omitzero"`
}

// Connectors lists the storage that a server can reach.
type Connectors struct {
	// The S3 endpoint for the buckets that s3buckets does not list.
	S3Connection *S3ConnectionOrReference `json:"s3connection,omitempty"`
	// Buckets that have endpoints of their own.
	// +listType=atomic
	S3Buckets []S3BucketOrReference `json:"s3buckets,omitempty"`
}

// ClusterOperation stops or pauses a server.
type ClusterOperation struct {
	// While true, the server has no pods.
	Stopped bool `json:"stopped,omitempty"`
	// While true, a running server is neither replaced nor stopped.
	ReconciliationPaused bool `json:"reconciliationPaused,omitempty"`
}

// SparkConnectServerStatus is the observed state of a server. Its conditions also have Available, Progressing,
// Degraded, ReconciliationPaused and Stopped.
type SparkConnectServerStatus struct {
	// The state of each executor, by pod name: all active executors, and the newest that have ended.
	ExecutorState map[string]string `json:"executorState,omitempty"`
	// The name of the Service for clients.
	ServiceName string `json:"serviceName,omitempty"`
	// The address of the server's pod.
	PodIP string `json:"podIp,omitempty"`

	commonv1.JobStatus `json:",inline"`
}

// The types of condition that tools for this API know.
const (
	ConditionAvailable   = "Available"
	ConditionProgressing = "Progressing"
	ConditionDegraded    = "Degraded"
	ConditionPaused      = "ReconciliationPaused"
	ConditionStopped     = "Stopped"
)
