package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Lifecycle is what Stoker records about a job in addition to its reconciled specs. Its fields are never renamed or
// given a new meaning.
type Lifecycle struct {
	// Launching, Deployed, Stopping, Clearing or Stopped. Empty until the resource has had a valid spec.
	Phase Phase `json:"phase,omitempty"`
	// Why the resource is in this phase, or what it waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// A human-readable explanation of the reason.
	Message string `json:"message,omitempty"`
	// Why the job is being stopped, or was last stopped.
	Cause StopCause `json:"cause,omitempty"`
	// A hash of the last reconciled spec. A spec with a different hash causes an upgrade.
	Fingerprint string `json:"fingerprint,omitempty"`
	// The last value of each nonce that Stoker has handled.
	// +optional
	Nonces Nonces `json:"nonces,omitzero"`
	// True if the last reconciled spec suspends the job.
	Suspended bool `json:"suspended,omitempty"`
	// True if the job has run with the last reconciled spec.
	Stable bool `json:"stable,omitempty"`
	// True if the last reconciled spec was rolled back to the last stable spec.
	RolledBack bool `json:"rolledBack,omitempty"`

	// The state that the job started from or, once it has stopped, will next start from.
	// +optional
	Restore RestorePoint `json:"restore,omitzero"`
	// The job's newest state before a new savepointRedeployNonce, kept until the job has run from the path that the
	// nonce asks for.
	StateBeforeRestore *RestorePoint `json:"stateBeforeRestore,omitempty"`
	// Where a deleted job of the same name left its state, if this job started without that state.
	EarlierState *RestorePoint `json:"earlierState,omitempty"`
	// The newest checkpoint or savepoint that the job has reported. While the job runs, this field is renewed once a
	// minute, so Flink may have deleted that checkpoint. Do not restore from it.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	// How the job is being stopped.
	Stop *Stop `json:"stop,omitempty"`
	// Where the newest attempt's cluster keeps its high availability (HA) data: Kubernetes, Other, or empty without HA.
	HighAvailability HighAvailability `json:"highAvailability,omitempty"`
	// Why the newest attempt did not get HA by default although its spec qualified.
	DefaultHADenied string `json:"defaultHADenied,omitempty"`
	// The cluster ID of the HA data in ZooKeeper. If this is empty, the ID is derived from the attempt.
	HAClusterID string `json:"haClusterId,omitempty"`
	// True if the previous operator started the newest attempt and Stoker took it over.
	TakenOver bool `json:"adopted,omitempty"`
	// The options for state and HA that a cluster had from the previous operator's defaults when Stoker took it over.
	// They apply to later starts too, unless the spec or Stoker's defaults set them.
	InheritedConfiguration map[string]string `json:"inheritedConfiguration,omitempty"`
	// True while the session cluster is about to be replaced. Its stateful jobs stop and keep their state, and no job
	// is submitted.
	StoppingSessionJobs bool `json:"stoppingSessionJobs,omitempty"`
	// The jar that was uploaded for a session job's next attempt while the current attempt still ran.
	UploadedJar *UploadedJar `json:"uploadedJar,omitempty"`
	// When Stoker began to pull the images of a new spec. It is set for as long as the pods that pull them may exist.
	PullTime *metav1.Time `json:"pullTime,omitempty"`
	// The newest exception that made the job restart or fail.
	LastException *JobException `json:"lastException,omitempty"`
	// What Stoker has observed of the newest attempt.
	// +optional
	Seen AttemptObservations `json:"seen,omitzero"`
	// The last request to run a session job.
	Submission *Submission `json:"submission,omitempty"`
	// The ID of a session job that a deleted resource of the same name left running. Stoker cancels that job before it
	// submits a new one.
	LeftoverJobID string `json:"predecessor,omitempty"`
	// The most recent loss of a JobManager.
	Disruption *Disruption `json:"disruption,omitempty"`
	// The FlinkStateSnapshot resources that Stoker has yet to create.
	// +listType=atomic
	PendingSnapshots []PendingSnapshot `json:"owedSnapshots,omitempty"`

	// The number of consecutive failures. The backoff grows with this number.
	ConsecutiveFailures int32 `json:"streak,omitempty"`
	// When the next retry is due.
	NextTryTime *metav1.Time `json:"nextTryTime,omitempty"`
	// When the current wait began. A wait that outlasts kubernetes.operator.job.stall-timeout makes the resource
	// Stalled.
	WaitingSince *metav1.Time `json:"waitingSince,omitempty"`
	// When the first attempt since the last edit or suspension started.
	ActiveSince *metav1.Time `json:"activeSince,omitempty"`
	// When the job ended. It is set only if nothing but an edit will start the job again.
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
	// When the cluster of the finished job is deleted. Unset means never, or that it has been deleted.
	CleanupTime *metav1.Time `json:"cleanupTime,omitempty"`
}

