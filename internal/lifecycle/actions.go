package lifecycle

import (
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Actions is what a stored record asks for, besides what IsLive, IsCleared and KeepsLogOf say of each object.
type Actions struct {
	// Launch asks for the objects of the newest attempt.
	Launch bool
	// Repair asks for whatever the pending driver pod mounts and lacks.
	Repair bool
	// OpenGate asks, after Repair, for the driver pod to be let go to the scheduler.
	OpenGate bool
	// ExposeUI asks for the UI's Service; while it is false there should be none.
	ExposeUI bool
	// Halt asks for the driver pod, which has outlived its attempt, to be given HaltDeadline.
	Halt bool
	// Delete asks for the job itself to be deleted.
	Delete bool
	// Wake is how soon to look again even if nothing is seen to change. Zero means that the job is settled.
	Wake time.Duration
}

const (
	// recheck is the timer behind a wait that an event normally ends.
	recheck = 30 * time.Second
	// repairAfter gives the cache time to show a new attempt's objects before their absence means anything.
	repairAfter = 10 * time.Second
)

// ActionsFor returns what to do about a record that has been stored. The driver is nil if there is none.
func ActionsFor(policy Policy, record Record, driver *Driver, now time.Time) Actions {
	actions := actionsOfPhase(&policy, &record, now)
	if driver != nil && driver.AwaitsReport && record.HasDriver() {
		actions.Wake = driver.Recheck
		return actions
	}
	if driver != nil && driver.Gated && record.HasDriver() {
		actions.Repair, actions.OpenGate = true, true
	}
	start, active := untilDeadlines(&policy, &record, now)
	halt, remove := untilStops(&record, driver, now)
	if actions.Halt = halt <= 0; actions.Halt {
		halt = Never
	}
	actions.wakeBy(start, active, halt, remove, untilStageEnds(&policy, &record, now))
	if driver != nil && driver.Recheck > 0 {
		actions.wakeBy(driver.Recheck)
	}
	return actions
}

func (a *Actions) wakeBy(waits ...time.Duration) {
	for _, wait := range waits {
		if wait != Never && (a.Wake == 0 || wait < a.Wake) {
			a.Wake = max(wait, time.Millisecond)
		}
	}
}

func actionsOfPhase(policy *Policy, record *Record, now time.Time) (actions Actions) {
	age := now.Sub(record.Newest().StartTime.Time)
	switch record.Phase {
	case commonv1.PhaseLaunching:
		// No event says that quota has come free. The longer the wait has been, the less often it is asked.
		return Actions{Launch: true, Wake: min(max(age/4, time.Second), recheck)}
	case commonv1.PhaseStarting:
		// After an edit that waits, the plan is no longer the one that the pod was made from.
		isOutdated := policy.Defers && policy.Fingerprint != record.Fingerprint
		return Actions{Repair: age >= repairAfter && !record.Newest().Adopted && !isOutdated, Wake: recheck}
	case commonv1.PhaseRunning:
		if actions.ExposeUI = true; record.Reason != ReasonDriverRunning {
			actions.wakeBy(recheck)
		}
	case commonv1.PhaseSuspended:
	case commonv1.PhaseSucceeded, commonv1.PhaseFailed:
		if record.CleanupTime != nil && record.CleanedAttempt < record.Newest().Number {
			actions.wakeBy(record.CleanupTime.Sub(now))
		}
		if policy.TimeToLive != nil && record.FinishTime != nil {
			left := *policy.TimeToLive - now.Sub(record.FinishTime.Time)
			if actions.Delete = left <= 0; !actions.Delete {
				actions.wakeBy(left)
			}
		}
	default:
		if actions.Wake = recheck; record.NextAttemptTime != nil {
			actions.Wake = max(record.NextAttemptTime.Sub(now), time.Millisecond)
		}
	}
	return actions
}
