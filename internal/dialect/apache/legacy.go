package apache

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// timeOf is zero for a time that cannot be read.
func timeOf(entry apachev1.Transition) time.Time {
	entered, _ := time.Parse(time.RFC3339Nano, entry.LastTransitionTime)
	return entered
}

// legacy reads a status that Apache's operator wrote.
func (a *application) legacy(stored *apachev1.History) (*lifecycle.Legacy, error) {
	current, states := stored.CurrentState, stored.StateTransitionHistory
	number := int32(min(max(idOf(stored), 0), math.MaxInt32-2)) + 1 //nolint:gosec // It has just been cut to fit.
	legacy := &lifecycle.Legacy{
		Number: number, Submissions: number, Executions: number,
		ApplicationID: cmp.Or(strings.TrimSpace(a.spec.SparkConf[spark.KeyAppID]), generatedID(a.object, number)),
		Started:       cmp.Or(timeOf(states[last(states, initializing)]), a.object.CreationTimestamp.Time),
	}
	legacy.DriverPod = cmp.Or(strings.TrimSpace(a.spec.SparkConf[spark.KeyDriverPodName]), legacy.ApplicationID+"-driver")
	if summary := stored.CurrentAttemptSummary; summary != nil {
		info := summary.AttemptInfo
		legacy.Counts = commonv1.RestartCounts{
			Restarts: info.RestartCounter, Failures: info.FailureRestartCounter, NotSubmitted: info.SchedulingFailureRestartCounter,
		}
	}

	switch rankOf(current.CurrentStateSummary) {
	case initializing:
		if legacy.Number, legacy.Submissions, legacy.Executions = number-1, number-1, number-1; number > 1 {
			a.readRestart(stored, legacy)
		}
	case stopping:
		legacy.Phase = commonv1.PhaseBackingOff
		return legacy, readEnd(current, legacy)
	case over:
		// Without a stopping state there is no telling, and a failure misleads less.
		err := readEnd(cmp.Or(states[last(states, stopping)], apachev1.Transition{CurrentStateSummary: apachev1.StateFailed}), legacy)
		if legacy.Phase = commonv1.PhaseFailed; legacy.Outcome == commonv1.OutcomeSucceeded {
			legacy.Phase = commonv1.PhaseSucceeded
		}
		legacy.Ended, legacy.Cleared = cmp.Or(legacy.Ended, timeOf(current)), current.CurrentStateSummary == apachev1.StateResourceReleased
		return legacy, err
	default:
		readStage(current, legacy)
	}
	return legacy, nil
}

func readStage(current apachev1.Transition, legacy *lifecycle.Legacy) {
	for _, stage := range stages {
		if stage.state == current.CurrentStateSummary {
			legacy.Stage, legacy.Staged = stage.Stage, timeOf(current)
		}
	}
	if legacy.Phase = commonv1.PhaseRunning; legacy.Stage == commonv1.StageRequested {
		legacy.Phase = commonv1.PhaseStarting
	}
}

// readRestart reads a job that waits out its back-off.
func (a *application) readRestart(stored *apachev1.History, legacy *lifecycle.Legacy) {
	states := stored.StateTransitionHistory
	if previous := stored.PreviousAttemptSummary; previous != nil && last(states, stopping) == "" {
		states = previous.StateTransitionHistory
	}
	if readEnd(states[last(states, stopping)], legacy) != nil {
		legacy.Outcome = commonv1.OutcomeFailed
	}
	legacy.Phase = commonv1.PhaseBackingOff
	legacy.Next = cmp.Or(timeOf(stored.CurrentState), legacy.Started).Add(budgetOf(&a.spec.ApplicationTolerations.RestartConfig).WaitAfter(legacy.Outcome))
}

func readEnd(end apachev1.Transition, legacy *lifecycle.Legacy) error {
	legacy.Message, legacy.Ended = end.Message, timeOf(end)
	switch state := end.CurrentStateSummary; {
	case state == apachev1.StateSucceeded:
		legacy.Outcome = commonv1.OutcomeSucceeded
	case state == apachev1.StateSchedulingFailure:
		legacy.Outcome = commonv1.OutcomeNotSubmitted
	case state == apachev1.StateFailed:
		legacy.Outcome = commonv1.OutcomeFailed
	case len(failures[state]) > 0:
		legacy.Outcome, legacy.Reason = commonv1.OutcomeFailed, failures[state][0]
	default:
		return fmt.Errorf("another operator wrote the state %.40q, which is not known; delete the job and apply it again to run it here", state)
	}
	return nil
}
