package stackable

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const (
	// minOverheadMiB is the least memory that Spark reserves outside the heap.
	minOverheadMiB = 384
	// minHeapMiB is the smallest heap that Spark starts with.
	minHeapMiB = 450

	// These are Spark's default ratios of overhead to heap.
	jvmOverheadFactor    = 0.1
	nonJVMOverheadFactor = 0.4
)

// heapMiB returns how much of a pod's memory limit is left for the JVM's heap after Spark's overhead.
func heapMiB(limitMiB int64, overheadFactor float64) int64 {
	return min(limitMiB-minOverheadMiB, int64(float64(limitMiB)/(1+overheadFactor)))
}

// formatMiB formats a size for a Spark property.
func formatMiB(size int64) string {
	return fmt.Sprintf("%dm", size)
}

// newJob returns a job with the fields and properties that a SparkApplication and a SparkConnectServer share.
func (in *podInputs) newJob(
	object *kinds.Object,
	attempt resources.Attempt,
	identity resources.Identity,
) *resources.Job {
	conf := maps.Clone(in.storage.conf)
	conf.Set(sparkconf.KeyImage, in.image.name, in.image.field)
	conf.Set(sparkconf.KeyImagePullPolicy, string(in.image.pullPolicy), in.image.field+".pullPolicy")
	conf.SetDefault(sparkconf.KeyOverheadFactor, "0.0")

	const prometheusSink = "spark.metrics.conf.*.sink.prometheusServlet"
	conf.SetDefault(prometheusSink+".class", "org.apache.spark.metrics.sink.PrometheusServlet")
	conf.SetDefault(prometheusSink+".path", "/metrics/prometheus")
	conf.SetDefault("spark.ui.prometheus.enabled", "true")
	conf.SetDefault("spark.sql.streaming.metricsEnabled", "true")

	return &resources.Job{
		Name:             object.Name,
		Namespace:        object.Namespace,
		Attempt:          attempt,
		Version:          in.image.sparkVersion,
		Conf:             conf,
		ImageField:       in.image.field,
		Identity:         identity,
		SubmitsFromImage: true,
	}
}

// sparkUser returns the user that spark-submit acts as in Stackable's image, given the container's variables.
func sparkUser(env []corev1.EnvVar) string {
	values := map[string]string{}
	for _, variable := range env {
		values[variable.Name] = variable.Value
	}
	return cmp.Or(values["SPARK_USER"], values["HADOOP_USER_NAME"], "stackable")
}

func (p *podBuilder) resourcesField() string   { return p.field + ".config.resources" }
func (p *podBuilder) memoryLimitField() string { return p.resourcesField() + ".memory.limit" }

// buildRole completes the pod as a job's driver or executor. It adds the role's properties and ConfigMap to the job.
// heap is the part of the pod's memory limit that the JVM's heap gets, in MiB.
func (p *podBuilder) buildRole(
	job *resources.Job,
	name sparkconf.Role,
	heap int64,
	classPath string,
) sparkpod.RoleSpec {
	conf := job.Conf
	p.addResourceProperties(conf, name, heap)
	conf.Set(name.Key("extraClassPath"), classPath, "")
	conf.SetIfNotEmpty(name.Key("extraJavaOptions"),
		strings.Join(p.overrides.JVMArgumentOverrides.Add, " "), p.field+".jvmArgumentOverrides")

	configMapName := job.Name + "-" + string(name) + "-config"
	p.addConfigFiles(configMapName)
	job.ExtraConfigMaps = append(job.ExtraConfigMaps, resources.NewConfigMap(configMapName, p.configFiles))
	p.addMetricsProperties(conf)

	// Spark derives the container's resources from the properties.
	memoryLimit := p.container.Resources.Limits.Memory().Value()
	p.container.Resources = corev1.ResourceRequirements{}
	role := sparkpod.RoleSpec{
		Field:          p.field,
		TemplateField:  p.field + ".podOverrides",
		Template:       p.buildTemplate(),
		DeclaredMemory: sparkconf.Setting{Value: fmt.Sprint(memoryLimit, "b"), Field: p.memoryLimitField()},
	}

	// An image or a pull policy from podOverrides reaches Spark only through a property.
	container := role.SelectSparkContainer(sparkContainer)
	if container.Image != p.image.name {
		conf.SetIfNotEmpty(name.ImageKey(), container.Image, role.TemplateField)
	}
	if container.ImagePullPolicy != p.image.pullPolicy {
		// Spark has one image pull policy for both roles.
		conf.SetIfNotEmpty(sparkconf.KeyImagePullPolicy, string(container.ImagePullPolicy), role.TemplateField)
	}
	container.Image = ""
	container.ImagePullPolicy = ""

	if hasCPUOrMemory(container.Resources.Requests) || hasCPUOrMemory(container.Resources.Limits) {
		p.findings.AddWarning(role.TemplateField, "the CPU and memory of the container spark are ignored",
			"set them in "+p.resourcesField())
	}
	return role
}

func hasCPUOrMemory(resources corev1.ResourceList) bool {
	_, hasCPU := resources[corev1.ResourceCPU]
	_, hasMemory := resources[corev1.ResourceMemory]
	return hasCPU || hasMemory
}

