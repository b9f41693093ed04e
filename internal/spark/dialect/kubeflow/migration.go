package kubeflow

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// MigrationChanges implements dialect.Migrator.
func (a *application) MigrationChanges(hasDriver bool) finding.List {
	var changes finding.List
	if fields := a.executorFieldsFromWebhook(); hasDriver && len(fields) > 0 {
		changes.AddError(strings.Join(fields, ", "),
			"the Kubeflow operator's webhook added this to each executor, "+
				"so those that the running driver starts lack it",
			"let the job finish before the switch, or suspend it and resume it afterwards")
	}
	a.checkOverriddenDependencies(&changes)
	a.checkOverriddenJavaOptions(&changes)
	dialect.WarnOfAppName(a.spec.SparkConf, a.object.Name, &changes)
	return changes
}

// checkOverriddenDependencies reports each property in sparkConf that the Kubeflow operator replaced with a list from
// spec.deps, if the property has items that the list lacks.
func (a *application) checkOverriddenDependencies(changes *finding.List) {
	for _, list := range dependencyLists(&a.spec.Deps) {
		propertyItems := dialect.SplitList(a.spec.SparkConf[list.key])
		if len(list.items) > 0 && !sets.New(list.items...).HasAll(propertyItems...) {
			changes.AddError(fieldpath.Child("spec.sparkConf", list.key),
				list.field+" replaced this, and is joined with it from the next attempt on",
				"remove the property, or move its items to that list")
		}
	}
}

// checkOverriddenJavaOptions reports each role's extraJavaOptions in sparkConf that the Kubeflow operator replaced with
// the option that loads the JMX exporter.
func (a *application) checkOverriddenJavaOptions(changes *finding.List) {
	monitoring := a.spec.Monitoring
	if monitoring == nil || monitoring.Prometheus == nil {
		return
	}

	check := func(role sparkconf.Role, hasExporter bool, javaOptions string) {
		key := role.Key("extraJavaOptions")
		if hasExporter && javaOptions == "" && a.spec.SparkConf[key] != "" {
			changes.AddError(fieldpath.Child("spec.sparkConf", key),
				"the JMX exporter's option replaced this, and is added to it from the next attempt on",
				"remove the property, or move it to javaOptions")
		}
	}
	check(sparkconf.Driver, monitoring.ExposeDriverMetrics, a.spec.Driver.JavaOptions)
	check(sparkconf.Executor, monitoring.ExposeExecutorMetrics, a.spec.Executor.JavaOptions)
}

// executorFieldsFromWebhook returns the paths of the fields that the job sets, and that the Kubeflow operator applies
// to executors only through its pod webhook.
func (a *application) executorFieldsFromWebhook() []string {
	spec, executor := &a.spec, &a.spec.Executor
	hasExporter := spec.Monitoring != nil && spec.Monitoring.Prometheus != nil && spec.Monitoring.ExposeExecutorMetrics
	// Spark's local directories reach executors through properties.
	hasWebhookMount := slices.ContainsFunc(executor.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return !strings.HasPrefix(mount.Name, resources.LocalDirPrefix)
	})

	isSet := map[string]bool{
		"batchScheduler":                         spec.BatchScheduler != "",
		"hadoopConfigMap":                        spec.HadoopConfigMap != "",
		"monitoring.prometheus":                  hasExporter,
		"sparkConfigMap":                         spec.SparkConfigMap != "",
		"executor.affinity":                      executor.Affinity != nil,
		"executor.configMaps":                    len(executor.ConfigMaps) > 0,
		"executor.dnsConfig":                     executor.DNSConfig != nil,
		"executor.env":                           len(executor.Env) > 0,
		"executor.envFrom":                       len(executor.EnvFrom) > 0,
		"executor.gpu":                           executor.GPU != nil,
		"executor.hostAliases":                   len(executor.HostAliases) > 0,
		"executor.hostNetwork":                   ptr.Deref(executor.HostNetwork, false),
		"executor.initContainers":                len(executor.InitContainers) > 0,
		"executor.lifecycle":                     executor.Lifecycle != nil,
		"executor.memoryLimit":                   executor.MemoryLimit != "",
		"executor.nodeSelector":                  len(executor.NodeSelector) > 0,
		"executor.podSecurityContext":            executor.PodSecurityContext != nil,
		"executor.ports":                         len(executor.Ports) > 0,
		"executor.priorityClassName":             executor.PriorityClassName != "",
		"executor.schedulerName":                 executor.SchedulerName != "",
		"executor.securityContext":               executor.SecurityContext != nil,
		"executor.shareProcessNamespace":         executor.ShareProcessNamespace != nil,
		"executor.sidecars":                      len(executor.Sidecars) > 0,
		"executor.terminationGracePeriodSeconds": executor.TerminationGracePeriodSeconds != nil,
		"executor.tolerations":                   len(executor.Tolerations) > 0,
		"executor.volumeMounts":                  hasWebhookMount,
	}

	var fields []string
	for _, name := range slices.Sorted(maps.Keys(isSet)) {
		if isSet[name] {
			fields = append(fields, "spec."+name)
		}
	}
	return fields
}
