package harness

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// AddPodWebhook passes each pod that is created in a namespace to a mutating webhook on loopback, until the test
// ends. If mutate returns an HTTP status code other than 0, the webhook refuses the pod with that code.
func (c *Cluster) AddPodWebhook(t testing.TB, namespace string, mutate func(*corev1.Pod) int32) {
	t.Helper()
	const probeName = "webhook-probe"
	var isCalled atomic.Bool
	server := httptest.NewTLSServer(
		&admission.Webhook{
			Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
				pod := &corev1.Pod{}
				if err := json.Unmarshal(request.Object.Raw, pod); err != nil {
					return admission.Errored(http.StatusBadRequest, err)
				}
				isCalled.Store(true)
				if pod.Name == probeName {
					return admission.Allowed("")
				}
				if code := mutate(pod); code != 0 {
					return admission.Errored(code, errors.New("the test's webhook says no"))
				}
				return admission.PatchResponseFromRaw(request.Object.Raw, Must(json.Marshal(pod)))
			}),
		},
	)
	configuration := &admissionregistrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "injector-"},
		Webhooks: []admissionregistrationv1.MutatingWebhook{
			{
				Name:                    "injector.example.com",
				AdmissionReviewVersions: []string{"v1"},
				SideEffects:             new(admissionregistrationv1.SideEffectClassNone),
				ClientConfig: admissionregistrationv1.WebhookClientConfig{
					URL:      &server.URL,
					CABundle: Must(cert.EncodeCertificates(server.Certificate())),
				},
				NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
				// A call that is on its way as the test ends must fail no other test's pod.
				FailurePolicy:  new(admissionregistrationv1.Ignore),
				TimeoutSeconds: new(int32(30)),
				Rules: []admissionregistrationv1.RuleWithOperations{
					{
						Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create},
						Rule: admissionregistrationv1.Rule{
							APIGroups:   []string{""},
							APIVersions: []string{"v1"},
							Resources:   []string{"pods"},
						},
					},
				},
			},
		},
	}
	Check(t, c.Create(t.Context(), configuration))
	t.Cleanup(func() {
		Check(t, c.Delete(context.Background(), configuration))
		server.Close()
	})
	Eventually(t, func() error {
		probe := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: probeName},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "c"}}},
		}
		if err := c.Create(t.Context(), probe, client.DryRunAll); !isCalled.Load() {
			return errors.Join(err, errors.New("the API server does not call the webhook yet"))
		}
		return nil
	})
}
