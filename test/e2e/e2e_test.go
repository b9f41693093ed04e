//go:build e2e

// Package e2e runs real Spark jobs through the installed chart. hack/test runs it inside the sandbox.
package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

const namespace = "jobs"

var cluster *h.Cluster

type job = v1beta2.SparkApplication

func installChart(args ...string) error {
	return cluster.InstallChart("stoker", append([]string{
		"--wait", "--timeout=3m", "--set", "image.repository=sandbox.invalid/stoker,jobNamespaces={" + namespace + "}",
	}, args...)...)
}

// TestChart is one test, so that its parts run in order against one installation.
func TestChart(t *testing.T) {
	h.Patience = 5 * time.Minute
	cluster = h.Connect(os.Getenv("KUBECONFIG"))
	// The tests install and delete freely, so they must never meet a cluster that someone cares about.
	if err := cluster.Get(t.Context(), client.ObjectKey{Name: "sandbox"}, &corev1.Node{}); err != nil {
		t.Fatalf("this is not the sandbox (%v); run `make test TIERS=e2e`", err)
	}
	kubectl(t, "create", "namespace", namespace)
	kubectl(t, "create", "namespace", "stoker")
	kubectl(t, "label", "namespace", "stoker", "pod-security.kubernetes.io/enforce=restricted")
	h.Check(t, installChart())
	kubectl(t, "create", "configmap", "scripts", "--from-file=testdata/flaky.py", "--from-file=testdata/elastic.py", "--from-file="+buildJar(t))
	kubectl(t, "create", "configmap", "lookup.tables", "--from-literal=colour=teal")
	kubectl(t, "create", "configmap", "spark-files", "--from-literal=unused=")
	kubectl(t, "create", "secret", "generic", "dotted.keys", "--from-literal=password=open-sesame")

	t.Run("jobs", func(t *testing.T) {
		parallel := func(name string, test func(*testing.T)) {
			t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
		}
		for _, version := range h.SparkVersions {
			parallel("python-"+version, func(t *testing.T) { testPython(t, version) })
			parallel("jvm-"+version, func(t *testing.T) { testJVM(t, version) })
		}
		parallel("retry", testRetry)
		parallel("dynamic-allocation", testDynamicAllocation)
	})
	t.Run("upgrade-and-uninstall", testUpgradeAndUninstall)
	t.Run("no-request-was-denied", testNoDenials)
}

func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	out, err := cluster.Kubectl("", append([]string{"--namespace", namespace}, args...)...)
	h.Check(t, err)
	return out
}

// buildJar compiles against the oldest Spark; the Java API that the job uses is the same in all of them.
func buildJar(t *testing.T) string {
	classes, jar := t.TempDir(), filepath.Join(t.TempDir(), "tally.jar")
	jars := h.Cached("spark-"+h.SparkVersions[0], "pyspark", "jars") + "/*"
	h.Must(h.Run(t.Context(), nil, "", h.Cached("jdk", "bin", "javac"), "-proc:none", "-cp", jars, "-d", classes, "testdata/Tally.java"))
	h.Must(h.Run(t.Context(), nil, "", h.Cached("jdk", "bin", "jar"), "cf", jar, "-C", classes, "."))
	return jar
}

// start applies a job that fits the sandbox's node and has the test's scripts, with a merge patch applied to its spec.
func start(t *testing.T, name, version, spec string) *h.History {
	t.Helper()
	history := cluster.Record(t, namespace)
	const role = "coreRequest: 100m, memory: 512m, configMaps: [{name: scripts, path: /scripts}]"
	base := fmt.Sprintf(`{type: Python, mainClass: null, sparkVersion: %q, image: "sandbox.invalid/spark:%s",
		driver: {%s, serviceAccount: stoker-spark}, executor: {%[3]s}}`, version, version, role)
	h.Check(t, cluster.Create(t.Context(), h.RawJob(namespace, name, base, spec)))
	t.Cleanup(func() {
		if t.Failed() {
			described, _ := cluster.Kubectl("", "--namespace", namespace, "describe", "sparkapp/"+name, "pod/"+name+"-driver")
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", name+"-driver", "--tail=60")
			t.Log(described, logs)
		}
	})
	return history
}

