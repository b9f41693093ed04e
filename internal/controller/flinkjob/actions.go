package flinkjob

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/lifecycle"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/status/reasons"
)

// runActions carries out the actions of the stored status, in the order of lifecycle.Actions.
func (r *reconciliation) runActions(ctx context.Context, writer *framework.Writer) (lifecycle.ActionResult, error) {
	actions := &r.outcome.Actions
	isLaunching := r.outcome.Status.Lifecycle.Phase == v1beta1.PhaseLaunching

	// No evidence is removed, and nothing starts, until the restore point is also recorded outside the status.
	// A namespace that is being deleted forbids that write, which must not hold up the deletion.
	switch err := r.writeStateRecord(ctx, writer, actions.StateRecord); {
	case err == nil, r.job.IsDeleted() && apierrors.IsForbidden(err):
	case isLaunching && actions.Submit == nil:
		return launchFailure(ctx, err), nil
	default:
		return lifecycle.ActionResult{}, err
	}

	// These errors do not hold up the job. They are returned at the end, or only logged if the status reports another
	// failure or the finalizer is removed.
	deferredErr := errors.Join(
		r.updateSnapshots(ctx, writer),
		r.updateAutoscalerHistory(ctx, writer),
		r.updatePullPods(ctx, writer),
		r.deleteOwned(ctx, writer, func(uid types.UID) bool { return slices.Contains(actions.DeleteObjects, uid) }),
	)
	if err := r.completeCluster(ctx, writer); err != nil {
		if isLaunching {
			logDeferredError(ctx, deferredErr)
			return launchFailure(ctx, err), nil
		}
		deferredErr = errors.Join(deferredErr, err)
	}

	result := r.sendRequests(ctx)
	if actions.BlockReplay {
		err := r.blockReplay(ctx, writer)
		result.ReplayBlocked = err == nil
		deferredErr = errors.Join(deferredErr, err)
	}
	if result.Failure != nil {
		logDeferredError(ctx, deferredErr)
		return result, nil
	}

	err := r.changeCluster(ctx, writer)
	if actions.FinalReport != "" && err == nil {
		logDeferredError(ctx, deferredErr)
		return result, r.finalize(ctx, writer)
	}
	return result, errors.Join(deferredErr, err)
}

func logDeferredError(ctx context.Context, err error) {
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot write one of the job's objects")
	}
}

// launchFailure turns an error from the API server into the reason that the status shows.
func launchFailure(ctx context.Context, err error) lifecycle.ActionResult {
	reason, remedy := diagnose.ClassifyAPIError(err)
	failure := &lifecycle.ActionFailure{Reason: reason, Message: err.Error() + "; " + remedy}
	if reason == reasons.APIUnavailable {
		// The text of such errors varies from try to try, and each change would cost a status write.
		log.FromContext(ctx).Error(err, "Cannot launch; trying again")
		failure.Message = remedy
	}
	return lifecycle.ActionResult{Failure: failure}
}

// updateSnapshots creates the pending FlinkStateSnapshots, and deletes the expired ones.
func (r *reconciliation) updateSnapshots(ctx context.Context, writer *framework.Writer) (err error) {
	writer = writer.ForKind(r.clients.Snapshots.LiveClient)
	for _, pending := range r.outcome.Actions.CreateSnapshots {
		err = errors.Join(err, r.kind.CreateSnapshot(ctx, writer, r.resource.Object, pending))
	}
	for _, expired := range r.outcome.Actions.DeleteSnapshots {
		identity := metav1.ObjectMeta{Namespace: r.job.Object.Namespace, Name: expired.Name, UID: expired.UID}
		err = errors.Join(err, writer.Delete(ctx, &kinds.Object{ObjectMeta: identity}))
	}
	return err
}

// completeCluster adds the owners and creates the objects that the cluster lacks.
func (r *reconciliation) completeCluster(ctx context.Context, writer *framework.Writer) (err error) {
	actions := &r.outcome.Actions
	if actions.AdoptDeployments {
		for _, deployment := range r.cluster.ToAdopt {
			err = errors.Join(err, addOwner(ctx, writer, deployment, r.kind.ControllerReference(r.job.Object)))
		}
	}
	if actions.AddDeletionGuard && err == nil {
		err = r.addDeletionGuard(ctx, writer)
	}
	if actions.Create != nil && err == nil {
		err = r.createMissingObjects(ctx, writer, *actions.Create)
	}
	return err
}

