package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"stoker.dev/stoker/internal/status/jobmetrics"
)

// newJobDesc describes one of Stoker's own series about a Flink job. It avoids the labels "namespace" and "job", which
// Prometheus gives to the operator that it scrapes.
func newJobDesc(name, help string, extraLabels ...string) *prometheus.Desc {
	labels := append([]string{"kind", "job_namespace", "job_name"}, extraLabels...)
	return prometheus.NewDesc("stoker_flink_job_"+name, help, labels, nil)
}

var (
	stateDesc   = newJobDesc("state", "1 for each Flink job, with its state and the reason for it.", "state", "reason")
	stalledDesc = newJobDesc("stalled", "1 for each Flink job whose condition Stalled is true.", "state", "reason")
	downDesc    = newJobDesc("down_seconds", "How long a Flink job that should run has not been running.",
		"state", "reason")

	restartsDesc          = newJobDesc("restarts_total", "Restarts of the job by its current JobManager.")
	stateSizeDesc         = newJobDesc("state_size_bytes", "The size of the job's newest completed checkpoint.")
	failedCheckpointsDesc = newJobDesc("failed_checkpoints_total",
		"Checkpoints of the job that have failed under its current JobManager.")
	checkpointAgeDesc = newJobDesc("checkpoint_age_seconds",
		"The time since a job with periodic checkpoints last completed or restored one.")
	checkpointIntervalDesc = newJobDesc("checkpoint_interval_seconds", "The interval of the job's periodic checkpoints.")
)

// Describe implements prometheus.Collector.
func (*Recorder) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		stateDesc, stalledDesc, downDesc,
		restartsDesc, failedCheckpointsDesc, stateSizeDesc, checkpointAgeDesc, checkpointIntervalDesc,
	} {
		descs <- desc
	}
}

// Collect implements prometheus.Collector. It sends Stoker's own series about the Flink jobs.
func (r *Recorder) Collect(series chan<- prometheus.Metric) {
	now := r.clock.Now()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for key, tracked := range r.resources {
		if tracked.job != nil {
			tracked.job.collect(series, key, now)
		}
	}
}

// countJobs counts the jobs by kind and state, for the series that both engines share.
func (r *Recorder) countJobs() *jobmetrics.JobCounts {
	counts := jobmetrics.NewJobCounts(r.jobKinds, jobStates)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for key, tracked := range r.resources {
		if job := tracked.job; job != nil {
			counts.Add(key.kind.Label(), job.state, r.clock.Since(job.stateSince))
		}
	}
	return counts
}

func (j *trackedJob) collect(series chan<- prometheus.Metric, key resourceKey, now time.Time) {
	send := func(desc *prometheus.Desc, valueType prometheus.ValueType, value float64, extraLabels ...string) {
		labels := append([]string{key.kind.Label(), key.Namespace, key.Name}, extraLabels...)
		series <- prometheus.MustNewConstMetric(desc, valueType, value, labels...)
	}
	secondsSince := func(t time.Time) float64 { return max(now.Sub(t).Seconds(), 0) }

	send(stateDesc, prometheus.GaugeValue, 1, string(j.state), j.reason)
	if j.stalledReason != "" {
		send(stalledDesc, prometheus.GaugeValue, 1, string(j.state), j.stalledReason)
	}
	if !j.downSince.IsZero() {
		send(downDesc, prometheus.GaugeValue, secondsSince(j.downSince), string(j.state), j.reason)
	}

	polled := j.polled
	if polled == nil {
		return
	}
	send(restartsDesc, prometheus.CounterValue, float64(polled.restarts))
	send(failedCheckpointsDesc, prometheus.CounterValue, float64(polled.failedCheckpoints))
	send(stateSizeDesc, prometheus.GaugeValue, float64(polled.stateSize))
	if polled.checkpointInterval > 0 {
		send(checkpointIntervalDesc, prometheus.GaugeValue, polled.checkpointInterval.Seconds())
		send(checkpointAgeDesc, prometheus.GaugeValue, secondsSince(polled.lastCheckpointTime))
	}
}
