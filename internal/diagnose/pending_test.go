package diagnose

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/status/reasons"
)

func TestReasonOfEachPendingPod(t *testing.T) {
	unscheduled := func(reason string) corev1.PodStatus {
		return corev1.PodStatus{Conditions: []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: reason, Message: "no room"},
		}}
	}
	waiting := func(reason string) corev1.PodStatus {
		state := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: "details"}}
		return corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "spark", Image: "a:1", State: state}}}
	}
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	initializing := corev1.PodStatus{InitContainerStatuses: []corev1.ContainerStatus{
		{Name: "sidecar", State: running}, {Name: "fetch", State: running},
	}}
	for name, c := range map[string]struct {
		status                           corev1.PodStatus
		warning, wantReason, wantMessage string
	}{
		"gated":             {unscheduled("SchedulingGated"), "", reasons.SchedulingGated, "waits for its scheduling gates"},
		"no node":           {unscheduled("Unschedulable"), "", reasons.Unschedulable, "waits for a node: no room"},
		"a failed pull":     {waiting("ErrImagePull"), "", reasons.ImagePullFailed, "needs the image a:1"},
		"a missing Secret":  {waiting("CreateContainerConfigError"), "", reasons.ContainerNotCreated, "container spark"},
		"a failed mount":    {waiting("ContainerCreating"), "no volume", reasons.ContainerNotCreated, "no volume"},
		"an init container": {initializing, "", "", "waits for its init container fetch"},
		"a normal start":    {waiting("ContainerCreating"), "", "", "waits to start"},
	} {
		pod := &corev1.Pod{Status: c.status}
		reason, message := ExplainPending(pod, PodContext{Warnings: map[types.UID]string{pod.UID: c.warning}})
		if reason != c.wantReason || !strings.Contains(message, c.wantMessage) {
			t.Errorf("%s: got %q, %q; want %q, %q", name, reason, message, c.wantReason, c.wantMessage)
		}
	}
}

func TestPodIsStuckTenSecondsAfterItsCreation(t *testing.T) {
	created := time.Unix(100, 0)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(created)},
		Spec:       corev1.PodSpec{NodeName: "n1"},
		Status:     corev1.PodStatus{Phase: corev1.PodPending},
	}
	for age, want := range map[time.Duration]bool{9 * time.Second: false, 10 * time.Second: true} {
		if got := IsStuckWithoutReason(pod, created.Add(age)); got != want {
			t.Errorf("after %v: got %t, want %t", age, got, want)
		}
	}
}

func TestPodThatABatchSchedulerHoldsIsQueuedAfterTenSeconds(t *testing.T) {
	created := time.Unix(100, 0)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(created)},
		Spec:       corev1.PodSpec{SchedulerName: "yunikorn"},
		Status:     corev1.PodStatus{Phase: corev1.PodPending},
	}
	for age, want := range map[time.Duration]string{
		9 * time.Second:  ": waits for the scheduler yunikorn",
		10 * time.Second: "Queued: waits for the scheduler yunikorn: it does not fit in its queue",
	} {
		events := map[types.UID]string{pod.UID: "it does not fit in its queue"}
		reason, message := ExplainPending(pod, PodContext{Now: created.Add(age), Warnings: events})
		if got := reason + ": " + message; got != want || IsStuckWithoutReason(pod, created.Add(age)) != (reason != "") {
			t.Errorf("after %v: got %q, want %q", age, got, want)
		}
	}
}
