package sparkpods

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

	"stoker.dev/stoker/internal/kube/ownership"
)

// Encoded is a pod in protobuf, with the metadata that an informer needs. Even a trimmed corev1.Pod takes several times
// the memory; BenchmarkMemoryPerPod compares the two.
//
// A cache of Encoded pods cannot list them as pods. An Index does that in its place.
type Encoded struct {
	metav1.PartialObjectMetadata
	jobName  string
	protobuf []byte
}

// Encoding returns a cache transform that applies another transform, and then encodes each pod.
func Encoding(transform toolscache.TransformFunc) toolscache.TransformFunc {
	return func(object any) (any, error) {
		object, err := transform(object)
		pod, isPod := object.(*corev1.Pod)
		if err != nil || !isPod {
			return object, err
		}
		return Encode(pod)
	}
}

// Encode encodes a pod.
func Encode(pod *corev1.Pod) (*Encoded, error) {
	protobuf, err := pod.Marshal()
	encoded := &Encoded{jobName: ownership.JobName(pod), protobuf: protobuf}
	encoded.ObjectMeta = metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, ResourceVersion: pod.ResourceVersion}
	return encoded, err
}

// AsEncoded converts an object from a watch event of such a cache. It returns nil for nil.
func AsEncoded(pod metav1.Object) *Encoded {
	encoded, _ := pod.(*Encoded)
	return encoded
}

// JobName returns the value of the job label of an object from a watch event of such a cache.
func JobName(pod metav1.Object) string { return AsEncoded(pod).jobName }

// Decode returns a new copy of the pod.
func (e *Encoded) Decode() *corev1.Pod {
	pod := &corev1.Pod{}
	utilruntime.Must(pod.Unmarshal(e.protobuf))
	return pod
}

// DeepCopyObject implements runtime.Object.
func (e *Encoded) DeepCopyObject() runtime.Object {
	return &Encoded{*e.DeepCopy(), e.jobName, slices.Clone(e.protobuf)}
}

func (e *Encoded) jobKey() client.ObjectKey {
	return client.ObjectKey{Namespace: e.Namespace, Name: e.jobName}
}

// Index lists the Encoded pods of one cache by the job in their label. The zero value is ready to use.
type Index struct {
	mutex sync.RWMutex
	// byJob holds each job's pods in the order of their names.
	byJob map[client.ObjectKey][]*Encoded
}

// Update applies a watch event. before is nil for a new pod, and after is nil for a deleted one.
func (x *Index) Update(before, after *Encoded) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.byJob == nil {
		x.byJob = map[client.ObjectKey][]*Encoded{}
	}
	if before != nil {
		x.remove(before)
	}
	if after != nil {
		job := after.jobKey()
		position, _ := slices.BinarySearchFunc(x.byJob[job], after, compareNames)
		x.byJob[job] = slices.Insert(x.byJob[job], position, after)
	}
}

func (x *Index) remove(pod *Encoded) {
	job := pod.jobKey()
	switch position, found := slices.BinarySearchFunc(x.byJob[job], pod, compareNames); {
	case found && len(x.byJob[job]) == 1:
		delete(x.byJob, job)
	case found:
		x.byJob[job] = slices.Delete(x.byJob[job], position, position+1)
	}
}

// List returns new copies of the pods with a job's label, in the order of their names.
func (x *Index) List(job client.ObjectKey) []*corev1.Pod {
	x.mutex.RLock()
	encoded := slices.Clone(x.byJob[job])
	x.mutex.RUnlock()

	pods := make([]*corev1.Pod, len(encoded))
	for i := range encoded {
		pods[i] = encoded[i].Decode()
	}
	return pods
}

func compareNames(a, b *Encoded) int { return cmp.Compare(a.Name, b.Name) }
