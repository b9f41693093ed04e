package upgrade

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	h "stoker.dev/stoker/test/harness"
)

// run is a deployment whose cluster and JobManager are as a test says.
type run struct {
	Input
	t    *testing.T
	spec []string
	// session is set for a session job, and is its cluster.
	session *flink.Plan
}

func read(spec []byte) *flink.Plan {
	if spec == nil {
		return nil
	}
	return flink.ReadDeployment(dialect.DefaultSettings(), &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "count"}}, spec)
}

func (r *run) read(spec []byte) *flink.Plan {
	if r.session == nil || spec == nil {
		return read(spec)
	}
	settings := dialect.DefaultSettings()
	settings.FlinkDefaults = map[string]string{"kubernetes.operator.user.artifacts.allowed-schemes": "http"}
	return flink.ReadSessionJob(settings, &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: r.Name}}, spec, r.session)
}

func (r *run) decide(later time.Duration, edits ...string) Outcome {
	r.spec, r.Now = append(r.spec, edits...), r.Now.Add(later)
	specs := r.Status.ReconciliationStatus
	r.Written = r.read(h.Merge(r.spec...))
	r.Recorded, r.Stable = r.read(flink.RecordedSpec(specs.LastReconciledSpec)), r.read(flink.RecordedSpec(specs.LastStableSpec))
	if r.Answer != nil {
		r.Answer.Asked = r.Now
	}
	outcome := Decide(r.Input)
	r.Status = outcome.Status
	return outcome
}

func (r *run) path(id string) string { return "s3://c/" + r.Status.JobStatus.JobID + "/chk-" + id }

// reports has the JobManager list the job in that state, with that newest checkpoint if it is above 0.
func (r *run) reports(state v1beta1.JobState, checkpoint int64) {
	r.Cluster = Cluster{Exists: true, Processes: []string{"a"}, Process: "a", Address: "here", Lingering: "the JobManager", Leftover: "objects"}
	r.Answer = &Answer{Jobs: []flink.JobSummary{{ID: r.Status.JobStatus.JobID, State: state}}, Checkpoints: &flink.Checkpoints{Enabled: true}, Retained: true}
	if checkpoint > 0 {
		r.Answer.Checkpoints.Newest = &v1beta1.Checkpoint{ID: checkpoint, Path: r.path(string(rune('0' + checkpoint))), Time: metav1.NewTime(r.Now)}
	}
}

const (
	count = `{image: flink, flinkVersion: v2_1, jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}},
  job: {jarURI: "local:///a.jar", upgradeMode: last-state}, flinkConfiguration: {state.checkpoints.dir: "s3://c"}}`
	withHA = "flinkConfiguration: {high-availability.type: kubernetes, high-availability.storageDir: 's3://ha'}"
	edited = "job: {args: [second]}"
)

func running(t *testing.T, patches ...string) *run {
	r := &run{t: t, spec: append([]string{count}, patches...), Input: Input{Name: "count", UID: "uid", Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}}
	r.decide(0)
	r.reports(v1beta1.FlinkRunning, 1)
	r.decide(0)
	r.decide(0)
	r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")
	return r
}

