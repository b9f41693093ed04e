package autoscaler_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"stoker.dev/stoker/internal/flink/autoscaler"
	h "stoker.dev/stoker/test/harness"
)

// firstDecision is just after the stabilisation and one window. With noCatchUp, a vertex needs its input over 0.7
// and no more.
const (
	firstDecision = 22 * time.Minute
	noCatchUp     = "catch-up.duration: 0, "
)

func TestFirstDecision(t *testing.T) {
	for _, c := range []struct {
		keys         string
		parallelism  int32
		load         float64
		reason, want string
	}{
		{noCatchUp, 4, 1500, autoscaler.ReasonSteady, "[4]"},
		// 2,170 over 0.7 takes 6.2 subtasks. With 7, one has 18 key groups; with 8, none has more than 15.
		{noCatchUp + "scaling.parallelism-alignment.mode: 'OFF'", 4, 2170, autoscaler.ReasonStabilizing, "[4 7]"},
		{noCatchUp, 4, 2170, autoscaler.ReasonStabilizing, "[4 8]"},
		{noCatchUp, 4, 4400, autoscaler.ReasonStabilizing, "[4 14]"},
		{noCatchUp + "scaling.parallelism-alignment.mode: EVENLY_SPREAD", 4, 4400, autoscaler.ReasonStabilizing, "[4 15]"},
		{
			noCatchUp + "scaling.key-group.partitions.adjust.mode: EVENLY_SPREAD, vertex.max-parallelism: 14", 4, 4400,
			autoscaler.ReasonStabilizing, "[4 12]",
		},
		{noCatchUp + "metrics.busy-time.aggregator: AVG", 4, 2170, autoscaler.ReasonStabilizing, "[4 8]"},
		{noCatchUp + "scale-up.max-factor: 0.5", 4, 4400, autoscaler.ReasonStabilizing, "[4 6]"},
		{noCatchUp + "utilization.max: 0.72", 4, 1500, autoscaler.ReasonStabilizing, "[4 5]"},
		// Its backlog and a restart's take more.
		{"", 4, 2170, autoscaler.ReasonStabilizing, "[4 8]"},
		{"catch-up.duration: 5 min", 4, 2170, autoscaler.ReasonStabilizing, "[4 12]"},

		{"vertex.max-parallelism: 4", 4, 3000, autoscaler.ReasonLimited, "[4]"},
		{"vertex.exclude.ids: 'a,work'", 4, 3000, autoscaler.ReasonSteady, "[4]"},
		{"quota.cpu: 4", 4, 3000, autoscaler.ReasonQuota, "[4]"},
		{"quota.memory: 6g", 4, 3000, autoscaler.ReasonStabilizing, "[4 6]"},
		{"scaling.enabled: false", 4, 3000, autoscaler.ReasonAdviceOnly, "[4]"},
		{"excluded.periods: '23:00:00-1:00:00'", 4, 3000, autoscaler.ReasonExcluded, "[4]"},
		{"excluded.periods: '* * 0 ? * MON'", 4, 3000, autoscaler.ReasonExcluded, "[4]"},
		{
			noCatchUp + "excluded.periods: '0:0:0-1:0:0 && * * * ? * TUE; 5:0:0-6:0:0'", 4, 2170,
			autoscaler.ReasonStabilizing, "[4 8]",
		},

		{"", 20, 1000, autoscaler.ReasonDelayed, "[20]"},
		{"scale-down.interval: 0", 20, 1000, autoscaler.ReasonStabilizing, "[20 8]"},
		{"scale-down.interval: 0, vertex.min-parallelism: 10", 20, 1000, autoscaler.ReasonStabilizing, "[20 10]"},
		{"scale-down.interval: 0", 20, 0, autoscaler.ReasonStabilizing, "[20 8]"},
	} {
		s := simulate(t, 0, c.parallelism, c.keys).run(firstDecision, steady(c.load))
		h.Expect(t, fmt.Sprint(c.keys, " under ", c.load), fmt.Sprint(s.advice.Reason, s.parallelisms), c.reason+c.want)
	}
}

func TestNothingIsDecidedEarly(t *testing.T) {
	s := simulate(t, 0, 1, "")
	h.Expect(t, "at first", s.run(4*time.Minute, steady(9000)).advice.Reason, autoscaler.ReasonStabilizing)
	h.Expect(t, "then", s.run(15*time.Minute, steady(9000)).advice.Reason, autoscaler.ReasonCollecting)
	h.Expect(t, "decisions", len(s.past), 0)
}

