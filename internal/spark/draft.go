package spark

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// draft is a pod in the making, with its Spark container held apart from the others.
type draft struct {
	*Role
	role      RoleName
	meta      metav1.ObjectMeta
	spec      corev1.PodSpec
	container corev1.Container
}

func newDraft(name RoleName, role *Role, defaultContainer string) *draft {
	template := role.Template.DeepCopy()
	d := &draft{Role: role, role: name, spec: template.Spec}
	d.meta = metav1.ObjectMeta{Labels: template.Labels, Annotations: template.Annotations}
	if at := slices.IndexFunc(d.spec.Containers, func(c corev1.Container) bool { return c.Name == role.Container }); at >= 0 {
		d.container = d.spec.Containers[at]
		d.spec.Containers = slices.Delete(d.spec.Containers, at, at+1)
	}
	if d.container.Name == "" {
		d.container.Name = defaultContainer
	}
	// Each Service of the namespace would add variables to the pod, and some thousands keep any process from starting.
	if d.spec.EnableServiceLinks == nil {
		d.spec.EnableServiceLinks = new(false)
	}
	return d
}

// pod puts the Spark container first, where kubectl and Airflow look for the main one.
func (d *draft) pod() *corev1.Pod {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: d.meta, Spec: d.spec}
	pod.Spec.Containers = append([]corev1.Container{d.container}, d.spec.Containers...)
	return pod
}

func (d *draft) addEnv(name, value string) {
	d.container.Env = append(d.container.Env, corev1.EnvVar{Name: name, Value: value})
}

// mount adds a volume, and mounts it in the Spark container.
func (d *draft) mount(volume corev1.Volume, mount corev1.VolumeMount) {
	mount.Name = volume.Name
	d.spec.Volumes = append(d.spec.Volumes, volume)
	d.container.VolumeMounts = append(d.container.VolumeMounts, mount)
}

func (d *draft) mountsAt(folder string) bool {
	return slices.ContainsFunc(d.container.VolumeMounts, func(m corev1.VolumeMount) bool {
		return path.Clean(m.MountPath) == path.Clean(folder)
	})
}

// put sets a key of a map that may be nil.
func put[M ~map[K]V, K comparable, V comparable](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

// ConfigMapVolume returns a volume that shows a ConfigMap.
func ConfigMapVolume(name, configMap string) corev1.Volume {
	source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: configMap}}
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{ConfigMap: source}}
}

func secretVolume(name, secret string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret}}}
}

func emptyDirVolume(name string, medium corev1.StorageMedium) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: medium}}}
}

func fieldEnv(name, fieldPath string) corev1.EnvVar {
	selector := &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: fieldPath}
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: selector}}
}

// NoteContainer says which container runs Spark, on a pod that someone else has built.
func NoteContainer(pod *corev1.Pod) {
	containers := pod.Spec.Containers
	if pod.Annotations[commonv1.AnnotationSparkContainer] != "" || len(containers) == 0 {
		return
	}
	at := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == DriverContainer || c.Name == ExecutorContainer })
	if at < 0 {
		at = slices.IndexFunc(containers, func(c corev1.Container) bool {
			return slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == "SPARK_APPLICATION_ID" })
		})
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, commonv1.AnnotationSparkContainer, containers[max(at, 0)].Name)
}
