package schedule

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

func at(text string) time.Time { return h.Must(time.Parse(time.RFC3339, text)) }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectSays(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q does not say %q", text, phrase)
		}
	}
}

func TestTicks(t *testing.T) {
	for name, c := range map[string]struct{ schedule, zone, from, want string }{
		"a zone":                {"0 9 * * *", "Asia/Kolkata", "2026-01-01T00:00:00Z", "01T03:30 02T03:30"},
		"a zone in front":       {"CRON_TZ=Asia/Tokyo 0 9 * * *", "UTC", "2026-01-01T01:00:00Z", "02T00:00 03T00:00"},
		"a word":                {"@daily", "UTC", "2026-01-01T01:00:00Z", "02T00:00 03T00:00"},
		"an interval":           {"@every 90m", "", "2026-01-01T01:00:00Z", "01T02:30 01T04:00"},
		"a time that is missed": {"30 2 * * *", "Europe/Paris", "2026-03-28T00:00:00Z", "28T01:30 29T01:00 30T00:30"},
		"two that are":          {"15,45 2 * * *", "Europe/Paris", "2026-03-29T00:00:00Z", "29T01:00 30T00:15"},
		"a time that repeats":   {"30 2 * * *", "Europe/Paris", "2026-10-24T00:00:00Z", "24T00:30 25T00:30 26T01:30"},
		"from its second pass":  {"30 1 * * *", "America/New_York", "2026-11-01T06:10:00Z", "02T06:30"},
		"hourly through that":   {"30 * * * *", "Europe/Paris", "2026-10-25T00:00:00Z", "25T00:30 25T01:30 25T02:30"},
		"a missing midnight":    {"@daily", "America/Santiago", "2026-09-05T12:00:00Z", "06T04:00 07T03:00"},
		"half an hour's change": {"10 2 * * *", "Australia/Lord_Howe", "2026-10-03T00:00:00Z", "03T15:30 04T15:10"},
	} {
		var findings finding.List
		timing, tick, got := readTiming(c.schedule, c.zone, &findings), at(c.from), []string{}
		for range strings.FieldsSeq(c.want) {
			tick = timing.next(tick)
			got = append(got, tick.UTC().Format("02T15:04"))
		}
		expect(t, name, strings.Join(got, " "), c.want)
	}
}

// world plays the API server for one schedule.
type world struct {
	object   *dialect.Object
	settings *dialect.Settings
	status   Status
	runs     []Run
	now      time.Time
	created  []string
	last     Decision
}

func newWorld(spec string) *world {
	w := &world{object: &dialect.Object{}, settings: dialect.DefaultSettings(), now: at("2026-01-01T00:00:30Z")}
	w.object.ObjectMeta = metav1.ObjectMeta{Namespace: "jobs", Name: "nightly", UID: "uid", Labels: map[string]string{"team": "data"}}
	w.settings.RunNameUnit = time.Second
	return w.edit(spec)
}

func (w *world) edit(spec string) *world {
	if !strings.Contains(spec, "template") {
		spec += ", template: " + string(h.Spec())
	}
	w.object.Spec, w.object.Generation = []byte(h.JSON("{timeZone: UTC, "+spec+"}")), w.object.Generation+1
	return w.settle()
}

func (w *world) decide() Decision {
	w.last = Decide(Read(w.settings, w.object), &w.status, w.runs, w.now)
	return w.last
}

func (w *world) create(run *dialect.Object) {
	run.CreationTimestamp = *stamp(w.now)
	w.runs, w.created = append(w.runs, Run{Object: run}), append(w.created, run.Annotations[commonv1.AnnotationTick][11:19])
}

func (w *world) delete(doomed []Run) {
	w.runs = slices.DeleteFunc(w.runs, func(r Run) bool { return slices.ContainsFunc(doomed, func(d Run) bool { return d.Name == r.Name }) })
}

// settle runs passes until one has nothing to do. Runs that are told to stop stay.
func (w *world) settle() *world {
	for {
		before, decision := w.status, w.decide()
		w.status = decision.Status
		w.delete(decision.Prune)
		if decision.Create != nil {
			w.create(decision.Create)
		} else if len(decision.Prune) == 0 && equality.Semantic.DeepEqual(before, w.status) {
			return w
		}
	}
}

func (w *world) pass(d time.Duration) *world {
	w.now = w.now.Add(d)
	return w.settle()
}

