package flinkjob

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/events"
	"stoker.dev/stoker/internal/controller/flinkclient"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/lifecycle"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/status/messages"
)

// See package flinkclient for how the deletion guard and its probe work.

// observeGuard finds out whether the guard owns all the cluster's objects, and whether a deletion orphans them.
func (r *reconciliation) observeGuard(ctx context.Context, source flinkclient.Source) error {
	probe, err := flinkclient.GetConfigMap(ctx, r.kind.Reader(source), r.kind.Kind, flinkclient.ProbeKey(r.job.Key()))
	if err != nil {
		return err
	}
	hasGuard := r.cluster.Guard != nil
	r.cluster.hasProbe = probe != nil && ownership.IsOwnedBy(probe, r.job.UID)
	r.job.Cluster.IsGuarded = hasGuard && r.cluster.hasProbe && !slices.ContainsFunc(r.cluster.owned, r.needsGuard)

	if r.job.IsDeleted() {
		// The finalizer "orphan" is often gone before Stoker sees it.
		r.job.Cluster.IsOrphaned = slices.Contains(r.job.Object.Finalizers, metav1.FinalizerOrphanDependents) ||
			hasGuard && isOrphaned(probe) || !hasGuard && r.cluster.HasOwnerlessDeployment
	}
	return nil
}

func isOrphaned(probe *metav1.PartialObjectMetadata) bool {
	return probe != nil && len(probe.OwnerReferences) == 0
}

// needsGuard reports whether an object has yet to get the guard as an owner. An Ingress never does, because neither a
// savepoint nor a running job needs it.
func (r *reconciliation) needsGuard(object client.Object) bool {
	return gvk.KindOf(object) != gvk.Ingress.Kind && object.GetDeletionTimestamp() == nil &&
		!ownership.IsOwnedBy(object, r.cluster.Guard.UID)
}

func (r *reconciliation) guardReference() metav1.OwnerReference {
	guard := r.cluster.Guard
	return metav1.OwnerReference{APIVersion: "v1", Kind: gvk.ConfigMap.Kind, Name: guard.Name, UID: guard.UID}
}

// addDeletionGuard makes the guard an owner of each object that exists.
func (r *reconciliation) addDeletionGuard(ctx context.Context, writer *framework.Writer) (err error) {
	if err := r.createGuard(ctx, writer); err != nil {
		return fmt.Errorf("creating the deletion guard: %w", err)
	}
	// The garbage collector would delete an object whose only other owner is being deleted.
	if r.cluster.Guard.DeletionTimestamp != nil {
		return framework.ErrStale
	}
	for _, object := range r.cluster.owned {
		if r.needsGuard(object) {
			err = errors.Join(err, addOwner(ctx, writer, object, r.guardReference()))
		}
	}
	return err
}

// createGuard creates the probe and then the guard, unless they exist.
func (r *reconciliation) createGuard(ctx context.Context, writer *framework.Writer) error {
	key, kindLabel := r.job.Key(), r.kind.Kind.Label()
	if !r.cluster.hasProbe {
		owner := r.kind.ControllerReference(r.job.Object)
		// The probe belongs to no attempt.
		owner.Controller = nil
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
			Namespace:       key.Namespace,
			Name:            flinkclient.ProbeKey(key).Name,
			Labels:          map[string]string{commonv1.LabelKind: kindLabel},
			OwnerReferences: []metav1.OwnerReference{owner},
		}}
		if err := writer.Create(ctx, probe); err != nil {
			return err
		}
	}
	if r.cluster.Guard != nil {
		return nil
	}

	guard := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace:   key.Namespace,
		Name:        flinkclient.GuardKey(key).Name,
		Labels:      map[string]string{commonv1.LabelKind: kindLabel, commonv1.LabelJob: key.Name},
		Annotations: map[string]string{commonv1.AnnotationResourceUID: string(r.job.UID)},
	}}
	if err := writer.Create(ctx, guard); err != nil {
		return err
	}
	r.cluster.Guard = &metav1.PartialObjectMetadata{TypeMeta: gvk.TypeMeta(gvk.ConfigMap), ObjectMeta: guard.ObjectMeta}
	return nil
}

// deleteAbandonedGuard completes the deletion of a resource whose finalizer someone else has removed.
func (r *reconciler) deleteAbandonedGuard(ctx context.Context, writer *framework.Writer, job client.ObjectKey) error {
	kind, guardKey := r.kind.Kind, flinkclient.GuardKey(job)
	if cached, err := flinkclient.GetConfigMap(ctx, r.kind.Cache, kind, guardKey); cached == nil {
		return err
	}
	guard, err := flinkclient.GetConfigMap(ctx, r.kind.Live, kind, guardKey)
	if guard == nil {
		return err
	}
	resource, err := r.kind.GetLive(ctx, job)
	if err != nil || resource != nil && flinkclient.IsGuardOf(guard, resource) {
		return err
	}
	probe, err := flinkclient.GetConfigMap(ctx, r.kind.Live, kind, flinkclient.ProbeKey(job))
	if err != nil {
		return err
	}
	return flinkclient.DeleteGuard(ctx, writer, guard, isOrphaned(probe))
}

// finalize reports the deletion, and then deletes the guard and removes the finalizer. If the report is forbidden, as
// in a namespace that is being deleted, or keeps failing, the deletion goes on and counts as unreported.
func (r *reconciliation) finalize(ctx context.Context, writer *framework.Writer) error {
	log.FromContext(ctx).Info("Removing the finalizer of the deleted resource", "report", r.outcome.Actions.FinalReport)
	now := r.now()
	hasTimedOut := now.Sub(r.job.Deleted) >= r.job.Desired.Options.Install.CleanupTimeout
	if err := r.reportDeletion(ctx, writer, now); err != nil && !apierrors.IsForbidden(err) && !hasTimedOut {
		return err
	}
	if guard := r.cluster.Guard; guard != nil {
		if err := flinkclient.DeleteGuard(ctx, writer, guard, r.job.Cluster.IsOrphaned); err != nil {
			return err
		}
	}
	return r.kind.RemoveFinalizer(ctx, writer)
}

// reportDeletion creates the event that says where the job's state is, and then marks the state record as reported.
// The event bypasses the recorder, which may drop events.
func (r *reconciliation) reportDeletion(ctx context.Context, writer *framework.Writer, now time.Time) error {
	object := r.resource.Object
	err := writer.Create(ctx, &eventsv1.Event{
		ObjectMeta:          metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name + "." + string(object.UID)},
		EventTime:           metav1.NewMicroTime(now),
		ReportingController: "stoker",
		ReportingInstance:   "stoker",
		Action:              "Delete",
		Type:                corev1.EventTypeNormal,
		Reason:              lifecycle.EventCleanup,
		Note:                messages.Shorten(r.outcome.Actions.FinalReport, events.MaxNoteLength),
		Regarding:           *r.kind.Reference(object),
	})
	if client.IgnoreAlreadyExists(err) != nil {
		return err
	}

	record := r.job.StateRecord
	if record == nil || record.Reported || r.job.Cluster.IsOrphaned {
		return nil
	}
	reported := *record
	reported.Reported = true
	return r.writeStateRecord(ctx, writer, &reported)
}
