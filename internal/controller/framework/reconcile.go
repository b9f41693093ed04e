// Package framework runs the reconciler of every kind, on controller-runtime, through the same steps:
//
//	get      the framework reads the resource from the cache
//	observe  Reconciler.Observe reads the facts; it has no Writer
//	decide   Reconciliation.Decide computes the next status and all actions; it has no context, and so does no I/O
//	prepare  Preparer.Prepare, if a kind has it, carries out the actions that the status reports or relies on
//	store    the framework writes the status, and nothing else
//	act      Reconciliation.Act carries out the actions, through a Writer
//
// Storing comes before acting, so every action follows from something durable and may be repeated after a crash.
// A Writer makes sure that the resource is current before its first write, so no action follows from a stale cache.
package framework

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"stoker.dev/stoker/internal/kinds"
)

// Reconciler is what a kind implements. It may also implement Releaser.
type Reconciler interface {
	// Observe reads the facts about a resource, and returns the reconciliation that holds those facts.
	// It returns an error that wraps ErrIgnored for a resource that is not Stoker's to reconcile.
	Observe(ctx context.Context, resource *Resource) (Reconciliation, error)
}

// Reconciliation is one run through the steps for one resource. It may also implement Preparer and Finisher.
type Reconciliation interface {
	// Decide computes the next status and the actions from the observed facts.
	Decide()
	// Status returns the status to store, or nil if the stored status is up to date.
	Status() (*StatusUpdate, error)
	// Act carries out the decided actions. It is called only once the status is stored.
	Act(ctx context.Context, writer *Writer) (Result, error)
}

// Preparer is a Reconciliation with actions that must come before the status is stored, because the status reports
// their results or relies on them. Each such action must be safe to repeat.
type Preparer interface {
	// Prepare is called between Decide and Status.
	Prepare(ctx context.Context, writer *Writer) error
}

// Finisher is a Reconciliation that updates metrics at its end.
type Finisher interface {
	// Finish is called last, also after an error.
	Finish()
}

// StatusUpdate is a status to store, and what follows once the status is stored.
type StatusUpdate struct {
	Status json.RawMessage
	// Events are recorded after the write, so that neither a conflict nor a restart duplicates an event.
	Events []kinds.Event
	// OnStored, if set, is called after the write. It is the place to log, to count, and to remember the new status.
	OnStored func(ctx context.Context)
}

// NewStatusUpdate encodes a status as JSON. It returns nil if the status equals the stored one.
func NewStatusUpdate[T any](stored, next T) (*StatusUpdate, error) {
	if equality.Semantic.DeepEqual(stored, next) {
		return nil, nil
	}
	encoded, err := json.Marshal(next)
	if err != nil {
		return nil, err
	}
	return &StatusUpdate{Status: encoded}, nil
}

// Result is what Act returns.
type Result struct {
	// RequeueAfter is when to reconcile again even if nothing changes. Zero means that the resource is settled.
	RequeueAfter time.Duration
	// StoreAgain says that the result of an action belongs in the status. The framework then calls Status once more
	// and stores what it returns, also if Act has returned an error.
	StoreAgain bool
}

// ErrStale ends a reconciliation that worked from an outdated object. The newer object is on its way to the cache,
// so the framework requeues shortly and logs nothing.
var ErrStale = errors.New("the resource has changed")

const staleRequeueDelay = 100 * time.Millisecond

// ErrIgnored is what Observe wraps, with the reason, to have the framework release a resource.
var ErrIgnored = errors.New("ignoring the resource")

// RequeueAfter is an error with which Observe ends a reconciliation that has to wait. The framework requeues the
// resource after that time, and logs nothing.
type RequeueAfter time.Duration

// Error implements error.
func (r RequeueAfter) Error() string { return "requeue after " + time.Duration(r).String() }

// runner implements reconcile.Reconciler for one Controller.
type runner struct{ *Controller }

// Reconcile implements reconcile.Reconciler.
func (r runner) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	requeueAfter, err := r.reconcile(ctx, request.NamespacedName)
	delay, mustWait := errors.AsType[RequeueAfter](err)
	switch {
	case mustWait:
		return reconcile.Result{RequeueAfter: time.Duration(delay)}, nil
	case errors.Is(err, ErrStale):
		return reconcile.Result{RequeueAfter: staleRequeueDelay}, nil
	case errors.Is(ctx.Err(), context.Canceled):
		// The kind is no longer served, so there is nothing to log or to retry.
		return reconcile.Result{}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: requeueAfter}, nil
}

func (r runner) reconcile(ctx context.Context, key client.ObjectKey) (requeueAfter time.Duration, err error) {
	object, err := r.Client.Get(ctx, key)
	if err != nil {
		return 0, err
	}
	isInScope, err := r.Client.IsInScope(ctx, key.Namespace, object)
	switch {
	case err != nil:
		return 0, err
	case !isInScope:
		return r.release(ctx, Released{Key: key, Object: object, Reason: OutOfScope})
	case object == nil:
		return r.release(ctx, Released{Key: key, Reason: Gone})
	case object.DeletionTimestamp != nil && !r.ReconcilesDeleted:
		return r.release(ctx, Released{Key: key, Object: object, Reason: BeingDeleted})
	}

	resource := &Resource{Object: object, client: r.Client}
	reconciliation, err := r.Reconciler.Observe(ctx, resource)
	if errors.Is(err, ErrIgnored) {
		return r.release(ctx, Released{Key: key, Object: object, Reason: Ignored, Err: err})
	}
	if err != nil {
		return 0, err
	}
	if finisher, ok := reconciliation.(Finisher); ok {
		defer finisher.Finish()
	}
	return r.decideStoreAndAct(ctx, resource, reconciliation)
}

func (r runner) decideStoreAndAct(
	ctx context.Context, resource *Resource, reconciliation Reconciliation,
) (requeueAfter time.Duration, err error) {
	reconciliation.Decide()

	writer := r.Client.newWriter(resource)
	if preparer, ok := reconciliation.(Preparer); ok {
		if err := preparer.Prepare(ctx, writer); err != nil {
			return 0, err
		}
	}
	if err := r.store(ctx, resource, reconciliation); err != nil {
		return 0, err
	}

	result, err := reconciliation.Act(ctx, writer)
	if result.StoreAgain {
		err = errors.Join(err, r.store(ctx, resource, reconciliation))
	}
	return result.RequeueAfter, err
}

// store is the one place where a status is written. The write fails with ErrStale if the resource has changed.
func (r runner) store(ctx context.Context, resource *Resource, reconciliation Reconciliation) error {
	if resource.isStale {
		return ErrStale
	}
	update, err := reconciliation.Status()
	if err != nil {
		return fmt.Errorf("encoding the status: %w", err)
	}
	if update == nil {
		return nil
	}

	start := time.Now()
	if err := resource.afterWrite(r.Client.writeStatus(ctx, resource.Object, update.Status)); err != nil {
		return err
	}
	if r.AdaptsConcurrency {
		r.Client.Queue.ObserveStatusWrite(time.Since(start))
	}
	if update.OnStored != nil {
		update.OnStored(ctx)
	}
	r.Client.RecordEvents(resource.Object, update.Events...)
	return nil
}
