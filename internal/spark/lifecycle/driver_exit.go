package lifecycle

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// classifyExit sets the state of a driver that has ended. What stopped the driver counts before its exit code,
// because a driver that is told to stop may exit with 0. wasStopping is true if an earlier reconciliation saw the pod
// being deleted while Spark still ran.
func (d *Driver) classifyExit(pod *corev1.Pod, wasStopping bool) {
	terminated := diagnose.SparkContainerState(pod).Terminated
	cause := externalTerminationCause(pod, terminated, wasStopping)
	if !wasStopping && isExitAmbiguous(pod, terminated, d.GracePeriod) {
		cause = diagnose.PodDisruption{Problem: diagnose.Problem{
			Reason: reasons.ExitUnknown,
			Message: "the driver exited as its pod was deleted, and may have finished or been told to stop; " +
				"check the job's output before you run it again",
		}}
	}

	d.Disrupted = cause.CausedByCluster
	if !d.Disrupted {
		// A failure rule on DisruptionTarget must not excuse a driver that failed by itself while it had the condition.
		d.conditions = slices.DeleteFunc(slices.Clone(d.conditions), func(condition corev1.PodCondition) bool {
			return condition.Type == corev1.DisruptionTarget && condition.Status == corev1.ConditionTrue
		})
	}

	if cause.Reason == "" {
		d.classifyContainerExit(pod, terminated)
		return
	}
	message := cause.Message
	if terminated != nil {
		message += fmt.Sprintf(" (ExitCode: %d)", terminated.ExitCode)
	}
	d.setState(DriverFailed, cause.Reason, message)
}

// classifyContainerExit sets the state of a driver that was neither evicted nor deleted. terminated is nil if the
// pod has ended without a status for the Spark container.
func (d *Driver) classifyContainerExit(pod *corev1.Pod, terminated *corev1.ContainerStateTerminated) {
	succeeded := pod.Status.Phase == corev1.PodSucceeded
	message := "driver pod failed before Spark ended"
	if terminated != nil {
		succeeded = terminated.ExitCode == 0
		message = fmt.Sprintf("driver container failed with ExitCode: %d, Reason: %s",
			terminated.ExitCode, terminated.Reason)
	}

	initContainer := diagnose.BlockingInitContainer(pod)
	switch {
	case succeeded:
		d.setState(DriverSucceeded, reasons.Succeeded, messageDriverFinished)
	case initContainer != nil && initContainer.State.Terminated != nil:
		exit := initContainer.State.Terminated
		d.setState(DriverFailed, reasons.CouldNotStart,
			fmt.Sprintf("the init container %s exited with %d (%s)", initContainer.Name, exit.ExitCode, exit.Reason))
	case terminated == nil, diagnose.IsStatusUnknown(terminated) && pod.Status.Reason != "":
		d.setState(DriverFailed, reasons.CouldNotStart, message+podStatusSuffix(pod))
	case diagnose.IsStatusUnknown(terminated):
		d.Disrupted = true
		d.setState(DriverFailed, reasons.NodeLost,
			fmt.Sprintf("the node %s lost the driver's container, as it does when it restarts", pod.Spec.NodeName))
	case terminated.Reason == reasonOOMKilled:
		d.setState(DriverFailed, reasons.OutOfMemory, message)
	case terminated.Reason == "StartError", terminated.Reason == "ContainerCannotRun":
		d.setState(DriverFailed, reasons.CouldNotStart, message)
	default:
		d.setState(DriverFailed, reasons.ApplicationFailed, message)
	}
}
