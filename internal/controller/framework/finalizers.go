package framework

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
)

// RemoveFinalizer removes one finalizer from an object that has it, and leaves all other finalizers in place.
// It never changes a later object of the same name, and an object that is gone is no error.
func (w *Writer) RemoveFinalizer(ctx context.Context, object client.Object, finalizer string) error {
	return w.removeFinalizer(ctx, object, finalizer, "uid", string(object.GetUID()))
}

// RemoveFinalizerIfUnchanged is RemoveFinalizer for exactly this version of a pod. Use it where another install may
// have taken over the finalizer since.
func (w *Writer) RemoveFinalizerIfUnchanged(ctx context.Context, pod *corev1.Pod, finalizer string) error {
	return w.removeFinalizer(ctx, pod, finalizer, "resourceVersion", pod.ResourceVersion)
}

// removeFinalizer applies its patch only if a field of the object's metadata has the expected value.
func (w *Writer) removeFinalizer(ctx context.Context, object client.Object, finalizer, field, expected string) error {
	index := slices.Index(object.GetFinalizers(), finalizer)
	if index < 0 {
		return nil
	}
	action := fmt.Sprintf("removing the finalizer from %s/%s", object.GetNamespace(), object.GetName())

	_, isPod := object.(*corev1.Pod)
	if isPod || gvk.KindOf(object) == gvk.Pod.Kind {
		patch := fmt.Appendf(nil, `{"metadata":{%q:%q,"$deleteFromPrimitiveList/finalizers":[%q]}}`,
			field, expected, finalizer)
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName()}}
		return IgnoreChanged(w.Patch(ctx, pod, client.RawPatch(types.StrategicMergePatchType, patch)), action)
	}

	// A custom resource accepts no strategic merge patch, so the finalizer is removed by its index.
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/%s","value":%q},`+
		`{"op":"test","path":"/metadata/finalizers/%[3]d","value":%[4]q},`+
		`{"op":"remove","path":"/metadata/finalizers/%[3]d"}]`, field, expected, index, finalizer)
	return IgnoreChanged(w.Patch(ctx, Copy(object), client.RawPatch(types.JSONPatchType, patch)), action)
}

// EditMetadata changes the finalizers, labels and annotations of the resource under reconciliation in one write, or in
// none if edit changes nothing. Edit finalizers with controllerutil.AddFinalizer and controllerutil.RemoveFinalizer.
// The write fails with ErrStale if the resource has changed.
func (w *Writer) EditMetadata(ctx context.Context, edit func(*kinds.Object)) error {
	return w.editMetadata(ctx, w.resource, edit)
}

// EditReleasedMetadata is EditMetadata for the resource that a Releaser was given.
func (w *Writer) EditReleasedMetadata(ctx context.Context, object *kinds.Object, edit func(*kinds.Object)) error {
	return w.editMetadata(ctx, &Resource{Object: object, client: w.kind}, edit)
}

func (w *Writer) editMetadata(ctx context.Context, resource *Resource, edit func(*kinds.Object)) error {
	before := &kinds.Object{ObjectMeta: resource.Object.ObjectMeta}
	after := before.DeepCopy()
	edit(after)
	isUnchanged := slices.Equal(before.Finalizers, after.Finalizers) &&
		maps.Equal(before.Labels, after.Labels) && maps.Equal(before.Annotations, after.Annotations)
	if isUnchanged {
		return nil
	}
	// The optimistic lock makes a live read before this write unnecessary.
	err := w.kind.api.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	return resource.afterWrite(after, err)
}
