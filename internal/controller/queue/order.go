package queue

import (
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// urgentWorkersPerNamespace is how many workers the urgent requests of one namespace get, before a normal request
// of a namespace without any worker goes first.
const urgentWorkersPerNamespace = 4

// fairOrder implements workqueue.Queue. Urgent requests go first. Among requests of the same priority, the namespace
// with the fewest running reconciliations goes first, and equal namespaces take turns. So a burst in one namespace
// delays a job in another by one turn, however long the burst's reconciliations take.
type fairOrder struct {
	mutex          sync.Mutex
	urgent, normal subqueue
	// nextIsUrgent holds the requests that go into the urgent subqueue when they are next pushed.
	nextIsUrgent map[reconcile.Request]bool
	// queuedIn says in which subqueue a request waits. An entry in the other subqueue is obsolete, and is skipped.
	queuedIn map[reconcile.Request]*subqueue
	// running counts, by namespace, the requests that have been popped and are not done.
	running map[string]int
}

func newFairOrder() *fairOrder {
	return &fairOrder{
		nextIsUrgent: map[reconcile.Request]bool{},
		queuedIn:     map[reconcile.Request]*subqueue{},
		running:      map[string]int{},
	}
}

func (o *fairOrder) markUrgent(request reconcile.Request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.nextIsUrgent[request] = true
}

func (o *fairOrder) done(request reconcile.Request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.running[request.Namespace]--
	if o.running[request.Namespace] == 0 {
		delete(o.running, request.Namespace)
	}
}

// Push implements workqueue.Queue.
func (o *fairOrder) Push(request reconcile.Request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	target := &o.normal
	if o.nextIsUrgent[request] || o.queuedIn[request] == &o.urgent {
		target = &o.urgent
	}
	delete(o.nextIsUrgent, request)
	if o.queuedIn[request] != target {
		o.queuedIn[request] = target
		target.push(request)
	}
}

// Touch implements workqueue.Queue. It is called for a request that is added again while it waits.
func (o *fairOrder) Touch(request reconcile.Request) { o.Push(request) }

// Len implements workqueue.Queue.
func (o *fairOrder) Len() int {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return len(o.queuedIn)
}

// Pop implements workqueue.Queue. It is called only while Len is above zero.
func (o *fairOrder) Pop() reconcile.Request {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for {
		from := o.nextSubqueue()
		request := from.pop(o.running)
		if o.queuedIn[request] == from {
			delete(o.queuedIn, request)
			o.running[request.Namespace]++
			return request
		}
	}
}

func (o *fairOrder) nextSubqueue() *subqueue {
	workersOfNextNamespace := func(s *subqueue) int { return o.running[s.namespaces[s.next(o.running)]] }
	switch {
	case len(o.urgent.namespaces) == 0:
		return &o.normal
	case len(o.normal.namespaces) == 0:
		return &o.urgent
	case workersOfNextNamespace(&o.urgent) >= urgentWorkersPerNamespace && workersOfNextNamespace(&o.normal) == 0:
		return &o.normal
	}
	return &o.urgent
}

// subqueue holds the requests of one priority, with each namespace's requests in the order of their arrival.
type subqueue struct {
	// namespaces lists those that have requests, in the order of their turns.
	namespaces []string
	requests   map[string][]reconcile.Request
}

func (s *subqueue) push(request reconcile.Request) {
	if s.requests == nil {
		s.requests = map[string][]reconcile.Request{}
	}
	if len(s.requests[request.Namespace]) == 0 {
		s.namespaces = append(s.namespaces, request.Namespace)
	}
	s.requests[request.Namespace] = append(s.requests[request.Namespace], request)
}

// next returns the index of the first namespace that has the fewest running reconciliations.
func (s *subqueue) next(running map[string]int) (best int) {
	for i := 1; i < len(s.namespaces) && running[s.namespaces[best]] > 0; i++ {
		if running[s.namespaces[i]] < running[s.namespaces[best]] {
			best = i
		}
	}
	return best
}

func (s *subqueue) pop(running map[string]int) reconcile.Request {
	index := s.next(running)
	namespace := s.namespaces[index]
	requests := s.requests[namespace]
	s.namespaces = slices.Delete(s.namespaces, index, index+1)
	if len(requests) == 1 {
		delete(s.requests, namespace)
	} else {
		s.requests[namespace] = requests[1:]
		s.namespaces = append(s.namespaces, namespace)
	}
	return requests[0]
}
