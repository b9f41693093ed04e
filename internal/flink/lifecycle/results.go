package lifecycle

import (
	"slices"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// ActionResult holds the results of the actions that no later observation would show.
type ActionResult struct {
	// Failure is nil unless an action has failed.
	Failure *ActionFailure
	// UploadedJar is the result of Actions.UploadJar.
	UploadedJar *v1beta1.UploadedJar
	// ReplayBlocked says that Actions.BlockReplay is done.
	ReplayBlocked bool
}

// ActionFailure says why an action has failed.
type ActionFailure struct {
	// Reason is from package reasons, or empty if a request to Flink has failed.
	Reason string
	// Message is not redacted, and may hold secrets.
	Message string
	// IsDefinite says that the request has had no effect, and never will.
	IsDefinite bool
}

// ApplyResult returns the status that records the results of the actions. The input has the status that was stored
// before those actions. The outcome has no actions.
func ApplyResult(in Input, result ActionResult) Outcome {
	d := newDecision(in, LiveFacts{})
	if result.ReplayBlocked {
		d.lifecycle.Seen.ReplayBlocked = true
	}
	if result.UploadedJar != nil {
		d.lifecycle.UploadedJar = result.UploadedJar
		d.lifecycle.NextTryTime = nil
	}
	if result.Failure != nil {
		d.applyFailure(result.Failure)
		if d.lifecycle.Phase == v1beta1.PhaseDeployed {
			d.pendingStop = d.stopCause()
		}
		d.deriveStatus()
	}
	return Outcome{Status: d.Status, Deployed: d.Deployed(), Events: d.events, RequeueAfter: d.requeueAfter()}
}

func (d *decision) applyFailure(failure *ActionFailure) {
	why := diagnose.RootCause(failure.Message, slices.Concat(d.Deployed().Confidential, d.Desired.Confidential))
	switch phase := d.lifecycle.Phase; {
	case phase == v1beta1.PhaseDeployed && failure.Reason == reasons.JarUnavailable:
		d.failJarUpload(why)
	case phase == v1beta1.PhaseDeployed && failure.IsDefinite:
		d.failRescale(why)
	case phase == v1beta1.PhaseStopping && failure.IsDefinite && d.lifecycle.Stop.Method == v1beta1.StopSavepoint:
		d.failSavepoint(why)
	case phase == v1beta1.PhaseLaunching && d.isSessionJob():
		if failure.IsDefinite {
			d.lifecycle.Submission.UnconfirmedRequests--
		}
		d.diagnoseSubmission(failure.Message)
		d.setReason(reasons.SubmissionFailed, "the job was not submitted: "+why)
		d.addWarning(eventError, d.lifecycle.Message)
	case phase == v1beta1.PhaseLaunching:
		isNew := d.lifecycle.Reason != failure.Reason
		d.setReason(failure.Reason, failure.Message)
		if isNew {
			d.addWarning(eventError, d.lifecycle.Message)
		}
	}
}

// diagnoseSubmission stores the diagnosis of a session job's failed submission, if that has failed with an exception.
func (d *decision) diagnoseSubmission(failure string) {
	submission := d.lifecycle.Submission
	if submission == nil {
		return
	}
	submission.Diagnosis = nil
	if classified := d.Deployed().Classifier().ClassifyStackTrace(failure); classified.Ending.Error != nil {
		submission.Diagnosis = &classified.Diagnosis
	}
}
