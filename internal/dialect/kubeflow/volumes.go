package kubeflow

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

// addVolumes gives the pod its mounts, and each of spec.volumes that any of its containers mounts.
func (r *roleTranslation) addVolumes() {
	for i, mount := range r.fields.VolumeMounts {
		r.addMount(mount, dialect.Index(r.role.Field+".volumeMounts", i))
	}
	for _, configMap := range r.fields.ConfigMaps {
		r.mountConfigMap(spark.VolumeName(configMap.Name, "-vol"), configMap.Name, configMap.Path)
	}
	r.addConfDirectory("spark-configmap-volume", r.spec.SparkConfigMap, "/etc/spark/conf", "SPARK_CONF_DIR")
	r.addConfDirectory("hadoop-configmap-volume", r.spec.HadoopConfigMap, "/etc/hadoop/conf", "HADOOP_CONF_DIR")

	for _, container := range slices.Concat(r.pod.Containers, r.pod.InitContainers) {
		for _, mount := range container.VolumeMounts {
			if volume := r.declaredVolume(mount.Name); volume != nil && !r.hasVolume(mount.Name) {
				r.pod.Volumes = append(r.pod.Volumes, *volume.DeepCopy())
			}
		}
	}
}

func (r *roleTranslation) addMount(mount corev1.VolumeMount, field string) {
	volume := r.declaredVolume(mount.Name)
	prefix := r.name.KubernetesKey("volumes.persistentVolumeClaim." + mount.Name + ".")
	switch {
	case volume != nil && volume.PersistentVolumeClaim != nil && strings.HasPrefix(mount.Name, spark.LocalDirPrefix):
		// Only in a property can a claim be named OnDemand, which gives each pod a claim of its own.
		r.conf.SetGiven(prefix+"mount.path", mount.MountPath, field)
		r.conf.SetGiven(prefix+"mount.subPath", mount.SubPath, field)
		r.conf.SetGiven(prefix+"mount.subPathExpr", mount.SubPathExpr, field)
		r.conf.SetGiven(prefix+"options.claimName", volume.PersistentVolumeClaim.ClaimName, field)
		if mount.ReadOnly || volume.PersistentVolumeClaim.ReadOnly {
			r.conf.SetGiven(prefix+"mount.readOnly", "true", field)
		}
	case r.conf.MountsVolumeAt(r.name, mount.Name, mount.MountPath):
	case volume == nil && !r.hasVolume(mount.Name):
		r.findings.Warn(field, fmt.Sprintf("spec.volumes has no %q, so the mount is left out", mount.Name), "declare the volume or remove the mount")
	default:
		mountOnce(r.role, mount)
	}
}

// mountOnce adds a mount to the Spark container, unless the template has the very same.
func mountOnce(role *spark.Role, mount corev1.VolumeMount) {
	container := containerOf(role)
	if !slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool {
		return m.Name == mount.Name && m.MountPath == mount.MountPath
	}) {
		container.VolumeMounts = append(container.VolumeMounts, mount)
	}
}

func mountConfigMap(role *spark.Role, volume, configMap, folder string) {
	if pod := &role.Template.Spec; !slices.ContainsFunc(pod.Volumes, named(volume)) {
		pod.Volumes = append(pod.Volumes, spark.ConfigMapVolume(volume, configMap))
	}
	mountOnce(role, corev1.VolumeMount{Name: volume, MountPath: folder, ReadOnly: true})
}

func (r *roleTranslation) mountConfigMap(volume, configMap, folder string) {
	if r.conf.HasVolume(r.name, volume) {
		mountOnce(r.role, corev1.VolumeMount{Name: volume, MountPath: folder, ReadOnly: true})
	} else {
		mountConfigMap(r.role, volume, configMap, folder)
	}
}

func (r *roleTranslation) addConfDirectory(volume, configMap, folder, variable string) {
	if configMap != "" {
		r.mountConfigMap(volume, configMap, folder)
		r.role.Env = append([]corev1.EnvVar{{Name: variable, Value: folder}}, r.role.Env...)
	}
}

func (r *roleTranslation) declaredVolume(name string) *corev1.Volume {
	if i := slices.IndexFunc(r.spec.Volumes, named(name)); i >= 0 {
		return &r.spec.Volumes[i]
	}
	return nil
}

func (r *roleTranslation) hasVolume(name string) bool {
	return slices.ContainsFunc(r.pod.Volumes, named(name)) || r.conf.HasVolume(r.name, name)
}

func named(name string) func(corev1.Volume) bool {
	return func(v corev1.Volume) bool { return v.Name == name }
}
