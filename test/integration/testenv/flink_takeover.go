package testenv

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

// PreviousOperatorJobID is the Flink job ID of a job that the previous operator has started.
const PreviousOperatorJobID = "0123456789abcdef0123456789abcdef"

// DeployAsPreviousOperator creates a resource's cluster from a spec, with the owners and labels that the Apache Flink
// operator would give the objects.
func (env *FlinkEnv) DeployAsPreviousOperator(job *h.Flink, spec ...string) {
	env.T.Helper()
	// Stoker renders the objects, and its own labels are then removed.
	o := &Operator{}
	o.Options.Settings = *kinds.DefaultSettings()
	withFlink(o)
	object := &kinds.Object{ObjectMeta: env.Meta(job.Name), Spec: h.Merge(spec...)}
	plan := flinkplan.ReadDeployment(&o.Options.Settings, object, object.Spec)
	objects := plan.Build(
		&o.Options.Settings, object, resources.Start{ID: "theirs", JobID: PreviousOperatorJobID, DefaultHA: new(false)},
	)
	removeStokerLabels := func(labels map[string]string) {
		maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, "stoker.dev/") })
	}
	resource := metav1.OwnerReference{
		APIVersion:         v1beta1.GroupVersion.String(),
		Kind:               job.Kind,
		Name:               job.Name,
		UID:                job.Read().UID,
		BlockOwnerDeletion: new(true),
	}
	removeStokerLabels(objects.JobManager.Spec.Template.Labels)
	objects.JobManager.Spec.Paused = true
	for _, object := range slices.Backward(objects.All()) {
		owner := metav1.OwnerReference{
			APIVersion:         "apps/v1",
			Kind:               "Deployment",
			Name:               job.Name,
			UID:                objects.JobManager.UID,
			BlockOwnerDeletion: new(true),
		}
		if kind := object.GetObjectKind().GroupVersionKind().Kind; kind == "Deployment" || kind == "Ingress" {
			owner = resource
		}
		removeStokerLabels(object.GetLabels())
		object.SetOwnerReferences([]metav1.OwnerReference{owner})
		env.Create(object)
	}
	h.Check(env.T, Cluster.Patch(env.T.Context(), objects.JobManager, h.MergePatch(`{"spec":{"paused":false}}`)))

	env.AwaitThat("the previous operator's JobManager", func() bool {
		found := &appsv1.Deployment{}
		return Cluster.Get(env.T.Context(), env.Key(job.Name), found) == nil && found.Status.AvailableReplicas > 0
	})
}

// RunUnderPreviousOperator runs "count" as the Apache Flink operator would, hidden from Stoker, and makes the job
// take a checkpoint. It returns the parts of the spec.
func (env *FlinkEnv) RunUnderPreviousOperator(patches ...string) []string {
	spec := append([]string{SpecCluster, SpecApplication, SpecCheckpoints}, patches...)
	env.DeployAsPreviousOperator(env.Count.ApplyHidden(spec...), spec...)
	env.JobManager().Checkpoint()
	return slices.Clip(spec)
}

// DeleteJobManagerDeployment deletes the Deployment of "count", and waits until it and its dependents are gone.
func (env *FlinkEnv) DeleteJobManagerDeployment() {
	deployment := env.JobManagerDeployment()
	env.Delete(deployment, client.PropagationPolicy(metav1.DeletePropagationForeground))
	env.AwaitGone(deployment)
}
