package decision

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// WorkloadActions is what Kueue expects of the owner of a Workload, in the order of the fields.
type WorkloadActions struct {
	// UngatePods holds the pods with scheduling gates that Kueue leaves to the Workload's owner. See
	// kueue.SchedulingGatesOf.
	UngatePods []*corev1.Pod
	// AddDriverAsOwner asks for the driver to become a second owner of the Workload. The Workload of a deleted job then
	// keeps its quota until the driver has stopped.
	AddDriverAsOwner bool
	// StatusPatch, unless it is nil, reports ready pods, or gives back the quota after an eviction.
	StatusPatch *kueue.StatusPatch
}

// CachedWorkload returns the metadata of the job's current Workload, or nil if the cache has none.
func (in *Input) CachedWorkload() *metav1.PartialObjectMetadata {
	current := in.Record().CurrentWorkload()
	for _, object := range in.Dependents {
		if object.Kind == kueue.WorkloadKind.Kind && ownership.Attempt(object) == current {
			return object
		}
	}
	return nil
}

// ExpectsWorkload reports whether the job has a driver that Kueue has admitted, so that its Workload should exist.
func (in *Input) ExpectsWorkload() bool {
	return in.Record().IsStartingOrRunning() && in.Record().WorkloadAttempt != 0 && in.Plan.Policy.HasWorkload
}

func (d *decider) workloadActions() (actions WorkloadActions) {
	in := d.after
	workload, record, driver := in.Workload, in.Record(), in.DriverPod()
	switch {
	case workload == nil:
		return actions
	case d.facts.WorkloadEviction.HoldsQuota && !record.IsAttemptLive(record.LatestAttempt().Number):
		if !d.usesQuota(ownership.Attempt(workload)) {
			actions.StatusPatch = workload.ReleaseQuotaPatch(in.Now)
		}
		return actions
	case !record.IsStartingOrRunning() || driver == nil:
		return actions
	}

	executors := in.executorPods()
	for _, pod := range append(slices.Clip(executors), driver) {
		if len(kueue.SchedulingGatesOf(pod)) > 0 {
			actions.UngatePods = append(actions.UngatePods, pod)
		}
	}
	switch {
	case !ownership.IsOwnedBy(workload, driver.UID):
		actions.AddDriverAsOwner = true
	case record.Phase == commonv1.PhaseRunning:
		actions.StatusPatch = workload.PodsReadyPatch(1+lifecycle.CountReadyExecutors(executors), in.Now)
	}
	return actions
}

// usesQuota reports whether an ended attempt, from the given one on, still has a running pod. A Workload's quota is
// given back only after that. It also asks for polling, because an unreachable node sends no event.
func (d *decider) usesQuota(firstAttempt int32) bool {
	in := d.after
	hasRunningPod := slices.ContainsFunc(in.Pods, func(pod *corev1.Pod) bool {
		attempt := ownership.Attempt(pod)
		hasEnded := attempt >= firstAttempt && attempt != ownership.NoAttempt && !in.Record().IsAttemptLive(attempt)
		return hasEnded && lifecycle.OccupiesNode(pod, in.Now)
	})
	if hasRunningPod {
		d.requeueAfter(PollInterval)
	}
	return hasRunningPod
}