// addOwner adds an owner reference to an object, and never to a later object of the same name.
func addOwner(ctx context.Context, writer *framework.Writer, object client.Object, owner metav1.OwnerReference) error {
	change := metav1.ObjectMeta{UID: object.GetUID(), OwnerReferences: []metav1.OwnerReference{owner}}
	err := writer.Patch(ctx, framework.Copy(object), framework.MetadataPatch(types.StrategicMergePatchType, change))
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("adding an owner to the %s %s: %w", gvk.KindOf(object), object.GetName(), err)
	}
	return nil
}

func (r *reconciliation) createMissingObjects(
	ctx context.Context,
	writer *framework.Writer,
	start resources.Start,
) error {
	settings, err := r.kind.SettingsFor(ctx, r.resource.Object.Namespace)
	if err != nil {
		return err
	}
	objects := r.outcome.Deployed.Build(settings, r.resource.Object, start)
	objects.JobManager.Spec.Paused = true
	for _, object := range objects.All() {
		if r.existsInAttempt(object) {
			continue
		}
		if guard := r.cluster.Guard; guard != nil && guard.DeletionTimestamp == nil {
			object.SetOwnerReferences(append(slices.Clip(object.GetOwnerReferences()), r.guardReference()))
		}
		if err := r.completeIdentity(ctx, object, objects); err != nil {
			return err
		}
		if err := writer.CreateForAttempt(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// completeIdentity adds the namespace's pull secrets to the generated ServiceAccount, and what mutating webhooks inject
// into TaskManagers to that ServiceAccount's declarations. It leaves other objects as they are.
func (r *reconciliation) completeIdentity(ctx context.Context, object client.Object, objects *resources.Objects) error {
	switch object := object.(type) {
	case *corev1.ServiceAccount:
		return r.kind.InheritPullSecrets(ctx, object)
	case *rbacv1.RoleBinding:
		if rbac.IsDeclarationsBinding(object.Name) && objects.SampleTaskManagerPod != nil {
			injected := r.kind.DryRunPod(ctx, objects.SampleTaskManagerPod).Injected
			rbac.Declare(object, objects.ServiceAccount.Name, rbac.Undeclared(object, injected))
		}
	}
	return nil
}

// changeCluster unpauses, resizes or tears down the cluster, and deletes its obsolete HA data.
func (r *reconciliation) changeCluster(ctx context.Context, writer *framework.Writer) (err error) {
	for _, object := range r.cluster.Deployments {
		deployment, _ := object.(*appsv1.Deployment)
		if spec := r.specPatchFor(deployment); spec != "" {
			patchErr := writer.Patch(ctx, deployment.DeepCopy(), framework.SpecPatch(types.MergePatchType, deployment.UID, spec))
			err = errors.Join(err, framework.IgnoreChanged(patchErr, "changing the Deployment "+deployment.Name))
		}
	}
	if r.outcome.Actions.Teardown == lifecycle.DeleteAllObjects {
		err = errors.Join(err, r.deleteOwned(ctx, writer, func(types.UID) bool { return true }))
	}
	return errors.Join(err, r.deleteHAData(ctx, writer))
}

// specPatchFor returns the change that the actions make to a Deployment's spec, in JSON, or "".
func (r *reconciliation) specPatchFor(deployment *appsv1.Deployment) string {
	actions, runsJobManagers := &r.outcome.Actions, deployment.Name == r.job.Name
	switch {
	case runsJobManagers && actions.Unpause:
		return `{"paused":false}`
	case runsJobManagers && actions.Teardown == lifecycle.ScaleJobManagersToZero && *deployment.Spec.Replicas > 0:
		return `{"replicas":0}`
	case !runsJobManagers && actions.ResizeTaskManagers > 0:
		return fmt.Sprintf(`{"replicas":%d}`, actions.ResizeTaskManagers)
	}
	return ""
}

// deleteOwned deletes the selected objects of the cluster. A Deployment is deleted in the foreground, so that it stays
// until its pods are gone, including the TaskManagers of a native cluster.
func (r *reconciliation) deleteOwned(
	ctx context.Context, writer *framework.Writer, isSelected func(types.UID) bool,
) (err error) {
	for _, object := range r.cluster.owned {
		if !isSelected(object.GetUID()) {
			continue
		}
		var options []client.DeleteOption
		if _, isDeployment := object.(*appsv1.Deployment); isDeployment {
			options = append(options, client.PropagationPolicy(metav1.DeletePropagationForeground))
		}
		err = errors.Join(err, writer.Delete(ctx, object, options...))
	}
	return err
}
