//go:build bench

package bench

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
)

// newDriverStopwatch returns a stopwatch that a job's driver pod stops.
func (s *environment) newDriverStopwatch(namespace string) *stopwatch {
	watch := newStopwatch()
	watchObjects(s, &corev1.PodList{}, func(pod *corev1.Pod) { watch.stop(strings.TrimSuffix(pod.Name, "-driver")) },
		client.InNamespace(namespace))
	return watch
}

// BenchmarkOneJob measures the time from a job's creation to its driver pod. The baseline and Stoker take
// turns, so that both run under the same load. The operator does not watch the baseline's namespace.
func BenchmarkOneJob(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		baselineNamespace := s.newNamespace()
		s.startOperator("--namespaces=" + s.namespace)
		baseline, stoker, turn := s.newDriverStopwatch(baselineNamespace), s.newDriverStopwatch(s.namespace), 0
		// The pause lets the last job's aftermath pass.
		repeatEvery(s.ctx, 300*time.Millisecond, func() bool {
			name := jobName(turn)
			if turn%2 == 0 {
				baseline.start(name)
				h.Check(b, s.launchBaseline(baselineNamespace, name))
				baseline.seconds(s)
			} else {
				stoker.start(name)
				h.Check(b, s.Create(s.ctx, h.RawJob(s.namespace, name, spec)))
				stoker.seconds(s)
			}
			turn++
			return turn < 2*scaled(100)
		})
		least, taken := h.Median(baseline.seconds(s)), h.Median(stoker.seconds(s))
		b.ReportMetric(1000*least, "ms/floor")
		b.ReportMetric(1000*taken, "ms/launch")
		oneLaunch.Record(b, taken/least)
	})
}

// BenchmarkFairness measures how much a burst in one namespace delays the status of that namespace's older
// jobs as they end, and single launches in another namespace.
func BenchmarkFairness(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		(&fakeKubelet{}).start(s)
		o, older, burstSize, other := s.startOperator(), scaled(300), scaled(5000), s.newNamespace()
		isOlder := client.MatchingLabels{"older": "true"}
		s.forEach(older, clients, func(number int) error {
			job := h.RawJob(s.namespace, jobName(number), spec)
			job.SetLabels(isOlder)
			return s.Create(s.ctx, job)
		})
		o.awaitRunning(older)

		endings, launches := newStopwatch(), s.newDriverStopwatch(other)
		watchObjects(s, &v1beta2.SparkApplicationList{}, func(job *v1beta2.SparkApplication) {
			if job.Status.AppState.State == "COMPLETED" {
				endings.stop(job.Name)
			}
		}, isOlder)
		during, done := context.WithCancel(s.ctx)
		var beside sync.WaitGroup
		pace := func(most int, do func(name string) error) {
			number := 0
			repeatEvery(during, time.Second, func() bool {
				name := jobName(number)
				beside.Go(func() {
					if err := do(name); err != nil {
						b.Error(err)
					}
				})
				number++
				return number < most
			})
		}
		beside.Go(func() {
			pace(older, func(name string) error {
				driver, _, err := s.driver(s.namespace, name)
				if err != nil {
					return err
				}
				return s.UpdatePod(s.ctx, driver, func(pod *corev1.Pod) { h.Terminate(pod, 0, ""); endings.start(name) })
			})
		})
		beside.Go(func() {
			pace(older, func(name string) error {
				launches.start(name)
				return s.Create(s.ctx, h.RawJob(other, name, spec))
			})
		})

		s.forEach(burstSize, clients,
			func(number int) error { return s.Create(s.ctx, h.RawJob(s.namespace, jobName(older+number), spec)) })
		// The operator counts the other namespace's launches too.
		o.awaitLaunches(older + burstSize)
		o.awaitLaunches(older + burstSize + launches.started())
		done()
		beside.Wait()
		b.ReportMetric(h.Median(endings.seconds(s)), "s/median-end")
		b.ReportMetric(h.Median(launches.seconds(s)), "s/median-launch")
		o.keepMetrics()
		endingLatency.Record(b, h.Quantile(endings.seconds(s), 0.99))
		otherNamespaceLatency.Record(b, h.Quantile(launches.seconds(s), 0.99))
	})
}
