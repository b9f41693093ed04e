//go:build integration

package flink_test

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
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// Each test in this file covers a bug that users of other operators have reported.

func TestSuspendedJobHasNoJobManagerToRunItAgain(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication()
	deployment := env.JobManagerDeployment()
	env.Count.Edit(testenv.SpecSuspended)
	status := env.Count.Await("suspended", testenv.InLifecycleState(v1beta1.StateSuspended))
	h.Expect(t, "pods", len(env.JobManagerPods()), 0)
	h.Expect(t, "savepoint", env.Storage.Has(status.JobStatus.UpgradeSavepointPath), true)
	h.ExpectPhrases(
		t, status.ReconciliationStatus.LastReconciledSpec, `"state":"suspended"`,
		`"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1"`,
	)

	// One that is brought back is removed.
	deployment.ResourceVersion, deployment.UID, deployment.Spec.Paused = "", "", true
	env.Create(deployment)
	env.AwaitGone(deployment)
	env.ExpectStarts("first empty", 1)
}

func TestHADataThatOutlivesItsJobIsNotTrusted(t *testing.T) {
	env := testenv.NewFlink(t)
	id := env.RunApplication(testenv.SpecKubernetesHA, testenv.SpecLastState).JobStatus.JobID
	stale := env.ConfigMap("count-" + id + "-config-map")
	env.JobManager().Checkpoint()
	env.JobManager().End("FINISHED", "")
	stale.ResourceVersion, stale.UID = "", ""
	env.Create(stale)
	env.Count.Await("complete", testenv.HasCondition("Complete"))
	env.Count.Edit("{restartNonce: 1}")
	h.Expect(t, "source", env.Count.AwaitRunning(2).Lifecycle.Restore.From, v1beta1.FromPath)
	env.ExpectStarts("first empty, first", 0)
}

func TestFailedJobThatBeganEmptyRestartsFromItsCheckpoint(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication(testenv.SpecOperatorOption("job.restart.failed", "true"), testenv.SpecSecretOption)
	env.JobManager().Checkpoint()
	env.JobManager().End("FAILED", "java.lang.Exception\nCaused by: java.io.IOException: wrong login "+testenv.SecretValue)
	failed := env.Count.AwaitRunning(2).Attempts[0]
	h.Expect(
		t, "the first attempt", failed.Reason+": "+failed.Message,
		"ApplicationFailed: the job has failed: java.io.IOException",
	)
	env.ExpectStarts("first empty, first", 0)
}

func TestAnotherVersionResumesFromThePathOfTheLastState(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication(testenv.SpecKubernetesHA, testenv.SpecLastState)
	env.Count.Edit(testenv.SpecSuspended)
	env.Count.Await("suspended", testenv.InLifecycleState(v1beta1.StateSuspended))
	env.Count.Edit("{flinkVersion: v2_1, " + testenv.SpecRunning + "}")
	h.Expect(t, "source", env.Count.AwaitRunning(2).Lifecycle.Restore.From, v1beta1.FromPath)
	env.ExpectStarts("first empty, first", 0)
}

func TestUpgradesSavepointOutlivesTheTightestRetention(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication(
		testenv.SpecOperatorOption("savepoint.history.max.count", "1"),
		testenv.SpecOperatorOption("savepoint.dispose-on-delete", "true"),
	)
	env.Count.Edit(testenv.SpecSecondJob)
	first := env.Count.AwaitRunning(2).JobStatus.UpgradeSavepointPath

	// A newer one does not displace what the job restores from, and neither does a deletion by hand.
	env.Count.Edit(testenv.SpecOperatorOption("periodic.savepoint.interval", "1 s"))
	env.AwaitThat("periodic savepoints", func() bool { return env.Storage.History().Savepoints >= 5 })
	// They are counted at rest: on a slow machine one is always on its way in, and another on its way out.
	env.Count.Edit(testenv.SpecOperatorOption("periodic.savepoint.interval", "0"))
	env.AwaitThat("all but the newest and the upgrade's to go", func() bool { return len(env.Snapshots()) == 2 })
	at := slices.IndexFunc(env.Snapshots(), func(s v1beta1.FlinkStateSnapshot) bool { return s.Status.Path == first })
	listed := env.FlinkResource("FlinkStateSnapshot", env.Snapshots()[at].Name)
	listed.Remove()
	env.AwaitEvent(listed.Name, "CleanupFailed", first, "the FlinkDeployment count restores from it")
	env.AwaitGone(listed.Object())
	h.Expect(t, "the savepoint is there", env.Storage.Has(first), true)
}

