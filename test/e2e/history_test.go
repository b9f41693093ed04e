//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
)

// TestHistory deletes real jobs the moment that they end, and asks the history about them.
func TestHistory(t *testing.T) {
	if !h.Full {
		t.Skip("this runs under `make test-full`")
	}
	ensureChart(t, historyValues(t)...)
	awaitHistory(t)
	printServerLogOnFailure(t)

	restartServerWhileDriverPrints(t)
	t.Run("jobs", func(t *testing.T) {
		t.Run("spark", testHistoryOfSpark)
		t.Run("flink", func(t *testing.T) { t.Parallel(); testHistoryOfFlink(newCounterJob(t, "kept", h.FlinkVersions[1])) })
		t.Run("failed executors", testHistoryOfFailedExecutors)
		t.Run("apache", func(t *testing.T) {
			testSparkUIOf(t, apache.SparkApplication.Descriptor, apachePiSpec("spark.executor.instances: '1'"))
		})
		t.Run("stackable", func(t *testing.T) {
			const small = "config: {resources: {cpu: {min: 100m}}}"
			testSparkUIOf(t, stackable.SparkApplication.Descriptor, "{sparkImage: "+stackableImage+", mainClass: null, "+
				"mainApplicationFile: 'local:///opt/spark/examples/src/main/python/pi.py', driver: {"+small+"}, "+
				"executor: {replicas: 1, "+small+"}}")
		})
	})

	stranger := newUser(t)
	stranger.Kubeconfig = cluster.KubeconfigForRole(t, cluster.NewNamespace(t), "admin")
	h.Expect(t, "what a stranger lists", stranger.Succeeds("history -A"), "")
	stranger.Fails("history loud --ui", "cannot get jobs")
}

// historyValues returns the chart's values for a history with Spark UIs, and creates the volume for the event logs.
func historyValues(t *testing.T) []string {
	events := filepath.Join(filepath.Dir(cluster.Kubeconfig), "events")
	h.Check(t, os.MkdirAll(events, 0o777))
	h.Check(t, os.Chmod(events, 0o777))
	const mount = `history.sparkUI.jobProperties.spark\.kubernetes\.driver\.volumes\.hostPath\.events\.`
	// The server's namespace forbids hostPath volumes, so the server gets the same folder through a claim.
	h.Must(cluster.Kubectl(fmt.Sprintf(`
{apiVersion: v1, kind: PersistentVolume, metadata: {name: events},
 spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], hostPath: {path: %q}, storageClassName: events}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: events, namespace: stoker},
 spec: {resources: {requests: {storage: 1Gi}}, accessModes: [ReadWriteMany], storageClassName: events}}`, events),
		"apply", "--filename", "-"))
	return []string{
		"history.enabled=true,history.prices.coreHour=1,history.sparkUI.eventLogDir=file:///events",
		"history.sparkUI.image=sandbox.invalid/spark:" + h.SparkVersions[len(h.SparkVersions)-1],
		"history.sparkUI.heap=512m,history.sparkUI.resources.requests.memory=100Mi",
		mount + `mount\.path=/events`, mount + `options\.path=` + events,
		"server.extraVolumes[0].name=events,server.extraVolumes[0].persistentVolumeClaim.claimName=events",
		"server.extraVolumeMounts[0].name=events,server.extraVolumeMounts[0].mountPath=/events",
	}
}

func printServerLogOnFailure(t *testing.T) {
	t.Cleanup(func() {
		if t.Failed() {
			printDiagnostics(
				t,
				kubectl(t, "logs", "--namespace", "stoker", "deployment/stoker-server", "--all-containers", "--tail=40"),
			)
		}
	})
}

func awaitHistory(t *testing.T) {
	newUser(t).AwaitOutput("usage", "CORE-HOURS")
}

const numberedLines = 50 * 1024

// restartServerWhileDriverPrints starts the job "loud", which prints 2 of its 50 MiB while the server is down.
func restartServerWhileDriverPrints(t *testing.T) {
	startJob(t, "loud", h.SparkVersions[0], fmt.Sprintf(
		"{mainApplicationFile: 'local:///scripts/history.py', arguments: ['%d']}", numberedLines))
	scaleAt := func(phrase, replicas string) {
		h.Eventually(t, func() error {
			if log, _ := cluster.Kubectl(
				"",
				"logs",
				"loud-driver",
				"--namespace",
				namespace,
				"--tail=1",
			); !strings.Contains(
				log,
				phrase,
			) {
				return fmt.Errorf("the log ends with %.80q", log)
			}
			return nil
		})
		kubectl(t, "scale", "deployment/stoker-server", "--namespace", "stoker", "--replicas", replicas)
	}
	scaleAt("waiting for the server to stop", "0")
	kubectl(t, "wait", "pods", "--namespace", "stoker", "--selector=app.kubernetes.io/component=server", "--for=delete",
		"--timeout=2m")
	signalJob(t, "loud", "stopped")
	scaleAt("waiting for the server to start", "1")
	awaitHistory(t)
	signalJob(t, "loud", "started")
}

