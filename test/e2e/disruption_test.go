//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

func expectSays(t *testing.T, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s does not say %q: %s", what, phrase, text)
		}
	}
}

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
			if strings.HasSuffix(candidate, fmt.Sprint("-exec-", number)) && state == v1beta2.ExecutorRunning && consumers.NewestAttempt(j).Number == attempt {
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

// The job has no retry at all, and lives through the eviction of its driver, that of an executor and the crash of another.
func testEvictions(t *testing.T) {
	history := start(t, "evicted", h.SparkVersions[0], `
mainApplicationFile: `+hold+`
restartPolicy: {type: OnFailure, onFailureRetries: 0}
executor: {instances: 1, terminationGracePeriodSeconds: 90}
sparkConf: {spark.decommission.enabled: "true"}`)
	awaitWorking(t, history, "evicted", 1, 1)
	evict(t, "evicted-driver")

	executor := awaitWorking(t, history, "evicted", 2, 1)
	expectSays(t, "the executor", kubectl(t, "get", "pod", executor, "--output", "jsonpath={.spec.terminationGracePeriodSeconds} {..preStop}"), "90 ", "decom.sh")
	evict(t, executor)
	// The command dies with its container, so it has no status to go by.
	_, _ = cluster.Kubectl("", "--namespace", namespace, "exec", awaitWorking(t, history, "evicted", 2, 2), "--", "pkill", "-KILL", "java")
	awaitWorking(t, history, "evicted", 2, 3)
	signal(t, "evicted", "rest")
	signal(t, "evicted", "finish")

	status := complete(t, history, "evicted", "sum=10").Status
	expectSays(t, "the status", fmt.Sprint(status.Attempts[0].Reason, " failures=", status.Lifecycle.Failures, " attempts=", len(status.Attempts)),
		"Evicted failures=0 attempts=2")
	if h.Full {
		user(t).Why("evicted", "Healthy", "Earlier: The driver was evicted from its node. (Evicted)")
	}
	expectSays(t, "the driver's log", kubectl(t, "logs", "evicted-driver"), "Decommission executors: 1")
}

func testPreemption(t *testing.T) {
	history := start(t, "preempted", h.SparkVersions[1], "{mainApplicationFile: '"+hold+"', driver: {kubernetesMaster: 'local[1]', coreRequest: 500m}}")
	history.AwaitState("preempted", v1beta2.StateRunning)

	// This fits the node only in the driver's place.
	kubectl(t, "create", "priorityclass", "urgent", "--value=1000")
	room := resource.MustParse(kubectl(t, "get", "node", "sandbox", "--output", "jsonpath={.status.allocatable.cpu}"))
	room.Sub(resource.MustParse("490m"))
	urgent := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "urgent"}, Spec: corev1.PodSpec{
		PriorityClassName: "urgent",
		Containers: []corev1.Container{
			{Name: "idle", Image: "sandbox.invalid/pause:1", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": room}}},
		},
	}}
	h.Check(t, cluster.Create(t.Context(), urgent))
	attempt := consumers.NewestAttempt(history.AwaitState("preempted", v1beta2.StateFailed))
	expectSays(t, "the attempt", attempt.Reason+": "+attempt.Message, "Preempted: ", "higher priority")
	if h.Full {
		user(t).Why("preempted", "Preempted", "A higher priority class")
	}
	kubectl(t, "delete", "pod", "urgent")
}

func testCleanup(t *testing.T) {
	const cleanup = "cleanup: {afterSucceeded: 2s, afterFailed: 1d}, driver: {kubernetesMaster: 'local[1]'}"
	history := start(t, "broken", h.SparkVersions[0], "{mainApplicationFile: 'local:///scripts/broken.py', arguments: [--token, open-sesame], "+cleanup+"}")
	expectSays(t, "the error", history.AwaitState("broken", v1beta2.StateFailed).Status.AppState.ErrorMessage, "ValueError: no table for [redacted]")

	start(t, "tidy", h.SparkVersions[0], "{mainApplicationFile: '"+pi+"', "+cleanup+"}").AwaitState("tidy", v1beta2.StateCompleted)
	h.Eventually(t, func() error {
		if left := kubectl(t, "get", "pods,configmaps,services,serviceaccounts,rolebindings", "--selector=stoker.dev/job=tidy", "--output=name"); left != "" {
			return fmt.Errorf("%s are left", left)
		}
		return nil
	})
	expectSays(t, "the failed job's log", kubectl(t, "logs", "broken-driver"), "Traceback")
}

func testDeadlines(t *testing.T) {
	history := start(t, "unmounted", h.SparkVersions[0], "{mainApplicationFile: '"+pi+"', driver: {secrets: [{name: absent, path: /a, secretType: Generic}]}}")
	history.Await("unmounted", "told of its Secret", func(j *job) bool { return strings.Contains(j.Status.Lifecycle.Message, `secret "absent" not found`) })
	kubectl(t, "patch", jobs, "unmounted", "--type=merge", `--patch={"spec":{"startDeadlineSeconds":1}}`)
	expectSays(t, "the error", history.AwaitState("unmounted", v1beta2.StateFailed).Status.AppState.ErrorMessage, "startDeadlineSeconds", "absent")

	history = start(t, "endless", h.SparkVersions[0], "{mainApplicationFile: '"+hold+"', executor: {instances: 1}}")
	awaitWorking(t, history, "endless", 1, 1)
	kubectl(t, "patch", jobs, "endless", "--type=merge", `--patch={"spec":{"activeDeadlineSeconds":1}}`)
	ended := history.AwaitState("endless", v1beta2.StateFailed)
	kubectl(t, "wait", "pod/endless-driver", "--for=jsonpath={.status.phase}=Failed", "--timeout=2m")
	awaitLeft(t, ended, "Pod")
	expectSays(t, "the stopped driver's log", kubectl(t, "logs", "endless-driver"), "Shutdown hook called")
}
