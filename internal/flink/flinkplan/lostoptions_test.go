package flinkplan

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
)

// The Apache operator writes the older format before Flink 2, with each value converted to text. This cluster has
// Kubernetes HA from its manifest, has been upgraded once, and has only the defaults of the Apache operator's chart.
const apacheFlatConf = `blob.server.port: 6124
kubernetes.jobmanager.annotations: flinkdeployment.flink.apache.org/generation:2
state.checkpoints.dir: s3://state/checkpoints
kubernetes.jobmanager.replicas: 1
high-availability.type: kubernetes
high-availability.cluster-id: orders
kubernetes.taskmanager.cpu.amount: 1.0
kubernetes.service-account: flink
kubernetes.cluster-id: orders
high-availability.storageDir: s3://state/ha
$internal.application.program-args: --rate;5
kubernetes.container.image.ref: flink:1.20
parallelism.default: 2
kubernetes.namespace: jobs
taskmanager.numberOfTaskSlots: 1
kubernetes.rest-service.exposed.type: ClusterIP
high-availability.jobmanager.port: 6123
kubernetes.jobmanager.owner.reference: controller:false,name:orders,uid:5c0f,kind:FlinkDeployment,` +
	`apiVersion:flink.apache.org/v1beta1,blockOwnerDeletion:true
taskmanager.memory.process.size: 2147483648 bytes
kubernetes.internal.jobmanager.entrypoint.class: org.apache.flink.kubernetes.entrypoint.` +
	`KubernetesApplicationClusterEntrypoint
pipeline.name: orders
kubernetes.pod-template-file.jobmanager: /tmp/flink_op_generated_podTemplate_1.yaml
web.cancel.enable: false
execution.target: kubernetes-application
jobmanager.memory.process.size: 1073741824 bytes
execution.savepoint.path: KUBERNETES_OPERATOR_LAST_STATE
execution.shutdown-on-application-finish: false
taskmanager.rpc.port: 6122
execution.checkpointing.interval: 5 min
kubernetes.jobmanager.cpu.amount: 0.5
internal.cluster.execution-mode: NORMAL
execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
$internal.pipeline.job-id: 0b7e2d6c1a5f4e3d9c8b7a6f5e4d3c2b
pipeline.jars: local:///opt/orders.jar
job-result-store.delete-on-commit: false
job-result-store.storage-path: s3://state/ha/job-result-store/orders/7d1c
$internal.flink.version: v1_20
execution.submit-failed-job-on-application-error: true
pipeline.jobvertex-parallelism-overrides: cbc357ccb763df2852fee8c4fc7d55f2:4
env.java.default-opts.all: MODULES
`

// From Flink 2 on, the Apache operator writes nested YAML.
const apacheYAMLConf = `blob:
  server:
    port: '6124'
kubernetes:
  jobmanager:
    annotations: flinkdeployment.flink.apache.org/generation:2
    replicas: '1'
    cpu:
      amount: '0.5'
    owner:
      reference: controller:false,name:orders,uid:5c0f,kind:FlinkDeployment,apiVersion:flink.apache.` +
	`org/v1beta1,blockOwnerDeletion:true
  taskmanager:
    cpu:
      amount: '1.0'
  service-account: flink
  cluster-id: orders
  namespace: jobs
  container:
    image:
      ref: flink:2.1
  rest-service:
    exposed:
      type: ClusterIP
  internal:
    jobmanager:
      entrypoint:
        class: org.apache.flink.kubernetes.entrypoint.KubernetesApplicationClusterEntrypoint
  pod-template-file:
    jobmanager: /tmp/flink_op_generated_podTemplate_1.yaml
state:
  checkpoints:
    dir: s3://state/checkpoints
high-availability:
  type: kubernetes
  cluster-id: orders
  storageDir: s3://state/ha
  jobmanager:
    port: '6123'
$internal:
  application:
    program-args:
    - --rate
    - '5'
  pipeline:
    job-id: 0b7e2d6c1a5f4e3d9c8b7a6f5e4d3c2b
  flink:
    version: v2_1
parallelism:
  default: '2'
taskmanager:
  numberOfTaskSlots: '1'
  memory:
    process:
      size: 2147483648 bytes
  rpc:
    port: '6122'
jobmanager:
  memory:
    process:
      size: 1073741824 bytes
pipeline:
  name: orders
  jars:
  - local:///opt/orders.jar
web:
  cancel:
    enable: 'false'
execution:
  target: kubernetes-application
  savepoint:
    path: s3://state/savepoints/savepoint-0b7e2d-1
  shutdown-on-application-finish: 'false'
  submit-failed-job-on-application-error: 'true'
  checkpointing:
    interval: 5 min
    externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
internal:
  cluster:
    execution-mode: NORMAL
job-result-store:
  delete-on-commit: 'false'
  storage-path: s3://state/ha/job-result-store/orders/7d1c
env:
  java:
    default-opts:
      all: MODULES
`

