package controller

import (
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// fairQueue orders a work queue: urgent jobs first, and otherwise one job from each namespace in turn,
// so that a burst in one namespace delays another's job by one step and not by the whole burst.
type fairQueue struct {
	mutex          sync.Mutex
	urgent, normal lane
	// hurried holds the jobs whose next turn is urgent.
	hurried map[reconcile.Request]bool
	// queued says in which lane a job waits. An entry in another lane is a leftover, and is passed over.
	queued map[reconcile.Request]*lane
}

func newFairQueue() *fairQueue {
	return &fairQueue{hurried: map[reconcile.Request]bool{}, queued: map[reconcile.Request]*lane{}}
}

// workQueue wraps the ordering in client-go's queue, which keeps a job from being queued or worked on twice.
func (q *fairQueue) workQueue(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workQueue {
	ordered := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[reconcile.Request]{Name: name, Queue: q})
	delaying := workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[reconcile.Request]{Name: name, Queue: ordered})
	return workqueue.NewTypedRateLimitingQueueWithConfig(limiter,
		workqueue.TypedRateLimitingQueueConfig[reconcile.Request]{DelayingQueue: delaying})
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
		source := &q.urgent
		if len(source.turns) == 0 {
			source = &q.normal
		}
		if job := source.pop(); q.queued[job] == source {
			delete(q.queued, job)
			return job
		}
	}
}

// lane serves namespaces in turn, and each namespace's jobs in order.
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

func (l *lane) pop() reconcile.Request {
	namespace := l.turns[0]
	jobs := l.waiting[namespace]
	l.turns = l.turns[1:]
	if len(jobs) == 1 {
		delete(l.waiting, namespace)
	} else {
		l.waiting[namespace] = jobs[1:]
		l.turns = append(l.turns, namespace)
	}
	return jobs[0]
}
