package autoscale

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// The reasons of an advice. Scripts match them, so they never change. Some are those of the Apache operator's events.
const (
	ReasonNotRunning     = "JobNotRunning"
	ReasonStabilizing    = "Stabilizing"
	ReasonCollecting     = "CollectingMetrics"
	ReasonMetricsMissing = "MetricsMissing"
	ReasonSteady         = "Steady"
	ReasonDelayed        = "ScaleDownDelayed"
	ReasonLimited        = "ScalingLimited"
	ReasonIneffective    = "IneffectiveScaling"
	ReasonQuota          = "ResourceQuotaReached"
	ReasonMemoryPressure = "MemoryPressure"
	ReasonExcluded       = "ExcludedPeriod"
	ReasonAdviceOnly     = "AdviceOnly"
	ReasonRescaling      = "Rescaling"
	ReasonStateAtRisk    = "StateAtRisk"
	ReasonIgnored        = "OverridesIgnored"
	ReasonRefused        = "ScalingRefused"
)

// IsHindrance reports whether a reason keeps a job from the parallelism that it needs, and may take a person.
func IsHindrance(reason string) bool {
	return slices.Contains([]string{
		ReasonMetricsMissing, ReasonLimited, ReasonIneffective, ReasonQuota, ReasonMemoryPressure, ReasonStateAtRisk, ReasonIgnored, ReasonRefused,
	}, reason)
}

// Advice is what one sample leads to.
type Advice struct {
	// Message has no figure that changes from one sample to the next, so that it can stand in a status.
	Reason, Message string
	// Parallelism is nil unless a change is advised, and then has every vertex. It is to be made only under ReasonRescaling.
	Parallelism map[string]int32
	// Changes has those that change, the greatest change first, and Grounds says why.
	Changes []v1beta1.VertexChange
	Grounds string
}

type decision struct {
	window
	history *History
	past    []v1beta1.ScalingDecision
	now     time.Time
	restart float64
	behind  bool
}

