package gang

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
)

// podRequests returns what a pod takes from a node or a quota, including its sidecars and init containers.
func podRequests(spec *corev1.PodSpec) corev1.ResourceList {
	pod := &corev1.Pod{Spec: *spec.DeepCopy()}
	defaultRequestsToLimits(pod.Spec.Containers)
	defaultRequestsToLimits(pod.Spec.InitContainers)
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
}

// defaultRequestsToLimits sets each missing request to the limit, as the API server does.
func defaultRequestsToLimits(containers []corev1.Container) {
	for i := range containers {
		requests := corev1.ResourceList{}
		maps.Copy(requests, containers[i].Resources.Limits)
		maps.Copy(requests, containers[i].Resources.Requests)
		containers[i].Resources.Requests = requests
	}
}

// podLimits returns a pod's limits, including its sidecars and init containers.
func podLimits(spec *corev1.PodSpec) corev1.ResourceList {
	return resourcehelper.PodLimits(&corev1.Pod{Spec: *spec}, resourcehelper.PodResourcesOptions{})
}

// sumOverPods adds up podRequests or podLimits over all pods of the members.
func sumOverPods(members []Member, resourcesOf func(*corev1.PodSpec) corev1.ResourceList) corev1.ResourceList {
	sum := corev1.ResourceList{}
	for _, member := range members {
		if member.Count == 0 {
			continue
		}
		for name, perPod := range resourcesOf(member.Pod) {
			total := perPod.DeepCopy()
			total.Mul(int64(member.Count))
			total.Add(sum[name])
			sum[name] = total
		}
	}
	return sum
}
