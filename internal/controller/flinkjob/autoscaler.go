package flinkjob

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/flink/scaling"
	"stoker.dev/stoker/internal/kube/gvk"
)

// historyFile is the key of the autoscaler's samples in their ConfigMap.
const historyFile = "history.json.gz"

// observeScaling returns what the autoscaler or a rescale in place needs to know, or nil if neither applies.
// An error is part of the result, because a JobManager that serves no metrics has still responded.
func (r *reconciliation) observeScaling(ctx context.Context, job *restapi.JobSummary) *scaling.Observation {
	plan, observed := r.job.Effective(), &scaling.Observation{}
	var err error
	switch {
	case r.job.EditedParallelism() != nil:
		r.resource.YieldWorkerWhile(func() { observed.Requested, err = r.jobManager.RequestedParallelism(ctx, job.ID) })
		if err != nil {
			observed.Requested = nil
		}
	case plan.Options.Autoscaler.Enabled && job.State == v1beta1.FlinkRunning:
		now := r.now()
		history, historyErr := r.historyIfSampleIsDue(ctx, now, plan.Options.Autoscaler.SampleInterval)
		if historyErr != nil {
			return &scaling.Observation{Error: historyErr.Error()}
		}
		r.resource.YieldWorkerWhile(func() { err = r.pollAutoscaler(ctx, job.ID, history, now, observed) })
	default:
		return nil
	}
	if err != nil {
		observed.Error = diagnose.RootCause(err.Error(), plan.Confidential)
	}
	return observed
}

// pollAutoscaler reads the job's graph, and takes a sample unless history is nil.
func (r *reconciliation) pollAutoscaler(
	ctx context.Context, jobID string, history *autoscaler.History, now time.Time, observed *scaling.Observation,
) error {
	options := &r.job.Effective().Options
	graph, counters, err := r.jobManager.Graph(ctx, jobID)
	if err == nil && options.ScalesInPlace && r.job.Deployed().CanRescaleInPlace {
		observed.Requested, err = r.jobManager.RequestedParallelism(ctx, jobID)
	}
	if err != nil {
		return err
	}
	observed.Graph = graph
	if history == nil {
		return nil
	}

	sample, err := r.jobManager.Sample(ctx, jobID, graph, counters, &options.Autoscaler)
	if err != nil {
		return err
	}
	sample.Time = now
	observed.Sample = &sample
	observed.History = *history
	return nil
}

// historyIfSampleIsDue returns the stored samples if another is due, and otherwise nil.
// It makes a live read only once the cache says that a sample is due.
func (r *reconciliation) historyIfSampleIsDue(
	ctx context.Context, now time.Time, period time.Duration,
) (*autoscaler.History, error) {
	if cached := r.cachedHistory(ctx); cached != nil {
		lastSample, _ := time.Parse(time.RFC3339Nano, cached.Annotations[commonv1.AnnotationLastSampleTime])
		if !scaling.IsSampleDue(lastSample, now, period) {
			return nil, nil
		}
	}

	stored := &corev1.ConfigMap{}
	switch err := r.kind.Live.Get(ctx, r.historyKey(), stored); {
	case apierrors.IsNotFound(err):
		// If the ConfigMap were refused only after the status is stored, the status would never show that refusal.
		return &autoscaler.History{}, r.kind.DryRunCreate(ctx, r.newHistoryConfigMap())
	case err != nil:
		return nil, err
	}
	r.hasAutoscalerHistory = true
	if !metav1.IsControlledBy(stored, r.job.Object) {
		return nil, fmt.Errorf("the ConfigMap %s, which is to hold them, belongs to something else", stored.Name)
	}
	history := autoscaler.DecodeHistory(stored.BinaryData[historyFile])
	if !scaling.IsSampleDue(history.LastPolled, now, period) {
		return nil, nil
	}
	return &history, nil
}

func (r *reconciliation) historyKey() client.ObjectKey {
	shortKind := strings.TrimPrefix(strings.ToLower(r.kind.Kind.Kind), "flink")
	return r.keyOf("stoker-autoscaler-" + shortKind + "-" + r.job.Name)
}

// newHistoryConfigMap returns an empty ConfigMap for the samples. It has no job label, so it belongs to no attempt.
func (r *reconciliation) newHistoryConfigMap() *corev1.ConfigMap {
	key, owner := r.historyKey(), r.kind.ControllerReference(r.job.Object)
	// To block a session job's deletion would take a further permission.
	owner.BlockOwnerDeletion = nil
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace:       key.Namespace,
		Name:            key.Name,
		Labels:          map[string]string{commonv1.LabelKind: r.kind.Kind.Label()},
		OwnerReferences: []metav1.OwnerReference{owner},
	}}
}

// cachedHistory returns the metadata of the ConfigMap with the samples, or nil.
func (r *reconciliation) cachedHistory(ctx context.Context) *metav1.PartialObjectMetadata {
	found := gvk.Metadata(gvk.ConfigMap)
	if r.kind.Cache.Get(ctx, r.historyKey(), found) != nil || !metav1.IsControlledBy(found, r.job.Object) {
		return nil
	}
	found.TypeMeta = gvk.TypeMeta(gvk.ConfigMap)
	return found
}

// updateAutoscalerHistory writes or deletes the ConfigMap with the samples, as the actions say.
func (r *reconciliation) updateAutoscalerHistory(ctx context.Context, writer *framework.Writer) error {
	if r.outcome.Actions.DeleteAutoscalerHistory {
		if cached := r.cachedHistory(ctx); cached != nil {
			return writer.Delete(ctx, cached)
		}
	}
	history := r.outcome.Actions.AutoscalerHistory
	if history == nil {
		return nil
	}

	encoded, err := history.Encode()
	if err != nil {
		return fmt.Errorf("encoding the autoscaler's samples: %w", err)
	}
	configMap := r.newHistoryConfigMap()
	configMap.Annotations = map[string]string{
		commonv1.AnnotationLastSampleTime: history.LastPolled.UTC().Format(time.RFC3339Nano),
	}
	configMap.BinaryData = map[string][]byte{historyFile: encoded}
	if r.hasAutoscalerHistory {
		err = writer.Patch(ctx, configMap, client.Merge)
	} else {
		err = writer.Create(ctx, configMap)
	}
	if err != nil {
		return fmt.Errorf("recording the autoscaler's samples: %w", err)
	}
	return nil
}
