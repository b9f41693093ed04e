package dialect

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// maxExecutorEvents limits the executor events of one status write, because a job may have thousands of executors.
const maxExecutorEvents = 10

// eventByPhase holds the event for entering each phase. Where the Kubeflow operator has such an event, the reason and
// the type are the same.
var eventByPhase = map[commonv1.Phase]kinds.Event{
	commonv1.PhaseRunning:    {Reason: "SparkDriverRunning"},
	commonv1.PhaseReplacing:  {Reason: "SparkApplicationInvalidating"},
	commonv1.PhaseRestarting: {Reason: "SparkApplicationPendingRerun", Warning: true},
	commonv1.PhaseSuspending: {Reason: "SparkApplicationSuspending", Warning: true},
	commonv1.PhaseSuspended:  {Reason: "SparkApplicationSuspended", Warning: true},
	commonv1.PhaseResuming:   {Reason: "SparkApplicationResuming", Warning: true},
	commonv1.PhaseSucceeded:  {Reason: "SparkApplicationCompleted"},
	commonv1.PhaseFailed:     {Reason: "SparkApplicationFailed", Warning: true},
}

// eventByExecutorState holds the event for an executor that enters each state. The message follows the pod's name.
var eventByExecutorState = map[lifecycle.ExecutorState]kinds.Event{
	lifecycle.ExecutorPending:   {Reason: "SparkExecutorPending", Message: " is pending"},
	lifecycle.ExecutorRunning:   {Reason: "SparkExecutorRunning", Message: " is running"},
	lifecycle.ExecutorCompleted: {Reason: "SparkExecutorCompleted", Message: " has ended"},
	lifecycle.ExecutorFailed:    {Reason: "SparkExecutorFailed", Message: " has failed", Warning: true},
}

// conditionWarnings lists the conditions that cause a warning event whenever their message changes.
var conditionWarnings = []struct {
	conditionType string
	// conditionReasons lists the reasons for which the condition causes the event.
	conditionReasons []string
	eventReason      string
}{
	{commonv1.ConditionSpecWarnings, []string{reasons.SpecWarnings}, "SparkApplicationSpecWarning"},
	{commonv1.ConditionStalled, []string{reasons.InvalidEdit}, "SparkApplicationSpecUpdateFailed"},
	{commonv1.ConditionEditPending, []string{reasons.NextAttempt, reasons.JobFinished}, "SparkApplicationEditPending"},
	{
		commonv1.ConditionPermissionsMissing,
		[]string{reasons.AccountLacksPermissions},
		"SparkApplicationPermissionsMissing",
	},
	{commonv1.ConditionAdoptionWarnings, []string{reasons.AdoptionWarnings}, "SparkApplicationAdoptionWarning"},
}

// Events returns all events for a change of a job's status. It serves the APIs that define no events of their own.
func Events(before, after JobStatus) []kinds.Event {
	return slices.Concat(
		AdvisoryEvents(before, after),
		attemptEvents(before.Record.LatestAttempt(), after.Record.LatestAttempt()),
		phaseEvents(&before.Record, &after.Record),
		executorEvents(before.Executors.States, after.Executors.States),
	)
}

// ServerEvents is Events for a Connect server. Its reasons say SparkConnect instead of SparkApplication.
func ServerEvents(before, after JobStatus) []kinds.Event {
	events := Events(before, after)
	for i := range events {
		events[i].Reason = strings.Replace(events[i].Reason, "SparkApplication", "SparkConnect", 1)
	}
	return events
}

// AdvisoryEvents returns the part of Events that reports no state transition: a takeover, an edit, a warning or a
// wait. A dialect that has its own events for state transitions adds these.
func AdvisoryEvents(before, after JobStatus) []kinds.Event {
	return slices.Concat(
		takeoverOrPartialRestartEvents(&before, &after),
		conditionEvents(before.Conditions, after.Conditions),
		driverWaitEvents(&before.Record, &after.Record),
		executorsDegradedEvents(before.Conditions, after.Conditions),
		growthEvents(before.Record.MemoryGrowth, after.Record.MemoryGrowth),
	)
}

