package flink

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/bounds"
)

// addSpecFields lays the typed fields over flinkConfiguration.
func (b *builder) addSpecFields() {
	spec := b.Spec
	b.setRenamed(keyImage, spec.Image, "spec.image")
	b.conf.set(keyPullPolicy, spec.ImagePullPolicy, "spec.imagePullPolicy")
	b.conf.set(keyAccount, spec.ServiceAccount, "spec.serviceAccount")
	b.conf.set(keyJobManagers, text(spec.JobManager.Replicas), "spec.jobManager.replicas")
	b.addSize(jobManager)
	b.addSize(taskManager)
	if spec.Job != nil {
		b.addJob(spec.Job)
	}
}

func text[T int32 | float64 | bool](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// setRenamed sets one of the options that got a new name in 1.17.
func (b *builder) setRenamed(key, value, field string) {
	if b.conf.set(key, value, field); value != "" && b.version >= v1_17 {
		b.conf[renamed[key]] = b.conf[key]
		delete(b.conf, key)
	}
}

func (b *builder) addSize(r role) {
	spec, field := r.spec(b.Spec), r.field()
	if !hasResources(spec) {
		b.setRenamed(r.kubernetesKey("cpu"), text(spec.Resource.CPU), field+".resource.cpu")
		b.conf.set(r.processSizeKey(), spec.Resource.Memory, field+".resource.memory")
	} else {
		if spec.Resource != (v1beta1.Resource{}) {
			b.findings.Warn(field+".resource", "this is ignored while resources is set", "remove it")
		}
		field += ".resources"
		if cpu, factor := b.requestAndFactor(spec, corev1.ResourceCPU, field); cpu > 0 {
			b.setRenamed(r.kubernetesKey("cpu"), fmt.Sprint(cpu), field)
			b.conf.set(r.kubernetesKey("cpu.limit-factor"), factor, field)
		}
		if memory, factor := b.requestAndFactor(spec, corev1.ResourceMemory, field); memory > 0 {
			b.conf.set(r.processSizeKey(), strconv.FormatFloat(memory, 'f', 0, 64), field)
			b.conf.set(r.kubernetesKey("memory.limit-factor"), factor, field)
		}
	}
	// Flink itself cannot read 2Gi.
	if key := r.processSizeKey(); b.conf.has(key) && b.size(key, 0) >= mebibyte {
		b.conf.set(key, fmt.Sprintf("%dm", b.size(key, 0)/mebibyte), b.conf[key].field)
	}
}

func hasResources(spec *v1beta1.RoleSpec) bool {
	return len(spec.Resources.Requests)+len(spec.Resources.Limits) > 0
}

// requestAndFactor returns a resource in Flink's terms. The factor is empty unless there is both a request and a limit.
func (b *builder) requestAndFactor(spec *v1beta1.RoleSpec, name corev1.ResourceName, field string) (request float64, factor string) {
	amount := func(text v1beta1.Amount) float64 {
		if text == "" {
			return 0
		}
		size, ok := parseSize(string(text))
		value, remedy := float64(size), sizeRemedy
		if name == corev1.ResourceCPU {
			cores, err := bounds.Quantity(string(text))
			// By way of thousandths, so that 300m is 0.3 and not 0.30000000000000004.
			value, ok, remedy = float64(cores.MilliValue())/1000, err == nil, "write it like 500m or 2"
		}
		if !ok || value <= 0 {
			b.findings.Refuse(field, fmt.Sprintf("%q is not an amount of %s above 0", text, name), remedy)
			return 0
		}
		return value
	}
	requested, limited := spec.Resources.Requests[name], spec.Resources.Limits[name]
	request, limit := amount(requested), amount(limited)
	switch {
	case request == 0 || limit == 0:
	case limit < request:
		b.findings.Refuse(field, fmt.Sprintf("the %s limit of %s is below the request of %s", name, limited, requested), "raise the limit")
	default:
		factor = fmt.Sprint(limit / request)
	}
	return cmp.Or(request, limit), factor
}

func (b *builder) addJob(job *v1beta1.JobSpec) {
	if jar := job.JarURI; jar != "" && b.isStandalone() {
		b.conf.setList("pipeline.classpaths", []string{strings.Replace(jar, "local://", "file://", 1)}, "spec.job.jarURI")
	} else if jar != "" {
		b.conf.setList("pipeline.jars", []string{jar}, "spec.job.jarURI")
	}
	b.conf.set("$internal.application.main", job.EntryClass, "spec.job.entryClass")
	b.conf.setList("$internal.application.program-args", job.Args, "spec.job.args")
	b.conf.set(keyIgnoreUnclaimed, text(job.AllowNonRestoredState), "spec.job.allowNonRestoredState")
	if job.Parallelism != 0 {
		b.conf.set(keyParallelism, fmt.Sprint(job.Parallelism), "spec.job.parallelism")
	}
	if replicas := b.Spec.TaskManager.Replicas; replicas != nil {
		parallelism := int64(*replicas) * int64(b.positive(keySlots, 1))
		if job.Parallelism != 0 && int64(job.Parallelism) != parallelism {
			b.findings.Warn("spec.job.parallelism", fmt.Sprintf("this is ignored: taskManager.replicas times the slots makes it %d", parallelism),
				"remove one of them")
		}
		b.conf.set(keyParallelism, fmt.Sprint(parallelism), "spec.taskManager.replicas")
	}
	b.positive(keyParallelism, 1)
	b.override(b.Overrides)

	// A path in the configuration would outlive the first start, and take the job back to that state at each later one.
	if b.conf.has(keyRestorePath) {
		b.findings.Warn(b.conf.lookUp(keyRestorePath).field, "this is ignored", "use spec.job.initialSavepointPath")
	}
	b.conf.remove(keyRestorePath)
	b.conf.set(keyRestorePath, b.RestorePath, "spec.job.initialSavepointPath")
}

// moduleFlags returns what Flink needs on Java 17. The image has them in its own configuration file, which ours hides.
func moduleFlags() string {
	var flags []string
	for name := range strings.FieldsSeq("java.base/sun.net.util java.rmi/sun.rmi.registry java.security.jgss/sun.security.krb5") {
		flags = append(flags, "--add-exports="+name+"=ALL-UNNAMED")
	}
	for name := range strings.FieldsSeq("java.lang java.net java.io java.nio sun.nio.ch java.lang.reflect java.text java.time java.util " +
		"java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks") {
		flags = append(flags, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
	}
	return strings.Join(flags, " ")
}

// addDefaults sets what the spec may set otherwise.
func (b *builder) addDefaults() {
	for key, value := range map[string]string{keySlots: "1", keyParallelism: "1", keyServiceType: "ClusterIP", "web.cancel.enable": "false"} {
		b.conf.setDefault(key, value)
	}
	const javaOptions = "env.java.opts.all"
	if b.version >= v1_19 {
		b.conf.setDefault("env.java.default-opts.all", moduleFlags())
	} else if b.version == v1_18 {
		b.conf.set(javaOptions, strings.TrimSpace(moduleFlags()+" "+cmp.Or(b.conf.get(javaOptions), b.conf.get("env.java.opts"))), b.conf[javaOptions].field)
	}
	job := b.Spec.Job
	if job == nil {
		return
	}
	for key, value := range jobDefaults(b.Name, job) {
		b.conf.setDefault(key, value)
	}
	b.conf.setDefault(keyJobID, b.JobID)
	// So that a main method that throws leaves a failed job to look at.
	b.conf.setDefault("execution.submit-failed-job-on-application-error", "true")
	// A JobManager that restarts must not run a finished job again, and yet a new start may reuse that job's id.
	if storage := b.conf.get("high-availability.storageDir"); storage != "" {
		b.conf.set("job-result-store.storage-path", strings.TrimRight(storage, "/")+"/job-result-store/"+b.Name+"/"+b.ID, "")
		b.conf.setDefault("job-result-store.delete-on-commit", "false")
	}
}

// jobDefaults sees to it that a job leaves something to restore from.
func jobDefaults(name string, job *v1beta1.JobSpec) map[string]string {
	defaults := map[string]string{"pipeline.name": name, "execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION"}
	if job.UpgradeMode == v1beta1.UpgradeLastState {
		defaults[keyInterval] = "5 min"
	}
	return defaults
}

func (r reader) hasHA() bool {
	return r.conf.has(keyHA) && !strings.EqualFold(r.conf.get(keyHA), "none")
}

func (r reader) hasHAMaps() bool {
	kind := r.conf.get(keyHA)
	return strings.EqualFold(kind, "kubernetes") || strings.EqualFold(kind, "org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory")
}

func (r reader) highAvailability() v1beta1.HighAvailability {
	switch {
	case r.hasHAMaps():
		return v1beta1.HAKubernetes
	case r.hasHA():
		return v1beta1.HAOther
	}
	return v1beta1.HANone
}

// HAClusterID returns the id of an application's HA data outside Kubernetes. Each start has its own, since Stoker may
// be unable to remove the last one's, in which Flink would find the last job and run that too.
func HAClusterID(cluster, start string) string { return cluster + "-" + start }

func (b *builder) haClusterID() string {
	if b.Spec.Job != nil && !b.hasHAMaps() {
		return cmp.Or(b.HAClusterID, HAClusterID(b.Name, b.ID))
	}
	return b.Name
}

func (b *builder) target() string {
	if b.Spec.Job != nil {
		return "kubernetes-application"
	}
	return "kubernetes-session"
}

// addClusterKeys sets what follows from running on Kubernetes, as Flink's client does.
func (b *builder) addClusterKeys() {
	write := func(key, value string) { b.conf.set(key, value, "") }
	write("kubernetes.cluster-id", b.Name)
	write("kubernetes.namespace", b.Namespace)
	kind := "Session"
	if b.Spec.Job != nil {
		kind = "Application"
		// Or else Flink deletes its own Deployment when the job ends, and the result with it.
		write("execution.shutdown-on-application-finish", "false")
	}
	if b.isStandalone() {
		write("execution.target", "remote")
	} else {
		write("execution.target", b.target())
		write("internal.cluster.execution-mode", "NORMAL")
		write("kubernetes.internal.jobmanager.entrypoint.class", "org.apache.flink.kubernetes.entrypoint.Kubernetes"+kind+"ClusterEntrypoint")
	}

	// A Service cannot follow a port that Flink picks as it starts.
	fixed := []port{blobPort, taskManagerPort}
	if b.conf.has(b.restBindPort().key) {
		fixed = append(fixed, b.restBindPort())
	}
	if b.hasHA() {
		write("high-availability.cluster-id", b.haClusterID())
		fixed = append(fixed, port{key: "high-availability.jobmanager.port", fallback: b.port(rpcPort)})
	}
	for _, p := range fixed {
		if !b.conf.has(p.key) || b.conf.get(p.key) == "0" {
			write(p.key, fmt.Sprint(p.fallback))
		}
	}
	if b.hasInternalService() {
		write("jobmanager.rpc.address", b.Name+"."+b.Namespace)
	}
}
