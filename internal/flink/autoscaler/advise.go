package autoscaler

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// Advise adds a sample to a history, and returns the new history with the advice. past holds the earlier decisions,
// oldest first. The history that is passed in is not modified.
func Advise(
	o *Options,
	history History,
	past []v1beta1.ScalingDecision,
	graph *Graph,
	sample Sample,
) (History, Advice) {
	now := sample.Time
	// Flink answers with the metrics that it fetched for the previous request. After a long pause those are out of date.
	isStale := now.Sub(history.LastPolled) > 3*o.SampleInterval
	history.resetIfJobChanged(graph, lastRescaleTime(past), now)
	history.LastPolled = now
	history.Evaluation = Evaluation{}

	if stableAt := history.Since.Add(o.Stabilization); now.Before(stableAt) {
		message := "the job's metrics do not count before " + formatTime(stableAt)
		return history, Advice{Reason: ReasonStabilizing, Message: message}
	}
	if missing := sample.firstMissingMetric(graph); missing != "" {
		message := "nothing is decided while Flink gives no " + missing
		return history, Advice{Reason: ReasonMetricsMissing, Message: message}
	}
	if !isStale {
		history.addSample(sample, o.Window)
	}
	// Even with a window of zero, a rate needs two samples at different times.
	if isStale || now.Sub(history.Samples[0].Time) < max(o.Window, time.Nanosecond) {
		message := fmt.Sprintf("nothing is decided before there are metrics of %s", o.Window)
		return history, Advice{Reason: ReasonCollecting, Message: message}
	}

	history.PendingScaleDowns = maps.Clone(history.PendingScaleDowns)
	if history.PendingScaleDowns == nil {
		history.PendingScaleDowns = map[string]PendingScaleDown{}
	}
	window := &metricsWindow{options: o, graph: graph, samples: history.Samples, loads: map[string]vertexLoad{}}
	a := &advisor{
		options:      o,
		window:       window,
		history:      &history,
		past:         past,
		now:          now,
		restartTime:  expectedRestartTime(o, past),
		isCatchingUp: window.isCatchingUp(),
	}
	advice := a.advise()
	return history, advice
}

// lastRescaleTime returns when the job was last rescaled, or zero. A decision that was only advice does not count.
func lastRescaleTime(past []v1beta1.ScalingDecision) time.Time {
	for _, decision := range slices.Backward(past) {
		if decision.Method != v1beta1.ScaleAdvice {
			return decision.Time.Time
		}
	}
	return time.Time{}
}

// expectedRestartTime returns the longest restart that has been timed, or else the configured estimate.
func expectedRestartTime(o *Options, past []v1beta1.ScalingDecision) time.Duration {
	var longest time.Duration
	for _, decision := range past {
		longest = max(longest, time.Duration(decision.RestartSeconds)*time.Second)
	}
	if measured := min(longest, o.MaxRestartTime); measured != 0 {
		return measured
	}
	return o.RestartTime
}

// advisor holds the state of one call to Advise that has a full window of samples.
type advisor struct {
	options *Options
	window  *metricsWindow
	history *History
	past    []v1beta1.ScalingDecision
	now     time.Time

	restartTime  time.Duration
	isCatchingUp bool
}

func (a *advisor) advise() Advice {
	var sizings []*vertexSizing
	for i := range a.window.graph.Vertices {
		sizings = append(sizings, a.size(&a.window.graph.Vertices[i]))
	}
	restriction := a.applyRestrictions(sizings)

	needsRescale := slices.ContainsFunc(sizings, func(s *vertexSizing) bool {
		return s.isOutOfBounds && s.recommended != s.Parallelism
	})
	a.history.Evaluation = a.evaluate(sizings, needsRescale)
	if !needsRescale {
		return restriction
	}

	advice := rescaleAdvice(sizings)
	advice.Memory = a.window.tuneMemory(advice.Parallelism)
	if restriction.Reason != ReasonSteady && restriction.Reason != ReasonDelayed {
		advice.Explanation = restriction.Message + "; " + advice.Explanation
	}
	switch {
	case !a.options.ScalingEnabled:
		advice.Reason = ReasonAdviceOnly
		advice.Message = "a rescale is advised, and job.autoscaler.scaling.enabled is false"
	case a.isInExcludedPeriod():
		advice.Reason = ReasonExcluded
		advice.Message = "a rescale waits for the end of one of job.autoscaler.excluded.periods"
	case a.window.hasMemoryPressure():
		advice.Reason = ReasonMemoryPressure
		advice.Message = "no rescale is made while a TaskManager is short of memory; raise spec.taskManager.resource.memory"
	}
	return advice
}

func (a *advisor) isInExcludedPeriod() bool {
	return slices.ContainsFunc(a.options.ExcludedPeriods, func(includes func(time.Time) bool) bool {
		return includes(a.now)
	})
}

// applyRestrictions withdraws the recommendations that must not be followed yet, or at all. It returns the most
// important reason for doing so, or noChangeAdvice if there is none.
func (a *advisor) applyRestrictions(sizings []*vertexSizing) Advice {
	messages := map[string]string{}
	for _, s := range sizings {
		if reason, message := a.restrictVertex(s); reason != "" {
			messages[reason] = message
		}
	}
	if a.options.applySlotQuota(sizings) {
		const message = "the job needs more than the %d slots that %s allows"
		messages[ReasonQuota] = fmt.Sprintf(message, a.options.SlotQuota, a.options.SlotQuotaSource)
	}

	for _, reason := range []string{ReasonQuota, ReasonIneffective, ReasonLimited, ReasonDelayed} {
		if message := messages[reason]; message != "" {
			return Advice{Reason: reason, Message: message}
		}
	}
	return noChangeAdvice(sizings)
}

// restrictVertex applies the restrictions on a single vertex. The reason is empty if there is nothing to report.
func (a *advisor) restrictVertex(s *vertexSizing) (reason, message string) {
	isScaleDown := s.recommended < s.Parallelism
	if isScaleDown && s.isOutOfBounds {
		return a.delayScaleDown(s)
	}

	delete(a.history.PendingScaleDowns, s.ID)
	switch {
	case isScaleDown:
		// A vertex whose utilization is within bounds is not scaled down.
		s.recommended = s.Parallelism
	case s.recommended > s.Parallelism && a.wasLastScaleUpIneffective(s):
		if a.options.Effectiveness.BlocksScaleUp {
			s.recommended = s.Parallelism
		}
		return ReasonIneffective, s.Name + " gained little when it last grew, so look for a hot key or a slow sink"
	case s.isOutOfBounds && s.ideal > s.recommended:
		return ReasonLimited, fmt.Sprintf(
			"%s cannot grow beyond %d, for its key groups, its partitions or job.autoscaler.vertex.max-parallelism",
			s.Name, s.recommended)
	}
	return "", ""
}

// delayScaleDown keeps a vertex at its parallelism until a scale-down has been recommended for the whole delay.
func (a *advisor) delayScaleDown(s *vertexSizing) (reason, message string) {
	latest := Recommendation{Time: a.now, Parallelism: s.recommended}
	due, highest := a.history.recordScaleDown(s.ID, latest, a.options.ScaleDownDelay)
	if !a.now.Before(due) {
		s.recommended = highest
		return "", ""
	}
	s.recommended = s.Parallelism
	return ReasonDelayed, fmt.Sprintf("%s has more than it needs, and shrinks at %s if that stays so",
		s.Name, formatTime(due))
}
