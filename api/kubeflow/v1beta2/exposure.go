package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
)

// SparkUIOptions configures the Service and the Ingress of the Spark UI.
type SparkUIOptions struct {
	// The Service's port. The default is 4040.
	ServicePort *int32 `json:"servicePort,omitempty"`
	// The name of the Service's port. The default is spark-driver-ui-port.
	ServicePortName string `json:"servicePortName,omitempty"`

	Exposure `json:",inline"`
}

// DriverIngressOptions exposes one port of the driver.
type DriverIngressOptions struct {
	// The port, on the driver and on its Service.
	ServicePort int32 `json:"servicePort"`
	// The name of the Service's port.
	ServicePortName string `json:"servicePortName"`
	// The Ingress's URL, in which the placeholders $appName, $appNamespace and $appId, each in double braces, are
	// filled in.
	IngressURLFormat string `json:"ingressURLFormat,omitempty"`

	Exposure `json:",inline"`
}

// Exposure holds the settings that every exposed port has.
type Exposure struct {
	// ClusterIP (the default), NodePort or LoadBalancer.
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`
	// Annotations for the Service.
	ServiceAnnotations map[string]string `json:"serviceAnnotations,omitempty"`
	// Labels for the Service.
	ServiceLabels map[string]string `json:"serviceLabels,omitempty"`
	// Annotations for the Ingress.
	IngressAnnotations map[string]string `json:"ingressAnnotations,omitempty"`
	// Certificates for the Ingress.
	IngressTLS []networkingv1.IngressTLS `json:"ingressTLS,omitempty"`
}

// MonitoringSpec exports Spark's metrics.
type MonitoringSpec struct {
	// Whether the driver exports metrics.
	ExposeDriverMetrics bool `json:"exposeDriverMetrics"`
	// Whether the executors export metrics.
	ExposeExecutorMetrics bool `json:"exposeExecutorMetrics"`
	// The text of Spark's metrics.properties.
	MetricsProperties string `json:"metricsProperties,omitempty"`
	// The path of a metrics.properties in the image, to use instead of metricsProperties.
	MetricsPropertiesFile string `json:"metricsPropertiesFile,omitempty"`
	// The Prometheus JMX exporter.
	Prometheus *PrometheusSpec `json:"prometheus,omitempty"`
}

// PrometheusSpec configures the Prometheus JMX exporter.
type PrometheusSpec struct {
	// The path of the exporter's jar in the image.
	JmxExporterJar string `json:"jmxExporterJar"`
	// The port that the exporter listens on. The default is 8090.
	// +kubebuilder:validation:Minimum=1024
	// +kubebuilder:validation:Maximum=49151
	Port *int32 `json:"port,omitempty"`
	// The name of the exporter's port. The default is jmx-exporter.
	PortName string `json:"portName,omitempty"`
	// The path of the exporter's configuration in the image.
	ConfigFile string `json:"configFile,omitempty"`
	// The text of the exporter's configuration, used when configFile is unset.
	Configuration string `json:"configuration,omitempty"`
}
