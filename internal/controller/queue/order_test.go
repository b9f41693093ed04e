package queue

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func newQueue(limit int) *Queue {
	return New("", limit, workqueue.DefaultTypedItemBasedRateLimiter[reconcile.Request]())
}

// queueOf holds those jobs. A job is its namespace's letter and a number; ! makes it urgent, and ? deferred.
func queueOf(t *testing.T, jobs string) *Queue {
	queue := newQueue(100)
	t.Cleanup(queue.ShutDown)
	for job := range strings.FieldsSeq(jobs) {
		name := strings.TrimRight(job, "!?")
		request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: name[:1], Name: name}}
		switch job[len(name):] {
		case "!":
			queue.AddUrgent(request)
		case "?":
			queue.AddDeferred(request, 0)
		default:
			queue.Add(request)
		}
	}
	return queue
}

// drain empties the queue, and returns the order. Reconciliations in the slow namespaces never end.
func drain(queue *Queue, slowNamespaces ...string) string {
	var served []string
	for queue.Len() > 0 {
		request, _ := queue.Get()
		served = append(served, request.Name)
		if !slices.Contains(slowNamespaces, request.Namespace) {
			queue.Done(request)
		}
	}
	return strings.Join(served, " ")
}

func TestUrgentJobsGoFirstAndNamespacesTakeTurns(t *testing.T) {
	for added, want := range map[string]string{
		"a1 a2 a3 b1 c1 b2":     "a1 b1 c1 a2 b2 a3",
		"a1 a2 a1 a2":           "a1 a2",
		"a1 a2 a3! b1":          "a3 a1 b1 a2",
		"a1 a2 a3 a3! a3 a2!":   "a3 a2 a1",
		"a1! a2! b1 b2! a1 a1!": "a1 b2 a2 b1",
		"a1? a2 a3 b1?":         "a2 b1 a3 a1",
		"a1? a2? a3 a3? a2":     "a3 a2 a1",

		"a0? a1 a2 a3 a4 a5 a6 a7 a8 a9 a10": "a1 a2 a3 a4 a5 a6 a7 a8 a9 a0 a10",
	} {
		if got := drain(queueOf(t, added)); got != want {
			t.Errorf("%s was served as %s, want %s", added, got, want)
		}
	}
}

func TestSlowNamespaceDoesNotGatherTheWorkers(t *testing.T) {
	queue := queueOf(t, "a1 a2 a3 b1 b2 b3")
	if got, want := drain(queue, "a"), "a1 b1 b2 b3 a2 a3"; got != want || len(queue.order.running) != 1 {
		t.Errorf("served %s with %v running, want %s and only a", got, queue.order.running, want)
	}
}

func TestManyUrgentJobsLetAnotherNamespaceIn(t *testing.T) {
	queue := queueOf(t, "a0 b1 b2 a1! a2! a3! a4! a5! a6!")
	if got, want := drain(queue, "a", "b"), "a1 a2 a3 a4 b1 a5 a6 b2 a0"; got != want {
		t.Errorf("served %s, want %s", got, want)
	}
}
