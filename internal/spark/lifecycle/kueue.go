package lifecycle

import (
	"cmp"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
)

// requeueDelay keeps a job from restarting in a tight loop if Kueue evicts it as soon as it is admitted.
const requeueDelay = time.Second

// WorkloadEviction says that Kueue has evicted or deactivated a job's Workload, so that the job must stop. The zero
// value means that Kueue has done neither.
type WorkloadEviction struct {
	Message string
	// Deactivated is true if the Workload has been deactivated, so that the job is not queued again.
	Deactivated bool
	// HoldsQuota is true if the evicted Workload still reserves quota. It is queued again once Stoker releases that.
	HoldsQuota bool
}

// CurrentWorkload returns the number of the attempt whose Workload the job still uses, or 0 if it uses none.
func (r *Record) CurrentWorkload() int32 {
	latest := r.LatestAttempt()
	switch {
	case r.hasLiveAttempt():
		return cmp.Or(r.WorkloadAttempt, latest.Number)
	case latest.Reason == reasons.Requeued && !r.IsFinished():
		return r.WorkloadAttempt
	default:
		return 0
	}
}

// applyWorkloadEviction stops the live attempt, and queues the job again unless its Workload has been deactivated.
// Like a suspension, this uses no retry: a job in a queue has agreed to be stopped and run again.
func (d *decision) applyWorkloadEviction() {
	eviction := d.facts.WorkloadEviction
	if eviction.Deactivated {
		outcome := commonv1.OutcomeNotSubmitted
		if d.IsStartingOrRunning() {
			outcome = commonv1.OutcomeFailed
		}
		d.abortAttempt(outcome, reasons.Deactivated, eviction.Message)
		d.finishJob(commonv1.PhaseFailed, reasons.Deactivated, eviction.Message)
		return
	}

	// An evicted Workload is reused, because it has the job's place in the queue and Kueue's count of evictions.
	if eviction.HoldsQuota {
		d.WorkloadAttempt = d.CurrentWorkload()
	} else {
		d.WorkloadAttempt = 0
	}
	d.ActiveSince = nil
	d.abortAttempt(commonv1.OutcomeSuspended, reasons.Requeued, eviction.Message)
	d.scheduleRetry(d.now.Add(requeueDelay))
}

// isEditedByKueue reports whether the spec has changed only in the fields that Kueue writes when it admits or evicts
// a job.
func (d *decision) isEditedByKueue() bool {
	otherFieldsUnchanged := d.QueueFingerprint != "" &&
		d.QueueFingerprint == d.policy.QueueFingerprint &&
		d.EmptyObjectsFingerprint == d.policy.EmptyObjectsFingerprint
	return otherFieldsUnchanged && !d.MatchesSpec(&d.policy) && d.policy.SpecError == ""
}

// applyKueueEdit accepts Kueue's edit and, unlike applyEdit, keeps the job's result and its count of retries. It
// replaces a live driver, because Kueue has assigned the pods to other nodes.
func (d *decision) applyKueueEdit() {
	const message = "the placement of the pods has changed"
	d.acceptSpec()
	if d.IsFinished() {
		return
	}

	switch {
	case d.policy.Suspend:
		d.suspend()
	case d.hasLiveAttempt():
		d.abortAttempt(commonv1.OutcomeReplaced, reasons.SpecChanged, message)
		d.setPhase(commonv1.PhaseReplacing, reasons.SpecChanged, message+", so the driver is replaced")
	default:
		d.advancePhase()
	}
}
