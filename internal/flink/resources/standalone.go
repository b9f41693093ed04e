package resources

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

// userLibDirectory is where a standalone JobManager looks for a job's jars.
const userLibDirectory = "/opt/flink/usrlib"

// standaloneJobManagerArgs passes the job's settings as arguments. Flink's entry point overwrites the corresponding
// options with its arguments, so a setting that is only in the configuration file would be lost.
func (b *builder) standaloneJobManagerArgs() []string {
	var haArgs []string
	if b.config.HasHA() {
		// Under HA each JobManager must publish its own address, and not the address of the Service.
		haArgs = []string{"-D", "jobmanager.rpc.address=$(" + envPodIP + ")"}
	}
	if !b.isApplication() {
		return append([]string{"jobmanager"}, haArgs...)
	}

	args := []string{"standalone-job"}
	if class := b.config.Get(flinkconfig.KeyMainClass); class != "" {
		args = append(args, "--job-classname", class)
	}
	if b.read.Bool(flinkconfig.KeyIgnoreUnclaimedState, false) {
		args = append(args, "--allowNonRestoredState")
	}
	if b.start.RestorePath != "" {
		args = append(args, "--fromSavepoint", b.start.RestorePath)
	}
	return slices.Concat(args, haArgs, b.read.List(flinkconfig.KeyProgramArgs))
}

// searchesForMainClass reports whether Flink has to find the job's main class in the manifest of a jar.
func (b *builder) searchesForMainClass() bool {
	return b.isStandalone() && b.isApplication() &&
		!b.config.Has(flinkconfig.KeyMainClass) && b.config.Has(flinkconfig.KeyClasspaths)
}

func isInUserLib(location string) bool {
	return isWithin(strings.TrimPrefix(location, "file:"), userLibDirectory)
}

// addUserLibDirectory mounts an empty usrlib directory. Flink searches pipeline.classpaths for a main class only if
// that directory exists, and the official image lacks it. The volume would hide the image's own files in the
// directory, so it is left out if the job's jar is among them.
func (b *builder) addUserLibDirectory(pod *flinkPod) {
	if !b.searchesForMainClass() {
		return
	}
	isMounted := slices.ContainsFunc(pod.container.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return isInUserLib(mount.MountPath)
	})
	holdsJar := slices.ContainsFunc(b.read.List(flinkconfig.KeyClasspaths), isInUserLib)
	if !isMounted && !holdsJar {
		pod.mountEmptyDir("user-lib-volume", userLibDirectory)
	}
}

// isOmittedInStandalone reports whether an option is left out of a standalone cluster's configuration file.
func (b *builder) isOmittedInStandalone(key string) bool {
	switch key {
	case flinkconfig.KeyProgramArgs:
		// The arguments are passed to the container, where they can hold a # or a line break under any version.
		return b.isStandalone()
	case flinkconfig.KeyClasspaths:
		// Flink adds the jars in usrlib by itself. It would find this jar twice, and refuse to choose a main class.
		jars := b.read.List(key)
		return b.searchesForMainClass() && len(jars) == 1 && isInUserLib(jars[0])
	}
	return false
}
