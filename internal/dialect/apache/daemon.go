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
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/spark"
)

const (
	labelVersion = "spark-version"
	masterPort   = 7077
	workDir      = "/opt/spark/work"
)

// daemon is the master of a cluster, or its workers.
type daemon struct {
	*cluster
	role, field string
	given       *apachev1.DaemonSpec
	replicas    int32
	// ports starts with the UI's.
	ports   []corev1.ContainerPort
	command []string
}

func (c *cluster) port(name, key string, usual int32) corev1.ContainerPort {
	return corev1.ContainerPort{Name: name, ContainerPort: c.conf.Port(key, usual, c.findings)}
}

func (c *cluster) master() *daemon {
	return &daemon{
		cluster: c, role: "master", field: "spec.masterSpec", given: &c.spec.MasterSpec, replicas: 1,
		ports: []corev1.ContainerPort{
			c.port("web", "spark.master.ui.port", 8080), {Name: "spark", ContainerPort: masterPort}, c.port("rest", "spark.master.rest.port", 6066),
		},
		command: []string{"org.apache.spark.deploy.master.Master"},
	}
}

func (c *cluster) worker() *daemon {
	counts := c.spec.ClusterTolerations.InstanceConfig
	// An autoscaler adds no worker while there are none.
	if counts.MinWorkers < counts.MaxWorkers {
		counts.InitWorkers = max(counts.InitWorkers, counts.MinWorkers, 1)
	}
	return &daemon{
		cluster: c, role: "worker", field: "spec.workerSpec", given: &c.spec.WorkerSpec.DaemonSpec, replicas: counts.InitWorkers,
		ports:   []corev1.ContainerPort{c.port("web", "spark.worker.ui.port", 8081)},
		command: []string{"org.apache.spark.deploy.worker.Worker", fmt.Sprintf("spark://%s-master-svc:%d", c.object.Name, masterPort)},
	}
}

func (d *daemon) name() string { return d.object.Name + "-" + d.role }

// selector has the cluster's name, so that two in a namespace stay apart.
func (d *daemon) selector() map[string]string {
	return map[string]string{apachev1.LabelClusterName: d.object.Name, spark.LabelRole: d.role}
}

func (d *daemon) objects() []spark.Object { return []spark.Object{d.service(), d.statefulSet()} }

func (d *daemon) metaOver(raw *runtime.RawExtension, field, suffix string) metav1.ObjectMeta {
	given, meta := dialect.DecodeMetadata(raw, d.field+field, d.findings), d.meta("-"+d.role+suffix)
	if given.Name != "" && given.Name != meta.Name {
		d.findings.Warn(d.field+field+".name", "this is ignored: the name is "+meta.Name, "remove it")
	}
	meta.Labels, meta.Annotations = fleet.Merged(given.Labels, meta.Labels, d.selector()), given.Annotations
	return meta
}

func (d *daemon) service() *corev1.Service {
	spec := dialect.DecodeField[corev1.ServiceSpec](d.given.ServiceSpec, d.field+".serviceSpec", d.findings)
	dialect.CheckService(&spec, d.field+".serviceSpec", d.findings)
	if spec.Type != "" && spec.Type != corev1.ServiceTypeClusterIP {
		d.findings.Refuse(d.field+".serviceSpec.type", fmt.Sprintf("the Service is headless, and so cannot be a %.40s", spec.Type),
			"expose it by a Service of your own")
	}
	// Workers look for the master as it starts, and a JVM remembers a name that it could not resolve.
	spec.ClusterIP, spec.ClusterIPs, spec.PublishNotReadyAddresses, spec.Selector = corev1.ClusterIPNone, nil, true, fleet.Merged(spec.Selector, d.selector())
	for _, port := range d.ports {
		if !slices.ContainsFunc(spec.Ports, func(p corev1.ServicePort) bool { return p.Name == port.Name || p.Port == port.ContainerPort }) {
			spec.Ports = append(spec.Ports, corev1.ServicePort{Name: port.Name, Port: port.ContainerPort, TargetPort: intstr.FromString(port.Name)})
		}
	}
	return &corev1.Service{TypeMeta: typeOf(serviceKind), ObjectMeta: d.metaOver(d.given.ServiceMetadata, ".serviceMetadata", "-svc"), Spec: spec}
}

