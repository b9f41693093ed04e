package schedule

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
)

// The reasons of a schedule's events.
const (
	EventRunCreated  = "RunCreated"
	EventTickSkipped = "TickSkipped"
)

// Events returns what to announce once after has been stored in place of before.
func Events(before, after *Status) (events []dialect.Event) {
	was, is := ptr.Deref(before.Ticks, v1beta2.Ticks{}), after.Ticks
	if was.Pending != nil && after.LastRunName == was.Pending.Name {
		events = append(events, dialect.Event{Reason: EventRunCreated, Message: "created the run " + after.LastRunName})
	}
	if is.Skips > was.Skips {
		events = append(events, dialect.Event{Warning: true, Reason: EventTickSkipped, Message: is.LastSkip})
	}
	for _, kind := range []string{commonv1.ConditionStalled, commonv1.ConditionWaiting, commonv1.ConditionSpecWarnings} {
		old, condition := meta.FindStatusCondition(before.Conditions, kind), meta.FindStatusCondition(after.Conditions, kind)
		if condition != nil && (old == nil || old.Message != condition.Message) {
			events = append(events, dialect.Event{Warning: condition.Reason != ReasonReplacing, Reason: condition.Reason, Message: condition.Message})
		}
	}
	return events
}
