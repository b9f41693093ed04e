package submitter

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	h "stoker.dev/stoker/test/harness"
)

// newServer returns a server without an API client, which a rejected request must never need.
func newServer() *Server {
	accounts := rbac.DefaultServiceAccounts()
	accounts.Reserved = []string{"jobs/stoker"}
	return &Server{
		Namespaces:      []string{"jobs"},
		ServiceAccounts: accounts,
		Version:         sparkconf.Version{Major: 3, Minor: 5, Text: "3.5"},
		MaxRequestBytes: 1000,
		MaxInFlight:     1,
	}
}

func TestBadRequestsAreRefusedByName(t *testing.T) {
	job := func(args string) string {
		return h.JSON(
			"{submission_id: a, spark_submit_args: [--conf, spark.kubernetes.namespace=jobs, " +
				"-c, spark.kubernetes.container.image=i, " +
				args + ", 'local:///a.py']}",
		)
	}
	const serviceAccountOption = "--conf=spark.kubernetes.authenticate.driver.serviceAccountName="
	for _, c := range []struct{ method, path, kind, body, want string }{
		{"GET", Route, "", "", "405 METHOD_NOT_ALLOWED"},
		{"POST", "/", "application/json", "", "404 BAD_REQUEST"},
		{"POST", Route, "text/plain", job("-v"), "415 UNSUPPORTED_MEDIA_TYPE"},
		{body: "{", want: "400 BAD_REQUEST"},
		{body: `{"spark_submit_args": "a"}`, want: "400 BAD_REQUEST spark_submit_args"},
		{body: `{"driver_pod_template": {"spec": {"overhead": {"cpu": "1e-999999999"}}}}`, want: "400 BAD_REQUEST protocol"},
		{body: "{}", want: "400 BAD_REQUEST submission_id"},
		{body: job(strings.Repeat("a", 1000)), want: "413 BAD_REQUEST 1000"},
		{body: strings.Replace(job("-v"), "=jobs", "=kube-system", 1), want: "403 BAD_REQUEST kube-system --namespaces"},
		{body: job("--conf, spark.kubernetes.namespace=other"), want: "400 INVALID_SPARK_SUBMIT_ARGS two namespaces"},
		{body: job("--deploy-mode, client"), want: "400 INVALID_SPARK_SUBMIT_ARGS --deploy-mode"},
		{body: job("--master, yarn"), want: "400 INVALID_SPARK_SUBMIT_ARGS --master"},
		{body: job("--properties-file, /etc/passwd"), want: "400 INVALID_SPARK_SUBMIT_ARGS disk"},
		{
			body: job("--conf, spark.kubernetes.driver.podTemplateFile=/etc/passwd"), want: "400 INVALID_SPARK_SUBMIT_ARGS disk",
		},
		{body: job("--conf, spark.kubernetes.driver.pod.featureSteps=a.B"), want: "400 INVALID_SPARK_SUBMIT_ARGS JVM"},
		{body: job("--queue, a"), want: "400 INVALID_SPARK_SUBMIT_ARGS --queue"},
		{body: job("--driver-memory, lots"), want: "400 INVALID_SPARK_SUBMIT_ARGS --driver-memory"},
		{body: job(serviceAccountOption + "stoker"), want: "400 INVALID_SPARK_SUBMIT_ARGS own"},
		{body: job(serviceAccountOption + "stoker-job-kubeflow-other"), want: "400 INVALID_SPARK_SUBMIT_ARGS generated"},
		{
			body: strings.Replace(job("-v"), "{", `{"driver_pod_template":{"spec":{"containers":[{"name":"A_B"}]}},`, 1),
			want: "400 INVALID_POD_TEMPLATE A_B",
		},
	} {
		if c.method == "" {
			c.method, c.path, c.kind = http.MethodPost, Route, "application/json; charset=utf-8"
		}
		request, response := httptest.NewRequestWithContext(t.Context(), c.method, c.path,
			strings.NewReader(c.body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", c.kind)
		newServer().ServeHTTP(response, request)
		got := fmt.Sprint(response.Code, " ", response.Body)
		if slices.ContainsFunc(strings.Fields(c.want), func(word string) bool { return !strings.Contains(got, word) }) {
			t.Errorf("%.200s: got %s, want %s", c.body, got, c.want)
		}
	}
}

func TestOverloadedServerAsksForARetry(t *testing.T) {
	server, response := newServer(), httptest.NewRecorder()
	server.inFlight.Store(1)
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, Route, strings.NewReader("{}"))
	request.Header.Set("Content-Type", "application/json")
	server.ServeHTTP(response, request)
	if !strings.Contains(response.Body.String(), string(CodeOverloaded)) || server.inFlight.Load() != 1 {
		t.Errorf("got %s", response.Body)
	}
}

// Nothing of a manifest is lost on its way through the arguments and the two templates.
func TestJobThroughTheSubmitterGetsTheSameDriver(t *testing.T) {
	const role = `{memory: 1.5Gi, tolerations: [{key: spot}], configMaps: [{name: c, path: /c}],
		secrets: [{name: s.s, path: /s, secretType: Generic}],
		sidecars: [{name: side, image: i}], nodeSelector: {a: b}, env: [{name: A, value: b}], labels: {team: data}}`
	object := &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "tally", UID: "uid"}}
	object.Spec = h.Spec(
		`{sparkVersion: 4.1.2, arguments: [--conf, "a b"], proxyUser: u,
		deps: {packages: ["a:b:1"], jars: [/a.jar]}, batchScheduler: yunikorn,
		sparkConfigMap: files, sparkConf: {spark.a: "x=y\nz", spark.master: yarn},
		driver: ` + role + ", executor: " + role + "}",
	)
	settings := kinds.DefaultSettings()
	settings.Batch.Enabled = true
	direct := kubeflow.SparkApplication.Preview(settings, object).Objects
	settings.RemoteSubmit = &kinds.RemoteSubmit{Master: "https://cluster"}
	sent := kubeflow.SparkApplication.Preview(settings, object).Objects.Submission
	sent.Driver.Finalizers = []string{"a/b"}

	id := resources.Attempt{JobUID: "uid", Number: 1}.ID()
	built, failure := newServer().buildObjects(
		&Request{SubmissionID: id, Args: sent.Args, Driver: sent.Driver, Executor: sent.Executor},
		time.Unix(0, 0),
	)
	if failure != nil {
		t.Fatal(failure)
	}
	want := direct.Pod
	want.Finalizers, want.Spec.SchedulingGates = []string{"a/b"}, []corev1.PodSchedulingGate{{Name: "stoker.dev/account"}}
	want.Annotations["stoker.dev/spark-version"], want.Annotations["stoker.dev/submission"] = "4.1.2", id
	for _, pod := range []*corev1.Pod{want, built.Pod} {
		slices.SortStableFunc(
			pod.Spec.Containers[0].Env,
			func(a, b corev1.EnvVar) int { return strings.Compare(a.Name, b.Name) },
		)
	}
	if diff := cmp.Diff(want, built.Pod); diff != "" {
		t.Errorf("the driver (-direct +submitted):\n%s", diff)
	}
	built.ConfigMap.Data[resources.PropertiesFile] = strings.Replace(built.ConfigMap.Data[resources.PropertiesFile],
		"spark.kubernetes.submission.waitAppCompletion=false\n", "", 1)
	if diff := cmp.Diff(direct.ConfigMap.Data, built.ConfigMap.Data); diff != "" {
		t.Errorf("its files (-direct +submitted):\n%s", diff)
	}
}

