package autoscale_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/autoscale"
	h "stoker.dev/stoker/test/harness"
)

// simulation is a queue of 24 partitions, a source, and a keyed vertex with 120 key groups. The subtask with the most
// partitions or key groups sets a vertex's pace.
type simulation struct {
	options autoscale.Options
	graph   autoscale.Graph
	history autoscale.History
	past    []v1beta1.ScalingDecision
	random  *rand.Rand
	// noise is how far the load and the capacities stray at each tick, and spoil changes each sample.
	noise float64
	spoil func(*autoscale.Sample)
	// each is what one subtask of each vertex takes a second, of which contention is lost to each other subtask.
	each       [2]float64
	contention float64

	now, downUntil time.Time
	meters         [2]autoscale.Meter
	backlog        float64

	advice       autoscale.Advice
	behind       time.Duration
	widths       []int32
	slots, ideal float64
}

const (
	tick    = 15 * time.Second
	outage  = 30 * time.Second
	day     = 24 * time.Hour
	shares0 = 24
	shares1 = 120
)

var start = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)

func simulate(t *testing.T, seed uint64, width int32, keys string) *simulation {
	spec := h.Merge(`{image: flink, flinkVersion: v2_1, jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g, cpu: 1}},
  job: {jarURI: "local:///a.jar"}}`, "flinkConfiguration: {job.autoscaler: {enabled: true, "+keys+"}}")
	plan := flink.ReadDeployment(dialect.DefaultSettings(), &dialect.Object{ObjectMeta: metav1.ObjectMeta{Name: "job"}}, spec)
	if len(plan.Findings) > 0 {
		t.Fatal(plan.Findings)
	}
	return &simulation{
		options: plan.Options.Scaling, random: rand.New(rand.NewPCG(seed, 0)), now: start, each: [2]float64{5000, 500}, widths: []int32{width},
		graph: autoscale.Graph{Run: "first", Vertices: []autoscale.Vertex{
			{ID: "source", Name: "Source", Parallelism: 1, MaxParallelism: shares1},
			{ID: "work", Name: "Work", Parallelism: width, MaxParallelism: shares1, Inputs: []string{"source"}, IsKeyed: true},
		}},
	}
}

func (s *simulation) stray() float64 { return 1 + s.noise*(2*s.random.Float64()-1) }

func (s *simulation) width() int32 { return s.graph.Vertices[1].Parallelism }

func (s *simulation) run(length time.Duration, load func(time.Duration) float64) *simulation {
	for end := s.now.Add(length); s.now.Before(end); {
		s.now = s.now.Add(tick)
		rate := load(s.now.Sub(start))
		s.backlog += rate * s.stray() * tick.Seconds()
		if s.now.After(s.downUntil) {
			s.work()
			if s.now.Sub(s.history.Looked) >= s.options.Period {
				s.sample()
			}
		}
		if s.backlog > rate*time.Minute.Seconds() {
			s.behind += tick
		}
		s.slots, s.ideal = s.slots+float64(s.width()), s.ideal+rate/s.each[1]
	}
	return s
}

func (s *simulation) work() {
	var capacities [2]float64
	for i, shares := range []float64{shares0, shares1} {
		width := float64(s.graph.Vertices[i].Parallelism)
		capacities[i] = s.each[i] * shares / math.Ceil(shares/width) * s.stray() / (1 + s.contention*(width-1))
	}
	taken := min(s.backlog/tick.Seconds(), capacities[0], capacities[1])
	s.backlog -= taken * tick.Seconds()
	for i := range s.meters {
		m := &s.meters[i]
		m.In, m.Out, m.Busy = m.In+taken*tick.Seconds(), m.Out+taken*tick.Seconds(), taken/capacities[i]
		m.Worked += m.Busy * tick.Seconds() * float64(s.graph.Vertices[i].Parallelism)
	}
	source := &s.meters[0]
	if source.Lag, source.Partitions, source.Blocked = max(s.backlog, 0), shares0, 0; source.Lag > 1 {
		source.Blocked = 1 - source.Busy
	}
}

