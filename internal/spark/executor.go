package spark

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/access"
)

const (
	// ExecutorTemplateFile is the key of the driver's ConfigMap that holds the executors' pod template.
	ExecutorTemplateFile = "podspec-configmap-key"
	templateDir          = "/opt/spark/pod-template"
	templateName         = "pod-spec-template.yml"
)

// makesNoPods reports whether the driver does all the work itself, or gets its executors from elsewhere.
func (b *builder) makesNoPods() bool {
	return b.job.Master != "" || strings.HasPrefix(b.conf.Get(KeyDriverMaster), "local")
}

// addExecutorTemplate hands the driver the pod that it makes executors from, and returns the files to store and
// an executor as it will be. Whatever Spark would overwrite in a template is set through a property instead.
func (b *builder) addExecutorTemplate(driver *draft) (files map[string]string, executor *corev1.Pod) {
	if b.makesNoPods() {
		return map[string]string{}, nil
	}
	t := b.executorTemplate()
	executor = b.previewExecutor(t)

	// JSON is YAML, and leaves no doubt about a string such as "on" or "1e3".
	template, err := json.Marshal(t.pod())
	if err != nil {
		b.findings.Refuse(t.Field, "the pod template cannot be written: "+err.Error(), "correct that value")
	}
	b.write(Executor.KubernetesKey("podTemplateFile"), templateDir+"/"+templateName)
	b.write(Executor.KubernetesKey("podTemplateContainerName"), t.container.Name)
	driver.mount(b.confMapVolume("pod-template-volume", ExecutorTemplateFile, templateName), corev1.VolumeMount{MountPath: templateDir})
	return map[string]string{ExecutorTemplateFile: string(template)}, executor
}

func (b *builder) executorTemplate() *draft {
	t := newDraft(Executor, &b.job.Executor, ExecutorContainer)
	put(&t.meta.Annotations, commonv1.AnnotationSparkContainer, t.container.Name)
	b.imageOf(t)
	b.sizeExecutor(t)
	b.routeExecutorEnv(t)
	b.addExecutorAccount(t)
	b.keepExecutorShutdown(t)
	b.moveOddSecretsToTemplate(t)
	if b.job.Revision != "" {
		b.movePlacementToTemplate(t)
	}
	if len(t.spec.Containers) > 0 && !b.job.Version.AtLeast(4, 0) {
		// Without it, a dead executor counts as running for as long as its sidecar lives.
		b.writeDefault(Executor.KubernetesKey("checkAllContainers"), "true")
	}
	return t
}

// movePlacementToTemplate lets an edit reach later executors: the driver reads its properties once, and the template
// for each executor. The driver's own pod has been placed by now.
func (b *builder) movePlacementToTemplate(t *draft) {
	scheduler, selector := Executor.KubernetesKey("scheduler.name"), Executor.KubernetesKey("node.selector.")
	t.spec.NodeSelector = b.nodeSelector(Executor, t.spec.NodeSelector)
	t.spec.SchedulerName = cmp.Or(b.conf.Get(scheduler), b.conf.Get(KeyScheduler), t.spec.SchedulerName)
	maps.DeleteFunc(b.conf, func(key string, _ Setting) bool {
		return key == scheduler || key == KeyScheduler || strings.HasPrefix(key, selector) || strings.HasPrefix(key, PrefixNodeSelector)
	})
}

// previewExecutor adds to a copy what the driver will add, so that a bad executor is refused before there is a driver.
// What it returns lacks the ConfigMap that the driver makes itself.
func (b *builder) previewExecutor(template *draft) *corev1.Pod {
	preview := *template
	preview.spec, preview.container = *template.spec.DeepCopy(), *template.container.DeepCopy()
	b.roleLabels(Executor)
	b.annotations(Executor.KubernetesKey("annotation."))
	b.labels(Executor.KubernetesKey("node.selector."))
	b.addSecrets(&preview)
	b.addVolumes(&preview)
	b.addLocalDirs(&preview)
	b.addResources(&preview, Setting{})
	preview.container.Image = b.imageOf(&preview)
	declared := preview.pod()
	declared.ObjectMeta = metav1.ObjectMeta{Namespace: b.job.Namespace, Name: b.names.prefix + "-exec-1"}
	if !b.conf.IsTrue(Executor.KubernetesKey("disableConfigMap")) && b.job.Version.AtLeast(3, 1) {
		preview.mount(ConfigMapVolume("spark-conf-volume-exec", "made-by-the-driver"), corev1.VolumeMount{MountPath: confDir})
	}
	b.checkPod(&preview)
	if b.allocator() == access.StatefulSets && slices.ContainsFunc(b.conf.volumesOf(Executor), b.createsClaim) {
		b.findings.Warn(b.conf[keyAllocator].Field, "a StatefulSet's claims have no owner, so those of a driver that is killed stay for ever",
			"use the direct allocator, or remove such claims yourself")
	}
	return declared
}

// Demand is how many executors a driver asks for, as far as its configuration says.
type Demand struct{ AtFirst, Always int32 }

