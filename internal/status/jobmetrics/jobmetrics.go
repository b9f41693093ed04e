// Package jobmetrics defines the Prometheus metrics that Spark jobs and Flink jobs share.
package jobmetrics

import (
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

var (
	jobsByState = prometheus.NewDesc("stoker_jobs",
		"Jobs, by the state that they are in.", []string{"kind", "state"}, nil)
	longestInState = prometheus.NewDesc("stoker_job_state_longest_seconds",
		"The longest that any job now in a state has been in it.", []string{"kind", "state"}, nil)
)

// Collector collects the shared metrics. Each engine adds a source for its own kinds.
type Collector struct {
	// Failures is stoker_failures_total, by kind and reason.
	Failures *prometheus.CounterVec

	mutex   sync.Mutex
	sources []func() *JobCounts
}

// Register creates the shared metrics in a registry.
func Register(registerer prometheus.Registerer) (*Collector, error) {
	failures := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_failures_total",
		Help: "Attempts that have failed or got no driver, specs that cannot work, " +
			"and Flink jobs that have stalled, by cause.",
	}, []string{"kind", "reason"})
	collector := &Collector{Failures: failures}
	return collector, errors.Join(registerer.Register(collector), registerer.Register(failures))
}

// AddSource adds a function that counts an engine's jobs. Each scrape calls the function.
func (c *Collector) AddSource(countJobs func() *JobCounts) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.sources = append(c.sources, countJobs)
}

// Describe implements prometheus.Collector.
func (*Collector) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- jobsByState
	descriptions <- longestInState
}

// Collect implements prometheus.Collector.
func (c *Collector) Collect(metrics chan<- prometheus.Metric) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, countJobs := range c.sources {
		for key, group := range countJobs().groups {
			labels := []string{key.kind, string(key.state)}
			metrics <- prometheus.MustNewConstMetric(jobsByState, prometheus.GaugeValue, group.jobs, labels...)
			metrics <- prometheus.MustNewConstMetric(
				longestInState, prometheus.GaugeValue, group.maxTimeInState.Seconds(), labels...)
		}
	}
}

// JobCounts counts jobs by kind and state.
type JobCounts struct{ groups map[groupKey]*jobGroup }

type groupKey struct {
	kind  string
	state commonv1.Phase
}

// jobGroup sums up the jobs of one kind that are in one state.
type jobGroup struct {
	jobs           float64
	maxTimeInState time.Duration
}

// NewJobCounts returns a count of zero for each combination of kind and state, so that every series always exists.
func NewJobCounts(kindLabels []string, states []commonv1.Phase) *JobCounts {
	counts := &JobCounts{groups: map[groupKey]*jobGroup{}}
	for _, kind := range kindLabels {
		for _, state := range states {
			counts.groups[groupKey{kind, state}] = &jobGroup{}
		}
	}
	return counts
}

// Add counts one job. It ignores a kind or a state that was not passed to NewJobCounts.
func (c *JobCounts) Add(kindLabel string, state commonv1.Phase, timeInState time.Duration) {
	if group := c.groups[groupKey{kindLabel, state}]; group != nil {
		group.jobs++
		group.maxTimeInState = max(group.maxTimeInState, timeInState)
	}
}
