package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscale"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/lifecycle"
)

// The autoscaler's samples are in a ConfigMap without the job's label, so that they belong to no attempt.

const historyFile = "history.json.gz"

func (p *flinkPass) historyKey() client.ObjectKey {
	return client.ObjectKey{Namespace: p.object.Namespace, Name: recordName("autoscaler", p.kind, p.Name)}
}

func (p *flinkPass) historyRecord() *corev1.ConfigMap {
	owners := p.kind.Meta(p.object, 0).OwnerReferences
	// To block a session job's deletion would take a permission of its own.
	owners[0].BlockOwnerDeletion = nil
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: p.object.Namespace, Name: p.historyKey().Name, OwnerReferences: owners, Labels: map[string]string{commonv1.LabelKind: p.kind.Label()},
	}}
}

// cachedHistory returns the metadata of that ConfigMap, or nil.
func (p *flinkPass) cachedHistory(ctx context.Context) *metav1.PartialObjectMetadata {
	found := configMapKind.metadata()
	if p.cache.Get(ctx, p.historyKey(), found) != nil || !metav1.IsControlledBy(found, p.object) {
		return nil
	}
	found.TypeMeta = configMapKind.typeMeta("")
	return found
}

// askForScaling keeps its troubles to itself: a JobManager that gives no metrics has still answered.
func (p *flinkPass) askForScaling(ctx context.Context) {
	plan, job := p.Wanted(), p.Answer.Job(p.Status.JobStatus.JobID)
	if !plan.Options.Scaling.Enabled || job == nil || job.State != v1beta1.FlinkRunning {
		return
	}
	seen, now := &upgrade.Scaling{}, p.options.Clock.Now()
	history, isDue, err := p.historyIfDue(ctx, now, plan.Options.Scaling.Period)
	if p.Answer.Scaling = seen; err != nil {
		seen.Trouble = err.Error()
		return
	}
	p.all.crew.away(func() {
		graph, counters, failure := p.manager.Graph(ctx, job.ID)
		if failure == nil && plan.Options.ScalesInPlace && p.Deployed().IsAdaptive {
			seen.Requested, failure = p.manager.Requested(ctx, job.ID)
		}
		if err = failure; err != nil {
			return
		}
		if seen.Graph = graph; isDue {
			var sample autoscale.Sample
			if sample, err = p.manager.Sample(ctx, job.ID, graph, counters, &plan.Options.Scaling); err == nil {
				sample.Time = now
				seen.Sample, seen.History = &sample, history
			}
		}
	})
	if err != nil {
		seen.Trouble = lifecycle.RootCause(err.Error(), plan.Confidential)
	}
}

// historyIfDue asks the API server only once the cache says that it is time for a sample.
func (p *flinkPass) historyIfDue(ctx context.Context, now time.Time, period time.Duration) (history autoscale.History, isDue bool, err error) {
	isDueAfter := func(last time.Time) bool { return now.Sub(last).Abs() >= period*9/10 }
	if cached := p.cachedHistory(ctx); cached != nil {
		if last, _ := time.Parse(time.RFC3339Nano, cached.Annotations[commonv1.AnnotationSampled]); !isDueAfter(last) {
			return history, false, nil
		}
	}
	stored := &corev1.ConfigMap{}
	if err := p.live.Get(ctx, p.historyKey(), stored); apierrors.IsNotFound(err) {
		// Were a refusal to come only after the status, that would say for ever that samples are being collected.
		return history, true, p.live.Create(ctx, p.historyRecord(), client.DryRunAll)
	} else if err != nil {
		return history, true, err
	}
	if p.hasHistory = true; !metav1.IsControlledBy(stored, p.object) {
		return history, false, fmt.Errorf("the ConfigMap %s, which is to hold them, belongs to something else", stored.Name)
	}
	history = autoscale.Decode(stored.BinaryData[historyFile])
	return history, isDueAfter(history.Looked), nil
}

// writeHistory removes the ConfigMap of an autoscaler that is off.
func (p *flinkPass) writeHistory(ctx context.Context, history *autoscale.History) error {
	if history == nil {
		if cached := p.cachedHistory(ctx); cached != nil && p.Status.Autoscaler == nil {
			return remove(ctx, p.live, cached)
		}
		return nil
	}
	packed, err := history.Encode()
	if err != nil {
		return fmt.Errorf("encoding the autoscaler's samples: %w", err)
	}
	record := p.historyRecord()
	record.Annotations = map[string]string{commonv1.AnnotationSampled: history.Looked.UTC().Format(time.RFC3339Nano)}
	record.BinaryData = map[string][]byte{historyFile: packed}
	if p.hasHistory {
		patch, _ := json.Marshal(record) //nolint:errchkjson // Text and bytes.
		err = p.live.Patch(ctx, record, client.RawPatch(types.MergePatchType, patch))
	} else {
		err = p.live.Create(ctx, record)
	}
	if err != nil {
		return fmt.Errorf("recording the autoscaler's samples: %w", err)
	}
	return nil
}
