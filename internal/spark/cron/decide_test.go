package cron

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
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

func parseTime(text string) time.Time { return h.Must(time.Parse(time.RFC3339, text)) }

func TestTicks(t *testing.T) {
	for name, tc := range map[string]struct{ schedule, zone, from, want string }{
		"a zone":                    {"0 9 * * *", "Asia/Kolkata", "2026-01-01T00:00:00Z", "01T03:30 02T03:30"},
		"a word":                    {"@daily", "UTC", "2026-01-01T01:00:00Z", "02T00:00 03T00:00"},
		"an interval":               {"@every 90m", "", "2026-01-01T01:00:00Z", "01T02:30 01T04:00"},
		"a zone in front":           {"CRON_TZ=Asia/Tokyo 0 9 * * *", "UTC", "2026-01-01T01:00:00Z", "02T00:00 03T00:00"},
		"a missing midnight":        {"@daily", "America/Santiago", "2026-09-05T12:00:00Z", "06T04:00 07T03:00"},
		"a time that repeats":       {"30 2 * * *", "Europe/Paris", "2026-10-24T00:00:00Z", "24T00:30 25T00:30 26T01:30"},
		"a time that is missed":     {"30 2 * * *", "Europe/Paris", "2026-03-28T00:00:00Z", "28T01:30 29T01:00 30T00:30"},
		"half an hour's change":     {"10 2 * * *", "Australia/Lord_Howe", "2026-10-03T00:00:00Z", "03T15:30 04T15:10"},
		"during the repeated hour":  {"30 1 * * *", "America/New_York", "2026-11-01T06:10:00Z", "02T06:30"},
		"two times that are missed": {"15,45 2 * * *", "Europe/Paris", "2026-03-29T00:00:00Z", "29T01:00 30T00:15"},

		"hourly through a repeated hour": {
			"30 * * * *", "Europe/Paris", "2026-10-25T00:00:00Z", "25T00:30 25T01:30 25T02:30",
		},
	} {
		var findings finding.List
		timing, tick, got := parseTiming(tc.schedule, tc.zone, &findings), parseTime(tc.from), []string{}
		for range strings.FieldsSeq(tc.want) {
			tick = timing.next(tick)
			got = append(got, tick.UTC().Format("02T15:04"))
		}
		h.Expect(t, name, strings.Join(got, " "), tc.want)
	}
}

// simulation plays the API server for one schedule.
type simulation struct {
	object   *kinds.Object
	settings *kinds.Settings
	status   Status
	runs     []Run
	now      time.Time
	created  []string
	last     Decision
}

func newSimulation(spec string) *simulation {
	s := &simulation{object: &kinds.Object{}, settings: kinds.DefaultSettings(), now: parseTime("2026-01-01T00:00:30Z")}
	s.object.ObjectMeta = metav1.ObjectMeta{
		Namespace: "jobs",
		Name:      "nightly",
		UID:       "uid",
		Labels:    map[string]string{"team": "data"},
	}
	s.settings.RunNameUnit = time.Second
	return s.edit(spec)
}

func (s *simulation) edit(spec string) *simulation {
	if !strings.Contains(spec, "template") {
		spec += ", template: " + string(h.Spec())
	}
	s.object.Spec, s.object.Generation = []byte(h.JSON("{timeZone: UTC, "+spec+"}")), s.object.Generation+1
	return s.settle()
}

func (s *simulation) decide() Decision {
	s.last = Decide(NewPlan(s.settings, s.object), &s.status, s.runs, s.now)
	return s.last
}

func (s *simulation) create(run *kinds.Object) {
	run.CreationTimestamp = *statusTime(s.now)
	s.runs, s.created = append(
		s.runs,
		Run{Object: run},
	), append(
		s.created,
		run.Annotations[commonv1.AnnotationScheduledTime][11:19],
	)
}

