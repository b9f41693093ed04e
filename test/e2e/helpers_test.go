//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

// kubectl runs kubectl in the jobs' namespace, unless the arguments name another, and returns its output.
func kubectl(t testing.TB, args ...string) string {
	t.Helper()
	out, err := cluster.Kubectl("", append([]string{"--namespace", namespace}, args...)...)
	h.Check(t, err)
	return out
}

// printDiagnostics prints what may explain a failure. It bypasses the test's log, so that the output ends with the
// failure itself.
func printDiagnostics(t testing.TB, texts ...string) {
	fmt.Printf("--- What %s left behind\n%s\n", t.Name(), strings.Join(texts, "\n"))
}

// buildJar builds the jar of the JVM jobs. It compiles against the oldest Spark; the Java API that the jobs
// use is the same in all versions.
func buildJar(t testing.TB) string {
	classes, jar := t.TempDir(), filepath.Join(t.TempDir(), "tally.jar")
	jars := h.ToolPath("spark-"+h.SparkVersions[0], "pyspark", "jars") + "/*"
	h.Must(h.Run(t.Context(), nil, "", h.ToolPath("jdk", "bin", "javac"), "-proc:none", "-cp", jars, "-d", classes,
		"testdata/Tally.java", "testdata/Stamp.java"))
	manifest := filepath.Join(t.TempDir(), "manifest")
	h.Check(t, os.WriteFile(manifest, []byte("Premain-Class: Tally\n"), 0o600))
	h.Must(h.Run(t.Context(), nil, "", h.ToolPath("jdk", "bin", "jar"), "cfm", jar, manifest, "-C", classes, "."))
	return jar
}

// smallJobSpec returns the spec of a job that fits the sandbox's node and mounts the test scripts.
func smallJobSpec(version string) string {
	const role = "coreRequest: 100m, memory: 512m, configMaps: [{name: scripts, path: /scripts}]"
	return fmt.Sprintf(`{type: Python, mainClass: null, sparkVersion: %q, image: "sandbox.invalid/spark:%s",
		driver: {%s}, executor: {%[3]s}}`, version, version, role)
}

// startJob creates a SparkApplication from smallJobSpec and a merge patch, and describes the job if the test
// fails.
func startJob(t *testing.T, name, version, spec string) *h.History {
	t.Helper()
	history := cluster.RecordJobs(t, namespace)
	h.Check(t, cluster.Create(t.Context(), h.RawJob(namespace, name, smallJobSpec(version), spec)))
	t.Cleanup(func() {
		if t.Failed() {
			described, _ := cluster.Kubectl("", "--namespace", namespace, "describe", jobs+"/"+name, "pod/"+name+"-driver")
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", name+"-driver", "--tail=60")
			printDiagnostics(t, described, logs)
		}
	})
	return history
}

// awaitCompleted waits for a job's end, and expects it to have completed with these lines in its driver's log, and
// no denial.
func awaitCompleted(t *testing.T, history *h.History, name string, lines ...string) *job {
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

// awaitRemainingObjects waits until the objects with the job's application id have exactly these kinds. The UI's
// Service, if it exists, is listed last and by name.
func awaitRemainingObjects(t *testing.T, ended *job, want ...string) {
	t.Helper()
	h.Eventually(t, func() error {
		left := strings.Fields(
			kubectl(t, "get", "pods,services,configmaps,persistentvolumeclaims,statefulsets", "--output",
				"jsonpath={.items[*].kind}", "--selector", "spark-app-selector="+ended.Status.SparkApplicationID),
		)
		left = append(
			left,
			strings.Fields(
				kubectl(t, "get", "services", "--output", "name", "--selector", "stoker.dev/ui,stoker.dev/job="+ended.Name))...)
		if !slices.Equal(left, want) {
			return fmt.Errorf("%v are left, want %v", left, want)
		}
		return nil
	})
}

// awaitCompletedAndCleanedUp is awaitCompleted for a job whose driver deletes all its objects, so that only the
// driver's pod is left.
func awaitCompletedAndCleanedUp(t *testing.T, history *h.History, name string, lines ...string) *job {
	t.Helper()
	awaitRemainingObjects(t, awaitCompleted(t, history, name, lines...), "Pod")
	return history.Await(name, "without a live or failed executor", func(j *job) bool {
		for _, state := range j.Status.ExecutorState {
			if state != v1beta2.ExecutorCompleted {
				return false
			}
		}
		return true
	})
}

func expectContains(t testing.TB, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s does not say %q: %s", what, phrase, text)
		}
	}
}

// signalJob creates a file that hold.py waits for: "rest" ends the job's work, and "finish" ends the job.
func signalJob(t *testing.T, name, file string) {
	t.Helper()
	kubectl(t, "exec", name+"-driver", "--", "touch", "/tmp/"+file)
}

func awaitExecutors(history *h.History, name string, running, pending int) *job {
	return history.Await(
		name,
		fmt.Sprintf("with %d running and %d pending executors", running, pending),
		func(j *job) bool {
			counts := map[v1beta2.ExecutorState]int{}
			for _, state := range j.Status.ExecutorState {
				counts[state]++
			}
			return counts[v1beta2.ExecutorRunning] == running && counts[v1beta2.ExecutorPending] == pending
		},
	)
}

// deleteJobAfterTest deletes a SparkApplication and its pods when the test ends. It is for jobs that never finish,
// whose pods would keep their share of the node's CPU. Call it before startJob, so that a failure is described first.
func deleteJobAfterTest(t *testing.T, name string) {
	t.Cleanup(func() { kubectl(t, "delete", jobs, name, "--cascade=foreground", "--ignore-not-found") })
}
