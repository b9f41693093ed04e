package resources

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// PropertiesFile is the key of the driver's ConfigMap that holds the Spark properties.
const PropertiesFile = "spark.properties"

const (
	// sparkConfDir is where spark-submit mounts the properties. The mount hides the image's own files there.
	sparkConfDir = "/opt/spark/conf"
	// separateConfDir holds the properties of a job that keeps the image's spark-defaults.conf.
	separateConfDir = "/var/run/spark-conf"
	// mergedConfDir receives the output of mergeScript.
	mergedConfDir   = "/var/data/spark-conf"
	mergeScriptFile = "merge-defaults.sh"

	// mergeScript does for Spark 3 what --load-spark-defaults does since Spark 4. It appends the job's properties to
	// the image's defaults, because the last value of a key wins in a properties file.
	mergeScript = `unset BASH_ENV
{
  cat "${SPARK_CONF_DIR:-${SPARK_HOME:-/opt/spark}/conf}/` + sparkconf.DefaultsFile + `" 2>/dev/null || true
  printf '\n\n'
  cat ` + separateConfDir + "/" + PropertiesFile + `
} >` + mergedConfDir + "/" + PropertiesFile + "\n"
)

// NewConfigMap returns an immutable ConfigMap, which kubelets do not need to watch.
func NewConfigMap(name string, files map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Immutable:  new(true),
		Data:       files,
	}
}

// buildConfigMap returns the driver's ConfigMap, with the given files and the properties, and mounts the properties
// in the driver. No later step may set a property.
func (b *builder) buildConfigMap(driver *sparkpod.Builder, files map[string]string) *corev1.ConfigMap {
	b.sizes.NormalizeMemoryProperties()
	files[PropertiesFile] = b.conf.Text()

	size := 0
	for _, text := range files {
		size += len(text)
	}
	if size > corev1.MaxSecretSize {
		b.findings.AddError("spec",
			fmt.Sprintf("the configuration and the executor template take %d bytes, and a ConfigMap holds 1 MiB", size),
			"move large values into a mounted file")
	}

	volume := b.configMapFileVolume("spark-conf-volume-driver", PropertiesFile, PropertiesFile)
	if b.job.KeepsImageDefaults {
		b.mountInSeparateConfDir(driver, volume, files)
	} else {
		driver.Mount(volume, corev1.VolumeMount{MountPath: sparkConfDir})
		driver.AddEnv("SPARK_CONF_DIR", sparkConfDir)
	}

	configMap := NewConfigMap(b.names.configMap, files)
	b.job.SetOwnership(&configMap.ObjectMeta)
	if b.job.SpecRevision != "" && files[ExecutorTemplateFile] != "" {
		configMap.Immutable = nil
		configMap.Annotations = map[string]string{commonv1.AnnotationFingerprint: b.job.SpecRevision}
	}
	return configMap
}

// mountInSeparateConfDir mounts the properties without hiding the image's configuration directory. Before Spark 4 it
// also adds mergeScript to the files.
func (b *builder) mountInSeparateConfDir(driver *sparkpod.Builder, volume corev1.Volume, files map[string]string) {
	if !b.job.Version.AtLeast(4, 0) {
		files[mergeScriptFile] = mergeScript
		script := corev1.KeyToPath{Key: mergeScriptFile, Path: mergeScriptFile}
		volume.ConfigMap.Items = append(volume.ConfigMap.Items, script)

		output := sparkpod.EmptyDirVolume("spark-merged-conf", corev1.StorageMediumDefault)
		driver.Mount(output, corev1.VolumeMount{MountPath: mergedConfDir})
		// Bash runs BASH_ENV before a script, and both the image's entrypoint and spark-submit are Bash scripts.
		driver.AddEnv("BASH_ENV", separateConfDir+"/"+mergeScriptFile)
	}
	driver.Mount(volume, corev1.VolumeMount{MountPath: separateConfDir})
}

// propertiesFileArgs returns the arguments that point spark-submit at the job's properties.
func (b *builder) propertiesFileArgs() []string {
	switch {
	case !b.job.KeepsImageDefaults:
		return []string{"--properties-file", sparkConfDir + "/" + PropertiesFile}
	case b.job.Version.AtLeast(4, 0):
		return []string{"--properties-file", separateConfDir + "/" + PropertiesFile, "--load-spark-defaults"}
	default:
		return []string{"--properties-file", mergedConfDir + "/" + PropertiesFile}
	}
}

// configMapFileVolume returns a volume that contains one key of the driver's ConfigMap as a file.
func (b *builder) configMapFileVolume(volumeName, key, fileName string) corev1.Volume {
	volume := volumes.ConfigMapVolume(volumeName, b.names.configMap)
	volume.ConfigMap.Items = []corev1.KeyToPath{{Key: key, Path: fileName}}
	return volume
}