// addResourceProperties expresses the container's CPU and memory as Spark properties.
func (p *podBuilder) addResourceProperties(conf sparkconf.Conf, name sparkconf.Role, heap int64) {
	cpuField := p.resourcesField() + ".cpu"
	cpuRequest := p.container.Resources.Requests.Cpu()
	cpuLimit := p.container.Resources.Limits.Cpu()
	coresRoundedUp := (cpuLimit.MilliValue() + 999) / 1000

	conf.Set(name.Key("cores"), fmt.Sprint(max(coresRoundedUp, 1)), cpuField+".max")
	conf.Set(name.KubernetesKey("request.cores"), cpuRequest.String(), cpuField+".min")
	conf.Set(name.KubernetesKey("limit.cores"), cpuLimit.String(), cpuField+".max")
	conf.Set(name.Key("memory"), formatMiB(max(heap, minHeapMiB)), p.memoryLimitField())
	conf.Set(name.Key("memoryOverhead"), formatMiB(p.memoryLimitMiB()-heap), p.memoryLimitField())
}

// adjustToUserProperties finishes a role once the user's own properties are set. Those may have replaced a memory size
// or the JVM's options, or added volumes.
func (p *podBuilder) adjustToUserProperties(
	job *resources.Job,
	role *sparkpod.RoleSpec,
	name sparkconf.Role,
	heap int64,
) {
	// The generated options go first in defaultJavaOptions, which Spark puts before extraJavaOptions. So a user's option
	// can override one of them, but setting either property does not drop the logging file or the trust store.
	key := name.Key("defaultJavaOptions")
	options := strings.TrimSpace(strings.Join(p.jvmOptions, " ") + " " + job.Conf.Get(key))
	job.Conf.SetIfNotEmpty(key, options, job.Conf[key].Field)

	p.adjustMemoryOverhead(job.Conf, name, heap)

	// Drop the default fsGroup if no volume needs it, because a security policy may refuse it.
	pod := &role.Template.Spec
	hasVolumeForFSGroup := slices.ContainsFunc(pod.Volumes, needsFSGroup) || len(job.Conf.VolumeMounts(name)) > 0
	podOverrides := p.overrides.PodOverrides
	overridesSecurityContext := podOverrides != nil && bytes.Contains(podOverrides.Raw, []byte(`"securityContext"`))
	if !hasVolumeForFSGroup && !overridesSecurityContext {
		pod.SecurityContext = nil
	}
}

// needsFSGroup reports whether access to a volume may depend on the pod's fsGroup. Every user can use an emptyDir, and
// ConfigMaps with the default file mode.
func needsFSGroup(volume corev1.Volume) bool {
	switch {
	case volume.Projected != nil:
		hasOtherSource := slices.ContainsFunc(volume.Projected.Sources, func(source corev1.VolumeProjection) bool {
			return source.ConfigMap == nil
		})
		return hasOtherSource || volume.Projected.DefaultMode != nil
	case volume.EmptyDir != nil:
		return false
	case volume.ConfigMap != nil:
		return volume.ConfigMap.DefaultMode != nil
	default:
		return true
	}
}

// adjustMemoryOverhead corrects the generated memory overhead for the user's own memory properties. It also refuses a
// memory limit that leaves too small a heap.
func (p *podBuilder) adjustMemoryOverhead(conf sparkconf.Conf, name sparkconf.Role, heap int64) {
	// A property that still has this field as its source was generated, and has not been replaced by the user.
	limitField := p.memoryLimitField()
	userSetsHeap := conf[name.Key("memory")].Field != limitField
	if !userSetsHeap && heap < minHeapMiB {
		p.findings.AddError(limitField,
			fmt.Sprintf("this leaves a heap of %d MiB, and Spark does not start with less than %d",
				max(heap, 0), minHeapMiB),
			"give it at least 1Gi")
	}

	overheadKey := name.Key("memoryOverhead")
	if conf[overheadKey].Field != limitField {
		return
	}
	userSetsFactor := conf.Has(name.Key("memoryOverheadFactor")) || conf[sparkconf.KeyOverheadFactor].Field != ""
	if userSetsHeap || userSetsFactor {
		delete(conf, overheadKey)
		return
	}
	if name != sparkconf.Executor {
		return
	}

	// Spark adds PySpark's memory and off-heap memory to an executor pod. Take both out of the overhead, down to the
	// minimum, so that the pod stays within its limit.
	sizeMiB := func(key string, defaultUnit sparkconf.Size) int64 {
		size, _ := sparkconf.ParseSize(conf.Get(key), defaultUnit)
		return size.MiB()
	}
	overhead := sizeMiB(overheadKey, sparkconf.MiB)
	remaining := overhead - sizeMiB("spark.executor.pyspark.memory", sparkconf.MiB)
	if conf.IsTrue("spark.memory.offHeap.enabled") {
		remaining -= sizeMiB("spark.memory.offHeap.size", sparkconf.Byte)
	}
	conf.Set(overheadKey, formatMiB(max(remaining, min(overhead, minOverheadMiB))), limitField)
}
