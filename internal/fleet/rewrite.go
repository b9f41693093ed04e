package fleet

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark"
)

// Stamp notes on an object what it has been made from.
func Stamp(object metav1.Object, fingerprint string) {
	annotations := Merged(object.GetAnnotations())
	if len(annotations) > 0 {
		annotations[commonv1.AnnotationOwnKeys] = strings.Join(slices.Sorted(maps.Keys(annotations)), " ")
	}
	annotations[commonv1.AnnotationFingerprint] = fingerprint
	object.SetAnnotations(annotations)
}

// IsCurrent reports whether a stored object was made from the same as the wanted one.
func IsCurrent(stored, wanted metav1.Object) bool {
	const key = commonv1.AnnotationFingerprint
	return stored.GetName() == wanted.GetName() && stored.GetAnnotations()[key] == wanted.GetAnnotations()[key]
}

func isSame(stored *metav1.PartialObjectMetadata, wanted spark.Object) bool {
	return stored.Kind == wanted.GetObjectKind().GroupVersionKind().Kind && stored.Name == wanted.GetName()
}

// HasCurrent reports whether one of the stored objects is the wanted one as it should be.
func HasCurrent(stored []*metav1.PartialObjectMetadata, wanted spark.Object) bool {
	return slices.ContainsFunc(stored, func(o *metav1.PartialObjectMetadata) bool {
		return isSame(o, wanted) && IsCurrent(o, wanted) && o.DeletionTimestamp == nil
	})
}

// Changes returns the objects to write, in order, and those to delete.
func (p *Plan) Changes(stored []*metav1.PartialObjectMetadata) (outdated []spark.Object, surplus []*metav1.PartialObjectMetadata) {
	wanted := p.Objects
	if p.Suspend {
		wanted = nil
	}
	outdated = slices.DeleteFunc(slices.Clone(wanted), func(object spark.Object) bool { return HasCurrent(stored, object) })
	return outdated, slices.DeleteFunc(slices.Clone(stored), func(o *metav1.PartialObjectMetadata) bool {
		return o.DeletionTimestamp != nil || slices.ContainsFunc(wanted, func(object spark.Object) bool { return isSame(o, object) })
	})
}

// Inherit makes a wanted object the next version of the stored one. What other controllers have put there stays.
func Inherit(wanted, stored metav1.Object) {
	others := Merged(stored.GetAnnotations())
	for key := range strings.FieldsSeq(others[commonv1.AnnotationOwnKeys] + " " + commonv1.AnnotationOwnKeys) {
		delete(others, key)
	}
	wanted.SetAnnotations(Merged(others, wanted.GetAnnotations()))
	wanted.SetFinalizers(stored.GetFinalizers())
	wanted.SetUID(stored.GetUID())
	wanted.SetResourceVersion(stored.GetResourceVersion())
}

// Adopt has a stored object pass for the wanted one, and changes nothing that its pods depend on.
func Adopt(stored, wanted metav1.Object) {
	const key = commonv1.AnnotationFingerprint
	stored.SetLabels(Merged(stored.GetLabels(), wanted.GetLabels()))
	stored.SetAnnotations(Merged(stored.GetAnnotations(), map[string]string{key: wanted.GetAnnotations()[key]}))
	stored.SetOwnerReferences(wanted.GetOwnerReferences())
}

// KeepScale leaves a StatefulSet as large as its autoscaler has made it. One that is empty it would never scale.
func KeepScale(wanted, stored *appsv1.StatefulSet) {
	if ptr.Deref(stored.Spec.Replicas, 0) > 0 {
		wanted.Spec.Replicas = stored.Spec.Replicas
	}
}
