package kubeflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// roleBuilder merges the fields of spec.driver or spec.executor into that role's pod template. The Kubeflow operator
// adds these fields to each pod with a mutating webhook instead.
type roleBuilder struct {
	*jobBuilder
	roleName sparkconf.Role
	// roleSpec is a copy, so the pod template may share memory with it.
	roleSpec *v1beta2.RoleSpec
	role     *sparkpod.RoleSpec
	// pod is the spec in the role's pod template.
	pod     *corev1.PodSpec
	volumes volumeIndex
}

// buildRole sets a role's properties, and returns the role with its complete pod template.
func (b *jobBuilder) buildRole(name sparkconf.Role, spec *v1beta2.RoleSpec) sparkpod.RoleSpec {
	field := "spec." + string(name)
	b.addRoleProperties(name, spec, field)

	role, _ := b.newRole(name, field, spec.Template)
	r := &roleBuilder{jobBuilder: b, roleName: name, roleSpec: spec.DeepCopy(), role: role, pod: &role.Template.Spec}
	role.Env = r.roleSpec.Env
	role.MemoryLimit = sparkconf.Setting{Value: spec.MemoryLimit, Field: field + ".memoryLimit"}

	r.addContainerFields()
	r.addGPU()
	r.addPlacement()
	r.addPodFields()
	r.addVolumes()
	return *role
}

// sparkContainer returns the container that runs Spark. Do not keep the pointer: adding a sidecar invalidates it.
func sparkContainer(role *sparkpod.RoleSpec) *corev1.Container {
	return role.SelectSparkContainer(role.ContainerName)
}

func (r *roleBuilder) addContainerFields() {
	container := sparkContainer(r.role)
	container.EnvFrom = append(container.EnvFrom, r.roleSpec.EnvFrom...)
	container.SecurityContext = cmp.Or(r.roleSpec.SecurityContext, container.SecurityContext)
	container.Lifecycle = cmp.Or(r.roleSpec.Lifecycle, container.Lifecycle)
	for _, port := range r.roleSpec.Ports {
		container.Ports = append(container.Ports, corev1.ContainerPort{
			Name:          port.Name,
			ContainerPort: port.ContainerPort,
			Protocol:      cmp.Or(corev1.Protocol(port.Protocol), corev1.ProtocolTCP),
		})
	}
}

// addGPU adds the role's GPUs to the limits of the Spark container.
func (r *roleBuilder) addGPU() {
	gpu := r.roleSpec.GPU
	if gpu == nil {
		return
	}
	if gpu.Name == "" || gpu.Quantity <= 0 {
		r.findings.AddWarning(r.role.Field+".gpu", fmt.Sprintf("%d of %q asks for nothing", gpu.Quantity, gpu.Name),
			"give a resource's name and a quantity above 0")
		return
	}

	resources := &sparkContainer(r.role).Resources
	if resources.Limits == nil {
		resources.Limits = corev1.ResourceList{}
	}
	resources.Limits[corev1.ResourceName(gpu.Name)] = *resource.NewQuantity(gpu.Quantity, resource.DecimalSI)
}

// addPlacement applies the fields that decide where the role's pods are scheduled.
func (r *roleBuilder) addPlacement() {
	pod, spec := r.pod, r.roleSpec
	pod.Affinity = cmp.Or(spec.Affinity, pod.Affinity)
	pod.Tolerations = append(pod.Tolerations, spec.Tolerations...)
	if spec.PriorityClassName != "" {
		pod.PriorityClassName = spec.PriorityClassName
		// Admission derives these two fields from the PriorityClass, and refuses a pod that has other values.
		pod.Priority = nil
		pod.PreemptionPolicy = nil
	}

	// The node selector and the scheduler's name are each set twice. Spark before 3.3 reads only the template. Later
	// versions need the role's property, or else the property that both roles share would win.
	if len(spec.NodeSelector) > 0 && pod.NodeSelector == nil {
		pod.NodeSelector = map[string]string{}
	}
	maps.Copy(pod.NodeSelector, spec.NodeSelector)
	dialect.SetProperties(r.conf, r.roleName.KubernetesKey("node.selector."),
		r.role.Field+".nodeSelector", spec.NodeSelector)

	pod.SchedulerName = cmp.Or(spec.SchedulerName, pod.SchedulerName)
	r.conf.SetIfNotEmpty(r.roleName.KubernetesKey("scheduler.name"), spec.SchedulerName, r.role.Field+".schedulerName")
}

func (r *roleBuilder) addPodFields() {
	pod, spec := r.pod, r.roleSpec
	pod.SecurityContext = cmp.Or(spec.PodSecurityContext, pod.SecurityContext)
	pod.DNSConfig = cmp.Or(spec.DNSConfig, pod.DNSConfig)
	pod.TerminationGracePeriodSeconds = cmp.Or(spec.TerminationGracePeriodSeconds, pod.TerminationGracePeriodSeconds)
	pod.ShareProcessNamespace = cmp.Or(spec.ShareProcessNamespace, pod.ShareProcessNamespace)
	pod.HostAliases = append(pod.HostAliases, spec.HostAliases...)
	if ptr.Deref(spec.HostNetwork, false) {
		pod.HostNetwork = true
		pod.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}

	pod.Containers = appendNewContainers(pod.Containers, spec.Sidecars)
	pod.InitContainers = appendNewContainers(pod.InitContainers, spec.InitContainers)
}

// appendNewContainers appends each added container, unless an existing one has the same name and image.
func appendNewContainers(existing, added []corev1.Container) []corev1.Container {
	all := existing
	for _, container := range added {
		isDuplicate := slices.ContainsFunc(existing, func(other corev1.Container) bool {
			return other.Name == container.Name && other.Image == container.Image
		})
		if !isDuplicate {
			all = append(all, container)
		}
	}
	return all
}