func (w *world) end(state v1beta2.State) *world {
	for i := range w.runs {
		if w.runs[i].isActive() {
			w.runs[i].State = state
		}
	}
	return w.settle()
}

func (w *world) ticks() string { return strings.Join(w.created, " ") }

func (w *world) waitsFor() string {
	if waiting := meta.FindStatusCondition(w.status.Conditions, commonv1.ConditionWaiting); waiting != nil {
		return waiting.Reason
	}
	return ""
}

const everyMinute = "schedule: '* * * * *'"

// Fault 27: an omitted policy allows, a run is named by its tick, and an interval does not drift.
func TestRunsAreNamedByTheirTickAndDoNotDrift(t *testing.T) {
	w := newWorld("schedule: '@every 1m'")
	expect(t, "the timer", w.last.Wake, time.Minute)
	w.pass(70 * time.Second).pass(55 * time.Second)
	expect(t, "ticks", w.ticks(), "00:01:30 00:02:30")
	expect(t, "last run", w.status.LastRunName, fmt.Sprint("nightly-", at("2026-01-01T00:02:30Z").Unix()))
	run := w.runs[0]
	expect(t, "labels", run.Labels["team"]+" "+run.Labels[v1beta2.LabelSchedule], "data nightly")
	expect(t, "owner", OwnerOf(run).UID, "uid")
	expect(t, "spec", string(run.Spec), h.JSON(string(h.Spec())))
}

func TestMissedTicksMakeOneRunAndAreReported(t *testing.T) {
	for _, schedule := range []string{everyMinute, "schedule: '@every 30s'", "schedule: '* 0,1,5 * * *'"} {
		w := newWorld(schedule).pass(400*24*time.Hour - 20*time.Second)
		expect(t, schedule, w.ticks(), "00:00:00")
		expectSays(t, w.status.Ticks.LastSkip, "2026-01-01T00:01:00Z", "missed")
	}
}

func TestForbidWaitsAndSaysSo(t *testing.T) {
	w := newWorld(everyMinute + ", concurrencyPolicy: Forbid").pass(time.Minute).pass(time.Minute).pass(time.Minute)
	expect(t, "what it waits for", w.waitsFor(), ReasonRunIsActive)
	expectSays(t, w.status.Reason, w.runs[0].Name)
	expect(t, "the timer", w.last.Wake, recheck)
	expect(t, "ticks", w.end(v1beta2.StateFailed).ticks(), "00:01:00 00:03:00")
	expect(t, "skips", w.status.Ticks.Skips, 1)
}

func TestReplaceStartsOnlyOnceTheOldRunHasGone(t *testing.T) {
	w := newWorld(everyMinute + ", concurrencyPolicy: Replace").pass(time.Minute)
	expect(t, "runs to stop before the next tick", len(w.last.Stop), 0)
	expect(t, "runs to stop", len(w.pass(time.Minute).last.Stop), 1)
	expect(t, "ticks meanwhile", w.ticks(), "00:01:00")
	w.delete(w.last.Stop)
	expect(t, "ticks", w.settle().ticks(), "00:01:00 00:02:00")
}

func TestTickThatHasStoppedARunStartsAnotherEvenPastItsDeadline(t *testing.T) {
	w := newWorld("schedule: '@hourly', concurrencyPolicy: Replace, startingDeadlineSeconds: 60").pass(time.Hour).pass(time.Hour).pass(5 * time.Minute)
	w.delete(w.last.Stop)
	expect(t, "ticks", w.settle().ticks(), "01:00:00 02:00:00")
}

func TestSuspendingGivesUpARunThatIsRefused(t *testing.T) {
	w := newWorld(everyMinute)
	w.now = w.now.Add(40 * time.Second)
	w.status = *Refused(new(w.decide().Status), "exceeded quota")
	expect(t, "ticks", w.edit(everyMinute+", suspend: true").ticks(), "")
	expectSays(t, w.status.Ticks.LastSkip, "suspended", "exceeded quota")
}

func TestCapHoldsBackEvenAllow(t *testing.T) {
	w := newWorld(everyMinute)
	w.settings.MostActiveRuns = 2
	expect(t, "what it waits for", w.pass(time.Minute).pass(time.Minute).pass(time.Minute).waitsFor(), ReasonTooManyRuns)
	expect(t, "ticks", w.end(v1beta2.StateCompleted).ticks(), "00:01:00 00:02:00 00:03:00")
}

