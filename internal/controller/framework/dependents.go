package framework

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/ownership"
)

// CreateForAttempt creates an object of one attempt of the resource, and overwrites the argument with the stored
// object. An existing object is no error if the same attempt created it, or if the attempt can share it.
func (w *Writer) CreateForAttempt(ctx context.Context, object client.Object) error {
	kind, attempt, wantedFiles := gvk.KindOf(object), ownership.Attempt(object), shareableFiles(object)
	createErr := w.Create(ctx, object)
	if !apierrors.IsAlreadyExists(createErr) {
		return createErr
	}

	// Decoding merges into the argument, and the planned values must not pass for those of the stored object.
	object.SetLabels(nil)
	object.SetOwnerReferences(nil)
	object.SetAnnotations(nil)
	if configMap, ok := object.(*corev1.ConfigMap); ok {
		configMap.Data = nil
	}
	switch err := w.reader.Get(ctx, client.ObjectKeyFromObject(object), object); {
	case apierrors.IsNotFound(err):
		// The object has gone this very moment, so the next reconciliation can create it.
		return createErr
	case err != nil:
		return fmt.Errorf("reading the %s %s: %w", kind, object.GetName(), err)
	}

	owner := w.resource.Object
	if ownership.IsOfAttempt(object, owner, attempt) || isShareable(object, owner, wantedFiles) {
		return nil
	}
	return createErr
}

// isShareable reports whether an attempt can use an existing object that its job does not control.
//
// Someone else's PersistentVolumeClaim is mounted as it is; Spark would take it over, and delete it with the job.
// A ConfigMap with the wanted files is mounted too, unless it belongs to another job, whose cleanup would delete it.
func isShareable(stored client.Object, owner *kinds.Object, wantedFiles map[string]string) bool {
	if metav1.IsControlledBy(stored, owner) || stored.GetDeletionTimestamp() != nil {
		return false
	}
	if _, ok := stored.(*corev1.PersistentVolumeClaim); ok {
		return true
	}
	return wantedFiles != nil && maps.Equal(wantedFiles, shareableFiles(stored)) && !ownership.HasKindLabel(stored)
}

// shareableFiles returns the data of a ConfigMap whose name comes from a manifest, so that someone may have created it
// already. It returns nil for any other object. The ConfigMaps that Stoker names are immutable or have a fingerprint.
func shareableFiles(object client.Object) map[string]string {
	configMap, ok := object.(*corev1.ConfigMap)
	if !ok || configMap.Immutable != nil || configMap.Annotations[commonv1.AnnotationFingerprint] != "" {
		return nil
	}
	return configMap.Data
}

// UpdatePolicy adjusts how CreateOrUpdate changes an existing object. The zero value suits most objects.
type UpdatePolicy struct {
	// KeepPreviousSpec leaves the spec of an object that the previous operator created, and changes only its metadata.
	KeepPreviousSpec bool
	// Merge, if set, copies into the updated object what should remain of the stored one.
	Merge func(updated, stored client.Object)
}

// CreateOrUpdate brings an object up to date that follows the edits of the resource, and belongs to no attempt.
// It updates in place where the API allows that, so that IP addresses and pods stay.
func (w *Writer) CreateOrUpdate(ctx context.Context, wanted client.Object, policy UpdatePolicy) error {
	if serviceAccount, ok := wanted.(*corev1.ServiceAccount); ok {
		if err := w.kind.InheritPullSecrets(ctx, serviceAccount); err != nil {
			return err
		}
	}
	kind := wanted.GetObjectKind().GroupVersionKind()
	empty, err := w.writer.Scheme().New(kind)
	if err != nil {
		return err
	}
	stored, _ := empty.(client.Object)

	owner := w.resource.Object
	switch err := w.reader.Get(ctx, client.ObjectKeyFromObject(wanted), stored); {
	case apierrors.IsNotFound(err):
		return w.Create(ctx, Copy(wanted))
	case err != nil:
		return err
	case !ownership.IsOwnedBy(stored, owner.UID) && !ownership.BelongsTo(stored, owner, w.kind.Kind.Label()),
		stored.GetDeletionTimestamp() != nil:
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		return apierrors.NewAlreadyExists(resource.GroupResource(), wanted.GetName())
	case objectmeta.HasSameFingerprint(stored, wanted):
		return nil
	case policy.KeepPreviousSpec && !ownership.HasKindLabel(stored):
		objectmeta.TakeOver(stored, wanted)
		return w.Update(ctx, stored)
	}
	return w.updateOrRecreate(ctx, stored, wanted, policy)
}

func (w *Writer) updateOrRecreate(ctx context.Context, stored, wanted client.Object, policy UpdatePolicy) error {
	// A ServiceAccount is always recreated, because an update would drop what other controllers have added to it.
	if _, isServiceAccount := wanted.(*corev1.ServiceAccount); !isServiceAccount {
		updated := Copy(wanted)
		objectmeta.PrepareUpdate(updated, stored)
		if policy.Merge != nil {
			policy.Merge(updated, stored)
		}
		if err := w.Update(ctx, updated); !apierrors.IsInvalid(err) {
			return err
		}
		// The edit may be of an immutable field. The stored object is deleted only if its replacement is valid.
		if err := w.writer.Create(ctx, Copy(wanted), client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	if err := w.Delete(ctx, stored); err != nil {
		return err
	}
	return w.Create(ctx, Copy(wanted))
}
