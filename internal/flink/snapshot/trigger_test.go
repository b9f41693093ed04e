package snapshot

import (
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restapi"
)

func TestDecideASavepoint(t *testing.T) {
	const pending, inProgress = v1beta1.SnapshotPending, v1beta1.SnapshotInProgress
	running := &Job{ID: "job", State: v1beta1.FlinkRunning, IsDeployed: true, HasCluster: true, SavepointDir: "s3://s"}
	stopping := &Job{ID: "job", State: v1beta1.FlinkRunning, HasCluster: true}
	done := &restapi.Operation{State: restapi.OperationDone, Path: "s3://s/1"}
	failed := &restapi.Operation{State: restapi.OperationFailed, Failure: "full"}
	unknown := &restapi.Operation{State: restapi.OperationUnknown}

	for name, c := range map[string]struct {
		state     v1beta1.SnapshotState
		failures  int32
		job       *Job
		operation *restapi.Operation
		want      v1beta1.SnapshotState
		requests  bool
	}{
		"a new snapshot":              {job: running, want: inProgress, requests: true},
		"no job":                      {want: v1beta1.SnapshotAbandoned},
		"a job that is being stopped": {job: stopping, want: v1beta1.SnapshotAbandoned},
		"no response":                 {state: inProgress, job: running, want: inProgress},
		"a lost request": {
			state: inProgress, job: running, operation: unknown, want: inProgress, requests: true,
		},
		"a lost request during a stop": {
			state: inProgress, job: stopping, operation: unknown, want: v1beta1.SnapshotAbandoned,
		},
		"a result from a stopped job": {
			state: inProgress, job: stopping, operation: done, want: v1beta1.SnapshotCompleted,
		},
		"a first failure": {state: inProgress, job: running, operation: failed, want: pending},
		"a failure beyond backoffLimit 1": {
			state: inProgress, failures: 1, job: running, operation: failed, want: v1beta1.SnapshotFailed,
		},
	} {
		outcome := Decide(Input{Job: c.job, Operation: c.operation, Now: time.Now(), Snapshot: &v1beta1.FlinkStateSnapshot{
			Spec: v1beta1.FlinkStateSnapshotSpec{
				JobReference: &v1beta1.JobReference{}, Savepoint: &v1beta1.SavepointSpec{}, BackoffLimit: new(int32(1)),
			},
			Status: v1beta1.FlinkStateSnapshotStatus{State: c.state, Failures: c.failures, JobID: "job"},
		}})
		isRequested := outcome.Request != nil && outcome.Request.Directory == "s3://s"
		if outcome.Status.State != c.want || isRequested != c.requests {
			t.Errorf("%s: got %s and the request %+v", name, outcome.Status.State, outcome.Request)
		}
	}
}

func TestIsFailedTry(t *testing.T) {
	triggered := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	unknown := &restapi.Operation{State: restapi.OperationUnknown}

	for name, c := range map[string]struct {
		operation *restapi.Operation
		elapsed   time.Duration
		refused   bool
		dispose   bool
		want      bool
	}{
		"refused":                   {refused: true, want: true},
		"a refused disposal":        {refused: true, dispose: true},
		"unknown for a minute":      {operation: unknown, elapsed: time.Minute},
		"unknown for three minutes": {operation: unknown, elapsed: 3 * time.Minute, want: true},
		"a slow savepoint":          {operation: &restapi.Operation{State: restapi.OperationPending}, elapsed: time.Hour},
		"no response":               {elapsed: time.Hour},
	} {
		in := Input{Operation: c.operation, Now: triggered.Add(c.elapsed), Snapshot: &v1beta1.FlinkStateSnapshot{
			Status: v1beta1.FlinkStateSnapshotStatus{TriggerTimestamp: triggered.Format(time.RFC3339Nano)},
		}}
		if got := in.IsFailedTry(&Outcome{Dispose: c.dispose}, c.refused); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
