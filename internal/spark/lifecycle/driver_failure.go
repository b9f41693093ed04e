package lifecycle

import (
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// failure is why an attempt has failed.
type failure struct {
	reason, message string
	// diagnosis is nil if the reason and the message say everything.
	diagnosis *commonv1.Diagnosis
}

// explainFailure adds to what a failed driver's pod shows the cause from the driver's log, and the remedy.
func (d *decision) explainFailure(driver *Driver) failure {
	classifier := &d.policy.Classifier
	explained := failure{reason: driver.Reason, message: driver.Message}

	switch driver.Reason {
	case reasons.OutOfMemory:
		explained.diagnosis = classifier.ExplainOOMKill(diagnose.Main)
	case reasons.Evicted:
		explained.diagnosis = classifier.ExplainPodMessage(diagnose.Main, driver.Message)
	case reasons.CouldNotStart:
		explained.message = appendDetail(driver.Message, d.diagnoseExit(driver).Exception, d.ownTerminationMessage(driver))
		return explained
	case reasons.ApplicationFailed:
		explained.diagnosis = d.diagnoseExit(driver)
		explained.reason = explained.diagnosis.Cause
		if explained.reason == reasons.ApplicationFailed {
			explained.message = appendDetail(driver.Message, explained.diagnosis.Exception, d.ownTerminationMessage(driver))
			return explained
		}
	}

	if explained.diagnosis != nil {
		explained.diagnosis.Cause = explained.reason
		explained.message = appendDetail(driver.Message, diagnose.Describe(explained.diagnosis))
	}
	return explained
}

// appendDetail appends the first detail that is not empty to a message.
func appendDetail(message string, details ...string) string {
	for _, detail := range details {
		if detail != "" {
			return message + ": " + detail
		}
	}
	return message
}

// diagnoseExit classifies a driver that has exited by itself with an error.
func (d *decision) diagnoseExit(driver *Driver) *commonv1.Diagnosis {
	classifier := &d.policy.Classifier
	classified := classifier.ClassifyLog(d.facts.DriverLog, driver.exitCodes[""])
	for _, message := range driver.TerminationMessages {
		if classified.Rule != nil || !classified.Uncertain || message == "" {
			continue
		}
		if reported := classifier.ClassifyStackTrace(message); reported.Ending.Error != nil {
			classified = reported
		}
	}

	// The driver only sees that its executors are gone. Their pods show why.
	diagnosis, executor := &classified.Diagnosis, d.facts.LastExecutorFailure
	lostExecutors := diagnosis.Cause == reasons.ExecutorsFailing || diagnosis.Cause == reasons.ShuffleFetchFailed ||
		diagnosis.Uncertain && driver.exitCodes[""] == exitCodeExecutorFailures
	switch {
	case executor.LastFailure == "":
	case executor.LastFailureDiagnosis != nil && (lostExecutors || diagnosis.Cause == executor.LastFailureDiagnosis.Cause):
		exception := diagnosis.Exception
		diagnosis = executor.LastFailureDiagnosis.DeepCopy()
		diagnosis.Exception = exception
	case lostExecutors && diagnosis.Uncertain:
		diagnosis = &commonv1.Diagnosis{
			Cause:   reasons.ExecutorsFailing,
			Summary: "Spark gave up because too many executors have failed. The last, " + executor.LastFailure + ".",
			Remedy:  "Read the log of an executor.",
		}
	case lostExecutors:
		diagnosis.Summary += " The last executor to fail, " + executor.LastFailure + "."
	}
	return diagnosis
}

// ownTerminationMessage returns the last line that the job has written to its termination log, or "". That line may be
// quoted, because the pod's status already shows it. Of an exception, it still returns only the class.
func (d *decision) ownTerminationMessage(driver *Driver) string {
	for _, message := range driver.TerminationMessages {
		if exception := d.policy.Classifier.ClassifyStackTrace(message).Exception; exception != "" {
			return exception
		}
		if text := strings.TrimSpace(message); text != "" {
			return d.policy.Classifier.Quote(text[strings.LastIndex(text, "\n")+1:])
		}
	}
	return ""
}
