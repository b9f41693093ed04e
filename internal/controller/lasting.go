package controller

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
)

// writeLasting brings an object that follows edits up to date. It does so in place where it can, so that addresses and
// pods stay. The plan is nil unless the object is a fleet's.
func (s *site) writeLasting(ctx context.Context, owner *dialect.Object, wanted client.Object, plan *fleet.Plan) error {
	kind := wanted.GetObjectKind().GroupVersionKind()
	empty, err := s.live.Scheme().New(kind)
	if err != nil {
		return err
	}
	stored, _ := empty.(client.Object)
	switch err := s.live.Get(ctx, client.ObjectKeyFromObject(wanted), stored); {
	case apierrors.IsNotFound(err):
		return s.live.Create(ctx, copyOf(wanted))
	case err != nil:
		return err
	case !isOwned(stored, owner) || stored.GetDeletionTimestamp() != nil:
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		return apierrors.NewAlreadyExists(resource.GroupResource(), wanted.GetName())
	case fleet.IsCurrent(stored, wanted):
		return nil
	case plan != nil && plan.KeepsLegacy && !isMarked(stored):
		fleet.Adopt(stored, wanted)
		return s.live.Update(ctx, stored)
	}
	return s.rewrite(ctx, stored, wanted, plan)
}

func (s *site) rewrite(ctx context.Context, stored, wanted client.Object, plan *fleet.Plan) error {
	// An operator that could change accounts could give any of them a cloud role.
	if _, isAccount := wanted.(*corev1.ServiceAccount); !isAccount {
		next := copyOf(wanted)
		fleet.Inherit(next, stored)
		if set, isSet := next.(*appsv1.StatefulSet); isSet && plan.Autoscaler(set.Name) != nil {
			old, _ := stored.(*appsv1.StatefulSet)
			fleet.KeepScale(set, old)
		}
		if err := s.live.Update(ctx, next); !apierrors.IsInvalid(err) {
			return err
		}
		// The edit may be of a field that cannot change. The old object goes only for a new one that is valid.
		if err := s.live.Create(ctx, copyOf(wanted), client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	if err := remove(ctx, s.live, stored); err != nil {
		return err
	}
	return s.live.Create(ctx, copyOf(wanted))
}
