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

	// The cluster to run. A change is rolled out to its pods.
	// +optional
	Spec SparkClusterSpec `json:"spec"`
	// The observed state of the cluster.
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
	// The size of the cluster.
	ClusterTolerations ClusterTolerations `json:"clusterTolerations"`
	// Spark properties for the master and the workers. spark.kubernetes.container.image names their image.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// The master's StatefulSet and Service.
	// +optional
	MasterSpec DaemonSpec `json:"masterSpec,omitzero"`
	// The workers' StatefulSet, Service and HorizontalPodAutoscaler.
	// +optional
	WorkerSpec WorkerSpec `json:"workerSpec,omitzero"`
	// While true, Stoker deletes the cluster's objects and creates none.
	Suspend bool `json:"suspend,omitempty"`
	// Annotations for the ServiceAccount that Stoker generates if the pods name none, for example to attach a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
}

// ClusterTolerations sizes a cluster.
type ClusterTolerations struct {
	// The initial, minimum and maximum number of workers.
	InstanceConfig WorkerCounts `json:"instanceConfig"`
}

// WorkerCounts says how many workers there are.
type WorkerCounts struct {
	// The initial number of workers.
	InitWorkers int32 `json:"initWorkers"`
	// The minimum number of workers. If it is 1 or more, the workers get a PodDisruptionBudget.
	MinWorkers int32 `json:"minWorkers"`
	// The maximum number of workers. If it exceeds minWorkers, the workers get a HorizontalPodAutoscaler.
	MaxWorkers int32 `json:"maxWorkers"`
}

// DaemonSpec holds the templates for the StatefulSet and the Service of the master or the workers.
type DaemonSpec struct {
	// The labels and annotations of the StatefulSet.
	StatefulSetMetadata *runtime.RawExtension `json:"statefulSetMetadata,omitempty"`
	// A StatefulSetSpec. Spark runs in the container named master or worker.
	StatefulSetSpec *runtime.RawExtension `json:"statefulSetSpec,omitempty"`
	// The labels and annotations of the Service.
	ServiceMetadata *runtime.RawExtension `json:"serviceMetadata,omitempty"`
	// A ServiceSpec. The Service is always headless.
	ServiceSpec *runtime.RawExtension `json:"serviceSpec,omitempty"`
}

// WorkerSpec holds the templates for the workers' objects.
type WorkerSpec struct {
	DaemonSpec `json:",inline"`

	// A HorizontalPodAutoscalerSpec, for its metrics and behavior. By default the workers aim at 30% of the CPU that
	// they request.
	HorizontalPodAutoscalerSpec *runtime.RawExtension `json:"horizontalPodAutoscalerSpec,omitempty"`
}
