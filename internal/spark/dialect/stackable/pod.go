package stackable

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const (
	sparkContainer = "spark"

	// These paths are the same as in the pods of Stackable's operator.
	configDir = "/stackable/log_config"
	logDir    = "/stackable/log"
	extraJars = "/stackable/spark/extra-jars/*"

	// defaultFSGroup is the fsGroup that Stackable's operator gives every pod.
	defaultFSGroup = 1000
)

// The names of the generated volumes.
const (
	configVolume       = "log-config"
	trustStoreVolume   = "stackable-truststore"
	jobsVolume         = "job-files"
	requirementsVolume = "requirements"
	logVolume          = "log"
)

// podInputs holds what all pods of one resource are built from.
type podInputs struct {
	findings *finding.List
	settings *kinds.Settings
	image    sparkImage
	storage  *storageConfig
	// labels holds the labels that all of the pods have. Each role adds its own.
	labels map[string]string
}

// podBuilder builds the pod template of one role: a driver, the executors, or a role group of a history server.
type podBuilder struct {
	*podInputs
	// field is the role's path in the manifest.
	field     string
	config    *v1alpha1.RoleConfig
	overrides *v1alpha1.Overrides

	template corev1.PodTemplateSpec
	// container is the container that runs Spark. buildTemplate adds it to the template.
	container corev1.Container
	// configFiles is the data of the role's ConfigMap.
	configFiles map[string]string
	// envScript holds the lines of the role's spark-env.sh.
	envScript []string
	// jvmOptions holds the generated options of the role's JVM.
	jvmOptions []string
}

// defaultResources holds the quantities for a role whose spec sets none. The default CPU limit is always 1.
type defaultResources struct {
	cpuRequest string
	memory     string
}

// newPodBuilder starts a role's pod, with its image, resources, placement and the Secrets of its S3 connections.
func (in *podInputs) newPodBuilder(
	containerName, field string, config *v1alpha1.RoleConfig, overrides *v1alpha1.Overrides, defaults defaultResources,
) *podBuilder {
	p := &podBuilder{
		podInputs:   in,
		field:       field,
		config:      config,
		overrides:   overrides,
		configFiles: map[string]string{},
	}
	p.container = corev1.Container{
		Name:            containerName,
		Image:           in.image.name,
		ImagePullPolicy: in.image.pullPolicy,
		Resources:       p.resourceRequirements(defaults),
	}
	p.template.Labels = maps.Clone(in.labels)
	p.template.Spec = corev1.PodSpec{
		ImagePullSecrets: slices.Clone(in.image.pullSecrets),
		NodeSelector:     config.Affinity.NodeSelector,
		Affinity:         p.decodeAffinity(),
	}
	// OpenShift assigns each pod's fsGroup itself.
	if !in.settings.OpenShift {
		p.template.Spec.SecurityContext = &corev1.PodSecurityContext{FSGroup: new(int64(defaultFSGroup))}
	}

	if len(overrides.CLIOverrides) > 0 {
		in.findings.AddWarning(field+".cliOverrides", "this has no effect", "remove it")
	}
	p.addSecretClasses(in.storage.secretClasses)
	return p
}

// resourceRequirements converts the role's config.resources. If the role sets only one of cpu.min and cpu.max, the
// default for the other one moves as far as needed to keep min at or below max.
func (p *podBuilder) resourceRequirements(defaults defaultResources) corev1.ResourceRequirements {
	requested := p.config.Resources
	cpuField := p.resourcesField() + ".cpu"
	minCPU := cmp.Or(requested.CPU.Min, new(resource.MustParse(defaults.cpuRequest)))
	maxCPU := cmp.Or(requested.CPU.Max, new(resource.MustParse("1")))
	switch {
	case maxCPU.Sign() <= 0 || minCPU.Sign() < 0:
		p.findings.AddError(cpuField, "this leaves no CPU at all", "write it like {min: 250m, max: 1}")
	case minCPU.Cmp(*maxCPU) <= 0:
	case requested.CPU.Max == nil:
		maxCPU = minCPU
	case requested.CPU.Min == nil:
		minCPU = maxCPU
	default:
		p.findings.AddError(cpuField+".max", fmt.Sprintf("%s is below the min of %s", maxCPU, minCPU),
			"raise it or lower min")
		maxCPU = minCPU
	}

	memory := ptr.Deref(requested.Memory.Limit, resource.MustParse(defaults.memory))
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: *minCPU, corev1.ResourceMemory: memory},
		Limits:   corev1.ResourceList{corev1.ResourceCPU: *maxCPU, corev1.ResourceMemory: memory},
	}
}