func (r *run) expect(phase v1beta1.Phase, from v1beta1.Source, path string) {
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

func TestJobThatEndsWithFewerCheckpointsThanItHadIsInDoubt(t *testing.T) {
	r := running(t, withHA, "flinkConfiguration: {kubernetes.operator.job.restart.failed: true}")
	r.reports(v1beta1.FlinkFailed, 0)
	r.decide(0)
	r.decide(time.Minute)
	r.Facts = Facts{}
	if outcome := r.decide(time.Hour); outcome.Actions.Create != nil || !strings.Contains(r.Status.Error, r.path("1")) {
		t.Errorf("got %+v and %s", outcome.Actions, r.Status.Error)
	}
}

func TestHADataIsReadOnceItsJobManagerHasGone(t *testing.T) {
	for name, c := range map[string]struct {
		checkpoint int64
		phase      v1beta1.Phase
		from       v1beta1.Source
	}{
		"a newer checkpoint": {3, v1beta1.PhaseLaunching, v1beta1.FromHA},
		"gone":               {0, v1beta1.PhaseStopped, v1beta1.FromUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, withHA)
			id, path := r.Status.JobStatus.JobID, ""
			r.HA = []HAMap{{Name: "job", JobID: id, CheckpointID: 1}, {Name: "cluster"}}
			if actions := r.decide(0, edited).Actions; !actions.Remove || actions.SpentHA != nil {
				t.Fatalf("got %+v", actions)
			}
			if r.Facts = (Facts{}); c.checkpoint > 0 {
				r.HA, path = []HAMap{{Name: "job", JobID: id, CheckpointID: c.checkpoint}}, r.path("3")
			}
			start := r.decide(0).Actions.Create
			if r.expect(c.phase, c.from, path); c.checkpoint > 0 && (start.JobID != id || start.RestorePath != Sentinel) {
				t.Errorf("got %+v", start)
			}
		})
	}
}

func TestJobManagerLostInMidStopLeavesNoHADataToTrust(t *testing.T) {
	r := running(t, withHA, "{job: {upgradeMode: savepoint}, flinkConfiguration: {state.savepoints.dir: 's3://s'}}")
	r.HA = []HAMap{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1}}
	first, again := r.decide(0, edited).Actions.Savepoint, r.decide(time.Second).Actions.Savepoint
	if first.TriggerID != r.Status.JobStatus.SavepointInfo.TriggerID || *again != *first {
		t.Fatalf("asked for %+v and then %+v", first, again)
	}
	r.Cluster, r.Answer = Cluster{}, nil
	if actions := r.decide(0).Actions; actions.SpentHA != nil || !strings.Contains(r.Status.Error, "a newer savepoint may lie in s3://s") {
		t.Errorf("got %+v and %s", actions, r.Status.Error)
	}
}

func TestSavepointIsGivenUpOnlyAfterAMinuteOfSilence(t *testing.T) {
	r := running(t, withHA, "{job: {upgradeMode: savepoint}, flinkConfiguration: {state.savepoints.dir: 's3://s'}}")
	r.HA, r.Answer, r.Silence = []HAMap{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1}}, nil, "timeout"
	r.decide(time.Hour, edited)
	r.decide(59 * time.Second)
	r.expect(v1beta1.PhaseDeployed, v1beta1.FromEmpty, "")
	r.decide(time.Second)
	r.expect(v1beta1.PhaseClearing, v1beta1.FromEmpty, "")
}

func TestInitialPathCanBeCorrectedOnlyUntilItHasWorked(t *testing.T) {
	r := &run{t: t, spec: []string{count, "job: {initialSavepointPath: wrong, state: suspended}"}}
	r.decide(0)
	r.decide(0, "job: {initialSavepointPath: right, state: running}")
	r.expect(v1beta1.PhaseLaunching, v1beta1.FromPath, "right")
	r.reports(v1beta1.FlinkRunning, 0)
	r.decide(0)
	r.decide(0)
	r.reports(v1beta1.FlinkFailed, 0)
	r.decide(0)
	r.decide(time.Minute, "job: {initialSavepointPath: older, args: [second]}")
	r.Facts = Facts{}
	r.decide(0)
	r.expect(v1beta1.PhaseLaunching, v1beta1.FromPath, "right")
}

func (r *run) replaceJobManager(checkpoint int64) {
	r.reports(v1beta1.FlinkRunning, checkpoint)
	r.Cluster.Processes, r.Cluster.Process = []string{"b"}, "b"
}

