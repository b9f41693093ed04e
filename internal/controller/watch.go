package controller

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/schedule"
)

// haste is how soon a change has its job looked at.
type haste int

const (
	// batched gathers the changes of a second, so that a crowd of executors causes one status write.
	batched haste = iota
	prompt
	// urgent goes before launches, so that the end of a job is not kept waiting by a burst.
	urgent
	// idle is for a change that no decision depends on.
	idle

	batchDelay = time.Second
)

type (
	workQueue  = workqueue.TypedRateLimitingInterface[reconcile.Request]
	queueMaker = func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workQueue
)

// sources has every change to a job, or to an object labelled with it, queue that job.
func (r *reconciler) sources(lanes *fairQueue, legacy cache.Cache) []source.SyncingSource {
	sources := append(r.changes(lanes, jobHaste),
		r.podsOf(r.cache, &r.pods, lanes), r.podsOf(legacy, &r.legacyPods, lanes), comingsAndGoings(r.cache, quotaKind))
	for _, kind := range r.options.dependentKinds() {
		sources = append(sources, source.Kind(r.cache, kind.metadata(), enqueue(lanes, labelledJob, always[*metav1.PartialObjectMetadata](batched))))
	}
	return sources
}

// changes queues each resource of the site's kind that changes, or whose namespace enters or leaves the scope.
func (s *site) changes(lanes *fairQueue, hasteOf func(before, after *dialect.Object) haste) []source.SyncingSource {
	own := source.Kind(s.cache, &dialect.Object{}, enqueue(lanes, client.Object.GetName, func(before, after *dialect.Object) haste {
		// The next pass would forget it too, but in a burst that is thousands of jobs away.
		s.written.forget(cmp.Or(after, before))
		return hasteOf(before, after)
	}))
	if s.options.Scope.Selector == nil {
		return []source.SyncingSource{own}
	}
	return []source.SyncingSource{own, comingsAndGoings(s.cache, namespaceKind)}
}

// podsOf keeps a cache's roster. No worker starts before it has heard of every pod that there was.
func (r *reconciler) podsOf(cached cache.Cache, pods *roster, lanes *fairQueue) source.SyncingSource {
	return source.Kind(cached, client.Object(&corev1.Pod{}), enqueue(lanes, packedJob, func(before, after client.Object) haste {
		pod := asPacked(cmp.Or(after, before)).unpack()
		r.witness.see(pod)
		pods.replace(asPacked(before), asPacked(after))
		return podHaste(asPacked(before), pod, after == nil)
	}))
}

// comingsAndGoings queues all jobs of a namespace that is selected or gets a quota. Any other change to those does not matter.
func comingsAndGoings(cached cache.Cache, kind builtin) source.SyncingSource {
	itsJobs := handler.TypedEnqueueRequestsFromMapFunc(func(ctx context.Context, object *metav1.PartialObjectMetadata) []reconcile.Request {
		return jobsIn(ctx, cached, cmp.Or(object.Namespace, object.Name))
	})
	return source.Kind(cached, kind.metadata(), itsJobs, predicate.TypedFuncs[*metav1.PartialObjectMetadata]{
		UpdateFunc: func(event.TypedUpdateEvent[*metav1.PartialObjectMetadata]) bool { return false },
	})
}

func always[T client.Object](how haste) func(before, after T) haste {
	return func(_, _ T) haste { return how }
}

// enqueue calls hasteOf with a nil before for an object that is new, and a nil after for one that is gone.
func enqueue[T client.Object](lanes *fairQueue, jobOf func(client.Object) string, hasteOf func(before, after T) haste,
) handler.TypedEventHandler[T, reconcile.Request] {
	var none T
	add := func(queue workQueue, object T, how haste) {
		request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: jobOf(object)}}
		switch how {
		case batched:
			queue.AddAfter(request, batchDelay)
		case urgent:
			lanes.hurry(request)
			queue.Add(request)
		case prompt:
			queue.Add(request)
		case idle:
		}
	}
	return handler.TypedFuncs[T, reconcile.Request]{
		CreateFunc: func(_ context.Context, e event.TypedCreateEvent[T], queue workQueue) {
			add(queue, e.Object, hasteOf(none, e.Object))
		},
		UpdateFunc: func(_ context.Context, e event.TypedUpdateEvent[T], queue workQueue) {
			add(queue, e.ObjectNew, hasteOf(e.ObjectOld, e.ObjectNew))
		},
		DeleteFunc: func(_ context.Context, e event.TypedDeleteEvent[T], queue workQueue) {
			add(queue, e.Object, hasteOf(e.Object, none))
		},
	}
}

// jobHaste lets a change of status wait: it is nearly always the echo of our own write.
func jobHaste(before, after *dialect.Object) haste {
	if before != nil && after != nil && before.UID == after.UID && before.Generation == after.Generation {
		return batched
	}
	return prompt
}

// runHaste passes over the many changes of a run that leave its state the same.
func runHaste(before, after *dialect.Object) haste {
	if before != nil && after != nil && before.UID == after.UID && schedule.RunOf(before).State == schedule.RunOf(after).State {
		return idle
	}
	return prompt
}

// podHaste takes a nil before for a pod that is new to the cache, as all are after a restart.
func podHaste(before *packedPod, pod *corev1.Pod, isGone bool) haste {
	if !isDriver(pod) {
		return batched
	}
	switch driver := observeNow(pod); {
	case isGone, hasEnded(driver):
		// Drivers are kept after their end, and those of thousands of settled jobs must not go before an end that is news.
		if isHeld(pod) || before != nil && !hasEnded(observeNow(before.unpack())) {
			return urgent
		}
	case driver.State == lifecycle.DriverPending && !driver.Stopping && !driver.Gated:
		return batched
	}
	return prompt
}

func observeNow(pod *corev1.Pod) *lifecycle.Driver {
	return lifecycle.ObserveDriver(pod, lifecycle.Sighting{Now: time.Now()})
}

func hasEnded(driver *lifecycle.Driver) bool {
	return driver.State == lifecycle.DriverSucceeded || driver.State == lifecycle.DriverFailed
}
