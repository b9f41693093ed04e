// Package flinkjob reconciles FlinkDeployments and FlinkSessionJobs. It observes a job, has package lifecycle decide,
// and carries out the actions.
package flinkjob

import (
	"context"
	"errors"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"stoker.dev/stoker/internal/controller/flinkclient"
	"stoker.dev/stoker/internal/controller/flinksnapshot"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	flinkmetrics "stoker.dev/stoker/internal/flink/metrics"
	"stoker.dev/stoker/internal/flink/staterecord"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/kube/ttlcache"
)

const (
	// maxWaiting is how many jobs of a kind can wait for their JobManagers before other jobs are delayed.
	maxWaiting = 512
	// checkpointIntervalTTL is how long a job's checkpoint interval is reused for the metrics.
	checkpointIntervalTTL = time.Hour
)

// Registrations returns one registration for FlinkDeployment, FlinkSessionJob and FlinkStateSnapshot, which share their
// caches, or none if those kinds are not served. series may be nil.
func Registrations(served []*kinds.Descriptor, series *flinkmetrics.Recorder) []framework.Registration {
	var descriptors []*kinds.Descriptor
	for _, kind := range []*kinds.Type{flinkkinds.Deployment, flinkkinds.SessionJob, flinkkinds.Snapshot} {
		for _, descriptor := range served {
			if descriptor.Type == kind {
				descriptors = append(descriptors, descriptor)
			}
		}
	}
	if len(descriptors) == 0 {
		return nil
	}

	framework.InitAttemptMetrics(flinkkinds.Deployment)
	framework.InitAttemptMetrics(flinkkinds.SessionJob)
	flinksnapshot.InitMetrics()
	return []framework.Registration{{
		Kinds:            descriptors,
		Setup:            func(ctx context.Context, group *framework.Group) error { return setup(ctx, group, series) },
		RemoveFinalizers: flinkclient.RemoveFinalizers,
	}}
}

func setup(ctx context.Context, group *framework.Group, series *flinkmetrics.Recorder) error {
	clients, err := flinkclient.NewClients(ctx, group, series)
	if err != nil {
		return err
	}
	addController := func(kind *flinkclient.Kind, sources []source.Source) error {
		return group.AddController(ctx, &framework.Controller{
			Client: kind.KindClient,
			Reconciler: &reconciler{
				kind:                kind,
				clients:             clients,
				checkpointIntervals: ttlcache.New[time.Duration](checkpointIntervalTTL, group.Config.Clock),
			},
			Sources:           append(sharedSources(clients, kind), sources...),
			ReconcilesDeleted: true,
			Timeout:           kind.Timeout(),
			MaxWaiting:        maxWaiting,
		})
	}
	return errors.Join(
		addController(clients.Deployments, deploymentSources(clients)),
		addController(clients.SessionJobs, sessionJobSources(clients)),
		flinksnapshot.AddController(ctx, group, clients),
	)
}

// sharedSources queue a job when the job itself, one of its snapshots or its state record changes.
func sharedSources(clients *flinkclient.Clients, kind *flinkclient.Kind) []source.Source {
	immediate := framework.Always(framework.Immediate)
	jobOfConfigMap := func(configMap metav1.Object) string {
		if name := ownership.JobName(configMap); name != "" {
			return name
		}
		return strings.TrimPrefix(configMap.GetName(), staterecord.ConfigMapName(kind.Kind, ""))
	}
	var snapshots, configMaps client.Object = &kinds.Object{}, gvk.Metadata(gvk.ConfigMap)
	return append(kind.WatchResources(framework.BatchStatusChanges),
		framework.Watch(kind.KindClient, clients.Snapshots.Cache, snapshots, jobOfSnapshot(kind.Kind), immediate),
		framework.Watch(kind.KindClient, kind.Cache, configMaps, jobOfConfigMap, immediate))
}

// jobOfSnapshot returns a function that maps a snapshot to the name of its job, or to "" if the job has another kind.
func jobOfSnapshot(kind *kinds.Type) func(metav1.Object) string {
	return func(object metav1.Object) string {
		name, isOfKind := strings.CutPrefix(flinkclient.Reference(object), flinkclient.JobReference(kind.Kind, ""))
		if !isOfKind {
			return ""
		}
		return name
	}
}

// deploymentSources queue a FlinkDeployment when one of its objects or of its session jobs changes. Changes to pods are
// not batched, because a JobManager that comes back without HA has to be stopped before it has started.
func deploymentSources(clients *flinkclient.Clients) []source.Source {
	kind := clients.Deployments.KindClient
	dependents := framework.MetadataObjects(flinkclient.SupportingKinds(kind.Config))
	sources := kind.WatchDependents(framework.Immediate, append(dependents, flinkclient.WorkloadObjects()...)...)
	for _, workload := range flinkclient.WorkloadObjects() {
		sources = append(sources, framework.Watch(
			kind, clients.PreviousOperatorCache, workload, ownership.JobName, framework.Always(framework.Immediate)))
	}
	var sessionJobs client.Object = &kinds.Object{}
	return append(sources, framework.Watch(
		kind, clients.SessionJobs.Cache, sessionJobs, flinkclient.Reference, framework.Always(framework.Batched)))
}

// sessionJobSources queue the jobs of a session cluster when that cluster changes.
func sessionJobSources(clients *flinkclient.Clients) []source.Source {
	jobsOfCluster := func(ctx context.Context, cluster *kinds.Object) (requests []reconcile.Request) {
		for _, job := range clients.SessionJobs.ListReferring(ctx, cluster.Namespace, cluster.Name) {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&job)})
		}
		return requests
	}
	return []source.Source{
		source.Kind(clients.Deployments.Cache, &kinds.Object{}, handler.TypedEnqueueRequestsFromMapFunc(jobsOfCluster)),
	}
}
