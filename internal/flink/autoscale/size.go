package autoscale

import (
	"cmp"
	"math"
	"slices"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// sizing is the advice for one vertex in the making.
type sizing struct {
	*Vertex
	load
	needed float64
	// wanted is before any limit, and to is within them. keys is what its input is divided into, or zero.
	wanted, to, keys int32
	// isOutside says that its utilisation is out of bounds.
	isOutside bool
}

func (d *decision) size(v *Vertex) *sizing {
	s := &sizing{Vertex: v, load: d.load(v), wanted: v.Parallelism, to: v.Parallelism}
	if math.IsNaN(s.capacity) || slices.Contains(d.Excluded, v.ID) {
		return s
	}
	if s.keys = d.last().Meters[v.ID].Partitions; v.IsKeyed {
		s.keys = v.MaxParallelism
	}
	s.needed = d.needed(s.load, d.Target, d.restart)
	high, low := d.High, d.Low
	// A job that catches up is meant to be busy.
	if d.behind {
		high, low = 1, 0
	}
	s.isOutside = s.capacity < d.needed(s.load, high, 0) || s.capacity > d.needed(s.load, low, d.restart)

	factor := min(max(s.needed/s.capacity/d.scalability(s), 1-d.MaxDownFactor), 1+d.MaxUpFactor)
	if d.behind {
		factor = max(factor, 1)
	}
	const rounding = 1e-9
	s.wanted = int32(min(max(math.Ceil(float64(v.Parallelism)*factor-rounding), 1), math.MaxInt16+1))
	s.to = d.fit(s, math.MaxInt32)
	return s
}

// fit holds the wanted parallelism within its limits, and aligns it. No limit moves a vertex that is beyond it already.
func (o *Options) fit(s *sizing, ceiling int32) int32 {
	highest := max(s.Parallelism, min(o.Max, ceiling, s.MaxParallelism, cmp.Or(s.keys, math.MaxInt32)))
	to := min(max(s.wanted, min(s.Parallelism, o.Min)), highest)
	if to == s.Parallelism || s.keys == 0 || o.Alignment == Unaligned {
		return to
	}
	if to < s.Parallelism {
		highest = s.Parallelism
	}
	for q := to; q <= min(highest, s.keys); q++ {
		if s.keys%q == 0 || o.Alignment == Balanced && s.keys/q < s.keys/to {
			return q
		}
	}
	for q := to; o.AlignsDown && q > s.Parallelism; q-- {
		if s.keys%q == 0 {
			return q
		}
	}
	return to
}

// earlier returns the changes that have been made to a vertex, newest first.
func (d *decision) earlier(id string) (changes []v1beta1.VertexChange) {
	for _, past := range slices.Backward(d.past) {
		at := slices.IndexFunc(past.Changes, func(c v1beta1.VertexChange) bool { return c.ID == id })
		if at >= 0 && past.Method != v1beta1.ScaleAdvice && d.now.Sub(past.Time.Time) <= d.HistoryAge && len(changes) < int(d.HistoryCount) {
			changes = append(changes, past.Changes[at])
		}
	}
	return changes
}

// scalability fits a line through the origin to the capacities that a vertex has had, and returns its slope as a share
// of that at the smallest parallelism.
func (d *decision) scalability(s *sizing) float64 {
	points := append(d.earlier(s.ID), v1beta1.VertexChange{From: s.Parallelism, Capacity: s.capacity})
	points = slices.DeleteFunc(points, func(c v1beta1.VertexChange) bool { return c.Capacity <= 0 || math.IsInf(c.Capacity, 1) })
	if !d.Scalability.Enabled || len(points) < max(int(d.Scalability.Samples), 1) {
		return 1
	}
	var products, squares float64
	for _, point := range points {
		products, squares = products+float64(point.From)*point.Capacity, squares+float64(point.From)*float64(point.From)
	}
	smallest := slices.MinFunc(points, func(a, b v1beta1.VertexChange) int { return cmp.Compare(a.From, b.From) })
	return min(max(products/squares/(smallest.Capacity/float64(smallest.From)), d.Scalability.Lowest), 1)
}

// wasInVain reports whether the last change grew the vertex, and brought too little of what it should have.
func (d *decision) wasInVain(s *sizing) bool {
	changes := d.earlier(s.ID)
	if len(changes) == 0 || changes[0].To != s.Parallelism || changes[0].To <= changes[0].From || changes[0].Capacity <= 0 {
		return false
	}
	last := changes[0]
	return s.capacity-last.Capacity < d.Effectiveness.Threshold*last.Capacity*float64(last.To-last.From)/float64(last.From)
}

// delay notes an advice to shrink. It returns when that is due, and the largest advice of the delay before now.
func (h *History) delay(s *sizing, delay time.Duration, now time.Time) (due time.Time, to int32) {
	run := h.Shrinking[s.ID]
	run.Since = cmp.Or(run.Since, now)
	run.Peaks = slices.DeleteFunc(slices.Clone(run.Peaks), func(p Peak) bool { return p.Parallelism <= s.to || now.Sub(p.Time) > delay })
	run.Peaks = append(run.Peaks, Peak{now, s.to})
	h.Shrinking[s.ID] = run
	return run.Since.Add(delay), run.Peaks[0].Parallelism
}

// slots returns how many the vertices take.
func slots(all []*sizing, parallelism func(*sizing) int32) (count int64) {
	widest := map[string]int32{}
	for _, s := range all {
		widest[s.Group] = max(widest[s.Group], parallelism(s))
	}
	for _, width := range widest {
		count += int64(width)
	}
	return count
}

// ration lowers a ceiling over all that grow until they fit the quota, and reports whether it had to.
func (o *Options) ration(all []*sizing) (isRationed bool) {
	allowed := max(o.Slots, slots(all, func(s *sizing) int32 { return s.Parallelism }))
	for o.SlotsKey != "" && slots(all, func(s *sizing) int32 { return s.to }) > allowed {
		growing := slices.DeleteFunc(slices.Clone(all), func(s *sizing) bool { return s.to <= s.Parallelism })
		widest := slices.MaxFunc(growing, func(a, b *sizing) int { return cmp.Compare(a.to, b.to) })
		widest.to, isRationed = o.fit(widest, widest.to-1), true
	}
	return isRationed
}
