// Package conditions builds the list of conditions in a resource's status.
package conditions

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/timers"
)

// Builder builds a status's conditions from scratch. A condition keeps its lastTransitionTime as long as its status is
// the same as in Previous.
type Builder struct {
	// Previous holds the conditions that are stored in the status.
	Previous []metav1.Condition
	// Items holds the conditions that have been added.
	Items []metav1.Condition
	// Generation becomes the observedGeneration of each condition.
	Generation int64
	// Now becomes the lastTransitionTime of each condition that is new or has changed its status.
	Now time.Time
}

// Add appends a condition to Items, with its message shortened to messages.MaxLength.
func (b *Builder) Add(conditionType string, status metav1.ConditionStatus, reason, message string) {
	transitionTime := *timers.Timestamp(b.Now)
	if previous := meta.FindStatusCondition(b.Previous, conditionType); previous != nil && previous.Status == status {
		transitionTime = previous.LastTransitionTime
	}
	b.Items = append(b.Items, metav1.Condition{
		Type:               conditionType,
		Status:             status,
		Reason:             reason,
		Message:            messages.Shorten(message, messages.MaxLength),
		ObservedGeneration: b.Generation,
		LastTransitionTime: transitionTime,
	})
}
