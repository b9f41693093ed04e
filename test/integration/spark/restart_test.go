//go:build integration

package spark_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestFailedDriverIsRetriedAsOftenAsAsked(t *testing.T) {
	env := testenv.New(t)
	first := env.RunJob("pi", "{restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}}")
	env.ExitPod(first, 1)
	second := env.AwaitDriver("pi", 2)
	if first.Labels["spark-app-selector"] == second.Labels["spark-app-selector"] {
		t.Error("two attempts share an application id")
	}
	env.AwaitObjectCount("pi", testenv.ObjectsAtLaunch)
	env.RunPod(second)
	env.AwaitState("pi", "RUNNING")
	env.ExitPod(second, 1)

	failed := env.AwaitState("pi", "FAILED")
	env.ExpectStates("pi", "SUBMITTED", "RUNNING", "FAILING", "PENDING_RERUN", "SUBMITTED", "RUNNING", "FAILED")
	h.Expect(t, "executions", failed.Status.ExecutionAttempts, 2)
	env.AwaitEvent("pi", "SparkApplicationFailed", "ExitCode: 1")
}

func TestRerunWaitsUntilItIsDueAcrossARestart(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{restartPolicy: {type: Always, onFailureRetryInterval: 3600}}")
	env.ExitPod(driver, 0)
	waiting := env.AwaitState("pi", "SUCCEEDING")
	due := consumers.NewestAttempt(waiting).StartTime.Add(time.Hour).UTC().Format(time.RFC3339)
	h.ExpectPhrases(t, meta.FindStatusCondition(waiting.Status.Conditions, "Reconciling").Message, due)

	env.StartOperator(testenv.WithOneWorker, testenv.WithClockAhead(30*time.Minute))
	env.DrainQueue()
	env.ExpectStates("pi", "SUBMITTED", "RUNNING", "SUCCEEDING")
	env.StartOperator(testenv.WithClockAhead(time.Hour))
	env.AwaitDriver("pi", 2)
}

func TestDeletedDriverFailsTheJobWithItsExitCode(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{}")
	env.Delete(driver)
	h.ExpectPhrases(t, env.AwaitState("pi", "FAILED").Status.AppState.ErrorMessage, "ExitCode: 143", "deleted")
	env.AwaitGone(driver)
}

func TestResultOutlivesADriverDeletedWhileTheOperatorIsDown(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{}")
	env.Operator.Stop()
	env.UpdatePodStatus(driver, func(pod *corev1.Pod) {
		h.Terminate(pod, 0, "spark")
		pod.Status.ContainerStatuses[0].State.Terminated.FinishedAt.Time = time.Now().Add(-time.Minute)
	})
	env.Delete(driver, client.GracePeriodSeconds(0))
	env.StartOperator()
	env.AwaitState("pi", "COMPLETED")
	env.AwaitGone(driver)
}

func TestWithoutTheFinalizerAVanishedDriverIsLost(t *testing.T) {
	withoutFinalizer := func(o *testenv.Operator) { o.Options.DriverFinalizer = false }
	env := testenv.New(t, withoutFinalizer)
	driver := env.RunJob("pi", "{}")
	env.Operator.Stop()
	env.Delete(driver)
	env.AwaitGone(driver)
	env.StartOperator(withoutFinalizer)
	h.Expect(t, "error", env.AwaitState("pi", "FAILED").Status.AppState.ErrorMessage, "driver pod not found")
	env.AwaitEvent("pi", "SparkDriverNotFound")
}

func TestEditRerunsOnlyOnceTheOldDriverIsGone(t *testing.T) {
	env := testenv.New(t)
	old := env.RunJob("pi", "{driver: {annotations: {"+testenv.SlowToStop+": x}}}")
	// Under a new name, nothing but Stoker keeps the two drivers apart.
	env.EditJob("pi", "{driver: {podName: renamed, annotations: null}}")
	h.ExpectPhrases(t, env.AwaitReason("pi", "DriverTerminating").Status.Lifecycle.Message, "pi-driver")
	env.StartOperator(testenv.WithOneWorker)
	env.DrainQueue()
	h.Expect(t, "pods created while the old driver lives", env.Operator.PodsCreated(), 0)

	h.Check(t, testenv.Cluster.StopPod(t.Context(), old))
	h.Expect(t, "new driver", env.AwaitDriver("pi", 2).Name, "renamed")
	env.ExpectStates("pi", "SUBMITTED", "RUNNING", "INVALIDATING", "PENDING_RERUN", "SUBMITTED")
	h.Expect(t, "executions", env.AwaitState("pi", "SUBMITTED").Status.ExecutionAttempts, 1)
}

func TestEditWhileTheOperatorIsDownRerunsAFinishedJob(t *testing.T) {
	env := testenv.New(t)
	env.ExitPod(env.RunJob("pi", "{}"), 1)
	env.AwaitState("pi", "FAILED")
	env.Operator.Stop()
	env.EditJob("pi", "{arguments: [again]}")
	env.StartOperator()
	args := env.AwaitDriver("pi", 2).Spec.Containers[0].Args
	h.Expect(t, "last argument", args[len(args)-1], "again")
}

