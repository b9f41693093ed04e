package resources

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// secretVolumeSuffix is what Spark appends to a Secret's name to name its volume.
const secretVolumeSuffix = "-volume"

// addSecrets mounts the Secrets that a role's properties name, and adds the variables that come from Secrets.
func (b *builder) addSecrets(pod *sparkpod.Builder) {
	for _, entry := range b.conf.WithPrefix(pod.Role.KubernetesKey("secrets.")) {
		b.mountSecret(pod, entry)
	}

	for _, entry := range b.conf.WithPrefix(pod.Role.KubernetesKey("secretKeyRef.")) {
		secret, key, _ := strings.Cut(entry.Value, ":")
		if len(validation.IsDNS1123Subdomain(secret)) > 0 || len(validation.IsConfigMapKey(key)) > 0 {
			// The error does not quote the value, because the likeliest mistake is to put the secret itself here.
			b.findings.AddError(entry.Field, "the value does not name a Secret and one of its keys",
				"write it like my-secret:password")
		}
		pod.AddEnvVars(sparkpod.EnvFromSecret(entry.Name, entry.Value))
	}
}

// mountSecret mounts the Secret of a property spark.kubernetes.<role>.secrets.<name>, whose value is the mount path.
func (b *builder) mountSecret(pod *sparkpod.Builder, entry sparkconf.Entry) {
	b.validateObjectName(entry.Field, entry.Name, "Secret")
	volume := sparkpod.SecretVolume(volumes.VolumeName(entry.Name, secretVolumeSuffix), entry.Name)
	pod.Mount(volume, corev1.VolumeMount{MountPath: entry.Value})
}

// moveUnmountableSecretsToTemplate mounts a Secret through the executor pod template instead of a property, if Spark
// would derive an invalid volume name from the Secret's name.
func (b *builder) moveUnmountableSecretsToTemplate(template *sparkpod.Builder) {
	prefix := sparkconf.Executor.KubernetesKey("secrets.")
	for _, entry := range b.conf.WithPrefix(prefix) {
		if volumes.VolumeName(entry.Name, secretVolumeSuffix) != entry.Name+secretVolumeSuffix {
			b.mountSecret(template, entry)
			delete(b.conf, prefix+entry.Name)
		}
	}
}
