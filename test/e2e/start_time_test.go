//go:build e2e && bench

package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

var (
	firstTask = h.NewTarget("Create to first task with an optimized image, against Kubeflow's operator with the stock one",
		h.AtMost, 50, "%.0f%%")
	upgradePause = h.NewTarget("Pause in a Flink upgrade with an optimized image, against commit bfc3e7e",
		h.AtMost, 50, "%.0f%%")
)

const (
	// rounds is how often each case is timed. The cases take turns.
	rounds = 3
	// peerNamespace is served by the operator that Stoker is compared with.
	peerNamespace = "peer"
)

// preparePeer keeps Stoker out of peerNamespace, and gives both namespaces a ServiceAccount "engine" that may do
// anything. It returns a kubeconfig with a token, because Spark's client cannot read the administrator's key.
func preparePeer(t testing.TB) (kubeconfig string) {
	ensureChart(t, "watchNamespaces={"+namespace+"}", "flink.defaultConfiguration=null")
	if kubectl(t, "get", "namespace", peerNamespace, "--ignore-not-found") == "" {
		kubectl(t, "create", "namespace", peerNamespace)
		for _, name := range []string{namespace, peerNamespace} {
			kubectl(t, "create", "serviceaccount", "engine", "--namespace", name)
			kubectl(t, "create", "clusterrolebinding", "engine-"+name, "--clusterrole=cluster-admin",
				"--serviceaccount="+name+":engine")
		}
	}
	kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	h.Check(t, h.WriteKubeconfig(cluster.ConfigFor(peerNamespace, "engine"), kubeconfig))
	return kubeconfig
}

// startPeer runs the command `controller start` of another operator until the benchmark ends.
func startPeer(t testing.TB, program string, environment ...string) {
	probe := h.FreeAddress(t)
	process := exec.CommandContext(t.Context(), h.ToolPath("bin", program), "controller", "start",
		"--namespaces", peerNamespace, "--health-probe-bind-address", probe, "--metrics-bind-address=0")
	process.Env = append(os.Environ(), environment...)
	h.Check(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	h.AwaitPage(t, probe, "/healthz", "ok")
}

type timedCase struct {
	title, namespace, image string
	seconds                 []float64
}

func printMedians(cases []*timedCase) {
	for _, c := range cases {
		fmt.Printf("| %s | %.1f s | %.1f |\n", c.title, h.Median(c.seconds), c.seconds)
	}
}

// BenchmarkFirstTask measures the time from the creation of PySpark's pi until its first task.
func BenchmarkFirstTask(b *testing.B) {
	version, server := h.SparkVersions[1], h.Must(url.Parse(cluster.Config.Host))
	startPeer(b, "kubeflow-operator", "KUBECONFIG="+preparePeer(b), "JAVA_HOME="+h.ToolPath("jdk"),
		"SPARK_HOME="+h.ToolPath("spark-"+version, "pyspark"),
		"KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port())
	stock := "sandbox.invalid/spark:" + version
	optimized := optimizeImage(b, stock, peerNamespace)

	cases := []*timedCase{
		{title: "Kubeflow's operator, stock image", namespace: peerNamespace, image: stock},
		{title: "Kubeflow's operator, optimized image", namespace: peerNamespace, image: optimized},
		{title: "Stoker, stock image", namespace: namespace, image: stock},
		{title: "Stoker, optimized image", namespace: namespace, image: optimized},
	}
	for round := range rounds {
		for i, c := range cases {
			c.seconds = append(c.seconds, timeFirstTask(b, c, fmt.Sprintf("pi-%d-%d", round, i), version))
		}
	}
	printMedians(cases)
	firstTask.Record(b, 100*h.Median(cases[3].seconds)/h.Median(cases[0].seconds))
}

func timeFirstTask(t testing.TB, c *timedCase, name, version string) float64 {
	const role = "{coreRequest: 100m, memory: 512m, serviceAccount: engine}"
	job := h.RawJob(c.namespace, name,
		fmt.Sprintf(`{type: Python, mode: cluster, mainClass: null, sparkVersion: %q, image: %q,
		mainApplicationFile: %q, driver: %s, executor: %[4]s}`, version, c.image, piScript, role), "executor: {instances: 1}")
	began := time.Now()
	h.Check(t, cluster.Create(t.Context(), job))
	kubectl(t, "wait", "--namespace", c.namespace, jobs+"/"+name, "--timeout=3m",
		"--for=jsonpath={.status.applicationState.state}=COMPLETED")

	log := kubectl(t, "logs", "--namespace", c.namespace, name+"-driver", "--timestamps")
	expectContains(t, "the driver's log", log, "Pi is roughly 3.")
	launched := regexp.MustCompile(`(?m)^(\S+) .*Starting task 0\.0 in stage 0\.0`).FindStringSubmatch(log)[1]
	kubectl(t, "delete", "--namespace", c.namespace, jobs+"/"+name, "--cascade=foreground")
	return h.Must(time.Parse(time.RFC3339Nano, launched)).Sub(began).Seconds()
}

// BenchmarkUpgradePause measures the time between the last record before a savepoint upgrade and the first after it.
func BenchmarkUpgradePause(b *testing.B) {
	version := h.FlinkVersions[1]
	startPeer(b, "stoker-released", "KUBECONFIG="+preparePeer(b))
	stock := "sandbox.invalid/flink:" + version
	cases := []*timedCase{
		{title: "Commit bfc3e7e, stock image", namespace: peerNamespace, image: stock},
		{title: "Stoker, stock image", namespace: namespace, image: stock},
		{title: "Stoker, optimized image", namespace: namespace, image: optimizeImage(b, stock, peerNamespace)},
	}
	for i, c := range cases {
		job := newCounterJob(b, fmt.Sprint("pause-", i), version)
		job.Namespace = c.namespace
		job.buildJar(version, "counter.jar", "testdata/Clock.java")
		job.apply(fmt.Sprintf(`{image: %q, serviceAccount: engine, flinkConfiguration: {env.java.opts.all: null,
			heartbeat.interval: null, high-availability.kubernetes.leader-election: null,
			high-availability.type: kubernetes, high-availability.storageDir: 'file:///data/ha'}}`, c.image))
		job.expectContinues(job.Flink, 1, v1beta1.FromEmpty, "first")
		for round := range int32(rounds) {
			word := fmt.Sprint("round", round)
			job.Edit("job: {" + argsWithWord(word) + "}")
			job.expectContinues(job.Flink, round+2, v1beta1.FromPath, word)
			c.seconds = append(c.seconds, pauseBefore(job, word))
		}
		job.remove()
	}
	printMedians(cases)
	upgradePause.Record(b, 100*h.Median(cases[2].seconds)/h.Median(cases[0].seconds))
}

// pauseBefore returns the seconds between the first line with a word and the line before it.
func pauseBefore(job *counterJob, word string) float64 {
	stamps, first := map[int]float64{}, -1
	for _, file := range h.Must(filepath.Glob(filepath.Join(job.folder, "output", "part-*"))) {
		for text := range strings.Lines(string(h.Must(os.ReadFile(file)))) {
			var l line
			var millis float64
			h.Must(fmt.Sscan(text, &l.number, &l.word, &millis))
			stamps[l.number] = millis / 1000
			if l.word == word && (first < 0 || l.number < first) {
				first = l.number
			}
		}
	}
	return stamps[first] - stamps[first-1]
}
