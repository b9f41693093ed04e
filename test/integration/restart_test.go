//go:build integration

package integration

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

func TestFailedDriverIsRetriedAsOftenAsAsked(t *testing.T) {
	w := newWorld(t)
	first := w.running("pi", "{restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}}")
	w.exit(first, 1)
	second := w.driver("pi", 2)
	if first.Labels["spark-app-selector"] == second.Labels["spark-app-selector"] {
		t.Error("two attempts share an application id")
	}
	w.awaitObjects("pi", ofALaunch)
	w.run(second)
	w.AwaitState("pi", "RUNNING")
	w.exit(second, 1)

	failed := w.AwaitState("pi", "FAILED")
	w.ExpectStates("pi", "SUBMITTED", "RUNNING", "FAILING", "PENDING_RERUN", "SUBMITTED", "RUNNING", "FAILED")
	expect(t, "executions", failed.Status.ExecutionAttempts, 2)
	w.awaitEvent("pi", "SparkApplicationFailed", "ExitCode: 1")
}

func TestRerunWaitsUntilItIsDueAcrossARestart(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{restartPolicy: {type: Always, onFailureRetryInterval: 3600}}")
	w.exit(driver, 0)
	waiting := w.AwaitState("pi", "SUCCEEDING")
	due := newest(waiting).StartTime.Add(time.Hour).UTC().Format(time.RFC3339)
	expectPhrases(t, meta.FindStatusCondition(waiting.Status.Conditions, "Reconciling").Message, due)

	w.start(oneWorker, ahead(30*time.Minute))
	w.drain()
	w.ExpectStates("pi", "SUBMITTED", "RUNNING", "SUCCEEDING")
	w.start(ahead(time.Hour))
	w.driver("pi", 2)
}

func TestDeletedDriverFailsTheJobWithItsExitCode(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{}")
	w.delete(driver)
	expectPhrases(t, w.AwaitState("pi", "FAILED").Status.AppState.ErrorMessage, "ExitCode: 143", "deleted")
	w.awaitGone(driver)
}

func TestResultOutlivesADriverDeletedWhileTheOperatorIsDown(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{}")
	w.operator.stop()
	w.exit(driver, 0)
	w.delete(driver, client.GracePeriodSeconds(0))
	w.start()
	w.AwaitState("pi", "COMPLETED")
	w.awaitGone(driver)
}

func TestWithoutTheFinalizerAVanishedDriverIsLost(t *testing.T) {
	withoutFinalizer := func(o *operator) { o.options.DriverFinalizer = false }
	w := newWorld(t, withoutFinalizer)
	driver := w.running("pi", "{}")
	w.operator.stop()
	w.delete(driver)
	w.awaitGone(driver)
	w.start(withoutFinalizer)
	expect(t, "error", w.AwaitState("pi", "FAILED").Status.AppState.ErrorMessage, "driver pod not found")
	w.awaitEvent("pi", "SparkDriverNotFound")
}

func TestEditRerunsOnlyOnceTheOldDriverIsGone(t *testing.T) {
	w := newWorld(t)
	old := w.running("pi", "{driver: {annotations: {"+slowToStop+": x}}}")
	// Under a new name, nothing but Stoker keeps the two drivers apart.
	w.edit("pi", "{driver: {podName: renamed, annotations: null}}")
	expectPhrases(t, w.awaitReason("pi", "DriverTerminating").Status.Lifecycle.Message, "pi-driver")
	w.start(oneWorker)
	w.drain()
	expect(t, "pods created while the old driver lives", w.operator.podsCreated(), 0)

	h.Check(t, plane.StopPod(t.Context(), old))
	expect(t, "new driver", w.driver("pi", 2).Name, "renamed")
	w.ExpectStates("pi", "SUBMITTED", "RUNNING", "INVALIDATING", "PENDING_RERUN", "SUBMITTED")
	expect(t, "executions", w.AwaitState("pi", "SUBMITTED").Status.ExecutionAttempts, 1)
}

func TestEditWhileTheOperatorIsDownRerunsAFinishedJob(t *testing.T) {
	w := newWorld(t)
	w.exit(w.running("pi", "{}"), 1)
	w.AwaitState("pi", "FAILED")
	w.operator.stop()
	w.edit("pi", "{arguments: [again]}")
	w.start()
	args := w.driver("pi", 2).Spec.Containers[0].Args
	expect(t, "last argument", args[len(args)-1], "again")
}

func TestInvalidEditLeavesARunningJobRunning(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{driver: {memory: 1g}}")
	w.edit("pi", "{driver: {memory: plenty}}")
	w.awaitEvent("pi", "SparkApplicationSpecUpdateFailed", "spec.driver.memory", `"plenty"`)
	w.Await("pi", "stalled", func(j *job) bool { return meta.IsStatusConditionTrue(j.Status.Conditions, "Stalled") })

	w.edit("pi", "{driver: {memory: 1g}}")
	w.Await("pi", "no longer stalled", func(j *job) bool { return meta.FindStatusCondition(j.Status.Conditions, "Stalled") == nil })
	w.ExpectStates("pi", "SUBMITTED", "RUNNING")
	expect(t, "driver", w.driver("pi", 1).UID, driver.UID)
}

