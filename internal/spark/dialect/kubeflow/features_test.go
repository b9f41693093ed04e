package kubeflow_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

const monitored = "monitoring: {exposeDriverMetrics: true, exposeExecutorMetrics: true, " +
	"prometheus: {jmxExporterJar: /jmx.jar}}"

func TestMonitoringKeepsTheUsersJavaOptions(t *testing.T) {
	const agent = "-javaagent:/jmx.jar=8090:/etc/metrics/conf/prometheus.yaml"
	job := mustPlan(
		t,
		newObject("{sparkConf: {spark.driver.extraJavaOptions: -Dx=1}, executor: {javaOptions: -Dy=2}, "+monitored+"}"),
	)
	job.ExpectProperties(
		"spark.driver.extraJavaOptions",
		"-Dx=1 "+agent,
		"spark.executor.extraJavaOptions",
		"-Dy=2 "+agent,
		"spark.metrics.namespace",
		"jobs.tally",
		"spark.metrics.conf",
		"/etc/metrics/conf/metrics.properties",
		"spark.kubernetes.executor.annotation.prometheus.io/port",
		"8090",
	)
	h.Expect(t, "the driver's annotation", job.Driver.Annotations["prometheus.io/scrape"], "true")
	for _, pod := range []*corev1.Pod{job.Driver, job.Executor} {
		h.Expect(t, "files", plans.VolumeAt(t, pod, "/etc/metrics/conf").ConfigMap.Name, "tally-prom-conf")
		h.Expect(
			t,
			"port",
			pod.Spec.Containers[0].Ports[0],
			corev1.ContainerPort{Name: "jmx-exporter", ContainerPort: 8090, Protocol: "TCP"},
		)
	}
	h.ExpectPhrases(t, job.Objects.ExtraConfigMaps[0].Data["metrics.properties"], "JmxSink")
	h.Expect(t, "findings", len(job.Findings), 0)

	job = mustPlan(t, newObject(
		"{"+monitored+"}",
		`{monitoring: {exposeExecutorMetrics: false, metricsPropertiesFile: /m, `+
			`prometheus: {configFile: "/a b", port: 9000}}}`,
	))
	job.ExpectProperties("spark.driver.extraJavaOptions", `"-javaagent:/jmx.jar=9000:/a b"`,
		"spark.executor.extraJavaOptions", plans.Unset, "spark.metrics.conf", "/m")
	h.Expect(t, "ConfigMaps", len(job.Objects.ExtraConfigMaps), 0)
	h.Expect(t, "port without a ConfigMap", job.Driver.Spec.Containers[0].Ports[0].ContainerPort, 9000)
}

// Each bean is written as the JMX exporter writes it before applying its rules. The first rule that matches wins.
func TestDefaultRulesGiveTheSeriesThatDashboardsRead(t *testing.T) {
	var config struct {
		Rules []struct {
			Pattern, Name string
			Labels        map[string]string
		}
	}
	h.Check(
		t,
		yaml.Unmarshal(
			[]byte(mustPlan(t, newObject("{"+monitored+"}")).Objects.ExtraConfigMaps[0].Data["prometheus.yaml"]),
			&config,
		),
	)
	series := func(bean string) string {
		for _, rule := range config.Rules {
			if pattern := regexp.MustCompile(rule.Pattern); pattern.MatchString(bean) {
				template := rule.Name + " " + rule.Labels["app_namespace"] + " " + rule.Labels["app_id"] + " " +
					rule.Labels["executor_id"] + rule.Labels["query_name"]
				return strings.TrimSpace(
					pattern.ReplaceAllString(bean, regexp.MustCompile(`\$(\d)`).ReplaceAllString(template, "$${$1}")),
				)
			}
		}
		return ""
	}
	for bean, want := range map[string]string{
		"driver.jvm.heap.used, type=gauges><>Value":               "spark_driver_jvm_heap.used jobs a.b",
		"12.executor.bytesRead, type=counters><>Count":            "spark_executor_bytesRead_count jobs a.b 12",
		"driver.BlockManager.memory.memUsed_MB><>Value":           "spark_driver_BlockManager_memory.memUsed_MB jobs a.b",
		"12.executor.threadpool.activeTasks, type=gauges><>Value": "spark_executor_threadpool.activeTasks jobs a.b 12",

		"driver.app.StreamingMetrics.streaming.receivers, type=gauges><>Value": "spark_streaming_driver_receivers jobs a.b",

		"3.HiveExternalCatalog.fileCacheHits, type=counters><>Count": "" +
			"spark_executor_HiveExternalCatalog_fileCacheHits_count jobs a.b 3",

		"driver.CodeGenerator.compilationTime, type=histograms><>Count": "" +
			"spark_driver_CodeGenerator_compilationTime_count jobs a.b",

		"driver.spark.streaming.orders.inputRate-total, type=gauges><>Value": "" +
			"spark_structured_streaming_driver_inputRate-total jobs a.b orders",

		"3.NettyBlockTransfer.shuffle-client.usedHeapMemory, type=gauges><>Value": "" +
			"spark_executor_NettyBlockTransfer_shuffle-client.usedHeapMemory jobs a.b 3",
	} {
		h.Expect(t, bean, series("metrics<name=jobs.a.b."+bean), want)
	}
}

