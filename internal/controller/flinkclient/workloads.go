package flinkclient

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/clusterstate"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
)

// Workloads is what has been observed of the Deployments and pods of a FlinkDeployment.
type Workloads struct {
	// Cluster has only the fields that follow from those objects.
	Cluster clusterstate.Cluster
	// Deployments holds the Deployments that the resource owns, of any attempt.
	Deployments []client.Object
	// ToAdopt holds those that have the resource as their owner in memory only.
	ToAdopt []client.Object
	// HasOwnerlessDeployment says that a Deployment has the cluster's name and labels, and no owner.
	HasOwnerlessDeployment bool
	// Guard is the resource's deletion guard, or nil.
	Guard *metav1.PartialObjectMetadata
	// HasAbandonedGuard says that an earlier resource of this name has left a deletion guard behind.
	HasAbandonedGuard bool
}

// ListLabelled lists the objects that have a FlinkDeployment's labels, whoever owns them.
func (c *Clients) ListLabelled(ctx context.Context, source Source, host *Job, list client.ObjectList) error {
	// Nothing has been created for a resource that was never valid, and its name may not fit into a label.
	if host.LastReconciled == nil && host.Desired.Invalid != "" {
		return nil
	}
	if source == Cached {
		return c.Deployments.ListLabelled(ctx, host.Object, list)
	}
	selector := client.MatchingLabels{commonv1.LabelKind: flinkkinds.Deployment.Label(), commonv1.LabelJob: host.Name}
	if err := c.Deployments.Live.List(ctx, list, client.InNamespace(host.Object.Namespace), selector); err != nil {
		return fmt.Errorf("listing the cluster's objects: %w", err)
	}
	return nil
}

// ObserveWorkloads reads the Deployments, ReplicaSets, pods and deletion guard of a FlinkDeployment.
// It also sets host.TakeoverAttempt.
func (c *Clients) ObserveWorkloads(ctx context.Context, source Source, host *Job) (*Workloads, error) {
	deployments, replicaSets, pods := &appsv1.DeploymentList{}, gvk.MetadataList(gvk.ReplicaSet), &corev1.PodList{}
	for _, list := range []client.ObjectList{deployments, replicaSets, pods} {
		err := c.ListLabelled(ctx, source, host, list)
		if err == nil && host.IsFromPreviousOperator() {
			err = c.appendPreviousOperatorObjects(ctx, source, host, list)
		}
		if err != nil {
			return nil, err
		}
	}

	workloads := &Workloads{}
	guard, err := GetConfigMap(ctx, c.Deployments.Reader(source), flinkkinds.Deployment, GuardKey(host.Key()))
	switch {
	case err != nil:
		return nil, err
	case guard != nil && IsGuardOf(guard, host.Object):
		workloads.Guard = guard
	case guard != nil:
		workloads.HasAbandonedGuard = true
	}

	jobManagers := clusterstate.JobManagers{ClusterName: host.Name}
	var taskManagers int32
	jobManagers.Deployment, taskManagers = workloads.addDeployments(host, deployments.Items)
	for _, replicaSet := range replicaSets.Items {
		if jobManagers.Deployment != nil && metav1.IsControlledBy(&replicaSet, jobManagers.Deployment) {
			jobManagers.ReplicaSets = append(jobManagers.ReplicaSets, replicaSet.UID)
		}
	}
	for i := range pods.Items {
		jobManagers.Pods = append(jobManagers.Pods, &pods.Items[i])
	}
	now := c.Deployments.Config.Clock.Now()
	warnings := c.Deployments.PendingPodEvents(ctx, host.Object.Namespace, jobManagers.Pods, now)
	jobManagers.PodContext = diagnose.PodContext{Now: now, Warnings: warnings}

	workloads.Cluster = jobManagers.Observe()
	workloads.Cluster.TaskManagers = taskManagers
	workloads.Cluster.NeedsAdoption = len(workloads.ToAdopt) > 0
	return workloads, nil
}

// addDeployments keeps the Deployments that the host owns. It returns the newest attempt's Deployment of JobManagers,
// or nil, and the number of TaskManagers that the attempt's other Deployment asks for.
func (w *Workloads) addDeployments(
	host *Job, deployments []appsv1.Deployment,
) (jobManagers *appsv1.Deployment, taskManagers int32) {
	for _, deployment := range deployments {
		deployment.TypeMeta = gvk.TypeMeta(gvk.Deployment)
		w.RestoreOwner(host, &deployment)
		w.adoptInMemory(host, &deployment)
		if metav1.IsControlledBy(&deployment, host.Object) {
			w.Deployments = append(w.Deployments, &deployment)
			host.TakeoverAttempt = ownership.Attempt(&deployment)
		}

		switch {
		case !ownership.IsOfAttempt(&deployment, host.Object, host.AttemptNumber()):
		case deployment.Name == host.Name:
			jobManagers = &deployment
		default:
			taskManagers = *deployment.Spec.Replicas
		}
	}
	return jobManagers, taskManagers
}

// RestoreOwner gives an object that the guard has kept, in memory, the owner reference that the garbage collector
// removed in a foreground deletion of the host.
func (w *Workloads) RestoreOwner(host *Job, object client.Object) {
	isGuarded := w.Guard != nil && ownership.IsOwnedBy(object, w.Guard.UID)
	if isGuarded && host.IsDeleted() && !ownership.IsOwnedBy(object, host.UID) {
		object.SetOwnerReferences(append(slices.Clip(object.GetOwnerReferences()), controllerReference(host)))
	}
}

// adoptInMemory treats an ownerless Deployment from the previous operator as the host's own. That operator created such
// Deployments when it recovered a session cluster. If the host is being deleted, the Deployment was orphaned instead.
func (w *Workloads) adoptInMemory(host *Job, deployment *appsv1.Deployment) {
	hasClusterName := deployment.Name == host.Name || deployment.Name == resources.TaskManagerDeploymentName(host.Name)
	if len(deployment.OwnerReferences) > 0 || !hasClusterName {
		return
	}
	w.HasOwnerlessDeployment = true
	if host.IsFromPreviousOperator() && !host.IsDeleted() {
		deployment.OwnerReferences = []metav1.OwnerReference{controllerReference(host)}
		w.ToAdopt = append(w.ToAdopt, deployment)
	}
}

func controllerReference(host *Job) metav1.OwnerReference {
	return *metav1.NewControllerRef(host.Object, flinkkinds.Deployment.GroupVersionKind)
}
