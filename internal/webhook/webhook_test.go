package webhook

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-logr/logr/funcr"
	admissionv1 "k8s.io/api/admission/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
	h "stoker.dev/stoker/test/harness"
)

const route = "/validate-sparkoperator-k8s-io-v1beta2-sparkapplication"

func admissionReview(kind, spec, oldSpec string) string {
	old := "null"
	if oldSpec != "" {
		old = string(h.Must(h.RawJob("jobs", "pi", oldSpec).MarshalJSON()))
	}
	return fmt.Sprintf(
		`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
		"request": {"uid": "1", "object": %s, "oldObject": %s,
		"kind": {"group": "sparkoperator.k8s.io", "version": "v1beta2", "kind": %q}}}`,
		h.Must(h.RawJob("jobs", "pi", spec).MarshalJSON()),
		old,
		kind,
	)
}

func send(t testing.TB, method, path, body string) (response *httptest.ResponseRecorder, log string) {
	request := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response = httptest.NewRecorder()
	Handler(
		funcr.New(func(_, line string) { log += line }, funcr.Options{}),
		&Options{Kinds: registry.All(), Settings: kinds.DefaultSettings()},
	).
		ServeHTTP(
			response,
			request,
		)
	return response, log
}

func admit(t *testing.T, body string) (string, string) {
	response, log := send(t, http.MethodPost, route, body)
	var answer admissionv1.AdmissionReview
	h.Check(t, json.Unmarshal(response.Body.Bytes(), &answer))
	return fmt.Sprint(answer.Response.Allowed, " ", answer.Response.Result.Message, answer.Response.Warnings), log
}

func TestAdmissionResponses(t *testing.T) {
	const bad = "{driver: {memory: plenty}}"
	for name, c := range map[string]struct{ spec, old, want string }{
		"valid":                      {"{}", "", "true []"},
		"with a warning":             {"{mode: client}", "", "true [spec.mode: "},
		"bad":                        {bad, "", `false spec.driver.memory: "plenty" is not a size`},
		"unreadable":                 {"{driver: {cores: one}}", "", "false spec.driver.cores"},
		"made bad":                   {bad, "{}", "false spec.driver.memory"},
		"bad, and metadata edited":   {bad, bad, "true []"},
		"bad already, and suspended": {"{suspend: true, driver: {memory: plenty}}", bad, "true [spec.driver.memory"},
	} {
		if got, _ := admit(t, admissionReview("SparkApplication", c.spec, c.old)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %q, want %q at its start", name, got, c.want)
		}
	}
}

func TestAnyOtherRequestGetsAnErrorAndALogLine(t *testing.T) {
	valid := admissionReview("SparkApplication", "{}", "")
	for _, c := range []struct {
		method, path string
		status       int
	}{
		{"POST", "/", 404},
		{"POST", "/mutate--v1-pod", 404},
		{"POST", route + "/", 404},
		{"POST", route + "s", 404},
		{"GET", route, 405},
		{"PUT", route, 405},
	} {
		if response, log := send(t, c.method, c.path, valid); response.Code != c.status || !strings.Contains(log, c.path) {
			t.Errorf("%s %s: got %d and the log %q", c.method, c.path, response.Code, log)
		}
	}
	for _, body := range []string{
		admissionReview("SparkConnect", "{}", ""), "not JSON",
		`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}`,
	} {
		if got, log := admit(t, body); !strings.HasPrefix(got, "false") || log == "" {
			t.Errorf("%.40s: got %q and the log %q", body, got, log)
		}
	}
}
