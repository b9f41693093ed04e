package apache_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

const (
	toRunning = "DriverRequested DriverStarted DriverReady RunningHealthy"
	healthy   = h.HealthyStates
	retained  = "TerminatedWithoutReleaseResources"
)

func startWithTolerations(t *testing.T, tolerations string) *plans.Simulation {
	return plans.NewSimulation(t, kind, "{applicationTolerations: {"+tolerations+"}}").Settle()
}

func statusOf(sim *plans.Simulation) (status apachev1.SparkApplicationStatus) {
	h.Check(sim.T, json.Unmarshal(sim.Object.Status, &status))
	return status
}

func expectHistory(sim *plans.Simulation, want string) {
	sim.T.Helper()
	status := statusOf(sim)
	h.Expect(sim.T, "history", h.StateSequence(status.StateTransitionHistory), want)
	h.Expect(
		sim.T,
		"current state",
		string(status.CurrentState.CurrentStateSummary),
		want[strings.LastIndex(want, " ")+1:],
	)
}

func expectAttempt(sim *plans.Simulation, want string) {
	sim.T.Helper()
	h.Expect(sim.T, "id and counters", fmt.Sprint(statusOf(sim).CurrentAttemptSummary.AttemptInfo), want)
}

func TestHistoryMatchesThePreviousOperator(t *testing.T) {
	sim := startWithTolerations(t, "").SetDriver(plans.Ready).SetDriver(plans.Succeeded)
	expectHistory(sim, healthy+" Succeeded ResourceReleased")
	h.Expect(t, "events", strings.Join(sim.Events, " "), healthy+" Succeeded ResourceReleased")

	sim = startWithTolerations(
		t,
		"resourceRetainPolicy: Always, resourceRetainDurationMillis: 10000",
	).SetDriver(plans.Ready).SetDriver(
		plans.Succeeded,
	)
	expectHistory(sim.Wait(9*time.Second), healthy+" Succeeded "+retained)
	expectHistory(sim.Wait(time.Second), healthy+" Succeeded "+retained+" ResourceReleased")

	expectHistory(
		startWithTolerations(
			t,
			"resourceRetainPolicy: OnFailure",
		).SetDriver(plans.Ready).SetDriver(plans.Crashed).Wait(time.Hour),
		healthy+" Failed "+retained,
	)

	sim = startWithTolerations(t, "applicationTimeoutConfig: {driverStartTimeoutMillis: 500}")
	h.Expect(
		t,
		"timer",
		lifecycle.ActionsFor(sim.Plan.Policy, sim.Status.Record, sim.Facts.Driver, sim.Now).RequeueAfter,
		500*time.Millisecond,
	)
	expectHistory(sim.Wait(500*time.Millisecond), "Submitted DriverRequested DriverStartTimedOut ResourceReleased")
}

func TestHistoryIsTheSameForADriverThatNobodySawRun(t *testing.T) {
	expectHistory(startWithTolerations(t, "").SetDriver(plans.Succeeded), healthy+" Succeeded ResourceReleased")
	expectHistory(startWithTolerations(t, "").SetDriver(plans.Crashed), healthy+" Failed ResourceReleased")
}

func TestDriverThatIsEvictedBeforeAnyContainerEndsTheAttemptAtOnce(t *testing.T) {
	sim := startWithTolerations(t, "applicationTimeoutConfig: {driverStartTimeoutMillis: 0}").Wait(time.Hour)
	sim.DriverPodStatus = &corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"}
	sim.SetDriver(*lifecycle.ObserveDriver(&corev1.Pod{Status: *sim.DriverPodStatus}, diagnose.PodContext{Now: sim.Now}))
	expectHistory(sim, "Submitted DriverRequested DriverEvicted ResourceReleased")
	h.ExpectPhrases(
		t,
		string(statusOf(sim).StateTransitionHistory["2"].LastObservedDriverStatus.Raw),
		`"reason":"Evicted"`,
	)
}

func TestTerminationMessagesStayOutOfTheStatus(t *testing.T) {
	sim := startWithTolerations(t, "")
	ended := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 7, Message: "hunter2"}}
	sim.DriverPodStatus = &corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{State: ended}}}
	status := string(sim.SetDriver(plans.Crashed).Object.Status)
	h.Expect(
		t,
		"exit code and message",
		fmt.Sprint(strings.Contains(status, `"exitCode":7`), strings.Contains(status, "hunter2")),
		"true false",
	)
}

