package framework

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	ctrlcontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"stoker.dev/stoker/internal/controller/events"
	"stoker.dev/stoker/internal/controller/queue"
	"stoker.dev/stoker/internal/kinds"
)

// DefaultTimeout limits a reconciliation, so that an admission webhook that hangs cannot keep a worker for ever.
const DefaultTimeout = 2 * time.Minute

const defaultCacheSyncTimeout = 2 * time.Minute

// Registration tells the operator how to reconcile one kind, or several kinds that share their caches.
type Registration struct {
	// Kinds are started and stopped together. They run while their CRDs, and those that they depend on, are Stoker's.
	Kinds []*kinds.Descriptor
	// OptionalKinds lists kinds of dependent whose CRDs may be missing, or which the operator may not watch.
	// Group.OptionalKinds holds those that are available, and the group is restarted when that changes.
	OptionalKinds []schema.GroupVersionKind
	// Setup adds the caches and controllers to a group. It is called again each time that the kinds are restarted.
	Setup func(ctx context.Context, group *Group) error
	// RemoveFinalizers removes Stoker's finalizers from all that belongs to one of the kinds, and returns how many
	// objects had one. It is nil if the kinds use no finalizer.
	RemoveFinalizers func(ctx context.Context, writer *Writer, kind *kinds.Type, scope FinalizerScope) (int, error)
}

// Controller is the reconciler of one kind, with what triggers it and how it runs.
type Controller struct {
	Client     *KindClient
	Reconciler Reconciler
	// Sources trigger reconciliations. They should include Client.WatchResources.
	Sources []source.Source
	// ReconcilesDeleted has a resource with a deletion timestamp go through the steps, as a kind with a finalizer needs.
	ReconcilesDeleted bool
	// Timeout limits one reconciliation. Zero means DefaultTimeout.
	Timeout time.Duration
	// MaxWaiting is how many reconciliations can wait inside Resource.YieldWorkerWhile before other resources are delayed.
	// Each costs an idle goroutine.
	MaxWaiting int
	// AdaptsConcurrency runs fewer reconciliations at once while status writes show that the API server is busy.
	AdaptsConcurrency bool
}

// Group holds the caches and controllers of one Registration, from their setup until they stop.
// They are not added to the manager, because a manager cannot stop a controller when its CRD goes.
type Group struct {
	Manager manager.Manager
	Config  *Config
	Events  *events.Recorder
	// OptionalKinds holds those of Registration.OptionalKinds that are installed, and that the operator may watch.
	OptionalKinds []schema.GroupVersionKind

	caches    []cache.Cache
	runnables []manager.Runnable
	cleanups  []func()
}

// AddController adds the controller of one kind.
func (g *Group) AddController(ctx context.Context, controller *Controller) error {
	return g.addController(controller.Client.name, ctrlcontroller.Options{
		Logger:                  logr.FromContextOrDiscard(ctx),
		Reconciler:              runner{controller},
		MaxConcurrentReconciles: g.Config.Workers + controller.MaxWaiting,
		ReconciliationTimeout:   cmp.Or(controller.Timeout, DefaultTimeout),
		NewQueue: func(string, workqueue.TypedRateLimiter[reconcile.Request]) queue.Interface {
			return controller.Client.Queue
		},
	}, controller.Sources...)
}

// AddHelperController adds a controller with one worker, which reconciles something other than a kind's resources.
// It logs only errors, unless the log level is raised.
func (g *Group) AddHelperController(
	ctx context.Context, name string, reconciler reconcile.Reconciler, sources ...source.Source,
) error {
	return g.addController(name, ctrlcontroller.Options{
		Logger:                logr.FromContextOrDiscard(ctx).V(1),
		Reconciler:            reconciler,
		ReconciliationTimeout: DefaultTimeout,
	}, sources...)
}

func (g *Group) addController(name string, options ctrlcontroller.Options, sources ...source.Source) error {
	options.CacheSyncTimeout = g.Config.CacheSyncTimeout
	options.RateLimiter = g.Config.Retries.rateLimiter()
	// The name is used again each time that the kind is restarted.
	options.SkipNameValidation = new(true)
	controller, err := ctrlcontroller.NewUnmanaged(name, options)
	if err != nil {
		return fmt.Errorf("creating the controller: %w", err)
	}
	for _, watched := range sources {
		if err := controller.Watch(watched); err != nil {
			return fmt.Errorf("watching %v: %w", watched, err)
		}
	}
	g.runnables = append(g.runnables, controller)
	return nil
}

// OnStop registers a function to call once the group's controllers have stopped, or its setup has failed.
func (g *Group) OnStop(cleanup func()) { g.cleanups = append(g.cleanups, cleanup) }

// Run sets the group up, and runs its caches and controllers until the context ends or one of them fails.
func (g *Group) Run(ctx context.Context, setup func(context.Context, *Group) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for _, cleanup := range g.cleanups {
			cleanup()
		}
	}()
	if err := setup(ctx, g); err != nil {
		return err
	}

	running, ctx := errgroup.WithContext(ctx)
	for _, objects := range g.caches {
		running.Go(func() error { return objects.Start(ctx) })
	}
	running.Go(func() error {
		// A controller waits only for its own sources, but may read every cache of the group.
		if err := g.waitForCaches(ctx); err != nil {
			return err
		}
		for _, runnable := range g.runnables {
			running.Go(func() error { return runnable.Start(ctx) })
		}
		return nil
	})
	if err := running.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (g *Group) waitForCaches(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(g.Config.CacheSyncTimeout, defaultCacheSyncTimeout))
	defer cancel()
	for _, objects := range g.caches {
		if !objects.WaitForCacheSync(ctx) {
			return fmt.Errorf("filling the caches within --cache-sync-timeout: %w", ctx.Err())
		}
	}
	return nil
}
