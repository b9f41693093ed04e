// Package upgrade decides how a Flink job or cluster is started, stopped and restored. It is pure: a spec, a status and
// what has been observed go in, and the next status and what to do once it is stored come out.
package upgrade

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/lifecycle"
)

// Input is all that a decision depends on.
type Input struct {
	Name       string
	UID        types.UID
	Generation int64
	// Deleted is zero unless the resource is being deleted.
	Created, Deleted time.Time
	// Written is the resource's spec. Recorded and Stable are those of its status, and nil if it has none.
	Written, Recorded, Stable *flink.Plan
	// ForeignAttempt is that of a cluster which Stoker had started before the Apache operator wrote the status, or zero.
	ForeignAttempt int32
	// Parallelism is what a new job's autoscaler begins with.
	Parallelism map[string]int32
	// A session job's status is the part of this that both kinds have.
	Status v1beta1.FlinkDeploymentStatus
	Facts
	Now time.Time
}

// Wanted returns the spec to go by. After an invalid edit that is the one before it.
func (in *Input) Wanted() *flink.Plan {
	if in.Written.Invalid == "" || in.Recorded == nil {
		return in.Written
	}
	return in.Recorded
}

// Deployed returns the spec of the newest attempt, or nil.
func (in *Input) Deployed() *flink.Plan {
	if record := in.Status.Lifecycle; record != nil && record.RolledBack && in.Stable != nil {
		return in.Stable
	}
	return in.Recorded
}

// Facts is what has been observed.
type Facts struct {
	Cluster Cluster
	// Answer is nil if no JobManager gave one. Silence then says why, if one was asked.
	Answer  *Answer
	Silence string
	// HA is read only for a close look. HAStore names the ZooKeeper that it is in, and HASilence says why that has not told.
	HA                 []HAMap
	HAStore, HASilence string
	Trace              *Trace
	// Snapshots are the job's, and SessionJobs the names of a session cluster's.
	Snapshots          []snapshot.Summary
	SessionJobs        []string
	MissingPermissions string
}

// Cluster is what Kubernetes says of the newest attempt's cluster, or of the one that a session job runs on.
type Cluster struct {
	Exists bool
	// Paused says that its Deployment has made no pod yet, and HasStarted that a JobManager has passed its startup probe.
	Paused, HasStarted bool
	// Processes identifies each JobManager that runs, and Losses says what became of some that do not.
	Processes []string
	Losses    map[string]lifecycle.Trouble
	// Address is that of the pod to ask, or empty. Process is the one that runs there.
	Address, Process string
	Trouble          lifecycle.Trouble
	// Lingering names a JobManager's pod that may still run, and Leftover any other object, of whatever attempt.
	Lingering, Leftover string
	// Incomplete says that an object of the attempt is missing. TaskManagers counts those of a standalone cluster.
	Incomplete   bool
	TaskManagers int32
	// HostHA is that of a session job's cluster.
	HostHA v1beta1.HighAvailability
}

// Answer is what a JobManager has said.
type Answer struct {
	// Asked is from before the first request.
	Asked             time.Time
	Version, Revision string
	TaskManagers      int32
	Jobs              []flink.JobSummary

	// The rest concerns the newest attempt's job. Checkpoints is nil if the JobManager cannot tell yet.
	Checkpoints *flink.Checkpoints
	// Retained says that a checkpoint outlives a cancellation. It is asked only for a close look.
	Retained bool
	Stop     flink.Operation
	// Failure is raw, and may hold secrets.
	Failure  string
	Restarts int64
	// Scaling is nil unless the autoscaler is on and the job runs.
	Scaling *Scaling
}

// Job returns a job from the list, or nil.
func (a *Answer) Job(id string) *flink.JobSummary {
	if a == nil {
		return nil
	}
	if at := slices.IndexFunc(a.Jobs, func(job flink.JobSummary) bool { return job.ID == id }); at >= 0 {
		return &a.Jobs[at]
	}
	return nil
}
