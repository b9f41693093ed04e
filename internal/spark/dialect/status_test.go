package dialect_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func TestStatusSurvivesARoundTrip(t *testing.T) {
	status := statusInPhase(commonv1.PhaseRunning, reasons.DriverRunning)
	status.ObservedGeneration = 3
	status.Conditions = []metav1.Condition{{Type: commonv1.ConditionReady, Status: metav1.ConditionTrue}}
	status.Record.Attempts = []commonv1.Attempt{{Number: 1, DriverPod: "tally-driver"}}
	status.Executors.States = map[string]lifecycle.ExecutorState{"exec-1": lifecycle.ExecutorRunning}
	status.Executors.Running = 5

	stored, executors := dialect.ToAPIStatus[string](&status)
	h.Expect(t, "stored state", executors["exec-1"], "RUNNING")
	h.Expect(t, "status", plans.ToJSON(dialect.FromAPIStatus(&stored, executors)), plans.ToJSON(status))
}

func TestStatusOfThePreviousOperatorGivesOnlyExecutors(t *testing.T) {
	executors := map[string]string{"exec-1": "RUNNING", "exec-2": "FAILED", "exec-3": "UNKNOWN"}
	status := dialect.FromAPIStatus(&commonv1.JobStatus{ObservedGeneration: 3}, executors)

	h.Expect(t, "known executors", len(status.Executors.States), 2)
	h.Expect(t, "running", status.Executors.Running, 1)
	h.Expect(t, "failed", status.Executors.Failed, 1)
	h.Expect(t, "observed generation", status.ObservedGeneration, 0)
}

func TestDecodeStatus(t *testing.T) {
	for name, tc := range map[string]struct {
		raw            string
		wantGeneration int64
		wantError      bool
	}{
		"no status":      {"", 0, false},
		"a valid status": {`{"observedGeneration": 2}`, 2, false},
		"a wrong type":   {`{"observedGeneration": "two"}`, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			status, err := dialect.DecodeStatus[commonv1.JobStatus]([]byte(tc.raw))
			h.Expect(t, "generation", status.ObservedGeneration, tc.wantGeneration)
			h.Expect(t, "error", err != nil, tc.wantError)
		})
	}
}

func TestAttemptOfKeepsOnlyStokersOwnSubmissionID(t *testing.T) {
	job := plans.ReadManifest("metadata: {name: tally}")
	attempt := &commonv1.Attempt{Number: 2, SubmissionID: "submission", ApplicationID: "application"}
	want := resources.Attempt{JobUID: job.UID, Number: 2, SparkAppID: "application", SubmissionID: "submission"}
	h.Expect(t, "Stoker's attempt", cmp.Diff(want, dialect.AttemptOf(job, attempt)), "")

	attempt.TakenOver = true
	want.SubmissionID = ""
	h.Expect(t, "the previous operator's attempt", cmp.Diff(want, dialect.AttemptOf(job, attempt)), "")
}
