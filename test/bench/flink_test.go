//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
)

// interval is the default, which the spec repeats so that the figure cannot outlive a change to it.
const interval = 15 * time.Second

func flinkSpec() string {
	return fmt.Sprintf(
		`{image: flink, flinkVersion: v1_20, jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}},
  job: {jarURI: "local:///count.jar", args: [first], upgradeMode: savepoint},
  flinkConfiguration: {state.checkpoints.dir: "s3://checkpoints", state.savepoints.dir: "s3://savepoints",
    execution.checkpointing.interval: 10 s,
    rest.port: "%d", kubernetes.operator.reconcile.interval: %s}}`,
		fakejobmanager.Port(),
		interval,
	)
}

func (s *environment) deployment(name string) *h.Flink {
	return &h.Flink{Cluster: s.Cluster, T: s, Kind: "FlinkDeployment", Namespace: s.namespace, Name: name}
}

// pollRecorder records when each JobManager is asked for its jobs, and makes some JobManagers hang.
type pollRecorder struct {
	mutex sync.Mutex
	times map[string][]time.Time
	hung  map[string]bool
}

func (l *pollRecorder) flinkOf(cluster string) (*fakejobmanager.Storage, fakejobmanager.Middleware) {
	return fakejobmanager.NewStorage(), func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		l.mutex.Lock()
		hangs := l.hung[cluster]
		if r.URL.Path == "/jobs/overview" {
			l.times[cluster] = append(l.times[cluster], time.Now())
		}
		l.mutex.Unlock()
		if hangs {
			<-r.Context().Done()
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

// longestGaps returns the longest time between polls for each JobManager that answers. The gap that is open at
// either end counts.
func (l *pollRecorder) longestGaps(since time.Time) (gaps []float64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for cluster, times := range l.times {
		var longest time.Duration
		times = append(slices.Clone(times), time.Now())
		for i := 1; i < len(times); i++ {
			if times[i].After(since) {
				longest = max(longest, times[i].Sub(times[i-1]))
			}
		}
		if !l.hung[cluster] {
			gaps = append(gaps, longest.Seconds())
		}
	}
	return gaps
}

// BenchmarkHungJobManagers measures how often healthy JobManagers are polled while others hang.
func BenchmarkHungJobManagers(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		seen, clusters := &pollRecorder{times: map[string][]time.Time{}, hung: map[string]bool{}}, scaled(1000)
		kubelet := &fakeKubelet{flinkOf: seen.flinkOf}
		kubelet.start(s)
		s.running.Go(func() {
			repeatEvery(
				s.ctx,
				10*time.Second,
				func() bool { kubelet.forEachJobManager((*fakejobmanager.Process).Checkpoint); return true },
			)
		})
		o := s.startOperator()
		s.forEach(clusters, clients, func(number int) error { return s.deployment(jobName(number)).TryApply(flinkSpec()) })
		s.await("every job to run", 10*time.Second, func() bool {
			var all v1beta1.FlinkDeploymentList
			h.Check(b, s.List(s.ctx, &all))
			return !slices.ContainsFunc(all.Items,
				func(d v1beta1.FlinkDeployment) bool { return d.Status.Lifecycle == nil || !h.RunsAttempt(1)(&d.Status) })
		})

		seen.mutex.Lock()
		for number := range scaled(50) {
			seen.hung[jobName(number)] = true
		}
		seen.mutex.Unlock()
		began := time.Now()
		s.running.Go(func() { o.profile("profile?seconds=30") })
		s.observeFor(12 * interval)
		b.ReportMetric(o.peakMemory(), "MiB")
		flinkGap.Record(b, h.Quantile(seen.longestGaps(began), 0.99)/interval.Seconds())
	})
}
