package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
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

// serve runs the cache and the workers of one kind until the context ends.
func serve(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, options Options) error {
	scheme := runtime.NewScheme()
	kind.AddToScheme(scheme)
	if err := clientgoscheme.AddToScheme(scheme); err != nil {
		return fmt.Errorf("building the scheme: %w", err)
	}
	live, err := client.New(mgr.GetConfig(), client.Options{
		Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(), FieldOwner: "stoker",
	})
	if err != nil {
		return fmt.Errorf("creating the client: %w", err)
	}
	cached, err := newCache(ctx, mgr, scheme, kind, &options)
	if err != nil {
		return err
	}
	core, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return fmt.Errorf("creating the client for logs: %w", err)
	}

	r := &reconciler{kind: kind, options: options, live: live, cache: cached, events: mgr.GetEventRecorder("stoker"), core: core}
	r.reviews.lifetime, r.warnings.lifetime, r.trials.lifetime = reviewLifetime, askAgain, askAgain
	lanes := newFairQueue()
	workers, err := controller.NewUnmanaged(kind.Label(), controller.Options{
		Reconciler:              r,
		MaxConcurrentReconciles: options.Workers,
		ReconciliationTimeout:   reconcileTimeout,
		Logger:                  logr.FromContextOrDiscard(ctx),
		// Per job, with no shared bucket: one job's failures slow down nobody else.
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, time.Minute),
		NewQueue:    lanes.workQueue,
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
