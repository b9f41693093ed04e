package testenv

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

// backupKinds lists the kinds in a backup, in the order in which Velero restores them.
var backupKinds = []string{
	"v1/ServiceAccount",
	"rbac.authorization.k8s.io/v1/RoleBinding",
	"v1/ConfigMap",
	"v1/Secret",
	"v1/PersistentVolumeClaim",
	"v1/Service",
	"networking.k8s.io/v1/Ingress",
	"policy/v1/PodDisruptionBudget",
	"v1/Pod",
	"apps/v1/StatefulSet",
	"networking.k8s.io/v1/NetworkPolicy",
	"autoscaling/v2/HorizontalPodAutoscaler",
	"gateway.networking.k8s.io/v1/HTTPRoute",
	"gateway.networking.k8s.io/v1/GRPCRoute",
}

// BackUp returns the objects that carry a job's label, in the order in which Velero restores them. It leaves out the
// object named "bystander", with which the fault tests imitate a job's object.
func (env *Env) BackUp(name string) (objects []unstructured.Unstructured) {
	env.T.Helper()
	for _, kind := range backupKinds {
		list := &unstructured.UnstructuredList{}
		list.SetAPIVersion(path.Dir(kind))
		list.SetKind(path.Base(kind) + "List")
		env.List(list, client.MatchingLabels{"stoker.dev/job": name})
		objects = append(
			objects,
			slices.DeleteFunc(
				list.Items, func(object unstructured.Unstructured) bool { return object.GetName() == "bystander" },
			)...)
	}
	return objects
}

// Restore creates objects as Velero does: with their labels, annotations and finalizers, and without UID, owners,
// status or node.
func (env *Env) Restore(objects []unstructured.Unstructured) {
	env.T.Helper()
	for _, object := range objects {
		restored := object.DeepCopy()
		for _, field := range []string{
			"metadata.uid", "metadata.resourceVersion", "metadata.creationTimestamp", "metadata.generation",
			"metadata.ownerReferences",
			"metadata.managedFields", "status", "spec.nodeName", "spec.priority",
		} {
			unstructured.RemoveNestedField(restored.Object, strings.Split(field, ".")...)
		}
		if address, _, _ := unstructured.NestedString(restored.Object, "spec", "clusterIP"); address != corev1.ClusterIPNone {
			unstructured.RemoveNestedField(restored.Object, "spec", "clusterIP")
			unstructured.RemoveNestedField(restored.Object, "spec", "clusterIPs")
		}
		env.Create(restored)
	}
}

// OwnerlessObjects returns "Kind/name" for each of a job's objects that has no owner. It leaves out Secrets, which
// the operator may not read.
func (env *Env) OwnerlessObjects(name string) (names []string) {
	for _, object := range env.BackUp(name) {
		if len(object.GetOwnerReferences()) == 0 && object.GetKind() != "Secret" {
			names = append(names, object.GetKind()+"/"+object.GetName())
		}
	}
	return names
}

// RemoveStatus removes a resource's whole status.
func (env *Env) RemoveStatus(resource client.Object) {
	env.T.Helper()
	h.Check(
		env.T,
		Cluster.Status().Patch(
			env.T.Context(), resource,
			client.RawPatch(types.JSONPatchType, []byte(`[{"op":"remove","path":"/status"}]`)),
		),
	)
}
