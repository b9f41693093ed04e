package cron

import (
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	// pollInterval is the longest time between reconciliations while a schedule waits for a run to end, to be deleted or
	// to be accepted. Usually a watch event ends the wait sooner.
	pollInterval = 30 * time.Second
	// maxRequeueAfter limits the wait for the next tick, because the system clock may be changed while a timer runs.
	maxRequeueAfter = time.Hour

	defaultHistoryLimit = 1
)

// Decision is a schedule's next status, and the actions to take once that status is stored.
type Decision struct {
	Status Status
	// Create is the run to create, or nil. The next call of Decide records the run in the status once it exists.
	Create *kinds.Object
	// Prune holds the finished runs to delete because they exceed a history limit.
	Prune []Run
	// Stop holds the active runs to delete because concurrencyPolicy is Replace.
	Stop []Run
	// Placeholders holds the Jobs whose pods hold room for the next run. They may exist already, and end by themselves.
	Placeholders []*batchv1.Job
	// RequeueAfter is how soon to reconcile the schedule again even if nothing changes. Zero means no requeue.
	RequeueAfter time.Duration
}

// decider holds the inputs and the growing result of one call of Decide.
type decider struct {
	Decision
	plan *Plan
	// runs is sorted with the newest run first.
	runs []Run
	now  time.Time
	// waiting says why a run that is due cannot start yet. It is the zero value if no run waits.
	waiting diagnose.Problem
}

// Decide returns the next status and the actions for a schedule, given its stored status and the runs that it owns. If
// the status names a last or a pending run that is not among the runs, a live read must have shown that the run does
// not exist.
func Decide(plan *Plan, stored *Status, runs []Run, now time.Time) Decision {
	d := &decider{
		Decision: Decision{Status: *stored.DeepCopy()},
		plan:     plan,
		runs:     slices.SortedFunc(slices.Values(runs), compareNewestFirst),
		now:      now,
	}
	if d.Status.Record == nil {
		d.initializeStatus()
	}
	d.recordCreatedRun()
	d.recordOutcomes()

	specErrors := plan.Findings.Summary(finding.Error)
	if specErrors == "" {
		d.updateNextRunAfterEdit()
		d.scheduleRun()
		d.applyHistoryLimits()
		d.planPlaceholders()
	} else if plan.timing == nil {
		// Once the schedule is corrected, its ticks count from the time of the correction.
		d.Status.NextRun = nil
		d.Status.Record.ScheduleAndZone = ""
	}

	d.setConditions(specErrors)
	return d.Decision
}

// initializeStatus adds Stoker's own fields to the status of a schedule that is new, or that Stoker takes over from the
// previous operator.
func (d *decider) initializeStatus() {
	status := &d.Status
	timing := d.plan.timing
	// An annotation that is already there is not a new request for a run.
	status.Record = &v1beta2.ScheduleRecord{RunNow: d.plan.runNowToken()}
	if status.NextRun.IsZero() || timing == nil {
		return
	}

	// The previous operator creates a run before it updates the status, so the run for nextRun may exist already.
	if len(d.runs) > 0 {
		newest := d.runs[0]
		if newest.Name != status.LastRunName && !newest.CreationTimestamp.Before(status.NextRun) {
			status.LastRun = &newest.CreationTimestamp
			status.LastRunName = newest.Name
			status.NextRun = statusTime(timing.next(newest.CreationTimestamp.Time))
		}
	}
	// The previous operator may have computed nextRun from a schedule that has been edited since.
	if nextTick := statusTime(timing.next(d.now)); nextTick.Before(status.NextRun) {
		status.NextRun = nextTick
	}
	status.Record.ScheduleAndZone = timing.text
}

// recordCreatedRun makes the pending run the last run, once that run exists.
func (d *decider) recordCreatedRun() {
	pending := d.Status.Record.Pending
	if pending == nil {
		return
	}
	if run := d.findRun(pending.Name); run != nil {
		d.Status.LastRun = &run.CreationTimestamp
		d.Status.LastRunName = run.Name
		d.Status.Record.Pending = nil
	}
}

// updateNextRunAfterEdit computes nextRun from the current time if the schedule is new or its timing has been edited.
func (d *decider) updateNextRunAfterEdit() {
	timing := d.plan.timing
	if d.Status.Record.ScheduleAndZone != timing.text || d.Status.NextRun.IsZero() {
		d.Status.Record.ScheduleAndZone = timing.text
		d.Status.NextRun = statusTime(timing.next(d.now))
	}
}

