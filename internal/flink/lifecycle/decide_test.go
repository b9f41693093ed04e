package lifecycle

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/clusterstate"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/hadata"
	"stoker.dev/stoker/internal/flink/jobstatus"
	"stoker.dev/stoker/internal/flink/poll"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/flink/scaling"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

// testJob is a deployment whose cluster and JobManager are as a test says.
type testJob struct {
	Input
	LiveFacts
	t    *testing.T
	spec []string
	// session is set for a session job, and is its cluster.
	session *flinkplan.Plan
	events  []kinds.Event
}

func read(spec []byte) *flinkplan.Plan {
	if spec == nil {
		return nil
	}
	return flinkplan.ReadDeployment(
		kinds.DefaultSettings(),
		&kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "count"}},
		spec,
	)
}

func (r *testJob) read(spec []byte) *flinkplan.Plan {
	if r.session == nil || spec == nil {
		return read(spec)
	}
	settings := kinds.DefaultSettings()
	settings.FlinkDefaults = map[string]string{
		"kubernetes.operator.user.artifacts.allowed-schemes":           "http",
		"kubernetes.operator.user.artifacts.disallow-restricted-hosts": "false",
	}
	return flinkplan.ReadSessionJob(settings,
		&kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: r.Name}}, spec, r.session)
}

// prepareInput advances the clock, applies the edits, and reads the specs as a reconciler would.
func (r *testJob) prepareInput(later time.Duration, edits ...string) {
	r.spec, r.Now = append(r.spec, edits...), r.Now.Add(later)
	if len(edits) > 0 {
		r.Generation++
	}
	specs := r.Status.ReconciliationStatus
	r.Desired = r.read(h.Merge(r.spec...))
	r.LastReconciled, r.LastStable = r.read(
		flinkplan.DecodeRecordedSpec(specs.LastReconciledSpec),
	), r.read(
		flinkplan.DecodeRecordedSpec(specs.LastStableSpec),
	)
	if r.JobManager != nil {
		r.JobManager.StartTime = r.Now
	}
}

// decide makes a decision after that time and those edits, and stores its status.
func (r *testJob) decide(later time.Duration, edits ...string) Outcome {
	r.prepareInput(later, edits...)
	outcome := Decide(r.Input, r.LiveFacts)
	r.Status = ApplyResult(
		Input{Desired: r.Desired, Status: outcome.Status},
		ActionResult{ReplayBlocked: outcome.Actions.BlockReplay},
	).Status
	r.events = append(r.events, outcome.Events...)
	return outcome
}

// removeCluster leaves nothing to observe but the given HA data.
func (r *testJob) removeCluster(haData []hadata.Entry) {
	r.Facts = Facts{}
	r.LiveFacts = LiveFacts{HAData: haData}
}

func (a Actions) removesCluster() bool { return a.Teardown != NoTeardown }

func (r *testJob) directory() string { return "s3://c/" + r.Status.JobStatus.JobID }

func (r *testJob) path(id string) string { return r.directory() + "/chk-" + id }

// reports has the JobManager list the job in that state, with that newest checkpoint if it is above 0.
func (r *testJob) reports(state v1beta1.JobState, checkpoint int64) {
	r.Cluster = clusterstate.Cluster{
		Exists:              true,
		Processes:           []string{"a"},
		Process:             "a",
		Address:             "here",
		RemainingJobManager: "the JobManager",
		RemainingObjects:    "objects",
	}
	r.JobManager = &poll.Result{
		Jobs:               []restapi.JobSummary{{ID: r.Status.JobStatus.JobID, State: state}},
		Checkpoints:        &restapi.CheckpointStatistics{Enabled: true},
		RetainsCheckpoints: true,
	}
	if checkpoint > 0 {
		r.JobManager.Checkpoints.Newest = &v1beta1.Checkpoint{
			ID:   checkpoint,
			Path: r.path(string(rune('0' + checkpoint))),
			Time: metav1.NewTime(r.Now),
		}
	}
}

