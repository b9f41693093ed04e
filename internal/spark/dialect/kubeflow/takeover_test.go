package kubeflow_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
)

var takeoverTime = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// statusAfterTakeover returns the status after the first reconciliation of a job that the previous operator left in a
// state. pod is the submission ID of the running driver, or empty if there is no driver.
func statusAfterTakeover(
	t *testing.T,
	spec, state string,
	executions int,
	pod string,
) (status v1beta2.SparkApplicationStatus) {
	obj := newObject(spec)
	obj.Status = []byte(
		h.JSON(
			fmt.Sprintf(
				`{applicationState: {state: %s, errorMessage: why}, submissionID: theirs, sparkApplicationId: spark-theirs,
		submissionAttempts: %d, executionAttempts: %[2]d, lastSubmissionAttemptTime: "2026-01-01T11:59:59Z",
			terminationTime: null,
		driverInfo: {podName: tally-driver}, executorState: {one: COMPLETED, two: UNKNOWN}}`,
				state,
				executions,
			),
		),
	)
	resource, policy := kind.Open(kinds.DefaultSettings(), obj), planOf(obj).Policy
	report := h.Must(resource.ReadStatus())
	var driver *lifecycle.PreviousDriver
	var facts lifecycle.Facts
	if pod != "" {
		driver = &lifecycle.PreviousDriver{
			UID:           "pod",
			Name:          "tally-driver",
			SubmissionID:  pod,
			ApplicationID: "spark-" + pod,
			Created:       takeoverTime,
		}
		facts.Driver = &lifecycle.Driver{UID: "pod", State: lifecycle.DriverRunning, Reason: reasons.DriverRunning}
	}
	report.Record = lifecycle.Decide(policy,
		lifecycle.TakeOver(policy, *report.PreviousState, driver, 1, takeoverTime), facts, takeoverTime)
	h.Check(t, json.Unmarshal(h.Must(resource.EncodeStatus(report, dialect.StatusContext{})), &status))
	return status
}

func TestJobIsTakenOverFromEveryState(t *testing.T) {
	const twice, always = "{restartPolicy: {type: OnFailure, onFailureRetries: 2}}", "{restartPolicy: {type: Always}}"
	for _, tc := range []struct {
		spec, state string
		executions  int
		pod, want   string
	}{
		{"{}", "SUBMITTED", 1, "theirs", "RUNNING theirs 1"},
		{"{}", "UNKNOWN", 1, "theirs", "RUNNING theirs 1"},
		{"{sparkVersion: 2.4.0}", "RUNNING", 1, "theirs", "RUNNING theirs 1"},
		{"{}", "RUNNING", 1, "", "FAILED theirs 1"},
		{always, "COMPLETED", 1, "", "COMPLETED theirs 1"},
		{always, "FAILED", 1, "", "FAILED theirs 1"},
		{"{sparkVersion: 2.4.0}", "COMPLETED", 1, "", "COMPLETED theirs 1"},
		{"{}", "SUCCEEDING", 1, "", "COMPLETED theirs 1"},
		{always, "SUCCEEDING", 1, "", "SUCCEEDING theirs 1"},
		{twice, "FAILING", 2, "", "FAILING theirs 2"},
		{twice, "FAILING", 3, "", "FAILED theirs 3"},
		{"{}", "SUBMISSION_FAILED", 0, "", "FAILED theirs 0"},
		{always, "SUBMISSION_FAILED", 0, "", "SUBMISSION_FAILED theirs 0"},
		{twice, "PENDING_RERUN", 1, "theirs", "PENDING_RERUN theirs 1"},
		{twice, "PENDING_RERUN", 1, "newer", "RUNNING newer 2"},
		{"{}", "INVALIDATING", 3, "theirs", "PENDING_RERUN theirs 0"},
		{"{suspend: true}", "SUSPENDING", 1, "theirs", "SUSPENDING theirs 1"},
		{"{suspend: true}", "SUSPENDED", 1, "", "SUSPENDED theirs 1"},
		{"{}", "RESUMING", 1, "", "RESUMING theirs 1"},
		{"{}", "RESUMING", 1, "newer", "RUNNING newer 2"},
	} {
		status := statusAfterTakeover(t, tc.spec, tc.state, tc.executions, tc.pod)
		h.Expect(
			t,
			fmt.Sprint(tc),
			fmt.Sprint(status.AppState.State, " ", status.SubmissionID, " ", status.ExecutionAttempts),
			tc.want,
		)
	}
}

func TestFinishedJobKeepsItsStatusWithoutItsPod(t *testing.T) {
	status := statusAfterTakeover(t, "{}", "FAILED", 1, "")
	h.Expect(
		t,
		"status",
		fmt.Sprintln(
			status.AppState.ErrorMessage,
			status.SparkApplicationID,
			status.DriverInfo.PodName,
			status.ExecutorState["one"],
			status.LastSubmissionAttemptTime.UTC().Format(time.TimeOnly),
		),
		"why spark-theirs tally-driver COMPLETED 11:59:59\n",
	)
	// Without an end time, the time to live would never expire.
	h.Expect(t, "end", status.TerminationTime.UTC(), takeoverTime)
}

func TestDriverThatRunsOnUnderAFailedStatusIsLeftToRun(t *testing.T) {
	policy, running := planOf(newObject()).Policy, &lifecycle.Driver{
		UID:          "pod",
		State:        lifecycle.DriverRunning,
		MayBeRunning: true,
	}
	previous := lifecycle.PreviousState{
		Phase:   "Failed",
		Outcome: "Failed",
		Message: "driver pod already exist",
		Ended:   takeoverTime.Add(-time.Hour),
	}
	record := lifecycle.TakeOver(policy, previous, &lifecycle.PreviousDriver{UID: "pod"}, 1, takeoverTime)
	record = lifecycle.Decide(policy, record, lifecycle.Facts{Driver: running}, takeoverTime)
	h.Expect(
		t,
		"stopped or deleted",
		lifecycle.ActionsFor(policy, record, running, takeoverTime).StopDriver || record.IsAttemptObsolete(1),
		false,
	)
}

func TestJobOfAnotherManagerIsLeftAlone(t *testing.T) {
	for manager, isLeft := range map[string]bool{"kueue.x-k8s.io/multikueue": true, v1beta2.ManagedByOperator: false} {
		obj := newObject("{managedBy: " + manager + "}")
		_, err := kind.Open(kinds.DefaultSettings(), obj).ReadStatus()
		h.Expect(t, manager, err != nil, isLeft)
		h.Expect(t, "fingerprint", planOf(obj).Policy.Fingerprint, planOf(newObject()).Policy.Fingerprint)
	}
}

func TestUnknownStateIsLeftAlone(t *testing.T) {
	obj := newObject()
	obj.Status = []byte(`{"applicationState": {"state": "QUEUED"}}`)
	_, err := kind.Open(kinds.DefaultSettings(), obj).ReadStatus()
	h.ExpectPhrases(t, fmt.Sprint(err), "QUEUED", "apply it again")
}
