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

	// What to run. Most changes are an upgrade, which keeps the state that job.upgradeMode says.
	// +optional
	Spec FlinkDeploymentSpec `json:"spec,omitzero"`
	// How the cluster and its job are doing.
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

// FlinkDeploymentSpec is a Flink cluster: for one job if it has one, and else for a session.
type FlinkDeploymentSpec struct {
	// The image of the JobManager and the TaskManagers.
	Image string `json:"image,omitempty"`
	// Always, IfNotPresent or Never. The default is IfNotPresent.
	ImagePullPolicy string `json:"imagePullPolicy,omitempty"`
	// The account of the pods. Without one, the cluster gets its own, which may manage only its own TaskManagers and HA data.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// Annotations for the cluster's own account, such as its cloud role. An administrator says which are allowed.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// The version of Flink in the image, such as v1_20 or v2_1.
	FlinkVersion string `json:"flinkVersion,omitempty"`
	// In native mode, the default, the JobManager creates its TaskManagers. In standalone mode they are a Deployment.
	Mode string `json:"mode,omitempty"`
	// Flink's options, by dotted key or nested. A typed field wins over the option that it stands for, and null means unset.
	FlinkConfiguration *runtime.RawExtension `json:"flinkConfiguration,omitempty"`
	// The text of log4j-console.properties, of logback-console.xml or of both, in place of the default.
	LogConfiguration map[string]string `json:"logConfiguration,omitempty"`
	// A new value restarts the cluster, as an upgrade does.
	RestartNonce *int64 `json:"restartNonce,omitempty"`
	// The pod that both roles start from. Flink runs in its container flink-main-container.
	PodTemplate *runtime.RawExtension `json:"podTemplate,omitempty"`
	// An Ingress for the REST API and the web UI.
	Ingress *IngressSpec `json:"ingress,omitempty"`
	// The JobManager's pods.
	// +optional
	JobManager RoleSpec `json:"jobManager,omitzero"`
	// The TaskManagers' pods.
	// +optional
	TaskManager RoleSpec `json:"taskManager,omitzero"`
	// The job that the cluster exists for.
	Job *JobSpec `json:"job,omitempty"`

	Controls `json:",inline"`
}

// The modes.
const (
	ModeNative     = "native"
	ModeStandalone = "standalone"
)

// RoleSpec describes the pods of one role.
type RoleSpec struct {
	// How many there are. More than one JobManager takes HA. For TaskManagers it wins over the job's parallelism.
	Replicas *int32 `json:"replicas,omitempty"`
	// The size of each, in the older form. It is ignored if resources is set.
	// +optional
	Resource Resource `json:"resource,omitzero"`
	// The size of each. Flink's process gets the requested memory.
	// +optional
	Resources Resources `json:"resources,omitzero"`
	// Merged over the shared template. Lists merge by position, unless kubernetes.operator.pod-template.merge-arrays-by-name is true.
	PodTemplate *runtime.RawExtension `json:"podTemplate,omitempty"`
}

// Resource is the size of a pod.
type Resource struct {
	// Cores, such as 0.5.
	CPU *float64 `json:"cpu,omitempty"`
	// The memory of the whole process. 2048m, 2g and 2Gi are the same.
	Memory string `json:"memory,omitempty"`
	// Scratch space, as a Kubernetes quantity.
	EphemeralStorage string `json:"ephemeralStorage,omitempty"`
}

// Resources is the size of a pod, in the form of a container's resources.
type Resources struct {
	// What it requests, by the name of the resource.
	Requests map[corev1.ResourceName]Amount `json:"requests,omitempty"`
	// What it is limited to.
	Limits map[corev1.ResourceName]Amount `json:"limits,omitempty"`
	// The pod's resource claims that Flink's container uses.
	Claims []corev1.ResourceClaim `json:"claims,omitempty"`
}

// Amount is a quantity as it was written. A Quantity would make two bytes of 2000m, which as memory means 2000 MiB here.
//
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Type=""
type Amount string

// UnmarshalJSON takes a number too.
func (a *Amount) UnmarshalJSON(raw []byte) error {
	var number json.Number
	if !bytes.HasPrefix(raw, []byte(`"`)) && json.Unmarshal(raw, &number) == nil {
		*a = Amount(number)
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
	// Its annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Its labels.
	Labels map[string]string `json:"labels,omitempty"`
	// Its certificates.
	TLS []networkingv1.IngressTLS `json:"tls,omitempty"`
}