func TestInvalidEditLeavesARunningJobRunning(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{driver: {memory: 1g}}")
	env.EditJob("pi", "{driver: {memory: plenty}}")
	env.AwaitEvent("pi", "SparkApplicationSpecUpdateFailed", "spec.driver.memory", `"plenty"`)
	env.Await("pi", "stalled", func(j *v1beta2.SparkApplication) bool {
		return meta.IsStatusConditionTrue(j.Status.Conditions, "Stalled")
	})

	env.EditJob("pi", "{driver: {memory: 1g}}")
	env.Await("pi", "no longer stalled", func(j *v1beta2.SparkApplication) bool {
		return meta.FindStatusCondition(j.Status.Conditions, "Stalled") == nil
	})
	env.ExpectStates("pi", "SUBMITTED", "RUNNING")
	h.Expect(t, "driver", env.AwaitDriver("pi", 1).UID, driver.UID)
}

func TestSuspendingCostsNoRetry(t *testing.T) {
	env := testenv.New(t)
	env.RunJob("pi", "{restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}}")
	env.EditJob("pi", "{suspend: true}")
	suspended := env.AwaitState("pi", "SUSPENDED")
	h.Expect(t, "driver info", suspended.Status.DriverInfo, v1beta2.DriverInfo{})
	env.AwaitObjectCount("pi", testenv.ObjectsWhileSuspended)

	env.EditJob("pi", "{suspend: false}")
	env.ExitPod(env.AwaitDriver("pi", 2), 1)
	env.AwaitDriver("pi", 3)
	env.ExpectStates(
		"pi", "SUBMITTED", "RUNNING", "SUSPENDING", "SUSPENDED", "RESUMING", "SUBMITTED", "FAILING", "PENDING_RERUN",
		"SUBMITTED",
	)
}

func TestKueueAdmitsEvictsAndReadmits(t *testing.T) {
	env := testenv.New(t)
	const role = `{nodeSelector: {flavor: spot}, labels: {kueue.x-k8s.io/podset: main},
		template: {spec: {schedulingGates: [{name: kueue.x-k8s.io/topology}]}}}`
	const admit = "{suspend: false, driver: " + role + ", executor: " + role + "}"
	env.CreateJob("pi", "{suspend: true}")
	h.Expect(t, "mode, which Kueue demands", env.AwaitState("pi", "SUSPENDED").Spec.Mode, "cluster")

	env.EditJob("pi", admit)
	driver := env.AwaitDriver("pi", 1)
	for _, pod := range []*corev1.Pod{driver, env.CreateExecutor(driver, 1)} {
		if len(pod.Spec.SchedulingGates) != 1 || pod.Spec.NodeSelector["flavor"] != "spot" ||
			pod.Labels[v1beta2.LabelAppName] != "pi" {
			t.Errorf("%s lacks what Kueue set or looks for: %+v", pod.Name, pod)
		}
	}
	h.Expect(
		t, "Kueue's verdict on a gated job", consumers.Kueue(env.AwaitReason("pi", "SchedulingGated")),
		consumers.Waiting,
	)

	env.EditJob("pi", "{suspend: true, driver: null, executor: null}")
	env.AwaitState("pi", "SUSPENDED")
	env.EditJob("pi", admit)
	env.AwaitDriver("pi", 2)
	env.ExpectStates("pi", "SUSPENDED", "RESUMING", "SUBMITTED", "SUSPENDING", "SUSPENDED", "RESUMING", "SUBMITTED")
	h.Expect(t, "drivers created", env.Operator.PodsCreated(), 2)
}

func TestTimeToLive(t *testing.T) {
	env := testenv.New(t)
	env.ExitPod(env.RunJob("kept", "{}"), 0)
	env.ExitPod(env.RunJob("hour", "{timeToLiveSeconds: 3600}"), 0)
	env.CreateJob("second", "{timeToLiveSeconds: 1, driver: {memory: plenty}}")
	env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta("second")})
	env.AwaitState("hour", "COMPLETED")

	env.StartOperator(testenv.WithClockAhead(time.Hour))
	env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta("hour")})
	env.AwaitObjectCount("hour", 0)

	env.AwaitState("kept", "COMPLETED")
	env.EditJob("kept", "{timeToLiveSeconds: 0}")
	env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta("kept")})
	env.ExpectStates("kept", "SUBMITTED", "RUNNING", "COMPLETED")
}

func TestReconfiguringTheOperatorRestartsNothing(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob(
		"pi",
		`{driver: {sidecars: [{name: proxy, image: proxy, resources: {requests: {cpu: "0.5"}},
		env: [{name: A, value: ""}]}]}}`,
	)
	finished := env.RunJob("done", "{}")
	env.ExitPod(finished, 0)
	env.AwaitState("done", "COMPLETED")
	env.AwaitObjectCount("done", testenv.ObjectsAfterEnd)

	env.StartOperator(
		testenv.WithOneWorker,
		func(o *testenv.Operator) { o.Options.DriverFinalizer, o.Options.UIService = false, false },
	)
	if writes := env.DrainQueue(); len(writes) > 0 {
		t.Errorf("a restart over settled jobs wrote %v", writes)
	}

	// Nor does a change of metadata, or a client that writes the spec back in its own spelling.
	typed := &v1beta2.SparkApplication{ObjectMeta: env.Meta("pi")}
	h.Check(t, testenv.Cluster.Patch(t.Context(), typed, h.MergePatch(`{"metadata":{"labels":{"a":"b"}}}`)))
	h.Check(t, testenv.Cluster.Update(t.Context(), typed))
	env.Await("pi", "at its second generation", func(j *v1beta2.SparkApplication) bool { return j.Generation == 2 })
	env.ExpectStates("pi", "SUBMITTED", "RUNNING")
	h.Expect(t, "driver", env.AwaitDriver("pi", 1).UID, driver.UID)
}
