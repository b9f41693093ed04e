package lifecycle

import (
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Actions is what a stored record asks for, besides what IsLive and IsCleared say of each object.
type Actions struct {
	// Launch asks for the objects of the newest attempt.
	Launch bool
	// Repair asks for whatever the pending driver pod mounts and lacks.
	Repair bool
	// ExposeUI asks for the UI's Service; while it is false there should be none.
	ExposeUI bool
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

// ActionsFor returns what to do about a record that has been stored.
func ActionsFor(policy Policy, record Record, now time.Time) Actions {
	age := now.Sub(record.Newest().StartTime.Time)
	switch record.Phase {
	case commonv1.PhaseLaunching:
		// No event says that quota has come free. The longer the wait has been, the less often it is asked.
		return Actions{Launch: true, Wake: min(max(age/4, time.Second), recheck)}
	case commonv1.PhaseStarting:
		return Actions{Repair: age >= repairAfter, Wake: recheck}
	case commonv1.PhaseRunning:
		return Actions{ExposeUI: true}
	case commonv1.PhaseBackingOff:
		if record.NextAttemptTime != nil {
			return Actions{Wake: max(record.NextAttemptTime.Sub(now), time.Millisecond)}
		}
	case commonv1.PhaseSuspended:
		return Actions{}
	case commonv1.PhaseSucceeded, commonv1.PhaseFailed:
		if policy.TimeToLive == nil || record.FinishTime == nil {
			return Actions{}
		}
		left := *policy.TimeToLive - now.Sub(record.FinishTime.Time)
		return Actions{Delete: left <= 0, Wake: max(left, 0)}
	case commonv1.PhaseNew, commonv1.PhaseReplacing, commonv1.PhaseRestarting, commonv1.PhaseSuspending, commonv1.PhaseResuming:
	}
	return Actions{Wake: recheck}
}