func (s *simulation) delete(deleted []Run) {
	s.runs = slices.DeleteFunc(
		s.runs,
		func(r Run) bool { return slices.ContainsFunc(deleted, func(d Run) bool { return d.Name == r.Name }) },
	)
}

// settle reconciles the schedule until there is nothing to do. It does not delete the runs in Decision.Stop.
func (s *simulation) settle() *simulation {
	for {
		before, decision := s.status, s.decide()
		s.status = decision.Status
		s.delete(decision.Prune)
		if decision.Create != nil {
			s.create(decision.Create)
		} else if len(decision.Prune) == 0 && equality.Semantic.DeepEqual(before, s.status) {
			return s
		}
	}
}

func (s *simulation) advance(d time.Duration) *simulation {
	s.now = s.now.Add(d)
	return s.settle()
}

func (s *simulation) finishRuns(state v1beta2.State) *simulation {
	for i := range s.runs {
		if s.runs[i].isActive() {
			s.runs[i].State = state
		}
	}
	return s.settle()
}

func (s *simulation) ticks() string { return strings.Join(s.created, " ") }

func (s *simulation) waitsFor() string {
	if waiting := meta.FindStatusCondition(s.status.Conditions, commonv1.ConditionWaiting); waiting != nil {
		return waiting.Reason
	}
	return ""
}

const everyMinute = "schedule: '* * * * *'"

// Without a concurrencyPolicy, runs may overlap.
func TestRunsAreNamedByTheirTickAndDoNotDrift(t *testing.T) {
	s := newSimulation("schedule: '@every 1m'")
	h.Expect(t, "the timer", s.last.RequeueAfter, time.Minute)
	s.advance(70 * time.Second).advance(55 * time.Second)
	h.Expect(t, "ticks", s.ticks(), "00:01:30 00:02:30")
	h.Expect(t, "last run", s.status.LastRunName, fmt.Sprint("nightly-", parseTime("2026-01-01T00:02:30Z").Unix()))
	run := s.runs[0]
	h.Expect(t, "labels", run.Labels["team"]+" "+run.Labels[v1beta2.LabelSchedule], "data nightly")
	h.Expect(t, "owner", OwnerOf(run).UID, "uid")
	h.Expect(t, "spec", string(run.Spec), h.JSON(string(h.Spec())))
}

func TestMissedTicksMakeOneRunAndAreReported(t *testing.T) {
	for _, schedule := range []string{everyMinute, "schedule: '@every 30s'", "schedule: '* 0,1,5 * * *'"} {
		s := newSimulation(schedule).advance(400*24*time.Hour - 20*time.Second)
		h.Expect(t, schedule, s.ticks(), "00:00:00")
		h.ExpectPhrases(t, s.status.Record.LastSkip, "2026-01-01T00:01:00Z", "missed")
	}
}

func TestForbidWaitsForTheActiveRun(t *testing.T) {
	s := newSimulation(
		everyMinute + ", concurrencyPolicy: Forbid",
	).advance(time.Minute).advance(time.Minute).advance(
		time.Minute,
	)
	h.Expect(t, "what it waits for", s.waitsFor(), reasons.RunIsActive)
	h.ExpectPhrases(t, s.status.Reason, s.runs[0].Name)
	h.Expect(t, "the timer", s.last.RequeueAfter, pollInterval)
	h.Expect(t, "ticks", s.finishRuns(v1beta2.StateFailed).ticks(), "00:01:00 00:03:00")
	h.Expect(t, "skips", s.status.Record.Skips, 1)
}

func TestReplaceStartsOnlyOnceTheOldRunHasGone(t *testing.T) {
	s := newSimulation(everyMinute + ", concurrencyPolicy: Replace").advance(time.Minute)
	h.Expect(t, "runs to stop before the next tick", len(s.last.Stop), 0)
	h.Expect(t, "runs to stop", len(s.advance(time.Minute).last.Stop), 1)
	h.Expect(t, "ticks meanwhile", s.ticks(), "00:01:00")
	s.delete(s.last.Stop)
	h.Expect(t, "ticks", s.settle().ticks(), "00:01:00 00:02:00")
}

