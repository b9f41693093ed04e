package lifecycle

import (
	"fmt"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// Facts is what the controller has observed of a job in the cluster. The absence of a pod must have been confirmed by
// a live read.
type Facts struct {
	// Driver is the latest attempt's driver pod, or nil if that does not exist.
	Driver *Driver
	// ObsoleteDriverPod is the name of an obsolete attempt's driver pod that still exists.
	ObsoleteDriverPod string
	// ObsoleteExecutorPod is the name of an ended attempt's executor pod that still exists on a reachable node.
	ObsoleteExecutorPod string
	ReadyExecutors      int32
	// ExecutorStartup is observed only if Record.RecordsStartup.
	ExecutorStartup ExecutorStartup
	// WorkloadEviction is set if Kueue has evicted or deactivated the job's Workload.
	WorkloadEviction WorkloadEviction
	// DriverLog is the end of the log of a driver that has failed. It is not redacted, and may hold secrets.
	DriverLog string
	// LastExecutorFailure describes the last failure among that driver's executors.
	LastExecutorFailure commonv1.ExecutorCounts

	// Remembered holds the sizes of an earlier run, and Limits what the namespace allows. Both are read only when
	// Policy.Growth needs them.
	Remembered *growth.Remembered
	Limits     growth.Limits
	// ExecutorWait says why a running driver has no running executor.
	ExecutorWait growth.Wait
}

// Messages that more than one transition uses.
const (
	messageDriverPending  = "the driver " + diagnose.DefaultPendingMessage
	messageDriverRunning  = "the driver is running"
	messageDriverFinished = "the driver has finished"
	messageRestarting     = "the next attempt is about to begin"
	messageSpecEdited     = "the spec was edited"
	messageJobSuspended   = "the job is suspended"
	messageEndedBySuspend = "the job was suspended"
)

// decision holds the record that is being changed, and the inputs that the change is decided from.
type decision struct {
	Record

	policy Policy
	facts  Facts
	now    time.Time
}

// newDecision starts from a copy of the record, so that the caller's record is not changed.
func newDecision(policy Policy, record Record, facts Facts, now time.Time) *decision {
	return &decision{Record: record.clone(), policy: policy, facts: facts, now: now}
}

// Decide returns the job's next record. It advances one phase at a time, so that each phase is stored and visible.
func Decide(policy Policy, record Record, facts Facts, now time.Time) Record {
	d := newDecision(policy, record, facts, now)
	d.acceptPlacementEdit()
	d.recordRejectedEdit()

	// The driver comes first, so that a late suspension cannot make a job that has already ended run again.
	d.syncWithDriver()

	switch {
	case d.IsStartingOrRunning() && facts.Driver.AwaitsFinalStatus:
		// Nothing is decided until the kubelet has reported how the driver ended.
	case d.isEditedByKueue():
		d.applyKueueEdit()
	case d.hasEditToApply():
		d.applyEdit()
	case d.shouldSuspend():
		d.suspend()
	case facts.WorkloadEviction.Message != "" && d.hasLiveAttempt():
		d.applyWorkloadEviction()
	default:
		deadlineExceeded := d.enforceDeadlines()
		if !deadlineExceeded && d.Phase == record.Phase {
			d.advancePhase()
		}
	}

	d.refreshFingerprints(record.Fingerprint)
	d.applyCleanupPolicy()
	return d.Record
}

// advancePhase makes the transition that needs nothing but the passing of time, or the deletion of an obsolete pod.
func (d *decision) advancePhase() {
	switch d.Phase {
	case commonv1.PhaseNew, commonv1.PhaseResuming:
		d.startAttempt()

	case commonv1.PhaseBackingOff:
		if d.NextAttemptTime == nil || !d.now.Before(d.NextAttemptTime.Time) {
			d.prepareRestart()
		}

	case commonv1.PhaseReplacing:
		d.prepareRestart()

	case commonv1.PhaseRestarting:
		// An evicted Workload must release its quota before the next attempt can wait for admission.
		if d.hasObsoletePod() || d.facts.WorkloadEviction.HoldsQuota {
			d.prepareRestart()
		} else {
			d.startAttempt()
		}

	case commonv1.PhaseSuspending, commonv1.PhaseSuspended:
		if d.hasObsoletePod() {
			d.suspend()
		} else {
			d.setPhase(commonv1.PhaseResuming, reasons.Resuming, "the job has been resumed")
		}

	case commonv1.PhaseLaunching:
		// A spec can become invalid without an edit, when a newer Stoker validates more.
		if d.policy.SpecError != "" {
			d.failForInvalidSpec(d.policy.SpecError)
		}
		if attempt := d.LatestAttempt(); attempt.DriverPod == "" {
			attempt.DriverPod = d.policy.DriverPod
		}

	case commonv1.PhaseStarting, commonv1.PhaseRunning, commonv1.PhaseSucceeded, commonv1.PhaseFailed:
		// Only the driver, a deadline or a change of the spec ends these phases.
	}
}

// shouldSuspend reports whether the spec asks for a suspension that can take effect now.
func (d *decision) shouldSuspend() bool {
	isDeferred := d.policy.DefersSpecChanges && d.IsStartingOrRunning()
	return d.policy.Suspend && !d.IsFinished() && !isDeferred
}

// suspend stops the live attempt, if there is one, and keeps the job suspended.
func (d *decision) suspend() {
	d.acceptSpec()
	d.ActiveSince = nil
	d.WorkloadAttempt = 0
	d.abortAttempt(commonv1.OutcomeSuspended, reasons.Suspended, messageEndedBySuspend)

	switch {
	case d.hasObsoletePod():
		d.waitForPodDeletion(commonv1.PhaseSuspending)
	case d.policy.QueueFingerprint != "":
		d.setPhase(commonv1.PhaseSuspended, reasons.Queued,
			"the job waits for Kueue to admit it from the queue "+d.policy.Queue)
	default:
		d.setPhase(commonv1.PhaseSuspended, reasons.Suspended, messageJobSuspended)
	}
}

// prepareRestart enters the phase Restarting, in which the objects of the last attempt are deleted.
func (d *decision) prepareRestart() {
	d.markAttemptsObsolete()
	if d.hasObsoletePod() {
		d.waitForPodDeletion(commonv1.PhaseRestarting)
		return
	}
	d.setPhase(commonv1.PhaseRestarting, reasons.Restarting, messageRestarting)
}

// remainingDriverPod returns the name of a driver pod that must be gone before another is created, or "".
func (d *decision) remainingDriverPod() string {
	if d.facts.Driver != nil {
		return d.LatestAttempt().DriverPod
	}
	return d.facts.ObsoleteDriverPod
}

// hasObsoletePod reports whether a pod of an earlier attempt still blocks the next attempt or the suspension.
func (d *decision) hasObsoletePod() bool {
	return d.remainingDriverPod() != "" || (d.policy.WaitsForExecutorDeletion && d.facts.ObsoleteExecutorPod != "")
}

// waitForPodDeletion enters the phase with a reason that says which pods the job is waiting for.
func (d *decision) waitForPodDeletion(phase commonv1.Phase) {
	driver := d.facts.Driver
	switch {
	case driver != nil && driver.Reason == reasons.NodeUnreachable:
		d.setPhase(phase, driver.Reason, driver.Message)
	case d.Phase == phase && d.Reason == reasons.OperatorDenied:
		// The pod may remain only because the operator may not delete it, so RecordPermissionError's reason stays.
	case d.remainingDriverPod() == "":
		d.setPhase(phase, reasons.ExecutorsTerminating, "waiting for the previous attempt's executors to be deleted")
	default:
		d.setPhase(phase, reasons.DriverTerminating,
			fmt.Sprintf("waiting for the driver pod %s to be deleted", d.remainingDriverPod()))
	}
}

// finishJob puts the job in the phase Succeeded or Failed.
func (d *decision) finishJob(phase commonv1.Phase, reason, message string) {
	d.setPhase(phase, reason, message)
	d.FinishTime = timers.Timestamp(d.now)
}
