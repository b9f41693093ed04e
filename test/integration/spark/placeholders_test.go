//go:build integration

package spark_test

import (
	"fmt"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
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

func TestPlaceholdersHoldRoomUntilTheExecutorsCome(t *testing.T) {
	env := testenv.New(t, withPlaceholders)
	name := "a-job.whose-name-is-about-as-long-as-the-name-of-a-job-can-be"
	env.CreateJob(name, threeExecutors)
	driver, pod := env.AwaitDriver(name, 1), awaitPlaceholders(env, 3)[0].Spec
	h.Expect(t, "the placeholder", fmt.Sprint(pod.NodeSelector, pod.Containers[0].Resources.Requests.Cpu(), pod.Containers[0].Image),
		"map[pool:new] 2"+driver.Spec.Containers[0].Image)

	env.RunPod(driver)
	env.AwaitState(name, v1beta2.StateRunning)
	env.DrainQueue()
	h.Expect(t, "deletions while the driver starts", env.Operator.CountWrites("DELETE jobs"), 0)
	env.CreateExecutor(driver, 1)
	awaitPlaceholders(env, 0)
}

func TestPlaceholdersLeaveTheQuotaToTheExecutors(t *testing.T) {
	env := testenv.New(t, withPlaceholders)
	env.CreateQuota(corev1.ResourceList{corev1.ResourcePods: resource.MustParse("3")})
	env.CreateJob("limited", threeExecutors)
	awaitPlaceholders(env, 2)
	env.RunPod(env.AwaitDriver("limited", 1))
	awaitPlaceholders(env, 0)
}

func TestPlaceholdersEndWithTheirAttemptOrTheirTime(t *testing.T) {
	env := testenv.New(t, withPlaceholders)
	env.CreateJob("failing", threeExecutors)
	awaitPlaceholders(env, 3)
	env.ExitPod(env.AwaitDriver("failing", 1), 1)
	awaitPlaceholders(env, 0)

	env.CreateJob("stuck", threeExecutors)
	awaitPlaceholders(env, 3)
	env.Operator.Stop()
	env.StartOperator(withPlaceholders, testenv.WithClockAhead(11*time.Minute))
	awaitPlaceholders(env, 0)
}

func TestScheduleHasPlaceholdersShortlyBeforeItsTick(t *testing.T) {
	env := testenv.New(t, withPlaceholders, testenv.WithAllKubeflowKinds)
	hourly := h.RawSchedule(env.Namespace, "hourly", "{schedule: '@every 1h'}", threeExecutors)
	env.Create(hourly)
	env.AwaitSchedule("hourly", "Scheduled")
	env.Operator.Stop()
	h.Expect(t, "Jobs an hour before", env.Operator.CountWrites("POST jobs"), 0)

	env.StartOperator(withPlaceholders, testenv.WithAllKubeflowKinds, testenv.WithClockAhead(58*time.Minute))
	awaitPlaceholders(env, 4)
	var jobs batchv1.JobList
	env.List(&jobs)
	h.Expect(t, "they end before the tick", *jobs.Items[0].Spec.ActiveDeadlineSeconds <= 115, true)
	env.Delete(hourly)
	awaitPlaceholders(env, 0)
}
