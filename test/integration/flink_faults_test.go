//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

// Each test here is a fault that users of other operators have reported.

func pathNamed(name string) upgradePath {
	return upgradePaths[slices.IndexFunc(upgradePaths, func(p upgradePath) bool { return p.name == name })]
}

func faultNamed(name string) fault {
	return faults[slices.IndexFunc(faults, func(f fault) bool { return f.name == name })]
}

func TestSuspendedJobHasNoJobManagerToRunItAgain(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount()
	deployment := w.deployment()
	w.count.Edit(suspend)
	status := w.count.Await("suspended", isIn(v1beta1.StateSuspended))
	expect(t, "pods", len(w.managerPods()), 0)
	expect(t, "savepoint", w.storage.Has(status.JobStatus.UpgradeSavepointPath), true)
	expectPhrases(t, status.ReconciliationStatus.LastReconciledSpec, `"state":"suspended"`, `"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1"`)

	// One that is brought back is removed.
	deployment.ResourceVersion, deployment.UID, deployment.Spec.Paused = "", "", true
	w.create(deployment)
	w.awaitGone(deployment)
	w.expectStarts("first empty", 1)
}

func TestHADataThatOutlivesItsJobIsNotTrusted(t *testing.T) {
	w := newFlinkWorld(t)
	id := w.runCount(withHA, lastState).JobStatus.JobID
	stale := w.configMap("count-" + id + "-config-map")
	w.manager().Checkpoint()
	w.manager().End("FINISHED", "")
	stale.ResourceVersion, stale.UID = "", ""
	w.create(stale)
	w.count.Await("complete", has("Complete"))
	w.count.Edit("{restartNonce: 1}")
	expect(t, "source", w.count.AwaitRunning(2).Lifecycle.Restore.From, v1beta1.FromPath)
	w.expectStarts("first empty, first", 0)
}

func TestHADataOutlivesAStaleCache(t *testing.T) {
	t.Parallel()
	trial := holdFlinkTrial(t, pathNamed("last state from HA"), faultNamed("its objects are read stale"), "storing 1 as Clearing while 1 is Deployed")
	expect(t, "source", trial.count.Read().Status.Lifecycle.Restore.From, v1beta1.FromHA)
}

func TestFailedJobThatBeganEmptyRestartsFromItsCheckpoint(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(option("job.restart.failed", "true"), secretOption)
	w.manager().Checkpoint()
	w.manager().End("FAILED", "java.lang.Exception\nCaused by: java.io.IOException: wrong login "+confidential)
	failed := w.count.AwaitRunning(2).Attempts[0]
	expect(t, "the first attempt", failed.Reason+": "+failed.Message, "ApplicationFailed: the job has failed: java.io.IOException: wrong login [redacted]")
	w.expectStarts("first empty, first", 0)
}

func TestAnotherVersionResumesFromThePathOfTheLastState(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(withHA, lastState)
	w.count.Edit(suspend)
	w.count.Await("suspended", isIn(v1beta1.StateSuspended))
	w.count.Edit("{flinkVersion: v2_1, " + resume + "}")
	expect(t, "source", w.count.AwaitRunning(2).Lifecycle.Restore.From, v1beta1.FromPath)
	w.expectStarts("first empty, first", 0)
}

func TestUpgradesSavepointOutlivesTheTightestRetention(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(option("savepoint.history.max.count", "1"), option("savepoint.dispose-on-delete", "true"))
	w.count.Edit(second)
	first := w.count.AwaitRunning(2).JobStatus.UpgradeSavepointPath

	// A newer one does not displace what the job restores from, and neither does a deletion by hand.
	w.count.Edit(option("periodic.savepoint.interval", "1 s"))
	w.awaitThat("periodic savepoints", func() bool { return w.storage.History().Savepoints >= 5 })
	// They are counted at rest: on a slow machine one is always on its way in, and another on its way out.
	w.count.Edit(option("periodic.savepoint.interval", "0"))
	w.awaitThat("all but the newest and the upgrade's to go", func() bool { return len(w.snapshots()) == 2 })
	at := slices.IndexFunc(w.snapshots(), func(s v1beta1.FlinkStateSnapshot) bool { return s.Status.Path == first })
	listed := w.resource("FlinkStateSnapshot", w.snapshots()[at].Name)
	listed.Remove()
	w.awaitEvent(listed.Name, "CleanupFailed", first, "the FlinkDeployment count restores from it")
	w.awaitGone(listed.Object())
	expect(t, "the savepoint is there", w.storage.Has(first), true)
}

func TestSavepointCountsWhenItsJobFailsToStop(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount("job: {args: [first, " + standin.FailsToStop + "]}")
	w.count.Edit(second)
	expectPhrases(t, w.count.AwaitRunning(2).JobStatus.SavepointInfo.LastSavepoint.Location, "/savepoint-")
	w.expectStarts("first empty, second", 1)
}

func TestOneEditTakesOneSavepointUnderAStaleCache(t *testing.T) {
	t.Parallel()
	holdFlinkTrial(t, pathNamed("savepoint"), faultNamed("the job is read stale"), "storing 1 as Stopping while 1 is Deployed")
}