func TestClusterIsJudgedByTheHAThatItWasStartedWith(t *testing.T) {
	// What is stored differs from what the spec means today, as after a change of the operator's defaults.
	for started, want := range map[v1beta1.HighAvailability]v1beta1.Phase{v1beta1.HANone: v1beta1.PhaseClearing, v1beta1.HAKubernetes: v1beta1.PhaseDeployed} {
		r := running(t, map[bool]string{true: withHA, false: "{}"}[started == v1beta1.HANone])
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
	r := &run{t: t, spec: []string{count}}
	r.decide(0)
	r.Cluster = Cluster{Exists: true, Paused: true}
	r.decide(0)
	r.Facts = Facts{}
	r.decide(time.Hour)
	r.expect(v1beta1.PhaseStopped, v1beta1.FromUnknown, "")
}

func TestSpecThatWouldNotFindTheHADataRestoresByPath(t *testing.T) {
	for _, edit := range []string{
		"flinkConfiguration: {high-availability.type: null}", "flinkConfiguration: {$internal.pipeline.job-id: " + strings.Repeat("a", 32) + "}",
	} {
		r := running(t, withHA)
		r.HA = []HAMap{{Name: "job", JobID: r.Status.JobStatus.JobID, CheckpointID: 1}}
		path, suspended := r.path("1"), *r
		if cancelled := r.decide(0, edit).Actions.Cancel; len(cancelled) != 1 {
			t.Errorf("%s: cancelling %v", edit, cancelled)
		}
		suspended.decide(0, "job: {state: suspended}")
		suspended.Facts = Facts{HA: r.HA}
		suspended.decide(0)
		suspended.decide(0, edit, "job: {state: running}")
		suspended.expect(v1beta1.PhaseClearing, v1beta1.FromPath, path)
	}
}

func TestOlderManifestDoesNotTakeAJobBackToItsFirstPath(t *testing.T) {
	r := &run{t: t, spec: []string{count, "job: {initialSavepointPath: first}"}}
	r.Trace = r.decide(0).Actions.Trace
	r.reports(v1beta1.FlinkRunning, 1)
	r.decide(0)
	trace := r.decide(0, "job: {initialSavepointPath: null}").Actions.Trace
	for path, want := range map[string]v1beta1.Source{"first": v1beta1.FromUnknown, "another": v1beta1.FromPath} {
		restored := &run{t: t, spec: []string{count, "job: {initialSavepointPath: " + path + "}"}, Input: Input{Facts: Facts{Trace: trace}}}
		if got := restored.decide(0).Status.Lifecycle.Restore.From; got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestHAMapIsKnownByItsExactName(t *testing.T) {
	id := strings.Repeat("ab", 16)
	for name, want := range map[string]*HAMap{
		"a-" + id + "-config-map": {JobID: id, CheckpointID: 12}, "a-cluster-config-map": {CheckpointID: 12},
		"a-b-" + id + "-config-map": nil, "a-config-map": nil, "flink-config-a": nil,
	} {
		data := map[string]string{"checkpointID-0000000000000000009": "", "checkpointID-0000000000000000012": "", "counter": "13"}
		got, isOurs := ReadHAMap("a", &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data})
		if got.Name = ""; isOurs != (want != nil) || isOurs && got != *want {
			t.Errorf("%s: got %+v and %t", name, got, isOurs)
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
		r, text := &run{t: t}, h.Must(os.ReadFile(file))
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
		r.Input = Input{Name: stored.Name, Generation: stored.Generation, Status: stored.Status, Now: stored.Status.Lifecycle.Checkpoint.Time.Time}
		r.reports(v1beta1.FlinkRunning, 0)
		process := stored.Status.Lifecycle.Seen.JobManager
		r.Cluster.Process, r.Cluster.Processes = process, []string{process}
		r.Answer.Checkpoints.Newest, r.Answer.Scaling = stored.Status.Lifecycle.Checkpoint, &Scaling{}
		r.Answer.Jobs[0].Name, r.Answer.Jobs[0].Started = stored.Status.JobStatus.JobName, h.Must(strconv.ParseInt(stored.Status.JobStatus.StartTime, 10, 64))
		outcome := r.decide(time.Second)
		outcome.Status.ReconciliationStatus, outcome.Status.ClusterInfo = stored.Status.ReconciliationStatus, stored.Status.ClusterInfo
		if !outcome.Calm || !equality.Semantic.DeepEqual(outcome.Status, stored.Status) {
			t.Errorf("%s: got %+v\n%s", file, outcome.Actions, cmp.Diff(stored.Status, outcome.Status))
		}
	}
}
