// Package resources turns a Spark job into the Kubernetes objects that spark-submit would create for it.
//
// Every dialect translates its manifest into a Job and calls Build. The package reads no file and calls no server.
package resources

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/gang"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
	"stoker.dev/stoker/internal/status/messages"
)

// Job is one attempt at a Spark job, independent of the API that it was written in.
type Job struct {
	Name      string
	Namespace string
	Attempt   Attempt
	Version   sparkconf.Version
	// NamedByAppID names the driver's objects after Spark's application ID instead of the job.
	NamedByAppID bool
	// Master is the URL of a cluster manager other than Kubernetes. If it is set, the driver creates no pods.
	Master string
	// ImageField is the manifest field for the image of both roles. Empty means spec.image.
	ImageField string

	MainFile  sparkconf.Setting
	MainClass sparkconf.Setting
	ProxyUser sparkconf.Setting
	Arguments []string
	// User is the user that the job acts as: the one that runs spark-submit in the API's upstream operator.
	// The default is spark.
	User string
	// SubmitsFromImage is true if the upstream operator runs spark-submit in the job's image, so that a path without
	// a scheme names a file in the pod.
	SubmitsFromImage bool
	// KeepsImageDefaults leaves the container's user and Spark's configuration directory as the image has them. It is
	// for APIs whose upstream operator creates the driver pod itself, without spark-submit.
	KeepsImageDefaults bool
	// CanCreateAuthSecret is true if the caller of Build will create Objects.AuthSecret.
	CanCreateAuthSecret bool

	// Conf is the merged configuration. It includes every manifest field that Spark has a property for.
	Conf     sparkconf.Conf
	Driver   sparkpod.RoleSpec
	Executor sparkpod.RoleSpec
	Identity Identity
	// DisruptionBudgetField is the manifest field that asks for a PodDisruptionBudget, or empty if none does.
	DisruptionBudgetField string
	// Gang is set if a batch scheduler must wait until all pods fit.
	Gang *gang.Request
	// Queue is set if Kueue must admit the job first.
	Queue *kueue.Request
	// DroppedMounts are the volume mounts of the manifest that the pods do not get.
	DroppedMounts []diagnose.DroppedMount
	// ExtraConfigMaps are additional ConfigMaps that the pods mount.
	ExtraConfigMaps []*corev1.ConfigMap
	// ExtraObjects are all other additional objects of the attempt.
	ExtraObjects []Object
	// DefaultsConfigMap names a ConfigMap. If that has a spark-defaults.conf, the file supplies defaults for Conf.
	DefaultsConfigMap string
	// DriverRoleLabel, if set, replaces "driver" as the value of the driver's spark-role label.
	DriverRoleLabel string
	// SpecRevision, if set, identifies the spec. It makes the driver's ConfigMap mutable, so that the executor pod
	// template can be updated for a later spec.
	SpecRevision string
	// RemoteSubmit is set if a submitter service creates the driver.
	RemoteSubmit *kinds.RemoteSubmit

	// Owner becomes the owner of every object.
	Owner *metav1.OwnerReference
	// Labels go on every object and on the executors. The controller finds a job's objects by these labels.
	Labels map[string]string
}

// SetOwnership gives an object's metadata the job's namespace, labels and owner.
func (j *Job) SetOwnership(meta *metav1.ObjectMeta) {
	meta.Namespace = j.Namespace
	meta.Labels = objectmeta.MergeMaps(meta.Labels, j.Labels)
	if j.Owner != nil {
		meta.OwnerReferences = []metav1.OwnerReference{*j.Owner}
	}
}

// SetObjectOwnership gives an object the job's namespace, labels and owner. Any other owners are removed.
func (j *Job) SetObjectOwnership(object metav1.Object) {
	meta := metav1.ObjectMeta{Labels: object.GetLabels()}
	j.SetOwnership(&meta)
	object.SetNamespace(meta.Namespace)
	object.SetLabels(meta.Labels)
	object.SetOwnerReferences(meta.OwnerReferences)
}

// ConfidentialValues returns the values that must not be quoted in a status: those of the job's properties and
// environment variables, and of arguments that are named like secrets.
func (j *Job) ConfidentialValues() []string {
	var values messages.Confidential
	for key, setting := range j.Conf {
		// These properties only describe the pods, which anyone who can read the status can see.
		describesPods := strings.HasPrefix(key, "spark.kubernetes.") &&
			!strings.HasPrefix(key, sparkconf.Driver.EnvPrefix())
		if !describesPods {
			values.Add(key, setting.Value)
			values.AddFromArgs(strings.Fields(setting.Value))
		}
	}

	for _, role := range []*sparkpod.RoleSpec{&j.Driver, &j.Executor} {
		variables := role.Env
		for _, container := range slices.Concat(role.Template.Spec.Containers, role.Template.Spec.InitContainers) {
			variables = slices.Concat(variables, container.Env)
		}
		for _, variable := range variables {
			values.Add(variable.Name, variable.Value)
		}
	}

	values.AddFromArgs(j.Arguments)
	return values
}
