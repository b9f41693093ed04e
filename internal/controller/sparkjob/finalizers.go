package sparkjob

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/controller/queue"
	"stoker.dev/stoker/internal/controller/sparkpods"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Release implements framework.Releaser.
func (r *reconciler) Release(
	ctx context.Context, writer *framework.Writer, job framework.Released,
) (requeueAfter time.Duration, err error) {
	requeueAfter, err = r.releaseAfterLogCopy(ctx, writer, job.Object)
	return requeueAfter, errors.Join(err, r.releaseDrivers(ctx, writer, job))
}

// releaseDrivers removes the finalizer from the job's drivers, because no outcome will be stored for them.
func (r *reconciler) releaseDrivers(
	ctx context.Context,
	writer *framework.Writer,
	job framework.Released,
) (errs error) {
	r.failedExecutors.forget(job.Key, r.failedExecutors.list(job.Key))
	if job.Reason == framework.Ignored && !errors.Is(job.Err, dialect.ErrManagedElsewhere) {
		// Once the job's status can be read again, its drivers are still needed.
		return nil
	}
	r.submissions.cancel(job.Key)
	r.options.Metrics.Forget(r.kind.Type, &job.Key)

	drivers := slices.DeleteFunc(r.labelledPods(job.Key), func(pod *corev1.Pod) bool {
		return !decision.HasOutcomeFinalizer(pod)
	})
	if len(drivers) == 0 {
		return nil
	}
	isDeleted, err := r.isDeleted(ctx, job)
	if err != nil {
		return err
	}
	for _, driver := range drivers {
		switch {
		case isDeleted:
			errs = errors.Join(errs, writer.RemoveFinalizer(ctx, driver, commonv1.FinalizerOutcome))
		case driver.Annotations[commonv1.AnnotationFinalizerOwner] == r.client.Config.Instance,
			r.client.Config.Instance == "":
			// The job's next install may have made the finalizer its own in a later version of the pod.
			errs = errors.Join(errs, writer.RemoveFinalizerIfUnchanged(ctx, driver, commonv1.FinalizerOutcome))
		}
	}
	return errs
}

// isDeleted reports whether a released job is gone or going, as opposed to being another install's or controller's.
func (r *reconciler) isDeleted(ctx context.Context, job framework.Released) (bool, error) {
	if job.Reason != framework.Gone || r.client.Config.Scope.JobSelector == nil {
		return job.Reason == framework.Gone || job.Reason == framework.BeingDeleted, nil
	}
	// With a job selector, a job that the cache lacks may be so new that only its own install has seen it.
	live, err := r.client.GetLive(ctx, job.Key)
	return live == nil, err
}

// removeFinalizers removes Stoker's finalizers from the jobs of a kind and their drivers, and returns how many had one.
func removeFinalizers(
	ctx context.Context, writer *framework.Writer, kind *kinds.Type, scope framework.FinalizerScope,
) (int, error) {
	drivers, driversErr := removeDriverFinalizers(ctx, writer, kind, scope)
	jobs, jobsErr := removeLogCopyFinalizers(ctx, writer, kind, scope)
	return drivers + jobs, errors.Join(driversErr, jobsErr)
}

// removeDriverFinalizers removes the finalizer from the drivers of a kind, and returns how many had it.
func removeDriverFinalizers(
	ctx context.Context, writer *framework.Writer, kind *kinds.Type, scope framework.FinalizerScope,
) (int, error) {
	isNoExecutor, err := labels.NewRequirement(resources.LabelRole, selection.NotEquals,
		[]string{string(sparkconf.Executor)})
	if err != nil {
		return 0, err
	}
	selector := labels.SelectorFromSet(labels.Set{commonv1.LabelKind: kind.Label()}).Add(*isNoExecutor)
	return removePodFinalizers(ctx, writer, scope, selector, func(metav1.Object) bool { return true })
}

// RemoveUnlabelledFinalizers removes the finalizer from the pods without Stoker's labels, and returns how many had it.
func RemoveUnlabelledFinalizers(
	ctx context.Context,
	writer *framework.Writer,
	scope framework.FinalizerScope,
) (int, error) {
	return removePodFinalizers(ctx, writer, scope, labels.Everything(), decision.LacksJobLabels)
}

func removePodFinalizers(
	ctx context.Context, writer *framework.Writer, scope framework.FinalizerScope,
	selector labels.Selector, isWanted func(pod metav1.Object) bool,
) (removed int, err error) {
	err = scope.ForEach(ctx, writer.Live(), gvk.Pod, selector, commonv1.FinalizerOutcome,
		func(pod *metav1.PartialObjectMetadata) error {
			if !isWanted(pod) {
				return nil
			}
			if err := writer.RemoveFinalizer(ctx, pod, commonv1.FinalizerOutcome); err != nil {
				return err
			}
			removed++
			return nil
		})
	return removed, err
}

// removeFinalizerIfUnlabelled removes the finalizer from a driver whose labels a webhook or a person has removed.
// See decision.LacksJobLabels.
func removeFinalizerIfUnlabelled(ctx context.Context, writer *framework.Writer, driver *corev1.Pod) error {
	if !decision.LacksJobLabels(driver) {
		return nil
	}
	return writer.RemoveFinalizer(ctx, driver, commonv1.FinalizerOutcome)
}

// watchUnlabelledDrivers adds a controller for the drivers that leave a cache while they still have the finalizer.
// The watch event does not say whether such a pod is gone or has lost its labels, so the controller reads the pod.
func (r *reconciler) watchUnlabelledDrivers(ctx context.Context, group *framework.Group, caches ...cache.Cache) error {
	enqueueIfFinalized := handler.Funcs{
		DeleteFunc: func(_ context.Context, deleted event.DeleteEvent, pods queue.Interface) {
			if pod := sparkpods.AsEncoded(deleted.Object).Decode(); decision.HasOutcomeFinalizer(pod) {
				pods.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(pod)})
			}
		},
	}
	var sources []source.Source
	for _, pods := range caches {
		sources = append(sources, source.Kind(pods, client.Object(&corev1.Pod{}), enqueueIfFinalized))
	}

	writer := r.client.UnconfirmedWriter()
	reconcilePod := func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		pod := &corev1.Pod{}
		if err := r.client.Live.Get(ctx, request.NamespacedName, pod); err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		return reconcile.Result{}, removeFinalizerIfUnlabelled(ctx, writer, pod)
	}
	return group.AddHelperController(ctx, "unlabelled-drivers."+r.kind.Label(), reconcile.Func(reconcilePod), sources...)
}

// SweepUnlabelledDrivers removes the finalizer from the drivers that lost their labels while no operator ran.
// It tries until it has succeeded once, or the context ends.
func SweepUnlabelledDrivers(ctx context.Context, writer *framework.Writer, scope framework.FinalizerScope) {
	// The error says only that the operator is stopping.
	_ = wait.PollUntilContextCancel(ctx, time.Minute, true, func(ctx context.Context) (bool, error) {
		_, err := RemoveUnlabelledFinalizers(ctx, writer, scope)
		if err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err,
				"Cannot look for drivers that have the finalizer "+commonv1.FinalizerOutcome+" and no labels")
		}
		return err == nil, nil
	})
}
