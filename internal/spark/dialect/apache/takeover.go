package apache

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// previousState converts a status that Apache's operator wrote.
func (a *application) previousState(history *apachev1.History) (*lifecycle.PreviousState, error) {
	previous := a.readCurrentAttempt(history)
	current := history.CurrentState

	switch rankOf(current.CurrentStateSummary) {
	case rankInitializing:
		// The current attempt has no driver yet, so it does not count.
		previous.AttemptNumber--
		previous.Submissions--
		previous.Executions--
		if previous.AttemptNumber > 0 {
			a.readScheduledRestart(history, previous)
		}
		return previous, nil
	case rankStopping:
		previous.Phase = commonv1.PhaseBackingOff
		return previous, readOutcome(current, previous)
	case rankTerminated:
		return previous, readFinishedJob(history, previous)
	default:
		readStage(current, previous)
		return previous, nil
	}
}

// readCurrentAttempt returns the number, the names, the start time and the restart counts of the current attempt.
func (a *application) readCurrentAttempt(history *apachev1.History) *lifecycle.PreviousState {
	id := min(max(currentAttemptID(history), 0), math.MaxInt32-2)
	number := int32(id) + 1 //nolint:gosec // The ID has just been clamped to fit.

	appID := cmp.Or(strings.TrimSpace(a.spec.SparkConf[sparkconf.KeyAppID]), generateAppID(a.object, number))
	entries := history.StateTransitionHistory
	started := transitionTime(entries[lastKeyOfRank(entries, rankInitializing)])
	previous := &lifecycle.PreviousState{
		AttemptNumber: number,
		Submissions:   number,
		Executions:    number,
		ApplicationID: appID,
		DriverPod:     cmp.Or(strings.TrimSpace(a.spec.SparkConf[sparkconf.KeyDriverPodName]), appID+"-driver"),
		Started:       cmp.Or(started, a.object.CreationTimestamp.Time),
	}

	if summary := history.CurrentAttemptSummary; summary != nil {
		previous.RestartCounts = commonv1.RestartCounts{
			Restarts:                      summary.AttemptInfo.RestartCounter,
			ConsecutiveFailures:           summary.AttemptInfo.FailureRestartCounter,
			ConsecutiveSubmissionFailures: summary.AttemptInfo.SchedulingFailureRestartCounter,
		}
	}
	return previous
}

// readStage sets the stage and the phase of a job whose driver pod has been created and has not ended.
func readStage(current apachev1.Transition, previous *lifecycle.PreviousState) {
	for _, entry := range stageStates {
		if entry.state == current.CurrentStateSummary {
			previous.Stage = entry.stage
			previous.StageTime = transitionTime(current)
		}
	}

	previous.Phase = commonv1.PhaseRunning
	if previous.Stage == commonv1.StageRequested {
		previous.Phase = commonv1.PhaseStarting
	}
}

// readScheduledRestart sets the last outcome and the time of the next attempt for a job that waits to be restarted.
func (a *application) readScheduledRestart(history *apachev1.History, previous *lifecycle.PreviousState) {
	entries := history.StateTransitionHistory
	if lastKeyOfRank(entries, rankStopping) == "" && history.PreviousAttemptSummary != nil {
		entries = history.PreviousAttemptSummary.StateTransitionHistory
	}
	if err := readOutcome(entries[lastKeyOfRank(entries, rankStopping)], previous); err != nil {
		// The job is restarted in any case, so an unknown outcome need not block the takeover.
		previous.Outcome = commonv1.OutcomeFailed
	}

	scheduledAt := cmp.Or(transitionTime(history.CurrentState), previous.Started)
	backoff := restartLimits(&a.spec.ApplicationTolerations.RestartConfig).DelayAfter(previous.Outcome)
	previous.Phase = commonv1.PhaseBackingOff
	previous.NextAttemptTime = scheduledAt.Add(backoff)
}

// readFinishedJob sets the outcome and the phase of a job that has ended for good.
func readFinishedJob(history *apachev1.History, previous *lifecycle.PreviousState) error {
	// If the history has no outcome, assume a failure: a false success would mislead more.
	outcomeEntry := apachev1.Transition{CurrentStateSummary: apachev1.StateFailed}
	if key := lastKeyOfRank(history.StateTransitionHistory, rankStopping); key != "" {
		outcomeEntry = history.StateTransitionHistory[key]
	}
	err := readOutcome(outcomeEntry, previous)

	previous.Phase = commonv1.PhaseFailed
	if previous.Outcome == commonv1.OutcomeSucceeded {
		previous.Phase = commonv1.PhaseSucceeded
	}
	previous.Ended = cmp.Or(previous.Ended, transitionTime(history.CurrentState))
	previous.ObjectsDeleted = history.CurrentState.CurrentStateSummary == apachev1.StateResourceReleased
	return err
}

// readOutcome sets the outcome, its message and its time from an entry of rankStopping.
func readOutcome(entry apachev1.Transition, previous *lifecycle.PreviousState) error {
	previous.Message = entry.Message
	previous.Ended = transitionTime(entry)

	switch state := entry.CurrentStateSummary; state {
	case apachev1.StateSucceeded:
		previous.Outcome = commonv1.OutcomeSucceeded
	case apachev1.StateSchedulingFailure:
		previous.Outcome = commonv1.OutcomeNotSubmitted
	case apachev1.StateFailed:
		previous.Outcome = commonv1.OutcomeFailed
	default:
		failureReasons, isKnown := reasonsByFailureState[state]
		if !isKnown {
			return fmt.Errorf("another operator wrote the state %.40q, which is not known; "+
				"delete the job and apply it again to run it here", state)
		}
		previous.Outcome = commonv1.OutcomeFailed
		previous.Reason = failureReasons[0]
	}
	return nil
}

// transitionTime returns when a state was entered, or the zero time if the entry's time cannot be parsed.
func transitionTime(entry apachev1.Transition) time.Time {
	entered, _ := time.Parse(time.RFC3339Nano, entry.LastTransitionTime)
	return entered
}
