package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
)

// flinkKind reads and writes the resources of one of Flink's kinds.
type flinkKind struct {
	*site
	lanes *fairQueue
	queue workQueue
	// held holds the UID of each resource that this process has seen with its finalizer.
	held sync.Map
	// legacy caches what the Apache operator has made for deployments.
	legacy cache.Cache
}

func newFlinkKind(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, options Options, labelled ...client.Object) (*flinkKind, error) {
	s, err := newSite(ctx, mgr, kind, options, labelled)
	if err == nil && (kind == flink.SessionJob || kind == flink.Snapshot) {
		err = s.cache.IndexField(ctx, &dialect.Object{}, refersTo, func(o client.Object) []string { return []string{referenceOf(o)} })
	}
	if err != nil {
		return nil, err
	}
	lanes := newFairQueue()
	return &flinkKind{site: s, lanes: lanes, queue: lanes.workQueue(kind.Label(), options.Retries.limiter())}, nil
}

// reader returns the API server for a close look, and else the cache.
func (k *flinkKind) reader(closely bool) client.Reader {
	if closely {
		return k.live
	}
	return k.cache
}

// get returns nil for a resource that is not there.
func (k *flinkKind) get(ctx context.Context, key client.ObjectKey, closely bool) (*dialect.Object, error) {
	if !closely {
		return k.newest(ctx, key)
	}
	object := &dialect.Object{}
	if err := k.live.Get(ctx, key, object); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the %s %s: %w", k.kind.Kind, key.Name, err)
	}
	return object, nil
}

// take returns a resource to work on, or nil if there is nothing to do for it.
func (k *flinkKind) take(ctx context.Context, key client.ObjectKey) (object *dialect.Object, exists bool, err error) {
	if object, err = k.get(ctx, key, false); object == nil {
		k.held.Delete(key)
		return nil, false, err
	}
	covered, err := k.options.Scope.covers(ctx, k.cache, object)
	isLeftBehind := covered && object.DeletionTimestamp != nil && slices.Contains(object.Finalizers, k.kind.Predecessor.Finalizer)
	switch {
	case err != nil, (flink.IsCanary(object) || object.DeletionTimestamp != nil) && !holds(object) && !isLeftBehind:
		return nil, true, err
	case covered && !flink.IsCanary(object):
		return object, true, nil
	}
	// Another install may be serving it.
	if k.held.Delete(key); isLeftBehind || object.Annotations[commonv1.AnnotationHolder] == k.options.Instance {
		_, err = k.unhold(ctx, object)
	}
	return nil, true, err
}

func (k *flinkKind) referring(ctx context.Context, namespace, reference string) []dialect.Object {
	var list dialect.ObjectList
	if err := k.cache.List(ctx, &list, client.InNamespace(namespace), client.MatchingFields{refersTo: reference}); err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot list from the cache", "kind", k.kind.Kind)
	}
	return list.Items
}

func holds(object client.Object) bool {
	return slices.Contains(object.GetFinalizers(), commonv1.FinalizerState)
}

// hold adds the finalizer and some labels. A finalizer that someone has taken off stays off until there is work to do or
// another process starts: the hook that does so before an uninstall runs while the operator still does.
// A resource that is handed over gets its new holder at once, so that the old one leaves the finalizer on.
func (k *flinkKind) hold(ctx context.Context, object *dialect.Object, needed, isBusy bool, labels map[string]string) (*dialect.Object, error) {
	key := client.ObjectKeyFromObject(object)
	known, _ := k.held.Load(key)
	held, err := k.editMetadata(ctx, object, func(meta *metav1.ObjectMeta) {
		if needed && object.DeletionTimestamp == nil && (known != object.UID || isBusy && !holds(object)) {
			if !holds(object) {
				meta.Finalizers = append(meta.Finalizers, commonv1.FinalizerState)
			}
			metav1.SetMetaDataAnnotation(meta, commonv1.AnnotationHolder, k.options.Instance)
		}
		// A resource that is being deleted takes no new finalizer, so the old one stands in for it.
		if object.DeletionTimestamp == nil {
			meta.Finalizers = without(meta.Finalizers, k.kind.Predecessor.Finalizer)
		}
		for name, value := range labels {
			metav1.SetMetaDataLabel(meta, name, value)
		}
	})
	if err == nil && holds(held) {
		k.held.Store(key, object.UID)
	}
	return held, err
}

func (k *flinkKind) unhold(ctx context.Context, object *dialect.Object) (*dialect.Object, error) {
	return k.editMetadata(ctx, object, func(meta *metav1.ObjectMeta) {
		if meta.Finalizers = without(meta.Finalizers, commonv1.FinalizerState); object.DeletionTimestamp != nil {
			meta.Finalizers = without(meta.Finalizers, k.kind.Predecessor.Finalizer)
		}
	})
}

func without(finalizers []string, one string) []string {
	return slices.DeleteFunc(slices.Clone(finalizers), func(name string) bool { return name == one })
}

func (k *flinkKind) editMetadata(ctx context.Context, object *dialect.Object, change func(*metav1.ObjectMeta)) (*dialect.Object, error) {
	before, after := &dialect.Object{ObjectMeta: object.ObjectMeta}, &dialect.Object{ObjectMeta: *object.ObjectMeta.DeepCopy()}
	change(&after.ObjectMeta)
	if slices.Equal(before.Finalizers, after.Finalizers) && maps.Equal(before.Labels, after.Labels) && maps.Equal(before.Annotations, after.Annotations) {
		return object, nil
	}
	return after, k.wrote(after, k.live.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})))
}

// storeStatus fails if the resource has changed.
func storeStatus[T any](ctx context.Context, k *flinkKind, object *dialect.Object, status T) (*dialect.Object, error) {
	encoded, err := json.Marshal(status)
	if err != nil {
		return nil, fmt.Errorf("encoding the status: %w", err)
	}
	return k.writeStatus(ctx, object, encoded)
}
