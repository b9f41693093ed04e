package resources

import (
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/gang"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// gangRole returns the name of a role's task group in YuniKorn, and of its pod set in Kueue.
func gangRole(role sparkconf.Role) string {
	return "spark-" + string(role)
}

// setGangProperties adds the gang scheduler's labels and annotations to both roles. It uses properties, because they
// reach the pods whether Stoker, a submitter service or the driver creates them.
func (b *builder) setGangProperties() {
	if b.job.Gang == nil {
		return
	}
	for _, role := range []sparkconf.Role{sparkconf.Driver, sparkconf.Executor} {
		labels, annotations := b.job.Gang.PodMetadata(gangRole(role))
		for key, value := range labels {
			b.conf.SetValue(role.KubernetesKey("label."+key), value)
		}
		for key, value := range annotations {
			b.conf.SetValue(role.KubernetesKey("annotation."+key), value)
		}
	}
}

// gangMembers returns the pods that the job starts with, by which gangs and quotas are sized.
func (b *builder) gangMembers(driver, executor *corev1.Pod) []gang.Member {
	members := []gang.Member{{
		Role:   gangRole(sparkconf.Driver),
		Count:  1,
		Labels: b.placeholderLabels(sparkconf.Driver, &b.job.Driver),
		Pod:    &driver.Spec,
	}}
	if executor == nil {
		return members
	}

	executorSpec := executor.Spec
	executorSpec.NodeSelector = b.nodeSelector(sparkconf.Executor, executorSpec.NodeSelector)
	executorSpec.SchedulerName = b.schedulerName(sparkconf.Executor, executorSpec.SchedulerName)
	return append(members, gang.Member{
		Role:   gangRole(sparkconf.Executor),
		Count:  b.sizes.InitialExecutors(),
		Labels: b.placeholderLabels(sparkconf.Executor, &b.job.Executor),
		Pod:    &executorSpec,
	})
}

// placeholderLabels returns the labels for YuniKorn's placeholder pods. The operator's own labels are left out,
// because a placeholder with them would be mistaken for one of the job's pods.
func (b *builder) placeholderLabels(role sparkconf.Role, spec *sparkpod.RoleSpec) map[string]string {
	labels := objectmeta.MergeMaps(spec.Template.Labels, b.roleLabels(role))
	maps.DeleteFunc(labels, func(key, _ string) bool {
		return strings.HasPrefix(key, "stoker.dev/") || strings.HasPrefix(key, "sparkoperator.k8s.io/")
	})
	return labels
}

// addGangScheduling describes the finished pods to the gang scheduler: in a PodGroup or, for YuniKorn, in annotations
// of the driver.
func (b *builder) addGangScheduling(objects *Objects) {
	request := b.job.Gang
	if request == nil {
		return
	}
	if request.Scheduler != gang.YuniKorn {
		objects.PodGroup = request.NewPodGroup(b.objectMeta(""), objects.GangMembers)
		return
	}

	taskGroups, err := gang.TaskGroups(objects.GangMembers)
	if err != nil {
		b.findings.AddError("spec", "the task groups cannot be written: "+err.Error(), "correct that value")
	}
	annotations := objects.Pod.Annotations
	annotations[gang.AnnotationTaskGroups] = taskGroups
	annotations[gang.AnnotationSchedulingPolicy] = gang.WithHardStyle(annotations[gang.AnnotationSchedulingPolicy])
}

// buildWorkload returns the Workload that asks Kueue to admit the attempt, or nil if the job is in no queue.
func (b *builder) buildWorkload(members []gang.Member) *kueue.Workload {
	if b.job.Queue == nil {
		return nil
	}
	if b.sizes.UsesDynamicAllocation() {
		b.findings.AddError(b.conf[sparkconf.KeyDynamicAllocation].Field, "Kueue admits a fixed number of pods",
			"set spark.executor.instances in its place, or leave the queue")
	}

	// The ID depends on the job's UID, so the name differs from the Workload of a deleted job of the same name.
	name := fmt.Sprintf("%s-%d-%.5s", b.job.Name, b.job.Attempt.Number, b.job.Attempt.hexID())
	return b.job.Queue.NewWorkload(b.objectMeta(name), members, b.findings)
}

// ApplyPlacements adds to both pod templates the labels, annotations, node selectors and tolerations that Kueue has
// assigned.
func (j *Job) ApplyPlacements(placements kueue.Placements) {
	applyPlacements(&j.Driver.Template, placements[gangRole(sparkconf.Driver)])
	applyPlacements(&j.Executor.Template, placements[gangRole(sparkconf.Executor)])
}

func applyPlacements(template *corev1.PodTemplateSpec, placements []kueue.Placement) {
	for _, placement := range placements {
		template.Labels = objectmeta.MergeMaps(template.Labels, placement.Labels)
		template.Annotations = objectmeta.MergeMaps(template.Annotations, placement.Annotations)
		template.Spec.NodeSelector = objectmeta.MergeMaps(template.Spec.NodeSelector, placement.NodeSelector)
		template.Spec.Tolerations = append(template.Spec.Tolerations, placement.Tolerations...)
	}
}
