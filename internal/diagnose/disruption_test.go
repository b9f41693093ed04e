package diagnose

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestDisruption(t *testing.T) {
	now := time.Unix(10_000, 0)
	condition := func(conditionType corev1.PodConditionType, reason string) []corev1.PodCondition {
		return []corev1.PodCondition{
			{Type: conditionType, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: metav1.NewTime(now)},
		}
	}
	target := func(reason string) corev1.PodStatus {
		return corev1.PodStatus{Conditions: condition(corev1.DisruptionTarget, reason)}
	}
	kueueTarget := func(reason string) corev1.PodStatus {
		return corev1.PodStatus{Conditions: condition("TerminationTarget", reason)}
	}
	failed := func(status corev1.PodStatus) corev1.PodStatus {
		status.Phase = corev1.PodFailed
		return status
	}
	exitedAgo := func(age time.Duration) *corev1.ContainerStateTerminated {
		return &corev1.ContainerStateTerminated{ExitCode: 143, FinishedAt: metav1.NewTime(now.Add(-age))}
	}
	unreachable := corev1.PodStatus{
		Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}},
	}
	const (
		nodeLost = "NodeLost: the node n1 was lost with the driver on it"
		deleted  = "Deleted: the driver pod was deleted"
	)

	for name, c := range map[string]struct {
		status            corev1.PodStatus
		exit              *corev1.ContainerStateTerminated
		stoppedByDeletion bool
		want              string
		wantByCluster     bool
	}{
		"an exit by itself":                 {exit: exitedAgo(0)},
		"an eviction announced after exit":  {status: target("EvictionByEvictionAPI"), exit: exitedAgo(0)},
		"node pressure long after the exit": {status: target("TerminationByKubelet"), exit: exitedAgo(time.Hour)},
		"out of memory during an eviction": {
			status: target("EvictionByEvictionAPI"), exit: &corev1.ContainerStateTerminated{Reason: "OOMKilled"},
			stoppedByDeletion: true,
		},
		"node pressure": {
			status: target("TerminationByKubelet"), exit: exitedAgo(time.Second),
			want: "Evicted: the kubelet evicted the driver: TerminationByKubelet", wantByCluster: true,
		},
		"the pod's own storage limit": {
			status: corev1.PodStatus{Reason: "Evicted", Message: "disk"},
			want:   "Evicted: the kubelet evicted the driver: disk",
		},
		"the pod's own deadline": {
			status: corev1.PodStatus{Reason: "DeadlineExceeded", Message: "late"},
			want:   "DeadlineExceeded: the kubelet stopped the driver: late",
		},
		"a plain deletion": {exit: exitedAgo(0), stoppedByDeletion: true, want: deleted},
		"a drain": {
			status: target("EvictionByEvictionAPI"), stoppedByDeletion: true,
			want: "Evicted: the driver was evicted: EvictionByEvictionAPI", wantByCluster: true,
		},
		"preemption by the scheduler": {
			status: target("PreemptionByScheduler"), stoppedByDeletion: true,
			want: "Preempted: the driver was preempted: PreemptionByScheduler", wantByCluster: true,
		},
		"preemption by Kueue": {
			status: kueueTarget("WorkloadEvictedDueToPreempted"), stoppedByDeletion: true,
			want: "Preempted: the driver was preempted: WorkloadEvictedDueToPreempted", wantByCluster: true,
		},
		"deactivation by Kueue": {
			status: kueueTarget("WorkloadEvictedDueToDeactivated"), stoppedByDeletion: true, want: deleted,
		},
		"a deleted node": {status: target("DeletionByPodGC"), want: nodeLost, wantByCluster: true},
		"garbage collection after a reported exit": {
			status: target("DeletionByPodGC"), exit: exitedAgo(0), stoppedByDeletion: true,
			want: "Evicted: the driver was evicted: DeletionByPodGC", wantByCluster: true,
		},
		"an out-of-service node": {
			status: failed(target("DeletionByTaintManager")), stoppedByDeletion: true,
			want: nodeLost, wantByCluster: true,
		},
		"an unreachable node": {
			status: failed(unreachable), stoppedByDeletion: true, want: nodeLost, wantByCluster: true,
		},
		"a taint while the pod still runs": {
			status: target("DeletionByTaintManager"), stoppedByDeletion: true,
			want: "Evicted: the driver was evicted: DeletionByTaintManager", wantByCluster: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "n1"}, Status: c.status}
			got := Disruption(StoppedPod{Pod: pod, Role: "driver", Exit: c.exit, StoppedByDeletion: c.stoppedByDeletion})
			reason, message, _ := strings.Cut(c.want, ": ")
			want := PodDisruption{Problem: Problem{Reason: reason, Message: message}, CausedByCluster: c.wantByCluster}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
