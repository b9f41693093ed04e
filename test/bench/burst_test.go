//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
)

const submitsAtOnce = 10

// burst is one contender's turn at launching many jobs in one namespace.
type burst struct {
	*stage
	contender string
	launches  int
	elapsed   time.Duration
	writes    float64
	// cpu is that of the processes that launch, and zero for the floor, which has none.
	cpu time.Duration
	// laterCPU is what an operator takes once the clock has stopped, for the last events and each pod's next status.
	laterCPU time.Duration
	// pods holds the second in which each driver pod was created, in order.
	pods []float64
}

// heats holds, for each contender of BenchmarkBurst, its burst of every run.
var heats [4][]*burst

// medianBursts returns each contender's burst of the median rate, or nothing if none has run.
func medianBursts() (bursts []*burst) {
	for _, all := range heats {
		if len(all) > 0 {
			slices.SortFunc(all, func(a, b *burst) int { return cmp.Compare(a.elapsed, b.elapsed) })
			bursts = append(bursts, all[len(all)/2])
		}
	}
	return bursts
}

func (r *burst) perMinute() float64    { return float64(r.launches) / r.elapsed.Minutes() }
func (r *burst) cpuPerLaunch() float64 { return r.cpu.Seconds() / float64(r.launches) }

func BenchmarkBurst(b *testing.B) {
	floor := measureBurst(b, "floor", sized(1000), (*burst).launchDirectly)
	named := measureBurst(b, "Stoker, named account", sized(1000), launchWithStoker(spec))
	generated := measureBurst(b, "Stoker, generated accounts", sized(1000), launchWithStoker(spec, noAccount))
	submit := measureBurst(b, "spark-submit", sized(40), (*burst).launchWithSparkSubmit)
	for i, r := range []*burst{floor, named, generated, submit} {
		heats[i] = append(heats[i], r)
	}

	namedRate.record(b, 100*named.perMinute()/floor.perMinute())
	generatedRate.record(b, 100*generated.perMinute()/floor.perMinute())
	launchCPU.record(b, submit.cpuPerLaunch()/named.cpuPerLaunch())
}

func BenchmarkScaling(b *testing.B) {
	againstFloor := func(jobs int) float64 {
		floor := measureBurst(b, "floor", jobs, (*burst).launchDirectly)
		return floor.perMinute() / measureBurst(b, "Stoker, named account", jobs, launchWithStoker(spec)).perMinute()
	}
	scaling.record(b, againstFloor(sized(10000))/againstFloor(sized(1000)))
}

func measureBurst(b *testing.B, contender string, launches int, launch func(*burst)) *burst {
	r := &burst{contender: contender, launches: launches}
	onStage(b, func(s *stage) { r.stage = s; launch(r) })
	fmt.Fprint(os.Stderr, r.row())
	return r
}

func (r *burst) row() string {
	each := func(cpu time.Duration) string {
		if cpu == 0 {
			return "-"
		}
		return fmt.Sprintf("%.1f ms", 1000*cpu.Seconds()/float64(r.launches))
	}
	return fmt.Sprintf("| %s | %d | %.1f | %.0f | %.2f | %s | %s |\n",
		r.contender, r.launches, r.elapsed.Seconds(), r.perMinute(), r.writes/float64(r.launches), each(r.cpu), each(r.laterCPU))
}

func tableOfBursts(bursts []*burst) string {
	if len(bursts) == 0 {
		return ""
	}
	var table strings.Builder
	table.WriteString("\n| | Launches | Seconds | Launches a minute | API writes per job | CPU per launch | CPU afterwards |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, r := range bursts {
		table.WriteString(r.row())
	}
	return table.String()
}

