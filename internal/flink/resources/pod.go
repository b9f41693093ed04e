package resources

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/volumes"
)

const (
	// envPodIP is the variable that holds the IP address of a JobManager's pod.
	envPodIP = "_POD_IP_ADDRESS"

	hadoopConfigVolume = "hadoop-config-volume"
)

// basePod returns what the pods of JobManagers and TaskManagers have in common. It applies Flink's options to the
// component's template, in the same order as Flink's client.
func (b *builder) basePod(c component, configFiles map[string]string, ports ...port) *flinkPod {
	pod := b.podFromTemplates(c)
	pod.meta.Labels = mergeMaps(pod.meta.Labels, b.componentLabels(c))
	pod.meta.Annotations = mergeMaps(pod.meta.Annotations, b.componentAnnotations(c))
	objectmeta.CheckMetadata(b.findings, c.field(), pod.meta.Labels, pod.meta.Annotations)

	b.setServiceAccount(c, pod)
	b.setHostNetwork(c, &pod.spec)
	for _, name := range b.read.List("kubernetes.container.image.pull-secrets") {
		pod.spec.ImagePullSecrets = append(pod.spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	pod.spec.NodeSelector = mergeMaps(pod.spec.NodeSelector, b.read.Map(c.kubernetesKey("node-selector")))
	pod.spec.Tolerations = append(pod.spec.Tolerations, b.tolerations(c)...)

	b.setImage(&pod.container)
	pod.container.Command = []string{cmp.Or(b.config.Get("kubernetes.entry.path"), "/docker-entrypoint.sh")}
	b.setCPUAndMemory(c, &pod.container)
	if !pod.spec.HostNetwork {
		b.addPorts(&pod.container, ports)
	}
	b.addEnv(c, pod)
	b.addMounts(pod, configFiles)
	return pod
}

func (b *builder) setServiceAccount(c component, pod *flinkPod) {
	name := cmp.Or(
		b.config.Get(c.serviceAccountKey()),
		b.config.Get(flinkconfig.KeyServiceAccount),
		pod.spec.ServiceAccountName,
		pod.spec.DeprecatedServiceAccount,
	)
	pod.spec.ServiceAccountName = name
	pod.spec.DeprecatedServiceAccount = name
	b.disableUnusedToken(c, pod)
}

// setHostNetwork overwrites the template's hostNetwork with Flink's option, as Flink does.
func (b *builder) setHostNetwork(c component, spec *corev1.PodSpec) {
	usesHostNetwork := b.usesHostNetwork()
	if spec.HostNetwork && !usesHostNetwork {
		b.findings.AddWarning(c.field()+".podTemplate.spec.hostNetwork", "Flink overwrites this",
			"set "+flinkconfig.KeyHostNetwork+" to true")
	}
	spec.HostNetwork = usesHostNetwork
	if usesHostNetwork && spec.DNSPolicy == "" {
		spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
}

func (b *builder) tolerations(c component) []corev1.Toleration {
	key := c.kubernetesKey("tolerations")
	var tolerations []corev1.Toleration
	for _, item := range b.read.List(key) {
		fields := b.read.ParseMap(key, item)
		toleration := corev1.Toleration{
			Key:      fields["key"],
			Operator: corev1.TolerationOperator(fields["operator"]),
			Value:    fields["value"],
			Effect:   corev1.TaintEffect(fields["effect"]),
		}
		if text, isSet := fields["tolerationSeconds"]; isSet {
			seconds, err := strconv.ParseInt(text, 10, 64)
			if err != nil {
				b.findings.AddError(b.config[key].Field, flinkconfig.Quote(text)+" is not a number of seconds",
					"write it like tolerationSeconds:300")
			}
			toleration.TolerationSeconds = &seconds
		}
		tolerations = append(tolerations, toleration)
	}
	return tolerations
}

func (b *builder) setImage(container *corev1.Container) {
	container.Image = cmp.Or(b.config.Get(flinkconfig.KeyImage), container.Image)
	if container.Image == "" {
		container.Image = "flink:" + b.version.String()
		b.findings.AddWarning("spec.image",
			"no image is named, so the official "+container.Image+" is pulled from Docker Hub",
			"set it, to choose the registry and the release")
	}
	configuredPolicy := corev1.PullPolicy(b.config.Get(flinkconfig.KeyImagePullPolicy))
	container.ImagePullPolicy = cmp.Or(configuredPolicy, container.ImagePullPolicy, corev1.PullIfNotPresent)
}

// addPorts declares those of Flink's ports that the template does not, since a port's name must be unique.
func (b *builder) addPorts(container *corev1.Container, ports []port) {
	for _, p := range ports {
		hasSameName := func(declared corev1.ContainerPort) bool { return declared.Name == p.name }
		if !slices.ContainsFunc(container.Ports, hasSameName) {
			container.Ports = append(container.Ports, corev1.ContainerPort{Name: p.name, ContainerPort: b.port(p)})
		}
	}
}

func (b *builder) addEnv(c component, pod *flinkPod) {
	variables := b.config.WithPrefix(c.envPrefix())
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		pod.addEnv(corev1.EnvVar{Name: name, Value: variables[name]})
	}
	if c == jobManager {
		podIP := &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "status.podIP"}
		pod.addEnv(corev1.EnvVar{Name: envPodIP, ValueFrom: &corev1.EnvVarSource{FieldRef: podIP}})
	}
	if logDir := b.config.Get("kubernetes.flink.log.dir"); logDir != "" {
		pod.addEnv(corev1.EnvVar{Name: "FLINK_LOG_DIR", Value: logDir})
	}

	const keySecretEnv = "kubernetes.env.secretKeyRef"
	for _, item := range b.read.List(keySecretEnv) {
		fields := b.read.ParseMap(keySecretEnv, item)
		if fields["env"] == "" || fields["secret"] == "" || fields["key"] == "" {
			b.findings.AddError(b.config[keySecretEnv].Field, "an item lacks its variable, its Secret or its key",
				"write it like env:PASSWORD,secret:db,key:password")
		}
		selector := &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: fields["secret"]},
			Key:                  fields["key"],
		}
		pod.addEnv(corev1.EnvVar{Name: fields["env"], ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}})
	}
}

// addMounts mounts the configured Secrets, Hadoop's configuration, and Flink's own configuration files.
func (b *builder) addMounts(pod *flinkPod, configFiles map[string]string) {
	directoryBySecret := b.read.Map("kubernetes.secrets")
	for _, name := range slices.Sorted(maps.Keys(directoryBySecret)) {
		source := corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}
		pod.mount(corev1.Volume{Name: volumes.VolumeName(name, "-volume"), VolumeSource: source}, directoryBySecret[name])
	}

	hadoopConfigMap := b.config.Get("kubernetes.hadoop.conf.config-map.name")
	if hadoopConfigMap != "" && b.read.Bool("kubernetes.decorator.hadoop-conf-mount.enabled", true) {
		const hadoopConfDir = "/opt/hadoop/conf"
		pod.mount(volumes.ConfigMapVolume(hadoopConfigVolume, hadoopConfigMap), hadoopConfDir)
		pod.addEnv(corev1.EnvVar{Name: "HADOOP_CONF_DIR", Value: hadoopConfDir})
	}

	confDir := cmp.Or(b.config.Get("kubernetes.flink.conf.dir"), "/opt/flink/conf")
	pod.mountConfigMap("flink-config-volume", ConfigMapName(b.owner.Name), configFiles, confDir)
}