func TestStartingDeadline(t *testing.T) {
	w := newWorld("schedule: '@hourly', startingDeadlineSeconds: 60, concurrencyPolicy: Replace").pass(time.Hour)
	w.pass(time.Hour + time.Minute)
	expect(t, "ticks", w.ticks(), "01:00:00")
	expect(t, "runs stopped for a tick that is skipped", len(w.last.Stop), 0)
	expectSays(t, w.status.Ticks.LastSkip, "T02:00:00Z", "startingDeadlineSeconds")

	// The operator stores a run, and is away for too long to create it.
	w.end(v1beta2.StateCompleted).now = at("2026-01-01T03:00:00Z")
	w.status = w.decide().Status
	expect(t, "ticks", w.pass(10*time.Minute).ticks(), "01:00:00")
	expect(t, "skips", w.status.Ticks.Skips, 2)
}

func TestRunThatIsRefusedGivesWayToTheNextTick(t *testing.T) {
	w := newWorld(everyMinute)
	w.now = w.now.Add(40 * time.Second)
	w.status = *Refused(new(w.decide().Status), "exceeded quota")
	w.status = w.decide().Status
	expect(t, "what it waits for", w.waitsFor(), ReasonRunRefused)
	expect(t, "ticks", w.pass(time.Minute).ticks(), "00:02:00")
	expectSays(t, w.status.Ticks.LastSkip, "exceeded quota")
}

func TestHistoryIsKeptByOutcome(t *testing.T) {
	w := newWorld(everyMinute + ", successfulRunHistoryLimit: 2, failedRunHistoryLimit: 0")
	for _, state := range []v1beta2.State{"COMPLETED", "FAILED", "COMPLETED", "COMPLETED"} {
		w.pass(time.Minute).end(state)
	}
	w.pass(time.Minute)
	expect(t, "runs", len(w.runs), 3)
	expect(t, "kept", fmt.Sprint(w.status.PastSuccessfulRunNames, w.status.PastFailedRunNames), fmt.Sprint([]string{w.runs[1].Name, w.runs[0].Name}, []string{}))
	expect(t, "runs after the limit is lowered", len(w.edit(everyMinute).runs), 2)
}

func TestSuspendAndRunNow(t *testing.T) {
	w := newWorld(everyMinute + ", suspend: true").pass(5 * time.Minute)
	expect(t, "the timer", w.last.Wake, 0)
	w.object.Annotations = map[string]string{commonv1.AnnotationRunNow: "1"}
	expect(t, "ticks", w.settle().pass(time.Second).ticks(), "00:05:30")
	expect(t, "ticks once resumed", w.edit(everyMinute).ticks(), "00:05:30 00:05:00")

	// The Kubeflow operator's users ask for a run like this, and may do so twice.
	for range 2 {
		w.status.NextRun = stamp(at("2020-01-01T00:00:00Z"))
		w.pass(time.Second)
	}
	expect(t, "runs", len(w.runs), 4)
	expect(t, "skips, since each missed tick has been followed by a run", w.status.Ticks.Skips, 0)
}

// Fault 26.
func TestEditTakesEffectAtOnceAndACorrectionRecovers(t *testing.T) {
	w := newWorld("schedule: '0 0 1 1 *'").edit(everyMinute)
	expect(t, "next run", w.status.NextRun.UTC(), at("2026-01-01T00:01:00Z"))
	w = newWorld("schedule: invalid-cron").pass(time.Hour)
	expect(t, "state", w.status.ScheduleState, v1beta2.ScheduleStateFailedValidation)
	expect(t, "ticks", w.edit(everyMinute).pass(time.Minute).ticks(), "01:01:00")
	expect(t, "state", w.status.ScheduleState, v1beta2.ScheduleStateScheduled)
	expect(t, "stalled", meta.FindStatusCondition(w.status.Conditions, commonv1.ConditionStalled), nil)
}

