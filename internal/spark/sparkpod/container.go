package sparkpod

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// AnnotateSparkContainer records in an annotation which container runs Spark, for a pod that Stoker did not build.
func AnnotateSparkContainer(pod *corev1.Pod) {
	containers := pod.Spec.Containers
	// An existing annotation may be stale, because a mutating webhook can rename the container.
	isAnnotated := ContainerIndex(containers, pod.Annotations[commonv1.AnnotationSparkContainer]) >= 0
	if len(containers) == 0 || isAnnotated {
		return
	}

	i := slices.IndexFunc(containers, func(c corev1.Container) bool {
		return c.Name == DriverContainer || c.Name == ExecutorContainer
	})
	if i < 0 {
		i = slices.IndexFunc(containers, func(c corev1.Container) bool {
			return EnvIndex(c.Env, "SPARK_APPLICATION_ID") >= 0
		})
	}
	if i < 0 {
		i = 0
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, commonv1.AnnotationSparkContainer, containers[i].Name)
}

// ContainerIndex returns the index of the container with that name, or -1.
func ContainerIndex(containers []corev1.Container, name string) int {
	return slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name })
}

// EnvIndex returns the index of the first variable with that name, or -1.
func EnvIndex(variables []corev1.EnvVar, name string) int {
	return slices.IndexFunc(variables, func(v corev1.EnvVar) bool { return v.Name == name })
}

// AddPortIfMissing adds a port unless the container has one of that name. Port names must be unique, and a manifest
// may declare one of Spark's ports itself.
func AddPortIfMissing(container *corev1.Container, port corev1.ContainerPort) {
	if !slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.Name }) {
		container.Ports = append(container.Ports, port)
	}
}

// SecretVolume returns a volume that contains a Secret.
func SecretVolume(name, secretName string) corev1.Volume {
	source := &corev1.SecretVolumeSource{SecretName: secretName}
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: source}}
}

// EmptyDirVolume returns an emptyDir volume.
func EmptyDirVolume(name string, medium corev1.StorageMedium) corev1.Volume {
	source := &corev1.EmptyDirVolumeSource{Medium: medium}
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: source}}
}

// EnvFromPodField returns a variable whose value comes from the downward API.
func EnvFromPodField(name, fieldPath string) corev1.EnvVar {
	selector := &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: fieldPath}
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: selector}}
}

// EnvFromSecret returns a variable whose value comes from a Secret. The reference has the form SECRET:KEY.
func EnvFromSecret(name, reference string) corev1.EnvVar {
	secret, key, _ := strings.Cut(reference, ":")
	selector := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key}
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}}
}
