package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Driver is what a driver pod says of its attempt.
type Driver struct {
	UID             types.UID
	State           DriverState
	Reason, Message string
	ExitCode        *int32
	// AppID is Spark's id for the attempt, if a submitter has chosen it.
	AppID string
	// Gated says that the pod waits for its account's roles.
	Gated bool
	// Ready says that the pod takes connections, at the address IP.
	Ready bool
	IP    string
	// SparkReady says that of the Spark container alone.
	SparkReady bool
	// Started and Ended are the times of a Spark container that has ended, by its node's clock.
	Started, Ended time.Time
	// Disrupted says that the cluster ended it, through no fault of the job's.
	Disrupted bool
	// Stopping says that the pod is being deleted, and Spark has not ended.
	Stopping bool
	// AwaitsReport says that Spark has ended, and that the kubelet is about to say how. Nothing else is decided meanwhile.
	AwaitsReport bool
	// Lingers says that some container may still run, and that nobody has deleted the pod.
	Lingers bool
	// Halted says that the pod has been given a deadline that makes the kubelet stop it.
	Halted bool
	Grace  time.Duration
	// Recheck is how soon the same pod would be judged otherwise, or zero.
	Recheck time.Duration
	// Container is the one whose log tells most of the attempt.
	Container string
	// Testimony is what the pod itself gives as its error. It is raw, and may hold secrets.
	Testimony []string

	// What failure rules look at. The empty name stands for Container.
	exitCodes  map[string]int32
	conditions []corev1.PodCondition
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

// Sighting is what is known beside the pods when they are looked at.
type Sighting struct {
	Now time.Time
	// WasStopping says that the driver has been seen Stopping before.
	WasStopping bool
	// Warnings holds the kubelet's last warning about each pod that IsSilent.
	Warnings map[types.UID]string
}

// AnnotationExitException is where Spark 4.1 puts a driver's exception if it is asked to.
const AnnotationExitException = "spark.exit-exception"

// HaltDeadline is the activeDeadlineSeconds that stops a pod. Unlike a deletion, it leaves the logs.
const HaltDeadline = 1

// ObserveDriver judges a driver by its Spark container: a sidecar can neither keep the job running nor fail it.
func ObserveDriver(pod *corev1.Pod, seen Sighting) *Driver {
	d := newDriver(pod)
	spark, deleted := sparkContainer(pod), pod.DeletionTimestamp != nil
	// No kubelet will ever give a deleted pod without a node a final phase.
	if spark.Terminated != nil || isOver(pod) || deleted && pod.Spec.NodeName == "" {
		if d.Recheck = untilFullReport(pod, seen.Now); d.Recheck > 0 {
			d.AwaitsReport = true
			return d.set(DriverRunning, ReasonDriverRunning, runningMessage)
		}
		return d.judge(pod, seen)
	}

	state := DriverPending
	if spark.Running != nil {
		state = DriverRunning
	}
	// A DisruptionTarget condition alone changes nothing: the deletion that it announces may never come.
	d.Stopping = deleted
	switch silence := untilUnreachable(pod, seen.Now); {
	case silence <= 0:
		return d.set(state, ReasonNodeUnreachable, fmt.Sprintf("the node %s does not answer, and the driver may still run there; "+
			"it is not replaced until that node returns, is deleted, or is tainted %s", pod.Spec.NodeName, corev1.TaintNodeOutOfService))
	case deleted:
		d.Recheck = silence
		return d.set(state, ReasonDriverTerminating, "the driver pod is being deleted")
	case state == DriverRunning:
		return d.set(state, ReasonDriverRunning, runningMessage)
	}
	d.Recheck = untilSilent(pod, seen.Now)
	reason, message := WhyPending(pod, seen)
	return d.set(state, cmp.Or(reason, ReasonDriverPending), "the driver "+message)
}

const (
	runningMessage = "the driver is running"
	pendingMessage = "the driver " + waitsToStart
)

func newDriver(pod *corev1.Pod) *Driver {
	d := &Driver{
		UID: pod.UID, Lingers: !isOver(pod) && pod.DeletionTimestamp == nil, Halted: ptr.Deref(pod.Spec.ActiveDeadlineSeconds, 0) == HaltDeadline,
		Grace:     time.Duration(ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)) * time.Second,
		Container: pod.Annotations[commonv1.AnnotationSparkContainer], Testimony: []string{pod.Annotations[AnnotationExitException]},
		exitCodes: map[string]int32{}, conditions: pod.Status.Conditions,
		Gated: slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: commonv1.GateAccount}),
		Ready: conditionOf(pod, corev1.PodReady, corev1.ConditionTrue) != nil && pod.DeletionTimestamp == nil, IP: pod.Status.PodIP,
	}
	d.SparkReady = slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.Name == d.Container && s.Ready })
	if ended := sparkContainer(pod).Terminated; ended != nil {
		d.Started, d.Ended = ended.StartedAt.Time, ended.FinishedAt.Time
	}
	if init := blockingInitContainer(pod); init != nil {
		d.Container = init.Name
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if ended := status.State.Terminated; ended != nil {
			d.exitCodes[status.Name] = ended.ExitCode
			if status.Name == d.Container {
				d.exitCodes[""], d.ExitCode, d.Testimony = ended.ExitCode, new(ended.ExitCode), append(d.Testimony, ended.Message)
			}
		}
	}
	return d
}

