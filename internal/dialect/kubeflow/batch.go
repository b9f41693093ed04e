package kubeflow

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/gang"
	"stoker.dev/stoker/internal/spark"
)

// GangScheduler returns what kind of batch scheduler has that name, or none.
func GangScheduler(settings *dialect.BatchSettings, name string) gang.Scheduler {
	switch {
	case name == string(gang.Volcano), name == string(gang.YuniKorn):
		return gang.Scheduler(name)
	case slices.Contains(settings.Coscheduling, name):
		return gang.Coscheduling
	}
	return ""
}

// batchScheduler returns the job's own, or the install's default unless a role names a scheduler.
func (t *translation) batchScheduler(roles ...*spark.Role) string {
	batch := &t.settings.Batch
	isPlaced := t.conf.Has(spark.KeyScheduler) || t.conf.Has(spark.Driver.KubernetesKey("scheduler.name")) ||
		t.conf.Has(spark.Executor.KubernetesKey("scheduler.name")) ||
		slices.ContainsFunc(roles, func(role *spark.Role) bool { return role.Template.Spec.SchedulerName != "" })
	if t.spec.BatchScheduler != "" || !batch.Enabled || isPlaced {
		return t.spec.BatchScheduler
	}
	return batch.Default
}

func (t *translation) addGang(job *spark.Job) {
	const field = "spec.batchScheduler"
	name := t.batchScheduler(&job.Driver, &job.Executor)
	if name == "" {
		t.checkBatchOptions("no batch scheduler is named", "queue", "priorityClassName", "resources")
		return
	}
	for role, pod := range map[spark.RoleName]*spark.Role{spark.Driver: &job.Driver, spark.Executor: &job.Executor} {
		pod.Template.Spec.SchedulerName = name
		t.conf.SetGiven(role.KubernetesKey("scheduler.name"), name, field)
	}

	options := ptr.Deref(t.spec.BatchSchedulerOptions, v1beta2.BatchSchedulerOptions{})
	request := &gang.Request{
		Scheduler: GangScheduler(&t.settings.Batch, name), Queue: options.Queue, PriorityClass: options.PriorityClassName, Resources: options.Resources,
	}
	const oneByOne = "the pods go to that scheduler one by one, since "
	switch {
	case !t.settings.Batch.Enabled:
		t.findings.Warn(field, oneByOne+"batch scheduling is off in this install", "ask an administrator to set batchScheduler.enabled")
		t.checkBatchOptions("batch scheduling is off in this install", "queue", "priorityClassName", "resources")
	case request.Scheduler == "":
		t.findings.Warn(field, oneByOne+fmt.Sprintf("%q is not known to have gangs", name),
			"write volcano or yunikorn, or ask an administrator to add it to batchScheduler.kubeSchedulerNames")
		t.checkBatchOptions("that scheduler is not known to have gangs", "queue", "priorityClassName", "resources")
	case t.hasOwnGroup(job, request.Scheduler):
		t.checkBatchOptions("the driver names a pod group of its own", "queue", "priorityClassName", "resources")
	default:
		t.nameGroup(request)
		job.Gang = request
	}
}

func (t *translation) nameGroup(request *gang.Request) {
	switch request.Scheduler {
	case gang.Volcano:
		request.Group = "spark-" + t.object.Name + "-pg"
	case gang.Coscheduling:
		// The pods carry this one as a label.
		request.Group = spark.VolumeName(t.object.Name, "-pg")
		t.checkBatchOptions("the coscheduling plugin has no such setting", "queue", "priorityClassName")
	case gang.YuniKorn:
		spark.CheckMetadata(&t.findings, "spec.batchSchedulerOptions.queue", map[string]string{"queue": request.Queue}, nil)
		t.checkBatchOptions("YuniKorn goes by the pods themselves", "priorityClassName", "resources")
	}
}

func (t *translation) hasOwnGroup(job *spark.Job, scheduler gang.Scheduler) bool {
	template := &job.Driver.Template
	switch scheduler {
	case gang.Volcano:
		return template.Annotations[gang.AnnotationVolcanoGroup] != "" || t.conf.Has(spark.Driver.KubernetesKey("annotation."+gang.AnnotationVolcanoGroup)) ||
			strings.Contains(t.conf.Get(spark.Driver.KubernetesKey("pod.featureSteps")), "VolcanoFeatureStep")
	case gang.Coscheduling:
		return template.Labels[gang.LabelCoschedulingGroup] != "" || t.conf.Has(spark.Driver.KubernetesKey("label."+gang.LabelCoschedulingGroup))
	default:
		return template.Annotations[gang.AnnotationTaskGroup] != "" || t.conf.Has(spark.Driver.KubernetesKey("annotation."+gang.AnnotationTaskGroup))
	}
}

// checkBatchOptions warns of those among the options that are set.
func (t *translation) checkBatchOptions(why string, ignored ...string) {
	options := ptr.Deref(t.spec.BatchSchedulerOptions, v1beta2.BatchSchedulerOptions{})
	isSet := map[string]bool{"queue": options.Queue != "", "priorityClassName": options.PriorityClassName != "", "resources": len(options.Resources) > 0}
	for _, name := range ignored {
		if isSet[name] {
			t.findings.Warn("spec.batchSchedulerOptions."+name, "this has no effect: "+why, "remove it")
		}
	}
}
