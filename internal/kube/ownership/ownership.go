// Package ownership tells from an object's labels and owner references which resource and attempt the object
// belongs to. Labels only help to find an object, because anyone can set them. An owner reference is the proof.
package ownership

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// NoAttempt stands for an attempt label that is missing or unreadable. No attempt reaches this number, so an object
// with such a label is never garbage-collected.
const NoAttempt = 1<<31 - 1

// JobName returns the name of the resource that an object is labelled with, or "".
func JobName(object metav1.Object) string { return object.GetLabels()[commonv1.LabelJob] }

// Attempt returns the number of the attempt that an object is labelled with, or NoAttempt.
func Attempt(object metav1.Object) int32 {
	number, err := strconv.ParseInt(object.GetLabels()[commonv1.LabelAttempt], 10, 32)
	if err != nil {
		return NoAttempt
	}
	return int32(number)
}

// HasKindLabel reports whether an object has the label that Stoker puts on everything that it creates.
func HasKindLabel(object metav1.Object) bool { return object.GetLabels()[commonv1.LabelKind] != "" }

// IsOwnedBy reports whether any owner reference of an object has that UID. Unlike metav1.IsControlledBy, it also
// accepts an owner that is not the controller, which is how some previous operators own their objects.
func IsOwnedBy(object metav1.Object, owner types.UID) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(reference metav1.OwnerReference) bool {
		return reference.UID == owner
	})
}

// IsOwnerless reports whether an object that Stoker created has lost its owner, as happens in a restore from a backup
// and in an orphaning deletion.
func IsOwnerless(object metav1.Object) bool {
	return len(object.GetOwnerReferences()) == 0 && HasKindLabel(object)
}

// NeedsAdoption reports whether an object is ownerless and is not being deleted.
func NeedsAdoption(object metav1.Object) bool {
	return IsOwnerless(object) && object.GetDeletionTimestamp() == nil
}

// BelongsTo reports whether a resource controls an object, or may adopt the object because the object is ownerless
// and has the resource's labels. kindLabel is the value of commonv1.LabelKind for the resource's kind.
func BelongsTo(object, resource metav1.Object, kindLabel string) bool {
	if metav1.IsControlledBy(object, resource) {
		return true
	}
	return IsOwnerless(object) && JobName(object) == resource.GetName() &&
		object.GetLabels()[commonv1.LabelKind] == kindLabel
}

// IsOfAttempt reports whether an object was created for that attempt of a resource, and is not being deleted.
func IsOfAttempt(object, resource metav1.Object, attempt int32) bool {
	return metav1.IsControlledBy(object, resource) && Attempt(object) == attempt && object.GetDeletionTimestamp() == nil
}

// IsFromPreviousOperator reports whether the previous operator created an object for a resource.
func IsFromPreviousOperator(object, resource metav1.Object) bool {
	return IsOwnedBy(object, resource.GetUID()) && !HasKindLabel(object)
}