// sample passes the history through its stored form now and then, as a restart of the operator does.
func (s *simulation) sample() {
	sample := autoscale.Sample{Time: s.now, Meters: map[string]autoscale.Meter{"source": s.meters[0], "work": s.meters[1]}}
	if s.spoil != nil {
		s.spoil(&sample)
	}
	if s.history, s.advice = autoscale.Advise(&s.options, s.history, s.past, &s.graph, sample); len(s.history.Shrinking) > 0 && s.now.Minute() == 0 {
		s.history = autoscale.Decode(h.Must(s.history.Encode()))
	}
	if s.advice.Reason != autoscale.ReasonRescaling {
		return
	}
	s.past = append(s.past, v1beta1.ScalingDecision{Time: metav1.NewTime(s.now), Method: v1beta1.ScaleInPlace, Changes: s.advice.Changes})
	for i := range s.graph.Vertices {
		s.graph.Vertices[i].Parallelism = s.advice.Parallelism[s.graph.Vertices[i].ID]
	}
	s.graph.Run, s.meters, s.downUntil, s.widths = s.now.String(), [2]autoscale.Meter{}, s.now.Add(outage), append(s.widths, s.width())
}

// turns counts how often the keyed vertex has changed direction.
func (s *simulation) turns() (turns int) {
	widths := slices.Compact(slices.Clone(s.widths))
	for i := 2; i < len(widths); i++ {
		if (widths[i] > widths[i-1]) != (widths[i-1] > widths[i-2]) {
			turns++
		}
	}
	return turns
}

func steady(rate float64) func(time.Duration) float64 {
	return func(time.Duration) float64 { return rate }
}

func TestLoadsAreFollowedWithoutOscillation(t *testing.T) {
	const seeds = 5
	manual := string(h.Must(os.ReadFile(h.Path("docs", "autoscaler.md"))))
	for _, c := range []struct {
		name   string
		length time.Duration
		load   func(time.Duration) float64
		// turns is how often the load itself calls for another direction, and calm when it has had time to settle.
		turns int
		calm  time.Duration
	}{
		{"Step up: 2,000 to 8,000 after 2 h", day, func(at time.Duration) float64 { return 2000 + 6000*min(math.Floor(at.Hours()/2), 1) }, 0, 6 * time.Hour},
		{"Step down: 8,000 to 2,000 after 2 h", day, func(at time.Duration) float64 { return 8000 - 6000*min(math.Floor(at.Hours()/2), 1) }, 0, 8 * time.Hour},
		{"Ramp: 2,000 to 20,000 in 12 h", day, func(at time.Duration) float64 { return 2000 + 18000*min(at.Hours()/12, 1) }, 0, 14 * time.Hour},
		{"Daily: 2,000 to 12,000 and back, for 7 days", 7 * day, func(at time.Duration) float64 { return 7000 - 5000*math.Cos(at.Hours()*math.Pi/12) }, 13, 7 * day},
	} {
		var rescales, turns, minutes, busy []int
		for seed := range uint64(seeds) {
			s := simulate(t, seed, int32(math.Ceil(c.load(0)/500/0.7)), "")
			s.graph.Vertices[0].Parallelism, s.noise = int32(math.Ceil(c.load(0)/5000/0.7)), 0.1
			settled := len(s.run(c.calm, c.load).past)
			if s.run(c.length-c.calm, c.load); len(s.past) > settled || s.turns() > c.turns || s.backlog > c.load(c.length)*60 {
				t.Errorf("%s, seed %d: widths %v, of which %d after it should have settled; a backlog of %.0f", c.name, seed, s.widths, len(s.past)-settled, s.backlog)
			}
			rescales, turns, minutes = append(rescales, len(s.past)), append(turns, s.turns()), append(minutes, int(s.behind.Minutes()))
			busy = append(busy, int(100*s.ideal/s.slots))
		}
		span := func(all []int) string {
			if slices.Min(all) == slices.Max(all) {
				return fmt.Sprint(all[0])
			}
			return fmt.Sprint(slices.Min(all), " to ", slices.Max(all))
		}
		row := fmt.Sprintf("| %s | %s | %s | %s min | %s%% |", c.name, span(rescales), span(turns), span(minutes), span(busy))
		h.Expect(t, "docs/autoscaler.md", rowOf(manual, c.name), row)
	}
}