func TestEachStepOfTheStartHasItsTimeout(t *testing.T) {
	unready := plans.Ready
	unready.Ready = false
	sim := startWithTolerations(
		t,
		"resourceRetainPolicy: Always",
	).Wait(4 * time.Minute).SetDriver(unready).Wait(
		4 * time.Minute,
	)
	expectHistory(sim, "Submitted DriverRequested DriverStarted")
	expectHistory(sim.Wait(time.Minute), "Submitted DriverRequested DriverStarted DriverReadyTimedOut "+retained)
	sim.Facts.Driver.MayBeRunning = true
	h.Expect(
		t,
		"the driver is stopped",
		lifecycle.ActionsFor(sim.Plan.Policy, sim.Status.Record, sim.Facts.Driver, sim.Now).StopDriver,
		true,
	)

	sim = startWithTolerations(t, "instanceConfig: {initExecutors: 2}").SetDriver(plans.Ready).Wait(4 * time.Minute)
	sim.Facts.ReadyExecutors = 1
	const partly = "Submitted DriverRequested DriverStarted DriverReady InitializedBelowThresholdExecutors"
	expectHistory(sim.Settle().Wait(4*time.Minute), partly)
	expectHistory(sim.Wait(time.Minute), partly+" ExecutorsStartTimedOut ResourceReleased")
}

func TestRunningStateFollowsTheNumberOfReadyExecutors(t *testing.T) {
	const thresholds = "instanceConfig: {initExecutors: 2, minExecutors: 2, maxExecutors: 3}"
	sim := startWithTolerations(t, thresholds).SetDriver(plans.Ready)
	for _, ready := range []int32{2, 3, 1, 0, 3} {
		sim.Facts.ReadyExecutors = ready
		sim.Settle().Wait(time.Hour)
	}
	expectHistory(sim, "Submitted DriverRequested DriverStarted DriverReady "+
		"RunningWithPartialCapacity RunningHealthy RunningWithBelowThresholdExecutors RunningHealthy")
	for i := range int32(100) {
		sim.Facts.ReadyExecutors = 2 + i%2
		sim.Settle()
	}
	history := statusOf(sim).StateTransitionHistory
	h.Expect(
		t,
		"a long history",
		fmt.Sprintln(len(history), history["0"].CurrentStateSummary, history["107"].CurrentStateSummary),
		"32 Submitted RunningHealthy\n",
	)

	sim = plans.NewSimulation(
		t,
		kind,
		"{sparkConf: {spark.dynamicAllocation.enabled: 'true'}, applicationTolerations: {"+thresholds+"}}",
	).Settle()
	sim.Facts.ReadyExecutors = 2
	expectHistory(sim.SetDriver(plans.Ready), healthy)
}

func TestRestartMovesTheHistoryAndWaitsItsBackOff(t *testing.T) {
	sim := startWithTolerations(
		t,
		"restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 1}, resourceRetainPolicy: OnFailure",
	).SetDriver(
		plans.Crashed,
	)
	status := statusOf(sim.Wait(29 * time.Second))
	h.Expect(t, "previous", h.StateSequence(status.PreviousAttemptSummary.StateTransitionHistory), healthy+" Failed")
	h.Expect(t, "keys", fmt.Sprint(slices.Collect(maps.Keys(status.StateTransitionHistory))), "[6]")
	expectHistory(sim, "ScheduledToRestart")
	expectAttempt(sim, "{1 1 1 0}")

	expectHistory(sim.Wait(time.Second), "ScheduledToRestart DriverRequested")
	h.Expect(
		t,
		"driver",
		sim.Status.Record.LatestAttempt().DriverPod+" "+sim.Plan.Objects.Pod.Name,
		"tally-1-driver tally-1-driver",
	)
	expectHistory(sim.SetDriver(plans.Crashed), "ScheduledToRestart "+toRunning+" Failed "+retained)
	expectAttempt(sim, "{1 1 1 0}")
	h.ExpectPhrases(t, statusOf(sim).CurrentState.Message, "exit 1", "maxRestartAttempts")
}