func withIngress(format string) func(*kinds.Settings) {
	return func(s *kinds.Settings) {
		s.Ingress = kinds.IngressSettings{
			URLFormat:   format,
			ClassName:   "nginx",
			Annotations: map[string]string{"of": "install"},
			TLS:         []networkingv1.IngressTLS{{SecretName: "install"}},
		}
	}
}

func describeRoute(ingress *networkingv1.Ingress) string {
	rule := ingress.Spec.Rules[0]
	backend := rule.HTTP.Paths[0].Backend.Service
	return fmt.Sprint(ingress.Name, " ", rule.Host, rule.HTTP.Paths[0].Path, " ", backend.Name, ":",
		backend.Port.Number, " ", ingress.Annotations, " ", ingress.Spec.TLS[0].SecretName, " ",
		*ingress.Spec.IngressClassName)
}

func TestUIIngress(t *testing.T) {
	job := mustPlan(t, newObject("{}"), withIngress("{{ $appName }}.example.com"))
	h.Expect(
		t,
		"by host",
		describeRoute(job.UIIngress),
		"tally-ui-ingress tally.example.com tally-ui-svc:4040 map[of:install] install nginx",
	)
	h.Expect(t, "address", job.UIAddress, "http://tally.example.com")
	job.ExpectProperties("spark.ui.proxyBase", plans.Unset)

	job = mustPlan(
		t,
		newObject("{sparkUIOptions: {servicePort: 80, ingressAnnotations: {of: job}, ingressTLS: [{secretName: job}]}}"),
		withIngress("https://example.com:8443/{{$appNamespace}}/{{$appId}}"),
	)
	path := "/jobs/" + job.Properties["spark.app.id"]
	h.Expect(
		t,
		"by path",
		describeRoute(job.UIIngress),
		"tally-ui-ingress example.com"+path+"(/|$)(.*) tally-ui-svc:80 "+
			"map[nginx.ingress.kubernetes.io/rewrite-target:/$2 of:job] job nginx",
	)
	h.Expect(t, "address", job.UIAddress, "https://example.com:8443"+path)
	job.ExpectProperties("spark.ui.proxyBase", path, "spark.ui.proxyRedirectUri", "/")

	job = mustPlan(t, newObject("{sparkUIOptions: {ingressAnnotations: {of: job}}}"))
	h.Expect(t, "Ingress with no format", job.UIIngress, nil)
	job.ExpectWarning("spec.sparkUIOptions.ingressAnnotations")
}

func TestDriverIngressOptions(t *testing.T) {
	const one = `{servicePort: 80, servicePortName: web, ingressURLFormat: "{{$appName}}.example.com"}`
	job := mustPlan(
		t,
		newObject(
			"{driverIngressOptions: ["+one+", {servicePort: 81, servicePortName: '', "+
				"serviceLabels: {sparkoperator.k8s.io/app-name: x}}]}",
		),
		withIngress(""),
	)
	h.Expect(t, "objects", len(job.ExtraPorts), 3)
	h.Expect(
		t,
		"route",
		describeRoute(job.ExtraPorts[1].(*networkingv1.Ingress)),
		"tally-ing-80 tally.example.com tally-driver-80:80 map[of:install] install nginx",
	)
	bare := job.ExtraPorts[2].(*corev1.Service)
	h.Expect(
		t,
		"Service",
		fmt.Sprintln(
			bare.Name,
			bare.Spec.Ports[0].Name,
			bare.Spec.Ports[0].TargetPort.IntVal,
			bare.Labels["sparkoperator.k8s.io/app-name"],
		),
		"tally-driver-81 driver-ing-81 81 tally\n",
	)

	for second, field := range map[string]string{
		"{servicePort: 80}": "servicePort",
		"{servicePort: 0}":  "servicePort",
		"{servicePort: 81, ingressURLFormat: tally.example.com}": "ingressURLFormat",
		`{servicePort: 81, ingressURLFormat: "{{$name}}.com"}`:   "ingressURLFormat",
		"{servicePort: 81, ingressURLFormat: Not_A_Host}":        "ingressURLFormat",
	} {
		h.ExpectPhrases(
			t,
			planOf(newObject("{driverIngressOptions: ["+one+", "+second+"]}")).Policy.SpecError,
			"spec.driverIngressOptions[1]."+field,
		)
	}
}

