package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// Status is a schedule's status.
type Status = v1beta2.ScheduledSparkApplicationStatus

// The reasons of a schedule's conditions, besides those of a job's.
const (
	ReasonScheduled   = "Scheduled"
	ReasonRunIsActive = "RunIsActive"
	ReasonTooManyRuns = "TooManyRuns"
	ReasonReplacing   = "Replacing"
	ReasonRunRefused  = "RunRefused"
)

// Decision is a schedule's next status, and what to do once that is stored.
type Decision struct {
	Status Status
	// Create is a run to create. The next decision takes note of it.
	Create *dialect.Object
	// Prune holds finished runs to delete, and Stop active ones.
	Prune, Stop []Run
	// Wake is how soon to look again even if nothing changes, or zero.
	Wake time.Duration
}

// step is one call of Decide.
type step struct {
	Decision
	plan *Plan
	// runs are newest first.
	runs    []Run
	now     time.Time
	waiting lifecycle.Trouble
}

// recheck is the timer behind a wait that the end of a run normally ends.
const recheck = 30 * time.Second

// Decide returns what follows from a schedule, its stored status and the runs that it owns. If the last run or
// the pending one is not among those, a live read must have shown that it does not exist.
func Decide(plan *Plan, stored *Status, runs []Run, now time.Time) Decision {
	s := &step{Decision: Decision{Status: *stored.DeepCopy()}, plan: plan, runs: slices.SortedFunc(slices.Values(runs), newestFirst), now: now}
	invalid := plan.Findings.Summary(finding.Error)
	if s.Status.Ticks == nil {
		s.takeOver()
	}
	s.acknowledge()
	if invalid == "" {
		s.retime()
		s.tick()
		s.Status.PastSuccessfulRunNames = s.keepHistory(v1beta2.StateCompleted, plan.SuccessfulRunHistoryLimit)
		s.Status.PastFailedRunNames = s.keepHistory(v1beta2.StateFailed, plan.FailedRunHistoryLimit)
	}
	if len(s.Prune) > 0 {
		s.Wake = min(cmp.Or(s.Wake, recheck), recheck)
	}
	s.describe(invalid)
	return s.Decision
}

// takeOver begins the record of a schedule that is new, or that another operator has served.
func (s *step) takeOver() {
	status, timing := &s.Status, s.plan.timing
	status.Ticks = &v1beta2.Ticks{RunNow: s.plan.object.Annotations[commonv1.AnnotationRunNow]}
	if status.NextRun.IsZero() || timing == nil {
		return
	}
	// That operator creates a run before it writes of it.
	if len(s.runs) > 0 && s.runs[0].Name != status.LastRunName && !s.runs[0].CreationTimestamp.Before(status.NextRun) {
		run := s.runs[0]
		status.LastRun, status.LastRunName, status.NextRun = &run.CreationTimestamp, run.Name, stamp(timing.next(run.CreationTimestamp.Time))
	}
	// Its nextRun may stem from a schedule that has been edited since.
	if soonest := stamp(timing.next(s.now)); soonest.Before(status.NextRun) {
		status.NextRun = soonest
	}
	status.Ticks.Timing = timing.text
}

// acknowledge takes note of the pending run once it exists.
func (s *step) acknowledge() {
	ticks := s.Status.Ticks
	if ticks.Pending == nil {
		return
	}
	if run := s.run(ticks.Pending.Name); run != nil {
		s.Status.LastRun, s.Status.LastRunName, ticks.Pending = &run.CreationTimestamp, run.Name, nil
	}
}

// retime has an edited schedule count from now.
func (s *step) retime() {
	if timing := s.plan.timing; s.Status.Ticks.Timing != timing.text || s.Status.NextRun.IsZero() {
		s.Status.Ticks.Timing, s.Status.NextRun = timing.text, stamp(timing.next(s.now))
	}
}

func (s *step) tick() {
	status, ticks, timing := &s.Status, s.Status.Ticks, s.plan.timing
	isOn := !ptr.Deref(s.plan.Suspend, false) && status.NextRun != nil
	isDue := isOn && !status.NextRun.After(s.now)
	switch pending := ticks.Pending; {
	case pending == nil:
	case s.isLate(pending.Tick.Time):
		s.skip(pending.Tick.Time, "its run was not created within startingDeadlineSeconds")
	case !isOn && pending.Refusal != "":
		s.skip(pending.Tick.Time, "its run was refused, and the schedule is suspended: "+pending.Refusal)
	case isDue && pending.Refusal != "":
		s.skip(pending.Tick.Time, "its run was refused until the next was due: "+pending.Refusal)
	}

	switch token := s.plan.object.Annotations[commonv1.AnnotationRunNow]; {
	case ticks.Pending != nil:
	case isDue:
		s.take(timing.latest(status.NextRun.Time, s.now))
	case token != "" && token != ticks.RunNow && s.hasRoom():
		ticks.RunNow, ticks.Pending = token, &v1beta2.PendingRun{Name: s.newName(s.now), Tick: *stamp(s.now)}
	}

	if pending := ticks.Pending; pending != nil {
		// No event says that the API server would take it now.
		s.Create, s.Wake = s.plan.Run(pending), min(max(s.now.Sub(pending.Tick.Time)/4, time.Second), recheck)
		if pending.Refusal != "" {
			s.waiting = lifecycle.Trouble{Reason: ReasonRunRefused, Message: fmt.Sprintf("the run %s cannot be created yet: %s", pending.Name, pending.Refusal)}
		}
	} else if s.waiting.Reason != "" {
		s.Wake = recheck
	}
	if isOn && status.NextRun != nil && status.NextRun.After(s.now) {
		// The clock may be set while a timer runs.
		s.Wake = min(status.NextRun.Sub(s.now), cmp.Or(s.Wake, time.Hour))
	}
}

