// Package v1beta1 holds the types of flink.apache.org/v1beta1.
package v1beta1

import (
	"bytes"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is this API's.
var GroupVersion = schema.GroupVersion{Group: "flink.apache.org", Version: "v1beta1"}

// FlinkDeploymentSpec is a Flink cluster: for one job if it has one, and else for a session.
type FlinkDeploymentSpec struct {
	// The image of the JobManager and the TaskManagers.
	Image string `json:"image,omitempty"`
	// Always, IfNotPresent or Never. The default is IfNotPresent.
	ImagePullPolicy string `json:"imagePullPolicy,omitempty"`
	// The account of the pods. A JobManager creates TaskManagers and keeps its HA data under it.
	ServiceAccount string `json:"serviceAccount,omitempty"`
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
	JobManager RoleSpec `json:"jobManager,omitzero"`
	// The TaskManagers' pods.
	TaskManager RoleSpec `json:"taskManager,omitzero"`
	// The job that the cluster exists for.
	Job *JobSpec `json:"job,omitempty"`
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
	Resource Resource `json:"resource,omitzero"`
	// The size of each. Flink's process gets the requested memory.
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

// JobSpec describes a job, and what becomes of its state.
type JobSpec struct {
	// The job's jar, such as local:///opt/flink/usrlib/job.jar.
	JarURI string `json:"jarURI,omitempty"`
	// The class whose main method starts it. By default the jar's own.
	EntryClass string `json:"entryClass,omitempty"`
	// Its arguments, passed on as they are.
	Args []string `json:"args,omitempty"`
	// Its default parallelism.
	Parallelism int32 `json:"parallelism,omitempty"`
	// running, the default, or suspended.
	State string `json:"state,omitempty"`
	// What an upgrade keeps: nothing under stateless, the default; a new savepoint; or under last-state the newest checkpoint.
	UpgradeMode string `json:"upgradeMode,omitempty"`
	// The savepoint that the job first starts from.
	InitialSavepointPath string `json:"initialSavepointPath,omitempty"`
	// Lets the job start from state that holds operators which it does not have.
	AllowNonRestoredState *bool `json:"allowNonRestoredState,omitempty"`
	// A new value drops the job's state, and starts it from initialSavepointPath.
	SavepointRedeployNonce *int64 `json:"savepointRedeployNonce,omitempty"`
	// A new value takes one savepoint.
	SavepointTriggerNonce *int64 `json:"savepointTriggerNonce,omitempty"`
	// A new value takes one checkpoint.
	CheckpointTriggerNonce *int64 `json:"checkpointTriggerNonce,omitempty"`
	// A new value erases all that the autoscaler has learnt and decided.
	AutoscalerResetNonce *int64 `json:"autoscalerResetNonce,omitempty"`
}

// The states that a job can be asked to be in, and the upgrade modes.
const (
	JobRunning   = "running"
	JobSuspended = "suspended"

	UpgradeStateless = "stateless"
	UpgradeSavepoint = "savepoint"
	UpgradeLastState = "last-state"
)