// growthEvents returns a warning for each step of the job's growth.
func growthEvents(before, after *commonv1.MemoryGrowth) []kinds.Event {
	if after == nil || after.Message == "" || before != nil && before.Message == after.Message {
		return nil
	}
	return []kinds.Event{warningEvent("SparkApplicationMemoryGrowth", after.Message)}
}

func warningEvent(reason, message string) kinds.Event {
	return kinds.Event{Warning: true, Reason: reason, Message: message}
}

// takeoverOrPartialRestartEvents returns the event for a job that keeps running although its operator or its spec has
// changed.
func takeoverOrPartialRestartEvents(before, after *JobStatus) []kinds.Event {
	old, current := &before.Record, &after.Record
	if before.PreviousState != nil && !old.IsFinished() {
		return []kinds.Event{{Reason: "SparkApplicationAdopted", Message: "Stoker has taken the job over without a restart"}}
	}

	isEdited := old.Fingerprint != current.Fingerprint
	isSameButForPlacement := old.FingerprintWithoutPlacement != "" &&
		old.FingerprintWithoutPlacement == current.FingerprintWithoutPlacement
	if isEdited && isSameButForPlacement {
		return []kinds.Event{{
			Reason:  "SparkApplicationWebhookFieldsUpdated",
			Message: "the edit changes only where new executors are placed, so the job is not rerun and no executor moves",
		}}
	}
	return nil
}

// conditionEvents returns a warning for each of conditionWarnings that is new or has a new message.
func conditionEvents(before, after []metav1.Condition) []kinds.Event {
	var events []kinds.Event
	for _, warning := range conditionWarnings {
		current := meta.FindStatusCondition(after, warning.conditionType)
		if current == nil || !slices.Contains(warning.conditionReasons, current.Reason) {
			continue
		}
		old := meta.FindStatusCondition(before, warning.conditionType)
		if old == nil || old.Message != current.Message {
			events = append(events, warningEvent(warning.eventReason, current.Message))
		}
	}
	return events
}

// executorsDegradedEvents returns a warning if the condition ExecutorsDegraded is new or has a new reason. The message
// is not compared, because it changes with each executor.
func executorsDegradedEvents(before, after []metav1.Condition) []kinds.Event {
	old := meta.FindStatusCondition(before, commonv1.ConditionExecutorsDegraded)
	current := meta.FindStatusCondition(after, commonv1.ConditionExecutorsDegraded)
	if current == nil || old != nil && old.Reason == current.Reason {
		return nil
	}
	return []kinds.Event{warningEvent("SparkExecutorsDegraded", messages.WithCause(current.Message, current.Reason))}
}

// attemptEvents returns the events for the creation of the newest attempt's driver and for that attempt's outcome.
func attemptEvents(before, after *commonv1.Attempt) []kinds.Event {
	var events []kinds.Event
	if after.DriverUID != "" && after.DriverUID != before.DriverUID {
		events = append(events, kinds.Event{
			Reason:  "SparkApplicationSubmitted",
			Message: "created the driver pod " + after.DriverPod,
		})
	}
	if after.Number == before.Number && after.Outcome == before.Outcome {
		return events
	}

	switch {
	case after.Outcome == commonv1.OutcomeSucceeded:
		events = append(events, kinds.Event{Reason: "SparkDriverCompleted", Message: after.Message})
	case after.Outcome == commonv1.OutcomeNotSubmitted:
		events = append(events, warningEvent("SparkApplicationSubmissionFailed", after.Message))
	case after.Reason == reasons.DriverLost:
		events = append(events, warningEvent("SparkDriverNotFound", after.Message))
	case slices.Contains([]string{reasons.Evicted, reasons.Preempted, reasons.NodeLost}, after.Reason):
		events = append(events, warningEvent("SparkDriverDisrupted", after.Message))
	case after.Outcome == commonv1.OutcomeFailed:
		events = append(events, warningEvent("SparkDriverFailed", messages.WithCause(after.Message, after.Reason)))
	}
	return events
}

