package metrics

import (
	"slices"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/jobmetrics"
	"stoker.dev/stoker/internal/status/reasons"
)

var created = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func secondsAfterCreation(seconds int) *metav1.Time {
	return new(metav1.NewTime(created.Add(time.Duration(seconds) * time.Second)))
}

// testEnv has a recorder whose clock is ten seconds after the creation of its one job.
type testEnv struct {
	t        *testing.T
	registry *prometheus.Registry
	recorder *Recorder
	job      *Job
}

func newTestEnv(t *testing.T) *testEnv {
	registry := prometheus.NewRegistry()
	shared, err := jobmetrics.Register(registry)
	if err != nil {
		t.Fatal(err)
	}
	now := clocktesting.NewFakePassiveClock(secondsAfterCreation(10).Time)
	served := []*kinds.Descriptor{kubeflow.SparkApplication.Descriptor}
	recorder, err := NewRecorder(registry, shared, now, served,
		&KubeflowOptions{Labels: []string{"app-type", "namespace"}})
	if err != nil {
		t.Fatal(err)
	}

	job := &Job{Object: &kinds.Object{}, Kind: kubeflow.SparkApplication.Type, JobStatus: &dialect.JobStatus{}}
	job.Namespace = "jobs"
	job.Name = "pi"
	job.Labels = map[string]string{"app-type": "etl"}
	job.CreationTimestamp = metav1.NewTime(created)
	return &testEnv{t: t, registry: registry, recorder: recorder, job: job}
}

// store records a new status of the job, as the controller does after a write.
func (e *testEnv) store(phase commonv1.Phase, attempt commonv1.Attempt, executors commonv1.ExecutorCounts) {
	previous := e.job.JobStatus
	e.job.JobStatus = &dialect.JobStatus{
		Record: lifecycle.Record{
			Lifecycle: commonv1.Lifecycle{Phase: phase, AttemptsSinceEdit: 1, FinishTime: attempt.EndTime},
			Attempts:  []commonv1.Attempt{attempt},
		},
		Executors: lifecycle.Executors{ExecutorCounts: executors},
	}
	e.recorder.RecordTransition(e.job, previous)
	e.recorder.UpdateGauges(e.job)
}

// expect checks the sum over a metric's series that have a label with that value.
func (e *testEnv) expect(name, labelValue string, want float64) {
	e.t.Helper()
	families, err := e.registry.Gather()
	if err != nil {
		e.t.Fatal(err)
	}

	var got float64
	for _, family := range families {
		for _, series := range family.GetMetric() {
			for _, label := range series.GetLabel() {
				if family.GetName() == name && label.GetValue() == labelValue {
					got += series.GetCounter().GetValue() + series.GetGauge().GetValue() + series.GetSummary().GetSampleSum()
				}
			}
		}
	}
	if got != want {
		e.t.Errorf("%s for %s is %v, want %v", name, labelValue, got, want)
	}
}

func TestMetricsFollowAJobToItsFailure(t *testing.T) {
	e := newTestEnv(t)
	attempt := commonv1.Attempt{Number: 1, StartTime: *secondsAfterCreation(1)}
	e.store(commonv1.PhaseLaunching, attempt, commonv1.ExecutorCounts{})

	attempt.DriverUID = "pod"
	attempt.RunningTime = secondsAfterCreation(4)
	// The second, identical status must count nothing again.
	for range 2 {
		e.store(commonv1.PhaseRunning, attempt, commonv1.ExecutorCounts{Running: 3})
	}
	e.expect("spark_application_count", "etl", 1)
	e.expect("spark_application_submit_count", "etl", 1)
	e.expect("spark_application_submit_latency_seconds", "etl", 10)
	e.expect("spark_application_start_latency_seconds", "etl", 4)
	e.expect("spark_application_running_count", "etl", 1)
	e.expect("spark_executor_running_count", "jobs", 3)
	e.expect("stoker_jobs", "Running", 1)
	e.expect("stoker_job_state_longest_seconds", "Running", 6)

	attempt.Outcome = commonv1.OutcomeFailed
	attempt.Reason = reasons.OutOfMemory
	attempt.EndTime = secondsAfterCreation(9)
	for range 2 {
		e.store(commonv1.PhaseFailed, attempt, commonv1.ExecutorCounts{Completed: 2, Failed: 1})
	}
	e.expect("stoker_failures_total", reasons.OutOfMemory, 1)
	e.expect("spark_application_failure_count", "etl", 1)
	e.expect("spark_application_success_count", "etl", 0)
	e.expect("spark_application_failure_execution_time_seconds", "etl", 8)
	e.expect("spark_application_running_count", "etl", 0)
	e.expect("spark_executor_success_count", "jobs", 2)
	e.expect("spark_executor_failure_count", "jobs", 1)
}

func TestForgetRemovesJobsFromTheGauges(t *testing.T) {
	for name, c := range map[string]struct {
		forget *types.NamespacedName
		want   float64
	}{
		"the job":         {&types.NamespacedName{Namespace: "jobs", Name: "pi"}, 0},
		"another job":     {&types.NamespacedName{Namespace: "jobs", Name: "other"}, 1},
		"all of the kind": {nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			e := newTestEnv(t)
			e.store(commonv1.PhaseRunning, commonv1.Attempt{Number: 1}, commonv1.ExecutorCounts{Running: 1})
			e.recorder.Forget(e.job.Kind, c.forget)
			e.expect("stoker_jobs", "Running", c.want)
			e.expect("spark_application_running_count", "etl", c.want)
			e.expect("spark_executor_running_count", "jobs", c.want)
		})
	}
}

func TestLabelValues(t *testing.T) {
	series := newKubeflowMetrics(&KubeflowOptions{Labels: []string{"app-type", "app_type", "namespace"}})
	for name, c := range map[string]struct {
		labels map[string]string
		want   []string
	}{
		"no labels":               {nil, []string{"Unknown", "jobs"}},
		"a label named namespace": {map[string]string{"namespace": "own"}, []string{"Unknown", "own"}},
		"two keys with one name":  {map[string]string{"app-type": "a", "app.type": "b"}, []string{"b", "jobs"}},
	} {
		if got := series.labelValues("jobs", c.labels); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
