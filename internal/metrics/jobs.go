// Package metrics tells Prometheus about Spark jobs.
//
// Counters follow the change that a stored status makes, so neither a conflict nor a restart counts anything twice.
// Gauges follow each job as it was last seen, and a restart sees them all again.
package metrics

import (
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/lifecycle"
)

// Job is one job with its stored status.
type Job struct {
	*dialect.Object
	Kind           *dialect.Kind
	Report         *dialect.Report
	ExecutorLabels map[string]string
}

// Jobs holds the series. A nil one records nothing.
type Jobs struct {
	clock    clock.PassiveClock
	kinds    []*dialect.Kind
	failures *prometheus.CounterVec
	// kubeflow is nil if those series are off.
	kubeflow *kubeflowSeries

	mutex sync.Mutex
	seen  map[jobKey]sighting
}

type jobKey struct {
	kind *dialect.Kind
	types.NamespacedName
}

// sighting is a job's share in the gauges.
type sighting struct {
	phase commonv1.Phase
	since time.Time
	// The gauges are nil but for a SparkApplication.
	running, executorsRunning prometheus.Gauge
	executors                 int32
}

var (
	byState = prometheus.NewDesc("stoker_jobs", "Spark jobs, by the phase that they are in.", []string{"kind", "state"}, nil)
	longest = prometheus.NewDesc("stoker_job_state_longest_seconds", "The longest that any job now in a phase has been in it.", []string{"kind", "state"}, nil)

	phases = []commonv1.Phase{
		commonv1.PhaseLaunching, commonv1.PhaseStarting, commonv1.PhaseRunning, commonv1.PhaseBackingOff, commonv1.PhaseReplacing, commonv1.PhaseRestarting,
		commonv1.PhaseSuspending, commonv1.PhaseSuspended, commonv1.PhaseResuming, commonv1.PhaseSucceeded, commonv1.PhaseFailed,
	}
)

// NewJobs registers the series of those kinds that are Spark jobs, each at zero. Options is nil for none of Kubeflow's.
func NewJobs(registry prometheus.Registerer, now clock.PassiveClock, kinds []*dialect.Kind, options *KubeflowOptions) (*Jobs, error) {
	j := &Jobs{clock: now, seen: map[jobKey]sighting{}, failures: prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_failures_total", Help: "Attempts at Spark jobs that have failed or got no driver, and specs that cannot work, by cause.",
	}, []string{"kind", "reason"})}
	all := []prometheus.Collector{j, j.failures}
	for _, kind := range kinds {
		if !kind.IsSpark() {
			continue
		}
		j.kinds = append(j.kinds, kind)
		for _, cause := range lifecycle.Causes() {
			j.failures.WithLabelValues(kind.Label(), cause)
		}
		if kind == kubeflow.SparkApplication && options != nil {
			var more []prometheus.Collector
			j.kubeflow, more = newKubeflowSeries(options)
			all = append(all, more...)
		}
	}
	var err error
	for _, collector := range all {
		err = errors.Join(err, registry.Register(collector))
	}
	return j, err
}

// Count is called once the job's status has been stored in place of before.
func (j *Jobs) Count(job *Job, before *dialect.Report) {
	if j == nil {
		return
	}
	if cause := failureCause(&before.Record, &job.Report.Record); cause != "" {
		j.failures.WithLabelValues(job.Kind.Label(), cause).Inc()
	}
	if j.kubeflow != nil && job.Kind == kubeflow.SparkApplication {
		j.kubeflow.count(job, before, j.clock.Now())
	}
}

func enters(was, is *lifecycle.Record, phase commonv1.Phase) bool {
	// An edit of a job that has failed may fail in its turn.
	return is.Phase == phase && (was.Phase != phase || is.Reason == lifecycle.ReasonInvalidSpec && was.Fingerprint != is.Fingerprint)
}

func failureCause(was, is *lifecycle.Record) string {
	if attempt := is.Newest(); was.IsLive(attempt.Number) && (attempt.Outcome == commonv1.OutcomeFailed || attempt.Outcome == commonv1.OutcomeNotSubmitted) {
		return attempt.Reason
	}
	if enters(was, is, commonv1.PhaseFailed) {
		return is.Reason
	}
	return ""
}

// See gives a job its share in the gauges.
func (j *Jobs) See(job *Job) {
	if j == nil {
		return
	}
	now := sighting{phase: job.Report.Record.Phase, since: inPhaseSince(job), executors: job.Report.Executors.Running}
	if k := j.kubeflow; k != nil && job.Kind == kubeflow.SparkApplication {
		now.running = k.running.WithLabelValues(k.values(job.Namespace, job.Labels)...)
		now.executorsRunning = k.executorsRunning.WithLabelValues(k.values(job.Namespace, job.ExecutorLabels)...)
	}
	key := jobKey{job.Kind, types.NamespacedName{Namespace: job.Namespace, Name: job.Name}}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	now.add(1)
	j.seen[key].add(-1)
	j.seen[key] = now
}

// Forget takes that share away from one job of a kind, or from all of them if the key is nil.
func (j *Jobs) Forget(kind *dialect.Kind, key *types.NamespacedName) {
	if j == nil {
		return
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if key != nil {
		j.seen[jobKey{kind, *key}].add(-1)
		delete(j.seen, jobKey{kind, *key})
		return
	}
	maps.DeleteFunc(j.seen, func(job jobKey, last sighting) bool {
		if job.kind == kind {
			last.add(-1)
		}
		return job.kind == kind
	})
}

func (s sighting) add(sign float64) {
	if s.running == nil {
		return
	}
	if s.executorsRunning.Add(sign * float64(s.executors)); s.phase == commonv1.PhaseRunning {
		s.running.Add(sign)
	}
}

// inPhaseSince goes by the stored times, so it survives a restart. The phases between two attempts share one start,
// and so do Launching and Starting.
func inPhaseSince(job *Job) time.Time {
	record, attempt := &job.Report.Record, job.Report.Record.Newest()
	since := job.CreationTimestamp.Time
	candidates := []*metav1.Time{&attempt.StartTime, attempt.RunningTime, attempt.EndTime, record.FinishTime}
	if reconciling := meta.FindStatusCondition(job.Report.Conditions, commonv1.ConditionReconciling); reconciling != nil {
		candidates = append(candidates, &reconciling.LastTransitionTime)
	}
	for _, candidate := range candidates {
		if candidate != nil && candidate.After(since) {
			since = candidate.Time
		}
	}
	return since
}

// Describe implements prometheus.Collector.
func (*Jobs) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- byState
	descriptions <- longest
}

// Collect implements prometheus.Collector.
func (j *Jobs) Collect(series chan<- prometheus.Metric) {
	type state struct {
		kind  *dialect.Kind
		phase commonv1.Phase
	}
	counts, ages := map[state]float64{}, map[state]float64{}
	j.mutex.Lock()
	for key, job := range j.seen {
		s := state{key.kind, job.phase}
		counts[s], ages[s] = counts[s]+1, max(ages[s], j.clock.Since(job.since).Seconds())
	}
	j.mutex.Unlock()
	for _, kind := range j.kinds {
		for _, phase := range phases {
			series <- prometheus.MustNewConstMetric(byState, prometheus.GaugeValue, counts[state{kind, phase}], kind.Label(), string(phase))
			series <- prometheus.MustNewConstMetric(longest, prometheus.GaugeValue, ages[state{kind, phase}], kind.Label(), string(phase))
		}
	}
}
