// Package gang says what a batch scheduler needs in order to start a job only when all of its pods fit.
package gang

import (
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"
)

// Scheduler is a kind of batch scheduler.
type Scheduler string

// The schedulers.
const (
	Volcano  Scheduler = "volcano"
	YuniKorn Scheduler = "yunikorn"
	// Coscheduling is that plugin of scheduler-plugins, under whatever name its scheduler has.
	Coscheduling Scheduler = "coscheduling"
)

// Request is what a job asks of a scheduler.
type Request struct {
	Scheduler Scheduler
	// Group names the PodGroup, for the schedulers that have one.
	Group                string
	Queue, PriorityClass string
	// Resources, if there are any, stand in place of the sum over the pods.
	Resources corev1.ResourceList
}

// Member is the pods of one role.
type Member struct {
	Role   string
	Count  int32
	Labels map[string]string
	Pod    *corev1.PodSpec
}

// The marks by which the schedulers know a gang.
const (
	AnnotationVolcanoGroup = "scheduling.k8s.io/group-name"
	LabelCoschedulingGroup = "scheduling.x-k8s.io/pod-group"
	AnnotationTaskGroup    = "yunikorn.apache.org/task-group-name"
	AnnotationTaskGroups   = "yunikorn.apache.org/task-groups"
	labelYuniKornQueue     = "queue"
)

// Marks returns the labels and annotations of a role's pods.
func (r *Request) Marks(role string) (labels, annotations map[string]string) {
	switch r.Scheduler {
	case Volcano:
		annotations = map[string]string{AnnotationVolcanoGroup: r.Group}
	case Coscheduling:
		labels = map[string]string{LabelCoschedulingGroup: r.Group}
	case YuniKorn:
		if annotations = map[string]string{AnnotationTaskGroup: role}; r.Queue != "" {
			labels = map[string]string{labelYuniKornQueue: r.Queue}
		}
	}
	return labels, annotations
}

// PodGroup returns the object that the scheduler waits by, or nil if it has none.
func (r *Request) PodGroup(meta metav1.ObjectMeta, members []Member) Group {
	meta.Name = r.Group
	// Only the driver is a member that must be there: it creates the others once it runs.
	size := groupSize{MinMember: 1, MinResources: r.Resources}
	if len(size.MinResources) == 0 {
		size.MinResources = Sum(members, Requests)
	}
	switch r.Scheduler {
	case Volcano:
		return &volcanoGroup{typeOf(VolcanoGroup), meta, volcanoSpec{size, r.Queue, r.PriorityClass}}
	case Coscheduling:
		return &coschedulingGroup{typeOf(CoschedulingGroup), meta, size}
	default:
		return nil
	}
}

type taskGroup struct {
	Name         string                            `json:"name"`
	MinMember    int32                             `json:"minMember"`
	MinResource  corev1.ResourceList               `json:"minResource"`
	Labels       map[string]string                 `json:"labels,omitempty"`
	NodeSelector map[string]string                 `json:"nodeSelector,omitempty"`
	Tolerations  []corev1.Toleration               `json:"tolerations,omitempty"`
	Affinity     *corev1.Affinity                  `json:"affinity,omitempty"`
	Spread       []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// TaskGroups returns the value of AnnotationTaskGroups, from which YuniKorn makes a placeholder for each pod.
func TaskGroups(members []Member) (string, error) {
	var groups []taskGroup
	for _, m := range members {
		if pod := m.Pod; m.Count > 0 {
			groups = append(groups, taskGroup{m.Role, m.Count, Requests(pod), m.Labels, pod.NodeSelector, pod.Tolerations, pod.Affinity, pod.TopologySpreadConstraints})
		}
	}
	text, err := json.Marshal(groups)
	return string(text), err
}

// Requests returns what a pod takes of a node or a quota, with its sidecars and init containers.
func Requests(spec *corev1.PodSpec) corev1.ResourceList {
	pod := &corev1.Pod{Spec: *spec.DeepCopy()}
	// The API server takes a limit for the request that is left out.
	for _, containers := range [][]corev1.Container{pod.Spec.Containers, pod.Spec.InitContainers} {
		for i := range containers {
			resources, requests := &containers[i].Resources, corev1.ResourceList{}
			maps.Copy(requests, resources.Limits)
			maps.Copy(requests, resources.Requests)
			resources.Requests = requests
		}
	}
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
}

// Limits is Requests for limits.
func Limits(spec *corev1.PodSpec) corev1.ResourceList {
	return resourcehelper.PodLimits(&corev1.Pod{Spec: *spec}, resourcehelper.PodResourcesOptions{})
}

// Sum adds up Requests or Limits over all pods.
func Sum(members []Member, of func(*corev1.PodSpec) corev1.ResourceList) corev1.ResourceList {
	sum := corev1.ResourceList{}
	for _, member := range members {
		if member.Count == 0 {
			continue
		}
		for name, each := range of(member.Pod) {
			total := each.DeepCopy()
			total.Mul(int64(member.Count))
			total.Add(sum[name])
			sum[name] = total
		}
	}
	return sum
}
