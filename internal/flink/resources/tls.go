package resources

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/restapi"
)

const (
	keyRESTTLS = "security.ssl.rest.enabled"
	// keyTLS is the older option, which turns TLS on for all of Flink's connections.
	keyTLS = "security.ssl.enabled"
)

// UsesRESTTLS reports whether a cluster serves its REST API over TLS, and returns the field that says so.
func UsesRESTTLS(read flinkconfig.Reader) (usesTLS bool, field string) {
	usesTLS = read.Bool(keyRESTTLS, read.Bool(keyTLS, false))
	return usesTLS, cmp.Or(read.Config[keyRESTTLS].Field, read.Config[keyTLS].Field)
}

// addKeyStores sets the key stores that the operator needs to connect to the JobManager.
func (b *builder) addKeyStores(endpoint *restapi.Endpoint, jobManagerPod *flinkPod) {
	if usesTLS, _ := UsesRESTTLS(b.read); !usesTLS {
		return
	}
	endpoint.TrustStore = b.findKeyStore("truststore", jobManagerPod)
	if b.read.Bool("security.ssl.rest.authentication-enabled", false) {
		endpoint.ClientKeyStore = b.findKeyStore("keystore", jobManagerPod)
	}
}

// tlsOption returns the TLS option for the REST API, or else the general option of the same name.
func (b *builder) tlsOption(name string) flinkconfig.Value {
	if key := "security.ssl.rest." + name; b.config.Has(key) {
		return b.config[key]
	}
	return b.config["security.ssl."+name]
}

// findKeyStore follows the path in the option "truststore" or "keystore" to the Secret that is mounted there.
func (b *builder) findKeyStore(name string, pod *flinkPod) *restapi.KeyStore {
	store := &restapi.KeyStore{
		Password:    b.tlsOption(name + "-password").Text,
		KeyPassword: b.tlsOption("key-password").Text,
	}
	secretVolumes := map[string]*corev1.SecretVolumeSource{}
	for _, volume := range pod.spec.Volumes {
		secretVolumes[volume.Name] = volume.Secret
	}

	file := path.Clean(b.tlsOption(name).Text)
	for _, mount := range pod.container.VolumeMounts {
		relativePath, isInMount := strings.CutPrefix(file+"/", path.Clean(mount.MountPath)+"/")
		if secret := secretVolumes[mount.Name]; isInMount && secret != nil {
			store.Secret = secret.SecretName
			store.Key = secretKeyAt(secret, path.Join(mount.SubPath, relativePath))
		}
	}
	if store.Secret == "" {
		b.findings.AddError(cmp.Or(b.tlsOption(name).Field, fieldFlinkConfiguration),
			"Stoker needs the "+name+" to talk to the JobManager, and finds it in no Secret",
			"set security.ssl.rest."+name+" to a file of a Secret that is mounted by kubernetes.secrets or the pod template")
	}
	return store
}

// secretKeyAt returns the key of the Secret that a volume projects to a file.
func secretKeyAt(volume *corev1.SecretVolumeSource, file string) string {
	for _, item := range volume.Items {
		if path.Clean(item.Path) == file {
			return item.Key
		}
	}
	return file
}
