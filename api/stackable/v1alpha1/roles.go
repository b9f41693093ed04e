package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// Image names an image with Spark.
type Image struct {
	// The version of Spark, such as 4.1.1.
	ProductVersion string `json:"productVersion,omitempty"`
	// The image's whole name, in Stackable's layout or the official one. Without it, the name is that of Stackable's own image.
	Custom string `json:"custom,omitempty"`
	// A mirror of Stackable's images.
	Repo string `json:"repo,omitempty"`
	// The release of Stackable whose image is meant. The default is a setting of the operator.
	StackableVersion string `json:"stackableVersion,omitempty"`
	// Always, which is the default, IfNotPresent or Never.
	// +kubebuilder:validation:Enum=IfNotPresent;Always;Never
	PullPolicy string `json:"pullPolicy,omitempty"`
	// The Secrets to pull it with.
	// +listType=atomic
	PullSecrets []PullSecret `json:"pullSecrets,omitempty"`
}

// PullSecret names a Secret.
type PullSecret struct {
	// Its name.
	Name string `json:"name"`
}

// Overrides changes what Stoker would otherwise make for a role.
type Overrides struct {
	// Entries of configuration files.
	// +optional
	ConfigOverrides ConfigFiles `json:"configOverrides,omitzero"`
	// Variables of Spark's container. They win over all others.
	EnvOverrides map[string]string `json:"envOverrides,omitempty"`
	// It has no effect.
	CLIOverrides map[string]string `json:"cliOverrides,omitempty"`
	// Changes to the JVM's options.
	// +optional
	JVMArgumentOverrides JVMArguments `json:"jvmArgumentOverrides,omitzero"`
	// A pod template that is merged in last. Containers are matched by name.
	PodOverrides *runtime.RawExtension `json:"podOverrides,omitempty"`
}

// ConfigFiles holds entries by file.
type ConfigFiles struct {
	// Variables that the pod's shell exports before Spark starts. Each value stands between double quotes.
	SparkEnv map[string]string `json:"spark-env.sh,omitempty"`
	// The JVM's security properties.
	Security map[string]string `json:"security.properties,omitempty"`
	// Spark properties.
	SparkDefaults map[string]string `json:"spark-defaults.conf,omitempty"`
	// The configuration of Spark's metrics.
	Metrics map[string]string `json:"metrics.properties,omitempty"`
}

// JVMArguments changes the JVM's options.
type JVMArguments struct {
	// Options to add.
	// +listType=atomic
	Add []string `json:"add,omitempty"`
	// Options to take out of those that Stoker generates.
	// +listType=atomic
	Remove []string `json:"remove,omitempty"`
	// The same, as patterns that match a whole option.
	// +listType=atomic
	RemoveRegex []string `json:"removeRegex,omitempty"`
}

// RoleConfig holds the settings that every role has.
type RoleConfig struct {
	// The CPU and memory of each pod.
	// +optional
	Resources Resources `json:"resources,omitzero"`
	// Where the pods run.
	// +optional
	Affinity Affinity `json:"affinity,omitzero"`
	// What is logged.
	// +optional
	Logging Logging `json:"logging,omitzero"`
	// How long a certificate from Stackable's secret operator lasts, such as 1d.
	RequestedSecretLifetime string `json:"requestedSecretLifetime,omitempty"`
}

// Resources sizes a pod.
type Resources struct {
	// Its CPU.
	// +optional
	CPU CPU `json:"cpu,omitzero"`
	// Its memory.
	// +optional
	Memory Memory `json:"memory,omitzero"`
	// It has no fields.
	Storage *Empty `json:"storage,omitempty"`
}

// CPU says how much of it a pod gets.
type CPU struct {
	// The request. The default is 250m.
	Min *resource.Quantity `json:"min,omitempty"`
	// The limit. Rounded up, it is the number of cores that Spark counts on. The default is 1.
	Max *resource.Quantity `json:"max,omitempty"`
}

// Memory says how much of it a pod gets.
type Memory struct {
	// The pod's total, of which the JVM's heap is a part. The default is 1Gi, and for a history server 512Mi.
	Limit *resource.Quantity `json:"limit,omitempty"`
	// It has no fields.
	RuntimeLimits *Empty `json:"runtimeLimits,omitempty"`
}

// Empty is an object with no fields.
type Empty struct{}

// Affinity places pods.
type Affinity struct {
	// As in a pod.
	NodeAffinity *runtime.RawExtension `json:"nodeAffinity,omitempty"`
	// As in a pod.
	PodAffinity *runtime.RawExtension `json:"podAffinity,omitempty"`
	// As in a pod.
	PodAntiAffinity *runtime.RawExtension `json:"podAntiAffinity,omitempty"`
	// As in a pod.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
}

// Logging says what is logged.
type Logging struct {
	// It gives a warning: Stoker runs no Vector agent.
	EnableVectorAgent bool `json:"enableVectorAgent,omitempty"`
	// The settings of each container. Only those of Spark's have an effect.
	// +optional
	Containers ContainerLogs `json:"containers,omitzero"`
}

// ContainerLogs holds the settings of each container.
type ContainerLogs struct {
	// That of a driver, an executor or a Connect server.
	Spark *ContainerLog `json:"spark,omitempty"`
	// That of a history server.
	History *ContainerLog `json:"spark-history,omitempty"`
	// Has no effect, and is warned about.
	Submit *ContainerLog `json:"spark-submit,omitempty"`
	// Has no effect, and is warned about.
	Job *ContainerLog `json:"job,omitempty"`
	// Has no effect, and is warned about.
	Requirements *ContainerLog `json:"requirements,omitempty"`
	// Has no effect, and is warned about.
	TLS *ContainerLog `json:"tls,omitempty"`
	// Has no effect, and is warned about.
	Vector *ContainerLog `json:"vector,omitempty"`
}

// ContainerLog says what one container logs.
type ContainerLog struct {
	// A configuration of your own, in place of the rest.
	Custom *CustomLog `json:"custom,omitempty"`
	// The least level that reaches the pod's log.
	Console *LogLevel `json:"console,omitempty"`
	// It gives a warning: no log file is written.
	File *LogLevel `json:"file,omitempty"`
	// The level of each logger. ROOT stands for all others.
	Loggers map[string]LogLevel `json:"loggers,omitempty"`
}

// CustomLog names a configuration of log4j.
type CustomLog struct {
	// A ConfigMap with the key log4j2.properties.
	ConfigMap string `json:"configMap,omitempty"`
}

// LogLevel holds a level.
type LogLevel struct {
	// TRACE, DEBUG, INFO, WARN, ERROR, FATAL or NONE. The default is INFO.
	// +kubebuilder:validation:Enum=TRACE;DEBUG;INFO;WARN;ERROR;FATAL;NONE;None
	Level string `json:"level,omitempty"`
}
