package autoscale

import (
	"math"
	"slices"
)

// load is what a window of samples says of one vertex, in records a second.
type load struct {
	// capacity is its true processing rate: what it would take if it were never idle or blocked. It is NaN if that cannot be told.
	capacity float64
	// target is what comes to it once nothing holds its inputs up, and catchUp what clears its share of the backlog in time.
	target, catchUp float64
}

// window is at least two samples of one run.
type window struct {
	*Options
	graph   *Graph
	samples []Sample
	loads   map[string]load
}

func (w *window) last() *Sample { return &w.samples[len(w.samples)-1] }

func (w *window) rate(id string, of func(Meter) float64) float64 {
	first := &w.samples[0]
	return (of(w.last().Meters[id]) - of(first.Meters[id])) / w.last().Time.Sub(first.Time).Seconds()
}

func (w *window) in(id string) float64  { return w.rate(id, func(m Meter) float64 { return m.In }) }
func (w *window) out(id string) float64 { return w.rate(id, func(m Meter) float64 { return m.Out }) }

// mean leaves out the first sample, whose gauges describe the time before the window.
func (w *window) mean(of func(*Sample) float64) (mean float64) {
	for i := range w.samples[1:] {
		mean += of(&w.samples[i+1]) / float64(len(w.samples)-1)
	}
	return mean
}

func (w *window) busy(v *Vertex) float64 {
	if w.Busy == AllSubtasks {
		return w.rate(v.ID, func(m Meter) float64 { return m.Worked }) / float64(v.Parallelism)
	}
	return w.mean(func(s *Sample) float64 { return s.Meters[v.ID].Busy })
}

func (w *window) vertex(id string) *Vertex {
	if at := slices.IndexFunc(w.graph.Vertices, func(v Vertex) bool { return v.ID == id }); at >= 0 {
		return &w.graph.Vertices[at]
	}
	return &Vertex{ID: id}
}

func (w *window) load(v *Vertex) load {
	if known, isKnown := w.loads[v.ID]; isKnown {
		return known
	}
	// Noted first, so that a graph with a cycle has an end too.
	w.loads[v.ID] = load{}
	var l load
	if v.IsSource() && !v.IsFinished {
		l.target = max(0, w.in(v.ID)+w.rate(v.ID, func(m Meter) float64 { return m.Lag }))
		if w.CatchUp > 0 {
			l.catchUp = w.last().Meters[v.ID].Lag / w.CatchUp.Seconds()
		}
	}
	for _, id := range v.Inputs {
		if taken := w.in(id); taken > 0 {
			upstream, ratio := w.load(w.vertex(id)), max(0, w.flow(id, v))/taken
			l.target, l.catchUp = l.target+upstream.target*ratio, l.catchUp+upstream.catchUp*ratio
		}
	}
	l.capacity = w.capacity(v, l.target+l.catchUp > 0)
	w.loads[v.ID] = l
	return l
}

// flow returns what goes along one edge. Flink counts only what enters and leaves a vertex as a whole.
func (w *window) flow(from string, to *Vertex) float64 {
	flow := w.in(to.ID)
	for i, other := range to.Inputs {
		if i == slices.Index(to.Inputs, from) {
			continue
		}
		if other == from || w.consumers(other) > 1 {
			return w.out(from)
		}
		flow -= w.out(other)
	}
	return flow
}

func (w *window) consumers(id string) (count int) {
	for _, v := range w.graph.Vertices {
		if slices.Contains(v.Inputs, id) {
			count++
		}
	}
	return count
}

func (w *window) capacity(v *Vertex, hasWork bool) float64 {
	switch taken := w.in(v.ID); {
	case v.IsFinished, w.last().Meters[v.ID].IsUntimed:
		return math.NaN()
	// With work waiting, it is stuck and not idle.
	case taken <= 0 && hasWork:
		return math.NaN()
	case taken <= 0:
		return math.Inf(1)
	default:
		timed := taken / max(0, w.busy(v))
		// A source that waits for its server counts as idle, and so seems able to do more than it can.
		if observed, isKnown := w.observed(v); isKnown && timed > observed*(1+w.Observed.Switch) {
			return observed
		}
		return timed
	}
}

// observed returns what a source read while it lagged, and so read all that it could but for back pressure.
func (w *window) observed(v *Vertex) (capacity float64, isKnown bool) {
	var count int32
	for i := 1; i < len(w.samples) && v.IsSource(); i++ {
		before, now := w.samples[i-1].Meters[v.ID], w.samples[i].Meters[v.ID]
		taken := (now.In - before.In) / w.samples[i].Time.Sub(w.samples[i-1].Time).Seconds()
		if lag := min(before.Lag, now.Lag); taken > 0 && lag > 0 && lag >= taken*w.Observed.Lag.Seconds() && now.Blocked < 1 {
			capacity, count = capacity+taken/(1-now.Blocked), count+1
		}
	}
	return capacity / float64(count), count >= w.Observed.Samples
}

// isBehind reports whether a source's backlog is more than its input over BacklogLimit.
func (w *window) isBehind() bool {
	return slices.ContainsFunc(w.graph.Vertices, func(v Vertex) bool {
		return v.IsSource() && w.last().Meters[v.ID].Lag > w.in(v.ID)*w.BacklogLimit.Seconds()
	})
}

// needed returns the capacity at which a vertex has that utilisation, and also clears what a restart of that many seconds adds.
func (w *window) needed(l load, utilisation, restart float64) float64 {
	if utilisation <= 0 {
		return math.Inf(1)
	} else if w.CatchUp <= 0 {
		return l.target / utilisation
	}
	return l.catchUp + l.target*restart/w.CatchUp.Seconds() + l.target/utilisation
}
