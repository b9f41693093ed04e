package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkApplication is one Spark job: a driver pod, and the executors that the driver starts.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sparkapp,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=apache"
// +kubebuilder:printcolumn:name="Current State",type=string,JSONPath=.status.currentState.currentStateSummary
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.lifecycle.reason,priority=1
type SparkApplication struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run. A change to applicationTolerations, cleanup, failurePolicy or a deadline applies at once. Any other
	// change applies to the next attempt.
	// +optional
	Spec SparkApplicationSpec `json:"spec"`
	// The observed state of the job.
	// +optional
	Status SparkApplicationStatus `json:"status,omitzero"`
}

// SparkApplicationList is a list of SparkApplications.
//
// +kubebuilder:object:root=true
type SparkApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SparkApplication `json:"items"`
}

// SparkApplicationSpec says what to run, and what to do when it ends.
type SparkApplicationSpec struct {
	// The versions in the image.
	RuntimeVersions RuntimeVersions `json:"runtimeVersions"`
	// The class to run. With no jars, it must be on the image's class path.
	MainClass string `json:"mainClass,omitempty"`
	// A comma-separated list of the job's jar, followed by any further jars.
	Jars string `json:"jars,omitempty"`
	// A comma-separated list of the job's Python script, followed by any files that it imports.
	PyFiles string `json:"pyFiles,omitempty"`
	// The job's R script.
	SparkRFiles string `json:"sparkRFiles,omitempty"`
	// A comma-separated list of files for the working directory of the driver and the executors.
	Files string `json:"files,omitempty"`
	// The job's arguments, passed on unchanged.
	// +listType=atomic
	DriverArgs []string `json:"driverArgs,omitempty"`
	// The user that the job impersonates in Hadoop.
	ProxyUser string `json:"proxyUser,omitempty"`
	// ClusterMode, which is the default. ClientMode is rejected.
	// +kubebuilder:validation:Enum=ClientMode;ClusterMode
	DeploymentMode string `json:"deploymentMode,omitempty"`
	// Spark properties. They also set the image, the pods' sizes and the ServiceAccount.
	SparkConf map[string]string `json:"sparkConf,omitempty"`
	// The driver's pod.
	// +optional
	DriverSpec RoleSpec `json:"driverSpec,omitzero"`
	// The executors' pods.
	// +optional
	ExecutorSpec RoleSpec `json:"executorSpec,omitzero"`
	// ConfigMaps to create for each attempt. To mount one, refer to it in a pod template.
	// +listType=atomic
	ConfigMapSpecs []ConfigMapSpec `json:"configMapSpecs,omitempty"`
	// Services for the driver, each with an Ingress.
	// +listType=atomic
	DriverServiceIngressList []DriverIngress `json:"driverServiceIngressList,omitempty"`
	// Services for the driver, each with an HTTPRoute of the Gateway API.
	// +listType=atomic
	DriverHTTPRouteList []DriverHTTPRoute `json:"driverHttpRouteList,omitempty"`
	// Services for the driver, each with a GRPCRoute of the Gateway API.
	// +listType=atomic
	DriverGRPCRouteList []DriverGRPCRoute `json:"driverGrpcRouteList,omitempty"`
	// Restarts, timeouts, the numbers of executors that count as healthy, and what is kept afterwards.
	// +optional
	ApplicationTolerations ApplicationTolerations `json:"applicationTolerations,omitzero"`
	// While true, no new attempt starts. An attempt that already has a driver keeps running.
	Suspend bool `json:"suspend,omitempty"`
	// Annotations for the ServiceAccount that Stoker generates if the job names none, for example to attach a cloud role.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// A stable name for the generated ServiceAccount, and further objects that the job's executors may use.
	// +optional
	GeneratedServiceAccount commonv1.GeneratedServiceAccount `json:"generatedServiceAccount,omitzero"`

	commonv1.JobSpec `json:",inline"`
}

// RuntimeVersions says what an image holds.
type RuntimeVersions struct {
	// The version of Spark, such as 4.1.2. It replaces {{SPARK_VERSION}} in the name of an image.
	SparkVersion string `json:"sparkVersion"`
	// The version of Scala, for information only.
	ScalaVersion string `json:"scalaVersion,omitempty"`
	// The version of Java, for information only.
	JDKVersion string `json:"jdkVersion,omitempty"`
}

// RoleSpec describes the driver pod or the executor pods.
type RoleSpec struct {
	// The pod template.
	PodTemplateSpec *PodTemplate `json:"podTemplateSpec,omitempty"`
}

// PodTemplate is a pod template whose containers need no names.
type PodTemplate struct {
	// The pod's labels and annotations.
	Metadata *runtime.RawExtension `json:"metadata,omitempty"`
	// A PodSpec. Its first container runs Spark, unless spark.kubernetes.<role>.podTemplateContainerName names another.
	Spec *runtime.RawExtension `json:"spec,omitempty"`
}

// ConfigMapSpec describes a ConfigMap.
type ConfigMapSpec struct {
	// The ConfigMap's name.
	Name string `json:"name"`
	// The ConfigMap's labels.
	Labels map[string]string `json:"labels,omitempty"`
	// The ConfigMap's annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The ConfigMap's data.
	Data map[string]string `json:"data,omitempty"`
}

// DriverService describes a Service for the driver.
type DriverService struct {
	// The Service's name, labels and annotations.
	ServiceMetadata runtime.RawExtension `json:"serviceMetadata"`
	// A ServiceSpec. With no selector, it selects the driver.
	ServiceSpec runtime.RawExtension `json:"serviceSpec"`
}

// DriverIngress describes a Service and its Ingress.
type DriverIngress struct {
	DriverService `json:",inline"`

	// The Ingress's name, labels and annotations.
	IngressMetadata runtime.RawExtension `json:"ingressMetadata"`
	// An IngressSpec. With no rules, it sends everything to the Service's first port.
	IngressSpec *runtime.RawExtension `json:"ingressSpec,omitempty"`
}

// DriverHTTPRoute describes a Service and its HTTPRoute.
type DriverHTTPRoute struct {
	DriverService `json:",inline"`

	// The route's name, labels and annotations.
	HTTPRouteMetadata runtime.RawExtension `json:"httpRouteMetadata"`
	// An HTTPRouteSpec, with parentRefs. With no rules, it sends everything to the Service's first port.
	HTTPRouteSpec *runtime.RawExtension `json:"httpRouteSpec,omitempty"`
}

// DriverGRPCRoute describes a Service and its GRPCRoute.
type DriverGRPCRoute struct {
	DriverService `json:",inline"`

	// The route's name, labels and annotations.
	GRPCRouteMetadata runtime.RawExtension `json:"grpcRouteMetadata"`
	// A GRPCRouteSpec, with parentRefs. With no rules, it sends everything to the Service's first port.
	GRPCRouteSpec *runtime.RawExtension `json:"grpcRouteSpec,omitempty"`
}
