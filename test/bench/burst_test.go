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

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

const (
	submitsAtOnce = 10
	aftermath     = 20 * time.Second
)

// burst is one measurement of launching many jobs in one namespace, by Stoker, by spark-submit or by the
// baseline.
type burst struct {
	*environment
	launcher string
	launches int
	elapsed  time.Duration
	writes   float64
	// cpu is that of the processes that launch, and zero for the baseline, which has none.
	cpu time.Duration
	// laterCPU is what an operator takes in the aftermath, for the last events and each pod's next status.
	laterCPU time.Duration
	// pods holds the second in which each driver pod was created, in order.
	pods []float64
}

// burstsByLauncher holds, for each launcher in BenchmarkBurst, its burst of every run.
var burstsByLauncher [4][]*burst

// medianBursts returns each launcher's burst of the median rate, or nothing if none has run.
func medianBursts() (bursts []*burst) {
	for _, all := range burstsByLauncher {
		if len(all) > 0 {
			slices.SortFunc(all, func(a, b *burst) int { return cmp.Compare(a.elapsed, b.elapsed) })
			bursts = append(bursts, all[len(all)/2])
		}
	}
	return bursts
}

func (r *burst) perMinute() float64    { return float64(r.launches) / r.elapsed.Minutes() }
func (r *burst) cpuPerLaunch() float64 { return r.cpu.Seconds() / float64(r.launches) }

// BenchmarkBurst compares Stoker's launch rate and CPU time with those of the baseline and of spark-submit.
func BenchmarkBurst(b *testing.B) {
	baseline := measureBurst(b, "floor", scaled(1000), (*burst).launchDirectly)
	named := measureBurst(b, "Stoker, named account", scaled(1000), launchWithStoker(spec))
	generated := measureBurst(b, "Stoker, generated accounts", scaled(1000), launchWithStoker(spec, noServiceAccount))
	submit := measureBurst(b, "spark-submit", scaled(submitsAtOnce), (*burst).launchWithSparkSubmit)
	for i, r := range []*burst{baseline, named, generated, submit} {
		burstsByLauncher[i] = append(burstsByLauncher[i], r)
	}

	namedRate.Record(b, 100*named.perMinute()/baseline.perMinute())
	generatedRate.Record(b, 100*generated.perMinute()/baseline.perMinute())
	launchCPU.Record(b, submit.cpuPerLaunch()/named.cpuPerLaunch())
}

// BenchmarkScaling measures how the time per launch grows from 1,000 jobs to 10,000, relative to the baseline.
func BenchmarkScaling(b *testing.B) {
	againstBaseline := func(jobs int) float64 {
		floor := measureBurst(b, "floor", jobs, (*burst).launchDirectly)
		return floor.perMinute() / measureBurst(b, "Stoker, named account", jobs, launchWithStoker(spec)).perMinute()
	}
	scaling.Record(b, againstBaseline(scaled(10000))/againstBaseline(scaled(1000)))
}

func measureBurst(b *testing.B, launcher string, launches int, launch func(*burst)) *burst {
	r := &burst{launcher: launcher, launches: launches}
	withEnvironment(b, func(s *environment) { r.environment = s; launch(r) })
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
	return fmt.Sprintf("| %s | %d | %.1f | %.0f | %.2f | %s | %s |\n", r.launcher, r.launches, r.elapsed.Seconds(),
		r.perMinute(), r.writes/float64(r.launches), each(r.cpu), each(r.laterCPU))
}

func tableOfBursts(bursts []*burst) string {
	if len(bursts) == 0 {
		return ""
	}
	var table strings.Builder
	table.WriteString(
		"\n| | Launches | Seconds | Launches a minute | API writes per job | CPU per launch | CPU afterwards |\n" +
			"|---|--:|--:|--:|--:|--:|--:|\n")
	for _, r := range bursts {
		table.WriteString(r.row())
	}
	return table.String()
}

// timed calls launch for each job, that many at once. An operator, if there is one, is done once each job's status
// shows its pod.
func (r *burst) timed(atOnce int, o *operator, launch func(name string) error) {
	before, began := r.countWrites(), time.Now()
	r.forEach(r.launches, atOnce, func(number int) error { return launch(jobName(number)) })
	if o != nil {
		o.awaitLaunches(r.launches)
	}
	r.elapsed = time.Since(began)
	if o != nil {
		r.cpu = o.cpu()
		o.keepMetrics()
		// Waiting jobs are reconciled periodically, so the operator never becomes idle.
		r.observeFor(aftermath)
		r.laterCPU = o.cpu() - r.cpu
	}
	r.writes = r.countWrites() - before

	pods := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
	h.Check(r, r.List(r.ctx, &pods, client.InNamespace(r.namespace)))
	if len(pods.Items) != r.launches {
		r.Fatalf("%s created %d driver pods, want %d", r.launcher, len(pods.Items), r.launches)
	}
	for _, pod := range pods.Items {
		r.pods = append(r.pods, pod.CreationTimestamp.Sub(began.Truncate(time.Second)).Seconds())
	}
	slices.Sort(r.pods)
}

var requestCount = regexp.MustCompile(`(?m)^apiserver_request_total\{(.*)\} (\S+)$`)

// countWrites has the API server say how many writes it has been asked for, of the kinds that a launch makes.
// Those of the scheduler and the controller manager, to pods/status and to endpoints, are not among them.
func (s *environment) countWrites() (total float64) {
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
	r.timed(clients, nil, func(name string) error { return r.launchBaseline(r.namespace, name) })
}

// launchBaseline launches a job with the fewest and smallest writes that any operator could make, with no watch and
// nothing to decide. The results call this baseline "the floor".
func (s *environment) launchBaseline(namespace, name string) error {
	labels := map[string]string{"spark-app-selector": name, "spark-role": "driver"}
	meta := func(suffix string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name + suffix, Labels: labels}
	}
	job := h.RawJob(namespace, name, spec)
	for _, object := range []client.Object{
		job,
		&corev1.ConfigMap{
			ObjectMeta: meta("-conf"),
			Data:       map[string]string{"spark.properties": strings.Repeat("k=v\n", 500)},
		},
		&corev1.Service{ObjectMeta: meta("-svc"), Spec: corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone, Selector: labels, Ports: []corev1.ServicePort{{Port: 7078}},
		}},
		&corev1.Pod{ObjectMeta: meta("-driver"), Spec: corev1.PodSpec{
			ServiceAccountName: "spark", RestartPolicy: corev1.RestartPolicyNever,
			Containers: []corev1.Container{{Name: "driver", Image: "spark"}},
		}},
	} {
		if err := s.Create(s.ctx, object); err != nil {
			return err
		}
	}
	return s.Status().Patch(s.ctx, job,
		h.MergePatch(`{"status":{"driverInfo":{},"applicationState":{"state":"SUBMITTED"}}}`))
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
