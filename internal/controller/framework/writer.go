package framework

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Writer is the only way for a reconciler to change the cluster. Before its first write it confirms that the resource
// under reconciliation is current, and every write fails with ErrStale if the resource is not.
type Writer struct {
	reader client.Reader
	writer client.Client
	// kind is nil in a Writer from NewUnconfirmedWriter. resource is nil also in a Writer for a released resource.
	kind     *KindClient
	resource *Resource
}

// NewUnconfirmedWriter returns a Writer for work that belongs to no reconciliation, such as removing finalizers before
// an uninstall.
func NewUnconfirmedWriter(reader client.Reader, writer client.Client) *Writer {
	return &Writer{reader: reader, writer: writer}
}

// UnconfirmedWriter returns a Writer for work that concerns no resource of the kind, such as a helper controller's.
func (c *KindClient) UnconfirmedWriter() *Writer { return c.newWriter(nil) }

func (c *KindClient) newWriter(resource *Resource) *Writer {
	return &Writer{reader: c.api, writer: c.api, kind: c, resource: resource}
}

// ForKind returns a Writer with the same guarantee, for which a kinds.Object stands for a resource of another kind.
func (w *Writer) ForKind(other *LiveClient) *Writer {
	return &Writer{reader: other.api, writer: other.api, kind: w.kind, resource: w.resource}
}

// Live reads from the API server.
func (w *Writer) Live() client.Reader { return w.reader }

// Confirm fails with ErrStale unless the resource is current. Call it before an action that is not a write to the
// API server, such as a request to a JobManager.
func (w *Writer) Confirm(ctx context.Context) error {
	if w.resource == nil {
		return nil
	}
	return w.resource.Confirm(ctx)
}

// Create creates an object, and overwrites the argument with the stored object.
func (w *Writer) Create(ctx context.Context, object client.Object) error {
	if err := w.Confirm(ctx); err != nil {
		return err
	}
	return w.writer.Create(ctx, object)
}

// Update updates an object, and overwrites the argument with the stored object.
func (w *Writer) Update(ctx context.Context, object client.Object) error {
	if err := w.Confirm(ctx); err != nil {
		return err
	}
	return w.writer.Update(ctx, object)
}

// Patch patches an object, and overwrites the argument with the stored object.
func (w *Writer) Patch(ctx context.Context, object client.Object, patch client.Patch) error {
	if err := w.Confirm(ctx); err != nil {
		return err
	}
	return w.writer.Patch(ctx, object, patch)
}

// PatchIfUnchanged sends the difference between two versions of an object. It fails with a conflict if the stored
// object is no longer the version before.
func (w *Writer) PatchIfUnchanged(ctx context.Context, before, after client.Object) error {
	return w.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// PatchDependentStatus patches the status of an object other than the resource, such as a Kueue Workload.
func (w *Writer) PatchDependentStatus(ctx context.Context, object client.Object, patch client.Patch) error {
	if err := w.Confirm(ctx); err != nil {
		return err
	}
	return w.writer.Status().Patch(ctx, Copy(object), patch)
}

// Delete deletes that very object, and never a later object of the same name. An object that is gone is no error.
func (w *Writer) Delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	// The API server first marks a pod and then removes it. A request that is cut short in between leaves a pod that
	// waits for nothing, and only that pod needs a second request.
	isWaiting := ptr.Deref(object.GetDeletionGracePeriodSeconds(), 0) > 0 || len(object.GetFinalizers()) > 0
	if object.GetDeletionTimestamp() != nil && isWaiting {
		return nil
	}
	if err := w.Confirm(ctx); err != nil {
		return err
	}
	options = append([]client.DeleteOption{client.Preconditions{UID: new(object.GetUID())}}, options...)
	return IgnoreChanged(w.writer.Delete(ctx, Copy(object), options...), "deleting "+object.GetName())
}

// DeleteResource deletes the resource under reconciliation. It fails with ErrStale if the resource has changed.
func (w *Writer) DeleteResource(ctx context.Context) error {
	object := w.resource.Object
	err := w.writer.Delete(ctx, object.DeepCopy(),
		client.Preconditions{UID: &object.UID, ResourceVersion: &object.ResourceVersion},
		client.PropagationPolicy(metav1.DeletePropagationBackground))
	if apierrors.IsConflict(err) {
		return ErrStale
	}
	return IgnoreChanged(err, "deleting the "+w.kind.Kind.Kind)
}

// Adopt gives an ownerless object an owner, unless the object has changed. The confirmation of the resource matters
// here too: the objects of a resource that is being deleted may be ownerless on purpose.
func (w *Writer) Adopt(ctx context.Context, object client.Object, owner metav1.OwnerReference) error {
	change := metav1.ObjectMeta{
		ResourceVersion: object.GetResourceVersion(),
		OwnerReferences: []metav1.OwnerReference{owner},
	}
	err := w.Patch(ctx, Copy(object), MetadataPatch(types.MergePatchType, change))
	return IgnoreChanged(err, "adopting "+object.GetName())
}

// MetadataPatch returns a patch that sets the non-empty fields of an object's metadata.
// A UID or a resource version among those fields acts as a precondition.
func MetadataPatch(patchType types.PatchType, change metav1.ObjectMeta) client.Patch {
	encoded, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: change})
	utilruntime.Must(err)
	return client.RawPatch(patchType, encoded)
}

// SpecPatch returns a patch of an object's spec, given in JSON. The patch fails on a later object of the same name.
func SpecPatch(patchType types.PatchType, uid types.UID, spec string) client.Patch {
	return client.RawPatch(patchType, fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":%s}`, uid, spec))
}

// Copy protects a cached or planned object from a client, which overwrites its argument with the server's response.
func Copy[T client.Object](object T) T {
	copied, _ := object.DeepCopyObject().(T)
	return copied
}

// IgnoreChanged drops the error of a write to an object that has changed or gone, because the watch event for that
// change causes another reconciliation. It prefixes any other error with the action.
func IgnoreChanged(err error, action string) error {
	if client.IgnoreNotFound(err) == nil || apierrors.IsConflict(err) {
		return nil
	}
	return fmt.Errorf("%s: %w", action, err)
}
