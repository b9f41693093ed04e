package cron

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

func TestEvents(t *testing.T) {
	idle := Status{Record: &v1beta2.ScheduleRecord{}}
	pending := Status{Record: &v1beta2.ScheduleRecord{Pending: &v1beta2.PendingRun{Name: "nightly-1"}}}
	waitingFor := func(reason string) Status {
		condition := metav1.Condition{Type: commonv1.ConditionWaiting, Reason: reason, Message: "waits"}
		return Status{Record: &v1beta2.ScheduleRecord{}, Conditions: []metav1.Condition{condition}}
	}

	for name, tc := range map[string]struct {
		before, after Status
		want          []kinds.Event
	}{
		"a new schedule":         {Status{}, idle, nil},
		"a run is still pending": {pending, pending, nil},
		"a run is created": {
			pending,
			Status{Record: &v1beta2.ScheduleRecord{}, LastRunName: "nightly-1"},
			[]kinds.Event{{Reason: EventRunCreated, Message: "created the run nightly-1"}},
		},
		"a tick is skipped": {
			pending,
			Status{Record: &v1beta2.ScheduleRecord{Skips: 1, LastSkip: "why"}},
			[]kinds.Event{{Warning: true, Reason: EventTickSkipped, Message: "why"}},
		},
		"a wait begins": {
			idle,
			waitingFor(reasons.RunIsActive),
			[]kinds.Event{{Warning: true, Reason: reasons.RunIsActive, Message: "waits"}},
		},
		"a wait continues": {waitingFor(reasons.RunIsActive), waitingFor(reasons.RunIsActive), nil},
		"a replacement is no warning": {
			idle, waitingFor(reasons.Replacing), []kinds.Event{{Reason: reasons.Replacing, Message: "waits"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := Events(&tc.before, &tc.after); !slices.Equal(got, tc.want) {
				t.Errorf("got %v, want %v", got, tc.want)
			}
		})
	}
}
