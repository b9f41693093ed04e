package flink

import (
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/spark"
)

// Flink fixes the names and labels in this file: a JobManager finds its Deployment, ConfigMap and Service by them.

func (b *builder) confMapName() string { return "flink-config-" + b.Name }

// TaskManagersOf returns the name of a standalone cluster's Deployment of them.
func TaskManagersOf(cluster string) string { return cluster + "-taskmanager" }

func (b *builder) commonLabels() map[string]string {
	return map[string]string{"app": b.Name, "type": "flink-" + cmp.Or(b.Spec.Mode, v1beta1.ModeNative) + "-kubernetes"}
}

func (b *builder) selectorOf(r role) map[string]string {
	return merged(b.commonLabels(), map[string]string{"component": string(r)})
}

func (b *builder) labelsOf(r role) map[string]string {
	return merged(b.mapping(r.kubernetesKey("labels")), b.selectorOf(r))
}

func (b *builder) configMap(name string, files map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Namespace: b.Namespace, Name: name, Labels: b.commonLabels()},
		Data:       files,
	}
}

func (b *builder) deployment(r role, name string, replicas int32, pod *draft) *appsv1.Deployment {
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Namespace: b.Namespace, Name: name, Labels: b.labelsOf(r), Annotations: b.mapping(r.kubernetesKey("annotations"))},
		Spec:       appsv1.DeploymentSpec{Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: b.selectorOf(r)}, Template: pod.pod()},
	}
}

// port is one of Flink's ports, and the option that moves it.
type port struct {
	name, key string
	fallback  int32
}

var (
	restPort        = port{"rest", "rest.port", 8081}
	rpcPort         = port{"jobmanager-rpc", "jobmanager.rpc.port", 6123}
	blobPort        = port{"blobserver", "blob.server.port", 6124}
	taskManagerPort = port{"taskmanager-rpc", "taskmanager.rpc.port", 6122}
)

// restBindPort is where the JobManager listens, which need not be where its Service does.
func (b *builder) restBindPort() port { return port{restPort.name, "rest.bind-port", b.port(restPort)} }

func (r reader) port(p port) int32 {
	number := r.positive(p.key, p.fallback)
	if len(validation.IsValidPortNum(int(number))) > 0 {
		r.refuseValue(p.key, "a port", "write one from 1 to 65535")
	}
	return number
}

// hasInternalService reports whether TaskManagers find the JobManager by a Service. Under native HA they ask who leads.
func (b *builder) hasInternalService() bool { return b.isStandalone() || !b.hasHA() }

func (b *builder) services() (services []*corev1.Service) {
	add := func(name, prefix string, ports ...corev1.ServicePort) *corev1.Service {
		meta := metav1.ObjectMeta{
			Namespace: b.Namespace, Name: name, Labels: merged(b.mapping(prefix+"labels"), b.commonLabels()), Annotations: b.mapping(prefix + "annotations"),
		}
		spark.CheckMetadata(b.findings, "spec.flinkConfiguration", meta.Labels, meta.Annotations)
		services = append(services, &corev1.Service{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta,
			Spec: corev1.ServiceSpec{Selector: b.selectorOf(jobManager), Ports: ports},
		})
		return services[len(services)-1]
	}
	servicePort := func(p, target port) corev1.ServicePort {
		return corev1.ServicePort{Name: p.name, Port: b.port(p), TargetPort: intstr.FromInt32(b.port(target))}
	}
	if b.hasInternalService() {
		add(b.Name, "kubernetes.internal-service.", servicePort(rpcPort, rpcPort), servicePort(blobPort, blobPort)).Spec.ClusterIP = corev1.ClusterIPNone
	}

	rest := add(RESTService(b.Name), "kubernetes.rest-service.", servicePort(restPort, b.restBindPort()))
	for _, kind := range []corev1.ServiceType{corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer} {
		if strings.EqualFold(b.conf.get(keyServiceType), string(kind)) {
			rest.Spec.Type = kind
		}
	}
	if strings.EqualFold(b.conf.get(keyServiceType), "Headless_ClusterIP") {
		rest.Spec.Type, rest.Spec.ClusterIP = corev1.ServiceTypeClusterIP, corev1.ClusterIPNone
	}
	if rest.Spec.Type == "" {
		b.refuseValue(keyServiceType, "a type of Service", "write ClusterIP, Headless_ClusterIP, NodePort or LoadBalancer")
	}
	return services
}
