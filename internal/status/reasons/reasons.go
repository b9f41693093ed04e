// Package reasons lists the CamelCase reasons that appear in statuses, conditions and events. Users' scripts match
// these values, so a value never changes.
package reasons

import "slices"

// The normal progress of a Spark job.
const (
	Launching     = "Launching"
	DriverPending = "DriverPending"
	DriverRunning = "DriverRunning"
	Succeeded     = "Succeeded"
)

// Why a job's pod cannot be created yet.
const (
	QuotaExceeded = "QuotaExceeded"
	// MissingReference means that an object or a CRD that the job refers to does not exist.
	MissingReference = "MissingReference"
	// NameTaken means that an object which does not belong to this attempt has a name that the attempt needs.
	NameTaken = "NameTaken"
	// OperatorDenied means that the operator itself lacks an RBAC permission.
	OperatorDenied       = "OperatorDenied"
	APIUnavailable       = "APIUnavailable"
	SubmitterUnavailable = "SubmitterUnavailable"
	// Queued means that Kueue has not admitted the job, or that a batch scheduler holds the job's pod back.
	Queued = "Queued"
	// ServiceAccountPending means that other controllers have yet to finish setting up a new ServiceAccount.
	ServiceAccountPending = "ServiceAccountPending"
)

// Why a pod that exists has not started.
const (
	Unschedulable       = "Unschedulable"
	SchedulingGated     = "SchedulingGated"
	ImagePullFailed     = "ImagePullFailed"
	ContainerNotCreated = "ContainerNotCreated"
)

// Why an attempt or a job failed.
const (
	InvalidSpec           = "InvalidSpec"
	AdmissionDenied       = "AdmissionDenied"
	SubmissionFailed      = "SubmissionFailed"
	ApplicationFailed     = "ApplicationFailed"
	OutOfMemory           = "OutOfMemory"
	CouldNotStart         = "CouldNotStart"
	Evicted               = "Evicted"
	Preempted             = "Preempted"
	NodeLost              = "NodeLost"
	Deleted               = "Deleted"
	DeadlineExceeded      = "DeadlineExceeded"
	StartDeadlineExceeded = "StartDeadlineExceeded"
	DriverNotReady        = "DriverNotReady"
	ExecutorsNotReady     = "ExecutorsNotReady"
	// NoRoomToGrow means that a pod which got more memory after an out-of-memory failure did not fit the cluster.
	NoRoomToGrow = "NoRoomToGrow"
	// Deactivated means that the job's Kueue Workload was deactivated.
	Deactivated = "Deactivated"
	// ExitUnknown means that the driver exited with 0 around its pod's deletion, and nothing shows which came first.
	ExitUnknown = "ExitUnknown"
	// DriverLost means that the driver pod vanished before its outcome was stored, which its finalizer should prevent.
	DriverLost = "DriverLost"
)

// The causes that package diagnose finds in a job's log or in its exception. docs/reference/reasons.md describes them.
const (
	ExecutorOutOfMemory  = "ExecutorOutOfMemory"
	MissingMainClass     = "MissingMainClass"
	MissingMainFile      = "MissingMainFile"
	MissingConnector     = "MissingConnector"
	MissingDependency    = "MissingDependency"
	UnresolvedPackage    = "UnresolvedPackage"
	VersionMismatch      = "VersionMismatch"
	AccessDenied         = "AccessDenied"
	UnknownHost          = "UnknownHost"
	ConnectionFailed     = "ConnectionFailed"
	DiskFull             = "DiskFull"
	UserHasNoName        = "UserHasNoName"
	InvalidConfiguration = "InvalidConfiguration"
	ProcessCrashed       = "ProcessCrashed"

	ResultTooLarge     = "ResultTooLarge"
	BroadcastFailed    = "BroadcastFailed"
	ShuffleFetchFailed = "ShuffleFetchFailed"

	IncompatibleState   = "IncompatibleState"
	RestorePathNotFound = "RestorePathNotFound"
	CheckpointsFailing  = "CheckpointsFailing"
	NotEnoughSlots      = "NotEnoughSlots"
	TaskManagerLost     = "TaskManagerLost"
)

