// Package kueue builds the Workload with which a Spark job asks Kueue for quota, and interprets the Workload's status.
package kueue

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/gang"
)

// Prefix starts the keys of Kueue's labels, annotations and scheduling gates.
const Prefix = "kueue.x-k8s.io/"

// Kueue's labels.
const (
	LabelQueue         = kinds.LabelQueue
	LabelPriorityClass = Prefix + "priority-class"
	LabelJobUID        = Prefix + "job-uid"
	labelMaxExecTime   = Prefix + "max-exec-time-seconds"
)

// Request is what a job's labels ask of Kueue.
type Request struct {
	Queue         string
	PriorityClass string
	// MaxExecTime is the label max-exec-time-seconds. It has not been validated.
	MaxExecTime string
	// Field is the manifest field that names the queue, for findings.
	Field string
}

// RequestFromLabels returns the request in a job's labels, or nil if they name no queue.
func RequestFromLabels(labels map[string]string) *Request {
	if labels[LabelQueue] == "" {
		return nil
	}
	return &Request{
		Queue:         labels[LabelQueue],
		PriorityClass: labels[LabelPriorityClass],
		MaxExecTime:   labels[labelMaxExecTime],
		Field:         labelField(LabelQueue),
	}
}

// labelField returns the manifest path of a label.
func labelField(key string) string {
	return `metadata.labels["` + key + `"]`
}

// NewWorkload returns a Workload with one pod set for each member that has pods.
func (r *Request) NewWorkload(objectMeta metav1.ObjectMeta, members []gang.Member, findings *finding.List) *Workload {
	workload := &Workload{
		TypeMeta:   metav1.TypeMeta{APIVersion: groupVersion.String(), Kind: WorkloadKind.Kind},
		ObjectMeta: objectMeta,
		Spec: workloadSpec{
			QueueName:                   r.Queue,
			MaximumExecutionTimeSeconds: r.maxExecutionSeconds(findings),
		},
	}
	if owner := metav1.GetControllerOf(workload); owner != nil {
		workload.Labels[LabelJobUID] = string(owner.UID)
	}
	if r.PriorityClass != "" {
		workload.Spec.PriorityClassRef = &priorityClassRef{
			Group: groupVersion.Group,
			Kind:  priorityClassKind.Kind,
			Name:  r.PriorityClass,
		}
	}

	for _, member := range members {
		if member.Count > 0 {
			workload.Spec.PodSets = append(workload.Spec.PodSets, podSet{
				Name:     member.Role,
				Count:    member.Count,
				Template: corev1.PodTemplateSpec{Spec: schedulingFields(member.Pod)},
			})
		}
	}
	return workload
}

// maxExecutionSeconds validates and returns MaxExecTime. It returns 0 if the label is unset or invalid.
func (r *Request) maxExecutionSeconds(findings *finding.List) int32 {
	if r.MaxExecTime == "" {
		return 0
	}
	seconds, err := strconv.ParseInt(r.MaxExecTime, 10, 32)
	if err != nil || seconds <= 0 {
		findings.AddError(labelField(labelMaxExecTime),
			fmt.Sprintf("%q is not a number of seconds above 0", r.MaxExecTime), `write it like "3600"`)
		return 0
	}
	return int32(seconds)
}

// schedulingFields returns only the fields that say what a pod needs and where it may run, so that a Workload holds
// none of the job's configuration.
func schedulingFields(pod *corev1.PodSpec) corev1.PodSpec {
	return corev1.PodSpec{
		Containers:       containerResources(pod.Containers),
		InitContainers:   containerResources(pod.InitContainers),
		Resources:        pod.Resources,
		RuntimeClassName: pod.RuntimeClassName,
		NodeSelector:     pod.NodeSelector,
		Affinity:         pod.Affinity,
		Tolerations:      pod.Tolerations,
	}
}

// containerResources returns the containers with only the fields that determine a pod's requests.
func containerResources(containers []corev1.Container) []corev1.Container {
	var reduced []corev1.Container
	for _, c := range containers {
		reduced = append(reduced, corev1.Container{Name: c.Name, Resources: c.Resources, RestartPolicy: c.RestartPolicy})
	}
	return reduced
}