// Phase is a step in the lifecycle of a cluster or a job.
type Phase string

// The phases.
const (
	// PhaseNew is the phase of a resource that has had no valid spec.
	PhaseNew Phase = ""
	// PhaseLaunching means that the attempt is stored but not yet running. The exception is a session job
	// whose submission got no response.
	PhaseLaunching Phase = "Launching"
	// PhaseDeployed means that the attempt has been handed to Kubernetes or to the session cluster.
	PhaseDeployed Phase = "Deployed"
	// PhaseStopping means that Flink is asked to stop the job, and to report where its state is.
	PhaseStopping Phase = "Stopping"
	// PhaseClearing means that the location of the state is stored, and the attempt's objects are being deleted.
	PhaseClearing Phase = "Clearing"
	// PhaseStopped means that nothing runs.
	PhaseStopped Phase = "Stopped"
)

// StopCause says why Stoker stops a job.
type StopCause string

// The causes. Each is also the reason of the attempt that it ends.
const (
	CauseUpgrade        StopCause = "SpecChanged"
	CauseSuspend        StopCause = "Suspended"
	CauseRedeploy       StopCause = "Redeployed"
	CauseRescale        StopCause = "Rescaled"
	CauseRollback       StopCause = "RolledBack"
	CauseDeletion       StopCause = "Deleted"
	CauseLoss           StopCause = "JobManagerLost"
	CauseRestart        StopCause = "Restarted"
	CauseUnhealthy      StopCause = "Unhealthy"
	CauseStartDeadline  StopCause = "StartDeadlineExceeded"
	CauseActiveDeadline StopCause = "DeadlineExceeded"
	CauseCleanup        StopCause = "CleanedUp"
	// CauseSessionUpgrade stops a session job because its session cluster is being upgraded.
	CauseSessionUpgrade StopCause = "SessionClusterUpgraded"
)

// HighAvailability says where a cluster keeps its high availability (HA) data. The status records it because the
// operator's defaults may change while the cluster runs.
type HighAvailability string

// The stores for HA data.
const (
	HANone       HighAvailability = ""
	HAKubernetes HighAvailability = "Kubernetes" // Flink's ConfigMaps.
	HAOther      HighAvailability = "Other"      // ZooKeeper, or a custom HA services factory.
)

// Nonces holds the last value of each nonce.
type Nonces struct {
	// The last handled value of restartNonce.
	Restart *int64 `json:"restart,omitempty"`
	// The last handled value of savepointRedeployNonce.
	Redeploy *int64 `json:"redeploy,omitempty"`
	// The last handled value of savepointTriggerNonce.
	Savepoint *int64 `json:"savepoint,omitempty"`
	// The last handled value of checkpointTriggerNonce.
	Checkpoint *int64 `json:"checkpoint,omitempty"`
}

