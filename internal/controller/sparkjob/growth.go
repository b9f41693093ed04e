package sparkjob

import (
	"context"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/growth"
)

var errForeignConfigMap = errors.New("the ConfigMap " + growth.ConfigMapName + " is not Stoker's")

// observeGrowth reads what the decisions about a job's sizes need. It reads nothing for a job that may not grow.
func (r *reconciliation) observeGrowth(ctx context.Context) (err error) {
	in := &r.input
	if in.Plan.Policy.Growth == nil || in.Record().IsFinished() {
		return nil
	}
	if in.Plan.DefaultsFrom != "" {
		// The job's spark-defaults.conf may set its sizes.
		defaults, err := r.cachedSparkDefaults(ctx)
		if err != nil {
			return fmt.Errorf("reading the job's sparkConfigMap: %w", err)
		}
		in.Plan.Policy.Growth = r.kind.PlanWithDefaults(in.Settings, in.Job, in.Resource, in.Attempt(),
			defaults).Policy.Growth
	}

	if in.NeedsRememberedSizes() {
		switch stored, err := r.readRememberedSizes(ctx); {
		case err == nil:
			in.Remembered = growth.FindRemembered(stored.Data, in.Plan.Policy.Growth.RecurringJob)
		case !errors.Is(err, errForeignConfigMap):
			return fmt.Errorf("reading the remembered sizes: %w", err)
		}
	}
	if in.NeedsLimits() {
		in.Limits, err = r.readLimits(ctx)
	}
	return err
}

// readLimits leaves out what the operator may not list. The API server then refuses a pod that is too large.
func (r *reconciliation) readLimits(ctx context.Context) (growth.Limits, error) {
	var limitRanges corev1.LimitRangeList
	var quotas corev1.ResourceQuotaList
	for _, list := range []client.ObjectList{&limitRanges, &quotas} {
		err := r.client.Live.List(ctx, list, client.InNamespace(r.input.Job.Namespace))
		if err != nil && !apierrors.IsForbidden(err) {
			return growth.Limits{}, fmt.Errorf("listing the namespace's limits: %w", err)
		}
	}
	return growth.Limits{LimitRanges: limitRanges.Items, Quotas: quotas.Items}, nil
}

// readRememberedSizes returns the namespace's ConfigMap, or a new one without a UID if the namespace has none.
func (r *reconciliation) readRememberedSizes(ctx context.Context) (*corev1.ConfigMap, error) {
	key, stored := client.ObjectKey{Namespace: r.input.Job.Namespace, Name: growth.ConfigMapName}, &corev1.ConfigMap{}
	switch err := r.client.Live.Get(ctx, key, stored); {
	case apierrors.IsNotFound(err):
		labels := map[string]string{commonv1.LabelRememberedSizes: "true"}
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: labels}}, nil
	case err == nil && stored.Labels[commonv1.LabelRememberedSizes] == "":
		return nil, errForeignConfigMap
	default:
		return stored, err
	}
}

// rememberSizes writes one recurring job's entry. A failure costs the next run a retry, so it is only reported.
func (r *reconciliation) rememberSizes(ctx context.Context, writer *framework.Writer, entry *growth.Remembered) {
	isRetriable := func(err error) bool {
		return !errors.Is(err, framework.ErrStale) && !errors.Is(err, errForeignConfigMap)
	}
	err := retry.OnError(retry.DefaultBackoff, isRetriable, func() error {
		stored, err := r.readRememberedSizes(ctx)
		if err != nil {
			return err
		}
		updated := stored.DeepCopy()
		switch updated.Data, err = entry.StoreIn(stored.Data); {
		case err != nil, maps.Equal(updated.Data, stored.Data):
			return err
		case stored.UID == "":
			return writer.Create(ctx, updated)
		default:
			return writer.PatchIfUnchanged(ctx, stored, updated)
		}
	})
	if err != nil && !errors.Is(err, framework.ErrStale) {
		r.client.RecordEvents(r.input.Job, kinds.Event{
			Warning: true, Reason: "SizesNotRemembered", Message: "the next run does not learn from this one: " + err.Error(),
		})
	}
}
