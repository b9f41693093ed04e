//go:build integration

package flink_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestSnapshotIsTakenOnceAndDisposedOf(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication()
	var lose sync.Once
	env.InterceptJobManagers(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			lose.Do(func() {
				next.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			})
		}
		next.ServeHTTP(out, r)
	})
	savepoint := env.CreateSnapshot("mine", "savepoint: {path: 's3://mine'}")
	taken := savepoint.AwaitSnapshot(v1beta1.SnapshotCompleted)
	h.ExpectPhrases(t, taken.Status.Path, "s3://mine/savepoint-")
	h.Expect(
		t,
		"labels",
		fmt.Sprint(taken.Labels),
		"map[job-reference.kind:FlinkDeployment job-reference.name:count "+
			"snapshot.state:COMPLETED snapshot.trigger-type:MANUAL snapshot.type:SAVEPOINT]",
	)
	env.Count.Await(
		"with its savepoint", func(s *h.FlinkStatus) bool { return s.JobStatus.SavepointInfo.LastSavepoint != nil },
	)
	env.ExpectStarts("first empty", 1)

	newer := env.CreateSnapshot("check", "checkpoint: {}").AwaitSnapshot(v1beta1.SnapshotCompleted).Status.Path
	h.ExpectPhrases(t, newer, "/chk-3")
	env.Operator.ClockOffset.Store(int64(time.Minute))
	env.Count.Await("past the savepoint", func(s *h.FlinkStatus) bool { return s.Lifecycle.Checkpoint.Path == newer })
	savepoint.Remove()
	env.AwaitGone(savepoint.Object())
	h.Expect(t, "the savepoint is there", env.Storage.Has(taken.Status.Path), false)
}

func TestSnapshotThatCannotBeTakenSaysWhy(t *testing.T) {
	env := testenv.NewFlink(t)
	h.ExpectPhrases(
		t, env.CreateSnapshot("early", "savepoint: {}").AwaitSnapshot(v1beta1.SnapshotAbandoned).Status.Error,
		"there is no FlinkDeployment count",
	)
	h.ExpectPhrases(
		t,
		env.CreateSnapshot("both", "{savepoint: {}, checkpoint: {}}").AwaitSnapshot(v1beta1.SnapshotPending).Status.Error,
		"either a savepoint or",
	)

	// With no job, the files stay and the resource goes.
	old := env.CreateSnapshot("old", "savepoint: {alreadyExists: true, path: 's3://old'}")
	h.Expect(t, "path", old.AwaitSnapshot(v1beta1.SnapshotCompleted).Status.Path, "s3://old")
	old.Remove()
	env.AwaitEvent("old", "CleanupFailed", "s3://old is left in place")
	env.AwaitGone(old.Object())

	env.RunApplication()
	failing := env.CreateSnapshot(
		"failing", fmt.Sprintf("{backoffLimit: 1, savepoint: {path: %q}}", fakejobmanager.Unwritable),
	)
	env.AwaitEvent("failing", "SnapshotError", "Failed to create savepoint directory")
	env.StartOperator(testenv.WithClockAhead(time.Minute))
	h.Expect(t, "failures", failing.AwaitSnapshot(v1beta1.SnapshotFailed).Status.Failures, 2)
}

func TestNoncesAndSchedulesTakeSnapshots(t *testing.T) {
	env := testenv.NewFlink(t)
	awaitKinds := func(want string) {
		t.Helper()
		h.Eventually(t, func() error {
			var kinds []string
			for _, s := range env.Snapshots() {
				kinds = append(kinds, strings.TrimRight(s.Name, "0123456789")+string(s.Status.State))
			}
			if got := strings.Join(kinds, " "); got != want {
				return fmt.Errorf("there are %s, want %s", got, want)
			}
			return nil
		})
	}
	// A nonce that is there from the start asks for nothing.
	env.RunApplication(
		"job: {savepointTriggerNonce: 0, checkpointTriggerNonce: 0}",
		testenv.SpecOperatorOption(
			"periodic.savepoint.interval", fmt.Sprintf("0 0 %d * * ?", (time.Now().UTC().Hour()+12)%24),
		),
		testenv.SpecOperatorOption("savepoint.history.max.count", "1"),
	)
	env.Count.Edit("job: {checkpointTriggerNonce: 1}")
	awaitKinds("count-checkpoint-manual-COMPLETED")
	env.Count.Edit("job: {savepointTriggerNonce: 1}")
	awaitKinds("count-checkpoint-manual-COMPLETED count-savepoint-manual-COMPLETED")
	env.Count.Await("with the nonce of its savepoint", func(s *h.FlinkStatus) bool {
		last := s.JobStatus.SavepointInfo.LastSavepoint
		return last != nil && last.TriggerNonce != nil && *last.TriggerNonce == 1 && s.JobStatus.SavepointInfo.TriggerID == ""
	})
	for day := 1; day <= 2; day++ {
		taken := env.Storage.History().Savepoints
		env.Operator.ClockOffset.Add(int64(24 * time.Hour))
		env.AwaitThat("the day's savepoint", func() bool { return env.Storage.History().Savepoints > taken })
		awaitKinds("count-checkpoint-manual-COMPLETED count-savepoint-manual-COMPLETED count-savepoint-periodic-COMPLETED")
	}
	h.Expect(t, "attempts", len(env.Count.Read().Status.Attempts), 1)
}
