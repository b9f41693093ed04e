//go:build integration

package spark_test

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
	"stoker.dev/stoker/test/integration/testenv"
)

const slowDriver = "driver: {annotations: {" + testenv.SlowToStop + ": x}}"

// markDisruptionTarget sets the condition as an eviction does whose deletion then fails.
func markDisruptionTarget(env *testenv.Env, driver *corev1.Pod, ago time.Duration) {
	env.T.Helper()
	env.UpdatePodStatus(driver, func(p *corev1.Pod) {
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{
			Type:               corev1.DisruptionTarget,
			Status:             corev1.ConditionTrue,
			Reason:             "EvictionByEvictionAPI",
			LastTransitionTime: metav1.NewTime(time.Now().Add(-ago)),
		})
	})
}

func TestStaleConditionIsResetAndTheJobNeverNotices(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{"+testenv.RetryOnce+"}")
	versions := len(env.Versions("pi"))
	// The disruption controller resets it two minutes after it was set.
	markDisruptionTarget(env, driver, 2*time.Minute-3*time.Second)
	h.Must(
		testenv.Cluster.Kubectl(
			"", "wait", "--namespace", env.Namespace, "pod/pi-driver", "--for=condition=DisruptionTarget=False",
			"--timeout=2m",
		),
	)
	env.ExitPod(driver, 0)
	env.AwaitState("pi", "COMPLETED")
	h.Expect(t, "statuses since the job ran", len(env.Versions("pi"))-versions, 1)
}

func TestFailureUnderAStaleConditionIsNotExcused(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob(
		"pi",
		"{restartPolicy: {type: OnFailure}, "+
			"failurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}",
	)
	markDisruptionTarget(env, driver, 0)
	env.ExitPod(driver, 1)
	h.Expect(
		t, "ending", testenv.SummarizeStatus(env.AwaitState("pi", "FAILED")),
		"FAILED ApplicationFailed; 1 failures, 0 disruptions",
	)
}

func TestDriverThatExitsWithZeroAsItIsEvictedUnobservedNeitherSucceedsNorRunsAgain(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{"+slowDriver+", "+testenv.RetryOnce+"}")
	env.Operator.Stop()
	h.Check(t, env.EvictPod(driver))
	env.ExitPod(driver, 0)
	h.Check(t, testenv.Cluster.StopPod(t.Context(), driver))
	env.StartOperator()
	h.Expect(
		t, "ending", testenv.SummarizeStatus(env.AwaitState("pi", "FAILED")),
		"FAILED ExitUnknown; 1 failures, 0 disruptions",
	)
	env.AwaitEvent("pi", "SparkDriverFailed", "check the job's output", "ExitCode: 0")
	env.AwaitGone(driver)
}

func TestDisruptionsAreFreeUpToTheirCap(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob(
		"pi", "{restartPolicy: {type: OnFailure, onFailureRetryInterval: 1}, failurePolicy: {maxDisruptions: 1}}",
	)
	for attempt := range int32(2) {
		driver := env.AwaitDriver("pi", attempt+1)
		env.RunPod(driver)
		h.Check(t, env.EvictPod(driver))
	}
	h.Expect(
		t, "ending", testenv.SummarizeStatus(env.AwaitState("pi", "FAILED")),
		"FAILED Evicted, Evicted; 1 failures, 1 disruptions",
	)
}

func TestRulesIgnoreAndFailByExitCode(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob("pi", `{restartPolicy: {type: Always, onFailureRetryInterval: 1}, failurePolicy: {rules: [
		{action: FailJob, onExitCodes: {operator: In, values: [42]}},
		{action: Ignore, onExitCodes: {operator: NotIn, values: [1]}}]}}`)
	for i, code := range []int32{75, 1, 42} {
		env.ExitPod(env.AwaitDriver("pi", int32(i+1)), code)
	}
	failed := env.AwaitState("pi", "FAILED")
	h.Expect(t, "failures", failed.Status.Lifecycle.Failures, 2)
	h.ExpectPhrases(t, failed.Status.AppState.ErrorMessage, "ExitCode: 42", "failurePolicy")
}

