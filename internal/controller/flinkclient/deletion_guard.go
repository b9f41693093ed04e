package flinkclient

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
)

// In a foreground deletion, the garbage collector deletes a resource's dependents at once, whatever finalizers the
// resource has. But it spares a dependent that has another owner, and only removes the reference to the resource.
//
// The deletion guard is that other owner: an empty ConfigMap with no owner of its own, which Stoker deletes when the
// finalizer is done. An orphaning deletion removes the same references, so a second ConfigMap, the probe, tells the two
// apart. Only the resource owns the probe, so an orphaning deletion leaves it ownerless, and any other deletes it.
const (
	guardPrefix = "stoker-deletion-guard-"
	probePrefix = "stoker-deletion-probe-"
)

// GuardKey returns the key of a FlinkDeployment's deletion guard.
func GuardKey(deployment client.ObjectKey) client.ObjectKey {
	return client.ObjectKey{Namespace: deployment.Namespace, Name: guardPrefix + deployment.Name}
}

// ProbeKey returns the key of the probe that belongs to a FlinkDeployment's deletion guard.
func ProbeKey(deployment client.ObjectKey) client.ObjectKey {
	return client.ObjectKey{Namespace: deployment.Namespace, Name: probePrefix + deployment.Name}
}

// IsGuardOf reports whether a guard was created for this very resource, and not for an earlier one of its name.
func IsGuardOf(guard, resource metav1.Object) bool {
	return guard.GetAnnotations()[commonv1.AnnotationResourceUID] == string(resource.GetUID())
}

// DeleteGuard deletes a guard. Unless keepCluster is set, the objects that only the guard owns are deleted with it.
func DeleteGuard(
	ctx context.Context, writer *framework.Writer, guard *metav1.PartialObjectMetadata, keepCluster bool,
) error {
	if !keepCluster {
		return writer.Delete(ctx, guard)
	}
	if err := writer.Delete(ctx, guard, client.PropagationPolicy(metav1.DeletePropagationOrphan)); err != nil {
		return err
	}
	probe := gvk.Metadata(gvk.ConfigMap)
	probe.Namespace, probe.Name = guard.Namespace, probePrefix+ownership.JobName(guard)
	return writer.DeleteByName(ctx, probe)
}

// releaseGuard removes the guard of a resource that Stoker no longer reconciles, so that deleting the resource deletes
// its cluster.
func releaseGuard(ctx context.Context, writer *framework.Writer, kind *kinds.Type, resource client.Object) error {
	if kind != flinkkinds.Deployment {
		return nil
	}
	guard := gvk.Metadata(gvk.ConfigMap)
	if err := writer.Live().Get(ctx, GuardKey(client.ObjectKeyFromObject(resource)), guard); err != nil {
		return client.IgnoreNotFound(err)
	}
	if !IsGuardOf(guard, resource) {
		return nil
	}
	guard.TypeMeta = gvk.TypeMeta(gvk.ConfigMap)
	return DeleteGuard(ctx, writer, guard, resource.GetDeletionTimestamp() == nil)
}
