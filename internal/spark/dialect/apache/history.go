package apache

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	apachev1 "stoker.dev/stoker/api/apache/v1"
)

const (
	// A history keeps only its first and its last entries. Otherwise the status of a job whose executors come and go
	// could exceed the size limit of an object.
	keptFirstEntries = 8
	keptLastEntries  = 24

	transitionTimeFormat = "2006-01-02T15:04:05.000000Z"
)

// transitions is the type of status.stateTransitionHistory. Its keys are increasing numbers in decimal.
type transitions = map[string]apachev1.Transition

// historyWriter appends state transitions to the history in a status.
type historyWriter struct {
	*apachev1.History
	now time.Time
}

// currentAttemptID returns the ID of the history's current attempt. The first attempt has the ID 0.
func currentAttemptID(history *apachev1.History) int64 {
	if history.CurrentAttemptSummary == nil {
		return 0
	}
	return history.CurrentAttemptSummary.AttemptInfo.ID
}

// sortedIndexes returns the keys of the entries as numbers, oldest first. A key that is no number is skipped.
func sortedIndexes(entries transitions) []int {
	var indexes []int
	for key := range entries {
		if index, err := strconv.Atoi(key); err == nil {
			indexes = append(indexes, index)
		}
	}
	slices.Sort(indexes)
	return indexes
}

// lastKeyOfRank returns the key of the newest entry whose state has a given rank, or an empty string.
func lastKeyOfRank(entries transitions, rank stateRank) string {
	for _, index := range slices.Backward(sortedIndexes(entries)) {
		key := strconv.Itoa(index)
		if rankOf(entries[key].CurrentStateSummary) == rank {
			return key
		}
	}
	return ""
}

// enter makes a state the current state and appends it to the history. If the state is already current, enter only
// updates the message.
func (h historyWriter) enter(state apachev1.State, message string) {
	isNewState := h.CurrentState.CurrentStateSummary != state
	if isNewState {
		h.CurrentState = apachev1.Transition{
			CurrentStateSummary: state,
			LastTransitionTime:  h.now.UTC().Format(transitionTimeFormat),
		}
	}
	h.CurrentState.Message = message

	index := 0
	if indexes := sortedIndexes(h.StateTransitionHistory); len(indexes) > 0 {
		index = indexes[len(indexes)-1]
		if isNewState {
			index++
		}
	}
	if h.StateTransitionHistory == nil {
		h.StateTransitionHistory = transitions{}
	}
	h.StateTransitionHistory[strconv.Itoa(index)] = h.CurrentState
	h.dropMiddleEntries()
}

func (h historyWriter) dropMiddleEntries() {
	indexes := sortedIndexes(h.StateTransitionHistory)
	if len(indexes) <= keptFirstEntries+keptLastEntries {
		return
	}
	for _, index := range indexes[keptFirstEntries : len(indexes)-keptLastEntries] {
		delete(h.StateTransitionHistory, strconv.Itoa(index))
	}
}

// scheduleRestart enters ScheduledToRestart, and moves all earlier entries to previousAttemptSummary.
func (h historyWriter) scheduleRestart(message string) {
	if h.CurrentState.CurrentStateSummary == apachev1.StateScheduledToRestart {
		h.enter(apachev1.StateScheduledToRestart, message)
		return
	}

	previous := &apachev1.AttemptSummary{StateTransitionHistory: maps.Clone(h.StateTransitionHistory)}
	if h.CurrentAttemptSummary != nil {
		previous.AttemptInfo = h.CurrentAttemptSummary.AttemptInfo
	}
	h.PreviousAttemptSummary = previous

	// The new entry is added before the old ones are removed, so that its index continues their sequence.
	h.enter(apachev1.StateScheduledToRestart, message)
	for key := range previous.StateTransitionHistory {
		delete(h.StateTransitionHistory, key)
	}
}

// catchUp enters each state that ranks above the history's current state. The last state is also entered if it has the
// same rank as the current one. A state of rankStopping records the driver pod's status, unless driver is nil.
func (h historyWriter) catchUp(states []reachedState, driver *corev1.PodStatus) error {
	isEmpty := h.CurrentState.CurrentStateSummary == ""
	currentRank := rankOf(h.CurrentState.CurrentStateSummary)

	for i, reached := range states {
		isLast := i == len(states)-1
		isAhead := reached.rank > currentRank || reached.rank == currentRank && isLast
		if !isEmpty && !isAhead {
			continue
		}
		if !isEmpty && reached.state == apachev1.StateScheduledToRestart {
			h.scheduleRestart(reached.message)
			continue
		}

		h.enter(reached.state, reached.message)
		if reached.rank == rankStopping && driver != nil {
			if err := h.recordDriverStatus(driver); err != nil {
				return err
			}
		}
	}
	return nil
}

// recordDriverStatus adds the driver pod's status to the current state. The containers' termination messages are left
// out, because they may quote the job's configuration.
func (h historyWriter) recordDriverStatus(driver *corev1.PodStatus) error {
	driver = driver.DeepCopy()
	for _, container := range slices.Concat(driver.InitContainerStatuses, driver.ContainerStatuses) {
		for _, state := range []corev1.ContainerState{container.State, container.LastTerminationState} {
			if state.Terminated != nil {
				state.Terminated.Message = ""
			}
		}
	}
	raw, err := json.Marshal(driver)
	if err != nil {
		return err
	}

	h.CurrentState.LastObservedDriverStatus = &runtime.RawExtension{Raw: raw}
	// Entering the current state again copies it to its entry in the history.
	h.enter(h.CurrentState.CurrentStateSummary, h.CurrentState.Message)
	return nil
}
