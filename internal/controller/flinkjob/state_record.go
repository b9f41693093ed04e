package flinkjob

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/flinkclient"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/staterecord"
)

// writeStateRecord stores the job's state record, unless record is nil.
func (r *reconciliation) writeStateRecord(
	ctx context.Context, writer *framework.Writer, record *staterecord.Record,
) error {
	if record == nil {
		return nil
	}
	configMap, err := r.putStateRecord(ctx, writer, r.resource.Key(), r.stateRecord, record)
	if err != nil {
		return err
	}
	r.stateRecord = &metav1.PartialObjectMetadata{ObjectMeta: configMap.ObjectMeta}
	r.job.StateRecord = record
	return nil
}

// putStateRecord creates a job's state record if stored is nil, and otherwise replaces exactly that version, so that
// a delayed write cannot put an older path back.
func (r *reconciler) putStateRecord(
	ctx context.Context, writer *framework.Writer, job client.ObjectKey,
	stored *metav1.PartialObjectMetadata, record *staterecord.Record,
) (*corev1.ConfigMap, error) {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace:   job.Namespace,
		Name:        staterecord.ConfigMapName(r.kind.Kind, job.Name),
		Labels:      map[string]string{commonv1.LabelKind: r.kind.Kind.Label()},
		Annotations: record.Annotations(),
	}}
	var err error
	if stored == nil {
		err = writer.Create(ctx, configMap)
	} else {
		change := metav1.ObjectMeta{ResourceVersion: stored.ResourceVersion, Annotations: configMap.Annotations}
		err = writer.Patch(ctx, configMap, framework.MetadataPatch(types.MergePatchType, change))
	}

	switch {
	case apierrors.IsConflict(err):
		return nil, framework.ErrStale
	case err != nil:
		return nil, fmt.Errorf("recording the job's state: %w", err)
	}
	return configMap, nil
}

// expireStateRecord carries out staterecord.DecideCleanup for a resource that is gone.
func (r *reconciler) expireStateRecord(
	ctx context.Context, writer *framework.Writer, job client.ObjectKey,
) (requeueAfter time.Duration, err error) {
	record, stored, err := flinkclient.GetStateRecord(ctx, r.kind.Cache, r.kind.Kind, job)
	if err != nil {
		return 0, err
	}
	cleanup := staterecord.DecideCleanup(record, r.now())
	if cleanup.Update == nil && !cleanup.Delete {
		return cleanup.RequeueAfter, nil
	}

	if recreated, err := r.kind.GetLive(ctx, job); recreated != nil || err != nil {
		return 0, err
	}
	if cleanup.Delete {
		return 0, writer.Delete(ctx, stored, client.Preconditions{UID: &stored.UID, ResourceVersion: &stored.ResourceVersion})
	}
	_, err = r.putStateRecord(ctx, writer, job, stored, cleanup.Update)
	return cleanup.RequeueAfter, err
}
