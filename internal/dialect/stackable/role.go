package stackable

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/spark"
)

const (
	// In MiB, these are the least that Spark leaves beside its heap, and the least heap that it starts with.
	leastOverhead, leastHeap = 384, 450
	jvmFactor, scriptFactor  = 0.1, 0.4
)

// heapOf returns the part of a pod's total that is the JVM's heap.
func heapOf(total int64, factor float64) int64 {
	return min(total-leastOverhead, int64(float64(total)/(1+factor)))
}

// newJob returns what an application and a Connect server have in common.
func (c *common) newJob(name, namespace string, attempt spark.Attempt, annotations map[string]string) *spark.Job {
	conf := maps.Clone(c.storage.conf)
	conf.Set(spark.KeyImage, c.image.name, c.image.field)
	conf.Set(spark.KeyImagePullPolicy, string(c.image.policy), c.image.field+".pullPolicy")
	conf.SetDefault(spark.KeyOverheadFactor, "0.0")
	conf.SetDefault("spark.metrics.conf.*.sink.prometheusServlet.class", "org.apache.spark.metrics.sink.PrometheusServlet")
	conf.SetDefault("spark.metrics.conf.*.sink.prometheusServlet.path", "/metrics/prometheus")
	conf.SetDefault("spark.ui.prometheus.enabled", "true")
	conf.SetDefault("spark.sql.streaming.metricsEnabled", "true")
	return &spark.Job{
		Name: name, Namespace: namespace, Attempt: attempt, Version: c.image.version, Conf: conf, ImageField: c.image.field,
		Identity: spark.Identity{OwnAnnotations: annotations, AnnotationsField: "spec.serviceAccountAnnotations"},
	}
}

// role adds the pod to a job, with that much of its memory as the heap.
func (p *pod) role(job *spark.Job, name spark.RoleName, heap int64, classPath string) spark.Role {
	conf, field, resources := job.Conf, p.field+".config.resources", p.container.Resources
	cores := (resources.Limits.Cpu().MilliValue() + 999) / 1000
	conf.Set(name.Key("cores"), fmt.Sprint(max(cores, 1)), field+".cpu.max")
	conf.Set(name.KubernetesKey("request.cores"), resources.Requests.Cpu().String(), field+".cpu.min")
	conf.Set(name.KubernetesKey("limit.cores"), resources.Limits.Cpu().String(), field+".cpu.max")
	conf.Set(name.Key("memory"), fmt.Sprintf("%dm", max(heap, leastHeap)), field+".memory.limit")
	conf.Set(name.Key("memoryOverhead"), fmt.Sprintf("%dm", p.memoryMiB()-heap), field+".memory.limit")
	conf.Set(name.Key("extraClassPath"), classPath, "")

	files := job.Name + "-" + string(name) + "-config"
	conf.Set(name.Key("extraJavaOptions"), p.configure(files), p.field+".jvmArgumentOverrides")
	job.Files = append(job.Files, spark.NewConfigMap(files, p.files))
	p.addMetrics(conf)

	// Spark sizes its container itself.
	p.container.Resources = corev1.ResourceRequirements{}
	role := spark.Role{Field: p.field, TemplateField: p.field + ".podOverrides", Template: p.finish()}
	container := role.ChooseContainer(sparkContainer)
	if container.Image != p.image.name {
		conf.SetGiven(name.ImageKey(), container.Image, role.TemplateField)
	}
	if container.ImagePullPolicy != p.image.policy {
		// Spark has one policy for both roles.
		conf.SetGiven(spark.KeyImagePullPolicy, string(container.ImagePullPolicy), role.TemplateField)
	}
	container.Image, container.ImagePullPolicy = "", ""
	sized := func(name corev1.ResourceName) bool {
		return name == corev1.ResourceCPU || name == corev1.ResourceMemory
	}
	if slices.ContainsFunc(slices.Concat(slices.Collect(maps.Keys(container.Resources.Requests)), slices.Collect(maps.Keys(container.Resources.Limits))), sized) {
		p.findings.Warn(role.TemplateField, "the CPU and memory of the container spark are ignored", "set them in "+field)
	}
	return role
}

// checkHeap comes after the user's own properties, which may have replaced the size, or given the overhead as a factor.
func (p *pod) checkHeap(job *spark.Job, name spark.RoleName, heap int64) {
	field, conf := p.field+".config.resources.memory.limit", job.Conf
	if conf[name.Key("memory")].Field == field && heap < leastHeap {
		p.findings.Refuse(field, fmt.Sprintf("this leaves a heap of %d MiB, and Spark does not start with less than %d", max(heap, 0), leastHeap),
			"give it at least 1Gi")
	}
	hasFactor := conf.Has(name.Key("memoryOverheadFactor")) || conf[spark.KeyOverheadFactor].Field != ""
	if hasFactor && conf[name.Key("memoryOverhead")].Field == field {
		delete(conf, name.Key("memoryOverhead"))
	}
}

func (p *pod) label(component string) {
	p.template.Labels[v1alpha1.LabelComponent], p.template.Labels[v1alpha1.LabelRoleGroup] = component, "default"
}
