package kinds_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kinds"
)

func TestSummarizeConditions(t *testing.T) {
	condition := func(conditionType, status, reason string) string {
		return fmt.Sprintf(`{"type": %q, "status": %q, "reason": %q}`, conditionType, status, reason)
	}
	status := func(conditions ...string) string {
		return `{"observedGeneration": 2, "conditions": [` + strings.Join(conditions, ",") + `]}`
	}
	notReady := condition("Ready", "False", "Starting")

	for name, test := range map[string]struct {
		status     string
		wantState  kinds.State
		wantReason string
	}{
		"no status":                    {"", kinds.StateNew, ""},
		"a status that is no object":   {"7", kinds.StateNew, ""},
		"a previous operator's status": {`{"state": "RUNNING"}`, kinds.StateNotTakenOver, ""},
		"ready":                        {status(condition("Ready", "True", "Up")), kinds.StateRunning, "Up"},
		"suspended":                    {status(condition("Ready", "False", "Suspended")), kinds.StateSuspended, "Suspended"},
		"still suspending": {
			status(condition("Ready", "False", "Suspended"), condition("Reconciling", "True", "Stopping")),
			kinds.StatePending, "Stopping",
		},
		"stalled":         {status(notReady, condition("Stalled", "True", "Stuck")), kinds.StateStalled, "Stuck"},
		"an invalid edit": {status(notReady, condition("Stalled", "True", "InvalidEdit")), kinds.StatePending, "Starting"},
		"complete":        {status(notReady, condition("Complete", "True", "Done")), kinds.StateSucceeded, "Starting"},
		"failed":          {status(notReady, condition("Failed", "True", "Broken")), kinds.StateFailed, "Starting"},
	} {
		t.Run(name, func(t *testing.T) {
			object := &kinds.Object{ObjectMeta: metav1.ObjectMeta{Generation: 2}, Status: []byte(test.status)}

			got := kinds.SummarizeConditions(object)
			if got.State != test.wantState || got.Reason != test.wantReason {
				t.Errorf("got %s (%s), want %s (%s)", got.State, got.Reason, test.wantState, test.wantReason)
			}
			if wantCurrent := test.wantReason != ""; got.IsCurrent != wantCurrent {
				t.Errorf("IsCurrent is %t, want %t", got.IsCurrent, wantCurrent)
			}
		})
	}
}
