package resources

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// onDemand in a volume's claimName is replaced by a name that is unique to the pod.
const onDemand = "OnDemand"

// onDemandPVCPattern matches the end of an executor's onDemandPVCName. The admission policy has the same pattern.
var onDemandPVCPattern = regexp.MustCompile(`-exec-[^-]*-pvc-[0-9]+`)

// addVolumes mounts the volumes that a role's properties define, and returns the PersistentVolumeClaims to create.
func (b *builder) addVolumes(pod *sparkpod.Builder) []*corev1.PersistentVolumeClaim {
	var pvcs []*corev1.PersistentVolumeClaim
	for i, volume := range b.conf.Volumes(pod.Role) {
		mount := corev1.VolumeMount{
			MountPath: b.requiredVolumeProperty(volume, "mount.path"),
			ReadOnly:  b.read.Bool(volume.Key("mount.readOnly")),
			SubPath:   b.conf.Get(volume.Key("mount.subPath")),
		}
		if key := volume.Key("mount.subPathExpr"); b.read.IsSetAndSupported(key, b.job.Version, 4, 0) {
			mount.SubPathExpr = b.conf.Get(key)
		}

		source := b.volumeSource(volume)
		if pvcSource := source.PersistentVolumeClaim; pvcSource != nil {
			pvcSource.ReadOnly = mount.ReadOnly
			pvcSource.ClaimName = strings.ReplaceAll(pvcSource.ClaimName, onDemand, b.onDemandPVCName(pod.Role, i))
			if pvc := b.buildPVC(volume, pvcSource.ClaimName); pvc != nil {
				pvcs = append(pvcs, pvc)
			}
		}
		pod.Mount(corev1.Volume{Name: volume.Name, VolumeSource: source}, mount)
	}
	return pvcs
}

func (b *builder) volumeSource(volume sparkconf.Volume) corev1.VolumeSource {
	var source corev1.VolumeSource
	switch volume.Type {
	case "hostPath":
		source.HostPath = &corev1.HostPathVolumeSource{Path: b.requiredVolumeProperty(volume, "options.path")}
		if key := volume.Key("options.type"); b.read.IsSetAndSupported(key, b.job.Version, 4, 0) {
			source.HostPath.Type = new(corev1.HostPathType(b.conf.Get(key)))
		}
	case "emptyDir":
		source.EmptyDir = &corev1.EmptyDirVolumeSource{
			Medium:    corev1.StorageMedium(b.conf.Get(volume.Key("options.medium"))),
			SizeLimit: b.read.Quantity(volume.Key("options.sizeLimit"), "10Gi"),
		}
	case "nfs":
		source.NFS = &corev1.NFSVolumeSource{
			Server: b.requiredVolumeProperty(volume, "options.server"),
			Path:   b.requiredVolumeProperty(volume, "options.path"),
		}
	case "persistentVolumeClaim":
		source.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{
			ClaimName: b.requiredVolumeProperty(volume, "options.claimName"),
		}
	default:
		b.findings.AddError(volume.Field, fmt.Sprintf("Spark's properties have no volumes of type %q", volume.Type),
			"use hostPath, emptyDir, nfs or persistentVolumeClaim, or declare the volume in the pod template")
	}
	return source
}

// requiredVolumeProperty returns one of a volume's properties, and adds an error if it is unset or empty.
func (b *builder) requiredVolumeProperty(volume sparkconf.Volume, name string) string {
	value := b.conf.Get(volume.Key(name))
	if value == "" {
		b.findings.AddError(volume.Field, fmt.Sprintf("the volume %q has no %s", volume.Name, name),
			"set "+volume.Key(name))
	}
	return value
}

func (b *builder) isOnDemand(volume sparkconf.Volume) bool {
	return strings.Contains(b.conf.Get(volume.Key("options.claimName")), onDemand)
}

// onDemandPVCName returns what Spark replaces OnDemand with, for the driver or for the first executor.
func (b *builder) onDemandPVCName(role sparkconf.Role, volumeIndex int) string {
	if role == sparkconf.Executor {
		return fmt.Sprintf("%s-exec-1-pvc-%d", b.executorPodNamePrefix(), volumeIndex)
	}
	return fmt.Sprintf("%s-driver-pvc-%d", b.names.prefix, volumeIndex)
}

// createsPVC reports whether Spark creates a PersistentVolumeClaim for the volume. It does if the volume has both a
// storage class and a size.
func (b *builder) createsPVC(volume sparkconf.Volume) bool {
	return volume.Type == "persistentVolumeClaim" &&
		b.conf.Has(volume.Key("options.storageClass")) &&
		b.conf.Has(volume.Key("options.sizeLimit"))
}

func (b *builder) createsExecutorPVCs() bool {
	return slices.ContainsFunc(b.conf.Volumes(sparkconf.Executor), b.createsPVC)
}

// buildPVC returns the PersistentVolumeClaim to create for a volume, or nil if there is none.
func (b *builder) buildPVC(volume sparkconf.Volume, name string) *corev1.PersistentVolumeClaim {
	size := b.read.Quantity(volume.Key("options.sizeLimit"), "10Gi")
	if !b.createsPVC(volume) {
		if b.isOnDemand(volume) {
			b.reportIncompleteOnDemandVolume(volume)
		}
		return nil
	}
	if size == nil {
		return nil
	}

	pvc := &corev1.PersistentVolumeClaim{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"},
		ObjectMeta: b.objectMeta(name),
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			StorageClassName: new(b.conf.Get(volume.Key("options.storageClass"))),
			Resources: corev1.VolumeResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceStorage: *size},
			},
		},
	}
	pvc.Labels[LabelAppID] = b.names.appID
	if b.job.Version.AtLeast(4, 0) {
		pvc.Labels = objectmeta.MergeMaps(b.labelsWithPrefix(volume.Key("label.")), pvc.Labels)
		pvc.Annotations = b.annotationsWithPrefix(volume.Key("annotation."))
		if !b.read.Bool("spark.kubernetes.legacy.useReadWriteOnceAccessMode") {
			pvc.Spec.AccessModes[0] = corev1.ReadWriteOncePod
		}
	}
	return pvc
}

func (b *builder) reportIncompleteOnDemandVolume(volume sparkconf.Volume) {
	const problem = "an OnDemand PersistentVolumeClaim is created only with a storage class and a size"
	field := b.conf[volume.Key("options.claimName")].Field
	remedy := "set " + volume.Key("options.storageClass") + " and options.sizeLimit"

	// Apache publishes manifests for Spark 4.2 that name no storage class, and those must not be rejected.
	if b.job.Version.AtLeast(4, 2) {
		b.findings.AddWarning(field, problem, remedy)
	} else {
		b.findings.AddError(field, problem, remedy)
	}
}
