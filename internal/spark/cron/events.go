package cron

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

// The reasons of a schedule's events.
const (
	EventRunCreated  = "RunCreated"
	EventTickSkipped = "TickSkipped"
)

// conditionsWithEvents lists the conditions that cause an event whenever their message changes.
var conditionsWithEvents = []string{
	commonv1.ConditionStalled, commonv1.ConditionDegraded, commonv1.ConditionWaiting, commonv1.ConditionSpecWarnings,
}

// Events returns the events to record once the status after has replaced the status before.
func Events(before, after *Status) []kinds.Event {
	var events []kinds.Event
	oldTicks := ptr.Deref(before.Record, v1beta2.ScheduleRecord{})
	if oldTicks.Pending != nil && after.LastRunName == oldTicks.Pending.Name {
		events = append(events, kinds.Event{Reason: EventRunCreated, Message: "created the run " + after.LastRunName})
	}
	if after.Record.Skips > oldTicks.Skips {
		events = append(events, kinds.Event{Warning: true, Reason: EventTickSkipped, Message: after.Record.LastSkip})
	}

	for _, conditionType := range conditionsWithEvents {
		old := meta.FindStatusCondition(before.Conditions, conditionType)
		current := meta.FindStatusCondition(after.Conditions, conditionType)
		if current == nil || old != nil && old.Message == current.Message {
			continue
		}
		events = append(events, kinds.Event{
			// Replacing a run is what the user asked for.
			Warning: current.Reason != reasons.Replacing,
			Reason:  current.Reason,
			Message: current.Message,
		})
	}
	return events
}
