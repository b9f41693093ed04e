package framework

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"stoker.dev/stoker/internal/kinds"
)

// Resource is the resource that is being reconciled, and what is known about whether that version is current.
type Resource struct {
	// Object is replaced after each write to the resource. It may be shared with the cache, and must not be changed.
	Object *kinds.Object

	client *KindClient
	// isCurrent is set once the API server has shown that it has this version, and isStale once it has shown otherwise.
	isCurrent, isStale bool
}

// Key returns the resource's namespace and name.
func (r *Resource) Key() client.ObjectKey { return client.ObjectKeyFromObject(r.Object) }

// Confirm fails with ErrStale unless the API server has this version of the resource. It makes a live read, unless an
// earlier read or write in this reconciliation has given the answer.
//
// A stale resource may show an attempt as still to be launched although its pod has long since run and gone, or an old
// spec that would roll an edit back. A Writer calls Confirm by itself.
func (r *Resource) Confirm(ctx context.Context) error {
	if !r.isCurrent && !r.isStale {
		live, err := r.client.GetLive(ctx, r.Key())
		if err != nil {
			return err
		}
		r.isCurrent = live != nil && live.ResourceVersion == r.Object.ResourceVersion
		r.isStale = !r.isCurrent
	}
	if r.isStale {
		return ErrStale
	}
	return nil
}

// YieldWorkerWhile lets other reconciliations run while this one waits for a server other than the API server.
// See Controller.MaxWaiting.
func (r *Resource) YieldWorkerWhile(waitForServer func()) {
	r.client.Queue.WithoutSlot(reconcile.Request{NamespacedName: r.Key()}, waitForServer)
}

// afterWrite takes the result of a write to the resource that had the resource version as its precondition.
func (r *Resource) afterWrite(written *kinds.Object, err error) error {
	switch {
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		r.isStale = true
		return ErrStale
	case err != nil:
		return fmt.Errorf("writing the %s: %w", r.client.Kind.Kind, err)
	}
	r.Object, r.isCurrent = written, true
	r.client.ownWrites.remember(written)
	return nil
}
