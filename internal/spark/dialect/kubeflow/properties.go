package kubeflow

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const (
	// hadoopPrefix starts the Spark properties that Spark passes on to Hadoop.
	hadoopPrefix   = "spark.hadoop."
	instancesField = "spec.executor.instances"
)

// confBuilder collects a job's Spark properties and findings. Its methods translate the fields that SparkApplication
// and SparkConnect have in common.
type confBuilder struct {
	conf     sparkconf.Conf
	findings finding.List
}

// newConfBuilder returns a builder that starts with a copy of the findings.
func newConfBuilder(findings finding.List) confBuilder {
	return confBuilder{conf: sparkconf.Conf{}, findings: slices.Clone(findings)}
}

// formatBool returns "true" or "false", or an empty string for nil.
func formatBool(value *bool) string {
	if value == nil {
		return ""
	}
	return strconv.FormatBool(*value)
}

// dependencyList is one list in spec.deps, with the key of the equivalent Spark property.
type dependencyList struct {
	key   string
	field string
	items []string
}

func dependencyLists(deps *v1beta2.Dependencies) []dependencyList {
	return []dependencyList{
		{sparkconf.KeyJars, "spec.deps.jars", deps.Jars},
		{sparkconf.KeyFiles, "spec.deps.files", deps.Files},
		{sparkconf.KeyPyFiles, "spec.deps.pyFiles", deps.PyFiles},
		{sparkconf.KeyArchives, "spec.deps.archives", deps.Archives},
		{sparkconf.KeyPackages, "spec.deps.packages", deps.Packages},
		{"spark.jars.excludes", "spec.deps.excludePackages", deps.ExcludePackages},
		{"spark.jars.repositories", "spec.deps.repositories", deps.Repositories},
	}
}

// addDependencies merges each list in spec.deps with the equivalent property, so that neither replaces the other.
func (b *confBuilder) addDependencies(deps *v1beta2.Dependencies) {
	for _, list := range dependencyLists(deps) {
		dialect.PrependToList(b.conf, list.key, list.field, list.items)
	}
}

func (b *confBuilder) addDynamicAllocation(spec *v1beta2.DynamicAllocation) {
	const (
		keyPrefix = "spark.dynamicAllocation."
		field     = "spec.dynamicAllocation"
	)
	if spec == nil {
		return
	}
	if !spec.Enabled {
		if *spec != (v1beta2.DynamicAllocation{}) {
			b.findings.AddWarning(field, "these settings are ignored while enabled is not true",
				"set enabled or remove them")
		}
		return
	}

	set := func(key, fieldName, value string) { b.conf.SetIfNotEmpty(keyPrefix+key, value, field+"."+fieldName) }
	set("enabled", "enabled", "true")
	set("initialExecutors", "initialExecutors", dialect.FormatInt(spec.InitialExecutors))
	set("minExecutors", "minExecutors", dialect.FormatInt(spec.MinExecutors))
	set("maxExecutors", "maxExecutors", dialect.FormatInt(spec.MaxExecutors))
	set("shuffleTracking.timeout", "shuffleTrackingTimeout", dialect.FormatInt(spec.ShuffleTrackingTimeout))
	set("shuffleTracking.enabled", "shuffleTrackingEnabled", formatBool(spec.ShuffleTrackingEnabled))
	if !b.conf.Has(keyPrefix + "shuffleTracking.enabled") {
		set("shuffleTracking.enabled", "shuffleTrackingEnabled", "true")
	}
}

// newRole decodes a role's pod template. It returns the role, and the container in the template that runs Spark.
func (b *confBuilder) newRole(
	name sparkconf.Role, field string, template *runtime.RawExtension,
) (*sparkpod.RoleSpec, *corev1.Container) {
	role := &sparkpod.RoleSpec{Field: field}
	if template != nil {
		role.Template = decode.PodTemplate(template.Raw, field+".template", &b.findings)
	}

	defaultName := sparkpod.DriverContainer
	if name == sparkconf.Executor {
		defaultName = sparkpod.ExecutorContainer
	}
	configuredName := b.conf.Get(name.KubernetesKey("podTemplateContainerName"))
	return role, role.SelectSparkContainer(defaultName, string(name), defaultName, configuredName)
}
