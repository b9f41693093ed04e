package resources

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/rbac"
)

// Flink fixes the names and labels in this file: a JobManager finds its Deployment, ConfigMap and Service by them.

// ConfigMapName returns the name of the ConfigMap that holds a cluster's configuration files.
func ConfigMapName(cluster string) string { return "flink-config-" + cluster }

// RESTServiceName returns the name of the Service for a cluster's REST API.
func RESTServiceName(cluster string) string { return cluster + "-rest" }

// TaskManagerDeploymentName returns the name of the Deployment of a standalone cluster's TaskManagers.
func TaskManagerDeploymentName(cluster string) string { return cluster + "-taskmanager" }

// Object is any Kubernetes object of a cluster.
type Object interface {
	metav1.Object
	runtime.Object
}

// Objects holds the Kubernetes objects of one start of a cluster.
type Objects struct {
	// ServiceAccount is nil for a cluster that runs under an existing ServiceAccount.
	ServiceAccount *corev1.ServiceAccount
	Bindings       []*rbacv1.RoleBinding
	// RBACFeatures lists what the cluster does with the Kubernetes API.
	RBACFeatures []rbac.Feature

	// ConfigMaps starts with the ConfigMap of the configuration files.
	ConfigMaps []*corev1.ConfigMap
	Services   []*corev1.Service
	JobManager *appsv1.Deployment
	// TaskManagers is nil in native mode, where the JobManager creates the pods.
	TaskManagers *appsv1.Deployment
	// Ingress is nil unless the spec asks for one.
	Ingress *networkingv1.Ingress
	// Pods holds what the pods of the JobManagers and of the TaskManagers will look like, by their label "component".
	Pods map[string]*corev1.PodTemplateSpec `json:"-"`
	// SampleTaskManagerPod is a pod like those that a native JobManager will create. It is set only together with
	// ServiceAccount, and Stoker never creates it.
	SampleTaskManagerPod *corev1.Pod
}

// All returns the objects in the order in which to create them. The JobManager's Deployment is last, so if that
// Deployment exists, all other objects have been created.
func (o *Objects) All() []Object {
	var all []Object
	if o.ServiceAccount != nil {
		all = append(all, o.ServiceAccount)
	}
	all = appendObjects(all, o.Bindings)
	all = appendObjects(all, o.ConfigMaps)
	all = appendObjects(all, o.Services)
	if o.Ingress != nil {
		all = append(all, o.Ingress)
	}
	if o.TaskManagers != nil {
		all = append(all, o.TaskManagers)
	}
	return append(all, o.JobManager)
}

func appendObjects[T Object](all []Object, objects []T) []Object {
	for _, object := range objects {
		all = append(all, object)
	}
	return all
}

func (b *builder) clusterLabels() map[string]string {
	mode := cmp.Or(b.spec.Mode, v1beta1.ModeNative)
	return map[string]string{"app": b.owner.Name, "type": "flink-" + mode + "-kubernetes"}
}

func (b *builder) selectorLabels(c component) map[string]string {
	return mergeMaps(b.clusterLabels(), map[string]string{"component": string(c)})
}

func (b *builder) componentLabels(c component) map[string]string {
	return mergeMaps(b.read.Map(c.kubernetesKey("labels")), b.selectorLabels(c))
}

func (b *builder) componentAnnotations(c component) map[string]string {
	return b.read.Map(c.kubernetesKey("annotations"))
}

func (b *builder) configMap(name string, files map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Namespace: b.owner.Namespace, Name: name, Labels: b.clusterLabels()},
		Data:       files,
	}
}

func (b *builder) deployment(c component, name string, replicas int32, pod *flinkPod) *appsv1.Deployment {
	return &appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   b.owner.Namespace,
			Name:        name,
			Labels:      b.componentLabels(c),
			Annotations: b.componentAnnotations(c),
		},
		Spec: appsv1.DeploymentSpec{
			Replicas: &replicas,
			Selector: &metav1.LabelSelector{MatchLabels: b.selectorLabels(c)},
			Template: pod.template(),
		},
	}
}
