// Package sparkjob reconciles the kinds whose resources run as a Spark driver pod. It observes and acts; package
// spark/decision decides.
package sparkjob

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/source"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/controller/sparkpods"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ttlcache"
	"stoker.dev/stoker/internal/spark/cron"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/gang"
	"stoker.dev/stoker/internal/spark/kueue"
	sparkmetrics "stoker.dev/stoker/internal/spark/metrics"
	"stoker.dev/stoker/internal/spark/submitter"
)

// Options holds the operator's options that only Spark jobs use.
type Options struct {
	// Submitter is set if a remote submitter creates the drivers.
	Submitter *submitter.Client
	// DriverGrace is how long after the submitter's success a driver pod may take to appear.
	DriverGrace time.Duration
	// DriverFinalizer keeps each driver pod until its outcome is stored.
	DriverFinalizer bool
	// UIService gives each running driver a Service for its UI.
	UIService bool
	// Metrics may be nil.
	Metrics *sparkmetrics.Recorder
	// ControllerName returns the name under which a kind's queue and controller appear in metrics.
	ControllerName func(*kinds.Descriptor) string
}

// Registrations returns one registration for each of the served kinds that runs as a driver pod.
func Registrations(served []*kinds.Descriptor, settings *kinds.Settings, options Options) []framework.Registration {
	var registrations []framework.Registration
	for _, descriptor := range served {
		kind := dialect.JobKindOf(descriptor)
		if kind == nil {
			continue
		}
		framework.InitAttemptMetrics(kind.Type)
		optionalKinds := slices.Clone(kind.OptionalKinds)
		if kind.SupportsGangs && settings.Batch.Enabled {
			optionalKinds = append(optionalKinds, gang.VolcanoPodGroupGVK, gang.CoschedulingPodGroupGVK)
		}
		registrations = append(registrations, framework.Registration{
			Kinds:            []*kinds.Descriptor{descriptor},
			OptionalKinds:    optionalKinds,
			RemoveFinalizers: removeFinalizers,
			Setup: func(ctx context.Context, group *framework.Group) error {
				return setUp(ctx, group, kind, options)
			},
		})
	}
	return registrations
}

func setUp(ctx context.Context, group *framework.Group, kind *dialect.JobKind, options Options) error {
	r, err := newReconciler(ctx, group, kind, options)
	if err != nil {
		return err
	}
	group.OnStop(func() { options.Metrics.Forget(kind.Type, nil) })
	group.OnStop(r.submissions.running.Wait)

	previousPodCache, err := newPreviousPodCache(ctx, group, kind.Type)
	if err != nil {
		return err
	}
	if err := r.watchUnlabelledDrivers(ctx, group, r.client.Cache, previousPodCache); err != nil {
		return err
	}
	return group.AddController(ctx, &framework.Controller{
		Client:            r.client,
		Reconciler:        r,
		AdaptsConcurrency: true,
		Sources: slices.Concat(
			r.client.WatchResources(framework.BatchStatusChanges),
			r.client.WatchDependents(framework.Batched, framework.MetadataObjects(r.dependentKinds)...),
			[]source.Source{
				r.watchPods(r.client.Cache, &r.pods),
				r.watchPods(previousPodCache, &r.previousPods),
				r.client.WatchNamespaceWide(gvk.ResourceQuota),
			},
		),
	})
}

func newReconciler(
	ctx context.Context,
	group *framework.Group,
	kind *dialect.JobKind,
	options Options,
) (*reconciler, error) {
	config := group.Config
	dependentKinds := slices.Concat(
		[]schema.GroupVersionKind{gvk.ConfigMap, gvk.Service, gvk.PersistentVolumeClaim}, config.IdentityKinds())
	if config.Settings.DisruptionBudgets {
		dependentKinds = append(dependentKinds, gvk.PodDisruptionBudget)
	}
	if config.Settings.Placeholders.Enabled {
		dependentKinds = append(dependentKinds, gvk.Job)
	}
	dependentKinds = append(dependentKinds, group.OptionalKinds...)

	kindClient, err := group.NewKindClient(ctx, kind.Type, framework.KindOptions{
		Name:            options.ControllerName(kind.Descriptor),
		Dependents:      framework.MetadataObjects(dependentKinds),
		RequireJobLabel: true,
		Transform:       sparkpods.Encoding(sparkpods.Trim),
	})
	if err != nil {
		return nil, err
	}
	schedules, err := group.NewLiveClient(cron.Kind.Type)
	if err != nil {
		return nil, err
	}
	return &reconciler{
		kind:              kind,
		options:           options,
		client:            kindClient,
		schedules:         schedules,
		dependentKinds:    dependentKinds,
		submissions:       newPendingSubmissions(ctx, config.Workers, kindClient.Enqueue),
		dryRunsByDriver:   ttlcache.New[framework.PodDryRun](framework.PollInterval, config.Clock),
		executorRefusals:  ttlcache.New[diagnose.Problem](refusalTTL, config.Clock),
		dryRunsByMetadata: ttlcache.New[framework.PodDryRun](framework.ShortTTL, config.Clock),
		kueueQueuesPods:   ttlcache.New[bool](framework.ShortTTL, config.Clock),
		sparkDefaults:     ttlcache.New[string](framework.PollInterval, config.Clock),
		workloads:         ttlcache.New[*kueue.Workload](framework.PollInterval, config.Clock),
	}, nil
}

// newPreviousPodCache caches the pods that have the previous operator's labels, and not Stoker's. A driver that has
// been taken over goes on creating such executors.
func newPreviousPodCache(ctx context.Context, group *framework.Group, kind *kinds.Type) (cache.Cache, error) {
	terms := kind.PreviousOperator.JobLabel + ",!" + commonv1.LabelKind
	if kind.PreviousOperator.Selector != "" {
		terms += "," + kind.PreviousOperator.Selector
	}
	selector, err := labels.Parse(terms)
	if err != nil {
		return nil, err
	}
	return group.NewCache(ctx, kind, cache.Options{
		DefaultLabelSelector: selector,
		DefaultTransform:     sparkpods.Encoding(sparkpods.TrimFromPreviousOperator(kind)),
	}, nil)
}
