package resources

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/manifest/finding"
)

const fieldFlinkConfiguration = "spec.flinkConfiguration"

// SpecConfig returns the options of a spec's flinkConfiguration.
func SpecConfig(flinkConfiguration *runtime.RawExtension, findings *finding.List) flinkconfig.Config {
	return flinkconfig.FromJSON(fieldFlinkConfiguration, RawJSON(flinkConfiguration), findings)
}

// buildConfig assembles and validates the cluster's configuration. From lowest to highest precedence, its sources are:
// Stoker's defaults, the options inherited at a takeover, the administrator's defaults, spec.flinkConfiguration, the
// spec's typed fields, and the options that follow from running on Kubernetes.
func (b *builder) buildConfig() {
	b.version = b.parseVersion()
	b.specConfig = SpecConfig(b.spec.FlinkConfiguration, b.findings)
	defaults := flinkconfig.Defaults(b.settings, b.owner.Namespace, b.version)
	b.config = b.specConfig.MergedOver(defaults.MergedOver(b.inheritedConfig()))
	b.read = b.config.Reader(b.findings)

	b.checkForbiddenOptions()
	b.applySpecFields()
	b.applyTunedMemory()
	b.checkSpec()
	b.applyDefaultHA()
	b.chooseServiceAccounts()
	b.applyDefaults()
	b.applyKubernetesOptions()
}

func (b *builder) inheritedConfig() flinkconfig.Config {
	inherited := flinkconfig.Config{}
	for key, text := range b.inheritedOptions {
		field := "status.lifecycle.inheritedConfiguration[" + flinkconfig.Quote(key) + "]"
		inherited[key] = flinkconfig.Value{Text: text, Field: field}
	}
	return inherited
}

// applySpecFields sets the options that the spec has typed fields for.
func (b *builder) applySpecFields() {
	spec := b.spec
	b.setRenamedIn117(flinkconfig.KeyImage, spec.Image, "spec.image")
	b.config.Set(flinkconfig.KeyImagePullPolicy, spec.ImagePullPolicy, "spec.imagePullPolicy")
	b.config.Set(flinkconfig.KeyServiceAccount, spec.ServiceAccount, "spec.serviceAccount")
	b.config.Set(flinkconfig.KeyJobManagerReplicas, formatOptional(spec.JobManager.Replicas), "spec.jobManager.replicas")
	for _, c := range components {
		b.applyResourceFields(c)
	}
	if b.isApplication() {
		b.applyJobFields(spec.Job)
		b.applyParallelism(spec.Job)
		b.applyRestorePath(spec.Job)
	}
}

