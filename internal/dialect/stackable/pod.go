package stackable

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

const (
	sparkContainer = "spark"
	configDir      = "/stackable/log_config"
	extraJars      = "/stackable/spark/extra-jars/*"

	configVolume, trustVolume, jobsVolume, requirementsVolume = "log-config", "stackable-truststore", "job-files", "requirements"
)

// common is what all pods of one resource are made from.
type common struct {
	findings *finding.List
	image    image
	storage  *storage
	// labels lack the component.
	labels map[string]string
}

// image is a resolved one.
type image struct {
	name, field, release string
	version              spark.Version
	policy               corev1.PullPolicy
	secrets              []corev1.LocalObjectReference
}

func imageOf(given *v1alpha1.Image, field string, settings *dialect.Settings, findings *finding.List) image {
	if given.ProductVersion == "" && given.Custom == "" {
		findings.Refuse(field+".productVersion", "no image is named", "set it, as in 4.1.1, and custom for an image of your own")
	}
	i := image{name: given.Custom, field: field, policy: corev1.PullPolicy(cmp.Or(given.PullPolicy, string(corev1.PullAlways)))}
	i.version = dialect.FreeVersion(given.ProductVersion, field+".productVersion", findings)
	if i.release = i.version.Text; given.Custom == "" {
		tag := given.ProductVersion + "-stackable" + cmp.Or(given.StackableVersion, settings.StackableVersion)
		i.name = strings.TrimSuffix(cmp.Or(given.Repo, "oci.stackable.tech/sdp"), "/") + "/spark-k8s:" + tag
		i.release = strings.TrimRight(notInLabel.ReplaceAllString(tag[:min(len(tag), 63)], "-"), "-._")
	} else if given.Repo+given.StackableVersion != "" {
		findings.Warn(field, "repo and stackableVersion are ignored beside custom", "remove them")
	}
	for _, secret := range given.PullSecrets {
		i.secrets = append(i.secrets, corev1.LocalObjectReference{Name: secret.Name})
	}
	return i
}

var notInLabel = regexp.MustCompile(`[^-._A-Za-z0-9]`)

func labelsOf(object *dialect.Object, product, controller string, image image) map[string]string {
	return map[string]string{
		v1alpha1.LabelName: product, v1alpha1.LabelInstance: object.Name, v1alpha1.LabelVersion: image.release,
		v1alpha1.LabelManagedBy: managedPrefix + controller,
	}
}

func warnOfVector(name string, findings *finding.List) {
	if name != "" {
		findings.Warn("spec.vectorAggregatorConfigMapName", noVector, collectLogs)
	}
}

// pod is the pods of one role, in the making.
type pod struct {
	*common
	field     string
	config    *v1alpha1.RoleConfig
	overrides *v1alpha1.Overrides

	template corev1.PodTemplateSpec
	// container is Spark's, and joins the template last.
	container corev1.Container
	// files go into the role's ConfigMap, script into its spark-env.sh, and options to its JVM.
	files           map[string]string
	script, options []string
}

// newPod takes the role's default sizes, as quantities.
func (c *common) newPod(container, field string, config *v1alpha1.RoleConfig, overrides *v1alpha1.Overrides, cpu, memory string) *pod {
	p := &pod{common: c, field: field, config: config, overrides: overrides, files: map[string]string{}}
	p.container = corev1.Container{Name: container, Image: c.image.name, ImagePullPolicy: c.image.policy, Resources: p.resources(cpu, memory)}
	p.template.Labels = maps.Clone(c.labels)
	p.template.Spec = corev1.PodSpec{
		ImagePullSecrets: slices.Clone(c.image.secrets), SecurityContext: &corev1.PodSecurityContext{FSGroup: new(int64(1000))},
		NodeSelector: config.Affinity.NodeSelector,
	}
	affinity, at := config.Affinity, field+".config.affinity"
	placed := corev1.Affinity{
		NodeAffinity:    dialect.DecodeField[*corev1.NodeAffinity](affinity.NodeAffinity, at+".nodeAffinity", c.findings),
		PodAffinity:     dialect.DecodeField[*corev1.PodAffinity](affinity.PodAffinity, at+".podAffinity", c.findings),
		PodAntiAffinity: dialect.DecodeField[*corev1.PodAntiAffinity](affinity.PodAntiAffinity, at+".podAntiAffinity", c.findings),
	}
	if placed != (corev1.Affinity{}) {
		p.template.Spec.Affinity = &placed
	}
	if len(overrides.CLIOverrides) > 0 {
		c.findings.Warn(field+".cliOverrides", "this has no effect", "remove it")
	}
	p.addSecrets(c.storage.classes)
	return p
}

