package autoscaler

import (
	"cmp"
	"math"
	"slices"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// vertexSizing is the computation of one vertex's new parallelism.
type vertexSizing struct {
	*Vertex
	vertexLoad

	// neededCapacity is the capacity that a rescale aims for.
	neededCapacity float64
	// isOutOfBounds is true if the capacity is below scaleUpBelow or above scaleDownAbove.
	isOutOfBounds                bool
	scaleUpBelow, scaleDownAbove float64

	// ideal is the parallelism that gives the needed capacity, within the largest allowed step.
	ideal int32
	// recommended is the ideal parallelism after all limits and restrictions.
	recommended int32
	// shards is the number of key groups or partitions into which the input is divided, or zero if that is not known.
	shards int32
}

// size computes the parallelism that a vertex needs, within the vertex's own limits.
func (a *advisor) size(v *Vertex) *vertexSizing {
	o := a.options
	s := &vertexSizing{Vertex: v, vertexLoad: a.window.load(v), ideal: v.Parallelism, recommended: v.Parallelism}
	if math.IsNaN(s.capacity) || slices.Contains(o.ExcludedVertices, v.ID) {
		s.neededCapacity = math.NaN()
		s.scaleUpBelow = math.NaN()
		s.scaleDownAbove = math.NaN()
		return s
	}

	s.shards = a.window.latest(v.ID).Partitions
	if v.IsKeyed {
		s.shards = v.MaxParallelism
	}

	minUtilization, maxUtilization := o.MinUtilization, o.MaxUtilization
	if a.isCatchingUp {
		// A job that is catching up is meant to be busy.
		minUtilization, maxUtilization = 0, 1
	}
	s.neededCapacity = o.capacityFor(s.vertexLoad, o.TargetUtilization, a.restartTime)
	s.scaleUpBelow = o.capacityFor(s.vertexLoad, maxUtilization, 0)
	s.scaleDownAbove = o.capacityFor(s.vertexLoad, minUtilization, a.restartTime)
	s.isOutOfBounds = s.capacity < s.scaleUpBelow || s.capacity > s.scaleDownAbove

	factor := s.neededCapacity / s.capacity / a.scalability(s)
	factor = min(max(factor, 1-o.MaxDownFactor), 1+o.MaxUpFactor)
	if a.isCatchingUp {
		factor = max(factor, 1)
	}
	const (
		roundingTolerance   = 1e-9
		flinkMaxParallelism = 1 << 15
	)
	ideal := math.Ceil(float64(v.Parallelism)*factor - roundingTolerance)
	s.ideal = int32(min(max(ideal, 1), flinkMaxParallelism))
	s.recommended = o.fitParallelism(s, math.MaxInt32)
	return s
}

// capacityFor returns the capacity at which a vertex has the given utilization, and also clears its backlog and the
// records that arrive during a restart.
func (o *Options) capacityFor(load vertexLoad, utilization float64, restartTime time.Duration) float64 {
	if utilization <= 0 {
		return math.Inf(1)
	}
	if o.CatchUpDuration <= 0 {
		return load.targetRate / utilization
	}
	restartCatchUpRate := load.targetRate * restartTime.Seconds() / o.CatchUpDuration.Seconds()
	return load.catchUpRate + restartCatchUpRate + load.targetRate/utilization
}

// fitParallelism clamps the ideal parallelism to the limits and the ceiling, and aligns it to the shards. A vertex that
// is already beyond a limit is not moved by that limit.
func (o *Options) fitParallelism(s *vertexSizing, ceiling int32) int32 {
	upper := min(o.MaxParallelism, ceiling, s.MaxParallelism)
	if s.shards != 0 {
		upper = min(upper, s.shards)
	}
	upper = max(upper, s.Parallelism)
	lower := min(o.MinParallelism, s.Parallelism)

	clamped := min(max(s.ideal, lower), upper)
	if clamped == s.Parallelism || s.shards == 0 || o.Alignment == Unaligned {
		return clamped
	}
	if clamped < s.Parallelism {
		// Alignment must not turn a scale-down into a scale-up.
		upper = s.Parallelism
	}

	for candidate := clamped; candidate <= min(upper, s.shards); candidate++ {
		dividesEvenly := s.shards%candidate == 0
		lowersShare := s.shards/candidate < s.shards/clamped
		if dividesEvenly || (o.Alignment == Balanced && lowersShare) {
			return candidate
		}
	}
	for candidate := clamped; o.AlignsDown && candidate > s.Parallelism; candidate-- {
		if s.shards%candidate == 0 {
			return candidate
		}
	}
	return clamped
}

// pastChanges returns the recent changes that have been made to a vertex, newest first.
func (a *advisor) pastChanges(id string) []v1beta1.VertexChange {
	var changes []v1beta1.VertexChange
	for _, decision := range slices.Backward(a.past) {
		if len(changes) >= int(a.options.HistoryCount) {
			break
		}
		if decision.Method == v1beta1.ScaleAdvice || a.now.Sub(decision.Time.Time) > a.options.HistoryAge {
			continue
		}
		if index := slices.IndexFunc(decision.Changes, func(c v1beta1.VertexChange) bool { return c.ID == id }); index >= 0 {
			changes = append(changes, decision.Changes[index])
		}
	}
	return changes
}

// scalability returns how well a vertex scales, where 1 is linear. It fits a line through the origin to the capacities
// that the vertex has had, and divides the slope by the capacity per subtask at the smallest parallelism.
func (a *advisor) scalability(s *vertexSizing) float64 {
	options := a.options.Scalability
	if !options.Enabled {
		return 1
	}
	points := append(a.pastChanges(s.ID), v1beta1.VertexChange{From: s.Parallelism, Capacity: s.capacity})
	points = slices.DeleteFunc(points, func(point v1beta1.VertexChange) bool {
		return point.Capacity <= 0 || math.IsInf(point.Capacity, 1)
	})
	if len(points) < max(int(options.MinSamples), 1) {
		return 1
	}

	var sumOfProducts, sumOfSquares float64
	for _, point := range points {
		parallelism := float64(point.From)
		sumOfProducts += parallelism * point.Capacity
		sumOfSquares += parallelism * parallelism
	}
	slope := sumOfProducts / sumOfSquares
	smallest := slices.MinFunc(points, func(x, y v1beta1.VertexChange) int { return cmp.Compare(x.From, y.From) })
	baseline := smallest.Capacity / float64(smallest.From)
	return min(max(slope/baseline, options.MinCoefficient), 1)
}

// wasLastScaleUpIneffective reports whether the last change was a scale-up that gained too little capacity.
func (a *advisor) wasLastScaleUpIneffective(s *vertexSizing) bool {
	changes := a.pastChanges(s.ID)
	if len(changes) == 0 {
		return false
	}
	last := changes[0]
	if last.To != s.Parallelism || last.To <= last.From || last.Capacity <= 0 {
		return false
	}
	requiredGain := a.options.Effectiveness.Threshold * last.Capacity * float64(last.To-last.From) / float64(last.From)
	return s.capacity-last.Capacity < requiredGain
}

// countSlots returns the slots that the vertices need: for each slot sharing group, its highest parallelism.
func countSlots(sizings []*vertexSizing, parallelism func(*vertexSizing) int32) int64 {
	slotsByGroup := map[string]int32{}
	for _, s := range sizings {
		slotsByGroup[s.SlotSharingGroup] = max(slotsByGroup[s.SlotSharingGroup], parallelism(s))
	}
	var total int64
	for _, slots := range slotsByGroup {
		total += int64(slots)
	}
	return total
}

// applySlotQuota lowers the highest scale-ups step by step until the job fits its quota, and reports whether it had to.
// A job that is already over its quota may keep the slots that it has.
func (o *Options) applySlotQuota(sizings []*vertexSizing) (wasLimited bool) {
	if o.SlotQuotaSource == "" {
		return false
	}
	current := func(s *vertexSizing) int32 { return s.Parallelism }
	recommended := func(s *vertexSizing) int32 { return s.recommended }

	allowed := max(o.SlotQuota, countSlots(sizings, current))
	for countSlots(sizings, recommended) > allowed {
		scaleUps := slices.DeleteFunc(slices.Clone(sizings), func(s *vertexSizing) bool {
			return s.recommended <= s.Parallelism
		})
		highest := slices.MaxFunc(scaleUps, func(a, b *vertexSizing) int { return cmp.Compare(a.recommended, b.recommended) })
		highest.recommended = o.fitParallelism(highest, highest.recommended-1)
		wasLimited = true
	}
	return wasLimited
}
