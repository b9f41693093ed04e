package upgradecheck

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/placeholder"
)

// maxPullPods limits the pull pods for the JobManagers, and those for the TaskManagers.
const maxPullPods = 50

// Upgrade is a FlinkDeployment with the objects of its deployed spec, and those of its new spec.
type Upgrade struct {
	Resource       *kinds.Object
	Deployed, Next *resources.Objects
}

// SamplePod returns a pod like those of a component, which is one of the keys of Objects.Pods, for a dry run.
func SamplePod(objects *resources.Objects, component string) *corev1.Pod {
	template := objects.Pods[component].DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	// The name is fixed, because it is part of the API server's message, and a changed message costs a status write.
	pod.Namespace, pod.Name = objects.JobManager.Namespace, objects.JobManager.Name+"-"+component
	// A generated ServiceAccount may not exist yet. The default one has the pull secrets that a generated one inherits.
	if generated := objects.ServiceAccount; generated != nil && pod.Spec.ServiceAccountName == generated.Name {
		pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = "", ""
	}
	return pod
}

// Components returns the keys of Objects.Pods, in order.
func (u *Upgrade) Components() []string { return slices.Sorted(maps.Keys(u.Next.Pods)) }

// newImages returns a small container for each image of a component that the deployed spec does not use there.
func (u *Upgrade) newImages(component string) (containers []corev1.Container) {
	known, deployed, next := sets.New[string](), u.Deployed.Pods[component].Spec, u.Next.Pods[component].Spec
	for _, container := range slices.Concat(deployed.InitContainers, deployed.Containers) {
		known.Insert(container.Image)
	}
	small := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi"),
	}
	for _, container := range slices.Concat(next.InitContainers, next.Containers) {
		if !known.Has(container.Image) {
			known.Insert(container.Image)
			container.Resources = corev1.ResourceRequirements{Requests: small, Limits: small}
			containers = append(containers, container)
		}
	}
	return containers
}

// HasNewImages reports whether the upgrade needs pull pods.
func (u *Upgrade) HasNewImages() bool {
	return slices.ContainsFunc(u.Components(), func(component string) bool { return len(u.newImages(component)) > 0 })
}

// PullPods returns a pull pod for each node that runs one of the cluster's pods, and at least one for each component
// with a new image. The scheduler prefers a node that has the image, so the new pods are likely to go to those nodes.
func (u *Upgrade) PullPods(clusterPods []corev1.Pod) (pods []*corev1.Pod) {
	for _, component := range u.Components() {
		containers := u.newImages(component)
		if len(containers) == 0 {
			continue
		}
		nodes := sets.New[string]()
		for _, pod := range clusterPods {
			if pod.Labels["component"] == component && pod.Spec.NodeName != "" && nodes.Len() < maxPullPods {
				nodes.Insert(pod.Spec.NodeName)
			}
		}
		if nodes.Len() == 0 {
			nodes.Insert("")
		}
		for _, node := range sets.List(nodes) {
			template := placeholder.Template(&SamplePod(u.Next, component).Spec, containers, "true")
			pods = append(pods, u.newPullPod(template, node, len(pods)))
		}
	}
	return pods
}

func (u *Upgrade) newPullPod(template corev1.PodTemplateSpec, node string, number int) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace = u.Resource.Namespace
	pod.Name = fmt.Sprintf("%s-pull-%d-%d", u.Resource.Name, u.Resource.Generation, number)
	pod.OwnerReferences = flinkkinds.Deployment.ChildMeta(u.Resource, 0).OwnerReferences
	maps.Copy(pod.Labels, PullPodLabels(u.Resource))
	pod.Annotations[commonv1.AnnotationGeneration] = fmt.Sprint(u.Resource.Generation)
	if node == "" {
		return pod
	}

	// The node is only preferred, because the new spec may place its pods elsewhere.
	pod.Spec.Affinity = cmp.Or(pod.Spec.Affinity, &corev1.Affinity{})
	pod.Spec.Affinity.NodeAffinity = cmp.Or(pod.Spec.Affinity.NodeAffinity, &corev1.NodeAffinity{})
	isNode := corev1.NodeSelectorRequirement{
		Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{node},
	}
	pod.Spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution = []corev1.PreferredSchedulingTerm{
		{Weight: 100, Preference: corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{isNode}}},
	}
	return pod
}

// PullPodLabels returns the label of a resource's pull pods. They lack the labels of a job's own pods, so that nothing
// takes them for JobManagers.
func PullPodLabels(resource *kinds.Object) map[string]string {
	return map[string]string{commonv1.LabelPullsFor: string(resource.UID)}
}

// ClassifyPullPods returns the facts about the pods that have the PullPodLabels.
// Each edit gets pull pods of its own.
func ClassifyPullPods(resource *kinds.Object, pods []corev1.Pod) (facts Facts) {
	for i := range pods {
		switch pod := &pods[i]; {
		case !metav1.IsControlledBy(pod, resource):
		case pod.Annotations[commonv1.AnnotationGeneration] == fmt.Sprint(resource.Generation):
			facts.Pods = append(facts.Pods, pod)
		default:
			facts.ObsoletePods = append(facts.ObsoletePods, pod)
		}
	}
	return facts
}
