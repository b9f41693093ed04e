package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/bluegreen"
	"stoker.dev/stoker/internal/lifecycle"
)

// switcher serves FlinkBlueGreenDeployments. It reads their children from the API server, and watches them only to be woken.
type switcher struct {
	*flinkKind
	deployments *flinkKind
	snapshots   client.Client
	// refusals holds why the last write for a resource has not worked.
	refusals sync.Map
}

// serveBlueGreen runs the caches and the workers until the context ends.
func serveBlueGreen(ctx context.Context, mgr manager.Manager, options Options) error {
	s := &switcher{deployments: &flinkKind{site: &site{kind: flink.Deployment}}}
	coloured, _ := labels.Parse(v1beta1.LabelColour)
	var errs [3]error
	s.flinkKind, errs[0] = newFlinkKind(ctx, mgr, flink.BlueGreen, options, ingressKind.metadata())
	s.deployments.live, errs[1] = newClient(mgr, flink.Deployment)
	s.snapshots, errs[2] = newClient(mgr, flink.Snapshot)
	child := builtin(flink.Deployment.GroupVersionKind).metadata()
	children, err := indexedCache(ctx, mgr, flink.Deployment, options.Scope, cache.Options{DefaultLabelSelector: coloured, DefaultTransform: trim}, nil)
	if err := errors.Join(append(errs[:], err)...); err != nil {
		return err
	}
	sources := append(s.changes(s.lanes, jobHaste),
		source.Kind(s.cache, ingressKind.metadata(), enqueue(s.lanes, labelledJob, always[*metav1.PartialObjectMetadata](prompt))),
		source.Kind(children, child, enqueue(s.lanes, parentOf, always[*metav1.PartialObjectMetadata](prompt))))

	defer s.queue.ShutDown()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.cache.Start(ctx) })
	group.Go(func() error { return children.Start(ctx) })
	group.Go(func() error {
		if err := startSources(ctx, map[*flinkKind][]source.SyncingSource{s.flinkKind: sources}); err != nil {
			return err
		}
		logr.FromContextOrDiscard(ctx).Info("Starting the workers of blue/green")
		newCrew(options.Workers).work(ctx, s.queue, s.pass)
		return nil
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// parentOf goes by any owner of that kind, since not every operator calls itself the controller.
func parentOf(child client.Object) string {
	for _, owner := range child.GetOwnerReferences() {
		if owner.Kind == flink.BlueGreen.Kind {
			return owner.Name
		}
	}
	return ""
}

func (s *switcher) pass(ctx context.Context, key client.ObjectKey) (time.Duration, error) {
	object, _, err := s.take(ctx, key)
	if object == nil || object.DeletionTimestamp != nil {
		s.refusals.Delete(key)
		return 0, err
	}
	in, err := s.observe(ctx, object)
	if err != nil {
		return 0, err
	}
	known, _ := s.refusals.Load(key)
	in.Refusal, _ = known.(bluegreen.Refusal)
	outcome := bluegreen.Decide(in)
	if err := s.store(ctx, &in, outcome); err != nil {
		return 0, err
	}
	if err = s.act(ctx, in.Object, &outcome.Actions); err == nil {
		s.refusals.Delete(key)
	} else if reason, remedy := lifecycle.Classify(err); reason != lifecycle.ReasonAPIUnavailable {
		// It is tried again at the usual pace, so that the deadline holds.
		s.refusals.Store(key, bluegreen.Refusal{Reason: reason, Message: lifecycle.Quote(err.Error(), in.Written.Template.Confidential) + "; " + remedy})
		return in.Written.Interval, nil
	}
	return outcome.Wake, err
}

func (s *switcher) observe(ctx context.Context, object *dialect.Object) (bluegreen.Input, error) {
	settings := &s.options.Settings
	in := bluegreen.Input{
		Object: object, Written: flink.ReadBlueGreen(settings, object, object.Spec),
		Children: map[v1beta1.Colour]*bluegreen.Child{}, Traces: map[v1beta1.Colour]string{},
	}
	// The schema admits no status that this would fail on.
	_ = json.Unmarshal(object.Status, &in.Status)
	if recorded := flink.RecordedSpec(in.Status.LastReconciledSpec); recorded != nil && in.Written.Invalid != "" {
		in.Recorded = flink.ReadBlueGreen(settings, object, recorded)
	}
	for _, pair := range []*flink.Pair{in.Written, in.Recorded} {
		if pair != nil {
			pair.Labels = fleet.Merged(pair.Labels, s.options.Scope.passedOn(object))
		}
	}
	for _, colour := range []v1beta1.Colour{v1beta1.Blue, v1beta1.Green} {
		key := client.ObjectKey{Namespace: object.Namespace, Name: colour.Of(object.Name)}
		child, err := s.deployments.get(ctx, key, true)
		if err != nil {
			return in, err
		} else if child != nil && isOwned(child, object) {
			if in.Children[colour] = bluegreen.ReadChild(settings, colour, child); child.DeletionTimestamp == nil {
				continue
			}
		}
		// The record of someone else's deployment is none of this resource's business.
		if trace, err := s.deployments.getTrace(ctx, key, true); err != nil {
			return in, err
		} else if trace != nil && (child == nil || child.DeletionTimestamp != nil) {
			in.Traces[colour] = trace.Annotations[commonv1.AnnotationRestorePoint]
		}
	}
	if name := in.Status.SavepointTriggerID; name != "" && in.Status.Lifecycle != nil {
		found := &dialect.Object{}
		if err := s.snapshots.Get(ctx, client.ObjectKey{Namespace: object.Namespace, Name: name}, found); client.IgnoreNotFound(err) != nil {
			return in, fmt.Errorf("reading the savepoint's resource: %w", err)
		} else if err == nil {
			typed, _ := readSnapshot(found)
			in.Snapshot = &typed.Status
		}
	}
	in.Now = s.options.Clock.Now()
	return in, nil
}

func (s *switcher) store(ctx context.Context, in *bluegreen.Input, outcome bluegreen.Outcome) (err error) {
	before, after := in.Status.Lifecycle, outcome.Status.Lifecycle
	if equality.Semantic.DeepEqual(in.Status, outcome.Status) {
		return nil
	}
	stored, err := storeStatus(ctx, s.flinkKind, in.Object, outcome.Status)
	if err != nil {
		return err
	}
	if in.Object, in.Status = stored, outcome.Status; before == nil || before.Phase != after.Phase || before.Reason != after.Reason {
		log.FromContext(ctx).Info("Switch moved on", "phase", after.Phase, "reason", after.Reason, "active", after.Active)
	}
	s.announce(stored, outcome.Events)
	return nil
}

func (s *switcher) act(ctx context.Context, parent *dialect.Object, a *bluegreen.Actions) error {
	var cached metav1.PartialObjectMetadata
	cached.TypeMeta = ingressKind.typeMeta("")
	hasIngress := s.cache.Get(ctx, client.ObjectKeyFromObject(parent), &cached) == nil && isOwned(&cached, parent)
	writesIngress := a.Ingress != nil && (!hasIngress || !fleet.IsCurrent(&cached, a.Ingress))
	dropsIngress := a.Ingress == nil && hasIngress && !a.KeepsIngress
	if !a.Writes() && !writesIngress && !dropsIngress {
		return nil
	}
	// A stale resource may show a switch that has long since ended.
	if err := s.confirm(ctx, parent); err != nil {
		return err
	}
	var aside error
	if cached.TypeMeta = ingressKind.typeMeta(""); writesIngress {
		aside = s.writeLasting(ctx, parent, a.Ingress, nil)
	} else if dropsIngress {
		aside = remove(ctx, s.live, &cached)
	}
	return errors.Join(aside, s.changeChildren(ctx, parent, a))
}

func (s *switcher) changeChildren(ctx context.Context, parent *dialect.Object, a *bluegreen.Actions) (err error) {
	children := s.deployments.live
	if a.Delete != nil {
		err = remove(ctx, children, a.Delete)
	}
	if a.Forget != "" {
		trace, readErr := s.deployments.getTrace(ctx, client.ObjectKey{Namespace: parent.Namespace, Name: a.Forget}, true)
		if err = errors.Join(err, readErr); trace != nil {
			err = errors.Join(err, remove(ctx, children, trace))
		}
	}
	if a.Snapshot != nil {
		err = errors.Join(err, s.createSnapshot(ctx, s.snapshots, parent, a.Snapshot))
	}
	if a.Create != nil {
		err = errors.Join(err, children.Create(ctx, a.Create))
	}
	for _, edit := range a.Edits {
		patchErr := children.Patch(ctx, edit.After, client.MergeFromWithOptions(edit.Before, client.MergeFromWithOptimisticLock{}))
		if apierrors.IsConflict(patchErr) || apierrors.IsNotFound(patchErr) {
			patchErr = errStale
		}
		err = errors.Join(err, patchErr)
	}
	return err
}
