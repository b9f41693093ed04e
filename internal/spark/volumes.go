package spark

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// confVolume is a volume that properties spell out, as spark.kubernetes.<role>.volumes.<kind>.<name>.*.
type confVolume struct {
	kind, name string
	// prefix is what its keys start with, and field is where the first of them came from.
	prefix, field string
}

func (c Conf) volumesOf(role RoleName) []confVolume {
	var volumes []confVolume
	root := role.KubernetesKey("volumes.")
	for _, e := range c.under(root) {
		kind, rest, _ := strings.Cut(e.name, ".")
		name, _, _ := strings.Cut(rest, ".")
		prefix := root + kind + "." + name + "."
		if !slices.ContainsFunc(volumes, func(v confVolume) bool { return v.prefix == prefix }) {
			volumes = append(volumes, confVolume{kind: kind, name: name, prefix: prefix, field: e.Field})
		}
	}
	return volumes
}

// HasVolume reports whether the properties give the role a volume of that name.
func (c Conf) HasVolume(role RoleName, name string) bool {
	return slices.ContainsFunc(c.volumesOf(role), func(v confVolume) bool { return v.name == name })
}

// MountsVolumeAt reports whether the properties already mount the role's volume of that name at that folder.
func (c Conf) MountsVolumeAt(role RoleName, name, folder string) bool {
	return slices.ContainsFunc(c.volumesOf(role), func(v confVolume) bool {
		return v.name == name && c.Get(v.prefix+"mount.path") == folder
	})
}

// addVolumes mounts the volumes that a role's properties spell out, and returns the claims to create for them.
func (b *builder) addVolumes(d *draft) []*corev1.PersistentVolumeClaim {
	var claims []*corev1.PersistentVolumeClaim
	for i, v := range b.conf.volumesOf(d.role) {
		mount := corev1.VolumeMount{
			MountPath: b.required(v, "mount.path"),
			ReadOnly:  b.flag(v.prefix + "mount.readOnly"),
			SubPath:   b.conf.Get(v.prefix + "mount.subPath"),
		}
		if b.keyExistsFrom(v.prefix+"mount.subPathExpr", 4, 0) {
			mount.SubPathExpr = b.conf.Get(v.prefix + "mount.subPathExpr")
		}
		volume := corev1.Volume{Name: v.name, VolumeSource: b.volumeSource(v)}
		if source := volume.PersistentVolumeClaim; source != nil {
			source.ReadOnly = mount.ReadOnly
			source.ClaimName = strings.ReplaceAll(source.ClaimName, "OnDemand", b.onDemandName(d.role, i))
			if claim := b.claim(v, source.ClaimName); claim != nil {
				claims = append(claims, claim)
			}
		}
		d.mount(volume, mount)
	}
	return claims
}

// onDemandName returns what Spark puts in place of OnDemand; for executors, what it puts for the first.
func (b *builder) onDemandName(role RoleName, volume int) string {
	if role == Executor {
		return fmt.Sprintf("%s-exec-1-pvc-%d", b.names.prefix, volume)
	}
	return fmt.Sprintf("%s-driver-pvc-%d", b.names.prefix, volume)
}

// onDemandClaim finds that in the name of an executor's claim. The admission policy has the same pattern.
var onDemandClaim = regexp.MustCompile(`-exec-[^-]*-pvc-[0-9]+`)

// createsClaim reports whether a claim is created for the volume, which Spark does when it has both a class and a size.
func (b *builder) createsClaim(v confVolume) bool {
	return v.kind == "persistentVolumeClaim" && b.conf.Has(v.prefix+"options.storageClass") && b.conf.Has(v.prefix+"options.sizeLimit")
}

func (b *builder) required(v confVolume, option string) string {
	value := b.conf.Get(v.prefix + option)
	if value == "" {
		b.findings.Refuse(v.field, fmt.Sprintf("the volume %q has no %s", v.name, option), "set "+v.prefix+option)
	}
	return value
}

