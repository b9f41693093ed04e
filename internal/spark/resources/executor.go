package resources

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// ExecutorTemplateFile is the key of the driver's ConfigMap that holds the executor pod template.
const ExecutorTemplateFile = "podspec-configmap-key"

const (
	templateDir      = "/opt/spark/pod-template"
	templateFileName = "pod-spec-template.yml"
)

// hasExecutorPods reports whether the driver creates executor pods. It creates none in local mode, or if its
// executors come from another cluster manager.
func (b *builder) hasExecutorPods() bool {
	return b.job.Master == "" && !strings.HasPrefix(b.conf.Get(sparkconf.KeyDriverMaster), "local")
}

// addExecutorTemplate mounts the executor pod template in the driver. It returns the files for the driver's
// ConfigMap, and a preview of an executor, which is nil if the job has none.
func (b *builder) addExecutorTemplate(driver *sparkpod.Builder) (files map[string]string, preview *corev1.Pod) {
	if !b.hasExecutorPods() {
		return map[string]string{}, nil
	}
	template := b.buildExecutorTemplate()
	preview = b.previewExecutor(template)

	// JSON is valid YAML, and is unambiguous about strings such as "on" or "1e3".
	text, err := json.Marshal(template.Build())
	if err != nil {
		b.findings.AddError(template.Field, "the pod template cannot be written: "+err.Error(), "correct that value")
	}

	b.conf.SetValue(sparkconf.Executor.KubernetesKey("podTemplateFile"), templateDir+"/"+templateFileName)
	b.conf.SetValue(sparkconf.Executor.KubernetesKey("podTemplateContainerName"), template.SparkContainer.Name)
	volume := b.configMapFileVolume("pod-template-volume", ExecutorTemplateFile, templateFileName)
	driver.Mount(volume, corev1.VolumeMount{MountPath: templateDir})
	return map[string]string{ExecutorTemplateFile: string(text)}, preview
}

// buildExecutorTemplate returns the pod that the driver creates executors from. Whatever Spark would overwrite in a
// template is set through a property instead.
func (b *builder) buildExecutorTemplate() *sparkpod.Builder {
	template := sparkpod.NewBuilder(sparkconf.Executor, &b.job.Executor, sparkpod.ExecutorContainer)
	metav1.SetMetaDataAnnotation(&template.Meta, commonv1.AnnotationSparkContainer, template.SparkContainer.Name)

	// The driver sets the executors' image, CPU and devices from the properties, so these calls only validate them.
	b.resolveImage(template)
	b.sizes.ValidateCPUAndDevices(template)

	b.sizes.RaiseOverheadToMemoryLimit(template)
	b.configureExecutorLocalDirs(template)
	b.addExecutorEnv(template)
	b.addAuthSecretEnv(template)
	b.warnAboutDroppedFields(template)
	b.setExecutorServiceAccount(template)
	b.configureExecutorShutdown(template)
	b.moveUnmountableSecretsToTemplate(template)
	if b.job.SpecRevision != "" {
		b.movePlacementToTemplate(template)
	}

	hasSidecars := len(template.Spec.Containers) > 0
	if hasSidecars && !b.job.Version.AtLeast(4, 0) {
		// Otherwise Spark counts a dead executor as running for as long as its sidecar runs.
		b.setDefaultProperty(sparkconf.Executor.KubernetesKey("checkAllContainers"), "true")
	}
	return template
}

// movePlacementToTemplate moves the node selector and scheduler from the properties into the template, so that an
// edit reaches later executors: the driver reads its properties once, but the template for each executor. The
// driver's own placement must have been set already.
func (b *builder) movePlacementToTemplate(template *sparkpod.Builder) {
	b.setPlacement(template)

	delete(b.conf, sparkconf.KeyScheduler)
	delete(b.conf, sparkconf.Executor.KubernetesKey("scheduler.name"))
	maps.DeleteFunc(b.conf, func(key string, _ sparkconf.Setting) bool {
		return strings.HasPrefix(key, sparkconf.PrefixNodeSelector) ||
			strings.HasPrefix(key, sparkconf.Executor.KubernetesKey("node.selector."))
	})
}