func (b *builder) demand() Demand {
	const sparksDefault = 2
	count := func(key string, fallback int32) int32 { return b.integer(key, fallback, 0, math.MaxInt32) }
	switch {
	case b.makesNoPods():
		return Demand{}
	case b.flag(KeyDynamicAllocation):
		least := count("spark.dynamicAllocation.minExecutors", 0)
		// No job gets anywhere without a first one.
		return Demand{AtFirst: max(least, count("spark.dynamicAllocation.initialExecutors", 0), count(KeyExecutorInstances, 0), 1), Always: least}
	}
	return Demand{Always: count(KeyExecutorInstances, sparksDefault)}
}

// IsMet reports whether a job that has that many live executors, and has had that many in all, has what it asks for.
func (d Demand) IsMet(live, ever int32) bool { return live >= d.Always && ever >= d.AtFirst }

func (b *builder) sizeExecutor(t *draft) {
	b.cpuOf(t)
	b.devicesOf(Executor)
	b.raiseOverheadToLimit(t)
}

func (b *builder) raiseOverheadToLimit(t *draft) {
	memory := b.memoryOf(t.role)
	// Spark writes a pod's limit equal to its request, so only more overhead gives a higher limit.
	if extra := b.memoryLimit(t.MemoryLimit, memory.total()) - memory.total(); extra > 0 {
		b.write(t.role.Key("memoryOverhead"), fmt.Sprintf("%dm", memory.overhead+extra))
		b.findings.Warn(t.MemoryLimit.Field,
			fmt.Sprintf("Spark keeps the %s's request and limit equal, so the request rises to %dMi too", t.role, memory.total()+extra),
			"set the overhead in its place to say so")
	}
}

var (
	// Spark appends these to an executor after the template's variables, but before those of spark.executorEnv.
	executorVariables = regexp.MustCompile(
		`(^|\$\()SPARK_(DRIVER_URL|EXECUTOR_(CORES|MEMORY|ID)|APPLICATION_ID|CONF_DIR|RESOURCE_PROFILE_ID)(\)|$)`)
	// And these after both.
	executorFields = []corev1.EnvVar{
		fieldEnv("SPARK_EXECUTOR_POD_IP", "status.podIP"), fieldEnv("SPARK_EXECUTOR_POD_NAME", "metadata.name"),
	}
)

// routeExecutorEnv adds the role's variables so that they win over Spark's and can refer to them.
func (b *builder) routeExecutorEnv(t *draft) {
	for _, field := range executorFields {
		if slices.ContainsFunc(t.Env, func(v corev1.EnvVar) bool { return strings.Contains(v.Value, "$("+field.Name+")") }) {
			t.container.Env = append(t.container.Env, field)
		}
	}
	for _, variable := range t.Env {
		t.container.Env = append(t.container.Env, variable)
		key := Executor.EnvPrefix() + variable.Name
		switch {
		case variable.ValueFrom != nil:
			delete(b.conf, key)
		case b.conf.Has(key), executorVariables.MatchString(variable.Name), executorVariables.MatchString(variable.Value):
			b.write(key, variable.Value)
		}
	}
}

func (b *builder) keepExecutorShutdown(t *draft) {
	// The grace period bounds decommissioning. Spark reads it from the template before 4.1, and from this property since.
	key := Executor.KubernetesKey("terminationGracePeriodSeconds")
	switch seconds, readsKey := t.spec.TerminationGracePeriodSeconds, b.job.Version.AtLeast(4, 1); {
	case seconds != nil && readsKey:
		b.write(key, fmt.Sprintf("%ds", *seconds))
	case seconds == nil && !readsKey && b.conf.Has(key):
		b.findings.Warn(b.conf[key].Field, "Spark before 4.1 ignores this", "set "+t.Field+".terminationGracePeriodSeconds, which works on all versions")
	}
	if t.container.Lifecycle != nil && b.flag("spark.decommission.enabled") {
		b.findings.Warn(t.Field+".lifecycle", "Spark replaces an executor's hooks with its own while spark.decommission.enabled is true",
			"call yours from the script that spark.kubernetes.decommission.script names")
	}
}

// checkScaling refuses the numbers of executors that the driver would die of.
func (b *builder) checkScaling() {
	const prefix = "spark.dynamicAllocation."
	instances := b.integer(KeyExecutorInstances, 0, 0, math.MaxInt32)
	if !b.flag(KeyDynamicAllocation) {
		return
	}
	most := b.integer(prefix+"maxExecutors", math.MaxInt32, 1, math.MaxInt32)
	for _, start := range []struct {
		key   string
		count int32
	}{
		{prefix + "minExecutors", b.integer(prefix+"minExecutors", 0, 0, math.MaxInt32)},
		{prefix + "initialExecutors", b.integer(prefix+"initialExecutors", 0, 0, math.MaxInt32)},
		{KeyExecutorInstances, instances},
	} {
		if start.count > most {
			b.findings.Refuse(b.conf[start.key].Field, fmt.Sprintf("%d is above the maximum of %d executors", start.count, most),
				"lower it or raise maxExecutors")
		}
	}
}
