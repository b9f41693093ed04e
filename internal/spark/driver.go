package spark

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// driver runs spark-submit's feature steps, in its order: a later variable or mount wins over an earlier one.
func (b *builder) driver() (*draft, []*corev1.PersistentVolumeClaim) {
	d := newDraft(Driver, &b.job.Driver, DriverContainer)
	b.addDriverContainer(d)
	b.addResources(d, d.MemoryLimit)
	b.addDriverMetadata(d)
	b.addDriverPlacement(d)
	b.addDriverAccount(d)
	b.addSecrets(d)
	claims := b.addVolumes(d)
	b.addCommand(d)
	if !b.excludes(hadoopStep) {
		b.addHadoopConf(d)
	}
	if !b.excludes(kerberosStep) {
		b.addKerberos(d)
	}
	b.addLocalDirs(d)
	b.addIvyFolder(d)
	return d, claims
}

func (b *builder) finishDriver(d *draft) *corev1.Pod {
	d.container.Env = append(d.container.Env, d.Env...)
	b.checkPod(d)
	return d.pod()
}

func (b *builder) addDriverContainer(d *draft) {
	d.container.Image = b.imageOf(d)
	d.container.ImagePullPolicy = corev1.PullPolicy(b.text(KeyImagePullPolicy, string(corev1.PullIfNotPresent)))
	if !slices.Contains([]corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}, d.container.ImagePullPolicy) {
		b.refuseValue(KeyImagePullPolicy, "a pull policy", "write Always, IfNotPresent or Never")
	}
	for _, name := range b.conf.List(KeyImagePullSecrets) {
		d.spec.ImagePullSecrets = append(d.spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	for _, port := range b.driverPorts() {
		// A manifest may declare one of Spark's ports itself, and a name can stand only once.
		if !slices.ContainsFunc(d.container.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.Name }) {
			d.container.Ports = append(d.container.Ports, port)
		}
	}

	d.addEnv("SPARK_USER", cmp.Or(b.job.ProxyUser.Value, "spark"))
	d.addEnv("SPARK_APPLICATION_ID", b.names.appID)
	for _, e := range b.conf.under(Driver.EnvPrefix()) {
		d.addEnv(e.name, e.Value)
	}
	d.container.Env = append(d.container.Env, fieldEnv("SPARK_DRIVER_BIND_ADDRESS", "status.podIP"))
}

// VersionPlaceholder stands for Spark's version in the name of an image.
const VersionPlaceholder = "{{SPARK_VERSION}}"

// imageOf returns a role's image. Spark ignores a template's, so one that stands only there becomes a property.
func (b *builder) imageOf(d *draft) string {
	image := cmp.Or(b.conf.Get(d.role.ImageKey()), b.conf.Get(KeyImage))
	if image == "" && d.container.Image != "" {
		image = d.container.Image
		b.write(d.role.ImageKey(), image)
	}
	if image == "" && b.job.ImageField != "" {
		b.findings.Refuse(b.job.ImageField, "no image is named", "set it")
	} else if image == "" {
		b.findings.Refuse(d.Field+".image", "no image is named", "set it, or spec.image for both roles")
	}
	if b.job.Version.AtLeast(4, 1) {
		image = strings.ReplaceAll(image, VersionPlaceholder, b.job.Version.Text)
	}
	return image
}

func (b *builder) addDriverMetadata(d *draft) {
	meta := b.objectMeta(b.job.DriverPodName())
	meta.Labels = merged(d.meta.Labels, b.driverLabels(), meta.Labels)
	meta.Annotations = merged(d.meta.Annotations, b.annotations(Driver.KubernetesKey("annotation.")))
	meta.Annotations[commonv1.AnnotationSparkContainer] = d.container.Name
	d.meta = meta
}

// driverLabels returns the labels that Spark gives the driver, which are also its Service's selector.
func (b *builder) driverLabels() map[string]string {
	own := map[string]string{
		LabelAppID: b.names.appID, LabelRole: cmp.Or(b.job.DriverRole, string(Driver)),
		labelAppName: b.names.appLabel, labelVersion: b.job.Version.Text,
	}
	labels := merged(b.roleLabels(Driver), own)
	for key := range b.job.Labels {
		delete(labels, key)
	}
	return labels
}

func (b *builder) addDriverPlacement(d *draft) {
	d.spec.RestartPolicy = corev1.RestartPolicyNever
	d.spec.NodeSelector = b.nodeSelector(Driver, d.spec.NodeSelector)
	d.spec.SchedulerName = cmp.Or(b.conf.Get(Driver.KubernetesKey("scheduler.name")),
		b.conf.Get(KeyScheduler), d.spec.SchedulerName)
}

func (b *builder) nodeSelector(role RoleName, ofTemplate map[string]string) map[string]string {
	return merged(ofTemplate, b.labels(PrefixNodeSelector), b.labels(role.KubernetesKey("node.selector.")))
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
