package apache

import (
	"cmp"
	"slices"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
)

// rank orders the states of one attempt. Those of one rank can follow each other.
type rank int

const (
	initializing rank = iota
	requested
	started
	ready
	running
	stopping
	over
)

// step is a state that a job has reached.
type step struct {
	state   apachev1.State
	rank    rank
	message string
}

type stageStep struct {
	commonv1.Stage
	step
}

// stages has the first three in their order.
var stages = []stageStep{
	{commonv1.StageRequested, step{apachev1.StateDriverRequested, requested, "the driver pod has been created"}},
	{commonv1.StageStarted, step{apachev1.StateDriverStarted, started, "Spark's container is ready"}},
	{commonv1.StageReady, step{apachev1.StateDriverReady, ready, "the driver pod is ready"}},
	{commonv1.StageBelowInitial, step{apachev1.StateInitializedBelowThreshold, running, "fewer than initExecutors are ready"}},
	{commonv1.StageHealthy, step{apachev1.StateRunningHealthy, running, "the job is running"}},
	{commonv1.StagePartial, step{apachev1.StateRunningWithPartialCapacity, running, "fewer than maxExecutors are ready"}},
	{commonv1.StageBelowMinimum, step{apachev1.StateRunningBelowThreshold, running, "fewer than minExecutors are ready"}},
}

// failures holds the states that stand for a reason, with first the reason that each is read back as.
var failures = map[apachev1.State][]string{
	apachev1.StateDriverEvicted:          {lifecycle.ReasonEvicted, lifecycle.ReasonPreempted, lifecycle.ReasonNodeLost},
	apachev1.StateDriverStartTimedOut:    {lifecycle.ReasonStartDeadlineExceeded},
	apachev1.StateDriverReadyTimedOut:    {lifecycle.ReasonDriverNotReady},
	apachev1.StateExecutorsStartTimedOut: {lifecycle.ReasonExecutorsNotReady},
}

func rankOf(state apachev1.State) rank {
	for _, stage := range stages {
		if stage.state == state {
			return stage.rank
		}
	}
	switch state {
	case "", apachev1.StateSubmitted, apachev1.StateScheduledToRestart:
		return initializing
	case apachev1.StateResourceReleased, apachev1.StateRetained:
		return over
	default:
		return stopping
	}
}

// passed returns the states that a record shows its newest attempt to have gone through, and what has followed it.
func passed(record *lifecycle.Record) []step {
	attempt := record.Newest()
	steps := []step{{apachev1.StateSubmitted, initializing, "the job has been accepted"}}
	if attempt.Number > 1 {
		steps[0] = step{apachev1.StateScheduledToRestart, initializing, "the job runs again"}
	}
	if at := slices.IndexFunc(stages, func(s stageStep) bool { return s.Stage == attempt.Stage }); at >= 0 {
		for _, stage := range stages[:at+1] {
			if stage.rank < running || stage.Stage == attempt.Stage {
				steps = append(steps, stage.step)
			}
		}
	}
	if state := stoppingState(attempt); state != "" {
		steps = append(steps, step{state, stopping, attempt.Message})
	}
	switch last := &steps[len(steps)-1]; {
	case record.IsFinished():
		// An attempt that ended otherwise, or none, can come before a failure of the whole job.
		if record.Phase == commonv1.PhaseFailed && (last.rank < stopping || record.Reason != attempt.Reason) {
			steps = append(steps, step{apachev1.StateFailed, stopping, record.Message})
		}
		return append(steps, ending(record))
	case attempt.Outcome != "":
		return append(steps, step{apachev1.StateScheduledToRestart, over, record.Message})
	case record.Reason != lifecycle.ReasonLaunching && record.Reason != lifecycle.ReasonDriverRunning:
		last.message = cmp.Or(record.Message, last.message)
	}
	return steps
}

func stoppingState(attempt *commonv1.Attempt) apachev1.State {
	switch attempt.Outcome {
	case commonv1.OutcomeSucceeded:
		return apachev1.StateSucceeded
	case commonv1.OutcomeNotSubmitted:
		return apachev1.StateSchedulingFailure
	case commonv1.OutcomeFailed:
		for state, reasons := range failures {
			if slices.Contains(reasons, attempt.Reason) {
				return state
			}
		}
		return apachev1.StateFailed
	default:
		return ""
	}
}

// ending keeps the cause in its message, since its state does not tell success from failure.
func ending(record *lifecycle.Record) step {
	if record.IsCleared(record.Newest().Number) {
		return step{apachev1.StateResourceReleased, over, record.Message}
	}
	return step{apachev1.StateRetained, over, record.Message}
}
