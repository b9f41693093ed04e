package flinkjob

import (
	"context"

	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/internal/flink/poll"
	"stoker.dev/stoker/internal/flink/restapi"
)

// pollJobManager asks the job's JobManager, if there is one, and sets either Facts.JobManager or Facts.RESTError.
func (r *reconciliation) pollJobManager(ctx context.Context) {
	r.jobManager = nil
	if r.job.Cluster.Address == "" || r.job.LastReconciled == nil {
		return
	}

	jobManager, err := r.clients.Connect(ctx, r.host, r.job.Cluster.Address)
	result := &poll.Result{StartTime: r.now()}
	if err == nil {
		r.resource.YieldWorkerWhile(func() { err = r.runPoll(ctx, jobManager, result) })
	}
	if err != nil {
		r.job.RESTError = r.describeError(err)
		return
	}
	r.jobManager = jobManager
	r.job.JobManager = result

	if job := r.activeJob(); job != nil {
		r.pollCheckpointInterval(ctx, job)
		result.Scaling = r.observeScaling(ctx, job)
	}
}

// activeJob returns the newest attempt's job if the JobManager lists it and it has not ended, and otherwise nil.
func (r *reconciliation) activeJob() *restapi.JobSummary {
	job := r.job.JobManager.Job(r.job.Status.JobStatus.JobID)
	if job == nil || job.State.IsTerminal() {
		return nil
	}
	return job
}

// runPoll asks the questions that package poll chooses.
func (r *reconciliation) runPoll(ctx context.Context, jobManager *jobmanager.Client, result *poll.Result) (err error) {
	plan := poll.NewPlan(&r.job.Status.Status, r.job.NeedsTakeover())
	if triggerID := plan.StopTriggerID(); triggerID != "" {
		if result.Stop, err = jobManager.SavepointResult(ctx, plan.JobID, triggerID); err != nil {
			return err
		}
	}
	if !r.isSessionJob() {
		overview, err := jobManager.Overview(ctx)
		if err != nil {
			return err
		}
		result.Version, result.Revision = overview.Version, overview.Revision
		result.TaskManagers = overview.TaskManagers
	}
	if err := pollJobs(ctx, jobManager, plan, result); err != nil {
		return err
	}

	job := result.Job(plan.JobID)
	if !plan.NeedsCheckpoints(job) {
		return nil
	}
	if result.Checkpoints, err = jobManager.Checkpoints(ctx, job.ID); err != nil {
		return err
	}
	if !job.State.IsTerminal() {
		// A JobManager that serves no metrics still runs the job, and can stop it.
		if result.Restarts, err = jobManager.Restarts(ctx, job.ID); err != nil {
			result.Restarts = plan.KnownRestarts()
		}
	}
	if !plan.NeedsExceptions(job, result.Restarts) {
		return nil
	}
	result.Exceptions, err = jobManager.Exceptions(ctx, job.ID,
		max(r.job.Effective().Options.Safety.MaxExceptionEvents, 1))
	return err
}

// pollJobs lists the jobs, and asks for each expected job that the list lacks.
func pollJobs(ctx context.Context, jobManager *jobmanager.Client, plan poll.Plan, result *poll.Result) (err error) {
	if result.Jobs, err = jobManager.Jobs(ctx); err != nil {
		return err
	}
	for _, id := range plan.ExpectedJobs() {
		if result.Job(id) != nil {
			continue
		}
		job, err := jobManager.Job(ctx, id)
		if err != nil {
			return err
		}
		if job != nil {
			result.Jobs = append(result.Jobs, *job)
		}
	}
	return nil
}

// pollCheckpointConfig asks whether the job takes and retains checkpoints, which the choice of a stop depends on.
func (r *reconciliation) pollCheckpointConfig(ctx context.Context) {
	job, result := r.activeJob(), r.job.JobManager
	if job == nil || result.Checkpoints == nil {
		return
	}
	var err error
	r.resource.YieldWorkerWhile(func() {
		result.Checkpoints.Enabled, result.RetainsCheckpoints, err = r.jobManager.CheckpointSettings(ctx, job.ID)
	})
	if err != nil {
		r.job.JobManager = nil
		r.job.RESTError = r.describeError(err)
	}
}
