package lifecycle

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/clusterstate"
	"stoker.dev/stoker/internal/flink/hadata"
	"stoker.dev/stoker/internal/flink/health"
	"stoker.dev/stoker/internal/flink/jobstatus"
	"stoker.dev/stoker/internal/flink/poll"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/flink/staterecord"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
)

const (
	defaultHA      = "flinkConfiguration: {high-availability.type: null}"
	savepointMode  = "{job: {upgradeMode: savepoint}, flinkConfiguration: {state.savepoints.dir: 's3://s'}}"
	sessionCluster = "{job: null, flinkConfiguration: {state.savepoints.dir: 's3://s'}}"
	sessionJob     = "{deploymentName: pool, job: {jarURI: 'http://jars.example.com/a.jar', upgradeMode: savepoint}}"
	year           = 365 * 24 * time.Hour
)

var today = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func operatorKey(key, value string) string {
	return fmt.Sprintf("flinkConfiguration: {kubernetes.operator.%s: %q}", key, value)
}

func (r *testJob) phase() v1beta1.Phase { return r.Status.Lifecycle.Phase }

func (r *testJob) warnings(reason string) (messages []string) {
	for _, event := range r.events {
		if event.Warning && event.Reason == reason {
			messages = append(messages, event.Message)
		}
	}
	return messages
}

func (r *testJob) expectStalled(phrases ...string) {
	r.t.Helper()
	if !meta.IsStatusConditionTrue(r.Status.Conditions, commonv1.ConditionStalled) || r.Status.Error == "" {
		r.t.Fatalf("not stalled with an error: %+v", r.Status.Lifecycle)
	}
	// This is what Argo CD's built-in health check calls Degraded.
	if state, manager := r.Status.ReconciliationStatus.State, r.Status.JobManagerDeploymentStatus; r.session == nil &&
		(state == "DEPLOYED" || manager != "ERROR") {
		r.t.Errorf("Argo CD reads %s and %s", state, manager)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.Status.Error, phrase) {
			r.t.Errorf("%s lacks %q", r.Status.Error, phrase)
		}
	}
}

func runningSessionJob(t *testing.T, patches ...string) *testJob {
	r := &testJob{
		t: t, spec: append([]string{sessionJob}, patches...), session: read(h.Merge(count, sessionCluster)),
		Input: Input{Name: "guest", UID: "uid", Now: today},
	}
	r.decide(0)
	r.reports(v1beta1.FlinkRunning, 1)
	r.decide(0)
	r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")
	return r
}

func runningSessionCluster(t *testing.T, patches ...string) *testJob {
	r := running(t, append([]string{sessionCluster}, patches...)...)
	r.JobManager.Jobs = nil
	return r
}

// crashes has the JobManager's container exit for that many times in all, after it has opened its REST port.
func (r *testJob) crashes(exits int32, after time.Duration) {
	r.JobManager, r.Cluster = nil, clusterstate.Cluster{
		Exists:              true,
		HasStarted:          true,
		HasCrashed:          true,
		Exits:               exits,
		LastRun:             after,
		RemainingJobManager: "the JobManager",
		RemainingObjects:    "objects",
		Problem:             diagnose.Problem{Reason: reasons.JobManagerLost, Message: "the JobManager exited with 1"},
	}
}

// startsFrom lets the old cluster go, and returns the restore path of the next start.
func (r *testJob) startsFrom() string {
	r.t.Helper()
	r.removeCluster(nil)
	start := r.decide(time.Hour).Actions.Create
	if start == nil {
		r.t.Fatalf("nothing starts: %+v", r.Status.Lifecycle)
	}
	return start.RestorePath
}

