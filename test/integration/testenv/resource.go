package testenv

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

// Resource is a Spark resource of any kind, in unstructured form. Most are of Apache's or Stackable's kinds.
type Resource struct {
	*Env
	*unstructured.Unstructured
}

// ResourceOf returns the Resource for an object, without creating the object.
func (env *Env) ResourceOf(object *unstructured.Unstructured) Resource {
	return Resource{Env: env, Unstructured: object}
}

// BuildResource returns a small resource of one of Apache's or Stackable's kinds, with merge patches in YAML applied
// to its spec. It does not create the resource.
func (env *Env) BuildResource(kind *kinds.Descriptor, name string, patches ...string) Resource {
	return env.ResourceOf(h.Raw(kind, env.Namespace, name, patches...))
}

// CreateResource builds a resource as BuildResource does, and creates it.
func (env *Env) CreateResource(kind *kinds.Descriptor, name string, patches ...string) Resource {
	env.T.Helper()
	return env.BuildResource(kind, name, patches...).Submit()
}

// Submit creates the resource.
func (r Resource) Submit() Resource {
	r.T.Helper()
	r.Create(r.Unstructured)
	return r
}

// WithTemplate annotates one of Stackable's jobs so that it is merged over the named template.
func (r Resource) WithTemplate(template string) Resource {
	r.SetAnnotations(
		map[string]string{v1alpha1.TemplateAnnotations + "merge": "true", v1alpha1.TemplateAnnotations + "0.name": template},
	)
	return r
}

// EditSpec applies a merge patch in YAML to the resource's spec.
func (r Resource) EditSpec(spec string) Resource {
	r.T.Helper()
	r.Patch(r.Unstructured, "{spec: "+spec+"}")
	return r
}

// SetStatus writes a status in YAML, as the previous operator would have.
func (r Resource) SetStatus(status string) Resource {
	r.T.Helper()
	r.Object["status"] = ParseObject(status).Object
	h.Check(r.T, Cluster.Status().Update(r.T.Context(), r.Unstructured))
	return r
}

// NonControllerOwner returns a reference to the resource as Apache's operator writes one: without the controller
// flag.
func (r Resource) NonControllerOwner() []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: r.GetAPIVersion(), Kind: r.GetKind(), Name: r.GetName(), UID: r.GetUID()}}
}

// CreatePreviousStatefulSet gives the resource a StatefulSet, as the previous operator would have.
func (r Resource) CreatePreviousStatefulSet(role string) *appsv1.StatefulSet {
	r.T.Helper()
	labels := map[string]string{"spark-role": role}
	set := &appsv1.StatefulSet{ObjectMeta: r.Meta(r.GetName() + "-" + role), Spec: appsv1.StatefulSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: SingleContainerPodSpec(role)},
	}}
	set.OwnerReferences = r.NonControllerOwner()
	r.Create(set)
	return set
}

// StatusAs decodes an object's status into T.
func StatusAs[T any](object *unstructured.Unstructured) (status T) {
	fields, _ := object.Object["status"].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &status); err != nil {
		panic(err)
	}
	return status
}

// AwaitStatus waits for a status that is up to date with the spec and passes the check.
func (r Resource) AwaitStatus(what string, check func(commonv1.JobStatus) bool) (status commonv1.JobStatus) {
	r.T.Helper()
	h.Eventually(r.T, func() error {
		if err := Cluster.Get(r.T.Context(), r.Key(r.GetName()), r.Unstructured); err != nil {
			return err
		}
		status = StatusAs[commonv1.JobStatus](r.Unstructured)
		if status.ObservedGeneration != r.GetGeneration() || !check(status) {
			return fmt.Errorf("%s is not %s: %v", r.GetName(), what, r.Object["status"])
		}
		return nil
	})
	return status
}

// AwaitCondition waits until a condition has the reason, and returns the condition's message.
func (r Resource) AwaitCondition(condition, reason string) string {
	r.T.Helper()
	status := r.AwaitStatus(condition+" for "+reason, func(s commonv1.JobStatus) bool {
		found := meta.FindStatusCondition(s.Conditions, condition)
		return found != nil && found.Reason == reason
	})
	return meta.FindStatusCondition(status.Conditions, condition).Message
}

// AwaitLaunch waits until an attempt has its driver, and returns the pod.
func (r Resource) AwaitLaunch(attempt int32) *corev1.Pod {
	r.T.Helper()
	status := r.AwaitStatus(fmt.Sprint("at attempt ", attempt), func(s commonv1.JobStatus) bool {
		if len(s.Attempts) == 0 {
			return false
		}
		latest := s.Attempts[len(s.Attempts)-1]
		return latest.Number == attempt && latest.DriverUID != ""
	})
	return AwaitObject(r.Env, status.Attempts[len(status.Attempts)-1].DriverPod, "there", Exists[*corev1.Pod])
}

// RunStatefulSet plays the kubelet for a StatefulSet's pods until all are ready and of the newest revision, and the
// StatefulSet passes the check.
func (env *Env) RunStatefulSet(name string, check func(*appsv1.StatefulSet) bool) *appsv1.StatefulSet {
	env.T.Helper()
	return AwaitObject(env, name, "up", func(set *appsv1.StatefulSet) bool {
		for i := range *set.Spec.Replicas {
			pod := &corev1.Pod{}
			err := Cluster.Get(env.T.Context(), env.Key(fmt.Sprint(name, "-", i)), pod)
			if err == nil && pod.Spec.NodeName != "" && pod.Status.Phase == corev1.PodPending {
				// This fails if the pod has been replaced meanwhile, and the next poll then finds the new pod.
				_ = Cluster.UpdatePod(env.T.Context(), pod, h.MakeReady)
			}
		}

		status := set.Status
		isRolledOut := status.ObservedGeneration == set.Generation && status.UpdatedReplicas == status.Replicas
		return check(set) && isRolledOut && status.ReadyReplicas == *set.Spec.Replicas
	})
}
