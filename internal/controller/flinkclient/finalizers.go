package flinkclient

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/finalizer"
	"stoker.dev/stoker/internal/kinds"
)

// EnsureMetadata applies the finalizer policy to the resource and sets some labels, in at most one write.
// It fills in situation.WasPresent.
func (k *Kind) EnsureMetadata(
	ctx context.Context, writer *framework.Writer, resource *framework.Resource,
	situation finalizer.Situation, wantedLabels map[string]string,
) error {
	seenUID, _ := k.seenWithFinalizer.Load(resource.Key())
	situation.WasPresent = seenUID == resource.Object.UID

	err := writer.EditMetadata(ctx, func(object *kinds.Object) {
		k.policy.Ensure(object, situation)
		for name, value := range wantedLabels {
			metav1.SetMetaDataLabel(&object.ObjectMeta, name, value)
		}
	})
	if err == nil && finalizer.IsPresent(resource.Object) {
		k.seenWithFinalizer.Store(resource.Key(), resource.Object.UID)
	}
	return err
}

// RemoveFinalizer lets the deletion of the resource under reconciliation complete.
func (k *Kind) RemoveFinalizer(ctx context.Context, writer *framework.Writer) error {
	return writer.EditMetadata(ctx, k.policy.Remove)
}

// Release drops what this process knows about a resource that it does not reconcile, and removes the resource's
// finalizer and deletion guard if the finalizer policy says so.
func (k *Kind) Release(ctx context.Context, writer *framework.Writer, released framework.Released) error {
	defer k.UpdateSeries(ctx, released.Key)

	object := released.Object
	// The status may be repaired, so the deletion guard stays.
	if errors.Is(released.Err, ErrUnreadableStatus) {
		return writer.EditReleasedMetadata(ctx, object, k.policy.Remove)
	}

	k.seenWithFinalizer.Delete(released.Key)
	if object == nil || !k.policy.ShouldRelease(object, released.Reason != framework.OutOfScope) {
		return nil
	}
	if finalizer.IsPresent(object) {
		if err := releaseGuard(ctx, writer, k.Kind, object); err != nil {
			return err
		}
	}
	return writer.EditReleasedMetadata(ctx, object, k.policy.Remove)
}

// RemoveFinalizers implements framework.Registration.RemoveFinalizers. It also removes the deletion guards.
func RemoveFinalizers(
	ctx context.Context, writer *framework.Writer, kind *kinds.Type, scope framework.FinalizerScope,
) (removed int, err error) {
	release := func(resource *metav1.PartialObjectMetadata) error {
		finalizerErr := writer.RemoveFinalizer(ctx, resource, commonv1.FinalizerState)
		if err := errors.Join(finalizerErr, releaseGuard(ctx, writer, kind, resource)); err != nil {
			return err
		}
		removed++
		return nil
	}
	err = scope.ForEach(ctx, writer.Live(), kind.GroupVersionKind, labels.Everything(), commonv1.FinalizerState, release)
	return removed, err
}
