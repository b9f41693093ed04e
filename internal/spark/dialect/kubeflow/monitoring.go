package kubeflow

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const (
	monitoringField = "spec.monitoring"

	metricsDir            = "/etc/metrics/conf"
	metricsPropertiesFile = "metrics.properties"
	exporterConfigFile    = "prometheus.yaml"

	defaultExporterPort      = 8090
	defaultMetricsProperties = "*.sink.jmx.class=org.apache.spark.metrics.sink.JmxSink\n" +
		"driver.source.jvm.class=org.apache.spark.metrics.source.JvmSource\n" +
		"executor.source.jvm.class=org.apache.spark.metrics.source.JvmSource\n"
)

//go:embed exporter.yaml
var defaultExporterConfig string

// monitoringFile is a configuration file that a job gives either as a path in its image or as text in its spec.
type monitoringFile struct {
	name        string
	pathInImage string
	text        string
	// textField is the path of the spec field that holds text.
	textField   string
	defaultText string
}

// addMonitoring runs the Prometheus JMX exporter as a Java agent in each role that exposes metrics.
func (b *jobBuilder) addMonitoring(job *resources.Job) {
	monitoring := b.spec.Monitoring
	if monitoring == nil {
		return
	}
	exporter := monitoring.Prometheus
	if exporter == nil {
		b.findings.AddWarning(monitoringField, "this has no effect without prometheus",
			"name the exporter's jar in prometheus.jmxExporterJar")
		return
	}

	configMapData := map[string]string{}
	metricsPropertiesPath := b.placeFile(configMapData, monitoringFile{
		name:        metricsPropertiesFile,
		pathInImage: monitoring.MetricsPropertiesFile,
		text:        monitoring.MetricsProperties,
		textField:   monitoringField + ".metricsProperties",
		defaultText: defaultMetricsProperties,
	})
	exporterConfigPath := b.placeFile(configMapData, monitoringFile{
		name:        exporterConfigFile,
		pathInImage: exporter.ConfigFile,
		text:        exporter.Configuration,
		textField:   monitoringField + ".prometheus.configuration",
		defaultText: defaultExporterConfig,
	})
	b.conf.Set("spark.metrics.namespace", job.Namespace+"."+job.Name, monitoringField)
	b.conf.Set("spark.metrics.conf", metricsPropertiesPath, monitoringField)
	if len(configMapData) > 0 {
		addMetricsConfigMap(job, configMapData)
	}

	if strings.TrimSpace(exporter.JmxExporterJar) == "" || strings.Contains(exporter.JmxExporterJar, "=") {
		b.findings.AddError(monitoringField+".prometheus.jmxExporterJar", "the JVM cannot load an agent from there",
			"give the jar's path in the image, with no = in it")
	}
	if monitoring.ExposeDriverMetrics {
		b.addExporter(sparkconf.Driver, &job.Driver, exporter, exporterConfigPath)
	}
	if monitoring.ExposeExecutorMetrics {
		b.addExporter(sparkconf.Executor, &job.Executor, exporter, exporterConfigPath)
	}
}

// placeFile returns the path at which the pods find a file. A file that is not in the image is added to configMapData.
func (b *jobBuilder) placeFile(configMapData map[string]string, file monitoringFile) string {
	if file.pathInImage == "" {
		configMapData[file.name] = cmp.Or(file.text, file.defaultText)
		return metricsDir + "/" + file.name
	}
	if file.text != "" {
		b.findings.AddWarning(file.textField, "this is ignored, since a file in the image is named too",
			"remove one of them")
	}
	return file.pathInImage
}

// addMetricsConfigMap adds the ConfigMap with the monitoring files to the job, and mounts it.
func addMetricsConfigMap(job *resources.Job, data map[string]string) {
	configMap := resources.NewConfigMap(job.Name+"-prom-conf", data)
	// The Kubeflow operator updates this ConfigMap, which must still work if the job is handed back to that operator.
	configMap.Immutable = nil
	configMap.Labels = map[string]string{v1beta2.LabelAppName: job.Name, v1beta2.LabelCreatedBy: "true"}
	job.ExtraConfigMaps = append(job.ExtraConfigMaps, configMap)

	// Both roles read spark.metrics.conf, even if only one exposes metrics.
	mountMetricsConfigMap(&job.Driver, configMap.Name)
	mountMetricsConfigMap(&job.Executor, configMap.Name)
}

// mountMetricsConfigMap adds the ConfigMap's volume and mount, unless the role's pod template already has them.
func mountMetricsConfigMap(role *sparkpod.RoleSpec, configMapName string) {
	volumeName := volumes.VolumeName(configMapName, "-vol")
	pod := &role.Template.Spec
	if !volumeNames(pod).Has(volumeName) {
		pod.Volumes = append(pod.Volumes, volumes.ConfigMapVolume(volumeName, configMapName))
	}

	container := sparkContainer(role)
	isMounted := slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return mount.Name == volumeName && mount.MountPath == metricsDir
	})
	if !isMounted {
		mount := corev1.VolumeMount{Name: volumeName, MountPath: metricsDir, ReadOnly: true}
		container.VolumeMounts = append(container.VolumeMounts, mount)
	}
}

// addExporter gives a role the exporter's JVM option, its container port, and the annotations that Prometheus reads.
func (b *jobBuilder) addExporter(
	name sparkconf.Role, role *sparkpod.RoleSpec, exporter *v1beta2.PrometheusSpec, configPath string,
) {
	const field = monitoringField + ".prometheus"
	port := ptr.Deref(exporter.Port, defaultExporterPort)

	agentOption := fmt.Sprintf("-javaagent:%s=%d:%s", exporter.JmxExporterJar, port, configPath)
	// Spark splits extraJavaOptions as a shell would.
	if strings.ContainsAny(agentOption, " \t\n\"'\\") {
		agentOption = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(agentOption) + `"`
	}
	key := name.Key("extraJavaOptions")
	b.conf.Set(key, strings.TrimSpace(b.conf.Get(key)+" "+agentOption), cmp.Or(b.conf[key].Field, field))

	annotationPrefix := name.KubernetesKey("annotation.prometheus.io/")
	b.conf.Set(annotationPrefix+"scrape", "true", field)
	b.conf.Set(annotationPrefix+"port", strconv.Itoa(int(port)), field)
	b.conf.Set(annotationPrefix+"path", "/metrics", field)

	container := sparkContainer(role)
	portName := cmp.Or(exporter.PortName, "jmx-exporter")
	if !slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == portName }) {
		container.Ports = append(container.Ports, corev1.ContainerPort{
			Name:          portName,
			ContainerPort: port,
			Protocol:      corev1.ProtocolTCP,
		})
	}
}