func TestPathThatApacheRecordedAlwaysWins(t *testing.T) {
	const path = "s3://c/0123456789abcdef0123456789abcdef/chk-9000"
	for _, state := range []string{"FAILED", "CANCELED", "FINISHED"} {
		for _, mode := range []string{"savepoint", "last-state"} {
			for _, kind := range []string{"application", "application whose JobManager has forgotten it", "session job"} {
				t.Run(strings.Join([]string{state, mode, kind}, " "), func(t *testing.T) {
					r := &testJob{
						t:     t,
						spec:  []string{count, savepointMode, "job: {upgradeMode: " + mode + "}"},
						Input: Input{Name: "count", Generation: 1, Now: today},
					}
					if kind != "application" {
						r.Cluster, r.JobManager = clusterstate.Cluster{
							Exists:    true,
							Process:   "a",
							Processes: []string{"a"},
						}, &poll.Result{}
					}
					if kind == "session job" {
						r.spec, r.session = []string{sessionJob, "job: {upgradeMode: " + mode + "}"}, read(h.Merge(count, sessionCluster))
					}
					r.Status = h.ParseFlinkStatus(h.ApacheStatus(h.ApacheFirstRecord(r.spec...), path[7:39],
						fmt.Sprintf("jobStatus: {state: %s, upgradeSavepointPath: %q}", state, path)))
					for _, edit := range []string{"{}", "{}", edited, "{}"} {
						if r.decide(time.Minute, edit); r.Status.JobStatus.UpgradeSavepointPath != path {
							t.Fatalf("the path became %q: %+v", r.Status.JobStatus.UpgradeSavepointPath, r.Status.Lifecycle)
						}
					}
					if got := r.Status.Lifecycle.Restore; len(r.Status.Attempts) < 2 || got.From != v1beta1.FromPath ||
						got.Path != path {
						t.Errorf("after %d attempts: %+v", len(r.Status.Attempts), got)
					}
				})
			}
		}
	}
}

func TestTakenOverJobThatEndedWithoutAPathStartsEmptyOnlyIfItNeverRan(t *testing.T) {
	for patch, want := range map[string]v1beta1.RestoreSource{
		"{}": v1beta1.FromUnknown,
		"reconciliationStatus: {lastStableSpec: null}": v1beta1.FromEmpty,
	} {
		r := &testJob{t: t, spec: []string{count}, Input: Input{Name: "count", Generation: 1, Now: today}}
		r.Status = h.ParseFlinkStatus(
			h.ApacheStatus(h.ApacheFirstRecord(count), strings.Repeat("a", 32), "jobStatus: {state: FAILED}", patch),
		)
		r.decide(0)
		if got := r.decide(0, edited).Status.Lifecycle.Restore.From; got != want {
			t.Errorf("%s: got %s, want %s", patch, got, want)
		}
	}
}

func TestDefaultHAAppliesAtTheNextStartIfTheServiceAccountMayUseIt(t *testing.T) {
	r := &testJob{t: t, spec: []string{count, defaultHA, "serviceAccount: flink"}, Input: Input{Name: "count", Now: today}}
	r.DefaultHADenials = map[string]string{
		r.read(h.Merge(r.spec...)).Fingerprint: "the ServiceAccount flink may not watch ConfigMaps",
	}
	if start := r.decide(0).Actions.Create; *start.DefaultHA {
		t.Error("it starts with HA that its ServiceAccount may not use")
	}
	r.reports(v1beta1.FlinkRunning, 1)
	r.DefaultHADenials = nil
	r.decide(0)
	r.decide(0)
	if outcome := r.decide(time.Hour); !outcome.IsRoutine {
		t.Errorf("the permissions restart the job: %+v", outcome.Actions)
	}
	risk := meta.FindStatusCondition(r.Status.Conditions, jobstatus.ConditionHighAvailabilityOff)
	if risk == nil || !strings.Contains(risk.Message, "may not watch") || !strings.Contains(risk.Message, "node drain") {
		t.Errorf("got %+v", risk)
	}
	r.decide(0, "restartNonce: 1")
	r.reports(v1beta1.FlinkCanceled, 2)
	r.decide(0)
	r.decide(time.Minute)
	r.startsFrom()
	if r.Status.Lifecycle.HighAvailability != v1beta1.HAKubernetes ||
		meta.FindStatusCondition(r.Status.Conditions, jobstatus.ConditionHighAvailabilityOff) != nil {
		t.Errorf("got %+v", r.Status)
	}
}

