//go:build e2e

// Package e2e runs real Spark and Flink jobs through the installed chart. hack/test runs it inside the sandbox.
package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

const (
	namespace = "jobs"
	// jobs has its group, since three APIs have a kind of that name.
	jobs = "sparkapplications.sparkoperator.k8s.io"
)

var cluster *h.Cluster

type job = v1beta2.SparkApplication

func installChart(args ...string) error {
	return cluster.InstallChart("stoker", append([]string{
		"--wait", "--timeout=3m", "--set", "image.repository=sandbox.invalid/stoker,jobNamespaces={" + namespace + "}", "--values", "testdata/values.yaml",
	}, args...)...)
}

// TestChart is one test, so that its parts run in order against one installation.
func TestChart(t *testing.T) {
	// On two cores of a busy host, a Flink cluster has taken over five minutes to start beside another.
	h.Patience = 10 * time.Minute
	cluster = h.Connect(os.Getenv("KUBECONFIG"))
	// The tests install and delete freely, so they must never meet a cluster that someone cares about.
	if err := cluster.Get(t.Context(), client.ObjectKey{Name: "sandbox"}, &corev1.Node{}); err != nil {
		t.Fatalf("this is not the sandbox (%v); run `make test TIERS=e2e`", err)
	}
	kubectl(t, "create", "namespace", namespace)
	kubectl(t, "create", "namespace", "stoker")
	kubectl(t, "label", "namespace", "stoker", "pod-security.kubernetes.io/enforce=restricted")
	if h.Full {
		// This one begins on a cluster that has no CRD of Stoker's.
		t.Run("takeover", testTakeover)
	}
	h.Check(t, installChart())
	jar := buildJar(t)
	kubectl(t, "create", "configmap", "scripts", "--from-file=testdata/scripts", "--from-file="+jar)
	kubectl(t, "create", "configmap", "lookup.tables", "--from-literal=colour=teal")
	kubectl(t, "create", "configmap", "spark-files", "--from-literal=unused=")
	kubectl(t, "create", "secret", "generic", "dotted.keys", "--from-literal=password=open-sesame")

	t.Run("jobs", func(t *testing.T) {
		parallel := func(name string, test func(*testing.T)) {
			t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
		}
		for i, version := range h.SparkVersions {
			if h.Full || i == 0 {
				parallel("python-"+version, func(t *testing.T) { testPython(t, version) })
			}
			if h.Full || i > 0 {
				parallel("jvm-"+version, func(t *testing.T) { testJVM(t, version) })
			}
		}
		parallel("retry", testRetry)
		parallel("dynamic-allocation", testDynamicAllocation)
		parallel("surplus-executors-and-claims", testSurplusExecutorsAndClaims)
		parallel("kept-objects", testKeptObjects)
		parallel("statefulset", testStatefulSet)
		parallel("evictions", testEvictions)
		parallel("apache", testApache)
		parallel("stackable", testStackable)
		if h.Full {
			parallel("run", testRun)
			parallel("why-it-waits", testWhyItWaits)
			parallel("why-it-fails", testWhyItFails)
			parallel("why-it-lacks-memory", testWhyItLacksMemory)
			parallel("why-it-is-denied", testWhyItIsDenied)
			parallel("local", testLocal)
			parallel("cleanup", testCleanup)
			parallel("deadlines", testDeadlines)
			parallel("schedule", testSchedule)
			parallel("connect", testConnect)
			parallel("apache-cluster", testApacheCluster)
			parallel("stackable-connect", testStackableConnect)
		}
	})
	t.Run("flink", testFlink)
	if h.Full {
		t.Run("console", testConsole)
		t.Run("check-and-report", testCheckAndReport)
	}
	// This one fills the node.
	t.Run("preemption", testPreemption)
	t.Run("webhook", testWebhook)
	t.Run("helm-test-and-preflight", testHelmTestAndPreflight)
	if h.Full {
		t.Run("own-submitter", testOwnSubmitter)
		t.Run("spark-submit-service", func(t *testing.T) { testSparkSubmitService(t, jar) })
		t.Run("partial-restart", testPartialRestart)
		reinstall(t, "featureGates.PartialRestart=false")
	}
	t.Run("upgrade", testUpgrade)
	// What follows takes roles away from running processes.
	t.Run("audit-log", testAuditLog)
	t.Run("narrow-and-uninstall", testNarrowAndUninstall)
	if h.Full {
		t.Run("swapped-image", testSwappedImage)
	}
}