func TestTickThatHasStoppedARunStartsAnotherEvenPastItsDeadline(t *testing.T) {
	s := newSimulation(
		"schedule: '@hourly', concurrencyPolicy: Replace, startingDeadlineSeconds: 60",
	).advance(time.Hour).advance(time.Hour).advance(
		5 * time.Minute,
	)
	s.delete(s.last.Stop)
	h.Expect(t, "ticks", s.settle().ticks(), "01:00:00 02:00:00")
}

func TestSuspendingGivesUpARunThatIsRefused(t *testing.T) {
	s := newSimulation(everyMinute)
	s.now = s.now.Add(40 * time.Second)
	s.status = *WithRefusal(new(s.decide().Status), "exceeded quota")
	h.Expect(t, "ticks", s.edit(everyMinute+", suspend: true").ticks(), "")
	h.ExpectPhrases(t, s.status.Record.LastSkip, "suspended", "exceeded quota")
}

func TestMaxActiveRunsAppliesUnderAllow(t *testing.T) {
	s := newSimulation(everyMinute)
	s.settings.MaxActiveRuns = 2
	h.Expect(
		t,
		"what it waits for",
		s.advance(time.Minute).advance(time.Minute).advance(time.Minute).waitsFor(),
		reasons.TooManyRuns,
	)
	h.Expect(t, "ticks", s.finishRuns(v1beta2.StateCompleted).ticks(), "00:01:00 00:02:00 00:03:00")
}

func TestStartingDeadline(t *testing.T) {
	s := newSimulation("schedule: '@hourly', startingDeadlineSeconds: 60, concurrencyPolicy: Replace").advance(time.Hour)
	s.advance(time.Hour + time.Minute)
	h.Expect(t, "ticks", s.ticks(), "01:00:00")
	h.Expect(t, "runs stopped for a tick that is skipped", len(s.last.Stop), 0)
	h.ExpectPhrases(t, s.status.Record.LastSkip, "T02:00:00Z", "startingDeadlineSeconds")

	// The operator stores a run, and is away for too long to create it.
	s.finishRuns(v1beta2.StateCompleted).now = parseTime("2026-01-01T03:00:00Z")
	s.status = s.decide().Status
	h.Expect(t, "ticks", s.advance(10*time.Minute).ticks(), "01:00:00")
	h.Expect(t, "skips", s.status.Record.Skips, 2)
}

func TestRefusedRunIsSkippedAtTheNextTick(t *testing.T) {
	s := newSimulation(everyMinute)
	s.now = s.now.Add(40 * time.Second)
	s.status = *WithRefusal(new(s.decide().Status), "exceeded quota")
	s.status = s.decide().Status
	h.Expect(t, "what it waits for", s.waitsFor(), reasons.RunRefused)
	h.Expect(t, "ticks", s.advance(time.Minute).ticks(), "00:02:00")
	h.ExpectPhrases(t, s.status.Record.LastSkip, "exceeded quota")
}

func TestHistoryIsKeptByOutcome(t *testing.T) {
	s := newSimulation(everyMinute + ", successfulRunHistoryLimit: 2, failedRunHistoryLimit: 0")
	for _, state := range []v1beta2.State{"COMPLETED", "FAILED", "COMPLETED", "COMPLETED"} {
		s.advance(time.Minute).finishRuns(state)
	}
	s.advance(time.Minute)
	h.Expect(t, "runs", len(s.runs), 3)
	h.Expect(
		t,
		"kept",
		fmt.Sprint(s.status.PastSuccessfulRunNames, s.status.PastFailedRunNames),
		fmt.Sprint([]string{s.runs[1].Name, s.runs[0].Name}, []string{}),
	)
	h.Expect(t, "runs after the limit is lowered", len(s.edit(everyMinute).runs), 2)
}