func TestSavepointCountsWhenItsJobFailsToStop(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication("job: {args: [first, " + fakejobmanager.FailsToStop + "]}")
	env.Count.Edit(testenv.SpecSecondJob)
	h.ExpectPhrases(t, env.Count.AwaitRunning(2).JobStatus.SavepointInfo.LastSavepoint.Location, "/savepoint-")
	env.ExpectStarts("first empty, second", 1)
}

func TestSlowSubmissionRunsOneJob(t *testing.T) {
	env := testenv.NewFlink(t)
	// Each answer is lost, and the main method of the first goes on until the second has been sent.
	var runs atomic.Int32
	var slow func()
	env.InterceptJobManagers(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/run") {
			next.ServeHTTP(out, r)
			return
		}
		kept := testenv.ReplayableRequest(r)
		if run := func() { next.ServeHTTP(httptest.NewRecorder(), kept) }; runs.Add(1) == 1 {
			slow = run
		} else {
			slow()
			run()
		}
		panic(http.ErrAbortHandler)
	})
	env.CreateSessionJob("jar").AwaitRunning(1)
	h.Expect(t, "requests", runs.Load(), 2)
	env.ExpectStarts("first empty", 0)
}

func TestRollbackInSavepointModeReturnsToTheSavepoint(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication(testenv.SpecKubernetesHA, testenv.SpecOperatorOption("deployment.rollback.enabled", "true"))
	env.Count.Edit("job: {args: [second, " + fakejobmanager.Throws + "]}")
	back := env.Count.AwaitRunning(3)
	h.Expect(t, "states", string(back.LifecycleState+" "+back.ReconciliationStatus.State), "ROLLED_BACK ROLLED_BACK")
	h.ExpectPhrases(t, back.Error, "IllegalStateException")
	h.ExpectPhrases(t, back.ReconciliationStatus.LastReconciledSpec, fakejobmanager.Throws)
	env.ExpectStarts("first empty, first", 1)

	// Taking the edit back restarts nothing.
	env.Count.Edit("job: {args: [first]}")
	h.Expect(t, "attempts", len(env.Count.Await("stable", testenv.InLifecycleState(v1beta1.StateStable)).Attempts), 3)
}

func TestFinishedJobWithoutACheckpointFileCanBeEdited(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication("job: {args: [first, " + fakejobmanager.InMemory + "]}")
	env.JobManager().End("FINISHED", "")
	env.Count.Await("complete", testenv.HasCondition("Complete"))
	env.Count.Edit(testenv.SpecSuspended)
	env.Count.Await("suspended", testenv.InLifecycleState(v1beta1.StateSuspended))
	env.Count.Edit(testenv.SpecRunning)
	h.ExpectPhrases(
		t, env.Count.AwaitReason("StateUnknown").Error, "not kept in a file", "savepointRedeployNonce", "--empty",
	)
	env.Count.Edit(testenv.SpecStateless)
	h.Expect(t, "source", env.Count.AwaitRunning(2).Lifecycle.Restore.From, v1beta1.FromEmpty)
}

func TestStatelessJobRecoversWithoutHAData(t *testing.T) {
	env := testenv.NewFlink(t)
	id := env.RunApplication(testenv.SpecKubernetesHA, testenv.SpecStateless).JobStatus.JobID
	env.Delete(env.ConfigMap("count-" + id + "-config-map"))
	env.Delete(env.JobManagerDeployment())
	env.Count.AwaitRunning(2)
	env.ExpectStarts("first empty, first empty", 0)
}

