package clusterstate

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/resources"
)

// reasonRolloutComplete is the reason of a Deployment's condition once all its pods have been available.
// The reason stays, whatever becomes of those pods.
const reasonRolloutComplete = "NewReplicaSetAvailable"

// JobManagers holds the Kubernetes objects of a cluster's JobManagers.
type JobManagers struct {
	ClusterName string
	// Deployment belongs to the newest attempt, or is nil.
	Deployment *appsv1.Deployment
	// ReplicaSets holds the UIDs of the ReplicaSets that Deployment owns.
	ReplicaSets []types.UID
	// Pods have the cluster's label, which does not prove that they belong to the cluster.
	Pods       []*corev1.Pod
	PodContext diagnose.PodContext
}

// Observe returns the cluster's state, with only the fields that follow from the JobManagers.
func (m *JobManagers) Observe() Cluster {
	cluster := Cluster{Exists: m.Deployment != nil, LostProcesses: map[string]diagnose.Problem{}}
	if m.Deployment != nil {
		m.observeDeployment(&cluster)
	}

	// The order makes requests go to the same pod each time, because only that pod has the jar that was uploaded to it.
	byName := func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) }
	for _, pod := range slices.SortedFunc(slices.Values(m.Pods), byName) {
		owner := metav1.GetControllerOf(pod)
		if owner == nil || owner.Kind != "ReplicaSet" || !strings.HasPrefix(owner.Name, m.ClusterName+"-") {
			continue
		}
		// A pod whose ReplicaSet is gone belongs to no attempt, but still runs the job.
		mayRun := pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
		if mayRun && cluster.RemainingJobManager == "" {
			cluster.RemainingJobManager = "the JobManager " + pod.Name
		}
		if slices.Contains(m.ReplicaSets, owner.UID) {
			m.observePod(&cluster, pod)
		}
	}
	return cluster
}

func (m *JobManagers) observeDeployment(cluster *Cluster) {
	cluster.Paused = m.Deployment.Spec.Paused
	cluster.HasStarted = m.Deployment.Status.AvailableReplicas > 0
	for _, condition := range m.Deployment.Status.Conditions {
		switch {
		case condition.Reason == reasonRolloutComplete:
			cluster.HasStarted = true
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue:
			cluster.Problem = classifyReplicaFailure(condition.Message)
		}
	}
}

func (m *JobManagers) observePod(cluster *Cluster, pod *corev1.Pod) {
	container := mainContainerStatus(pod)
	process := processID(pod, container.RestartCount)
	if previous := container.LastTerminationState.Terminated; previous != nil {
		cluster.LostProcesses[processID(pod, container.RestartCount-1)] = classifyExit(previous)
	}
	m.observeEarlierRuns(cluster, pod, container)

	switch {
	case pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed:
		cluster.LostProcesses[process] = classifyDisruption(pod)
	case container.State.Running != nil:
		cluster.Processes = append(cluster.Processes, process)
		if !ptr.Deref(container.Started, false) {
			return
		}
		cluster.HasStarted = true
		if cluster.Address == "" && pod.Status.PodIP != "" {
			cluster.Address = pod.Status.PodIP
			cluster.Process = process
			cluster.Startup = diagnose.ObserveStartup(pod, container.State)
			cluster.Startup.JVMStarted = diagnose.ConditionTrueSince(pod, corev1.ContainersReady)
		}
	case lastExit(container) != nil:
		cluster.HasCrashed = true
		cluster.Problem = classifyExit(lastExit(container))
		cluster.LostProcesses[process] = cluster.Problem
	default:
		if reason, message := diagnose.ExplainPending(pod, m.PodContext); reason != "" {
			cluster.Problem = diagnose.Problem{Reason: reason, Message: "the JobManager " + message}
		}
	}
}

// observeEarlierRuns notes the signs of JobManagers that ran before the present one in that pod.
func (m *JobManagers) observeEarlierRuns(cluster *Cluster, pod *corev1.Pod, container *corev1.ContainerStatus) {
	if exit := lastExit(container); exit != nil && pod.DeletionTimestamp == nil {
		exits := container.RestartCount
		if container.State.Running == nil {
			exits++
		}
		cluster.Exits = max(cluster.Exits, exits)
		if exit.ExitCode != 0 {
			cluster.LastCrash = &Crash{
				Pod:          pod.Name,
				Process:      processID(pod, exits-1),
				ExitCode:     exit.ExitCode,
				IsOOMKilled:  exit.Reason == reasonOOMKilled,
				HasRestarted: container.State.Running != nil,
			}
		}
		if !exit.StartedAt.IsZero() {
			cluster.LastRun = max(cluster.LastRun, exit.FinishedAt.Sub(exit.StartedAt.Time))
		}
	}
	for _, condition := range m.Deployment.Status.Conditions {
		if condition.Reason == reasonRolloutComplete && condition.LastUpdateTime.Before(&pod.CreationTimestamp) {
			cluster.HasReplacedPod = true
		}
	}
}

// mainContainerStatus returns the status of Flink's container, or an empty status.
func mainContainerStatus(pod *corev1.Pod) *corev1.ContainerStatus {
	for i := range pod.Status.ContainerStatuses {
		if pod.Status.ContainerStatuses[i].Name == resources.MainContainer {
			return &pod.Status.ContainerStatuses[i]
		}
	}
	return &corev1.ContainerStatus{}
}

func lastExit(container *corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	if container.State.Terminated != nil {
		return container.State.Terminated
	}
	return container.LastTerminationState.Terminated
}

func processID(pod *corev1.Pod, restartCount int32) string {
	return fmt.Sprint(pod.UID, "/", restartCount)
}
