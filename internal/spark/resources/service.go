package resources

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// DefaultUIPort is the port of the Spark UI unless spark.ui.port is set.
const DefaultUIPort = 4040

const (
	keyUIPort           = "spark.ui.port"
	keyDriverPort       = "spark.driver.port"
	keyBlockManagerPort = "spark.driver.blockManager.port"
	prefixDriverService = "spark.kubernetes.driver.service."

	defaultDriverPort       = 7078
	defaultBlockManagerPort = 7079
)

// UIPort returns the port of the job's Spark UI. It returns false if the UI is disabled or has no fixed port.
func (j *Job) UIPort() (int32, bool) {
	if j.Conf.Has("spark.ui.enabled") && !j.Conf.IsTrue("spark.ui.enabled") {
		return 0, false
	}
	if !j.Conf.Has(keyUIPort) {
		return DefaultUIPort, true
	}
	port, err := strconv.ParseUint(j.Conf.Get(keyUIPort), 10, 16)
	return int32(port), err == nil && port > 0
}

// resolveDriverPorts validates and returns the driver's ports, and writes the default RPC and block manager ports to
// the properties. A port of 0 is left out, because Spark then chooses one at random.
func (b *builder) resolveDriverPorts() []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	addPort := func(name, key string, fallback int32) int32 {
		number := b.read.Int32(key, fallback, 0, sparkconf.MaxPort)
		if slices.ContainsFunc(ports, func(p corev1.ContainerPort) bool { return p.ContainerPort == number }) {
			conflictingKey := b.conf.FirstSetKey(key, keyUIPort, keyBlockManagerPort, keyDriverPort)
			b.findings.AddError(b.conf[conflictingKey].Field,
				fmt.Sprintf("the driver would use port %d twice", number), "choose another port")
		} else if number != 0 {
			ports = append(ports, tcpPort(name, number))
		}
		return number
	}

	rpcPort := addPort("driver-rpc-port", keyDriverPort, defaultDriverPort)
	b.setDefaultProperty(keyDriverPort, strconv.Itoa(int(rpcPort)))
	blockManagerPort := addPort("blockmanager", keyBlockManagerPort, defaultBlockManagerPort)
	b.setDefaultProperty(keyBlockManagerPort, strconv.Itoa(int(blockManagerPort)))
	addPort("spark-ui", keyUIPort, DefaultUIPort)
	if b.job.Version.AtLeast(4, 1) {
		addPort(connectPortName, keyConnectPort, defaultConnectPort)
	}
	return ports
}

func tcpPort(name string, number int32) corev1.ContainerPort {
	return corev1.ContainerPort{Name: name, ContainerPort: number, Protocol: corev1.ProtocolTCP}
}

// buildService returns the headless Service through which executors reach the driver.
func (b *builder) buildService() *corev1.Service {
	service := &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: b.objectMeta(b.names.service),
		Spec: corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone,
			Selector:  b.driverLabels(),
			// Otherwise a sidecar that is not ready would hide the driver from its executors.
			PublishNotReadyAddresses: true,
		},
	}
	service.Labels = objectmeta.MergeMaps(
		b.labelsWithPrefix(prefixDriverService+"label."), map[string]string{LabelAppID: b.names.appID}, service.Labels)
	service.Annotations = b.annotationsWithPrefix(prefixDriverService + "annotation.")

	for _, port := range b.resolveDriverPorts() {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{
			Name:       port.Name,
			Port:       port.ContainerPort,
			TargetPort: intstr.FromInt32(port.ContainerPort),
		})
	}
	b.setIPFamilies(&service.Spec)
	return service
}

// setIPFamilies sets the Service's IP families if the properties name any. Otherwise the cluster's default applies,
// whereas spark-submit would choose IPv4.
func (b *builder) setIPFamilies(spec *corev1.ServiceSpec) {
	const (
		keyPolicy   = prefixDriverService + "ipFamilyPolicy"
		keyFamilies = prefixDriverService + "ipFamilies"
	)

	switch policy := corev1.IPFamilyPolicy(b.conf.Get(keyPolicy)); policy {
	case "":
	case corev1.IPFamilyPolicySingleStack, corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack:
		spec.IPFamilyPolicy = &policy
	default:
		b.read.RejectValue(keyPolicy, "an IP family policy", "write SingleStack, PreferDualStack or RequireDualStack")
	}

	for _, name := range b.conf.List(keyFamilies) {
		family := corev1.IPFamily(name)
		if family != corev1.IPv4Protocol && family != corev1.IPv6Protocol {
			b.read.RejectValue(keyFamilies, "a list of IP families", "write IPv4, IPv6 or both with a comma")
		}
		spec.IPFamilies = append(spec.IPFamilies, family)
	}
}
