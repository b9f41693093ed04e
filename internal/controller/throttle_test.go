package controller

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	testingclock "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// workers take jobs from a throttle, and hold each until they are told to finish.
type workers struct {
	*throttle
	clock  *testingclock.FakeClock
	taken  chan reconcile.Request
	finish chan struct{}
}

// withWorkers has the throttle hear those writes first. It returns only if every worker ends with the queue.
func withWorkers(t *testing.T, count int, writes []time.Duration, play func(*testing.T, *workers)) {
	synctest.Test(t, func(t *testing.T) {
		clock := testingclock.NewFakeClock(time.Now())
		w := &workers{newThrottle(count, clock), clock, make(chan reconcile.Request, 200), make(chan struct{})}
		queue := w.over(newFairQueue().workQueue)("", workqueue.DefaultTypedItemBasedRateLimiter[reconcile.Request]())
		for _, took := range writes {
			w.hear(took)
		}
		for number := range cap(w.taken) {
			queue.Add(reconcile.Request{NamespacedName: types.NamespacedName{Name: string(rune('a' + number))}})
		}
		var running sync.WaitGroup
		for range count {
			running.Go(func() {
				for job, closed := queue.Get(); !closed; job, closed = queue.Get() {
					w.taken <- job
					<-w.finish
					queue.Done(job)
				}
			})
		}
		play(t, w)
		queue.ShutDown()
		close(w.finish)
		running.Wait()
	})
}

func (w *workers) expectTaken(t *testing.T, want int) {
	t.Helper()
	if synctest.Wait(); len(w.taken) != want {
		t.Errorf("%d jobs were taken, want %d", len(w.taken), want)
	}
}

// after returns one write of the first length, and a hundred of the second.
func after(fastest, usual time.Duration) []time.Duration {
	writes := []time.Duration{fastest}
	for range 100 {
		writes = append(writes, usual)
	}
	return writes
}

func TestOnlyABusyAPIServerNarrowsTheWorkers(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		workers, want int
		writes        []time.Duration
	}{
		"nothing heard":     {32, 32, nil},
		"quick":             {32, 32, after(ms, 40*ms)},
		"far away":          {32, 32, after(100*ms, 300*ms)},
		"busy":              {32, leastWidth, after(10*ms, 200*ms)},
		"busy, few workers": {2, 2, after(10*ms, 200*ms)},
	} {
		t.Run(name, func(t *testing.T) {
			withWorkers(t, c.workers, c.writes, func(t *testing.T, w *workers) { w.expectTaken(t, c.want) })
		})
	}
}

func TestNarrowedWorkersTakeTurnsAndWidenAgain(t *testing.T) {
	withWorkers(t, 32, after(time.Millisecond, time.Second), func(t *testing.T, w *workers) {
		w.expectTaken(t, leastWidth)
		w.finish <- struct{}{}
		w.expectTaken(t, leastWidth+1)
		for _, took := range after(time.Millisecond, time.Millisecond) {
			w.hear(took)
		}
		w.expectTaken(t, 32+1)
	})
}

func TestPassesThatHangDoNotHoldUpTheRestOfTheWorkers(t *testing.T) {
	withWorkers(t, 32, after(time.Millisecond, time.Second), func(t *testing.T, w *workers) {
		w.expectTaken(t, leastWidth)
		w.clock.Step(longPass)
		w.expectTaken(t, 2*leastWidth)
	})
}
