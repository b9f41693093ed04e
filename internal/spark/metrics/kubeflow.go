package metrics

import (
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/status/reasons"
)

// KubeflowOptions configures the metrics that dashboards for the Kubeflow Spark Operator read.
type KubeflowOptions struct {
	// Prefix starts the name of each metric.
	Prefix string
	// Labels are the keys of the job's or its executors' labels that become labels of the metrics.
	Labels []string
	// SubmitBuckets and StartBuckets are the buckets of the two latency histograms.
	SubmitBuckets, StartBuckets []float64
}

// unknownLabelValue is the value of a metric's label for a job that lacks the label.
const unknownLabelValue = "Unknown"

// kubeflowMetrics holds the metrics that have the names of the Kubeflow Spark Operator's.
type kubeflowMetrics struct {
	prefix     string
	labelNames []string
	collectors []prometheus.Collector

	created            *prometheus.CounterVec
	submitted          *prometheus.CounterVec
	submissionFailed   *prometheus.CounterVec
	succeeded          *prometheus.CounterVec
	failed             *prometheus.CounterVec
	running            *prometheus.GaugeVec
	successTime        *prometheus.SummaryVec
	failureTime        *prometheus.SummaryVec
	submitLatency      latencyMetric
	startLatency       latencyMetric
	executorsRunning   *prometheus.GaugeVec
	executorsSucceeded *prometheus.CounterVec
	executorsFailed    *prometheus.CounterVec
}

// latencyMetric is a latency that the Kubeflow operator exports both as a summary and as a histogram.
type latencyMetric struct {
	summary   *prometheus.SummaryVec
	histogram *prometheus.HistogramVec
}

func (m latencyMetric) observe(labelValues []string, latency time.Duration) {
	m.summary.WithLabelValues(labelValues...).Observe(latency.Seconds())
	m.histogram.WithLabelValues(labelValues...).Observe(latency.Seconds())
}

// newKubeflowMetrics creates the metrics. Each starts with a series at zero, for jobs that have none of the labels.
func newKubeflowMetrics(options *KubeflowOptions) *kubeflowMetrics {
	m := &kubeflowMetrics{prefix: sanitizeName(options.Prefix) + "spark_"}
	for _, label := range options.Labels {
		if name := sanitizeName(label); name != "" && !slices.Contains(m.labelNames, name) {
			m.labelNames = append(m.labelNames, name)
		}
	}

	m.created = m.newCounter("application_count", "New SparkApplications.")
	m.submitted = m.newCounter("application_submit_count", "Driver pods created.")
	m.submissionFailed = m.newCounter("application_failed_submission_count",
		"Attempts that got no driver pod, and specs that cannot work.")
	m.succeeded = m.newCounter("application_success_count", "Jobs that have become COMPLETED.")
	m.failed = m.newCounter("application_failure_count", "Jobs that have become FAILED.")
	m.running = m.newGauge("application_running_count", "Jobs that are RUNNING.")
	m.successTime = m.newSummary("application_success_execution_time_seconds",
		"From the start of the last attempt to COMPLETED.")
	m.failureTime = m.newSummary("application_failure_execution_time_seconds",
		"From the start of the last attempt to FAILED.")
	m.submitLatency = m.newLatency("application_submit_latency_seconds",
		"From a job's creation to its first driver pod.", options.SubmitBuckets)
	m.startLatency = m.newLatency("application_start_latency_seconds",
		"From a job's creation until its first driver runs.", options.StartBuckets)
	m.executorsRunning = m.newGauge("executor_running_count", "Executors that run.")
	m.executorsSucceeded = m.newCounter("executor_success_count", "Executors that have ended with no sign of failure.")
	m.executorsFailed = m.newCounter("executor_failure_count", "Executors that have failed.")
	return m
}

func (m *kubeflowMetrics) newCounter(name, help string) *prometheus.CounterVec {
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{Name: m.prefix + name, Help: help}, m.labelNames)
	counter.WithLabelValues(m.unknownLabelValues()...)
	m.collectors = append(m.collectors, counter)
	return counter
}

func (m *kubeflowMetrics) newGauge(name, help string) *prometheus.GaugeVec {
	gauge := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: m.prefix + name, Help: help}, m.labelNames)
	gauge.WithLabelValues(m.unknownLabelValues()...)
	m.collectors = append(m.collectors, gauge)
	return gauge
}

func (m *kubeflowMetrics) newSummary(name, help string) *prometheus.SummaryVec {
	summary := prometheus.NewSummaryVec(prometheus.SummaryOpts{Name: m.prefix + name, Help: help}, m.labelNames)
	summary.WithLabelValues(m.unknownLabelValues()...)
	m.collectors = append(m.collectors, summary)
	return summary
}

