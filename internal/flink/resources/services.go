package resources

import (
	"errors"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kube/objectmeta"
)

// port is one of Flink's ports, and the option that sets its number.
type port struct {
	name, key     string
	defaultNumber int32
}

// The default number of the JobManager's RPC port, and the option that changes the number.
const (
	DefaultRPCPort = 6123
	KeyRPCPort     = "jobmanager.rpc.port"
)

var (
	restPort        = port{"rest", "rest.port", 8081}
	rpcPort         = port{"jobmanager-rpc", KeyRPCPort, DefaultRPCPort}
	blobPort        = port{"blobserver", "blob.server.port", 6124}
	taskManagerPort = port{"taskmanager-rpc", "taskmanager.rpc.port", 6122}
)

func (p port) number(read flinkconfig.Reader) int32 {
	number := read.PositiveInt(p.key, p.defaultNumber)
	if len(validation.IsValidPortNum(int(number))) > 0 {
		read.ReportInvalid(p.key, "a port", "write one from 1 to 65535")
	}
	return number
}

func (b *builder) port(p port) int32 { return p.number(b.read) }

// RESTServicePort returns the port of the REST Service of a cluster with the given configuration.
func RESTServicePort(config flinkconfig.Config) int32 { return restPort.number(config.SilentReader()) }

// restBindPort is the port on which the JobManager listens. It may differ from the port of the REST Service.
func (b *builder) restBindPort() port {
	return port{name: restPort.name, key: "rest.bind-port", defaultNumber: b.port(restPort)}
}

// hasInternalService reports whether TaskManagers find the JobManager through a Service. In native mode with HA they
// ask the HA services for the leader.
func (b *builder) hasInternalService() bool { return b.isStandalone() || !b.config.HasHA() }

func (b *builder) services() []*corev1.Service {
	var services []*corev1.Service
	if b.hasInternalService() {
		internal := b.service(b.owner.Name, "kubernetes.internal-service.",
			b.servicePort(rpcPort, rpcPort), b.servicePort(blobPort, blobPort))
		internal.Spec.ClusterIP = corev1.ClusterIPNone
		services = append(services, internal)
	}
	return append(services, b.restService())
}

func (b *builder) restService() *corev1.Service {
	service := b.service(RESTServiceName(b.owner.Name), "kubernetes.rest-service.",
		b.servicePort(restPort, b.restBindPort()))

	exposedType := b.config.Get(flinkconfig.KeyRESTServiceType)
	switch {
	case strings.EqualFold(exposedType, string(corev1.ServiceTypeClusterIP)):
		service.Spec.Type = corev1.ServiceTypeClusterIP
	case strings.EqualFold(exposedType, "Headless_ClusterIP"):
		service.Spec.Type = corev1.ServiceTypeClusterIP
		service.Spec.ClusterIP = corev1.ClusterIPNone
	case strings.EqualFold(exposedType, string(corev1.ServiceTypeNodePort)):
		service.Spec.Type = corev1.ServiceTypeNodePort
	case strings.EqualFold(exposedType, string(corev1.ServiceTypeLoadBalancer)):
		service.Spec.Type = corev1.ServiceTypeLoadBalancer
	default:
		b.read.ReportInvalid(flinkconfig.KeyRESTServiceType, "a type of Service",
			"write ClusterIP, Headless_ClusterIP, NodePort or LoadBalancer")
	}
	return service
}

// service returns a Service for the JobManagers. Its labels and annotations are in the options under keyPrefix.
func (b *builder) service(name, keyPrefix string, ports ...corev1.ServicePort) *corev1.Service {
	meta := metav1.ObjectMeta{
		Namespace:   b.owner.Namespace,
		Name:        name,
		Labels:      mergeMaps(b.read.Map(keyPrefix+"labels"), b.clusterLabels()),
		Annotations: b.read.Map(keyPrefix + "annotations"),
	}
	objectmeta.CheckMetadata(b.findings, fieldFlinkConfiguration, meta.Labels, meta.Annotations)
	return &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: meta,
		Spec:       corev1.ServiceSpec{Selector: b.selectorLabels(jobManager), Ports: ports},
	}
}

func (b *builder) servicePort(exposed, target port) corev1.ServicePort {
	return corev1.ServicePort{Name: exposed.name, Port: b.port(exposed), TargetPort: intstr.FromInt32(b.port(target))}
}

// RESTServiceTarget checks that a Service leads to a cluster's JobManagers, and returns where to send requests for it.
// A headless Service has no address, and is reached at podAddress. The error completes a sentence that begins with
// "the Service".
func RESTServiceTarget(service *corev1.Service, cluster, podAddress string) (restapi.ServiceTarget, error) {
	spec := &service.Spec
	index := slices.IndexFunc(spec.Ports, func(p corev1.ServicePort) bool {
		return p.Name == restPort.name || len(spec.Ports) == 1
	})
	switch {
	case spec.Type == corev1.ServiceTypeExternalName:
		return restapi.ServiceTarget{}, errors.New("is of the type ExternalName")
	case spec.Selector["app"] != cluster || spec.Selector["component"] != string(jobManager):
		return restapi.ServiceTarget{}, errors.New("does not select the cluster's JobManagers")
	case index < 0:
		return restapi.ServiceTarget{}, errors.New("has no port named " + restPort.name)
	}

	target := restapi.ServiceTarget{
		Name:    service.Name + "." + service.Namespace + ".svc",
		Address: spec.ClusterIP,
		Port:    spec.Ports[index].Port,
	}
	if spec.ClusterIP == corev1.ClusterIPNone {
		// Nothing translates the port of a headless Service.
		target.Address = podAddress
		target.Port = spec.Ports[index].TargetPort.IntVal
	}
	if _, err := netip.ParseAddr(target.Address); err != nil || target.Port == 0 {
		return restapi.ServiceTarget{}, errors.New("has no address or no numbered port")
	}
	return target, nil
}