func TestReplayIsBlockedWhereAReplacementWouldRepeatOutput(t *testing.T) {
	for name, c := range map[string]struct {
		spec  string
		state v1beta1.JobState
		want  bool
	}{
		"stateful": {"{}", v1beta1.FlinkRunning, true}, "with HA": {withHA, v1beta1.FlinkRunning, false},
		"stateless":              {"job: {upgradeMode: stateless}", v1beta1.FlinkRunning, false},
		"stateless and finished": {"job: {upgradeMode: stateless}", v1beta1.FlinkFinished, true},
	} {
		r := running(t, c.spec)
		r.reports(c.state, 1)
		if r.decide(0); r.Status.Lifecycle.Seen.ReplayBlocked != c.want {
			t.Errorf("%s: got %+v", name, r.Status.Lifecycle.Seen)
		}
	}
	// Its replacement cannot start the job, so a job that has become stateless needs a new attempt.
	r := running(t)
	r.decide(0, "job: {upgradeMode: stateless}")
	r.replaceJobManager(0)
	r.decide(0)
	if from := r.startsFrom(); from != "" {
		t.Errorf("it starts from %s", from)
	}
}

func TestJobManagerThatCameAndWentWhileStokerWasDownStopsTheJob(t *testing.T) {
	r := &testJob{t: t, spec: []string{count}, Input: Input{Name: "count", Now: today}}
	r.decide(0)
	r.Cluster = clusterstate.Cluster{Exists: true, Paused: true}
	r.decide(0)
	r.reports(v1beta1.FlinkRunning, 1)
	r.Cluster.HasReplacedPod = true
	r.decide(time.Hour)
	r.removeCluster(nil)
	r.decide(0)
	r.expectStalled("may have repeated output")
}

func TestLostJobNamesItsDirectoryAndNoCheckpoint(t *testing.T) {
	r := running(t, "job: {initialSavepointPath: null}")
	r.replaceJobManager(0)
	record := r.decide(0).Actions.StateRecord
	r.removeCluster(nil)
	r.decide(0)
	r.expectStalled(
		"highest chk-N that has a _metadata file in "+r.directory()+"/.",
		"repeats output",
		"stoker restore count",
	)
	if told := r.Status.Error + fmt.Sprint(
		r.events,
		record,
	); strings.Contains(told, "chk-1") ||
		record.State.CheckpointDirectory != r.directory() {
		t.Errorf("got %s", told)
	}
}

func TestCheckpointAfterASavepointIsNamedAtDeletion(t *testing.T) {
	r := running(t, withHA)
	r.JobManager.Checkpoints.Newest = &v1beta1.Checkpoint{
		ID:   4,
		Path: "s3://s/savepoint-" + r.Status.JobStatus.JobID[:6] + "-ab",
	}
	r.JobManager.RetainsCheckpoints, r.Deleted = false, r.Now
	r.HAData = []hadata.Entry{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 5}}
	r.decide(0)
	r.removeCluster(r.HAData)
	r.decide(0)
	r.removeCluster(nil)
	if report := r.decide(0).Actions.FinalReport; !strings.Contains(report, "newest state is at "+r.path("5")) {
		t.Errorf("got %q", report)
	}
}

func TestOneAnswerWithoutTheJobChangesNothing(t *testing.T) {
	for name, start := range map[string]func(*testing.T) *testJob{
		"stateful session job":  func(t *testing.T) *testJob { return runningSessionJob(t) },
		"stateless session job": func(t *testing.T) *testJob { return runningSessionJob(t, "job: {upgradeMode: stateless}") },
		"application being edited": func(t *testing.T) *testJob {
			r := running(t)
			r.spec = append(r.spec, edited)
			return r
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.JobManager.Jobs = nil
			r.decide(time.Hour)
			r.decide(time.Second)
			r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")
			if r.decide(10 * time.Second); r.Status.Attempts[0].Outcome == "" {
				t.Errorf("a confirmed absence is ignored: %+v", r.Status.Lifecycle)
			}
		})
	}
}

func TestSessionJobThatReappearsIsTakenBack(t *testing.T) {
	r := runningSessionJob(t)
	r.JobManager.Jobs = nil
	r.decide(0)
	r.decide(time.Minute)
	r.expectStalled(reasons.StateUnknown)
	r.reports(v1beta1.FlinkRunning, 2)
	if outcome := r.decide(time.Minute); outcome.Actions.Cancel != nil || !h.RunsAttempt(1)(&r.Status) ||
		r.Status.Error != "" {
		t.Errorf("got %+v and %+v", outcome.Actions, r.Status.Lifecycle)
	}
}

