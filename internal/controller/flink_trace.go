package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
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

func traceName(kind *dialect.Kind, job string) string { return recordName("state", kind, job) }

func recordName(of string, kind *dialect.Kind, job string) string {
	return "stoker-" + of + "-" + strings.TrimPrefix(strings.ToLower(kind.Kind), "flink") + "-" + job
}

func (k *flinkKind) getTrace(ctx context.Context, job client.ObjectKey, closely bool) (*metav1.PartialObjectMetadata, error) {
	found := configMapKind.metadata()
	err := k.reader(closely).Get(ctx, client.ObjectKey{Namespace: job.Namespace, Name: traceName(k.kind, job.Name)}, found)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the record of the job's state: %w", err)
	}
	if found.TypeMeta = configMapKind.typeMeta(""); found.Labels[commonv1.LabelKind] != k.kind.Label() {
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
	return &upgrade.Trace{
		Path: notes[commonv1.AnnotationRestorePoint], Initials: notes[commonv1.AnnotationInitialPaths], SessionJob: notes[commonv1.AnnotationSessionJob],
		Reported: notes[commonv1.AnnotationReported] == "true", Deleted: deleted,
	}
}

// putTrace creates a job's trace, or replaces the one that was found.
func (k *flinkKind) putTrace(ctx context.Context, job client.ObjectKey, found *metav1.PartialObjectMetadata, trace *upgrade.Trace) (*corev1.ConfigMap, error) {
	notes := map[string]string{
		commonv1.AnnotationRestorePoint: trace.Path, commonv1.AnnotationInitialPaths: trace.Initials, commonv1.AnnotationSessionJob: trace.SessionJob,
		commonv1.AnnotationReported: strconv.FormatBool(trace.Reported), commonv1.AnnotationDeleted: "",
	}
	if !trace.Deleted.IsZero() {
		notes[commonv1.AnnotationDeleted] = trace.Deleted.UTC().Format(time.RFC3339)
	}
	record := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: job.Namespace, Name: traceName(k.kind, job.Name), Labels: map[string]string{commonv1.LabelKind: k.kind.Label()}, Annotations: notes,
	}}
	var err error
	if found == nil {
		err = k.live.Create(ctx, record)
	} else {
		// Under its version, so that a write that lands late cannot put an older path back.
		change := metav1.ObjectMeta{ResourceVersion: found.ResourceVersion, Annotations: notes}
		patch, _ := json.Marshal(map[string]metav1.ObjectMeta{"metadata": change}) //nolint:errchkjson // Text.
		err = k.live.Patch(ctx, record, client.RawPatch(types.MergePatchType, patch))
	}
	if apierrors.IsConflict(err) {
		return nil, errStale
	} else if err != nil {
		return nil, fmt.Errorf("recording the job's state: %w", err)
	}
	return record, nil
}

func (p *flinkPass) writeTrace(ctx context.Context, trace *upgrade.Trace) error {
	if trace == nil {
		return nil
	}
	record, err := p.putTrace(ctx, client.ObjectKeyFromObject(p.object), p.trace, trace)
	if err == nil {
		p.trace, p.Trace = &metav1.PartialObjectMetadata{ObjectMeta: record.ObjectMeta}, trace
	}
	return err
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
	if err == nil && p.Trace != nil && !p.Trace.Reported {
		reported := *p.Trace
		reported.Reported = true
		err = p.writeTrace(ctx, &reported)
	}
	if err != nil && !apierrors.IsForbidden(err) && now.Sub(p.Deleted) < p.Written.Options.Pace.CleanupTimeout {
		return err
	}
	_, err = p.unhold(ctx, p.object)
	return err
}

// expireTrace removes the trace of a resource that was deleted, once no other has followed it. The grace counts from
// when the resource is seen gone, since a finalizer may have held it for long after its farewell.
func (k *flinkKind) expireTrace(ctx context.Context, job client.ObjectKey) (time.Duration, error) {
	if covered, err := k.options.Scope.coversNamespace(ctx, k.cache, job.Namespace); !covered {
		return 0, err
	}
	found, err := k.getTrace(ctx, job, false)
	trace, now := traceOf(found), k.options.Clock.Now()
	if trace == nil || !trace.Reported {
		return 0, err
	}
	if left := trace.Deleted.Add(upgrade.TraceGrace).Sub(now); left > 0 {
		return left, nil
	}
	if successor, err := k.get(ctx, job, true); successor != nil || err != nil {
		return 0, err
	}
	if trace.Deleted.IsZero() {
		trace.Deleted = now
		_, err = k.putTrace(ctx, job, found, trace)
		return upgrade.TraceGrace, err
	}
	return 0, remove(ctx, k.live, found, client.Preconditions{UID: &found.UID, ResourceVersion: &found.ResourceVersion})
}
