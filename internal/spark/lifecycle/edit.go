package lifecycle

import (
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
)

// acceptSpec makes the current spec the one that is in effect.
func (d *decision) acceptSpec() {
	d.Fingerprint = d.policy.Fingerprint
	d.EmptyObjectsFingerprint = d.policy.EmptyObjectsFingerprint
	d.QueueFingerprint = d.policy.QueueFingerprint
}

// acceptPlacementEdit accepts an edit that changes only the executors' placement, so that it reruns nothing.
func (d *decision) acceptPlacementEdit() {
	changesOnlyPlacement := d.policy.FingerprintWithoutPlacement != "" &&
		d.policy.FingerprintWithoutPlacement == d.FingerprintWithoutPlacement &&
		d.policy.EmptyObjectsFingerprint == d.EmptyObjectsFingerprint
	if changesOnlyPlacement && d.policy.SpecError == "" && d.Reason != reasons.InvalidSpec {
		d.Fingerprint = d.policy.Fingerprint
	}
}

// recordRejectedEdit remembers an invalid edit that arrives while a driver runs, so that the edit is still ignored
// once the job has finished.
func (d *decision) recordRejectedEdit() {
	if !d.IsStartingOrRunning() {
		return
	}
	d.RejectedFingerprint = ""
	if d.policy.SpecError != "" && !d.MatchesSpec(&d.policy) {
		d.RejectedFingerprint = d.policy.Fingerprint
	}
}

// hasEditToApply reports whether the spec has been edited and the edit must take effect now. An invalid edit neither
// stops a running job nor discards that job's result.
func (d *decision) hasEditToApply() bool {
	if d.Phase == commonv1.PhaseNew || d.MatchesSpec(&d.policy) {
		return false
	}
	// Kueue admits a job only once, so a finished job would run again outside its quota.
	if d.IsFinished() && d.policy.QueueFingerprint != "" {
		return false
	}

	if d.policy.DefersSpecChanges {
		finishedWithoutRunning := d.IsFinished() && (d.Reason == reasons.InvalidSpec || !d.HasRun())
		// The objects of an attempt that has no driver yet would not match the new spec.
		return d.Phase == commonv1.PhaseLaunching || finishedWithoutRunning
	}

	if d.policy.SpecError == "" {
		return true
	}
	wasRefusedWhileRunning := d.IsFinished() && d.RejectedFingerprint == d.policy.Fingerprint
	return !d.IsStartingOrRunning() && !wasRefusedWhileRunning
}

// applyEdit resets all counts, and starts the job over with the edited spec.
func (d *decision) applyEdit() {
	d.Lifecycle = commonv1.Lifecycle{
		Phase:                 d.Phase,
		ObjectsDeletedThrough: d.ObjectsDeletedThrough,
		LogsDeletedThrough:    d.LogsDeletedThrough,
		MemoryGrowth:          d.MemoryGrowth,
	}
	d.acceptSpec()

	switch {
	case d.policy.Suspend:
		d.suspend()
	case d.Phase == commonv1.PhaseSuspending || d.Phase == commonv1.PhaseSuspended:
		// Kueue edits and resumes a job in one update, which is a resumption and not a rerun.
		d.advancePhase()
	case d.policy.SpecError != "":
		// A driver that has ended is kept with its logs, because no new driver will replace it.
		if d.hasLiveAttempt() {
			d.abortAttempt(commonv1.OutcomeReplaced, reasons.SpecChanged, messageSpecEdited)
		}
		d.finishJob(commonv1.PhaseFailed, reasons.InvalidSpec, d.policy.SpecError)
	default:
		d.abortAttempt(commonv1.OutcomeReplaced, reasons.SpecChanged, messageSpecEdited)
		d.setPhase(commonv1.PhaseReplacing, reasons.SpecChanged, messageSpecEdited+", so the job runs again")
	}
}

// refreshFingerprints stores all of the policy's fingerprints if its spec is the one in effect. storedFingerprint is
// the one that was in effect before this decision.
func (d *decision) refreshFingerprints(storedFingerprint string) {
	if !d.MatchesSpec(&d.policy) {
		return
	}
	d.acceptSpec()

	// The feature gate PartialRestart decides whether a policy has a FingerprintWithoutPlacement. Switching the gate must
	// not cause a write to a finished job, and a driver that started without the gate cannot take a placement edit.
	isFinishedAndUnedited := d.IsFinished() && d.Fingerprint == storedFingerprint
	startedWithoutGate := d.IsStartingOrRunning() && d.FingerprintWithoutPlacement == ""
	if !isFinishedAndUnedited && !startedWithoutGate {
		d.FingerprintWithoutPlacement = d.policy.FingerprintWithoutPlacement
	}
}