func TestBadSpecIsRefusedByNameAndDeletesNothing(t *testing.T) {
	for spec, field := range map[string]string{
		"schedule: ''": "spec.schedule", "schedule: 'TZ=UTC'": "spec.schedule", "schedule: 'TZ=UTC TZ=x'": "spec.schedule",
		"schedule: '0 0 30 2 *'": "never", "schedule: '@every 0s'": "spec.schedule", "schedule: '* * * * * *'": "spec.schedule",
		"schedule: 'TZ=../x * * * * *'": "time zone", "schedule: 5": "spec.schedule",
		everyMinute + ", concurrencyPolicy: forbid":           "spec.concurrencyPolicy",
		everyMinute + ", failedRunHistoryLimit: -1":           "spec.failedRunHistoryLimit",
		everyMinute + ", successfulRunHistoryLimit: -1":       "spec.successfulRunHistoryLimit",
		everyMinute + ", startingDeadlineSeconds: 0":          "spec.startingDeadlineSeconds",
		everyMinute + ", template: {driver: {memory: lots}}":  "spec.template.driver.memory",
		everyMinute + ", template: {driver: {cores: plenty}}": "spec.template.driver.cores",
	} {
		w := newWorld(everyMinute + ", successfulRunHistoryLimit: 5")
		w.pass(time.Minute).pass(time.Minute).end(v1beta2.StateCompleted).edit(spec).pass(time.Hour)
		expectSays(t, w.status.Reason, field)
		expect(t, spec+": runs", len(w.runs), 2)
	}
}

// Fault 25.
func TestNamesOfRunsFitAndDiffer(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{strings.Repeat("n", 43), strings.Repeat("n", 45), strings.Repeat("n", 63), strings.Repeat("n", 62) + "m", "a.b"} {
		w := newWorld("schedule: '@every 10s'")
		for _, unit := range []time.Duration{time.Nanosecond, time.Minute, time.Minute} {
			w.object.Name, w.settings.RunNameUnit = name, unit
			run := w.pass(10 * time.Second).status.LastRunName
			if len(run) > 63 || seen[run] || w.status.Reason != "" {
				t.Errorf("%s has the run %q: %s", name, run, w.status.Reason)
			}
			seen[run] = true
		}
	}
}

func TestTakeOverKeepsWhatIsDueAndRepeatsNothing(t *testing.T) {
	left := func(next string, runs ...Run) *world {
		w := newWorld("schedule: '@hourly'")
		w.status, w.runs, w.now = Status{NextRun: stamp(at(next)), LastRunName: "older"}, runs, at("2026-01-01T01:10:00Z")
		return w.settle()
	}
	expect(t, "a tick that fell into the gap", left("2026-01-01T01:00:00Z").ticks(), "01:00:00")
	expect(t, "one that is not due", left("2026-01-01T02:00:00Z").ticks(), "")
	expect(t, "one of an earlier schedule", left("2027-01-01T00:00:00Z").status.NextRun.UTC(), at("2026-01-01T02:00:00Z"))
	unrecorded := Run{Object: &dialect.Object{ObjectMeta: metav1.ObjectMeta{Name: "theirs", CreationTimestamp: *stamp(at("2026-01-01T01:00:01Z"))}}}
	w := left("2026-01-01T01:00:00Z", unrecorded)
	expect(t, "one whose run was created and not recorded", w.ticks()+w.status.LastRunName, "theirs")
}

// The closing list of faults: a status write that is lost starts no tick twice.
func TestTickStartsOneRunWhereverAPassIsCutShort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(everyMinute + ", successfulRunHistoryLimit: 0")
		for range rapid.IntRange(1, 40).Draw(t, "passes") {
			w.now = w.now.Add(time.Duration(rapid.SampledFrom([]int{0, 1, 29, 60, 150}).Draw(t, "seconds")) * time.Second)
			decision, steps := w.decide(), rapid.IntRange(0, 3).Draw(t, "steps")
			if steps > 0 {
				w.status = decision.Status
			}
			if steps > 1 {
				w.delete(decision.Prune)
			}
			if steps > 2 && decision.Create != nil {
				w.create(decision.Create)
				w.runs[len(w.runs)-1].State = v1beta2.StateCompleted
			}
		}
		w.pass(time.Minute)
		if !slices.IsSorted(w.created) || len(slices.Compact(slices.Clone(w.created))) != len(w.created) {
			t.Fatalf("the ticks were %v", w.created)
		}
		if last := w.created[len(w.created)-1]; last != w.now.Truncate(time.Minute).Format(time.TimeOnly) {
			t.Fatalf("at %v the last tick is %s", w.now, last)
		}
	})
}
