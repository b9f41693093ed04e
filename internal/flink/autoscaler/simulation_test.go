package autoscaler_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/test/documented"
	h "stoker.dev/stoker/test/harness"
)

// simulation is a queue of 24 partitions, a source, and a keyed vertex with 120 key groups. The subtask with the most
// partitions or key groups sets a vertex's pace.
type simulation struct {
	options autoscaler.Options
	graph   autoscaler.Graph
	history autoscaler.History
	past    []v1beta1.ScalingDecision
	random  *rand.Rand
	// noise is how far the load and the capacities stray at each tick, and corruptSample changes each sample.
	noise         float64
	corruptSample func(*autoscaler.Sample)
	// subtaskRate is what one subtask of each vertex takes a second, of which contention is lost to each other subtask.
	subtaskRate [2]float64
	contention  float64

	now, downUntil time.Time
	meters         [2]autoscaler.VertexMetrics
	backlog        float64

	advice       autoscaler.Advice
	behind       time.Duration
	parallelisms []int32
	slots, ideal float64
}

const (
	tick       = 15 * time.Second
	outage     = 30 * time.Second
	day        = 24 * time.Hour
	partitions = 24
	keyGroups  = 120
)

var start = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)

func simulate(t *testing.T, seed uint64, parallelism int32, keys string) *simulation {
	spec := h.Merge(
		`{image: flink, flinkVersion: v2_1, jobManager: {resource: {memory: 1g}},
		  taskManager: {resource: {memory: 1g, cpu: 1}},
  job: {jarURI: "local:///a.jar"}}`,
		"flinkConfiguration: {job.autoscaler: {enabled: true, scaling.allow-state-loss: true, "+keys+"}}",
	)
	plan := flinkplan.ReadDeployment(
		kinds.DefaultSettings(),
		&kinds.Object{ObjectMeta: metav1.ObjectMeta{Name: "job"}},
		spec,
	)
	if len(plan.Findings) > 0 {
		t.Fatal(plan.Findings)
	}
	return &simulation{
		options:      plan.Options.Autoscaler,
		random:       rand.New(rand.NewPCG(seed, 0)),
		now:          start,
		subtaskRate:  [2]float64{5000, 500},
		parallelisms: []int32{parallelism},
		graph: autoscaler.Graph{Run: "first", Vertices: []autoscaler.Vertex{
			{ID: "source", Name: "Source", Parallelism: 1, MaxParallelism: keyGroups},
			{
				ID:             "work",
				Name:           "Work",
				Parallelism:    parallelism,
				MaxParallelism: keyGroups,
				Inputs:         []string{"source"},
				IsKeyed:        true,
			},
		}},
	}
}

func (s *simulation) noiseFactor() float64 { return 1 + s.noise*(2*s.random.Float64()-1) }

func (s *simulation) parallelism() int32 { return s.graph.Vertices[1].Parallelism }

func (s *simulation) run(length time.Duration, load func(time.Duration) float64) *simulation {
	for end := s.now.Add(length); s.now.Before(end); {
		s.now = s.now.Add(tick)
		rate := load(s.now.Sub(start))
		s.backlog += rate * s.noiseFactor() * tick.Seconds()
		if s.now.After(s.downUntil) {
			s.work()
			if s.now.Sub(s.history.LastPolled) >= s.options.SampleInterval {
				s.sample()
			}
		}
		if s.backlog > rate*time.Minute.Seconds() {
			s.behind += tick
		}
		s.slots, s.ideal = s.slots+float64(s.parallelism()), s.ideal+rate/s.subtaskRate[1]
	}
	return s
}

func (s *simulation) work() {
	var capacities [2]float64
	for i, shares := range []float64{partitions, keyGroups} {
		parallelism := float64(s.graph.Vertices[i].Parallelism)
		capacities[i] = s.subtaskRate[i] * shares / math.Ceil(
			shares/parallelism,
		) * s.noiseFactor() / (1 + s.contention*(parallelism-1))
	}
	taken := min(s.backlog/tick.Seconds(), capacities[0], capacities[1])
	s.backlog -= taken * tick.Seconds()
	for i := range s.meters {
		m := &s.meters[i]
		m.RecordsIn += taken * tick.Seconds()
		m.RecordsOut += taken * tick.Seconds()
		m.Busy = taken / capacities[i]
		m.BusySeconds += m.Busy * tick.Seconds() * float64(s.graph.Vertices[i].Parallelism)
	}
	source := &s.meters[0]
	source.Lag, source.Partitions, source.BackPressured = max(s.backlog, 0), partitions, 0
	if source.Lag > 1 {
		source.BackPressured = 1 - source.Busy
	}
}

