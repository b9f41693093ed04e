package queue

import (
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// urgentWorkersPerNamespace is how many workers the urgent requests of one namespace get, before a normal request
// of a namespace without any worker goes first.
const urgentWorkersPerNamespace = 4

// deferredShare gives every so many turns of a namespace to a deferred request, so that a long burst delays but does
// not stop the updates of the jobs that already run.
const deferredShare = 10

// priority is the rank of a request.
type priority int

const (
	deferred priority = iota - 1
	normal
	urgent
)

// fairOrder implements workqueue.Queue. Urgent requests go first. Among other requests, the namespace with the fewest
// running reconciliations goes first, and equal namespaces take turns. So a burst in one namespace delays a job in
// another by one turn, however long the burst's reconciliations take. Within a namespace, deferred requests go last.
type fairOrder struct {
	mutex          sync.Mutex
	urgent, normal subqueue
	// wanted holds the priority with which a request is next pushed, and queued that with which it waits. An entry of
	// another priority is obsolete, and is skipped.
	wanted, queued map[reconcile.Request]priority
	// running counts, by namespace, the requests that have been popped and are not done.
	running map[string]int
}

func newFairOrder() *fairOrder {
	return &fairOrder{
		wanted:  map[reconcile.Request]priority{},
		queued:  map[reconcile.Request]priority{},
		running: map[string]int{},
	}
}

// want notes the priority of a request that is about to be added. The highest priority since its last push counts.
func (o *fairOrder) want(request reconcile.Request, wanted priority) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if earlier, isWanted := o.wanted[request]; !isWanted || wanted > earlier {
		o.wanted[request] = wanted
	}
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
	wanted := o.wanted[request]
	delete(o.wanted, request)
	if present, isQueued := o.queued[request]; isQueued && present >= wanted {
		return
	}
	o.queued[request] = wanted
	if wanted == urgent {
		o.urgent.push(entry{request, wanted})
	} else {
		o.normal.push(entry{request, wanted})
	}
}

// Touch implements workqueue.Queue. It is called for a request that is added again while it waits.
func (o *fairOrder) Touch(request reconcile.Request) { o.Push(request) }

// Len implements workqueue.Queue.
func (o *fairOrder) Len() int {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return len(o.queued)
}

// Pop implements workqueue.Queue. It is called only while Len is above zero.
func (o *fairOrder) Pop() reconcile.Request {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for {
		next := o.nextSubqueue().pop(o.running)
		if present, isQueued := o.queued[next.Request]; isQueued && present == next.priority {
			delete(o.queued, next.Request)
			o.running[next.Namespace]++
			return next.Request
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

type entry struct {
	reconcile.Request
	priority priority
}

// subqueue holds the requests of each namespace.
type subqueue struct {
	// namespaces lists those that have requests, in the order of their turns.
	namespaces []string
	backlogs   map[string]*backlog
}

// backlog holds the requests of one namespace, in the order of their arrival.
type backlog struct {
	entries, deferred []entry
	turns             int
}

func (s *subqueue) push(added entry) {
	if s.backlogs == nil {
		s.backlogs = map[string]*backlog{}
	}
	if s.backlogs[added.Namespace] == nil {
		s.backlogs[added.Namespace] = &backlog{}
		s.namespaces = append(s.namespaces, added.Namespace)
	}
	if waiting := s.backlogs[added.Namespace]; added.priority == deferred {
		waiting.deferred = append(waiting.deferred, added)
	} else {
		waiting.entries = append(waiting.entries, added)
	}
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

func (s *subqueue) pop(running map[string]int) (next entry) {
	index := s.next(running)
	namespace := s.namespaces[index]
	waiting := s.backlogs[namespace]
	waiting.turns++
	if len(waiting.entries) == 0 || len(waiting.deferred) > 0 && waiting.turns%deferredShare == 0 {
		next, waiting.deferred = waiting.deferred[0], waiting.deferred[1:]
	} else {
		next, waiting.entries = waiting.entries[0], waiting.entries[1:]
	}

	s.namespaces = slices.Delete(s.namespaces, index, index+1)
	if len(waiting.entries)+len(waiting.deferred) == 0 {
		delete(s.backlogs, namespace)
	} else {
		s.namespaces = append(s.namespaces, namespace)
	}
	return next
}
