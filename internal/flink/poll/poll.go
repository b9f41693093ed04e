// Package poll decides which questions a reconciliation asks a JobManager, and holds the answers. It does no I/O.
package poll

import (
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/flink/scaling"
)

// Result is what a JobManager has reported in one reconciliation.
type Result struct {
	// StartTime is from before the first request.
	StartTime         time.Time
	Version, Revision string
	TaskManagers      int32
	Jobs              []restapi.JobSummary

	// The other fields concern the newest attempt's job.

	// Checkpoints is nil if the JobManager cannot tell yet.
	Checkpoints *restapi.CheckpointStatistics
	// RetainsCheckpoints says that a checkpoint outlives a cancellation. Only a live observation asks for it.
	RetainsCheckpoints bool
	// Stop is the state of the request to stop the job with a savepoint.
	Stop restapi.Operation
	// Exceptions holds the newest entries of the job's exception history, newest first. See Plan.NeedsExceptions.
	Exceptions []restapi.Exception
	Restarts   int64
	// Scaling is nil unless the job runs, and the autoscaler is on or an edit is being applied in place.
	Scaling *scaling.Observation
}

// Job returns a job from the JobManager's list, or nil. The receiver may be nil.
func (r *Result) Job(id string) *restapi.JobSummary {
	if r == nil {
		return nil
	}
	for i := range r.Jobs {
		if r.Jobs[i].ID == id {
			return &r.Jobs[i]
		}
	}
	return nil
}

// Plan says which questions to ask about one resource.
type Plan struct {
	// JobID is the ID of the newest attempt's job.
	JobID string

	state      *v1beta1.Lifecycle
	isTakeover bool
}

// NewPlan returns the plan for a status. isTakeover says that the previous operator wrote that status.
func NewPlan(status *v1beta1.Status, isTakeover bool) Plan {
	plan := Plan{JobID: status.JobStatus.JobID, state: status.Lifecycle, isTakeover: isTakeover}
	if isTakeover {
		plan.state = &v1beta1.Lifecycle{Phase: v1beta1.PhaseDeployed}
	}
	return plan
}

// StopTriggerID returns the ID of the stop-with-savepoint request whose result is wanted, or "".
// Ask for that result first. A job that ends between the requests is then seen with its stop still in progress.
func (p Plan) StopTriggerID() string {
	if p.state.Stop == nil {
		return ""
	}
	return p.state.Stop.TriggerID
}

// ExpectedJobs returns the IDs of the jobs whose absence would lead to an action. Ask for each of them that the
// JobManager's list lacks, because only a 404 says that Flink does not have a job.
func (p Plan) ExpectedJobs() (ids []string) {
	mayBeSubmitted := p.state.Submission != nil && p.state.Submission.UnconfirmedRequests > 0
	mayExist := p.state.Seen.JobListed || p.isTakeover || mayBeSubmitted
	if p.JobID != "" && mayExist && p.state.FinishTime == nil && p.state.Phase != v1beta1.PhaseStopped {
		ids = append(ids, p.JobID)
	}
	if p.state.LeftoverJobID != "" {
		ids = append(ids, p.state.LeftoverJobID)
	}
	return ids
}

// NeedsCheckpoints reports whether to ask for the checkpoints of a job, which is nil if the JobManager lacks it.
// If not, nothing else is asked about the job either.
func (p Plan) NeedsCheckpoints(job *restapi.JobSummary) bool {
	switch p.state.Phase {
	case v1beta1.PhaseLaunching, v1beta1.PhaseDeployed, v1beta1.PhaseStopping:
		return job != nil && job.State != v1beta1.FlinkInitializing && p.state.FinishTime == nil
	default:
		return false
	}
}

// KnownRestarts returns the number of restarts to assume if the JobManager serves no metrics.
func (p Plan) KnownRestarts() int64 {
	if p.state.LastException == nil {
		return p.state.Seen.Restarts
	}
	return max(p.state.Seen.Restarts, p.state.LastException.Restarts)
}

// NeedsExceptions reports whether the exception history of a job with that many restarts may have a new entry.
func (p Plan) NeedsExceptions(job *restapi.JobSummary, restarts int64) bool {
	hasRestarted := restarts > 0 && (p.state.LastException == nil || p.state.LastException.Restarts != restarts)
	return hasRestarted || job.State == v1beta1.FlinkFailed || job.State == v1beta1.FlinkRestarting
}