// resources lets a default give way, so that a role may set either end of its CPU alone.
func (p *pod) resources(cpu, memory string) corev1.ResourceRequirements {
	given, field := p.config.Resources, p.field+".config.resources"
	least, most := cmp.Or(given.CPU.Min, new(resource.MustParse(cpu))), cmp.Or(given.CPU.Max, new(resource.MustParse("1")))
	switch {
	case most.Sign() <= 0 || least.Sign() < 0:
		p.findings.Refuse(field+".cpu", "this leaves no CPU at all", "write it like {min: 250m, max: 1}")
	case least.Cmp(*most) <= 0:
	case given.CPU.Max == nil:
		most = least
	case given.CPU.Min == nil:
		least = most
	default:
		p.findings.Refuse(field+".cpu.max", fmt.Sprintf("%s is below the min of %s", most, least), "raise it or lower min")
		most = least
	}
	limit := *cmp.Or(given.Memory.Limit, new(resource.MustParse(memory)))
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: *least, corev1.ResourceMemory: limit},
		Limits:   corev1.ResourceList{corev1.ResourceCPU: *most, corev1.ResourceMemory: limit},
	}
}

func (p *pod) memoryMiB() int64 {
	return spark.Size(p.container.Resources.Limits.Memory().Value()).MiB()
}

func scratch(name string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}
}

func (p *pod) mount(volume corev1.Volume, folder string) corev1.VolumeMount {
	mount := corev1.VolumeMount{Name: volume.Name, MountPath: folder}
	// A volume of the user's stands in place of a generated one.
	if !slices.ContainsFunc(p.template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name }) {
		p.addVolume(volume)
	}
	p.container.VolumeMounts = append(p.container.VolumeMounts, mount)
	return mount
}

func (p *pod) addVolume(volume corev1.Volume) {
	p.template.Spec.Volumes = append(slices.DeleteFunc(p.template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name }), volume)
}

// addInit sizes the container as Spark's, so the pod grows no larger and passes a quota that demands limits.
func (p *pod) addInit(name, image string, command []string, mounts ...corev1.VolumeMount) {
	p.template.Spec.InitContainers = append(p.template.Spec.InitContainers, corev1.Container{
		Name: name, Image: image, ImagePullPolicy: p.image.policy, Command: command, VolumeMounts: mounts, Resources: *p.container.Resources.DeepCopy(),
	})
}

// setEnv lets the last of a name win.
func (p *pod) setEnv(variables ...corev1.EnvVar) {
	for _, variable := range variables {
		p.container.Env = append(slices.DeleteFunc(p.container.Env, func(v corev1.EnvVar) bool { return v.Name == variable.Name }), variable)
	}
}

// finish applies the overrides, which come last, and returns the template. It must follow configure.
func (p *pod) finish() corev1.PodTemplateSpec {
	for _, name := range slices.Sorted(maps.Keys(p.overrides.EnvOverrides)) {
		p.setEnv(corev1.EnvVar{Name: name, Value: p.overrides.EnvOverrides[name]})
	}
	p.template.Spec.Containers = []corev1.Container{p.container}
	given := p.overrides.PodOverrides
	if given == nil {
		return p.template
	}
	// Alone, its faults come with their own paths. A directive such as $patch is none.
	var faults finding.List
	field := p.field + ".podOverrides"
	dialect.DecodeTemplate(given.Raw, field, &faults)
	faults = slices.DeleteFunc(faults, func(f finding.Finding) bool { return strings.Contains(f.Field, ".$") })
	if p.findings.Add(faults...); len(faults.Errors()) > 0 {
		return p.template
	}
	return dialect.DecodeTemplate(patch(field, encode(p.template), given.Raw, corev1.PodTemplateSpec{}, p.findings), field, new(finding.List))
}

func decodeAll[T any](raws []runtime.RawExtension, field string, findings *finding.List) (all []T) {
	for i := range raws {
		all = append(all, dialect.DecodeField[T](&raws[i], dialect.Index(field, i), findings))
	}
	return all
}
