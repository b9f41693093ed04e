package kueue

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Kueue's pod integration puts every pod whose owner it does not know into the namespace's default queue, and so would
// count the pods of an admitted job a second time. It skips a pod that has annotationSuspendingParent, but still gives
// that pod scheduling gates, which the parent must remove.
const (
	annotationSuspendingParent = Prefix + "pod-suspending-parent"
	labelManaged               = Prefix + "managed"
)

var schedulingGates = []string{Prefix + "admission", Prefix + "topology"}

// IsManagedPod reports whether Kueue's pod integration manages a pod.
func IsManagedPod(pod *corev1.Pod) bool {
	return pod.Labels[labelManaged] == "true"
}

// ExemptFromPodIntegration adds the annotation that keeps Kueue's pod integration from counting the Workload's pods.
// parent is the name of the job's CRD.
func (p Placements) ExemptFromPodIntegration(workload *Workload, parent string) {
	for _, set := range workload.Spec.PodSets {
		exemption := Placement{Annotations: map[string]string{annotationSuspendingParent: parent}}
		p[set.Name] = append(p[set.Name], exemption)
	}
}

// SchedulingGatesOf returns the names of the scheduling gates that Kueue's pod integration has given a pod.
func SchedulingGatesOf(pod *corev1.Pod) []string {
	var names []string
	for _, gate := range pod.Spec.SchedulingGates {
		if slices.Contains(schedulingGates, gate.Name) {
			names = append(names, gate.Name)
		}
	}
	return names
}