func (d *Driver) set(state DriverState, reason, message string) *Driver {
	d.State, d.Reason, d.Message = state, reason, message
	return d
}

func isOver(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func sparkContainer(pod *corev1.Pod) corev1.ContainerState {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == pod.Annotations[commonv1.AnnotationSparkContainer] {
			return status.State
		}
	}
	return corev1.ContainerState{}
}

// blockingInitContainer returns the init container that runs or has failed, while Spark has never started.
func blockingInitContainer(pod *corev1.Pod) *corev1.ContainerStatus {
	if spark := sparkContainer(pod); spark.Running != nil || spark.Terminated != nil && !isUnaccounted(spark.Terminated) {
		return nil
	}
	// Native sidecars start earlier, so the last one is the one that counts.
	for _, status := range slices.Backward(pod.Status.InitContainerStatuses) {
		if ended := status.State.Terminated; status.State.Running != nil || ended != nil && ended.ExitCode != 0 && !isUnaccounted(ended) {
			return &status
		}
	}
	return nil
}

func conditionOf(pod *corev1.Pod, kind corev1.PodConditionType, status corev1.ConditionStatus) *corev1.PodCondition {
	if at := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind && c.Status == status }); at >= 0 {
		return &pod.Status.Conditions[at]
	}
	return nil
}

// untilFullReport returns how long to wait for the pod's final phase. The kubelet reports a container's end first,
// and only with that phase that it was the one to kill it.
func untilFullReport(pod *corev1.Pod, now time.Time) time.Duration {
	const patience = 10 * time.Second
	ended := sparkContainer(pod).Terminated
	if ended == nil || isOver(pod) || pod.DeletionTimestamp != nil {
		return 0
	}
	// Beside a sidecar that runs on, that phase comes only if the kubelet is killing the pod.
	if !wasSignalled(ended) && slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Terminated == nil }) {
		return 0
	}
	return max(ended.FinishedAt.Add(patience).Sub(now), 0)
}

// untilUnreachable returns how long until the pod's node must be taken for silent. That reads no Node: the node
// controller marks the pod itself, and a kubelet that answers does not let a grace period pass.
func untilUnreachable(pod *corev1.Pod, now time.Time) time.Duration {
	const lateness = time.Minute
	switch {
	case isMarkedUnreachable(pod):
		return 0
	case pod.DeletionTimestamp != nil:
		return pod.DeletionTimestamp.Add(lateness).Sub(now)
	}
	return Never
}

// isMarkedUnreachable knows the node controller's mark by what it leaves alone: a kubelet gives a reason, and
// says the same of the containers.
func isMarkedUnreachable(pod *corev1.Pod) bool {
	unready := conditionOf(pod, corev1.PodReady, corev1.ConditionFalse)
	return unready != nil && (unready.Reason == "" || unready.Reason == "NodeNotReady") &&
		conditionOf(pod, corev1.ContainersReady, corev1.ConditionFalse) == nil
}
