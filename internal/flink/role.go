package flink

import (
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/bounds"
)

// role is the word that Flink's options and labels use for one.
type role string

const (
	jobManager  role = "jobmanager"
	taskManager role = "taskmanager"
)

func (r role) kubernetesKey(name string) string { return "kubernetes." + string(r) + "." + name }

func (r role) memoryKey(name string) string { return string(r) + ".memory." + name }

func (r role) processSizeKey() string { return r.memoryKey("process.size") }

func (r role) field() string {
	return map[role]string{jobManager: "spec.jobManager", taskManager: "spec.taskManager"}[r]
}

func (r role) spec(spec *v1beta1.FlinkDeploymentSpec) *v1beta1.RoleSpec {
	return map[role]*v1beta1.RoleSpec{jobManager: &spec.JobManager, taskManager: &spec.TaskManager}[r]
}

// memoryOf returns a role's process size in MiB. Without one, it derives it from an inner size as Flink does.
func (b *builder) memoryOf(r role) int64 {
	size := func(name string, fallback int64) int64 { return b.size(r.memoryKey(name), fallback*mebibyte) }
	metaspace, leastOverhead := size("jvm-metaspace.size", 256), size("jvm-overhead.min", 192)
	if b.conf.has(r.processSizeKey()) {
		process := b.size(r.processSizeKey(), maxSize)
		if process <= metaspace+leastOverhead {
			b.refuseValue(r.processSizeKey(), "enough for the JVM's own needs", "give it 1024m or more; a bare number is bytes")
		}
		return process / mebibyte
	}
	inner := size("flink.size", 0)
	if heap := size("heap.size", 0); inner == 0 && heap > 0 && r == jobManager {
		inner = heap + size("off-heap.size", 128)
	}
	// A native JobManager sizes its TaskManagers itself, and can do so from their parts too.
	if inner == 0 && (r == jobManager || b.isStandalone() || size("task.heap.size", 0) == 0) {
		b.findings.Refuse(r.field()+".resource.memory", "no memory is given", sizeRemedy)
	}
	fraction := min(b.number(r.memoryKey("jvm-overhead.fraction"), 0.1, 0), 0.99)
	overhead := int64(float64(inner+metaspace) * fraction / (1 - fraction))
	return (inner + metaspace + min(max(overhead, leastOverhead), size("jvm-overhead.max", 1024))) / mebibyte
}

// setSize overwrites the template's CPU and memory, as Flink does.
func (b *builder) setSize(r role, container *corev1.Container) {
	cores := 1.0
	if r == taskManager {
		cores = float64(b.positive(keySlots, 1))
	}
	cores, memory := b.number(r.kubernetesKey("cpu"), cores, 0.001), float64(b.memoryOf(r))
	set := func(list *corev1.ResourceList, cores, memory float64) {
		put(list, corev1.ResourceCPU, *resource.NewMilliQuantity(int64(math.Round(cores*1000)), resource.DecimalSI))
		put(list, corev1.ResourceMemory, *resource.NewQuantity(int64(memory)*mebibyte, resource.BinarySI))
	}
	set(&container.Resources.Requests, cores, memory)
	set(&container.Resources.Limits, cores*b.number(r.kubernetesKey("cpu.limit-factor"), 1, 1), memory*b.number(r.kubernetesKey("memory.limit-factor"), 1, 1))
}

// addOtherResources puts what Flink has no option for into the container.
func (b *builder) addOtherResources(r role, container *corev1.Container) {
	spec := r.spec(b.Spec)
	asked, field := spec.Resources, r.field()+".resources"
	if storage := spec.Resource.EphemeralStorage; storage != "" && !hasResources(spec) {
		list := map[corev1.ResourceName]v1beta1.Amount{corev1.ResourceEphemeralStorage: v1beta1.Amount(storage)}
		asked.Requests, asked.Limits, field = list, list, r.field()+".resource.ephemeralStorage"
	}
	add := func(to *corev1.ResourceList, from map[corev1.ResourceName]v1beta1.Amount) {
		for _, name := range slices.Sorted(maps.Keys(from)) {
			if name == corev1.ResourceCPU || name == corev1.ResourceMemory || from[name] == "" {
				continue
			}
			quantity, err := bounds.Quantity(string(from[name]))
			if put(to, name, quantity); err != nil || quantity.Sign() < 0 {
				b.findings.Refuse(field, quoted(string(from[name]))+" is not a Kubernetes quantity", "write it like 1 or 10Gi")
			}
		}
	}
	add(&container.Resources.Requests, asked.Requests)
	add(&container.Resources.Limits, asked.Limits)
	container.Resources.Claims = append(container.Resources.Claims, asked.Claims...)
}

func put(list *corev1.ResourceList, name corev1.ResourceName, quantity resource.Quantity) {
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[name] = quantity
}
