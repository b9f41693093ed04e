package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Lifecycle is what Stoker remembers of a job beside its recorded specs. Fields are added, and never renamed or given a new meaning.
type Lifecycle struct {
	// Launching, Deployed, Stopping, Clearing or Stopped. Empty before the first spec that can work.
	Phase Phase `json:"phase,omitempty"`
	// Why it is in that phase, or what it waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// The reason in a sentence.
	Message string `json:"message,omitempty"`
	// Why the job is being stopped, or last was.
	Cause Cause `json:"cause,omitempty"`
	// Identifies the spec that was last acted on. A spec with another fingerprint is an upgrade.
	Fingerprint string `json:"fingerprint,omitempty"`
	// The nonces that have been acted on.
	// +optional
	Nonces Nonces `json:"nonces,omitzero"`
	// That spec asks for the job to be suspended.
	Suspended bool `json:"suspended,omitempty"`
	// That spec has been seen to run.
	Stable bool `json:"stable,omitempty"`
	// That spec has been given up for the last stable one.
	RolledBack bool `json:"rolledBack,omitempty"`

	// What the job was started from, or once it has stopped, what it will be.
	// +optional
	Restore RestorePoint `json:"restore,omitzero"`
	// The newest checkpoint or savepoint that the job has reported. While it runs, this is renewed once a minute.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	// How the job is being stopped.
	Stop *Stop `json:"stop,omitempty"`
	// Where the newest attempt's cluster keeps HA data: Kubernetes, Other, or empty for nowhere.
	HighAvailability HighAvailability `json:"highAvailability,omitempty"`
	// The id under which it keeps it in ZooKeeper. If this is empty, the id follows from the attempt.
	HAClusterID string `json:"haClusterId,omitempty"`
	// The newest attempt was started by the Apache operator.
	Adopted bool `json:"adopted,omitempty"`
	// What has been seen of the newest attempt.
	// +optional
	Seen Seen `json:"seen,omitzero"`
	// The last request to run a session job.
	Submission *Submission `json:"submission,omitempty"`
	// The id of a session job that an earlier resource of this name has left behind. It is cancelled before another is submitted.
	Predecessor string `json:"predecessor,omitempty"`
	// The last time that a JobManager was lost, and why.
	Disruption *Disruption `json:"disruption,omitempty"`
	// FlinkStateSnapshots that are yet to be created.
	// +listType=atomic
	OwedSnapshots []OwedSnapshot `json:"owedSnapshots,omitempty"`

	// Failed tries in a row. The wait before the next grows with it.
	Streak int32 `json:"streak,omitempty"`
	// When the next try is due.
	NextTryTime *metav1.Time `json:"nextTryTime,omitempty"`
	// When the first attempt since the last edit or suspension began.
	ActiveSince *metav1.Time `json:"activeSince,omitempty"`
	// When the job ended, if only an edit starts it again.
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
	// When the cluster of that job is removed. Unset means never, or that it has gone.
	CleanupTime *metav1.Time `json:"cleanupTime,omitempty"`
}

// Phase is a step in the life of a cluster or a job.
type Phase string

// The phases.
const (
	PhaseNew       Phase = ""
	PhaseLaunching Phase = "Launching" // The attempt is stored. Nothing of it runs, but for a session job whose answer was lost.
	PhaseDeployed  Phase = "Deployed"  // It has been handed to Kubernetes or to the session cluster.
	PhaseStopping  Phase = "Stopping"  // Flink is asked to stop the job, and to say where its state is.
	PhaseClearing  Phase = "Clearing"  // Where the state is has been stored, and what is left of the attempt is being removed.
	PhaseStopped   Phase = "Stopped"   // Nothing runs.
)

// Cause is why a job is stopped.
type Cause string

// The causes. Each is also the reason of the attempt that it ends.
const (
	CauseUpgrade        Cause = "SpecChanged"
	CauseSuspend        Cause = "Suspended"
	CauseRedeploy       Cause = "Redeployed"
	CauseRescale        Cause = "Rescaled"
	CauseRollback       Cause = "RolledBack"
	CauseDeletion       Cause = "Deleted"
	CauseLoss           Cause = "JobManagerLost"
	CauseRestart        Cause = "Restarted"
	CauseUnhealthy      Cause = "Unhealthy"
	CauseStartDeadline  Cause = "StartDeadlineExceeded"
	CauseActiveDeadline Cause = "DeadlineExceeded"
	CauseCleanup        Cause = "CleanedUp"
)

// HighAvailability is a place for HA data. It is stored because the operator's defaults may change under a running cluster.
type HighAvailability string

// The places.
const (
	HANone       HighAvailability = ""
	HAKubernetes HighAvailability = "Kubernetes" // ConfigMaps.
	HAOther      HighAvailability = "Other"      // ZooKeeper, or a factory of the user's.
)

