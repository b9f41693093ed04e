package controller

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// queueOf holds those jobs. A job is its namespace's letter and a number; ! makes it urgent.
func queueOf(t *testing.T, jobs string) (*fairQueue, workQueue) {
	lanes := newFairQueue()
	queue := lanes.workQueue("", workqueue.DefaultTypedItemBasedRateLimiter[reconcile.Request]())
	t.Cleanup(queue.ShutDown)
	for job := range strings.FieldsSeq(jobs) {
		name, isUrgent := strings.CutSuffix(job, "!")
		request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: name[:1], Name: name}}
		if isUrgent {
			lanes.hurry(request)
		}
		queue.Add(request)
	}
	return lanes, queue
}

// serve empties the queue, and returns the order. The passes in the slow namespaces never end.
func serve(queue workQueue, slow ...string) string {
	var served []string
	for queue.Len() > 0 {
		request, _ := queue.Get()
		if served = append(served, request.Name); !slices.Contains(slow, request.Namespace) {
			queue.Done(request)
		}
	}
	return strings.Join(served, " ")
}

func TestQueueServesUrgentJobsFirstAndNamespacesInTurn(t *testing.T) {
	for added, want := range map[string]string{
		"a1 a2 a3 b1 c1 b2":     "a1 b1 c1 a2 b2 a3",
		"a1 a2 a1 a2":           "a1 a2",
		"a1 a2 a3! b1":          "a3 a1 b1 a2",
		"a1 a2 a3 a3! a3 a2!":   "a3 a2 a1",
		"a1! a2! b1 b2! a1 a1!": "a1 b2 a2 b1",
	} {
		_, queue := queueOf(t, added)
		if got := serve(queue); got != want {
			t.Errorf("%s was served as %s, want %s", added, got, want)
		}
	}
}

func TestNamespaceWhosePassesAreSlowDoesNotGatherTheWorkers(t *testing.T) {
	lanes, queue := queueOf(t, "a1 a2 a3 b1 b2 b3")
	if got, want := serve(queue, "a"), "a1 b1 b2 b3 a2 a3"; got != want || len(lanes.working) != 1 {
		t.Errorf("served %s with %v at work, want %s and only a", got, lanes.working, want)
	}
}

func TestCrowdOfUrgentJobsLetsAnotherNamespaceIn(t *testing.T) {
	_, queue := queueOf(t, "a0 b1 b2 a1! a2! a3! a4! a5! a6!")
	if got, want := serve(queue, "a", "b"), "a1 a2 a3 a4 b1 a5 a6 b2 a0"; got != want {
		t.Errorf("served %s, want %s", got, want)
	}
}
