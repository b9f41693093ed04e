package kueue

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Placement is what Kueue's admission adds to the pods of one pod set.
type Placement struct {
	Labels       map[string]string   `json:"labels"`
	Annotations  map[string]string   `json:"annotations"`
	NodeSelector map[string]string   `json:"nodeSelector"`
	Tolerations  []corev1.Toleration `json:"tolerations"`
}

// Placements holds the placements of each pod set, by its name. A nil map adds nothing.
type Placements map[string][]Placement

// Placements returns the placements of an admitted Workload: first those of its ResourceFlavors, and then those of its
// admission checks.
func (w *Workload) Placements(getFlavor func(name string) (*ResourceFlavor, error)) (Placements, error) {
	placements := Placements{}
	for _, assignment := range w.Status.Admission.PodSetAssignments {
		flavorNames := slices.Compact(slices.Sorted(maps.Values(assignment.Flavors)))
		for _, name := range flavorNames {
			flavor, err := getFlavor(name)
			if err != nil {
				return nil, err
			}
			placement := Placement{NodeSelector: flavor.Spec.NodeLabels, Tolerations: flavor.Spec.Tolerations}
			placements[assignment.Name] = append(placements[assignment.Name], placement)
		}
	}

	for _, check := range w.Status.AdmissionChecks {
		for _, update := range check.PodSetUpdates {
			placements[update.Name] = append(placements[update.Name], update.Placement)
		}
	}
	return placements, nil
}
