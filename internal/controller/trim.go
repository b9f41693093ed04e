package controller

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/schedule"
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
	case *appsv1.StatefulSet:
		trimMetadata(&o.ObjectMeta)
		o.Spec = appsv1.StatefulSetSpec{Replicas: o.Spec.Replicas, UpdateStrategy: o.Spec.UpdateStrategy}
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

// trimLegacy gives a pod of the kind's former operator, in the cache alone, the label by which Stoker finds a job's pods.
func trimLegacy(kind *dialect.Kind) toolscache.TransformFunc {
	return func(object any) (any, error) {
		if pod, isPod := object.(*corev1.Pod); isPod && pod.Labels[kind.Predecessor.JobLabel] != "" {
			pod.Labels[commonv1.LabelJob] = pod.Labels[kind.Predecessor.JobLabel]
			trimPod(pod)
		}
		return object, nil
	}
}

func trimRun(object any) (any, error) {
	if run, isRun := object.(*dialect.Object); isRun {
		schedule.Trim(run)
	}
	return object, nil
}

// isDriver goes by what a pod is not, since a server's driver has a role of its own.
func isDriver(pod *corev1.Pod) bool { return pod.Labels[spark.LabelRole] != string(spark.Executor) }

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
	spark.NoteContainer(pod)
	isDriver, appID, address := isDriver(pod), pod.Labels[spark.LabelAppID], pod.Status.PodIP
	states := func(all []corev1.ContainerStatus) (kept []corev1.ContainerStatus) {
		for _, status := range all {
			if ended := status.State.Terminated; ended != nil && !isDriver {
				ended.Message = ""
			}
			kept = append(kept, corev1.ContainerStatus{Name: status.Name, Image: status.Image, State: status.State, Ready: status.Ready})
		}
		return kept
	}
	unread := func(c corev1.PodCondition) bool {
		holds := c.Status == corev1.ConditionTrue
		return !isDriver && (c.Type != corev1.PodScheduled || holds) && (c.Type != corev1.PodReady || !holds)
	}
	trimMetadata(&pod.ObjectMeta)
	pod.Spec = corev1.PodSpec{
		NodeName: pod.Spec.NodeName, SchedulerName: pod.Spec.SchedulerName, SchedulingGates: pod.Spec.SchedulingGates,
		ActiveDeadlineSeconds: pod.Spec.ActiveDeadlineSeconds, TerminationGracePeriodSeconds: pod.Spec.TerminationGracePeriodSeconds,
	}
	pod.Status = corev1.PodStatus{
		Phase: pod.Status.Phase, Reason: pod.Status.Reason, Message: pod.Status.Message,
		Conditions:            slices.Clone(slices.DeleteFunc(pod.Status.Conditions, unread)),
		InitContainerStatuses: states(pod.Status.InitContainerStatuses),
		ContainerStatuses:     states(pod.Status.ContainerStatuses),
	}
	if isDriver {
		pod.Labels[spark.LabelAppID], pod.Status.PodIP = appID, address
	}
}
