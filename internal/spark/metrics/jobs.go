// Package metrics exports Prometheus metrics about Spark jobs.
//
// Counters are incremented from the difference between two stored statuses, so neither a conflict nor a restart of the
// operator counts anything twice. Gauges reflect each job as it was last reconciled, and a restart reconciles all jobs.
package metrics

import (
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/status/jobmetrics"
	"stoker.dev/stoker/internal/status/reasons"
)

// Job is one job with its stored status.
type Job struct {
	*kinds.Object
	Kind *kinds.Type
	// JobStatus is the job's decoded status.
	JobStatus      *dialect.JobStatus
	ExecutorLabels map[string]string
}

// Recorder records the metrics of all Spark jobs. All methods do nothing on a nil receiver.
type Recorder struct {
	clock      clock.PassiveClock
	kindLabels []string
	failures   *prometheus.CounterVec
	// kubeflow is nil if the Kubeflow operator's metrics are disabled.
	kubeflow *kubeflowMetrics

	mutex     sync.Mutex
	snapshots map[jobKey]jobSnapshot
}

type jobKey struct {
	kind *kinds.Type
	types.NamespacedName
}

// jobSnapshot is what one job contributes to the gauges.
type jobSnapshot struct {
	phase            commonv1.Phase
	phaseStart       time.Time
	runningExecutors int32
	// The gauges are nil unless the job counts in the Kubeflow operator's metrics.
	runningJobsGauge      prometheus.Gauge
	runningExecutorsGauge prometheus.Gauge
}

var reportedPhases = []commonv1.Phase{
	commonv1.PhaseLaunching, commonv1.PhaseStarting, commonv1.PhaseRunning,
	commonv1.PhaseBackingOff, commonv1.PhaseReplacing, commonv1.PhaseRestarting,
	commonv1.PhaseSuspending, commonv1.PhaseSuspended, commonv1.PhaseResuming,
	commonv1.PhaseSucceeded, commonv1.PhaseFailed,
}

// NewRecorder registers the metrics for those served kinds that are Spark jobs, each with the value zero. If options is
// nil, the Kubeflow operator's metrics are left out.
func NewRecorder(
	registry prometheus.Registerer,
	shared *jobmetrics.Collector,
	passiveClock clock.PassiveClock,
	served []*kinds.Descriptor,
	options *KubeflowOptions,
) (*Recorder, error) {
	r := &Recorder{clock: passiveClock, failures: shared.Failures, snapshots: map[jobKey]jobSnapshot{}}
	for _, kind := range served {
		if !dialect.IsJobKind(kind) {
			continue
		}
		r.kindLabels = append(r.kindLabels, kind.Label())
		for _, cause := range reasons.Causes() {
			r.failures.WithLabelValues(kind.Label(), cause)
		}
	}
	shared.AddSource(r.countJobsByPhase)

	if options == nil || !slices.Contains(served, kubeflow.SparkApplication.Descriptor) {
		return r, nil
	}
	r.kubeflow = newKubeflowMetrics(options)
	return r, r.kubeflow.register(registry)
}

// RecordTransition increments the counters for the change from the previous status to the job's status, which has been
// stored.
func (r *Recorder) RecordTransition(job *Job, previous *dialect.JobStatus) {
	if r == nil {
		return
	}
	change := transition{from: &previous.Record, to: &job.JobStatus.Record}
	if reason := change.failureReason(); reason != "" {
		r.failures.WithLabelValues(job.Kind.Label(), reason).Inc()
	}
	if r.hasKubeflowMetrics(job) {
		r.kubeflow.recordTransition(job, previous, r.clock.Now())
	}
}

// UpdateGauges updates the gauges from a job's current status.
func (r *Recorder) UpdateGauges(job *Job) {
	if r == nil {
		return
	}
	snapshot := jobSnapshot{
		phase:            job.JobStatus.Record.Phase,
		phaseStart:       phaseStartTime(job),
		runningExecutors: job.JobStatus.Executors.Running,
	}
	if r.hasKubeflowMetrics(job) {
		snapshot.runningJobsGauge, snapshot.runningExecutorsGauge = r.kubeflow.gaugesFor(job)
	}
	key := jobKey{kind: job.Kind, NamespacedName: types.NamespacedName{Namespace: job.Namespace, Name: job.Name}}

	r.mutex.Lock()
	defer r.mutex.Unlock()
	snapshot.addToGauges(1)
	r.remove(key)
	r.snapshots[key] = snapshot
}

// Forget removes a job from the gauges. If name is nil, it removes all jobs of the kind.
func (r *Recorder) Forget(kind *kinds.Type, name *types.NamespacedName) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if name != nil {
		r.remove(jobKey{kind: kind, NamespacedName: *name})
		return
	}
	for key := range r.snapshots {
		if key.kind == kind {
			r.remove(key)
		}
	}
}

// remove subtracts a job's snapshot from the gauges and drops it. The caller must hold the mutex.
func (r *Recorder) remove(key jobKey) {
	r.snapshots[key].addToGauges(-1)
	delete(r.snapshots, key)
}

func (r *Recorder) hasKubeflowMetrics(job *Job) bool {
	return r.kubeflow != nil && job.Kind == kubeflow.SparkApplication.Type
}

// addToGauges adds the snapshot to its gauges if sign is 1, and subtracts it if sign is -1.
func (s jobSnapshot) addToGauges(sign float64) {
	if s.runningJobsGauge == nil {
		return
	}
	s.runningExecutorsGauge.Add(sign * float64(s.runningExecutors))
	if s.phase == commonv1.PhaseRunning {
		s.runningJobsGauge.Add(sign)
	}
}

// phaseStartTime returns when the job entered its phase. It uses only stored times, so it survives a restart of the
// operator. The phases between two attempts share one start time, and so do Launching and Starting.
func phaseStartTime(job *Job) time.Time {
	record := &job.JobStatus.Record
	attempt := record.LatestAttempt()
	candidates := []*metav1.Time{&attempt.StartTime, attempt.RunningTime, attempt.EndTime, record.FinishTime}
	if reconciling := meta.FindStatusCondition(
		job.JobStatus.Conditions,
		commonv1.ConditionReconciling,
	); reconciling != nil {
		candidates = append(candidates, &reconciling.LastTransitionTime)
	}

	latest := job.CreationTimestamp.Time
	for _, candidate := range candidates {
		if candidate != nil && candidate.After(latest) {
			latest = candidate.Time
		}
	}
	return latest
}

// countJobsByPhase counts the jobs by kind and phase. It is called on each scrape.
func (r *Recorder) countJobsByPhase() *jobmetrics.JobCounts {
	counts := jobmetrics.NewJobCounts(r.kindLabels, reportedPhases)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for key, snapshot := range r.snapshots {
		counts.Add(key.kind.Label(), snapshot.phase, r.clock.Since(snapshot.phaseStart))
	}
	return counts
}
