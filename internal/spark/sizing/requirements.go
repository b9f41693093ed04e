package sizing

import (
	"fmt"
	"maps"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// SetResourceRequirements sets the Spark container's requests and limits for CPU, memory and devices.
func (c *Calculator) SetResourceRequirements(pod *sparkpod.Builder, memoryLimit sparkconf.Setting) {
	requirements := &pod.SparkContainer.Resources
	fromTemplate := requirements.DeepCopy()
	if requirements.Requests == nil {
		requirements.Requests = corev1.ResourceList{}
	}
	if requirements.Limits == nil {
		requirements.Limits = corev1.ResourceList{}
	}

	cpuRequest, cpuLimit := c.cpuRequestAndLimit(pod)
	requirements.Requests[corev1.ResourceCPU] = cpuRequest
	if cpuLimit != nil {
		requirements.Limits[corev1.ResourceCPU] = *cpuLimit
	}

	requestMiB := c.computeMemory(pod.Role).total()
	declared, err := sparkconf.ParseSize(pod.DeclaredMemory.Value, sparkconf.MiB)
	if err == nil && requestMiB > declared.MiB() {
		c.findings.AddWarning(pod.DeclaredMemory.Field,
			fmt.Sprintf("the memory properties raise the pod to %dMi, which is above this limit", requestMiB),
			"raise the limit, or lower or remove the "+string(pod.Role)+"'s memory properties")
	}
	requirements.Requests[corev1.ResourceMemory] = mebibytes(requestMiB)
	requirements.Limits[corev1.ResourceMemory] = mebibytes(c.memoryLimitMiB(memoryLimit, requestMiB))

	maps.Copy(requirements.Limits, c.deviceLimits(pod.Role))
	if pod.KeepsTemplateResources {
		restoreRequirements(requirements, fromTemplate)
	}
}

// restoreRequirements restores both the request and the limit of each resource for which the template sets either.
func restoreRequirements(requirements, fromTemplate *corev1.ResourceRequirements) {
	isInTemplate := func(name corev1.ResourceName, _ resource.Quantity) bool {
		_, hasRequest := fromTemplate.Requests[name]
		_, hasLimit := fromTemplate.Limits[name]
		return hasRequest || hasLimit
	}
	maps.DeleteFunc(requirements.Requests, isInTemplate)
	maps.DeleteFunc(requirements.Limits, isInTemplate)
	maps.Copy(requirements.Requests, fromTemplate.Requests)
	maps.Copy(requirements.Limits, fromTemplate.Limits)
}

// ValidateCPUAndDevices checks the properties for a pod's CPU and devices, without changing the pod.
func (c *Calculator) ValidateCPUAndDevices(pod *sparkpod.Builder) {
	c.cpuRequestAndLimit(pod)
	c.deviceLimits(pod.Role)
}

// cpuRequestAndLimit validates and returns a role's CPU request, and its CPU limit if a property sets one.
func (c *Calculator) cpuRequestAndLimit(pod *sparkpod.Builder) (resource.Quantity, *resource.Quantity) {
	const example = "500m or 2"
	cores := c.read.Int32(pod.Role.Key("cores"), 1, 1, math.MaxInt32)
	request := c.read.Quantity(pod.Role.KubernetesKey("request.cores"), example)
	if request == nil {
		request = resource.NewQuantity(int64(cores), resource.DecimalSI)
	}
	limitKey := pod.Role.KubernetesKey("limit.cores")
	limit := c.read.Quantity(limitKey, example)

	effectiveLimit := limit
	field := c.conf[limitKey].Field
	templateLimit, hasTemplateLimit := pod.SparkContainer.Resources.Limits[corev1.ResourceCPU]
	if limit == nil && hasTemplateLimit && !pod.KeepsTemplateResources {
		effectiveLimit = &templateLimit
		field = pod.TemplatePath()
	}
	if effectiveLimit != nil && effectiveLimit.Cmp(*request) < 0 {
		c.findings.AddError(field, fmt.Sprintf("the CPU limit %q is below the request of %s", effectiveLimit, request),
			"raise the limit or lower the request, which is the number of cores unless it is set")
	}
	return *request, limit
}

// deviceLimits validates and returns the limits that spark.<role>.resource.<name>.amount and .vendor ask for.
func (c *Calculator) deviceLimits(role sparkconf.Role) corev1.ResourceList {
	devices := corev1.ResourceList{}
	prefix := role.Key("resource.")
	for _, entry := range c.conf.WithPrefix(prefix) {
		name, isAmount := strings.CutSuffix(entry.Name, ".amount")
		if !isAmount {
			continue
		}
		vendorKey := prefix + name + ".vendor"
		vendor := c.conf.Get(vendorKey)
		if vendor == "" {
			c.findings.AddError(entry.Field, "the resource has no vendor", "set "+vendorKey+", as in nvidia.com")
			continue
		}
		if amount := c.read.Count(prefix+entry.Name, 0); amount > 0 {
			devices[corev1.ResourceName(vendor+"/"+name)] = *resource.NewQuantity(int64(amount), resource.DecimalSI)
		}
	}
	return devices
}

func mebibytes(n int64) resource.Quantity {
	return *resource.NewQuantity(n*int64(sparkconf.MiB), resource.BinarySI)
}
