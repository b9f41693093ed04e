package kubeflow

import (
	"cmp"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Exposure implements dialect.Resource. It exposes the Spark UI and each port in spec.driverIngressOptions.
func (a *application) Exposure(job *resources.Job) dialect.Exposure {
	exposure := a.exposeUI(job)
	for _, options := range a.spec.DriverIngressOptions {
		port := options.ServicePort
		service := newDriverService(job, fmt.Sprint("driver-", port), &options.Exposure, corev1.ServicePort{
			Name:       cmp.Or(options.ServicePortName, fmt.Sprint("driver-ing-", port)),
			Port:       port,
			TargetPort: intstr.FromInt32(port),
		})
		exposure.ExtraPorts = append(exposure.ExtraPorts, service)

		if address, err := IngressURL(options.IngressURLFormat, job); err == nil {
			ingress := a.newIngress(job, fmt.Sprint("ing-", port), &options.Exposure, address, service)
			exposure.ExtraPorts = append(exposure.ExtraPorts, ingress)
		}
	}
	return exposure
}

// exposeUI returns the Service for the Spark UI, and an Ingress if the operator's settings have a URL format for one.
func (a *application) exposeUI(job *resources.Job) dialect.Exposure {
	targetPort, hasUI := job.UIPort()
	if !hasUI {
		return dialect.Exposure{}
	}

	var options v1beta2.SparkUIOptions
	servicePort := targetPort
	if a.spec.SparkUIOptions != nil {
		options = *a.spec.SparkUIOptions
		servicePort = ptr.Deref(options.ServicePort, resources.DefaultUIPort)
	}
	service := newDriverService(job, "ui-svc", &options.Exposure, corev1.ServicePort{
		Name:       cmp.Or(options.ServicePortName, "spark-driver-ui-port"),
		Port:       servicePort,
		TargetPort: intstr.FromInt32(targetPort),
	})

	exposure := dialect.Exposure{UIService: service}
	if address, err := IngressURL(a.settings.Ingress.URLFormat, job); err == nil {
		exposure.UIIngress = a.newIngress(job, "ui-ingress", &options.Exposure, address, service)
		exposure.UIAddress = address.String()
	}
	return exposure
}

// exposureLabels returns the labels of a Service or an Ingress. Spark's label for the application ID is left out,
// because the driver deletes every Service that has it, and Stoker deletes these objects itself.
func exposureLabels(job *resources.Job, userLabels map[string]string) map[string]string {
	return objectmeta.MergeMaps(userLabels, map[string]string{
		v1beta2.LabelAppName:      job.Name,
		v1beta2.LabelSubmissionID: job.Attempt.ID(),
		v1beta2.LabelCreatedBy:    "true",
	})
}

// newDriverService returns a Service for one port of the driver.
func newDriverService(
	job *resources.Job, nameSuffix string, options *v1beta2.Exposure, port corev1.ServicePort,
) *corev1.Service {
	return &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{
			Name:        dialect.ServiceName(job.Name, nameSuffix),
			Labels:      exposureLabels(job, options.ServiceLabels),
			Annotations: maps.Clone(options.ServiceAnnotations),
		},
		Spec: corev1.ServiceSpec{
			Type:     cmp.Or(options.ServiceType, corev1.ServiceTypeClusterIP),
			Selector: map[string]string{v1beta2.LabelAppName: job.Name, resources.LabelRole: string(sparkconf.Driver)},
			Ports:    []corev1.ServicePort{port},
		},
	}
}

func (b *jobBuilder) checkUIOptions(job *resources.Job) {
	const field = "spec.sparkUIOptions"
	options := b.spec.SparkUIOptions
	if options == nil {
		return
	}

	if _, hasUI := job.UIPort(); !hasUI {
		b.findings.AddWarning(field, "the UI is off or has no fixed port, so it gets no Service",
			"remove this, or spark.ui.enabled and spark.ui.port")
	}
	port := ptr.Deref(options.ServicePort, resources.DefaultUIPort)
	b.checkExposedPort(field, port, options.ServicePortName, &options.Exposure)
	if b.settings.Ingress.URLFormat == "" {
		b.warnOfIgnoredIngressFields(field, &options.Exposure, "this install gives UIs no Ingress",
			"ask an administrator to set uiIngress.urlFormat")
	}
}

func (b *jobBuilder) checkDriverIngresses(job *resources.Job) {
	usedPorts := sets.New[int32]()
	usedRoutes := sets.New[string]()
	for i, options := range b.spec.DriverIngressOptions {
		field := fieldpath.Index("spec.driverIngressOptions", i)
		b.checkExposedPort(field, options.ServicePort, options.ServicePortName, &options.Exposure)
		if usedPorts.Has(options.ServicePort) {
			b.findings.AddError(field+".servicePort", fmt.Sprintf("the port %d is exposed twice", options.ServicePort),
				"remove one of them")
		}
		usedPorts.Insert(options.ServicePort)

		if options.IngressURLFormat == "" {
			b.warnOfIgnoredIngressFields(field, &options.Exposure, "the port gets no Ingress", "set ingressURLFormat")
			continue
		}
		address, err := IngressURL(options.IngressURLFormat, job)
		if err != nil {
			b.findings.AddError(field+".ingressURLFormat", err.Error(), IngressURLRemedy)
			continue
		}
		route := address.Hostname() + address.Path
		if usedRoutes.Has(route) {
			b.findings.AddError(field+".ingressURLFormat", "another port has the same URL",
				"give each its own host or path")
		}
		usedRoutes.Insert(route)
	}
}

// checkExposedPort validates the fields that spec.sparkUIOptions and the items of spec.driverIngressOptions share.
func (b *jobBuilder) checkExposedPort(field string, port int32, portName string, options *v1beta2.Exposure) {
	objectmeta.CheckMetadata(&b.findings, field+".serviceLabels", options.ServiceLabels, nil)
	objectmeta.CheckMetadata(&b.findings, field+".serviceAnnotations", nil, options.ServiceAnnotations)
	objectmeta.CheckMetadata(&b.findings, field+".ingressAnnotations", nil, options.IngressAnnotations)

	if len(validation.IsValidPortNum(int(port))) > 0 {
		b.findings.AddError(field+".servicePort", fmt.Sprintf("%d is not a valid port", port),
			"use one from 1 to 65535")
	}
	if portName != "" && len(validation.IsDNS1123Label(portName)) > 0 {
		b.findings.AddError(field+".servicePortName", fmt.Sprintf("%q is not a valid name for a port", portName),
			"use lower-case letters, digits and '-'")
	}
	checkServiceType(options.ServiceType, field+".serviceType", &b.findings)
}

func checkServiceType(serviceType corev1.ServiceType, field string, findings *finding.List) {
	switch serviceType {
	case "", corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer:
	default:
		findings.AddError(field, fmt.Sprintf("%q cannot expose a pod", serviceType),
			"write ClusterIP, NodePort or LoadBalancer")
	}
}

// warnOfIgnoredIngressFields warns about the Ingress fields that are set for a port that gets no Ingress.
func (b *jobBuilder) warnOfIgnoredIngressFields(field string, options *v1beta2.Exposure, why, remedy string) {
	if len(options.IngressAnnotations) > 0 {
		b.findings.AddWarning(field+".ingressAnnotations", why+", so this has no effect", remedy)
	}
	if len(options.IngressTLS) > 0 {
		b.findings.AddWarning(field+".ingressTLS", why+", so this has no effect", remedy)
	}
}