func (d *daemon) statefulSet() *appsv1.StatefulSet {
	field := d.field + ".statefulSetSpec"
	spec := dialect.DecodeField[appsv1.StatefulSetSpec](d.given.StatefulSetSpec, field, d.findings)
	if spec.Replicas != nil || spec.Selector != nil || spec.ServiceName != "" || spec.PodManagementPolicy == appsv1.OrderedReadyPodManagement {
		d.findings.Warn(field, "replicas, selector, serviceName and podManagementPolicy are ignored, since they follow from the cluster", "remove them")
	}
	spec.Replicas, spec.Selector = &d.replicas, &metav1.LabelSelector{MatchLabels: d.selector()}
	spec.ServiceName, spec.PodManagementPolicy = d.name()+"-svc", appsv1.ParallelPodManagement

	template, pod := &spec.Template, &spec.Template.Spec
	spark.CheckMetadata(d.findings, field+".template.metadata", template.Labels, template.Annotations)
	template.Labels = fleet.Merged(template.Labels, d.selector(), map[string]string{labelVersion: d.spec.RuntimeVersions.SparkVersion})
	pod.SchedulerName = cmp.Or(d.conf.Get(spark.KeyScheduler), pod.SchedulerName)
	pod.TerminationGracePeriodSeconds = cmp.Or(pod.TerminationGracePeriodSeconds, new(int64(0)))
	at := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == d.role })
	if at < 0 {
		pod.Containers, at = slices.Insert(pod.Containers, 0, corev1.Container{Name: d.role}), 0
	}
	d.fill(&pod.Containers[at])
	if d.role == "worker" {
		addWorkDir(pod, &pod.Containers[at])
	}
	withholdEscalation(pod)
	return &appsv1.StatefulSet{
		TypeMeta:   typeOf(appsv1.SchemeGroupVersion.WithKind("StatefulSet")),
		ObjectMeta: d.metaOver(d.given.StatefulSetMetadata, ".statefulSetMetadata", ""), Spec: spec,
	}
}

func (d *daemon) fill(container *corev1.Container) {
	container.Image = cmp.Or(d.conf.Get(spark.KeyImage), container.Image, "apache/spark:"+d.spec.RuntimeVersions.SparkVersion)
	container.ImagePullPolicy = cmp.Or(container.ImagePullPolicy, corev1.PullPolicy(d.conf.Get(spark.KeyImagePullPolicy)))
	if len(container.Command)+len(container.Args) > 0 {
		d.findings.Warn(d.field+".statefulSetSpec.template", "the command and args of the container "+d.role+" are ignored, since it runs Spark", "remove them")
	}
	fleet.RunClass(container, d.command[0], d.command[1:]...)
	for _, port := range d.ports {
		if !slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.Name }) {
			container.Ports = append(container.Ports, port)
		}
	}
	container.ReadinessProbe = cmp.Or(container.ReadinessProbe, fleet.Listens(d.ports[0].ContainerPort))

	options := corev1.EnvVar{Name: "SPARK_" + strings.ToUpper(d.role) + "_OPTS", Value: systemProperties(d.conf)}
	if at := slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == options.Name }); at >= 0 {
		options.Value = strings.TrimSpace(container.Env[at].Value + " " + options.Value)
		container.Env = slices.Delete(container.Env, at, at+1)
	}
	container.Env = append(container.Env, options)
}

// Spark's launcher splits that variable, and no shell sees it. The kubelet reads $$ as $.
var (
	valueEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", "$$")
	keyEscaper   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", "$$", "'", `\'`, " ", `\ `, "\t", "\\\t", "\n", "\\\n")
)

func systemProperties(conf spark.Conf) string {
	var options []string
	for _, key := range slices.Sorted(maps.Keys(conf)) {
		options = append(options, "-D"+keyEscaper.Replace(key)+`="`+valueEscaper.Replace(conf[key].Value)+`"`)
	}
	return strings.Join(options, " ")
}

// addWorkDir gives executors a place to write that does not depend on who owns the image's folders.
func addWorkDir(pod *corev1.PodSpec, container *corev1.Container) {
	const variable, volume = "SPARK_WORKER_DIR", "spark-work"
	if slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == variable }) {
		return
	}
	container.Env = append(container.Env, corev1.EnvVar{Name: variable, Value: workDir})
	if !slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == workDir }) {
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume, MountPath: workDir})
	}
}
