package autoscaler

import (
	"math"
	"slices"
)

// vertexLoad is what a window of samples shows about one vertex, in records a second.
type vertexLoad struct {
	// capacity is the true processing rate: what the vertex would process if it were never idle or back-pressured.
	// It is NaN if it cannot be estimated.
	capacity float64
	// targetRate is what reaches the vertex once nothing holds up its inputs.
	targetRate float64
	// catchUpRate is the additional rate that clears the vertex's share of the backlog in time.
	catchUpRate float64
}

// metricsWindow derives rates from at least two samples of one run.
type metricsWindow struct {
	options *Options
	graph   *Graph
	samples []Sample
	// loads caches the results of load, by vertex ID.
	loads map[string]vertexLoad
}

// latest returns a vertex's metrics in the newest sample.
func (w *metricsWindow) latest(id string) VertexMetrics {
	return w.samples[len(w.samples)-1].Vertices[id]
}

// rate returns how fast one of a vertex's metrics has grown over the window, per second.
func (w *metricsWindow) rate(id string, metric func(VertexMetrics) float64) float64 {
	first, last := &w.samples[0], &w.samples[len(w.samples)-1]
	return (metric(last.Vertices[id]) - metric(first.Vertices[id])) / last.Time.Sub(first.Time).Seconds()
}

func (w *metricsWindow) inputRate(id string) float64 {
	return w.rate(id, func(m VertexMetrics) float64 { return m.RecordsIn })
}

func (w *metricsWindow) outputRate(id string) float64 {
	return w.rate(id, func(m VertexMetrics) float64 { return m.RecordsOut })
}

// mean returns the average of a gauge. It leaves out the first sample, which describes the time before the window.
func (w *metricsWindow) mean(gauge func(*Sample) float64) float64 {
	samples := w.samples[1:]
	var mean float64
	for i := range samples {
		mean += gauge(&samples[i]) / float64(len(samples))
	}
	return mean
}

// busyShare returns the share of its time that a vertex was busy.
func (w *metricsWindow) busyShare(v *Vertex) float64 {
	if w.options.BusyTimeAggregator == AggregateAverage {
		return w.rate(v.ID, func(m VertexMetrics) float64 { return m.BusySeconds }) / float64(v.Parallelism)
	}
	return w.mean(func(s *Sample) float64 { return s.Vertices[v.ID].Busy })
}

func (w *metricsWindow) hasMemoryPressure() bool {
	gc := w.mean(func(s *Sample) float64 { return s.GC })
	heap := w.mean(func(s *Sample) float64 { return s.Heap })
	return gc > w.options.GCLimit || heap > w.options.HeapLimit
}

// isCatchingUp reports whether any source has a backlog of more than its input over Options.BacklogLimit.
func (w *metricsWindow) isCatchingUp() bool {
	return slices.ContainsFunc(w.graph.Vertices, func(v Vertex) bool {
		return v.IsSource() && w.latest(v.ID).Lag > w.inputRate(v.ID)*w.options.BacklogLimit.Seconds()
	})
}

// vertex returns the vertex with an ID, or a placeholder if the graph has none.
func (w *metricsWindow) vertex(id string) *Vertex {
	if index := slices.IndexFunc(w.graph.Vertices, func(v Vertex) bool { return v.ID == id }); index >= 0 {
		return &w.graph.Vertices[index]
	}
	return &Vertex{ID: id}
}

// load returns the load of a vertex. The rates of the sources are propagated downstream, in the ratio of each vertex's
// output to its input.
func (w *metricsWindow) load(v *Vertex) vertexLoad {
	if cached, isCached := w.loads[v.ID]; isCached {
		return cached
	}
	// The placeholder ends the recursion if the graph has a cycle.
	w.loads[v.ID] = vertexLoad{}

	var load vertexLoad
	if v.IsSource() && !v.IsFinished {
		lagGrowth := w.rate(v.ID, func(m VertexMetrics) float64 { return m.Lag })
		load.targetRate = max(0, w.inputRate(v.ID)+lagGrowth)
		if w.options.CatchUpDuration > 0 {
			load.catchUpRate = w.latest(v.ID).Lag / w.options.CatchUpDuration.Seconds()
		}
	}
	for _, upstreamID := range v.Inputs {
		if upstreamInput := w.inputRate(upstreamID); upstreamInput > 0 {
			upstream := w.load(w.vertex(upstreamID))
			ratio := max(0, w.edgeRate(upstreamID, v)) / upstreamInput
			load.targetRate += upstream.targetRate * ratio
			load.catchUpRate += upstream.catchUpRate * ratio
		}
	}

	hasWork := load.targetRate+load.catchUpRate > 0
	load.capacity = w.capacity(v, hasWork)
	w.loads[v.ID] = load
	return load
}

// edgeRate returns the records a second on one edge. Flink counts only what enters and leaves a vertex as a whole. So
// the rate is the downstream vertex's input less the output of its other upstream vertices. If one of those feeds other
// edges too, the rate is taken to be the whole output of the edge's own upstream vertex.
func (w *metricsWindow) edgeRate(upstreamID string, downstream *Vertex) float64 {
	edge := slices.Index(downstream.Inputs, upstreamID)
	rate := w.inputRate(downstream.ID)
	for i, otherID := range downstream.Inputs {
		if i == edge {
			continue
		}
		if otherID == upstreamID || w.countConsumers(otherID) > 1 {
			return w.outputRate(upstreamID)
		}
		rate -= w.outputRate(otherID)
	}
	return rate
}

func (w *metricsWindow) countConsumers(id string) int {
	count := 0
	for _, v := range w.graph.Vertices {
		if slices.Contains(v.Inputs, id) {
			count++
		}
	}
	return count
}

// capacity estimates a vertex's true processing rate. It is infinite for an idle vertex, and NaN if it is unknown.
func (w *metricsWindow) capacity(v *Vertex, hasWork bool) float64 {
	input := w.inputRate(v.ID)
	switch {
	case v.IsFinished, w.latest(v.ID).LacksBusyTime:
		return math.NaN()
	case input <= 0 && hasWork:
		// The vertex is stuck, and not idle.
		return math.NaN()
	case input <= 0:
		return math.Inf(1)
	}

	fromBusyTime := input / max(0, w.busyShare(v))
	// A source that waits for its server counts as idle, and so seems to have more capacity than it has.
	observed, isKnown := w.observedCapacity(v)
	if isKnown && fromBusyTime > observed*(1+w.options.Observed.SwitchThreshold) {
		return observed
	}
	return fromBusyTime
}

// observedCapacity returns the mean rate at which a source read while it lagged, corrected for back pressure. A source
// that lags reads as fast as it can.
func (w *metricsWindow) observedCapacity(v *Vertex) (capacity float64, isKnown bool) {
	var (
		sum   float64
		count int32
	)
	for i := 1; v.IsSource() && i < len(w.samples); i++ {
		before, after := w.samples[i-1].Vertices[v.ID], w.samples[i].Vertices[v.ID]
		rate := (after.RecordsIn - before.RecordsIn) / w.samples[i].Time.Sub(w.samples[i-1].Time).Seconds()
		lag := min(before.Lag, after.Lag)
		isLagging := lag > 0 && lag >= rate*w.options.Observed.LagThreshold.Seconds()
		if rate > 0 && isLagging && after.BackPressured < 1 {
			sum += rate / (1 - after.BackPressured)
			count++
		}
	}
	return sum / float64(count), count >= w.options.Observed.MinSamples
}
