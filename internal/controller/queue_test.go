package controller

import (
	"strings"
	"testing"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestQueueServesUrgentJobsFirstAndNamespacesInTurn(t *testing.T) {
	// A job is its namespace's letter and a number; ! makes it urgent.
	for added, want := range map[string]string{
		"a1 a2 a3 b1 c1 b2":     "a1 b1 c1 a2 b2 a3",
		"a1 a2 a1 a2":           "a1 a2",
		"a1 a2 a3! b1":          "a3 a1 b1 a2",
		"a1 a2 a3 a3! a3 a2!":   "a3 a2 a1",
		"a1! a2! b1 b2! a1 a1!": "a1 b2 a2 b1",
	} {
		lanes := newFairQueue()
		queue := lanes.workQueue("", workqueue.DefaultTypedItemBasedRateLimiter[reconcile.Request]())
		for job := range strings.FieldsSeq(added) {
			name, isUrgent := strings.CutSuffix(job, "!")
			request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: name[:1], Name: name}}
			if isUrgent {
				lanes.hurry(request)
			}
			queue.Add(request)
		}
		var served []string
		for queue.Len() > 0 {
			request, _ := queue.Get()
			served = append(served, request.Name)
			queue.Done(request)
		}
		queue.ShutDown()
		if got := strings.Join(served, " "); got != want {
			t.Errorf("%s was served as %s, want %s", added, got, want)
		}
	}
}

func TestNamespaceWhosePassesAreSlowDoesNotGatherTheWorkers(t *testing.T) {
	lanes := newFairQueue()
	queue := lanes.workQueue("", workqueue.DefaultTypedItemBasedRateLimiter[reconcile.Request]())
	defer queue.ShutDown()
	for name := range strings.FieldsSeq("a1 a2 a3 b1 b2 b3") {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: name[:1], Name: name}})
	}
	var served []string
	for queue.Len() > 0 {
		request, _ := queue.Get()
		if served = append(served, request.Name); request.Namespace == "b" {
			queue.Done(request)
		}
	}
	if got, want := strings.Join(served, " "), "a1 b1 b2 b3 a2 a3"; got != want || len(lanes.working) != 1 {
		t.Errorf("served %s with %v at work, want %s and only a", got, lanes.working, want)
	}
}

func TestCrowdOfUrgentJobsLetsAnotherNamespaceIn(t *testing.T) {
	lanes := newFairQueue()
	queue := lanes.workQueue("", workqueue.DefaultTypedItemBasedRateLimiter[reconcile.Request]())
	defer queue.ShutDown()
	for name := range strings.FieldsSeq("a0 b1 b2 a1 a2 a3 a4 a5 a6") {
		request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: name[:1], Name: name}}
		if request.Namespace == "a" && name != "a0" {
			lanes.hurry(request)
		}
		queue.Add(request)
	}
	var served []string
	for queue.Len() > 0 {
		request, _ := queue.Get()
		served = append(served, request.Name)
	}
	if got, want := strings.Join(served, " "), "a1 a2 a3 a4 b1 a5 a6 b2 a0"; got != want {
		t.Errorf("served %s, want %s", got, want)
	}
}
