package diagnose

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/status/reasons"
)

const (
	// The reasons of the condition DisruptionTarget for which the Kubernetes API has no constant.
	deletionByPodGC        = "DeletionByPodGC"
	deletionByTaintManager = "DeletionByTaintManager"

	// Kueue's pod integration sets the condition TerminationTarget in place of DisruptionTarget. Its reason is the
	// prefix followed by the reason of the Workload's eviction.
	kueueTerminationTarget = "TerminationTarget"
	kueueEvictionPrefix    = "WorkloadEvictedDueTo"
	kueuePreemption        = kueueEvictionPrefix + "Preempted"

	// maxKubeletReportDelay is how long after killing a pod the kubelet may add the condition DisruptionTarget.
	maxKubeletReportDelay = time.Minute
)

// StoppedPod is a pod that has ended or is being deleted, with what the engine knows about its main container.
type StoppedPod struct {
	Pod *corev1.Pod
	// Role names the pod in messages, such as "driver" or "JobManager".
	Role string
	// Exit is how the main container ended. It is nil if the kubelet has reported no exit, or if the engine judges
	// exits separately.
	Exit *corev1.ContainerStateTerminated
	// StoppedByDeletion says that the pod's deletion is what stopped the main container. It is false for a pod that
	// has not been deleted, and for one that was deleted after the container had ended by itself.
	StoppedByDeletion bool
}

// PodDisruption says what stopped a pod from outside. It is zero if the main container ended by itself.
type PodDisruption struct {
	// Problem has the reason Evicted, Preempted, NodeLost, DeadlineExceeded or Deleted.
	Problem
	// CausedByCluster is true for an eviction, a preemption or a lost node for which the job is not to blame. It is
	// false if the pod exceeded a limit of its own, or was simply deleted.
	CausedByCluster bool
}

// Disruption says whether something other than the pod's own process stopped a pod, and what it was.
func Disruption(stopped StoppedPod) PodDisruption {
	pod := stopped.Pod
	condition := DisruptionCondition(pod)
	kubeletEvicted := "the kubelet evicted the " + stopped.Role + ": "
	switch {
	case stopped.Exit != nil && stopped.Exit.Reason == "OOMKilled":
		return PodDisruption{}
	case stopped.wasTerminatedByKubelet(condition):
		details := cmp.Or(condition.Message, pod.Status.Message, condition.Reason)
		return clusterDisruption(reasons.Evicted, kubeletEvicted+details)
	case condition != nil && condition.Reason == deletionByPodGC && stopped.Exit == nil:
		return stopped.nodeLost()
	case condition == nil && pod.Status.Reason == "Evicted":
		// The kubelet sets no condition when a pod exceeds a limit of its own, such as for ephemeral storage.
		return PodDisruption{Problem: Problem{Reason: reasons.Evicted, Message: kubeletEvicted + pod.Status.Message}}
	case pod.Status.Reason == "DeadlineExceeded":
		message := "the kubelet stopped the " + stopped.Role + ": " + pod.Status.Message
		return PodDisruption{Problem: Problem{Reason: reasons.DeadlineExceeded, Message: message}}
	case stopped.StoppedByDeletion:
		return stopped.classifyDeletion(condition)
	}
	return PodDisruption{}
}

// DisruptionCondition returns the condition that announces a pod's eviction or preemption, or nil.
func DisruptionCondition(pod *corev1.Pod) *corev1.PodCondition {
	if condition := FindPodCondition(pod, corev1.DisruptionTarget, corev1.ConditionTrue); condition != nil {
		return condition
	}
	condition := FindPodCondition(pod, kueueTerminationTarget, corev1.ConditionTrue)
	if condition == nil || !strings.HasPrefix(condition.Reason, kueueEvictionPrefix) {
		return nil
	}
	// A deactivated Workload is not meant to run again, so its eviction is no disruption.
	if strings.Contains(condition.Reason, "Deactivated") {
		return nil
	}
	return condition
}

// wasTerminatedByKubelet reports whether node pressure or a node shutdown stopped the main container. The kubelet does
// not delete the pod in those cases.
func (s StoppedPod) wasTerminatedByKubelet(condition *corev1.PodCondition) bool {
	if condition == nil || condition.Reason != corev1.PodReasonTerminationByKubelet {
		return false
	}
	if s.Exit == nil || s.Exit.FinishedAt.IsZero() {
		return true
	}
	earliestKill := condition.LastTransitionTime.Add(-maxKubeletReportDelay)
	return !s.Exit.FinishedAt.Time.Before(earliestKill)
}

// classifyDeletion says why the pod was deleted. condition is the pod's DisruptionCondition.
func (s StoppedPod) classifyDeletion(condition *corev1.PodCondition) PodDisruption {
	// Only the pod garbage collector gives a scheduled pod a final phase without an exit of its containers, and it does
	// so when the node is out of service.
	endedWithoutKubelet := s.Exit == nil && s.Pod.Spec.NodeName != "" && IsPodFinished(s.Pod)
	deletedForTaint := condition != nil && condition.Reason == deletionByTaintManager
	if endedWithoutKubelet && (deletedForTaint || IsMarkedUnreachable(s.Pod)) {
		return s.nodeLost()
	}
	if condition == nil {
		return PodDisruption{Problem: Problem{Reason: reasons.Deleted, Message: "the " + s.Role + " pod was deleted"}}
	}

	details := cmp.Or(condition.Message, condition.Reason)
	if condition.Reason == corev1.PodReasonPreemptionByScheduler || condition.Reason == kueuePreemption {
		return clusterDisruption(reasons.Preempted, "the "+s.Role+" was preempted: "+details)
	}
	return clusterDisruption(reasons.Evicted, "the "+s.Role+" was evicted: "+details)
}

func (s StoppedPod) nodeLost() PodDisruption {
	message := fmt.Sprintf("the node %s was lost with the %s on it", s.Pod.Spec.NodeName, s.Role)
	return clusterDisruption(reasons.NodeLost, message)
}

func clusterDisruption(reason, message string) PodDisruption {
	return PodDisruption{Problem: Problem{Reason: reason, Message: message}, CausedByCluster: true}
}
