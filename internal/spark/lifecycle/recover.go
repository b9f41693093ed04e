package lifecycle

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// UnrecordedDriver is a driver pod of a job that the job's record does not know. That happens if the status was lost,
// or if the job or the pod was restored from a backup.
type UnrecordedDriver struct {
	UID                               types.UID
	Name, SubmissionID, ApplicationID string
	Attempt                           int32
	Created                           time.Time
	// Fingerprint identifies the spec that the pod was created from. It is empty if the pod does not say.
	Fingerprint string
}

// RecoverDriver returns a record in which the pod is the driver of the live attempt.
func RecoverDriver(policy Policy, record Record, driver UnrecordedDriver, now time.Time) Record {
	d := newDecision(policy, record, Facts{}, now)

	if d.LatestAttempt().Number != driver.Attempt {
		d.skipToAttempt(driver.Attempt)
		// If the job was applied again with another spec, that spec is an edit of the one that the pod runs with.
		runsOtherSpec := driver.Fingerprint != "" &&
			driver.Fingerprint != policy.Fingerprint &&
			driver.Fingerprint != policy.FingerprintWithoutPlacement
		if runsOtherSpec {
			d.Fingerprint = driver.Fingerprint
			d.EmptyObjectsFingerprint = ""
			d.QueueFingerprint = ""
		}
	} else if d.IsStartingOrRunning() {
		// The attempt has been counted already, and recordDriverCreated counts it again.
		d.DriversSinceEdit--
	}

	*d.LatestAttempt() = commonv1.Attempt{
		Number:        driver.Attempt,
		TakenOver:     d.LatestAttempt().TakenOver,
		Sizes:         d.LatestAttempt().Sizes,
		DriverPod:     driver.Name,
		SubmissionID:  driver.SubmissionID,
		ApplicationID: driver.ApplicationID,
		StartTime:     *timers.Timestamp(driver.Created),
	}
	if d.ActiveSince == nil {
		d.ActiveSince = timers.Timestamp(driver.Created)
	}
	d.recordDriverCreated(driver.UID)
	return d.Record
}

// RecoverObjects returns the record of a job that has objects of an unrecorded attempt, but no driver pod. The next
// attempt gets a higher number, so that it does not mistake those objects for its own.
func RecoverObjects(policy Policy, record Record, attempt int32, now time.Time) Record {
	d := newDecision(policy, record, Facts{}, now)
	if d.LatestAttempt().Number != attempt {
		d.skipToAttempt(attempt)
	}
	d.abortAttempt(commonv1.OutcomeReplaced, reasons.RecordLost,
		"the job has objects of this attempt, but neither its driver pod nor its outcome")
	d.setPhase(commonv1.PhaseRestarting, reasons.Restarting, messageRestarting)
	return d.Record
}

// skipToAttempt appends a live attempt with that number. Each earlier attempt whose end is unknown uses a retry.
func (d *decision) skipToAttempt(number int32) {
	if d.hasLiveAttempt() {
		d.endAttempt(commonv1.OutcomeReplaced, reasons.RecordLost, "the end of this attempt was not recorded")
		d.Failures++
	}

	skipped := number - d.LatestAttempt().Number - 1
	d.Failures += skipped
	d.DriversSinceEdit += skipped
	d.AttemptsSinceEdit += skipped + 1
	d.RestartCounts.Restarts = max(d.RestartCounts.Restarts, int64(d.Failures))

	d.ObjectsDeletedThrough = number - 1
	d.WorkloadAttempt = 0
	d.appendAttempt(commonv1.Attempt{Number: number, StartTime: *timers.Timestamp(d.now)})
	d.acceptSpec()
}
