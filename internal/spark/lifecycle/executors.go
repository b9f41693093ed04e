package lifecycle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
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

func (s ExecutorState) hasEnded() bool {
	return s == ExecutorCompleted || s == ExecutorFailed
}

// Executors is what a job's status stores about the executors of an attempt.
type Executors struct {
	commonv1.ExecutorCounts
	// States holds, by pod name, the most recent executors that have ended. It also holds all live ones, because
	// Argo CD and Kueue count them.
	States map[string]ExecutorState
}

// maxEndedExecutors is the most ended executors that Executors.States holds.
const maxEndedExecutors = 100

// TrackExecutors updates what is stored about an attempt's executors from the executor pods that exist now.
func TrackExecutors(policy Policy, stored Executors, pods []*corev1.Pod, now time.Time) Executors {
	next := Executors{ExecutorCounts: *stored.DeepCopy(), States: make(map[string]ExecutorState, len(stored.States))}
	for name, state := range stored.States {
		// This state remains if the pod is gone. Spark deletes executors that it no longer needs, so a missing pod is
		// no sign of a failure.
		if !state.hasEnded() {
			state = ExecutorCompleted
		}
		next.States[name] = state
	}

	maxEnded := maxEndedExecutors
	if policy.MaxTrackedExecutors != 0 {
		maxEnded = min(policy.MaxTrackedExecutors, maxEndedExecutors)
	}
	storedEnded := stored.endedOldestFirst()

	for _, pod := range sortOldestFirst(pods) {
		state := ObserveExecutor(pod)
		storedState := stored.States[pod.Name]
		// A pod that is kept after its end must not be counted again each time that it drops off the list.
		droppedOffList := storedState == "" && len(storedEnded) >= maxEnded &&
			compareByAge(pod.Name, storedEnded[0]) < 0
		// A StatefulSet recreates an executor under the same name, so a stored end is final only while the pod shows
		// an end too.
		if state.hasEnded() && (storedState.hasEnded() || droppedOffList) {
			continue
		}

		next.States[pod.Name] = state
		if state == ExecutorFailed {
			next.addFailure(&policy.Classifier, pod, now)
		}
	}
	next.updateCounts(stored.States)

	ended := next.endedOldestFirst()
	for _, name := range ended[:max(0, len(ended)-maxEnded)] {
		delete(next.States, name)
	}
	return next
}

// addFailure counts an executor that has failed. When Spark gives up on executors that run out of memory, the one that
// is just starting finds its driver gone and fails too. Such a failure without a diagnosis must not hide the cause.
func (e *Executors) addFailure(classifier *diagnose.Classifier, pod *corev1.Pod, now time.Time) {
	const maxAftermath = time.Minute
	description, diagnosis := describeExecutorFailure(classifier, pod)
	followsOutOfMemory := e.LastFailureDiagnosis != nil && e.LastFailureDiagnosis.Exhausted != "" &&
		e.LastFailureTime != nil && now.Sub(e.LastFailureTime.Time) < maxAftermath
	e.RecentFailures = e.recentFailuresAt(now) + 1
	if diagnosis != nil || !followsOutOfMemory {
		e.LastFailure, e.LastFailureDiagnosis, e.LastFailureTime = description, diagnosis, timers.Timestamp(now)
	}
}

// Recount computes the counts from the states, for a status that has no counts.
func (e *Executors) Recount() {
	e.ExecutorCounts = commonv1.ExecutorCounts{}
	e.updateCounts(nil)
}

// updateCounts counts the live executors, and adds those that have ended since the previous states.
func (e *Executors) updateCounts(previous map[string]ExecutorState) {
	e.Pending = 0
	e.Running = 0
	for name, state := range e.States {
		switch {
		case state == ExecutorPending:
			e.Pending++
		case state == ExecutorRunning:
			e.Running++
		case previous[name].hasEnded():
			// This executor has been counted already.
		case state == ExecutorFailed:
			e.Failed++
		default:
			e.Completed++
		}
	}
}

// recentFailuresAt returns RecentFailures, or 0 if the last failure is no longer recent. The stored count is not
// reset, because that would cause a write to a job in which nothing has changed.
func (e *Executors) recentFailuresAt(now time.Time) int32 {
	if e.LastFailureTime == nil || now.Sub(e.LastFailureTime.Time) >= healthyRunTime {
		return 0
	}
	return e.RecentFailures
}

// endedOldestFirst returns the names of the executors that have ended.
func (e *Executors) endedOldestFirst() []string {
	names := slices.SortedFunc(maps.Keys(e.States), compareByAge)
	return slices.DeleteFunc(names, func(name string) bool { return !e.States[name].hasEnded() })
}

