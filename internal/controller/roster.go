package controller

import (
	"cmp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// packedPod is a pod in protobuf, with the metadata that an informer goes by. Pods are most of what is cached of Spark jobs,
// and even a trimmed one takes three times the room in the API's type.
type packedPod struct {
	metav1.PartialObjectMetadata
	job   string
	bytes []byte
}

// packing packs each pod that a transform returns. Its cache cannot list pods any more: a roster does.
func packing(transform toolscache.TransformFunc) toolscache.TransformFunc {
	return func(object any) (any, error) {
		object, err := transform(object)
		pod, isPod := object.(*corev1.Pod)
		if err != nil || !isPod {
			return object, err
		}
		packed := &packedPod{job: labelledJob(pod)}
		packed.Namespace, packed.Name, packed.ResourceVersion = pod.Namespace, pod.Name, pod.ResourceVersion
		packed.bytes, err = pod.Marshal()
		return packed, err
	}
}

// DeepCopyObject implements runtime.Object.
func (p *packedPod) DeepCopyObject() runtime.Object {
	return &packedPod{*p.DeepCopy(), p.job, slices.Clone(p.bytes)}
}

func (p *packedPod) unpack() *corev1.Pod {
	pod := &corev1.Pod{}
	utilruntime.Must(pod.Unmarshal(p.bytes))
	return pod
}

func (p *packedPod) jobKey() client.ObjectKey {
	return client.ObjectKey{Namespace: p.Namespace, Name: p.job}
}

func packedJob(pod client.Object) string { return asPacked(pod).job }

func asPacked(pod client.Object) *packedPod {
	packed, _ := pod.(*packedPod)
	return packed
}

// roster lists the pods of one cache by the job that their label names.
type roster struct {
	mutex sync.RWMutex
	// pods holds each job's in the order of their names.
	pods map[client.ObjectKey][]*packedPod
}

func byName(a, b *packedPod) int { return cmp.Compare(a.Name, b.Name) }

// replace takes a nil before for a pod that is new, and a nil after for one that is gone.
func (r *roster) replace(before, after *packedPod) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.pods == nil {
		r.pods = map[client.ObjectKey][]*packedPod{}
	}
	if before != nil {
		r.remove(before)
	}
	if after != nil {
		job := after.jobKey()
		at, _ := slices.BinarySearchFunc(r.pods[job], after, byName)
		r.pods[job] = slices.Insert(r.pods[job], at, after)
	}
}

func (r *roster) remove(pod *packedPod) {
	job := pod.jobKey()
	switch at, has := slices.BinarySearchFunc(r.pods[job], pod, byName); {
	case has && len(r.pods[job]) == 1:
		delete(r.pods, job)
	case has:
		r.pods[job] = slices.Delete(r.pods[job], at, at+1)
	}
}

func (r *roster) of(job client.ObjectKey) []*corev1.Pod {
	r.mutex.RLock()
	packed := slices.Clone(r.pods[job])
	r.mutex.RUnlock()
	pods := make([]*corev1.Pod, len(packed))
	for i := range packed {
		pods[i] = packed[i].unpack()
	}
	return pods
}
