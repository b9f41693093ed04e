//go:build integration

package integration

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

// scheduleScenarios each have two ticks, an hour apart. Their points are the writes that are made for the schedule;
// their ending lists the runs that are left, and left is how many of those the status lists as completed.
var scheduleScenarios = []scenario{
	{
		name: "schedule and prune", timetable: "concurrencyPolicy: Allow", writes: 10, ending: "2", left: 1,
		play: func(t *trial) {
			t.completes(t.ticks(1).runs(1))
			t.settle("the run to be listed", func() bool { return len(t.schedule().Status.PastSuccessfulRunNames) == 1 })
			t.completes(t.ticks(2).runs(1))
		},
	},
	{
		name: "schedule and forbid", timetable: "concurrencyPolicy: Forbid, successfulRunHistoryLimit: 2", writes: 9, ending: "1 2", left: 2,
		play: func(t *trial) {
			first := t.ticks(1).runs(1)
			t.ticks(2).settle("the tick to wait", func() bool { return strings.Contains(t.schedule().Status.Reason, "Forbid") })
			t.expectNoRun()
			t.exit(first, 0)
			t.completes(t.runs(1))
		},
	},
	{
		name: "schedule and replace", timetable: "concurrencyPolicy: Replace", writes: 10, ending: "2", left: 1,
		play: func(t *trial) {
			first := t.ticks(1).runs(1)
			t.ticks(2).need("the first driver to be deleted", func() bool {
				pod := &corev1.Pod{}
				return plane.Get(t.t.Context(), client.ObjectKeyFromObject(first), pod) == nil && pod.DeletionTimestamp != nil
			})
			t.expectNoRun()
			h.Check(t.t, plane.StopPod(t.t.Context(), first))
			t.completes(t.runs(1))
		},
	},
}

// midnight is when the operators' clocks start.
var midnight = time.Now().Truncate(24 * time.Hour).Add(48 * time.Hour)

func runOfTick(number int) string {
	return fmt.Sprint("hourly-", midnight.Add(time.Duration(number)*time.Hour).UnixNano())
}

// subject is the resource that the story is about.
func (t *trial) subject() string {
	if t.timetable != "" {
		return "scheduledsparkapplications"
	}
	return "sparkapplications"
}

var isOfSchedule = regexp.MustCompile(`^(PUT scheduled|(POST|DELETE) )sparkapplications`).MatchString

func (t *trial) schedule() *schedule {
	found := &schedule{}
	h.Check(t.t, plane.Get(t.t.Context(), t.key("hourly"), found))
	return found
}

// ticks sets the clocks to a tick, whose run is then the current job.
func (t *trial) ticks(number int) *trial {
	t.t.Helper()
	tick := midnight.Add(time.Duration(number) * time.Hour)
	t.need("the tick to be next", func() bool {
		status := t.schedule().Status
		return status.NextRun != nil && status.NextRun.Time.Equal(tick) && status.Ticks.Pending == nil
	})
	t.current, t.clock = runOfTick(number), time.Until(tick)
	t.operator.ahead.Store(int64(t.clock))
	// The operator's timers go by the real clock.
	t.patch(t.schedule(), fmt.Sprintf("{metadata: {annotations: {woken: '%d'}}}", number))
	return t
}

func (t *trial) completes(driver *corev1.Pod) {
	t.t.Helper()
	t.settle("the run to be noted", func() bool { return t.schedule().Status.LastRunName == t.current })
	t.exit(driver, 0)
	t.need("the run to complete", t.isIn("COMPLETED"))
}

func (t *trial) expectNoRun() {
	t.t.Helper()
	expect(t.t, "a run beside the one before", t.job().Name, "")
}

func (t *trial) holdSchedule(test *testing.T) {
	t.clock = time.Until(midnight.Add(time.Minute))
	first := t.begin(test, func(o *operator) { withAllOfKubeflow(o); o.ahead.Store(int64(t.clock)) }, func() {
		t.create(h.RawSchedule(t.namespace, "hourly", "{schedule: '@hourly', timeZone: UTC, "+t.timetable+"}", "{driver: {annotations: {"+slowToStop+": x}}}"))
	})
	t.play(t)

	runs := []string{runOfTick(1), runOfTick(2)}
	t.need("the runs "+t.ending+" to be left", func() bool {
		var left []string
		for i, name := range runs {
			if plane.Get(test.Context(), t.key(name), &job{}) == nil {
				left = append(left, fmt.Sprint(i+1))
			}
		}
		status := t.schedule().Status
		return t.outage.Load() == nil && strings.Join(left, " ") == t.ending && len(t.pod().Finalizers) == 0 &&
			len(status.PastSuccessfulRunNames) == t.left && slices.Contains(status.PastSuccessfulRunNames, runs[1])
	})
	t.expectStruck(first)

	t.start(oneWorker)
	t.create(h.RawSchedule(t.namespace, "last", "{schedule: '@yearly'}"))
	t.awaitSchedule("last", "Scheduled")
	if writes := slices.DeleteFunc(t.operator.written(), func(w string) bool { return !isOfSchedule(w) || strings.Contains(w, "/last/") }); len(writes) > 0 {
		test.Errorf("after the end, an operator wrote %v", writes)
	}
	status := t.schedule().Status
	expect(test, "the runs that there have been", fmt.Sprint(t.Names()), fmt.Sprint(runs))
	expect(test, "the last run, the next and the skips", fmt.Sprintln(status.LastRunName, status.NextRun.Sub(midnight), status.Ticks.Skips), runs[1]+" 3h0m0s 0\n")
}
