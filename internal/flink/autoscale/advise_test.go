package autoscale_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/internal/flink/autoscale"
	h "stoker.dev/stoker/test/harness"
)

func rowOf(manual, name string) string {
	for line := range strings.Lines(manual) {
		if strings.HasPrefix(line, "| "+name+" |") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// firstDecision is just after the stabilisation and one window. With plain, a vertex needs its input over 0.7 and no more.
const (
	firstDecision = 22 * time.Minute
	plain         = "catch-up.duration: 0, "
)

func TestFirstDecision(t *testing.T) {
	for _, c := range []struct {
		keys         string
		width        int32
		load         float64
		reason, want string
	}{
		{plain, 4, 1500, autoscale.ReasonSteady, "[4]"},
		// 2,170 over 0.7 takes 6.2 subtasks. With 7, one has 18 key groups; with 8, none has more than 15.
		{plain + "scaling.parallelism-alignment.mode: 'OFF'", 4, 2170, autoscale.ReasonStabilizing, "[4 7]"},
		{plain, 4, 2170, autoscale.ReasonStabilizing, "[4 8]"},
		{plain, 4, 4400, autoscale.ReasonStabilizing, "[4 14]"},
		{plain + "scaling.parallelism-alignment.mode: EVENLY_SPREAD", 4, 4400, autoscale.ReasonStabilizing, "[4 15]"},
		{plain + "scaling.key-group.partitions.adjust.mode: EVENLY_SPREAD, vertex.max-parallelism: 14", 4, 4400, autoscale.ReasonStabilizing, "[4 12]"},
		{plain + "metrics.busy-time.aggregator: AVG", 4, 2170, autoscale.ReasonStabilizing, "[4 8]"},
		{plain + "scale-up.max-factor: 0.5", 4, 4400, autoscale.ReasonStabilizing, "[4 6]"},
		{plain + "utilization.max: 0.72", 4, 1500, autoscale.ReasonStabilizing, "[4 5]"},
		// Its backlog and a restart's take more.
		{"", 4, 2170, autoscale.ReasonStabilizing, "[4 8]"},
		{"catch-up.duration: 5 min", 4, 2170, autoscale.ReasonStabilizing, "[4 12]"},

		{"vertex.max-parallelism: 4", 4, 3000, autoscale.ReasonLimited, "[4]"},
		{"vertex.exclude.ids: 'a,work'", 4, 3000, autoscale.ReasonSteady, "[4]"},
		{"quota.cpu: 4", 4, 3000, autoscale.ReasonQuota, "[4]"},
		{"quota.memory: 6g", 4, 3000, autoscale.ReasonStabilizing, "[4 6]"},
		{"scaling.enabled: false", 4, 3000, autoscale.ReasonAdviceOnly, "[4]"},
		{"excluded.periods: '23:00:00-1:00:00'", 4, 3000, autoscale.ReasonExcluded, "[4]"},
		{"excluded.periods: '* * 0 ? * MON'", 4, 3000, autoscale.ReasonExcluded, "[4]"},
		{plain + "excluded.periods: '0:0:0-1:0:0 && * * * ? * TUE; 5:0:0-6:0:0'", 4, 2170, autoscale.ReasonStabilizing, "[4 8]"},

		{"", 20, 1000, autoscale.ReasonDelayed, "[20]"},
		{"scale-down.interval: 0", 20, 1000, autoscale.ReasonStabilizing, "[20 8]"},
		{"scale-down.interval: 0, vertex.min-parallelism: 10", 20, 1000, autoscale.ReasonStabilizing, "[20 10]"},
		{"scale-down.interval: 0", 20, 0, autoscale.ReasonStabilizing, "[20 8]"},
	} {
		s := simulate(t, 0, c.width, c.keys).run(firstDecision, steady(c.load))
		h.Expect(t, fmt.Sprint(c.keys, " under ", c.load), fmt.Sprint(s.advice.Reason, s.widths), c.reason+c.want)
	}
}

func TestNothingIsDecidedEarly(t *testing.T) {
	s := simulate(t, 0, 1, "")
	h.Expect(t, "at first", s.run(4*time.Minute, steady(9000)).advice.Reason, autoscale.ReasonStabilizing)
	h.Expect(t, "then", s.run(15*time.Minute, steady(9000)).advice.Reason, autoscale.ReasonCollecting)
	h.Expect(t, "decisions", len(s.past), 0)
}

func TestAdviceGivesItsGrounds(t *testing.T) {
	s := simulate(t, 0, 4, plain+"scaling.enabled: false").run(firstDecision, steady(2170))
	h.Expect(t, "grounds", s.advice.Grounds, "Work from 4 to 8, since it can take 2000 records a second and needs room for 3100")
}

func TestBadMetricsMeanNoDecision(t *testing.T) {
	of := func(id string, change func(*autoscale.Meter)) func(*autoscale.Sample) {
		return func(sample *autoscale.Sample) {
			meter := sample.Meters[id]
			change(&meter)
			sample.Meters[id] = meter
		}
	}
	for want, spoil := range map[string]func(*autoscale.Sample){
		"no count of records for Work":   func(s *autoscale.Sample) { delete(s.Meters, "work") },
		"no count of records for Source": of("source", func(m *autoscale.Meter) { m.In = math.NaN() }),
		"no busy time for Work":          of("work", func(m *autoscale.Meter) { m.Busy = math.NaN() }),
		"no busy time for Source":        of("source", func(m *autoscale.Meter) { m.Busy = math.Inf(1) }),
		"no backlog for Source":          of("source", func(m *autoscale.Meter) { m.Lag = -1 }),
		"TaskManagers' memory":           func(s *autoscale.Sample) { s.Heap = math.NaN() },
		"decided for Work, whose busy":   of("work", func(m *autoscale.Meter) { m.IsUntimed = true }),
	} {
		s := simulate(t, 0, 4, "")
		s.spoil = spoil
		s.run(2*time.Hour, steady(3000))
		h.Expect(t, want, fmt.Sprint(s.advice.Reason, slices.Compact(s.widths)), autoscale.ReasonMetricsMissing+"[4]")
		h.ExpectPhrases(t, s.advice.Message, want)
	}
}

func TestMemoryPressureHoldsARescaleBack(t *testing.T) {
	s := simulate(t, 0, 4, "memory.gc-pressure.threshold: 0.3")
	s.spoil = func(sample *autoscale.Sample) { sample.GC = 0.4 }
	s.run(time.Hour, steady(3000))
	h.Expect(t, "the outcome", fmt.Sprint(s.advice.Reason, s.widths), autoscale.ReasonMemoryPressure+"[4]")
}

func TestShrinkingTakesAnUnbrokenDelayAndItsLargestAdvice(t *testing.T) {
	s := simulate(t, 0, 20, plain+"scale-down.max-factor: 1")
	s.run(time.Hour, steady(1000)).run(30*time.Minute, steady(7000)).run(time.Hour, steady(3400))
	h.Expect(t, "after a break", fmt.Sprint(slices.Compact(slices.Clone(s.widths))), "[20]")
	s.run(20*time.Minute, steady(300))
	h.Expect(t, "after the delay", fmt.Sprint(slices.Compact(slices.Clone(s.widths))), "[20 12]")
}

func TestGrowthThatGainsNothingStopsIfAskedTo(t *testing.T) {
	for keys, want := range map[string]bool{"": false, "scaling.effectiveness.detection.enabled: true": true} {
		s := simulate(t, 0, 4, keys)
		s.contention = 1
		s.run(3*time.Hour, steady(600))
		h.Expect(t, fmt.Sprint(keys, " stops it at ", s.widths), len(s.past) == 1 && s.advice.Reason == autoscale.ReasonIneffective, want)
	}
}

func TestObservedScalabilityReachesItsAimSooner(t *testing.T) {
	second := func(keys string) int32 {
		s := simulate(t, 0, 2, plain+keys)
		s.contention = 0.1
		return s.run(2*firstDecision, steady(3500)).widths[2]
	}
	if linear, fitted := second(""), second("observed-scalability: {enabled: true, min-observations: 2}"); fitted <= linear {
		t.Errorf("the second step is to %d, and without the fit to %d", fitted, linear)
	}
}

func TestHistoryThatCannotBeReadIsEmpty(t *testing.T) {
	s := simulate(t, 0, 4, "").run(10*time.Minute, steady(1000))
	packed := h.Must(s.history.Encode())
	h.Expect(t, "samples", len(autoscale.Decode(packed).Samples), 5)
	h.Expect(t, "samples in half of it", len(autoscale.Decode(packed[:len(packed)/2]).Samples), 0)
}
