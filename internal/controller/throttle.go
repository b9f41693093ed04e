package controller

import (
	"cmp"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// A status write meets no webhook, so only a busy API server makes it slow: slower than slowWrite, and slowFactor times the fastest.
	slowWrite, slowFactor = 50 * time.Millisecond, 4
	// leastWidth is how many passes may run however slow it is, and widthStep what one write changes.
	leastWidth, widthStep = 16, 0.25
	// longPass is the time after which a pass no longer counts. It waits for something else, such as a webhook that hangs.
	longPass = 5 * time.Second
)

// throttle lets fewer workers take jobs while the API server is busy. More would launch no faster: their requests would wait there,
// in front of those that report the end of a job, where the order of the queue does not reach.
type throttle struct {
	workQueue
	clock clock.WithDelayedExecution

	mutex   sync.Mutex
	changed sync.Cond
	// width is how many of the workers may be inside: waiting for a job, or at one.
	workers, width float64
	inside         int
	fastest        time.Duration
	// leaves holds the way out for each job that is worked on.
	leaves map[reconcile.Request]func()
}

func newThrottle(workers int, clock clock.WithDelayedExecution) *throttle {
	t := &throttle{clock: clock, workers: float64(workers), width: float64(workers), leaves: map[reconcile.Request]func(){}}
	t.changed.L = &t.mutex
	return t
}

// over has the throttle stand before the queue that makeQueue returns.
func (t *throttle) over(makeQueue queueMaker) queueMaker {
	return func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workQueue {
		t.workQueue = makeQueue(name, limiter)
		return t
	}
}

// hear takes the time of a status write.
func (t *throttle) hear(took time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.fastest = min(cmp.Or(t.fastest, took), took)
	if took > max(slowWrite, slowFactor*t.fastest) {
		t.width = max(t.width-widthStep, min(leastWidth, t.workers))
	} else {
		t.width = min(t.width+widthStep, t.workers)
		t.changed.Signal()
	}
}

// Get implements workqueue.TypedInterface. At the end each worker that leaves lets in the next, so all hear of it.
func (t *throttle) Get() (reconcile.Request, bool) {
	t.enter()
	job, closed := t.workQueue.Get()
	if closed {
		t.leave()
		return job, true
	}
	leave := sync.OnceFunc(t.leave)
	lapse := t.clock.AfterFunc(longPass, leave)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.leaves[job] = func() { lapse.Stop(); leave() }
	return job, false
}

// Done implements workqueue.TypedInterface.
func (t *throttle) Done(job reconcile.Request) {
	t.mutex.Lock()
	leave := t.leaves[job]
	delete(t.leaves, job)
	t.mutex.Unlock()
	leave()
	t.workQueue.Done(job)
}

func (t *throttle) enter() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for t.inside >= int(t.width) {
		t.changed.Wait()
	}
	t.inside++
}

func (t *throttle) leave() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.inside--
	t.changed.Signal()
}
