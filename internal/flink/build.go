// Package flink reads the manifests of flink.apache.org, and builds the objects that Flink's own client would create.
//
// It is pure: it reads no file and calls no server.
package flink

import (
	"encoding/json"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
)

// Start is one start of a cluster.
type Start struct {
	Attempt int32
	// ID is new for each start. JobID, of 32 hexadecimal digits, is the job's unless its configuration fixes one.
	ID, JobID string
	// RestorePath is the savepoint or checkpoint that the job starts from, or empty for none.
	RestorePath string
	// HAClusterID is empty unless the start is to find an earlier one's data in ZooKeeper.
	HAClusterID string
	// Overrides is the autoscaler's parallelism for each vertex.
	Overrides map[string]int32
}

// Object is any that a cluster consists of.
type Object interface {
	metav1.Object
	runtime.Object
}

// Objects is what one start of a cluster consists of.
type Objects struct {
	// Account is nil for a cluster that runs under one that exists. Calls is what the cluster does with the API.
	Account  *corev1.ServiceAccount
	Bindings []*rbacv1.RoleBinding
	Calls    []access.Feature

	ConfigMaps []*corev1.ConfigMap
	Services   []*corev1.Service
	JobManager *appsv1.Deployment
	// TaskManagers is nil in native mode, and Ingress unless the spec has one.
	TaskManagers *appsv1.Deployment
	Ingress      *networkingv1.Ingress
}

// All returns them in the order in which to create them. The JobManager is last, so where it is, all else has been.
func (o *Objects) All() (all []Object) {
	if o.Account != nil {
		all = append(all, o.Account)
	}
	all = slices.Concat(all, objectsOf(o.Bindings...), objectsOf(o.ConfigMaps...), objectsOf(o.Services...))
	if o.Ingress != nil {
		all = append(all, o.Ingress)
	}
	if o.TaskManagers != nil {
		all = append(all, o.TaskManagers)
	}
	return append(all, o.JobManager)
}

func objectsOf[T Object](typed ...T) (objects []Object) {
	for _, object := range typed {
		objects = append(objects, object)
	}
	return objects
}

// builder holds the state of one Build.
type builder struct {
	*dialect.Object
	Start
	reader
	Spec     *v1beta1.FlinkDeploymentSpec
	settings *dialect.Settings
	version  version
	// own holds the options of the spec alone.
	own        conf
	ownAccount string
}

func (b *builder) isStandalone() bool { return b.Spec.Mode == v1beta1.ModeStandalone }

func newBuilder(settings *dialect.Settings, object *dialect.Object, raw json.RawMessage, start Start, findings *finding.List) (*builder, bool) {
	spec, decoded := dialect.Decode[v1beta1.FlinkDeploymentSpec](raw, "spec", findings)
	return &builder{Object: object, Start: start, Spec: &spec, settings: settings, own: conf{}, reader: reader{findings: findings}}, decoded
}

// Build returns the objects of one start of a deployment whose plan is not invalid.
func (p *Plan) Build(settings *dialect.Settings, object *dialect.Object, start Start) *Objects {
	b, _ := newBuilder(settings, object, p.Spec, start, new(finding.List))
	return b.build()
}

func (b *builder) build() *Objects {
	b.version = b.parseVersion()
	b.own.flatten("", "spec.flinkConfiguration", rawOf(b.Spec.FlinkConfiguration), b.findings)
	b.conf = b.own.over(defaultsOf(b.settings, b.Namespace, b.version))
	b.guardKeys()
	b.addSpecFields()
	b.checkSpec()
	b.chooseAccounts()
	b.addDefaults()
	b.addClusterKeys()

	files := b.files()
	objects := &Objects{ConfigMaps: []*corev1.ConfigMap{b.configMap(b.confMapName(), files)}, Services: b.services()}
	objects.Ingress = buildIngress(b.settings, b.findings, b.Spec.Ingress, b.Object, b.Name, b.port(restPort))
	// A native JobManager builds this pod itself, and dies of what it cannot read.
	manager, worker := b.jobManagerPod(files), b.taskManagerPod(files)
	if b.isStandalone() {
		objects.TaskManagers = b.deployment(taskManager, TaskManagersOf(b.Name), b.taskManagerReplicas(), worker)
	} else if template := b.shareTaskManagerTemplate(manager); template != nil {
		objects.ConfigMaps = append(objects.ConfigMaps, template)
	}
	objects.JobManager = b.deployment(jobManager, b.Name, b.positive(keyJobManagers, 1), manager)
	b.addIdentity(objects, new(worker.pod().Spec))
	b.claim(objects)
	return objects
}

// claim marks the objects as this start's. Of the pods, only the JobManager's are watched.
func (b *builder) claim(objects *Objects) {
	meta := Deployment.Meta(b.Object, b.Attempt)
	for _, object := range objects.All() {
		object.SetLabels(merged(object.GetLabels(), meta.Labels))
		object.SetOwnerReferences(meta.OwnerReferences)
	}
	maps.Copy(objects.JobManager.Spec.Template.Labels, meta.Labels)
}

func rawOf(extension *runtime.RawExtension) []byte {
	if extension == nil {
		return nil
	}
	return extension.Raw
}
