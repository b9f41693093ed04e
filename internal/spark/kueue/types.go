package kueue

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The types in this file have only the fields that Stoker writes or reads, which keeps Kueue's code out of the binary.
// A test checks them against Kueue's CRDs.

var (
	groupVersion = schema.GroupVersion{Group: "kueue.x-k8s.io", Version: "v1beta2"}

	// WorkloadKind identifies Kueue's Workload.
	WorkloadKind      = groupVersion.WithKind("Workload")
	flavorKind        = groupVersion.WithKind("ResourceFlavor")
	priorityClassKind = groupVersion.WithKind("WorkloadPriorityClass")
)

// AddToScheme registers Workload, ResourceFlavor and WorkloadPriorityClass.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypeWithName(WorkloadKind, &Workload{})
	scheme.AddKnownTypeWithName(flavorKind, &ResourceFlavor{})
	scheme.AddKnownTypeWithName(priorityClassKind, &WorkloadPriorityClass{})
	metav1.AddToGroupVersion(scheme, groupVersion)
}

// Workload asks a queue for the quota that a job's pods need.
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   workloadSpec   `json:"spec,omitzero"`
	Status workloadStatus `json:"status,omitzero"`
}

type workloadSpec struct {
	QueueName                   string            `json:"queueName"`
	PodSets                     []podSet          `json:"podSets"`
	PriorityClassRef            *priorityClassRef `json:"priorityClassRef,omitempty"`
	Priority                    *int32            `json:"priority,omitempty"`
	Active                      *bool             `json:"active,omitempty"`
	MaximumExecutionTimeSeconds int32             `json:"maximumExecutionTimeSeconds,omitempty"`
}

type podSet struct {
	Name     string                 `json:"name"`
	Count    int32                  `json:"count"`
	Template corev1.PodTemplateSpec `json:"template"`
}

type priorityClassRef struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

type workloadStatus struct {
	Conditions           []metav1.Condition    `json:"conditions,omitempty"`
	PastExecutionSeconds int64                 `json:"accumulatedPastExecutionTimeSeconds,omitempty"`
	Admission            admission             `json:"admission,omitzero"`
	AdmissionChecks      []admissionCheckState `json:"admissionChecks,omitempty"`
}

type admission struct {
	PodSetAssignments []podSetAssignment `json:"podSetAssignments"`
}

type podSetAssignment struct {
	Name string `json:"name"`
	// Flavors maps each resource to the name of its ResourceFlavor.
	Flavors map[string]string `json:"flavors"`
}

type admissionCheckState struct {
	PodSetUpdates []podSetUpdate `json:"podSetUpdates"`
}

type podSetUpdate struct {
	Name string `json:"name"`
	Placement
}

// ResourceFlavor describes a kind of node that a queue has quota on.
type ResourceFlavor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		NodeLabels  map[string]string   `json:"nodeLabels"`
		Tolerations []corev1.Toleration `json:"tolerations"`
	} `json:"spec"`
}

// WorkloadPriorityClass gives Workloads their priority in a queue.
type WorkloadPriorityClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Value int32 `json:"value"`
}

// DeepCopyObject implements runtime.Object.
func (w *Workload) DeepCopyObject() runtime.Object { return copyThroughJSON(w) }

// DeepCopyObject implements runtime.Object.
func (f *ResourceFlavor) DeepCopyObject() runtime.Object { return copyThroughJSON(f) }

// DeepCopyObject implements runtime.Object.
func (c *WorkloadPriorityClass) DeepCopyObject() runtime.Object { return copyThroughJSON(c) }

// copyThroughJSON returns a deep copy. It is slow, which is acceptable because no cache holds these kinds.
func copyThroughJSON[T any](object *T) *T {
	text, _ := json.Marshal(object) //nolint:errchkjson // These types hold nothing that could fail.
	copied := new(T)
	_ = json.Unmarshal(text, copied)
	return copied
}
