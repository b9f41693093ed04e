package kubeflow_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	h "stoker.dev/stoker/test/harness"
)

var takeover = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// adopted returns the status after the first pass over a job in that state. The pod is the submission id of its
// running driver, or empty if it has none.
func adopted(t *testing.T, spec, state string, executions int, pod string) (status v1beta2.SparkApplicationStatus) {
	o := object(spec)
	o.Status = []byte(h.JSON(fmt.Sprintf(`{applicationState: {state: %s, errorMessage: why}, submissionID: theirs, sparkApplicationId: spark-theirs,
		submissionAttempts: %d, executionAttempts: %[2]d, lastSubmissionAttemptTime: "2026-01-01T11:59:59Z", terminationTime: null,
		driverInfo: {podName: tally-driver}, executorState: {one: COMPLETED, two: UNKNOWN}}`, state, executions)))
	resource, policy := kind.Open(dialect.DefaultSettings(), o), planOf(o).Policy
	report := h.Must(resource.Stored())
	var driver *lifecycle.LegacyDriver
	var facts lifecycle.Facts
	if pod != "" {
		driver = &lifecycle.LegacyDriver{UID: "pod", Name: "tally-driver", SubmissionID: pod, ApplicationID: "spark-" + pod, Created: takeover}
		facts.Driver = &lifecycle.Driver{UID: "pod", State: lifecycle.DriverRunning, Reason: lifecycle.ReasonDriverRunning}
	}
	report.Record = lifecycle.Decide(policy, lifecycle.Adopt(policy, *report.Legacy, driver, 1, takeover), facts, takeover)
	h.Check(t, json.Unmarshal(h.Must(resource.Status(report, dialect.Moment{})), &status))
	return status
}

func TestEveryStateIsAdoptedAsItStands(t *testing.T) {
	const twice, always = "{restartPolicy: {type: OnFailure, onFailureRetries: 2}}", "{restartPolicy: {type: Always}}"
	for _, c := range []struct {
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
		status := adopted(t, c.spec, c.state, c.executions, c.pod)
		h.Expect(t, fmt.Sprint(c), fmt.Sprint(status.AppState.State, " ", status.SubmissionID, " ", status.ExecutionAttempts), c.want)
	}
}

func TestFinishedJobKeepsItsStatusWithoutItsPod(t *testing.T) {
	status := adopted(t, "{}", "FAILED", 1, "")
	h.Expect(t, "status", fmt.Sprintln(status.AppState.ErrorMessage, status.SparkApplicationID, status.DriverInfo.PodName, status.ExecutorState["one"],
		status.LastSubmissionAttemptTime.UTC().Format(time.TimeOnly)), "why spark-theirs tally-driver COMPLETED 11:59:59\n")
	// Without one, a time to live would never be over.
	h.Expect(t, "end", status.TerminationTime.UTC(), takeover)
}

func TestDriverThatRunsOnUnderAFailedStatusIsLeftToRun(t *testing.T) {
	policy, running := planOf(object()).Policy, &lifecycle.Driver{UID: "pod", State: lifecycle.DriverRunning, Lingers: true}
	legacy := lifecycle.Legacy{Phase: "Failed", Outcome: "Failed", Message: "driver pod already exist", Ended: takeover.Add(-time.Hour)}
	record := lifecycle.Adopt(policy, legacy, &lifecycle.LegacyDriver{UID: "pod"}, 1, takeover)
	record = lifecycle.Decide(policy, record, lifecycle.Facts{Driver: running}, takeover)
	h.Expect(t, "stopped or deleted", lifecycle.ActionsFor(policy, record, running, takeover).Halt || record.IsCleared(1), false)
}

func TestJobOfAnotherManagerIsLeftAlone(t *testing.T) {
	for manager, isLeft := range map[string]bool{"kueue.x-k8s.io/multikueue": true, v1beta2.ManagedByOperator: false} {
		o := object("{managedBy: " + manager + "}")
		_, err := kind.Open(dialect.DefaultSettings(), o).Stored()
		h.Expect(t, manager, err != nil, isLeft)
		h.Expect(t, "fingerprint", planOf(o).Policy.Fingerprint, planOf(object()).Policy.Fingerprint)
	}
}

func TestUnknownStateIsLeftAlone(t *testing.T) {
	o := object()
	o.Status = []byte(`{"applicationState": {"state": "QUEUED"}}`)
	_, err := kind.Open(dialect.DefaultSettings(), o).Stored()
	h.ExpectPhrases(t, fmt.Sprint(err), "QUEUED", "apply it again")
}
