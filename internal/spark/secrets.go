package spark

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// addSecrets mounts the Secrets that a role's properties name, and sets the variables that come from Secrets.
func (b *builder) addSecrets(d *draft) {
	for _, e := range b.conf.under(d.role.KubernetesKey("secrets.")) {
		b.checkReference(e.Field, e.name, "Secret")
		d.mount(secretVolume(VolumeName(e.name, "-volume"), e.name), corev1.VolumeMount{MountPath: e.Value})
	}
	for _, e := range b.conf.under(d.role.KubernetesKey("secretKeyRef.")) {
		secret, key, _ := strings.Cut(e.Value, ":")
		if len(validation.IsDNS1123Subdomain(secret)) > 0 || len(validation.IsConfigMapKey(key)) > 0 {
			// Not quoted: the likeliest mistake is to put the secret itself here.
			b.findings.Refuse(e.Field, "the value does not name a Secret and one of its keys", "write it like my-secret:password")
		}
		selector := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key}
		d.container.Env = append(d.container.Env, corev1.EnvVar{Name: e.name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}})
	}
}

// moveOddSecretsToTemplate mounts a Secret through the executors' template where Spark would make an invalid
// volume name of it.
func (b *builder) moveOddSecretsToTemplate(template *draft) {
	prefix := Executor.KubernetesKey("secrets.")
	for _, e := range b.conf.under(prefix) {
		if name := VolumeName(e.name, "-volume"); name != e.name+"-volume" {
			b.checkReference(e.Field, e.name, "Secret")
			template.mount(secretVolume(name, e.name), corev1.VolumeMount{MountPath: e.Value})
			delete(b.conf, prefix+e.name)
		}
	}
}

// reference returns the name of an object in the job's namespace that a property holds, if it is set.
func (b *builder) reference(key, kind string) string {
	name := b.conf.Get(key)
	if name != "" {
		b.checkReference(b.conf[key].Field, name, kind)
	}
	return name
}

func (b *builder) checkReference(field, name, kind string) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		b.findings.Refuse(field, fmt.Sprintf("%q is not a valid name for a %s", name, kind),
			"use lower-case letters, digits, '-' and '.'; the object is in the job's own namespace")
	}
}
