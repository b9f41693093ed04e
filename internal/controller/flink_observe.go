package controller

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/jobmanager"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/zookeeper"
)

// clusterObjects is what a deployment owns, of whatever attempt, and its HA data.
type clusterObjects struct {
	owned     []client.Object
	ha        []corev1.ConfigMap
	zooKeeper *zookeeper.Cluster
}

// observe fills in the facts. A close look keeps what the JobManager has said, unless that was another one.
func (p *flinkPass) observe(ctx context.Context, object *dialect.Object, closely bool) (err error) {
	var earlier upgrade.Facts
	if closely {
		earlier = p.Facts
	}
	if p.flinkJob, p.host, err = p.all.read(ctx, p.flinkKind, object, closely); err != nil {
		return err
	}
	if err := p.observeCluster(ctx, closely); err != nil {
		return err
	}
	if p.trace, err = p.getTrace(ctx, client.ObjectKeyFromObject(object), closely); err != nil {
		return err
	}
	p.Trace = traceOf(p.trace)
	for _, found := range p.all.snapshots.referring(ctx, object.Namespace, p.kind.Kind+"/"+p.Name) {
		typed, _ := readSnapshot(&found)
		p.Snapshots = append(p.Snapshots, snapshot.Summarise(typed))
	}
	p.MissingPermissions = p.missingPermissions(ctx)

	if p.Answer, p.Silence = earlier.Answer, earlier.Silence; !closely || earlier.Cluster.Process != p.Cluster.Process {
		p.ask(ctx)
	}
	if job := p.Answer.Job(p.Status.JobStatus.JobID); closely && job != nil && !job.State.IsTerminal() && p.Answer.Checkpoints != nil {
		p.all.crew.away(func() { p.Answer.Checkpoints.Enabled, p.Answer.Retained, err = p.manager.Checkpointing(ctx, job.ID) })
		if err != nil {
			p.Answer, p.Silence = nil, lifecycle.RootCause(err.Error(), p.Written.Confidential)
		}
	}
	p.Now = p.options.Clock.Now()
	return nil
}

func (p *flinkPass) observeCluster(ctx context.Context, closely bool) (err error) {
	if p.host == nil {
		return nil
	}
	k, namespace := p.all.deployments, p.object.Namespace
	var deployments []client.Object
	if p.Cluster, deployments, err = k.observeManagers(ctx, p.host, closely); err != nil {
		return err
	}
	if p.flinkKind != k {
		// Its jobs outlast an upgrade of it, or find that they have not.
		if p.Cluster.Exists = true; p.host.Status.Lifecycle != nil {
			p.Cluster.HostHA = p.host.Status.Lifecycle.HighAvailability
		}
		return nil
	}

	p.seen = clusterObjects{owned: deployments}
	for _, kind := range p.options.clusterKinds() {
		list := kind.list()
		if err := k.listOf(ctx, p.host, list, closely); err != nil {
			return err
		}
		for _, item := range list.Items {
			if item.TypeMeta = kind.typeMeta(""); metav1.IsControlledBy(&item, p.object) {
				p.seen.owned = append(p.seen.owned, &item)
			}
		}
	}
	if closely && p.isAdopted() {
		if err := p.observeLegacyIngress(ctx); err != nil {
			return err
		}
	}
	for _, object := range p.seen.owned {
		p.Cluster.Leftover = "the objects of the attempt " + object.GetLabels()[commonv1.LabelAttempt]
	}
	if plan := p.Deployed(); plan != nil && plan.Preview != nil && !p.isAdopted() {
		p.Cluster.Incomplete = slices.ContainsFunc(plan.Preview.All(), func(object flink.Object) bool { return p.current(object) == nil })
	}
	for _, job := range p.all.sessionJobs.referring(ctx, namespace, p.Name) {
		p.SessionJobs = append(p.SessionJobs, job.Name)
	}
	if slices.Sort(p.SessionJobs); closely {
		return p.observeHA(ctx)
	}
	return nil
}

// current returns the newest attempt's object of the same kind and name, or nil.
func (p *flinkPass) current(like client.Object) client.Object {
	for _, object := range p.seen.owned {
		if kindOf(object) == kindOf(like) && object.GetName() == like.GetName() && isOfAttempt(object, p.object, p.attempt()) {
			return object
		}
	}
	return nil
}

// listOf lists what carries a deployment's label, which proves nothing.
func (k *flinkKind) listOf(ctx context.Context, host *flinkJob, list client.ObjectList, closely bool) error {
	var filter client.ListOption = client.MatchingFields{jobIndex: host.Name}
	if closely {
		filter = client.MatchingLabels{commonv1.LabelKind: k.kind.Label(), commonv1.LabelJob: host.Name}
	}
	// Nothing has been made for a name that no label can hold.
	if host.Recorded == nil && host.Written.Invalid != "" {
		return nil
	}
	if err := k.reader(closely).List(ctx, list, client.InNamespace(host.object.Namespace), filter); err != nil {
		return fmt.Errorf("listing the cluster's objects: %w", err)
	}
	return nil
}

