package kubeflow

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
)

// Exposure implements dialect.Resource. It returns the server's one Service, which starts from spec.server.service.
func (s *connectServer) Exposure(job *resources.Job) dialect.Exposure {
	requested := &corev1.Service{}
	if s.spec.Server.Service != nil {
		requested = s.spec.Server.Service.DeepCopy()
	}
	podLabels := map[string]string{
		v1alpha1.LabelConnectName: job.Name,
		v1beta2.LabelLaunchedBy:   "true",
		resources.LabelRole:       serverRole,
	}

	service := &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{
			Name:        cmp.Or(requested.Name, dialect.ServiceName(job.Name, "server")),
			Labels:      objectmeta.MergeMaps(requested.Labels, podLabels),
			Annotations: requested.Annotations,
		},
		Spec: requested.Spec,
	}
	service.Labels[v1beta2.LabelCreatedBy] = "true"
	service.Spec.Selector = objectmeta.MergeMaps(requested.Spec.Selector, podLabels)

	// The Service has the server's own ports. A requested port only supplies the nodePort for the port of its name.
	service.Spec.Ports = slices.DeleteFunc(serverPorts(job.ConnectPorts()), func(port corev1.ServicePort) bool {
		return port.Port == 0
	})
	for i, port := range service.Spec.Ports {
		if match := findPort(requested.Spec.Ports, port.Name); match != nil {
			service.Spec.Ports[i].NodePort = match.NodePort
		}
	}
	return dialect.Exposure{PersistentServices: []*corev1.Service{service}}
}

// serverPorts returns the ports of the server's Service, with the names that the Kubeflow operator gives them.
func serverPorts(ports resources.ConnectPorts) []corev1.ServicePort {
	newPort := func(name string, number int32, appProtocol string) corev1.ServicePort {
		return corev1.ServicePort{
			Name:        name,
			Port:        number,
			TargetPort:  intstr.FromInt32(number),
			Protocol:    corev1.ProtocolTCP,
			AppProtocol: &appProtocol,
		}
	}
	return []corev1.ServicePort{
		newPort("driver-rpc", ports.RPC, "tcp"),
		newPort("blockmanager", ports.BlockManager, "tcp"),
		newPort("web-ui", ports.UI, "http"),
		newPort("spark-connect-server", ports.Connect, "grpc"),
	}
}

// findPort returns the first port of that name, or nil.
func findPort(ports []corev1.ServicePort, name string) *corev1.ServicePort {
	for i := range ports {
		if ports[i].Name == name {
			return &ports[i]
		}
	}
	return nil
}

// checkService validates spec.server.service.
func (s *connectServer) checkService(findings *finding.List) {
	const field = "spec.server.service"
	service := s.spec.Server.Service
	if service == nil {
		return
	}

	if service.Name != "" && len(validation.IsDNS1035Label(service.Name)) > 0 {
		findings.AddError(field+".metadata.name", fmt.Sprintf("%q is not a valid name for a Service", service.Name),
			"use lower-case letters, digits and '-'")
	}
	if service.Namespace != "" && service.Namespace != s.object.Namespace {
		findings.AddWarning(field+".metadata.namespace", "the Service is always in the server's own namespace",
			"remove it")
	}
	if len(service.Finalizers) > 0 {
		findings.AddWarning(field+".metadata.finalizers", "this is ignored", "remove it")
	}
	objectmeta.CheckMetadata(findings, field+".metadata", service.Labels, service.Annotations)

	dialect.CheckService(&service.Spec, field+".spec", findings)
	checkServiceType(service.Spec.Type, field+".spec.type", findings)
	ownPorts := serverPorts(resources.ConnectPorts{})
	for i, port := range service.Spec.Ports {
		if findPort(ownPorts, port.Name) == nil {
			findings.AddWarning(fieldpath.Index(field+".spec.ports", i),
				"this is ignored: the Service has the server's own ports",
				"to give one of them a nodePort, name it driver-rpc, blockmanager, web-ui or spark-connect-server")
		}
	}
}
