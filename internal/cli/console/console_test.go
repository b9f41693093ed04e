package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
)

const markup = `<script>alert("x")</script>`

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func at(seconds int) metav1.Time {
	return metav1.NewTime(noon.Add(time.Duration(seconds) * time.Second))
}

// numberedJob returns a job that has been evicted once. The job is unschedulable if n is a multiple of ten.
func numberedJob(n int) *jobview.Job {
	conditions := "{type: Ready, status: 'True', reason: DriverRunning}"
	if n%10 == 0 {
		conditions = fmt.Sprintf("{type: Ready, status: 'False', reason: Unschedulable, message: %q}", markup)
	}
	return jobview.NewJob(kubeflow.SparkApplication.Descriptor, &kinds.Object{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "team", Name: fmt.Sprint("job-", n), UID: types.UID(fmt.Sprint(n)), CreationTimestamp: at(-n),
			Labels: map[string]string{"shard": fmt.Sprint(n % 2)},
		},
		Status: []byte(h.JSON(fmt.Sprintf(`{lifecycle: {phase: Running}, conditions: [%s], attempts: [
  {number: 1, startTime: "2026-01-01T12:00:00Z", runningTime: "2026-01-01T12:00:10Z", endTime: "2026-01-01T12:00:40Z",
    outcome: Failed, reason: Evicted, message: %q},
  {number: 2, startTime: "2026-01-01T12:00:50Z", runningTime: "2026-01-01T12:01:00Z"}]}`, conditions, markup))),
	})
}

// fakeSource serves a numberedJob for every name. Each job has a driver whose UI is at the address ui.
type fakeSource struct {
	fakeHistory
	ui string
}

func (fakeSource) Get(_ context.Context, _ *kinds.Descriptor, _, name string) (*jobview.Job, error) {
	var n int
	_, err := fmt.Sscanf(name, "job-%d", &n)
	return numberedJob(n), err
}

func (fakeSource) Detail(_ context.Context, job *jobview.Job) *jobview.Detail {
	executor := func(number int, state string, seconds int) corev1.Event {
		name := fmt.Sprint("x-exec-", number)
		return corev1.Event{
			Reason:        "SparkExecutor" + state,
			Message:       markup,
			LastTimestamp: at(seconds),
			Related:       &corev1.ObjectReference{Name: name},
		}
	}
	return &jobview.Detail{
		Job: job,
		Events: []corev1.Event{
			executor(1, "Pending", 15),
			executor(1, "Running", 20),
			executor(2, "Pending", 70),
			executor(2, "Failed", 75),
		},
		Pods: job.DescribePods([]corev1.Pod{
			{
				ObjectMeta: metav1.ObjectMeta{Name: "driver", CreationTimestamp: at(50)},
				Spec: corev1.PodSpec{
					Containers: []corev1.Container{
						{Name: "spark", Ports: []corev1.ContainerPort{{Name: "spark-ui", ContainerPort: 4040}}},
					},
				},
				Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
					{Name: "spark", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
				}},
			},
		}, nil, noon),
	}
}

func (c fakeSource) Facts(ctx context.Context, job *jobview.Job) *why.Facts {
	return &why.Facts{Detail: c.Detail(ctx, job), Now: noon}
}

func (fakeSource) Grants(context.Context, *why.Facts) ([]jobclient.JobPermission, error) {
	return nil, nil
}

func (fakeSource) Logs(
	_ context.Context,
	_ *jobview.Job,
	_ jobclient.LogQuery,
	emit jobclient.LineFunc,
) (string, error) {
	emit("driver", markup)
	return "", nil
}

func (c fakeSource) DialUI(context.Context, *jobview.Job, *jobview.Pod) (net.Conn, error) {
	return new(net.Dialer).Dial("tcp", c.ui)
}

func (fakeSource) Explain(err error) error { return err }

func startConsole(t testing.TB, source Source, jobs int) *Local {
	c := h.Must(Listen(t.Context(), func() Source { return source }, "test", "team", 0))
	all := jobclient.WatchEvent{IsRelist: true}
	for n := 1; n <= jobs; n++ {
		all.Jobs = append(all.Jobs, numberedJob(n))
	}
	c.Jobs.Apply(Scope{Kind: kubeflow.SparkApplication.Descriptor}, all)
	c.Now = func() time.Time { return at(100).Time }
	go func() { _ = c.Serve(t.Context()) }()
	return c
}

func send(t testing.TB, client *http.Client, method, address string, changes ...func(*http.Request)) (int, string) {
	request := h.Must(http.NewRequestWithContext(t.Context(), method, address, http.NoBody))
	for _, change := range changes {
		change(request)
	}
	response, err := client.Do(request)
	h.Check(t, err)
	defer response.Body.Close()
	return response.StatusCode, string(h.Must(io.ReadAll(response.Body)))
}

func get(t testing.TB, address string) string {
	status, body := send(t, http.DefaultClient, http.MethodGet, address)
	h.Expect(t, "the status of "+address+", with "+body, status, http.StatusOK)
	return body
}

