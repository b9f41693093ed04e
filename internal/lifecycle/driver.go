package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Driver is what a driver pod says of its attempt.
type Driver struct {
	UID             types.UID
	State           DriverState
	Reason, Message string
	ExitCode        *int32
}

// DriverState is the state of the Spark process, which need not be that of its pod.
type DriverState int

// The states of a driver.
const (
	DriverPending DriverState = iota
	DriverRunning
	DriverSucceeded
	DriverFailed
)

const pendingMessage = "waiting for the driver to start"

// ObserveDriver judges a driver by its Spark container: a sidecar can neither keep the job running nor fail it.
func ObserveDriver(pod *corev1.Pod) *Driver {
	driver := &Driver{UID: pod.UID}
	set := func(state DriverState, reason, message string) *Driver {
		driver.State, driver.Reason, driver.Message = state, reason, message
		return driver
	}
	spark := sparkContainer(pod)
	if spark.Terminated != nil {
		driver.ExitCode = new(spark.Terminated.ExitCode)
	}
	switch {
	case spark.Terminated != nil && spark.Terminated.ExitCode == 0, spark.Terminated == nil && pod.Status.Phase == corev1.PodSucceeded:
		return set(DriverSucceeded, ReasonSucceeded, "the driver has finished")
	case spark.Terminated != nil:
		return set(DriverFailed, ReasonDriverFailed,
			fmt.Sprintf("driver container failed with ExitCode: %d, Reason: %s%s", spark.Terminated.ExitCode, spark.Terminated.Reason, podCause(pod)))
	case pod.Status.Phase == corev1.PodFailed:
		return set(DriverFailed, ReasonDriverFailed, "driver pod failed before Spark ended"+podCause(pod))
	case pod.DeletionTimestamp != nil && pod.Spec.NodeName == "":
		// No kubelet will ever give this pod a final phase.
		return set(DriverFailed, ReasonDriverLost, "driver pod was deleted before it started")
	case spark.Running != nil:
		return set(DriverRunning, ReasonDriverRunning, "the driver is running")
	}
	reason, message := whyPending(pod)
	return set(DriverPending, reason, message)
}

func sparkContainer(pod *corev1.Pod) corev1.ContainerState {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == pod.Annotations[commonv1.AnnotationSparkContainer] {
			return status.State
		}
	}
	return corev1.ContainerState{}
}

// podCause returns what the pod adds to its Spark container's story, ready to append to a message.
// It leaves termination messages out, since a job's own output could hold secrets.
func podCause(pod *corev1.Pod) string {
	for _, status := range pod.Status.InitContainerStatuses {
		if ended := status.State.Terminated; ended != nil && ended.ExitCode != 0 && sparkContainer(pod).Terminated == nil {
			return fmt.Sprintf(" (the init container %s exited with %d)", status.Name, ended.ExitCode)
		}
	}
	switch {
	case pod.Status.Reason != "":
		return fmt.Sprintf(" (%s: %s)", pod.Status.Reason, cmp.Or(pod.Status.Message, "no details"))
	case pod.DeletionTimestamp != nil:
		return " (the pod was deleted)"
	}
	return ""
}

func whyPending(pod *corev1.Pod) (reason, message string) {
	for _, condition := range pod.Status.Conditions {
		if condition.Type != corev1.PodScheduled || condition.Status != corev1.ConditionFalse {
			continue
		}
		if condition.Reason == corev1.PodReasonSchedulingGated {
			return ReasonSchedulingGated, "the driver pod waits for its scheduling gates to be removed"
		}
		return ReasonUnschedulable, "the driver pod waits for a node: " + condition.Message
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.State.Waiting == nil {
			continue
		}
		switch status.State.Waiting.Reason {
		case "", "ContainerCreating", "PodInitializing":
		case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName":
			// One message for all: the kubelet swings between two of them, and each swing would be a write.
			return ReasonImagePullFailed, fmt.Sprintf("the image %s cannot be pulled; check its name and the pull secrets", status.Image)
		default:
			return ReasonContainerFailed, fmt.Sprintf("the container %s cannot start: %s", status.Name, status.State.Waiting.Message)
		}
	}
	return ReasonDriverPending, pendingMessage
}
