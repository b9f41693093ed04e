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
// for a pod that waits for the default scheduler, which gives its reasons in the pod's status.
func TimeUntilStuck(pod *corev1.Pod, now time.Time) time.Duration {
	if pod.Spec.NodeName == "" && !waitsForBatchScheduler(pod) {
		return 0
	}
	return max(pod.CreationTimestamp.Add(stuckThreshold).Sub(now), 0)
}

// waitsForBatchScheduler reports whether a pod has no node, and has a scheduler other than the default one.
func waitsForBatchScheduler(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && pod.Spec.SchedulerName != "" && pod.Spec.SchedulerName != corev1.DefaultSchedulerName
}

// IsStuckWithoutReason reports whether a pod has been pending for some time, with no reason in its status. The caller
// should then read the pod's events. Only there does the kubelet report a failed volume mount, and a batch scheduler
// why it holds a pod back.
func IsStuckWithoutReason(pod *corev1.Pod, now time.Time) bool {
	waitsForDefaultScheduler := pod.Spec.NodeName == "" && !waitsForBatchScheduler(pod)
	if pod.Status.Phase != corev1.PodPending || waitsForDefaultScheduler || TimeUntilStuck(pod, now) > 0 {
		return false
	}
	reason, _ := ExplainPending(pod, PodContext{})
	return reason == ""
}

// ExplainPending says why a pod has not started. The message lacks its subject: the caller puts "the driver" or the
// like in front. The reason is empty if nothing is known to be wrong.
func ExplainPending(pod *corev1.Pod, podContext PodContext) (reason, message string) {
	unscheduled := FindPodCondition(pod, corev1.PodScheduled, corev1.ConditionFalse)
	switch {
	case unscheduled != nil && unscheduled.Reason == corev1.PodReasonSchedulingGated:
		return reasons.SchedulingGated, "waits for its scheduling gates to be removed"
	case unscheduled != nil:
		return reasons.Unschedulable, "waits for a node: " + unscheduled.Message
	case waitsForBatchScheduler(pod):
		return explainBatchScheduling(pod, podContext)
	}

	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil {
			continue
		}
		switch {
		case waiting.Reason == "", waiting.Reason == "ContainerCreating", waiting.Reason == "PodInitializing":
			// These are the normal steps of a start.
		case isPullFailure(waiting):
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

func isPullFailure(waiting *corev1.ContainerStateWaiting) bool {
	pullFailures := []string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"}
	return waiting != nil && slices.Contains(pullFailures, waiting.Reason)
}

// UnpullableImage returns the image of a pod that the kubelet cannot pull, or "".
func UnpullableImage(pod *corev1.Pod) string {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if isPullFailure(status.State.Waiting) {
			return status.Image
		}
	}
	return ""
}

// explainBatchScheduling is ExplainPending for a pod about which its batch scheduler has set no condition.
func explainBatchScheduling(pod *corev1.Pod, podContext PodContext) (reason, message string) {
	message = "waits for the scheduler " + pod.Spec.SchedulerName
	if podContext.Now.IsZero() || TimeUntilStuck(pod, podContext.Now) > 0 {
		return "", message
	}
	if words := podContext.Warnings[pod.UID]; words != "" {
		message += ": " + words
	}
	return reasons.Queued, message
}

// StableMessage chooses between the stored message and a new one. It keeps the stored message while an image pull keeps
// failing, because the kubelet alternates between two messages, and each change would cause a status write.
func StableMessage(storedReason, storedMessage, reason, message string) string {
	if reason == reasons.ImagePullFailed && storedReason == reason {
		return storedMessage
	}
	return message
}
