package lifecycle

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// ExecutorState is the state of one executor.
type ExecutorState string

// The states of an executor.
const (
	ExecutorPending   ExecutorState = "Pending"
	ExecutorRunning   ExecutorState = "Running"
	ExecutorCompleted ExecutorState = "Completed"
	ExecutorFailed    ExecutorState = "Failed"
)

func (s ExecutorState) hasEnded() bool { return s == ExecutorCompleted || s == ExecutorFailed }

// keptExecutors bounds the ended executors in a status. Live ones are all listed, because Argo CD and Kueue count them.
const keptExecutors = 100

// TrackExecutors returns the states of an attempt's executors, from their last known states and the pods that exist.
func TrackExecutors(known map[string]ExecutorState, pods []*corev1.Pod) map[string]ExecutorState {
	states := make(map[string]ExecutorState, len(known))
	for name, state := range known {
		// Spark deletes the executors that it is done with, so being gone is no sign of failure.
		if !state.hasEnded() {
			state = ExecutorCompleted
		}
		states[name] = state
	}
	for _, pod := range pods {
		// A StatefulSet brings an executor back under its old name, so only an ended one keeps its verdict.
		if state := ObserveExecutor(pod); !state.hasEnded() || !known[pod.Name].hasEnded() {
			states[pod.Name] = state
		}
	}

	var ended []string
	for name, state := range states {
		if state.hasEnded() {
			ended = append(ended, name)
		}
	}
	// Names differ only in a rising number at their end, so a shorter name is an older one.
	slices.SortFunc(ended, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	for _, name := range ended[:max(0, len(ended)-keptExecutors)] {
		delete(states, name)
	}
	return states
}

// ObserveExecutor judges an executor by its Spark container, and calls it failed only on evidence.
func ObserveExecutor(pod *corev1.Pod) ExecutorState {
	const sigkill, sigterm = 137, 143
	spark, deleted := sparkContainer(pod), pod.DeletionTimestamp != nil
	switch ended := spark.Terminated; {
	case ended != nil:
		dismissed := deleted && (ended.ExitCode == sigterm || ended.ExitCode == sigkill && ended.Reason != "OOMKilled")
		if ended.ExitCode == 0 || dismissed {
			return ExecutorCompleted
		}
		return ExecutorFailed
	case pod.Status.Phase == corev1.PodSucceeded, pod.Status.Phase == corev1.PodFailed && deleted:
		return ExecutorCompleted
	case pod.Status.Phase == corev1.PodFailed:
		return ExecutorFailed
	case spark.Running != nil:
		return ExecutorRunning
	}
	return ExecutorPending
}
