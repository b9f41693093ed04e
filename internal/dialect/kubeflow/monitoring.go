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
	"stoker.dev/stoker/internal/spark"
)

const (
	metricsFolder           = "/etc/metrics/conf"
	sinksFile, exporterFile = "metrics.properties", "prometheus.yaml"
	defaultExporterPort     = 8090
	defaultSinks            = "*.sink.jmx.class=org.apache.spark.metrics.sink.JmxSink\n" +
		"driver.source.jvm.class=org.apache.spark.metrics.source.JvmSource\n" +
		"executor.source.jvm.class=org.apache.spark.metrics.source.JvmSource\n"
)

//go:embed exporter.yaml
var defaultExporterRules string

// addMonitoring has the roles that are exposed run the Prometheus JMX exporter as a Java agent.
func (t *translation) addMonitoring(job *spark.Job) {
	const field = "spec.monitoring"
	monitoring := t.spec.Monitoring
	if monitoring == nil {
		return
	}
	exporter := monitoring.Prometheus
	if exporter == nil {
		t.findings.Warn(field, "this has no effect without prometheus", "name the exporter's jar in prometheus.jmxExporterJar")
		return
	}

	files := map[string]string{}
	sinks := t.fileOrText(files, sinksFile, field+".metricsProperties", monitoring.MetricsPropertiesFile, monitoring.MetricsProperties, defaultSinks)
	rules := t.fileOrText(files, exporterFile, field+".prometheus.configuration", exporter.ConfigFile, exporter.Configuration, defaultExporterRules)
	t.conf.Set("spark.metrics.namespace", job.Namespace+"."+job.Name, field)
	t.conf.Set("spark.metrics.conf", sinks, field)
	if len(files) > 0 {
		configMap := spark.NewConfigMap(job.Name+"-prom-conf", files)
		// The Kubeflow operator writes to it, should the job go back there.
		configMap.Immutable = nil
		configMap.Labels = map[string]string{v1beta2.LabelAppName: job.Name, v1beta2.LabelCreatedBy: "true"}
		job.Files = append(job.Files, configMap)
		// Both roles read spark.metrics.conf, whichever is exposed.
		for _, role := range []*spark.Role{&job.Driver, &job.Executor} {
			mountConfigMap(role, spark.VolumeName(configMap.Name, "-vol"), configMap.Name, metricsFolder)
		}
	}

	if strings.TrimSpace(exporter.JmxExporterJar) == "" || strings.Contains(exporter.JmxExporterJar, "=") {
		t.findings.Refuse(field+".prometheus.jmxExporterJar", "the JVM cannot load an agent from there", "give the jar's path in the image, with no = in it")
	}
	if monitoring.ExposeDriverMetrics {
		t.addExporter(spark.Driver, &job.Driver, exporter, rules)
	}
	if monitoring.ExposeExecutorMetrics {
		t.addExporter(spark.Executor, &job.Executor, exporter, rules)
	}
}

// fileOrText returns the path of a file in the image, or else adds the text to the files and returns its path.
func (t *translation) fileOrText(files map[string]string, name, textField, path, text, usual string) string {
	if path == "" {
		files[name] = cmp.Or(text, usual)
		return metricsFolder + "/" + name
	}
	if text != "" {
		t.findings.Warn(textField, "this is ignored, since a file in the image is named too", "remove one of them")
	}
	return path
}

func (t *translation) addExporter(name spark.RoleName, role *spark.Role, exporter *v1beta2.PrometheusSpec, rules string) {
	const field = "spec.monitoring.prometheus"
	port := ptr.Deref(exporter.Port, defaultExporterPort)
	agent := fmt.Sprintf("-javaagent:%s=%d:%s", exporter.JmxExporterJar, port, rules)
	// Spark splits these options as a shell would.
	if strings.ContainsAny(agent, " \t\n\"'\\") {
		agent = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(agent) + `"`
	}
	options := name.Key("extraJavaOptions")
	t.conf.Set(options, strings.TrimSpace(t.conf.Get(options)+" "+agent), cmp.Or(t.conf[options].Field, field))

	for key, value := range map[string]string{"scrape": "true", "port": strconv.Itoa(int(port)), "path": "/metrics"} {
		t.conf.Set(name.KubernetesKey("annotation.prometheus.io/"+key), value, field)
	}
	container, portName := containerOf(role), cmp.Or(exporter.PortName, "jmx-exporter")
	if !slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == portName }) {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: portName, ContainerPort: port, Protocol: corev1.ProtocolTCP})
	}
}
