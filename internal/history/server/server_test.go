package server

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/logstore"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/accessreview"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/pastruns"
)

// fakeRBAC allows the actions that it lists as "USER NAMESPACE RESOURCE". The namespace * stands for all.
type fakeRBAC struct {
	client.Writer
	allowed []string
}

func (f *fakeRBAC) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	review := object.(*authorizationv1.SubjectAccessReview)
	action := review.Spec.ResourceAttributes
	for _, namespace := range []string{action.Namespace, "*"} {
		asked := review.Spec.User + " " + namespace + " " + action.Resource + "." + action.Group + "/" + action.Subresource
		review.Status.Allowed = review.Status.Allowed || slices.Contains(f.allowed, asked)
	}
	return nil
}

type fakeConfigMap struct {
	client.Reader
	data map[string]string
}

func (f fakeConfigMap) Get(_ context.Context, _ client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	object.(*corev1.ConfigMap).Data = f.data
	return nil
}

type fixture struct {
	*Server
	frontProxy  *FrontProxy
	rbac        *fakeRBAC
	clock       *clocktesting.FakeClock
	certificate *x509.Certificate
}

func certificateOf(data map[string][]byte) *x509.Certificate {
	return h.Must(tls.X509KeyPair(data["tls.crt"], data["tls.key"])).Leaf
}

func newFixture(t *testing.T) *fixture {
	const jobs = " sparkapplications.sparkoperator.k8s.io/"
	_, proxy := h.MutualTLS("front-proxy")
	f := &fixture{clock: clocktesting.NewFakeClock(pastruns.At(90)), certificate: certificateOf(proxy), rbac: &fakeRBAC{
		allowed: []string{
			"admin *" + jobs, "admin * pods./log", "viewer north" + jobs, "reader north" + jobs, "reader north pods./log",
			"streamer north flinkdeployments.flink.apache.org/", "streamer north pods./log",
		},
	}}
	spark := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if target := r.FormValue("to"); target != "" {
			http.Redirect(w, r, target, http.StatusFound)
			return
		}
		fmt.Fprint(w, "page ", r.URL.Path)
	}))
	t.Cleanup(spark.Close)
	f.Server = &Server{
		Runs: pastruns.OpenStore(t, ""), Logs: h.Must(logstore.Open(t.Context(), t.TempDir())),
		Health:       func() history.Health { return history.Health{Problems: []string{"db.example.com is down"}} },
		Authorizer:   accessreview.NewAuthorizer(f.rbac, f.clock),
		OwnNamespace: "stoker", Clock: f.clock, Log: logr.Discard(),
		Prices: history.Prices{CoreHour: 2, GiBHour: 0.5}, SparkHistoryServer: h.Must(url.Parse(spark.URL)),
	}
	f.frontProxy = NewFrontProxy(fakeConfigMap{data: map[string]string{
		"requestheader-client-ca-file": string(proxy["ca.crt"]), "requestheader-allowed-names": `["front-proxy"]`,
		"requestheader-username-headers": `["X-Remote-User"]`,
	}}, f.clock)
	north := pastruns.Run("n", "north", "north-job", kinds.StateFailed, pastruns.At(0))
	north.EventLogs, north.Logs = []string{"spark-n"}, []*history.Log{{PodUID: "p", Container: "c"}}
	pastruns.Save(t, f.Runs, f.clock.Now(), north,
		pastruns.Run("s", "south", "south-job", kinds.StateFailed, pastruns.At(0)))
	return f
}

func (f *fixture) get(t *testing.T, user, path string) string {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://server"+history.APIPath+path, nil)
	request.Header.Set("X-Remote-User", user)
	if f.certificate != nil {
		request.TLS.PeerCertificates = []*x509.Certificate{f.certificate}
	}
	response := httptest.NewRecorder()
	f.Handler(f.frontProxy.Identify).ServeHTTP(response, request)
	return fmt.Sprint(response.Code, " ", response.Body)
}

func TestOnlyTheAPIServerMayNameAUser(t *testing.T) {
	f := newFixture(t)
	h.ExpectPhrases(t, f.get(t, "admin", ""), "200 ", "jobruns")
	_, other := h.MutualTLS("front-proxy")
	for _, f.certificate = range []*x509.Certificate{nil, certificateOf(other)} {
		h.ExpectPhrases(t, f.get(t, "admin", "/jobruns"), "401 ")
	}
}

