package lifecycle

// The reasons that a record, an attempt and a condition can give. Scripts match them, so they never change.
const (
	ReasonLaunching     = "Launching"
	ReasonDriverPending = "DriverPending"
	ReasonDriverRunning = "DriverRunning"
	ReasonSucceeded     = "Succeeded"

	// Why a driver pod cannot be created yet.
	ReasonQuotaExceeded        = "QuotaExceeded"
	ReasonMissingReference     = "MissingReference"
	ReasonNameTaken            = "NameTaken"
	ReasonOperatorDenied       = "OperatorDenied"
	ReasonAPIUnavailable       = "APIUnavailable"
	ReasonSubmitterUnavailable = "SubmitterUnavailable"
	ReasonQueued               = "Queued"

	// Why Spark has not started in it.
	ReasonUnschedulable   = "Unschedulable"
	ReasonSchedulingGated = "SchedulingGated"
	ReasonImagePullFailed = "ImagePullFailed"
	ReasonContainerFailed = "ContainerNotCreated"

	// Why an attempt or a job failed.
	ReasonInvalidSpec           = "InvalidSpec"
	ReasonAdmissionDenied       = "AdmissionDenied"
	ReasonSubmissionFailed      = "SubmissionFailed"
	ReasonApplicationFailed     = "ApplicationFailed"
	ReasonOutOfMemory           = "OutOfMemory"
	ReasonCouldNotStart         = "CouldNotStart"
	ReasonEvicted               = "Evicted"
	ReasonPreempted             = "Preempted"
	ReasonNodeLost              = "NodeLost"
	ReasonDeleted               = "Deleted"
	ReasonDeadlineExceeded      = "DeadlineExceeded"
	ReasonStartDeadlineExceeded = "StartDeadlineExceeded"
	ReasonDriverNotReady        = "DriverNotReady"
	ReasonExecutorsNotReady     = "ExecutorsNotReady"
	ReasonDeactivated           = "Deactivated"
	// ReasonDriverLost is for a pod that went without a trace, which the finalizer prevents.
	ReasonDriverLost = "DriverLost"

	// What is wrong with a job that runs.
	ReasonNodeUnreachable  = "NodeUnreachable"
	ReasonExecutorsFailing = "ExecutorsFailing"
	ReasonServerNotReady   = "ServerNotReady"

	// What happens between attempts.
	ReasonSpecChanged          = "SpecChanged"
	ReasonRestarting           = "Restarting"
	ReasonDriverTerminating    = "DriverTerminating"
	ReasonExecutorsTerminating = "ExecutorsTerminating"
	ReasonRequeued             = "Requeued"
	ReasonSuspended            = "Suspended"
	ReasonResuming             = "Resuming"

	// ReasonInvalidEdit marks a job that runs on under its old spec because the new one cannot work.
	ReasonInvalidEdit = "InvalidEdit"
	// ReasonNextAttempt and ReasonJobFinished say why an edit that can work has not been applied.
	ReasonNextAttempt = "NextAttempt"
	ReasonJobFinished = "JobFinished"
	// ReasonSpecWarnings is the reason of the condition of that name.
	ReasonSpecWarnings = "SpecWarnings"
	// ReasonAccountLacksPermissions is the reason of the condition PermissionsMissing.
	ReasonAccountLacksPermissions = "AccountLacksPermissions"
)

// Causes lists the reasons for which an attempt or a job can fail.
func Causes() []string {
	return []string{
		ReasonInvalidSpec, ReasonAdmissionDenied, ReasonSubmissionFailed, ReasonApplicationFailed, ReasonOutOfMemory, ReasonCouldNotStart, ReasonEvicted,
		ReasonPreempted, ReasonNodeLost, ReasonDeleted, ReasonDeadlineExceeded, ReasonStartDeadlineExceeded, ReasonDriverLost,
		ReasonDriverNotReady, ReasonExecutorsNotReady, ReasonDeactivated,
	}
}
