package framework

import (
	"cmp"
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"stoker.dev/stoker/internal/controller/queue"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
)

// Priority says how soon a change to an object has its resource reconciled.
type Priority int

// The priorities.
const (
	// Batched waits for BatchDelay, so that the changes of many executors cause one status write. It then yields to a
	// burst of launches in the same namespace, so that a state which passes meanwhile costs no write at all.
	Batched Priority = iota
	// Immediate queues the resource at once.
	Immediate
	// Urgent goes before all Immediate requests, so that a burst of launches does not delay the report of a job's end.
	Urgent
	// Skipped is for a change that no decision depends on.
	Skipped
)

// BatchDelay is how long Batched changes are gathered.
const BatchDelay = time.Second

// PriorityFunc returns the priority of a change. before is nil for a new object, and after is nil for a deleted one.
type PriorityFunc[T client.Object] func(before, after T) Priority

// Always returns a PriorityFunc that gives every change the same priority.
func Always(priority Priority) PriorityFunc[client.Object] {
	return func(_, _ client.Object) Priority { return priority }
}

// BatchStatusChanges gives a resource's change the priority Batched unless its spec has changed or it is being deleted.
// A change of status is nearly always the operator's own write.
func BatchStatusChanges(before, after *kinds.Object) Priority {
	if before != nil && after != nil && before.UID == after.UID && before.Generation == after.Generation {
		return Batched
	}
	return Immediate
}

// WatchResources returns the sources that queue a resource of the client's kind when the resource changes, and when its
// namespace enters or leaves the scope.
func (c *KindClient) WatchResources(priorityOf PriorityFunc[*kinds.Object]) []source.Source {
	resources := Watch(c, c.Cache, &kinds.Object{}, metav1.Object.GetName, func(before, after *kinds.Object) Priority {
		// The next reconciliation would drop the written version too, but in a burst that is thousands of jobs away.
		c.ownWrites.forgetIfCached(cmp.Or(after, before))
		return priorityOf(before, after)
	})
	if c.Config.Scope.NamespaceSelector == nil {
		return []source.Source{resources}
	}
	return []source.Source{resources, c.WatchNamespaceWide(gvk.Namespace)}
}

// WatchDependents returns the sources that queue the resource whose name is in the job label of a changed object.
func (c *KindClient) WatchDependents(priority Priority, dependents ...client.Object) (sources []source.Source) {
	for _, dependent := range dependents {
		sources = append(sources, Watch(c, c.Cache, dependent, ownership.JobName, Always(priority)))
	}
	return sources
}

// WatchNamespaceWide returns a source that queues all resources of a namespace when an object of that kind appears in
// the namespace or disappears. The kind may be Namespace itself. Updates are ignored.
func (c *KindClient) WatchNamespaceWide(kind schema.GroupVersionKind) source.Source {
	type object = *metav1.PartialObjectMetadata
	allInNamespace := func(ctx context.Context, changed object) (requests []reconcile.Request) {
		namespace := cmp.Or(changed.Namespace, changed.Name)
		var list kinds.ObjectList
		if err := c.Cache.List(ctx, &list, client.InNamespace(namespace)); err != nil {
			log.FromContext(ctx).Error(err, "Cannot list the resources", "namespace", namespace)
		}
		for i := range list.Items {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&list.Items[i])})
		}
		return requests
	}
	ignoreUpdates := predicate.TypedFuncs[object]{UpdateFunc: func(event.TypedUpdateEvent[object]) bool { return false }}
	return source.Kind(c.Cache, gvk.Metadata(kind), handler.TypedEnqueueRequestsFromMapFunc(allInNamespace), ignoreUpdates)
}

// Watch returns a source that queues a resource of the client's kind for each change to an object in a cache.
// resourceName maps the object to the name of that resource, or to "" for none.
func Watch[T client.Object](
	c *KindClient, objects cache.Cache, watched T, resourceName func(metav1.Object) string, priorityOf PriorityFunc[T],
) source.Source {
	enqueue := func(object T, priority Priority) {
		key := client.ObjectKey{Namespace: object.GetNamespace(), Name: resourceName(object)}
		if key.Name == "" {
			return
		}
		switch request := (reconcile.Request{NamespacedName: key}); priority {
		case Batched:
			c.Queue.AddDeferred(request, BatchDelay)
		case Immediate:
			c.Queue.Add(request)
		case Urgent:
			c.Queue.AddUrgent(request)
		case Skipped:
		}
	}
	var none T
	return source.Kind(objects, watched, handler.TypedFuncs[T, reconcile.Request]{
		CreateFunc: func(_ context.Context, change event.TypedCreateEvent[T], _ queue.Interface) {
			enqueue(change.Object, priorityOf(none, change.Object))
		},
		UpdateFunc: func(_ context.Context, change event.TypedUpdateEvent[T], _ queue.Interface) {
			enqueue(change.ObjectNew, priorityOf(change.ObjectOld, change.ObjectNew))
			if resourceName(change.ObjectOld) != resourceName(change.ObjectNew) {
				enqueue(change.ObjectOld, Immediate)
			}
		},
		DeleteFunc: func(_ context.Context, change event.TypedDeleteEvent[T], _ queue.Interface) {
			enqueue(change.Object, priorityOf(change.Object, none))
		},
	})
}