func TestCheckpointAgeLimitTakesASavepointOfAJobWithoutCheckpoints(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication(
		testenv.SpecKubernetesHA, "flinkConfiguration: {execution.checkpointing.interval: null}",
		testenv.SpecOperatorOption("job.upgrade.last-state.max.allowed.checkpoint.age", "1 min"),
	)
	env.InterceptJobManagers(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, "/checkpoints") {
			http.Error(out, `{"errors":["Checkpointing has not been enabled."]}`, http.StatusNotFound)
			return
		}
		next.ServeHTTP(out, r)
	})
	env.Operator.ClockOffset.Store(int64(2 * time.Minute))
	env.Count.Edit("job: {args: [second], upgradeMode: last-state}")
	env.Count.AwaitRunning(2)
	env.ExpectStarts("first empty, second", 1)
}

func TestDeletionsEnd(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(env *testenv.FlinkEnv, job *h.Flink){
		"a cluster and its job together": func(env *testenv.FlinkEnv, job *h.Flink) {
			env.Count.Remove()
			h.ExpectPhrases(env.T, env.Count.AwaitReason("SessionInUse").Lifecycle.Message, "guest")
			job.Remove()
		},
		"a cluster whose job stays, once its key allows that": func(env *testenv.FlinkEnv, job *h.Flink) {
			env.Operator.ClockOffset.Store(int64(24 * time.Hour))
			env.Count.Remove()
			env.AwaitEvent("count", "CleanupFailed", "guest")
			env.AwaitPolls()
			h.Expect(env.T, "the job runs", job.StatusMatches(h.RunsAttempt(1)), true)
			env.Count.Edit(testenv.SpecOperatorOption("session.deletion.block-on-session-jobs", "false"))
			env.Count.AwaitGone()
			job.Remove()
		},
		"a job that has just failed": func(env *testenv.FlinkEnv, job *h.Flink) {
			env.JobManager().End("FAILED", "")
			job.Remove()
			env.Count.Remove()
		},
		"a job whose cluster never answers": func(env *testenv.FlinkEnv, job *h.Flink) {
			env.InterceptJobManagers(func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) })
			job.Remove()
			job.AwaitReason("Clearing")
			env.Operator.ClockOffset.Store(int64(time.Hour))
			h.ExpectPhrases(env.T, job.Await("stalled", testenv.HasCondition("Stalled")).Error, "does not answer")
			env.Count.Edit(testenv.SpecOperatorOption("session.deletion.block-on-unmanaged-jobs", "false"))
			env.Count.Remove()
		},
		"the namespace": func(env *testenv.FlinkEnv, _ *h.Flink) {
			env.Delete(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: env.Namespace}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.NewFlink(t)
			job := env.CreateSessionJob("jar")
			job.AwaitRunning(1)
			remove(env, job)
			job.AwaitGone()
			env.Count.AwaitGone()
		})
	}
}

func TestRecoveredSessionClusterIsCreatedOnce(t *testing.T) {
	env := testenv.NewFlink(t)
	env.Count.Apply(testenv.SpecCluster, testenv.SpecKubernetesHA).AwaitRunning(1)
	maps := testenv.HAConfigMaps{Namespace: env.Namespace, ClusterName: "count"}
	maps.Submit(fmt.Sprintf("%032x", 1), []string{"guest"})
	before := maps.Read("cluster")
	env.Delete(env.JobManagerDeployment())
	env.Count.AwaitRunning(2)
	env.AwaitPolls()
	h.Expect(t, "its owner", metav1.GetControllerOf(env.JobManagerDeployment()).UID, env.Count.Read().UID)
	h.Expect(t, "Deployments created", env.Operator.CountWrites("POST deployments"), 2)
	h.Expect(t, "its HA data", maps.Read("cluster").UID, before.UID)
}
