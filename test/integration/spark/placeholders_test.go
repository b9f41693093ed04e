//go:build integration

package spark_test

import (
	"fmt"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

const threeExecutors = "{executor: {instances: 3, cores: 2, nodeSelector: {pool: new}}}"

func withPlaceholders(o *testenv.Operator) { o.Options.Settings.Placeholders.Enabled = true }

func awaitPlaceholders(env *testenv.Env, count int) []corev1.Pod {
	env.T.Helper()
	var pods corev1.PodList
	h.Eventually(env.T, func() error {
		env.List(&pods, client.HasLabels{batchv1.JobNameLabel})
		if len(pods.Items) != count {
			return fmt.Errorf("there are %d placeholder pods, want %d", len(pods.Items), count)
		}
		return nil
	})
	return pods.Items
}

func TestPlaceholders(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	release := testenv.Install(t, "placeholders", "watchNamespaces={"+env.Namespace+"}", "placeholders.enabled=true")
	release.ExtraEnv = []string{"KUBE_FEATURE_WatchListClient=false"}
	operator := release.StartOperator()
	expectPlaceholdersUntilTheExecutorsCome(env)
	operator.Stop()

	// The other steps need an operator whose clock can be set. That operator runs under the shared release's roles.
	h.Must(testenv.Cluster.Kubectl("", "create", "rolebinding", "shared", "--namespace", env.Namespace,
		"--clusterrole=edit", "--serviceaccount=stoker:stoker"))
	expectPlaceholdersToEndWithTheirAttemptOrTheirTime(env)
	expectPlaceholdersShortlyBeforeATick(env)
	expectPlaceholdersToLeaveTheQuota(env)
}

func expectPlaceholdersUntilTheExecutorsCome(env *testenv.Env) {
	name := "a-job.whose-name-is-about-as-long-as-the-name-of-a-job-can-be"
	env.CreateJob(name, threeExecutors)
	driver, pod := env.AwaitDriver(name, 1), awaitPlaceholders(env, 3)[0].Spec
	h.Expect(env.T, "the placeholder",
		fmt.Sprintln(pod.NodeSelector, *pod.Priority, pod.Containers[0].Resources.Requests.Cpu(), pod.Containers[0].Image),
		fmt.Sprintln("map[pool:new] -5 2", driver.Spec.Containers[0].Image))

	env.RunPod(driver)
	env.AwaitState(name, v1beta2.StateRunning)
	awaitPlaceholders(env, 3)
	env.CreateExecutor(driver, 1)
	awaitPlaceholders(env, 0)
}

func expectPlaceholdersToEndWithTheirAttemptOrTheirTime(env *testenv.Env) {
	env.StartOperator(withPlaceholders)
	env.CreateJob("failing", threeExecutors)
	awaitPlaceholders(env, 3)
	env.ExitPod(env.AwaitDriver("failing", 1), 1)
	awaitPlaceholders(env, 0)

	env.CreateJob("stuck", threeExecutors)
	awaitPlaceholders(env, 3)
	env.StartOperator(withPlaceholders, testenv.WithClockAhead(11*time.Minute))
	awaitPlaceholders(env, 0)
	env.DeleteAndAwait(h.RawJob(env.Namespace, "stuck"), metav1.DeletePropagationForeground)
}

func expectPlaceholdersShortlyBeforeATick(env *testenv.Env) {
	env.StartOperator(withPlaceholders, testenv.WithAllKubeflowKinds)
	hourly := h.RawSchedule(env.Namespace, "hourly", "{schedule: '@every 1h'}", threeExecutors)
	env.Create(hourly)
	env.AwaitSchedule("hourly", "Scheduled")
	env.Operator.Stop()
	h.Expect(env.T, "Jobs an hour before", env.Operator.CountWrites("POST jobs"), 0)

	env.StartOperator(withPlaceholders, testenv.WithAllKubeflowKinds, testenv.WithClockAhead(58*time.Minute))
	awaitPlaceholders(env, 4)
	var jobs batchv1.JobList
	env.List(&jobs)
	h.Expect(env.T, "they end before the tick", *jobs.Items[0].Spec.ActiveDeadlineSeconds <= 115, true)
	env.Delete(hourly)
	awaitPlaceholders(env, 0)
}

func expectPlaceholdersToLeaveTheQuota(env *testenv.Env) {
	env.StartOperator(withPlaceholders)
	// The first job's driver and executor still run.
	env.CreateQuota(corev1.ResourceList{corev1.ResourcePods: resource.MustParse("5")})
	env.CreateJob("limited", threeExecutors)
	awaitPlaceholders(env, 2)
	env.RunPod(env.AwaitDriver("limited", 1))
	awaitPlaceholders(env, 0)
}
