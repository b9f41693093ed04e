package lifecycle

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/reasons"
)

// RecordLaunch returns the record of a job whose driver pod has just been created.
func RecordLaunch(policy Policy, record Record, driver types.UID, now time.Time) Record {
	d := newDecision(policy, record, Facts{}, now)
	d.recordDriverCreated(driver)
	return d.Record
}

// RecordLaunchError returns the record of a job whose objects could not all be created. The job fails if only an edit
// can help, uses a retry if the cluster rejected the objects, and otherwise keeps launching.
func RecordLaunchError(policy Policy, record Record, err error, now time.Time) Record {
	d := newDecision(policy, record, Facts{}, now)
	reason, remedy := diagnose.ClassifyAPIError(err)
	message := err.Error() + "; " + remedy
	if advice := policy.Classifier.ExplainPodMessage(diagnose.Main, err.Error()); advice != nil {
		message = err.Error() + ". " + strings.TrimSuffix(advice.Remedy, ".")
	}

	switch reason {
	case reasons.InvalidSpec:
		d.failForInvalidSpec(message)
	case reasons.AdmissionDenied, reasons.SubmissionFailed:
		if refusal := (growth.Wait{Role: sparkconf.Driver, Reason: reason, Message: err.Error()}); d.hasNoRoom(refusal) {
			d.failForNoRoom(refusal)
		} else {
			d.failSubmission(reason, message)
		}
	case reasons.APIUnavailable, reasons.SubmitterUnavailable:
		// The text of such errors varies, and each change would cause a status write. The operator's log has the text.
		d.setPhase(commonv1.PhaseLaunching, reason, remedy)
	default:
		d.setPhase(commonv1.PhaseLaunching, reason, message)
	}
	d.applyCleanupPolicy()
	return d.Record
}

// RecordPermissionError returns the record of a job whose next step needs a permission that the operator lacks. It
// changes the record only for such an error, and only in the phases in which the job waits for the operator.
func RecordPermissionError(record Record, err error) Record {
	next := record.clone()
	waitsForOperator := record.Phase == commonv1.PhaseLaunching ||
		record.Phase == commonv1.PhaseRestarting ||
		record.Phase == commonv1.PhaseSuspending

	reason, remedy := diagnose.ClassifyAPIError(err)
	if waitsForOperator && reason == reasons.OperatorDenied && record.Reason != reason {
		next.setPhase(record.Phase, reason, err.Error()+"; "+remedy)
	}
	return next
}
