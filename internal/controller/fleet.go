package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/lifecycle"
)

// keeper reconciles the resources of one kind that stands for StatefulSets.
type keeper struct {
	*site
	// kinds holds what else they have.
	kinds []builtin
}

// keeperPass is one look at one of them.
type keeperPass struct {
	*keeper
	object     *dialect.Object
	resource   dialect.Fleet
	stored     commonv1.ServerStatus
	plan       *fleet.Plan
	dependents []*metav1.PartialObjectMetadata
	facts      fleet.Facts
}

// referentRecheck is how soon a change to a connection or a bucket is noticed. Those are not watched.
const referentRecheck = 30 * time.Second

// Reconcile implements reconcile.Reconciler.
func (k *keeper) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	object, err := k.newest(ctx, request.NamespacedName)
	if object == nil || object.DeletionTimestamp != nil {
		return reconcile.Result{}, errors.Join(err, k.letGo(ctx, object))
	}
	if covered, err := k.options.Scope.covers(ctx, k.cache, object); !covered {
		return reconcile.Result{}, err
	}
	p := &keeperPass{keeper: k, object: object, resource: k.kind.OpenFleet(&k.options.Settings, object)}
	if p.stored, err = p.resource.Stored(); err != nil {
		log.FromContext(ctx).Info("Leaving it alone", "because", err.Error())
		return reconcile.Result{}, nil
	}
	return resultOf(p.run(ctx))
}

// run acts before it stores: all that it does can be done again, and the status only tells of it.
func (p *keeperPass) run(ctx context.Context) (time.Duration, error) {
	library := p.library(ctx, p.object.Namespace, p.stored.ObservedGeneration != p.object.Generation)
	p.plan = p.kind.PlanFleet(&p.options.Settings, p.object, p.resource, library)
	if err := p.observe(ctx); err != nil {
		return 0, err
	}
	switch p.facts.Refusal = p.act(ctx); {
	case errors.Is(p.facts.Refusal, errStale), apierrors.IsConflict(p.facts.Refusal):
		return 0, errStale
	case p.facts.Refusal != nil:
		log.FromContext(ctx).Info("Cannot write an object", "because", p.facts.Refusal.Error())
	}
	status, wake := fleet.Judge(p.plan, &p.facts, p.stored, p.object.Generation)
	if p.plan.Refers {
		wake = cmp.Or(wake, referentRecheck)
	}
	if err := p.store(ctx, status); err != nil {
		return 0, err
	}
	if p.facts.Refusal != nil {
		if reason, _ := lifecycle.Classify(p.facts.Refusal); reason == lifecycle.ReasonAPIUnavailable {
			return 0, p.facts.Refusal
		}
	}
	return wake, nil
}

func (p *keeperPass) observe(ctx context.Context) (err error) {
	var (
		sets appsv1.StatefulSetList
		pods corev1.PodList
	)
	for _, list := range []client.ObjectList{&sets, &pods} {
		if err := p.cache.List(ctx, list, client.InNamespace(p.object.Namespace), client.MatchingFields{jobIndex: p.object.Name}); err != nil {
			return fmt.Errorf("reading from the cache: %w", err)
		}
	}
	if p.dependents, err = p.owned(ctx, p.object, p.kinds); err != nil {
		return err
	}
	for i := range sets.Items {
		if set := &sets.Items[i]; metav1.IsControlledBy(set, p.object) {
			p.facts.Sets = append(p.facts.Sets, set)
			p.dependents = append(p.dependents, &metav1.PartialObjectMetadata{TypeMeta: setKind.typeMeta(""), ObjectMeta: set.ObjectMeta})
		}
	}
	for i := range pods.Items {
		p.facts.Pods = append(p.facts.Pods, &pods.Items[i])
	}
	now := p.options.Clock.Now()
	p.facts.Sighting = lifecycle.Sighting{Now: now, Warnings: p.kubeletWarnings(ctx, p.object.Namespace, p.facts.Pods, now)}
	return nil
}

// act stops at the first object that is refused, so no pod rolls onto a configuration that is not there.
func (p *keeperPass) act(ctx context.Context) error {
	if p.plan.Objects == nil && !p.plan.Suspend {
		return nil
	}
	outdated, surplus := p.plan.Changes(p.dependents)
	if len(outdated)+len(surplus) == 0 {
		return nil
	}
	// A stale spec would roll an edit back.
	if err := p.confirm(ctx, p.object); err != nil {
		return err
	}
	for _, object := range outdated {
		if err := p.writeLasting(ctx, p.object, object, p.plan); err != nil {
			return err
		}
	}
	var errs error
	for _, object := range surplus {
		errs = errors.Join(errs, remove(ctx, p.live, object))
	}
	return errs
}

func (p *keeperPass) store(ctx context.Context, status commonv1.ServerStatus) error {
	if equality.Semantic.DeepEqual(status, p.stored) {
		return nil
	}
	text, err := p.resource.Status(status, dialect.Moment{Now: p.facts.Sighting.Now, Stored: p.object.Status})
	if err != nil {
		return fmt.Errorf("encoding the status: %w", err)
	}
	if p.object, err = p.writeStatus(ctx, p.object, text); err != nil {
		return err
	}
	p.announce(p.object, dialect.FleetEvents(p.stored, status))
	return nil
}