// The endings are s for a success, f for a failure, e for an eviction, n for no pod, t for a timeout, and
// l for a failure after an hour.
func TestRestartPoliciesAndTheirLimits(t *testing.T) {
	for _, tc := range []struct{ config, endings, want string }{
		{"restartPolicy: Never", "e", "{0 0 0 0} over"},
		{"restartPolicy: OnFailure", "fs", "{1 1 1 0} over"},
		{"restartPolicy: OnFailure", "fnff", "{3 3 3 0} over"},
		{"restartPolicy: OnFailure, maxRestartAttempts: 0", "ee", "{2 0 0 0} goes on"},
		{"restartPolicy: OnInfrastructureFailure", "ntf", "{2 2 2 0} over"},
		{"restartPolicy: OnInfrastructureFailure", "e", "{0 0 0 0} over"},
		{"restartPolicy: Always", "sfss", "{3 3 0 0} over"},
		{"restartPolicy: Always, maxRestartAttempts: 9223372036854775807, maxRestartOnFailure: 1", "fsff", "{3 3 1 0} over"},
		{"restartPolicy: Always, maxRestartOnFailure: 0, maxRestartOnSchedulingFailure: 2", "nnn", "{2 2 2 2} over"},
		{"restartPolicy: Always, maxRestartAttempts: 2, restartCounterResetMillis: 3600000", "ffl", "{3 1 0 0} goes on"},
	} {
		sim := plans.NewSimulation(t, kind, "{applicationTolerations: {restartConfig: {"+tc.config+"}}}")
		for _, ending := range tc.endings {
			sim.LaunchError = nil
			if ending == 'n' {
				sim.LaunchError = &diagnose.ClassifiedError{Reason: reasons.AdmissionDenied}
			}
			sim.Wait(time.Minute)
			switch ending {
			case 't':
				sim.Wait(5 * time.Minute)
			case 'l':
				sim.SetDriver(plans.Ready).Wait(time.Hour).SetDriver(plans.Crashed)
			case 's', 'f', 'e':
				sim.SetDriver(map[rune]lifecycle.Driver{'s': plans.Succeeded, 'f': plans.Crashed, 'e': plans.Evicted}[ending])
			}
		}
		end := " goes on"
		if sim.Status.Record.IsFinished() {
			end = " over"
		}
		h.Expect(t, tc.config+" after "+tc.endings, fmt.Sprint(statusOf(sim).CurrentAttemptSummary.AttemptInfo)+end, tc.want)
	}
}

func TestEachOutcomeHasItsOwnBackoff(t *testing.T) {
	const config = "restartConfig: {restartPolicy: Always, restartBackoffMillis: 0, restartBackoffMillisForFailure: 2500}"
	waitOf := func(sim *plans.Simulation) time.Duration { return sim.Status.Record.NextAttemptTime.Sub(sim.Now) }
	h.Expect(t, "after success", waitOf(startWithTolerations(t, config).SetDriver(plans.Succeeded)), time.Second)
	h.Expect(t, "after failure", waitOf(startWithTolerations(t, config).SetDriver(plans.Crashed)), 3*time.Second)
}

func TestNextAttemptWaitsForTheLastOnesExecutors(t *testing.T) {
	sim := startWithTolerations(t, "restartConfig: {restartPolicy: Always}").SetDriver(plans.Succeeded)
	plans.DecodePlan(t, sim.Plan).ExpectProperties("spark.kubernetes.executor.deleteOnTermination", plans.Unset)
	sim.Facts.ObsoleteExecutorPod = "tally-exec-1"
	h.Expect(t, "reason", sim.Wait(time.Hour).Status.Record.Reason, reasons.ExecutorsTerminating)
	sim.Facts.ObsoleteExecutorPod = ""
	expectHistory(sim.Settle(), "ScheduledToRestart DriverRequested")
}

func TestRetentionAndTimeToLive(t *testing.T) {
	sim := startWithTolerations(t, "resourceRetainPolicy: Always, ttlAfterStopMillis: 5000").SetDriver(plans.Succeeded)
	deletes := func() bool { return lifecycle.ActionsFor(sim.Plan.Policy, sim.Status.Record, nil, sim.Now).DeleteJob }
	h.Expect(t, "deleted early", deletes(), false)
	expectHistory(sim.Wait(5*time.Second), healthy+" Succeeded "+retained+" ResourceReleased")
	h.Expect(t, "deleted", deletes(), true)

	sim = plans.NewSimulation(
		t,
		kind,
		"{cleanup: {afterSucceeded: never}, applicationTolerations: {resourceRetainPolicy: Never}}",
	).Settle()
	expectHistory(sim.SetDriver(plans.Succeeded).Wait(time.Hour), healthy+" Succeeded "+retained)

	settings := kinds.DefaultSettings()
	settings.Cleanup.AfterFailed = new(time.Hour)
	for policy, want := range map[string]time.Duration{"null": time.Hour, "Never": 0} {
		cleanup := kind.Preview(
			settings,
			plans.NewObject(kind.Descriptor, "{applicationTolerations: {resourceRetainPolicy: "+policy+"}}"),
		).Policy.Cleanup
		h.Expect(t, "kept under "+policy, *cleanup.AfterFailed, want)
	}
}

