package kueue

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
)

// The condition types of a Workload.
const (
	conditionAdmitted      = "Admitted"
	conditionQuotaReserved = "QuotaReserved"
	conditionEvicted       = "Evicted"
	conditionRequeued      = "Requeued"
	conditionPodsReady     = "PodsReady"
)

func (w *Workload) condition(conditionType string) *metav1.Condition {
	return meta.FindStatusCondition(w.Status.Conditions, conditionType)
}

func (w *Workload) isTrue(conditionType string) bool {
	return meta.IsStatusConditionTrue(w.Status.Conditions, conditionType)
}

// AdmissionError returns why the job must still wait for admission, or nil if the Workload is admitted and not evicted.
func (w *Workload) AdmissionError() *diagnose.ClassifiedError {
	if w.isTrue(conditionAdmitted) && w.Eviction().Message == "" {
		return nil
	}
	problem := "Kueue has not admitted the Workload " + w.Name
	if reserved := w.condition(conditionQuotaReserved); reserved != nil && reserved.Status == metav1.ConditionFalse {
		problem += ": " + reserved.Message
	}
	return &diagnose.ClassifiedError{
		Reason:  reasons.Queued,
		Problem: problem,
		Remedy:  "waiting in the queue " + w.Spec.QueueName,
	}
}

// DescribeAdmission says in a sentence whether Kueue has admitted the Workload, and why not.
func (w *Workload) DescribeAdmission() string {
	if eviction := w.Eviction(); eviction.Message != "" {
		return eviction.Message
	}
	if err := w.AdmissionError(); err != nil {
		return err.Problem
	}
	return "Kueue has admitted the Workload " + w.Name
}

// DescribePlace says where a pending Workload stands among the Workloads of its namespace that wait in the same
// LocalQueue. Kueue orders them by priority and then by age. It returns "" for a Workload that does not wait.
func (w *Workload) DescribePlace(inNamespace []Workload) string {
	if !w.isPending() {
		return ""
	}
	place, waiting := 1, 0
	for i := range inNamespace {
		other := &inNamespace[i]
		if !other.isPending() || other.Spec.QueueName != w.Spec.QueueName {
			continue
		}
		waiting++
		if compareInQueue(other, w) < 0 {
			place++
		}
	}
	return fmt.Sprintf("place %d of %d in the LocalQueue %s", place, waiting, w.Spec.QueueName)
}

func compareInQueue(a, b *Workload) int {
	return cmp.Or(
		cmp.Compare(ptr.Deref(b.Spec.Priority, 0), ptr.Deref(a.Spec.Priority, 0)),
		a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
		cmp.Compare(a.Name, b.Name),
	)
}

func (w *Workload) isPending() bool {
	return ptr.Deref(w.Spec.Active, true) && !w.isTrue(conditionQuotaReserved) && !w.isTrue("Finished")
}

// Eviction returns Kueue's request to stop the job, or the zero value if there is none.
func (w *Workload) Eviction() lifecycle.WorkloadEviction {
	var details string
	if evicted := w.condition(conditionEvicted); evicted != nil {
		details = evicted.Message
	}

	if !ptr.Deref(w.Spec.Active, true) {
		message := "the Workload " + w.Name + " was deactivated"
		if details != "" {
			message += ": " + details
		}
		return lifecycle.WorkloadEviction{Message: message, Deactivated: true}
	}
	if w.isTrue(conditionEvicted) && w.isTrue(conditionQuotaReserved) {
		return lifecycle.WorkloadEviction{Message: "Kueue has evicted the job: " + details, HoldsQuota: true}
	}
	return lifecycle.WorkloadEviction{}
}

// StatusPatch is a JSON merge patch for a Workload's status. It fails with a conflict if the Workload has changed.
type StatusPatch struct {
	Metadata struct {
		ResourceVersion string `json:"resourceVersion"`
	} `json:"metadata"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
		// Admission is JSON null to remove the admission, and empty to keep it.
		Admission            json.RawMessage `json:"admission,omitempty"`
		PastExecutionSeconds int64           `json:"accumulatedPastExecutionTimeSeconds,omitempty"`
	} `json:"status"`
}

// newConditionsPatch returns a patch that sets these conditions and keeps the others.
func (w *Workload) newConditionsPatch(now time.Time, changed ...metav1.Condition) *StatusPatch {
	patch := &StatusPatch{}
	patch.Metadata.ResourceVersion = w.ResourceVersion
	patch.Status.Conditions = slices.Clone(w.Status.Conditions)
	for _, condition := range changed {
		condition.LastTransitionTime = metav1.NewTime(now)
		condition.ObservedGeneration = w.Generation
		meta.SetStatusCondition(&patch.Status.Conditions, condition)
	}
	return patch
}

// PodsReadyPatch returns the patch that tells Kueue that all pods are ready. It returns nil if too few are, or if Kueue
// knows already. Without this patch, a Kueue with waitForPodsReady evicts the job.
func (w *Workload) PodsReadyPatch(readyPods int32, now time.Time) *StatusPatch {
	var totalPods int32
	for _, set := range w.Spec.PodSets {
		totalPods += set.Count
	}
	if readyPods < totalPods || w.isTrue(conditionPodsReady) {
		return nil
	}
	return w.newConditionsPatch(now, metav1.Condition{
		Type:    conditionPodsReady,
		Status:  metav1.ConditionTrue,
		Reason:  "Started",
		Message: "the driver and its executors run",
	})
}

// ReleaseQuotaPatch returns the patch that releases the quota of an evicted Workload, so that Kueue queues it again.
// The job's pods must have stopped.
func (w *Workload) ReleaseQuotaPatch(now time.Time) *StatusPatch {
	const stopped = "the job has stopped"
	evicted := w.condition(conditionEvicted)

	// After an eviction for any other reason, Kueue itself decides when the Workload is queued again.
	requeued := metav1.ConditionFalse
	if evicted.Reason == "Preempted" || evicted.Reason == "NodeFailures" {
		requeued = metav1.ConditionTrue
	}

	patch := w.newConditionsPatch(now,
		metav1.Condition{Type: conditionRequeued, Status: requeued, Reason: evicted.Reason, Message: evicted.Message},
		falseCondition(conditionQuotaReserved, "Pending", evicted.Message),
		falseCondition(conditionAdmitted, "NoReservation", stopped),
		falseCondition(conditionPodsReady, "WaitForStart", stopped),
	)
	patch.Status.Admission = json.RawMessage("null")
	if w.isTrue(conditionAdmitted) {
		sinceAdmission := now.Sub(w.condition(conditionAdmitted).LastTransitionTime.Time)
		patch.Status.PastExecutionSeconds = w.Status.PastExecutionSeconds + int64(sinceAdmission/time.Second)
	}
	return patch
}

func falseCondition(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: message}
}