// RestorePoint says where a job's state is stored.
type RestorePoint struct {
	// Empty for no state, Path for a savepoint or checkpoint, HA for the HA data, or Unknown if a user has to choose
	// the state.
	From RestoreSource `json:"from,omitempty"`
	// The path of the savepoint or checkpoint. If from is HA, it is the checkpoint that the HA data names, or empty if
	// that is not known. If from is Unknown, it is the state that the job last started from, which is the newest only
	// if the job has written none since.
	Path string `json:"path,omitempty"`
	// True if path is known to be the newest state although from is Unknown. A user only has to confirm it.
	PathIsNewest bool `json:"pathIsNewest,omitempty"`
	// The job's own checkpoint directory, set when the exact path is not known. The newest state is the highest chk-N
	// in this directory that has a _metadata file.
	CheckpointDirectory string `json:"checkpointDirectory,omitempty"`
	// The start of the path of a savepoint that the job was being stopped with, and that Flink never reported. A
	// complete savepoint with this prefix that is newer than the newest checkpoint is the newest state.
	SavepointPrefix string `json:"savepointPrefix,omitempty"`
	// The number of the checkpoint that the HA data names.
	CheckpointID int64 `json:"checkpointId,omitempty"`
	// The version of Flink that wrote the HA data. No other version can read it.
	FlinkVersion string `json:"flinkVersion,omitempty"`
	// True if path is the spec's initialSavepointPath, and the job has not yet run from it.
	Initial bool `json:"initial,omitempty"`
	// Why the newest state is not known, if from is Unknown.
	UnknownReason string `json:"doubt,omitempty"`
}

// ExactPath returns the path of the newest state, or "" if the job has no state or its storage must be searched.
func (p *RestorePoint) ExactPath() string {
	if p.From == FromUnknown && !p.PathIsNewest {
		return ""
	}
	return p.Path
}

// RestoreSource is the type of state that a job is restored from.
type RestoreSource string

// The sources.
const (
	FromEmpty   RestoreSource = "Empty"
	FromPath    RestoreSource = "Path"
	FromHA      RestoreSource = "HA"
	FromUnknown RestoreSource = "Unknown"
)

// Checkpoint is a checkpoint or a savepoint. Flink numbers both in one sequence.
type Checkpoint struct {
	// The checkpoint's number.
	ID int64 `json:"id,omitempty"`
	// The checkpoint's path. Empty if the checkpoint is kept in the JobManager's memory, or has been discarded.
	Path string `json:"path,omitempty"`
	// When Stoker recorded the checkpoint.
	Time metav1.Time `json:"time"`
}

// Stop is a request to stop a job.
type Stop struct {
	// How the job is stopped: Savepoint, Cancel, KeepHA or AtOnce.
	Method StopMethod `json:"method"`
	// The ID of the savepoint request. Repeating a request with the same ID takes no second savepoint.
	TriggerID string `json:"triggerId,omitempty"`
	// When the request was stored.
	Time metav1.Time `json:"time"`
}

// StopMethod is a way to stop a job.
type StopMethod string

// The ways to stop.
const (
	// StopAtOnce sends no request to Flink, because the state is not needed or is already known.
	StopAtOnce    StopMethod = "AtOnce"
	StopSavepoint StopMethod = "Savepoint"
	StopCancel    StopMethod = "Cancel"
	// StopKeepHA deletes the JobManager, and keeps its HA data for the next JobManager.
	StopKeepHA StopMethod = "KeepHA"
)