const (
	count = `{image: flink, flinkVersion: v2_1,
  jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}},
  job: {jarURI: "local:///a.jar", upgradeMode: last-state},
  flinkConfiguration: {state.checkpoints.dir: "s3://c", high-availability.type: none}}`
	withHA = "flinkConfiguration: {high-availability.type: kubernetes, high-availability.storageDir: 's3://ha'}"
	edited = "job: {args: [second]}"
)

func running(t *testing.T, patches ...string) *testJob {
	r := &testJob{
		t:     t,
		spec:  append([]string{count}, patches...),
		Input: Input{Name: "count", UID: "uid", Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)},
	}
	r.decide(0)
	r.reports(v1beta1.FlinkRunning, 1)
	r.decide(0)
	r.decide(0)
	r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")
	return r
}

func (r *testJob) expect(phase v1beta1.Phase, from v1beta1.RestoreSource, path string) {
	r.t.Helper()
	if got := r.Status.Lifecycle; got.Phase != phase || got.Restore.From != from || got.Restore.Path != path {
		r.t.Fatalf("got %s from %+v (%s), want %s from %s %s", got.Phase, got.Restore, got.Message, phase, from, path)
	}
}

func TestLastCheckpointIsNotTakenFromTheJobManagersCache(t *testing.T) {
	r := running(t)
	if cancelled := r.decide(0, edited).Actions.Cancel; len(cancelled) != 1 {
		t.Fatalf("cancelling %v", cancelled)
	}
	r.reports(v1beta1.FlinkCanceled, 1)
	r.decide(0)
	r.decide(2 * time.Second)
	r.expect(v1beta1.PhaseStopping, v1beta1.FromEmpty, "")
	r.reports(v1beta1.FlinkCanceled, 2)
	r.decide(2 * time.Second)
	r.expect(v1beta1.PhaseClearing, v1beta1.FromPath, r.path("2"))
}

func TestJobThatEndsWithFewerCheckpointsThanItHadHasUnknownState(t *testing.T) {
	r := running(t, withHA, "flinkConfiguration: {kubernetes.operator.job.restart.failed: true}")
	r.reports(v1beta1.FlinkFailed, 0)
	r.decide(0)
	r.decide(time.Minute)
	r.removeCluster(nil)
	if outcome := r.decide(time.Hour); outcome.Actions.Create != nil || !strings.Contains(r.Status.Error, r.directory()) {
		t.Errorf("got %+v and %s", outcome.Actions, r.Status.Error)
	}
}

func TestHADataIsReadOnceItsJobManagerHasGone(t *testing.T) {
	for name, c := range map[string]struct {
		checkpoint int64
		phase      v1beta1.Phase
		from       v1beta1.RestoreSource
	}{
		"a newer checkpoint": {3, v1beta1.PhaseLaunching, v1beta1.FromHA},
		"gone":               {0, v1beta1.PhaseStopped, v1beta1.FromUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, withHA)
			id, path := r.Status.JobStatus.JobID, ""
			r.HAData = []hadata.Entry{{Name: "job", JobID: id, CheckpointID: 1}, {Name: "cluster"}}
			if actions := r.decide(0, edited).Actions; !actions.removesCluster() || actions.DeleteHAData != nil {
				t.Fatalf("got %+v", actions)
			}
			r.removeCluster(nil)
			if c.checkpoint > 0 {
				r.HAData, path = []hadata.Entry{{Name: "job", JobID: id, CheckpointID: c.checkpoint}}, r.path("3")
			}
			start := r.decide(0).Actions.Create
			r.expect(c.phase, c.from, path)
			if c.checkpoint > 0 && (start.JobID != id || start.RestorePath != restorepoint.LastStatePath) {
				t.Errorf("got %+v", start)
			}
		})
	}
}

func TestJobManagerLostInMidStopLeavesNoHADataToTrust(t *testing.T) {
	r := running(t, withHA, "{job: {upgradeMode: savepoint}, flinkConfiguration: {state.savepoints.dir: 's3://s'}}")
	r.HAData = []hadata.Entry{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1}}
	first, again := r.decide(0, edited).Actions.StopWithSavepoint, r.decide(time.Second).Actions.StopWithSavepoint
	if first.TriggerID != r.Status.JobStatus.SavepointInfo.TriggerID || *again != *first {
		t.Fatalf("asked for %+v and then %+v", first, again)
	}
	r.Cluster, r.JobManager = clusterstate.Cluster{}, nil
	if actions := r.decide(0).Actions; actions.DeleteHAData != nil ||
		!strings.Contains(r.Status.Error, "a savepoint at s3://s/savepoint-"+r.Status.JobStatus.JobID[:6]+"-*") {
		t.Errorf("got %+v and %s", actions, r.Status.Error)
	}
}

