package clusterstate

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/status/reasons"
)

func runningPod() *corev1.Pod {
	owner := metav1.OwnerReference{Kind: "ReplicaSet", Name: "count-1", UID: "set", Controller: new(true)}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "count-1-a", UID: "pod", OwnerReferences: []metav1.OwnerReference{owner}},
		Status: corev1.PodStatus{PodIP: "10.0.0.1", ContainerStatuses: []corev1.ContainerStatus{{
			Name:    resources.MainContainer,
			Started: new(true),
			State:   corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
		}}},
	}
}

func TestObserve(t *testing.T) {
	disrupt := func(reason string) func(*corev1.Pod) {
		return func(pod *corev1.Pod) {
			pod.DeletionTimestamp = &metav1.Time{}
			pod.Status.Conditions = []corev1.PodCondition{
				{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason},
			}
		}
	}
	runOutOfMemory := func(pod *corev1.Pod) {
		exit := &corev1.ContainerStateTerminated{Reason: "OOMKilled"}
		pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Terminated: exit}
	}
	evict := func(pod *corev1.Pod) { pod.Status.Phase, pod.Status.Reason = corev1.PodFailed, "Evicted" }

	for name, c := range map[string]struct {
		change           func(*corev1.Pod)
		process, lostFor string
		remains          bool
	}{
		"running":                  {func(*corev1.Pod) {}, "pod/0", "", true},
		"not started yet":          {func(pod *corev1.Pod) { pod.Status.ContainerStatuses[0].Started = nil }, "", "", true},
		"of an earlier ReplicaSet": {func(pod *corev1.Pod) { pod.OwnerReferences[0].UID = "old" }, "", "", true},
		"only labelled":            {func(pod *corev1.Pod) { pod.OwnerReferences = nil }, "", "", false},
		"deleted": {
			func(pod *corev1.Pod) { pod.DeletionTimestamp = &metav1.Time{} }, "", reasons.Deleted, true,
		},
		"preempted":              {disrupt(corev1.PodReasonPreemptionByScheduler), "", reasons.Preempted, true},
		"on a lost node":         {disrupt("DeletionByPodGC"), "", reasons.NodeLost, true},
		"drained":                {disrupt("EvictionByEvictionAPI"), "", reasons.Evicted, true},
		"evicted by the kubelet": {evict, "", reasons.Evicted, false},
		"out of memory":          {runOutOfMemory, "", reasons.OutOfMemory, true},
	} {
		pod := runningPod()
		c.change(pod)
		jobManagers := JobManagers{
			ClusterName: "count", Deployment: &appsv1.Deployment{}, ReplicaSets: []types.UID{"set"}, Pods: []*corev1.Pod{pod},
		}
		got := jobManagers.Observe()
		if got.Process != c.process || got.LostProcesses["pod/0"].Reason != c.lostFor || got.IsRemoved() == c.remains {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyObjectsOfEarlierAttemptsAreObsolete(t *testing.T) {
	cluster := Cluster{ObjectAttempts: map[types.UID]int32{"a": 1, "b": 2, "c": 3, "unlabelled": ownership.NoAttempt}}
	for attempt, want := range map[int32]string{0: "[]", 1: "[]", 3: "[a b]"} {
		if got := fmt.Sprint(cluster.ObjectsBefore(attempt)); got != want {
			t.Errorf("attempt %d: got %s, want %s", attempt, got, want)
		}
	}
}
