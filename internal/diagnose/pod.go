package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// PodContext holds what a reconciler knows about a job's pods beyond the pod objects themselves.
type PodContext struct {
	Now time.Time
	// WasStopping says that an earlier reconciliation saw the driver pod being deleted while Spark was still running.
	WasStopping bool
	// Warnings holds, by pod UID, what the kubelet or a batch scheduler last said about each pod that
	// IsStuckWithoutReason.
	Warnings map[types.UID]string
}

// IsPodFinished reports whether a pod is in the phase Succeeded or Failed.
func IsPodFinished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// SparkContainerState returns the state of the container that runs Spark, which an annotation on the pod names. The
// state is empty if the kubelet has reported none.
func SparkContainerState(pod *corev1.Pod) corev1.ContainerState {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == pod.Annotations[commonv1.AnnotationSparkContainer] {
			return status.State
		}
	}
	return corev1.ContainerState{}
}

// BlockingInitContainer returns the init container that keeps Spark from starting, because it is still running or has
// failed. It returns nil if there is none, or if Spark has started.
func BlockingInitContainer(pod *corev1.Pod) *corev1.ContainerStatus {
	spark := SparkContainerState(pod)
	hasSparkExited := spark.Terminated != nil && !IsStatusUnknown(spark.Terminated)
	if spark.Running != nil || hasSparkExited {
		return nil
	}
	// Native sidecars come earlier in the list and keep running, so the last match is the container that blocks.
	for _, status := range slices.Backward(pod.Status.InitContainerStatuses) {
		exit := status.State.Terminated
		hasFailed := exit != nil && exit.ExitCode != 0 && !IsStatusUnknown(exit)
		if status.State.Running != nil || hasFailed {
			return &status
		}
	}
	return nil
}

// FindPodCondition returns the pod's condition of that type if the condition has that status, and nil otherwise.
func FindPodCondition(
	pod *corev1.Pod, conditionType corev1.PodConditionType, status corev1.ConditionStatus,
) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if condition := &pod.Status.Conditions[i]; condition.Type == conditionType && condition.Status == status {
			return condition
		}
	}
	return nil
}

// IsStatusUnknown reports whether the kubelet made up a container's exit code because it cannot find the container.
func IsStatusUnknown(exit *corev1.ContainerStateTerminated) bool {
	return exit.Reason == "ContainerStatusUnknown" || exit.Reason == "Unknown"
}

// IsMarkedUnreachable reports whether the node lifecycle controller, rather than the kubelet, has marked a pod as not
// ready. The controller does so when the node stops reporting, and leaves the condition ContainersReady as it was.
func IsMarkedUnreachable(pod *corev1.Pod) bool {
	notReady := FindPodCondition(pod, corev1.PodReady, corev1.ConditionFalse)
	if notReady == nil || (notReady.Reason != "" && notReady.Reason != "NodeNotReady") {
		return false
	}
	return FindPodCondition(pod, corev1.ContainersReady, corev1.ConditionFalse) == nil
}