// take starts, skips or holds back a tick that is due. Ticks that were missed before it get no run of their own.
func (s *step) take(tick time.Time) {
	first := s.Status.NextRun.Time
	// A tick that has stopped a run must start another, however long that one takes to go.
	waiting := meta.FindStatusCondition(s.Status.Conditions, commonv1.ConditionWaiting)
	switch {
	case s.isLate(tick) && (waiting == nil || waiting.Reason != ReasonReplacing):
		s.skip(tick, "its run could not start within startingDeadlineSeconds")
	case !s.hasRoom():
		return
	default:
		// A time before the last run is someone's way to ask for another.
		if first.Before(tick) && !s.Status.NextRun.Before(s.Status.LastRun) {
			s.skip(first, "it was missed, as was any other before "+tick.UTC().Format(time.RFC3339))
		}
		s.Status.Ticks.Pending = &v1beta2.PendingRun{Name: s.newName(tick), Tick: *stamp(tick)}
	}
	s.Status.NextRun = stamp(s.plan.timing.next(tick))
}

func (s *step) isLate(tick time.Time) bool {
	deadline := s.plan.StartingDeadlineSeconds
	return deadline != nil && s.now.Sub(tick) > dialect.Seconds(*deadline)
}

func (s *step) skip(tick time.Time, why string) {
	ticks := s.Status.Ticks
	ticks.Pending, ticks.Skips, ticks.LastSkip = nil, ticks.Skips+1, "the tick of "+tick.UTC().Format(time.RFC3339)+" got no run: "+why
}

// hasRoom reports whether a run may start now. If not, it says what that waits for, and stops what it is to replace.
func (s *step) hasRoom() bool {
	active, most := s.active(), s.plan.settings.MostActiveRuns
	wait := func(reason, message string) { s.waiting = lifecycle.Trouble{Reason: reason, Message: message} }
	switch {
	case len(active) == 0:
	case s.plan.ConcurrencyPolicy == v1beta2.ConcurrencyForbid:
		wait(ReasonRunIsActive, "the next run waits for "+active[0].Name+" to end, since concurrencyPolicy is Forbid")
	case s.plan.ConcurrencyPolicy == v1beta2.ConcurrencyReplace:
		s.Stop = active
		wait(ReasonReplacing, "the next run waits for "+active[0].Name+", which it replaces, to go")
	case most > 0 && len(active) >= most:
		wait(ReasonTooManyRuns, fmt.Sprintf("the next run waits, since an administrator lets a schedule have at most %d active runs", most))
	}
	return s.waiting.Reason == ""
}

func (s *step) describe(invalid string) {
	status := &s.Status
	conditions := lifecycle.ConditionList{Previous: status.Conditions, Generation: s.plan.object.Generation, Now: s.now}
	status.ScheduleState, status.Reason = v1beta2.ScheduleStateScheduled, s.waiting.Message
	switch {
	case invalid != "":
		status.ScheduleState, status.Reason = v1beta2.ScheduleStateFailedValidation, lifecycle.Shorten(invalid, maxMessage)
		conditions.Add(commonv1.ConditionReady, metav1.ConditionFalse, lifecycle.ReasonInvalidSpec, invalid)
		conditions.Add(commonv1.ConditionStalled, metav1.ConditionTrue, lifecycle.ReasonInvalidSpec, invalid)
		// Ticks count anew from the correction.
		if s.plan.timing == nil {
			status.NextRun, status.Ticks.Timing = nil, ""
		}
	case ptr.Deref(s.plan.Suspend, false):
		conditions.Add(commonv1.ConditionReady, metav1.ConditionTrue, lifecycle.ReasonSuspended, "no tick starts a run while suspend is true")
	default:
		conditions.Add(commonv1.ConditionReady, metav1.ConditionTrue, ReasonScheduled, "each tick starts a run")
	}
	if s.waiting.Reason != "" {
		conditions.Add(commonv1.ConditionWaiting, metav1.ConditionTrue, s.waiting.Reason, s.waiting.Message)
	}
	if warnings := s.plan.Findings.Summary(finding.Warning); warnings != "" {
		conditions.Add(commonv1.ConditionSpecWarnings, metav1.ConditionTrue, lifecycle.ReasonSpecWarnings, warnings)
	}
	status.Conditions, status.ObservedGeneration = conditions.Items, s.plan.object.Generation
}

const maxMessage = 2048

// Refused returns the status of a schedule whose pending run the API server did not take.
func Refused(stored *Status, why string) *Status {
	status := stored.DeepCopy()
	status.Ticks.Pending.Refusal = lifecycle.Shorten(why, maxMessage)
	return status
}

// stamp returns nil for the zero time, which stands for never.
func stamp(t time.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return new(metav1.NewTime(t.Truncate(time.Second)))
}