const jobPath = "jobs/sparkapplication.sparkoperator.k8s.io/team/job-"

func TestConsoleRequiresItsOwnHostAndToken(t *testing.T) {
	c := startConsole(t, fakeSource{}, 1)
	origin := "http://" + c.listener.Addr().String()
	h.ExpectPhrases(t, origin, "127.0.0.1:")
	for what, r := range map[string]struct {
		method, address, host string
		want                  int
	}{
		"its own":           {"GET", c.URL(), "", http.StatusOK},
		"no token":          {"GET", origin + "/rows", "", http.StatusForbidden},
		"a wrong token":     {"GET", origin + "/" + strings.Repeat("A", len(c.token)) + "/", "", http.StatusForbidden},
		"a longer token":    {"GET", origin + "/" + c.token + "A/", "", http.StatusForbidden},
		"another host name": {"GET", c.URL(), "console.example.com", http.StatusMisdirectedRequest},
		"a write":           {"POST", c.URL(), "", http.StatusMethodNotAllowed},
		"another namespace": {"GET", c.URL() + strings.Replace(jobPath, "team", "other", 1) + "1", "", http.StatusNotFound},
	} {
		status, body := send(t, http.DefaultClient, r.method, r.address,
			func(request *http.Request) { request.Host = r.host })
		h.Expect(t, what, status, r.want)
		if status != http.StatusOK && status != http.StatusNotFound && strings.Contains(body, c.token) {
			t.Errorf("%s is told the token", what)
		}
	}
}

func TestJobTextIsEscaped(t *testing.T) {
	c := startConsole(t, fakeSource{}, 10)
	for _, path := range []string{
		"", "rows", "?q=" + url.QueryEscape(markup), jobPath + "10", jobPath + "10/overview",
		jobPath + "10/log",
	} {
		if page := get(t, c.URL()+path); strings.Contains(page, "<script>") || !strings.Contains(page, "&lt;script&gt;") {
			t.Errorf("%s does not show it as text:\n%s", path, page)
		}
	}
}

func TestListIsFilteredPagedAndLive(t *testing.T) {
	c := startConsole(t, fakeSource{}, 250)
	expectRows := func(query, want string) {
		t.Helper()
		h.ExpectPhrases(t, get(t, c.URL()+"rows?"+query), want)
	}
	h.Expect(t, "rows on a page", strings.Count(get(t, c.URL()), `class="job"`), pageSize)
	expectRows("page=99", "201–250 of 250")
	expectRows("show=problem", "1–25 of 25")
	expectRows("q=UNSCHED+job-1", "1–11 of 11")
	expectRows("q=shard%3D1&show=running&page=2", "101–125 of 125")
	expectRows("q=absent", "No job matches")

	c.Jobs.Apply(
		Scope{Kind: kubeflow.SparkApplication.Descriptor},
		jobclient.WatchEvent{Jobs: []*jobview.Job{numberedJob(10)}, IsDeleted: true},
	)
	lost := jobclient.WatchEvent{Err: errors.New("the line is down")}
	c.Jobs.Apply(Scope{Kind: kubeflow.SparkApplication.Descriptor}, lost)
	expectRows("show=problem", "of 24")
	expectRows("", "the line is down")
	c.Jobs.Apply(
		Scope{Kind: kubeflow.SparkApplication.Descriptor},
		jobclient.WatchEvent{Jobs: []*jobview.Job{numberedJob(1)}, IsRelist: true},
	)
	expectRows("", "1–1 of 1")
	h.Expect(t, "the notice stays", strings.Contains(get(t, c.URL()), "the line is down"), false)
}

