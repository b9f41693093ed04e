package kubeflow

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/spark/resources"
)

// volumeIndex looks up a role's volumes and mounts in constant time.
type volumeIndex struct {
	// inSpec holds the items of spec.volumes by name.
	inSpec map[string]*corev1.Volume
	// inProperties holds the mount path of each volume that Spark properties define, by the volume's name.
	inProperties map[string]string
	// inPod holds the names of the volumes in the pod template.
	inPod sets.Set[string]
	// mounts holds the mounts of the Spark container.
	mounts sets.Set[mountKey]
}

type mountKey struct {
	volumeName string
	path       string
}

func (r *roleBuilder) indexVolumes() {
	r.volumes = volumeIndex{
		inSpec:       map[string]*corev1.Volume{},
		inProperties: r.conf.VolumeMounts(r.roleName),
		inPod:        volumeNames(r.pod),
		mounts:       sets.New[mountKey](),
	}
	// Going backward lets the first of several volumes with the same name win.
	for i, volume := range slices.Backward(r.spec.Volumes) {
		r.volumes.inSpec[volume.Name] = &r.spec.Volumes[i]
	}
	for _, mount := range sparkContainer(r.role).VolumeMounts {
		r.volumes.mounts.Insert(mountKey{mount.Name, mount.MountPath})
	}
}

func volumeNames(pod *corev1.PodSpec) sets.Set[string] {
	names := sets.New[string]()
	for _, volume := range pod.Volumes {
		names.Insert(volume.Name)
	}
	return names
}

// addVolumes gives the Spark container its mounts, and gives the pod each item of spec.volumes that any of its
// containers mounts.
func (r *roleBuilder) addVolumes() {
	r.indexVolumes()
	for i, mount := range r.roleSpec.VolumeMounts {
		r.addSpecMount(mount, fieldpath.Index(r.role.Field+".volumeMounts", i))
	}
	for _, configMap := range r.roleSpec.ConfigMaps {
		r.mountConfigMap(volumes.VolumeName(configMap.Name, "-vol"), configMap.Name, configMap.Path)
	}
	r.addConfDir("spark-configmap-volume", r.spec.SparkConfigMap, "/etc/spark/conf", "SPARK_CONF_DIR")
	r.addConfDir("hadoop-configmap-volume", r.spec.HadoopConfigMap, "/etc/hadoop/conf", "HADOOP_CONF_DIR")

	for _, container := range slices.Concat(r.pod.Containers, r.pod.InitContainers) {
		for _, mount := range container.VolumeMounts {
			if volume := r.volumes.inSpec[mount.Name]; volume != nil {
				r.ensureVolume(*volume.DeepCopy())
			}
		}
	}
}

// addSpecMount applies one item of the role's volumeMounts.
func (r *roleBuilder) addSpecMount(mount corev1.VolumeMount, field string) {
	volume := r.volumes.inSpec[mount.Name]
	isLocalDir := strings.HasPrefix(mount.Name, resources.LocalDirPrefix)
	switch {
	case isLocalDir && volume != nil && volume.PersistentVolumeClaim != nil:
		r.mountThroughProperties(mount, volume.PersistentVolumeClaim, field)
	case mount.MountPath != "" && r.volumes.inProperties[mount.Name] == mount.MountPath:
		// The job's properties define the same mount, and Spark adds it.
	case volume == nil && !r.hasVolume(mount.Name):
		r.findings.AddWarning(field, fmt.Sprintf("spec.volumes has no %q, so the mount is left out", mount.Name),
			"declare the volume or remove the mount")
		r.droppedMounts = append(r.droppedMounts,
			diagnose.DroppedMount{Field: field, Volume: mount.Name, Path: mount.MountPath})
	default:
		r.ensureMount(mount)
	}
}

// mountThroughProperties mounts a PersistentVolumeClaim by Spark properties instead of the pod template. Only there can
// claimName be OnDemand, which gives each pod a PersistentVolumeClaim of its own.
func (r *roleBuilder) mountThroughProperties(
	mount corev1.VolumeMount, source *corev1.PersistentVolumeClaimVolumeSource, field string,
) {
	prefix := r.roleName.KubernetesKey("volumes.persistentVolumeClaim." + mount.Name + ".")
	r.conf.SetIfNotEmpty(prefix+"mount.path", mount.MountPath, field)
	r.conf.SetIfNotEmpty(prefix+"mount.subPath", mount.SubPath, field)
	r.conf.SetIfNotEmpty(prefix+"mount.subPathExpr", mount.SubPathExpr, field)
	r.conf.SetIfNotEmpty(prefix+"options.claimName", source.ClaimName, field)
	if mount.ReadOnly || source.ReadOnly {
		r.conf.SetIfNotEmpty(prefix+"mount.readOnly", "true", field)
	}
	r.volumes.inProperties[mount.Name] = mount.MountPath
}

// hasVolume reports whether the pod template or the Spark properties define a volume of that name.
func (r *roleBuilder) hasVolume(name string) bool {
	_, isInProperties := r.volumes.inProperties[name]
	return isInProperties || r.volumes.inPod.Has(name)
}

// ensureVolume adds a volume to the pod, unless the role has a volume of that name.
func (r *roleBuilder) ensureVolume(volume corev1.Volume) {
	if !r.hasVolume(volume.Name) {
		r.pod.Volumes = append(r.pod.Volumes, volume)
		r.volumes.inPod.Insert(volume.Name)
	}
}

// ensureMount adds a mount to the Spark container, unless the container mounts the same volume at the same path.
func (r *roleBuilder) ensureMount(mount corev1.VolumeMount) {
	key := mountKey{mount.Name, mount.MountPath}
	if r.volumes.mounts.Has(key) {
		return
	}
	container := sparkContainer(r.role)
	container.VolumeMounts = append(container.VolumeMounts, mount)
	r.volumes.mounts.Insert(key)
}

func (r *roleBuilder) mountConfigMap(volumeName, configMapName, dir string) {
	r.ensureVolume(volumes.ConfigMapVolume(volumeName, configMapName))
	r.ensureMount(corev1.VolumeMount{Name: volumeName, MountPath: dir, ReadOnly: true})
}

// addConfDir mounts a ConfigMap, if one is named, and points an environment variable at its directory. That variable
// replaces any of the same name in the role's env, as it does with the Kubeflow operator's webhook.
func (r *roleBuilder) addConfDir(volumeName, configMapName, dir, variable string) {
	if configMapName == "" {
		return
	}
	r.mountConfigMap(volumeName, configMapName, dir)

	env := []corev1.EnvVar{{Name: variable, Value: dir}}
	for _, userVar := range r.role.Env {
		if userVar.Name != variable {
			env = append(env, userVar)
		} else if userVar.Value != dir {
			r.findings.AddWarning(r.role.Field+".env",
				variable+" is ignored, and names "+dir+", where the job's ConfigMap is mounted", "remove the variable")
		}
	}
	r.role.Env = env
}
