package resources

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const keyExecutorHadoopConfigMap = "spark.kubernetes.executor.hadoopConfigMapName"

// addHadoopConf mounts the ConfigMap that spark.kubernetes.hadoop.configMapName names.
func (b *builder) addHadoopConf(driver *sparkpod.Builder) {
	const dir = "/opt/hadoop/conf"
	configMap := b.objectNameProperty("spark.kubernetes.hadoop.configMapName", "ConfigMap")
	if configMap == "" {
		return
	}
	driver.Mount(volumes.ConfigMapVolume("hadoop-properties", configMap), corev1.VolumeMount{MountPath: dir})
	driver.AddEnv("HADOOP_CONF_DIR", dir)
	b.conf.SetValue(keyExecutorHadoopConfigMap, configMap)
}

// addKerberos mounts krb5.conf and existing delegation tokens. If the job has a keytab, the driver logs in by itself.
func (b *builder) addKerberos(driver *sparkpod.Builder) {
	if configMap := b.objectNameProperty("spark.kubernetes.kerberos.krb5.configMapName", "ConfigMap"); configMap != "" {
		mount := corev1.VolumeMount{MountPath: "/etc/krb5.conf", SubPath: "krb5.conf"}
		driver.Mount(volumes.ConfigMapVolume("krb5-file", configMap), mount)
	}

	const (
		keyTokenSecret = "spark.kubernetes.kerberos.tokenSecret.name"
		keyTokenItem   = "spark.kubernetes.kerberos.tokenSecret.itemKey"
		tokenDir       = "/mnt/secrets/hadoop-credentials"
	)
	if b.hasPropertyPair(keyTokenSecret, keyTokenItem) {
		volume := sparkpod.SecretVolume("hadoop-secret", b.objectNameProperty(keyTokenSecret, "Secret"))
		driver.Mount(volume, corev1.VolumeMount{MountPath: tokenDir})
		driver.AddEnv("HADOOP_TOKEN_FILE_LOCATION", tokenDir+"/"+b.conf.Get(keyTokenItem))
	}

	b.resolveKeytab(driver)
}

// resolveKeytab checks that the keytab is a file in the driver pod, and gives its path the scheme local://.
func (b *builder) resolveKeytab(driver *sparkpod.Builder) {
	keytabKey := b.conf.FirstSetKey("spark.yarn.keytab", "spark.kerberos.keytab")
	principalKey := b.conf.FirstSetKey("spark.yarn.principal", "spark.kerberos.principal")
	if !b.hasPropertyPair(keytabKey, principalKey) {
		return
	}

	keytab := b.conf.Get(keytabKey)
	isPathInPod := strings.HasPrefix(keytab, "/") && (b.job.SubmitsFromImage || driver.MountContaining(keytab) != nil)
	if isPathInPod {
		b.conf.SetValue(keytabKey, "local://"+keytab)
	} else if !strings.HasPrefix(keytab, "local:") {
		b.findings.AddError(b.conf[keytabKey].Field,
			"the driver mounts no keytab there, and none is read from the operator's disk",
			"mount it from a Secret, or write local:// before a path in the image")
	}

	if b.job.ProxyUser.Value != "" {
		b.findings.AddError(b.job.ProxyUser.Field, "Spark takes a proxy user or a Kerberos principal, not both",
			"remove one of them")
	}
}

// hasPropertyPair reports whether both properties are set. It adds an error if only one is.
func (b *builder) hasPropertyPair(first, second string) bool {
	hasFirst := b.conf.Has(first)
	hasSecond := b.conf.Has(second)
	switch {
	case hasFirst && !hasSecond:
		b.findings.AddError(b.conf[first].Field, "this works only together with "+second, "set both or neither")
	case hasSecond && !hasFirst:
		b.findings.AddError(b.conf[second].Field, "this works only together with "+first, "set both or neither")
	}
	return hasFirst && hasSecond
}
