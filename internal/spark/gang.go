package spark

import (
	"maps"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/gang"
)

func (r RoleName) taskGroup() string { return "spark-" + string(r) }

// markGang goes through the properties, which reach both roles whoever builds their pods.
func (b *builder) markGang() {
	if b.job.Gang == nil {
		return
	}
	for _, role := range []RoleName{Driver, Executor} {
		labels, annotations := b.job.Gang.Marks(role.taskGroup())
		for key, value := range labels {
			b.write(role.KubernetesKey("label."+key), value)
		}
		for key, value := range annotations {
			b.write(role.KubernetesKey("annotation."+key), value)
		}
	}
}

// firstExecutors is how many the driver asks for as it starts.
func (b *builder) firstExecutors() int32 {
	count := func(key string) int32 { return b.integer(key, 0, 0, math.MaxInt32) }
	if !b.makesNoPods() && b.flag(KeyDynamicAllocation) {
		return max(count("spark.dynamicAllocation.minExecutors"), count("spark.dynamicAllocation.initialExecutors"), count(KeyExecutorInstances))
	}
	return b.demand().Always
}

// members returns the pods that the job starts with, which gangs and quotas are sized by.
func (b *builder) members(driver, executor *corev1.Pod) []gang.Member {
	// A placeholder with the operator's labels would pass for one of the job's pods.
	usersLabels := func(role RoleName, template *Role) map[string]string {
		labels := merged(template.Template.Labels, b.roleLabels(role))
		maps.DeleteFunc(labels, func(key, _ string) bool {
			return strings.HasPrefix(key, "stoker.dev/") || strings.HasPrefix(key, "sparkoperator.k8s.io/")
		})
		return labels
	}
	members := []gang.Member{{Role: Driver.taskGroup(), Count: 1, Labels: usersLabels(Driver, &b.job.Driver), Pod: &driver.Spec}}
	if executor != nil {
		placed := executor.Spec
		placed.NodeSelector = b.nodeSelector(Executor, placed.NodeSelector)
		members = append(members, gang.Member{Role: Executor.taskGroup(), Count: b.firstExecutors(), Labels: usersLabels(Executor, &b.job.Executor), Pod: &placed})
	}
	return members
}

// formGang describes the finished pods to the scheduler.
func (b *builder) formGang(objects *Objects) {
	request := b.job.Gang
	if request == nil {
		return
	}
	if objects.Group = request.PodGroup(b.objectMeta(""), objects.Members); request.Scheduler != gang.YuniKorn {
		return
	}
	groups, err := gang.TaskGroups(objects.Members)
	if err != nil {
		b.findings.Refuse("spec", "the task groups cannot be written: "+err.Error(), "correct that value")
	}
	objects.Pod.Annotations[gang.AnnotationTaskGroups] = groups
}
