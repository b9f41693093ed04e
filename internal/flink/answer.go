package flink

import (
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// JobSummary is a job in a JobManager's list.
type JobSummary struct {
	ID, Name string
	// State is RUNNING only once all its tasks run.
	State v1beta1.JobState
	// Started is in milliseconds since 1970.
	Started int64
}

// Checkpoints is what a JobManager says of a job's checkpoints.
type Checkpoints struct {
	// Enabled is false for a job that takes none, and for one that failed before it could.
	Enabled bool
	// Newest is the highest of the last checkpoint, the last savepoint and what was restored, or nil.
	Newest *v1beta1.Checkpoint
	// Pending is when the one under way was begun, or zero.
	Pending time.Time
}

// Operation is how a request for a snapshot or a disposal stands.
type Operation struct {
	State OperationState
	// Path is that of the snapshot. Failure is raw, and may hold secrets.
	Path, Failure string
}

// OperationState is a state of such a request.
type OperationState int

// The states. A JobManager forgets a request when it restarts, and five minutes after its end.
const (
	OperationUnknown OperationState = iota
	OperationPending
	OperationDone
	OperationFailed
)

// SavepointRequest asks for a savepoint.
type SavepointRequest struct {
	JobID, TriggerID, Folder, Format string
	// Stop ends the job with it, and Drain lets its windows fire first.
	Stop, Drain bool
}
