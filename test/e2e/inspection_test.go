//go:build e2e && full

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
)

// ensureFinishedJob calls runToEnd, which creates the named job and runs it to its end, unless the job exists.
// Such jobs take minutes, and the tests in this file only read them, so a job that TestSpark has left serves as
// well.
func ensureFinishedJob(t *testing.T, kindAndName string, runToEnd func(*testing.T)) {
	t.Helper()
	if kubectl(t, "get", kindAndName, "--ignore-not-found", "--output=name") == "" {
		runToEnd(t)
	}
}

// TestConsole proves in a real browser that the console lists and explains jobs, escapes their text, works by
// keyboard, and is out of reach of the scripts in Spark's UI.
func TestConsole(t *testing.T) {
	ensureChart(t)
	ensureFinishedJob(t, jobs+"/evicted", testEvictions)
	ensureFinishedJob(t, jobs+"/flaky", testRetry)
	ensureFinishedJob(t, jobs+"/report", testRun)
	ensureFinishedJob(t, stackable.SparkApplication.CRDName()+"/stackable", testStackable)
	startStuckJob(t, "mistyped", withMistypedImage)

	const markup = "<img src=x onerror=alert(1)>"
	b := openConsole(t)
	b.open("").awaitText("main", "evicted", "flaky", "ImagePullFailed", "stackable")

	// The list is live, and a job's words stay words. The API server quotes that one as it refuses the pod.
	history := startJob(t, "live", h.SparkVersions[1],
		"{mainApplicationFile: '"+waitingScript+"', executor: {instances: 1}}")
	startJob(
		t,
		"markup",
		h.SparkVersions[0],
		"{mainApplicationFile: '"+piScript+"', driver: {priorityClassName: '"+markup+"'}}",
	)
	b.awaitText("main", "live", markup)
	b.open("jobs/sparkapplication.sparkoperator.k8s.io/"+namespace+"/markup").awaitText("#why", markup)
	h.Expect(t, "pictures that a job has put in", b.await("document.querySelectorAll('main img').length"), "0")
	b.open("")
	kubectl(t, "delete", jobs, "markup")
	awaitWorking(t, history, "live", 1, 1)
	b.awaitText("main", "the driver is running").screenshot("jobs")

	// By keyboard alone.
	b.press("/evic").awaitText("#range", "1–1 of 1").press(kb.Enter).await("document.activeElement.innerText", "evicted")
	b.press(
		kb.Enter).awaitText("#why", "evicted from its node").awaitText("#timeline", "Attempt 1", "Attempt 2", "executor 3")
	b.await("document.querySelector('.lanes .mark.disrupted').textContent", "Evicted")
	b.awaitText(
		"#log",
		"sum=10",
	).awaitText("#permissions", "stoker-job-kubeflow-evicted", "deletecollection pods",
		"only while").screenshot("evicted")
	b.press(kb.Escape).await("document.getElementById('filter').value", "evic")

	b.open(
		"jobs/sparkapplication.sparkoperator.k8s.io/"+namespace+"/report",
	).awaitText("#why", "ValueError").awaitText("#log", "Traceback").screenshot("failed")
	b.open(
		"jobs/sparkapplication.sparkoperator.k8s.io/"+namespace+"/live",
	).awaitText("#log", "executor 1", "Finished task").screenshot("live")
	b.awaitText("#permissions", "deletecollection pods", "Yes")

	// A log's tab neither reloads the page nor leaves the log out of view.
	b.await("window.isSamePage = true")
	b.click(`#log a[id$="-exec-1"]`).awaitText("#log [aria-current]", "executor 1")
	b.await("window.isSamePage && document.getElementById('lines').getBoundingClientRect().bottom <= innerHeight", "true")
	b.mutex.Lock()
	h.Expect(t, "what the browser complains of", strings.Join(b.consoleMessages, "\n"), "")
	b.mutex.Unlock()

	// Spark's own pages work, and their scripts get nothing of the console's.
	b.enterUI().awaitText("body", "Spark Jobs", "foreach at /scripts/hold.py")
	seen := b.await("[location.href, document.referrer, document.cookie, window.opener, sessionStorage.length]")
	if !strings.HasSuffix(seen, "/jobs/,,,,0") {
		t.Errorf("the job's page sees %s", seen)
	}
	attempt := chromedp.Evaluate[string](fmt.Sprintf("fetch(%q).then(() => 'read', () => 'refused')", b.root),
		chromedp.EvalAwaitPromise)
	h.Expect(t, "the console's page, even with its token", h.Must(chromedp.Run(b.ctx, attempt)), "refused")
	kubectl(t, "delete", jobs, "live", "--cascade=foreground")
}

// TestCheckAndReport proves that `stoker check` has no warning for a sound install, and that `stoker report`
// holds the jobs' problems and no token.
func TestCheckAndReport(t *testing.T) {
	ensureChart(t)
	ensureFinishedJob(t, jobs+"/report", testRun)
	startStuckJob(t, "secretless", withMissingSecret)
	u := newUser(t)
	// The report takes the jobs whose status has a problem, which `stoker why` can see sooner.
	u.AwaitOutput("status secretless", "gives the cause and the next step")

	said := u.Succeeds("check", "refuses a bad job", "permissions that it needs",
		"CRDs that stoker/stoker serves are current")
	if strings.Contains(said, "warning") {
		t.Errorf("a sound install gets a warning:\n%s", said)
	}
	file := filepath.Join(t.TempDir(), "report.tar.gz")
	u.Succeeds("report --logs --file " + file)
	all := h.Must(h.Run(t.Context(), nil, "", "tar", "--extract", "--to-stdout", "--file", file))
	h.ExpectPhrases(t, all, "cause: ApplicationFailed", "cause: ContainerNotCreated", "Status changed",
		"ValueError: no table for [redacted]")
	if strings.Contains(all, "open-sesame") {
		t.Error("the report holds a job's token")
	}
}
