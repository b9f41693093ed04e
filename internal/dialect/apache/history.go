package apache

import (
	"maps"
	"slices"
	"strconv"
	"time"

	apachev1 "stoker.dev/stoker/api/apache/v1"
)

const (
	// A job whose executors come and go could otherwise outgrow its object.
	keptFirst, keptLast = 8, 24
	timeFormat          = "2006-01-02T15:04:05.000000Z"
)

// history appends to a stored one.
type history struct {
	*apachev1.History
	now time.Time
}

func numbersOf(states map[string]apachev1.Transition) (numbers []int) {
	for key := range states {
		if number, err := strconv.Atoi(key); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// enter adds a state. If that is the current one, only its message changes.
func (h history) enter(state apachev1.State, message string) {
	numbers, next := numbersOf(h.StateTransitionHistory), 0
	if len(numbers) > 0 {
		next = numbers[len(numbers)-1]
	}
	if h.CurrentState.CurrentStateSummary != state {
		h.CurrentState = apachev1.Transition{CurrentStateSummary: state, LastTransitionTime: h.now.UTC().Format(timeFormat)}
		next += min(len(numbers), 1)
	}
	h.CurrentState.Message = message
	if h.StateTransitionHistory == nil {
		h.StateTransitionHistory = map[string]apachev1.Transition{}
	}
	h.StateTransitionHistory[strconv.Itoa(next)] = h.CurrentState
	if numbers = numbersOf(h.StateTransitionHistory); len(numbers) > keptFirst+keptLast {
		for _, number := range numbers[keptFirst : len(numbers)-keptLast] {
			delete(h.StateTransitionHistory, strconv.Itoa(number))
		}
	}
}

// restart moves the states so far to the previous attempt.
func (h history) restart(message string) {
	if h.CurrentState.CurrentStateSummary == apachev1.StateScheduledToRestart {
		h.enter(apachev1.StateScheduledToRestart, message)
		return
	}
	previous := &apachev1.AttemptSummary{StateTransitionHistory: maps.Clone(h.StateTransitionHistory)}
	if h.CurrentAttemptSummary != nil {
		previous.AttemptInfo = h.CurrentAttemptSummary.AttemptInfo
	}
	h.enter(apachev1.StateScheduledToRestart, message)
	maps.DeleteFunc(h.StateTransitionHistory, func(key string, _ apachev1.Transition) bool {
		_, isOld := previous.StateTransitionHistory[key]
		return isOld
	})
	h.PreviousAttemptSummary = previous
}

// last returns the newest of some states that has that rank.
func last(states map[string]apachev1.Transition, of rank) (key string) {
	for _, number := range numbersOf(states) {
		if rankOf(states[strconv.Itoa(number)].CurrentStateSummary) == of {
			key = strconv.Itoa(number)
		}
	}
	return key
}
