//go:build bench

// Package bench measures launches on a real control plane. docs/performance.md gives the method.
package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
)

const (
	applications = 1000
	// clients is how many requests the benchmark has in flight, which is also the operator's number of workers.
	clients       = 32
	submissions   = 40
	submitsAtOnce = 10
	spec          = "{driver: {serviceAccount: spark, memory: 512m}, executor: {instances: 1, memory: 512m}}"
	noAccount     = "{driver: {serviceAccount: null}}"
)

// result is what one contender did.
type result struct {
	name     string
	launches int
	elapsed  time.Duration
	writes   float64
	// cpu and peak are of the processes that launch, and zero for the floor, which has none.
	cpu  time.Duration
	peak int64
}

func (r result) perMinute() float64 { return float64(r.launches) / r.elapsed.Minutes() }

func BenchmarkLaunch(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "stoker")
	h.Must(h.Run(b.Context(), nil, "", "go", "build", "-o", binary, h.Path("cmd", "stoker")))

	floor := measure(b, "floor", applications, launchDirectly)
	stoker := measure(b, "Stoker, named account", applications, func(b *testing.B, r *run) { launchWithStoker(b, r, binary, spec) })
	generated := measure(b, "Stoker, generated accounts", applications, func(b *testing.B, r *run) { launchWithStoker(b, r, binary, spec, noAccount) })
	submit := measure(b, "spark-submit", submissions, launchWithSparkSubmit)

	fmt.Printf("\n%d cores, %s/%s\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	fmt.Println("| | Launches | Seconds | Launches a minute | API writes per launch | CPU per launch | Peak memory of a process |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, r := range []result{submit, generated, stoker, floor} {
		cost := "- | -"
		if r.cpu > 0 {
			cost = fmt.Sprintf("%.1f ms | %d MiB", r.cpu.Seconds()*1000/float64(r.launches), r.peak>>20)
		}
		fmt.Printf("| %s | %d | %.1f | %.0f | %.2f | %s |\n", r.name, r.launches, r.elapsed.Seconds(), r.perMinute(), r.writes/float64(r.launches), cost)
	}
	fmt.Println()
	b.ReportMetric(stoker.perMinute(), "launches/min")
	b.ReportMetric(stoker.perMinute()/submit.perMinute(), "x-spark-submit")
	b.ReportMetric(100*stoker.perMinute()/floor.perMinute(), "%-of-floor")
	b.ReportMetric(0, "ns/op")
}

// run is one contender's turn on a control plane.
type run struct {
	*h.ControlPlane
	result
	namespace string
}

// measure gives each contender a fresh control plane, so that none works against the objects of another.
func measure(b *testing.B, name string, launches int, contender func(*testing.B, *run)) result {
	fmt.Fprintf(os.Stderr, "Measuring %s\n", name)
	plane := h.Must(h.StartWithChart())
	defer func() { h.Check(b, plane.Stop()) }()
	r := &run{ControlPlane: plane, result: result{name: name, launches: launches}, namespace: plane.NewNamespace(b, "spark")}
	contender(b, r)
	return r.result
}

// timed calls launch for each launch, that many at once, and stops the clock when done returns.
func (r *run) timed(b *testing.B, atOnce int, launch func(name string) error, done func()) {
	before, began := r.countWrites(), time.Now()
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range r.launches {
		group.Go(func() error { return launch(fmt.Sprint("job-", i)) })
	}
	h.Check(b, group.Wait())
	done()
	r.elapsed = time.Since(began)

	var pods metav1.PartialObjectMetadataList
	pods.APIVersion, pods.Kind = "v1", "PodList"
	h.Check(b, r.List(b.Context(), &pods, client.InNamespace(r.namespace)))
	if len(pods.Items) != r.launches {
		b.Fatalf("%s created %d driver pods, want %d", r.name, len(pods.Items), r.launches)
	}
	r.writes = r.countWrites() - before
}

var requestCount = regexp.MustCompile(`(?m)^apiserver_request_total\{(.*)\} (\S+)$`)

// countWrites has the API server say how many writes it has been asked for, of the kinds that a launch makes.
// Those of the scheduler and the controller manager, to pods/status and to endpoints, are not among them.
func (r *run) countWrites() (total float64) {
	const objects = `(pods|services|configmaps|serviceaccounts|rolebindings)",.*subresource="",`
	written := regexp.MustCompile(`resource="(sparkapplications",.*|` + objects + `)verb="(POST|PUT|PATCH|APPLY|DELETE)"`)
	for _, match := range requestCount.FindAllStringSubmatch(h.Must(r.Kubectl("", "get", "--raw", "/metrics")), -1) {
		if written.MatchString(match[1]) {
			total += h.Must(strconv.ParseFloat(match[2], 64))
		}
	}
	return total
}

