package diagnose

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// ObserveStartup returns the steps of a start that a pod and the state of its main container show.
func ObserveStartup(pod *corev1.Pod, container corev1.ContainerState) commonv1.Startup {
	return commonv1.Startup{
		PodCreated:  timeOrNil(pod.CreationTimestamp),
		Scheduled:   ConditionTrueSince(pod, corev1.PodScheduled),
		ImagePulled: ContainerStartTime(container),
	}
}

// ConditionTrueSince returns since when a condition of a pod is true, or nil.
func ConditionTrueSince(pod *corev1.Pod, conditionType corev1.PodConditionType) *metav1.Time {
	if condition := FindPodCondition(pod, conditionType, corev1.ConditionTrue); condition != nil {
		return timeOrNil(condition.LastTransitionTime)
	}
	return nil
}

// ContainerStartTime returns when a container started, or nil if it has not.
func ContainerStartTime(container corev1.ContainerState) *metav1.Time {
	switch {
	case container.Running != nil:
		return timeOrNil(container.Running.StartedAt)
	case container.Terminated != nil:
		return timeOrNil(container.Terminated.StartedAt)
	}
	return nil
}

// timeOrNil also returns nil for the start of 1970, which the kubelet reports for a container that could not start.
func timeOrNil(at metav1.Time) *metav1.Time {
	if at.Unix() <= 0 {
		return nil
	}
	return &at
}
