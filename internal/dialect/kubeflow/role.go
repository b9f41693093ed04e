package kubeflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

// podTemplate admits the apiVersion and kind of a template that was copied from a pod.
type podTemplate struct {
	metav1.TypeMeta        `json:",inline"`
	corev1.PodTemplateSpec `json:",inline"`
}

// roleTranslation merges one role's fields into its template. Upstream adds these to each pod with a webhook.
type roleTranslation struct {
	*translation
	name   spark.RoleName
	fields *v1beta2.RoleSpec
	role   spark.Role
	pod    *corev1.PodSpec
}

func (t *translation) role(name spark.RoleName, fields *v1beta2.RoleSpec) spark.Role {
	field := "spec." + string(name)
	t.addRoleProperties(name, fields, field)

	r := &roleTranslation{translation: t, name: name, fields: fields.DeepCopy()}
	r.role = spark.Role{Field: field, Env: r.fields.Env, MemoryLimit: spark.Setting{Value: fields.MemoryLimit, Field: field + ".memoryLimit"}}
	if fields.Template != nil {
		template, _ := dialect.Decode[podTemplate](fields.Template.Raw, field+".template", &t.findings)
		r.role.Template = template.PodTemplateSpec
	}
	r.pod = &r.role.Template.Spec

	r.chooseContainer()
	r.addContainerFields()
	r.addPlacement()
	r.addPodFields()
	r.addVolumes()
	return r.role
}

// chooseContainer finds the Spark container in the template, or adds one.
func (r *roleTranslation) chooseContainer() {
	usual := spark.DriverContainer
	if r.name == spark.Executor {
		usual = spark.ExecutorContainer
	}
	if len(r.pod.Containers) == 0 {
		r.pod.Containers = []corev1.Container{{}}
	}
	at := 0
	for _, name := range []string{string(r.name), usual, r.conf.Get(r.name.KubernetesKey("podTemplateContainerName"))} {
		if i := slices.IndexFunc(r.pod.Containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 && name != "" {
			at = i
		}
	}
	r.pod.Containers[at].Name = cmp.Or(r.pod.Containers[at].Name, usual)
	r.role.Container = r.pod.Containers[at].Name
}

func (r *roleTranslation) container() *corev1.Container {
	return &r.pod.Containers[slices.IndexFunc(r.pod.Containers, func(c corev1.Container) bool { return c.Name == r.role.Container })]
}

func (r *roleTranslation) addContainerFields() {
	container, fields := r.container(), r.fields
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
	r.addMap(r.name.KubernetesKey("node.selector."), r.role.Field+".nodeSelector", fields.NodeSelector)
	scheduler := cmp.Or(r.spec.BatchScheduler, fields.SchedulerName)
	pod.SchedulerName = cmp.Or(scheduler, pod.SchedulerName)
	r.set(r.name.KubernetesKey("scheduler.name"), scheduler, r.role.Field+".schedulerName")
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