func TestAdviceIsExplained(t *testing.T) {
	s := simulate(t, 0, 4, noCatchUp+"scaling.enabled: false").run(firstDecision, steady(2170))
	h.Expect(
		t,
		"grounds",
		s.advice.Explanation,
		"Work from 4 to 8, since it can take 2000 records a second and needs room for 3100",
	)
}

func TestBadMetricsMeanNoDecision(t *testing.T) {
	of := func(id string, change func(*autoscaler.VertexMetrics)) func(*autoscaler.Sample) {
		return func(sample *autoscaler.Sample) {
			meter := sample.Vertices[id]
			change(&meter)
			sample.Vertices[id] = meter
		}
	}
	for want, corruptSample := range map[string]func(*autoscaler.Sample){
		"no count of records for Work":   func(s *autoscaler.Sample) { delete(s.Vertices, "work") },
		"no count of records for Source": of("source", func(m *autoscaler.VertexMetrics) { m.RecordsIn = math.NaN() }),
		"no busy time for Work":          of("work", func(m *autoscaler.VertexMetrics) { m.Busy = math.NaN() }),
		"no busy time for Source":        of("source", func(m *autoscaler.VertexMetrics) { m.Busy = math.Inf(1) }),
		"no backlog for Source":          of("source", func(m *autoscaler.VertexMetrics) { m.Lag = -1 }),
		"TaskManagers' memory":           func(s *autoscaler.Sample) { s.Heap = math.NaN() },
		"decided for Work, whose busy":   of("work", func(m *autoscaler.VertexMetrics) { m.LacksBusyTime = true }),
	} {
		s := simulate(t, 0, 4, "")
		s.corruptSample = corruptSample
		s.run(2*time.Hour, steady(3000))
		h.Expect(t, want, fmt.Sprint(s.advice.Reason, slices.Compact(s.parallelisms)), autoscaler.ReasonMetricsMissing+"[4]")
		h.ExpectPhrases(t, s.advice.Message, want)
	}
}

func TestMemoryPressurePreventsARescale(t *testing.T) {
	s := simulate(t, 0, 4, "memory.gc-pressure.threshold: 0.3")
	s.corruptSample = func(sample *autoscaler.Sample) { sample.GC = 0.4 }
	s.run(time.Hour, steady(3000))
	h.Expect(t, "the outcome", fmt.Sprint(s.advice.Reason, s.parallelisms), autoscaler.ReasonMemoryPressure+"[4]")
}

func TestScaleDownWaitsForAnUnbrokenDelayAndUsesTheHighestRecommendation(t *testing.T) {
	s := simulate(t, 0, 20, noCatchUp+"scale-down.max-factor: 1")
	s.run(time.Hour, steady(1000)).run(30*time.Minute, steady(7000)).run(time.Hour, steady(3400))
	h.Expect(t, "after a break", fmt.Sprint(slices.Compact(slices.Clone(s.parallelisms))), "[20]")
	s.run(20*time.Minute, steady(300))
	h.Expect(t, "after the delay", fmt.Sprint(slices.Compact(slices.Clone(s.parallelisms))), "[20 12]")
}

func TestIneffectiveScaleUpStopsOnlyWithDetectionEnabled(t *testing.T) {
	for keys, want := range map[string]bool{"": false, "scaling.effectiveness.detection.enabled: true": true} {
		s := simulate(t, 0, 4, keys)
		s.contention = 1
		s.run(3*time.Hour, steady(600))
		h.Expect(
			t,
			fmt.Sprint(keys, " stops it at ", s.parallelisms),
			len(s.past) == 1 && s.advice.Reason == autoscaler.ReasonIneffective,
			want,
		)
	}
}

func TestObservedScalabilityReachesItsAimSooner(t *testing.T) {
	second := func(keys string) int32 {
		s := simulate(t, 0, 2, noCatchUp+keys)
		s.contention = 0.1
		return s.run(2*firstDecision, steady(3500)).parallelisms[2]
	}
	if linear, fitted := second(""), second(
		"observed-scalability: {enabled: true, min-observations: 2}",
	); fitted <= linear {
		t.Errorf("the second step is to %d, and without the fit to %d", fitted, linear)
	}
}

func TestHistoryThatCannotBeReadIsEmpty(t *testing.T) {
	s := simulate(t, 0, 4, "").run(10*time.Minute, steady(1000))
	encoded := h.Must(s.history.Encode())
	h.Expect(t, "samples", len(autoscaler.DecodeHistory(encoded).Samples), 5)
	h.Expect(t, "samples in half of it", len(autoscaler.DecodeHistory(encoded[:len(encoded)/2]).Samples), 0)
}
