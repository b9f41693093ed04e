// Package pastruns builds the jobs, pods, records and stores that the tests of the history need.
package pastruns

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/history"
	_ "stoker.dev/stoker/internal/history/drivers" // OpenStore needs them.
	"stoker.dev/stoker/internal/history/store"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
)

// Kind is the kind of the jobs.
var Kind = kubeflow.SparkApplication.Descriptor

// At returns the time so many minutes after 23:00 UTC on 2027-01-31.
func At(minutes float64) time.Time {
	return time.Date(2027, 1, 31, 23, 0, 0, 0, time.UTC).Add(time.Duration(minutes * float64(time.Minute)))
}

// Job returns the SparkApplication team/etl. It runs if the outcome is empty, and has otherwise ended at minute 30.
func Job(uid types.UID, outcome commonv1.Outcome, specPatches ...string) *kinds.Object {
	attempt := commonv1.Attempt{Number: 1, DriverUID: uid + "-driver", StartTime: metav1.NewTime(At(0)), Outcome: outcome}
	status := commonv1.JobStatus{
		Lifecycle:  &commonv1.Lifecycle{Phase: commonv1.PhaseRunning},
		Conditions: []metav1.Condition{{Type: commonv1.ConditionReady, Status: metav1.ConditionTrue, Reason: "Running"}},
	}
	if outcome != "" {
		condition, reason := commonv1.ConditionComplete, "Succeeded"
		if outcome == commonv1.OutcomeFailed {
			condition, reason = commonv1.ConditionFailed, "OutOfMemory"
		}
		attempt.Reason, attempt.EndTime = reason, new(metav1.NewTime(At(30)))
		status.Lifecycle = &commonv1.Lifecycle{Phase: commonv1.Phase(outcome), FinishTime: attempt.EndTime}
		status.Conditions = []metav1.Condition{
			{Type: commonv1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason},
			{Type: condition, Status: metav1.ConditionTrue, Reason: reason},
		}
	}
	status.Attempts = []commonv1.Attempt{attempt}
	return &kinds.Object{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "etl", UID: uid, CreationTimestamp: metav1.NewTime(At(0))},
		Spec:       h.Spec(specPatches...),
		Status:     h.Must(json.Marshal(status)),
	}
}

// Pod returns a pod of a job that has run since minute 0, with 2 cores and 4 GiB. Its role is driver if its name is.
func Pod(job *kinds.Object, name string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: Kind.ChildMeta(job, 1)}
	pod.Name, pod.UID, pod.CreationTimestamp = "etl-"+name, job.UID+"-"+types.UID(name), job.CreationTimestamp
	pod.Labels["spark-role"] = "driver"
	if name != "driver" {
		pod.Labels["spark-role"], pod.OwnerReferences = "executor", nil
	}
	requests := corev1.ResourceList{"cpu": resource.MustParse("2"), "memory": resource.MustParse("4Gi")}
	pod.Spec.Containers = []corev1.Container{{
		Name: "spark-kubernetes-" + pod.Labels["spark-role"], Resources: corev1.ResourceRequirements{Requests: requests},
	}}
	pod.Status.StartTime = new(metav1.NewTime(At(0)))
	h.SetContainers(pod, corev1.PodRunning,
		corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: *pod.Status.StartTime}})
	return pod
}

// Exited returns a copy of a pod whose container has ended.
func Exited(pod *corev1.Pod, code int32, at time.Time) *corev1.Pod {
	pod = pod.DeepCopy()
	h.Terminate(pod, code, "")
	pod.Status.ContainerStatuses[0].State.Terminated.StartedAt = *pod.Status.StartTime
	pod.Status.ContainerStatuses[0].State.Terminated.FinishedAt = metav1.NewTime(at)
	return pod
}

// Run returns the record of a deleted job that has used one core and one GiB for an hour from its creation.
func Run(id types.UID, namespace, name string, state kinds.State, created time.Time) *history.Run {
	ended := created.Add(time.Hour)
	return &history.Run{
		Summary: history.Summary{
			ID: id, Kind: Kind.Label(), Namespace: namespace, Name: name, State: state,
			Created: created, Started: created, Ended: ended, Deleted: ended,
		},
		Resource: &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: id}, Spec: h.Spec()},
		Pods: []*history.Pod{{
			UID: id, IsGone: true, Reserved: created, Released: ended,
			Requests: history.Requests{Millicores: 1000, MemoryBytes: 1 << 30},
		}},
	}
}

// Oversized returns the record of a run of team/etl that has succeeded so many days after minute 0. The run has a
// driver with a heap of 2 GiB and four executors with 4 GiB, and the figures that Spark 4.1.2 reported for a join
// which needs 1 GiB.
func Oversized(id types.UID, day int, specPatches ...string) *history.Run {
	const mib, spec = 1 << 20, `{restartPolicy: {type: OnFailure, onFailureRetries: 3},
		driver: {memory: 2g, memoryOverhead: 512m}, executor: {memory: 4g, memoryOverhead: 1g, cores: 2, instances: 4}}`
	run := Run(id, "team", "etl", kinds.StateSucceeded, At(float64(day*24*60)))
	run.Resource.Spec = h.Spec(append([]string{spec}, specPatches...)...)
	run.AttemptCount, run.Attempts = 1, []commonv1.Attempt{{Number: 1}}
	run.Pods[0].Requests.MemoryBytes = 2560 * mib
	for range 4 {
		executor := *run.Pods[0]
		executor.IsWorker, executor.Requests = true, history.Requests{Millicores: 2000, MemoryBytes: 5120 * mib}
		run.Pods = append(run.Pods, &executor)
	}
	run.Measured.Newest = history.AttemptUse{
		Attempt: 1, Samples: 100, Since: run.Created, Until: run.Ended,
		Main: history.Peaks{HeapBytes: 76 * mib, ProcessBytes: 376 * mib},
		Workers: history.Peaks{
			HeapBytes: 2847 * mib, ProcessBytes: 3206 * mib, UnifiedBytes: 352 * mib, UnifiedLimitBytes: 2277 * mib,
		},
		Totals: history.Counters{TaskSeconds: 25000, GCSeconds: 200, CoreSeconds: 28800},
		Spark:  history.SparkWork{MaxTasks: 200, YoungPauseMillis: 13},
	}
	return run
}

// OpenStore returns a migrated store at a location, or in a new SQLite file if the location is empty.
func OpenStore(t testing.TB, location string) *store.Store {
	if location == "" {
		location = filepath.Join(t.TempDir(), "a history?.db")
	}
	runs := h.Must(store.Open(location))
	t.Cleanup(func() { h.Check(t, runs.Close()) })
	h.Check(t, runs.Migrate(t.Context()))
	return runs
}

// Save saves runs as they are at a time.
func Save(t testing.TB, to *store.Store, now time.Time, runs ...*history.Run) {
	t.Helper()
	var encodedRuns []*store.EncodedRun
	for _, run := range runs {
		encodedRuns = append(encodedRuns, h.Must(store.EncodeRun(run, now)))
	}
	h.Check(t, to.Save(t.Context(), encodedRuns...))
}
