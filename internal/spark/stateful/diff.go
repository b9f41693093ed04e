package stateful

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/resources"
)

// Diff compares the plan with the existing objects. It returns the objects to create or update, in the plan's
// order, and the existing objects to delete. All objects of a suspended resource are deleted.
func (p *Plan) Diff(
	existing []*metav1.PartialObjectMetadata,
) (toApply []resources.Object, toDelete []*metav1.PartialObjectMetadata) {
	desired := p.Objects
	if p.Suspend {
		desired = nil
	}

	for _, object := range desired {
		if !IsUpToDate(existing, object) {
			toApply = append(toApply, object)
		}
	}
	for _, object := range existing {
		isDesired := slices.ContainsFunc(desired, func(d resources.Object) bool { return hasSameKindAndName(object, d) })
		if !isDesired && object.DeletionTimestamp == nil {
			toDelete = append(toDelete, object)
		}
	}
	return toApply, toDelete
}

// IsUpToDate reports whether the desired object is among the existing ones, has the desired fingerprint, and is not
// being deleted.
func IsUpToDate(existing []*metav1.PartialObjectMetadata, desired resources.Object) bool {
	return slices.ContainsFunc(existing, func(object *metav1.PartialObjectMetadata) bool {
		return hasSameKindAndName(object, desired) &&
			objectmeta.HasSameFingerprint(object, desired) &&
			object.DeletionTimestamp == nil
	})
}

func hasSameKindAndName(existing *metav1.PartialObjectMetadata, desired resources.Object) bool {
	return existing.Kind == desired.GetObjectKind().GroupVersionKind().Kind && existing.Name == desired.GetName()
}

// KeepAutoscaledReplicas copies the replicas that an autoscaler has set to the desired StatefulSet. Zero is not copied,
// because an autoscaler never scales an empty StatefulSet.
func KeepAutoscaledReplicas(desired, existing *appsv1.StatefulSet) {
	if ptr.Deref(existing.Spec.Replicas, 0) > 0 {
		desired.Spec.Replicas = existing.Spec.Replicas
	}
}
