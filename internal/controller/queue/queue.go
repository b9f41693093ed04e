// Package queue is the work queue of one kind. It decides which resource is reconciled next, and how many
// reconciliations run at once.
package queue

import (
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Interface is the queue type that controller-runtime uses.
type Interface = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Queue is a rate-limiting work queue that serves urgent requests first, is fair between namespaces, and limits the
// number of running reconciliations. Each running reconciliation has one of that many slots.
type Queue struct {
	Interface
	urgent   prioritized
	deferred workqueue.TypedDelayingInterface[reconcile.Request]
	order    *fairOrder
	slots    *slots
	// getTurn lets one worker at a time take a request and wait for a slot. All other requests stay in the queue,
	// where their order can still change. It is a channel because synctest cannot wait for a mutex.
	getTurn chan struct{}
}

// New returns a queue that hands out at most limit requests at once. The name labels the queue's metrics.
func New(name string, limit int, retries workqueue.TypedRateLimiter[reconcile.Request]) *Queue {
	order := newFairOrder()
	// client-go's queue keeps a request from being queued twice, or reconciled by two workers at once.
	ordered := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[reconcile.Request]{Name: name, Queue: order})
	delaying := workqueue.NewTypedDelayingQueueWithConfig(
		workqueue.TypedDelayingQueueConfig[reconcile.Request]{Name: name, Queue: prioritized{ordered, order, normal}})
	limiting := workqueue.NewTypedRateLimitingQueueWithConfig(retries,
		workqueue.TypedRateLimitingQueueConfig[reconcile.Request]{DelayingQueue: delaying})
	return &Queue{
		Interface: limiting,
		urgent:    prioritized{ordered, order, urgent},
		deferred: workqueue.NewTypedDelayingQueueWithConfig(
			workqueue.TypedDelayingQueueConfig[reconcile.Request]{Queue: prioritized{ordered, order, deferred}}),
		order:   order,
		slots:   newSlots(limit),
		getTurn: make(chan struct{}, 1),
	}
}

// prioritized adds requests to a shared queue with one priority.
type prioritized struct {
	workqueue.TypedInterface[reconcile.Request]
	order    *fairOrder
	priority priority
}

// Add implements workqueue.TypedInterface.
func (p prioritized) Add(request reconcile.Request) {
	p.order.want(request, p.priority)
	p.TypedInterface.Add(request)
}

// AddUrgent adds a request that goes before all normal requests.
func (q *Queue) AddUrgent(request reconcile.Request) { q.urgent.Add(request) }

// AddDeferred adds, after a delay, a request that yields to the other requests of its namespace.
func (q *Queue) AddDeferred(request reconcile.Request, delay time.Duration) {
	q.deferred.AddAfter(request, delay)
}

// ShutDown implements Interface.
func (q *Queue) ShutDown() {
	q.deferred.ShutDown()
	q.Interface.ShutDown()
}

// Get implements Interface. It returns once there is both a request and a free slot.
func (q *Queue) Get() (request reconcile.Request, isShutDown bool) {
	q.getTurn <- struct{}{}
	defer func() { <-q.getTurn }()
	// Waiting first lets an urgent request that arrives meanwhile be the next one.
	q.slots.waitUntilFree()
	request, isShutDown = q.Interface.Get()
	if !isShutDown {
		q.slots.acquire(request)
	}
	return request, isShutDown
}

// Done implements Interface.
func (q *Queue) Done(request reconcile.Request) {
	q.slots.release(request)
	q.order.done(request)
	q.Interface.Done(request)
}

// WithoutSlot frees the slot of a running reconciliation while that reconciliation waits for a server other than the
// API server. So a JobManager that hangs delays only its own job.
func (q *Queue) WithoutSlot(request reconcile.Request, waitForServer func()) {
	q.slots.release(request)
	defer q.slots.acquire(request)
	waitForServer()
}

// ObserveStatusWrite adapts the number of slots to how long a status write took. See slots.
func (q *Queue) ObserveStatusWrite(latency time.Duration) { q.slots.adapt(latency) }
