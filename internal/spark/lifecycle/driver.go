package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// Driver is what the state machine needs to know about a driver pod.
type Driver struct {
	UID   types.UID
	State DriverState
	// Reason and Message explain the state.
	Reason, Message string
	// Container is the container whose log best explains the attempt: an init container that blocks the pod, or else
	// the Spark container.
	Container string
	// ExitCode is the exit code of Container, or nil if it has not ended.
	ExitCode *int32
	// TerminationMessages are the errors that the pod itself reports. They are not redacted, and may hold secrets.
	TerminationMessages []string
	Created             time.Time
	// Startup holds the steps of the start that the pod shows.
	Startup commonv1.Startup
	// Started and Ended are the times of a Spark container that has ended, by its node's clock.
	Started, Ended time.Time
	// AppID is Spark's application ID, if a submitter service has chosen it.
	AppID string
	IP    string

	// HasSchedulingGate is true while a scheduling gate makes the pod wait for its ServiceAccount's RoleBindings.
	HasSchedulingGate bool
	// Ready is true if the pod is ready and not being deleted.
	Ready bool
	// SparkReady is true if the Spark container is ready.
	SparkReady bool
	// Deleted is true if the pod has a deletion timestamp.
	Deleted bool
	// Stopping is true if the pod is being deleted and Spark has not ended yet.
	Stopping bool
	// Disrupted is true if the cluster ended the driver through no fault of the job's, as by an eviction.
	Disrupted bool
	// AwaitsFinalStatus is true if Spark has ended and the kubelet is about to report how.
	AwaitsFinalStatus bool
	// MayBeRunning is true if a container may still be running, and the pod has not been deleted.
	MayBeRunning bool
	// RunsDeclaredSidecar is true if a sidecar that the manifest declares has not ended.
	RunsDeclaredSidecar bool
	// StopRequested is true if the pod's activeDeadlineSeconds is StopDeadlineSeconds.
	StopRequested bool

	// GracePeriod is the pod's termination grace period.
	GracePeriod time.Duration
	// RequeueAfter is the time after which the unchanged pod would be in another state. Zero means never.
	RequeueAfter time.Duration

	// exitCodes and conditions are what failure rules match. The key "" of exitCodes stands for Container.
	exitCodes  map[string]int32
	conditions []corev1.PodCondition
}

// DriverState is the state of the Spark process, which can differ from the phase of its pod.
type DriverState int

// The states of a driver.
const (
	DriverPending DriverState = iota
	DriverRunning
	DriverSucceeded
	DriverFailed
)

// AnnotationExitException is the annotation in which Spark 4.1 and later can report a driver's exception.
const AnnotationExitException = "spark.exit-exception"

// StopDeadlineSeconds is the activeDeadlineSeconds that makes the kubelet stop a pod. Unlike a deletion, it keeps the
// logs.
const StopDeadlineSeconds = 1

// ObserveDriver derives the driver's state from its Spark container. A sidecar can neither keep a job running nor
// fail it.
func ObserveDriver(pod *corev1.Pod, observed diagnose.PodContext) *Driver {
	driver := newDriver(pod)
	container := diagnose.SparkContainerState(pod)

	// No kubelet will ever give a final phase to a pod that is deleted before it has a node.
	deletedUnscheduled := driver.Deleted && pod.Spec.NodeName == ""
	if container.Terminated != nil || diagnose.IsPodFinished(pod) || deletedUnscheduled {
		driver.RequeueAfter = untilFinalStatus(pod, observed.Now)
		if driver.RequeueAfter > 0 {
			driver.AwaitsFinalStatus = true
			driver.setState(DriverRunning, reasons.DriverRunning, messageDriverRunning)
		} else {
			driver.classifyExit(pod, observed.WasStopping)
		}
		return driver
	}

	state := DriverPending
	if container.Running != nil {
		state = DriverRunning
	}
	// A DisruptionTarget condition alone does not count, because the deletion that it announces may never come.
	driver.Stopping = driver.Deleted

	untilUnreachable := untilNodeUnreachable(pod, observed.Now)
	switch {
	case untilUnreachable <= 0:
		driver.setState(state, reasons.NodeUnreachable, fmt.Sprintf(
			"the node %s does not answer, and the driver may still run there; "+
				"it is not replaced until that node returns, is deleted, or is tainted %s",
			pod.Spec.NodeName, corev1.TaintNodeOutOfService))
	case driver.Deleted:
		driver.RequeueAfter = untilUnreachable
		driver.setState(state, reasons.DriverTerminating, "the driver pod is being deleted")
	case state == DriverRunning:
		driver.setState(state, reasons.DriverRunning, messageDriverRunning)
	default:
		driver.RequeueAfter = diagnose.TimeUntilStuck(pod, observed.Now)
		reason, message := diagnose.ExplainPending(pod, observed)
		driver.setState(state, cmp.Or(reason, reasons.DriverPending), "the driver "+message)
	}
	return driver
}

