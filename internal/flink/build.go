// Package flink turns a FlinkDeployment into the Kubernetes objects that Flink's own client would create for it.
//
// It is pure: it reads no file and calls no server.
package flink

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/finding"
)

// Launch is one start of a cluster.
type Launch struct {
	Name, Namespace string
	Spec            *v1beta1.FlinkDeploymentSpec
	// ID is new for each start. JobID, of 32 hexadecimal digits, is the job's unless its configuration fixes one.
	ID, JobID string
	// RestorePath is the savepoint or checkpoint that the job starts from, or empty for none.
	RestorePath string
}

// Objects is what one start of a cluster consists of.
type Objects struct {
	ConfigMaps []*corev1.ConfigMap
	Services   []*corev1.Service
	JobManager *appsv1.Deployment
	// TaskManagers is nil in native mode, and Ingress unless the spec has one.
	TaskManagers *appsv1.Deployment
	Ingress      *networkingv1.Ingress
}

// All returns them in the order in which to create them, so that what a pod mounts exists before it.
func (o *Objects) All() (all []runtime.Object) {
	for _, configMap := range o.ConfigMaps {
		all = append(all, configMap)
	}
	for _, service := range o.Services {
		all = append(all, service)
	}
	if all = append(all, o.JobManager); o.TaskManagers != nil {
		all = append(all, o.TaskManagers)
	}
	if o.Ingress != nil {
		all = append(all, o.Ingress)
	}
	return all
}

// builder holds the state of one Build.
type builder struct {
	*Launch
	reader
	version version
}

func (b *builder) isStandalone() bool { return b.Spec.Mode == v1beta1.ModeStandalone }

// Build returns the objects that start the cluster, and what is wrong with its spec. If any finding is an error,
// there are no objects.
func Build(launch *Launch) (*Objects, finding.List) {
	var findings finding.List
	b := &builder{Launch: launch, reader: reader{conf: conf{}, findings: &findings}}
	b.version = b.parseVersion()
	b.conf.flatten("", "spec.flinkConfiguration", rawOf(b.Spec.FlinkConfiguration), &findings)
	b.guardKeys()
	b.addSpecFields()
	b.checkSpec()
	b.addDefaults()
	b.addClusterKeys()

	files := b.files()
	objects := &Objects{ConfigMaps: []*corev1.ConfigMap{b.configMap(b.confMapName(), files)}, Services: b.services(), Ingress: b.ingress()}
	pod := b.jobManagerPod(files)
	if b.isStandalone() {
		objects.TaskManagers = b.deployment(taskManager, b.Name+"-taskmanager", b.taskManagerReplicas(), b.taskManagerPod(files))
	} else if template := b.shareTaskManagerTemplate(pod); template != nil {
		objects.ConfigMaps = append(objects.ConfigMaps, template)
	}
	objects.JobManager = b.deployment(jobManager, b.Name, b.positive(keyJobManagers, 1), pod)

	if len(findings.Errors()) > 0 {
		return nil, findings
	}
	return objects, findings
}

func rawOf(extension *runtime.RawExtension) []byte {
	if extension == nil {
		return nil
	}
	return extension.Raw
}
