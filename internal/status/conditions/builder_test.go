package conditions

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/status/messages"
)

func TestTransitionTimeChangesOnlyWithTheStatus(t *testing.T) {
	earlier := time.Unix(100, 0)
	now := time.Unix(200, 0)
	previous := []metav1.Condition{
		{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Old", LastTransitionTime: metav1.NewTime(earlier)},
	}
	for name, c := range map[string]struct {
		conditionType string
		status        metav1.ConditionStatus
		want          time.Time
	}{
		"the same status": {"Ready", metav1.ConditionTrue, earlier},
		"another status":  {"Ready", metav1.ConditionFalse, now},
		"a new condition": {"Stalled", metav1.ConditionTrue, now},
	} {
		builder := Builder{Previous: previous, Generation: 7, Now: now.Add(time.Millisecond)}
		builder.Add(c.conditionType, c.status, "New", strings.Repeat("x", 2*messages.MaxLength))
		got := builder.Items[0]
		if !got.LastTransitionTime.Time.Equal(c.want) {
			t.Errorf("%s: got the time %v, want %v", name, got.LastTransitionTime, c.want)
		}
		if got.Reason != "New" || got.ObservedGeneration != 7 || len(got.Message) != messages.MaxLength {
			t.Errorf("%s: got %s, generation %d, %d bytes", name, got.Reason, got.ObservedGeneration, len(got.Message))
		}
	}
}
