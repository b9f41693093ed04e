//go:build integration

package integration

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

	h "stoker.dev/stoker/test/harness"
)

// limit gives the namespace a quota, and waits until that is in force.
func (w *world) limit(hard corev1.ResourceList) *corev1.ResourceQuota {
	w.t.Helper()
	quota := &corev1.ResourceQuota{ObjectMeta: w.meta("quota"), Spec: corev1.ResourceQuotaSpec{Hard: hard}}
	w.create(quota)
	h.Must(plane.Kubectl("", "wait", "--namespace", w.namespace, "quota/quota", "--for=jsonpath={.status.used}", "--timeout=2m"))
	return quota
}

// awaitDegraded takes an empty reason for a job whose executors are well.
func (w *world) awaitDegraded(name, reason string, phrases ...string) {
	w.t.Helper()
	w.Await(name, fmt.Sprintf("degraded by %q, saying %q", reason, phrases), func(j *job) bool {
		if condition := meta.FindStatusCondition(j.Status.Conditions, "ExecutorsDegraded"); condition != nil {
			return condition.Reason == reason && missing(condition.Message, phrases) == ""
		}
		return reason == ""
	})
}

func TestMissingVolumeShowsInTheKubeletsWordsUntilTheStartDeadline(t *testing.T) {
	w := newWorld(t)
	w.apply("pi", "{"+retriedOnce+", startDeadlineSeconds: 600}")
	driver := w.driver("pi", 1)
	w.setStatus(driver, func(p *corev1.Pod) {
		h.SetContainers(p, corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}})
	})
	const words = `MountVolume.SetUp failed for volume "keys" : secret "keys" not found`
	w.create(&corev1.Event{
		ObjectMeta: w.meta("mount"), Type: corev1.EventTypeWarning, Reason: "FailedMount", Message: words, Source: corev1.EventSource{Component: "kubelet"},
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: w.namespace, Name: driver.Name, UID: driver.UID},
	})
	w.start(ahead(time.Minute))
	expectPhrases(t, w.awaitReason("pi", "ContainerNotCreated").Status.Lifecycle.Message, words)

	w.start(ahead(11 * time.Minute))
	w.driver("pi", 2)
	first := w.AwaitState("pi", "SUBMITTED").Status.Attempts[0]
	expectPhrases(t, first.Reason+first.Message, "StartDeadlineExceeded", words)
}

func (w *world) awaitHalted(driver *corev1.Pod) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		current := &corev1.Pod{}
		if h.Check(w.t, plane.Get(w.t.Context(), client.ObjectKeyFromObject(driver), current)); current.Spec.ActiveDeadlineSeconds == nil {
			return errors.New("the pod has no deadline")
		}
		return nil
	})
}

func TestActiveDeadlineEndsTheJobAndStopsItsDriver(t *testing.T) {
	w := newWorld(t)
	stops, hangs := w.running("stops", "{restartPolicy: {type: Always}}"), w.running("hangs", "{}")
	for _, driver := range []*corev1.Pod{stops, hangs} {
		w.edit(driver.Labels["stoker.dev/job"], "{activeDeadlineSeconds: 1}")
		w.awaitHalted(driver)
	}
	w.exit(stops, 143)
	w.start(ahead(2 * time.Minute))
	w.awaitGone(hangs)
	w.awaitObjects("stops", ofALaunch)
	expect(t, "reason", w.AwaitState("stops", "FAILED").Status.Lifecycle.Reason, "DeadlineExceeded")
	w.ExpectStates("stops", "SUBMITTED", "RUNNING", "FAILED")
}

func TestSidecarIsStoppedSomeTimeAfterSpark(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{driver: {sidecars: [{name: proxy, image: proxy}]}}")
	w.exit(driver, 0)
	w.AwaitState("pi", "COMPLETED")
	w.start(ahead(3 * time.Minute))
	w.awaitHalted(driver)
}

func TestRerunWaitsForAPodThatSomeoneElseHoldsAndSaysSo(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{restartPolicy: {type: Always, onFailureRetryInterval: 1}}")
	finalizers := func(patch string) {
		h.Check(t, plane.Patch(t.Context(), driver, client.RawPatch(types.StrategicMergePatchType, []byte(`{"metadata":{`+patch+`:["example.com/hold"]}}`))))
	}
	finalizers(`"finalizers"`)
	w.exit(driver, 1)
	expectPhrases(t, w.awaitReason("pi", "DriverTerminating").Status.Lifecycle.Message, "pi-driver")
	finalizers(`"$deleteFromPrimitiveList/finalizers"`)
	w.driver("pi", 2)
}

func TestStatusSaysWhyExecutorsWait(t *testing.T) {
	w := newWorld(t)
	picky := w.addExecutor(w.running("picky", "{executor: {nodeSelector: {pool: none}}}"), 1)
	w.awaitDegraded("picky", "Unschedulable", picky.Name, "didn't match")
	w.awaitEvent("picky", "SparkExecutorsDegraded", "didn't match")
	w.delete(picky)
	w.awaitDegraded("picky", "")

	driver := w.running("crashing", "{}")
	for number := range 3 {
		executor := w.addExecutor(driver, number+1)
		w.exit(executor, 1)
		w.Await("crashing", "counting", func(j *job) bool { return j.Status.ExecutorCounts.Failed == int32(number+1) })
		w.delete(executor)
	}
	w.awaitDegraded("crashing", "ExecutorsFailing", "3 executors", "crashing-exec-3 failed with exit code 1")
	w.exit(driver, 11)
	expectPhrases(t, w.AwaitState("crashing", "FAILED").Status.AppState.ErrorMessage, "ExitCode: 11", "crashing-exec-3")
}

func TestStatusSaysThatAQuotaRefusesTheExecutors(t *testing.T) {
	w := newWorld(t)
	quota := w.limit(corev1.ResourceList{"requests.memory": resource.MustParse("3Gi")})
	w.running("pi", "{executor: {memory: 2g}}")
	w.awaitDegraded("pi", "QuotaExceeded", "exceeded quota: quota, requested: requests.memory=2432Mi")
	w.delete(quota)
	w.awaitDegraded("pi", "")
	w.ExpectStates("pi", "SUBMITTED", "RUNNING")
}
