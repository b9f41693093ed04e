//go:build integration

package spark_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/spark/growth"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

const (
	growingJob = `{failurePolicy: {onOutOfMemory: {maxMemory: 4g}}, driver: {memory: 1g},
		restartPolicy: {type: OnFailure, onFailureRetries: 3, onFailureRetryInterval: 1}}`
	outOfHeap = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n"
)

func createGrowingJob(env *testenv.Env, name string, patches ...string) {
	env.Create(h.RawJob(env.Namespace, name, append([]string{growingJob}, patches...)...))
}

// awaitDriverWith waits for the driver of an attempt, and checks its memory.
func awaitDriverWith(env *testenv.Env, name string, attempt int32, memory string) *corev1.Pod {
	env.T.Helper()
	driver := env.AwaitDriver(name, attempt)
	h.Expect(env.T, fmt.Sprint(name, " ", attempt), driver.Spec.Containers[0].Resources.Requests.Memory().String(), memory)
	return driver
}

func TestARecurringJobStartsAtTheSizeThatWorked(t *testing.T) {
	env := testenv.New(t)
	const task = "driver: {labels: {dag_id: sales, task_id: load}}"
	createGrowingJob(env, "monday", task)
	env.CrashPod(awaitDriverWith(env, "monday", 1, "1408Mi"), outOfHeap)
	env.AwaitEvent("monday", "SparkApplicationMemoryGrowth", "1536Mi of driver heap in place of 1Gi")
	env.ExitPod(awaitDriverWith(env, "monday", 2, "1920Mi"), 0)
	monday := env.AwaitState("monday", v1beta2.StateCompleted)
	h.Expect(t, "the generation", monday.Generation, 1)
	env.Delete(monday)
	env.Operator.Stop()
	env.StartOperator()

	createGrowingJob(env, "tuesday", task)
	awaitDriverWith(env, "tuesday", 1, "1920Mi")
	env.User().Succeeds("status tuesday", "driver heap 1536Mi (as in the run monday)")
	createGrowingJob(env, "other", "driver: {labels: {dag_id: sales, task_id: report}}")
	awaitDriverWith(env, "other", 1, "1408Mi")

	createGrowingJob(env, "edited", task, "image: newer")
	awaitDriverWith(env, "edited", 1, "1408Mi")
	createGrowingJob(env, "reverted", task)
	awaitDriverWith(env, "reverted", 1, "1408Mi")
}

func TestAUsersConfigMapOfThatNameIsLeftAlone(t *testing.T) {
	env := testenv.New(t)
	env.Create(&corev1.ConfigMap{ObjectMeta: env.Meta(growth.ConfigMapName)})
	createGrowingJob(env, "pi", "driver: {labels: {stoker.dev/recurring-job: etl}}")
	env.CrashPod(env.AwaitDriver("pi", 1), outOfHeap)
	env.ExitPod(env.AwaitDriver("pi", 2), 0)
	env.AwaitEvent("pi", "SizesNotRemembered", "is not Stoker's")
}

func TestGrowthStopsAtALimitRange(t *testing.T) {
	env := testenv.New(t)
	env.CreateFromYAML("{apiVersion: v1, kind: LimitRange, metadata: {name: small}, " +
		"spec: {limits: [{type: Container, max: {memory: 1700Mi}}]}}")
	createGrowingJob(env, "pi")
	env.CrashPod(env.AwaitDriver("pi", 1), outOfHeap)
	env.CrashPod(awaitDriverWith(env, "pi", 2, "1700Mi"), outOfHeap)
	h.ExpectPhrases(t, env.AwaitState("pi", v1beta2.StateFailed).Status.AppState.ErrorMessage,
		"cannot grow beyond 1700Mi, because the LimitRange small allows 1700Mi")
}

func TestGrowthStartsFromTheSparkConfigMap(t *testing.T) {
	env := testenv.New(t)
	env.Create(&corev1.ConfigMap{
		ObjectMeta: env.Meta("conf"), Data: map[string]string{"spark-defaults.conf": "spark.driver.memory 2g\n"},
	})
	createGrowingJob(env, "pi", "{sparkConfigMap: conf, driver: {memory: null}}")
	env.CrashPod(awaitDriverWith(env, "pi", 1, "2432Mi"), outOfHeap)
	awaitDriverWith(env, "pi", 2, "3456Mi")
}

// The real scheduler finds that the larger driver fits no node.
func TestALargerPodThatFitsNoNodeEndsTheGrowth(t *testing.T) {
	env := testenv.New(t)
	node := &corev1.Node{}
	h.Check(t, testenv.Cluster.Get(t.Context(), client.ObjectKey{Name: h.NodeName}, node))
	createGrowingJob(env, "pi", "failurePolicy: {onOutOfMemory: {maxMemory: 60p}}",
		fmt.Sprintf("driver: {memory: %dm, memoryOverhead: 1g}", node.Status.Allocatable.Memory().Value()>>20*3/4))
	env.CrashPod(env.AwaitDriver("pi", 1), outOfHeap)
	env.AwaitReason("pi", "Unschedulable")

	waited := 6 * time.Minute
	if !testenv.IsKubernetesAtLeast(1, 34) {
		// An older kube-scheduler says the same about a pod that is too large as about a pod on a busy cluster.
		waited = 61 * time.Minute
	}
	env.StartOperator(testenv.WithClockAhead(waited))
	failed := env.AwaitState("pi", v1beta2.StateFailed)
	h.Expect(t, "the reason", failed.Status.Lifecycle.Reason, "NoRoomToGrow")
	env.User().AwaitCause("pi", "NoRoomToGrow", "Insufficient memory")
}

func TestACapWithoutAUnitIsRefusedByTheCRD(t *testing.T) {
	env := testenv.NewIdle(t)
	h.ExpectPhrases(t, fmt.Sprint(env.TryCreateJob("pi", "failurePolicy: {onOutOfMemory: {maxMemory: '16'}}")),
		"spec.failurePolicy.onOutOfMemory.maxMemory", "such as 16g")
	h.ExpectPhrases(t, fmt.Sprint(env.TryCreateJob("pi", "failurePolicy: {onOutOfMemory: {}}")), "give maxMemory")
}