// newDriver fills in the fields that can be read directly from the pod.
func newDriver(pod *corev1.Pod) *Driver {
	sparkContainer := pod.Annotations[commonv1.AnnotationSparkContainer]
	deleted := pod.DeletionTimestamp != nil
	graceSeconds := ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	sparkReady := slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.Name == sparkContainer && status.Ready
	})

	driver := &Driver{
		UID:                 pod.UID,
		Created:             pod.CreationTimestamp.Time,
		Startup:             diagnose.ObserveStartup(pod, diagnose.SparkContainerState(pod)),
		Container:           sparkContainer,
		TerminationMessages: []string{pod.Annotations[AnnotationExitException]},
		IP:                  pod.Status.PodIP,
		HasSchedulingGate: slices.Contains(
			pod.Spec.SchedulingGates,
			corev1.PodSchedulingGate{Name: commonv1.SchedulingGateServiceAccount},
		),
		Ready:               isPodReady(pod),
		SparkReady:          sparkReady,
		Deleted:             deleted,
		MayBeRunning:        !diagnose.IsPodFinished(pod) && !deleted,
		RunsDeclaredSidecar: runsDeclaredSidecar(pod, sparkContainer),
		StopRequested:       ptr.Deref(pod.Spec.ActiveDeadlineSeconds, 0) == StopDeadlineSeconds,
		GracePeriod:         time.Duration(graceSeconds) * time.Second,
		exitCodes:           map[string]int32{},
		conditions:          pod.Status.Conditions,
	}
	if terminated := diagnose.SparkContainerState(pod).Terminated; terminated != nil {
		driver.Started = terminated.StartedAt.Time
		driver.Ended = terminated.FinishedAt.Time
	}
	if initContainer := diagnose.BlockingInitContainer(pod); initContainer != nil {
		driver.Container = initContainer.Name
	}

	for _, status := range allContainerStatuses(pod) {
		terminated := status.State.Terminated
		if terminated == nil {
			continue
		}
		driver.exitCodes[status.Name] = terminated.ExitCode
		if status.Name == driver.Container {
			driver.exitCodes[""] = terminated.ExitCode
			driver.ExitCode = new(terminated.ExitCode)
			driver.TerminationMessages = append(driver.TerminationMessages, terminated.Message)
		}
	}
	return driver
}

func (d *Driver) setState(state DriverState, reason, message string) {
	d.State = state
	d.Reason = reason
	d.Message = message
}

// runsDeclaredSidecar reports whether a sidecar from the manifest has not ended. If the pod has no annotation that
// lists those sidecars, every sidecar counts as declared.
func runsDeclaredSidecar(pod *corev1.Pod, sparkContainer string) bool {
	list, hasList := pod.Annotations[commonv1.AnnotationSidecars]
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		if status.Name == sparkContainer || status.State.Terminated != nil {
			return false
		}
		return !hasList || slices.Contains(strings.Split(list, ","), status.Name)
	})
}

// untilFinalStatus returns how much longer to wait for the final phase of a pod whose Spark container has ended. The
// kubelet reports the container's end first. Only with the final phase does it report that it killed the pod itself.
func untilFinalStatus(pod *corev1.Pod, now time.Time) time.Duration {
	const timeout = 10 * time.Second
	terminated := diagnose.SparkContainerState(pod).Terminated
	if terminated == nil || diagnose.IsPodFinished(pod) || pod.DeletionTimestamp != nil {
		return 0
	}

	// While a sidecar runs, the final phase comes only if the kubelet is killing the pod.
	hasRunningSidecar := slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Terminated == nil
	})
	if hasRunningSidecar && !wasKilledBySignal(terminated) {
		return 0
	}
	return max(terminated.FinishedAt.Add(timeout).Sub(now), 0)
}

// RunsSpark reports whether the Spark container of a driver pod is running, or may still start.
func RunsSpark(pod *corev1.Pod) bool {
	if diagnose.IsPodFinished(pod) {
		return false
	}
	sparkContainer := pod.Annotations[commonv1.AnnotationSparkContainer]
	return !slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.Name == sparkContainer && status.State.Terminated != nil
	})
}