// finish waits for a job's end, and expects it to have completed with these lines in its driver's log.
func finish(t *testing.T, history *h.History, name string, lines ...string) *job {
	t.Helper()
	ended := history.Await(name, "over", func(j *job) bool { return consumers.AirflowSensor(j) != consumers.Waiting })
	if state := ended.Status.AppState; state.State != v1beta2.StateCompleted {
		t.Fatalf("%s ended as %+v", name, state)
	}
	// Where Airflow reads them.
	log := kubectl(t, "logs", name+"-driver", "--container", "spark-kubernetes-driver")
	for _, line := range lines {
		if !strings.Contains(log, "\n"+line) {
			t.Errorf("the driver's log has no line %q", line)
		}
	}

	// The driver removes its executors and its Service, and Stoker the UI's.
	h.Eventually(t, func() error {
		left := strings.Fields(kubectl(t, "get", "pods,services", "--selector", "stoker.dev/job="+name, "--output", "name"))
		if !slices.Equal(left, []string{"pod/" + name + "-driver"}) {
			return fmt.Errorf("%v are left", left)
		}
		return nil
	})
	return history.Await(name, "without a live or failed executor", func(j *job) bool {
		for _, state := range j.Status.ExecutorState {
			if state != v1beta2.ExecutorCompleted {
				return false
			}
		}
		return true
	})
}

func nameFor(prefix, version string) string {
	return prefix + "-" + strings.ReplaceAll(version, ".", "-")
}

func testPython(t *testing.T, version string) {
	name := nameFor("python", version)
	name += strings.Repeat("x", 63-len(name))
	history := start(t, name, version, `{mainApplicationFile: "local:///opt/spark/examples/src/main/python/pi.py", executor: {instances: 1}}`)
	finish(t, history, name, "Pi is roughly 3.1")
	history.ExpectStates(name, "SUBMITTED", "RUNNING", "COMPLETED")
	if !slices.ContainsFunc(history.Versions(name), consumers.KueuePodsReady) {
		t.Error("the executor never showed in the status")
	}
}

// testJVM sends what upstream needs its webhook for to a real executor, and sizes that spark-submit cannot read.
func testJVM(t *testing.T, version string) {
	name := nameFor("jvm", version)
	// A watch, because the executor may be gone by the time that anyone asks for it.
	executors := h.Must(cluster.Watch(t.Context(), &corev1.PodList{}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}},
		client.MatchingLabels{"stoker.dev/job": name, "spark-role": "executor"}))
	defer executors.Stop()
	history := start(t, name, version, fmt.Sprintf(`
type: Java
mainClass: Tally
mainApplicationFile: local:///scripts/tally.jar
arguments: [two words, "", --conf]
sparkConfigMap: spark-files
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
    - {name: prepare, image: %[1]q, command: [sh, -c, echo ready >/prepared/note], volumeMounts: [{name: prepared, mountPath: /prepared}]}
`, "sandbox.invalid/spark:"+version))

	finish(t, history, name, "sum=10", "arguments=two words||--conf", `property=a=b: #c\d<newline>e`,
		"executor.env=hello", "executor.derived=executor-1", "executor.option=set", "executor.configMap=teal", "executor.secret=open-sesame",
		"executor.init=ready", "executor.confDir=/etc/spark/conf", "executor.scratch=/scratch")

	pod := (<-executors.ResultChan()).Object.(*corev1.Pod).Spec
	got := fmt.Sprintln(pod.ServiceAccountName, *pod.TerminationGracePeriodSeconds, pod.Tolerations[0].Key, pod.Containers[0].Resources.Limits.Memory())
	if want := "default 17 spot 1100Mi\n"; got != want {
		t.Errorf("the executor's account, grace period, toleration and limit are %q, want %q", got, want)
	}
}

