package dialect

import (
	"crypto/md5" //nolint:gosec // It only shortens a name, and Kubeflow's users already have those names.
	"encoding/hex"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/spark"
)

// Exposure is what leads to a driver. Any of it may be missing.
type Exposure struct {
	UIService *corev1.Service
	UIIngress *networkingv1.Ingress
	// UIAddress is the URL of that Ingress.
	UIAddress string
	// Ports holds the Services and Ingresses of further ports.
	Ports []spark.Object
	// Standing holds the Services of a server, first the one for clients. They hold on to its address, so these outlive every attempt.
	Standing []*corev1.Service
	// Supersedes holds the kind and name of what the server's former operator runs it by.
	Supersedes []spark.Object
}

// WhileRunning returns all that exists only while the driver runs.
func (e *Exposure) WhileRunning() (objects []spark.Object) {
	if e.UIService != nil {
		objects = append(objects, e.UIService)
	}
	if e.UIIngress != nil {
		objects = append(objects, e.UIIngress)
	}
	return append(objects, e.Ports...)
}

// claim gives all of it the job's namespace, owner and labels.
func (e *Exposure) claim(job *spark.Job) {
	for _, object := range e.WhileRunning() {
		job.ClaimObject(object)
		object.GetLabels()[commonv1.LabelUI] = "true"
	}
	for _, service := range e.Standing {
		job.Claim(&service.ObjectMeta)
		delete(service.Labels, commonv1.LabelAttempt)
		service.Labels[commonv1.LabelStanding] = "true"
		fleet.Stamp(service, FingerprintOf(service))
	}
}

// ServiceName returns <job>-<suffix>, or a shortened form with a hash where a Service cannot have that name.
func ServiceName(job, suffix string) string {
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

// CheckService refuses what would lead outside the namespace, or catch traffic that is meant for others.
func CheckService(spec *corev1.ServiceSpec, field string, findings *finding.List) {
	const problem, remedy = "a manifest reaches nothing outside its namespace", "create such a Service yourself"
	if len(spec.ExternalIPs) > 0 {
		findings.Refuse(field+".externalIPs", problem, remedy)
	}
	if spec.Type == corev1.ServiceTypeExternalName {
		findings.Refuse(field+".type", problem, remedy)
	}
}