func TestSavepointIsGivenUpOnlyAfterAMinuteWithoutResponse(t *testing.T) {
	r := running(t, withHA, "{job: {upgradeMode: savepoint}, flinkConfiguration: {state.savepoints.dir: 's3://s'}}")
	r.HAData, r.JobManager, r.RESTError = []hadata.Entry{
		{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1},
	}, nil, "timeout"
	r.decide(time.Hour, edited)
	r.decide(59 * time.Second)
	r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")
	r.decide(time.Second)
	r.expect(v1beta1.PhaseClearing, v1beta1.FromEmpty, "")
}

func TestInitialPathCanBeCorrectedOnlyUntilItHasWorked(t *testing.T) {
	r := &testJob{t: t, spec: []string{count, "job: {initialSavepointPath: wrong, state: suspended}"}}
	r.decide(0)
	r.decide(0, "job: {initialSavepointPath: right, state: running}")
	r.expect(v1beta1.PhaseLaunching, v1beta1.FromPath, "right")
	r.reports(v1beta1.FlinkRunning, 0)
	r.decide(0)
	r.decide(0)
	r.reports(v1beta1.FlinkFailed, 0)
	r.decide(0)
	r.decide(time.Minute, "job: {initialSavepointPath: older, args: [second]}")
	r.removeCluster(nil)
	r.decide(0)
	r.expect(v1beta1.PhaseLaunching, v1beta1.FromPath, "right")
}

func (r *testJob) replaceJobManager(checkpoint int64) {
	r.reports(v1beta1.FlinkRunning, checkpoint)
	r.Cluster.Processes, r.Cluster.Process = []string{"b"}, "b"
}

func TestClusterIsJudgedByTheHAThatItWasStartedWith(t *testing.T) {
	// What is stored differs from what the spec means today, as after a change of the operator's defaults.
	for started, want := range map[v1beta1.HighAvailability]v1beta1.Phase{
		v1beta1.HANone:       v1beta1.PhaseClearing,
		v1beta1.HAKubernetes: v1beta1.PhaseDeployed,
	} {
		spec := "{}"
		if started == v1beta1.HANone {
			spec = withHA
		}
		r := running(t, spec)
		r.Status.Lifecycle.HighAvailability = started
		r.replaceJobManager(1)
		if got := r.decide(0).Status.Lifecycle.Phase; got != want {
			t.Errorf("started with %q: got %s, want %s", started, got, want)
		}
	}
}

func TestJobThatLostAJobManagerWhileStatelessCanBecomeStateful(t *testing.T) {
	r := running(t, "job: {upgradeMode: stateless}")
	r.replaceJobManager(0)
	r.decide(0)
	r.decide(time.Hour, "job: {upgradeMode: last-state}")
	r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")
}

func TestDeploymentThatVanishedUnseenMayHaveRun(t *testing.T) {
	r := &testJob{t: t, spec: []string{count}}
	r.decide(0)
	r.Cluster = clusterstate.Cluster{Exists: true, Paused: true}
	r.decide(0)
	r.removeCluster(nil)
	r.decide(time.Hour)
	r.expect(v1beta1.PhaseStopped, v1beta1.FromUnknown, "")
}

func TestSpecThatWouldNotFindTheHADataRestoresByPath(t *testing.T) {
	for _, edit := range []string{
		"flinkConfiguration: {high-availability.type: none}",
		"flinkConfiguration: {$internal.pipeline.job-id: " + strings.Repeat("a", 32) + "}",
	} {
		r := running(t, withHA)
		r.HAData = []hadata.Entry{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1}}
		path, suspended := r.path("1"), *r
		if cancelled := r.decide(0, edit).Actions.Cancel; len(cancelled) != 1 {
			t.Errorf("%s: cancelling %v", edit, cancelled)
		}
		suspended.decide(0, "job: {state: suspended}")
		suspended.removeCluster(r.HAData)
		suspended.decide(0)
		suspended.decide(0, edit, "job: {state: running}")
		suspended.expect(v1beta1.PhaseClearing, v1beta1.FromPath, path)
	}
}

