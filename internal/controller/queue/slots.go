package queue

import (
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// A status write passes no webhook, so only a busy API server makes it slow. A write counts as slow if it takes
	// longer than slowWrite, and also slowWriteFactor times as long as the fastest write so far.
	slowWrite       = 50 * time.Millisecond
	slowWriteFactor = 4
	// minSlots is the lowest that slow writes can bring the limit.
	minSlots = 16
	// slotsPerWrite is how much one write raises or lowers the limit.
	slotsPerWrite = 0.25
	// longReconciliation is the time after which a reconciliation no longer counts against a lowered limit.
	// Such a reconciliation waits for something other than a busy API server, such as a webhook that hangs.
	longReconciliation = 5 * time.Second
)

// slots is a semaphore for reconciliations, whose limit drops while the API server is busy.
//
// More reconciliations would launch jobs no faster. Their requests would wait inside the API server, where the queue's
// order does not reach, in front of the requests that report the end of a job.
type slots struct {
	mutex   sync.Mutex
	changed sync.Cond
	// limit moves between minSlots and maxLimit.
	limit        float64
	maxLimit     int
	fastestWrite time.Duration
	// taken holds all the slots that are in use. recent counts those in use for less than longReconciliation.
	taken  map[reconcile.Request]*slot
	recent int
}

type slot struct {
	isRecent bool
	timer    *time.Timer
}

func newSlots(limit int) *slots {
	s := &slots{limit: float64(limit), maxLimit: limit, taken: map[reconcile.Request]*slot{}}
	s.changed.L = &s.mutex
	return s
}

func (s *slots) isFull() bool { return len(s.taken) >= s.maxLimit || s.recent >= int(s.limit) }

func (s *slots) waitUntilFree() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.isFull() {
		s.changed.Wait()
	}
}

func (s *slots) acquire(request reconcile.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.isFull() {
		s.changed.Wait()
	}
	taken := &slot{isRecent: true}
	taken.timer = time.AfterFunc(longReconciliation, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.stopCounting(taken)
	})
	s.taken[request] = taken
	s.recent++
}

func (s *slots) release(request reconcile.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	taken := s.taken[request]
	taken.timer.Stop()
	delete(s.taken, request)
	s.stopCounting(taken)
}

// stopCounting takes a slot out of the count of recent slots. The caller holds the mutex.
func (s *slots) stopCounting(taken *slot) {
	if taken.isRecent {
		taken.isRecent = false
		s.recent--
	}
	s.changed.Broadcast()
}

// adapt lowers the limit after a slow status write, and raises the limit after a fast one.
func (s *slots) adapt(latency time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.fastestWrite == 0 || latency < s.fastestWrite {
		s.fastestWrite = latency
	}
	if latency > max(slowWrite, slowWriteFactor*s.fastestWrite) {
		s.limit = max(s.limit-slotsPerWrite, float64(min(minSlots, s.maxLimit)))
		return
	}
	s.limit = min(s.limit+slotsPerWrite, float64(s.maxLimit))
	s.changed.Broadcast()
}
