package lifecycle

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	waitsToStart = "waits to start"
	// silence is how long a pod may take on its node before it is worth asking why.
	silence = 10 * time.Second
)

// untilSilent returns how long until a pending pod counts as silent, and zero if it does or never will.
func untilSilent(pod *corev1.Pod, now time.Time) time.Duration {
	if pod.Spec.NodeName == "" {
		return 0
	}
	return max(pod.CreationTimestamp.Add(silence).Sub(now), 0)
}

// IsSilent reports whether a pod has been on its node for some time, and neither runs nor says why.
// Of a volume that cannot be mounted, the kubelet tells only in an event.
func IsSilent(pod *corev1.Pod, now time.Time) bool {
	if pod.Status.Phase != corev1.PodPending || pod.Spec.NodeName == "" || untilSilent(pod, now) > 0 {
		return false
	}
	reason, _ := WhyPending(pod, Sighting{})
	return reason == ""
}

// WhyPending returns the end of a sentence about a pod. The reason is empty if nothing is known to be wrong.
func WhyPending(pod *corev1.Pod, seen Sighting) (reason, message string) {
	switch unscheduled := conditionOf(pod, corev1.PodScheduled, corev1.ConditionFalse); {
	case unscheduled != nil && unscheduled.Reason == corev1.PodReasonSchedulingGated:
		return ReasonSchedulingGated, "waits for its scheduling gates to be removed"
	case unscheduled != nil:
		return ReasonUnschedulable, "waits for a node: " + unscheduled.Message
	case pod.Spec.NodeName == "" && pod.Spec.SchedulerName != "" && pod.Spec.SchedulerName != corev1.DefaultSchedulerName:
		return "", "waits for the scheduler " + pod.Spec.SchedulerName
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.State.Waiting == nil {
			continue
		}
		switch words := status.State.Waiting.Message; status.State.Waiting.Reason {
		case "", "ContainerCreating", "PodInitializing":
		case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName":
			return ReasonImagePullFailed, fmt.Sprintf("needs the image %s, which cannot be pulled: %s", status.Image, words)
		default:
			return ReasonContainerFailed, fmt.Sprintf("cannot start its container %s: %s", status.Name, words)
		}
	}
	if warning := seen.Warnings[pod.UID]; warning != "" {
		return ReasonContainerFailed, "cannot start: " + warning
	}
	if init := blockingInitContainer(pod); init != nil {
		return "", "waits for its init container " + init.Name
	}
	return "", waitsToStart
}

// steadily returns the message to store in place of the last one. The kubelet swings between two for an image that
// it cannot pull, and each swing would be a write.
func steadily(lastReason, lastMessage, reason, message string) string {
	if reason == ReasonImagePullFailed && lastReason == reason {
		return lastMessage
	}
	return message
}