func TestSessionClusterWithJobsIsNeverDeletedByATimer(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*testJob)
		key     string
	}{
		"a FlinkSessionJob": {func(r *testJob) { r.SessionJobs = []SessionJob{{Name: "guest"}} }, "block-on-session-jobs"},
		"an unmanaged job": {
			func(r *testJob) { r.JobManager.Jobs = []restapi.JobSummary{{ID: "x", State: v1beta1.FlinkRunning}} },
			"block-on-unmanaged-jobs",
		},
		"no answer": {func(r *testJob) { r.JobManager = nil }, "block-on-unmanaged-jobs"},
		"a job in the HA data": {
			func(r *testJob) { r.crashes(3, time.Second); r.HAData = []hadata.Entry{{Name: "job", JobID: "x"}} },
			"block-on-unmanaged-jobs",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := runningSessionCluster(t, withHA)
			c.prepare(r)
			r.Deleted = r.Now
			r.decide(0)
			r.decide(year)
			r.expectStalled(c.key)
			if r.phase() != v1beta1.PhaseDeployed || len(r.warnings(eventCleanupFailed))+len(r.warnings(eventStalled)) != 1 {
				t.Fatalf("got %s and %+v", r.phase(), r.events)
			}
			if actions := r.decide(0, operatorKey("session.deletion."+c.key, "false")).Actions; !actions.removesCluster() {
				t.Errorf("the key does not let the cluster go: %+v", r.Status.Lifecycle)
			}
		})
	}
}

func TestOneEmptyListDoesNotDeleteASessionCluster(t *testing.T) {
	r := runningSessionCluster(t)
	r.Deleted = r.Now
	if r.decide(0).Actions.removesCluster() || !r.decide(10*time.Second).Actions.removesCluster() {
		t.Errorf("got %+v", r.Status.Lifecycle)
	}
}

func TestSessionClusterUpgradeWaitsForItsStatefulJobs(t *testing.T) {
	r := runningSessionCluster(t, withHA)
	r.HAData = []hadata.Entry{{Name: "cluster"}}
	// The job may be about to be submitted until it has seen the flag.
	r.SessionJobs = []SessionJob{{Name: "guest", IsStateful: true}, {Name: "other", MayRun: true}}
	if r.decide(0, "flinkVersion: v2_2").Actions.removesCluster() || !r.Status.Lifecycle.StoppingSessionJobs {
		t.Fatalf("got %+v", r.Status.Lifecycle)
	}
	r.SessionJobs[0].MayRun = true
	r.decide(year)
	r.expectStalled("guest")
	r.SessionJobs[0].MayRun = false
	r.decide(0)
	r.removeCluster(r.HAData)
	if obsolete := r.decide(0).Actions.DeleteHAData; len(obsolete) != 1 {
		t.Errorf("another version of Flink would read the HA data: %+v", r.Status.Lifecycle)
	}
	if r.startsFrom(); r.Status.Lifecycle.StoppingSessionJobs {
		t.Error("the jobs are not let start again")
	}
}

func TestSessionJobStopsWithItsStateForItsCluster(t *testing.T) {
	r := runningSessionJob(t, "job: {jarURI: null, entryClass: A}")
	r.Cluster.Session.IsStoppingJobs = true
	if r.decide(0).Actions.StopWithSavepoint == nil {
		t.Fatalf("got %+v", r.Status.Lifecycle)
	}
	r.reports(v1beta1.FlinkFinished, 1)
	r.Cluster.Session.IsStoppingJobs, r.JobManager.Stop = true, restapi.Operation{
		State: restapi.OperationDone,
		Path:  "s3://s/1",
	}
	if r.decide(0).Actions.Submit != nil || r.AsSessionJob().MayRun {
		t.Fatalf("it is submitted to the old cluster: %+v", r.Status.Lifecycle)
	}
	r.Cluster.Session.IsStoppingJobs, r.JobManager = false, &poll.Result{}
	if run := r.decide(0).Actions.Submit; run == nil || run.SavepointPath != "s3://s/1" {
		t.Errorf("got %+v", run)
	}
}

