//go:build bench

package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
)

const (
	executorsEach = 5
	// The controller manager matches each pod against every Service of its namespace, which in one namespace would take all cores.
	jobsPerNamespace = 100
)

// populate returns once that many jobs run, and their statuses show all their executors.
func (o *operator) populate(jobs int) {
	(&node{}).start(o.stage)
	var namespaces []string
	for range (jobs + jobsPerNamespace - 1) / jobsPerNamespace {
		namespaces = append(namespaces, o.newNamespace())
	}
	o.each(jobs, clients, func(number int) error {
		return o.Create(o.ctx, h.RawJob(namespaces[number/jobsPerNamespace], jobName(number), spec, fmt.Sprintf("executor: {instances: %d}", executorsEach)))
	})
	o.awaitRunning(jobs)
	o.each(jobs, clients, func(number int) error {
		_, executor, err := o.driver(namespaces[number/jobsPerNamespace], jobName(number))
		for i := 1; i <= executorsEach && err == nil; i++ {
			err = o.Create(o.ctx, executor(i))
		}
		return err
	})
	o.awaitExecutors(jobs * executorsEach)
	o.profile("heap")
}

// peakAfterRestart is that of a new process, once it has seen every job.
func (o *operator) peakAfterRestart(jobs int) float64 {
	o.restart()
	o.awaitExecutors(jobs * executorsEach)
	o.linger(10 * time.Second)
	o.profile("heap")
	return o.peak()
}

// linger lets time pass in which something might happen that should not.
func (s *stage) linger(long time.Duration) {
	ctx, cancel := context.WithTimeout(s.ctx, long/time.Duration(*shrink))
	defer cancel()
	<-ctx.Done()
}

func BenchmarkCrowdOf1000(b *testing.B) {
	onStage(b, func(s *stage) {
		o, jobs := s.startOperator(), sized(1000)
		o.populate(jobs)
		filling, alone := o.peak(), o.peakAfterRestart(jobs)
		smallMemory.record(b, max(filling, alone))

		s.each(sized(10000), clients, func(number int) error {
			return s.Create(s.ctx, &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: fmt.Sprint("unrelated-", number), Labels: map[string]string{"app": "shop"}},
				Spec:       corev1.PodSpec{NodeName: h.Node, Containers: []corev1.Container{{Name: "shop", Image: "registry.example.com/shop:1"}}},
			})
		})
		half := map[string]string{"data": strings.Repeat("x", 512<<10)}
		s.each(sized(1000), 4, func(number int) error {
			return s.Create(s.ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: fmt.Sprint("unrelated-", number)}, Data: half})
		})
		unrelatedCost.record(b, 100*(max(o.peak(), o.peakAfterRestart(jobs))/alone-1))
	})
}

// writes counts what the operator has asked the API server to store, but for its lease. A review stores nothing.
func (o *operator) writes() (count int) {
	for _, r := range o.Requests() {
		reads := slices.Contains([]string{"get", "list", "watch"}, r.Verb) || strings.HasSuffix(r.Resource, "accessreviews")
		if r.Account == "stoker" && !reads && r.Resource != "leases" && !strings.HasPrefix(r.Name, "warm-up") {
			count++
		}
	}
	return count
}

func BenchmarkCrowdOf10000(b *testing.B) {
	onStage(b, func(s *stage) {
		o, jobs := s.startOperator(), sized(10000)
		o.populate(jobs)
		// The events of the last statuses are still on their way.
		settled := -1
		s.await("the writes to end", 10*time.Second, func() bool {
			before := settled
			settled = o.writes()
			return settled == before
		})
		s.linger(2 * time.Minute)
		quiet, filling := o.writes(), o.peak()
		settledWrites.record(b, float64(quiet-settled))

		o.peakAfterRestart(jobs)
		s.linger(time.Minute)
		restartWrites.record(b, float64(o.writes()-quiet))
		b.ReportMetric(filling, "MiB/filling")
		b.ReportMetric(o.peak(), "MiB/restart")
		largeMemory.record(b, max(filling, o.peak()))
	}, h.Audited)
}

// Each executor is replaced twice, and one in ten goes by failing.
func BenchmarkExecutorsComeAndGo(b *testing.B) {
	onStage(b, func(s *stage) {
		(&node{}).start(s)
		o, executors := s.startOperator(), sized(2000)
		h.Check(b, s.Create(s.ctx, h.RawJob(s.namespace, "wide", spec, fmt.Sprintf("executor: {instances: %d}", executors))))
		o.awaitRunning(1)
		_, executor, err := s.driver(s.namespace, "wide")
		h.Check(b, err)

		var writes atomic.Int64
		follow(s, &v1beta2.SparkApplicationList{}, func(*v1beta2.SparkApplication) { writes.Add(1) }, client.InNamespace(s.namespace))
		before, began := writes.Load(), time.Now()
		s.each(executors, clients, func(number int) error { return s.Create(s.ctx, executor(number)) })
		for round := range 2 {
			s.each(executors, clients, func(number int) (err error) {
				old := executor(round*executors + number)
				if err = s.Get(s.ctx, client.ObjectKeyFromObject(old), old); err == nil && number%10 == 0 {
					err = s.exit(old, 1)
				}
				return errors.Join(err, s.Delete(s.ctx, old), s.Create(s.ctx, executor((round+1)*executors+number)))
			})
		}
		executorWrites.record(b, float64(writes.Load()-before)/time.Since(began).Seconds())
		// Writing nothing would meet the target too.
		o.awaitExecutors(executors)
		o.awaitSeries("spark_executor_failure_count", 2*(executors/10))
	})
}
