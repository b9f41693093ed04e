package lifecycle

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// This file decides whether something outside the job ended its driver: an eviction, a preemption, a lost node or a
// deletion. Times in a pod's status are whole seconds, and the kubelet's final deletion of a pod overwrites the time of
// the original deletion request, so the order of events must often be inferred.

// externalTerminationCause returns what ended Spark from outside, or the zero value if Spark ended by itself.
// terminated is nil if the pod has ended without a status for the Spark container.
func externalTerminationCause(
	pod *corev1.Pod, terminated *corev1.ContainerStateTerminated, wasStopping bool,
) diagnose.PodDisruption {
	stoppedByDeletion := pod.DeletionTimestamp != nil &&
		(wasStopping || wasEndedByDeletion(pod, terminated, diagnose.DisruptionCondition(pod)))
	cause := diagnose.Disruption(diagnose.StoppedPod{
		Pod:               pod,
		Role:              "driver",
		Exit:              terminated,
		StoppedByDeletion: stoppedByDeletion,
	})
	if cause.Reason == reasons.Deleted {
		cause.Message += " before Spark had finished"
	}
	return cause
}

// wasEndedByDeletion reports whether a pod's deletion came before the end of its Spark container. It is for a deleted
// pod that no reconciliation saw while it was stopping.
func wasEndedByDeletion(
	pod *corev1.Pod, terminated *corev1.ContainerStateTerminated, disruption *corev1.PodCondition,
) bool {
	if terminated == nil {
		return pod.Status.Phase != corev1.PodSucceeded || disruption != nil
	}
	if disruption != nil && endedBefore(terminated, disruption.LastTransitionTime.Time) {
		return false
	}
	if terminated.ExitCode == 0 && wasStatusReportedBeforeDeletion(pod) {
		return false
	}

	looksStopped := wasKilledBySignal(terminated) || disruption != nil
	if requestTime, isKnown := deletionRequestTime(pod); isKnown {
		// If both happened in the same second, the exit code and the condition decide.
		return terminated.FinishedAt.After(requestTime) || (looksStopped && !endedBefore(terminated, requestTime))
	}

	// The deletion timestamp is that of the kubelet's final deletion, which comes soon after the pod's end. A longer
	// gap means that the pod ended by itself and was deleted later. An error code is unusual for a Spark that was told
	// to stop, so the gap must then be very short.
	maxGap := time.Minute
	if terminated.ExitCode != 0 && !wasKilledBySignal(terminated) {
		maxGap = 2 * time.Second
	}
	return looksStopped && wasDeletedSoonAfterExit(pod, maxGap)
}

// isExitAmbiguous reports whether an exit with 0 may equally have come before or after the pod's deletion. It is for
// a pod that no reconciliation saw while it was stopping.
func isExitAmbiguous(pod *corev1.Pod, terminated *corev1.ContainerStateTerminated, gracePeriod time.Duration) bool {
	exitedWithZero := terminated != nil && terminated.ExitCode == 0
	if !exitedWithZero || pod.DeletionTimestamp == nil || wasStatusReportedBeforeDeletion(pod) {
		return false
	}
	disruption := diagnose.DisruptionCondition(pod)
	if disruption != nil && disruption.Reason == corev1.PodReasonTerminationByKubelet {
		return false
	}
	if disruption != nil && endedBefore(terminated, disruption.LastTransitionTime.Time) {
		return false
	}

	if requestTime, isKnown := deletionRequestTime(pod); isKnown {
		return terminated.FinishedAt.Time.Equal(requestTime)
	}

	// A kubelet deletes the pod some seconds after it has stopped the containers, or later if a volume is slow to
	// unmount. The longer gap applies where other evidence points to a deletion: a disruption, or a kubelet that would
	// have shown that it reported the exit first.
	maxGap := 10 * time.Second
	if disruption != nil || pod.Status.ObservedGeneration > 0 {
		maxGap = time.Minute
	}
	earliestRequestTime := pod.DeletionTimestamp.Add(-gracePeriod - maxGap)
	return wasDeletedSoonAfterExit(pod, maxGap) && !endedBefore(terminated, earliestRequestTime)
}

// deletionRequestTime returns when a deleted pod's deletion was requested. The time is unknown if the grace period is
// 0, as it is after the kubelet's final deletion.
func deletionRequestTime(pod *corev1.Pod) (requestTime time.Time, isKnown bool) {
	graceSeconds := ptr.Deref(pod.DeletionGracePeriodSeconds, 0)
	if graceSeconds <= 0 {
		return time.Time{}, false
	}
	return pod.DeletionTimestamp.Add(-time.Duration(graceSeconds) * time.Second), true
}

// wasDeletedSoonAfterExit reports whether a pod's final deletion came at most maxGap after its last container ended.
func wasDeletedSoonAfterExit(pod *corev1.Pod, maxGap time.Duration) bool {
	earliestExit := pod.DeletionTimestamp.Add(-maxGap)
	return slices.ContainsFunc(allContainerStatuses(pod), func(status corev1.ContainerStatus) bool {
		return status.State.Terminated != nil && !endedBefore(status.State.Terminated, earliestExit)
	})
}

// wasStatusReportedBeforeDeletion reports whether the kubelet wrote the pod's status before it knew of the deletion.
// A deletion raises the pod's generation, and kubelets report the generation that they saw since Kubernetes 1.34.
func wasStatusReportedBeforeDeletion(pod *corev1.Pod) bool {
	return pod.Status.ObservedGeneration > 0 && pod.Status.ObservedGeneration < pod.Generation
}
