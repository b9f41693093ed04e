package spark

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"stoker.dev/stoker/internal/finding"
)

const (
	keyConnectPort     = "spark.connect.grpc.binding.port"
	defaultConnectPort = 15002
	connectPortName    = "spark-connect"
)

// ServeConnect makes the job a Spark Connect server, whose pod is ready while it takes connections.
// The driver's template must have its Spark container.
func (j *Job) ServeConnect(findings *finding.List) {
	j.MainFile, j.MainClass = Setting{Value: noMainFile}, Setting{Value: "org.apache.spark.sql.connect.service.SparkConnectServer"}
	port := j.Conf.Port(keyConnectPort, defaultConnectPort, findings)

	containers := j.Driver.Template.Spec.Containers
	server := &containers[slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == j.Driver.Container })]
	if len(server.Command)+len(server.Args) > 0 {
		findings.Warn(j.Driver.templateField(), "the Spark container's command and args are ignored, since it runs the server", "remove them")
		server.Command, server.Args = nil, nil
	}
	if !slices.ContainsFunc(server.Ports, func(p corev1.ContainerPort) bool { return p.Name == connectPortName }) {
		server.Ports = append(server.Ports, corev1.ContainerPort{Name: connectPortName, ContainerPort: port, Protocol: corev1.ProtocolTCP})
	}
	listens := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}}
	// Five minutes, for a server that first fetches its packages.
	server.StartupProbe = cmp.Or(server.StartupProbe, &corev1.Probe{ProbeHandler: listens, PeriodSeconds: 2, FailureThreshold: 150})
	server.ReadinessProbe = cmp.Or(server.ReadinessProbe, &corev1.Probe{ProbeHandler: listens, PeriodSeconds: 10, FailureThreshold: 3})
}

// ConnectPorts are the ports that a server listens on. One that Spark chooses at random is 0.
type ConnectPorts struct{ RPC, BlockManager, UI, Connect int32 }

// ConnectPorts returns them. Build refuses a value that is no port.
func (j *Job) ConnectPorts() ConnectPorts {
	r := reader{j.Conf, new(finding.List)}
	return ConnectPorts{
		RPC: r.integer(keyDriverPort, defaultDriverPort, 0, 65535), BlockManager: r.integer(keyBlockManagerPort, defaultBlockManagerPort, 0, 65535),
		UI: r.integer(keyUIPort, DefaultUIPort, 0, 65535), Connect: r.integer(keyConnectPort, defaultConnectPort, 1, 65535),
	}
}
