package kubeflow

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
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
	p.conf.SetGiven(spark.KeyDynamicAllocation, "true", field+"enabled")
	p.conf.SetGiven(prefix+"initialExecutors", dialect.Number(dynamic.InitialExecutors), field+"initialExecutors")
	p.conf.SetGiven(prefix+"minExecutors", dialect.Number(dynamic.MinExecutors), field+"minExecutors")
	p.conf.SetGiven(prefix+"maxExecutors", dialect.Number(dynamic.MaxExecutors), field+"maxExecutors")
	p.conf.SetGiven(prefix+"shuffleTracking.timeout", dialect.Number(dynamic.ShuffleTrackingTimeout), field+"shuffleTrackingTimeout")
	p.conf.SetGiven(prefix+"shuffleTracking.enabled", boolean(dynamic.ShuffleTrackingEnabled), field+"shuffleTrackingEnabled")
	if !p.conf.Has(prefix + "shuffleTracking.enabled") {
		p.conf.SetGiven(prefix+"shuffleTracking.enabled", "true", field+"shuffleTrackingEnabled")
	}
}

// newRole reads a role's template, and returns the role with its Spark container.
func (p *properties) newRole(name spark.RoleName, field string, raw *runtime.RawExtension) (*spark.Role, *corev1.Container) {
	role, usual := &spark.Role{Field: field}, spark.DriverContainer
	if raw != nil {
		role.Template = dialect.DecodeTemplate(raw.Raw, field+".template", &p.findings)
	}
	if name == spark.Executor {
		usual = spark.ExecutorContainer
	}
	return role, role.ChooseContainer(usual, string(name), usual, p.conf.Get(name.KubernetesKey("podTemplateContainerName")))
}
