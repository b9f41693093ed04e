package upgrade

// The reasons that only Flink's kinds give, beside those of package lifecycle and the causes. Scripts match them, so they never change.
const (
	ReasonRunning           = "Running"
	ReasonJobManagerPending = "JobManagerPending"
	ReasonJobManagerSilent  = "JobManagerSilent"
	ReasonJobManagerMissing = "JobManagerMissing"
	ReasonJobManagerLost    = "JobManagerLost"
	ReasonJobPending        = "JobPending"
	ReasonJobNotFound       = "JobNotFound"
	ReasonCanceled          = "Canceled"

	ReasonSessionPending   = "SessionPending"
	ReasonSubmissionFailed = "SubmissionFailed"

	ReasonStopPending     = "StopPending"
	ReasonSavepointing    = "Savepointing"
	ReasonSavepointFailed = "SavepointFailed"
	ReasonCancelling      = "Cancelling"
	ReasonClearing        = "Clearing"
	ReasonBackingOff      = "BackingOff"
	ReasonZooKeeperSilent = "ZooKeeperSilent"
	ReasonSessionInUse    = "SessionInUse"
	// ReasonStateUnknown marks a stateful job that is not started, because it takes a person to say from what.
	ReasonStateUnknown = "StateUnknown"
)

// The reasons of events, which are those of the Apache operator.
const (
	eventSubmit      = "Submit"
	eventSpecChanged = "SpecChanged"
	eventSuspended   = "Suspended"
	eventRollback    = "Rollback"
	eventJobStatus   = "JobStatusChanged"
	eventException   = "JobException"
	eventSavepoint   = "SavepointError"
	eventMissing     = "Missing"
	eventInvalid     = "ValidationError"
	eventRecover     = "RecoverDeployment"
	eventUnhealthy   = "RestartUnhealthyJob"
	eventRestore     = "RestoreFailed"
	eventError       = "Error"
	eventAdopted     = "Adopted"
	eventScaling     = "ScalingReport"
	// EventCleanup reports what a deleted resource leaves behind.
	EventCleanup = "Cleanup"
)