// isTicking reports whether the schedule has a next tick and is not suspended.
func (d *decider) isTicking() bool {
	return !d.plan.isSuspended() && d.Status.NextRun != nil
}

func (d *decider) isTickDue() bool {
	return d.isTicking() && !d.Status.NextRun.After(d.now)
}

func (d *decider) isWaiting() bool {
	return d.waiting.Reason != ""
}

// scheduleRun decides whether a run is created now, and when to reconcile the schedule again. At most one run is
// pending at a time, and a tick that is due goes before a request by annotation.
func (d *decider) scheduleRun() {
	ticks := d.Status.Record
	if ticks.Pending != nil {
		d.abandonPendingRunIfObsolete(ticks.Pending)
	}
	if ticks.Pending == nil {
		if d.isTickDue() {
			d.handleDueTick()
		} else {
			d.handleRunNowRequest()
		}
	}

	if ticks.Pending != nil {
		d.createPendingRun(ticks.Pending)
	} else if d.isWaiting() {
		d.RequeueAfter = pollInterval
	}
	if d.isTicking() && d.Status.NextRun.After(d.now) {
		d.requeueWithin(min(d.Status.NextRun.Sub(d.now), maxRequeueAfter))
	}
}

// abandonPendingRunIfObsolete gives up a pending run that has missed its deadline. It also gives up a run that the API
// server refuses, once the schedule is suspended or the next tick is due.
func (d *decider) abandonPendingRunIfObsolete(pending *v1beta2.PendingRun) {
	tick := pending.ScheduledTime.Time
	isRefused := pending.CreateError != ""
	switch {
	case d.isPastStartingDeadline(tick):
		d.skipTick(tick, "it was not created within startingDeadlineSeconds")
	case isRefused && !d.isTicking():
		d.skipTick(tick, "the API server refused it, and the schedule is suspended: "+pending.CreateError)
	case isRefused && d.isTickDue():
		d.skipTick(tick, "the API server refused it until the next run was due: "+pending.CreateError)
	}
}

// handleDueTick makes a run pending for the latest tick that is due, skips that tick, or leaves it waiting for active
// runs. Earlier ticks that were missed get no runs of their own.
func (d *decider) handleDueTick() {
	status := &d.Status
	firstDue := status.NextRun.Time
	tick := d.plan.timing.latestDue(firstDue, d.now)

	// A tick that has already deleted an active run must start the replacement, however long the deletion takes.
	waiting := meta.FindStatusCondition(status.Conditions, commonv1.ConditionWaiting)
	isReplacing := waiting != nil && waiting.Reason == reasons.Replacing
	if d.isPastStartingDeadline(tick) && !isReplacing {
		d.skipTick(tick, "it could not start within startingDeadlineSeconds")
		status.NextRun = statusTime(d.plan.timing.next(tick))
		return
	}

	d.applyConcurrencyPolicy()
	if d.isWaiting() {
		return
	}

	// Users of the Kubeflow operator ask for a run by setting nextRun to a time before the last run. No tick was missed
	// in that case.
	isManualRequest := status.NextRun.Before(status.LastRun)
	if firstDue.Before(tick) && !isManualRequest {
		d.skipTick(firstDue, "it was missed, as was any other run scheduled before "+formatTick(tick))
	}
	d.setPendingRun(tick)
	status.NextRun = statusTime(d.plan.timing.next(tick))
}

// handleRunNowRequest makes a run pending if the run-now annotation has a new value and no active run is in the way.
func (d *decider) handleRunNowRequest() {
	token := d.plan.runNowToken()
	if token == "" || token == d.Status.Record.RunNow {
		return
	}

	scheduledTime, isBackfill := backfillTime(token)
	if active := d.activeRuns(); isBackfill && len(active) > 0 && d.plan.ConcurrencyPolicy == v1beta2.ConcurrencyReplace {
		// A run for an earlier time is no substitute for the active one.
		d.waitFor(reasons.RunIsActive, "the backfill waits for "+active[0].Name+" to end")
		return
	}

	d.applyConcurrencyPolicy()
	if !d.isWaiting() {
		d.Status.Record.RunNow = token
		d.setPendingRun(d.now)
		if isBackfill {
			d.Status.Record.Pending.BackfillTime = statusTime(scheduledTime)
		}
	}
}

