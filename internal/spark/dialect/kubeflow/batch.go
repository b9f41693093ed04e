package kubeflow

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/spark/gang"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const batchSchedulerField = "spec.batchScheduler"

// batchOption is the name of a field of spec.batchSchedulerOptions.
type batchOption string

const (
	optionQueue         batchOption = "queue"
	optionPriorityClass batchOption = "priorityClassName"
	optionResources     batchOption = "resources"
)

var allBatchOptions = []batchOption{optionQueue, optionPriorityClass, optionResources}

// GangScheduler returns the type of the gang scheduler that has a given scheduler name. The result is empty if the
// scheduler is not known to support gang scheduling.
func GangScheduler(settings *kinds.BatchSettings, name string) gang.Scheduler {
	switch {
	case name == string(gang.Volcano), name == string(gang.YuniKorn):
		return gang.Scheduler(name)
	case slices.Contains(settings.Coscheduling, name):
		return gang.Coscheduling
	default:
		return ""
	}
}

// batchSchedulerName returns spec.batchScheduler. A job that names no scheduler in any way gets the operator's default.
func (b *jobBuilder) batchSchedulerName(job *resources.Job) string {
	if b.spec.BatchScheduler != "" {
		return b.spec.BatchScheduler
	}

	namesScheduler := b.conf.Has(sparkconf.KeyScheduler) ||
		b.conf.Has(sparkconf.Driver.KubernetesKey("scheduler.name")) ||
		b.conf.Has(sparkconf.Executor.KubernetesKey("scheduler.name")) ||
		job.Driver.Template.Spec.SchedulerName != "" ||
		job.Executor.Template.Spec.SchedulerName != ""
	if namesScheduler || !b.settings.Batch.Enabled {
		return ""
	}
	return b.settings.Batch.Default
}

// addBatchScheduling assigns the job's pods to its batch scheduler, and asks for gang scheduling where possible.
func (b *jobBuilder) addBatchScheduling(job *resources.Job) {
	name := b.batchSchedulerName(job)
	if name == "" {
		b.warnOfIgnoredOptions("no batch scheduler is named", allBatchOptions...)
		return
	}
	job.Driver.Template.Spec.SchedulerName = name
	job.Executor.Template.Spec.SchedulerName = name
	b.conf.SetIfNotEmpty(sparkconf.Driver.KubernetesKey("scheduler.name"), name, batchSchedulerField)
	b.conf.SetIfNotEmpty(sparkconf.Executor.KubernetesKey("scheduler.name"), name, batchSchedulerField)

	const (
		oneByOne    = "the pods go to that scheduler one by one, since "
		batchIsOff  = "batch scheduling is off in this install"
		hasOwnGroup = "the driver names a pod group of its own"
	)
	scheduler := GangScheduler(&b.settings.Batch, name)
	switch {
	case !b.settings.Batch.Enabled:
		b.findings.AddWarning(batchSchedulerField, oneByOne+batchIsOff,
			"ask an administrator to set batchScheduler.enabled")
		b.warnOfIgnoredOptions(batchIsOff, allBatchOptions...)
	case scheduler == "":
		b.findings.AddWarning(batchSchedulerField,
			oneByOne+fmt.Sprintf("%q is not known to support gang scheduling", name),
			"write volcano or yunikorn, or ask an administrator to add it to batchScheduler.kubeSchedulerNames")
		b.warnOfIgnoredOptions("that scheduler is not known to support gang scheduling", allBatchOptions...)
	case !b.namesOwnPodGroup(job, scheduler):
		job.Gang = b.gangRequest(scheduler)
	case scheduler == gang.YuniKorn:
		// The queue still applies, because YuniKorn reads it from a label of each pod and not from a task group.
		for _, role := range []sparkconf.Role{sparkconf.Driver, sparkconf.Executor} {
			b.conf.SetIfNotEmpty(role.KubernetesKey("label."+gang.LabelYuniKornQueue),
				b.batchOptions().Queue, "spec.batchSchedulerOptions.queue")
		}
		b.warnOfIgnoredOptions(hasOwnGroup, optionPriorityClass, optionResources)
	default:
		b.warnOfIgnoredOptions(hasOwnGroup, allBatchOptions...)
	}
}

func (b *jobBuilder) batchOptions() v1beta2.BatchSchedulerOptions {
	return ptr.Deref(b.spec.BatchSchedulerOptions, v1beta2.BatchSchedulerOptions{})
}

// gangRequest returns the job's request to a gang scheduler, and warns about the options that the scheduler ignores.
func (b *jobBuilder) gangRequest(scheduler gang.Scheduler) *gang.Request {
	options := b.batchOptions()
	request := &gang.Request{
		Scheduler:     scheduler,
		Queue:         options.Queue,
		PriorityClass: options.PriorityClassName,
		Resources:     options.Resources,
	}

	switch scheduler {
	case gang.Volcano:
		request.PodGroupName = "spark-" + b.object.Name + "-pg"
	case gang.Coscheduling:
		// The pods have the PodGroup's name as a label value, which has the same length limit as a volume's name.
		request.PodGroupName = volumes.VolumeName(b.object.Name, "-pg")
		b.warnOfIgnoredOptions("the coscheduling plugin has no such setting", optionQueue, optionPriorityClass)
	case gang.YuniKorn:
		queueLabel := map[string]string{"queue": request.Queue}
		objectmeta.CheckMetadata(&b.findings, "spec.batchSchedulerOptions.queue", queueLabel, nil)
		b.warnOfIgnoredOptions("YuniKorn reads it from the pods", optionPriorityClass, optionResources)
	}
	return request
}

// namesOwnPodGroup reports whether the user has already put the driver in a pod group of that scheduler.
func (b *jobBuilder) namesOwnPodGroup(job *resources.Job, scheduler gang.Scheduler) bool {
	template := &job.Driver.Template
	hasAnnotation := func(key string) bool {
		return template.Annotations[key] != "" || b.conf.Has(sparkconf.Driver.KubernetesKey("annotation."+key))
	}

	switch scheduler {
	case gang.Volcano:
		featureSteps := b.conf.Get(sparkconf.Driver.KubernetesKey("pod.featureSteps"))
		return hasAnnotation(gang.AnnotationVolcanoGroup) || strings.Contains(featureSteps, "VolcanoFeatureStep")
	case gang.Coscheduling:
		return template.Labels[gang.LabelCoschedulingGroup] != "" ||
			b.conf.Has(sparkconf.Driver.KubernetesKey("label."+gang.LabelCoschedulingGroup))
	default:
		return hasAnnotation(gang.AnnotationTaskGroup)
	}
}

// warnOfIgnoredOptions adds a warning for each of the ignored options that the job sets.
func (b *jobBuilder) warnOfIgnoredOptions(why string, ignored ...batchOption) {
	options := b.batchOptions()
	isSet := map[batchOption]bool{
		optionQueue:         options.Queue != "",
		optionPriorityClass: options.PriorityClassName != "",
		optionResources:     len(options.Resources) > 0,
	}
	for _, option := range ignored {
		if isSet[option] {
			b.findings.AddWarning("spec.batchSchedulerOptions."+string(option), "this has no effect: "+why, "remove it")
		}
	}
}
