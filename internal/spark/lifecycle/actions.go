package lifecycle

import (
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// Actions is what the controller must do once a record has been stored. Which objects to garbage-collect follows from
// the record's IsAttemptLive, IsAttemptObsolete and KeepsSavedLog.
type Actions struct {
	// Launch means: create the objects of the latest attempt.
	Launch bool
	// CreateMissingDependents means: create whichever objects the pending driver pod depends on and lacks.
	CreateMissingDependents bool
	// RemoveSchedulingGate means: once those objects exist, remove the driver pod's scheduling gate.
	RemoveSchedulingGate bool
	// ExposeUI means: create the Service for the Spark UI. While it is false, that Service should not exist.
	ExposeUI bool
	// StopDriver means: set the activeDeadlineSeconds of the driver pod, which has outlived its attempt, to
	// StopDeadlineSeconds.
	StopDriver bool
	// KeepFinalizer means: leave the finalizer on the latest driver pod, although its attempt has ended.
	KeepFinalizer bool
	// DeleteJob means: delete the job itself.
	DeleteJob bool
	// RequeueAfter is when to reconcile the job again even without an event. Zero means never.
	RequeueAfter time.Duration
}

const (
	// fallbackRequeueAfter is the polling interval during a wait that an event normally ends.
	fallbackRequeueAfter = 30 * time.Second
	// cacheSyncDelay is how long a new attempt's objects may take to appear in the cache. Before that, their absence
	// means nothing.
	cacheSyncDelay = 10 * time.Second
	// airflowPatchWindow is how long Airflow may take to patch a failed driver pod. That patch fails with a conflict
	// if the pod has changed meanwhile, as it does when the finalizer is removed.
	airflowPatchWindow = time.Minute
)

// ActionsFor returns what to do for a record that has been stored. driver is nil if there is no driver pod.
func ActionsFor(policy Policy, record Record, driver *Driver, now time.Time) Actions {
	actions := actionsForPhase(&policy, &record, now)
	if driver != nil && record.IsStartingOrRunning() {
		if driver.AwaitsFinalStatus {
			actions.RequeueAfter = driver.RequeueAfter
			return actions
		}
		if driver.HasSchedulingGate {
			actions.CreateMissingDependents = true
			actions.RemoveSchedulingGate = true
		}
	}

	actions.requeueWithin(untilStartDeadline(&policy, &record, now))
	actions.requeueWithin(untilActiveDeadline(&policy, &record, now))
	actions.requeueWithin(untilAirflowLaunchDeadline(&policy, &record, now))
	actions.requeueWithin(untilStageTimeout(&policy, &record, now))

	untilStop, untilDelete := untilDriverTermination(&policy, &record, driver, now)
	if untilStop <= 0 {
		actions.StopDriver = true
	} else {
		actions.requeueWithin(untilStop)
	}
	actions.requeueWithin(untilDelete)

	if remaining := untilFinalizerRemoval(&policy, &record, driver, now); remaining > 0 {
		actions.KeepFinalizer = true
		actions.requeueWithin(remaining)
	}
	if driver != nil && driver.RequeueAfter > 0 {
		actions.requeueWithin(driver.RequeueAfter)
	}
	return actions
}

func actionsForPhase(policy *Policy, record *Record, now time.Time) Actions {
	attemptAge := now.Sub(record.LatestAttempt().StartTime.Time)
	var actions Actions

	switch record.Phase {
	case commonv1.PhaseLaunching:
		actions.Launch = true
		// No event says that quota has become free, so the launch is polled, less often as the wait grows.
		actions.RequeueAfter = min(max(attemptAge/4, time.Second), fallbackRequeueAfter)

	case commonv1.PhaseStarting:
		// After a deferred edit, the objects of the current spec are not the ones that the pod was created with.
		hasDeferredEdit := policy.DefersSpecChanges && !record.MatchesSpec(policy)
		actions.CreateMissingDependents = attemptAge >= cacheSyncDelay && !record.LatestAttempt().TakenOver &&
			!hasDeferredEdit
		actions.RequeueAfter = fallbackRequeueAfter

	case commonv1.PhaseRunning:
		actions.ExposeUI = true
		if record.Reason != reasons.DriverRunning {
			actions.RequeueAfter = fallbackRequeueAfter
		}

	case commonv1.PhaseSuspended:
		// Only an edit ends a suspension.

	case commonv1.PhaseSucceeded, commonv1.PhaseFailed:
		actions.requeueWithin(untilCleanup(record, now))
		if remaining := untilTimeToLiveExpires(policy, record, now); remaining <= 0 {
			actions.DeleteJob = true
		} else {
			actions.requeueWithin(remaining)
		}

	default:
		if record.NextAttemptTime != nil {
			actions.RequeueAfter = max(record.NextAttemptTime.Sub(now), time.Millisecond)
		} else {
			actions.RequeueAfter = fallbackRequeueAfter
		}
	}
	return actions
}

// untilFinalizerRemoval returns how much longer the driver pod of an ended attempt keeps its finalizer.
func untilFinalizerRemoval(policy *Policy, record *Record, driver *Driver, now time.Time) time.Duration {
	switch {
	case driver == nil:
		return 0
	case driver.Reason == reasons.NodeUnreachable:
		// Without the finalizer, a force-deleted pod would vanish and seem to have stopped, while it may still run.
		return timers.Forever
	case record.LatestAttempt().Outcome == commonv1.OutcomeSuspended && driver.State == DriverRunning:
		// The exit of a suspended driver shows whether it had already finished.
		return timers.Forever
	case policy.CreatedByAirflow && record.Phase == commonv1.PhaseFailed && record.FinishTime != nil && !driver.Deleted:
		return record.FinishTime.Add(airflowPatchWindow).Sub(now)
	default:
		return 0
	}
}

// requeueWithin makes the next reconciliation happen no later than after the delay.
func (a *Actions) requeueWithin(delay time.Duration) {
	a.RequeueAfter = earlierRequeue(a.RequeueAfter, delay)
}

// earlierRequeue returns the earlier of a requeue time, for which zero means never, and a delay, for which
// timers.Forever means never. A delay that has already passed becomes a millisecond.
func earlierRequeue(requeueAfter, delay time.Duration) time.Duration {
	if delay == timers.Forever || (requeueAfter != 0 && requeueAfter <= delay) {
		return requeueAfter
	}
	return max(delay, time.Millisecond)
}