// launchDirectly is the floor: the fewest writes that any operator could make, with no watch and nothing to decide.
// The objects are Stoker's own, so that both give the API server the same to do.
func launchDirectly(b *testing.B, r *run) {
	ctx, kind := b.Context(), kubeflow.SparkApplication
	r.timed(b, clients, func(name string) error {
		job := h.RawJob(r.namespace, name, spec)
		if err := r.Create(ctx, job); err != nil {
			return err
		}
		object := &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: name, UID: job.GetUID()}, Spec: h.Spec(spec)}
		objects := kind.Plan(dialect.DefaultSettings(), object, kind.Open(dialect.DefaultSettings(), object), spark.Attempt{JobUID: object.UID, Number: 1}).Objects
		for _, created := range []client.Object{objects.ConfigMap, objects.Service, objects.Pod} {
			if err := r.Create(ctx, created); err != nil {
				return err
			}
		}
		job.Object["status"] = map[string]any{"applicationState": map[string]any{"state": "SUBMITTED"}, "driverInfo": map[string]any{"podName": name}}
		return r.Status().Update(ctx, job)
	}, func() {})
}

func launchWithSparkSubmit(b *testing.B, r *run) {
	var cpu, peak atomic.Int64
	r.timed(b, submitsAtOnce, func(name string) error {
		command := r.SparkSubmit(b.Context(), h.SparkVersions[0], r.namespace, "--name", name, "--class", "com.example.Tally",
			"--conf", "spark.kubernetes.container.image=registry.example.com/tally:1",
			"--conf", "spark.kubernetes.authenticate.driver.serviceAccountName=spark", "local:///srv/tally.jar")
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		used, resident := usage(command)
		cpu.Add(int64(used))
		peak.Store(max(peak.Load(), resident))
		return nil
	}, func() {})
	r.cpu, r.peak = time.Duration(cpu.Load()), peak.Load()
}

func usage(ended *exec.Cmd) (cpu time.Duration, peak int64) {
	return ended.ProcessState.UserTime() + ended.ProcessState.SystemTime(), ended.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
}

// launchWithStoker runs the real binary with its default settings, under the chart's account. A launch counts
// once its pod exists and the job's status says so.
func launchWithStoker(b *testing.B, r *run, binary string, patches ...string) {
	kubeconfig := filepath.Join(b.TempDir(), "kubeconfig")
	h.Check(b, h.WriteKubeconfig(r.As("stoker", "stoker"), kubeconfig))
	metrics := h.FreeAddress(b)
	operator := exec.CommandContext(b.Context(), binary, "controller", "start", "--kubeconfig", kubeconfig,
		"--metrics-bind-address", metrics, "--health-probe-bind-address=0")
	h.Check(b, operator.Start())
	defer func() {
		h.Check(b, operator.Process.Signal(syscall.SIGTERM))
		h.Check(b, operator.Wait())
		r.cpu, r.peak = usage(operator)
	}()

	// The operator is up once it has seen to a job.
	h.Check(b, r.Create(b.Context(), h.RawJob(r.namespace, "warm-up", "{suspend: true}")))
	h.Must(r.Kubectl("", "wait", "--namespace", r.namespace, "sparkapp/warm-up", "--for=jsonpath={.status.applicationState.state}=SUSPENDED"))

	// The operator counts a launch once its status is stored. A watch would tell the same, at a cost to the API server.
	done := fmt.Sprintf("stoker_launches_total{kind=%q} %d\n", kubeflow.SparkApplication.Label(), r.launches)
	r.timed(b, clients, func(name string) error { return r.Create(b.Context(), h.RawJob(r.namespace, name, patches...)) }, func() {
		h.AwaitPage(b, metrics, "/metrics", done)
	})

	var jobs v1beta2.SparkApplicationList
	h.Check(b, r.List(b.Context(), &jobs, client.InNamespace(r.namespace)))
	for _, job := range jobs.Items {
		if job.Status.DriverInfo.PodName == "" && job.Name != "warm-up" {
			b.Fatalf("the status of %s does not show its launch", job.Name)
		}
	}
}