func TestSlowSubmissionRunsOneJob(t *testing.T) {
	w := newFlinkWorld(t)
	// Each answer is lost, and the main method of the first goes on until the second has been sent.
	var runs atomic.Int32
	var slow func()
	w.answerWith(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/run") {
			next.ServeHTTP(out, r)
			return
		}
		kept := replayable(r)
		if run := func() { next.ServeHTTP(httptest.NewRecorder(), kept) }; runs.Add(1) == 1 {
			slow = run
		} else {
			slow()
			run()
		}
		panic(http.ErrAbortHandler)
	})
	w.sessionJob("jar").AwaitRunning(1)
	expect(t, "requests", runs.Load(), 2)
	w.expectStarts("first empty", 0)
}

func TestRollbackInSavepointModeReturnsToTheSavepoint(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(withHA, option("deployment.rollback.enabled", "true"))
	w.count.Edit("job: {args: [second, " + standin.Throws + "]}")
	back := w.count.AwaitRunning(3)
	expect(t, "states", string(back.LifecycleState+" "+back.ReconciliationStatus.State), "ROLLED_BACK ROLLED_BACK")
	expectPhrases(t, back.Error, "this jar is broken")
	expectPhrases(t, back.ReconciliationStatus.LastReconciledSpec, standin.Throws)
	w.expectStarts("first empty, first", 1)

	// Taking the edit back restarts nothing.
	w.count.Edit("job: {args: [first]}")
	expect(t, "attempts", len(w.count.Await("stable", isIn(v1beta1.StateStable)).Attempts), 3)
}

func TestFinishedJobWithoutACheckpointFileCanBeEdited(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount("job: {args: [first, " + standin.InMemory + "]}")
	w.manager().End("FINISHED", "")
	w.count.Await("complete", has("Complete"))
	w.count.Edit(suspend)
	w.count.Await("suspended", isIn(v1beta1.StateSuspended))
	w.count.Edit(resume)
	expectPhrases(t, w.count.AwaitReason("StateUnknown").Error, "not kept in a file", "savepointRedeployNonce", "stateless")
	w.count.Edit(stateless)
	expect(t, "source", w.count.AwaitRunning(2).Lifecycle.Restore.From, v1beta1.FromEmpty)
}

func TestStatelessJobRecoversWithoutHAData(t *testing.T) {
	w := newFlinkWorld(t)
	id := w.runCount(withHA, stateless).JobStatus.JobID
	w.delete(w.configMap("count-" + id + "-config-map"))
	w.delete(w.deployment())
	w.count.AwaitRunning(2)
	w.expectStarts("first empty, first empty", 0)
}

func TestCheckpointAgeLimitTakesASavepointOfAJobWithoutCheckpoints(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(withHA, "flinkConfiguration: {execution.checkpointing.interval: null}", option("job.upgrade.last-state.max.allowed.checkpoint.age", "1 min"))
	w.answerWith(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, "/checkpoints") {
			http.Error(out, `{"errors":["Checkpointing has not been enabled."]}`, http.StatusNotFound)
			return
		}
		next.ServeHTTP(out, r)
	})
	w.operator.ahead.Store(int64(2 * time.Minute))
	w.count.Edit("job: {args: [second], upgradeMode: last-state}")
	w.count.AwaitRunning(2)
	w.expectStarts("first empty, second", 1)
}

func TestDeletionsEnd(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(w *flinkWorld, job *h.Flink){
		"a cluster and its job together": func(w *flinkWorld, job *h.Flink) {
			w.count.Remove()
			expectPhrases(w.t, w.count.AwaitReason("SessionInUse").Lifecycle.Message, "guest")
			job.Remove()
		},
		"a cluster whose job stays": func(w *flinkWorld, job *h.Flink) {
			w.count.Remove()
			w.count.AwaitReason("SessionInUse")
			w.operator.ahead.Store(int64(time.Hour))
			w.count.AwaitGone()
			job.Remove()
		},
		"a job that has just failed": func(w *flinkWorld, job *h.Flink) {
			w.manager().End("FAILED", "")
			job.Remove()
			w.count.Remove()
		},
		"a job whose cluster never answers": func(w *flinkWorld, job *h.Flink) {
			w.answerWith(func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) })
			job.Remove()
			job.AwaitReason("Clearing")
			w.operator.ahead.Store(int64(time.Hour))
			w.awaitEvent("guest", "Cleanup", "may still run")
			w.count.Remove()
		},
		"the namespace": func(w *flinkWorld, _ *h.Flink) {
			w.delete(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlinkWorld(t)
			job := w.sessionJob("jar")
			job.AwaitRunning(1)
			remove(w, job)
			job.AwaitGone()
			w.count.AwaitGone()
		})
	}
}

func TestRecoveredSessionClusterIsCreatedOnce(t *testing.T) {
	w := newFlinkWorld(t)
	w.count.Apply(sessionCluster, withHA).AwaitRunning(1)
	maps := haMaps{w.namespace, "count"}
	maps.Submit(fmt.Sprintf("%032x", 1), []string{"guest"})
	before := maps.read("cluster")
	w.delete(w.deployment())
	w.count.AwaitRunning(2)
	w.awaitPolls()
	expect(t, "its owner", metav1.GetControllerOf(w.deployment()).UID, w.count.Read().UID)
	expect(t, "Deployments created", w.operator.count("POST deployments"), 2)
	expect(t, "its HA data", maps.read("cluster").ResourceVersion, before.ResourceVersion)
}
