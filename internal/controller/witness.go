package controller

import (
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/lifecycle"
)

// witness keeps each executor that was seen to fail until a status says so. Spark deletes the pod within a second or two,
// and a pass for each would flood the status. Losing one counts it as completed, like any that goes while the operator is down.
type witness struct {
	mutex sync.Mutex
	// failed holds each job's by their names.
	failed map[client.ObjectKey]map[string]*corev1.Pod
}

func (w *witness) see(pod *corev1.Pod) {
	if isDriver(pod) || lifecycle.ObserveExecutor(pod) != lifecycle.ExecutorFailed {
		return
	}
	job := client.ObjectKey{Namespace: pod.Namespace, Name: labelledJob(pod)}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.failed == nil {
		w.failed = map[client.ObjectKey]map[string]*corev1.Pod{}
	}
	if w.failed[job] == nil {
		w.failed[job] = map[string]*corev1.Pod{}
	}
	w.failed[job][pod.Name] = pod
}

// testimony is a job's failed executors, by their names.
type testimony map[string]*corev1.Pod

func (w *witness) of(job client.ObjectKey) testimony {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return maps.Clone(w.failed[job])
}

// dismiss forgets what has been heard, and keeps what was seen since.
func (w *witness) dismiss(job client.ObjectKey, heard testimony) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	maps.DeleteFunc(w.failed[job], func(name string, pod *corev1.Pod) bool { return heard[name] == pod })
	if len(w.failed[job]) == 0 {
		delete(w.failed, job)
	}
}

// over puts the failed executors in the place of the pods with their names.
func (t testimony) over(pods []*corev1.Pod) []*corev1.Pod {
	return slices.AppendSeq(slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return t[pod.Name] != nil }), maps.Values(t))
}