// recordingClock records each wait, and returns from it at once.
type recordingClock struct {
	clock.RealClock
	waits []time.Duration
}

func (c *recordingClock) After(wait time.Duration) <-chan time.Time {
	c.waits = append(c.waits, wait)
	return time.After(0)
}

func TestClientRetriesTemporaryErrorsAndClassifiesTheRest(t *testing.T) {
	failure := func(status int, code Code, message string) string {
		return fmt.Sprintf(`%d {"error_code": %q, "message": %q}`, status, code, message)
	}
	for _, c := range []struct {
		responses []string
		want      string
	}{
		{[]string{"201 {}"}, "[] "},
		{[]string{"200 <html>", failure(503, CodeOverloaded, "busy"), `200 {"duplicate_submission": true}`}, "[2s 4s] "},
		{[]string{"502 gateway"}, "[2s 4s] SubmitterUnavailable"},
		{[]string{"307 elsewhere"}, "[2s 4s] SubmissionFailed"},
		{[]string{failure(500, CodeInternal, "cannot use hunter2-hunter2")}, "[2s 4s] SubmissionFailed"},
		{[]string{failure(500, CodeInternal, "pods is forbidden: exceeded quota: q")}, "[2s 4s] QuotaExceeded"},
		{[]string{failure(500, CodeInvalidArgs, "no")}, "[] SubmissionFailed"},
		{[]string{failure(409, CodeDriverExists, "no")}, "[] NameTaken"},
	} {
		var bodies []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			response, status := c.responses[min(len(bodies), len(c.responses)-1)], 0
			bodies = append(bodies, string(h.Must(io.ReadAll(r.Body))))
			h.Must(fmt.Sscan(response, &status))
			w.Header().Set("Location", "/")
			w.WriteHeader(status)
			h.Must(io.WriteString(w, response[4:]))
		}))
		waits, reason := &recordingClock{}, ""
		client := &Client{
			URL:      server.URL,
			HTTP:     NewHTTPClient(nil, time.Minute),
			MaxTries: 3,
			Backoff:  2 * time.Second,
			Clock:    waits,
		}
		if err := client.Submit(t.Context(), &Request{SubmissionID: "a"}, nil); err != nil {
			classified := ClassifyError(err, []string{"hunter2-hunter2"})
			reason = classified.Reason
			if strings.Contains(classified.Problem, "hunter2") {
				t.Errorf("%q holds a value of the job", classified.Problem)
			}
		}
		if got := fmt.Sprint(waits.waits, " ", reason); got != c.want || len(bodies) != len(waits.waits)+1 ||
			len(slices.Compact(bodies)) != 1 {
			t.Errorf("%v: got %q, want %q, after %q", c.responses, got, c.want, bodies)
		}
		h.Check(t, client.WaitUntilReachable(t.Context()))
		server.Close()
	}
	if reason := ClassifyError(errors.New("connection refused"), nil).Reason; reason != "SubmitterUnavailable" {
		t.Errorf("no response at all means %s", reason)
	}
}
