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
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

// roleTranslation merges one role's fields into its template. Upstream adds these to each pod with a webhook.
type roleTranslation struct {
	*translation
	name   spark.RoleName
	fields *v1beta2.RoleSpec
	role   *spark.Role
	pod    *corev1.PodSpec
}

func (t *translation) role(name spark.RoleName, fields *v1beta2.RoleSpec) spark.Role {
	field := "spec." + string(name)
	t.addRoleProperties(name, fields, field)

	r := &roleTranslation{translation: t, name: name, fields: fields.DeepCopy()}
	r.role, _ = t.newRole(name, field, fields.Template)
	r.role.Env, r.role.MemoryLimit = r.fields.Env, spark.Setting{Value: fields.MemoryLimit, Field: field + ".memoryLimit"}
	r.pod = &r.role.Template.Spec

	r.addContainerFields()
	r.addPlacement()
	r.addPodFields()
	r.addVolumes()
	return *r.role
}

// containerOf looks the Spark container up anew, since adding a sidecar may move it.
func containerOf(role *spark.Role) *corev1.Container { return role.ChooseContainer(role.Container) }

func (r *roleTranslation) addContainerFields() {
	container, fields := containerOf(r.role), r.fields
	container.EnvFrom = append(container.EnvFrom, fields.EnvFrom...)
	container.SecurityContext = cmp.Or(fields.SecurityContext, container.SecurityContext)
	container.Lifecycle = cmp.Or(fields.Lifecycle, container.Lifecycle)
	for _, port := range fields.Ports {
		container.Ports = append(container.Ports, corev1.ContainerPort{
			Name: port.Name, ContainerPort: port.ContainerPort, Protocol: cmp.Or(corev1.Protocol(port.Protocol), corev1.ProtocolTCP),
		})
	}
	switch gpu := fields.GPU; {
	case gpu == nil:
	case gpu.Name == "" || gpu.Quantity <= 0:
		r.findings.Warn(r.role.Field+".gpu", fmt.Sprintf("%d of %q asks for nothing", gpu.Quantity, gpu.Name),
			"give a resource's name and a quantity above 0")
	default:
		if container.Resources.Limits == nil {
			container.Resources.Limits = corev1.ResourceList{}
		}
		container.Resources.Limits[corev1.ResourceName(gpu.Name)] = *resource.NewQuantity(gpu.Quantity, resource.DecimalSI)
	}
}

func (r *roleTranslation) addPlacement() {
	pod, fields := r.pod, r.fields
	pod.Affinity = cmp.Or(fields.Affinity, pod.Affinity)
	pod.Tolerations = append(pod.Tolerations, fields.Tolerations...)
	if fields.PriorityClassName != "" {
		// Admission derives these two from the class, and refuses a pod that says otherwise.
		pod.PriorityClassName, pod.Priority, pod.PreemptionPolicy = fields.PriorityClassName, nil, nil
	}

	// Each goes in the template for a Spark before 3.3, and in a property to win over the shared ones after it.
	if len(fields.NodeSelector) > 0 && pod.NodeSelector == nil {
		pod.NodeSelector = map[string]string{}
	}
	maps.Copy(pod.NodeSelector, fields.NodeSelector)
	dialect.AddMap(r.conf, r.name.KubernetesKey("node.selector."), r.role.Field+".nodeSelector", fields.NodeSelector)
	pod.SchedulerName = cmp.Or(fields.SchedulerName, pod.SchedulerName)
	r.conf.SetGiven(r.name.KubernetesKey("scheduler.name"), fields.SchedulerName, r.role.Field+".schedulerName")
}

func (r *roleTranslation) addPodFields() {
	pod, fields := r.pod, r.fields
	pod.SecurityContext = cmp.Or(fields.PodSecurityContext, pod.SecurityContext)
	pod.DNSConfig = cmp.Or(fields.DNSConfig, pod.DNSConfig)
	pod.TerminationGracePeriodSeconds = cmp.Or(fields.TerminationGracePeriodSeconds, pod.TerminationGracePeriodSeconds)
	pod.ShareProcessNamespace = cmp.Or(fields.ShareProcessNamespace, pod.ShareProcessNamespace)
	pod.HostAliases = append(pod.HostAliases, fields.HostAliases...)
	if ptr.Deref(fields.HostNetwork, false) {
		pod.HostNetwork, pod.DNSPolicy = true, corev1.DNSClusterFirstWithHostNet
	}
	pod.Containers = withContainers(pod.Containers, fields.Sidecars)
	pod.InitContainers = withContainers(pod.InitContainers, fields.InitContainers)
}

// withContainers appends those that the template does not already have under the same name and image.
func withContainers(template, added []corev1.Container) []corev1.Container {
	return append(template, slices.DeleteFunc(added, func(a corev1.Container) bool {
		return slices.ContainsFunc(template, func(c corev1.Container) bool { return c.Name == a.Name && c.Image == a.Image })
	})...)
}
