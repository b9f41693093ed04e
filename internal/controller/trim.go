package controller

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// trim has the signature that client-go demands of a transform.
func trim(object any) (any, error) {
	switch o := object.(type) {
	case *dialect.Object:
		o.ManagedFields = nil
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
	case *metav1.PartialObjectMetadata:
		trimMetadata(&o.ObjectMeta)
	case *appsv1.Deployment:
		trimMetadata(&o.ObjectMeta)
		o.Spec = appsv1.DeploymentSpec{Replicas: o.Spec.Replicas, Paused: o.Spec.Paused}
	case *corev1.Pod:
		if o.Labels[commonv1.LabelKind] == flink.Deployment.Label() {
			trimMetadata(&o.ObjectMeta)
			o.Spec = corev1.PodSpec{NodeName: o.Spec.NodeName, SchedulerName: o.Spec.SchedulerName}
		} else {
			trimPod(o)
		}
	}
	return object, nil
}

func trimMetadata(meta *metav1.ObjectMeta) {
	ours := func(all map[string]string) map[string]string {
		kept := map[string]string{}
		for key, value := range all {
			if strings.HasPrefix(key, "stoker.dev/") || key == spark.LabelRole || key == lifecycle.AnnotationExitException {
				kept[key] = value
			}
		}
		return kept
	}
	meta.ManagedFields, meta.Labels, meta.Annotations = nil, ours(meta.Labels), ours(meta.Annotations)
}

// trimPod keeps what package lifecycle reads. Executors are many, and less is read of them.
func trimPod(pod *corev1.Pod) {
	isDriver := pod.Labels[spark.LabelRole] == string(spark.Driver)
	states := func(all []corev1.ContainerStatus) (kept []corev1.ContainerStatus) {
		for _, status := range all {
			if ended := status.State.Terminated; ended != nil && !isDriver {
				ended.Message = ""
			}
			kept = append(kept, corev1.ContainerStatus{Name: status.Name, Image: status.Image, State: status.State})
		}
		return kept
	}
	unread := func(c corev1.PodCondition) bool {
		return !isDriver && (c.Type != corev1.PodScheduled || c.Status == corev1.ConditionTrue)
	}
	trimMetadata(&pod.ObjectMeta)
	pod.Spec = corev1.PodSpec{
		NodeName: pod.Spec.NodeName, SchedulerName: pod.Spec.SchedulerName,
		ActiveDeadlineSeconds: pod.Spec.ActiveDeadlineSeconds, TerminationGracePeriodSeconds: pod.Spec.TerminationGracePeriodSeconds,
	}
	pod.Status = corev1.PodStatus{
		Phase: pod.Status.Phase, Reason: pod.Status.Reason, Message: pod.Status.Message,
		Conditions:            slices.Clone(slices.DeleteFunc(pod.Status.Conditions, unread)),
		InitContainerStatuses: states(pod.Status.InitContainerStatuses),
		ContainerStatuses:     states(pod.Status.ContainerStatuses),
	}
}
