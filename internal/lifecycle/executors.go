package lifecycle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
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

// Executors is all that is remembered of an attempt's executors.
type Executors struct {
	commonv1.ExecutorCounts
	// States lists all live executors, because Argo CD and Kueue count them, and the newest that have ended.
	States map[string]ExecutorState
}

const keptExecutors = 100

// byAge relies on names that differ only in a rising number at their end, so that a shorter name is an older one.
func byAge(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func (e *Executors) ended() []string {
	names := slices.SortedFunc(maps.Keys(e.States), byAge)
	return slices.DeleteFunc(names, func(name string) bool { return !e.States[name].hasEnded() })
}

// TrackExecutors returns what is known of an attempt's executors, from what was known and the pods that exist.
func TrackExecutors(policy Policy, known Executors, pods []*corev1.Pod, now time.Time) Executors {
	next := Executors{ExecutorCounts: *known.DeepCopy(), States: make(map[string]ExecutorState, len(known.States))}
	for name, state := range known.States {
		// Spark deletes the executors that it is done with, so being gone is no sign of failure.
		if !state.hasEnded() {
			state = ExecutorCompleted
		}
		next.States[name] = state
	}
	tail, kept := known.ended(), min(cmp.Or(policy.KeptExecutors, keptExecutors), keptExecutors)
	for _, pod := range slices.SortedFunc(slices.Values(pods), func(a, b *corev1.Pod) int { return byAge(a.Name, b.Name) }) {
		state, was := ObserveExecutor(pod), known.States[pod.Name]
		// A pod that is kept after its end would be counted again each time that it fell off the list.
		forgotten := was == "" && len(tail) >= kept && byAge(pod.Name, tail[0]) < 0
		// A StatefulSet brings an executor back under its old name, so only an ended one keeps its verdict.
		if state.hasEnded() && (was.hasEnded() || forgotten) {
			continue
		}
		if next.States[pod.Name] = state; state == ExecutorFailed {
			next.RecentFailures = next.failingAt(now) + 1
			next.LastFailure, next.LastFailureTime = executorFailure(policy.ExecutorMemory, pod), stamp(now)
		}
	}
	next.count(known.States)
	tail = next.ended()
	for _, name := range tail[:max(0, len(tail)-kept)] {
		delete(next.States, name)
	}
	return next
}

// failingAt returns the failures that are still recent. The stored count stays, or a settled job would cause a write.
func (e *Executors) failingAt(now time.Time) int32 {
	if e.LastFailureTime == nil || now.Sub(e.LastFailureTime.Time) >= healthyRun {
		return 0
	}
	return e.RecentFailures
}

// Recount sets the counts from the states, for a status that has only those.
func (e *Executors) Recount() {
	e.ExecutorCounts = commonv1.ExecutorCounts{}
	e.count(nil)
}

func (e *Executors) count(before map[string]ExecutorState) {
	e.Pending, e.Running = 0, 0
	for name, state := range e.States {
		switch {
		case state == ExecutorPending:
			e.Pending++
		case state == ExecutorRunning:
			e.Running++
		case before[name].hasEnded():
		case state == ExecutorFailed:
			e.Failed++
		default:
			e.Completed++
		}
	}
}

// ObserveExecutor judges an executor by its Spark container, and calls it failed only on evidence.
func ObserveExecutor(pod *corev1.Pod) ExecutorState {
	spark, deleted := sparkContainer(pod), pod.DeletionTimestamp != nil
	switch ended := spark.Terminated; {
	case ended != nil:
		// One that is dismissed while it starts finds its driver gone, and exits with an error.
		if ended.ExitCode == 0 || deleted && (wasSignalled(ended) || ended.Reason != oomKilled && endedByDeletion(pod, ended, nil)) {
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

// CountReady counts the executors that run and are ready.
func CountReady(pods []*corev1.Pod) (ready int32) {
	for _, pod := range pods {
		if ObserveExecutor(pod) == ExecutorRunning && conditionOf(pod, corev1.PodReady, corev1.ConditionTrue) != nil && pod.DeletionTimestamp == nil {
			ready++
		}
	}
	return ready
}

// MayYetGo reports whether an executor whose driver has ended is worth waiting for. One on a silent node is not.
func MayYetGo(pod *corev1.Pod, now time.Time) bool { return untilUnreachable(pod, now) > 0 }

func executorFailure(memory MemoryFields, pod *corev1.Pod) string {
	ended := sparkContainer(pod).Terminated
	if init := blockingInitContainer(pod); init != nil && init.State.Terminated != nil {
		return fmt.Sprintf("%s failed, as its init container %s exited with %d", pod.Name, init.Name, init.State.Terminated.ExitCode)
	}
	switch {
	case ended == nil || pod.Status.Reason != "":
		return Shorten(pod.Name+" failed"+podsWords(pod), maxError)
	case ended.Reason == oomKilled:
		return fmt.Sprintf("%s outgrew its memory limit (OOMKilled), so raise %s", pod.Name, memory.Overhead)
	case ended.ExitCode == exitHeapFull:
		return fmt.Sprintf("%s ran out of heap (exit code 52), so raise %s", pod.Name, memory.Heap)
	}
	return fmt.Sprintf("%s failed with exit code %d (%s)", pod.Name, ended.ExitCode, ended.Reason)
}

// Trouble is a reason with its message. It is zero if all is well.
type Trouble struct{ Reason, Message string }

// ExecutorTrouble says what keeps a running job from the executors that it has asked for, and how soon the same pods
// would be judged otherwise.
func ExecutorTrouble(last Trouble, executors Executors, pods []*corev1.Pod, seen Sighting) (Trouble, time.Duration) {
	var timer Actions
	// One failure is what Spark's own retries are for.
	if executors.failingAt(seen.Now) > 1 {
		timer.wakeBy(executors.LastFailureTime.Add(healthyRun).Sub(seen.Now))
		message := fmt.Sprintf("%d executors have failed lately; the last, %s", executors.RecentFailures, executors.LastFailure)
		return Trouble{ReasonExecutorsFailing, message}, timer.Wake
	}
	for _, pod := range slices.SortedFunc(slices.Values(pods), func(a, b *corev1.Pod) int { return byAge(a.Name, b.Name) }) {
		if ObserveExecutor(pod) != ExecutorPending || pod.DeletionTimestamp != nil {
			continue
		}
		timer.wakeBy(cmp.Or(untilSilent(pod, seen.Now), recheck))
		if reason, message := WhyPending(pod, seen); reason != "" {
			return Trouble{reason, steadily(last.Reason, last.Message, reason, "the executor "+pod.Name+" "+message)}, timer.Wake
		}
	}
	return Trouble{}, timer.Wake
}
