package lifecycle

import (
	"fmt"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/hadata"
	h "stoker.dev/stoker/test/harness"
)

func TestOnlyARoutineDecisionIsMadeFromTheCache(t *testing.T) {
	suspend := func(r *testJob) {
		r.HAData = []hadata.Entry{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1}}
		r.decide(0, "job: {state: suspended}")
		r.removeCluster(r.HAData)
		r.decide(0)
	}
	for name, c := range map[string]struct {
		change    func(*testJob)
		isRoutine bool
	}{
		"nothing has changed":     {func(*testJob) {}, true},
		"a new checkpoint":        {func(r *testJob) { r.reports(v1beta1.FlinkRunning, 2) }, true},
		"Flink restarts the job":  {func(r *testJob) { r.reports(v1beta1.FlinkRestarting, 1) }, true},
		"the JobManager is slow":  {func(r *testJob) { r.JobManager, r.RESTError = nil, "timeout" }, true},
		"the job stays suspended": {suspend, true},
		"a suspended job is resumed": {
			func(r *testJob) { suspend(r); r.spec = append(r.spec, "job: {state: running}") }, false,
		},
		"an edit":                    {func(r *testJob) { r.spec = append(r.spec, edited) }, false},
		"a deletion":                 {func(r *testJob) { r.Deleted = r.Now }, false},
		"the JobManager is replaced": {func(r *testJob) { r.replaceJobManager(1) }, false},
		"an object is missing":       {func(r *testJob) { r.Cluster.IsIncomplete = true }, false},
		"a checkpoint is requested": {
			func(r *testJob) { r.spec = append(r.spec, "job: {checkpointTriggerNonce: 1}") }, false,
		},
		"the job has finished": {func(r *testJob) { r.reports(v1beta1.FlinkFinished, 1); r.decide(0) }, false},
		"the status is lost":   {func(r *testJob) { r.Status = v1beta1.FlinkDeploymentStatus{} }, false},
		"the cluster is still missing": {func(r *testJob) {
			r.removeCluster(nil)
			r.decide(0, operatorKey("jm-deployment-recovery.enabled", "false"))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, withHA)
			c.change(r)
			r.prepareInput(time.Minute)

			outcome, isRoutine := DecideFromCache(r.Input)
			h.Expect(t, "is routine", isRoutine, c.isRoutine)
			h.Expect(t, "has a status", outcome.Status.Lifecycle != nil, c.isRoutine)
		})
	}
}

func TestJobManagersAreRemovedBeforeTheOtherObjects(t *testing.T) {
	r := running(t, withHA)
	r.HAData = []hadata.Entry{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1}, {Name: "cluster"}}
	h.Expect(t, "while a JobManager runs", r.decide(0, edited).Actions.Teardown, ScaleJobManagersToZero)

	r.JobManager, r.Cluster.RemainingJobManager = nil, ""
	actions := r.decide(0).Actions
	h.Expect(t, "once the JobManager is gone", actions.Teardown, DeleteAllObjects)
	h.Expect(t, "HA data deleted while objects remain", len(actions.DeleteHAData), 0)

	r.removeCluster(r.HAData)
	h.Expect(t, "the obsolete HA data", fmt.Sprint(r.decide(0).Actions.DeleteHAData), "[cluster]")
}