func TestListHidesAKindForAsLongAsItIsForbidden(t *testing.T) {
	c := startConsole(t, fakeSource{}, 3)
	kind := kubeflow.SparkApplication.Descriptor
	refusal := fmt.Errorf("%w; a remedy", apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no")))

	c.Jobs.Apply(Scope{Kind: kind}, jobclient.WatchEvent{Err: refusal})
	h.ExpectPhrases(t, get(t, c.URL()), "you may not list them: "+kind.CRDName(), "There are no jobs here")

	c.Jobs.Apply(Scope{Kind: kind}, jobclient.WatchEvent{Jobs: []*jobview.Job{numberedJob(1)}, IsRelist: true})
	h.Expect(t, "the notice stays", strings.Contains(get(t, c.URL()), "you may not list"), false)
}

func TestTimeline(t *testing.T) {
	var lanes []string
	for _, l := range newTimeline(fakeSource{}.Detail(t.Context(), numberedJob(1)), at(100).Time).Lanes {
		words := []string{l.Label}
		for _, b := range []*bar{l.Waiting, l.Running} {
			if b != nil {
				words = append(words, fmt.Sprintf("%.0f+%.0f", b.X, b.Width))
			}
		}
		for _, m := range l.Markers {
			words = append(words, fmt.Sprintf("%s@%.0f", m.Shape, m.X))
		}
		lanes = append(lanes, strings.Join(words, " "))
	}
	h.Expect(t, "the lanes", strings.Join(lanes, "; "),
		"Attempt 1 0+10 10+30 disrupted@40; executor 1 15+5 20+20; Attempt 2 50+10 60+40; executor 2 70+5 failed@75")
}

func TestEachJobUIHasItsOwnOriginAndKey(t *testing.T) {
	ui := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "planted", Value: "x"})
		fmt.Fprint(w, r.Host, " ", r.URL, " cookies=", r.Header.Get("Cookie"))
	}))
	defer ui.Close()
	c := startConsole(t, fakeSource{ui: ui.Listener.Addr().String()}, 0)
	browser := &http.Client{Jar: h.Must(cookiejar.New(nil))}
	enter := func(job string) (origin string) {
		_, seen := send(t, browser, "GET", c.URL()+jobPath+job+"/ui")
		host, rest, _ := strings.Cut(seen, " ")
		h.Expect(t, "what the job gets", rest, "/ cookies=")
		return "http://" + host
	}
	first, second := enter("1"), enter("2")
	if first == second || strings.HasPrefix(c.URL(), first) || enter("1") != first {
		t.Errorf("the origins are %s, %s and %s", first, second, c.URL())
	}
	h.Expect(t, "cookies", len(browser.Jar.Cookies(h.Must(url.Parse(first)))), 2)
	for what, r := range map[string]struct {
		client       *http.Client
		method, path string
		want         int
	}{
		"a page":                            {browser, "GET", "/stages/", http.StatusOK},
		"another browser":                   {http.DefaultClient, "GET", "/", http.StatusForbidden},
		"a wrong key":                       {http.DefaultClient, "GET", "/?stoker-key=" + c.token, http.StatusForbidden},
		"Spark's kill":                      {browser, "GET", "/jobs/job/kill/?id=1", http.StatusForbidden},
		"Flink's cancel":                    {browser, "GET", "/jobs/a/yarn-cancel", http.StatusForbidden},
		"a cancel that Flink decodes twice": {browser, "GET", "/jobs/a/yarn%252Dcancel", http.StatusForbidden},
		"a cancel that Flink cuts short":    {browser, "GET", "/jobs/a/yarn-cancel%3F", http.StatusForbidden},
		"a write":                           {browser, "PATCH", "/jobs/a", http.StatusMethodNotAllowed},
	} {
		status, _ := send(t, r.client, r.method, first+r.path)
		h.Expect(t, what, status, r.want)
	}
}

// Each request follows a change, so the store sorts its jobs again.
func BenchmarkListOf5000(b *testing.B) {
	c := startConsole(b, fakeSource{}, 5000)
	changed := jobclient.WatchEvent{Jobs: []*jobview.Job{numberedJob(1)}}
	for b.Loop() {
		c.Jobs.Apply(Scope{Kind: kubeflow.SparkApplication.Descriptor}, changed)
		get(b, c.URL()+"rows?q=job")
	}
}

func TestAttentionGroupsTheProblems(t *testing.T) {
	c := startConsole(t, fakeSource{}, 95)
	page := get(t, c.URL()+"attention")
	h.ExpectPhrases(t, page, "<b>9</b> with a problem", "<b>95</b> in all", "Unschedulable", "9 jobs", "q=team/")
	h.Expect(t, "the jobs that are named", strings.Count(page, `class="job"`), maxJobsPerCause)
	h.ExpectPhrases(t, get(t, c.URL()+"rows?show=problem&q=team/"), "1–9 of 9")
	h.ExpectPhrases(t, get(t, c.URL()+"rows?show=problem&q=eam/"), "No job matches")
}

func TestFlinkLanes(t *testing.T) {
	job := &jobview.Detail{Job: numberedJob(1), Progress: &jobview.Progress{Flink: &jobview.FlinkProgress{
		FailureTimes: []time.Time{at(70).Time, at(-5).Time},
		RecentCheckpoints: []restapi.CheckpointRecord{
			{ID: 2, Status: "FAILED", Triggered: at(90).Time, Duration: time.Second, Failure: "Checkpoint expired"},
			{ID: 1, Status: "COMPLETED", Triggered: at(80).Time, Duration: time.Second / 4, StateBytes: 3000},
		},
	}}}
	job.Flink = &kinds.FlinkSummary{
		Autoscaler: &v1beta1.Autoscaler{Decisions: []v1beta1.ScalingDecision{{Time: at(60), Message: "1 to 2"}}},
	}
	var markers []string
	for _, l := range flinkLanes(job, noon) {
		for _, m := range l.Markers {
			markers = append(markers, fmt.Sprint(l.Label, " ", m.Shape, ": ", m.Title))
		}
	}
	h.Expect(t, "the markers", strings.Join(markers, "; "), "Restarts failed: an exception at 12:01:10 UTC; "+
		"Scaling scaled: 1 to 2; Checkpoints failed: Checkpoint expired; Checkpoints checkpoint: 3 KiB in 250ms")
	h.Expect(t, "the shorter bar", checkpointRows(job)[1].Share, 25.0)
}
