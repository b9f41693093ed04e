package dialect

import (
	"crypto/md5" //nolint:gosec // MD5 only shortens a name here, exactly as the previous operator does.
	"encoding/hex"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/resources"
)

// Exposure holds the Services and Ingresses that route to a driver. Every field is optional.
type Exposure struct {
	UIService *corev1.Service
	UIIngress *networkingv1.Ingress
	// UIAddress is the URL of UIIngress.
	UIAddress string
	// ExtraPorts holds the Services and Ingresses for the driver's other ports.
	ExtraPorts []resources.Object
	// PersistentServices holds the Services of a Connect server. The first is the one that clients use. These Services
	// outlive each attempt, because clients keep the server's address.
	PersistentServices []*corev1.Service
	// PreviousWorkloads holds the kind and name of each workload with which the previous operator runs a Connect server.
	PreviousWorkloads []resources.Object
}

// AttemptObjects returns the objects that exist only while an attempt's driver runs: all but PersistentServices.
func (e *Exposure) AttemptObjects() []resources.Object {
	var objects []resources.Object
	if e.UIService != nil {
		objects = append(objects, e.UIService)
	}
	if e.UIIngress != nil {
		objects = append(objects, e.UIIngress)
	}
	return append(objects, e.ExtraPorts...)
}

// setOwner gives the Services and Ingresses the job's namespace, owner reference and labels.
func (e *Exposure) setOwner(job *resources.Job) {
	for _, object := range e.AttemptObjects() {
		job.SetObjectOwnership(object)
		object.GetLabels()[commonv1.LabelUI] = "true"
	}
	for _, service := range e.PersistentServices {
		job.SetOwnership(&service.ObjectMeta)
		delete(service.Labels, commonv1.LabelAttempt)
		service.Labels[commonv1.LabelPersistentService] = "true"
		objectmeta.SetFingerprint(service, fingerprint.OfValue(service))
	}
}

// ServiceName returns <jobName>-<suffix>. If that is not a valid name for a Service, ServiceName returns a shortened
// form that includes a hash.
func ServiceName(jobName, suffix string) string {
	name := jobName + "-" + suffix
	if len(validation.IsDNS1035Label(name)) == 0 {
		return name
	}

	prefix := strings.ReplaceAll(jobName, ".", "-")
	if prefix[0] < 'a' {
		// A Service's name must start with a letter.
		prefix = "x" + prefix
	}
	sum := md5.Sum([]byte(name)) //nolint:gosec // See the import.
	ending := "-" + hex.EncodeToString(sum[:4]) + "-" + suffix
	maxPrefixLength := validation.DNS1035LabelMaxLength - len(ending)
	return prefix[:min(len(prefix), maxPrefixLength)] + ending
}

// CheckService adds an error for each field of a Service that could route traffic out of the namespace, or capture
// traffic that is meant for others.
func CheckService(spec *corev1.ServiceSpec, field string, findings *finding.List) {
	const (
		problem = "a manifest reaches nothing outside its namespace"
		remedy  = "create such a Service yourself"
	)
	if len(spec.ExternalIPs) > 0 {
		findings.AddError(field+".externalIPs", problem, remedy)
	}
	if spec.Type == corev1.ServiceTypeExternalName {
		findings.AddError(field+".type", problem, remedy)
	}
}
