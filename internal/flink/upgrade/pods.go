package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
)

// Managers is what Kubernetes holds of a cluster's JobManagers.
type Managers struct {
	Name string
	// Deployment is the newest attempt's, or nil. ReplicaSets holds the UIDs of those that it owns.
	Deployment  *appsv1.Deployment
	ReplicaSets []types.UID
	// Pods carry the cluster's label, which proves nothing.
	Pods     []*corev1.Pod
	Sighting lifecycle.Sighting
}

// Observe returns the cluster, but for what it has beside its JobManagers.
func (m *Managers) Observe() Cluster {
	cluster := Cluster{Exists: m.Deployment != nil, Losses: map[string]lifecycle.Trouble{}}
	if m.Deployment != nil {
		m.observeDeployment(&cluster)
	}
	// The same pod is asked each time, for it alone has a jar that was uploaded to it.
	for _, pod := range slices.SortedFunc(slices.Values(m.Pods), func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) }) {
		owner := metav1.GetControllerOf(pod)
		if owner == nil || owner.Kind != "ReplicaSet" || !strings.HasPrefix(owner.Name, m.Name+"-") {
			continue
		}
		// One whose ReplicaSet has gone is nobody's, and runs the job all the same.
		if pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded {
			cluster.Lingering = cmp.Or(cluster.Lingering, "the JobManager "+pod.Name)
		}
		if slices.Contains(m.ReplicaSets, owner.UID) {
			m.observePod(&cluster, pod)
		}
	}
	return cluster
}

func (m *Managers) observeDeployment(cluster *Cluster) {
	cluster.Paused, cluster.HasStarted = m.Deployment.Spec.Paused, m.Deployment.Status.AvailableReplicas > 0
	for _, condition := range m.Deployment.Status.Conditions {
		switch {
		// This reason stays once all pods have been available, whatever becomes of them.
		case condition.Reason == "NewReplicaSetAvailable":
			cluster.HasStarted = true
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue:
			reason := map[bool]string{true: lifecycle.ReasonQuotaExceeded, false: lifecycle.ReasonAdmissionDenied}[strings.Contains(condition.Message, " quota")]
			if strings.Contains(condition.Message, "error looking up service account") {
				reason = lifecycle.ReasonMissingReference
			}
			cluster.Trouble = lifecycle.Trouble{Reason: reason, Message: "the JobManager's pod cannot be created: " + condition.Message}
		}
	}
}

func (m *Managers) observePod(cluster *Cluster, pod *corev1.Pod) {
	var main corev1.ContainerStatus
	if at := slices.IndexFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Name == flink.MainContainer }); at >= 0 {
		main = pod.Status.ContainerStatuses[at]
	}
	process := func(restarts int32) string { return fmt.Sprint(pod.UID, "/", restarts) }
	ended := cmp.Or(main.State.Terminated, main.LastTerminationState.Terminated)
	if last := main.LastTerminationState.Terminated; last != nil {
		cluster.Losses[process(main.RestartCount-1)] = crash(last)
	}

	switch {
	case pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed:
		cluster.Losses[process(main.RestartCount)] = disruption(pod)
	case main.State.Running != nil:
		cluster.Processes = append(cluster.Processes, process(main.RestartCount))
		if main.Started == nil || !*main.Started {
			return
		}
		if cluster.HasStarted = true; cluster.Address == "" && pod.Status.PodIP != "" {
			cluster.Address, cluster.Process = pod.Status.PodIP, process(main.RestartCount)
		}
	case ended != nil:
		cluster.Trouble = crash(ended)
		cluster.Losses[process(main.RestartCount)] = cluster.Trouble
	default:
		if reason, message := lifecycle.WhyPending(pod, m.Sighting); reason != "" {
			cluster.Trouble = lifecycle.Trouble{Reason: reason, Message: "the JobManager " + message}
		}
	}
}

func crash(ended *corev1.ContainerStateTerminated) lifecycle.Trouble {
	if ended.Reason == "OOMKilled" {
		return lifecycle.Trouble{Reason: lifecycle.ReasonOutOfMemory, Message: "the JobManager ran out of memory; raise spec.jobManager.resource.memory"}
	}
	return lifecycle.Trouble{Reason: ReasonJobManagerLost, Message: fmt.Sprintf("the JobManager exited with %d; its log says why", ended.ExitCode)}
}

func disruption(pod *corev1.Pod) lifecycle.Trouble {
	at := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.DisruptionTarget && c.Status == corev1.ConditionTrue
	})
	if at < 0 && pod.Status.Reason == "Evicted" {
		return lifecycle.Trouble{Reason: lifecycle.ReasonEvicted, Message: "the kubelet evicted the JobManager: " + pod.Status.Message}
	} else if at < 0 {
		return lifecycle.Trouble{Reason: lifecycle.ReasonDeleted, Message: "the JobManager's pod was deleted"}
	}
	target := pod.Status.Conditions[at]
	switch words := cmp.Or(target.Message, target.Reason); target.Reason {
	case corev1.PodReasonPreemptionByScheduler:
		return lifecycle.Trouble{Reason: lifecycle.ReasonPreempted, Message: "the JobManager was preempted: " + words}
	case "DeletionByPodGC":
		return lifecycle.Trouble{Reason: lifecycle.ReasonNodeLost, Message: "the node " + pod.Spec.NodeName + " was lost with the JobManager on it"}
	default:
		return lifecycle.Trouble{Reason: lifecycle.ReasonEvicted, Message: "the JobManager was evicted: " + words}
	}
}