func TestSuspendAndRunNow(t *testing.T) {
	s := newSimulation(everyMinute + ", suspend: true").advance(5 * time.Minute)
	h.Expect(t, "the timer", s.last.RequeueAfter, 0)
	s.object.Annotations = map[string]string{commonv1.AnnotationRunNow: "1"}
	h.Expect(t, "ticks", s.settle().advance(time.Second).ticks(), "00:05:30")
	h.Expect(t, "ticks once resumed", s.edit(everyMinute).ticks(), "00:05:30 00:05:00")

	// The Kubeflow operator's users ask for a run like this, and may do so twice.
	for range 2 {
		s.status.NextRun = statusTime(parseTime("2020-01-01T00:00:00Z"))
		s.advance(time.Second)
	}
	h.Expect(t, "runs", len(s.runs), 4)
	h.Expect(t, "skips, since each missed tick has been followed by a run", s.status.Record.Skips, 0)
}

func TestEditTakesEffectAtOnceAndACorrectionRecovers(t *testing.T) {
	s := newSimulation("schedule: '0 0 1 1 *'").edit(everyMinute)
	h.Expect(t, "next run", s.status.NextRun.UTC(), parseTime("2026-01-01T00:01:00Z"))
	s = newSimulation("schedule: invalid-cron").advance(time.Hour)
	h.Expect(t, "state", s.status.ScheduleState, v1beta2.ScheduleStateFailedValidation)
	h.Expect(t, "ticks", s.edit(everyMinute).advance(time.Minute).ticks(), "01:01:00")
	h.Expect(t, "state", s.status.ScheduleState, v1beta2.ScheduleStateScheduled)
	h.Expect(t, "stalled", meta.FindStatusCondition(s.status.Conditions, commonv1.ConditionStalled), nil)
}

func TestBadSpecIsRefusedByNameAndDeletesNothing(t *testing.T) {
	for spec, field := range map[string]string{
		"schedule: ''":                                        "spec.schedule",
		"schedule: 'TZ=UTC'":                                  "spec.schedule",
		"schedule: 'TZ=UTC TZ=x'":                             "spec.schedule",
		"schedule: '0 0 30 2 *'":                              "never",
		"schedule: '@every 0s'":                               "spec.schedule",
		"schedule: '* * * * * *'":                             "spec.schedule",
		"schedule: 'TZ=../x * * * * *'":                       "time zone",
		"schedule: 5":                                         "spec.schedule",
		everyMinute + ", concurrencyPolicy: forbid":           "spec.concurrencyPolicy",
		everyMinute + ", failedRunHistoryLimit: -1":           "spec.failedRunHistoryLimit",
		everyMinute + ", successfulRunHistoryLimit: -1":       "spec.successfulRunHistoryLimit",
		everyMinute + ", startingDeadlineSeconds: 0":          "spec.startingDeadlineSeconds",
		everyMinute + ", template: {driver: {memory: lots}}":  "spec.template.driver.memory",
		everyMinute + ", template: {driver: {cores: plenty}}": "spec.template.driver.cores",
	} {
		s := newSimulation(everyMinute + ", successfulRunHistoryLimit: 5")
		s.advance(time.Minute).advance(time.Minute).finishRuns(v1beta2.StateCompleted).edit(spec).advance(time.Hour)
		h.ExpectPhrases(t, s.status.Reason, field)
		h.Expect(t, spec+": runs", len(s.runs), 2)
	}
}

