package lifecycle

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/snapshot"
)

const savepointFolder = "flinkConfiguration: {state.savepoints.dir: 's3://s'}"

// takeSnapshot plays the controller of snapshots for the one that a decision has asked for.
func (r *testJob) takeSnapshot(outcome Outcome, state v1beta1.SnapshotState) *v1beta1.FlinkStateSnapshot {
	r.t.Helper()
	if len(outcome.Actions.CreateSnapshots) != 1 {
		r.t.Fatalf("got the snapshots %+v, want one", outcome.Actions.CreateSnapshots)
	}
	created := outcome.Actions.CreateSnapshots[0]
	created.CreationTimestamp = metav1.NewTime(r.Now)
	created.Status = v1beta1.FlinkStateSnapshotStatus{State: state, TriggerID: "trigger", Path: "s3://s/" + created.Name}
	r.Snapshots = append(r.Snapshots, snapshot.Summarize(created))
	return created
}

func TestSnapshotNonceThatIsPutBackTakesNoSnapshot(t *testing.T) {
	for _, field := range []string{"savepointTriggerNonce", "checkpointTriggerNonce"} {
		r := running(t, savepointFolder)
		nonce := func(value string) Outcome { return r.decide(time.Second, fmt.Sprintf("job: {%s: %s}", field, value)) }
		r.takeSnapshot(nonce("7"), v1beta1.SnapshotCompleted)
		nonce("null")
		if again := nonce("7").Actions.CreateSnapshots; len(again) > 0 {
			t.Errorf("%s: got %+v", field, again)
		}
		r.takeSnapshot(nonce("8"), v1beta1.SnapshotCompleted)
	}
}

func TestStatusFollowsTheSnapshotOfANonce(t *testing.T) {
	r := running(t, savepointFolder)
	r.takeSnapshot(r.decide(time.Second, "job: {savepointTriggerNonce: 7}"), v1beta1.SnapshotInProgress)
	r.takeSnapshot(r.decide(time.Second, "job: {checkpointTriggerNonce: 8}"), v1beta1.SnapshotInProgress)
	s := newDecision(r.Input, r.LiveFacts)
	s.snapshotScheduler().SyncStatus()
	for _, trigger := range []v1beta1.Trigger{s.job.SavepointInfo.Trigger, s.job.CheckpointInfo.Trigger} {
		if trigger.TriggerID != "trigger" || trigger.TriggerType != v1beta1.TriggerManual {
			t.Errorf("under way: got %+v", trigger)
		}
	}

	r.Status, r.Snapshots[0].State, r.Snapshots[1].State = s.Status, v1beta1.SnapshotCompleted, v1beta1.SnapshotCompleted
	r.decide(time.Second)
	savepoints, checkpoints := r.Status.JobStatus.SavepointInfo, r.Status.JobStatus.CheckpointInfo
	if savepoints.TriggerID+checkpoints.TriggerID != "" || *savepoints.LastSavepoint.TriggerNonce != 7 ||
		*checkpoints.LastCheckpoint.TriggerNonce != 8 {
		t.Errorf("completed: got %+v and %+v", savepoints, checkpoints)
	}
}

func TestSavepointHistoryAndDisposalFollowSnapshotResourceEnabled(t *testing.T) {
	for hasResources, want := range map[bool]string{true: "", false: "expired 0, listed 1, listed 2"} {
		r := running(
			t,
			savepointFolder,
			fmt.Sprintf(
				"flinkConfiguration: {kubernetes.operator: {snapshot.resource.enabled: %t, savepoint.history.max.count: 2}}",
				hasResources,
			),
		)
		for nonce := range 3 {
			created := r.takeSnapshot(
				r.decide(time.Minute, fmt.Sprintf("job: {savepointTriggerNonce: %d}", nonce)),
				v1beta1.SnapshotCompleted,
			)
			if *created.Spec.Savepoint.DisposeOnDelete == hasResources {
				t.Errorf("enabled is %t: got %+v", hasResources, created.Spec.Savepoint)
			}
		}
		r.Snapshots = append(
			r.Snapshots,
			snapshot.Summary{Name: "mine", Trigger: v1beta1.TriggerManual, State: v1beta1.SnapshotCompleted, Path: "s3://mine"},
		)
		var got []string
		for _, expired := range r.decide(time.Minute).Actions.DeleteSnapshots {
			got = append(got, fmt.Sprint("expired ", *expired.Nonce))
		}
		for _, entry := range r.Status.JobStatus.SavepointInfo.SavepointHistory {
			got = append(got, fmt.Sprint("listed ", *entry.TriggerNonce))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("enabled is %t: got %q, want %q", hasResources, got, want)
		}
		r.Snapshots = nil
		if r.decide(time.Minute); r.Status.JobStatus.SavepointInfo.SavepointHistory != nil {
			t.Errorf("deleted savepoints are listed: %+v", r.Status.JobStatus.SavepointInfo)
		}
	}
}

func TestTakenOverJobKeepsItsPeriodOfSavepoints(t *testing.T) {
	for name, c := range map[string]struct {
		// The ages of the last periodic savepoint in the status and among the resources, or zero for none.
		inStatus, asResource, dueIn time.Duration
	}{
		"none is known":           {dueIn: 6 * time.Hour},
		"only in the status":      {inStatus: 2 * time.Hour, dueIn: 4 * time.Hour},
		"only as a resource":      {asResource: time.Hour, dueIn: 5 * time.Hour},
		"the status is years old": {inStatus: 20000 * time.Hour, asResource: time.Hour, dueIn: 5 * time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, savepointFolder)
			r.Created, r.Status.Lifecycle.TakenOver = r.Now.AddDate(-3, 0, 0), true
			if c.inStatus > 0 {
				r.Status.JobStatus.SavepointInfo.LastPeriodicSavepointTimestamp = r.Now.Add(-c.inStatus).UnixMilli()
			}
			if c.asResource > 0 {
				r.Snapshots = []snapshot.Summary{
					{Trigger: v1beta1.TriggerPeriodic, State: v1beta1.SnapshotCompleted, Created: r.Now.Add(-c.asResource)},
				}
			}
			early := r.decide(
				c.dueIn-time.Second,
				"flinkConfiguration: {kubernetes.operator.periodic.savepoint.interval: 6 h}",
			).Actions.CreateSnapshots
			if len(early) > 0 {
				t.Fatalf("got %+v", early)
			}
			r.takeSnapshot(r.decide(time.Second), v1beta1.SnapshotCompleted)
		})
	}
}
