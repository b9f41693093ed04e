//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

func (w *flinkWorld) snapshot(name, spec string) *h.Flink {
	return w.resource("FlinkStateSnapshot", name).Apply("jobReference: {kind: FlinkDeployment, name: count}", spec)
}

func TestSnapshotIsTakenOnceAndDisposedOf(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount()
	var lose sync.Once
	w.answerWith(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			lose.Do(func() {
				next.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			})
		}
		next.ServeHTTP(out, r)
	})
	savepoint := w.snapshot("mine", "savepoint: {path: 's3://mine'}")
	taken := savepoint.AwaitSnapshot(v1beta1.SnapshotCompleted)
	expectPhrases(t, taken.Status.Path, "s3://mine/savepoint-")
	expect(t, "labels", fmt.Sprint(taken.Labels),
		"map[job-reference.kind:FlinkDeployment job-reference.name:count snapshot.state:COMPLETED snapshot.trigger-type:MANUAL snapshot.type:SAVEPOINT]")
	w.count.Await("with its savepoint", func(s *h.FlinkStatus) bool { return s.JobStatus.SavepointInfo.LastSavepoint != nil })
	w.expectStarts("first empty", 1)

	newer := w.snapshot("check", "checkpoint: {}").AwaitSnapshot(v1beta1.SnapshotCompleted).Status.Path
	expectPhrases(t, newer, "/chk-3")
	w.operator.ahead.Store(int64(time.Minute))
	w.count.Await("past the savepoint", func(s *h.FlinkStatus) bool { return s.Lifecycle.Checkpoint.Path == newer })
	savepoint.Remove()
	w.awaitGone(savepoint.Object())
	expect(t, "the savepoint is there", w.storage.Has(taken.Status.Path), false)
}

func TestSnapshotThatCannotBeTakenSaysWhy(t *testing.T) {
	w := newFlinkWorld(t)
	expectPhrases(t, w.snapshot("early", "savepoint: {}").AwaitSnapshot(v1beta1.SnapshotAbandoned).Status.Error, "there is no FlinkDeployment count")
	expectPhrases(t, w.snapshot("both", "{savepoint: {}, checkpoint: {}}").AwaitSnapshot(v1beta1.SnapshotPending).Status.Error, "either a savepoint or")

	// With no job, the files stay and the resource goes.
	old := w.snapshot("old", "savepoint: {alreadyExists: true, path: 's3://old'}")
	expect(t, "path", old.AwaitSnapshot(v1beta1.SnapshotCompleted).Status.Path, "s3://old")
	old.Remove()
	w.awaitEvent("old", "CleanupFailed", "s3://old is left in place")
	w.awaitGone(old.Object())

	w.runCount()
	failing := w.snapshot("failing", fmt.Sprintf("{backoffLimit: 1, savepoint: {path: %q}}", standin.Unwritable))
	w.awaitEvent("failing", "SnapshotError", "Failed to create savepoint directory")
	w.start(ahead(time.Minute))
	expect(t, "failures", failing.AwaitSnapshot(v1beta1.SnapshotFailed).Status.Failures, 2)
}

func TestNoncesAndSchedulesTakeSnapshots(t *testing.T) {
	w := newFlinkWorld(t)
	awaitKinds := func(want string) {
		t.Helper()
		h.Eventually(t, func() error {
			var kinds []string
			for _, s := range w.snapshots() {
				kinds = append(kinds, strings.TrimRight(s.Name, "0123456789")+string(s.Status.State))
			}
			if got := strings.Join(kinds, " "); got != want {
				return fmt.Errorf("there are %s, want %s", got, want)
			}
			return nil
		})
	}
	// A nonce that is there from the start asks for nothing.
	w.runCount("job: {savepointTriggerNonce: 0, checkpointTriggerNonce: 0}",
		option("periodic.savepoint.interval", fmt.Sprintf("0 0 %d * * ?", (time.Now().UTC().Hour()+12)%24)),
		option("savepoint.history.max.count", "1"))
	w.count.Edit("job: {checkpointTriggerNonce: 1}")
	awaitKinds("count-checkpoint-manual-COMPLETED")
	w.count.Edit("job: {savepointTriggerNonce: 1}")
	awaitKinds("count-checkpoint-manual-COMPLETED count-savepoint-manual-COMPLETED")
	for day := 1; day <= 2; day++ {
		taken := w.storage.History().Savepoints
		w.operator.ahead.Add(int64(24 * time.Hour))
		w.awaitThat("the day's savepoint", func() bool { return w.storage.History().Savepoints > taken })
		awaitKinds("count-checkpoint-manual-COMPLETED count-savepoint-manual-COMPLETED count-savepoint-periodic-COMPLETED")
	}
	expect(t, "attempts", len(w.count.Read().Status.Attempts), 1)
}
