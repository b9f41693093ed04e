package why_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/diagnose"
	h "stoker.dev/stoker/test/harness"
)

func failedAfterWaiting(waitReason, message string) string {
	return string(h.Merge(statusWith("Failed", "StartDeadlineExceeded", message),
		"attempts: [{number: 1, outcome: Failed, reason: StartDeadlineExceeded, waitReason: "+waitReason+"}]"))
}

func TestDeadlineIsExplainedByTheWaitThatItEnded(t *testing.T) {
	waiting := func(reason, message string) corev1.PodStatus {
		state := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
		return corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "spark", Image: "spark:4", State: state}}}
	}
	unschedulable := corev1.PodStatus{Conditions: []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "Insufficient memory"},
	}}

	for want, status := range map[string]corev1.PodStatus{
		"fits on no node, for lack of memory": unschedulable,
		"its image cannot be pulled":          waiting("ErrImagePull", "denied"),
		"needs the Secret keys":               waiting("CreateContainerConfigError", `secret "keys" not found`),
	} {
		reason, message := diagnose.ExplainPending(&corev1.Pod{Status: status}, diagnose.PodContext{})
		facts := factsOf(sparkApplication, h.Spec(), failedAfterWaiting(reason, "the driver "+message))
		h.ExpectPhrases(t, why.Explain(facts).Summary, want)
	}
}

func TestDegradedConditionIsAboutAnExecutor(t *testing.T) {
	const status = `lifecycle: {phase: Running}, conditions: [{type: Ready, status: 'True', reason: DriverRunning},
		{type: ExecutorsDegraded, status: 'True', reason: Unschedulable, message: Insufficient cpu}]`
	diagnosis := why.Explain(factsOf(sparkApplication, h.Spec(), "{"+status+"}"))
	h.Expect(t, "the summary", diagnosis.Summary, "An executor fits on no node, for lack of cpu.")
}

func TestPodWithABatchSchedulerIsQueued(t *testing.T) {
	for scheduler, want := range map[string]string{"volcano": "Queued", corev1.DefaultSchedulerName: why.Healthy} {
		facts := factsOf(sparkApplication, h.Spec(), statusWith("Reconciling", "DriverPending", "waiting"))
		facts.Pods = facts.DescribePods([]corev1.Pod{{
			ObjectMeta: metav1.ObjectMeta{Name: "pi-driver", CreationTimestamp: facts.Created},
			Spec:       corev1.PodSpec{SchedulerName: scheduler},
			Status:     corev1.PodStatus{Phase: corev1.PodPending},
		}}, nil, facts.Now)
		h.Expect(t, scheduler, why.Explain(facts).Cause, want)
	}
}

func TestRoleIsOfferedOnlyForAKnownServiceAccount(t *testing.T) {
	const status = `{conditions: [{type: Ready, status: 'True', reason: DriverRunning},
		{type: PermissionsMissing, status: 'True', reason: AccountLacksPermissions, message: it may not get pods}]}`

	named := why.Explain(factsOf(sparkApplication, h.Spec("{driver: {serviceAccount: bare}}"), status))
	h.ExpectPhrases(t, diagnosisText(named), "AccountLacksPermissions: The ServiceAccount bare lacks",
		"kind: RoleBinding", "name: bare")

	unknown := why.Explain(factsOf(sparkApplication, h.Spec(), status))
	h.Expect(t, "the cause", unknown.Cause, "AccountLacksPermissions")
	h.Expect(t, "the manifest", unknown.Manifest, "")
}
