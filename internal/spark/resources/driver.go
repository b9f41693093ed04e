package resources

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// VersionPlaceholder in an image name is replaced by the Spark version, since Spark 4.1.
const VersionPlaceholder = "{{SPARK_VERSION}}"

// buildDriver does the work of spark-submit's feature steps. It keeps their order, because a later variable or mount
// overrides an earlier one. It also returns the PersistentVolumeClaims to create for the driver.
func (b *builder) buildDriver() (*sparkpod.Builder, []*corev1.PersistentVolumeClaim) {
	driver := sparkpod.NewBuilder(sparkconf.Driver, &b.job.Driver, sparkpod.DriverContainer)
	b.configureDriverContainer(driver)
	b.sizes.SetResourceRequirements(driver, driver.MemoryLimit)
	b.setDriverMetadata(driver)
	b.setPlacement(driver)
	driver.Spec.RestartPolicy = corev1.RestartPolicyNever
	b.setDriverServiceAccount(driver)
	b.addSecrets(driver)
	pvcs := b.addVolumes(driver)
	b.addCommand(driver)
	if !b.isFeatureStepExcluded(hadoopFeatureStep) {
		b.addHadoopConf(driver)
	}
	if !b.isFeatureStepExcluded(kerberosFeatureStep) {
		b.addKerberos(driver)
	}
	b.addDriverLocalDirs(driver)
	b.mountAuthSecret(driver)
	b.addIvyCache(driver)
	return driver, pvcs
}

// finishDriver adds the manifest's environment variables after all of Spark's, validates the pod and returns it.
func (b *builder) finishDriver(driver *sparkpod.Builder) *corev1.Pod {
	driver.AddEnvVars(driver.Env...)
	driver.Validate(b.findings)
	return driver.Build()
}

var validPullPolicies = []corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}

// configureDriverContainer sets the Spark container's image, ports and basic environment variables.
func (b *builder) configureDriverContainer(driver *sparkpod.Builder) {
	driver.SparkContainer.Image = b.resolveImage(driver)
	pullPolicy := corev1.PullPolicy(b.conf.GetOr(sparkconf.KeyImagePullPolicy, string(corev1.PullIfNotPresent)))
	if !slices.Contains(validPullPolicies, pullPolicy) {
		b.read.RejectValue(sparkconf.KeyImagePullPolicy, "a pull policy", "write Always, IfNotPresent or Never")
	}
	driver.SparkContainer.ImagePullPolicy = pullPolicy
	for _, name := range b.conf.List(sparkconf.KeyImagePullSecrets) {
		driver.Spec.ImagePullSecrets = append(driver.Spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}

	for _, port := range b.resolveDriverPorts() {
		sparkpod.AddPortIfMissing(&driver.SparkContainer, port)
	}

	if !b.job.KeepsImageDefaults {
		driver.AddEnv("SPARK_USER", cmp.Or(b.job.ProxyUser.Value, b.job.User, "spark"))
	}
	driver.AddEnv("SPARK_APPLICATION_ID", b.names.appID)
	for _, entry := range b.conf.WithPrefix(sparkconf.Driver.EnvPrefix()) {
		driver.AddEnv(entry.Name, entry.Value)
	}
	driver.AddEnvVars(sparkpod.EnvFromPodField("SPARK_DRIVER_BIND_ADDRESS", "status.podIP"))
}

// resolveImage returns the image of a role, and adds an error if there is none. Spark ignores the image in a pod
// template, so an image that is named only there is copied into a property.
func (b *builder) resolveImage(pod *sparkpod.Builder) string {
	image := b.conf.GetOr(pod.Role.ImageKey(), b.conf.Get(sparkconf.KeyImage))
	switch {
	case image != "":
		// A property wins over the template.
	case pod.SparkContainer.Image != "":
		image = pod.SparkContainer.Image
		b.conf.SetValue(pod.Role.ImageKey(), image)
	case b.job.ImageField != "":
		b.findings.AddError(b.job.ImageField, "no image is named", "set it")
	default:
		b.findings.AddError(pod.Field+".image", "no image is named", "set it, or spec.image for both roles")
	}

	if b.job.Version.AtLeast(4, 1) {
		image = strings.ReplaceAll(image, VersionPlaceholder, b.job.Version.Text)
	}
	return image
}

func (b *builder) setDriverMetadata(driver *sparkpod.Builder) {
	meta := b.objectMeta(b.job.DriverPodName())
	meta.Labels = objectmeta.MergeMaps(driver.Meta.Labels, b.driverLabels(), meta.Labels)
	meta.Annotations = objectmeta.MergeMaps(
		driver.Meta.Annotations, b.roleAnnotations(sparkconf.Driver), driver.ContainerAnnotations())
	driver.Meta = meta
}

// driverLabels returns the labels that Spark gives the driver. They are also the selector of its Service.
func (b *builder) driverLabels() map[string]string {
	labels := objectmeta.MergeMaps(b.roleLabels(sparkconf.Driver), map[string]string{
		LabelAppID:   b.names.appID,
		LabelRole:    cmp.Or(b.job.DriverRoleLabel, string(sparkconf.Driver)),
		labelAppName: b.names.appNameLabel,
		labelVersion: b.job.Version.Text,
	})
	for key := range b.job.Labels {
		delete(labels, key)
	}
	return labels
}

// setPlacement sets a pod's node selector and scheduler from the properties, which win over the template.
func (b *builder) setPlacement(pod *sparkpod.Builder) {
	pod.Spec.NodeSelector = b.nodeSelector(pod.Role, pod.Spec.NodeSelector)
	pod.Spec.SchedulerName = b.schedulerName(pod.Role, pod.Spec.SchedulerName)
}

func (b *builder) schedulerName(role sparkconf.Role, fromTemplate string) string {
	return cmp.Or(b.conf.Get(role.KubernetesKey("scheduler.name")), b.conf.Get(sparkconf.KeyScheduler), fromTemplate)
}

// nodeSelector merges a template's node selector with the one for both roles, and then with the role's own.
func (b *builder) nodeSelector(role sparkconf.Role, fromTemplate map[string]string) map[string]string {
	return objectmeta.MergeMaps(
		fromTemplate,
		b.labelsWithPrefix(sparkconf.PrefixNodeSelector),
		b.labelsWithPrefix(role.KubernetesKey("node.selector.")),
	)
}

// buildPodDisruptionBudget returns a PodDisruptionBudget that keeps a node drain from evicting the driver, or nil if
// the job does not ask for one.
func (b *builder) buildPodDisruptionBudget() *policyv1.PodDisruptionBudget {
	if b.job.DisruptionBudgetField == "" {
		return nil
	}

	pdb := &policyv1.PodDisruptionBudget{
		TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"},
		ObjectMeta: b.objectMeta(b.job.DriverPodName()),
		Spec: policyv1.PodDisruptionBudgetSpec{
			// Only an integer minAvailable works for a pod whose owner has no scale subresource.
			MinAvailable: new(intstr.FromInt32(1)),
			Selector: &metav1.LabelSelector{
				MatchLabels: map[string]string{LabelAppID: b.names.appID, LabelRole: string(sparkconf.Driver)},
			},
		},
	}
	pdb.Labels = objectmeta.MergeMaps(b.roleLabels(sparkconf.Driver), pdb.Labels)
	return pdb
}