// previewExecutor returns a copy of the template with what the driver will add, and validates it, so that an invalid
// executor is rejected before the driver starts. The result lacks the ConfigMap that the driver creates itself.
func (b *builder) previewExecutor(template *sparkpod.Builder) *corev1.Pod {
	executor := *template
	executor.Spec = *template.Spec.DeepCopy()
	executor.SparkContainer = *template.SparkContainer.DeepCopy()

	sparkLabels := map[string]string{LabelRole: string(sparkconf.Executor), LabelAppID: b.names.appID}
	meta := metav1.ObjectMeta{
		Namespace:   b.job.Namespace,
		Name:        b.executorPodNamePrefix() + "-exec-0",
		Labels:      objectmeta.MergeMaps(template.Meta.Labels, b.roleLabels(sparkconf.Executor), sparkLabels),
		Annotations: objectmeta.MergeMaps(template.Meta.Annotations, b.roleAnnotations(sparkconf.Executor)),
	}
	// This call only validates the node selector.
	b.labelsWithPrefix(sparkconf.Executor.KubernetesKey("node.selector."))
	b.addSecrets(&executor)
	b.addVolumes(&executor)
	b.previewExecutorLocalDirs(&executor)
	b.sizes.SetResourceRequirements(&executor, sparkconf.Setting{})
	executor.SparkContainer.Image = b.resolveImage(&executor)

	preview := executor.Build()
	preview.ObjectMeta = meta
	preview.Spec.RestartPolicy = corev1.RestartPolicyNever

	// The driver's ConfigMap is mounted only to detect a conflict with another volume or mount.
	if !b.conf.IsTrue(sparkconf.Executor.KubernetesKey("disableConfigMap")) && b.job.Version.AtLeast(3, 1) {
		volume := volumes.ConfigMapVolume("spark-conf-volume-exec", "made-by-the-driver")
		executor.Mount(volume, corev1.VolumeMount{MountPath: sparkConfDir})
	}
	executor.Validate(b.findings)

	if b.allocatorFeature() == rbac.ExecutorStatefulSets && b.createsExecutorPVCs() {
		b.findings.AddWarning(b.conf[keyAllocator].Field,
			"a StatefulSet's PersistentVolumeClaims have no owner, so they are never deleted if the driver is killed",
			"use the direct allocator, or delete the PersistentVolumeClaims yourself")
	}
	return preview
}

// warnAboutDroppedFields warns about fields that an older Spark loses when it copies the executor pod template.
func (b *builder) warnAboutDroppedFields(template *sparkpod.Builder) {
	warnBeforeMinorVersion := func(minor int, field string) {
		if !b.job.Version.AtLeast(3, minor) {
			b.findings.AddWarning(template.Field,
				fmt.Sprintf("Spark %s drops %s from executors", b.job.Version.Text, field),
				fmt.Sprintf("use Spark 3.%d or later", minor))
		}
	}

	containers := template.AllContainers()
	podHasSeccomp := template.Spec.SecurityContext != nil && template.Spec.SecurityContext.SeccompProfile != nil
	containerHasSeccomp := slices.ContainsFunc(containers, func(c corev1.Container) bool {
		return c.SecurityContext != nil && c.SecurityContext.SeccompProfile != nil
	})

	if len(template.SparkContainer.Ports) > 0 {
		warnBeforeMinorVersion(4, "the ports of the Spark container, such as the JMX exporter's")
	}
	if slices.ContainsFunc(containers, func(c corev1.Container) bool { return c.RestartPolicy != nil }) {
		warnBeforeMinorVersion(3, "a container's restartPolicy")
	}
	if podHasSeccomp || containerHasSeccomp {
		warnBeforeMinorVersion(2, "seccompProfile")
	}
	if slices.ContainsFunc(template.Spec.Volumes, func(v corev1.Volume) bool { return v.Ephemeral != nil }) {
		warnBeforeMinorVersion(2, "ephemeral volumes")
	}
}

// configureExecutorShutdown makes the template's termination grace period take effect, which limits the time for
// decommissioning, and warns about shutdown settings that Spark ignores.
func (b *builder) configureExecutorShutdown(template *sparkpod.Builder) {
	// Spark reads the grace period from the template before 4.1, and from this property since.
	key := sparkconf.Executor.KubernetesKey("terminationGracePeriodSeconds")
	readsProperty := b.job.Version.AtLeast(4, 1)
	seconds := template.Spec.TerminationGracePeriodSeconds
	switch {
	case seconds != nil && readsProperty:
		b.conf.SetValue(key, fmt.Sprintf("%ds", *seconds))
	case seconds == nil && !readsProperty && b.conf.Has(key):
		b.findings.AddWarning(b.conf[key].Field, "Spark before 4.1 ignores this",
			"set "+template.Field+".terminationGracePeriodSeconds, which works on all versions")
	}

	if template.SparkContainer.Lifecycle != nil && b.read.Bool("spark.decommission.enabled") {
		b.findings.AddWarning(template.Field+".lifecycle",
			"Spark replaces an executor's hooks with its own while spark.decommission.enabled is true",
			"call yours from the script that spark.kubernetes.decommission.script names")
	}
}
