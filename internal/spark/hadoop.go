package spark

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const keyExecutorHadoopConf = "spark.kubernetes.executor.hadoopConfigMapName"

// addHadoopConf mounts the ConfigMap that spark.kubernetes.hadoop.configMapName names.
func (b *builder) addHadoopConf(d *draft) {
	const folder = "/opt/hadoop/conf"
	name := b.reference("spark.kubernetes.hadoop.configMapName", "ConfigMap")
	if name == "" {
		return
	}
	d.mount(ConfigMapVolume("hadoop-properties", name), corev1.VolumeMount{MountPath: folder})
	d.addEnv("HADOOP_CONF_DIR", folder)
	b.write(keyExecutorHadoopConf, name)
}

// addKerberos mounts krb5.conf and ready-made delegation tokens. The driver logs in with a keytab by itself.
func (b *builder) addKerberos(d *draft) {
	if name := b.reference("spark.kubernetes.kerberos.krb5.configMapName", "ConfigMap"); name != "" {
		d.mount(ConfigMapVolume("krb5-file", name), corev1.VolumeMount{MountPath: "/etc/krb5.conf", SubPath: "krb5.conf"})
	}

	const secretKey, itemKey = "spark.kubernetes.kerberos.tokenSecret.name", "spark.kubernetes.kerberos.tokenSecret.itemKey"
	if b.bothOrNeither(secretKey, itemKey) {
		const folder = "/mnt/secrets/hadoop-credentials"
		d.mount(secretVolume("hadoop-secret", b.reference(secretKey, "Secret")), corev1.VolumeMount{MountPath: folder})
		d.addEnv("HADOOP_TOKEN_FILE_LOCATION", folder+"/"+b.conf.Get(itemKey))
	}

	keytab := b.conf.firstSet("spark.yarn.keytab", "spark.kerberos.keytab")
	if !b.bothOrNeither(keytab, b.conf.firstSet("spark.yarn.principal", "spark.kerberos.principal")) {
		return
	}
	if !strings.HasPrefix(b.conf.Get(keytab), "local:") {
		b.findings.Refuse(b.conf[keytab].Field, "a keytab without local:// would be read from the operator's disk",
			"mount it from a Secret and write local:// before its path")
	}
	if b.job.ProxyUser.Value != "" {
		b.findings.Refuse(b.job.ProxyUser.Field, "Spark takes a proxy user or a Kerberos principal, not both", "remove one of them")
	}
}

// bothOrNeither reports whether both properties are set, and refuses one that stands alone.
func (b *builder) bothOrNeither(first, second string) bool {
	if b.conf.Has(second) {
		first, second = second, first
	}
	if b.conf.Has(first) && !b.conf.Has(second) {
		b.findings.Refuse(b.conf[first].Field, "this works only together with "+second, "set both or neither")
	}
	return b.conf.Has(first) && b.conf.Has(second)
}
