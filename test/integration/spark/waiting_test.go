//go:build integration

package spark_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// awaitDegraded waits for the ExecutorsDegraded condition. An empty reason waits until the job has no such condition.
func awaitDegraded(env *testenv.Env, name, reason string, phrases ...string) {
	env.T.Helper()
	env.Await(name, fmt.Sprintf("degraded by %q, saying %q", reason, phrases), func(j *v1beta2.SparkApplication) bool {
		if condition := meta.FindStatusCondition(j.Status.Conditions, "ExecutorsDegraded"); condition != nil {
			return condition.Reason == reason && testenv.MissingPhrase(condition.Message, phrases) == ""
		}
		return reason == ""
	})
}

func TestMissingVolumeShowsInTheKubeletsWordsUntilTheStartDeadline(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob("pi", "{"+testenv.RetryOnce+", startDeadlineSeconds: 600}")
	driver := env.AwaitDriver("pi", 1)
	env.UpdatePodStatus(driver, func(p *corev1.Pod) {
		h.SetContainers(
			p, corev1.PodPending,
			corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}},
		)
	})
	const words = `MountVolume.SetUp failed for volume "keys" : secret "keys" not found`
	env.Create(&corev1.Event{
		ObjectMeta:     env.Meta("mount"),
		Type:           corev1.EventTypeWarning,
		Reason:         "FailedMount",
		Message:        words,
		Source:         corev1.EventSource{Component: "kubelet"},
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: env.Namespace, Name: driver.Name, UID: driver.UID},
	})
	env.StartOperator(testenv.WithClockAhead(time.Minute))
	h.ExpectPhrases(t, env.AwaitReason("pi", "ContainerNotCreated").Status.Lifecycle.Message, words)

	env.StartOperator(testenv.WithClockAhead(11 * time.Minute))
	env.AwaitDriver("pi", 2)
	first := env.AwaitState("pi", "SUBMITTED").Status.Attempts[0]
	h.ExpectPhrases(t, first.Reason+first.Message, "StartDeadlineExceeded", words)
}

// awaitActiveDeadline waits until Stoker has set activeDeadlineSeconds on a driver, which makes the kubelet stop the
// pod.
func awaitActiveDeadline(env *testenv.Env, driver *corev1.Pod) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		current := &corev1.Pod{}
		h.Check(env.T, testenv.Cluster.Get(env.T.Context(), client.ObjectKeyFromObject(driver), current))
		if current.Spec.ActiveDeadlineSeconds == nil {
			return errors.New("the pod has no deadline")
		}
		return nil
	})
}

func TestActiveDeadlineEndsTheJobAndStopsItsDriver(t *testing.T) {
	env := testenv.New(t)
	stops, hangs := env.RunJob("stops", "{restartPolicy: {type: Always}}"), env.RunJob("hangs", "{}")
	for _, driver := range []*corev1.Pod{stops, hangs} {
		env.EditJob(driver.Labels["stoker.dev/job"], "{activeDeadlineSeconds: 1}")
		awaitActiveDeadline(env, driver)
	}
	env.ExitPod(stops, 143)
	env.StartOperator(testenv.WithClockAhead(2 * time.Minute))
	env.AwaitGone(hangs)
	env.AwaitObjectCount("stops", testenv.ObjectsAfterEnd)
	h.Expect(t, "reason", env.AwaitState("stops", "FAILED").Status.Lifecycle.Reason, "DeadlineExceeded")
	env.ExpectStates("stops", "SUBMITTED", "RUNNING", "FAILED")
}

func TestSidecarIsStoppedOnlyIfItIsInjectedOrLimited(t *testing.T) {
	env := testenv.New(t)
	testenv.Cluster.AddPodWebhook(t, env.Namespace, func(pod *corev1.Pod) int32 {
		if pod.Name == "injected-driver" {
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "proxy", Image: "proxy"})
		}
		return 0
	})
	const uploader = "driver: {sidecars: [{name: uploader, image: uploader}]}"
	drivers := map[string]*corev1.Pod{}
	for name, spec := range map[string]string{
		"declared": "{" + uploader + "}", "limited": "{sidecarGracePeriodSeconds: 600, " + uploader + "}",
		"injected": "{}",
	} {
		drivers[name] = env.RunJob(name, spec)
		env.ExitPod(drivers[name], 0)
		env.AwaitState(name, "COMPLETED")
	}
	env.StartOperator(testenv.WithOneWorker, testenv.WithClockAhead(time.Hour))
	awaitActiveDeadline(env, drivers["injected"])
	awaitActiveDeadline(env, drivers["limited"])
	env.AwaitEvent("injected", "SidecarStopped", "sidecarGracePeriodSeconds")
	env.DrainQueue()
	h.Expect(
		t, "the deadline of the declared sidecar",
		testenv.AwaitObject(env, "declared-driver", "there", testenv.Exists[*corev1.Pod]).Spec.ActiveDeadlineSeconds,
		nil,
	)
}

func TestRerunWaitsForAPodWithAnotherFinalizerAndSaysSo(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{restartPolicy: {type: Always, onFailureRetryInterval: 1}}")
	finalizers := func(patch string) {
		h.Check(
			t,
			testenv.Cluster.Patch(
				t.Context(), driver,
				client.RawPatch(types.StrategicMergePatchType, []byte(`{"metadata":{`+patch+`:["example.com/hold"]}}`)),
			),
		)
	}
	finalizers(`"finalizers"`)
	env.ExitPod(driver, 1)
	h.ExpectPhrases(t, env.AwaitReason("pi", "DriverTerminating").Status.Lifecycle.Message, "pi-driver")
	finalizers(`"$deleteFromPrimitiveList/finalizers"`)
	env.AwaitDriver("pi", 2)
}

func TestStatusSaysWhyExecutorsWait(t *testing.T) {
	env := testenv.New(t)
	picky := env.CreateExecutor(env.RunJob("picky", "{executor: {nodeSelector: {pool: none}}}"), 1)
	awaitDegraded(env, "picky", "Unschedulable", picky.Name, "didn't match")
	env.AwaitEvent("picky", "SparkExecutorsDegraded", "didn't match")
	env.Delete(picky)
	awaitDegraded(env, "picky", "")

	driver := env.RunJob("crashing", "{}")
	for number := range 3 {
		executor := env.CreateExecutor(driver, number+1)
		env.ExitPod(executor, 1)
		env.Await(
			"crashing", "counting",
			func(j *v1beta2.SparkApplication) bool { return j.Status.ExecutorCounts.Failed == int32(number+1) },
		)
		env.Delete(executor)
	}
	awaitDegraded(env, "crashing", "ExecutorsFailing", "3 executors", "crashing-exec-3 failed with exit code 1")
	env.ExitPod(driver, 11)
	h.ExpectPhrases(
		t, env.AwaitState("crashing", "FAILED").Status.AppState.ErrorMessage, "ExitCode: 11", "crashing-exec-3",
	)
}

func TestStatusSaysThatAQuotaRefusesTheExecutors(t *testing.T) {
	env := testenv.New(t)
	quota := env.CreateQuota(corev1.ResourceList{"requests.memory": resource.MustParse("3Gi")})
	env.RunJob("pi", "{executor: {memory: 2g}}")
	awaitDegraded(env, "pi", "QuotaExceeded", "exceeded quota: quota, requested: requests.memory=2432Mi")
	env.Delete(quota)
	awaitDegraded(env, "pi", "")
	env.ExpectStates("pi", "SUBMITTED", "RUNNING")
}
