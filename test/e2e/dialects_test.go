//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
)

var (
	newestSpark = h.SparkVersions[len(h.SparkVersions)-1]
	newestImage = "sandbox.invalid/spark:" + newestSpark
)

// createResource creates one of Apache's or Stackable's resources, and returns its name for kubectl.
func createResource(t *testing.T, kind *kinds.Descriptor, name string, patches ...string) string {
	t.Helper()
	h.Check(t, cluster.Create(t.Context(), h.Raw(kind, namespace, name, patches...)))
	t.Cleanup(func() {
		if t.Failed() {
			selector := "--selector=stoker.dev/job=" + name
			described, _ := cluster.Kubectl("", "--namespace", namespace, "get", kind.CRDName()+"/"+name,
				"--output=jsonpath={.status}")
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", selector, "--all-containers", "--prefix",
				"--tail=40", "--ignore-errors")
			printDiagnostics(t, described, kubectl(t, "get", "pods", selector), logs)
		}
	})
	return kind.CRDName() + "/" + name
}

// logOfSuccess waits for a job's end, and returns its driver's log if that was a success with no denial.
func logOfSuccess(t *testing.T, job, driver string) string {
	t.Helper()
	kubectl(t, "wait", "--timeout=5m", job, "--for=condition=Finished")
	status := kubectl(t, "get", job, "--output=jsonpath={.status.lifecycle}")
	if !strings.Contains(status, `"phase":"Succeeded"`) {
		t.Fatalf("%s ended as %s", job, status)
	}
	log := kubectl(t, "logs", driver)
	if denial := regexp.MustCompile(`(?i).*(forbidden|unauthorized|denied).*`).FindString(log); denial != "" {
		t.Errorf("the driver's log says: %s", denial)
	}
	return log
}

func apachePiSpec(conf string) string {
	return fmt.Sprintf(
		`{jars: null, mainClass: null, pyFiles: %q, runtimeVersions: {sparkVersion: %q},
  applicationTolerations: {resourceRetainPolicy: Always},
 sparkConf: {spark.kubernetes.container.image: "sandbox.invalid/spark:{{SPARK_VERSION}}",
  spark.driver.memory: 512m, spark.executor.memory: 512m,
 spark.kubernetes.driver.request.cores: 100m, spark.kubernetes.executor.request.cores: 100m, %s}}`,
		piScript,
		newestSpark,
		conf,
	)
}

// testApache proves that Apache's SparkApplication runs, releases its resources and records the expected
// states.
func testApache(t *testing.T) {
	job := createResource(t, apache.SparkApplication.Descriptor, "apache",
		apachePiSpec("spark.executor.instances: '1'"), "{applicationTolerations: {instanceConfig: {initExecutors: 1}}}")
	expectContains(t, "the driver's log", logOfSuccess(t, job, "apache-0-driver"), "Pi is roughly 3.1")
	kubectl(t, "patch", job, "--type=merge",
		`--patch={"spec":{"applicationTolerations":{"resourceRetainDurationMillis":0}}}`)
	kubectl(t, "wait", "--timeout=2m", "pods", "--selector=stoker.dev/job=apache", "--for=delete")
	ended := &apachev1.SparkApplication{}
	h.Check(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "apache"}, ended))
	h.Expect(t, "history", h.StateSequence(ended.Status.StateTransitionHistory),
		h.HealthyStates+" Succeeded TerminatedWithoutReleaseResources ResourceReleased")
}

// testApacheCluster proves that Apache's SparkCluster starts, runs a job and can be suspended.
func testApacheCluster(t *testing.T) {
	const title = `a "quoted" $(HOME) title`
	standalone := createResource(
		t,
		apache.SparkCluster.Descriptor,
		"shared",
		fmt.Sprintf(`{sparkConf: {spark.kubernetes.container.image: %q, spark.master.ui.title: %q},
 workerSpec: {statefulSetSpec: {template: {spec: {containers: [{name: worker,
  env: [{name: SPARK_WORKER_CORES, value: "1"}]}]}}}}}`, newestImage, title),
	)
	kubectl(t, "wait", "--timeout=5m", standalone,
		"--for=jsonpath={.status.currentState.currentStateSummary}=RunningHealthy")
	master := kubectl(t, "get", "pod/shared-master-0", "--output=jsonpath={.status.podIP}") + ":8080"
	h.AwaitPage(t, master, "/", "a &quot;quoted&quot; $(HOME) title")

	job := createResource(t, apache.SparkApplication.Descriptor, "attached",
		apachePiSpec("spark.master: 'spark://shared-master-svc:7077'"))
	expectContains(t, "the driver's log", logOfSuccess(t, job, "attached-0-driver"), "Pi is roughly 3.1")
	h.AwaitPage(t, master, "/json/", `"name" : "PythonPi"`, `"state" : "FINISHED"`)
	kubectl(t, "patch", standalone, "--type=merge", `--patch={"spec":{"suspend":true}}`)
	kubectl(t, "wait", "--timeout=2m", "pods", "--selector=stoker.dev/job=shared", "--for=delete")
}

