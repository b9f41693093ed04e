package queue

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// workerPool takes requests from a queue, and keeps each until it is told to finish.
type workerPool struct {
	*Queue
	taken  chan reconcile.Request
	finish chan struct{}
}

// withWorkers reports those status writes to a queue with that limit, and then starts more workers than the limit.
// It returns only if every worker ends when the queue is shut down.
func withWorkers(t *testing.T, limit int, writes []time.Duration, test func(*testing.T, *workerPool)) {
	synctest.Test(t, func(t *testing.T) {
		pool := &workerPool{newQueue(limit), make(chan reconcile.Request, 200), make(chan struct{})}
		for _, latency := range writes {
			pool.ObserveStatusWrite(latency)
		}
		for number := range cap(pool.taken) {
			pool.Add(reconcile.Request{NamespacedName: types.NamespacedName{Name: strconv.Itoa(number)}})
		}
		var running sync.WaitGroup
		for range 2 * limit {
			running.Go(func() {
				for request, isShutDown := pool.Get(); !isShutDown; request, isShutDown = pool.Get() {
					pool.taken <- request
					<-pool.finish
					pool.Done(request)
				}
			})
		}
		test(t, pool)
		pool.ShutDown()
		close(pool.finish)
		running.Wait()
	})
}

func (p *workerPool) expectTaken(t *testing.T, want int) {
	t.Helper()
	synctest.Wait()
	if len(p.taken) != want {
		t.Errorf("%d requests were taken, want %d", len(p.taken), want)
	}
}

// latencies returns one write of the fastest latency, and a hundred of the usual one.
func latencies(fastest, usual time.Duration) []time.Duration {
	return append([]time.Duration{fastest}, slices.Repeat([]time.Duration{usual}, 100)...)
}

func TestOnlyABusyAPIServerLowersTheLimit(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		limit, want int
		writes      []time.Duration
	}{
		"no writes":         {32, 32, nil},
		"fast":              {32, 32, latencies(ms, 40*ms)},
		"far away":          {32, 32, latencies(100*ms, 300*ms)},
		"busy":              {32, minSlots, latencies(10*ms, 200*ms)},
		"busy, few workers": {2, 2, latencies(10*ms, 200*ms)},
	} {
		t.Run(name, func(t *testing.T) {
			withWorkers(t, c.limit, c.writes, func(t *testing.T, pool *workerPool) { pool.expectTaken(t, c.want) })
		})
	}
}

func TestLoweredLimitRisesAgain(t *testing.T) {
	withWorkers(t, 32, latencies(time.Millisecond, time.Second), func(t *testing.T, pool *workerPool) {
		pool.expectTaken(t, minSlots)
		pool.finish <- struct{}{}
		pool.expectTaken(t, minSlots+1)
		for _, latency := range latencies(time.Millisecond, time.Millisecond) {
			pool.ObserveStatusWrite(latency)
		}
		pool.expectTaken(t, 32+1)
	})
}

func TestLongReconciliationsDoNotCountAgainstALoweredLimit(t *testing.T) {
	withWorkers(t, 40, latencies(time.Millisecond, time.Second), func(t *testing.T, pool *workerPool) {
		pool.expectTaken(t, minSlots)
		<-time.After(longReconciliation)
		pool.expectTaken(t, 2*minSlots)
		<-time.After(longReconciliation)
		pool.expectTaken(t, 40)
	})
}

func TestWaitingForAServerFreesTheSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := queueOf(t, "a1 a2")
		queue.slots = newSlots(1)
		first, _ := queue.Get()
		response := make(chan struct{})
		var hasResumed atomic.Bool
		go func() {
			queue.WithoutSlot(first, func() { <-response })
			hasResumed.Store(true)
			queue.Done(first)
		}()

		second, _ := queue.Get()
		close(response)
		synctest.Wait()
		if hasResumed.Load() {
			t.Error("the first reconciliation resumed while the second had the only slot")
		}
		queue.Done(second)
		synctest.Wait()
		if !hasResumed.Load() {
			t.Error("the first reconciliation did not resume")
		}
	})
}
