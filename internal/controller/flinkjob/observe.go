package flinkjob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/flinkclient"
	"stoker.dev/stoker/internal/flink/clusterstate"
	"stoker.dev/stoker/internal/flink/lifecycle"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/flink/zookeeper"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
)

// clusterObjects is what has been observed of a FlinkDeployment's own cluster.
type clusterObjects struct {
	flinkclient.Workloads
	// owned holds all the objects that the resource owns, of any attempt.
	owned []client.Object
	// hasProbe says that the deletion guard's probe exists.
	hasProbe bool
	// The HA data is either in haConfigMaps or in zooKeeper. Only a live observation sets them.
	haConfigMaps []corev1.ConfigMap
	zooKeeper    *zookeeper.Cluster
}

// observeCached fills in the job's facts from the caches and from the JobManager.
func (r *reconciliation) observeCached(ctx context.Context) error {
	if err := r.observeJobAndCluster(ctx, flinkclient.Cached); err != nil {
		return err
	}
	r.hasAbandonedGuard = r.cluster.HasAbandonedGuard
	if err := r.observeRelatedObjects(ctx, flinkclient.Cached); err != nil {
		return err
	}
	r.readCrashLog(ctx)
	r.pollJobManager(ctx)
	r.job.Now = r.now()
	return nil
}

// observeLive replaces the cached facts with facts from the API server, and adds the live facts.
// It keeps what the JobManager has reported, unless the API server shows another JobManager.
func (r *reconciliation) observeLive(ctx context.Context) error {
	cached := r.job.Facts
	if err := r.observeJobAndCluster(ctx, flinkclient.Live); err != nil {
		return err
	}
	live := &lifecycle.LiveFacts{}
	if !r.isSessionJob() {
		err := errors.Join(
			r.observeSessionJobs(ctx, live), r.observeHAData(ctx, live), r.reviewDefaultHA(ctx, live),
			r.observeUpgrade(ctx, live),
		)
		if err != nil {
			return err
		}
	}
	if err := r.observeRelatedObjects(ctx, flinkclient.Live); err != nil {
		return err
	}

	if r.job.Cluster.Process == cached.Cluster.Process {
		r.job.JobManager = cached.JobManager
		r.job.RESTError = cached.RESTError
	} else {
		r.pollJobManager(ctx)
	}
	r.readCrashLog(ctx)
	r.pollCheckpointConfig(ctx)
	r.job.Now = r.now()
	r.liveFacts = live
	return nil
}

func (r *reconciliation) observeJobAndCluster(ctx context.Context, source flinkclient.Source) (err error) {
	r.job, r.host, err = r.clients.ReadJob(ctx, source, r.kind, r.resource.Object)
	if err != nil {
		return err
	}
	if r.host == nil {
		r.job.Cluster.Session.IsMissing = true
		return nil
	}
	workloads, err := r.clients.ObserveWorkloads(ctx, source, r.host)
	if err != nil {
		return err
	}
	r.job.Cluster = workloads.Cluster
	if r.isSessionJob() {
		r.observeSessionCluster()
		return nil
	}

	r.cluster = clusterObjects{Workloads: *workloads, owned: workloads.Deployments}
	if err := r.observeSupportingObjects(ctx, source); err != nil {
		return err
	}
	r.summarizeOwnedObjects()
	return r.observeGuard(ctx, source)
}

// observeRelatedObjects reads the state record, the snapshots and the ServiceAccount's permissions.
func (r *reconciliation) observeRelatedObjects(ctx context.Context, source flinkclient.Source) (err error) {
	key := r.resource.Key()
	r.job.StateRecord, r.stateRecord, err = flinkclient.GetStateRecord(ctx, r.kind.Reader(source), r.kind.Kind, key)
	if err != nil {
		return err
	}
	reference := flinkclient.JobReference(r.kind.Kind.Kind, key.Name)
	for _, object := range r.clients.Snapshots.ListReferring(ctx, key.Namespace, reference) {
		decoded, _ := flinkclient.DecodeSnapshot(&object)
		r.job.Snapshots = append(r.job.Snapshots, snapshot.Summarize(decoded))
	}
	r.job.MissingPermissions = r.describeMissingPermissions(ctx)
	return nil
}

// observeSupportingObjects adds the objects other than Deployments to those that the resource owns.
func (r *reconciliation) observeSupportingObjects(ctx context.Context, source flinkclient.Source) error {
	for _, kind := range flinkclient.SupportingKinds(r.kind.Config) {
		list := gvk.MetadataList(kind)
		if err := r.clients.ListLabelled(ctx, source, r.job, list); err != nil {
			return err
		}
		for _, object := range list.Items {
			object.TypeMeta = gvk.TypeMeta(kind)
			r.cluster.RestoreOwner(r.job, &object)
			if metav1.IsControlledBy(&object, r.job.Object) {
				r.cluster.owned = append(r.cluster.owned, &object)
			}
		}
	}
	if source == flinkclient.Live && r.job.IsFromPreviousOperator() {
		return r.observePreviousOperatorIngress(ctx)
	}
	return nil
}

// observePreviousOperatorIngress finds an Ingress that belongs to the resource itself. Such an Ingress is not deleted
// with the Deployment, and would be in the way of the next attempt.
func (r *reconciliation) observePreviousOperatorIngress(ctx context.Context) error {
	ingress := gvk.Metadata(gvk.Ingress)
	if err := r.kind.Live.Get(ctx, r.resource.Key(), ingress); err != nil {
		return client.IgnoreNotFound(err)
	}
	if ownership.IsFromPreviousOperator(ingress, r.job.Object) {
		ingress.TypeMeta = gvk.TypeMeta(gvk.Ingress)
		flinkclient.LabelAsFirstAttempt(ingress, r.job.Name)
		r.cluster.owned = append(r.cluster.owned, ingress)
	}
	return nil
}

