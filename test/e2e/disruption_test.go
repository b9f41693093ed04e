//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

func evict(t *testing.T, name string) {
	t.Helper()
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	h.Check(t, cluster.SubResource("eviction").Create(t.Context(), pod, &policyv1.Eviction{}))
}

// awaitWorking waits until an executor of that number has registered with the attempt's driver, and returns its pod.
func awaitWorking(t *testing.T, history *h.History, name string, attempt int32, number int) (pod string) {
	t.Helper()
	history.Await(name, fmt.Sprint("running executor ", number), func(j *job) bool {
		for candidate, state := range j.Status.ExecutorState {
			if strings.HasSuffix(candidate, fmt.Sprint("-exec-", number)) && state == v1beta2.ExecutorRunning &&
				consumers.NewestAttempt(j).Number == attempt {
				pod = candidate
			}
		}
		return pod != ""
	})
	h.Eventually(t, func() error {
		if log := kubectl(t, "logs", pod); !strings.Contains(log, "Finished task") {
			return fmt.Errorf("%s has finished no task", pod)
		}
		return nil
	})
	return pod
}

// testEvictions proves that a job with no retries survives the eviction of its driver, the eviction of an
// executor and the crash of another executor.
func testEvictions(t *testing.T) {
	history := startJob(t, "evicted", h.SparkVersions[0], `
mainApplicationFile: `+waitingScript+`
restartPolicy: {type: OnFailure, onFailureRetries: 0}
executor: {instances: 1, terminationGracePeriodSeconds: 90}
sparkConf: {spark.decommission.enabled: "true"}`)
	awaitWorking(t, history, "evicted", 1, 1)
	evict(t, "evicted-driver")

	executor := awaitWorking(t, history, "evicted", 2, 1)
	expectContains(t, "the executor",
		kubectl(t, "get", "pod", executor, "--output", "jsonpath={.spec.terminationGracePeriodSeconds} {..preStop}"),
		"90 ", "decom.sh")
	evict(t, executor)
	// The command dies with its container, so it has no status to go by.
	_, _ = cluster.Kubectl("", "--namespace", namespace, "exec", awaitWorking(t, history, "evicted", 2, 2), "--",
		"pkill", "-KILL", "java")
	awaitWorking(t, history, "evicted", 2, 3)
	signalJob(t, "evicted", "rest")
	signalJob(t, "evicted", "finish")

	status := awaitCompleted(t, history, "evicted", "sum=10").Status
	expectContains(t, "the status",
		fmt.Sprint(status.Attempts[0].Reason, " failures=", status.Lifecycle.Failures, " attempts=", len(status.Attempts)),
		"Evicted failures=0 attempts=2")
	if h.Full {
		newUser(t).AwaitCause("evicted", "Healthy", "Earlier: The driver was evicted from its node. (Evicted)")
	}
	expectContains(t, "the driver's log", kubectl(t, "logs", "evicted-driver"), "Decommission executors: 1")
}

// testCleanup proves that spec.cleanup deletes a succeeded job's objects, and keeps a failed job's for longer.
func testCleanup(t *testing.T) {
	const cleanup = "cleanup: {afterSucceeded: 2s, afterFailed: 1d}, driver: {kubernetesMaster: 'local[1]'}"
	history := startJob(t, "broken", h.SparkVersions[0],
		"{mainApplicationFile: 'local:///scripts/broken.py', arguments: [--token, open-sesame], "+cleanup+"}")
	expectContains(t, "the error", history.AwaitState("broken", v1beta2.StateFailed).Status.AppState.ErrorMessage,
		"Reason: Error: ValueError")

	startJob(t, "tidy", h.SparkVersions[0],
		"{mainApplicationFile: '"+piScript+"', "+cleanup+"}").AwaitState("tidy", v1beta2.StateCompleted)
	h.Eventually(t, func() error {
		left := kubectl(t, "get", "pods,configmaps,services,serviceaccounts,rolebindings",
			"--selector=stoker.dev/job=tidy", "--output=name")
		if left != "" {
			return fmt.Errorf("%s are left", left)
		}
		return nil
	})
	expectContains(t, "the failed job's log", kubectl(t, "logs", "broken-driver"), "Traceback")
}

// testDeadlines proves that startDeadlineSeconds and activeDeadlineSeconds fail a job, and that the driver's
// log stays.
func testDeadlines(t *testing.T) {
	history := startJob(t, "unmounted", h.SparkVersions[0],
		"{mainApplicationFile: '"+piScript+"', driver: {secrets: [{name: absent, path: /a, secretType: Generic}]}}")
	history.Await("unmounted", "told of its Secret",
		func(j *job) bool { return strings.Contains(j.Status.Lifecycle.Message, `secret "absent" not found`) })
	kubectl(t, "patch", jobs, "unmounted", "--type=merge", `--patch={"spec":{"startDeadlineSeconds":1}}`)
	expectContains(t, "the error", history.AwaitState("unmounted", v1beta2.StateFailed).Status.AppState.ErrorMessage,
		"startDeadlineSeconds", "absent")

	history = startJob(t, "endless", h.SparkVersions[0],
		"{mainApplicationFile: '"+waitingScript+"', executor: {instances: 1}}")
	awaitWorking(t, history, "endless", 1, 1)
	kubectl(t, "patch", jobs, "endless", "--type=merge", `--patch={"spec":{"activeDeadlineSeconds":1}}`)
	ended := history.AwaitState("endless", v1beta2.StateFailed)
	kubectl(t, "wait", "pod/endless-driver", "--for=jsonpath={.status.phase}=Failed", "--timeout=2m")
	awaitRemainingObjects(t, ended, "Pod")
	expectContains(t, "the stopped driver's log", kubectl(t, "logs", "endless-driver"), "Shutdown hook called")
}
