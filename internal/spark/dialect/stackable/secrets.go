package stackable

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	secretsDir     = "/stackable/secrets"
	trustStoreDir  = "/stackable/truststore"
	trustStoreFile = trustStoreDir + "/truststore.p12"

	accessKeyEnvSuffix = "ACCESS_KEY"
	secretKeyEnvSuffix = "SECRET_KEY"

	defaultSecretLifetime = "1d"
)

// trustStoreScript copies the JDK's trust store to the path in its first argument, and imports every certificate in the
// files that follow. It splits each file, because keytool imports only the first certificate of a file.
const trustStoreScript = `set -eu
store=$1; shift
keytool() { "${JAVA_HOME:+$JAVA_HOME/bin/}keytool" -J-Xmx64m -noprompt "$@"; }
home=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
rm -f "$store"
keytool -importkeystore -srckeystore "$home/lib/security/cacerts" -srcstorepass changeit \
  -destkeystore "$store" -deststoretype pkcs12 -deststorepass changeit >/dev/null 2>&1
count=0
for file; do
  pem=
  while IFS= read -r line || [ -n "$line" ]; do
    pem+=$line$'\n'
    [[ $line == *"END CERTIFICATE"* ]] || continue
    count=$((count + 1))
    keytool -importcert -alias "added-$count" -keystore "$store" -storepass changeit <<<"$pem"
    pem=
  done <"$file"
done
[ "$count" -gt 0 ] || { echo "no certificate in $*" >&2; exit 1; }`

// usesSecretOperator reports whether Stackable's secret operator provides the class's files, instead of a Secret.
func (c *secretClass) usesSecretOperator() bool { return c.secretName == "" }

func (c *secretClass) mountPath() string { return secretsDir + "/" + c.name }

// addSecretClasses gives the pod the credentials and the CA certificates of its S3 connections. The credentials are
// never copied out of their Secret into another object.
func (p *podBuilder) addSecretClasses(classes []*secretClass) {
	lifetime := p.secretLifetime(classes)
	var caMounts []corev1.VolumeMount
	for _, class := range classes {
		mount := p.mount(class.volume(lifetime), class.mountPath())
		if class.hasCACertificate {
			caMounts = append(caMounts, mount)
		}
		if class.hasCredentials {
			p.addCredentialEnv(class, accessKeyEnvSuffix, "accessKey")
			p.addCredentialEnv(class, secretKeyEnvSuffix, "secretKey")
		}
	}

	if len(caMounts) > 0 {
		p.addTrustStore(caMounts)
	}
}

// addCredentialEnv puts one key of a SecretClass in an environment variable of the Spark container.
func (p *podBuilder) addCredentialEnv(class *secretClass, envSuffix, key string) {
	name := class.envPrefix + envSuffix
	if class.usesSecretOperator() {
		// There is no Secret to refer to, so spark-env.sh reads the mounted file.
		p.envScript = append(p.envScript, fmt.Sprintf(`export %s="$(cat %s/%s)"`, name, class.mountPath(), key))
		return
	}

	p.container.Env = append(p.container.Env, corev1.EnvVar{
		Name: name,
		ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: class.secretName},
			Key:                  key,
		}},
	})
}

// addTrustStore adds an init container that builds a trust store with the ca.crt in each mount, and makes the JVM use
// that trust store.
func (p *podBuilder) addTrustStore(caMounts []corev1.VolumeMount) {
	// The kubelet reads $$ in a command as $.
	command := []string{"bash", "-c", strings.ReplaceAll(trustStoreScript, "$", "$$"), "tls", trustStoreFile}
	for _, mount := range caMounts {
		command = append(command, mount.MountPath+"/ca.crt")
	}
	trustStoreMount := p.mount(emptyDirVolume(trustStoreVolume), trustStoreDir)
	p.addInitContainer("tls", p.container.Image, command, append(caMounts, trustStoreMount)...)

	p.jvmOptions = append(p.jvmOptions,
		"-Djavax.net.ssl.trustStore="+trustStoreFile,
		"-Djavax.net.ssl.trustStorePassword=changeit",
		"-Djavax.net.ssl.trustStoreType=pkcs12")
}

// secretLifetime validates the role's requestedSecretLifetime, and returns it or the default.
func (p *podBuilder) secretLifetime(classes []*secretClass) string {
	field := p.field + ".config.requestedSecretLifetime"
	lifetime := p.config.RequestedSecretLifetime
	if lifetime == "" {
		return defaultSecretLifetime
	}

	// The syntax is that of a retention time, but without "never" and without a bare 0.
	_, err := timers.ParseRetention(lifetime)
	if err != nil || lifetime == "never" || strings.Trim(lifetime, "0") == "" {
		p.findings.AddError(field, fmt.Sprintf("%.40q is not a duration", lifetime),
			"write whole numbers of d, h, m, s and ms in that order, such as 1d")
	}
	if !slices.ContainsFunc(classes, (*secretClass).usesSecretOperator) {
		p.findings.AddWarning(field, "this applies only to certificates that Stackable's secret operator issues",
			"remove it")
	}
	return lifetime
}

// volume returns the volume with the class's files: a Secret, or an ephemeral volume that the secret operator fills.
func (c *secretClass) volume(lifetime string) corev1.Volume {
	volume := corev1.Volume{Name: volumes.VolumeName(c.name, "")}
	generatedNames := []string{configVolume, trustStoreVolume, jobsVolume, requirementsVolume, logVolume}
	if slices.Contains(generatedNames, c.name) {
		volume.Name += "-class"
	}
	if !c.usesSecretOperator() {
		volume.Secret = &corev1.SecretVolumeSource{SecretName: c.secretName}
		return volume
	}

	annotations := map[string]string{
		v1alpha1.LabelSecretClass:                              c.name,
		"secrets.stackable.tech/backend.autotls.cert.lifetime": lifetime,
	}
	if scope := formatScope(c.scope); scope != "" {
		annotations["secrets.stackable.tech/scope"] = scope
	}
	volume.Ephemeral = &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{
		ObjectMeta: metav1.ObjectMeta{Annotations: annotations},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: new(secretClassKind.Group),
			AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources: corev1.VolumeResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1")},
			},
		},
	}}
	return volume
}

// formatScope returns a scope as the value of the secret operator's annotation.
func formatScope(scope *v1alpha1.SecretScope) string {
	if scope == nil {
		return ""
	}

	var parts []string
	if scope.Node {
		parts = append(parts, "node")
	}
	if scope.Pod {
		parts = append(parts, "pod")
	}
	for _, service := range scope.Services {
		parts = append(parts, "service="+service)
	}
	for _, volume := range scope.ListenerVolumes {
		parts = append(parts, "listener-volume="+volume)
	}
	return strings.Join(parts, ",")
}
