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

	// The server to run. A change replaces its pod, but for one to clusterOperation, objectOverrides, listenerClass or startDeadlineSeconds.
	Spec SparkConnectServerSpec `json:"spec"`
	// How the server is doing.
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
	// Stops the server, or holds back edits.
	// +optional
	ClusterOperation ClusterOperation `json:"clusterOperation,omitzero"`
	// Parts of objects, each merged into the Service of its name that Stoker makes.
	// +listType=atomic
	ObjectOverrides []runtime.RawExtension `json:"objectOverrides,omitempty"`
	// It has no effect: Stoker runs no Vector agent.
	VectorAggregatorConfigMapName string `json:"vectorAggregatorConfigMapName,omitempty"`
	// Annotations for the account that Stoker generates for a server that names none, such as that of a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// Replaces a server whose Spark has not started that many seconds after its attempt began.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 600"
	StartDeadlineSeconds *int64 `json:"startDeadlineSeconds,omitempty"`
}

// ConnectRole describes the pods of one role.
type ConnectRole struct {
	// Their resources, placement and logging.
	// +optional
	Config RoleConfig `json:"config,omitzero"`

	Overrides `json:",inline"`
}

// ConnectServer describes the server's pod.
type ConnectServer struct {
	ConnectRole `json:",inline"`

	// How it is reached.
	// +optional
	RoleConfig Listener `json:"roleConfig,omitzero"`
}

// Connectors lists storage.
type Connectors struct {
	// The S3 endpoint for all other buckets.
	S3Connection *S3ConnectionOrReference `json:"s3connection,omitempty"`
	// Buckets that have endpoints of their own.
	// +listType=atomic
	S3Buckets []S3BucketOrReference `json:"s3buckets,omitempty"`
}

// ClusterOperation holds the switches of a server.
type ClusterOperation struct {
	// While true, the server has no pods.
	Stopped bool `json:"stopped,omitempty"`
	// While true, a server that runs is neither replaced nor stopped.
	ReconciliationPaused bool `json:"reconciliationPaused,omitempty"`
}

// SparkConnectServerStatus says how a server is doing. Its conditions also have Available, Progressing, Degraded,
// ReconciliationPaused and Stopped.
type SparkConnectServerStatus struct {
	// The state of each executor, by pod name: all live ones, and the newest of those that have ended.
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