func (b *builder) volumeSource(v confVolume) corev1.VolumeSource {
	switch v.kind {
	case "hostPath":
		source := &corev1.HostPathVolumeSource{Path: b.required(v, "options.path")}
		if b.keyExistsFrom(v.prefix+"options.type", 4, 0) {
			source.Type = new(corev1.HostPathType(b.conf.Get(v.prefix + "options.type")))
		}
		return corev1.VolumeSource{HostPath: source}
	case "emptyDir":
		return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{
			Medium:    corev1.StorageMedium(b.conf.Get(v.prefix + "options.medium")),
			SizeLimit: b.quantity(v.prefix+"options.sizeLimit", "10Gi"),
		}}
	case "nfs":
		return corev1.VolumeSource{NFS: &corev1.NFSVolumeSource{
			Server: b.required(v, "options.server"), Path: b.required(v, "options.path"),
		}}
	case "persistentVolumeClaim":
		return corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{
			ClaimName: b.required(v, "options.claimName"),
		}}
	}
	b.findings.Refuse(v.field, fmt.Sprintf("Spark's properties have no volumes of type %q", v.kind),
		"use hostPath, emptyDir, nfs or persistentVolumeClaim, or declare the volume in the pod template")
	return corev1.VolumeSource{}
}

// claim returns the claim to create for a volume, if any.
func (b *builder) claim(v confVolume, name string) *corev1.PersistentVolumeClaim {
	size := b.quantity(v.prefix+"options.sizeLimit", "10Gi")
	if !b.createsClaim(v) {
		if key := v.prefix + "options.claimName"; strings.Contains(b.conf.Get(key), "OnDemand") {
			report := b.findings.Refuse
			// Apache publishes manifests for 4.2 that name no class.
			if b.job.Version.AtLeast(4, 2) {
				report = b.findings.Warn
			}
			report(b.conf[key].Field, "an OnDemand claim is created only with a storage class and a size",
				"set "+v.prefix+"options.storageClass and options.sizeLimit")
		}
		return nil
	}
	if size == nil {
		return nil
	}

	claim := &corev1.PersistentVolumeClaim{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"},
		ObjectMeta: b.objectMeta(name),
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			StorageClassName: new(b.conf.Get(v.prefix + "options.storageClass")),
			Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: *size}},
		},
	}
	claim.Labels[LabelAppID] = b.names.appID
	if b.job.Version.AtLeast(4, 0) {
		claim.Labels = merged(b.labels(v.prefix+"label."), claim.Labels)
		claim.Annotations = b.annotations(v.prefix + "annotation.")
		if !b.flag("spark.kubernetes.legacy.useReadWriteOnceAccessMode") {
			claim.Spec.AccessModes[0] = corev1.ReadWriteOncePod
		}
	}
	return claim
}

// LocalDirPrefix starts the name of each volume that Spark uses as scratch space.
const LocalDirPrefix = "spark-local-dir-"

// addLocalDirs points Spark at the scratch volumes that the pod has, or else makes some.
func (b *builder) addLocalDirs(d *draft) {
	var folders []string
	for _, mount := range d.container.VolumeMounts {
		if strings.HasPrefix(mount.Name, LocalDirPrefix) {
			folders = append(folders, mount.MountPath)
		}
	}
	if len(folders) == 0 {
		medium := corev1.StorageMediumDefault
		if b.flag("spark.kubernetes.local.dirs.tmpfs") {
			medium = corev1.StorageMediumMemory
		}
		if folders = b.conf.List("spark.local.dir"); len(folders) == 0 {
			folders = []string{"/var/data/spark-" + b.job.Attempt.ID()}
		}
		for i, folder := range folders {
			if !d.mountsAt(folder) {
				d.mount(emptyDirVolume(fmt.Sprintf("%s%d", LocalDirPrefix, i+1), medium), corev1.VolumeMount{MountPath: folder})
			}
		}
	}
	d.addEnv("SPARK_LOCAL_DIRS", strings.Join(folders, ","))
}
