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
	// The controller manager matches each pod against every Service of its namespace, which in one namespace would
	// take all cores.
	jobsPerNamespace = 100
)

// populate returns once that many jobs run, and their statuses show all their executors.
func (o *operator) populate(jobs int) { o.populateWith(&fakeKubelet{}, jobs) }

func (o *operator) populateWith(kubelet *fakeKubelet, jobs int) {
	kubelet.start(o.environment)
	var namespaces []string
	for range (jobs + jobsPerNamespace - 1) / jobsPerNamespace {
		namespaces = append(namespaces, o.newNamespace())
	}
	o.forEach(jobs, clients, func(number int) error {
		return o.Create(
			o.ctx,
			h.RawJob(namespaces[number/jobsPerNamespace], jobName(number), spec,
				fmt.Sprintf("executor: {instances: %d}", executorsEach)),
		)
	})
	o.awaitRunning(jobs)
	o.forEach(jobs, clients, func(number int) error {
		_, executor, err := o.driver(namespaces[number/jobsPerNamespace], jobName(number))
		for i := 1; i <= executorsEach && err == nil; i++ {
			err = o.Create(o.ctx, executor(i))
		}
		return err
	})
	o.awaitExecutors(jobs * executorsEach)
	o.profile("heap")
}

// peakMemoryAfterRestart is that of a new process, once it has seen every job.
func (o *operator) peakMemoryAfterRestart(jobs int) float64 {
	o.restart()
	o.awaitExecutors(jobs * executorsEach)
	o.observeFor(10 * time.Second)
	o.profile("heap")
	return o.peakMemory()
}

// observeFor lets time pass in which something might happen that should not.
func (s *environment) observeFor(long time.Duration) {
	ctx, cancel := context.WithTimeout(s.ctx, long/time.Duration(*shrink))
	defer cancel()
	<-ctx.Done()
}

// BenchmarkCrowdOf1000 measures peak memory with 1,000 running jobs, and what unrelated pods and ConfigMaps
// add.
func BenchmarkCrowdOf1000(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		o, jobs := s.startOperator(), scaled(1000)
		o.populate(jobs)
		filling, alone := o.peakMemory(), o.peakMemoryAfterRestart(jobs)
		smallMemory.Record(b, max(filling, alone))

		s.forEach(scaled(10000), clients, func(number int) error {
			return s.Create(s.ctx, &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{
					Namespace: s.namespace,
					Name:      fmt.Sprint("unrelated-", number),
					Labels:    map[string]string{"app": "shop"},
				},
				Spec: corev1.PodSpec{
					NodeName:   h.NodeName,
					Containers: []corev1.Container{{Name: "shop", Image: "registry.example.com/shop:1"}},
				},
			})
		})
		half := map[string]string{"data": strings.Repeat("x", 512<<10)}
		s.forEach(scaled(1000), 4, func(number int) error {
			return s.Create(
				s.ctx,
				&corev1.ConfigMap{
					ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: fmt.Sprint("unrelated-", number)},
					Data:       half,
				},
			)
		})
		unrelatedCost.Record(b, 100*(max(o.peakMemory(), o.peakMemoryAfterRestart(jobs))/alone-1))
	})
}

// countAuditedWrites counts what the operator has asked the API server to store, but for its lease. A review
// stores nothing.
func (o *operator) countAuditedWrites() (count int) {
	for _, r := range o.Requests() {
		reads := slices.Contains([]string{"get", "list", "watch"}, r.Verb) || strings.HasSuffix(r.Resource, "accessreviews")
		if r.ServiceAccount == "stoker" && !reads && r.Resource != "leases" && !strings.HasPrefix(r.Name, "warm-up") {
			count++
		}
	}
	return count
}

// BenchmarkCrowdOf10000 measures peak memory with 10,000 running jobs, and the writes while nothing changes.
func BenchmarkCrowdOf10000(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		o, jobs := s.startOperator(), scaled(10000)
		o.populate(jobs)
		// The events of the last statuses are still on their way.
		settled := -1
		s.await("the writes to end", 10*time.Second, func() bool {
			before := settled
			settled = o.countAuditedWrites()
			return settled == before
		})
		s.observeFor(2 * time.Minute)
		quiet, filling := o.countAuditedWrites(), o.peakMemory()
		settledWrites.Record(b, float64(quiet-settled))

		o.peakMemoryAfterRestart(jobs)
		s.observeFor(time.Minute)
		restartWrites.Record(b, float64(o.countAuditedWrites()-quiet))
		b.ReportMetric(filling, "MiB/filling")
		b.ReportMetric(o.peakMemory(), "MiB/restart")
		largeMemory.Record(b, max(filling, o.peakMemory()))
	}, h.Audited)
}

// BenchmarkExecutorsComeAndGo measures the status writes of a job with 2,000 executors. Each executor is
// replaced twice, and one in ten fails.
func BenchmarkExecutorsComeAndGo(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		(&fakeKubelet{}).start(s)
		o, executors := s.startOperator(), scaled(2000)
		h.Check(b, s.Create(s.ctx, h.RawJob(s.namespace, "wide", spec, fmt.Sprintf("executor: {instances: %d}", executors))))
		o.awaitRunning(1)
		_, executor, err := s.driver(s.namespace, "wide")
		h.Check(b, err)

		var writes atomic.Int64
		watchObjects(s, &v1beta2.SparkApplicationList{}, func(*v1beta2.SparkApplication) { writes.Add(1) },
			client.InNamespace(s.namespace))
		before, began := writes.Load(), time.Now()
		s.forEach(executors, clients, func(number int) error { return s.Create(s.ctx, executor(number)) })
		for round := range 2 {
			s.forEach(executors, clients, func(number int) (err error) {
				old := executor(round*executors + number)
				if err = s.Get(s.ctx, client.ObjectKeyFromObject(old), old); err == nil && number%10 == 0 {
					err = s.terminatePod(old, 1)
				}
				return errors.Join(err, s.Delete(s.ctx, old), s.Create(s.ctx, executor((round+1)*executors+number)))
			})
		}
		executorWrites.Record(b, float64(writes.Load()-before)/time.Since(began).Seconds())
		// Writing nothing would meet the target too.
		o.awaitExecutors(executors)
		o.awaitMetric("spark_executor_failure_count", 2*(executors/10))
	})
}
