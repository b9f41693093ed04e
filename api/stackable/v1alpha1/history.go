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

	// The server to run. A change is rolled out.
	Spec SparkHistoryServerSpec `json:"spec"`
	// How the server is doing.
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
	// Spark properties. Each replaces what Stoker would have written under its key.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// It has no effect: Stoker runs no Vector agent.
	VectorAggregatorConfigMapName string `json:"vectorAggregatorConfigMapName,omitempty"`
	// Parts of objects, each merged into the one of its kind and name that Stoker makes.
	// +listType=atomic
	ObjectOverrides []runtime.RawExtension `json:"objectOverrides,omitempty"`
	// Annotations for the account that Stoker generates for pods that name none, such as that of a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
}

// HistoryNodes describes all pods of a server.
type HistoryNodes struct {
	HistoryRole `json:",inline"`

	// What the groups have together.
	// +optional
	RoleConfig HistoryRoleConfig `json:"roleConfig,omitzero"`
	// Each group is a StatefulSet. What it sets wins over the same beside roleGroups.
	RoleGroups map[string]HistoryGroup `json:"roleGroups"`
}

// HistoryRole describes some of those pods.
type HistoryRole struct {
	// Their resources, placement and logging.
	// +optional
	Config HistoryConfig `json:"config,omitzero"`

	Overrides `json:",inline"`
}

// HistoryGroup is one group of them.
type HistoryGroup struct {
	HistoryRole `json:",inline"`

	// How many pods it has. The default is 1.
	Replicas *int32 `json:"replicas,omitempty"`
}

// HistoryConfig holds their settings.
type HistoryConfig struct {
	RoleConfig `json:",inline"`

	// Has this group delete old logs. At most one pod of a server may.
	Cleaner *bool `json:"cleaner,omitempty"`
}

// HistoryRoleConfig holds what a server's groups have together.
type HistoryRoleConfig struct {
	Listener `json:",inline"`

	// How many pods a drain may take at once.
	// +optional
	PodDisruptionBudget DisruptionBudget `json:"podDisruptionBudget,omitzero"`
}

// Listener says how a server is reached.
type Listener struct {
	// The type of its Service: cluster-internal, the default, for ClusterIP; external-unstable for NodePort; external-stable for LoadBalancer.
	ListenerClass string `json:"listenerClass,omitempty"`
}

// DisruptionBudget describes a PodDisruptionBudget.
type DisruptionBudget struct {
	// The default is true.
	Enabled *bool `json:"enabled,omitempty"`
	// The default is 1.
	MaxUnavailable *int32 `json:"maxUnavailable,omitempty"`
}
