package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// DriverSpec describes the driver pod.
type DriverSpec struct {
	RoleSpec `json:",inline"`

	// The name of the driver pod. The default is the job's name followed by -driver.
	PodName string `json:"podName,omitempty"`
	// The URL at which the driver reaches the Kubernetes API, or local[N] to run without executors.
	KubernetesMaster string `json:"kubernetesMaster,omitempty"`
	// Labels for the headless Service through which executors reach the driver.
	ServiceLabels map[string]string `json:"serviceLabels,omitempty"`
	// Annotations for the driver's headless Service.
	ServiceAnnotations map[string]string `json:"serviceAnnotations,omitempty"`
}

// ExecutorSpec describes the executor pods.
type ExecutorSpec struct {
	RoleSpec `json:",inline"`

	// How many executors to run. The default is 1, unless dynamic allocation is on.
	// +kubebuilder:validation:Minimum=0
	Instances *int32 `json:"instances,omitempty"`
	// Whether the driver deletes executor pods that have ended. The default is true.
	DeleteOnTermination *bool `json:"deleteOnTermination,omitempty"`
}

// RoleSpec holds what the driver and the executors have in common.
type RoleSpec struct {
	// A pod template. The other fields add to it or override it.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Template *runtime.RawExtension `json:"template,omitempty"`
	// The number of cores that Spark uses, and the CPU request unless coreRequest is set. The default is 1.
	// +kubebuilder:validation:Minimum=1
	Cores *int32 `json:"cores,omitempty"`
	// The CPU request, such as 500m.
	CoreRequest string `json:"coreRequest,omitempty"`
	// The CPU limit. By default there is none.
	CoreLimit string `json:"coreLimit,omitempty"`
	// The JVM's heap, such as 512m, 4g, 4Gi or 1.5g. A bare number is MiB. The default is 1g.
	Memory string `json:"memory,omitempty"`
	// Memory that the pod requests on top of the heap, in place of the share that memoryOverheadFactor gives.
	MemoryOverhead string `json:"memoryOverhead,omitempty"`
	// The Spark container's memory limit. By default it equals the request.
	MemoryLimit string `json:"memoryLimit,omitempty"`
	// GPUs for the Spark container.
	GPU *GPUSpec `json:"gpu,omitempty"`
	// The image of these pods. It overrides spec.image.
	Image string `json:"image,omitempty"`
	// The ServiceAccount that the pod runs as.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// Options for the JVM.
	JavaOptions string `json:"javaOptions,omitempty"`
	// Labels for the pod. They override the job's own labels, which the pod also gets.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations for the pod.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Environment variables for the Spark container.
	Env []corev1.EnvVar `json:"env,omitempty"`
	// ConfigMaps and Secrets whose keys become environment variables of the Spark container.
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`
	// An older form of env, for plain values.
	EnvVars map[string]string `json:"envVars,omitempty"`
	// An older form of env, for values from Secrets.
	EnvSecretKeyRefs map[string]NameKey `json:"envSecretKeyRefs,omitempty"`
	// Secrets to mount in the Spark container.
	Secrets []SecretInfo `json:"secrets,omitempty"`
	// ConfigMaps to mount in the Spark container.
	ConfigMaps []NamePath `json:"configMaps,omitempty"`
	// Mounts of spec.volumes in the Spark container. One named spark-local-dir-* becomes Spark's scratch space.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
	// The pod's affinity.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// Taints that the pod tolerates.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Node labels that the pod requires.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// The scheduler that places the pod.
	SchedulerName string `json:"schedulerName,omitempty"`
	// The pod's priority class.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// The security context of the pod.
	PodSecurityContext *corev1.PodSecurityContext `json:"podSecurityContext,omitempty"`
	// The security context of the Spark container.
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`
	// Hooks that run as the Spark container starts and stops.
	Lifecycle *corev1.Lifecycle `json:"lifecycle,omitempty"`
	// Seconds that the pod gets to stop before it is killed.
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`
	// Containers that run beside Spark. They do not affect the job's outcome.
	Sidecars []corev1.Container `json:"sidecars,omitempty"`
	// Containers that run before Spark.
	InitContainers []corev1.Container `json:"initContainers,omitempty"`
	// Further ports of the Spark container.
	Ports []Port `json:"ports,omitempty"`
	// Puts the pod on its node's network.
	HostNetwork *bool `json:"hostNetwork,omitempty"`
	// Further entries for the pod's hosts file.
	HostAliases []corev1.HostAlias `json:"hostAliases,omitempty"`
	// The pod's DNS settings.
	DNSConfig *corev1.PodDNSConfig `json:"dnsConfig,omitempty"`
	// Lets the pod's containers see each other's processes.
	ShareProcessNamespace *bool `json:"shareProcessNamespace,omitempty"`
}

// GPUSpec requests GPUs.
type GPUSpec struct {
	// The resource's name, such as nvidia.com/gpu.
	Name string `json:"name"`
	// The number of GPUs for each pod.
	Quantity int64 `json:"quantity"`
}

// NameKey points at one key of a Secret.
type NameKey struct {
	// The Secret's name.
	Name string `json:"name"`
	// The key in the Secret.
	Key string `json:"key"`
}

// NamePath mounts a ConfigMap.
type NamePath struct {
	// The ConfigMap's name.
	Name string `json:"name"`
	// The directory to mount the ConfigMap at.
	Path string `json:"path"`
}

// SecretInfo mounts a Secret.
type SecretInfo struct {
	// The Secret's name.
	Name string `json:"name"`
	// The directory to mount the Secret at.
	Path string `json:"path"`
	// GCPServiceAccount points GOOGLE_APPLICATION_CREDENTIALS at its key.json, and HadoopDelegationToken points
	// HADOOP_TOKEN_FILE_LOCATION at its hadoop.token. Generic only mounts it.
	Type string `json:"secretType"`
}

// Port is a port of the Spark container.
type Port struct {
	// The port's name.
	Name string `json:"name"`
	// TCP, UDP or SCTP.
	// +kubebuilder:default=TCP
	Protocol string `json:"protocol,omitempty"`
	// The port's number.
	ContainerPort int32 `json:"containerPort"`
}
