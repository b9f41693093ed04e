package resources

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/manifest/limits"
)

// A spec gives a component's size in one of two fields: "resource" (cpu, memory, ephemeralStorage), or the newer
// "resources" (requests and limits). CPU and memory become Flink options, from which the container's size is derived.

func hasRequestsOrLimits(spec *v1beta1.RoleSpec) bool {
	return len(spec.Resources.Requests) > 0 || len(spec.Resources.Limits) > 0
}

// applyResourceFields turns a component's CPU and memory into Flink options.
func (b *builder) applyResourceFields(c component) {
	spec := b.componentSpec(c)
	if hasRequestsOrLimits(spec) {
		b.applyRequestsAndLimits(c, spec)
	} else {
		b.setRenamedIn117(c.kubernetesKey("cpu"), formatOptional(spec.Resource.CPU), c.field()+".resource.cpu")
		b.config.Set(c.processSizeKey(), spec.Resource.Memory, c.field()+".resource.memory")
	}

	// Flink cannot read a Kubernetes quantity such as 2Gi, so the size is rewritten in mebibytes.
	key := c.processSizeKey()
	if mebibytes := b.read.Size(key, 0) / flinkconfig.Mebibyte; mebibytes > 0 {
		b.config.Set(key, fmt.Sprintf("%dm", mebibytes), b.config[key].Field)
	}
}

func (b *builder) applyRequestsAndLimits(c component, spec *v1beta1.RoleSpec) {
	if spec.Resource != (v1beta1.Resource{}) {
		b.findings.AddWarning(c.field()+".resource", "this is ignored while resources is set", "remove it")
	}
	field := c.field() + ".resources"
	if cores, factor := b.requestAndLimitFactor(spec, corev1.ResourceCPU, field); cores > 0 {
		b.setRenamedIn117(c.kubernetesKey("cpu"), fmt.Sprint(cores), field)
		b.config.Set(c.kubernetesKey("cpu.limit-factor"), factor, field)
	}
	if memory, factor := b.requestAndLimitFactor(spec, corev1.ResourceMemory, field); memory > 0 {
		b.config.Set(c.processSizeKey(), strconv.FormatFloat(memory, 'f', 0, 64), field)
		b.config.Set(c.kubernetesKey("memory.limit-factor"), factor, field)
	}
}

// requestAndLimitFactor returns a resource in Flink's terms: a request, and the limit as a multiple of the request.
// A limit alone counts as the request. The factor is empty unless there is both a request and a limit.
func (b *builder) requestAndLimitFactor(
	spec *v1beta1.RoleSpec, name corev1.ResourceName, field string,
) (request float64, limitFactor string) {
	requestText, limitText := spec.Resources.Requests[name], spec.Resources.Limits[name]
	request = b.parseAmount(requestText, name, field)
	limit := b.parseAmount(limitText, name, field)
	switch {
	case request == 0:
		return limit, ""
	case limit == 0:
		return request, ""
	case limit < request:
		problem := fmt.Sprintf("the %s limit of %s is below the request of %s", name, limitText, requestText)
		b.findings.AddError(field, problem, "raise the limit")
		return request, ""
	}
	return request, fmt.Sprint(limit / request)
}

// parseAmount returns a number of cores or bytes, or 0 if the text is empty or invalid.
func (b *builder) parseAmount(text v1beta1.RawQuantity, name corev1.ResourceName, field string) float64 {
	if text == "" {
		return 0
	}

	remedy := flinkconfig.SizeRemedy
	if name == corev1.ResourceCPU {
		remedy = "write it like 500m or 2"
		if cores, err := limits.ParseQuantity(string(text)); err == nil && cores.MilliValue() > 0 {
			// Dividing the thousandths gives 0.3 for 300m, and not 0.30000000000000004.
			return float64(cores.MilliValue()) / 1000
		}
	} else if size, ok := flinkconfig.ParseSize(string(text)); ok && size > 0 {
		return float64(size)
	}
	b.findings.AddError(field, fmt.Sprintf("%q is not an amount of %s above 0", text, name), remedy)
	return 0
}

// readFactor reads a number of cores or a factor. The upper bound keeps the resulting quantities from overflowing.
func (b *builder) readFactor(key string, fallback, minValue float64) float64 {
	return b.read.Float(key, fallback, minValue, math.MaxInt16)
}

// setCPUAndMemory overwrites the template's CPU and memory with Flink's options, as Flink does.
func (b *builder) setCPUAndMemory(c component, container *corev1.Container) {
	defaultCores := 1.0
	if c == taskManager {
		defaultCores = float64(b.taskSlots())
	}
	cores := b.readFactor(c.kubernetesKey("cpu"), defaultCores, 0.001)
	mebibytes := float64(b.processMemory(c) / flinkconfig.Mebibyte)
	cpuLimitFactor := b.readFactor(c.kubernetesKey("cpu.limit-factor"), 1, 1)
	memoryLimitFactor := b.readFactor(c.kubernetesKey("memory.limit-factor"), 1, 1)

	set := func(list *corev1.ResourceList, cores, mebibytes float64) {
		cpu := resource.NewMilliQuantity(int64(math.Round(cores*1000)), resource.DecimalSI)
		memory := resource.NewQuantity(int64(mebibytes)*flinkconfig.Mebibyte, resource.BinarySI)
		setQuantity(list, corev1.ResourceCPU, *cpu)
		setQuantity(list, corev1.ResourceMemory, *memory)
	}
	set(&container.Resources.Requests, cores, mebibytes)
	set(&container.Resources.Limits, cores*cpuLimitFactor, mebibytes*memoryLimitFactor)
}

// addOtherResources puts the resources that Flink has no option for, such as storage and GPUs, into the container.
func (b *builder) addOtherResources(c component, container *corev1.Container) {
	spec := b.componentSpec(c)
	wanted := spec.Resources
	field := c.field() + ".resources"
	if storage := spec.Resource.EphemeralStorage; storage != "" && !hasRequestsOrLimits(spec) {
		wanted.Requests = map[corev1.ResourceName]v1beta1.RawQuantity{
			corev1.ResourceEphemeralStorage: v1beta1.RawQuantity(storage),
		}
		wanted.Limits = wanted.Requests
		field = c.field() + ".resource.ephemeralStorage"
	}

	add := func(list *corev1.ResourceList, amounts map[corev1.ResourceName]v1beta1.RawQuantity) {
		for _, name := range slices.Sorted(maps.Keys(amounts)) {
			text := string(amounts[name])
			if name == corev1.ResourceCPU || name == corev1.ResourceMemory || text == "" {
				continue
			}
			quantity, err := limits.ParseQuantity(text)
			if err != nil || quantity.Sign() < 0 {
				problem := flinkconfig.Quote(text) + " is not a Kubernetes quantity"
				b.findings.AddError(field, problem, "write it like 1 or 10Gi")
			}
			setQuantity(list, name, quantity)
		}
	}
	add(&container.Resources.Requests, wanted.Requests)
	add(&container.Resources.Limits, wanted.Limits)
	container.Resources.Claims = append(container.Resources.Claims, wanted.Claims...)
}

func setQuantity(list *corev1.ResourceList, name corev1.ResourceName, quantity resource.Quantity) {
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[name] = quantity
}
