package resources

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// LocalDirPrefix starts the name of each volume that Spark uses as a local directory, for shuffle and spill files.
const LocalDirPrefix = "spark-local-dir-"

const envLocalDirs = "SPARK_LOCAL_DIRS"

// addDriverLocalDirs points Spark at the driver's local directory volumes, and adds emptyDirs if it has none.
func (b *builder) addDriverLocalDirs(driver *sparkpod.Builder) {
	dirs := mountedLocalDirs(driver)
	if len(dirs) == 0 {
		dirs = b.defaultLocalDirs()
		for i, dir := range dirs {
			if !driver.HasMountAt(dir) {
				b.mountLocalDir(driver, i, dir)
			}
		}
	}
	driver.AddEnv(envLocalDirs, strings.Join(dirs, ","))
}

// previewExecutorLocalDirs adds the local directories that the driver will add to an executor, even where that
// mounts two volumes at one path.
func (b *builder) previewExecutorLocalDirs(executor *sparkpod.Builder) {
	if len(mountedLocalDirs(executor)) == 0 {
		for i, dir := range b.localDirsInheritedFromDriver() {
			b.mountLocalDir(executor, i, dir)
		}
	}
	executor.AddEnv(envLocalDirs, strings.Join(mountedLocalDirs(executor), ","))
}

// configureExecutorLocalDirs makes executors spill where the manifest says. The driver overwrites a template's
// SPARK_LOCAL_DIRS, and mounts an emptyDir over any volume whose name lacks LocalDirPrefix. So this adds or renames
// volumes, and warns if the result still differs from the manifest's SPARK_LOCAL_DIRS.
func (b *builder) configureExecutorLocalDirs(template *sparkpod.Builder) {
	requested := localDirsFromEnv(template.RoleSpec)
	isRequested := len(requested) > 0
	dirs := requested
	if !isRequested {
		dirs = b.localDirsInheritedFromDriver()
	}

	needsVolumes := isRequested || slices.ContainsFunc(dirs, template.HasMountAt)
	if needsVolumes && len(b.declaredLocalDirs(template)) == 0 {
		for i, dir := range dirs {
			mount := template.MountContaining(dir)
			switch {
			case mount == nil, !isRequested && !template.HasMountAt(dir):
				b.mountLocalDir(template, i, dir)
			case !strings.HasPrefix(mount.Name, LocalDirPrefix):
				template.RenameVolume(mount.Name, localDirVolumeName(i))
			}
		}
	}

	actual := b.declaredLocalDirs(template)
	if isRequested && !slices.Equal(slices.Sorted(slices.Values(actual)), slices.Sorted(slices.Values(requested))) {
		b.findings.AddWarning(template.Field+".env",
			fmt.Sprintf("Spark overwrites %s, and executors spill to %.200s", envLocalDirs, strings.Join(actual, ",")),
			"mount a volume whose name starts with "+LocalDirPrefix+" at each folder")
	}
}

// mountedLocalDirs returns the paths at which the Spark container mounts volumes named with LocalDirPrefix.
func mountedLocalDirs(pod *sparkpod.Builder) []string {
	var dirs []string
	for _, mount := range pod.SparkContainer.VolumeMounts {
		if strings.HasPrefix(mount.Name, LocalDirPrefix) {
			dirs = append(dirs, mount.MountPath)
		}
	}
	return dirs
}

// declaredLocalDirs returns a template's mountedLocalDirs, and those that the role's properties will add to it.
func (b *builder) declaredLocalDirs(template *sparkpod.Builder) []string {
	dirs := mountedLocalDirs(template)
	pathByVolume := b.conf.VolumeMounts(template.Role)
	for _, name := range slices.Sorted(maps.Keys(pathByVolume)) {
		if strings.HasPrefix(name, LocalDirPrefix) {
			dirs = append(dirs, pathByVolume[name])
		}
	}
	return dirs
}

// localDirsFromEnv returns the directories in the SPARK_LOCAL_DIRS that the manifest sets for a role.
func localDirsFromEnv(role *sparkpod.RoleSpec) []string {
	for _, variable := range slices.Backward(role.Env) {
		if variable.Name == envLocalDirs {
			return sparkconf.SplitList(variable.Value)
		}
	}
	return nil
}

// defaultLocalDirs returns the directories of spark.local.dir, or else the one that Spark would choose.
func (b *builder) defaultLocalDirs() []string {
	if dirs := b.conf.List("spark.local.dir"); len(dirs) > 0 {
		return dirs
	}
	return []string{"/var/data/spark-" + b.job.Attempt.ID()}
}

// localDirsInheritedFromDriver returns the driver's SPARK_LOCAL_DIRS, which Spark also uses for executors that have
// no local directory volume.
func (b *builder) localDirsInheritedFromDriver() []string {
	if dirs := localDirsFromEnv(&b.job.Driver); len(dirs) > 0 {
		return dirs
	}
	if dirs := b.declaredLocalDirs(
		sparkpod.NewBuilder(sparkconf.Driver, &b.job.Driver, sparkpod.DriverContainer),
	); len(dirs) > 0 {
		return dirs
	}
	return b.defaultLocalDirs()
}

// mountLocalDir mounts an emptyDir as the local directory with that index.
func (b *builder) mountLocalDir(pod *sparkpod.Builder, index int, dir string) {
	medium := corev1.StorageMediumDefault
	if b.read.Bool("spark.kubernetes.local.dirs.tmpfs") {
		medium = corev1.StorageMediumMemory
	}
	pod.Mount(sparkpod.EmptyDirVolume(localDirVolumeName(index), medium), corev1.VolumeMount{MountPath: dir})
}

func localDirVolumeName(index int) string {
	return LocalDirPrefix + strconv.Itoa(index+1)
}
