//go:build integration && schedulers

package schedulers_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// newGangEnv has the chart's roles for batch schedulers.
func newGangEnv(t *testing.T, scheduler string) *testenv.Env {
	env := testenv.NewIdle(t)
	testenv.Install(
		t, scheduler, "watchNamespaces={"+env.Namespace+"}", "batchScheduler.enabled=true", "webhook.enabled=false",
	).StartOperator()
	return env
}

func isBound(env *testenv.Env, pod *corev1.Pod) bool {
	return testenv.AwaitObject(env, pod.Name, "there", testenv.Exists[*corev1.Pod]).Spec.NodeName != ""
}

// The node has 10,000 cores.
const tooLarge = "executor: {instances: 2, cores: 6000}"

func TestRealYuniKornStartsOnlyAWholeGang(t *testing.T) {
	env := newGangEnv(t, "yunikorn")
	startProgram(t, "yunikorn")
	runPlaceholders := func() (count int) {
		var pods corev1.PodList
		env.List(&pods)
		for _, pod := range pods.Items {
			if strings.HasPrefix(pod.Name, "tg-") && pod.DeletionTimestamp == nil {
				count++
				if pod.Spec.NodeName != "" && pod.Status.Phase == corev1.PodPending {
					_ = testenv.Cluster.UpdatePod(t.Context(), &pod, h.MakeReady)
				}
			}
		}
		return count
	}
	env.CreateJob("fits", "{batchScheduler: yunikorn, executor: {instances: 1}}")
	driver := env.AwaitDriver("fits", 1)
	testenv.AwaitObject(
		env, driver.Name, "bound", func(pod *corev1.Pod) bool { runPlaceholders(); return pod.Spec.NodeName != "" },
	)
	env.RunPod(driver)
	env.RunPod(env.CreateExecutor(driver, 1))
	h.Eventually(t, func() error {
		if left := runPlaceholders(); left > 0 {
			return fmt.Errorf("%d placeholders have not been replaced", left)
		}
		return nil
	})
	env.ExitPod(driver, 0)
	env.AwaitState("fits", "COMPLETED")

	env.CreateJob("held", "{batchScheduler: yunikorn, "+tooLarge+"}")
	env.User().AwaitCause("held", "Queued", "waits for the scheduler yunikorn: ", "A batch scheduler starts")
	env.Await("held", "queued, in YuniKorn's words", func(j *v1beta2.SparkApplication) bool {
		return j.Status.Lifecycle.Reason == "Queued" && strings.Contains(j.Status.Lifecycle.Message, "yunikorn: ")
	})

	env.CreateJob("large", "{batchScheduler: yunikorn, "+tooLarge+
		", driver: {annotations: {yunikorn.apache.org/schedulingPolicyParameters: placeholderTimeoutInSeconds=8}}}")
	driver = env.AwaitDriver("large", 1)
	failed := env.Await(
		"large", "failed",
		func(j *v1beta2.SparkApplication) bool { runPlaceholders(); return j.Status.AppState.State == "FAILED" },
	)
	h.ExpectPhrases(t, failed.Status.AppState.ErrorMessage, "ResourceReservationTimeout")
	h.Expect(t, "the driver has a node", isBound(env, driver), false)
}

func TestRealVolcanoStartsOnlyAWholeGang(t *testing.T) {
	h.Must(
		testenv.Cluster.Kubectl(
			"", "apply", "--server-side", "--filename", h.ToolPath("volcano", "config", "crd", "volcano", "bases"),
		),
	)
	h.Must(testenv.Cluster.Kubectl("", "wait", "--for=condition=Established", "crd", "--all"))
	// Volcano's controller, which does not run here, would open the queue.
	queue := testenv.ParseObject(
		"{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}, spec: {weight: 1}}",
	)
	h.Check(t, testenv.Cluster.Create(t.Context(), queue))
	h.Check(t, testenv.Cluster.Status().Patch(t.Context(), queue, h.MergePatch(`{"status":{"state":"Open"}}`)))
	env := newGangEnv(t, "volcano")
	startProgram(
		t, "volcano", "--kubeconfig", testenv.Cluster.Kubeconfig, "--leader-elect=false", "--enable-healthz=false",
		"--enable-metrics=false", "--cache-dumper=false",
	)

	env.CreateJob("large", "{batchScheduler: volcano, executor: {instances: 3, cores: 6000}}")
	held := env.AwaitDriver("large", 1)
	env.CreateJob("fits", "{batchScheduler: volcano}")
	driver := env.AwaitDriver("fits", 1)
	env.RunPod(driver)
	env.RunPod(env.CreateExecutor(driver, 1))
	env.ExitPod(driver, 0)
	env.AwaitState("fits", "COMPLETED")
	env.Await("large", "held back", func(j *v1beta2.SparkApplication) bool {
		return j.Status.Lifecycle.Reason == "Queued" || j.Status.Lifecycle.Reason == "Unschedulable"
	})
	h.Expect(t, "the driver of the large job has a node", isBound(env, held), false)
}