// applyConcurrencyPolicy makes the next run wait if concurrencyPolicy or the operator's limit on active runs requires
// that. Under the policy Replace, it also has the active runs deleted.
func (d *decider) applyConcurrencyPolicy() {
	active := d.activeRuns()
	if len(active) == 0 {
		return
	}

	maxActive := d.plan.settings.MaxActiveRuns
	switch {
	case d.plan.ConcurrencyPolicy == v1beta2.ConcurrencyForbid:
		d.waitFor(reasons.RunIsActive,
			"the next run waits for "+active[0].Name+" to end, since concurrencyPolicy is Forbid")
	case d.plan.ConcurrencyPolicy == v1beta2.ConcurrencyReplace:
		d.Stop = active
		d.waitFor(reasons.Replacing,
			"the next run waits for "+active[0].Name+" to be deleted, since concurrencyPolicy is Replace")
	case maxActive > 0 && len(active) >= maxActive:
		d.waitFor(reasons.TooManyRuns, fmt.Sprintf(
			"the next run waits, since an administrator lets a schedule have at most %d active runs", maxActive))
	}
}

func (d *decider) waitFor(reason, message string) {
	d.waiting = diagnose.Problem{Reason: reason, Message: message}
}

// setPendingRun records the name of the run for a tick. The name is stored before the run is created.
func (d *decider) setPendingRun(tick time.Time) {
	name := d.plan.runName(tick, d.plan.settings.RunNameUnit)
	hasOutcome := slices.ContainsFunc(d.Status.Record.Outcomes, func(o v1beta2.RunOutcome) bool { return o.Name == name })
	if name == d.Status.LastRunName || d.findRun(name) != nil || hasOutcome {
		// The configured unit is too coarse to tell the two runs apart.
		name = d.plan.runName(d.now, time.Nanosecond)
	}
	d.Status.Record.Pending = &v1beta2.PendingRun{Name: name, ScheduledTime: *statusTime(tick)}
}

// createPendingRun asks the caller to create the pending run.
func (d *decider) createPendingRun(pending *v1beta2.PendingRun) {
	d.Create = d.plan.NewRun(pending)
	if pending.CreateError != "" {
		d.waitFor(reasons.RunRefused, fmt.Sprintf("the run %s cannot be created yet: %s", pending.Name, pending.CreateError))
	}

	// No watch event signals that the API server would now accept the run, so retry with a growing delay.
	backoff := d.now.Sub(pending.ScheduledTime.Time) / 4
	d.RequeueAfter = min(max(backoff, time.Second), pollInterval)
}

func (d *decider) isPastStartingDeadline(tick time.Time) bool {
	deadline := d.plan.StartingDeadlineSeconds
	return deadline != nil && d.now.Sub(tick) > timers.Seconds(*deadline)
}

// skipTick records that a tick gets no run, and drops any pending run.
func (d *decider) skipTick(tick time.Time, why string) {
	ticks := d.Status.Record
	ticks.Pending = nil
	ticks.Skips++
	ticks.LastSkip = "the run scheduled for " + formatTick(tick) + " was skipped: " + why
}

// applyHistoryLimits lists the finished runs to keep in the status, and has the others deleted.
func (d *decider) applyHistoryLimits() {
	d.Status.PastSuccessfulRunNames = d.keepNewestRuns(v1beta2.StateCompleted, d.plan.SuccessfulRunHistoryLimit)
	d.Status.PastFailedRunNames = d.keepNewestRuns(v1beta2.StateFailed, d.plan.FailedRunHistoryLimit)
	if len(d.Prune) > 0 {
		d.requeueWithin(pollInterval)
	}
}

// keepNewestRuns returns the names of the newest runs in a state, up to a limit, and has the older ones deleted.
func (d *decider) keepNewestRuns(state v1beta2.State, limit *int32) []string {
	maxKept := int(ptr.Deref(limit, defaultHistoryLimit))
	var kept []string
	for _, run := range d.runs {
		if run.State != state || run.DeletionTimestamp != nil {
			continue
		}
		if len(kept) < maxKept {
			kept = append(kept, run.Name)
		} else {
			d.Prune = append(d.Prune, run)
		}
	}
	return kept
}

// requeueWithin makes sure that the schedule is reconciled again no later than after a delay.
func (d *decider) requeueWithin(delay time.Duration) {
	if d.RequeueAfter == 0 || delay < d.RequeueAfter {
		d.RequeueAfter = delay
	}
}

func (d *decider) activeRuns() []Run {
	return slices.DeleteFunc(slices.Clone(d.runs), func(run Run) bool { return !run.isActive() })
}

// findRun returns the run of that name, or nil.
func (d *decider) findRun(name string) *Run {
	for i := range d.runs {
		if d.runs[i].Name == name {
			return &d.runs[i]
		}
	}
	return nil
}