func TestSessionJobRunsUntilItsNextJarIsUploaded(t *testing.T) {
	for name, restart := range map[string]func(*testJob) Outcome{
		"an edit":          func(r *testJob) Outcome { return r.decide(0, edited) },
		"a stateless edit": func(r *testJob) Outcome { return r.decide(0, edited, "job: {upgradeMode: stateless}") },
		"a redeploy": func(r *testJob) Outcome {
			return r.decide(0, "job: {savepointRedeployNonce: 1, initialSavepointPath: 's3://s/0'}")
		},
		"a cluster's change": func(r *testJob) Outcome { r.Cluster.Session.IsStoppingJobs = true; return r.decide(0) },
	} {
		t.Run(name, func(t *testing.T) {
			r := runningSessionJob(t)
			upload := restart(r).Actions.UploadJar
			r.Status = ApplyResult(
				r.Input,
				ActionResult{Failure: &ActionFailure{Reason: reasons.JarUnavailable, Message: "404", IsDefinite: true}},
			).Status
			again := r.decide(year).Actions
			r.expectStalled(reasons.JarUnavailable, "404")
			if upload == nil || again.UploadJar == nil || again.Cancel != nil || r.phase() != v1beta1.PhaseDeployed {
				t.Fatalf("got %+v in %s", again, r.phase())
			}
			r.Status = ApplyResult(
				r.Input,
				ActionResult{UploadedJar: &v1beta1.UploadedJar{ID: "jar", JobManager: "a", Fingerprint: upload.Fingerprint}},
			).Status
			if stop := r.decide(0).Actions; stop.StopWithSavepoint == nil && stop.Cancel == nil {
				t.Errorf("got %+v", r.Status.Lifecycle)
			}
		})
	}
}

func TestSavepointOnDeletionIsNeverCutShort(t *testing.T) {
	for name, operation := range map[string]restapi.OperationState{
		"slow":    restapi.OperationPending,
		"failing": restapi.OperationFailed,
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, savepointMode, operatorKey("job.savepoint-on-deletion", "true"))
			r.Deleted = r.Now
			r.decide(0)
			r.JobManager.Stop.State = operation
			for range 3 {
				if actions := r.decide(year).Actions; actions.removesCluster() || actions.FinalReport != "" {
					t.Fatalf("got %+v", actions)
				}
			}
			r.expectStalled("savepoint")
		})
	}
}

func TestCrashLoopNeverBlocksItsCorrection(t *testing.T) {
	for _, ha := range []string{"{}", withHA} {
		t.Run("first deployment "+ha, func(t *testing.T) {
			r := &testJob{t: t, spec: []string{count, savepointMode, ha}, Input: Input{Name: "count", Now: today}}
			r.decide(0)
			r.crashes(5, 10*time.Second)
			r.decide(0)
			r.decide(0, edited)
			if from := r.startsFrom(); from != "" {
				t.Errorf("it starts from %s", from)
			}
		})
		afterMissedExits := v1beta1.FromUnknown
		if ha == withHA {
			afterMissedExits = v1beta1.FromPath
		}
		for exits, want := range map[int32]v1beta1.RestoreSource{1: v1beta1.FromPath, 9: afterMissedExits} {
			t.Run(fmt.Sprint("after an upgrade, first seen at exit ", exits, ha), func(t *testing.T) {
				r := running(t, savepointMode, ha)
				r.decide(0, edited)
				r.JobManager.Stop = restapi.Operation{State: restapi.OperationDone, Path: "s3://s/1"}
				r.decide(0)
				r.startsFrom()
				r.crashes(exits, 10*time.Second)
				r.decide(0)
				r.decide(0)
				if !r.decide(0, "job: {args: [third]}").Actions.removesCluster() {
					t.Fatalf("the edit waits: %+v", r.Status.Lifecycle)
				}
				r.removeCluster(nil)
				if got := r.decide(0).Status.Lifecycle.Restore; got.From != want || got.Path != "s3://s/1" {
					t.Errorf("got %+v, want %s", got, want)
				}
			})
		}
	}
	t.Run("a new version, for a job that has run under HA", func(t *testing.T) {
		r := running(t, savepointMode, withHA)
		data, path := []hadata.Entry{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 3}}, r.path("3")
		r.crashes(2, time.Second)
		r.HAData = data
		r.decide(0, "flinkVersion: v2_2")
		r.removeCluster(data)
		r.decide(0)
		if from := r.startsFrom(); from != path {
			t.Errorf("it starts from %s", from)
		}
	})
	t.Run("a session cluster", func(t *testing.T) {
		r := runningSessionCluster(t, withHA)
		r.crashes(2, time.Second)
		r.SessionJobs = []SessionJob{{Name: "guest", IsStateful: true, MayRun: true}}
		if !r.decide(0, "image: fixed").Actions.removesCluster() {
			t.Errorf("the edit waits: %+v", r.Status.Lifecycle)
		}
	})
}

