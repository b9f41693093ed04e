// Package spark turns a Spark job into the Kubernetes objects that spark-submit would create for it.
//
// It is pure: it reads no file and calls no server. Every dialect goes through Build.
package spark

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/gang"
	"stoker.dev/stoker/internal/kueue"
)

// Job is one attempt at a Spark job, in no particular dialect.
type Job struct {
	Name      string
	Namespace string
	Attempt   Attempt
	Version   Version
	// NamedByID has the driver's objects named after the application's id, and not after the job.
	NamedByID bool
	// Master is the URL of a cluster manager other than Kubernetes. The driver then makes no pods.
	Master string
	// ImageField is where an image for both roles belongs, if that is not spec.image.
	ImageField string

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
	// Gang is nil unless a batch scheduler is to wait until all pods fit.
	Gang *gang.Request
	// Queue is nil unless Kueue is to admit the job first.
	Queue *kueue.Request
	// Files are further ConfigMaps that the pods mount, and Extras is all else that the attempt has.
	Files  []*corev1.ConfigMap
	Extras []Object
	// DefaultsFrom names a ConfigMap whose DefaultsFile, if it has one, belongs under Conf.
	DefaultsFrom string
	// DriverRole stands in place of Driver in the driver's LabelRole, if it is set.
	DriverRole string
	// Revision, if it is set, identifies the spec and lets the executors' template be rewritten for a later one.
	Revision string
	// Delegation is nil unless a submitter creates the driver.
	Delegation *Delegation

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

// ClaimObject is Claim for an object of any kind.
func (j *Job) ClaimObject(object metav1.Object) {
	meta := metav1.ObjectMeta{Labels: object.GetLabels()}
	j.Claim(&meta)
	object.SetNamespace(meta.Namespace)
	object.SetLabels(meta.Labels)
	object.SetOwnerReferences(meta.OwnerReferences)
}

// Role holds what Spark has no property for.
type Role struct {
	// Field is the role's path in the manifest, for findings. TemplateField is its template's, if that is not Field.template.
	Field, TemplateField string
	// Template is the pod to start from, and Container names its Spark container.
	Template  corev1.PodTemplateSpec
	Container string
	// Env wins over the variables that Spark sets and may refer to them, which the template's cannot.
	Env         []corev1.EnvVar
	MemoryLimit Setting
	// KeepsResources leaves CPU and memory as the driver's template has them, where it has them.
	KeepsResources bool
}

func (r *Role) templateField() string { return cmp.Or(r.TemplateField, r.Field+".template") }

// ChooseContainer settles which container runs Spark, and returns it: the one with the last of these names that
// the template has, or else its first. If it has none, it gets one under the first name.
func (r *Role) ChooseContainer(names ...string) *corev1.Container {
	pod, at := &r.Template.Spec, 0
	if len(pod.Containers) == 0 {
		pod.Containers = []corev1.Container{{}}
	}
	for _, name := range names {
		if i := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 && name != "" {
			at = i
		}
	}
	pod.Containers[at].Name = cmp.Or(pod.Containers[at].Name, names[0])
	r.Container = pod.Containers[at].Name
	return &pod.Containers[at]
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
	Files     []*corev1.ConfigMap
	Extras    []Object
	// Workload is nil unless Kueue must admit it before all the others are created.
	Workload *kueue.Workload
	// Group is nil unless the job's scheduler goes by a PodGroup.
	Group gang.Group
	Pod   *corev1.Pod
	// Submission is nil unless a submitter creates Pod, ConfigMap, Service and Claims. They then only show what to expect.
	Submission *Submission

	// Executor is one as the driver will create it, or nil if there are none.
	Executor *corev1.Pod
	Demand   Demand
	// Members are the pods that the job starts with.
	Members []gang.Member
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
	if o.Submission == nil {
		objects = append(objects, o.ConfigMap, o.Service)
		for _, claim := range o.Claims {
			objects = append(objects, claim)
		}
	}
	for _, files := range o.Files {
		objects = append(objects, files)
	}
	objects = append(objects, o.Extras...)
	if o.Group != nil {
		objects = append(objects, o.Group)
	}
	if o.Budget != nil {
		objects = append(objects, o.Budget)
	}
	return objects
}