// sharedLogCauses are the causes that the log of either engine can show.
var sharedLogCauses = []string{
	ApplicationFailed, OutOfMemory, ExecutorOutOfMemory, MissingMainClass, MissingMainFile, MissingConnector,
	MissingDependency, VersionMismatch, AccessDenied, AccountLacksPermissions, UnknownHost, ConnectionFailed, DiskFull,
	UserHasNoName, InvalidConfiguration, ProcessCrashed,
}

// SparkLogCauses returns the causes that Stoker's rules find in the log of a Spark driver.
func SparkLogCauses() []string {
	return slices.Concat(sharedLogCauses,
		[]string{UnresolvedPackage, ResultTooLarge, BroadcastFailed, ShuffleFetchFailed, ExecutorsFailing})
}

// FlinkLogCauses returns the causes that Stoker's rules find in the log or the exception of a Flink job.
func FlinkLogCauses() []string {
	return slices.Concat(sharedLogCauses,
		[]string{IncompatibleState, RestorePathNotFound, CheckpointsFailing, NotEnoughSlots, TaskManagerLost})
}

// Causes returns every reason for which an attempt at a Spark job can fail, apart from those of an administrator's
// rules.
func Causes() []string {
	return append(SparkLogCauses(),
		InvalidSpec, AdmissionDenied, SubmissionFailed, CouldNotStart, Evicted, Preempted, NodeLost, Deleted,
		DeadlineExceeded, StartDeadlineExceeded, DriverLost, DriverNotReady, ExecutorsNotReady, Deactivated, ExitUnknown,
		NoRoomToGrow,
	)
}

// CanNameFailure reports whether an administrator's rule may give a failure that reason. The rule may not use a reason
// that stands for a healthy job, or one that changes how a job is retried.
func CanNameFailure(reason string) bool {
	isReserved := IsNormal(reason) && reason != "" || slices.Contains(Causes(), reason) ||
		slices.Contains([]string{Requeued, Queued, RecordLost, StateUnknown, StopPending, BackingOff, Canceled}, reason)
	return !isReserved || slices.Contains(SparkLogCauses(), reason)
}

// IsNormal reports whether a healthy resource goes through that reason.
func IsNormal(reason string) bool { return slices.Contains(normalReasons, reason) }

var normalReasons = []string{
	"",
	// Spark jobs.
	Launching, DriverPending, DriverRunning, Succeeded, SpecChanged, Restarting, DriverTerminating, ExecutorsTerminating,
	Suspended, Resuming, ServiceAccountPending,
	// Servers, clusters and schedules.
	ServerNotReady, Scheduled, Ready, RollingOut, PodsNotReady,
	// Flink jobs. The last two are values of v1beta1.StopCause.
	Running, JobManagerPending, JobPending, SessionPending, Savepointing, Cancelling, Clearing, StoppingSessionJobs,
	UploadingJar, PullingImage, "Redeployed", "SessionClusterUpgraded",
	// Flink snapshots.
	"TriggerPending", "InProgress",
}

// What is wrong with a Spark job that is running.
const (
	NodeUnreachable  = "NodeUnreachable"
	ExecutorsFailing = "ExecutorsFailing"
	ServerNotReady   = "ServerNotReady"
	// NoExecutors means that the driver has run for a minute without an executor, and that nothing shows why.
	NoExecutors = "NoExecutors"
)

// What happens between two attempts.
const (
	SpecChanged = "SpecChanged"
	// RecordLost means that the status does not describe the job's pods, as after a restore from a backup.
	RecordLost           = "RecordLost"
	Restarting           = "Restarting"
	DriverTerminating    = "DriverTerminating"
	ExecutorsTerminating = "ExecutorsTerminating"
	// Requeued means that Kueue has evicted the job and put it back in its queue.
	Requeued  = "Requeued"
	Suspended = "Suspended"
	Resuming  = "Resuming"
)