func TestAdvice(t *testing.T) {
	f := newFixture(t)
	for _, id := range []types.UID{"a", "b", "c"} {
		run := pastruns.Oversized(id, 0)
		run.Name, run.Schedule = "nightly-"+string(id), "nightly"
		run.Labels = map[string]string{"sparkoperator.k8s.io/scheduled-app-name": "nightly"}
		pastruns.Save(t, f.Runs, f.clock.Now(), run)
	}
	pastruns.Save(t, f.Runs, f.clock.Now(), pastruns.Oversized("d", 0))

	const team = "/namespaces/team/advice"
	for path, phrases := range map[string][]string{
		team + "?name=nightly":   {`"job":"schedule/nightly"`, `"patch":{"spec":{"template"`},
		team + "?name=nightly-a": {`"job":"schedule/nightly"`, `"measuredRuns":3`},
		team + "?name=etl":       {`"whyNone":"advice needs 3 measured runs`},
		team + "?name=absent":    {`"items":[]`},
		"/advice?limit=1":        {`"job":"schedule/nightly"`, `"omittedJobs":1`},
	} {
		h.ExpectPhrases(t, f.get(t, "admin", path), phrases...)
	}
	h.ExpectPhrases(t, f.get(t, "viewer", "/advice"), `"items":[]`)
	h.ExpectPhrases(t, f.get(t, "viewer", team+"?name=nightly"), "403 ")
}

func TestUsersSeeWhatTheirRBACAllows(t *testing.T) {
	f := newFixture(t)
	const run = "/namespaces/north/jobruns/n"
	for _, test := range []struct{ user, path, want, unwanted string }{
		{"admin", "/jobruns", "south-job", "nothing"},
		{"viewer", "/jobruns", "north-job", "south"},
		{"streamer", "/jobruns", "200 ", "-job"},
		{"streamer", "/namespaces/north/jobruns", "200 ", "-job"},
		{"viewer", "/namespaces/south/jobruns", "403 ", "-job"},
		{"viewer", "/usage", `"cost":2.5`, "south"},
		{"stranger", "/usage?by=job", `"runs":0`, "north"},
		{"viewer", run, `"hasSparkUI":true`, "nothing"},
		{"viewer", "/namespaces/north/jobruns/s", "404 ", "south"},
		{"streamer", run, "404 ", "-job"},
		{"reader", run + "/log?id=p.c.0", "200 ", "nothing"},
		{"viewer", run + "/log?id=p.c.0", "cannot get pods/log", "200 "},
		{"streamer", run + "/log?id=p.c.0", "404 ", "200 "},
		{"viewer", run + "/proxy/history/spark-n/jobs/", "403 ", "page /"},
		{"reader", run + "/proxy/history/spark-n/jobs/", "page /history/spark-n/jobs/", "nothing"},
		{"reader", run + "/proxy/history/spark-n?to=/history/spark-n/stages/", "page /history/spark-n/stages/", "nothing"},
		{"reader", run + "/proxy/static/a.js?to=/history/spark-s/", "503 ", "page /"},
		{"reader", run + "/proxy/history/spark-n2/", "403 ", "page /"},
		{"reader", run + "/proxy/api/v1/applications", "403 ", "page /"},
		{"reader", run + "/proxy/static/%2e%2e/history/spark-s/", "403 ", "page /"},
		{"reader", run + "/proxy/static/..;/history/spark-s/", "403 ", "page /"},
		{"admin", "/health", "db.example.com", "nothing"},
		{"reader", "/health", "a store fails", "example.com"},
		{"admin", "/jobruns?selector=a>1", "400 ", "-job"},
		{"admin", "/jobruns?name=%00", "400 ", "-job"},
		{"admin", "/jobruns?after=x", "400 ", "-job"},
		{"admin", "/usage?by=label=a'b", "400 ", "north"},
	} {
		if got := f.get(t, test.user, test.path); !strings.Contains(got, test.want) || strings.Contains(got, test.unwanted) {
			t.Errorf("%s gets from %s: %s; want %q without %q", test.user, test.path, got, test.want, test.unwanted)
		}
	}

	f.rbac.allowed = nil
	f.clock.Step(11 * time.Second)
	h.ExpectPhrases(t, f.get(t, "viewer", run), "404 ")
}
