// Package sparkpods keeps Spark's pods in a cache with little memory. Pods are most of what the operator caches.
package sparkpods

import (
	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// Trim is a cache transform that reduces a pod to what the reconcilers of Spark read, and any other object as
// framework.Trim does. It has the signature that client-go demands.
func Trim(object any) (any, error) {
	if pod, ok := object.(*corev1.Pod); ok {
		trimPod(pod)
		return pod, nil
	}
	return framework.Trim(object)
}

// TrimFromPreviousOperator returns a transform like Trim for the pods of a kind's previous operator.
// It gives each pod, in the cache alone, the job label by which Stoker finds a job's pods.
func TrimFromPreviousOperator(kind *kinds.Type) toolscache.TransformFunc {
	return func(object any) (any, error) {
		if pod, ok := object.(*corev1.Pod); ok && pod.Labels[kind.PreviousOperator.JobLabel] != "" {
			pod.Labels[commonv1.LabelJob] = pod.Labels[kind.PreviousOperator.JobLabel]
			trimPod(pod)
		}
		return object, nil
	}
}

// trimPod keeps the fields that packages lifecycle and decision read. It keeps fewer of an executor than of a driver,
// because executors are many.
func trimPod(pod *corev1.Pod) {
	sparkpod.AnnotateSparkContainer(pod)
	isDriver := decision.IsDriver(pod)
	spec, status, appID := pod.Spec, pod.Status, pod.Labels[resources.LabelAppID]

	framework.TrimMetadata(&pod.ObjectMeta, resources.LabelRole, lifecycle.AnnotationExitException)
	pod.Spec = corev1.PodSpec{
		NodeName:                      spec.NodeName,
		SchedulerName:                 spec.SchedulerName,
		SchedulingGates:               spec.SchedulingGates,
		ActiveDeadlineSeconds:         spec.ActiveDeadlineSeconds,
		TerminationGracePeriodSeconds: spec.TerminationGracePeriodSeconds,
	}
	pod.Status = corev1.PodStatus{
		Phase:                 status.Phase,
		Reason:                status.Reason,
		Message:               status.Message,
		Conditions:            trimConditions(status.Conditions, isDriver),
		InitContainerStatuses: trimContainerStatuses(status.InitContainerStatuses, isDriver),
		ContainerStatuses:     trimContainerStatuses(status.ContainerStatuses, isDriver),
	}
	if isDriver {
		pod.Labels[resources.LabelAppID] = appID
		pod.Spec.ServiceAccountName = spec.ServiceAccountName
		pod.Status.PodIP = status.PodIP
		pod.Status.ObservedGeneration = status.ObservedGeneration
	}
}

// trimConditions keeps all conditions of a driver. Of an executor it keeps those that say it is unscheduled or ready.
func trimConditions(conditions []corev1.PodCondition, isDriver bool) (kept []corev1.PodCondition) {
	for _, condition := range conditions {
		isTrue := condition.Status == corev1.ConditionTrue
		isUnscheduled := condition.Type == corev1.PodScheduled && !isTrue
		isReady := condition.Type == corev1.PodReady && isTrue
		if isDriver || isUnscheduled || isReady {
			kept = append(kept, condition)
		}
	}
	return kept
}

func trimContainerStatuses(statuses []corev1.ContainerStatus, isDriver bool) (kept []corev1.ContainerStatus) {
	for _, status := range statuses {
		if terminated := status.State.Terminated; terminated != nil && !isDriver {
			terminated.Message = ""
		}
		kept = append(kept, corev1.ContainerStatus{
			Name: status.Name, Image: status.Image, State: status.State, Ready: status.Ready,
		})
	}
	return kept
}
