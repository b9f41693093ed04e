package apache

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/stateful"
)

const (
	roleMaster = "master"
	roleWorker = "worker"

	labelSparkVersion = "spark-version"
	masterPort        = 7077
	workDir           = "/opt/spark/work"
)

// daemon builds the StatefulSet and the headless Service of a cluster's master, or of its workers.
type daemon struct {
	*clusterBuilder
	// role is roleMaster or roleWorker. It is also the name of the container that runs Spark.
	role string
	// daemonSpec is the role's part of the cluster's spec, and field is its path.
	daemonSpec *apachev1.DaemonSpec
	field      string
	replicas   int32
	// ports lists the container's ports. The first is the web UI's, which the readiness probe uses.
	ports     []corev1.ContainerPort
	mainClass string
	args      []string
}

func (b *clusterBuilder) master() *daemon {
	return &daemon{
		clusterBuilder: b,
		role:           roleMaster,
		daemonSpec:     &b.spec.MasterSpec,
		field:          "spec.masterSpec",
		replicas:       1,
		ports: []corev1.ContainerPort{
			{Name: "web", ContainerPort: b.conf.Port("spark.master.ui.port", 8080, b.findings)},
			{Name: "spark", ContainerPort: masterPort},
			{Name: "rest", ContainerPort: b.conf.Port("spark.master.rest.port", 6066, b.findings)},
		},
		mainClass: "org.apache.spark.deploy.master.Master",
	}
}

func (b *clusterBuilder) worker() *daemon {
	counts := b.spec.ClusterTolerations.InstanceConfig
	replicas := counts.InitWorkers
	if counts.MinWorkers < counts.MaxWorkers {
		// A HorizontalPodAutoscaler does not scale up from 0.
		replicas = max(replicas, counts.MinWorkers, 1)
	}

	return &daemon{
		clusterBuilder: b,
		role:           roleWorker,
		daemonSpec:     &b.spec.WorkerSpec.DaemonSpec,
		field:          "spec.workerSpec",
		replicas:       replicas,
		ports: []corev1.ContainerPort{
			{Name: "web", ContainerPort: b.conf.Port("spark.worker.ui.port", 8081, b.findings)},
		},
		mainClass: "org.apache.spark.deploy.worker.Worker",
		args:      []string{fmt.Sprintf("spark://%s-master-svc:%d", b.clusterName, masterPort)},
	}
}

func (d *daemon) statefulSetName() string { return d.clusterName + "-" + d.role }

// templateField returns the path of the role's pod template in the manifest.
func (d *daemon) templateField() string { return d.field + ".statefulSetSpec.template" }

// selector returns the labels that select the role's pods. They include the cluster's name, so that two clusters in one
// namespace do not select each other's pods.
func (d *daemon) selector() map[string]string {
	return map[string]string{apachev1.LabelClusterName: d.clusterName, resources.LabelRole: d.role}
}

// mergeMetadata returns the generated name and labels of an object, with the user's labels and annotations added.
func (d *daemon) mergeMetadata(raw *runtime.RawExtension, field, nameSuffix string) metav1.ObjectMeta {
	requested := decode.Metadata(raw, field, d.findings)
	metadata := d.objectMeta("-" + d.role + nameSuffix)
	if requested.Name != "" && requested.Name != metadata.Name {
		d.findings.AddWarning(field+".name", "this is ignored: the name is "+metadata.Name, "remove it")
	}

	metadata.Labels = objectmeta.MergeMaps(requested.Labels, metadata.Labels, d.selector())
	metadata.Annotations = requested.Annotations
	return metadata
}

func (d *daemon) service() *corev1.Service {
	field := d.field + ".serviceSpec"
	spec := decode.Optional[corev1.ServiceSpec](d.daemonSpec.ServiceSpec, field, d.findings)
	dialect.CheckService(&spec, field, d.findings)
	if spec.Type != "" && spec.Type != corev1.ServiceTypeClusterIP {
		d.findings.AddError(field+".type", fmt.Sprintf("the Service is headless, and so cannot be a %.40s", spec.Type),
			"expose it by a Service of your own")
	}

	spec.ClusterIP = corev1.ClusterIPNone
	spec.ClusterIPs = nil
	spec.Selector = objectmeta.MergeMaps(spec.Selector, d.selector())
	// Workers resolve the master's name while the master is still starting, and a JVM caches a failed lookup.
	spec.PublishNotReadyAddresses = true
	for _, port := range d.ports {
		isListed := slices.ContainsFunc(spec.Ports, func(listed corev1.ServicePort) bool {
			return listed.Name == port.Name || listed.Port == port.ContainerPort
		})
		if !isListed {
			spec.Ports = append(spec.Ports, corev1.ServicePort{
				Name:       port.Name,
				Port:       port.ContainerPort,
				TargetPort: intstr.FromString(port.Name),
			})
		}
	}

	return &corev1.Service{
		TypeMeta:   typeMeta(serviceKind),
		ObjectMeta: d.mergeMetadata(d.daemonSpec.ServiceMetadata, d.field+".serviceMetadata", "-svc"),
		Spec:       spec,
	}
}

