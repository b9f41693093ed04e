package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
)

func kindOf(object client.Object) string { return object.GetObjectKind().GroupVersionKind().Kind }

func isOfAttempt(object client.Object, job *dialect.Object, attempt int32) bool {
	return metav1.IsControlledBy(object, job) && attemptLabel(object) == attempt && object.GetDeletionTimestamp() == nil
}

// create creates an object, or finds that this very attempt already has. It leaves the stored object in its argument.
func create(ctx context.Context, live client.Client, job *dialect.Object, object client.Object) error {
	kind, attempt, wanted := kindOf(object), attemptLabel(object), filesOf(object)
	err := live.Create(ctx, object)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	// Decoding merges into what is there, and our own marks must not pass for the stored object's.
	object.SetLabels(nil)
	object.SetOwnerReferences(nil)
	if configMap, is := object.(*corev1.ConfigMap); is {
		configMap.Data = nil
	}
	if getErr := live.Get(ctx, client.ObjectKeyFromObject(object), object); apierrors.IsNotFound(getErr) {
		// It has gone this very moment, and the next try will do.
		return err
	} else if getErr != nil {
		return fmt.Errorf("reading the %s %s: %w", kind, object.GetName(), getErr)
	}
	// Someone else's claim is mounted as it is. Spark would take it over, and delete it with the job.
	// So are the same files, unless they are another job's, whose cleanup would take them away.
	_, isClaim := object.(*corev1.PersistentVolumeClaim)
	isShared := isClaim || wanted != nil && maps.Equal(wanted, filesOf(object)) && !isMarked(object)
	if isOfAttempt(object, job, attempt) || isShared && !metav1.IsControlledBy(object, job) && object.GetDeletionTimestamp() == nil {
		return nil
	}
	return err
}

// filesOf returns those of a ConfigMap that a manifest has named, and that someone may therefore have made already.
// Stoker's own are immutable, or stamped.
func filesOf(object client.Object) map[string]string {
	if files, is := object.(*corev1.ConfigMap); is && files.Immutable == nil && files.Annotations[commonv1.AnnotationFingerprint] == "" {
		return files.Data
	}
	return nil
}

// isLegacy tells an object that a resource's former operator made. Not every operator calls itself its controller.
func isLegacy(object client.Object, owner *dialect.Object) bool {
	return isOwned(object, owner) && !isMarked(object)
}

func isOwned(object client.Object, owner *dialect.Object) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(r metav1.OwnerReference) bool { return r.UID == owner.UID })
}

// remove deletes that very object, and not a successor under its name.
func remove(ctx context.Context, live client.Writer, object client.Object, options ...client.DeleteOption) error {
	// The API server marks a pod and then removes it. A request that is cut short in between leaves one that waits for nothing.
	if object.GetDeletionTimestamp() != nil && (ptr.Deref(object.GetDeletionGracePeriodSeconds(), 0) > 0 || len(object.GetFinalizers()) > 0) {
		return nil
	}
	err := live.Delete(ctx, copyOf(object), append([]client.DeleteOption{client.Preconditions{UID: new(object.GetUID())}}, options...)...)
	if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("deleting %s: %w", object.GetName(), err)
	}
	return nil
}

// copyOf protects a cached object from the client, which writes the server's answer into its argument.
func copyOf(object client.Object) client.Object {
	copied, _ := object.DeepCopyObject().(client.Object)
	return copied
}
