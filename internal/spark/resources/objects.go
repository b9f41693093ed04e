package resources

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/gang"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/sizing"
)

// Object is a Kubernetes object of any kind.
type Object interface {
	metav1.Object
	runtime.Object
}

// Objects is the result of Build: everything that one attempt needs.
type Objects struct {
	// ServiceAccount is nil unless one is generated for the job.
	ServiceAccount *corev1.ServiceAccount
	RoleBindings   []*rbacv1.RoleBinding
	// ConfigMap holds the driver's properties and the executor pod template.
	ConfigMap *corev1.ConfigMap
	// AuthSecret is nil unless the job authenticates its executors. It is not among the Dependents and has no data yet;
	// see AuthSecretData.
	AuthSecret             *corev1.Secret
	Service                *corev1.Service
	PersistentVolumeClaims []*corev1.PersistentVolumeClaim
	DisruptionBudget       *policyv1.PodDisruptionBudget
	ExtraConfigMaps        []*corev1.ConfigMap
	ExtraObjects           []Object
	// Workload is nil unless the job is in a Kueue queue. Kueue must admit it before any other object is created.
	Workload *kueue.Workload
	// PodGroup is nil unless the job's scheduler needs a PodGroup.
	PodGroup gang.PodGroup
	// Pod is the driver pod.
	Pod *corev1.Pod

	// Submission is nil unless a submitter service creates the driver pod with its ConfigMap, Service and
	// PersistentVolumeClaims. Those fields then only show what to expect.
	Submission *Submission
	// Executor is a preview of an executor pod as the driver will create it, or nil if the job has no executors.
	Executor       *corev1.Pod
	ExecutorDemand sizing.ExecutorDemand
	// GangMembers are the pods that the job starts with.
	GangMembers []gang.Member
	// DriverFeatures lists what the driver will do through the Kubernetes API, and so needs permission for.
	DriverFeatures []rbac.Feature
}

// Dependents returns the objects that must exist before the driver pod, in the order in which to create them. The
// ServiceAccount precedes its RoleBindings, so that someone else's ServiceAccount of the same name is never bound.
func (o *Objects) Dependents() []Object {
	var objects []Object
	if o.ServiceAccount != nil {
		objects = append(objects, o.ServiceAccount)
	}
	for _, binding := range o.RoleBindings {
		objects = append(objects, binding)
	}
	if o.Submission == nil {
		objects = append(objects, o.ConfigMap, o.Service)
		for _, pvc := range o.PersistentVolumeClaims {
			objects = append(objects, pvc)
		}
	}
	for _, configMap := range o.ExtraConfigMaps {
		objects = append(objects, configMap)
	}
	objects = append(objects, o.ExtraObjects...)
	if o.PodGroup != nil {
		objects = append(objects, o.PodGroup)
	}
	if o.DisruptionBudget != nil {
		objects = append(objects, o.DisruptionBudget)
	}
	return objects
}
