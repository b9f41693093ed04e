package controller

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/schedule"
)

// reconcileTimeout keeps a hung admission webhook from holding a worker for ever.
const reconcileTimeout = 2 * time.Minute

// Retries paces the passes that follow an error. By default one job's failures slow down nobody else.
type Retries struct {
	// PerSecond and Burst limit those of all jobs of a kind together, unless PerSecond is zero.
	PerSecond, Burst int
	// LongestWait caps each wait, unless it is zero.
	LongestWait time.Duration
}

func (r Retries) limiter() workqueue.TypedRateLimiter[reconcile.Request] {
	limiter := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, time.Minute)
	if r.PerSecond > 0 {
		bucket := &workqueue.TypedBucketRateLimiter[reconcile.Request]{Limiter: rate.NewLimiter(rate.Limit(r.PerSecond), max(r.Burst, 1))}
		limiter = workqueue.NewTypedMaxOfRateLimiter(limiter, bucket)
	}
	if r.LongestWait > 0 {
		limiter = workqueue.NewTypedWithMaxWaitRateLimiter(limiter, r.LongestWait)
	}
	return limiter
}

// serveSpark runs the caches and the workers of one kind until the context ends.
func serveSpark(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, options Options) error {
	var labelled []client.Object
	for _, dependent := range options.dependentKinds() {
		labelled = append(labelled, dependent.metadata())
	}
	r, lanes := &reconciler{throttle: newThrottle(options.Workers, clock.RealClock{})}, newFairQueue()
	var errs [4]error
	var legacy cache.Cache
	r.site, errs[0] = newSite(ctx, mgr, kind, options, labelled)
	legacy, errs[1] = newLegacyCache(ctx, mgr, kind, &options)
	r.core, errs[2] = corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	r.schedules, errs[3] = newClient(mgr, schedule.Kind)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	r.trials.lifetime, r.workloads.lifetime = askAgain, askAgain
	defer options.Jobs.Forget(kind, nil)

	var requests sync.WaitGroup
	defer requests.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.flights.places, r.flights.byJob = make(chan struct{}, options.Workers), map[client.ObjectKey]*flight{}
	r.flights.start = func(request func(context.Context)) { requests.Go(func() { request(ctx) }) }
	r.flights.landed = func(job client.ObjectKey) { r.throttle.Add(reconcile.Request{NamespacedName: job}) }
	return r.serve(ctx, r, r.throttle.over(lanes.workQueue), r.sources(lanes, legacy), legacy)
}

// serveSchedules does the same for ScheduledSparkApplications.
func serveSchedules(ctx context.Context, mgr manager.Manager, options Options) error {
	s, lanes := &scheduler{}, newFairQueue()
	var errs [3]error
	s.site, errs[0] = newSite(ctx, mgr, schedule.Kind, options, nil)
	s.jobs, errs[1] = newClient(mgr, kubeflow.SparkApplication)
	s.runs, errs[2] = newRunCache(ctx, mgr, &options)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	sources := append(s.changes(lanes, always[*dialect.Object](prompt)), source.Kind(s.runs, &dialect.Object{}, enqueue(lanes, scheduleOf, runHaste)))
	return s.serve(ctx, s, lanes.workQueue, sources, s.runs)
}

// serveFleet does the same for a kind that stands for StatefulSets.
func serveFleet(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, options Options) (err error) {
	k, lanes := &keeper{kinds: builtins(kind.Makes)}, newFairQueue()
	if options.Settings.Accounts.Generate {
		k.kinds = append(k.kinds, accountKind)
	}
	labelled := []client.Object{&corev1.Pod{}, &appsv1.StatefulSet{}}
	for _, dependent := range k.kinds {
		labelled = append(labelled, dependent.metadata())
	}
	if k.site, err = newSite(ctx, mgr, kind, options, labelled); err != nil {
		return err
	}
	sources := k.changes(lanes, jobHaste)
	for _, object := range labelled {
		sources = append(sources, source.Kind(k.cache, object, enqueue(lanes, labelledJob, always[client.Object](batched))))
	}
	return k.serve(ctx, k, lanes.workQueue, sources)
}

func scheduleOf(run client.Object) string { return run.GetLabels()[v1beta2.LabelSchedule] }

// serve runs the site's cache and any others, and the workers that the sources feed.
func (s *site) serve(ctx context.Context, r reconcile.Reconciler, makeQueue queueMaker, sources []source.SyncingSource, others ...cache.Cache) error {
	name := s.kind.Label()
	if s.options.ShortNames && s.kind.API == kubeflow.API {
		name = strings.ToLower(s.kind.Kind)
	}
	workers, err := controller.NewUnmanaged(name, controller.Options{
		Reconciler:              r,
		MaxConcurrentReconciles: s.options.Workers,
		ReconciliationTimeout:   reconcileTimeout,
		CacheSyncTimeout:        s.options.CacheSyncTimeout,
		Logger:                  logr.FromContextOrDiscard(ctx),
		RateLimiter:             s.options.Retries.limiter(),
		NewQueue:                makeQueue,
		// A kind is served anew each time that its CRD comes back.
		SkipNameValidation: new(true),
	})
	if err != nil {
		return fmt.Errorf("creating the controller: %w", err)
	}
	for _, from := range sources {
		if err := workers.Watch(from); err != nil {
			return fmt.Errorf("watching %v: %w", from, err)
		}
	}

	group, ctx := errgroup.WithContext(ctx)
	for _, cached := range append(others, s.cache) {
		group.Go(func() error { return cached.Start(ctx) })
	}
	group.Go(func() error { return workers.Start(ctx) })
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// resultOf has a pass that was stale repeated soon, and any other when it has asked for.
func resultOf(wake time.Duration, err error) (reconcile.Result, error) {
	switch {
	case errors.Is(err, errStale):
		return reconcile.Result{RequeueAfter: staleRetry}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: wake}, nil
}
