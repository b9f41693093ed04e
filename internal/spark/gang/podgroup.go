package gang

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// PodGroupKind is the kind of both Volcano's and the coscheduling plugin's groups.
const PodGroupKind = "PodGroup"

var (
	// VolcanoPodGroupGVK identifies Volcano's PodGroup.
	VolcanoPodGroupGVK = schema.GroupVersionKind{Group: "scheduling.volcano.sh", Version: "v1beta1", Kind: PodGroupKind}
	// CoschedulingPodGroupGVK identifies the coscheduling plugin's PodGroup.
	CoschedulingPodGroupGVK = schema.GroupVersionKind{
		Group:   "scheduling.x-k8s.io",
		Version: "v1alpha1",
		Kind:    PodGroupKind,
	}
)

// PodGroup is a PodGroup of either scheduler.
type PodGroup interface {
	metav1.Object
	runtime.Object
}

// AddToScheme registers both kinds of PodGroup.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypeWithName(VolcanoPodGroupGVK, &volcanoPodGroup{})
	metav1.AddToGroupVersion(scheme, VolcanoPodGroupGVK.GroupVersion())
	scheme.AddKnownTypeWithName(CoschedulingPodGroupGVK, &coschedulingPodGroup{})
	metav1.AddToGroupVersion(scheme, CoschedulingPodGroupGVK.GroupVersion())
}

func typeMeta(gvk schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind}
}

// The types below have only the fields that Stoker writes, which keeps the schedulers' code out of the binary. A test
// checks them against those projects' own definitions.

type podGroupSize struct {
	MinMember    int32               `json:"minMember"`
	MinResources corev1.ResourceList `json:"minResources"`
}

type volcanoPodGroupSpec struct {
	podGroupSize `json:",inline"`

	Queue             string `json:"queue,omitempty"`
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

type volcanoPodGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec volcanoPodGroupSpec `json:"spec"`
}

// DeepCopyObject implements runtime.Object.
func (g *volcanoPodGroup) DeepCopyObject() runtime.Object {
	copied := *g
	g.DeepCopyInto(&copied.ObjectMeta)
	copied.Spec.MinResources = g.Spec.MinResources.DeepCopy()
	return &copied
}

type coschedulingPodGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec podGroupSize `json:"spec"`
}

// DeepCopyObject implements runtime.Object.
func (g *coschedulingPodGroup) DeepCopyObject() runtime.Object {
	copied := *g
	g.DeepCopyInto(&copied.ObjectMeta)
	copied.Spec.MinResources = g.Spec.MinResources.DeepCopy()
	return &copied
}
