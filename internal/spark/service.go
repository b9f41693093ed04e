package spark

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	keyUIPort           = "spark.ui.port"
	keyDriverPort       = "spark.driver.port"
	keyBlockManagerPort = "spark.driver.blockManager.port"
	// DefaultUIPort is the port of the Spark UI unless spark.ui.port says otherwise.
	DefaultUIPort                              = 4040
	defaultDriverPort, defaultBlockManagerPort = 7078, 7079
)

// UIPort returns the port that the job's UI listens on, and false if it has no UI or no fixed port for it.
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

// driverPorts returns the driver's ports. Port 0 lets Spark choose one, so there is nothing to declare for it.
func (b *builder) driverPorts() []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	add := func(name, key string, fallback int32) int32 {
		number := b.integer(key, fallback, 0, 65535)
		switch {
		case number == 0:
		case slices.ContainsFunc(ports, func(p corev1.ContainerPort) bool { return p.ContainerPort == number }):
			b.findings.Refuse(b.conf[b.conf.firstSet(key, keyUIPort, keyBlockManagerPort, keyDriverPort)].Field,
				"the driver would use port "+strconv.Itoa(int(number))+" twice", "choose another port")
		default:
			ports = append(ports, corev1.ContainerPort{Name: name, ContainerPort: number, Protocol: corev1.ProtocolTCP})
		}
		return number
	}
	b.writeDefault(keyDriverPort, strconv.Itoa(int(add("driver-rpc-port", keyDriverPort, defaultDriverPort))))
	b.writeDefault(keyBlockManagerPort, strconv.Itoa(int(add("blockmanager", keyBlockManagerPort, defaultBlockManagerPort))))
	add("spark-ui", keyUIPort, DefaultUIPort)
	if b.job.Version.AtLeast(4, 1) {
		add(connectPortName, keyConnectPort, defaultConnectPort)
	}
	return ports
}

// service returns the headless Service through which executors reach the driver.
func (b *builder) service() *corev1.Service {
	const prefix = "spark.kubernetes.driver.service."
	service := &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: b.objectMeta(b.names.service),
		Spec: corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone,
			Selector:  b.driverLabels(),
			// A sidecar that is not ready would otherwise hide the driver from its executors.
			PublishNotReadyAddresses: true,
		},
	}
	service.Labels = merged(b.labels(prefix+"label."), map[string]string{LabelAppID: b.names.appID}, service.Labels)
	service.Annotations = b.annotations(prefix + "annotation.")
	for _, port := range b.driverPorts() {
		service.Spec.Ports = append(service.Spec.Ports,
			corev1.ServicePort{Name: port.Name, Port: port.ContainerPort, TargetPort: intstr.FromInt32(port.ContainerPort)})
	}

	// Left unset, these follow the cluster, where spark-submit would insist on IPv4.
	switch policy := corev1.IPFamilyPolicy(b.conf.Get(prefix + "ipFamilyPolicy")); policy {
	case "":
	case corev1.IPFamilyPolicySingleStack, corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack:
		service.Spec.IPFamilyPolicy = &policy
	default:
		b.refuseValue(prefix+"ipFamilyPolicy", "an IP family policy", "write SingleStack, PreferDualStack or RequireDualStack")
	}
	for _, family := range b.conf.List(prefix + "ipFamilies") {
		if family != string(corev1.IPv4Protocol) && family != string(corev1.IPv6Protocol) {
			b.refuseValue(prefix+"ipFamilies", "a list of IP families", "write IPv4, IPv6 or both with a comma")
		}
		service.Spec.IPFamilies = append(service.Spec.IPFamilies, corev1.IPFamily(family))
	}
	return service
}
