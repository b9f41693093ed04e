package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"stoker.dev/stoker/internal/dialect"
)

// reconcileTimeout keeps a hung admission webhook from holding a worker for ever.
const reconcileTimeout = 2 * time.Minute

// perJobLimiter has no shared bucket: one job's failures slow down nobody else.
func perJobLimiter() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, time.Minute)
}

// serveSpark runs the cache and the workers of one kind until the context ends.
func serveSpark(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, options Options) error {
	labelled := []client.Object{&corev1.Pod{}}
	for _, dependent := range options.dependentKinds() {
		labelled = append(labelled, dependent.metadata())
	}
	s, err := newSite(ctx, mgr, kind, options, labelled)
	if err != nil {
		return err
	}
	core, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return fmt.Errorf("creating the client for logs: %w", err)
	}

	r, cached := &reconciler{site: s, core: core}, s.cache
	r.trials.lifetime = askAgain
	lanes := newFairQueue()
	workers, err := controller.NewUnmanaged(kind.Label(), controller.Options{
		Reconciler:              r,
		MaxConcurrentReconciles: options.Workers,
		ReconciliationTimeout:   reconcileTimeout,
		Logger:                  logr.FromContextOrDiscard(ctx),
		RateLimiter:             perJobLimiter(),
		NewQueue:                lanes.workQueue,
		// A kind is served anew each time that its CRD comes back.
		SkipNameValidation: new(true),
	})
	if err != nil {
		return fmt.Errorf("creating the controller: %w", err)
	}
	if err := watch(workers, cached, lanes, &options); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return cached.Start(ctx) })
	group.Go(func() error { return workers.Start(ctx) })
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
