package stackable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

const (
	secretsDir = "/stackable/secrets/"
	trustDir   = "/stackable/truststore"
	trustStore = trustDir + "/truststore.p12"
)

// trustScript adds each certificate of the files that it is given to a copy of the JDK's own store. keytool takes
// only the first of a file.
const trustScript = `set -eu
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

// addSecrets gives the pod the keys and the authorities of its connections. No key is written anywhere but in its Secret.
func (p *pod) addSecrets(classes []*secretClass) {
	var authorities []string
	var mounts []corev1.VolumeMount
	lifetime := p.secretLifetime(classes)
	for _, class := range classes {
		folder := secretsDir + class.name
		mount := p.mount(class.volume(lifetime), folder)
		if class.hasCA {
			authorities, mounts = append(authorities, folder+"/ca.crt"), append(mounts, mount)
		}
		for _, key := range [][2]string{{"ACCESS_KEY", "accessKey"}, {"SECRET_KEY", "secretKey"}} {
			switch variable := class.stem + key[0]; {
			case !class.hasKeys:
			case class.secret == "":
				p.script = append(p.script, fmt.Sprintf(`export %s="$(cat %s/%s)"`, variable, folder, key[1]))
			default:
				from := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: class.secret}, Key: key[1]}
				p.container.Env = append(p.container.Env, corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: from}})
			}
		}
	}
	if len(authorities) > 0 {
		p.addInit("tls", p.container.Image, append([]string{"bash", "-c", strings.ReplaceAll(trustScript, "$", "$$"), "tls", trustStore}, authorities...),
			append(mounts, p.mount(scratch(trustVolume), trustDir))...)
		p.options = append(p.options,
			"-Djavax.net.ssl.trustStore="+trustStore, "-Djavax.net.ssl.trustStorePassword=changeit", "-Djavax.net.ssl.trustStoreType=pkcs12")
	}
}

func (p *pod) secretLifetime(classes []*secretClass) string {
	field, lifetime := p.field+".config.requestedSecretLifetime", p.config.RequestedSecretLifetime
	if _, err := lifecycle.ParseRetention(lifetime); lifetime != "" && (err != nil || lifetime == "never" || strings.Trim(lifetime, "0") == "") {
		p.findings.Refuse(field, fmt.Sprintf("%.40q is not a duration", lifetime), "write whole numbers of d, h, m, s and ms in that order, such as 1d")
	}
	isIssued := false
	for _, class := range classes {
		isIssued = isIssued || class.secret == ""
	}
	if lifetime != "" && !isIssued {
		p.findings.Warn(field, "this counts only for what Stackable's secret operator issues to the pod", "remove it")
	}
	return cmp.Or(lifetime, "1d")
}

func (c *secretClass) volume(lifetime string) corev1.Volume {
	volume := corev1.Volume{Name: spark.VolumeName(c.name, "")}
	if slices.Contains([]string{configVolume, trustVolume, jobsVolume, requirementsVolume}, c.name) {
		volume.Name += "-class"
	}
	if c.secret != "" {
		volume.Secret = &corev1.SecretVolumeSource{SecretName: c.secret}
		return volume
	}
	annotations := map[string]string{v1alpha1.LabelSecretClass: c.name, "secrets.stackable.tech/backend.autotls.cert.lifetime": lifetime}
	if scope := scopeText(c.scope); scope != "" {
		annotations["secrets.stackable.tech/scope"] = scope
	}
	volume.Ephemeral = &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{
		ObjectMeta: metav1.ObjectMeta{Annotations: annotations},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: new(classKind.Group), AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1")}},
		},
	}}
	return volume
}

func scopeText(scope *v1alpha1.SecretScope) string {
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