func (r *reconciliation) summarizeOwnedObjects() {
	cluster := &r.job.Cluster
	cluster.ObjectAttempts = map[types.UID]int32{}
	for _, object := range r.cluster.owned {
		cluster.ObjectAttempts[object.GetUID()] = ownership.Attempt(object)
		cluster.RemainingObjects = "the objects of attempt " + object.GetLabels()[commonv1.LabelAttempt]
	}
	if plan := r.job.Deployed(); plan != nil && plan.Preview != nil && !r.job.IsFromPreviousOperator() {
		isMissing := func(object resources.Object) bool { return !r.existsInAttempt(object) }
		cluster.IsIncomplete = slices.ContainsFunc(r.deployedObjects().All(), isMissing)
	}
}

// existsInAttempt reports whether the newest attempt has an object of that kind and name.
func (r *reconciliation) existsInAttempt(wanted client.Object) bool {
	return slices.ContainsFunc(r.cluster.owned, func(object client.Object) bool {
		return gvk.KindOf(object) == gvk.KindOf(wanted) && object.GetName() == wanted.GetName() &&
			ownership.IsOfAttempt(object, r.job.Object, r.job.AttemptNumber())
	})
}

// deployedObjects returns objects of the same kinds and names as those of the newest attempt, whose plan must have a
// preview. They differ from that preview if the attempt was started with another choice of default HA.
func (r *reconciliation) deployedObjects() *resources.Objects {
	// The defaults for Pod Security can add a ConfigMap, which an attempt in another namespace rightly lacks.
	plan, settings := r.job.Deployed(), new(*r.kind.Config.Settings)
	settings.IsRestricted = false
	if r.job.NeedsTakeover() {
		return plan.Build(settings, r.job.Object, resources.Start{DefaultHA: new(false)})
	}
	hasKubernetesHA := r.job.Status.Lifecycle.HighAvailability == v1beta1.HAKubernetes
	if hasKubernetesHA != (plan.HA == v1beta1.HAKubernetes) || r.kind.Config.Settings.IsRestricted {
		return plan.Build(settings, r.job.Object, resources.Start{DefaultHA: &hasKubernetesHA})
	}
	return plan.Preview
}

// describeMissingPermissions checks the ServiceAccount that a FlinkDeployment names: when the cluster starts, and then
// for as long as that ServiceAccount lacks a permission.
func (r *reconciliation) describeMissingPermissions(ctx context.Context) string {
	plan := r.job.Deployed()
	namesServiceAccount := plan != nil && plan.Preview != nil && plan.Preview.ServiceAccount == nil
	if !r.kind.Config.Preflight || !namesServiceAccount {
		return ""
	}
	var previous string
	if found := meta.FindStatusCondition(r.job.Status.Conditions, commonv1.ConditionPermissionsMissing); found != nil {
		previous = found.Message
	}
	if previous == "" && !r.job.NeedsTakeover() && r.job.Status.Lifecycle.Phase != v1beta1.PhaseLaunching {
		return ""
	}
	objects := r.deployedObjects()
	serviceAccount := objects.JobManager.Spec.Template.Spec.ServiceAccountName
	return r.kind.DescribeMissingPermissions(ctx, r.job.Object.Namespace, serviceAccount, objects.RBACFeatures, previous)
}

// observeSessionCluster tells a session job about the cluster that it runs on.
func (r *reconciliation) observeSessionCluster() {
	cluster, host := &r.job.Cluster, r.host
	// A session cluster that is being upgraded or recovered comes back, and the job then finds out whether it has
	// survived. A deleted session cluster does not come back.
	cluster.Exists = cluster.Exists || !host.IsDeleted()
	if state := host.Status.Lifecycle; state != nil {
		isStoppingJobs := state.StoppingSessionJobs && !host.IsDeleted()
		cluster.Session = clusterstate.Session{
			HA:             state.HighAvailability,
			IsStoppingJobs: isStoppingJobs,
			ChangesVersion: isStoppingJobs && host.Effective().Version != host.Deployed().Version,
		}
	}
}

// observeSessionJobs reads the FlinkSessionJobs of a session cluster from the API server.
func (r *reconciliation) observeSessionJobs(ctx context.Context, live *lifecycle.LiveFacts) error {
	key := r.resource.Key()
	cached := r.clients.SessionJobs.ListReferring(ctx, key.Namespace, key.Name)
	if len(cached) == 0 || r.job.Effective().Job != nil {
		return nil
	}

	// A session job gets this label before it is first submitted.
	var list kinds.ObjectList
	selector := client.MatchingLabels{v1beta1.LabelSession: key.Name}
	if err := r.clients.SessionJobs.Live.List(ctx, &list, client.InNamespace(key.Namespace), selector); err != nil {
		return fmt.Errorf("listing the cluster's FlinkSessionJobs: %w", err)
	}
	liveByName := map[string]*kinds.Object{}
	for i := range list.Items {
		liveByName[list.Items[i].Name] = &list.Items[i]
	}

	for i := range cached {
		object := cmp.Or(liveByName[cached[i].Name], &cached[i])
		summary := lifecycle.SessionJob{Name: object.Name, IsDeleted: object.DeletionTimestamp != nil}
		if job, err := r.clients.DecodeSessionJob(object, r.job.Deployed()); err == nil {
			summary = job.AsSessionJob()
		}
		live.SessionJobs = append(live.SessionJobs, summary)
	}
	return nil
}
