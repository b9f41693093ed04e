// Package gang describes a job's pods to a batch scheduler, so that the job starts only when all of them fit.
package gang

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Scheduler is a kind of batch scheduler.
type Scheduler string

// The supported schedulers.
const (
	Volcano  Scheduler = "volcano"
	YuniKorn Scheduler = "yunikorn"
	// Coscheduling is the plugin of that name in scheduler-plugins, whatever the scheduler that runs it is called.
	Coscheduling Scheduler = "coscheduling"
)

// The labels and annotations by which the schedulers recognize the pods of a gang.
const (
	AnnotationVolcanoGroup = "scheduling.k8s.io/group-name"
	LabelCoschedulingGroup = "scheduling.x-k8s.io/pod-group"
	LabelYuniKornQueue     = "queue"
	AnnotationTaskGroup    = "yunikorn.apache.org/task-group-name"
	AnnotationTaskGroups   = "yunikorn.apache.org/task-groups"
	// AnnotationSchedulingPolicy holds YuniKorn's settings for a gang, as KEY=VALUE pairs separated by spaces.
	AnnotationSchedulingPolicy = "yunikorn.apache.org/schedulingPolicyParameters"
)

// Request is what a job asks of a batch scheduler.
type Request struct {
	Scheduler Scheduler
	// PodGroupName is the name of the PodGroup, for the schedulers that use one.
	PodGroupName  string
	Queue         string
	PriorityClass string
	// Resources, if not empty, replaces the sum of the pods' requests in the PodGroup.
	Resources corev1.ResourceList
}

// Member is the set of identical pods of one role in a gang.
type Member struct {
	Role  string
	Count int32
	// Labels go on YuniKorn's placeholder pods.
	Labels map[string]string
	Pod    *corev1.PodSpec
}

// PodMetadata returns the labels and annotations that make the pods of a role members of the gang.
func (r *Request) PodMetadata(role string) (labels, annotations map[string]string) {
	switch r.Scheduler {
	case Volcano:
		annotations = map[string]string{AnnotationVolcanoGroup: r.PodGroupName}
	case Coscheduling:
		labels = map[string]string{LabelCoschedulingGroup: r.PodGroupName}
	case YuniKorn:
		annotations = map[string]string{AnnotationTaskGroup: role}
		if r.Queue != "" {
			labels = map[string]string{LabelYuniKornQueue: r.Queue}
		}
	}
	return labels, annotations
}

// NewPodGroup returns the PodGroup for the members, or nil if the scheduler uses none. The request supplies its name.
func (r *Request) NewPodGroup(meta metav1.ObjectMeta, members []Member) PodGroup {
	meta.Name = r.PodGroupName
	// The scheduler must wait only for the driver, because the driver creates the other pods once it runs.
	size := podGroupSize{MinMember: 1, MinResources: r.Resources}
	if len(size.MinResources) == 0 {
		size.MinResources = sumOverPods(members, podRequests)
	}

	switch r.Scheduler {
	case Volcano:
		return &volcanoPodGroup{
			TypeMeta:   typeMeta(VolcanoPodGroupGVK),
			ObjectMeta: meta,
			Spec:       volcanoPodGroupSpec{podGroupSize: size, Queue: r.Queue, PriorityClassName: r.PriorityClass},
		}
	case Coscheduling:
		return &coschedulingPodGroup{TypeMeta: typeMeta(CoschedulingPodGroupGVK), ObjectMeta: meta, Spec: size}
	default:
		return nil
	}
}
