package jobmanager

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"stoker.dev/stoker/internal/flink"
)

// Savepoint asks for one. The two requests spell the folder differently.
func (c *Client) Savepoint(ctx context.Context, request *flink.SavepointRequest) error {
	type body struct {
		TriggerID  string `json:"triggerId"`
		Format     string `json:"formatType,omitempty"`
		Folder     string `json:"target-directory,omitempty"`
		StopFolder string `json:"targetDirectory,omitempty"`
		Drain      bool   `json:"drain,omitempty"`
	}
	path, sent := "/savepoints", body{TriggerID: request.TriggerID, Format: request.Format, Folder: request.Folder}
	if request.Stop {
		path, sent.Folder, sent.StopFolder, sent.Drain = "/stop", "", request.Folder, request.Drain
	}
	_, err := trigger(ctx, c, jobPath(request.JobID)+path, sent)
	return err
}

// Checkpoint asks for a full one.
func (c *Client) Checkpoint(ctx context.Context, job, triggerID string) error {
	_, err := trigger(ctx, c, jobPath(job)+"/checkpoints", map[string]string{"checkpointType": "FULL", "triggerId": triggerID})
	return err
}

// Dispose has a savepoint's files removed, and returns the id of that request.
func (c *Client) Dispose(ctx context.Context, path string) (string, error) {
	return trigger(ctx, c, "/savepoint-disposal", map[string]string{"savepoint-path": path})
}

// SavepointResult says how a request for a savepoint stands, with or without a stop.
func (c *Client) SavepointResult(ctx context.Context, job, triggerID string) (flink.Operation, error) {
	operation, _, err := c.operation(ctx, jobPath(job)+"/savepoints/"+url.PathEscape(triggerID))
	return operation, err
}

// CheckpointResult has no path for a checkpoint that is in no file, or that a newer one has replaced already.
func (c *Client) CheckpointResult(ctx context.Context, job, triggerID string) (flink.Operation, error) {
	operation, id, err := c.operation(ctx, jobPath(job)+"/checkpoints/"+url.PathEscape(triggerID))
	if err != nil || operation.State != flink.OperationDone {
		return operation, err
	}
	details, err := get[checkpoint](ctx, c, fmt.Sprint(jobPath(job), "/checkpoints/details/", id))
	switch operation.Path = details.path(); {
	case hasCode(err, http.StatusNotFound):
		err = nil
	// The statistics lag.
	case details.Status == "IN_PROGRESS":
		operation.State = flink.OperationPending
	}
	return operation, err
}

// DisposalResult says how a disposal stands.
func (c *Client) DisposalResult(ctx context.Context, id string) (flink.Operation, error) {
	operation, _, err := c.operation(ctx, "/savepoint-disposal/"+url.PathEscape(id))
	return operation, err
}

func (c *Client) operation(ctx context.Context, path string) (_ flink.Operation, checkpointID int64, _ error) {
	type failure struct {
		Class string
		Trace string `json:"stack-trace"`
	}
	found, err := get[struct {
		Status    struct{ ID string }
		Operation struct {
			Location     string
			CheckpointID int64
			// Each kind of operation has its own spelling.
			Failure      *failure `json:"failure-cause"`
			FailureCause *failure
		}
	}](ctx, c, path)
	switch failed := cmp.Or(found.Operation.Failure, found.Operation.FailureCause); {
	case hasCode(err, http.StatusNotFound):
		return flink.Operation{State: flink.OperationUnknown}, 0, nil
	case err != nil, found.Status.ID != "COMPLETED":
		return flink.Operation{State: flink.OperationPending}, 0, err
	case failed != nil:
		return flink.Operation{State: flink.OperationFailed, Failure: cmp.Or(failed.Trace, failed.Class)}, 0, nil
	}
	return flink.Operation{State: flink.OperationDone, Path: found.Operation.Location}, found.Operation.CheckpointID, nil
}
