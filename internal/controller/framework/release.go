package framework

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
)

// Releaser is a Reconciler that has finalizers to remove, or state to drop, for a resource that it does not reconcile.
type Releaser interface {
	// Release is called in place of the steps. The writer does not confirm that the resource is current, so each
	// write needs a precondition of its own.
	Release(ctx context.Context, writer *Writer, resource Released) (requeueAfter time.Duration, err error)
}

// Released is a resource that the operator does not reconcile.
type Released struct {
	Key client.ObjectKey
	// Object is nil if the cache does not have the resource.
	Object *kinds.Object
	Reason ReleaseReason
	// Err is the error from Observe, if the reason is Ignored.
	Err error
}

// ReleaseReason says why a resource is not reconciled.
type ReleaseReason int

// The reasons for a release.
const (
	// Gone means that the cache does not have the resource, although its namespace is in scope.
	Gone ReleaseReason = iota
	// BeingDeleted means that the resource has a deletion timestamp, and Controller.ReconcilesDeleted is not set.
	BeingDeleted
	// OutOfScope means that the selectors leave the resource to another install, or to none.
	OutOfScope
	// Ignored means that Observe has returned ErrIgnored.
	Ignored
)

// Ignore logs why a resource cannot be reconciled, and returns the error that Observe should return.
func Ignore(ctx context.Context, reason error) error {
	log.FromContext(ctx).Info("Ignoring the resource", "because", reason.Error())
	return fmt.Errorf("%w: %w", ErrIgnored, reason)
}

func (r runner) release(ctx context.Context, resource Released) (requeueAfter time.Duration, err error) {
	writer := r.Client.UnconfirmedWriter()
	if releaser, ok := r.Reconciler.(Releaser); ok {
		requeueAfter, err = releaser.Release(ctx, writer, resource)
	}
	if resource.Reason == BeingDeleted {
		// The previous operator is no longer there to remove its finalizer. The garbage collector deletes its objects.
		err = errors.Join(err, writer.RemoveFinalizer(ctx, resource.Object, r.Client.Kind.PreviousOperator.Finalizer))
	}
	return requeueAfter, err
}

// FinalizerScope selects the objects from which Stoker's finalizers are removed in bulk, as before an uninstall.
type FinalizerScope struct {
	// Namespaces is empty for all namespaces but those in Except.
	Namespaces, Except []string
	// Instance is the name of the install that added the finalizers, or empty for any install.
	Instance string
	// SkipForbidden skips a listed namespace in which the caller has no Role, as after that namespace is deleted.
	SkipForbidden bool
}

// Includes reports whether an object has the finalizer, and is in the scope.
func (s *FinalizerScope) Includes(object client.Object, finalizer string) bool {
	isHolder := s.Instance == "" || s.Instance == object.GetAnnotations()[commonv1.AnnotationFinalizerOwner]
	return isHolder && controllerutil.ContainsFinalizer(object, finalizer) &&
		!slices.Contains(s.Except, object.GetNamespace())
}

// ForEach calls visit with the metadata of each object of a kind that has the finalizer, is in the scope and matches
// the selector. A kind whose CRD is not installed has no objects.
func (s *FinalizerScope) ForEach(
	ctx context.Context, reader client.Reader, kind schema.GroupVersionKind, selector labels.Selector, finalizer string,
	visit func(*metav1.PartialObjectMetadata) error,
) error {
	const pageSize = 500
	for _, namespace := range s.namespacesToList() {
		for continueToken := ""; ; {
			page := gvk.MetadataList(kind)
			err := reader.List(ctx, page, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector},
				client.Limit(pageSize), client.Continue(continueToken))
			isSkipped := s.SkipForbidden && namespace != metav1.NamespaceAll && apierrors.IsForbidden(err)
			if client.IgnoreNotFound(err) != nil && !isSkipped && !meta.IsNoMatchError(err) {
				return fmt.Errorf("listing the objects of the kind %s: %w", kind.Kind, err)
			}
			for i := range page.Items {
				object := &page.Items[i]
				object.TypeMeta = gvk.TypeMeta(kind)
				if !s.Includes(object, finalizer) {
					continue
				}
				if err := visit(object); err != nil {
					return err
				}
			}
			continueToken = page.Continue
			if continueToken == "" {
				break
			}
		}
	}
	return nil
}

func (s *FinalizerScope) namespacesToList() []string {
	if len(s.Namespaces) == 0 {
		return []string{metav1.NamespaceAll}
	}
	return slices.DeleteFunc(slices.Clone(s.Namespaces), func(namespace string) bool {
		return slices.Contains(s.Except, namespace)
	})
}
