package jobmanager

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restapi"
)

// Overview describes a cluster.
type Overview struct {
	Version      string `json:"flink-version"`
	Revision     string `json:"flink-commit"`
	TaskManagers int32  `json:"taskmanagers"`
}

// Overview returns the cluster's version and its number of TaskManagers.
func (c *Client) Overview(ctx context.Context) (Overview, error) {
	return get[Overview](ctx, c, "/overview")
}

// jobInfo holds the fields that the list of jobs and the details of a job have in common.
type jobInfo struct {
	ID        string `json:"jid"`
	Name      string
	State     v1beta1.JobState
	StartTime int64 `json:"start-time"`
}

type taskCounts struct{ Total, Running, Finished int }

// summarize returns the job's summary. jobType is empty before Flink 1.20.
func (j *jobInfo) summarize(jobType string, tasks taskCounts) restapi.JobSummary {
	summary := restapi.JobSummary{ID: j.ID, Name: j.Name, State: j.State, StartTimeMillis: j.StartTime}
	// Flink reports RUNNING as soon as it has asked for slots.
	if j.State == v1beta1.FlinkRunning && tasks.Running+tasks.Finished < tasks.Total {
		summary.State = v1beta1.FlinkCreated
		summary.HasRunningTasks = tasks.Running > 0 && jobType != "STREAMING"
	}
	return summary
}

// Jobs lists the cluster's jobs. Flink leaves out any job whose JobMaster does not answer in time, so a job that is not
// in the list may still run. Use Job to find out.
func (c *Client) Jobs(ctx context.Context) ([]restapi.JobSummary, error) {
	type jobsOverview struct {
		Jobs []struct {
			jobInfo
			JobType string
			Tasks   taskCounts
		}
	}
	overview, err := get[jobsOverview](ctx, c, "/jobs/overview")

	var jobs []restapi.JobSummary
	for _, job := range overview.Jobs {
		jobs = append(jobs, job.summarize(job.JobType, job.Tasks))
	}
	return jobs, err
}

// Job returns one job. It returns nil without an error only if Flink says that it does not know the job.
func (c *Client) Job(ctx context.Context, jobID string) (*restapi.JobSummary, error) {
	type jobDetails struct {
		jobInfo
		JobType  string `json:"job-type"`
		Vertices []struct {
			Parallelism int
			Tasks       taskCounts
		}
	}
	job, err := get[jobDetails](ctx, c, jobPath(jobID))
	if hasStatusCode(err, http.StatusNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	var tasks taskCounts
	for _, vertex := range job.Vertices {
		tasks.Total += vertex.Parallelism
		tasks.Running += vertex.Tasks.Running
		tasks.Finished += vertex.Tasks.Finished
	}
	return new(job.summarize(job.JobType, tasks)), nil
}

// Exceptions returns the newest entries of a job's exception history, newest first.
func (c *Client) Exceptions(ctx context.Context, jobID string, limit int32) ([]restapi.Exception, error) {
	type exceptions struct {
		ExceptionHistory struct{ Entries []restapi.Exception }
	}
	response, err := get[exceptions](ctx, c, fmt.Sprintf("%s/exceptions?maxExceptions=%d", jobPath(jobID), limit))
	return response.ExceptionHistory.Entries, err
}

// Restarts returns how often Flink has restarted a job, or 0 if Flink does not report that yet.
func (c *Client) Restarts(ctx context.Context, jobID string) (int64, error) {
	metrics, err := get[[]struct{ Value string }](ctx, c, jobPath(jobID)+"/metrics?get=numRestarts")
	if len(metrics) == 0 {
		return 0, err
	}
	restarts, _ := strconv.ParseInt(metrics[0].Value, 10, 64)
	return restarts, err
}

// Cancel cancels a job. It is not an error if the job has ended already, or if Flink does not know the job.
func (c *Client) Cancel(ctx context.Context, jobID string) error {
	_, err := c.call(ctx, http.MethodPatch, jobPath(jobID)+"?mode=cancel", nil)
	if hasStatusCode(err, http.StatusNotFound) || hasStatusCode(err, http.StatusConflict) {
		return nil
	}
	return err
}
