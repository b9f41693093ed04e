package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
	h "stoker.dev/stoker/test/harness"
)

// The interfaces are optional, so the compiler would not notice a method whose signature has drifted.
func TestKindsImplementTheirOptionalChecks(t *testing.T) {
	checksQuotas := map[string]bool{}
	checksPermissions := map[string]bool{}
	for _, kind := range registry.All() {
		_, checksQuotas[kind.CRDName()] = kind.Behavior.(QuotaChecker)
		_, checksPermissions[kind.CRDName()] = kind.Behavior.(PermissionChecker)
	}
	for _, group := range []string{"sparkoperator.k8s.io", "spark.apache.org", "spark.stackable.tech"} {
		h.Expect(t, group+" checks quotas", checksQuotas["sparkapplications."+group], true)
	}
	for _, plural := range []string{"flinkdeployments", "flinkbluegreendeployments"} {
		h.Expect(t, plural+" checks permissions", checksPermissions[plural+".flink.apache.org"], true)
	}
}

// fakeQuotaReader lists one ResourceQuota that allows a number of pods, or fails.
type fakeQuotaReader struct {
	client.Reader
	pods string
	err  error
}

func (r fakeQuotaReader) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	hard := corev1.ResourceList{corev1.ResourcePods: resource.MustParse(r.pods)}
	list.(*corev1.ResourceQuotaList).Items = []corev1.ResourceQuota{{
		ObjectMeta: metav1.ObjectMeta{Name: "team"},
		Spec:       corev1.ResourceQuotaSpec{Hard: hard},
		Status:     corev1.ResourceQuotaStatus{Hard: hard},
	}}
	return r.err
}

func TestQuotaEnforcement(t *testing.T) {
	for name, c := range map[string]struct {
		spec         string
		quotas       fakeQuotaReader
		wantAllowed  bool
		wantWarnings int
	}{
		"a job that fits":         {"{}", fakeQuotaReader{pods: "100"}, true, 0},
		"a job that does not fit": {"{}", fakeQuotaReader{pods: "1"}, false, 0},
		"a suspended job":         {"{suspend: true}", fakeQuotaReader{pods: "1"}, true, 0},
		"unreadable quotas":       {"{}", fakeQuotaReader{pods: "1", err: errors.New("forbidden")}, true, 1},
	} {
		body := strings.NewReader(admissionReview("SparkApplication", c.spec, ""))
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, route, body)
		request.Header.Set("Content-Type", "application/json")
		response := httptest.NewRecorder()
		options := &Options{Kinds: registry.All(), Settings: kinds.DefaultSettings(), QuotaReader: c.quotas}
		Handler(logr.Discard(), options).ServeHTTP(response, request)

		var review struct{ Response admission.Response }
		h.Check(t, json.Unmarshal(response.Body.Bytes(), &review))
		h.Expect(t, name+": allowed", review.Response.Allowed, c.wantAllowed)
		h.Expect(t, name+": warnings", len(review.Response.Warnings), c.wantWarnings)
	}
}
