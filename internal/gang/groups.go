package gang

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is what both schedulers call their groups.
const Kind = "PodGroup"

// The kinds of group. The types below hold only what Stoker writes, which keeps the schedulers' code out of the
// binary; a test holds them to those projects' own.
var (
	VolcanoGroup      = schema.GroupVersionKind{Group: "scheduling.volcano.sh", Version: "v1beta1", Kind: Kind}
	CoschedulingGroup = schema.GroupVersionKind{Group: "scheduling.x-k8s.io", Version: "v1alpha1", Kind: Kind}
)

// Group is a PodGroup of either kind.
type Group interface {
	metav1.Object
	runtime.Object
}

// AddToScheme registers both kinds.
func AddToScheme(scheme *runtime.Scheme) {
	for kind, object := range map[schema.GroupVersionKind]Group{VolcanoGroup: &volcanoGroup{}, CoschedulingGroup: &coschedulingGroup{}} {
		scheme.AddKnownTypeWithName(kind, object)
		metav1.AddToGroupVersion(scheme, kind.GroupVersion())
	}
}

func typeOf(kind schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

type groupSize struct {
	MinMember    int32               `json:"minMember"`
	MinResources corev1.ResourceList `json:"minResources"`
}

type volcanoSpec struct {
	groupSize `json:",inline"`

	Queue             string `json:"queue,omitempty"`
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

type volcanoGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec volcanoSpec `json:"spec"`
}

func (g *volcanoGroup) DeepCopyObject() runtime.Object {
	copied := *g
	copied.ObjectMeta, copied.Spec.MinResources = *g.DeepCopy(), g.Spec.MinResources.DeepCopy()
	return &copied
}

type coschedulingGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec groupSize `json:"spec"`
}

func (g *coschedulingGroup) DeepCopyObject() runtime.Object {
	copied := *g
	copied.ObjectMeta, copied.Spec.MinResources = *g.DeepCopy(), g.Spec.MinResources.DeepCopy()
	return &copied
}