func TestNamesOfRunsFitAndDiffer(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{
		strings.Repeat("n", 43),
		strings.Repeat("n", 45),
		strings.Repeat("n", 63),
		strings.Repeat("n", 62) + "m",
		"a.b",
	} {
		s := newSimulation("schedule: '@every 10s'")
		for _, unit := range []time.Duration{time.Nanosecond, time.Minute, time.Minute} {
			s.object.Name, s.settings.RunNameUnit = name, unit
			run := s.advance(10 * time.Second).status.LastRunName
			if len(run) > 63 || seen[run] || s.status.Reason != "" {
				t.Errorf("%s has the run %q: %s", name, run, s.status.Reason)
			}
			seen[run] = true
		}
	}
}

func TestTakeOverKeepsWhatIsDueAndRepeatsNothing(t *testing.T) {
	takeOver := func(next string, runs ...Run) *simulation {
		s := newSimulation("schedule: '@hourly'")
		s.status, s.runs, s.now = Status{
			NextRun:     statusTime(parseTime(next)),
			LastRunName: "older",
		}, runs, parseTime(
			"2026-01-01T01:10:00Z",
		)
		return s.settle()
	}
	h.Expect(t, "a tick that fell into the gap", takeOver("2026-01-01T01:00:00Z").ticks(), "01:00:00")
	h.Expect(t, "one that is not due", takeOver("2026-01-01T02:00:00Z").ticks(), "")
	h.Expect(
		t,
		"one of an earlier schedule",
		takeOver("2027-01-01T00:00:00Z").status.NextRun.UTC(),
		parseTime("2026-01-01T02:00:00Z"),
	)
	unrecorded := Run{
		Object: &kinds.Object{
			ObjectMeta: metav1.ObjectMeta{Name: "theirs", CreationTimestamp: *statusTime(parseTime("2026-01-01T01:00:01Z"))},
		},
	}
	s := takeOver("2026-01-01T01:00:00Z", unrecorded)
	h.Expect(t, "one whose run was created and not recorded", s.ticks()+s.status.LastRunName, "theirs")
}

// A lost status write must not start two runs for one tick.
func TestTickStartsOneRunWhereverAReconciliationIsInterrupted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSimulation(everyMinute + ", successfulRunHistoryLimit: 0")
		for range rapid.IntRange(1, 40).Draw(t, "reconciliations") {
			s.now = s.now.Add(time.Duration(rapid.SampledFrom([]int{0, 1, 29, 60, 150}).Draw(t, "seconds")) * time.Second)
			decision, steps := s.decide(), rapid.IntRange(0, 3).Draw(t, "steps")
			if steps > 0 {
				s.status = decision.Status
			}
			if steps > 1 {
				s.delete(decision.Prune)
			}
			if steps > 2 && decision.Create != nil {
				s.create(decision.Create)
				s.runs[len(s.runs)-1].State = v1beta2.StateCompleted
			}
		}
		s.advance(time.Minute)
		if !slices.IsSorted(s.created) || len(slices.Compact(slices.Clone(s.created))) != len(s.created) {
			t.Fatalf("the ticks were %v", s.created)
		}
		if last := s.created[len(s.created)-1]; last != s.now.Truncate(time.Minute).Format(time.TimeOnly) {
			t.Fatalf("at %v the last tick is %s", s.now, last)
		}
	})
}

func TestScheduleIsDegradedUntilARunSucceeds(t *testing.T) {
	s := newSimulation(everyMinute + ", failedRunHistoryLimit: 0, successfulRunHistoryLimit: 5")
	isDegraded := func() bool { return meta.IsStatusConditionTrue(s.status.Conditions, commonv1.ConditionDegraded) }

	s.advance(time.Minute).finishRuns(v1beta2.StateCompleted)
	h.Expect(t, "after a success", isDegraded(), false)
	s.advance(time.Minute).finishRuns(v1beta2.StateFailed)
	h.Expect(t, "once the failed run is deleted, and the older success is not", isDegraded(), true)
	s.advance(time.Minute)
	h.Expect(t, "while the next run is active", isDegraded(), true)
	s.finishRuns(v1beta2.StateCompleted)
	h.Expect(t, "after the next success", isDegraded(), false)
}