func (m *kubeflowMetrics) newLatency(name, help string, buckets []float64) latencyMetric {
	summary := m.newSummary(name, help)
	histogram := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    m.prefix + name + "_histogram",
		Help:    help,
		Buckets: slices.Compact(slices.Sorted(slices.Values(buckets))),
	}, m.labelNames)
	histogram.WithLabelValues(m.unknownLabelValues()...)
	m.collectors = append(m.collectors, histogram)
	return latencyMetric{summary: summary, histogram: histogram}
}

func (m *kubeflowMetrics) register(registry prometheus.Registerer) error {
	var errs []error
	for _, collector := range m.collectors {
		errs = append(errs, registry.Register(collector))
	}
	return errors.Join(errs...)
}

var invalidNameCharacters = regexp.MustCompile(`[^a-zA-Z0-9_]`)

// sanitizeName replaces the characters that the name of a Prometheus metric or label cannot have.
func sanitizeName(text string) string {
	return invalidNameCharacters.ReplaceAllString(text, "_")
}

func (m *kubeflowMetrics) unknownLabelValues() []string {
	return slices.Repeat([]string{unknownLabelValue}, len(m.labelNames))
}

// labelValues returns the values of the metrics' labels for an object. The label namespace defaults to the object's
// namespace.
func (m *kubeflowMetrics) labelValues(namespace string, labels map[string]string) []string {
	values := make([]string, len(m.labelNames))
	for key, value := range labels {
		// If two keys have the same sanitized name, the greater value wins, whatever the order of the map.
		if i := slices.Index(m.labelNames, sanitizeName(key)); i >= 0 {
			values[i] = max(values[i], value)
		}
	}

	for i, name := range m.labelNames {
		if values[i] == "" && name == "namespace" {
			values[i] = namespace
		}
		if values[i] == "" {
			values[i] = unknownLabelValue
		}
	}
	return values
}

// gaugesFor returns the series that count a job and its executors while they run.
func (m *kubeflowMetrics) gaugesFor(job *Job) (jobs, executors prometheus.Gauge) {
	jobs = m.running.WithLabelValues(m.labelValues(job.Namespace, job.Labels)...)
	executors = m.executorsRunning.WithLabelValues(m.labelValues(job.Namespace, job.ExecutorLabels)...)
	return jobs, executors
}

// recordTransition updates the counters, summaries and histograms for the change from the previous status.
func (m *kubeflowMetrics) recordTransition(job *Job, previous *dialect.JobStatus, now time.Time) {
	labels := m.labelValues(job.Namespace, job.Labels)
	change := transition{from: &previous.Record, to: &job.JobStatus.Record}
	m.countJobEvents(labels, change)
	m.observeDurations(labels, change, job.CreationTimestamp.Time, now)

	executorLabels := m.labelValues(job.Namespace, job.ExecutorLabels)
	newlyCompleted := max(job.JobStatus.Executors.Completed-previous.Executors.Completed, 0)
	newlyFailed := max(job.JobStatus.Executors.Failed-previous.Executors.Failed, 0)
	m.executorsSucceeded.WithLabelValues(executorLabels...).Add(float64(newlyCompleted))
	m.executorsFailed.WithLabelValues(executorLabels...).Add(float64(newlyFailed))
}

func (m *kubeflowMetrics) countJobEvents(labels []string, change transition) {
	// Each series is looked up even if it is not incremented, so that all start at zero with a job's first status.
	incrementIf := func(counter *prometheus.CounterVec, happened bool) {
		series := counter.WithLabelValues(labels...)
		if happened {
			series.Inc()
		}
	}

	incrementIf(m.created, change.from.Phase == commonv1.PhaseNew)
	incrementIf(m.submitted, change.createsDriver())
	incrementIf(m.submissionFailed,
		change.endsAttemptWith(commonv1.OutcomeNotSubmitted) || change.failureReason() == reasons.InvalidSpec)
	incrementIf(m.succeeded, change.enters(commonv1.PhaseSucceeded))
	incrementIf(m.failed, change.enters(commonv1.PhaseFailed))
}

func (m *kubeflowMetrics) observeDurations(labels []string, change transition, created, now time.Time) {
	attempt := change.to.LatestAttempt()
	if change.isFirstExecution() {
		if change.createsDriver() {
			m.submitLatency.observe(labels, now.Sub(created))
		}
		if change.startsDriver() {
			m.startLatency.observe(labels, attempt.RunningTime.Sub(created))
		}
	}

	// A job that fails without an attempt has no execution time.
	if change.to.AttemptsSinceEdit <= 0 {
		return
	}
	observeExecutionTime := func(summary *prometheus.SummaryVec) {
		summary.WithLabelValues(labels...).Observe(change.to.FinishTime.Sub(attempt.StartTime.Time).Seconds())
	}
	if change.enters(commonv1.PhaseSucceeded) {
		observeExecutionTime(m.successTime)
	}
	if change.enters(commonv1.PhaseFailed) {
		observeExecutionTime(m.failureTime)
	}
}