func TestEveryWaitThatDoesNotEndIsStalled(t *testing.T) {
	for name, wait := range map[string]func(*testJob){
		"a JobManager that does not answer": func(r *testJob) { r.JobManager, r.RESTError = nil, "timeout" },
		"tasks without slots":               func(r *testJob) { r.reports(v1beta1.FlinkCreated, 1) },
		"a stop without a JobManager":       func(r *testJob) { r.JobManager, r.spec = nil, append(r.spec, edited) },
		"a cancellation":                    func(r *testJob) { r.spec = append(r.spec, edited) },
		"a pod that does not go": func(r *testJob) {
			r.JobManager = nil
			r.spec = append(r.spec, "job: {upgradeMode: stateless}", edited)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t)
			wait(r)
			r.decide(0)
			if outcome := r.decide(9 * time.Minute); r.Status.Error != "" || outcome.RequeueAfter == 0 {
				t.Fatalf("too early: %s, requeueing after %s", r.Status.Error, outcome.RequeueAfter)
			}
			r.decide(time.Minute)
			r.decide(time.Minute)
			if r.expectStalled("no progress for over 10m0s"); len(r.warnings(eventStalled)) != 1 {
				t.Errorf("got %+v", r.events)
			}
		})
	}
	t.Run("but not a batch job that runs some of its tasks", func(t *testing.T) {
		r := running(t)
		r.reports(v1beta1.FlinkCreated, 0)
		r.JobManager.Jobs[0].HasRunningTasks = true
		r.decide(0)
		if r.decide(year); r.Status.Error != "" {
			t.Error(r.Status.Error)
		}
	})
	t.Run("until it ends", func(t *testing.T) {
		r := running(t)
		r.reports(v1beta1.FlinkCreated, 1)
		r.decide(0)
		r.decide(time.Hour)
		r.reports(v1beta1.FlinkRunning, 1)
		if r.decide(0); r.Status.Error != "" || r.Status.ReconciliationStatus.State != "DEPLOYED" ||
			r.Status.JobManagerDeploymentStatus != "READY" {
			t.Errorf("got %+v", r.Status)
		}
	})
	t.Run("a first spec that cannot work", func(t *testing.T) {
		r := &testJob{t: t, spec: []string{count, "jobManager: {resource: {memory: lots}}"}}
		r.decide(0)
		r.expectStalled("memory")
	})
}

func TestRestartLoopEmitsEachExceptionOnceAndStalls(t *testing.T) {
	r := running(t, "flinkConfiguration: {db.password: hunter2hunter2}")
	for restarts := range int64(12) {
		r.JobManager.Restarts = restarts + 1
		r.JobManager.Exceptions = slices.Insert(r.JobManager.Exceptions, 0, restapi.Exception{
			Timestamp:  r.Now.UnixMilli(),
			Stacktrace: "java.lang.Exception\nCaused by: java.io.IOException: wrong login hunter2hunter2",
		})
		r.decide(0)
		r.decide(time.Minute)
	}
	r.expectStalled(reasons.JobRestarting, "its last exception is: java.io.IOException")
	events := r.warnings(health.EventJobException)
	if len(events) != 12 || strings.Contains(fmt.Sprint(events), "hunter2") {
		t.Errorf("got %q", events)
	}
	if r.decide(health.RestartLoopQuietPeriod); r.Status.Error != "" {
		t.Errorf("the loop is over, and yet: %s", r.Status.Error)
	}
}

func TestNonceThatIsRemovedAndPutBackAsksForNothing(t *testing.T) {
	for nonce, removal := range map[string]string{
		"job: {savepointRedeployNonce: 1}": "job: {savepointRedeployNonce: null}", "restartNonce: 1": "restartNonce: null",
	} {
		r := running(t, nonce)
		r.decide(0, removal)
		r.decide(0, nonce)
		r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")

		// An upgrade in between does not forget the nonce either.
		r.decide(0, removal, "job: {upgradeMode: stateless, args: [second]}")
		r.startsFrom()
		if r.decide(0, nonce); len(r.Status.Attempts) != 2 || r.phase() != v1beta1.PhaseLaunching {
			t.Errorf("%s: got %+v", nonce, r.Status.Attempts)
		}
	}
}

