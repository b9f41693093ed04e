//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

const (
	trace        = "stoker-state-deployment-count"
	restorePoint = "stoker.dev/restore-point"
)

func redeployFrom(path string) string {
	return fmt.Sprintf("job: {savepointRedeployNonce: 1, initialSavepointPath: %q}", path)
}

func TestResourceThatLostItsStatusStopsAndAsks(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*flinkWorld){
		"a forced replace": func(w *flinkWorld) {
			w.count.Remove()
			w.count.AwaitGone()
			w.count.Apply(sessionCluster, application, checkpoints)
		},
		"a forced replace that another finalizer holds up": func(w *flinkWorld) {
			edit := func(patch string) {
				h.Check(w.t, plane.Patch(w.t.Context(), w.count.Object(), client.RawPatch(types.JSONPatchType, []byte(patch))))
			}
			edit(`[{"op":"add","path":"/metadata/finalizers/-","value":"example.com/other"}]`)
			w.operator.ahead.Store(int64(-time.Hour))
			w.count.Remove()
			w.awaitThat("Stoker to let go", func() bool { return len(w.count.Read().Finalizers) == 1 })
			w.operator.ahead.Store(0)
			edit(`[{"op":"remove","path":"/metadata/finalizers"}]`)
			w.count.Apply(sessionCluster, application, checkpoints)
		},
		"a restored backup": func(w *flinkWorld) {
			w.operator.stop()
			h.Check(w.t, plane.Patch(w.t.Context(), w.count.Object(), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))))
			w.count.Remove()
			w.count.Apply(sessionCluster, application, checkpoints)
			w.start(ahead(24 * time.Hour))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlinkWorld(t)
			w.runCount()
			w.count.Edit(suspend)
			path := w.count.Await("suspended", isIn(v1beta1.StateSuspended)).JobStatus.UpgradeSavepointPath
			lose(w)
			stopped := w.count.AwaitReason("StateUnknown")
			expectPhrases(t, stopped.Error, path, "savepointRedeployNonce")
			expect(t, "state", stopped.LifecycleState, v1beta1.StateFailed)
			w.awaitEvent("count", "RestoreFailed", path)
			w.count.Edit(redeployFrom(path))
			w.count.AwaitRunning(1)
			w.expectStarts("first empty, first", 1)
		})
	}
}

func TestJobThatRunsIsLeftAloneWhenItsStatusIsWiped(t *testing.T) {
	w := newFlinkWorld(t)
	id := w.runCount(withHA).JobStatus.JobID
	uid := w.deployment().UID
	w.operator.stop()
	w.delete(w.configMap(trace))
	h.Check(t, plane.Status().Patch(t.Context(), w.count.Object(), client.RawPatch(types.JSONPatchType, []byte(`[{"op":"remove","path":"/status"}]`))))
	w.start()
	expectPhrases(t, w.count.AwaitReason("StateUnknown").Error, "the HA data of the job "+id+" at its checkpoint 1")
	expect(t, "the Deployment", w.deployment().UID, uid)
	expect(t, "its replicas", *w.deployment().Spec.Replicas, 1)
}

func TestDeletionClearsTheRecordOnceItsPathIsReported(t *testing.T) {
	w := newFlinkWorld(t)
	id := w.runCount(withHA, stateless, checkpoints, "job: {upgradeMode: savepoint}").JobStatus.JobID
	w.awaitThat("the record", func() bool { return w.configMap(trace).Annotations[restorePoint] == "file:/checkpoints/"+id+"/chk-1" })
	w.count.Remove()
	w.count.AwaitGone()
	// The JobManager took one more as it was stopped.
	w.awaitEvent("count", "Cleanup", "its newest state is at file:/checkpoints/"+id+"/chk-2")
	expect(t, "HA data", w.configMap("count-"+id+"-config-map").UID+w.configMap("count-cluster-config-map").UID, "")
	w.awaitThat("the deletion to be noted", func() bool { return w.configMap(trace).Annotations["stoker.dev/deleted"] != "" })
	w.start(ahead(time.Minute))
	w.awaitGone(&corev1.ConfigMap{ObjectMeta: w.meta(trace)})
	expect(t, "source", w.count.Apply(sessionCluster, application).AwaitRunning(1).Lifecycle.Restore.From, v1beta1.FromEmpty)
}

