//go:build bench

package bench

import (
	"context"
	"sync"
	"syscall"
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

func BenchmarkOneJob(b *testing.B) {
	oneByOne := func(s *stage, launch func(name string) error) float64 {
		watch, number := s.untilDriver(s.namespace), 0
		// The pause lets the last job's aftermath pass.
		every(s.ctx, 300*time.Millisecond, func() bool {
			watch.start(jobName(number))
			h.Check(b, launch(jobName(number)))
			watch.seconds(s)
			number++
			return number < sized(100)
		})
		return median(watch.seconds(s))
	}
	var floor, stoker float64
	onStage(b, func(s *stage) { floor = oneByOne(s, s.launchAtFloor) })
	onStage(b, func(s *stage) {
		defer s.startOperator().stop(syscall.SIGTERM)
		stoker = oneByOne(s, func(name string) error { return s.Create(s.ctx, h.RawJob(s.namespace, name, spec)) })
	})
	b.ReportMetric(1000*floor, "ms/floor")
	b.ReportMetric(1000*stoker, "ms/launch")
	oneLaunch.record(b, stoker/floor)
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
				if err == nil {
					err = s.exit(driver, 0)
					endings.start(name)
				}
				return err
			})
		})
		beside.Go(func() {
			pace(older, func(name string) error {
				defer launches.start(name)
				return s.Create(s.ctx, h.RawJob(other, name, spec))
			})
		})

		s.each(crowd, clients, func(number int) error { return s.Create(s.ctx, h.RawJob(s.namespace, jobName(older+number), spec)) })
		o.awaitLaunches(older + crowd)
		done()
		beside.Wait()
		b.ReportMetric(median(endings.seconds(s)), "s/median-end")
		b.ReportMetric(median(launches.seconds(s)), "s/median-launch")
		o.keepMetrics()
		endingLatency.record(b, quantile(endings.seconds(s), 0.99))
		loneLatency.record(b, quantile(launches.seconds(s), 0.99))
	})
}
