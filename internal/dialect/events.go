package dialect

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
)

// maxExecutorEvents bounds the events of one status write, so that a job with thousands of executors floods nobody.
const maxExecutorEvents = 10

// phaseEvents holds what entering a phase announces. The reasons and types are Kubeflow's, where it has one.
var phaseEvents = map[commonv1.Phase]Event{
	commonv1.PhaseRunning:    {Reason: "SparkDriverRunning"},
	commonv1.PhaseReplacing:  {Reason: "SparkApplicationInvalidating"},
	commonv1.PhaseRestarting: {Reason: "SparkApplicationPendingRerun", Warning: true},
	commonv1.PhaseSuspending: {Reason: "SparkApplicationSuspending", Warning: true},
	commonv1.PhaseSuspended:  {Reason: "SparkApplicationSuspended", Warning: true},
	commonv1.PhaseResuming:   {Reason: "SparkApplicationResuming", Warning: true},
	commonv1.PhaseSucceeded:  {Reason: "SparkApplicationCompleted"},
	commonv1.PhaseFailed:     {Reason: "SparkApplicationFailed", Warning: true},
}

var executorEvents = map[lifecycle.ExecutorState]Event{
	lifecycle.ExecutorPending:   {Reason: "SparkExecutorPending", Message: " is pending"},
	lifecycle.ExecutorRunning:   {Reason: "SparkExecutorRunning", Message: " is running"},
	lifecycle.ExecutorCompleted: {Reason: "SparkExecutorCompleted", Message: " has ended"},
	lifecycle.ExecutorFailed:    {Reason: "SparkExecutorFailed", Message: " has failed", Warning: true},
}

// specEvents tell of a job that goes on under a new operator, or under a new spec.
func specEvents(before, after *Report) []Event {
	was, is := &before.Record, &after.Record
	switch {
	case before.Legacy != nil && !was.IsFinished():
		return []Event{{Reason: "SparkApplicationAdopted", Message: "Stoker has taken the job over as it stood"}}
	case was.Fingerprint != is.Fingerprint && was.CoreFingerprint != "" && was.CoreFingerprint == is.CoreFingerprint:
		return []Event{{
			Reason: "SparkApplicationWebhookFieldsUpdated", Message: "the edit only places executors, so nothing is rerun and those that exist stay where they are",
		}}
	}
	return nil
}

// Events returns all that there is to announce of a job whose API has no events of its own.
func Events(before, after Report) []Event {
	return slices.Concat(
		NoteEvents(before, after),
		attemptEvents(&before.Record, &after.Record),
		phaseEvent(&before.Record, &after.Record),
		changedExecutors(before.Executors.States, after.Executors.States),
	)
}

// ServerEvents is Events for a Connect server.
func ServerEvents(before, after Report) []Event {
	all := Events(before, after)
	for i := range all {
		all[i].Reason = strings.Replace(all[i].Reason, "SparkApplication", "SparkConnect", 1)
	}
	return all
}

// NoteEvents returns those of them that tell of no change of state.
func NoteEvents(before, after Report) []Event {
	return slices.Concat(
		specEvents(&before, &after),
		conditionEvent(before, after, commonv1.ConditionSpecWarnings, "SparkApplicationSpecWarning", lifecycle.ReasonSpecWarnings),
		conditionEvent(before, after, commonv1.ConditionStalled, "SparkApplicationSpecUpdateFailed", lifecycle.ReasonInvalidEdit),
		conditionEvent(before, after, commonv1.ConditionEditPending, "SparkApplicationEditPending", lifecycle.ReasonNextAttempt, lifecycle.ReasonJobFinished),
		conditionEvent(before, after, commonv1.ConditionPermissionsMissing, "SparkApplicationPermissionsMissing", lifecycle.ReasonAccountLacksPermissions),
		waitEvent(&before.Record, &after.Record),
		executorTroubleEvent(before, after),
	)
}