func TestMistypedRestorePathDoesNotEraseWhereTheStateIs(t *testing.T) {
	r := running(t)
	directory := r.directory()
	for nonce, path := range []string{"s3://typo", "s3://another-typo"} {
		record := r.decide(
			0,
			fmt.Sprintf("job: {savepointRedeployNonce: %d, initialSavepointPath: %q}", nonce, path),
		).Actions.StateRecord
		h.Expect(t, "the restore path", r.startsFrom(), path)
		r.crashes(1, time.Second)
		r.decide(0)
		h.Expect(t, "the state before the restore", r.Status.Lifecycle.StateBeforeRestore.CheckpointDirectory, directory)
		h.Expect(t, "the state record", record.State.CheckpointDirectory, directory)
	}

	r.decide(0, "job: {savepointRedeployNonce: 2, initialSavepointPath: 's3://right'}")
	r.startsFrom()
	r.reports(v1beta1.FlinkRunning, 0)
	r.decide(0)
	record := r.decide(0).Actions.StateRecord
	h.Expect(t, "the earlier state is forgotten", r.Status.Lifecycle.StateBeforeRestore == nil, true)
	h.Expect(t, "the state record", record.State.CheckpointDirectory, r.directory())
}

func TestStatelessJobIsCancelledBrieflyBeforeItsClusterGoes(t *testing.T) {
	r := running(t, "job: {upgradeMode: stateless}")
	if actions := r.decide(
		0,
		edited,
	).Actions; len(actions.Cancel) != 1 || actions.removesCluster() ||
		r.Status.JobStatus.State != v1beta1.FlinkCancelling {
		t.Fatalf("got %+v", actions)
	}
	if !r.decide(statelessCancelTimeout).Actions.removesCluster() {
		t.Errorf("got %+v", r.Status.Lifecycle)
	}
}

func TestResourceCreatedAfterADeletion(t *testing.T) {
	const path = "s3://c/0123456789abcdef0123456789abcdef/chk-7"
	state := v1beta1.RestorePoint{From: v1beta1.FromPath, Path: path}
	deliberate, pruned, unseen := staterecord.Record{
		State:    state,
		Reported: true,
	}, staterecord.Record{
		State:         state,
		Reported:      true,
		AskOnRecreate: true,
	},
		staterecord.Record{
			State: state,
		}
	for name, c := range map[string]struct {
		record       staterecord.Record
		gitOps       bool
		spec         string
		asks, warned bool
	}{
		"a deliberate deletion":        {deliberate, false, "{}", false, true},
		"and the key says ask":         {deliberate, false, operatorKey("job.on-recreate", "ask"), true, false},
		"and GitOps brings it back":    {deliberate, true, "{}", true, false},
		"and it names that state":      {deliberate, true, "job: {initialSavepointPath: '" + path + "'}", false, false},
		"a prune":                      {pruned, false, "{}", true, false},
		"and the key says start":       {pruned, true, operatorKey("job.on-recreate", "start"), false, true},
		"and the new job is stateless": {pruned, true, "job: {upgradeMode: stateless}", false, true},
		"an unseen deletion":           {unseen, false, "{}", true, false},
		"a job that never had state": {
			staterecord.Record{State: v1beta1.RestorePoint{From: v1beta1.FromEmpty}}, true, "{}", false, false,
		},
		"a lost status, despite a key": {
			staterecord.Record{UID: "uid", State: state}, false, operatorKey("job.on-recreate", "start"), true, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			record := staterecord.FromAnnotations(c.record.Annotations())
			r := &testJob{
				t:     t,
				spec:  []string{count, c.spec},
				Input: Input{Name: "count", UID: "uid", IsGitOpsManaged: c.gitOps, Now: today, Facts: Facts{StateRecord: record}},
			}
			if started := r.decide(year).Actions.Create != nil; started == c.asks {
				t.Fatalf("started: %t; %+v", started, r.Status.Lifecycle)
			}
			if c.asks {
				r.expectStalled("newest state is at " + path)
			}
			if warned := strings.Contains(
				fmt.Sprint(r.warnings(restorepoint.EventEarlierStateNotRestored)),
				path,
			); warned != c.warned ||
				warned != (r.Status.Lifecycle.EarlierState != nil) {
				t.Errorf("got %+v", r.events)
			}
		})
	}
	if !deliberate.Expires() || pruned.Expires() || unseen.Expires() {
		t.Error("only the record of a deliberate deletion may expire")
	}
}