// observeManagers also returns all the Deployments that a deployment owns.
func (k *flinkKind) observeManagers(ctx context.Context, host *flinkJob, closely bool) (cluster upgrade.Cluster, owned []client.Object, err error) {
	deployments, replicaSets, pods := &appsv1.DeploymentList{}, replicaSetKind.list(), &corev1.PodList{}
	for _, list := range []client.ObjectList{deployments, replicaSets, pods} {
		if err = k.listOf(ctx, host, list, closely); err == nil && host.isAdopted() {
			err = k.addLegacy(ctx, host, list, closely)
		}
		if err != nil {
			return cluster, nil, err
		}
	}
	managers := upgrade.Managers{Name: host.Name, Sighting: lifecycle.Sighting{Now: k.options.Clock.Now()}}
	var taskManagers int32
	for _, deployment := range deployments.Items {
		if deployment.TypeMeta = deploymentKind.typeMeta(""); metav1.IsControlledBy(&deployment, host.object) {
			owned, host.ForeignAttempt = append(owned, &deployment), attemptLabel(&deployment)
		}
		if isCurrent := isOfAttempt(&deployment, host.object, host.attempt()); isCurrent && deployment.Name == host.Name {
			managers.Deployment = &deployment
		} else if isCurrent {
			taskManagers = *deployment.Spec.Replicas
		}
	}
	for _, replicaSet := range replicaSets.Items {
		if managers.Deployment != nil && metav1.IsControlledBy(&replicaSet, managers.Deployment) {
			managers.ReplicaSets = append(managers.ReplicaSets, replicaSet.UID)
		}
	}
	for i := range pods.Items {
		managers.Pods = append(managers.Pods, &pods.Items[i])
	}
	managers.Sighting.Warnings = k.kubeletWarnings(ctx, host.object.Namespace, managers.Pods, managers.Sighting.Now)
	cluster = managers.Observe()
	cluster.TaskManagers = taskManagers
	return cluster, owned, nil
}

// tlsLifetime is how soon a renewed certificate is used.
const tlsLifetime = time.Minute

// connect returns a client for a pod of a deployment's own.
func (k *flinkKind) connect(ctx context.Context, host *flinkJob, address string) (_ *jobmanager.Client, err error) {
	plan, namespace := host.Deployed(), host.object.Namespace
	endpoint := plan.Cluster.Endpoint
	if endpoint.Port == 0 {
		service := &corev1.Service{}
		if err := k.live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: flink.RESTService(host.Name)}, service); err != nil {
			return nil, err
		}
		for _, port := range service.Spec.Ports {
			endpoint.Port = port.TargetPort.IntVal
		}
	}
	var config *tls.Config
	if endpoint.Trust != nil {
		config, err = k.tls.get(fmt.Sprint(host.UID, host.attempt()), k.options.Clock, func() (*tls.Config, error) {
			return jobmanager.TLS(endpoint, func(store *flink.KeyStore) ([]byte, error) {
				secret := &corev1.Secret{}
				err := k.live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: store.Secret}, secret)
				return secret.Data[store.Key], err
			})
		})
	}
	return jobmanager.New(address, endpoint.Port, config, plan.Options.Pace.RequestTimeout), err
}

func (p *flinkPass) ask(ctx context.Context) {
	if p.Answer, p.Silence, p.manager = nil, "", nil; p.Cluster.Address == "" || p.Recorded == nil {
		return
	}
	manager, err := p.all.deployments.connect(ctx, p.host, p.Cluster.Address)
	answer := &upgrade.Answer{Asked: p.options.Clock.Now()}
	if err == nil {
		p.all.crew.away(func() { err = p.question(ctx, manager, answer) })
	}
	if err != nil {
		p.Silence = lifecycle.RootCause(err.Error(), p.Written.Confidential)
		return
	}
	p.Answer, p.manager = answer, manager
	p.askForScaling(ctx)
}

// question asks for the result of a stop first. A job that ends in between is then seen with its stop still under way.
func (p *flinkPass) question(ctx context.Context, manager *jobmanager.Client, answer *upgrade.Answer) (err error) {
	record, id := p.Status.Lifecycle, p.Status.JobStatus.JobID
	if p.IsForeign() {
		record = &v1beta1.Lifecycle{Phase: v1beta1.PhaseDeployed}
	}
	if record.Stop != nil && record.Stop.TriggerID != "" {
		if answer.Stop, err = manager.SavepointResult(ctx, id, record.Stop.TriggerID); err != nil {
			return err
		}
	}
	if p.flinkKind == p.all.deployments {
		overview, err := manager.Overview(ctx)
		if err != nil {
			return err
		}
		answer.Version, answer.Revision, answer.TaskManagers = overview.Version, overview.Revision, overview.TaskManagers
	}
	if answer.Jobs, err = manager.Jobs(ctx); err != nil {
		return err
	}
	job := answer.Job(id)
	isLive := record.Phase == v1beta1.PhaseLaunching || record.Phase == v1beta1.PhaseDeployed || record.Phase == v1beta1.PhaseStopping
	if job == nil || !isLive || record.FinishTime != nil || job.State == v1beta1.FlinkInitializing {
		return nil
	}
	if answer.Checkpoints, err = manager.Checkpoints(ctx, id); err == nil && job.State == v1beta1.FlinkFailed {
		answer.Failure, err = manager.Failure(ctx, id)
	} else if err == nil && p.Recorded.Options.Health.Enabled && !job.State.IsTerminal() {
		answer.Restarts, err = manager.Restarts(ctx, id)
	}
	return err
}