// timed calls launch for each job, that many at once. An operator, if there is one, is done once each job's status shows its pod.
func (r *burst) timed(atOnce int, o *operator, launch func(name string) error) {
	before, began := r.countWrites(), time.Now()
	r.each(r.launches, atOnce, func(number int) error { return launch(jobName(number)) })
	if o != nil {
		o.awaitLaunches(r.launches)
	}
	if r.elapsed = time.Since(began); o != nil {
		// Jobs that wait are looked at now and then, so many more of them would leave it no rest.
		if r.cpu = o.cpu(); r.launches <= sized(1000) {
			r.laterCPU = o.cpuAtRest() - r.cpu
		}
	}
	r.writes = r.countWrites() - before

	pods := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
	h.Check(r, r.List(r.ctx, &pods, client.InNamespace(r.namespace)))
	if len(pods.Items) != r.launches {
		r.Fatalf("%s created %d driver pods, want %d", r.contender, len(pods.Items), r.launches)
	}
	for _, pod := range pods.Items {
		r.pods = append(r.pods, pod.CreationTimestamp.Sub(began.Truncate(time.Second)).Seconds())
	}
	slices.Sort(r.pods)
}

var requestCount = regexp.MustCompile(`(?m)^apiserver_request_total\{(.*)\} (\S+)$`)

// countWrites has the API server say how many writes it has been asked for, of the kinds that a launch makes.
// Those of the scheduler and the controller manager, to pods/status and to endpoints, are not among them.
func (s *stage) countWrites() (total float64) {
	const objects = `(pods|services|configmaps|serviceaccounts|rolebindings)",.*subresource="",`
	written := regexp.MustCompile(`resource="(sparkapplications",.*|` + objects + `)verb="(POST|PUT|PATCH|APPLY|DELETE)"`)
	for _, match := range requestCount.FindAllStringSubmatch(h.Must(s.Kubectl("", "get", "--raw", "/metrics")), -1) {
		if written.MatchString(match[1]) {
			total += h.Must(strconv.ParseFloat(match[2], 64))
		}
	}
	return total
}

func (r *burst) launchDirectly() {
	r.timed(clients, nil, func(name string) error { return r.launchAtFloor(r.namespace, name) })
}

// launchAtFloor makes the fewest writes that any operator could, with no watch and nothing to decide.
// The objects are Stoker's own, so that both give the API server the same to do.
func (s *stage) launchAtFloor(namespace, name string) error {
	job, kind, settings := h.RawJob(namespace, name, spec), kubeflow.SparkApplication, dialect.DefaultSettings()
	if err := s.Create(s.ctx, job); err != nil {
		return err
	}
	object := &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: job.GetUID()}, Spec: h.Spec(spec)}
	objects := kind.Plan(settings, object, kind.Open(settings, object), spark.Attempt{JobUID: object.UID, Number: 1}).Objects
	for _, created := range []client.Object{objects.ConfigMap, objects.Service, objects.Pod} {
		if err := s.Create(s.ctx, created); err != nil {
			return err
		}
	}
	job.Object["status"] = map[string]any{"applicationState": map[string]any{"state": "SUBMITTED"}, "driverInfo": map[string]any{"podName": name}}
	return s.Status().Update(s.ctx, job)
}

func (r *burst) launchWithSparkSubmit() {
	var cpu atomic.Int64
	r.timed(submitsAtOnce, nil, func(name string) error {
		command := r.SparkSubmit(r.ctx, h.SparkVersions[0], r.namespace, "--name", name, "--class", "com.example.Tally",
			"--conf", "spark.kubernetes.container.image=registry.example.com/tally:1",
			"--conf", "spark.kubernetes.authenticate.driver.serviceAccountName=spark", "local:///srv/tally.jar")
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		cpu.Add(int64(command.ProcessState.UserTime() + command.ProcessState.SystemTime()))
		return nil
	})
	r.cpu = time.Duration(cpu.Load())
}

func launchWithStoker(patches ...string) func(*burst) {
	return func(r *burst) {
		o := r.startOperator()
		r.running.Go(func() { o.profile("profile?seconds=15") })
		r.timed(clients, o, func(name string) error { return r.Create(r.ctx, h.RawJob(r.namespace, name, patches...)) })
	}
}