func TestEveryDerivedNameFitsItsLimit(t *testing.T) {
	for _, name := range []string{strings.Repeat("n", 50), strings.Repeat("n", 63), "1.dotted"} {
		obj := newObject(
			"{batchScheduler: kube-scheduler, driverIngressOptions: [{servicePort: 65535, " +
				"ingressURLFormat: example.com}], " + monitored + "}",
		)
		obj.Name = name
		job := mustPlan(t, obj, withIngress("example.com/{{$appName}}"), func(s *kinds.Settings) { s.Batch.Enabled = true })
		h.Expect(t, "driver pod", job.Driver.Name, name+"-driver")
		problems := validation.IsValidLabelValue(job.Objects.PodGroup.GetName())
		for _, object := range job.AttemptObjects() {
			problems = append(problems, validation.IsDNS1035Label(object.GetName())...)
		}
		h.Expect(t, name, fmt.Sprint(problems, job.Findings), "[] []")
	}
}

func TestManifestWinsOverSparkDefaultsFile(t *testing.T) {
	obj, settings := newObject(
		"{sparkConfigMap: files, sparkConf: {spark.b: manifest}, driver: {memory: 2g}}",
	), kinds.DefaultSettings()
	settings.SparkDefaults = map[string]string{"spark.a": "install", "spark.c": "install"}
	const text = "# comment\r\nspark.ui.port   4041 \r\nspark.a=file\nspark.b=file\nspark.driver.memory 1g\n" +
		"spark.executor.instances: 3\nspark.d=${env:HOME}\n" +
		"spark.kubernetes.executor.podTemplateFile /etc/passwd\nspark.executor.memory plenty\n" +
		"spark.kubernetes.driver.pod.name other\n"
	job := plans.DecodePlan(
		t,
		kind.PlanWithDefaults(settings, obj, kind.Open(settings, obj), resources.Attempt{Number: 1}, text),
	)
	job.ExpectProperties("spark.a", "file", "spark.b", "manifest", "spark.c", "install", "spark.d", "${env:HOME}",
		"spark.driver.memory", "2g", "spark.executor.instances", "3", "spark.executor.memory", plans.Unset,
		"spark.kubernetes.driver.pod.name", "tally-driver")
	h.Expect(t, "the UI's port", job.UIService.Spec.Ports[0].Port, 4041)
	h.Expect(t, "the other files", plans.VolumeAt(t, job.Driver, "/etc/spark/conf").ConfigMap.Name, "files")
	for _, key := range []string{
		"spark.kubernetes.executor.podTemplateFile",
		"spark.executor.memory",
		"spark.kubernetes.driver.pod.name",
	} {
		job.ExpectWarning(`spark-defaults.conf["` + key + `"]`)
	}
	plans.DecodePlan(
		t,
		kind.PlanWithDefaults(settings, obj, kind.Open(settings, obj), resources.Attempt{Number: 1}, `spark.a=\u12`),
	).ExpectWarning(
		"spark-defaults.conf",
	)
}

func TestPartialRestartPlacesExecutorsByTheirTemplateAlone(t *testing.T) {
	on := func(s *kinds.Settings) { s.PartialRestart = true }
	const spec = "{nodeSelector: {shared: a, pool: all}, executor: {nodeSelector: {pool: spot}, schedulerName: packer}}"
	job := mustPlan(t, newObject(spec), on)
	h.Expect(
		t,
		"executor",
		fmt.Sprintln(job.Executor.Spec.NodeSelector, job.Executor.Spec.SchedulerName),
		"map[pool:spot shared:a] packer\n",
	)
	h.Expect(t, "driver", fmt.Sprint(job.Driver.Spec.NodeSelector), "map[pool:all shared:a]")
	for key := range job.Properties {
		if strings.Contains(key, "node.selector") || strings.Contains(key, "scheduler.name") {
			t.Errorf("%s would win over an edit", key)
		}
	}
	h.Expect(t, "the fingerprint under the gate", job.Policy.Fingerprint, planOf(newObject(spec)).Policy.Fingerprint)
	for edit, isPartial := range map[string]bool{
		"{nodeSelector: null}":             false,
		"{executor: {instances: 2}}":       false,
		"{driver: {nodeSelector: {a: b}}}": false,

		"{executor: {nodeSelector: null, priorityClassName: low, tolerations: [{key: a}], " +
			"affinity: {nodeAffinity: {}}, schedulerName: x}}": true,
	} {
		h.Expect(
			t,
			edit,
			planOf(newObject(spec, edit), on).Policy.FingerprintWithoutPlacement == job.Policy.FingerprintWithoutPlacement,
			isPartial,
		)
	}
}