func TestDriverOnASilentNodeIsNotReplacedUntilThatNodeIsDeleted(t *testing.T) {
	env := testenv.New(t)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: env.Namespace}, Spec: corev1.NodeSpec{Unschedulable: true}}
	env.Create(node)
	driver := env.RunJob("pi", "{"+testenv.RetryOnce+", driver: {template: {spec: {nodeName: "+node.Name+"}}}}")

	// What the node lifecycle controller and the taint manager do.
	env.UpdatePodStatus(driver, func(p *corev1.Pod) {
		p.Status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodReady, Status: corev1.ConditionFalse},
			{Type: corev1.ContainersReady, Status: corev1.ConditionTrue},
			{
				Type:               corev1.DisruptionTarget,
				Status:             corev1.ConditionTrue,
				Reason:             "DeletionByTaintManager",
				LastTransitionTime: metav1.Now(),
			},
		}
	})
	env.Delete(driver)
	h.ExpectPhrases(t, env.AwaitReason("pi", "NodeUnreachable").Status.Lifecycle.Message, node.Name, "not replaced")
	env.AwaitEvent("pi", "SparkDriverUnreachable")
	env.User().AwaitCause("pi", "NodeUnreachable", "out-of-service")
	env.StartOperator(testenv.WithOneWorker, testenv.WithClockAhead(24*time.Hour))
	env.DrainQueue()
	env.ExpectStates("pi", "SUBMITTED", "RUNNING")

	// The pod garbage collector takes about a minute over this.
	env.Delete(node)
	h.Must(
		testenv.Cluster.Kubectl(
			"", "wait", "--namespace", env.Namespace, testenv.SparkApplicationCRD+"/pi",
			"--for=jsonpath={.status.attempts[0].outcome}=Failed", "--timeout=5m",
		),
	)
	env.AwaitDriver("pi", 2)
	h.Expect(
		t, "ending", testenv.SummarizeStatus(env.AwaitState("pi", "SUBMITTED")),
		"SUBMITTED NodeLost, ; 0 failures, 1 disruptions",
	)
	env.User().Succeeds("why pi", "The driver was lost with its node. (NodeLost)")
}

func TestEditDoesNotReplaceADriverOnASilentNode(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{"+slowDriver+"}")
	env.UpdatePodStatus(driver, func(p *corev1.Pod) {
		p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
	})
	env.Delete(driver, client.GracePeriodSeconds(0))
	env.AwaitReason("pi", "NodeUnreachable")
	env.EditJob("pi", "{arguments: [again]}")
	h.Expect(t, "reason", env.AwaitState("pi", "PENDING_RERUN").Status.Lifecycle.Reason, "NodeUnreachable")
	env.StartOperator(testenv.WithOneWorker)
	h.Expect(
		t, "writes while it may still run",
		len(slices.DeleteFunc(env.DrainQueue(), func(write string) bool { return !strings.Contains(write, "pods") })),
		0,
	)

	h.Check(
		t,
		client.IgnoreNotFound(
			testenv.Cluster.UpdatePod(t.Context(), driver, func(p *corev1.Pod) { h.Terminate(p, 143, "") }),
		),
	)
	env.AwaitDriver("pi", 2)
}

func TestPodDisruptionBudgetGuardsTheDriverWhileItRuns(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{driverPodDisruptionBudget: true}")
	executor := env.CreateExecutor(driver, 1)
	env.RunPod(executor)
	budget := &policyv1.PodDisruptionBudget{}
	h.Eventually(t, func() error {
		err := testenv.Cluster.Get(t.Context(), env.Key("pi-driver"), budget)
		if err != nil || budget.Status.CurrentHealthy != 1 {
			return errors.Join(err, fmt.Errorf("the budget says %+v", budget.Status))
		}
		return nil
	})
	h.Expect(t, "the driver's eviction is refused", apierrors.IsTooManyRequests(env.EvictPod(driver)), true)
	h.Check(t, env.EvictPod(executor))

	env.ExitPod(driver, 0)
	env.AwaitGone(budget)
	h.Check(t, testenv.Cluster.Get(t.Context(), client.ObjectKeyFromObject(driver), driver))
}
