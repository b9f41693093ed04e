package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// Image names an image with Spark.
type Image struct {
	// The version of Spark, such as 4.1.1.
	ProductVersion string `json:"productVersion,omitempty"`
	// The full name of a custom image, in Stackable's layout or Apache Spark's. If unset, Stackable's own image is
	// used.
	Custom string `json:"custom,omitempty"`
	// A mirror of Stackable's images.
	Repo string `json:"repo,omitempty"`
	// The Stackable release whose image is used. The default is a setting of the operator.
	StackableVersion string `json:"stackableVersion,omitempty"`
	// Always, which is the default, IfNotPresent or Never.
	// +kubebuilder:validation:Enum=IfNotPresent;Always;Never
	PullPolicy string `json:"pullPolicy,omitempty"`
	// The Secrets to pull the image with.
	// +listType=atomic
	PullSecrets []PullSecret `json:"pullSecrets,omitempty"`
}

// PullSecret names a Secret.
type PullSecret struct {
	// The Secret's name.
	Name string `json:"name"`
}

// Overrides changes the configuration and the pods that Stoker generates for a role.
type Overrides struct {
	// Entries of configuration files.
	// +optional
	ConfigOverrides ConfigFiles `json:"configOverrides,omitzero"`
	// Environment variables for the Spark container. They override all others.
	EnvOverrides map[string]string `json:"envOverrides,omitempty"`
	// Has no effect.
	CLIOverrides map[string]string `json:"cliOverrides,omitempty"`
	// Changes to the JVM's options.
	// +optional
	JVMArgumentOverrides JVMArguments `json:"jvmArgumentOverrides,omitzero"`
	// A pod template that is merged in last. Containers are matched by name.
	PodOverrides *runtime.RawExtension `json:"podOverrides,omitempty"`
}

// ConfigFiles holds entries by file.
type ConfigFiles struct {
	// Variables that the pod's shell exports before Spark starts. Each value is put in double quotes.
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
	// Options to remove from those that Stoker generates.
	// +listType=atomic
	Remove []string `json:"remove,omitempty"`
	// Regular expressions for options to remove. Each must match a whole option.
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
	// The logging configuration.
	// +optional
	Logging Logging `json:"logging,omitzero"`
	// How long a certificate from Stackable's secret operator lasts, such as 1d.
	RequestedSecretLifetime string `json:"requestedSecretLifetime,omitempty"`
}

// Resources sizes a pod.
type Resources struct {
	// The pod's CPU request and limit.
	// +optional
	CPU CPU `json:"cpu,omitzero"`
	// The pod's memory.
	// +optional
	Memory Memory `json:"memory,omitzero"`
	// An empty object, with no settings.
	Storage *Empty `json:"storage,omitempty"`
}

// CPU sets a pod's CPU.
type CPU struct {
	// The CPU request. The default is 250m.
	Min *resource.Quantity `json:"min,omitempty"`
	// The CPU limit. Rounded up, it is also the number of cores that Spark uses. The default is 1.
	Max *resource.Quantity `json:"max,omitempty"`
}

// Memory sets a pod's memory.
type Memory struct {
	// The pod's total memory, including the JVM's heap. The default is 1Gi, or 512Mi for a history server.
	Limit *resource.Quantity `json:"limit,omitempty"`
	// An empty object, with no settings.
	RuntimeLimits *Empty `json:"runtimeLimits,omitempty"`
}

// Empty is an object with no fields.
type Empty struct{}

// Affinity says on which nodes the pods run.
type Affinity struct {
	// The pod's node affinity.
	NodeAffinity *runtime.RawExtension `json:"nodeAffinity,omitempty"`
	// The pod's affinity to other pods.
	PodAffinity *runtime.RawExtension `json:"podAffinity,omitempty"`
	// The pod's anti-affinity to other pods.
	PodAntiAffinity *runtime.RawExtension `json:"podAntiAffinity,omitempty"`
	// Node labels that the pod requires.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
}

// Logging configures the logs of a pod.
type Logging struct {
	// Causes a warning, because Stoker runs no Vector agent.
	EnableVectorAgent bool `json:"enableVectorAgent,omitempty"`
	// The logging settings of each container. Only those of the Spark container have an effect.
	// +optional
	Containers ContainerLogs `json:"containers,omitzero"`
}

// ContainerLogs holds the settings of each container.
type ContainerLogs struct {
	// The settings for the Spark container of a driver, an executor or a Connect server.
	Spark *ContainerLog `json:"spark,omitempty"`
	// The settings for the container of a history server.
	History *ContainerLog `json:"spark-history,omitempty"`
	// Has no effect, and causes a warning.
	Submit *ContainerLog `json:"spark-submit,omitempty"`
	// Has no effect, and causes a warning.
	Job *ContainerLog `json:"job,omitempty"`
	// Has no effect, and causes a warning.
	Requirements *ContainerLog `json:"requirements,omitempty"`
	// Has no effect, and causes a warning.
	TLS *ContainerLog `json:"tls,omitempty"`
	// Has no effect, and causes a warning.
	Vector *ContainerLog `json:"vector,omitempty"`
}

// ContainerLog says what one container logs.
type ContainerLog struct {
	// Your own log4j configuration, which replaces the other fields.
	Custom *CustomLog `json:"custom,omitempty"`
	// The minimum level that is written to the pod's log.
	Console *LogLevel `json:"console,omitempty"`
	// Causes a warning, because no log file is written.
	File *LogLevel `json:"file,omitempty"`
	// The level of each logger. ROOT applies to all other loggers.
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