// Why an edit has not been applied.
const (
	// InvalidEdit means that the new spec is invalid, so the job keeps running with its old spec.
	InvalidEdit = "InvalidEdit"
	// NextAttempt means that the edit will apply to the next attempt.
	NextAttempt = "NextAttempt"
	// JobFinished means that the job has ended, and that an edit does not run it again.
	JobFinished = "JobFinished"
)

// The reasons of the conditions that only carry a warning.
const (
	// SpecWarnings is the reason of the condition of the same name.
	SpecWarnings = "SpecWarnings"
	// AdoptionWarnings is the reason of the condition of the same name.
	AdoptionWarnings = "AdoptionWarnings"
	// AccountLacksPermissions is the reason of the condition PermissionsMissing.
	AccountLacksPermissions = "AccountLacksPermissions"
)

// The reasons of the stateful kinds, which run as StatefulSets.
const (
	Ready        = "Ready"
	RollingOut   = "RollingOut"
	PodsNotReady = "PodsNotReady"
)

// The reasons of a ScheduledSparkApplication.
const (
	Scheduled = "Scheduled"
	// RunIsActive means that concurrencyPolicy Forbid makes a due run wait for the active run.
	RunIsActive = "RunIsActive"
	// TooManyRuns means that the schedule has reached the operator's limit of active runs.
	TooManyRuns = "TooManyRuns"
	// Replacing means that concurrencyPolicy Replace is deleting the active run.
	Replacing = "Replacing"
	// RunRefused means that the API server rejected the run's SparkApplication.
	RunRefused = "RunRefused"
	// LastRunFailed means that the newest run that has ended has failed.
	LastRunFailed = "LastRunFailed"
)

// The states of a Flink job and its JobManager.
const (
	Running           = "Running"
	JobManagerPending = "JobManagerPending"
	// JobManagerSilent means that the JobManager's REST API does not answer.
	JobManagerSilent  = "JobManagerSilent"
	JobManagerMissing = "JobManagerMissing"
	JobManagerLost    = "JobManagerLost"
	JobPending        = "JobPending"
	JobNotFound       = "JobNotFound"
	JobRestarting     = "JobRestarting"
	Canceled          = "Canceled"
	BackingOff        = "BackingOff"
	// StateUnknown means that a stateful job stays stopped until a user says which state to restore.
	StateUnknown = "StateUnknown"
)

// Why a FlinkSessionJob has not been submitted.
const (
	SessionPending = "SessionPending"
	UploadingJar   = "UploadingJar"
	JarUnavailable = "JarUnavailable"
)

// Why a Flink job or cluster has not stopped yet.
const (
	StopPending     = "StopPending"
	PullingImage    = "PullingImage"
	UpgradeBlocked  = "UpgradeBlocked"
	SavepointFailed = "SavepointFailed"
	Cancelling      = "Cancelling"
	// ZooKeeperSilent means that the ZooKeeper which holds the job's HA data does not answer.
	ZooKeeperSilent = "ZooKeeperSilent"
	// SessionInUse means that a session cluster that is being deleted still has jobs.
	SessionInUse = "SessionInUse"
	// StoppingSessionJobs means that the upgrade of a session cluster waits for its stateful jobs to stop.
	StoppingSessionJobs = "StoppingSessionJobs"
)

// The steps of a FlinkBlueGreenDeployment. The other Flink kinds also use Clearing and Savepointing.
const (
	Pending = "Pending"
	// Clearing means that the objects of an earlier attempt or deployment are being deleted.
	Clearing     = "Clearing"
	Savepointing = "Savepointing"
	Starting     = "Starting"
	// Overlapping means that the blue job and the green job are both running.
	Overlapping = "Overlapping"
	// Retiring means that the previously active deployment is being deleted.
	Retiring      = "Retiring"
	SwitchPending = "SwitchPending"
	SwitchAborted = "SwitchAborted"
)