var stackableImage = fmt.Sprintf(
	"{productVersion: %q, custom: %q, pullPolicy: IfNotPresent}",
	newestSpark,
	newestImage,
)

// testStackable proves that Stackable's SparkApplication gets its S3 credentials without exposing them, is
// cleaned up, and shows in a SparkHistoryServer.
func testStackable(t *testing.T) {
	logs := t.TempDir()
	h.Check(t, os.Chmod(logs, 0o777))
	issued, _ := h.MutualTLS("s3.invalid")
	kubectl(t, "create", "secret", "generic", "authority", "--from-literal=ca.crt="+string(issued["ca.crt"]))
	kubectl(t, "create", "secret", "generic", "s3-keys", "--from-literal=accessKey=someone",
		"--from-literal=secretKey=open-$esame")

	const role = `{config: {resources: {cpu: {min: 100m}},
  volumeMounts: [{name: logs, mountPath: /logs}, {name: scripts, mountPath: /scripts}]},
 configOverrides: {spark-env.sh: {FROM_SCRIPT: "$SPARK_HOME/x"}}}`
	volume := "{name: logs, hostPath: {path: " + logs + "}}"
	directory := "logFileDirectory: {customLogDirectory: 'file:///logs'}"
	job := createResource(
		t,
		stackable.SparkApplication.Descriptor,
		"stackable",
		"{sparkImage: "+stackableImage+", mainClass: null, mainApplicationFile: 'local:///scripts/keys.py', "+
			directory+", volumes: ["+volume+", {name: scripts, configMap: {name: scripts}}], driver: "+role+", "+
			"executor: "+role+"}",
		`
args: ["--input 'two words'"]
executor: {replicas: 1}
s3connection: {inline: {host: s3.invalid, credentials: {secretClass: s3-keys},
  tls: {verification: {server: {caCert: {secretClass: authority}}}}}}`,
	)
	expectContains(t, "the driver's log", logOfSuccess(t, job, "stackable-driver"),
		"arguments=['--input', 'two words']", "hadoop=someone open-$esame", "executor=open-$esame /opt/spark/x",
		"added=True public=True")
	written := kubectl(t, "get", "configmaps,pods", "--selector=stoker.dev/job=stackable", "--output=json")
	if strings.Contains(written, "open-$esame") {
		t.Error("the key stands in a ConfigMap or a pod")
	}

	kubectl(t, "patch", job, "--type=merge", `--patch={"spec":{"cleanup":{"afterSucceeded":"1s"}}}`)
	h.Eventually(t, func() error {
		left := kubectl(t, "get", "pods,configmaps,services,serviceaccounts,rolebindings",
			"--selector=stoker.dev/job=stackable", "--output=name")
		if left != "" {
			return fmt.Errorf("%s are left", left)
		}
		return nil
	})
	h.Expect(t, "phase after cleanup", kubectl(t, "get", job, "--output=jsonpath={.status.phase}"), "Succeeded")

	server := createResource(
		t,
		stackable.SparkHistoryServer.Descriptor,
		"past",
		"{image: "+stackableImage+", "+directory+", nodes: {config: {resources: {cpu: {min: 100m}}}, "+
			"podOverrides: {spec: {volumes: ["+volume+"], containers: [{name: spark-history, "+
			"volumeMounts: [{name: logs, mountPath: /logs}]}]}}}}",
	)
	kubectl(t, "wait", "--timeout=5m", server, "--for=condition=Ready")
	h.AwaitPage(t, kubectl(t, "get", "service/past-node", "--output=jsonpath={.spec.clusterIP}")+":18080",
		"/api/v1/applications", `"name" : "stackable"`, `"completed" : true`)
	kubectl(t, "delete", server)
}

// testStackableConnect proves that Stackable's SparkConnectServer answers a real client and can be stopped.
func testStackableConnect(t *testing.T) {
	const role = "{config: {resources: {cpu: {min: 100m}}}}"
	server := createResource(
		t,
		stackable.SparkConnectServer.Descriptor,
		"query",
		"{image: "+stackableImage+", server: "+role+", executor: "+role+
			", args: ['--num-executors 1 --executor-memory 512m --conf spark.executor.memoryOverhead=384m']}",
	)
	kubectl(t, "wait", "--timeout=5m", server, "--for=condition=Available")
	expectContains(t, "the client's output", queryConnectServer(t, "query-server"), "sum=10")
	kubectl(t, "patch", server, "--type=merge", `--patch={"spec":{"clusterOperation":{"stopped":true}}}`)
	kubectl(t, "wait", "--timeout=3m", server, "--for=condition=Stopped")
}