// sample passes the history through its stored form now and then, as a restart of the operator does.
func (s *simulation) sample() {
	sample := autoscaler.Sample{
		Time:     s.now,
		Vertices: map[string]autoscaler.VertexMetrics{"source": s.meters[0], "work": s.meters[1]},
	}
	if s.corruptSample != nil {
		s.corruptSample(&sample)
	}
	s.history, s.advice = autoscaler.Advise(&s.options, s.history, s.past, &s.graph, sample)
	if len(s.history.PendingScaleDowns) > 0 && s.now.Minute() == 0 {
		s.history = autoscaler.DecodeHistory(h.Must(s.history.Encode()))
	}
	if s.advice.Reason != autoscaler.ReasonRescaling {
		return
	}
	s.past = append(
		s.past,
		v1beta1.ScalingDecision{Time: metav1.NewTime(s.now), Method: v1beta1.ScaleInPlace, Changes: s.advice.Changes},
	)
	for i := range s.graph.Vertices {
		s.graph.Vertices[i].Parallelism = s.advice.Parallelism[s.graph.Vertices[i].ID]
	}
	s.graph.Run, s.meters, s.downUntil, s.parallelisms = s.now.String(), [2]autoscaler.VertexMetrics{}, s.now.Add(
		outage,
	), append(
		s.parallelisms,
		s.parallelism(),
	)
}

// turns counts how often the keyed vertex has changed direction.
func (s *simulation) turns() (turns int) {
	parallelisms := slices.Compact(slices.Clone(s.parallelisms))
	for i := 2; i < len(parallelisms); i++ {
		if (parallelisms[i] > parallelisms[i-1]) != (parallelisms[i-1] > parallelisms[i-2]) {
			turns++
		}
	}
	return turns
}

func steady(rate float64) func(time.Duration) float64 {
	return func(time.Duration) float64 { return rate }
}

func rangeOf(values []int) documented.Range {
	return documented.Range{Min: slices.Min(values), Max: slices.Max(values)}
}

func TestLoadsAreFollowedWithoutOscillation(t *testing.T) {
	const seeds = 5
	var results []documented.SimulationResult
	for _, c := range []struct {
		name   string
		length time.Duration
		load   func(time.Duration) float64
		// turns is how often the load itself calls for another direction, and settledAfter is when it has had time to settle.
		turns        int
		settledAfter time.Duration
	}{
		{
			"Step up: 2,000 to 8,000 after 2 h", day,
			func(at time.Duration) float64 { return 2000 + 6000*min(math.Floor(at.Hours()/2), 1) }, 0, 6 * time.Hour,
		},
		{
			"Step down: 8,000 to 2,000 after 2 h", day,
			func(at time.Duration) float64 { return 8000 - 6000*min(math.Floor(at.Hours()/2), 1) }, 0, 8 * time.Hour,
		},
		{
			"Ramp: 2,000 to 20,000 in 12 h", day,
			func(at time.Duration) float64 { return 2000 + 18000*min(at.Hours()/12, 1) }, 0, 14 * time.Hour,
		},
		{
			"Daily: 2,000 to 12,000 and back, for 7 days", 7 * day,
			func(at time.Duration) float64 { return 7000 - 5000*math.Cos(at.Hours()*math.Pi/12) }, 13, 7 * day,
		},
	} {
		var rescales, turns, minutes, busy []int
		for seed := range uint64(seeds) {
			s := simulate(t, seed, int32(math.Ceil(c.load(0)/500/0.7)), "")
			s.graph.Vertices[0].Parallelism, s.noise = int32(math.Ceil(c.load(0)/5000/0.7)), 0.1
			settled := len(s.run(c.settledAfter, c.load).past)
			s.run(c.length-c.settledAfter, c.load)
			if len(s.past) > settled || s.turns() > c.turns || s.backlog > c.load(c.length)*60 {
				t.Errorf("%s, seed %d: widths %v, of which %d after it should have settled; a backlog of %.0f", c.name, seed,
					s.parallelisms, len(s.past)-settled, s.backlog)
			}
			rescales = append(rescales, len(s.past))
			turns = append(turns, s.turns())
			minutes = append(minutes, int(s.behind.Minutes()))
			busy = append(busy, int(100*s.ideal/s.slots))
		}
		results = append(results, documented.SimulationResult{
			Load:               c.name,
			Rescales:           rangeOf(rescales),
			DirectionChanges:   rangeOf(turns),
			MinutesBehind:      rangeOf(minutes),
			UtilizationPercent: rangeOf(busy),
		})
	}

	if !slices.Equal(results, documented.AutoscalerSimulations) {
		t.Errorf("the results are\n%+v\nbut documented.AutoscalerSimulations has\n%+v",
			results, documented.AutoscalerSimulations)
	}
}