func (d *daemon) statefulSet() *appsv1.StatefulSet {
	field := d.field + ".statefulSetSpec"
	spec := decode.Optional[appsv1.StatefulSetSpec](d.daemonSpec.StatefulSetSpec, field, d.findings)
	setsIgnoredField := spec.Replicas != nil || spec.Selector != nil || spec.ServiceName != "" ||
		spec.PodManagementPolicy == appsv1.OrderedReadyPodManagement
	if setsIgnoredField {
		d.findings.AddWarning(field,
			"replicas, selector, serviceName and podManagementPolicy are ignored, since they follow from the cluster",
			"remove them")
	}

	spec.Replicas = &d.replicas
	spec.Selector = &metav1.LabelSelector{MatchLabels: d.selector()}
	spec.ServiceName = d.statefulSetName() + "-svc"
	spec.PodManagementPolicy = appsv1.ParallelPodManagement
	d.completePodTemplate(&spec.Template)

	return &appsv1.StatefulSet{
		TypeMeta:   typeMeta(statefulSetKind),
		ObjectMeta: d.mergeMetadata(d.daemonSpec.StatefulSetMetadata, d.field+".statefulSetMetadata", ""),
		Spec:       spec,
	}
}

// completePodTemplate adds what the role needs to the user's pod template.
func (d *daemon) completePodTemplate(template *corev1.PodTemplateSpec) {
	objectmeta.CheckMetadata(d.findings, d.templateField()+".metadata", template.Labels, template.Annotations)
	template.Labels = objectmeta.MergeMaps(template.Labels, d.selector())
	template.Labels[labelSparkVersion] = d.spec.RuntimeVersions.SparkVersion

	pod := &template.Spec
	pod.SchedulerName = cmp.Or(d.conf.Get(sparkconf.KeyScheduler), pod.SchedulerName)
	if pod.TerminationGracePeriodSeconds == nil {
		pod.TerminationGracePeriodSeconds = new(int64(0))
	}

	index := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == d.role })
	if index < 0 {
		index = 0
		pod.Containers = slices.Insert(pod.Containers, index, corev1.Container{Name: d.role})
	}
	container := &pod.Containers[index]
	d.completeContainer(container)
	if d.role == roleWorker {
		addWorkDir(pod, container)
	}
	disallowPrivilegeEscalation(pod)
}

// completeContainer makes a container run the role's Spark daemon.
func (d *daemon) completeContainer(container *corev1.Container) {
	defaultImage := "apache/spark:" + d.spec.RuntimeVersions.SparkVersion
	container.Image = cmp.Or(d.conf.Get(sparkconf.KeyImage), container.Image, defaultImage)
	if container.ImagePullPolicy == "" {
		container.ImagePullPolicy = corev1.PullPolicy(d.conf.Get(sparkconf.KeyImagePullPolicy))
	}

	if len(container.Command) > 0 || len(container.Args) > 0 {
		d.findings.AddWarning(d.templateField(),
			"the command and args of the container "+d.role+" are ignored, since it runs Spark", "remove them")
	}
	stateful.SetSparkClassCommand(container, d.mainClass, d.args...)

	for _, port := range d.ports {
		if !slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.Name }) {
			container.Ports = append(container.Ports, port)
		}
	}
	if container.ReadinessProbe == nil {
		container.ReadinessProbe = stateful.TCPProbe(d.ports[0].ContainerPort)
	}

	// The daemon gets sparkConf as JVM options, after any options that the user has put in the same variable.
	options := corev1.EnvVar{Name: "SPARK_" + strings.ToUpper(d.role) + "_OPTS", Value: toJVMOptions(d.conf)}
	if i := slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == options.Name }); i >= 0 {
		options.Value = strings.TrimSpace(container.Env[i].Value + " " + options.Value)
		container.Env = slices.Delete(container.Env, i, i+1)
	}
	container.Env = append(container.Env, options)
}

// These escape text for SPARK_MASTER_OPTS and SPARK_WORKER_OPTS. Spark's launcher splits those variables into options,
// and no shell reads them. Each $ is doubled because the kubelet reads $$ as $.
var (
	valueEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", "$$")
	keyEscaper   = strings.NewReplacer(
		`\`, `\\`, `"`, `\"`, "$", "$$", "'", `\'`, " ", `\ `, "\t", "\\\t", "\n", "\\\n",
	)
)

// toJVMOptions formats properties as -Dkey="value", separated by spaces.
func toJVMOptions(conf sparkconf.Conf) string {
	var options []string
	for _, key := range slices.Sorted(maps.Keys(conf)) {
		options = append(options, "-D"+keyEscaper.Replace(key)+`="`+valueEscaper.Replace(conf[key].Value)+`"`)
	}
	return strings.Join(options, " ")
}

// addWorkDir mounts an emptyDir as the worker's directory, unless the user has set SPARK_WORKER_DIR. Executors can then
// write there whichever user owns the image's directories.
func addWorkDir(pod *corev1.PodSpec, container *corev1.Container) {
	const (
		variable   = "SPARK_WORKER_DIR"
		volumeName = "spark-work"
	)
	if slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == variable }) {
		return
	}
	container.Env = append(container.Env, corev1.EnvVar{Name: variable, Value: workDir})

	if slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == workDir }) {
		return
	}
	emptyDir := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: volumeName, VolumeSource: emptyDir})
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volumeName, MountPath: workDir})
}
