// Package finalizer decides when a Flink resource gets Stoker's finalizer, and when it loses that finalizer.
// It does no I/O.
package finalizer

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
)

// Policy is the finalizer policy of one install for one kind.
type Policy struct {
	// Instance is the name of the install.
	Instance string
	// PreviousFinalizer is the finalizer that the previous operator puts on the kind's resources.
	PreviousFinalizer string
}

// IsPresent reports whether a resource has Stoker's finalizer.
func IsPresent(resource *kinds.Object) bool {
	return slices.Contains(resource.Finalizers, commonv1.FinalizerState)
}

// BlocksDeletion reports whether the deletion of a resource waits for Stoker. A resource that is being deleted accepts
// no new finalizer, so the previous operator's finalizer stands in for Stoker's.
func (p Policy) BlocksDeletion(resource *kinds.Object) bool {
	return resource.DeletionTimestamp != nil && (IsPresent(resource) || p.hasPreviousFinalizer(resource))
}

func (p Policy) hasPreviousFinalizer(resource *kinds.Object) bool {
	return slices.Contains(resource.Finalizers, p.PreviousFinalizer)
}

// ShouldRelease reports whether to remove the finalizers from a resource that this install does not reconcile.
// The finalizer that another install has added stays, because that install may be reconciling the resource.
func (p Policy) ShouldRelease(resource *kinds.Object, isInScope bool) bool {
	if isInScope && resource.DeletionTimestamp != nil && p.hasPreviousFinalizer(resource) {
		return true
	}
	return IsPresent(resource) && resource.Annotations[commonv1.AnnotationFinalizerOwner] == p.Instance
}

// Situation is what Policy.Ensure depends on, besides the resource.
type Situation struct {
	// IsNeeded says that the resource's deletion will leave Stoker something to do.
	IsNeeded bool
	// HasWork says that the reconciliation is about to change something.
	HasWork bool
	// WasPresent says that this process has seen the resource with the finalizer.
	WasPresent bool
}

// Ensure edits a resource so that it has the finalizer if it needs one, and drops the previous operator's finalizer.
//
// A finalizer that someone has removed stays off until there is work to do or another process starts, because the hook
// that removes the finalizers before an uninstall runs while the operator still does. A resource that moves to this
// install gets its new holder annotation at once, so that the other install leaves the finalizer on.
func (p Policy) Ensure(resource *kinds.Object, situation Situation) {
	if resource.DeletionTimestamp != nil {
		return
	}
	if situation.IsNeeded && (!situation.WasPresent || situation.HasWork && !IsPresent(resource)) {
		if !IsPresent(resource) {
			resource.Finalizers = append(resource.Finalizers, commonv1.FinalizerState)
		}
		metav1.SetMetaDataAnnotation(&resource.ObjectMeta, commonv1.AnnotationFinalizerOwner, p.Instance)
	}
	remove(resource, p.PreviousFinalizer)
}

// Remove edits a resource so that it lacks Stoker's finalizer, and also the previous operator's if it is being deleted.
func (p Policy) Remove(resource *kinds.Object) {
	remove(resource, commonv1.FinalizerState)
	if resource.DeletionTimestamp != nil {
		remove(resource, p.PreviousFinalizer)
	}
}

func remove(resource *kinds.Object, finalizer string) {
	resource.Finalizers = slices.DeleteFunc(resource.Finalizers, func(name string) bool { return name == finalizer })
}
