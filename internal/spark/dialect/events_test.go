package dialect_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
)

func statusInPhase(phase commonv1.Phase, reason string) dialect.JobStatus {
	return dialect.JobStatus{Record: lifecycle.Record{Lifecycle: commonv1.Lifecycle{Phase: phase, Reason: reason}}}
}

func statusWithAttempt(attempt commonv1.Attempt) dialect.JobStatus {
	attempt.Number = 1
	return dialect.JobStatus{Record: lifecycle.Record{Attempts: []commonv1.Attempt{attempt}}}
}

func statusWithCondition(conditionType, reason, message string) dialect.JobStatus {
	return dialect.JobStatus{Conditions: []metav1.Condition{{Type: conditionType, Reason: reason, Message: message}}}
}

func statusWithFingerprints(phase commonv1.Phase, whole, core string) dialect.JobStatus {
	status := statusInPhase(phase, "")
	status.Record.Fingerprint = whole
	status.Record.FingerprintWithoutPlacement = core
	return status
}

// describeEvents returns the events' reasons, separated by spaces. A warning's reason ends with "!".
func describeEvents(events []kinds.Event) string {
	var parts []string
	for _, event := range events {
		if event.Warning {
			event.Reason += "!"
		}
		parts = append(parts, event.Reason)
	}
	return strings.Join(parts, " ")
}

func TestEvents(t *testing.T) {
	starting := statusInPhase(commonv1.PhaseStarting, reasons.DriverPending)
	running := statusInPhase(commonv1.PhaseRunning, reasons.DriverRunning)
	live := statusWithAttempt(commonv1.Attempt{})
	failedFor := func(reason string) dialect.JobStatus {
		return statusWithAttempt(commonv1.Attempt{Outcome: commonv1.OutcomeFailed, Reason: reason})
	}

	for name, tc := range map[string]struct {
		before, after dialect.JobStatus
		want          string
	}{
		"no change":    {running, running, ""},
		"a new phase":  {starting, running, "SparkDriverRunning"},
		"a new driver": {live, statusWithAttempt(commonv1.Attempt{DriverUID: "pod"}), "SparkApplicationSubmitted"},
		"a success": {
			live, statusWithAttempt(commonv1.Attempt{Outcome: commonv1.OutcomeSucceeded}), "SparkDriverCompleted",
		},
		"a failed submission": {
			live,
			statusWithAttempt(commonv1.Attempt{Outcome: commonv1.OutcomeNotSubmitted}),
			"SparkApplicationSubmissionFailed!",
		},
		"a failure":             {live, failedFor(reasons.ApplicationFailed), "SparkDriverFailed!"},
		"an eviction":           {live, failedFor(reasons.Evicted), "SparkDriverDisrupted!"},
		"a lost driver":         {live, failedFor(reasons.DriverLost), "SparkDriverNotFound!"},
		"an outcome seen twice": {failedFor(reasons.Evicted), failedFor(reasons.Evicted), ""},
		"an ordinary start":     {dialect.JobStatus{}, starting, ""},
		"a blocked start":       {starting, statusInPhase(commonv1.PhaseStarting, "Blocked"), "SparkDriverPending!"},
		"an unreachable node hides the phase": {
			starting, statusInPhase(commonv1.PhaseRunning, reasons.NodeUnreachable), "SparkDriverUnreachable!",
		},
		"a takeover": {
			dialect.JobStatus{PreviousState: &lifecycle.PreviousState{}}, starting, "SparkApplicationAdopted",
		},
		"a partial restart": {
			statusWithFingerprints(commonv1.PhaseRunning, "old", "core"),
			statusWithFingerprints(commonv1.PhaseRunning, "new", "core"),
			"SparkApplicationWebhookFieldsUpdated",
		},
		"an edited job fails again": {
			statusWithFingerprints(commonv1.PhaseFailed, "old", ""),
			statusWithFingerprints(commonv1.PhaseFailed, "new", ""),
			"SparkApplicationFailed!",
		},
		"another spec warning": {
			statusWithCondition(commonv1.ConditionSpecWarnings, reasons.SpecWarnings, "old"),
			statusWithCondition(commonv1.ConditionSpecWarnings, reasons.SpecWarnings, "new"),
			"SparkApplicationSpecWarning!",
		},
		"stalled by anything but an edit": {
			dialect.JobStatus{}, statusWithCondition(commonv1.ConditionStalled, reasons.InvalidSpec, "new"), "",
		},
		"executors become degraded": {
			dialect.JobStatus{},
			statusWithCondition(commonv1.ConditionExecutorsDegraded, "Failing", "one"),
			"SparkExecutorsDegraded!",
		},
		"executors stay degraded for the same reason": {
			statusWithCondition(commonv1.ConditionExecutorsDegraded, "Failing", "one"),
			statusWithCondition(commonv1.ConditionExecutorsDegraded, "Failing", "two"),
			"",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h.Expect(t, "events", describeEvents(dialect.Events(tc.before, tc.after)), tc.want)
		})
	}
}

func TestServerEventsNameTheirKind(t *testing.T) {
	events := dialect.ServerEvents(dialect.JobStatus{}, statusInPhase(commonv1.PhaseFailed, reasons.InvalidSpec))
	h.Expect(t, "events", describeEvents(events), "SparkConnectFailed!")
}

func TestExecutorEventsAreLimitedAndFailuresComeFirst(t *testing.T) {
	var after dialect.JobStatus
	after.Executors.States = map[string]lifecycle.ExecutorState{"last-by-name": lifecycle.ExecutorFailed}
	for i := range 30 {
		after.Executors.States[fmt.Sprint("exec-", i)] = lifecycle.ExecutorRunning
	}

	events := dialect.Events(dialect.JobStatus{}, after)
	h.Expect(t, "events", describeEvents(events), "SparkExecutorFailed!"+strings.Repeat(" SparkExecutorRunning", 9))
	h.Expect(t, "pod", events[0].Pod, "last-by-name")
	h.Expect(t, "events without a change", len(dialect.Events(after, after)), 0)
}

func TestStatefulEvents(t *testing.T) {
	status := func(conditionType string, value metav1.ConditionStatus, reason, message string) commonv1.ServerStatus {
		condition := metav1.Condition{Type: conditionType, Status: value, Reason: reason, Message: message}
		return commonv1.ServerStatus{Conditions: []metav1.Condition{condition}}
	}
	ready := status(commonv1.ConditionReady, "True", reasons.Ready, "one pod")

	for name, tc := range map[string]struct {
		before, after commonv1.ServerStatus
		want          string
	}{
		"becomes ready":      {commonv1.ServerStatus{}, ready, reasons.Ready},
		"only a new message": {ready, status(commonv1.ConditionReady, "True", reasons.Ready, "two pods"), ""},
		"becomes not ready":  {ready, status(commonv1.ConditionReady, "False", reasons.PodsNotReady, ""), ""},
		"is suspended":       {ready, status(commonv1.ConditionReady, "False", reasons.Suspended, ""), reasons.Suspended},
		"stalls": {
			ready, status(commonv1.ConditionStalled, "True", reasons.InvalidSpec, ""), reasons.InvalidSpec + "!",
		},
		"another spec warning": {
			status(commonv1.ConditionSpecWarnings, "True", reasons.SpecWarnings, "old"),
			status(commonv1.ConditionSpecWarnings, "True", reasons.SpecWarnings, "new"),
			reasons.SpecWarnings + "!",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h.Expect(t, "events", describeEvents(dialect.StatefulEvents(tc.before, tc.after)), tc.want)
		})
	}
}
