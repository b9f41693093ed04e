// Package objectmeta validates and merges the metadata of the objects that Stoker creates and updates.
package objectmeta

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// MergeMaps returns a new map with the entries of all the given maps. A later map overrides an earlier one.
func MergeMaps(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}

// SetFingerprint annotates a desired object with the fingerprint of the spec that it was built from. It also records
// the keys of the object's annotations, so that PrepareUpdate can later remove those that an edit has dropped.
func SetFingerprint(object metav1.Object, fingerprint string) {
	annotations := MergeMaps(object.GetAnnotations())
	if len(annotations) > 0 {
		annotations[commonv1.AnnotationManagedKeys] = strings.Join(slices.Sorted(maps.Keys(annotations)), " ")
	}
	annotations[commonv1.AnnotationFingerprint] = fingerprint
	object.SetAnnotations(annotations)
}

func fingerprintOf(object metav1.Object) string {
	return object.GetAnnotations()[commonv1.AnnotationFingerprint]
}

// HasSameFingerprint reports whether an existing object has the desired object's name and was built from the same spec.
func HasSameFingerprint(existing, desired metav1.Object) bool {
	return existing.GetName() == desired.GetName() && fingerprintOf(existing) == fingerprintOf(desired)
}

// PrepareUpdate changes a desired object so that it can be sent as an update of the existing one. The update
// keeps the finalizers, and the annotations that other controllers have added.
func PrepareUpdate(desired, existing metav1.Object) {
	addedByOthers := MergeMaps(existing.GetAnnotations())
	for key := range strings.FieldsSeq(addedByOthers[commonv1.AnnotationManagedKeys]) {
		delete(addedByOthers, key)
	}
	delete(addedByOthers, commonv1.AnnotationManagedKeys)

	desired.SetAnnotations(MergeMaps(addedByOthers, desired.GetAnnotations()))
	desired.SetFinalizers(existing.GetFinalizers())
	desired.SetUID(existing.GetUID())
	desired.SetResourceVersion(existing.GetResourceVersion())
}

// TakeOver gives an object of the previous operator the labels, the fingerprint and the owners of the desired object,
// so that the object counts as up to date. It changes nothing that would restart the object's pods.
func TakeOver(existing, desired metav1.Object) {
	annotations := MergeMaps(existing.GetAnnotations())
	annotations[commonv1.AnnotationFingerprint] = fingerprintOf(desired)
	existing.SetAnnotations(annotations)
	existing.SetLabels(MergeMaps(existing.GetLabels(), desired.GetLabels()))
	existing.SetOwnerReferences(desired.GetOwnerReferences())
}
