//go:build bench

package bench

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
)

// operator is the real binary, with the arguments and the account that the chart gives it.
type operator struct {
	*environment
	args              []string
	metrics, profiler string
	process           *exec.Cmd
	ended             chan struct{}
}

var (
	ofJobs = fmt.Sprintf("{kind=%q", kubeflow.SparkApplication.Label())
	// saved numbers the files of -profiles.
	saved atomic.Int32
)

func (s *environment) startOperator(flags ...string) *operator {
	deployment, kubeconfig := &appsv1.Deployment{}, filepath.Join(s.TempDir(), "kubeconfig")
	h.Check(s, s.Get(s.ctx, client.ObjectKey{Namespace: "stoker", Name: "stoker"}, deployment))
	pod := deployment.Spec.Template.Spec
	h.Check(s, h.WriteKubeconfig(s.ConfigFor("stoker", pod.ServiceAccountName), kubeconfig))
	o := &operator{environment: s, metrics: h.FreeAddress(s), profiler: h.FreeAddress(s)}
	o.args = slices.Concat(pod.Containers[0].Args, flags, []string{
		"--kubeconfig", kubeconfig, "--leader-election-lock-namespace=stoker",
		"--metrics-bind-address", o.metrics, "--pprof-bind-address", o.profiler, "--health-probe-bind-address=0",
	})
	o.start()
	o.awaitWorkers()
	return o
}

func (o *operator) file(suffix string) string {
	return filepath.Join(*profiles, fmt.Sprintf("%02d-%s-%s", saved.Add(1), o.Name(), suffix))
}

func (o *operator) start() {
	process, ended := exec.CommandContext(o.ctx, binary, o.args...), make(chan struct{})
	if *profiles != "" {
		log := h.Must(os.Create(o.file("operator.log")))
		defer log.Close()
		process.Stderr = log
	}
	h.Check(o, process.Start())
	o.process, o.ended = process, ended
	o.running.Go(func() { _ = process.Wait(); close(ended) })
}

func (o *operator) awaitWorkers() {
	o.awaitMetric(
		fmt.Sprintf("controller_runtime_max_concurrent_reconciles{controller=%q}", kubeflow.SparkApplication.Label()), 1)
	// That series is there before the caches are full. The operator is up once it has seen to a job.
	job := h.RawJob(o.namespace, "warm-up", "{suspend: true}")
	h.Check(o, o.Create(o.ctx, job))
	h.Must(
		o.Kubectl("", "wait", "--namespace", o.namespace, "sparkapp/warm-up",
			"--for=jsonpath={.status.applicationState.state}=SUSPENDED", "--timeout=30m"),
	)
	h.Check(o, o.Delete(o.ctx, job))
}

func (o *operator) stop(signal syscall.Signal) {
	_ = o.process.Process.Signal(signal)
	<-o.ended
}

func (o *operator) restart() {
	o.stop(syscall.SIGTERM)
	o.start()
	o.awaitWorkers()
}

// cpu is the time that the whole process has taken since its start.
func (o *operator) cpu() time.Duration {
	return time.Duration(h.Must(h.Must(procfs.NewProc(o.process.Process.Pid)).Stat()).CPUTime() * float64(time.Second))
}

// awaitIdle waits until the process uses almost no CPU time.
func (o *operator) awaitIdle() {
	var now time.Duration
	o.await("the operator to become idle", 2*time.Second, func() bool {
		before := now
		now = o.cpu()
		return now-before < 50*time.Millisecond
	})
}

// peakMemory is the most resident memory that the process has had, in MiB. Its usage at exit would count this
// process's too.
func (o *operator) peakMemory() float64 {
	return numberAfter("VmHWM:", string(h.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", o.process.Process.Pid))))) / 1024
}

func numberAfter(label, text string) float64 {
	return h.Must(strconv.ParseFloat(regexp.MustCompile(label + `\s*(\d+)`).FindStringSubmatch(text)[1], 64))
}

// fetch returns nothing while the operator is down.
func fetch(ctx context.Context, address, path string) string {
	request := h.Must(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, http.NoBody))
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	return string(page)
}

// sumMetric returns the sum of the operator's metric series that begin with the prefix.
func (o *operator) sumMetric(prefix string) (sum float64) {
	for line := range strings.Lines(fetch(o.ctx, o.metrics, "/metrics")) {
		if strings.HasPrefix(line, prefix) {
			sum += h.Must(strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64))
		}
	}
	return sum
}

func (o *operator) awaitMetric(prefix string, least int) {
	o.Helper()
	reaches := func(sum int) func() bool {
		return func() bool {
			select {
			case <-o.ended:
				o.Fatalf("the operator has ended with %v; -profiles keeps its log", o.process.ProcessState)
			default:
			}
			return o.sumMetric(prefix) >= float64(sum)
		}
	}
	// Each look counts towards the operator's CPU, so only the last stretch is watched closely.
	const lastStretch = 120
	o.await(fmt.Sprint("nearly ", least, " of ", prefix), 2*time.Second, reaches(least-lastStretch))
	o.await(fmt.Sprint(least, " of ", prefix), 250*time.Millisecond, reaches(least))
}

// A watch would tell the same as these, at a cost to the API server. The operator counts only what it has stored.
func (o *operator) awaitLaunches(jobs int) { o.awaitMetric("stoker_launches_total"+ofJobs, jobs) }

func (o *operator) awaitRunning(jobs int) {
	o.awaitMetric("stoker_jobs"+ofJobs+`,state="Running"`, jobs)
}
func (o *operator) awaitExecutors(n int) { o.awaitMetric("spark_executor_running_count", n) }

// profile saves a Go profile, such as "heap" or "profile?seconds=10", if -profiles is set. "heap?gc=1" can
// raise the peak memory: a forced collection counts all that is allocated meanwhile as live.
func (o *operator) profile(which string) {
	name, _, _ := strings.Cut(which, "?")
	o.keep(name+".pprof", func() string { return fetch(o.ctx, o.profiler, "/debug/pprof/"+which) })
}

// keepMetrics saves the operator's and the API server's, which tell where requests have waited.
func (o *operator) keepMetrics() {
	o.keep("operator.metrics", func() string { return fetch(o.ctx, o.metrics, "/metrics") })
	o.keep("apiserver.metrics", func() string { return h.Must(o.Kubectl("", "get", "--raw", "/metrics")) })
}

func (o *operator) keep(suffix string, content func() string) {
	if *profiles != "" {
		if err := os.WriteFile(o.file(suffix), []byte(content()), 0o600); err != nil {
			o.Error(err)
		}
	}
}