func (p *podBuilder) memoryLimitMiB() int64 {
	return sparkconf.Size(p.container.Resources.Limits.Memory().Value()).MiB()
}

// decodeAffinity returns the affinity in the role's config, or nil if the role sets none.
func (p *podBuilder) decodeAffinity() *corev1.Affinity {
	raw := p.config.Affinity
	field := p.field + ".config.affinity"
	affinity := corev1.Affinity{
		NodeAffinity: decode.Optional[*corev1.NodeAffinity](raw.NodeAffinity, field+".nodeAffinity", p.findings),
		PodAffinity:  decode.Optional[*corev1.PodAffinity](raw.PodAffinity, field+".podAffinity", p.findings),
		PodAntiAffinity: decode.Optional[*corev1.PodAntiAffinity](
			raw.PodAntiAffinity, field+".podAntiAffinity", p.findings),
	}
	if affinity == (corev1.Affinity{}) {
		return nil
	}
	return &affinity
}

// addDefaultAntiAffinity makes the pods prefer nodes without another pod of the role, unless the role has its own
// podAntiAffinity.
func (p *podBuilder) addDefaultAntiAffinity() {
	pod := &p.template.Spec
	if pod.Affinity == nil {
		pod.Affinity = &corev1.Affinity{}
	}
	if pod.Affinity.PodAntiAffinity != nil {
		return
	}

	roleLabels := selectorLabels(p.template.Labels)
	delete(roleLabels, v1alpha1.LabelRoleGroup)
	pod.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
			Weight: 70,
			PodAffinityTerm: corev1.PodAffinityTerm{
				LabelSelector: &metav1.LabelSelector{MatchLabels: roleLabels},
				TopologyKey:   corev1.LabelHostname,
			},
		}},
	}
}

// setComponentLabels labels the pod with its component, and with the only role group that a job has.
func (p *podBuilder) setComponentLabels(component string) {
	p.template.Labels[v1alpha1.LabelComponent] = component
	p.template.Labels[v1alpha1.LabelRoleGroup] = "default"
}

func emptyDirVolume(name string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}
}

// ensureVolume adds a generated volume, unless the pod has a volume of that name. So a user's volume takes its place.
func (p *podBuilder) ensureVolume(volume corev1.Volume) {
	if !slices.ContainsFunc(p.template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name }) {
		p.setVolumes(volume)
	}
}

// mount mounts a generated volume in the Spark container. It returns the mount, for use in an init container.
func (p *podBuilder) mount(volume corev1.Volume, dir string) corev1.VolumeMount {
	p.ensureVolume(volume)
	mount := corev1.VolumeMount{Name: volume.Name, MountPath: dir}
	p.container.VolumeMounts = append(p.container.VolumeMounts, mount)
	return mount
}

// setVolumes adds volumes to the pod. Each replaces an earlier volume of the same name.
func (p *podBuilder) setVolumes(added ...corev1.Volume) {
	all := slices.Concat(p.template.Spec.Volumes, added)
	p.template.Spec.Volumes = keepLastByKey(all, func(v *corev1.Volume) string { return v.Name })
}

// setMounts adds mounts to the Spark container. Each replaces an earlier mount at the same path.
func (p *podBuilder) setMounts(added ...corev1.VolumeMount) {
	all := slices.Concat(p.container.VolumeMounts, added)
	p.container.VolumeMounts = keepLastByKey(all, func(m *corev1.VolumeMount) string { return m.MountPath })
}

// setEnv adds variables to the Spark container. Each replaces an earlier variable of the same name.
func (p *podBuilder) setEnv(added ...corev1.EnvVar) {
	all := slices.Concat(p.container.Env, added)
	p.container.Env = keepLastByKey(all, func(v *corev1.EnvVar) string { return v.Name })
}

