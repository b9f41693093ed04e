package sparkjob

import (
	"cmp"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/controller/sparkpods"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// watchPods returns the source that keeps the index of a cache of pods, and queues each pod's job.
// No worker starts before the source has seen every pod that existed at the start.
func (r *reconciler) watchPods(pods cache.Cache, index *sparkpods.Index) source.Source {
	onChange := func(before, after client.Object) framework.Priority {
		encodedBefore, encodedAfter := sparkpods.AsEncoded(before), sparkpods.AsEncoded(after)
		pod := cmp.Or(encodedAfter, encodedBefore).Decode()
		r.failedExecutors.observe(pod)
		index.Update(encodedBefore, encodedAfter)
		return podPriority(encodedBefore, pod, encodedAfter == nil)
	}
	return framework.Watch(r.client, pods, client.Object(&corev1.Pod{}), sparkpods.JobName, onChange)
}

// podPriority says how soon a change to a pod has its job reconciled. before is nil for a pod that is new to the
// cache, as all pods are after a restart of the operator.
func podPriority(before *sparkpods.Encoded, pod *corev1.Pod, isGone bool) framework.Priority {
	if before == nil && len(kueue.SchedulingGatesOf(pod)) > 0 {
		return framework.Immediate
	}
	if !decision.IsDriver(pod) {
		return framework.Batched
	}

	now := time.Now()
	if isGone || decision.HasEnded(pod, now) {
		// Drivers are kept after their end. Those of thousands of settled jobs must not delay an end that is news.
		isNews := decision.HasOutcomeFinalizer(pod) || before != nil && !decision.HasEnded(before.Decode(), now)
		if isNews {
			return framework.Urgent
		}
		return framework.Immediate
	}
	driver := lifecycle.ObserveDriver(pod, diagnose.PodContext{Now: now})
	if driver.State == lifecycle.DriverPending && !driver.Stopping && !driver.HasSchedulingGate {
		return framework.Batched
	}
	return framework.Immediate
}

// failedExecutorTracker keeps each executor that was seen to fail until a status reports that failure. Spark deletes
// such a pod within a second or two, and a reconciliation for each would flood the API server with status writes.
// An executor that is lost from the tracker counts as completed, like any that goes while the operator is down.
type failedExecutorTracker struct {
	mutex sync.Mutex
	// byJob holds each job's failed executors by their names.
	byJob map[client.ObjectKey]map[string]*corev1.Pod
}

// observe remembers a pod if it is a failed executor.
func (t *failedExecutorTracker) observe(pod *corev1.Pod) {
	if decision.IsDriver(pod) || lifecycle.ObserveExecutor(pod) != lifecycle.ExecutorFailed {
		return
	}
	job := client.ObjectKey{Namespace: pod.Namespace, Name: ownership.JobName(pod)}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.byJob == nil {
		t.byJob = map[client.ObjectKey]map[string]*corev1.Pod{}
	}
	if t.byJob[job] == nil {
		t.byJob[job] = map[string]*corev1.Pod{}
	}
	t.byJob[job][pod.Name] = pod
}

func (t *failedExecutorTracker) list(job client.ObjectKey) map[string]*corev1.Pod {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return maps.Clone(t.byJob[job])
}

// forget drops the executors that list has returned, and keeps those that were observed since.
func (t *failedExecutorTracker) forget(job client.ObjectKey, listed map[string]*corev1.Pod) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	maps.DeleteFunc(t.byJob[job], func(name string, pod *corev1.Pod) bool { return listed[name] == pod })
	if len(t.byJob[job]) == 0 {
		delete(t.byJob, job)
	}
}