// compareByAge orders the names of executor pods, oldest first. The names differ only in an increasing number at the
// end, so a shorter name is an older one.
func compareByAge(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

func sortOldestFirst(pods []*corev1.Pod) []*corev1.Pod {
	return slices.SortedFunc(slices.Values(pods), func(a, b *corev1.Pod) int { return compareByAge(a.Name, b.Name) })
}

// ObserveExecutor derives an executor's state from its Spark container. An executor that ends because its pod is
// deleted has completed, and not failed.
func ObserveExecutor(pod *corev1.Pod) ExecutorState {
	container := diagnose.SparkContainerState(pod)
	deleted := pod.DeletionTimestamp != nil

	if terminated := container.Terminated; terminated != nil {
		if terminated.ExitCode == 0 || (deleted && wasExecutorStoppedByDeletion(pod, terminated)) {
			return ExecutorCompleted
		}
		return ExecutorFailed
	}

	switch {
	case pod.Status.Phase == corev1.PodSucceeded, pod.Status.Phase == corev1.PodFailed && deleted:
		return ExecutorCompleted
	case pod.Status.Phase == corev1.PodFailed:
		return ExecutorFailed
	case container.Running != nil:
		return ExecutorRunning
	default:
		return ExecutorPending
	}
}

// wasExecutorStoppedByDeletion reports whether a deleted executor's error is due to the deletion. That need not be a
// signal: an executor that is deleted while it starts finds its driver gone, and exits with an error.
func wasExecutorStoppedByDeletion(pod *corev1.Pod, terminated *corev1.ContainerStateTerminated) bool {
	if terminated.Reason == reasonOOMKilled {
		return false
	}
	return wasKilledBySignal(terminated) || wasEndedByDeletion(pod, terminated, nil)
}

// CountReadyExecutors counts the executors that are running and ready.
func CountReadyExecutors(pods []*corev1.Pod) int32 {
	var ready int32
	for _, pod := range pods {
		if ObserveExecutor(pod) == ExecutorRunning && isPodReady(pod) {
			ready++
		}
	}
	return ready
}

// describeExecutorFailure says how an executor has failed. The diagnosis is nil unless the pod shows the cause.
func describeExecutorFailure(classifier *diagnose.Classifier, pod *corev1.Pod) (string, *commonv1.Diagnosis) {
	initContainer := diagnose.BlockingInitContainer(pod)
	if initContainer != nil && initContainer.State.Terminated != nil {
		return fmt.Sprintf("%s failed, as its init container %s exited with %d",
			pod.Name, initContainer.Name, initContainer.State.Terminated.ExitCode), nil
	}

	terminated := diagnose.SparkContainerState(pod).Terminated
	if terminated == nil || pod.Status.Reason != "" {
		description := messages.Shorten(pod.Name+" failed"+podStatusSuffix(pod), messages.MaxQuoteLength)
		return description, classifier.ExplainPodMessage(diagnose.Worker, pod.Status.Message)
	}
	description := fmt.Sprintf("%s failed with exit code %d (%s)", pod.Name, terminated.ExitCode, terminated.Reason)
	if terminated.Reason == reasonOOMKilled {
		return description, classifier.ExplainOOMKill(diagnose.Worker)
	}
	return description, classifier.ExplainExitCode(terminated.ExitCode)
}

// ExecutorProblem returns what keeps a running job from getting its executors, if anything does. previous is the
// problem that the status shows now. requeueAfter is the time after which the unchanged pods could give another
// result, or zero.
func ExecutorProblem(
	previous diagnose.Problem, executors Executors, pods []*corev1.Pod, observed diagnose.PodContext,
) (problem diagnose.Problem, requeueAfter time.Duration) {
	// A single failure is no problem, because Spark replaces the executor.
	if executors.recentFailuresAt(observed.Now) > 1 {
		untilForgotten := executors.LastFailureTime.Add(healthyRunTime).Sub(observed.Now)
		message := fmt.Sprintf("%d executors have failed recently; the last one, %s",
			executors.RecentFailures, executors.LastFailure)
		if diagnosis := executors.LastFailureDiagnosis; diagnosis != nil {
			message += ". " + diagnose.Describe(diagnosis)
		}
		return diagnose.Problem{Reason: reasons.ExecutorsFailing, Message: message}, earlierRequeue(0, untilForgotten)
	}

	for _, pod := range sortOldestFirst(pods) {
		if ObserveExecutor(pod) != ExecutorPending || pod.DeletionTimestamp != nil {
			continue
		}
		untilStuck := diagnose.TimeUntilStuck(pod, observed.Now)
		if untilStuck == 0 {
			untilStuck = fallbackRequeueAfter
		}
		requeueAfter = earlierRequeue(requeueAfter, untilStuck)

		if reason, details := diagnose.ExplainPending(pod, observed); reason != "" {
			message := "the executor " + pod.Name + " " + details
			message = diagnose.StableMessage(previous.Reason, previous.Message, reason, message)
			return diagnose.Problem{Reason: reason, Message: message}, requeueAfter
		}
	}
	return diagnose.Problem{}, requeueAfter
}

// ExecutorRejectionProblem returns the problem of a running job whose executor pod the API server has rejected in a dry
// run. It returns no problem for an error that says nothing about the executor, such as a timeout.
func ExecutorRejectionProblem(classifier *diagnose.Classifier, err error) diagnose.Problem {
	details := err.Error()
	if _, cause, isForbidden := strings.Cut(details, " is forbidden: "); isForbidden {
		details = cause
	}

	switch reason, _ := diagnose.ClassifyAPIError(err); reason {
	case reasons.QuotaExceeded:
		return ExecutorRefusalProblem(classifier, diagnose.Problem{Reason: reason, Message: details})
	case reasons.AdmissionDenied, reasons.InvalidSpec, reasons.MissingReference:
		return ExecutorRefusalProblem(classifier, diagnose.Problem{Reason: reasons.AdmissionDenied, Message: details})
	default:
		return diagnose.Problem{}
	}
}

// ExecutorRefusalProblem words the API server's refusal of an executor for the status, and adds the remedy if a rule
// knows one.
func ExecutorRefusalProblem(classifier *diagnose.Classifier, refusal diagnose.Problem) diagnose.Problem {
	message := "the cluster refuses the job's executors: " + refusal.Message
	if refusal.Reason == reasons.QuotaExceeded {
		message = "the driver cannot create all its executors: " + refusal.Message
	}
	if advice := classifier.ExplainPodMessage(diagnose.Worker, refusal.Message); advice != nil {
		message += ". " + strings.TrimSuffix(advice.Remedy, ".")
	}
	return diagnose.Problem{Reason: refusal.Reason, Message: message}
}
