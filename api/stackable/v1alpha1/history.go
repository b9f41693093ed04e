package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkHistoryServer shows the UIs of jobs that have written event logs.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sparkhist;sparkhistory;shs,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=stackable"
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=.status.conditions[?(@.type=='Ready')].status
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.conditions[?(@.type=='Ready')].reason
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type SparkHistoryServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The server to run. A change is rolled out to its pods.
	Spec SparkHistoryServerSpec `json:"spec"`
	// The observed state of the server.
	// +optional
	Status commonv1.ServerStatus `json:"status,omitzero"`
}

// SparkHistoryServerList is a list of SparkHistoryServers.
//
// +kubebuilder:object:root=true
type SparkHistoryServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkHistoryServer `json:"items"`
}

// SparkHistoryServerSpec describes a history server.
type SparkHistoryServerSpec struct {
	// The image with Spark.
	Image Image `json:"image"`
	// Where the event logs are.
	LogFileDirectory LogFileDirectory `json:"logFileDirectory"`
	// The server's pods.
	Nodes HistoryNodes `json:"nodes"`
	// Spark properties. Each overrides the value that Stoker would set for its key.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// Has no effect, because Stoker runs no Vector agent.
	VectorAggregatorConfigMapName string `json:"vectorAggregatorConfigMapName,omitempty"`
	// Partial objects. Each is merged into the generated object of the same kind and name.
	// +listType=atomic
	ObjectOverrides []runtime.RawExtension `json:"objectOverrides,omitempty"`
	// Annotations for the ServiceAccount that Stoker generates if the pods name none, for example to attach a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
}

// HistoryNodes describes all pods of a server.
type HistoryNodes struct {
	HistoryRole `json:",inline"`

	// Settings for the server as a whole.
	// +optional
	RoleConfig HistoryRoleConfig `json:"roleConfig,omitzero"`
	// The groups of pods, each of which is a StatefulSet. A group's settings override those directly under nodes.
	RoleGroups map[string]HistoryGroup `json:"roleGroups"`
}

// HistoryRole holds the settings for history server pods, either for all groups or for one.
type HistoryRole struct {
	// The pods' resources, placement and logging.
	// +optional
	Config HistoryConfig `json:"config,omitzero"`

	Overrides `json:",inline"`
}

// HistoryGroup is one group of history server pods.
type HistoryGroup struct {
	HistoryRole `json:",inline"`

	// The number of pods in the group. The default is 1.
	Replicas *int32 `json:"replicas,omitempty"`
}

// HistoryConfig holds the configuration of history server pods.
type HistoryConfig struct {
	RoleConfig `json:",inline"`

	// Makes this group delete old event logs. At most one pod of a server may do so.
	Cleaner *bool `json:"cleaner,omitempty"`
}

// HistoryRoleConfig holds the settings for a history server as a whole.
type HistoryRoleConfig struct {
	Listener `json:",inline"`

	// Limits how many pods a node drain may evict at once.
	// +optional
	PodDisruptionBudget DisruptionBudget `json:"podDisruptionBudget,omitzero"`
}

// Listener says how a server is reached.
type Listener struct {
	// The type of the server's Service: cluster-internal (the default) for ClusterIP, external-unstable for NodePort,
	// or external-stable for LoadBalancer.
	ListenerClass string `json:"listenerClass,omitempty"`
}

// DisruptionBudget describes a PodDisruptionBudget.
type DisruptionBudget struct {
	// Whether Stoker creates a PodDisruptionBudget. The default is true.
	Enabled *bool `json:"enabled,omitempty"`
	// How many pods may be unavailable. The default is 1.
	MaxUnavailable *int32 `json:"maxUnavailable,omitempty"`
}
