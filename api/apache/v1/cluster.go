package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// SparkCluster is a standalone Spark cluster: a master and its workers.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sparkcluster,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=apache"
// +kubebuilder:printcolumn:name="Current State",type=string,JSONPath=.status.currentState.currentStateSummary
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.conditions[?(@.type=='Ready')].reason,priority=1
type SparkCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The cluster to run. A change is rolled out.
	// +optional
	Spec SparkClusterSpec `json:"spec"`
	// How the cluster is doing.
	// +optional
	Status SparkClusterStatus `json:"status,omitzero"`
}

// SparkClusterList is a list of SparkClusters.
//
// +kubebuilder:object:root=true
type SparkClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkCluster `json:"items"`
}

// SparkClusterSpec describes a master and its workers.
type SparkClusterSpec struct {
	// The versions in the image.
	RuntimeVersions RuntimeVersions `json:"runtimeVersions"`
	// How many workers there are.
	ClusterTolerations ClusterTolerations `json:"clusterTolerations"`
	// Spark properties for the master and the workers. spark.kubernetes.container.image names their image.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// The master's objects.
	// +optional
	MasterSpec DaemonSpec `json:"masterSpec,omitzero"`
	// The workers' objects.
	// +optional
	WorkerSpec WorkerSpec `json:"workerSpec,omitzero"`
	// While true, the cluster has no objects.
	Suspend bool `json:"suspend,omitempty"`
	// Annotations for the account that Stoker generates for pods that name none, such as that of a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
}

// ClusterTolerations sizes a cluster.
type ClusterTolerations struct {
	// The numbers of workers.
	InstanceConfig WorkerCounts `json:"instanceConfig"`
}

// WorkerCounts says how many workers there are.
type WorkerCounts struct {
	// How many to start with.
	InitWorkers int32 `json:"initWorkers"`
	// The fewest. With 1 or more, the workers get a disruption budget.
	MinWorkers int32 `json:"minWorkers"`
	// The most. Above minWorkers, the workers get an autoscaler.
	MaxWorkers int32 `json:"maxWorkers"`
}

// DaemonSpec holds what the objects of a master, or of workers, start from.
type DaemonSpec struct {
	// The labels and annotations of the StatefulSet.
	StatefulSetMetadata *runtime.RawExtension `json:"statefulSetMetadata,omitempty"`
	// A StatefulSetSpec. Its container named master, or worker, runs Spark.
	StatefulSetSpec *runtime.RawExtension `json:"statefulSetSpec,omitempty"`
	// The labels and annotations of the Service.
	ServiceMetadata *runtime.RawExtension `json:"serviceMetadata,omitempty"`
	// A ServiceSpec. The Service is always headless.
	ServiceSpec *runtime.RawExtension `json:"serviceSpec,omitempty"`
}

// WorkerSpec holds what the workers' objects start from.
type WorkerSpec struct {
	DaemonSpec `json:",inline"`

	// A HorizontalPodAutoscalerSpec, for its metrics and behavior. By default the workers aim at 30% of the CPU that they request.
	HorizontalPodAutoscalerSpec *runtime.RawExtension `json:"horizontalPodAutoscalerSpec,omitempty"`
}
