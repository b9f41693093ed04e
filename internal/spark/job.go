// Package spark turns a Spark job into the Kubernetes objects that spark-submit would create for it.
//
// It is pure: it reads no file and calls no server. Every dialect goes through Build.
package spark

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/access"
)

// Job is one attempt at a Spark job, in no particular dialect.
type Job struct {
	Name      string
	Namespace string
	Attempt   Attempt
	Version   Version

	MainFile  Setting
	MainClass Setting
	ProxyUser Setting
	Arguments []string

	// Conf is the merged configuration: typed fields that Spark has a property for are already in it.
	Conf     Conf
	Driver   Role
	Executor Role
	Identity Identity
	// BudgetField is the field that asks for a disruption budget, and empty if none does.
	BudgetField string

	// Owner owns every object. Labels go on every object and on the executors; the controller finds them by these.
	Owner  *metav1.OwnerReference
	Labels map[string]string
}

// Claim marks an object as this attempt's: it gets the job's namespace, owner and labels.
func (j *Job) Claim(meta *metav1.ObjectMeta) {
	meta.Namespace = j.Namespace
	meta.Labels = merged(meta.Labels, j.Labels)
	if j.Owner != nil {
		meta.OwnerReferences = []metav1.OwnerReference{*j.Owner}
	}
}

// Role holds what Spark has no property for.
type Role struct {
	// Field is the role's path in the manifest, for findings.
	Field string
	// Template is the pod to start from, and Container names its Spark container.
	Template  corev1.PodTemplateSpec
	Container string
	// Env wins over the variables that Spark sets and may refer to them, which the template's cannot.
	Env         []corev1.EnvVar
	MemoryLimit Setting
}

// The default names of the Spark containers.
const (
	DriverContainer   = "spark-kubernetes-driver"
	ExecutorContainer = "spark-kubernetes-executor"
)

// The labels that Spark itself sets.
const (
	LabelAppID   = "spark-app-selector"
	LabelRole    = "spark-role"
	labelAppName = "spark-app-name"
	labelVersion = "spark-version"
)

// RoleName is a value of LabelRole, and the word that Spark's properties use for that role.
type RoleName string

// The roles.
const (
	Driver   RoleName = "driver"
	Executor RoleName = "executor"
)

// Key returns spark.<role>.<name>.
func (r RoleName) Key(name string) string { return "spark." + string(r) + "." + name }

// KubernetesKey returns spark.kubernetes.<role>.<name>.
func (r RoleName) KubernetesKey(name string) string {
	return "spark.kubernetes." + string(r) + "." + name
}

// ImageKey returns the property that names the role's image.
func (r RoleName) ImageKey() string { return r.KubernetesKey("container.image") }

// ServiceAccountKey returns the property that names the role's service account.
func (r RoleName) ServiceAccountKey() string {
	return "spark.kubernetes.authenticate." + string(r) + ".serviceAccountName"
}

// EnvPrefix returns what precedes a variable's name in the property that sets it.
func (r RoleName) EnvPrefix() string {
	if r == Driver {
		return "spark.kubernetes.driverEnv."
	}
	return "spark.executorEnv."
}

// Objects is what one attempt needs.
type Objects struct {
	// Account is nil unless the job gets one of its own.
	Account   *corev1.ServiceAccount
	Bindings  []*rbacv1.RoleBinding
	ConfigMap *corev1.ConfigMap
	Service   *corev1.Service
	Claims    []*corev1.PersistentVolumeClaim
	Budget    *policyv1.PodDisruptionBudget
	Pod       *corev1.Pod

	// Executor is one as the driver will create it, or nil if there are none.
	Executor *corev1.Pod
	Demand   Demand
	// Calls is what the driver is going to ask of the API server.
	Calls []access.Feature
}

// Object is any of them.
type Object interface {
	metav1.Object
	runtime.Object
}

// Dependents returns all that must exist before the pod, in the order in which to create it. The account goes before
// its bindings, so that one of that name which is not the job's is never bound.
func (o *Objects) Dependents() (objects []Object) {
	if o.Account != nil {
		objects = append(objects, o.Account)
	}
	for _, binding := range o.Bindings {
		objects = append(objects, binding)
	}
	objects = append(objects, o.ConfigMap, o.Service)
	for _, claim := range o.Claims {
		objects = append(objects, claim)
	}
	if o.Budget != nil {
		objects = append(objects, o.Budget)
	}
	return objects
}
