package jobmetrics

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

func TestJobsAreCountedByKindAndState(t *testing.T) {
	registerer := prometheus.NewRegistry()
	collector, err := Register(registerer)
	if err != nil {
		t.Fatal(err)
	}
	collector.AddSource(func() *JobCounts {
		counts := NewJobCounts([]string{"app"}, []commonv1.Phase{commonv1.PhaseRunning, commonv1.PhaseFailed})
		counts.Add("app", commonv1.PhaseRunning, time.Minute)
		counts.Add("app", commonv1.PhaseRunning, time.Second)
		counts.Add("unknown", commonv1.PhaseRunning, time.Hour)
		return counts
	})

	families, err := registerer.Gather()
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			key := []string{family.GetName()}
			for _, label := range metric.GetLabel() {
				key = append(key, label.GetValue())
			}
			got[strings.Join(key, " ")] = metric.GetGauge().GetValue()
		}
	}
	want := map[string]float64{
		"stoker_jobs app Running":                      2,
		"stoker_jobs app Failed":                       0,
		"stoker_job_state_longest_seconds app Running": 60,
		"stoker_job_state_longest_seconds app Failed":  0,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
