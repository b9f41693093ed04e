package apache

import (
	"encoding/json"
	"errors"
	"slices"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
)

var errSentinel = errors.New("it is a sentinel, which exists only for a health check of Apache's operator")

// ReadStatus implements dialect.Resource.
func (a *application) ReadStatus() (dialect.JobStatus, error) {
	if isSentinel(a.object) {
		return dialect.JobStatus{}, errSentinel
	}
	stored, err := dialect.DecodeStatus[apachev1.SparkApplicationStatus](a.object.Status)
	if err != nil {
		return dialect.JobStatus{}, err
	}

	status := dialect.FromAPIStatus(&stored.JobStatus, stored.ExecutorState)
	if stored.Lifecycle == nil && stored.CurrentState.CurrentStateSummary != "" {
		status.PreviousState, err = a.previousState(&stored.History)
	}
	return status, err
}

// EncodeStatus implements dialect.Resource. It appends to the stored history each state that the job has gone
// through and that the history lacks. So the history does not depend on how many reconciliations observed the job.
func (a *application) EncodeStatus(status dialect.JobStatus, inputs dialect.StatusContext) (json.RawMessage, error) {
	next, err := dialect.DecodeStatus[apachev1.SparkApplicationStatus](inputs.Stored)
	if err != nil {
		return nil, err
	}
	record := &status.Record
	history := historyWriter{History: &next.History, now: inputs.Now}

	// This API numbers attempts from 0, and announces the next attempt as soon as a restart is scheduled.
	storedID := currentAttemptID(&next.History)
	id := int64(max(record.LatestAttempt().Number-1, 0))

	states := reachedStates(record)
	first, last := states[0], states[len(states)-1]
	isHistoryTerminated := rankOf(next.CurrentState.CurrentStateSummary) == rankTerminated
	switch {
	case storedID > id && record.IsFinished():
		// The history announces an attempt that will never start.
		states = []reachedState{{apachev1.StateFailed, rankStopping, record.Message}, last}
	case storedID > id:
		// The ended attempt's states have moved to previousAttemptSummary, and must not be added again.
		states = []reachedState{last}
	case storedID < id:
		history.scheduleRestart(first.message)
	case isHistoryTerminated && !record.IsFinished() && last.rank < rankTerminated:
		// An edit has corrected a spec that failed before its first attempt.
		history.enter(first.state, first.message)
	}
	if err := history.catchUp(states, inputs.Driver); err != nil {
		return nil, err
	}

	isRestartScheduled := record.LatestAttempt().Outcome != "" && !record.IsFinished()
	if isRestartScheduled {
		id++
	}
	next.CurrentAttemptSummary = &apachev1.AttemptSummary{AttemptInfo: apachev1.AttemptInfo{
		ID:                              max(id, storedID),
		RestartCounter:                  record.RestartCounts.Restarts,
		FailureRestartCounter:           record.RestartCounts.ConsecutiveFailures,
		SchedulingFailureRestartCounter: record.RestartCounts.ConsecutiveSubmissionFailures,
	}}
	next.JobStatus, next.ExecutorState = dialect.ToAPIStatus[string](&status)
	return json.Marshal(next)
}

// Events implements dialect.Resource. Each state that the job reaches causes an event whose reason is the state's name.
func (*application) Events(before, after dialect.JobStatus) []kinds.Event {
	isNewJob := before.Record.Phase == commonv1.PhaseNew
	var reported []reachedState
	if !isNewJob && before.Record.LatestAttempt().Number == after.Record.LatestAttempt().Number {
		reported = reachedStates(&before.Record)
	}

	events := dialect.AdvisoryEvents(before, after)
	for _, reached := range reachedStates(&after.Record) {
		isReported := slices.ContainsFunc(reported, func(other reachedState) bool {
			return other.state == reached.state && other.rank == reached.rank
		})
		// The first state of a later attempt, ScheduledToRestart, was reported when the attempt before it ended.
		if isReported || reached.rank == rankInitializing && !isNewJob {
			continue
		}
		events = append(events, kinds.Event{
			Warning: isWarningState(reached.state),
			Reason:  string(reached.state),
			Message: reached.message,
		})
	}
	return events
}

// isWarningState reports whether the event for a state has the type Warning.
func isWarningState(state apachev1.State) bool {
	isFailure := rankOf(state) == rankStopping && state != apachev1.StateSucceeded
	return isFailure || state == apachev1.StateRunningBelowThreshold || state == apachev1.StateRetained
}
