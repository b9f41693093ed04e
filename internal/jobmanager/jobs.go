package jobmanager

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
)

// Overview describes a cluster.
type Overview struct {
	Version      string `json:"flink-version"`
	Revision     string `json:"flink-commit"`
	TaskManagers int32  `json:"taskmanagers"`
}

// Overview asks for it.
func (c *Client) Overview(ctx context.Context) (Overview, error) {
	return get[Overview](ctx, c, "/overview")
}

// Jobs lists the cluster's jobs.
func (c *Client) Jobs(ctx context.Context) (jobs []flink.JobSummary, err error) {
	list, err := get[struct {
		Jobs []struct {
			ID      string `json:"jid"`
			Name    string
			State   v1beta1.JobState
			Started int64 `json:"start-time"`
			Tasks   struct{ Total, Running, Finished int }
		}
	}](ctx, c, "/jobs/overview")
	for _, job := range list.Jobs {
		// Flink says RUNNING as soon as it has asked for slots.
		if job.State == v1beta1.FlinkRunning && job.Tasks.Running+job.Tasks.Finished < job.Tasks.Total {
			job.State = v1beta1.FlinkCreated
		}
		jobs = append(jobs, flink.JobSummary{ID: job.ID, Name: job.Name, State: job.State, Started: job.Started})
	}
	return jobs, err
}

type checkpoint struct {
	ID        int64
	Status    string
	Type      string `json:"checkpoint_type"`
	Path      string `json:"external_path"`
	Discarded bool
	Triggered int64 `json:"trigger_timestamp"`
	Acked     int64 `json:"latest_ack_timestamp"`
	Restored  int64 `json:"restore_timestamp"`
}

func (c *checkpoint) path() string {
	if c.Discarded || c.Path == "<checkpoint-not-externally-addressable>" {
		return ""
	}
	return c.Path
}

func takesNoCheckpoints(err error) bool {
	return hasCode(err, http.StatusNotFound) && strings.Contains(err.Error(), "Checkpointing") && strings.Contains(err.Error(), "enabled")
}

// Checkpoints asks about a job's.
func (c *Client) Checkpoints(ctx context.Context, job string) (*flink.Checkpoints, error) {
	statistics, err := get[struct {
		Latest  struct{ Completed, Savepoint, Restored *checkpoint }
		History []checkpoint
	}](ctx, c, jobPath(job)+"/checkpoints")
	if takesNoCheckpoints(err) {
		return &flink.Checkpoints{}, nil
	} else if err != nil {
		return nil, err
	}
	// A savepoint that did not stop the job has committed nothing, and its owner may dispose of it. Flink too recovers from the checkpoint.
	if latest := &statistics.Latest; latest.Completed != nil && latest.Completed.path() != "" && latest.Savepoint != nil && latest.Savepoint.Type == "SAVEPOINT" {
		latest.Savepoint = nil
	}
	found := &flink.Checkpoints{Enabled: true}
	for _, one := range []*checkpoint{statistics.Latest.Completed, statistics.Latest.Savepoint, statistics.Latest.Restored} {
		if one != nil && (found.Newest == nil || one.ID > found.Newest.ID) {
			taken := time.UnixMilli(max(one.Acked, one.Restored)).Truncate(time.Second)
			found.Newest = &v1beta1.Checkpoint{ID: one.ID, Path: one.path(), Time: metav1.NewTime(taken)}
		}
	}
	for _, one := range statistics.History {
		if begun := time.UnixMilli(one.Triggered); one.Status == "IN_PROGRESS" && begun.After(found.Pending) {
			found.Pending = begun
		}
	}
	return found, nil
}

// Checkpointing returns whether a job takes checkpoints by itself, and whether the newest outlives a cancellation.
// The job's code may have set either.
func (c *Client) Checkpointing(ctx context.Context, job string) (periodic, retained bool, err error) {
	config, err := get[struct {
		Interval        int64
		Externalization struct {
			Enabled bool
			Deletes bool `json:"delete_on_cancellation"`
		}
	}](ctx, c, jobPath(job)+"/checkpoints/config")
	if takesNoCheckpoints(err) {
		return false, false, nil
	}
	// A job without them has an interval of the largest number.
	return config.Interval > 0 && config.Interval < 1<<62, config.Externalization.Enabled && !config.Externalization.Deletes, err
}

// Failure returns the stack trace of a job's last failure.
func (c *Client) Failure(ctx context.Context, job string) (string, error) {
	found, err := get[struct {
		ExceptionHistory struct{ Entries []struct{ Stacktrace string } }
	}](ctx, c, jobPath(job)+"/exceptions?maxExceptions=1")
	if entries := found.ExceptionHistory.Entries; len(entries) > 0 {
		return entries[0].Stacktrace, err
	}
	return "", err
}

// Restarts returns how often a job has restarted.
func (c *Client) Restarts(ctx context.Context, job string) (restarts int64, err error) {
	metrics, err := get[[]struct{ Value string }](ctx, c, jobPath(job)+"/metrics?get=numRestarts")
	if len(metrics) > 0 {
		restarts, _ = strconv.ParseInt(metrics[0].Value, 10, 64)
	}
	return restarts, err
}

// Cancel cancels a job. One that has ended or is not known needs none.
func (c *Client) Cancel(ctx context.Context, job string) error {
	_, err := c.call(ctx, http.MethodPatch, jobPath(job)+"?mode=cancel", nil)
	if hasCode(err, http.StatusNotFound) || hasCode(err, http.StatusConflict) {
		return nil
	}
	return err
}