func TestEditWaitsForTheNextAttemptAndSaysSo(t *testing.T) {
	const newer = "{runtimeVersions: {sparkVersion: 4.2.0}}"
	sim := startWithTolerations(t, "restartConfig: {restartPolicy: OnFailure}").SetDriver(plans.Ready)
	h.Expect(
		t,
		"after an edit of tolerations",
		sim.Edit("{applicationTolerations: {ttlAfterStopMillis: 99999999}}").ConditionReason("EditPending"),
		"",
	)
	h.Expect(t, "after an edit", sim.Edit(newer).ConditionReason("EditPending"), "NextAttempt")
	expectHistory(sim, healthy)
	sim.SetDriver(plans.Crashed).Wait(time.Minute)
	h.Expect(
		t,
		"in the next attempt",
		sim.ConditionReason("EditPending")+sim.Plan.Objects.Pod.Labels["spark-version"],
		"4.2.0",
	)
	expectAttempt(sim, "{1 1 1 0}")

	h.Expect(
		t,
		"after the end",
		sim.SetDriver(plans.Succeeded).Edit("{driverArgs: [again]}").ConditionReason("EditPending"),
		"JobFinished",
	)
	expectAttempt(sim, "{1 1 1 0}")
	sim.Object.Annotations = map[string]string{"stoker.dev/apply-edits": "now"}
	expectHistory(sim.Settle(), "ScheduledToRestart DriverRequested")
	expectAttempt(sim, "{2 0 0 0}")
}

func TestSpecThatCannotWorkFailsAndRunsOnceItIsCorrected(t *testing.T) {
	sim := plans.NewSimulation(t, kind, "{deploymentMode: ClientMode}").Settle()
	expectHistory(sim, "Submitted Failed ResourceReleased")
	h.ExpectPhrases(t, statusOf(sim).CurrentState.Message, "spec.deploymentMode")
	expectHistory(sim.Edit("{deploymentMode: null}"), "Submitted Failed ResourceReleased Submitted DriverRequested")
	expectAttempt(sim, "{0 0 0 0}")

	sim = startWithTolerations(t, "restartConfig: {restartPolicy: Always}").SetDriver(plans.Ready).Edit("{jars: 1}")
	h.Expect(
		t,
		"a running job",
		sim.Wait(time.Hour).ConditionReason("Stalled")+" "+sim.ConditionReason("Ready"),
		"InvalidEdit DriverRunning",
	)
	expectHistory(sim.SetDriver(plans.Succeeded).Wait(time.Minute), "ScheduledToRestart Failed ResourceReleased")
	expectHistory(sim.Edit("{jars: 'local:///a.jar'}"), "ScheduledToRestart DriverRequested")
	expectAttempt(sim, "{1 0 0 0}")
}

func TestSuspensionDelaysOnlyAnAttemptThatHasNoDriver(t *testing.T) {
	sim := plans.NewSimulation(
		t,
		kind,
		"{suspend: true, applicationTolerations: {restartConfig: {restartPolicy: Always}}}",
	).Wait(
		time.Hour,
	)
	expectHistory(sim, "Submitted")
	h.ExpectPhrases(t, statusOf(sim).CurrentState.Message, "suspended")
	sim.Edit("{suspend: false}").SetDriver(plans.Ready).Edit("{suspend: true}")
	expectHistory(sim, healthy)
	h.Expect(t, "condition", sim.ConditionReason("EditPending"), "NextAttempt")
	expectHistory(sim.SetDriver(plans.Succeeded).Wait(time.Hour), "ScheduledToRestart")
	expectHistory(sim.Edit("{suspend: false}"), "ScheduledToRestart DriverRequested")
	expectAttempt(sim, "{1 1 0 0}")
}

func TestKueueRevokesAnAdmission(t *testing.T) {
	sim := startWithTolerations(t, "").SetDriver(plans.Ready)
	sim.Facts.WorkloadEviction = lifecycle.WorkloadEviction{Message: "preempted"}
	expectHistory(sim.Settle(), "ScheduledToRestart")
	sim.Facts.WorkloadEviction = lifecycle.WorkloadEviction{}
	expectAttempt(sim.Wait(time.Minute), "{1 0 0 0}")
	sim.Facts.WorkloadEviction = lifecycle.WorkloadEviction{Message: "deactivated", Deactivated: true}
	expectHistory(sim.Settle(), "ScheduledToRestart DriverRequested Failed ResourceReleased")
}

