package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/timers"
)

// Exit codes of a container.
const (
	exitCodeSIGKILL = 137
	exitCodeSIGTERM = 143
	// exitCodeExecutorFailures is Spark's exit code for too many failed executors.
	exitCodeExecutorFailures = 11
)

// reasonOOMKilled is the kubelet's reason for a container that exceeded its memory limit.
const reasonOOMKilled = "OOMKilled"

// wasKilledBySignal reports whether a container was ended by SIGTERM or SIGKILL, other than for its memory limit.
func wasKilledBySignal(terminated *corev1.ContainerStateTerminated) bool {
	isSignal := terminated.ExitCode == exitCodeSIGKILL || terminated.ExitCode == exitCodeSIGTERM
	return isSignal && terminated.Reason != reasonOOMKilled
}

// endedBefore reports whether a container is known to have ended before a time. terminated may be nil.
func endedBefore(terminated *corev1.ContainerStateTerminated, t time.Time) bool {
	return terminated != nil && !terminated.FinishedAt.IsZero() && terminated.FinishedAt.Time.Before(t)
}

// isPodReady reports whether a pod is ready and not being deleted.
func isPodReady(pod *corev1.Pod) bool {
	return diagnose.FindPodCondition(pod, corev1.PodReady, corev1.ConditionTrue) != nil && pod.DeletionTimestamp == nil
}

func allContainerStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// podStatusSuffix returns ": <reason>: <message>" from a pod's status, or "" if the status has no reason.
func podStatusSuffix(pod *corev1.Pod) string {
	if pod.Status.Reason == "" {
		return ""
	}
	return fmt.Sprintf(": %s: %s", pod.Status.Reason, cmp.Or(pod.Status.Message, "no details"))
}

// IsNodeReachable reports whether a pod's node still responds. The deletion of a pod on an unreachable node is not
// worth waiting for.
func IsNodeReachable(pod *corev1.Pod, now time.Time) bool {
	return untilNodeUnreachable(pod, now) > 0
}

// OccupiesNode reports whether a pod of an ended attempt is still running on a reachable node.
func OccupiesNode(pod *corev1.Pod, now time.Time) bool {
	return pod.Status.Phase == corev1.PodRunning && IsNodeReachable(pod, now)
}

// untilNodeUnreachable returns the time until a pod's node counts as unreachable, or timers.Forever. It needs no Node
// object: the node controller marks the pod itself, and a responsive kubelet does not let a grace period expire.
func untilNodeUnreachable(pod *corev1.Pod, now time.Time) time.Duration {
	const deletionTimeout = time.Minute
	switch {
	case isMarkedUnreachable(pod):
		return 0
	case pod.DeletionTimestamp != nil:
		return pod.DeletionTimestamp.Add(deletionTimeout).Sub(now)
	default:
		return timers.Forever
	}
}

// isMarkedUnreachable reports whether the node controller, and not the kubelet, has set the pod's Ready condition to
// false. A kubelet would give a reason of its own, and set ContainersReady to false too.
func isMarkedUnreachable(pod *corev1.Pod) bool {
	notReady := diagnose.FindPodCondition(pod, corev1.PodReady, corev1.ConditionFalse)
	if notReady == nil || (notReady.Reason != "" && notReady.Reason != "NodeNotReady") {
		return false
	}
	return diagnose.FindPodCondition(pod, corev1.ContainersReady, corev1.ConditionFalse) == nil
}