func conditionEvent(before, after Report, kind, event string, reasons ...string) []Event {
	was, is := meta.FindStatusCondition(before.Conditions, kind), meta.FindStatusCondition(after.Conditions, kind)
	if is == nil || !slices.Contains(reasons, is.Reason) || was != nil && was.Message == is.Message {
		return nil
	}
	return []Event{{Warning: true, Reason: event, Message: is.Message}}
}

// executorTroubleEvent goes by the reason, since the message changes with each executor.
func executorTroubleEvent(before, after Report) []Event {
	const kind = commonv1.ConditionExecutorsDegraded
	was, is := meta.FindStatusCondition(before.Conditions, kind), meta.FindStatusCondition(after.Conditions, kind)
	if is == nil || was != nil && was.Reason == is.Reason {
		return nil
	}
	return []Event{{Warning: true, Reason: "SparkExecutorsDegraded", Message: is.Message}}
}

func attemptEvents(before, after *lifecycle.Record) []Event {
	var events []Event
	was, is := before.Newest(), after.Newest()
	if is.DriverUID != "" && is.DriverUID != was.DriverUID {
		events = append(events, Event{Reason: "SparkApplicationSubmitted", Message: "created the driver pod " + is.DriverPod})
	}
	if is.Number == was.Number && is.Outcome == was.Outcome {
		return events
	}
	switch {
	case is.Outcome == commonv1.OutcomeSucceeded:
		events = append(events, Event{Reason: "SparkDriverCompleted", Message: is.Message})
	case is.Outcome == commonv1.OutcomeNotSubmitted:
		events = append(events, Event{Warning: true, Reason: "SparkApplicationSubmissionFailed", Message: is.Message})
	case is.Reason == lifecycle.ReasonDriverLost:
		events = append(events, Event{Warning: true, Reason: "SparkDriverNotFound", Message: is.Message})
	case slices.Contains([]string{lifecycle.ReasonEvicted, lifecycle.ReasonPreempted, lifecycle.ReasonNodeLost}, is.Reason):
		events = append(events, Event{Warning: true, Reason: "SparkDriverDisrupted", Message: is.Message})
	case is.Outcome == commonv1.OutcomeFailed:
		events = append(events, Event{Warning: true, Reason: "SparkDriverFailed", Message: is.Message})
	}
	return events
}

func waitEvent(before, after *lifecycle.Record) []Event {
	waits := after.Phase == commonv1.PhaseLaunching && after.Reason != lifecycle.ReasonLaunching ||
		after.Phase == commonv1.PhaseStarting && after.Reason != lifecycle.ReasonDriverPending
	if waits && after.Reason != before.Reason {
		return []Event{{Warning: true, Reason: "SparkDriverPending", Message: after.Message}}
	}
	if after.Reason == lifecycle.ReasonNodeUnreachable && before.Reason != after.Reason {
		return []Event{{Warning: true, Reason: "SparkDriverUnreachable", Message: after.Message}}
	}
	return nil
}

func phaseEvent(before, after *lifecycle.Record) []Event {
	event, announced := phaseEvents[after.Phase]
	failedAnew := after.Phase == commonv1.PhaseFailed && after.Fingerprint != before.Fingerprint
	if !announced || after.Phase == before.Phase && !failedAnew || waitEvent(before, after) != nil {
		return nil
	}
	event.Message = after.Message
	return []Event{event}
}

// changedExecutors puts failures first, since those are the ones that must not fall under the cap.
func changedExecutors(before, after map[string]lifecycle.ExecutorState) []Event {
	var failures, others []Event
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == after[name] {
			continue
		}
		event := executorEvents[after[name]]
		event.Pod, event.Message = name, "the executor "+name+event.Message
		if event.Warning {
			failures = append(failures, event)
		} else {
			others = append(others, event)
		}
	}
	return slices.Concat(failures, others)[:min(len(failures)+len(others), maxExecutorEvents)]
}
