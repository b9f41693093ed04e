package flink

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/spark"
)

// podOf applies to a role's template the options that Flink's client would, in its order.
func (b *builder) podOf(r role, files map[string]string, ports ...port) *draft {
	d := b.draftOf(r)
	d.meta.Labels = merged(d.meta.Labels, b.labelsOf(r))
	d.meta.Annotations = merged(d.meta.Annotations, b.mapping(r.kubernetesKey("annotations")))
	spark.CheckMetadata(b.findings, r.field(), d.meta.Labels, d.meta.Annotations)
	b.addPlacement(r, d)

	container := &d.container
	container.Image = b.imageOf(container)
	container.ImagePullPolicy = cmp.Or(corev1.PullPolicy(b.conf.get(keyPullPolicy)), container.ImagePullPolicy, corev1.PullIfNotPresent)
	container.Command = []string{cmp.Or(b.conf.get("kubernetes.entry.path"), "/docker-entrypoint.sh")}
	b.setSize(r, container)
	for _, p := range ports {
		// A template may declare one of Flink's ports itself, and a name can stand only once.
		if !d.spec.HostNetwork && !slices.ContainsFunc(container.Ports, func(c corev1.ContainerPort) bool { return c.Name == p.name }) {
			container.Ports = append(container.Ports, corev1.ContainerPort{Name: p.name, ContainerPort: b.port(p)})
		}
	}
	b.addEnv(r, d)
	b.addMounts(d, files)
	return d
}

func (b *builder) imageOf(container *corev1.Container) string {
	image := cmp.Or(b.conf.get(keyImage), container.Image)
	if image == "" {
		b.findings.Refuse("spec.image", "no image is named", "set it, as in flink:1.20")
	}
	return image
}

func (b *builder) addPlacement(r role, d *draft) {
	pod := &d.spec
	pod.ServiceAccountName = cmp.Or(b.conf.get(r.kubernetesKey("service-account")), b.conf.get(keyAccount), pod.ServiceAccountName, pod.DeprecatedServiceAccount)
	pod.DeprecatedServiceAccount = pod.ServiceAccountName
	b.withholdToken(r, d)
	wanted := pod.HostNetwork
	if pod.HostNetwork = b.flag(keyHostNetwork, false); pod.HostNetwork {
		pod.DNSPolicy = cmp.Or(pod.DNSPolicy, corev1.DNSClusterFirstWithHostNet)
	} else if wanted {
		b.findings.Warn(r.field()+".podTemplate.spec.hostNetwork", "Flink overwrites this", "set "+keyHostNetwork+" to true")
	}
	for _, name := range b.list("kubernetes.container.image.pull-secrets") {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	pod.NodeSelector = merged(pod.NodeSelector, b.mapping(r.kubernetesKey("node-selector")))

	key := r.kubernetesKey("tolerations")
	for _, item := range b.list(key) {
		fields := b.pairs(key, item)
		toleration := corev1.Toleration{
			Key: fields["key"], Operator: corev1.TolerationOperator(fields["operator"]), Value: fields["value"], Effect: corev1.TaintEffect(fields["effect"]),
		}
		if text, limited := fields["tolerationSeconds"]; limited {
			seconds, err := strconv.ParseInt(text, 10, 64)
			if toleration.TolerationSeconds = &seconds; err != nil {
				b.findings.Refuse(b.conf[key].field, quoted(text)+" is not a number of seconds", "write it like tolerationSeconds:300")
			}
		}
		pod.Tolerations = append(pod.Tolerations, toleration)
	}
}

const podAddress = "_POD_IP_ADDRESS"

func (b *builder) addEnv(r role, d *draft) {
	variables := b.under(map[role]string{jobManager: "containerized.master.env.", taskManager: "containerized.taskmanager.env."}[r])
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		d.setEnv(corev1.EnvVar{Name: name, Value: variables[name]})
	}
	if r == jobManager {
		d.setEnv(corev1.EnvVar{Name: podAddress, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "status.podIP"}}})
	}
	if folder := b.conf.get("kubernetes.flink.log.dir"); folder != "" {
		d.setEnv(corev1.EnvVar{Name: "FLINK_LOG_DIR", Value: folder})
	}
	const fromSecrets = "kubernetes.env.secretKeyRef"
	for _, item := range b.list(fromSecrets) {
		fields := b.pairs(fromSecrets, item)
		if fields["env"] == "" || fields["secret"] == "" || fields["key"] == "" {
			b.findings.Refuse(b.conf[fromSecrets].field, "an item lacks its variable, its Secret or its key", "write it like env:PASSWORD,secret:db,key:password")
		}
		selector := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: fields["secret"]}, Key: fields["key"]}
		d.setEnv(corev1.EnvVar{Name: fields["env"], ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}})
	}
}

func (d *draft) setEnv(variable corev1.EnvVar) { d.container.Env = append(d.container.Env, variable) }

func (b *builder) addMounts(d *draft, files map[string]string) {
	secrets := b.mapping("kubernetes.secrets")
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		source := corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}
		d.mount(corev1.Volume{Name: spark.VolumeName(name, "-volume"), VolumeSource: source}, secrets[name])
	}
	if name := b.conf.get("kubernetes.hadoop.conf.config-map.name"); name != "" && b.flag("kubernetes.decorator.hadoop-conf-mount.enabled", true) {
		const folder = "/opt/hadoop/conf"
		d.mount(spark.ConfigMapVolume("hadoop-config-volume", name), folder)
		d.setEnv(corev1.EnvVar{Name: "HADOOP_CONF_DIR", Value: folder})
	}
	d.mountFiles("flink-config-volume", b.confMapName(), files, cmp.Or(b.conf.get("kubernetes.flink.conf.dir"), "/opt/flink/conf"))
}

func (d *draft) mount(volume corev1.Volume, folder string) {
	d.spec.Volumes = append(d.spec.Volumes, volume)
	d.container.VolumeMounts = append(d.container.VolumeMounts, corev1.VolumeMount{Name: volume.Name, MountPath: folder})
}

func (d *draft) mountFiles(name, configMap string, files map[string]string, folder string) {
	volume := spark.ConfigMapVolume(name, configMap)
	for _, file := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		volume.ConfigMap.Items = append(volume.ConfigMap.Items, corev1.KeyToPath{Key: file, Path: file})
	}
	d.mount(volume, folder)
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
