//go:build integration

package integration

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

const slowDriver = "driver: {annotations: {" + slowToStop + ": x}}"

// mark sets the condition as an eviction does whose deletion then fails.
func (w *world) mark(driver *corev1.Pod, ago time.Duration) {
	w.t.Helper()
	w.setStatus(driver, func(p *corev1.Pod) {
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{
			Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: "EvictionByEvictionAPI", LastTransitionTime: metav1.NewTime(time.Now().Add(-ago)),
		})
	})
}

func TestStaleConditionIsResetAndTheJobNeverNotices(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{"+retriedOnce+"}")
	versions := len(w.Versions("pi"))
	// The disruption controller resets it two minutes after it was set.
	w.mark(driver, 2*time.Minute-3*time.Second)
	h.Must(plane.Kubectl("", "wait", "--namespace", w.namespace, "pod/pi-driver", "--for=condition=DisruptionTarget=False", "--timeout=2m"))
	w.exit(driver, 0)
	w.AwaitState("pi", "COMPLETED")
	expect(t, "statuses since the job ran", len(w.Versions("pi"))-versions, 1)
}

func TestFailureUnderAStaleConditionIsNotExcused(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{restartPolicy: {type: OnFailure}, failurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}")
	w.mark(driver, 0)
	w.exit(driver, 1)
	expect(t, "ending", endingOf(w.AwaitState("pi", "FAILED")), "FAILED ApplicationFailed; 1 failures, 0 disruptions")
}

func TestEvictedDriverThatExitsWithZeroHasNotSucceededEvenUnobserved(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{"+slowDriver+"}")
	w.operator.stop()
	h.Check(t, w.evict(driver))
	w.exit(driver, 0)
	h.Check(t, plane.StopPod(t.Context(), driver))
	w.start()
	expect(t, "ending under Never", endingOf(w.AwaitState("pi", "FAILED")), "FAILED Evicted; 1 failures, 0 disruptions")
	w.awaitEvent("pi", "SparkDriverDisrupted", "evicted", "ExitCode: 0")
	w.awaitGone(driver)
}

func TestDisruptionsAreFreeUpToTheirCap(t *testing.T) {
	w := newWorld(t)
	w.apply("pi", "{restartPolicy: {type: OnFailure, onFailureRetryInterval: 1}, failurePolicy: {maxDisruptions: 1}}")
	for attempt := range int32(2) {
		driver := w.driver("pi", attempt+1)
		w.run(driver)
		h.Check(t, w.evict(driver))
	}
	expect(t, "ending", endingOf(w.AwaitState("pi", "FAILED")), "FAILED Evicted, Evicted; 1 failures, 1 disruptions")
}

func TestRulesIgnoreAndFailByExitCode(t *testing.T) {
	w := newWorld(t)
	w.apply("pi", `{restartPolicy: {type: Always, onFailureRetryInterval: 1}, failurePolicy: {rules: [
		{action: FailJob, onExitCodes: {operator: In, values: [42]}}, {action: Ignore, onExitCodes: {operator: NotIn, values: [1]}}]}}`)
	for i, code := range []int32{75, 1, 42} {
		w.exit(w.driver("pi", int32(i+1)), code)
	}
	failed := w.AwaitState("pi", "FAILED")
	expect(t, "failures", failed.Status.Lifecycle.Failures, 2)
	expectPhrases(t, failed.Status.AppState.ErrorMessage, "ExitCode: 42", "failurePolicy")
}

func TestDriverOnASilentNodeIsNotReplacedUntilThatNodeIsDeleted(t *testing.T) {
	w := newWorld(t)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}, Spec: corev1.NodeSpec{Unschedulable: true}}
	w.create(node)
	driver := w.running("pi", "{"+retriedOnce+", driver: {template: {spec: {nodeName: "+node.Name+"}}}}")

	// What the node lifecycle controller and the taint manager do.
	w.setStatus(driver, func(p *corev1.Pod) {
		p.Status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodReady, Status: corev1.ConditionFalse},
			{Type: corev1.ContainersReady, Status: corev1.ConditionTrue},
			{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: "DeletionByTaintManager", LastTransitionTime: metav1.Now()},
		}
	})
	w.delete(driver)
	expectPhrases(t, w.awaitReason("pi", "NodeUnreachable").Status.Lifecycle.Message, node.Name, "not replaced")
	w.awaitEvent("pi", "SparkDriverUnreachable")
	w.user().Why("pi", "NodeUnreachable", "out-of-service")
	w.start(oneWorker, ahead(24*time.Hour))
	w.drain()
	w.ExpectStates("pi", "SUBMITTED", "RUNNING")

	// The pod garbage collector takes about a minute over this.
	w.delete(node)
	h.Must(plane.Kubectl("", "wait", "--namespace", w.namespace, crdName+"/pi", "--for=jsonpath={.status.attempts[0].outcome}=Failed", "--timeout=5m"))
	w.driver("pi", 2)
	expect(t, "ending", endingOf(w.AwaitState("pi", "SUBMITTED")), "SUBMITTED NodeLost, ; 0 failures, 1 disruptions")
	w.user().Does("why pi", "The driver was lost with its node. (NodeLost)")
}

func TestEditDoesNotReplaceADriverOnASilentNode(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{"+slowDriver+"}")
	w.setStatus(driver, func(p *corev1.Pod) {
		p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
	})
	w.delete(driver, client.GracePeriodSeconds(0))
	w.awaitReason("pi", "NodeUnreachable")
	w.edit("pi", "{arguments: [again]}")
	expect(t, "reason", w.AwaitState("pi", "PENDING_RERUN").Status.Lifecycle.Reason, "NodeUnreachable")
	w.start(oneWorker)
	expect(t, "writes while it may still run", len(slices.DeleteFunc(w.drain(), func(write string) bool { return !strings.Contains(write, "pods") })), 0)

	h.Check(t, client.IgnoreNotFound(plane.UpdatePod(t.Context(), driver, func(p *corev1.Pod) { h.Terminate(p, 143, "") })))
	w.driver("pi", 2)
}

func TestBudgetGuardsTheDriverWhileItRuns(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{driverPodDisruptionBudget: true}")
	executor := w.addExecutor(driver, 1)
	w.run(executor)
	budget := &policyv1.PodDisruptionBudget{}
	h.Eventually(t, func() error {
		if err := plane.Get(t.Context(), w.key("pi-driver"), budget); err != nil || budget.Status.CurrentHealthy != 1 {
			return errors.Join(err, fmt.Errorf("the budget says %+v", budget.Status))
		}
		return nil
	})
	expect(t, "the driver's eviction is refused", apierrors.IsTooManyRequests(w.evict(driver)), true)
	h.Check(t, w.evict(executor))

	w.exit(driver, 0)
	w.awaitGone(budget)
	h.Check(t, plane.Get(t.Context(), client.ObjectKeyFromObject(driver), driver))
}
