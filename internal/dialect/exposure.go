package dialect

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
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
	// Standing is the Service of a server. Clients hold on to its address, so it outlives every attempt.
	Standing *corev1.Service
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
		meta := metav1.ObjectMeta{Labels: object.GetLabels()}
		job.Claim(&meta)
		meta.Labels[commonv1.LabelUI] = "true"
		object.SetNamespace(meta.Namespace)
		object.SetLabels(meta.Labels)
		object.SetOwnerReferences(meta.OwnerReferences)
	}
	if service := e.Standing; service != nil {
		job.Claim(&service.ObjectMeta)
		delete(service.Labels, commonv1.LabelAttempt)
		service.Labels[commonv1.LabelStanding] = "true"
		text, _ := json.Marshal(service) //nolint:errchkjson // It has been read from JSON.
		metav1.SetMetaDataAnnotation(&service.ObjectMeta, commonv1.AnnotationFingerprint, Fingerprint(text))
	}
}