// driverWaitEvents returns a warning if the driver has a new reason for not starting, or if its node has become
// unreachable.
func driverWaitEvents(before, after *lifecycle.Record) []kinds.Event {
	switch {
	case after.Reason == before.Reason:
		return nil
	case isStartBlocked(after):
		return []kinds.Event{warningEvent("SparkDriverPending", after.Message)}
	case after.Reason == reasons.NodeUnreachable:
		return []kinds.Event{warningEvent("SparkDriverUnreachable", after.Message)}
	default:
		return nil
	}
}

// isStartBlocked reports whether a driver waits for anything but the steps that every start goes through.
func isStartBlocked(record *lifecycle.Record) bool {
	switch record.Phase {
	case commonv1.PhaseLaunching:
		return record.Reason != reasons.Launching && record.Reason != reasons.ServiceAccountPending
	case commonv1.PhaseStarting:
		return record.Reason != reasons.DriverPending
	default:
		return false
	}
}

// phaseEvents returns the event for entering a phase, unless driverWaitEvents reports the same change.
func phaseEvents(before, after *lifecycle.Record) []kinds.Event {
	event, hasEvent := eventByPhase[after.Phase]
	if !hasEvent || driverWaitEvents(before, after) != nil {
		return nil
	}

	// Kueue edits the spec of a job that it manages, so a new fingerprint of such a job proves no edit by the user.
	isEditedByUser := after.Fingerprint != before.Fingerprint && after.QueueFingerprint == ""
	hasFailedAgain := after.Phase == commonv1.PhaseFailed && isEditedByUser
	if after.Phase == before.Phase && !hasFailedAgain {
		return nil
	}
	event.Message = after.Message
	if after.Phase == commonv1.PhaseFailed {
		event.Message = messages.WithCause(after.Message, after.Reason)
	}
	return []kinds.Event{event}
}

// executorEvents returns an event for each executor whose state has changed, up to maxExecutorEvents. Failures come
// first, so that the limit cuts off the other events.
func executorEvents(before, after map[string]lifecycle.ExecutorState) []kinds.Event {
	var failures, others []kinds.Event
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == after[name] {
			continue
		}
		event := eventByExecutorState[after[name]]
		event.Pod = name
		event.Message = "the executor " + name + event.Message
		if event.Warning {
			failures = append(failures, event)
		} else {
			others = append(others, event)
		}
	}

	events := slices.Concat(failures, others)
	return events[:min(len(events), maxExecutorEvents)]
}

// routineStatefulReasons lists the reasons of a stateful kind's conditions whose events are not warnings.
var routineStatefulReasons = []string{reasons.Ready, reasons.RollingOut, reasons.PodsNotReady, reasons.Suspended}

// StatefulEvents returns the events for a change of the status of a StatefulKind's resource.
func StatefulEvents(before, after commonv1.ServerStatus) []kinds.Event {
	var events []kinds.Event
	for _, condition := range after.Conditions {
		if !hasConditionChanged(before.Conditions, &condition) {
			continue
		}
		// Unless the resource is suspended, the condition Reconciling says the same as a false Ready, in more detail.
		isNotReady := condition.Type == commonv1.ConditionReady && condition.Status != metav1.ConditionTrue
		if isNotReady && condition.Reason != reasons.Suspended {
			continue
		}
		events = append(events, kinds.Event{
			Warning: !slices.Contains(routineStatefulReasons, condition.Reason),
			Reason:  condition.Reason,
			Message: condition.Message,
		})
	}
	return events
}

// hasConditionChanged reports whether a condition is new or has a new reason. For SpecWarnings a new message counts
// too.
func hasConditionChanged(before []metav1.Condition, current *metav1.Condition) bool {
	old := meta.FindStatusCondition(before, current.Type)
	if old == nil || old.Reason != current.Reason {
		return true
	}
	return current.Type == commonv1.ConditionSpecWarnings && old.Message != current.Message
}