func TestOlderManifestDoesNotTakeAJobBackToItsFirstPath(t *testing.T) {
	r := &testJob{t: t, spec: []string{count, "job: {initialSavepointPath: first}"}}
	r.StateRecord = r.decide(0).Actions.StateRecord
	r.reports(v1beta1.FlinkRunning, 1)
	r.decide(0)
	r.decide(0, "job: {initialSavepointPath: null}")
	for path, want := range map[string]v1beta1.RestoreSource{"first": v1beta1.FromUnknown, "another": v1beta1.FromPath} {
		restored := &testJob{
			t:     t,
			spec:  []string{count, "job: {initialSavepointPath: " + path + "}"},
			Input: Input{Facts: Facts{StateRecord: r.StateRecord}},
		}
		if got := restored.decide(0).Status.Lifecycle.Restore.From; got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

// Each file is a running job as a release stored it. They are never edited.
func TestJobThatAnEarlierReleaseStoredIsLeftRunning(t *testing.T) {
	files := h.Must(filepath.Glob("testdata/stored/*.yaml"))
	if len(files) == 0 {
		t.Fatal("there is no stored job")
	}
	for _, file := range files {
		var stored v1beta1.FlinkDeployment
		r, text := &testJob{t: t}, h.Must(os.ReadFile(file))
		if strings.Contains(string(text), "\nkind: FlinkSessionJob\n") {
			var job v1beta1.FlinkSessionJob
			h.Check(t, yaml.UnmarshalStrict(text, &job))
			stored.ObjectMeta, stored.Status.Status = job.ObjectMeta, job.Status
			r.spec = []string{string(h.Must(json.Marshal(job.Spec)))}
			r.session = read(h.Merge(count, "{job: null, flinkConfiguration: {state.savepoints.dir: 's3://savepoints'}}"))
		} else {
			h.Check(t, yaml.UnmarshalStrict(text, &stored))
			r.spec = []string{string(h.Must(json.Marshal(stored.Spec)))}
		}
		r.Input = Input{
			Name:       stored.Name,
			Generation: stored.Generation,
			Status:     stored.Status,
			Now:        stored.Status.Lifecycle.Checkpoint.Time.Time,
		}
		r.reports(v1beta1.FlinkRunning, 0)
		process := stored.Status.Lifecycle.Seen.JobManagerProcess
		r.Cluster.Process, r.Cluster.Processes = process, []string{process}
		r.JobManager.Checkpoints.Newest, r.JobManager.Scaling = stored.Status.Lifecycle.Checkpoint, &scaling.Observation{}
		r.JobManager.Jobs[0].Name, r.JobManager.Jobs[0].StartTimeMillis = stored.Status.JobStatus.JobName, h.Must(
			strconv.ParseInt(stored.Status.JobStatus.StartTime, 10, 64),
		)
		r.Cluster.Session.HA = v1beta1.HAKubernetes
		// A job without HA gets its replay blocked, and a condition that says what a drain will do.
		if first := r.decide(0).Actions; first.removesCluster() || first.Create != nil || first.Cancel != nil ||
			first.StopWithSavepoint != nil {
			t.Errorf("%s: got %+v", file, first)
		}
		outcome := r.decide(time.Second)
		outcome.Status.ReconciliationStatus = stored.Status.ReconciliationStatus
		outcome.Status.ClusterInfo = stored.Status.ClusterInfo
		outcome.Status.Lifecycle.Seen.ReplayBlocked = false
		meta.RemoveStatusCondition(&outcome.Status.Conditions, jobstatus.ConditionHighAvailabilityOff)
		if !outcome.IsRoutine || !equality.Semantic.DeepEqual(outcome.Status, stored.Status) {
			t.Errorf("%s: got %+v\n%s", file, outcome.Actions, gocmp.Diff(stored.Status, outcome.Status))
		}
	}
}