// AttemptObservations records what Stoker has observed of an attempt.
type AttemptObservations struct {
	// True once the JobManager has started, after which it may have run the job.
	JobManagerStarted bool `json:"start,omitempty"`
	// True once Flink has listed the job.
	JobListed bool `json:"job,omitempty"`
	// True once the job has reported a checkpoint or a savepoint.
	CheckpointReported bool `json:"checkpoint,omitempty"`
	// The JobManager process that listed the job, as its pod's UID and restart count.
	JobManagerProcess string `json:"jobManager,omitempty"`
	// True if a later JobManager process has replaced the one that listed the job.
	JobManagerReplaced bool `json:"replacement,omitempty"`
	// When the JobManager first said that it does not know a job which it had listed. For a session cluster that is
	// being deleted, when the JobManager first listed no running job.
	AbsentSince *metav1.Time `json:"absentSince,omitempty"`
	// True if the cluster has no HA, and Stoker has changed its configuration so that a replacement JobManager cannot
	// run the job again.
	ReplayBlocked bool `json:"replayBlocked,omitempty"`
	// How often the JobManager's container had exited at the last reconciliation. It is tracked until the job is first
	// listed.
	JobManagerExits int32 `json:"jobManagerExits,omitempty"`
	// True if a JobManager ran and ended while Stoker could not watch it, so the job may have run without ever being
	// listed.
	MayHaveRunUnobserved bool `json:"unobserved,omitempty"`
	// How often the job had restarted when the health check's window started.
	Restarts int64 `json:"restarts,omitempty"`
	// When the health check's window started.
	RestartsTime *metav1.Time `json:"restartsTime,omitempty"`
	// The last JobManager process that has crashed.
	CrashedJobManager string `json:"crashedJobManager,omitempty"`
	// Why that JobManager has crashed. It is removed once the job runs.
	CrashDiagnosis *commonv1.Diagnosis `json:"crashDiagnosis,omitempty"`
	// Where the latest series of failed checkpoints began.
	CheckpointFailures *CheckpointFailures `json:"checkpointFailures,omitempty"`
}

// CheckpointFailures marks the start of a series of failed checkpoints.
type CheckpointFailures struct {
	// Flink's count of failed checkpoints when Stoker first saw the series.
	Total int64 `json:"total"`
	// The number of the last checkpoint that had completed by then.
	AfterCheckpoint int64 `json:"afterCheckpoint,omitempty"`
}

// Submission records the requests to run a session job.
type Submission struct {
	// When the last request was sent.
	Time metav1.Time `json:"time"`
	// The number of requests that got no response, each of which may still start the job.
	UnconfirmedRequests int32 `json:"unanswered,omitempty"`
	// The JobManager process that the last request was sent to.
	JobManager string `json:"jobManager,omitempty"`
	// Why the last request has failed, if the job's main method or Flink has thrown an exception.
	Diagnosis *commonv1.Diagnosis `json:"diagnosis,omitempty"`
}

// Disruption is the loss of a JobManager.
type Disruption struct {
	// Evicted, Preempted, NodeLost, Deleted, OutOfMemory or JobManagerLost.
	Reason string `json:"reason"`
	// A human-readable explanation of the reason.
	Message string `json:"message,omitempty"`
	// The JobManager process that was lost.
	JobManager string `json:"jobManager,omitempty"`
	// When Stoker observed the loss.
	Time metav1.Time `json:"time"`
}

// PendingSnapshot is a FlinkStateSnapshot that Stoker has yet to create.
type PendingSnapshot struct {
	// The name of the FlinkStateSnapshot.
	Name string `json:"name"`
	// Why the snapshot is taken: MANUAL, PERIODIC or UPGRADE.
	Trigger TriggerType `json:"trigger"`
	// True for a checkpoint, and false for a savepoint.
	Checkpoint bool `json:"checkpoint,omitempty"`
	// The savepoint's path, if it has already been taken.
	Path string `json:"path,omitempty"`
}

// UploadedJar is a session job's jar on a JobManager.
type UploadedJar struct {
	// The JobManager's ID for the jar.
	ID string `json:"id"`
	// The JobManager process that holds the jar.
	JobManager string `json:"jobManager,omitempty"`
	// The fingerprint of the spec that named the jar.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// JobException is an entry of a job's exception history.
type JobException struct {
	// When Flink recorded the exception, in milliseconds since 1970.
	Timestamp int64 `json:"timestamp"`
	// The class of the exception's root cause, followed by its explanation if Stoker has one.
	Message string `json:"message,omitempty"`
	// What has gone wrong, and how to fix it.
	Diagnosis *commonv1.Diagnosis `json:"diagnosis,omitempty"`
	// How often the job had restarted under its JobManager by then.
	Restarts int64 `json:"restarts,omitempty"`
}
