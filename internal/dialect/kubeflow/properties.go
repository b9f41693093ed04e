package kubeflow

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

// properties gathers a job's configuration from the fields that SparkApplication and SparkConnect have in common.
type properties struct {
	conf     spark.Conf
	findings finding.List
}

// assumedVersion serves clients such as Flyte that send none. Its objects work on every later Spark too.
var assumedVersion = spark.Version{Major: 3, Minor: 5, Text: "3.5"}

func (p *properties) version(text string) spark.Version {
	const field = "spec.sparkVersion"
	if text == "" {
		p.findings.Warn(field, "no version is given, so 3.5 is assumed", "set it to the version of Spark in the image")
		return assumedVersion
	}
	version, err := spark.ParseVersion(text)
	switch {
	case err != nil:
		p.findings.Refuse(field, err.Error(), "write the version of Spark in the image, as in 3.5.5")
	case !version.AtLeast(3, 0):
		p.findings.Refuse(field, fmt.Sprintf("Spark %s cannot read an executor pod template", version.Text), "use Spark 3.0 or later")
	default:
		return version
	}
	return assumedVersion
}

// set sets a property from a field, unless that field is empty.
func (p *properties) set(key, value, field string) {
	if value != "" {
		p.conf.Set(key, value, field)
	}
}

func (p *properties) addMap(prefix, field string, values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		p.conf.Set(prefix+key, values[key], dialect.Member(field, key))
	}
}

func number[N int32 | int64](n *N) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(int64(*n), 10)
}

func boolean(b *bool) string {
	if b == nil {
		return ""
	}
	return strconv.FormatBool(*b)
}

// addDependencies joins each list with the property that it stands for, so that neither hides the other.
func (p *properties) addDependencies(deps *v1beta2.Dependencies) {
	for _, list := range []struct {
		key, field string
		items      []string
	}{
		{spark.KeyJars, "jars", deps.Jars},
		{spark.KeyFiles, "files", deps.Files},
		{spark.KeyPyFiles, "pyFiles", deps.PyFiles},
		{spark.KeyArchives, "archives", deps.Archives},
		{spark.KeyPackages, "packages", deps.Packages},
		{"spark.jars.excludes", "excludePackages", deps.ExcludePackages},
		{"spark.jars.repositories", "repositories", deps.Repositories},
	} {
		if len(list.items) == 0 {
			continue
		}
		more := slices.DeleteFunc(p.conf.List(list.key), func(item string) bool { return slices.Contains(list.items, item) })
		p.conf.Set(list.key, strings.Join(slices.Concat(list.items, more), ","), "spec.deps."+list.field)
	}
}

func (p *properties) addDynamicAllocation(dynamic *v1beta2.DynamicAllocation) {
	const prefix, field = "spark.dynamicAllocation.", "spec.dynamicAllocation."
	if dynamic == nil {
		return
	}
	if !dynamic.Enabled {
		if *dynamic != (v1beta2.DynamicAllocation{}) {
			p.findings.Warn("spec.dynamicAllocation", "these settings are ignored while enabled is not true", "set enabled or remove them")
		}
		return
	}
	p.set(spark.KeyDynamicAllocation, "true", field+"enabled")
	p.set(prefix+"initialExecutors", number(dynamic.InitialExecutors), field+"initialExecutors")
	p.set(prefix+"minExecutors", number(dynamic.MinExecutors), field+"minExecutors")
	p.set(prefix+"maxExecutors", number(dynamic.MaxExecutors), field+"maxExecutors")
	p.set(prefix+"shuffleTracking.timeout", number(dynamic.ShuffleTrackingTimeout), field+"shuffleTrackingTimeout")
	p.set(prefix+"shuffleTracking.enabled", boolean(dynamic.ShuffleTrackingEnabled), field+"shuffleTrackingEnabled")
	if !p.conf.Has(prefix + "shuffleTracking.enabled") {
		p.set(prefix+"shuffleTracking.enabled", "true", field+"shuffleTrackingEnabled")
	}
}

// inheritLabels gives a role's pods the labels of their resource.
func (p *properties) inheritLabels(role spark.RoleName, object *dialect.Object) {
	// Kueue would take a pod with its labels for a workload of its own, and Spark refuses the labels that it sets.
	inherited := maps.Clone(object.Labels)
	maps.DeleteFunc(inherited, func(key, _ string) bool {
		return strings.HasPrefix(key, "kueue.x-k8s.io/") || spark.IsReservedLabel(key)
	})
	p.addMap(role.KubernetesKey("label."), "metadata.labels", inherited)
}

// podTemplate admits the apiVersion and kind of a template that was copied from a pod.
type podTemplate struct {
	metav1.TypeMeta        `json:",inline"`
	corev1.PodTemplateSpec `json:",inline"`
}

// newRole reads a role's template, and returns the role with its Spark container.
func (p *properties) newRole(name spark.RoleName, field string, raw *runtime.RawExtension) (*spark.Role, *corev1.Container) {
	role, usual := &spark.Role{Field: field}, spark.DriverContainer
	if raw != nil {
		template, _ := dialect.Decode[podTemplate](raw.Raw, field+".template", &p.findings)
		role.Template = template.PodTemplateSpec
	}
	if name == spark.Executor {
		usual = spark.ExecutorContainer
	}
	return role, role.ChooseContainer(usual, string(name), usual, p.conf.Get(name.KubernetesKey("podTemplateContainerName")))
}