func testRetry(t *testing.T) {
	history := start(t, "flaky", h.SparkVersions[0], `
mainApplicationFile: local:///scripts/flaky.py
restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}
driver:
  env: [{name: ATTEMPT, valueFrom: {fieldRef: {fieldPath: "metadata.labels['stoker.dev/attempt']"}}}]`)
	done := finish(t, history, "flaky", "sum=10")
	history.ExpectStates("flaky", "SUBMITTED", "RUNNING", "FAILING", "PENDING_RERUN", "SUBMITTED", "RUNNING", "COMPLETED")
	if first := done.Status.Attempts[0]; first.ExitCode == nil || *first.ExitCode != 7 || done.Status.ExecutionAttempts != 2 {
		t.Errorf("got the attempts %+v, want two, the first with exit code 7", done.Status.Attempts)
	}
}

func testDynamicAllocation(t *testing.T) {
	history := start(t, "elastic", h.SparkVersions[1], `
mainApplicationFile: local:///scripts/elastic.py
dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 2}
sparkConf: {spark.dynamicAllocation.executorIdleTimeout: 5s}`)
	if done := finish(t, history, "elastic", "grew to 2", "shrank"); len(done.Status.ExecutorState) < 2 {
		t.Errorf("the status lists the executors %v, want two", done.Status.ExecutorState)
	}
}

func testUpgradeAndUninstall(t *testing.T) {
	// With no second executor allowed, this script runs for ever.
	history := start(t, "steady", h.SparkVersions[0], `{mainApplicationFile: "local:///scripts/elastic.py", executor: {instances: 1}}`)
	running := history.Await("steady", "running with its executor", consumers.KueuePodsReady)
	h.Check(t, installChart("--set", "logLevel=debug,uiService=false"))

	// Only the new operator can have seen this edit, which is to a field that causes no rerun.
	kubectl(t, "wait", "--namespace=stoker", "deployment/stoker", "--for=jsonpath={.status.replicas}=1", "--timeout=2m")
	kubectl(t, "patch", "sparkapp", "steady", "--type=merge", `--patch={"spec":{"timeToLiveSeconds":600}}`)
	after := history.Await("steady", "edited", func(j *job) bool { return j.Generation == 2 })
	history.ExpectStates("steady", "SUBMITTED", "RUNNING")
	if before, now := consumers.NewestAttempt(running), consumers.NewestAttempt(after); before.DriverUID != now.DriverUID {
		t.Errorf("the upgrade replaced the attempt %+v with %+v", before, now)
	}

	h.Must(cluster.Helm("uninstall", "stoker", "--namespace", "stoker", "--wait"))
	driver := &corev1.Pod{}
	h.Check(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "steady-driver"}, driver))
	if len(driver.Finalizers) > 0 || driver.Status.Phase != corev1.PodRunning {
		t.Errorf("after the uninstall the driver is %s with the finalizers %v", driver.Status.Phase, driver.Finalizers)
	}
	h.Check(t, cluster.Delete(t.Context(), &job{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "steady"}}))
}

// testNoDenials reads the API server's audit log up to the uninstall, which takes the roles away.
func testNoDenials(t *testing.T) {
	audit := filepath.Join(filepath.Dir(cluster.Kubeconfig), "log", "audit.jsonl")
	requests := map[string]int{"system:serviceaccount:stoker:stoker": 0, "system:serviceaccount:jobs:stoker-spark": 0}
	for line := range strings.Lines(string(h.Must(os.ReadFile(audit)))) {
		var entry struct {
			Verb, RequestURI string
			User             struct{ Username string }
			Annotations      map[string]string
		}
		h.Check(t, json.Unmarshal([]byte(line), &entry))
		if strings.Contains(entry.RequestURI, "/jobs/stoker-release") {
			break
		}
		if _, ours := requests[entry.User.Username]; !ours {
			continue
		}
		requests[entry.User.Username]++
		if entry.Annotations["authorization.k8s.io/decision"] == "forbid" {
			t.Errorf("%s may not %s %s", entry.User.Username, entry.Verb, entry.RequestURI)
		}
	}
	for account, count := range requests {
		if count == 0 {
			t.Errorf("the audit log shows no request by %s", account)
		}
	}
}