// Nonces holds the last value of each nonce.
type Nonces struct {
	// That of restartNonce.
	Restart *int64 `json:"restart,omitempty"`
	// That of savepointRedeployNonce.
	Redeploy *int64 `json:"redeploy,omitempty"`
	// That of savepointTriggerNonce.
	Savepoint *int64 `json:"savepoint,omitempty"`
	// That of checkpointTriggerNonce.
	Checkpoint *int64 `json:"checkpoint,omitempty"`
}

// RestorePoint is where a job's state is.
type RestorePoint struct {
	// Empty, Path, HA, or Unknown if it takes a person to say.
	From Source `json:"from,omitempty"`
	// The savepoint or checkpoint. Under HA it is the same checkpoint that the HA data names, and empty if that is not known.
	Path string `json:"path,omitempty"`
	// The number of the checkpoint that the HA data names.
	CheckpointID int64 `json:"checkpointId,omitempty"`
	// The version of Flink that wrote the HA data. No other reads it.
	FlinkVersion string `json:"flinkVersion,omitempty"`
	// The path is the spec's initialSavepointPath, and the job has not yet run from it.
	Initial bool `json:"initial,omitempty"`
	// Why it is not known.
	Doubt string `json:"doubt,omitempty"`
}

// Source is what a job is restored from.
type Source string

// The sources.
const (
	FromEmpty   Source = "Empty"
	FromPath    Source = "Path"
	FromHA      Source = "HA"
	FromUnknown Source = "Unknown"
)

// Checkpoint is a checkpoint or a savepoint, as Flink counts them.
type Checkpoint struct {
	// Its number.
	ID int64 `json:"id,omitempty"`
	// Its path. Empty if it is kept in the JobManager's memory, or has been discarded.
	Path string `json:"path,omitempty"`
	// When it was recorded.
	Time metav1.Time `json:"time"`
}

// Stop is a request to stop a job.
type Stop struct {
	// Savepoint, Cancel or KeepHA.
	Method StopMethod `json:"method"`
	// The id under which Flink is asked for the savepoint. A repeated request makes no second one.
	TriggerID string `json:"triggerId,omitempty"`
	// When the request was stored.
	Time metav1.Time `json:"time"`
}

// StopMethod is a way to stop a job.
type StopMethod string

// The ways to stop.
const (
	// StopAtOnce asks Flink nothing: the state is not wanted, or is known already.
	StopAtOnce    StopMethod = "AtOnce"
	StopSavepoint StopMethod = "Savepoint"
	StopCancel    StopMethod = "Cancel"
	// StopKeepHA removes the JobManager, and leaves its HA data to the next one.
	StopKeepHA StopMethod = "KeepHA"
)

// Seen is what an attempt has been seen to do.
type Seen struct {
	// Its JobManager has started, and so may have run the job.
	Start bool `json:"start,omitempty"`
	// Flink has listed the job.
	Job bool `json:"job,omitempty"`
	// The job has reported a checkpoint or a savepoint.
	Checkpoint bool `json:"checkpoint,omitempty"`
	// The process that listed it: its pod's UID, and how often that had restarted.
	JobManager string `json:"jobManager,omitempty"`
	// A later process has taken that one's place.
	Replacement bool `json:"replacement,omitempty"`
	// How often the job had restarted when the health check's window began.
	Restarts int64 `json:"restarts,omitempty"`
	// When that was.
	RestartsTime *metav1.Time `json:"restartsTime,omitempty"`
}

// Submission counts the requests to run a session job.
type Submission struct {
	// When the last was made.
	Time metav1.Time `json:"time"`
	// How many have had no answer, and so may yet start the job.
	Unanswered int32 `json:"unanswered,omitempty"`
	// The process that the last was sent to.
	JobManager string `json:"jobManager,omitempty"`
}

// Disruption is the loss of a JobManager.
type Disruption struct {
	// Evicted, Preempted, NodeLost, Deleted, OutOfMemory or JobManagerLost.
	Reason string `json:"reason"`
	// The reason in a sentence.
	Message string `json:"message,omitempty"`
	// The process that was lost.
	JobManager string `json:"jobManager,omitempty"`
	// When that was seen.
	Time metav1.Time `json:"time"`
}

// OwedSnapshot is a FlinkStateSnapshot that is to be created.
type OwedSnapshot struct {
	// Its name.
	Name string `json:"name"`
	// MANUAL, PERIODIC or UPGRADE.
	Trigger TriggerType `json:"trigger"`
	// It is a checkpoint, and not a savepoint.
	Checkpoint bool `json:"checkpoint,omitempty"`
	// The path of a savepoint that has been taken already.
	Path string `json:"path,omitempty"`
}
