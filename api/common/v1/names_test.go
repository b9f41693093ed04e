package v1

import "testing"

// These names are on objects that earlier releases have stored. A constant may be renamed, but its value never changes.
func TestStoredNamesKeepTheirValues(t *testing.T) {
	for _, name := range []struct{ constant, stored string }{
		{LabelKind, "stoker.dev/kind"},
		{LabelJob, "stoker.dev/job"},
		{LabelAttempt, "stoker.dev/attempt"},
		{LabelUI, "stoker.dev/ui"},
		{LabelPersistentService, "stoker.dev/standing"},
		{LabelLogTail, "stoker.dev/log-tail"},
		{LabelSharedServiceAccount, "stoker.dev/shared-account"},
		{AnnotationApplyEdits, "stoker.dev/apply-edits"},
		{AnnotationRunNow, "stoker.dev/run-now"},
		{AnnotationStartEmpty, "stoker.dev/start-empty"},
		{AnnotationAPIName, "stoker.dev/api"},
		{CRDCategory, "stoker"},
		{AnnotationFingerprint, "stoker.dev/fingerprint"},
		{AnnotationManagedKeys, "stoker.dev/own-annotations"},
		{AnnotationFinalizerOwner, "stoker.dev/held-by"},
		{AnnotationDeclaredAccess, "stoker.dev/declared"},
		{AnnotationSidecars, "stoker.dev/sidecars"},
		{AnnotationSparkContainer, "stoker.dev/spark-container"},
		{AnnotationSparkVersion, "stoker.dev/spark-version"},
		{AnnotationSubmissionID, "stoker.dev/submission"},
		{AnnotationConfigurationHash, "stoker.dev/configuration"},
		{AnnotationScheduledTime, "stoker.dev/tick"},
		{AnnotationRestorePoint, "stoker.dev/restore-point"},
		{AnnotationRestoreFrom, "stoker.dev/restore-from"},
		{AnnotationCheckpointDirectory, "stoker.dev/checkpoint-directory"},
		{AnnotationSavepointPrefix, "stoker.dev/savepoint-prefix"},
		{AnnotationInitialPaths, "stoker.dev/initial-savepoint-paths"},
		{AnnotationSessionJob, "stoker.dev/session-job"},
		{AnnotationDeletionReported, "stoker.dev/reported"},
		{AnnotationAskOnRecreate, "stoker.dev/ask-on-recreate"},
		{AnnotationDeletionTime, "stoker.dev/deleted"},
		{AnnotationResourceUID, "stoker.dev/resource-uid"},
		{AnnotationLastSampleTime, "stoker.dev/sampled"},
		{AnnotationTemplateFingerprint, "stoker.dev/template"},
		{AnnotationStartNumber, "stoker.dev/start"},
		{AnnotationParallelism, "stoker.dev/parallelism"},
		{SchedulingGateServiceAccount, "stoker.dev/account"},
		{FinalizerState, "stoker.dev/state"},
		{FinalizerOutcome, "stoker.dev/outcome"},
	} {
		if name.constant != name.stored {
			t.Errorf("%s has become %s", name.stored, name.constant)
		}
	}
}
