// Package resources builds the Kubernetes objects of a Flink cluster from the spec of a FlinkDeployment. They are the
// objects that Flink's own client would create.
//
// The package does no I/O. It validates the spec as it builds, so that validation and building cannot disagree.
package resources

import (
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
)

// Input is a FlinkDeployment with everything else that its objects depend on.
type Input struct {
	Settings *kinds.Settings
	Object   *kinds.Object
	// Spec is the object's current spec, or a spec that its status has recorded.
	Spec json.RawMessage
	// InheritedOptions holds the options that the cluster had from the previous operator's defaults at a takeover.
	InheritedOptions map[string]string
}

// Start holds what differs from one start of a cluster to the next.
type Start struct {
	Attempt int32
	// ID is new for each start.
	ID string
	// JobID has 32 hexadecimal digits. It becomes the job's ID unless the configuration fixes one.
	JobID string
	// RestorePath is the savepoint or checkpoint that the job starts from, or empty for a start without state.
	RestorePath string
	// HAClusterID is empty unless this start has to find the HA data of an earlier start in ZooKeeper.
	HAClusterID string
	// ParallelismOverrides is the autoscaler's parallelism for each vertex.
	ParallelismOverrides map[string]int32
	// TaskManagerMemory is nil unless the autoscaler has tuned the TaskManagers' memory.
	TaskManagerMemory *v1beta1.TaskManagerMemory
	// DefaultHA says whether a cluster whose configuration chooses no HA type gets Kubernetes HA. If DefaultHA is nil,
	// the spec decides.
	DefaultHA *bool
	// BlocksReplay writes a configuration from which no JobManager can start the job. See BlockReplay.
	BlocksReplay bool
}

// Build returns the objects of one start. The spec must be one for which Analyze has found no errors.
func Build(input Input, start Start) *Objects {
	b, _ := newBuilder(input, start, new(finding.List))
	return b.build()
}

// builder holds the state of one call to Build or Analyze.
type builder struct {
	settings *kinds.Settings
	owner    *kinds.Object
	spec     *v1beta1.FlinkDeploymentSpec
	start    Start
	findings *finding.List
	// isFirstStart is true if the job starts from its initialSavepointPath, and not from start.RestorePath.
	isFirstStart bool

	version          flinkconfig.Version
	inheritedOptions map[string]string
	// specConfig holds the options of spec.flinkConfiguration alone.
	specConfig flinkconfig.Config
	// config holds all of the cluster's options, and read gives typed access to them.
	config flinkconfig.Config
	read   flinkconfig.Reader

	// generatedServiceAccount is the name of the ServiceAccount that Stoker creates for the cluster, or empty.
	generatedServiceAccount string
	// haByDefault and noHAReason are described at the Analysis fields of the same names.
	haByDefault bool
	noHAReason  string
}

// newBuilder decodes the spec, and reports whether that succeeded.
func newBuilder(input Input, start Start, findings *finding.List) (*builder, bool) {
	spec, decoded := decode.JSON[v1beta1.FlinkDeploymentSpec](input.Spec, "spec", findings)
	return &builder{
		settings:         input.Settings,
		owner:            input.Object,
		spec:             &spec,
		start:            start,
		findings:         findings,
		inheritedOptions: input.InheritedOptions,
	}, decoded
}

func (b *builder) isStandalone() bool { return b.spec.Mode == v1beta1.ModeStandalone }

// isApplication reports whether the cluster runs one job of its own. Any other cluster is a session cluster.
func (b *builder) isApplication() bool { return b.spec.Job != nil }

func (b *builder) build() *Objects {
	b.buildConfig()
	files := b.configFiles()
	if b.start.BlocksReplay {
		files = BlockReplay(files, b.isStandalone())
	}

	name := b.owner.Name
	objects := &Objects{
		ConfigMaps: []*corev1.ConfigMap{b.configMap(ConfigMapName(name), files)},
		Services:   b.services(),
	}
	backend := IngressBackend{Cluster: name, Port: b.port(restPort)}
	objects.Ingress = BuildIngress(b.settings, b.findings, b.spec.Ingress, b.owner, backend)

	jobManagerPod := b.jobManagerPod(files)
	// A native JobManager builds the TaskManagers' pod itself, and crashes on a value that it cannot read. So the pod
	// is built here in either mode, to validate it.
	taskManagerPod := b.taskManagerPod(files)
	if b.isStandalone() {
		replicas := b.taskManagerReplicas()
		objects.TaskManagers = b.deployment(taskManager, TaskManagerDeploymentName(name), replicas, taskManagerPod)
	} else if configMap := b.mountTaskManagerTemplate(jobManagerPod); configMap != nil {
		objects.ConfigMaps = append(objects.ConfigMaps, configMap)
	}
	objects.JobManager = b.deployment(jobManager, name, b.jobManagerReplicas(), jobManagerPod)

	objects.Pods = map[string]*corev1.PodTemplateSpec{
		string(jobManager): &objects.JobManager.Spec.Template, string(taskManager): new(taskManagerPod.template()),
	}
	b.addServiceAccount(objects, objects.Pods[string(taskManager)])
	b.setOwner(objects)
	return objects
}

// setOwner gives the objects their owner reference and the labels of this attempt. Among the pods, only the
// JobManagers get the labels, because the operator watches only those.
func (b *builder) setOwner(objects *Objects) {
	meta := flinkkinds.Deployment.ChildMeta(b.owner, b.start.Attempt)
	for _, object := range objects.All() {
		object.SetLabels(mergeMaps(object.GetLabels(), meta.Labels))
		object.SetOwnerReferences(meta.OwnerReferences)
	}
	maps.Copy(objects.JobManager.Spec.Template.Labels, meta.Labels)
}

// RawJSON returns the JSON of a free-form field of a spec, or nil if the field is unset.
func RawJSON(extension *runtime.RawExtension) []byte {
	if extension == nil {
		return nil
	}
	return extension.Raw
}

// mergeMaps returns a new map, never nil, in which later layers override earlier ones.
func mergeMaps(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}
