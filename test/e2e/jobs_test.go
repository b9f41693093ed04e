//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

const piScript = "local:///opt/spark/examples/src/main/python/pi.py"

func nameFor(prefix, version string) string {
	return prefix + "-" + strings.ReplaceAll(version, ".", "-")
}

// testPython proves that a Python job with a name of the maximum length runs to its end and shows its
// executor.
func testPython(t *testing.T, version string) {
	name := nameFor("python", version)
	name += strings.Repeat("x", 63-len(name))
	// The oldest version runs under the chart's shared ServiceAccount, and the others under one that Stoker creates.
	serviceAccount := ""
	if version == h.SparkVersions[0] {
		serviceAccount = "stoker-spark"
	}
	history := startJob(
		t,
		name,
		version,
		fmt.Sprintf(
			`{mainApplicationFile: %q, driver: {serviceAccount: %q}, executor: {instances: 1}}`,
			piScript,
			serviceAccount,
		),
	)
	awaitCompletedAndCleanedUp(t, history, name, "Pi is roughly 3.1")
	history.ExpectStates(name, "SUBMITTED", "RUNNING", "COMPLETED")
	if !slices.ContainsFunc(history.Versions(name), consumers.KueuePodsReady) {
		t.Error("the executor never showed in the status")
	}
}

// testJVM proves that a real executor gets the settings for which the Kubeflow operator needs its webhook, and
// that sizes work which spark-submit cannot read.
func testJVM(t *testing.T, version string) {
	name := nameFor("jvm", version)
	// A watch, because the executor may be gone by the time that anyone asks for it.
	executors := h.Must(
		cluster.Watch(t.Context(), &corev1.PodList{}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}},
			client.MatchingLabels{"stoker.dev/job": name, "spark-role": "executor"}),
	)
	defer executors.Stop()
	history := startJob(t, name, version, fmt.Sprintf(`
type: Java
mainClass: Tally
mainApplicationFile: local:///scripts/tally.jar
arguments: [two words, "", --conf]
sparkConfigMap: spark-files
monitoring: {exposeDriverMetrics: false, exposeExecutorMetrics: true, prometheus: {jmxExporterJar: /scripts/tally.jar}}
sparkConf: {spark.tally.text: "a=b: #c\\d\ne"}
volumes: [{name: prepared, emptyDir: {}}, {name: spark-local-dir-1, emptyDir: {}}]
driver:
  memory: 0.5Gi
  sidecars: [{name: idle, image: %[1]q, command: [tini, --, sleep, infinity]}]
executor:
  memory: "600"
  memoryLimit: 1100Mi
  javaOptions: -Dtally.option=set
  terminationGracePeriodSeconds: 17
  tolerations: [{key: spot, operator: Exists}]
  env: [{name: GREETING, value: hello}, {name: WHO, value: executor-$(SPARK_EXECUTOR_ID)}]
  configMaps: [{name: scripts, path: /scripts}, {name: lookup.tables, path: /etc/lookup}]
  secrets: [{name: dotted.keys, path: /etc/keys, secretType: Generic}]
  volumeMounts: [{name: prepared, mountPath: /prepared}, {name: spark-local-dir-1, mountPath: /scratch}]
  template: {spec: {serviceAccountName: default}}
  initContainers:
    - {name: prepare, image: %[1]q, command: [sh, -c, echo ready >/prepared/note],
       volumeMounts: [{name: prepared, mountPath: /prepared}]}
`, "sandbox.invalid/spark:"+version))

	awaitCompletedAndCleanedUp(t, history, name, "sum=10", "arguments=two words||--conf",
		`property=a=b: #c\d<newline>e`, "executor.env=hello", "executor.derived=executor-1", "executor.option=set",
		"executor.configMap=teal", "executor.secret=open-sesame", "executor.init=ready",
		"executor.confDir=/etc/spark/conf", "executor.scratch=/scratch", "executor.agent=8090, with rules for its beans")

	pod := (<-executors.ResultChan()).Object.(*corev1.Pod).Spec
	got := fmt.Sprintln(pod.ServiceAccountName, *pod.TerminationGracePeriodSeconds, pod.Tolerations[0].Key,
		pod.Containers[0].Resources.Limits.Memory())
	if want := "default 17 spot 1100Mi\n"; got != want {
		t.Errorf("the executor's account, grace period, toleration and limit are %q, want %q", got, want)
	}
}

// testRetry proves that a failed job is retried, and that the first attempt's exit code and log are kept.
func testRetry(t *testing.T) {
	history := startJob(t, "flaky", h.SparkVersions[1], `
sparkConf: {spark.kubernetes.driver.annotateExitException: "true"}
mainApplicationFile: local:///scripts/flaky.py
restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}
driver:
  env: [{name: ATTEMPT, valueFrom: {fieldRef: {fieldPath: "metadata.labels['stoker.dev/attempt']"}}}]`)
	done := awaitCompletedAndCleanedUp(t, history, "flaky", "sum=10")
	history.ExpectStates("flaky", "SUBMITTED", "RUNNING", "FAILING", "PENDING_RERUN", "SUBMITTED", "RUNNING", "COMPLETED")
	if first := done.Status.Attempts[0]; first.ExitCode == nil || *first.ExitCode != 7 ||
		done.Status.ExecutionAttempts != 2 {
		t.Errorf("got the attempts %+v, want two, the first with exit code 7", done.Status.Attempts)
	}
	saved := kubectl(t, "get", "secret", done.Status.Attempts[0].LogSecret, "--output",
		"go-template={{.data.log | base64decode}}")
	expectContains(t, "the first attempt's saved log", saved, "giving up on attempt 1")
	if h.Full {
		newUser(t).Succeeds("logs flaky --previous", "giving up on attempt 1", "as Stoker saved it")
	}
}

// testDynamicAllocation proves that a job can add and remove executors, even without the permissions for
// ConfigMaps and PersistentVolumeClaims.
func testDynamicAllocation(t *testing.T) {
	history := startJob(t, "elastic", h.SparkVersions[1], `
mainApplicationFile: local:///scripts/elastic.py
dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 2}
sparkConf:
  spark.dynamicAllocation.executorIdleTimeout: 5s
  spark.kubernetes.executor.decommissionLabel: going
  spark.kubernetes.executor.disableConfigMap: "true"
  spark.kubernetes.driver.ownPersistentVolumeClaim: "false"`)
	if done := awaitCompletedAndCleanedUp(t, history, "elastic", "grew to 2", "shrank"); len(
		done.Status.ExecutorState,
	) < 2 {
		t.Errorf("the status lists the executors %v, want two", done.Status.ExecutorState)
	}
}