// formatOptional returns the text of a value, or "" for nil.
func formatOptional[T int32 | float64 | bool](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// setRenamedIn117 sets an option that got a new name in Flink 1.17, under the name that the cluster's version prefers.
func (b *builder) setRenamedIn117(key, text, field string) {
	b.config.Set(key, text, field)
	if text != "" && b.version >= flinkconfig.V1_17 {
		b.config[flinkconfig.NewerName(key)] = b.config[key]
		delete(b.config, key)
	}
}

func (b *builder) applyJobFields(job *v1beta1.JobSpec) {
	switch {
	case job.JarURI == "":
	case b.isStandalone():
		classpath := strings.Replace(job.JarURI, "local://", "file://", 1)
		b.config.SetList(flinkconfig.KeyClasspaths, []string{classpath}, "spec.job.jarURI")
	default:
		b.config.SetList(flinkconfig.KeyJars, []string{job.JarURI}, "spec.job.jarURI")
	}
	b.config.Set(flinkconfig.KeyMainClass, job.EntryClass, "spec.job.entryClass")
	b.config.SetList(flinkconfig.KeyProgramArgs, job.Args, "spec.job.args")
	b.config.Set(flinkconfig.KeyIgnoreUnclaimedState, formatOptional(job.AllowNonRestoredState),
		"spec.job.allowNonRestoredState")
}

func (b *builder) applyParallelism(job *v1beta1.JobSpec) {
	if job.Parallelism != 0 {
		b.config.Set(flinkconfig.KeyParallelism, fmt.Sprint(job.Parallelism), "spec.job.parallelism")
	}
	if replicas := b.spec.TaskManager.Replicas; replicas != nil {
		parallelism := int64(*replicas) * int64(b.taskSlots())
		if job.Parallelism != 0 && int64(job.Parallelism) != parallelism {
			problem := fmt.Sprintf("this is ignored: taskManager.replicas times the slots makes it %d", parallelism)
			b.findings.AddWarning("spec.job.parallelism", problem, "remove one of them")
		}
		b.config.Set(flinkconfig.KeyParallelism, fmt.Sprint(parallelism), "spec.taskManager.replicas")
	}
	// Reading the option validates it.
	b.read.PositiveInt(flinkconfig.KeyParallelism, 1)
	b.read.MergeParallelismOverrides(b.start.ParallelismOverrides)
}

// applyRestorePath sets the state that this start restores. A restore path in the configuration counts as
// initialSavepointPath: if the option were left in place, it would rewind the job at each later start.
func (b *builder) applyRestorePath(job *v1beta1.JobSpec) {
	ResolveInitialSavepointPath(b.read, b.owner, job)
	if b.isFirstStart {
		b.start.RestorePath = job.InitialSavepointPath
	}
	b.config.Remove(flinkconfig.KeyRestorePath)
	b.config.Set(flinkconfig.KeyRestorePath, b.start.RestorePath, "spec.job.initialSavepointPath")
}

func (b *builder) taskSlots() int32 { return b.read.PositiveInt(flinkconfig.KeyTaskSlots, 1) }

func (b *builder) jobManagerReplicas() int32 {
	return b.read.PositiveInt(flinkconfig.KeyJobManagerReplicas, 1)
}

func (b *builder) usesHostNetwork() bool { return b.read.Bool(flinkconfig.KeyHostNetwork, false) }

// executionTarget returns Flink's name for the deployment mode of a native cluster.
func (b *builder) executionTarget() string {
	if b.isApplication() {
		return "kubernetes-application"
	}
	return "kubernetes-session"
}

// applyKubernetesOptions sets the options that follow from running on Kubernetes, as Flink's client does.
func (b *builder) applyKubernetesOptions() {
	set := func(key, text string) { b.config.Set(key, text, "") }
	set("kubernetes.cluster-id", b.owner.Name)
	set("kubernetes.namespace", b.owner.Namespace)

	entrypoint := "KubernetesSessionClusterEntrypoint"
	if b.isApplication() {
		entrypoint = "KubernetesApplicationClusterEntrypoint"
		// Otherwise Flink deletes its own Deployment when the job ends, and the job's result is lost with it.
		set("execution.shutdown-on-application-finish", "false")
	}
	if b.isStandalone() {
		set("execution.target", "remote")
	} else {
		set("execution.target", b.executionTarget())
		set("internal.cluster.execution-mode", "NORMAL")
		set("kubernetes.internal.jobmanager.entrypoint.class", "org.apache.flink.kubernetes.entrypoint."+entrypoint)
	}

	b.pinPorts()
	if b.config.HasHA() {
		set("high-availability.cluster-id", b.haClusterID())
	}
	if b.hasInternalService() {
		set("jobmanager.rpc.address", b.owner.Name+"."+b.owner.Namespace)
	}
}

// pinPorts sets each port that Flink would otherwise pick as it starts, because a Service cannot follow such a port.
func (b *builder) pinPorts() {
	ports := []port{blobPort, taskManagerPort}
	if bindPort := b.restBindPort(); b.config.Has(bindPort.key) {
		ports = append(ports, bindPort)
	}
	if b.config.HasHA() {
		ports = append(ports, port{key: "high-availability.jobmanager.port", defaultNumber: b.port(rpcPort)})
	}
	for _, p := range ports {
		if !b.config.Has(p.key) || b.config.Get(p.key) == "0" {
			b.config.Set(p.key, fmt.Sprint(p.defaultNumber), "")
		}
	}
}