func clock(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// Advise adds a sample to a history, and returns the new history with the advice.
func Advise(o *Options, history History, past []v1beta1.ScalingDecision, graph *Graph, sample Sample) (History, Advice) {
	now, rescaled := sample.Time, time.Time{}
	for _, made := range past {
		if made.Method != v1beta1.ScaleAdvice {
			rescaled = made.Time.Time
		}
	}
	// Flink answers with what it fetched for the request before, which after a long pause is old.
	isStale := now.Sub(history.Looked) > 3*o.Period
	history.follow(graph, rescaled, now)
	history.Looked = now
	if stable := history.Since.Add(o.Stabilization); now.Before(stable) {
		return history, Advice{Reason: ReasonStabilizing, Message: "the job's metrics do not count before " + clock(stable)}
	}
	if lacking := sample.lacking(graph); lacking != "" {
		return history, Advice{Reason: ReasonMetricsMissing, Message: "nothing is decided while Flink gives no " + lacking}
	}
	if !isStale {
		history.add(sample, o.Window)
	}
	if isStale || now.Sub(history.Samples[0].Time) < max(o.Window, 1) {
		return history, Advice{Reason: ReasonCollecting, Message: fmt.Sprintf("nothing is decided before there are metrics of %s", o.Window)}
	}
	history.Shrinking = maps.Clone(history.Shrinking)
	d := &decision{window: window{o, graph, history.Samples, map[string]load{}}, history: &history, past: past, now: now}
	d.restart, d.behind = d.restartTime().Seconds(), d.isBehind()
	advice := d.advise()
	return history, advice
}

func (d *decision) restartTime() time.Duration {
	var longest time.Duration
	for _, made := range d.past {
		longest = max(longest, time.Duration(made.RestartSeconds)*time.Second)
	}
	return cmp.Or(min(longest, d.LongestRestart), d.Restart)
}

func (d *decision) advise() Advice {
	var all []*sizing
	for i := range d.graph.Vertices {
		all = append(all, d.size(&d.graph.Vertices[i]))
	}
	held := d.restrain(all)
	if !slices.ContainsFunc(all, func(s *sizing) bool { return s.isOutside && s.to != s.Parallelism }) {
		return held
	}
	advice := adviceOf(all)
	if held.Reason != ReasonSteady && held.Reason != ReasonDelayed {
		advice.Grounds = held.Message + "; " + advice.Grounds
	}
	switch gc, heap := d.mean(func(s *Sample) float64 { return s.GC }), d.mean(func(s *Sample) float64 { return s.Heap }); {
	case !d.Acts:
		advice.Reason, advice.Message = ReasonAdviceOnly, "a rescale is advised, and job.autoscaler.scaling.enabled is false"
	case slices.ContainsFunc(d.ExcludedPeriods, func(holds func(time.Time) bool) bool { return holds(d.now) }):
		advice.Reason, advice.Message = ReasonExcluded, "a rescale waits for the end of one of job.autoscaler.excluded.periods"
	case gc > d.GCLimit, heap > d.HeapLimit:
		advice.Reason, advice.Message = ReasonMemoryPressure, "no rescale is made while a TaskManager is short of memory; raise spec.taskManager.resource.memory"
	}
	return advice
}

// restrain takes back what must not be done yet or at all, and returns the weightiest of its reasons.
func (d *decision) restrain(all []*sizing) Advice {
	why := map[string]string{}
	if d.history.Shrinking == nil {
		d.history.Shrinking = map[string]Shrinking{}
	}
	for _, s := range all {
		if s.to >= s.Parallelism || !s.isOutside {
			delete(d.history.Shrinking, s.ID)
		}
		switch {
		case s.to < s.Parallelism && !s.isOutside:
			s.to = s.Parallelism
		case s.to < s.Parallelism:
			var due time.Time
			if due, s.to = d.history.delay(s, d.DownDelay, d.now); d.now.Before(due) {
				s.to, why[ReasonDelayed] = s.Parallelism, fmt.Sprintf("%s has more than it needs, and shrinks at %s if that stays so", s.Name, clock(due))
			}
		case s.to > s.Parallelism && d.wasInVain(s):
			if why[ReasonIneffective] = s.Name + " gained little when it last grew, so look for a hot key or a slow sink"; d.Effectiveness.Stops {
				s.to = s.Parallelism
			}
		case s.isOutside && s.wanted > s.to:
			why[ReasonLimited] = fmt.Sprintf("%s cannot grow beyond %d, for its key groups, its partitions or job.autoscaler.vertex.max-parallelism", s.Name, s.to)
		}
	}
	if d.ration(all) {
		why[ReasonQuota] = fmt.Sprintf("the job needs more than the %d slots that %s allows", d.Slots, d.SlotsKey)
	}
	for _, reason := range []string{ReasonQuota, ReasonIneffective, ReasonLimited, ReasonDelayed} {
		if why[reason] != "" {
			return Advice{Reason: reason, Message: why[reason]}
		}
	}
	return steady(all)
}

func steady(all []*sizing) Advice {
	at := slices.IndexFunc(all, func(s *sizing) bool { return math.IsNaN(s.capacity) && !s.IsFinished })
	if at >= 0 {
		return Advice{Reason: ReasonMetricsMissing, Message: "nothing is decided for " + all[at].Name + ", whose busy time is NaN or which takes no records"}
	}
	return Advice{Reason: ReasonSteady, Message: "no vertex needs another parallelism"}
}

func adviceOf(all []*sizing) Advice {
	advice := Advice{Reason: ReasonRescaling, Message: "the job is being rescaled", Parallelism: map[string]int32{}}
	for _, s := range all {
		if advice.Parallelism[s.ID] = s.to; s.to != s.Parallelism {
			advice.Changes = append(advice.Changes, v1beta1.VertexChange{
				ID: s.ID, Name: s.Name, From: s.Parallelism, To: s.to, Capacity: rounded(s.capacity), Needed: rounded(s.needed),
			})
		}
	}
	step := func(c v1beta1.VertexChange) int32 { return max(c.To-c.From, c.From-c.To) }
	slices.SortStableFunc(advice.Changes, func(a, b v1beta1.VertexChange) int { return cmp.Compare(step(b), step(a)) })
	var grounds []string
	for _, change := range advice.Changes {
		grounds = append(grounds, explain(change))
	}
	advice.Grounds = strings.Join(grounds, "; ")
	return advice
}

// rounded keeps four digits, and returns zero for what JSON cannot hold.
func rounded(value float64) float64 {
	if !isMeasured(value) {
		return 0
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
	return value
}

func explain(c v1beta1.VertexChange) string {
	if c.Capacity == 0 {
		return fmt.Sprintf("%s from %d to %d, since it is idle", c.Name, c.From, c.To)
	}
	figure := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	return fmt.Sprintf("%s from %d to %d, since it can take %s records a second and needs room for %s", c.Name, c.From, c.To, figure(c.Capacity), figure(c.Needed))
}
