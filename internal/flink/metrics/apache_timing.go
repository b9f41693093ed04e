package metrics

import (
	"math"
	"slices"
	"time"

	"stoker.dev/stoker/internal/kinds"
)

// lifecycleModel lists a kind's states, and the transitions between them that the Apache operator times.
type lifecycleModel struct {
	// states starts with the state of a resource that has no status.
	states []string
	// settledStates holds the states in which a change is over. No later transition is timed from an earlier state.
	settledStates []string
	transitions   []transition
}

// transition is timed from when the resource left one of the states in from, until it enters the state to.
type transition struct {
	name string
	from []string
	to   string
	// timedFromEntry starts the time when the resource entered the state in from, and not when it left.
	timedFromEntry bool
}

var jobLifecycle = lifecycleModel{
	states: []string{
		"CREATED", "SUSPENDED", "UPGRADING", "DEPLOYED", "STABLE", "ROLLING_BACK", "ROLLED_BACK", "FAILED", "DELETING",
		"DELETED",
	},
	settledStates: []string{"SUSPENDED", "STABLE", "ROLLED_BACK", "FAILED"},
	transitions: []transition{
		{name: "Upgrade", from: []string{"STABLE"}, to: "STABLE"},
		{name: "Resume", from: []string{"SUSPENDED"}, to: "STABLE"},
		{name: "Suspend", from: []string{"DEPLOYED", "STABLE", "ROLLED_BACK"}, to: "SUSPENDED"},
		{name: "Submission", from: []string{"UPGRADING"}, to: "DEPLOYED", timedFromEntry: true},
		{name: "Submission", from: []string{"ROLLING_BACK"}, to: "ROLLED_BACK", timedFromEntry: true},
		{name: "Stabilization", from: []string{"DEPLOYED"}, to: "STABLE", timedFromEntry: true},
		{name: "Rollback", from: []string{"DEPLOYED"}, to: "ROLLED_BACK", timedFromEntry: true},
	},
}

var blueGreenLifecycle = lifecycleModel{
	states: []string{
		"INITIALIZING_BLUE", "ACTIVE_BLUE", "ACTIVE_GREEN", "TRANSITIONING_TO_BLUE", "TRANSITIONING_TO_GREEN",
		"SAVEPOINTING_BLUE", "SAVEPOINTING_GREEN",
	},
	settledStates: []string{"ACTIVE_BLUE", "ACTIVE_GREEN"},
	transitions: []transition{
		{name: "InitialDeployment", from: []string{"INITIALIZING_BLUE"}, to: "ACTIVE_BLUE"},
		{name: "BlueToGreen", from: []string{"ACTIVE_BLUE"}, to: "ACTIVE_GREEN"},
		{name: "GreenToBlue", from: []string{"ACTIVE_GREEN"}, to: "ACTIVE_BLUE"},
	},
}

// stateHistory holds when a resource last entered and left each state, since it was last in a settled state.
type stateHistory map[string]stateTimes

type stateTimes struct{ entered, left time.Time }

// recordState sets a resource's state. On a change it records the time spent in the previous state, and the duration
// of each transition that the new state completes.
func (r *Recorder) recordState(
	key resourceKey, tracked *trackedResource, object *kinds.Object, state string, model *lifecycleModel,
) {
	initialState := model.states[0]
	if state == "" {
		state = initialState
	}
	previous := tracked.state
	if previous == state {
		return
	}
	tracked.state = state

	now := r.clock.Now()
	if isFirstObservation := previous == ""; isFirstObservation {
		entered := now
		if state == initialState {
			entered = object.CreationTimestamp.Time
		}
		tracked.history = stateHistory{state: {entered: entered}}
		return
	}

	history := tracked.history
	history[previous] = stateTimes{entered: history[previous].entered, left: now}
	if slices.Contains(model.states, previous) {
		r.recordDuration(key, "State_"+previous, now.Sub(history[previous].entered))
	}
	for _, t := range model.transitions {
		if start := t.startTime(history); t.to == state && !start.IsZero() {
			r.recordDuration(key, "Transition_"+t.name, now.Sub(start))
		}
	}

	if slices.Contains(model.settledStates, state) {
		clear(history)
	}
	history[state] = stateTimes{entered: now}
}

// startTime returns when the transition began, or zero if the resource has not been in a state that starts it.
func (t *transition) startTime(history stateHistory) time.Time {
	var start time.Time
	for _, state := range t.from {
		candidate := history[state].left
		if t.timedFromEntry {
			candidate = history[state].entered
		}
		if candidate.After(start) {
			start = candidate
		}
	}
	return start
}

// allNamespaces is the namespace of a timing that covers all namespaces together.
const allNamespaces = ""

type timingKey struct {
	kind            *kinds.Type
	namespace, name string
}

// timing is a summary of durations in seconds. Like a histogram of Flink, it gives quantiles over the newest samples,
// however old those are.
type timing struct {
	count   uint64
	sum     float64
	samples []float64
}

const maxTimingSamples = 1000

// recordDuration adds a duration to the timing of the resource's namespace, and to that of all namespaces.
func (r *Recorder) recordDuration(resource resourceKey, name string, duration time.Duration) {
	for _, namespace := range []string{allNamespaces, resource.Namespace} {
		key := timingKey{resource.kind, namespace, name}
		if r.timings[key] == nil {
			r.timings[key] = &timing{}
		}
		r.timings[key].add(max(duration.Seconds(), 0))
	}
}

func (t *timing) add(seconds float64) {
	t.count++
	t.sum += seconds
	if len(t.samples) == maxTimingSamples {
		t.samples = t.samples[1:]
	}
	t.samples = append(t.samples, seconds)
}

func (t *timing) quantiles() map[float64]float64 {
	sorted := slices.Sorted(slices.Values(t.samples))
	values := map[float64]float64{}
	for _, quantile := range []float64{0.5, 0.75, 0.95, 0.98, 0.99, 0.999} {
		rank := int(math.Ceil(quantile * float64(len(sorted))))
		values[quantile] = sorted[rank-1]
	}
	return values
}
