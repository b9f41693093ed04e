package apache

import (
	"slices"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
)

// stateRank orders the states of one attempt. An attempt never moves to a lower rank, but it can move between the
// states of one rank.
type stateRank int

const (
	rankInitializing stateRank = iota
	rankRequested
	rankStarted
	rankReady
	rankRunning
	// rankStopping is the rank of the states that give an attempt's outcome, such as Succeeded and Failed.
	rankStopping
	// rankTerminated is the rank of the state that follows the outcome.
	rankTerminated
)

// reachedState is a state that an attempt has reached, with the message for its history entry and its event.
type reachedState struct {
	state   apachev1.State
	rank    stateRank
	message string
}

// stageState pairs a stage of Stoker's lifecycle with this API's state for the stage.
type stageState struct {
	stage commonv1.Stage
	reachedState
}

// stageStates lists all stages. An attempt goes through the first three in order, and is then in one of the others.
var stageStates = []stageState{
	{
		commonv1.StageRequested,
		reachedState{apachev1.StateDriverRequested, rankRequested, "the driver pod has been created"},
	},
	{
		commonv1.StageStarted,
		reachedState{apachev1.StateDriverStarted, rankStarted, "Spark's container is ready"},
	},
	{
		commonv1.StageReady,
		reachedState{apachev1.StateDriverReady, rankReady, "the driver pod is ready"},
	},
	{
		commonv1.StageBelowInitial,
		reachedState{apachev1.StateInitializedBelowThreshold, rankRunning, "fewer than initExecutors are ready"},
	},
	{
		commonv1.StageHealthy,
		reachedState{apachev1.StateRunningHealthy, rankRunning, "the job is running"},
	},
	{
		commonv1.StagePartial,
		reachedState{apachev1.StateRunningWithPartialCapacity, rankRunning, "fewer than maxExecutors are ready"},
	},
	{
		commonv1.StageBelowMinimum,
		reachedState{apachev1.StateRunningBelowThreshold, rankRunning, "fewer than minExecutors are ready"},
	},
}

// reasonsByFailureState lists the failure reasons that have a more specific state than Failed. In a takeover, a state
// is converted to the first of its reasons.
var reasonsByFailureState = map[apachev1.State][]string{
	apachev1.StateDriverEvicted:          {reasons.Evicted, reasons.Preempted, reasons.NodeLost},
	apachev1.StateDriverStartTimedOut:    {reasons.StartDeadlineExceeded},
	apachev1.StateDriverReadyTimedOut:    {reasons.DriverNotReady},
	apachev1.StateExecutorsStartTimedOut: {reasons.ExecutorsNotReady},
}

// rankOf returns a state's rank. An unknown state has rankStopping.
func rankOf(state apachev1.State) stateRank {
	for _, entry := range stageStates {
		if entry.state == state {
			return entry.rank
		}
	}

	switch state {
	case "", apachev1.StateSubmitted, apachev1.StateScheduledToRestart:
		return rankInitializing
	case apachev1.StateResourceReleased, apachev1.StateRetained:
		return rankTerminated
	default:
		return rankStopping
	}
}

// reachedStates returns the states that the record's newest attempt has gone through, in order. If the attempt has
// ended, the last state says what follows it: a restart, or the end of the job. The result is never empty.
func reachedStates(record *lifecycle.Record) []reachedState {
	attempt := record.LatestAttempt()
	states := append([]reachedState{initialState(attempt)}, statesUpToStage(attempt.Stage)...)
	if state := outcomeState(attempt); state != "" {
		states = append(states, reachedState{state, rankStopping, attempt.Message})
	}

	last := &states[len(states)-1]
	switch {
	case record.IsFinished():
		// The job as a whole can fail without a failed attempt, or for another reason than its last attempt did.
		isExplainedByAttempt := last.rank == rankStopping && record.Reason == attempt.Reason
		if record.Phase == commonv1.PhaseFailed && !isExplainedByAttempt {
			states = append(states, reachedState{apachev1.StateFailed, rankStopping, record.Message})
		}
		return append(states, finalState(record))
	case attempt.Outcome != "":
		return append(states, reachedState{apachev1.StateScheduledToRestart, rankTerminated, record.Message})
	}

	// If the job is waiting for something, the record's message says for what.
	isProgressing := record.Reason == reasons.Launching || record.Reason == reasons.DriverRunning
	if !isProgressing && record.Message != "" {
		last.message = record.Message
	}
	return states
}

func initialState(attempt *commonv1.Attempt) reachedState {
	if attempt.Number > 1 {
		return reachedState{apachev1.StateScheduledToRestart, rankInitializing, "the job runs again"}
	}
	return reachedState{apachev1.StateSubmitted, rankInitializing, "the job has been accepted"}
}

// statesUpToStage returns the states of the driver's start that come before a stage, and then the stage's own state.
// It returns nil for an attempt that has no stage.
func statesUpToStage(stage commonv1.Stage) []reachedState {
	var states []reachedState
	for _, entry := range stageStates {
		if entry.stage == stage {
			return append(states, entry.reachedState)
		}
		if entry.rank < rankRunning {
			states = append(states, entry.reachedState)
		}
	}
	return nil
}

// outcomeState returns the state for an attempt's outcome. It is empty unless the attempt has succeeded or failed, or
// could not be submitted.
func outcomeState(attempt *commonv1.Attempt) apachev1.State {
	switch attempt.Outcome {
	case commonv1.OutcomeSucceeded:
		return apachev1.StateSucceeded
	case commonv1.OutcomeNotSubmitted:
		return apachev1.StateSchedulingFailure
	case commonv1.OutcomeFailed:
		for state, failureReasons := range reasonsByFailureState {
			if slices.Contains(failureReasons, attempt.Reason) {
				return state
			}
		}
		return apachev1.StateFailed
	default:
		return ""
	}
}

// finalState returns the last state of a finished job. That state says only whether the job's objects are retained, so
// its message repeats why the job ended.
func finalState(record *lifecycle.Record) reachedState {
	if record.IsAttemptObsolete(record.LatestAttempt().Number) {
		return reachedState{apachev1.StateResourceReleased, rankTerminated, record.Message}
	}
	return reachedState{apachev1.StateRetained, rankTerminated, record.Message}
}