func planOfOrders(t *testing.T, version, moreFields string, defaults map[string]string) *Plan {
	t.Helper()
	settings := kinds.DefaultSettings()
	settings.FlinkDefaults = defaults
	plan := ReadDeployment(
		settings,
		&kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "orders"}},
		json.RawMessage(`{`+moreFields+`
		"flinkVersion": "`+version+`", "image": "flink", "serviceAccount": "flink",
		"flinkConfiguration": {
			"state.checkpoints.dir": "s3://state/checkpoints", "high-availability.type": "kubernetes",
			  "high-availability.storageDir": "s3://state/ha"},
		"jobManager": {"resource": {"cpu": 0.5, "memory": "1g"}}, "taskManager": {"resource": {"cpu": 1, "memory": "2Gi"}},
		"job": {"jarURI": "local:///opt/orders.jar", "args": ["--rate", "5"], "parallelism": 2,
		  "upgradeMode": "last-state"}}`),
	)
	if plan.Invalid != "" {
		t.Fatal(plan.Invalid)
	}
	return plan
}

func TestLostOptionsAreThoseFromThePreviousOperatorsDefaults(t *testing.T) {
	moduleFlags := preview().options["env.java.default-opts.all"]
	for name, c := range map[string]struct {
		apache string
		stoker map[string]string
		lost   []string
	}{
		"the chart's own defaults": {},
		"missing": {
			apache: "s3.secret-key: hunter2\nmetrics.reporter.prom.port: 9249\n",
			lost:   []string{"metrics.reporter.prom.port", "s3.secret-key"},
		},
		"changed": {
			apache: "heartbeat.timeout: 2 min\n", stoker: map[string]string{"heartbeat.timeout": "1 min"},
			lost: []string{"heartbeat.timeout"},
		},
		"added":       {stoker: map[string]string{"heartbeat.timeout": "1 min"}},
		"a JVM flag":  {apache: "env.java.opts.all: -Xss2m\n", lost: []string{"env.java.opts.all"}},
		"JVM modules": {apache: "env.java.opts.all: --add-opens=java.base/java.util=ALL-UNNAMED\n"},
		"spelt differently": {
			apache: "a: 2 min\nb: 1024m\nc: 1.0\nd: ROCKSDB\ne: x;z\nf: s3://bucket/dir/\n",
			stoker: map[string]string{"a": "120s", "b": "1 gb", "c": "1", "d": "rocksdb", "e": "[x, z]", "f": "s3://bucket/dir"},
		},
		"renamed": {
			apache: "state.backend: rocksdb\nstate.savepoints.dir: s3://sp\nakka.ask.timeout: 1 min\n",
			stoker: map[string]string{
				"state.backend.type": "rocksdb", "execution.checkpointing.savepoint-dir": "s3://sp", "pekko.ask.timeout": "60 s",
			},
		},
	} {
		for version, file := range map[string][2]string{
			"v1_20": {flinkconfig.FlatFile, apacheFlatConf}, "v2_1": {flinkconfig.YAMLFile, apacheYAMLConf},
		} {
			live, err := ReadLiveConfiguration(
				map[string]string{file[0]: strings.Replace(file[1], "MODULES", moduleFlags, 1) + c.apache},
			)
			if err != nil {
				t.Fatal(err)
			}
			if lost := planOfOrders(t, version, "", c.stoker).LostOptions(live); !slices.Equal(lost, c.lost) {
				t.Errorf("%s, in %s: the lost options are %q, want %q", name, file[0], lost, c.lost)
			}
		}
	}
}

func TestDefaultAnnotationsAreToldFromTheGeneratedOne(t *testing.T) {
	const key, generated = "kubernetes.jobmanager.annotations", "flinkdeployment.flink.apache.org/generation"
	for _, written := range []string{generated + ":2,team:data", "{" + generated + ": '2', team: data}"} {
		live, _ := ReadLiveConfiguration(map[string]string{flinkconfig.FlatFile: key + ": " + written})
		expect(t, written+" without a default", len(planOfOrders(t, "v1_20", "", nil).LostOptions(live)), 1)
		expect(
			t,
			written+" with a default",
			len(planOfOrders(t, "v1_20", "", map[string]string{key: "team:data"}).LostOptions(live)),
			0,
		)
	}
}

func TestOnlyCustomisedDefaultLoggingFilesAreLost(t *testing.T) {
	plan := planOfOrders(t, "v1_20", "", nil)
	custom := map[string]string{
		flinkconfig.Log4jFile:   "rootLogger.level = DEBUG\n",
		flinkconfig.LogbackFile: "<!-- nothing -->\n",
	}
	expect(t, "a customised file", strings.Join(plan.LostLoggingFiles(custom), ","), flinkconfig.Log4jFile)
	same := map[string]string{
		flinkconfig.Log4jFile: "# A comment\n" + plan.Preview.ConfigMaps[0].Data[flinkconfig.Log4jFile],
	}
	expect(t, "the file of the next start", len(plan.LostLoggingFiles(same)), 0)
	own := planOfOrders(t, "v1_20", `"logConfiguration": {"log4j-console.properties": "rootLogger.level = WARN"},`, nil)
	expect(t, "a file from the manifest", len(own.LostLoggingFiles(custom)), 0)
}
