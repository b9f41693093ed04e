package jobmanager

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"stoker.dev/stoker/internal/flink/restapi"
)

// TriggerSavepoint triggers a savepoint, which may also stop the job. SavepointResult returns the outcome.
func (c *Client) TriggerSavepoint(ctx context.Context, request *restapi.SnapshotRequest) error {
	// Flink's two endpoints spell the target directory differently.
	type triggerBody struct {
		TriggerID          string `json:"triggerId"`
		Format             string `json:"formatType,omitempty"`
		SavepointDirectory string `json:"target-directory,omitempty"`
		StopDirectory      string `json:"targetDirectory,omitempty"`
		Drain              bool   `json:"drain,omitempty"`
	}
	body := triggerBody{TriggerID: request.TriggerID, Format: request.Format}
	endpoint := "/savepoints"
	if request.Stop {
		endpoint = "/stop"
		body.StopDirectory = request.Directory
		body.Drain = request.Drain
	} else {
		body.SavepointDirectory = request.Directory
	}
	_, err := triggerOperation(ctx, c, jobPath(request.JobID)+endpoint, body)
	return err
}

// SavepointResult returns the status of a savepoint that TriggerSavepoint has asked for, with or without a stop.
func (c *Client) SavepointResult(ctx context.Context, jobID, triggerID string) (restapi.Operation, error) {
	operation, _, err := c.operationStatus(ctx, jobPath(jobID)+"/savepoints/"+url.PathEscape(triggerID))
	return operation, err
}

// TriggerCheckpoint triggers a full checkpoint. CheckpointResult returns the outcome.
func (c *Client) TriggerCheckpoint(ctx context.Context, jobID, triggerID string) error {
	body := map[string]string{"checkpointType": "FULL", "triggerId": triggerID}
	_, err := triggerOperation(ctx, c, jobPath(jobID)+"/checkpoints", body)
	return err
}

// CheckpointResult returns the status of a checkpoint that TriggerCheckpoint has asked for. A finished operation has no
// path if the checkpoint is not stored in files, or if a newer checkpoint has already replaced it.
func (c *Client) CheckpointResult(ctx context.Context, jobID, triggerID string) (restapi.Operation, error) {
	operation, checkpointID, err := c.operationStatus(ctx, jobPath(jobID)+"/checkpoints/"+url.PathEscape(triggerID))
	if err != nil || operation.State != restapi.OperationDone {
		return operation, err
	}

	details, err := get[checkpointInfo](ctx, c, fmt.Sprintf("%s/checkpoints/details/%d", jobPath(jobID), checkpointID))
	operation.Path = details.restorablePath()
	if hasStatusCode(err, http.StatusNotFound) {
		return operation, nil
	}
	// The checkpoint statistics can lag behind the operation.
	if details.Status == checkpointInProgress {
		operation.State = restapi.OperationPending
	}
	return operation, err
}

// DisposeSavepoint asks Flink to delete a savepoint's files, and returns the ID to pass to DisposalResult.
func (c *Client) DisposeSavepoint(ctx context.Context, savepointPath string) (string, error) {
	return triggerOperation(ctx, c, "/savepoint-disposal", map[string]string{"savepoint-path": savepointPath})
}

// DisposalResult returns the status of a disposal that DisposeSavepoint has asked for.
func (c *Client) DisposalResult(ctx context.Context, requestID string) (restapi.Operation, error) {
	operation, _, err := c.operationStatus(ctx, "/savepoint-disposal/"+url.PathEscape(requestID))
	return operation, err
}

// triggerOperation starts an asynchronous operation, and returns the operation's ID.
func triggerOperation[T any](ctx context.Context, c *Client, path string, request T) (string, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	type triggerResponse struct {
		RequestID string `json:"request-id"`
	}
	response, err := decodeResponse[triggerResponse](c.call(ctx, http.MethodPost, path, body))
	return response.RequestID, err
}

type operationResponse struct {
	Status    struct{ ID string }
	Operation struct {
		Location     string
		CheckpointID int64
		// The spelling of this field depends on the kind of operation.
		HyphenatedFailureCause *operationFailure `json:"failure-cause"`
		FailureCause           *operationFailure
	}
}

type operationFailure struct {
	Class      string
	StackTrace string `json:"stack-trace"`
}

// operationStatus returns the status of an asynchronous operation and, for a finished checkpoint, the checkpoint's ID.
func (c *Client) operationStatus(ctx context.Context, path string) (restapi.Operation, int64, error) {
	response, err := get[operationResponse](ctx, c, path)
	result := response.Operation
	failure := cmp.Or(result.HyphenatedFailureCause, result.FailureCause)
	switch {
	case hasStatusCode(err, http.StatusNotFound):
		return restapi.Operation{State: restapi.OperationUnknown}, 0, nil
	case err != nil, response.Status.ID != "COMPLETED":
		return restapi.Operation{State: restapi.OperationPending}, 0, err
	case failure != nil:
		return restapi.Operation{State: restapi.OperationFailed, Failure: cmp.Or(failure.StackTrace, failure.Class)}, 0, nil
	}
	return restapi.Operation{State: restapi.OperationDone, Path: result.Location}, result.CheckpointID, nil
}
