package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	sigkill, sigterm = 137, 143
	// exitHeapFull and exitExecutorsFailed are Spark's own exit codes.
	exitHeapFull, exitExecutorsFailed = 52, 11

	oomKilled = "OOMKilled"
	// The reasons of DisruptionTarget that the API package has no constant for.
	deletionByPodGC        = "DeletionByPodGC"
	deletionByTaintManager = "DeletionByTaintManager"
)

func wasSignalled(ended *corev1.ContainerStateTerminated) bool {
	return (ended.ExitCode == sigkill || ended.ExitCode == sigterm) && ended.Reason != oomKilled
}

// isUnaccounted tells an exit code that the kubelet made up, for a container that it cannot find.
func isUnaccounted(ended *corev1.ContainerStateTerminated) bool {
	return ended.Reason == "ContainerStatusUnknown" || ended.Reason == "Unknown"
}

func endedBefore(ended *corev1.ContainerStateTerminated, moment time.Time) bool {
	return ended != nil && !ended.FinishedAt.IsZero() && ended.FinishedAt.Time.Before(moment)
}

// judge gives the verdict on a driver that has ended. Who ended it counts before how: one that is told to stop may exit with 0.
func (d *Driver) judge(pod *corev1.Pod, seen Sighting) *Driver {
	ended := sparkContainer(pod).Terminated
	exit := "driver pod failed before Spark ended"
	if ended != nil {
		exit = fmt.Sprintf("driver container failed with ExitCode: %d, Reason: %s", ended.ExitCode, ended.Reason)
	}
	reason, words, disrupted := stoppedBy(pod, ended, seen.WasStopping)
	if d.Disrupted = disrupted; !disrupted {
		// No failure rule may excuse a driver that failed by itself under the condition.
		d.conditions = slices.DeleteFunc(slices.Clone(d.conditions), func(c corev1.PodCondition) bool {
			return c.Type == corev1.DisruptionTarget && c.Status == corev1.ConditionTrue
		})
	}
	if reason != "" {
		if ended != nil {
			words += fmt.Sprintf(" (ExitCode: %d)", ended.ExitCode)
		}
		return d.set(DriverFailed, reason, words)
	}

	switch init := blockingInitContainer(pod); {
	case ended != nil && ended.ExitCode == 0, ended == nil && pod.Status.Phase == corev1.PodSucceeded:
		return d.set(DriverSucceeded, ReasonSucceeded, "the driver has finished")
	case init != nil && init.State.Terminated != nil:
		return d.set(DriverFailed, ReasonCouldNotStart,
			fmt.Sprintf("the init container %s exited with %d (%s)", init.Name, init.State.Terminated.ExitCode, init.State.Terminated.Reason))
	case ended == nil, isUnaccounted(ended) && pod.Status.Reason != "":
		return d.set(DriverFailed, ReasonCouldNotStart, exit+podsWords(pod))
	case isUnaccounted(ended):
		d.Disrupted = true
		return d.set(DriverFailed, ReasonNodeLost, fmt.Sprintf("the node %s lost the driver's container, as it does when it restarts", pod.Spec.NodeName))
	case ended.Reason == oomKilled:
		return d.set(DriverFailed, ReasonOutOfMemory, exit)
	case ended.Reason == "StartError", ended.Reason == "ContainerCannotRun":
		return d.set(DriverFailed, ReasonCouldNotStart, exit)
	}
	return d.set(DriverFailed, ReasonApplicationFailed, exit)
}

func podsWords(pod *corev1.Pod) string {
	if pod.Status.Reason == "" {
		return ""
	}
	return fmt.Sprintf(": %s: %s", pod.Status.Reason, cmp.Or(pod.Status.Message, "no details"))
}

// stoppedBy says who ended Spark. The reason is empty if it ended by itself.
func stoppedBy(pod *corev1.Pod, ended *corev1.ContainerStateTerminated, wasStopping bool) (reason, words string, disrupted bool) {
	target := conditionOf(pod, corev1.DisruptionTarget, corev1.ConditionTrue)
	lost := "the node " + pod.Spec.NodeName + " was lost with the driver on it"
	switch {
	case ended != nil && ended.Reason == oomKilled:
		return "", "", false
	// The kubelet deletes nothing, and may stamp its condition only once it has killed the pod.
	case target != nil && target.Reason == corev1.PodReasonTerminationByKubelet && !endedBefore(ended, target.LastTransitionTime.Add(-time.Minute)):
		return ReasonEvicted, "the kubelet evicted the driver: " + cmp.Or(target.Message, pod.Status.Message, target.Reason), true
	case target != nil && target.Reason == deletionByPodGC && ended == nil:
		return ReasonNodeLost, lost, true
	// Without the condition, these are for a limit of the pod's own.
	case target == nil && pod.Status.Reason == "Evicted":
		return ReasonEvicted, "the kubelet evicted the driver: " + pod.Status.Message, false
	case pod.Status.Reason == "DeadlineExceeded":
		return ReasonDeadlineExceeded, "the kubelet stopped the driver: " + pod.Status.Message, false
	case pod.DeletionTimestamp == nil, !wasStopping && !endedByDeletion(pod, ended, target):
		return "", "", false
	// Only the pod garbage collector ends a pod without a word on its containers, for a node that is out of service.
	case ended == nil && pod.Spec.NodeName != "" && (isMarkedUnreachable(pod) || target != nil && target.Reason == deletionByTaintManager):
		return ReasonNodeLost, lost, true
	case target == nil:
		return ReasonDeleted, "the driver pod was deleted before Spark had finished", false
	case target.Reason == corev1.PodReasonPreemptionByScheduler:
		return ReasonPreempted, "the driver was preempted: " + cmp.Or(target.Message, target.Reason), true
	}
	return ReasonEvicted, "the driver was evicted: " + cmp.Or(target.Message, target.Reason), true
}

// endedByDeletion tells, of a deleted pod that nobody saw stopping, whether the deletion came first or Spark's end.
func endedByDeletion(pod *corev1.Pod, ended *corev1.ContainerStateTerminated, target *corev1.PodCondition) bool {
	if ended == nil {
		return pod.Status.Phase != corev1.PodSucceeded || target != nil
	}
	if target != nil && endedBefore(ended, target.LastTransitionTime.Time) {
		return false
	}
	likely := wasSignalled(ended) || target != nil
	if grace := ptr.Deref(pod.DeletionGracePeriodSeconds, 0); grace > 0 {
		requested := pod.DeletionTimestamp.Add(-time.Duration(grace) * time.Second)
		// Times are in whole seconds, so for a tie it goes by what is likely.
		return ended.FinishedAt.After(requested) || likely && !endedBefore(ended, requested)
	}
	// The kubelet's own, last deletion has replaced that time with one soon after the pod's end. A longer gap means
	// that the pod had ended and was deleted later. An error code is unlike a Spark that was told to stop.
	gap := time.Minute
	if ended.ExitCode != 0 && !wasSignalled(ended) {
		gap = 2 * time.Second
	}
	return likely && slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(s corev1.ContainerStatus) bool {
		return s.State.Terminated != nil && !endedBefore(s.State.Terminated, pod.DeletionTimestamp.Add(-gap))
	})
}