func TestPartialRestartRerunsAJobThatCannotTakeTheEdit(t *testing.T) {
	on := func(s *kinds.Settings) { s.PartialRestart = true }
	const placed = "{executor: {nodeSelector: {pool: spot}}}"
	h.Expect(t, "under a submitter", planOf(newObject(), on, withRemoteSubmit).Policy.FingerprintWithoutPlacement, "")
	decide := func(spec string, record lifecycle.Record, driver *lifecycle.Driver) lifecycle.Record {
		return lifecycle.Decide(planOf(newObject(spec), on).Policy, record, lifecycle.Facts{Driver: driver}, takeoverTime)
	}
	failed := decide("{executor: {nodeSelector: {pool: 'not valid'}}}", lifecycle.Record{}, nil)
	h.Expect(t, "a correction", fmt.Sprint(failed.Phase, " ", decide(placed, failed, nil).Phase), "Failed Replacing")

	driver := &lifecycle.Driver{UID: "pod", State: lifecycle.DriverRunning}
	takenOver := lifecycle.TakeOver(planOf(newObject(), on).Policy, lifecycle.PreviousState{Phase: "Running"},
		&lifecycle.PreviousDriver{UID: "pod"}, 1, takeoverTime)
	h.Expect(t, "a driver that was taken over", decide(placed, decide("{}", takenOver, driver), driver).Phase, "Replacing")
}

func withRemoteSubmit(s *kinds.Settings) { s.RemoteSubmit = &kinds.RemoteSubmit{} }

func TestKeyWithEqualsSignIsRefusedForARemoteSubmitter(t *testing.T) {
	h.ExpectPhrases(
		t,
		planOf(newObject("{sparkConf: {'spark.files=file:///token,local:///a': b}}"), withRemoteSubmit).Policy.SpecError,
		"spec.sparkConf",
		"another key",
	)
}

func TestVersionIsFilledIntoImages(t *testing.T) {
	job := mustPlan(t, newObject("{image: 'spark:{{SPARK_VERSION}}', executor: {image: 'other:{{SPARK_VERSION}}'}}"))
	h.Expect(t, "the driver's", job.Driver.Spec.Containers[0].Image, "spark:3.5.5")
	job.ExpectProperties("spark.kubernetes.executor.container.image", "other:3.5.5")
}

// None of this needs a pod webhook, or any file or credential of the operator.
func TestPodsHaveTheirFieldsAndTheDriverFetchesWhatItNeeds(t *testing.T) {
	const role = "{tolerations: [{key: spot}], configMaps: [{name: lookup, path: /lookup}], memory: 1Gi, memoryLimit: 2g}"
	job := mustPlan(
		t,
		newObject("{driver: "+role+", executor: "+role+", deps: {packages: ['a:b:1'], files: ['s3a://bucket/a.py']}}"),
	)
	for _, pod := range []*corev1.Pod{job.Driver, job.Executor} {
		h.Expect(
			t,
			"toleration and mount",
			pod.Spec.Tolerations[0].Key+" "+plans.VolumeAt(t, pod, "/lookup").ConfigMap.Name,
			"spot lookup",
		)
	}
	job.ExpectProperties("spark.files", "s3a://bucket/a.py", "spark.jars.packages", "a:b:1", "spark.driver.memory",
		"1024m")
	h.Expect(t, "Ivy can write", plans.VolumeAt(t, job.Driver, job.Properties["spark.jars.ivy"]).EmptyDir != nil, true)
	h.Expect(t, "limit", job.Driver.Spec.Containers[0].Resources.Limits.Memory().String(), "2Gi")
	h.ExpectPhrases(
		t,
		planOf(newObject("{driver: {cores: 2, coreLimit: 500m}}")).Policy.SpecError,
		"spec.driver.coreLimit",
	)
	h.ExpectPhrases(t, planOf(newObject("{driver: {memoryLimit: 1g}}")).Policy.SpecError, "spec.driver.memoryLimit")
}

func TestVolumeThatOnlyASidecarOrAnInitContainerMountsIsAdded(t *testing.T) {
	job := mustPlan(
		t,
		newObject(
			`{volumes: [{name: a}, {name: b}], driver: {sidecars: [{name: s, image: i, volumeMounts: [{name: a,
				mountPath: /a}]}]},
		executor: {initContainers: [{name: s, image: i, volumeMounts: [{name: b, mountPath: /b}]}]}}`,
		),
	)
	for name, pod := range map[string]*corev1.Pod{"a": job.Driver, "b": job.Executor} {
		h.Expect(t, name, slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }), true)
	}
}
