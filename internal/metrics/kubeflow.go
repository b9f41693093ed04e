package metrics

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

// KubeflowOptions shapes the series that dashboards for the Kubeflow Spark Operator read.
type KubeflowOptions struct {
	Prefix string
	// Labels are those of a job, or of its executors, whose values the series carry.
	Labels                      []string
	SubmitBuckets, StartBuckets []float64
}

// kubeflowSeries has them under that operator's names.
type kubeflowSeries struct {
	labels []string

	seen, submitted, notSubmitted, succeeded, failed, executorsSucceeded, executorsFailed *prometheus.CounterVec
	running, executorsRunning                                                             *prometheus.GaugeVec
	successTime, failureTime                                                              prometheus.ObserverVec
	submitLatency, startLatency                                                           [2]prometheus.ObserverVec
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_]`)

func asName(text string) string { return notInName.ReplaceAllString(text, "_") }

const unknown = "Unknown"

// newKubeflowSeries starts each at zero, for the jobs that have none of the labels.
func newKubeflowSeries(options *KubeflowOptions) (k *kubeflowSeries, all []prometheus.Collector) {
	k = &kubeflowSeries{}
	for _, label := range options.Labels {
		if name := asName(label); name != "" && !slices.Contains(k.labels, name) {
			k.labels = append(k.labels, name)
		}
	}
	prefix, none := asName(options.Prefix)+"spark_", slices.Repeat([]string{unknown}, len(k.labels))
	counter := func(name, help string) *prometheus.CounterVec {
		vector := prometheus.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, k.labels)
		vector.WithLabelValues(none...)
		all = append(all, vector)
		return vector
	}
	gauge := func(name, help string) *prometheus.GaugeVec {
		vector := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: prefix + name, Help: help}, k.labels)
		vector.WithLabelValues(none...)
		all = append(all, vector)
		return vector
	}
	observed := func(vector prometheus.ObserverVec) prometheus.ObserverVec {
		vector.WithLabelValues(none...)
		all = append(all, vector)
		return vector
	}
	summary := func(name, help string) prometheus.ObserverVec {
		return observed(prometheus.NewSummaryVec(prometheus.SummaryOpts{Name: prefix + name, Help: help}, k.labels))
	}
	latency := func(name, help string, buckets []float64) [2]prometheus.ObserverVec {
		histogram := prometheus.HistogramOpts{Name: prefix + name + "_histogram", Help: help, Buckets: slices.Compact(slices.Sorted(slices.Values(buckets)))}
		return [2]prometheus.ObserverVec{summary(name, help), observed(prometheus.NewHistogramVec(histogram, k.labels))}
	}

	k.seen = counter("application_count", "New SparkApplications.")
	k.submitted = counter("application_submit_count", "Driver pods created.")
	k.notSubmitted = counter("application_failed_submission_count", "Attempts that got no driver pod, and specs that cannot work.")
	k.succeeded = counter("application_success_count", "Jobs that have become COMPLETED.")
	k.failed = counter("application_failure_count", "Jobs that have become FAILED.")
	k.running = gauge("application_running_count", "Jobs that are RUNNING.")
	k.successTime = summary("application_success_execution_time_seconds", "From the start of the last attempt to COMPLETED.")
	k.failureTime = summary("application_failure_execution_time_seconds", "From the start of the last attempt to FAILED.")
	k.submitLatency = latency("application_submit_latency_seconds", "From a job's creation to its first driver pod.", options.SubmitBuckets)
	k.startLatency = latency("application_start_latency_seconds", "From a job's creation until its first driver runs.", options.StartBuckets)
	k.executorsRunning = gauge("executor_running_count", "Executors that run.")
	k.executorsSucceeded = counter("executor_success_count", "Executors that have ended with no sign of failure.")
	k.executorsFailed = counter("executor_failure_count", "Executors that have failed.")
	return k, all
}

// values returns the values of the series' labels for an object with these.
func (k *kubeflowSeries) values(namespace string, labels map[string]string) []string {
	values := make([]string, len(k.labels))
	for key, value := range labels {
		// Of two keys that give one name, the same wins each time.
		if at := slices.Index(k.labels, asName(key)); at >= 0 {
			values[at] = max(values[at], value)
		}
	}
	for i, name := range k.labels {
		if name == "namespace" {
			values[i] = cmp.Or(values[i], namespace)
		}
		values[i] = cmp.Or(values[i], unknown)
	}
	return values
}

func (k *kubeflowSeries) count(job *Job, before *dialect.Report, now time.Time) {
	labels, was, is := k.values(job.Namespace, job.Labels), &before.Record, &job.Report.Record
	old, attempt := was.Newest(), is.Newest()
	// These are all for the same labels, so a job's first sighting gives the others their zero.
	for counter, happened := range map[*prometheus.CounterVec]bool{
		k.seen:         was.Phase == commonv1.PhaseNew,
		k.submitted:    attempt.DriverUID != "" && attempt.DriverUID != old.DriverUID,
		k.notSubmitted: was.IsLive(attempt.Number) && attempt.Outcome == commonv1.OutcomeNotSubmitted || failureCause(was, is) == lifecycle.ReasonInvalidSpec,
		k.succeeded:    enters(was, is, commonv1.PhaseSucceeded),
		k.failed:       enters(was, is, commonv1.PhaseFailed),
	} {
		if series := counter.WithLabelValues(labels...); happened {
			series.Inc()
		}
	}

	isFirst := !attempt.Adopted && len(is.Attempts) > 0 && is.Attempts[0].Number == 1 &&
		!slices.ContainsFunc(is.Attempts[:len(is.Attempts)-1], func(a commonv1.Attempt) bool { return a.DriverUID != "" || a.Adopted })
	for i := range k.submitLatency {
		if isFirst && attempt.DriverUID != "" && attempt.DriverUID != old.DriverUID {
			k.submitLatency[i].WithLabelValues(labels...).Observe(now.Sub(job.CreationTimestamp.Time).Seconds())
		}
		if isFirst && attempt.RunningTime != nil && (old.RunningTime == nil || old.Number != attempt.Number) {
			k.startLatency[i].WithLabelValues(labels...).Observe(attempt.RunningTime.Sub(job.CreationTimestamp.Time).Seconds())
		}
	}
	for phase, summary := range map[commonv1.Phase]prometheus.ObserverVec{commonv1.PhaseSucceeded: k.successTime, commonv1.PhaseFailed: k.failureTime} {
		if enters(was, is, phase) && is.Submissions > 0 {
			summary.WithLabelValues(labels...).Observe(is.FinishTime.Sub(attempt.StartTime.Time).Seconds())
		}
	}

	ofExecutors, counted, counts := k.values(job.Namespace, job.ExecutorLabels), &before.Executors, &job.Report.Executors
	k.executorsSucceeded.WithLabelValues(ofExecutors...).Add(float64(max(counts.Completed-counted.Completed, 0)))
	k.executorsFailed.WithLabelValues(ofExecutors...).Add(float64(max(counts.Failed-counted.Failed, 0)))
}
