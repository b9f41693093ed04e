package kubeflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

func (a *application) Exposure(job *spark.Job) (exposure dialect.Exposure) {
	if target, ok := job.UIPort(); ok {
		port, options := target, v1beta2.SparkUIOptions{}
		if a.spec.SparkUIOptions != nil {
			options = *a.spec.SparkUIOptions
			port = ptr.Deref(options.ServicePort, spark.DefaultUIPort)
		}
		exposure.UIService = driverService(job, "ui-svc", &options.Exposure, corev1.ServicePort{
			Name: cmp.Or(options.ServicePortName, "spark-driver-ui-port"), Port: port, TargetPort: intstr.FromInt32(target),
		})
		if address, err := IngressURL(a.settings.Ingress.URLFormat, job); err == nil {
			exposure.UIIngress = a.ingress(job, "ui-ingress", &options.Exposure, address, exposure.UIService)
			exposure.UIAddress = address.String()
		}
	}
	for _, options := range a.spec.DriverIngressOptions {
		port := options.ServicePort
		service := driverService(job, fmt.Sprint("driver-", port), &options.Exposure, corev1.ServicePort{
			Name: cmp.Or(options.ServicePortName, fmt.Sprint("driver-ing-", port)), Port: port, TargetPort: intstr.FromInt32(port),
		})
		exposure.Ports = append(exposure.Ports, service)
		if address, err := IngressURL(options.IngressURLFormat, job); err == nil {
			exposure.Ports = append(exposure.Ports, a.ingress(job, fmt.Sprint("ing-", port), &options.Exposure, address, service))
		}
	}
	return exposure
}

// exposedLabels lack Spark's own label for the application: the driver deletes every Service with it, and we remove these.
func exposedLabels(job *spark.Job, users map[string]string) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, users)
	labels[v1beta2.LabelAppName] = job.Name
	labels[v1beta2.LabelSubmissionID] = job.Attempt.ID()
	labels[v1beta2.LabelCreatedBy] = "true"
	return labels
}

func driverService(job *spark.Job, suffix string, options *v1beta2.Exposure, port corev1.ServicePort) *corev1.Service {
	return &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{
			Name: dialect.ServiceName(job.Name, suffix), Labels: exposedLabels(job, options.ServiceLabels), Annotations: maps.Clone(options.ServiceAnnotations),
		},
		Spec: corev1.ServiceSpec{
			Type:     cmp.Or(options.ServiceType, corev1.ServiceTypeClusterIP),
			Selector: map[string]string{v1beta2.LabelAppName: job.Name, spark.LabelRole: string(spark.Driver)},
			Ports:    []corev1.ServicePort{port},
		},
	}
}

func (t *translation) checkUIOptions(job *spark.Job) {
	const field = "spec.sparkUIOptions"
	options := t.spec.SparkUIOptions
	if options == nil {
		return
	}
	if _, ok := job.UIPort(); !ok {
		t.findings.Warn(field, "the UI is off or has no fixed port, so it gets no Service", "remove this, or spark.ui.enabled and spark.ui.port")
	}
	t.checkExposure(field, ptr.Deref(options.ServicePort, spark.DefaultUIPort), options.ServicePortName, &options.Exposure)
	if t.settings.Ingress.URLFormat == "" {
		t.checkNoIngress(field, &options.Exposure, "this install gives UIs no Ingress", "ask an administrator to set uiIngress.urlFormat")
	}
}

func (t *translation) checkDriverIngresses(job *spark.Job) {
	var ports []int32
	var addresses []string
	for i, options := range t.spec.DriverIngressOptions {
		field := dialect.Index("spec.driverIngressOptions", i)
		t.checkExposure(field, options.ServicePort, options.ServicePortName, &options.Exposure)
		if slices.Contains(ports, options.ServicePort) {
			t.findings.Refuse(field+".servicePort", fmt.Sprintf("the port %d is exposed twice", options.ServicePort), "remove one of them")
		}
		ports = append(ports, options.ServicePort)
		switch address, err := IngressURL(options.IngressURLFormat, job); {
		case options.IngressURLFormat == "":
			t.checkNoIngress(field, &options.Exposure, "the port gets no Ingress", "set ingressURLFormat")
		case err != nil:
			t.findings.Refuse(field+".ingressURLFormat", err.Error(), IngressForms)
		case slices.Contains(addresses, address.Hostname()+address.Path):
			t.findings.Refuse(field+".ingressURLFormat", "another port has the same URL", "give each its own host or path")
		default:
			addresses = append(addresses, address.Hostname()+address.Path)
		}
	}
}

func (t *translation) checkExposure(field string, port int32, portName string, options *v1beta2.Exposure) {
	spark.CheckMetadata(&t.findings, field+".serviceLabels", options.ServiceLabels, nil)
	spark.CheckMetadata(&t.findings, field+".serviceAnnotations", nil, options.ServiceAnnotations)
	spark.CheckMetadata(&t.findings, field+".ingressAnnotations", nil, options.IngressAnnotations)
	if len(validation.IsValidPortNum(int(port))) > 0 {
		t.findings.Refuse(field+".servicePort", fmt.Sprintf("%d is not a valid port", port), "use one from 1 to 65535")
	}
	if portName != "" && len(validation.IsDNS1123Label(portName)) > 0 {
		t.findings.Refuse(field+".servicePortName", fmt.Sprintf("%q is not a valid name for a port", portName), "use lower-case letters, digits and '-'")
	}
	t.checkServiceType(field+".serviceType", options.ServiceType)
}

func (p *properties) checkServiceType(field string, kind corev1.ServiceType) {
	if !slices.Contains([]corev1.ServiceType{"", corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer}, kind) {
		p.findings.Refuse(field, fmt.Sprintf("%q cannot expose a pod", kind), "write ClusterIP, NodePort or LoadBalancer")
	}
}

func (t *translation) checkNoIngress(field string, options *v1beta2.Exposure, why, remedy string) {
	if len(options.IngressAnnotations) > 0 {
		t.findings.Warn(field+".ingressAnnotations", why+", so this has no effect", remedy)
	}
	if len(options.IngressTLS) > 0 {
		t.findings.Warn(field+".ingressTLS", why+", so this has no effect", remedy)
	}
}