// keepLastByKey returns the items in their order, without each item whose key a later item has too.
func keepLastByKey[T any](items []T, keyOf func(*T) string) []T {
	lastIndex := make(map[string]int, len(items))
	for i := range items {
		lastIndex[keyOf(&items[i])] = i
	}

	var kept []T
	for i := range items {
		if lastIndex[keyOf(&items[i])] == i {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// addInitContainer adds an init container and returns it. The container gets the same resources as the Spark container,
// so it does not raise the pod's requests, and it passes a ResourceQuota that requires limits.
func (p *podBuilder) addInitContainer(
	name, image string, command []string, mounts ...corev1.VolumeMount,
) *corev1.Container {
	pod := &p.template.Spec
	pod.InitContainers = append(pod.InitContainers, corev1.Container{
		Name:            name,
		Image:           image,
		ImagePullPolicy: p.image.pullPolicy,
		Command:         command,
		VolumeMounts:    mounts,
		Resources:       *p.container.Resources.DeepCopy(),
	})
	return &pod.InitContainers[len(pod.InitContainers)-1]
}

// buildTemplate applies envOverrides and podOverrides, which win over everything else, and returns the pod template.
// Call it last, after addConfigFiles.
func (p *podBuilder) buildTemplate() corev1.PodTemplateSpec {
	var envOverrides []corev1.EnvVar
	for _, name := range slices.Sorted(maps.Keys(p.overrides.EnvOverrides)) {
		envOverrides = append(envOverrides, corev1.EnvVar{Name: name, Value: p.overrides.EnvOverrides[name]})
	}
	p.setEnv(envOverrides...)
	p.container.Env = sortEnvByReferences(p.container.Env)

	p.addLogVolume()
	p.template.Spec.Containers = []corev1.Container{p.container}
	if p.overrides.PodOverrides == nil {
		return p.template
	}
	return p.applyPodOverrides(p.overrides.PodOverrides.Raw)
}

// addLogVolume adds the volume that every pod of Stackable's operator has, because custom logging configurations write
// to it and sidecars read from it. The volume is not mounted if the user already mounts it, or anything at its path.
func (p *podBuilder) addLogVolume() {
	isMounted := slices.ContainsFunc(p.container.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return mount.Name == logVolume || mount.MountPath == logDir
	})
	if isMounted {
		p.ensureVolume(emptyDirVolume(logVolume))
	} else {
		p.mount(emptyDirVolume(logVolume), logDir)
	}
}

// applyPodOverrides returns the template with the role's podOverrides merged in. Invalid overrides are not applied.
func (p *podBuilder) applyPodOverrides(overrides json.RawMessage) corev1.PodTemplateSpec {
	// The overrides are validated before the merge, so that each finding has the path that the user wrote. A directive
	// such as $patch is not a field of a pod, but is valid here.
	field := p.field + ".podOverrides"
	var findings finding.List
	decode.PodTemplate(overrides, field, &findings)
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return strings.Contains(f.Field, ".$") })
	p.findings.Add(findings...)
	if len(findings.Errors()) > 0 {
		return p.template
	}

	merged := strategicMerge(field, encode(p.template), overrides, corev1.PodTemplateSpec{}, p.findings)
	return decode.PodTemplate(merged, field, new(finding.List))
}

// sortEnvByReferences puts each variable after the variables that its value refers to, as the kubelet requires.
// Stackable's operator sorts them too, so a manifest may list them in any order.
func sortEnvByReferences(env []corev1.EnvVar) []corev1.EnvVar {
	unvisited := make(map[string]corev1.EnvVar, len(env))
	for _, variable := range env {
		unvisited[variable.Name] = variable
	}

	var sorted []corev1.EnvVar
	var visit func(name string)
	visit = func(name string) {
		variable, isUnvisited := unvisited[name]
		if !isUnvisited {
			return
		}
		delete(unvisited, name)
		for _, referenced := range resources.ReferencedVariables(variable.Value) {
			visit(referenced)
		}
		sorted = append(sorted, variable)
	}
	for _, variable := range env {
		visit(variable.Name)
	}
	return sorted
}