func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	out, err := cluster.Kubectl("", append([]string{"--namespace", namespace}, args...)...)
	h.Check(t, err)
	return out
}

// dump prints what may explain a failure. It bypasses the test's log, so that the output ends with the failure itself.
func dump(t *testing.T, texts ...string) {
	fmt.Printf("--- What %s left behind\n%s\n", t.Name(), strings.Join(texts, "\n"))
}

// buildJar compiles against the oldest Spark; the Java API that the job uses is the same in all of them.
func buildJar(t *testing.T) string {
	classes, jar := t.TempDir(), filepath.Join(t.TempDir(), "tally.jar")
	jars := h.Cached("spark-"+h.SparkVersions[0], "pyspark", "jars") + "/*"
	h.Must(h.Run(t.Context(), nil, "", h.Cached("jdk", "bin", "javac"), "-proc:none", "-cp", jars, "-d", classes,
		"testdata/Tally.java", "testdata/Stamp.java"))
	manifest := filepath.Join(t.TempDir(), "manifest")
	h.Check(t, os.WriteFile(manifest, []byte("Premain-Class: Tally\n"), 0o600))
	h.Must(h.Run(t.Context(), nil, "", h.Cached("jdk", "bin", "jar"), "cfm", jar, manifest, "-C", classes, "."))
	return jar
}

// sized is the spec of a job that fits the sandbox's node and has the test's scripts.
func sized(version string) string {
	const role = "coreRequest: 100m, memory: 512m, configMaps: [{name: scripts, path: /scripts}]"
	return fmt.Sprintf(`{type: Python, mainClass: null, sparkVersion: %q, image: "sandbox.invalid/spark:%s",
		driver: {%s}, executor: {%[3]s}}`, version, version, role)
}

// start applies such a job, with a merge patch applied to its spec.
func start(t *testing.T, name, version, spec string) *h.History {
	t.Helper()
	history := cluster.Record(t, namespace)
	h.Check(t, cluster.Create(t.Context(), h.RawJob(namespace, name, sized(version), spec)))
	t.Cleanup(func() {
		if t.Failed() {
			described, _ := cluster.Kubectl("", "--namespace", namespace, "describe", jobs+"/"+name, "pod/"+name+"-driver")
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", name+"-driver", "--tail=60")
			dump(t, described, logs)
		}
	})
	return history
}

// complete waits for a job's end, and expects it to have completed with these lines in its driver's log, and no denial.
func complete(t *testing.T, history *h.History, name string, lines ...string) *job {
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
	if denial := regexp.MustCompile(`(?i).*(forbidden|unauthorized|denied).*`).FindString(log); denial != "" {
		t.Errorf("the driver's log says: %s", denial)
	}
	return ended
}

// awaitLeft waits until these are the kinds of all that carries the application's id, and the UI's Service has gone.
func awaitLeft(t *testing.T, ended *job, want ...string) {
	t.Helper()
	h.Eventually(t, func() error {
		left := strings.Fields(kubectl(t, "get", "pods,services,configmaps,persistentvolumeclaims,statefulsets", "--output", "jsonpath={.items[*].kind}",
			"--selector", "spark-app-selector="+ended.Status.SparkApplicationID))
		left = append(left, strings.Fields(kubectl(t, "get", "services", "--output", "name", "--selector", "stoker.dev/ui,stoker.dev/job="+ended.Name))...)
		if !slices.Equal(left, want) {
			return fmt.Errorf("%v are left, want %v", left, want)
		}
		return nil
	})
}

// finish is complete for a job whose driver removes all that it has, and so is the only thing left.
func finish(t *testing.T, history *h.History, name string, lines ...string) *job {
	t.Helper()
	awaitLeft(t, complete(t, history, name, lines...), "Pod")
	return history.Await(name, "without a live or failed executor", func(j *job) bool {
		for _, state := range j.Status.ExecutorState {
			if state != v1beta2.ExecutorCompleted {
				return false
			}
		}
		return true
	})
}