func leftByPreviousOperator(t *testing.T, tolerations string, id int, hasDriver bool, states string) *plans.Simulation {
	sim := plans.NewSimulation(t, kind, "{applicationTolerations: {"+tolerations+"}}")
	status := apachev1.History{
		StateTransitionHistory: map[string]apachev1.Transition{},
		CurrentAttemptSummary: &apachev1.AttemptSummary{
			AttemptInfo: apachev1.AttemptInfo{ID: int64(id), RestartCounter: int64(id)},
		},
	}
	for i, state := range strings.Fields(states) {
		status.CurrentState = apachev1.Transition{
			CurrentStateSummary: apachev1.State(state),
			LastTransitionTime:  "2025-12-31T23:59:50.123456789Z",
		}
		status.StateTransitionHistory[strconv.Itoa(i)] = status.CurrentState
	}
	sim.Object.Status = []byte(plans.ToJSON(status))
	if hasDriver {
		sim.Facts.Driver = new(plans.Ready)
		sim.Facts.Driver.UID = "theirs"
	}
	return sim
}

func TestTakeoverContinuesAJobAndRerunsNothing(t *testing.T) {
	const always = "restartConfig: {restartPolicy: Always, maxRestartAttempts: 3}"
	for _, ended := range []string{
		"Succeeded ResourceReleased",
		"Failed " + retained,
		"DriverEvicted ResourceReleased",
		"SchedulingFailure ResourceReleased",
	} {
		sim := leftByPreviousOperator(t, always+", resourceRetainPolicy: Always", 0, false, healthy+" "+ended).Wait(
			time.Hour,
		).Edit(
			"{driverArgs: [x]}",
		)
		expectHistory(sim, healthy+" "+ended)
		h.Expect(t, ended+": complete", sim.ConditionReason("Complete") != "", strings.HasPrefix(ended, "Succeeded"))
	}

	sim := leftByPreviousOperator(t, always, 2, true, "ScheduledToRestart "+toRunning).Wait(time.Hour)
	expectHistory(sim, "ScheduledToRestart "+toRunning)
	h.Expect(t, "driver", sim.Status.Record.LatestAttempt().DriverPod, "tally-2-driver")
	expectAttempt(sim.SetDriver(plans.Succeeded), "{3 3 0 0}")

	expectHistory(
		leftByPreviousOperator(t, "", 0, false, healthy+" Succeeded").Settle(),
		healthy+" Succeeded ResourceReleased",
	)
	expectHistory(leftByPreviousOperator(t, "", 0, false, healthy).Settle(), healthy+" Failed ResourceReleased")
	expectHistory(leftByPreviousOperator(t, "", 0, false, "Submitted").Settle(), "Submitted DriverRequested")
	h.Expect(
		t,
		"a driver that the status does not mention",
		leftByPreviousOperator(t, "", 0, true, "Submitted").Settle().Status.Record.LatestAttempt().DriverUID,
		"theirs",
	)

	sim = leftByPreviousOperator(t, always, 2, false, "ScheduledToRestart").Wait(19 * time.Second)
	expectHistory(sim, "ScheduledToRestart")
	expectHistory(sim.Wait(time.Second), "ScheduledToRestart DriverRequested")
	expectAttempt(sim, "{2 2 0 0}")
	expectAttempt(leftByPreviousOperator(t, always, 2, true, "ScheduledToRestart").Settle(), "{2 2 0 0}")
}

func TestSentinelAndUnknownStateAreLeftAlone(t *testing.T) {
	sentinel := plans.NewObject(
		kind.Descriptor,
		"{runtimeVersions: {sparkVersion: dummy}, sparkConf: null, jars: null, mainClass: null}",
	)
	sentinel.Labels = map[string]string{apachev1.LabelSentinel: "true"}
	h.Expect(t, "findings of a sentinel", len(kind.Validate(kinds.DefaultSettings(), sentinel, nil)), 0)
	for _, obj := range []*kinds.Object{sentinel, leftByPreviousOperator(t, "", 0, false, "Submitted Dreaming").Object} {
		if _, err := kind.Open(kinds.DefaultSettings(), obj).ReadStatus(); err == nil {
			t.Errorf("%s would be run", obj.Status)
		}
	}
}
