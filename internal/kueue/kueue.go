// Package kueue says how a job asks Kueue for room, and what Kueue's answer means.
package kueue

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/gang"
	"stoker.dev/stoker/internal/lifecycle"
)

// Kueue's labels.
const (
	Prefix             = "kueue.x-k8s.io/"
	LabelQueue         = Prefix + "queue-name"
	LabelPriorityClass = Prefix + "priority-class"
	labelJobUID        = Prefix + "job-uid"
)

// Request is what a job asks of Kueue.
type Request struct {
	Queue, PriorityClass string
	// Field is for findings.
	Field string
}

// RequestIn returns what a resource's labels ask for, or nil.
func RequestIn(labels map[string]string) *Request {
	if labels[LabelQueue] == "" {
		return nil
	}
	return &Request{Queue: labels[LabelQueue], PriorityClass: labels[LabelPriorityClass], Field: `metadata.labels["` + LabelQueue + `"]`}
}

// Workload describes the pods by what they take and where they may run, and so holds no configuration.
func (r *Request) Workload(meta metav1.ObjectMeta, members []gang.Member) *Workload {
	w := &Workload{TypeMeta: metav1.TypeMeta{APIVersion: groupVersion.String(), Kind: WorkloadKind.Kind}, ObjectMeta: meta, Spec: workloadSpec{QueueName: r.Queue}}
	if owner := metav1.GetControllerOf(w); owner != nil {
		w.Labels[labelJobUID] = string(owner.UID)
	}
	if r.PriorityClass != "" {
		w.Spec.PriorityClassRef = &classReference{Group: groupVersion.Group, Kind: PriorityClassKind.Kind, Name: r.PriorityClass}
	}
	sized := func(all []corev1.Container) (kept []corev1.Container) {
		for _, c := range all {
			kept = append(kept, corev1.Container{Name: c.Name, Resources: c.Resources, RestartPolicy: c.RestartPolicy})
		}
		return kept
	}
	for _, member := range members {
		if pod := member.Pod; member.Count > 0 {
			w.Spec.PodSets = append(w.Spec.PodSets, podSet{Name: member.Role, Count: member.Count, Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
				Containers: sized(pod.Containers), InitContainers: sized(pod.InitContainers), Resources: pod.Resources, RuntimeClassName: pod.RuntimeClassName,
				NodeSelector: pod.NodeSelector, Affinity: pod.Affinity, Tolerations: pod.Tolerations,
			}}})
		}
	}
	return w
}

// Wait says why the Workload is not admitted, and is nil if it is.
func (w *Workload) Wait() *lifecycle.Refusal {
	if meta.IsStatusConditionTrue(w.Status.Conditions, "Admitted") && w.Revocation().Message == "" {
		return nil
	}
	problem := "Kueue has not admitted the Workload " + w.Name
	if reserved := meta.FindStatusCondition(w.Status.Conditions, "QuotaReserved"); reserved != nil && reserved.Status == metav1.ConditionFalse {
		problem += ": " + reserved.Message
	}
	return &lifecycle.Refusal{Reason: lifecycle.ReasonQueued, Problem: problem, Remedy: "waiting in the queue " + w.Spec.QueueName}
}

// Revocation says whether Kueue wants the job stopped. A Workload keeps its quota until it is deleted.
func (w *Workload) Revocation() lifecycle.Revocation {
	if !ptr.Deref(w.Spec.Active, true) {
		return lifecycle.Revocation{Message: "the Workload " + w.Name + " was deactivated", Final: true}
	}
	if evicted := meta.FindStatusCondition(w.Status.Conditions, "Evicted"); evicted != nil && evicted.Status == metav1.ConditionTrue {
		return lifecycle.Revocation{Message: "Kueue has taken the job's room back: " + evicted.Message}
	}
	return lifecycle.Revocation{}
}

// Started returns the status to apply once the driver runs, or nil if the Workload has it. A Kueue that waits for
// pods to be ready would evict the job without it.
func (w *Workload) Started(now time.Time) *Workload {
	const podsReady = "PodsReady"
	if meta.IsStatusConditionTrue(w.Status.Conditions, podsReady) {
		return nil
	}
	return &Workload{
		TypeMeta:   metav1.TypeMeta{APIVersion: groupVersion.String(), Kind: WorkloadKind.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name, UID: w.UID},
		Status: workloadStatus{Conditions: []metav1.Condition{{
			Type: podsReady, Status: metav1.ConditionTrue, Reason: "Started", Message: "the driver runs", LastTransitionTime: metav1.NewTime(now),
		}}},
	}
}

// Placement is what admission adds to the pods of one role.
type Placement struct {
	Labels       map[string]string   `json:"labels"`
	Annotations  map[string]string   `json:"annotations"`
	NodeSelector map[string]string   `json:"nodeSelector"`
	Tolerations  []corev1.Toleration `json:"tolerations"`
}

// Placements holds them by role. A nil one adds nothing.
type Placements map[string][]Placement

// Place returns those of an admitted Workload.
func (w *Workload) Place(flavorOf func(name string) (*Flavor, error)) (Placements, error) {
	placed := Placements{}
	for _, assigned := range w.Status.Admission.PodSetAssignments {
		for _, name := range slices.Compact(slices.Sorted(maps.Values(assigned.Flavors))) {
			flavor, err := flavorOf(name)
			if err != nil {
				return nil, err
			}
			placed[assigned.Name] = append(placed[assigned.Name], Placement{NodeSelector: flavor.Spec.NodeLabels, Tolerations: flavor.Spec.Tolerations})
		}
	}
	for _, check := range w.Status.AdmissionChecks {
		for _, update := range check.PodSetUpdates {
			placed[update.Name] = append(placed[update.Name], update.Placement)
		}
	}
	return placed, nil
}