func TestJobManagerWithoutHAIsNotLetStartItsJobAnew(t *testing.T) {
	w := newFlinkWorld(t)
	path := w.runCount().Lifecycle.Checkpoint.Path
	pod := &w.managerPods()[0]
	h.Check(t, plane.Patch(t.Context(), pod, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"annotations":{"`+slowToStop+`":""}}}`))))
	h.Check(t, w.evict(pod))
	w.count.AwaitReason("Clearing")
	h.Check(t, plane.StopPod(t.Context(), pod))
	stopped := w.count.AwaitReason("StateUnknown")
	expectPhrases(t, stopped.Error, "evicted", path)
	expect(t, "the attempt's cause", stopped.Attempts[0].Reason, "Evicted")
	expect(t, "pods", len(w.managerPods()), 0)
}

func TestJobManagerWithHAIsLeftToRecover(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(withHA)
	w.delete(&w.managerPods()[0])
	w.count.Await("running again", func(s *h.FlinkStatus) bool { return s.Lifecycle.Disruption != nil && h.Runs(1)(s) })
	w.expectStarts("first empty, first", 0)
}

func TestInvalidEditLeavesTheJobAlone(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(withHA)
	for edit, field := range map[string]string{
		"jobManager: {resource: {memory: lots}}": "spec.jobManager.resource.memory", "{mode: standalone}": "spec.mode",
		"job: {savepointRedeployNonce: 1}": "spec.job.savepointRedeployNonce",
	} {
		w.count.Edit(edit)
		status := w.count.Await("stalled", has("Stalled"))
		expectPhrases(t, status.Error, field)
		expect(t, "the job runs on", h.Runs(1)(status), true)
		w.awaitEvent("count", "ValidationError", field)
		w.count.Edit("{mode: null, jobManager: {resource: {memory: 1g}}, job: {savepointRedeployNonce: null}}")
		w.count.Await("sound", func(s *h.FlinkStatus) bool { return s.Error == "" })
	}

	// It is still looked after, by the spec that it had.
	w.count.Edit("{flinkVersion: v1_13, " + second + "}")
	w.delete(w.deployment())
	w.count.AwaitRunning(2)
	w.expectStarts("first empty, first", 0)
}

func TestFailedSavepointStopsNothing(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount()
	w.count.Edit(fmt.Sprintf("{flinkConfiguration: {state.savepoints.dir: %q}, %s}", standin.Unwritable, second))
	expectPhrases(t, w.count.AwaitReason("SavepointFailed").Error, "Failed to create savepoint directory")
	w.user().Why("count", "UpgradeStuck", "Upgrading", "Failed to create savepoint directory")
	w.expectStarts("first empty", 0)
	w.count.Edit("flinkConfiguration: {state.savepoints.dir: 's3://elsewhere'}")
	expectPhrases(t, w.count.AwaitRunning(2).JobStatus.UpgradeSavepointPath, "s3://elsewhere/")
	w.expectStarts("first empty, second", 1)
}

func TestImageThatNeverStartsIsRolledBackInTime(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(option("deployment.rollback.enabled", "true"))
	w.count.Edit("{image: " + absentImage + "}")
	w.count.Await("waiting", func(s *h.FlinkStatus) bool { return len(s.Attempts) == 2 && s.Lifecycle.Reason == "JobManagerPending" })
	w.operator.ahead.Store(int64(6 * time.Minute))
	w.count.AwaitRunning(3)
	w.expectStarts("first empty, first", 1)
}

func TestSessionJobWhoseClusterLostItStopsAndAsks(t *testing.T) {
	w := newFlinkWorld(t)
	job := w.sessionJob("jar")
	job.AwaitRunning(1)
	path := w.checkpointed(job).Lifecycle.Checkpoint.Path
	w.count.Edit("{restartNonce: 1}")
	w.count.AwaitRunning(2)
	expectPhrases(t, job.AwaitReason("StateUnknown").Error, path)
	w.expectStarts("first empty", 0)
}

func TestSessionJobThatLostItsStatusNeverRunsTwice(t *testing.T) {
	w := newFlinkWorld(t)
	job := w.sessionJob("jar", stateless)
	first := job.AwaitRunning(1).JobStatus.JobID
	w.operator.stop()
	h.Check(t, plane.Status().Patch(t.Context(), job.Object(), client.RawPatch(types.JSONPatchType, []byte(`[{"op":"remove","path":"/status"}]`))))
	w.start(ahead(time.Minute))
	job.Await("running anew", func(s *h.FlinkStatus) bool { return h.Runs(1)(s) && s.JobStatus.JobID != first })
	w.expectStarts("first empty, first empty", 0)
}

func TestSessionJobThatMayHaveRunUnseenStopsAndAsks(t *testing.T) {
	w := newFlinkWorld(t)
	w.count.Apply(sessionCluster).AwaitRunning(1)
	var hasRun atomic.Bool
	w.answerWith(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if hasRun.Load() {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
		hasRun.CompareAndSwap(false, strings.HasSuffix(r.URL.Path, "/run"))
	})
	job := w.sessionJob("jar")
	w.awaitThat("the job to run", hasRun.Load)
	w.delete(&w.managerPods()[0])
	expectPhrases(t, job.AwaitReason("StateUnknown").Error, "was lost before it told")
	w.expectStarts("first empty", 0)
}

func TestStatusThatCannotBeReadIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := newIdleFlinkWorld(t)
	w.count.Apply(sessionCluster, application)
	foreign := []byte(`{"status":{"reconciliationStatus":{"state":"DEPLOYED","lastReconciledSpec":"cut sh"}}}`)
	h.Check(t, plane.Status().Patch(t.Context(), w.count.Object(), client.RawPatch(types.MergePatchType, foreign)))
	w.start()
	w.awaitLog("Leaving the job alone")
	expect(t, "writes", len(w.operator.written()), 0)
}
