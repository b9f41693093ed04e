package diagnose

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/status/reasons"
)

const (
	// DefaultPendingMessage is the message of ExplainPending when nothing is known about the delay.
	DefaultPendingMessage = "waits to start"
	// stuckThreshold is the age at which a scheduled pod that has not started counts as stuck.
	stuckThreshold = 10 * time.Second
)

// TimeUntilStuck returns the time left until a pending pod counts as stuck. It returns zero if that time has come, and
// for a pod that has no node.
func TimeUntilStuck(pod *corev1.Pod, now time.Time) time.Duration {
	if pod.Spec.NodeName == "" {
		return 0
	}
	return max(pod.CreationTimestamp.Add(stuckThreshold).Sub(now), 0)
}

// IsStuckWithoutReason reports whether a scheduled pod has been pending for some time, with no reason in its status.
// The caller should then read the pod's events, because the kubelet reports a failed volume mount only there.
func IsStuckWithoutReason(pod *corev1.Pod, now time.Time) bool {
	if pod.Status.Phase != corev1.PodPending || pod.Spec.NodeName == "" || TimeUntilStuck(pod, now) > 0 {
		return false
	}
	reason, _ := ExplainPending(pod, PodContext{})
	return reason == ""
}

// ExplainPending says why a pod has not started. The message lacks its subject: the caller puts "the driver" or the
// like in front. The reason is empty if nothing is known to be wrong.
func ExplainPending(pod *corev1.Pod, podContext PodContext) (reason, message string) {
	unscheduled := FindPodCondition(pod, corev1.PodScheduled, corev1.ConditionFalse)
	hasCustomScheduler := pod.Spec.SchedulerName != "" && pod.Spec.SchedulerName != corev1.DefaultSchedulerName
	switch {
	case unscheduled != nil && unscheduled.Reason == corev1.PodReasonSchedulingGated:
		return reasons.SchedulingGated, "waits for its scheduling gates to be removed"
	case unscheduled != nil:
		return reasons.Unschedulable, "waits for a node: " + unscheduled.Message
	case pod.Spec.NodeName == "" && hasCustomScheduler:
		return "", "waits for the scheduler " + pod.Spec.SchedulerName
	}

	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil {
			continue
		}
		switch waiting.Reason {
		case "", "ContainerCreating", "PodInitializing":
			// These are the normal steps of a start.
		case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName":
			return reasons.ImagePullFailed,
				fmt.Sprintf("needs the image %s, which cannot be pulled: %s", status.Image, waiting.Message)
		default:
			return reasons.ContainerNotCreated,
				fmt.Sprintf("cannot start its container %s: %s", status.Name, waiting.Message)
		}
	}

	if warning := podContext.Warnings[pod.UID]; warning != "" {
		return reasons.ContainerNotCreated, "cannot start: " + warning
	}
	if initContainer := BlockingInitContainer(pod); initContainer != nil {
		return "", "waits for its init container " + initContainer.Name
	}
	return "", DefaultPendingMessage
}

// StableMessage chooses between the stored message and a new one. It keeps the stored message while an image pull keeps
// failing, because the kubelet alternates between two messages, and each change would cause a status write.
func StableMessage(storedReason, storedMessage, reason, message string) string {
	if reason == reasons.ImagePullFailed && storedReason == reason {
		return storedMessage
	}
	return message
}
