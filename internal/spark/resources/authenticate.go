package resources

import (
	"encoding/base64"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const (
	// authSecretFileKey is the key of the Secret that the driver reads as a file.
	authSecretFileKey = "secret"
	// authSecretEnvKey is the key of the Secret that executors get as an environment variable.
	authSecretEnvKey = "encoded"
	authSecretDir    = "/var/run/spark-auth"
)

// AuthSecretData returns the data of Objects.AuthSecret, given random bytes. The secret that Spark uses is the Base64
// encoding of the driver's file.
func AuthSecretData(random []byte) map[string][]byte {
	return map[string][]byte{
		authSecretFileKey: random,
		authSecretEnvKey:  base64.StdEncoding.AppendEncode(nil, random),
	}
}

// buildAuthSecret returns the Secret from which both roles read the secret of spark.authenticate, or nil if the job
// needs none. Spark itself would write the secret into each executor's pod spec, where the driver of any other job in
// the namespace could read it.
func (b *builder) buildAuthSecret() *corev1.Secret {
	hasOwnSecret := slices.ContainsFunc(b.conf.WithPrefix("spark.authenticate.secret"), func(e sparkconf.Entry) bool {
		return e.Name != "BitLength"
	})
	if !b.conf.IsTrue("spark.authenticate") || hasOwnSecret || !b.hasExecutorPods() || !b.job.CanCreateAuthSecret {
		return nil
	}

	b.authSecretName = "spark-auth-" + b.job.Attempt.shortID()
	b.conf.SetValue("spark.authenticate.secret.file", authSecretDir+"/"+authSecretFileKey)
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: b.objectMeta(b.authSecretName),
		Immutable:  new(true),
	}
}

func (b *builder) mountAuthSecret(driver *sparkpod.Builder) {
	if b.authSecretName != "" {
		mount := corev1.VolumeMount{MountPath: authSecretDir, ReadOnly: true}
		driver.Mount(sparkpod.SecretVolume("spark-auth", b.authSecretName), mount)
	}
}

// addAuthSecretEnv gives executors the secret in an environment variable. An executor that has just started does not
// know yet that it runs on Kubernetes, and so does not read the file.
func (b *builder) addAuthSecretEnv(executor *sparkpod.Builder) {
	if b.authSecretName != "" {
		executor.AddEnvVars(sparkpod.EnvFromSecret("_SPARK_AUTH_SECRET", b.authSecretName+":"+authSecretEnvKey))
	}
}
