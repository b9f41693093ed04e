package v1beta1

import (
	"bytes"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// FlinkDeployment is a Flink cluster that runs one job, or a session cluster that FlinkSessionJobs run on.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.taskManager.replicas,statuspath=.status.taskManager.replicas,selectorpath=.status.taskManager.labelSelector
// +kubebuilder:resource:shortName=flinkdep,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=flink"
// +kubebuilder:printcolumn:name="Job Status",type=string,JSONPath=.status.jobStatus.state
// +kubebuilder:printcolumn:name="Lifecycle State",type=string,JSONPath=.status.lifecycleState
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.lifecycle.reason,priority=1
type FlinkDeployment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run. Most changes cause an upgrade, and job.upgradeMode says which state the upgrade keeps.
	// +optional
	Spec FlinkDeploymentSpec `json:"spec,omitzero"`
	// The observed state of the cluster and its job.
	// +optional
	Status FlinkDeploymentStatus `json:"status,omitzero"`
}

// FlinkDeploymentList is a list of FlinkDeployments.
//
// +kubebuilder:object:root=true
type FlinkDeploymentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FlinkDeployment `json:"items"`
}

// FlinkDeploymentSpec describes a Flink cluster. It is an application cluster if job is set, and otherwise a session
// cluster.
type FlinkDeploymentSpec struct {
	// The image of the JobManager and the TaskManagers.
	Image string `json:"image,omitempty"`
	// Always, IfNotPresent or Never. The default is IfNotPresent.
	ImagePullPolicy string `json:"imagePullPolicy,omitempty"`
	// The ServiceAccount of the pods. If unset, Stoker generates one that may manage only this cluster's TaskManagers
	// and HA data.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// Annotations for the generated ServiceAccount, for example to attach a cloud role. An administrator decides which
	// are allowed.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// The version of Flink in the image, such as v1_20 or v2_1.
	FlinkVersion string `json:"flinkVersion,omitempty"`
	// In native mode, the default, the JobManager creates its TaskManagers. In standalone mode they are a Deployment.
	Mode string `json:"mode,omitempty"`
	// Flink's options, with dotted or nested keys. A typed field overrides the equivalent option, and null means unset.
	FlinkConfiguration *runtime.RawExtension `json:"flinkConfiguration,omitempty"`
	// The text of log4j-console.properties, of logback-console.xml or of both, in place of the default.
	LogConfiguration map[string]string `json:"logConfiguration,omitempty"`
	// Changing this value restarts the cluster, as an upgrade does.
	RestartNonce *int64 `json:"restartNonce,omitempty"`
	// The pod template for the JobManager and the TaskManagers. Flink runs in the container flink-main-container.
	PodTemplate *runtime.RawExtension `json:"podTemplate,omitempty"`
	// An Ingress for the REST API and the web UI.
	Ingress *IngressSpec `json:"ingress,omitempty"`
	// The JobManager's pods.
	// +optional
	JobManager RoleSpec `json:"jobManager,omitzero"`
	// The TaskManagers' pods.
	// +optional
	TaskManager RoleSpec `json:"taskManager,omitzero"`
	// The job to run. Leave it out for a session cluster.
	Job *JobSpec `json:"job,omitempty"`

	CommonSpec `json:",inline"`
}

// The values of a FlinkDeployment's mode.
const (
	ModeNative     = "native"
	ModeStandalone = "standalone"
)

// RoleSpec describes the JobManager pods or the TaskManager pods.
type RoleSpec struct {
	// The number of pods. More than one JobManager needs HA. For TaskManagers, this overrides the job's parallelism.
	Replicas *int32 `json:"replicas,omitempty"`
	// The size of each pod, in the older form. It is ignored if resources is set.
	// +optional
	Resource Resource `json:"resource,omitzero"`
	// The size of each pod. Flink's process gets the requested memory.
	// +optional
	Resources Resources `json:"resources,omitzero"`
	// A pod template that is merged over spec.podTemplate. Lists merge by position, unless
	// kubernetes.operator.pod-template.merge-arrays-by-name is true.
	PodTemplate *runtime.RawExtension `json:"podTemplate,omitempty"`
}

// Resource is the size of a pod.
type Resource struct {
	// The number of cores, such as 0.5.
	CPU *float64 `json:"cpu,omitempty"`
	// The memory of the whole process. 2048m, 2g and 2Gi are the same.
	Memory string `json:"memory,omitempty"`
	// Scratch space, as a Kubernetes quantity.
	EphemeralStorage string `json:"ephemeralStorage,omitempty"`
}

// Resources is the size of a pod, in the form of a container's resources.
type Resources struct {
	// The container's requests, by resource name.
	Requests map[corev1.ResourceName]RawQuantity `json:"requests,omitempty"`
	// The container's limits, by resource name.
	Limits map[corev1.ResourceName]RawQuantity `json:"limits,omitempty"`
	// The pod's resource claims that Flink's container uses.
	Claims []corev1.ResourceClaim `json:"claims,omitempty"`
}

// RawQuantity is a quantity exactly as it was written. A Kubernetes Quantity would read 2000m as two bytes, whereas for
// Flink's memory it means 2000 MiB.
//
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Type=""
type RawQuantity string

// UnmarshalJSON accepts a JSON string or a JSON number.
func (a *RawQuantity) UnmarshalJSON(raw []byte) error {
	var number json.Number
	if !bytes.HasPrefix(raw, []byte(`"`)) && json.Unmarshal(raw, &number) == nil {
		*a = RawQuantity(number)
		return nil
	}
	return json.Unmarshal(raw, (*string)(a))
}

// IngressSpec describes an Ingress.
type IngressSpec struct {
	// The host and the path, in which {{name}} and {{namespace}} are filled in. Either may be left out.
	Template string `json:"template,omitempty"`
	// The Ingress's class.
	ClassName string `json:"className,omitempty"`
	// The Ingress's annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The Ingress's labels.
	Labels map[string]string `json:"labels,omitempty"`
	// The Ingress's TLS settings.
	TLS []networkingv1.IngressTLS `json:"tls,omitempty"`
}
