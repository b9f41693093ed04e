package stateful

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/resources"
)

// Changes is what has to be done to a resource's objects, in the order of the fields.
type Changes struct {
	// Adopt holds the objects that have lost their owner.
	Adopt []*metav1.PartialObjectMetadata
	// Write holds the planned objects that are missing or outdated.
	Write []resources.Object
	// Delete holds the objects that the plan no longer has.
	Delete []*metav1.PartialObjectMetadata
}

// Decide compares a plan with the objects that belong to the resource. A spec that cannot work changes nothing.
func Decide(plan *Plan, stored []*metav1.PartialObjectMetadata) (changes Changes) {
	if plan.Objects == nil && !plan.Suspend {
		return changes
	}
	changes.Write, changes.Delete = plan.Diff(stored)
	for _, object := range stored {
		if ownership.NeedsAdoption(object) {
			changes.Adopt = append(changes.Adopt, object)
		}
	}
	return changes
}
