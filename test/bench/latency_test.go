//go:build bench

package bench

import (
	"context"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
)

// untilDriver returns a stopwatch that a job's driver pod stops.
func (s *stage) untilDriver(namespace string) *stopwatch {
	watch := newStopwatch()
	follow(s, &corev1.PodList{}, func(pod *corev1.Pod) { watch.stop(pod.Labels[commonv1.LabelJob]) }, client.InNamespace(namespace))
	return watch
}

// The floor and Stoker take turns, so that both meet the same machine. The floor's namespace is not the operator's.
func BenchmarkOneJob(b *testing.B) {
	onStage(b, func(s *stage) {
		apart := s.newNamespace()
		s.startOperator("--namespaces=" + s.namespace)
		floor, stoker, turn := s.untilDriver(apart), s.untilDriver(s.namespace), 0
		// The pause lets the last job's aftermath pass.
		every(s.ctx, 300*time.Millisecond, func() bool {
			if name := jobName(turn); turn%2 == 0 {
				floor.start(name)
				h.Check(b, s.launchAtFloor(apart, name))
				floor.seconds(s)
			} else {
				stoker.start(name)
				h.Check(b, s.Create(s.ctx, h.RawJob(s.namespace, name, spec)))
				stoker.seconds(s)
			}
			turn++
			return turn < 2*sized(100)
		})
		least, taken := median(floor.seconds(s)), median(stoker.seconds(s))
		b.ReportMetric(1000*least, "ms/floor")
		b.ReportMetric(1000*taken, "ms/launch")
		oneLaunch.record(b, taken/least)
	})
}

// While one namespace launches a burst, its older jobs end, and another namespace launches single jobs.
func BenchmarkFairness(b *testing.B) {
	onStage(b, func(s *stage) {
		(&node{}).start(s)
		o, older, crowd, other := s.startOperator(), sized(300), sized(5000), s.newNamespace()
		isOlder := client.MatchingLabels{"older": "true"}
		s.each(older, clients, func(number int) error {
			job := h.RawJob(s.namespace, jobName(number), spec)
			job.SetLabels(isOlder)
			return s.Create(s.ctx, job)
		})
		o.awaitRunning(older)

		endings, launches := newStopwatch(), s.untilDriver(other)
		follow(s, &v1beta2.SparkApplicationList{}, func(job *v1beta2.SparkApplication) {
			if job.Status.AppState.State == "COMPLETED" {
				endings.stop(job.Name)
			}
		}, isOlder)
		during, done := context.WithCancel(s.ctx)
		var beside sync.WaitGroup
		pace := func(most int, do func(name string) error) {
			number := 0
			every(during, time.Second, func() bool {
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

		s.each(crowd, clients, func(number int) error { return s.Create(s.ctx, h.RawJob(s.namespace, jobName(older+number), spec)) })
		// The operator counts the other namespace's launches too.
		o.awaitLaunches(older + crowd)
		o.awaitLaunches(older + crowd + launches.started())
		done()
		beside.Wait()
		b.ReportMetric(median(endings.seconds(s)), "s/median-end")
		b.ReportMetric(median(launches.seconds(s)), "s/median-launch")
		o.keepMetrics()
		endingLatency.record(b, quantile(endings.seconds(s), 0.99))
		loneLatency.record(b, quantile(launches.seconds(s), 0.99))
	})
}
