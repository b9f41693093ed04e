package kubeflow

import (
	"cmp"
	"crypto/md5" //nolint:gosec // It only shortens a name, and upstream's users already have those names.
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/spark"
)

func (a *application) UIService(job *spark.Job) *corev1.Service {
	target, ok := job.UIPort()
	if !ok {
		return nil
	}
	port, options := target, v1beta2.SparkUIOptions{}
	if a.spec.SparkUIOptions != nil {
		options = *a.spec.SparkUIOptions
		port = ptr.Deref(options.ServicePort, spark.DefaultUIPort)
	}
	// Not Spark's own label for the application: the driver deletes every Service with it, and we remove this one.
	labels := map[string]string{}
	maps.Copy(labels, options.ServiceLabels)
	labels[v1beta2.LabelAppName] = job.Name
	labels[v1beta2.LabelSubmissionID] = job.Attempt.ID()
	labels[v1beta2.LabelCreatedBy] = "true"

	return &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Name: serviceName(job.Name, "ui-svc"), Labels: labels, Annotations: maps.Clone(options.ServiceAnnotations)},
		Spec: corev1.ServiceSpec{
			Type:     cmp.Or(options.ServiceType, corev1.ServiceTypeClusterIP),
			Selector: map[string]string{v1beta2.LabelAppName: job.Name, spark.LabelRole: string(spark.Driver)},
			Ports: []corev1.ServicePort{{
				Name: cmp.Or(options.ServicePortName, "spark-driver-ui-port"), Port: port, TargetPort: intstr.FromInt32(target),
			}},
		},
	}
}

// serviceName returns <job>-<suffix>, or a shortened form with a hash where a Service cannot have that name.
func serviceName(job, suffix string) string {
	name := job + "-" + suffix
	if len(validation.IsDNS1035Label(name)) == 0 {
		return name
	}
	stem := strings.ReplaceAll(job, ".", "-")
	if stem[0] < 'a' {
		stem = "x" + stem
	}
	sum := md5.Sum([]byte(name)) //nolint:gosec // See the import.
	return stem[:min(len(stem), 53-len(suffix))] + "-" + hex.EncodeToString(sum[:4]) + "-" + suffix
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
	spark.CheckMetadata(&t.findings, field+".serviceLabels", options.ServiceLabels, nil)
	spark.CheckMetadata(&t.findings, field+".serviceAnnotations", nil, options.ServiceAnnotations)
	if port := options.ServicePort; port != nil && len(validation.IsValidPortNum(int(*port))) > 0 {
		t.findings.Refuse(field+".servicePort", fmt.Sprintf("%d is not a valid port", *port), "use one from 1 to 65535")
	}
	if name := options.ServicePortName; name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		t.findings.Refuse(field+".servicePortName", fmt.Sprintf("%q is not a valid name for a port", name), "use lower-case letters, digits and '-'")
	}
	types := []corev1.ServiceType{"", corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer}
	if !slices.Contains(types, options.ServiceType) {
		t.findings.Refuse(field+".serviceType", fmt.Sprintf("%q cannot expose a pod", options.ServiceType), "write ClusterIP, NodePort or LoadBalancer")
	}
}
