package kueue

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kueue's kinds. The types below hold only what Stoker writes or reads, which keeps Kueue's code out of the binary;
// a test holds them to its CRDs.
var (
	groupVersion      = schema.GroupVersion{Group: "kueue.x-k8s.io", Version: "v1beta2"}
	WorkloadKind      = groupVersion.WithKind("Workload")
	FlavorKind        = groupVersion.WithKind("ResourceFlavor")
	PriorityClassKind = groupVersion.WithKind("WorkloadPriorityClass")
)

// AddToScheme registers them.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypeWithName(WorkloadKind, &Workload{})
	scheme.AddKnownTypeWithName(FlavorKind, &Flavor{})
	scheme.AddKnownTypeWithName(PriorityClassKind, &PriorityClass{})
	metav1.AddToGroupVersion(scheme, groupVersion)
}

// Workload asks a queue for room.
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   workloadSpec   `json:"spec,omitzero"`
	Status workloadStatus `json:"status,omitzero"`
}

type workloadSpec struct {
	QueueName        string          `json:"queueName"`
	PodSets          []podSet        `json:"podSets"`
	PriorityClassRef *classReference `json:"priorityClassRef,omitempty"`
	Priority         *int32          `json:"priority,omitempty"`
	Active           *bool           `json:"active,omitempty"`
}

type podSet struct {
	Name     string                 `json:"name"`
	Count    int32                  `json:"count"`
	Template corev1.PodTemplateSpec `json:"template"`
}

type classReference struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

type workloadStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	Admission  struct {
		PodSetAssignments []struct {
			Name    string            `json:"name"`
			Flavors map[string]string `json:"flavors"`
		} `json:"podSetAssignments"`
	} `json:"admission,omitzero"`
	AdmissionChecks []struct {
		PodSetUpdates []struct {
			Name string `json:"name"`
			Placement
		} `json:"podSetUpdates"`
	} `json:"admissionChecks,omitempty"`
}

// Flavor is a kind of node.
type Flavor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		NodeLabels  map[string]string   `json:"nodeLabels"`
		Tolerations []corev1.Toleration `json:"tolerations"`
	} `json:"spec"`
}

// PriorityClass orders a queue.
type PriorityClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Value int32 `json:"value"`
}

// DeepCopyObject implements runtime.Object.
func (w *Workload) DeepCopyObject() runtime.Object { return copyOf(w) }

// DeepCopyObject implements runtime.Object.
func (f *Flavor) DeepCopyObject() runtime.Object { return copyOf(f) }

// DeepCopyObject implements runtime.Object.
func (c *PriorityClass) DeepCopyObject() runtime.Object { return copyOf(c) }

// copyOf is slow, and so for kinds that no cache holds.
func copyOf[T any](object *T) *T {
	text, _ := json.Marshal(object) //nolint:errchkjson // These types hold nothing that could fail.
	copied := new(T)
	_ = json.Unmarshal(text, copied)
	return copied
}
