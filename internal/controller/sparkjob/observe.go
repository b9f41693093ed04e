package sparkjob

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// errSubmitJobRunning ends a reconciliation that can tell neither that a job has a driver, nor that it will get none.
var errSubmitJobRunning = errors.New("the previous operator's Job may yet create the driver")

// Observe implements framework.Reconciler.
func (r *reconciler) Observe(ctx context.Context, resource *framework.Resource) (framework.Reconciliation, error) {
	config, job := r.client.Config, resource.Object
	run := &reconciliation{reconciler: r, resource: resource, input: decision.Input{
		Options: decision.Options{
			Instance:        config.Instance,
			Preflight:       config.Preflight,
			DriverFinalizer: r.options.DriverFinalizer,
			UIService:       r.options.UIService,
		},
		Settings: config.Settings,
		Kind:     r.kind,
		Now:      config.Clock.Now(),
		Job:      job,
		Resource: r.kind.Open(config.Settings, job),
	}}

	stored, err := run.input.Resource.ReadStatus()
	switch {
	case errors.Is(err, dialect.ErrManagedElsewhere):
		return nil, fmt.Errorf("%w: %w", framework.ErrIgnored, err)
	case err != nil:
		// Without a record there is no telling whether the job has run, and a job must not run twice.
		return nil, framework.Ignore(ctx, err)
	}
	run.input.Stored = stored

	err = run.observe(ctx)
	switch {
	case err == nil:
		return run, nil
	case decision.AfterError(&run.input, err) != nil:
		run.observeErr = err
		return run, nil
	}
	run.Finish()
	if errors.Is(err, errSubmitJobRunning) {
		log.FromContext(ctx).Info("Not taking over the job yet", "because", err.Error())
		return nil, framework.RequeueAfter(decision.UncachedPodInterval)
	}
	return nil, err
}

func (r *reconciliation) observe(ctx context.Context) (err error) {
	in := &r.input
	r.resolveReferences(ctx)
	settings, err := r.client.SettingsFor(ctx, in.Job.Namespace)
	if err == nil {
		in.Settings = settings
	}
	in.Replan()
	if err != nil {
		return err
	}

	in.Pods = r.labelledPods(r.resource.Key())
	in.FailedExecutors = r.failedExecutors.list(r.resource.Key())
	in.Dependents, err = r.client.ListDependents(ctx, in.Job, r.dependentKinds)
	if err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{
		r.observePreviousOperator, r.observeUnrecordedDrivers, r.observeMissingDriver, r.observeWorkload, r.observeQuota,
		r.observeGrowth,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	in.PendingPodEvents = r.client.PendingPodEvents(ctx, in.Job.Namespace, in.Pods, in.Now)
	in.DriverLog = r.readDriverLog(ctx)
	return nil
}

// resolveReferences reads the objects that the job refers to: live before a launch, from a cache while the job runs,
// and not at all once the job has finished.
func (r *reconciliation) resolveReferences(ctx context.Context) {
	in := &r.input
	referrer, hasReferences := in.Resource.(kinds.Referrer)
	switch {
	case !hasReferences:
	case in.Record().IsFinished():
		in.HasUnreadReferences = true
	case in.Record().IsStartingOrRunning():
		referrer.Resolve(r.client.CachingResolver(ctx, in.Job.Namespace))
	default:
		referrer.Resolve(r.client.LiveResolver(ctx, in.Job.Namespace))
	}
}

// labelledPods returns the cached pods with a job's label. A pod that has just got Stoker's labels can be in both
// caches, and Stoker's own cache then has the newer version.
func (r *reconciler) labelledPods(job client.ObjectKey) []*corev1.Pod {
	pods := r.pods.List(job)
	isInOwnCache := func(previous *corev1.Pod) bool {
		return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.UID == previous.UID })
	}
	return append(pods, slices.DeleteFunc(r.previousPods.List(job), isInOwnCache)...)
}

// observeUnrecordedDrivers recovers the record of a job that has objects which its status does not know.
func (r *reconciliation) observeUnrecordedDrivers(ctx context.Context) error {
	if !r.input.MayNeedRecovery() {
		return nil
	}
	pods, err := r.listLivePods(ctx, client.MatchingLabels{
		commonv1.LabelKind: r.kind.Label(),
		commonv1.LabelJob:  r.input.Job.Name,
	})
	if err != nil {
		return err
	}
	var drivers []*corev1.Pod
	for i := range pods {
		if decision.IsDriver(&pods[i]) {
			drivers = append(drivers, &pods[i])
		}
	}
	r.input.Recover(drivers)
	return nil
}

// observeMissingDriver asks the API server for a driver that the cache lacks.
func (r *reconciliation) observeMissingDriver(ctx context.Context) error {
	in := &r.input
	name := in.MissingDriver()
	if name == "" {
		return nil
	}
	pod, err := r.getLivePod(ctx, name)
	switch {
	case pod == nil:
		return err
	case in.IsNewestDriver(pod):
		in.Pods = append(in.Pods, pod)
		in.IsDriverUncached = true
	case in.UnrecordedDriver([]*corev1.Pod{pod}) != nil:
		// The pod has just been restored. The next reconciliation finds it in the cache.
		return framework.ErrStale
	}
	return nil
}

func (r *reconciliation) observeQuota(ctx context.Context) error {
	if len(r.input.Pods) == 0 {
		return nil
	}
	quotas := gvk.MetadataList(gvk.ResourceQuota)
	if err := r.client.Cache.List(ctx, quotas, client.InNamespace(r.input.Job.Namespace)); err != nil {
		return fmt.Errorf("listing the ResourceQuotas: %w", err)
	}
	r.input.HasResourceQuota = len(quotas.Items) > 0
	return nil
}

// getLivePod reads a pod of the job's namespace from the API server. It returns nil if the pod does not exist.
func (r *reconciliation) getLivePod(ctx context.Context, name string) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	switch err := r.client.Live.Get(ctx, client.ObjectKey{Namespace: r.input.Job.Namespace, Name: name}, pod); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading the driver pod: %w", err)
	}
	sparkpod.AnnotateSparkContainer(pod)
	return pod, nil
}

func (r *reconciliation) listLivePods(ctx context.Context, selector client.MatchingLabels) ([]corev1.Pod, error) {
	var pods corev1.PodList
	if err := r.client.Live.List(ctx, &pods, client.InNamespace(r.input.Job.Namespace), selector); err != nil {
		return nil, fmt.Errorf("looking for the driver: %w", err)
	}
	for i := range pods.Items {
		sparkpod.AnnotateSparkContainer(&pods.Items[i])
	}
	return pods.Items, nil
}
