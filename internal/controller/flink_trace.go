package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/lifecycle"
)

// A trace is a ConfigMap with no owner, so that it outlives its resource. It is all in annotations, which the cache has.

func traceName(kind *dialect.Kind, job string) string {
	return "stoker-state-" + strings.TrimPrefix(strings.ToLower(kind.Kind), "flink") + "-" + job
}

func (k *flinkKind) getTrace(ctx context.Context, job client.ObjectKey, closely bool) (*metav1.PartialObjectMetadata, error) {
	found := configMapKind.metadata()
	err := k.reader(closely).Get(ctx, client.ObjectKey{Namespace: job.Namespace, Name: traceName(k.kind, job.Name)}, found)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the record of the job's state: %w", err)
	}
	if found.TypeMeta = configMapKind.typeMeta(""); err != nil || found.Labels[commonv1.LabelKind] != k.kind.Label() {
		return nil, nil
	}
	return found, nil
}

func traceOf(found *metav1.PartialObjectMetadata) *upgrade.Trace {
	if found == nil {
		return nil
	}
	notes := found.Annotations
	deleted, _ := time.Parse(time.RFC3339, notes[commonv1.AnnotationDeleted])
	return &upgrade.Trace{Path: notes[commonv1.AnnotationRestorePoint], Initial: notes[commonv1.AnnotationInitialPath], Deleted: deleted}
}

func (p *flinkPass) writeTrace(ctx context.Context, trace *upgrade.Trace) error {
	if trace == nil {
		return nil
	}
	notes := map[string]string{commonv1.AnnotationRestorePoint: trace.Path, commonv1.AnnotationInitialPath: trace.Initial, commonv1.AnnotationDeleted: ""}
	if !trace.Deleted.IsZero() {
		notes[commonv1.AnnotationDeleted] = trace.Deleted.UTC().Format(time.RFC3339)
	}
	record := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: p.object.Namespace, Name: traceName(p.kind, p.Name), Labels: map[string]string{commonv1.LabelKind: p.kind.Label()}, Annotations: notes,
	}}
	var err error
	if p.trace == nil {
		err = p.live.Create(ctx, record)
	} else {
		// Under its version, so that a write that lands late cannot put an older path back.
		patch, _ := json.Marshal(map[string]metav1.ObjectMeta{"metadata": {ResourceVersion: p.trace.ResourceVersion, Annotations: notes}}) //nolint:errchkjson // Text.
		err = p.live.Patch(ctx, record, client.RawPatch(types.MergePatchType, patch))
	}
	if apierrors.IsConflict(err) {
		return errStale
	} else if err != nil {
		return fmt.Errorf("recording the job's state: %w", err)
	}
	p.trace, p.Trace = &metav1.PartialObjectMetadata{ObjectMeta: record.ObjectMeta}, trace
	return nil
}

// bidFarewell reports where a deleted job's state is, and only then marks its trace for removal. Where no event can be
// created, as in a namespace that is being deleted, the resource goes and the trace stays.
func (p *flinkPass) bidFarewell(ctx context.Context, farewell string) error {
	log.FromContext(ctx).Info("Letting the deleted resource go", "because", farewell)
	now := p.options.Clock.Now()
	err := client.IgnoreAlreadyExists(p.live.Create(ctx, &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.object.Namespace, Name: fmt.Sprintf("%s.%s", p.Name, p.UID)},
		EventTime:  metav1.NewMicroTime(now), ReportingController: "stoker", ReportingInstance: "stoker", Action: "Delete", Type: corev1.EventTypeNormal,
		Reason: upgrade.EventCleanup, Note: lifecycle.Shorten(farewell, maxNote), Regarding: *p.reference(p.object),
	}))
	if err == nil && p.Trace != nil && p.Trace.Deleted.IsZero() {
		err = p.writeTrace(ctx, &upgrade.Trace{Path: p.Trace.Path, Initial: p.Trace.Initial, Deleted: now})
	}
	if err != nil && !apierrors.IsForbidden(err) && now.Sub(p.Deleted) < p.Written.Options.Pace.CleanupTimeout {
		return err
	}
	_, err = p.letGo(ctx, p.object)
	return err
}

// expireTrace removes the trace of a resource that was deleted, once no other has followed it.
func (k *flinkKind) expireTrace(ctx context.Context, job client.ObjectKey) (time.Duration, error) {
	found, err := k.getTrace(ctx, job, false)
	if found == nil || traceOf(found).Deleted.IsZero() {
		return 0, err
	}
	if left := traceOf(found).Deleted.Add(upgrade.TraceGrace).Sub(k.options.Clock.Now()); left > 0 {
		return left, nil
	}
	if successor, err := k.get(ctx, job, true); successor != nil || err != nil {
		return 0, err
	}
	return 0, remove(ctx, k.live, found, client.Preconditions{UID: &found.UID, ResourceVersion: &found.ResourceVersion})
}