// The closing list of faults.
func TestSuspendingCostsNoRetry(t *testing.T) {
	w := newWorld(t)
	w.running("pi", "{restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}}")
	w.edit("pi", "{suspend: true}")
	suspended := w.AwaitState("pi", "SUSPENDED")
	expect(t, "driver info", suspended.Status.DriverInfo, v1beta2.DriverInfo{})
	w.awaitObjects("pi", 0)

	w.edit("pi", "{suspend: false}")
	w.exit(w.driver("pi", 2), 1)
	w.driver("pi", 3)
	w.ExpectStates("pi", "SUBMITTED", "RUNNING", "SUSPENDING", "SUSPENDED", "RESUMING", "SUBMITTED", "FAILING", "PENDING_RERUN", "SUBMITTED")
}

func TestKueueAdmitsEvictsAndReadmits(t *testing.T) {
	w := newWorld(t)
	const role = `{nodeSelector: {flavor: spot}, labels: {kueue.x-k8s.io/podset: main}, template: {spec: {schedulingGates: [{name: kueue.x-k8s.io/topology}]}}}`
	const admit = "{suspend: false, driver: " + role + ", executor: " + role + "}"
	w.apply("pi", "{suspend: true}")
	expect(t, "mode, which Kueue demands", w.AwaitState("pi", "SUSPENDED").Spec.Mode, "cluster")

	w.edit("pi", admit)
	driver := w.driver("pi", 1)
	for _, pod := range []*corev1.Pod{driver, w.addExecutor(driver, 1)} {
		if len(pod.Spec.SchedulingGates) != 1 || pod.Spec.NodeSelector["flavor"] != "spot" || pod.Labels[v1beta2.LabelAppName] != "pi" {
			t.Errorf("%s lacks what Kueue set or looks for: %+v", pod.Name, pod)
		}
	}
	expect(t, "Kueue's verdict on a gated job", consumers.Kueue(w.awaitReason("pi", "SchedulingGated")), consumers.Waiting)

	w.edit("pi", "{suspend: true, driver: null, executor: null}")
	w.AwaitState("pi", "SUSPENDED")
	w.edit("pi", admit)
	w.driver("pi", 2)
	w.ExpectStates("pi", "SUSPENDED", "RESUMING", "SUBMITTED", "SUSPENDING", "SUSPENDED", "RESUMING", "SUBMITTED")
	expect(t, "drivers created", w.operator.podsCreated(), 2)
}

func TestTimeToLive(t *testing.T) {
	w := newWorld(t)
	w.exit(w.running("kept", "{}"), 0)
	w.exit(w.running("hour", "{timeToLiveSeconds: 3600}"), 0)
	w.apply("second", "{timeToLiveSeconds: 1, driver: {memory: plenty}}")
	w.awaitGone(&job{ObjectMeta: w.meta("second")})
	w.AwaitState("hour", "COMPLETED")

	w.start(ahead(time.Hour))
	w.awaitGone(&job{ObjectMeta: w.meta("hour")})
	w.awaitObjects("hour", 0)

	w.AwaitState("kept", "COMPLETED")
	w.edit("kept", "{timeToLiveSeconds: 0}")
	w.awaitGone(&job{ObjectMeta: w.meta("kept")})
	w.ExpectStates("kept", "SUBMITTED", "RUNNING", "COMPLETED")
}

// Invariant 9.
func TestReconfiguringTheOperatorRestartsNothing(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", `{driver: {sidecars: [{name: proxy, image: proxy, resources: {requests: {cpu: "0.5"}}, env: [{name: A, value: ""}]}]}}`)
	finished := w.running("done", "{}")
	w.exit(finished, 0)
	w.AwaitState("done", "COMPLETED")
	w.awaitObjects("done", ofALaunch)

	w.start(oneWorker, func(o *operator) { o.options.DriverFinalizer, o.options.UIService = false, false })
	if writes := w.drain(); len(writes) > 0 {
		t.Errorf("a restart over settled jobs wrote %v", writes)
	}

	// Nor does a change of metadata, or a client that writes the spec back in its own spelling.
	typed := &job{ObjectMeta: w.meta("pi")}
	h.Check(t, plane.Patch(t.Context(), typed, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"a":"b"}}}`))))
	h.Check(t, plane.Update(t.Context(), typed))
	w.Await("pi", "at its second generation", func(j *job) bool { return j.Generation == 2 })
	w.ExpectStates("pi", "SUBMITTED", "RUNNING")
	expect(t, "driver", w.driver("pi", 1).UID, driver.UID)
}