func testHistoryOfSpark(t *testing.T) {
	t.Parallel()
	user := newUser(t)
	cluster.RecordJobs(t, namespace).AwaitState("loud", v1beta2.StateFailed)
	kubectl(t, "delete", jobs, "loud")

	log := user.Succeeds("logs loud", "ValueError: the last words", "Deleting directory")
	numbers := regexp.MustCompile(`(?m)^numbered (\d+) x+$`).FindAllStringSubmatch(log, -1)
	for i, number := range numbers {
		if number[1] != fmt.Sprint(i) {
			t.Fatalf("line %s stands in place of line %d; the gaps are %q", number[1], i,
				regexp.MustCompile(`\[stoker.*`).FindAllString(log, -1))
		}
	}
	h.Expect(t, "the numbered lines", len(numbers), numberedLines)
	h.Expect(t, "the gaps", strings.Count(log, history.GapPrefix), 0)

	user.Succeeds("history --state failed", "loud", "ApplicationFailed")
	user.Succeeds("why loud", "ValueError: the last words", "the job was deleted")
	t.Log(user.Succeeds("status loud", "Failed", "executor heap", "executor process", "in tasks", "idle", "--ui"))
	expectUsage(t, "loud")
	expectSparkUI(t, "loud", "foreach at")
}

// testHistoryOfFailedExecutors lets executors fail, whose pods the driver deletes within a second.
func testHistoryOfFailedExecutors(t *testing.T) {
	t.Parallel()
	startJob(t, "doomed", h.SparkVersions[0], "{mainApplicationFile: '"+piScript+"', sparkConf: {"+
		"spark.executor.extraJavaOptions: '-javaagent:/absent.jar', spark.executor.maxNumFailures: '5'}}",
	).AwaitState("doomed", v1beta2.StateFailed)
	kubectl(t, "delete", jobs, "doomed")

	const lastWords = "Error opening zip file or JAR manifest missing"
	log := newUser(t).Succeeds("logs doomed --executors", lastWords)
	whole, lost := strings.Count(log, lastWords), strings.Count(log, history.GapPrefix)
	t.Logf("%d logs are whole, and %d are marked as lost", whole, lost)
	h.Expect(t, "each failed executor has its log or a gap", whole+lost >= 5, true)
}

func testSparkUIOf(t *testing.T, kind *kinds.Descriptor, spec string) {
	t.Parallel()
	name := "shown-" + kind.API.Name
	job := createResource(t, kind, name, spec)
	kubectl(t, "wait", "--timeout=5m", job, "--for=condition=Complete")
	kubectl(t, "delete", job)
	expectSparkUI(t, name, "reduce at")
}

func testHistoryOfFlink(c *counterJob) {
	t, user := c.t, newUser(c.t)
	c.apply(withoutHA)
	c.awaitOutput("first")
	user.AwaitOutput("status "+c.Name, "taskmanager heap", "in tasks", "idle")
	c.Edit("job: {upgradeMode: stateless, entryClass: com.example.Absent}")
	user.AwaitOutput("why "+c.Name, "(MissingMainClass)")
	var live struct{ Cause string }
	h.Check(t, json.Unmarshal([]byte(user.Succeeds("why -o json "+c.Name)), &live))
	c.remove()

	user.Succeeds("history --cause "+live.Cause, c.Name)
	t.Log(
		user.Succeeds("why "+c.Name, "("+live.Cause+")", "com.example.Absent", "the job was deleted", "stoker-state-"),
		user.Succeeds("status "+c.Name),
	)
	user.Succeeds("logs "+c.Name, "ClassNotFoundException: com.example.Absent")
	user.Succeeds("logs --attempt 1 "+c.Name, "Starting ", "Completed checkpoint 1 ")
	expectUsage(t, c.Name)
}

// expectUsage checks that a job's usage is what a few small pods reserve in a few minutes.
func expectUsage(t testing.TB, name string) {
	var report history.UsageReport
	h.Check(t, json.Unmarshal([]byte(newUser(t).Succeeds("usage -o json "+name)), &report))
	total := report.Total
	if total.Runs != 1 || total.CoreHours < 0.0005 || total.CoreHours > 0.2 || total.GiBHours < total.CoreHours ||
		total.Idle == nil || *total.Cost != total.CoreHours {
		t.Errorf("the usage of %s is %+v", name, total)
	}
}

func expectSparkUI(t *testing.T, name, phrase string) {
	command := newUser(t).Start("", "history --ui "+name).Await("Open that address")
	browser := &http.Client{Jar: h.Must(cookiejar.New(nil))}
	open := func(address, phrase string) (shown *url.URL) {
		h.Eventually(t, func() error {
			response, err := browser.Do(h.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)))
			if err != nil {
				return err
			}
			defer response.Body.Close()
			shown = response.Request.URL
			if page := string(h.Must(io.ReadAll(response.Body))); !strings.Contains(page, phrase) {
				return fmt.Errorf("%s answers %s: %.600s", shown, response.Status, page)
			}
			return nil
		})
		return shown
	}
	page := open(command.AwaitURL(), phrase)
	open(h.Must(page.Parse("/static/webui.js")).String(), "function")
}
