package controller

import (
	"slices"
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// urgentShare is how many workers a namespace's urgent jobs get before a namespace that has none gets one.
const urgentShare = 4

// fairQueue orders a work queue: urgent jobs first, and otherwise a job of the namespace that has the fewest workers, equals in turn.
// So a burst in one namespace delays another's job by one step, however long its own passes take.
type fairQueue struct {
	mutex          sync.Mutex
	urgent, normal lane
	// hurried holds the jobs whose next turn is urgent.
	hurried map[reconcile.Request]bool
	// queued says in which lane a job waits. An entry in another lane is a leftover, and is passed over.
	queued map[reconcile.Request]*lane
	// working counts, by namespace, the jobs that have been taken and are not done.
	working map[string]int
}

func newFairQueue() *fairQueue {
	return &fairQueue{hurried: map[reconcile.Request]bool{}, queued: map[reconcile.Request]*lane{}, working: map[string]int{}}
}

// workQueue wraps the ordering in client-go's queue, which keeps a job from being queued or worked on twice.
func (q *fairQueue) workQueue(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workQueue {
	ordered := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[reconcile.Request]{Name: name, Queue: q})
	delaying := workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[reconcile.Request]{Name: name, Queue: counted{ordered, q}})
	return workqueue.NewTypedRateLimitingQueueWithConfig(limiter,
		workqueue.TypedRateLimitingQueueConfig[reconcile.Request]{DelayingQueue: delaying})
}

// counted tells the ordering when a job is done, which client-go's queue does not.
type counted struct {
	workqueue.TypedInterface[reconcile.Request]
	order *fairQueue
}

// Done implements workqueue.TypedInterface.
func (c counted) Done(job reconcile.Request) {
	c.order.done(job)
	c.TypedInterface.Done(job)
}

func (q *fairQueue) done(job reconcile.Request) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.working[job.Namespace]--; q.working[job.Namespace] == 0 {
		delete(q.working, job.Namespace)
	}
}

// hurry makes the job's next turn urgent. The job must be added afterwards.
func (q *fairQueue) hurry(job reconcile.Request) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.hurried[job] = true
}

// Push implements workqueue.Queue.
func (q *fairQueue) Push(job reconcile.Request) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	target := &q.normal
	if q.hurried[job] || q.queued[job] == &q.urgent {
		target = &q.urgent
	}
	delete(q.hurried, job)
	if q.queued[job] != target {
		q.queued[job] = target
		target.push(job)
	}
}

// Touch implements workqueue.Queue. It is called for a job that is added while it waits.
func (q *fairQueue) Touch(job reconcile.Request) { q.Push(job) }

// Len implements workqueue.Queue.
func (q *fairQueue) Len() int {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return len(q.queued)
}

// Pop implements workqueue.Queue. It is called only while Len is above zero.
func (q *fairQueue) Pop() reconcile.Request {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for {
		source := q.due()
		if job := source.pop(q.working); q.queued[job] == source {
			delete(q.queued, job)
			q.working[job.Namespace]++
			return job
		}
	}
}

func (q *fairQueue) due() *lane {
	workersOfNext := func(l *lane) int { return q.working[l.turns[l.next(q.working)]] }
	if len(q.urgent.turns) == 0 || len(q.normal.turns) > 0 && workersOfNext(&q.urgent) >= urgentShare && workersOfNext(&q.normal) == 0 {
		return &q.normal
	}
	return &q.urgent
}

// lane serves each namespace's jobs in order.
type lane struct {
	turns   []string
	waiting map[string][]reconcile.Request
}

func (l *lane) push(job reconcile.Request) {
	if l.waiting == nil {
		l.waiting = map[string][]reconcile.Request{}
	}
	if len(l.waiting[job.Namespace]) == 0 {
		l.turns = append(l.turns, job.Namespace)
	}
	l.waiting[job.Namespace] = append(l.waiting[job.Namespace], job)
}

// next returns the first turn of a namespace with the fewest workers.
func (l *lane) next(working map[string]int) (next int) {
	for i := 1; i < len(l.turns) && working[l.turns[next]] > 0; i++ {
		if working[l.turns[i]] < working[l.turns[next]] {
			next = i
		}
	}
	return next
}

func (l *lane) pop(working map[string]int) reconcile.Request {
	next := l.next(working)
	namespace := l.turns[next]
	jobs := l.waiting[namespace]
	l.turns = slices.Delete(l.turns, next, next+1)
	if len(jobs) == 1 {
		delete(l.waiting, namespace)
	} else {
		l.waiting[namespace] = jobs[1:]
		l.turns = append(l.turns, namespace)
	}
	return jobs[0]
}
