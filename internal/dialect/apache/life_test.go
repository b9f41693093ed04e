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
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

const (
	toRunning = "DriverRequested DriverStarted DriverReady RunningHealthy"
	healthy   = h.Healthy
	retained  = "TerminatedWithoutReleaseResources"
)

func tolerating(t *testing.T, tolerations string) *plans.Run {
	return plans.Start(t, kind, "{applicationTolerations: {"+tolerations+"}}").Settle()
}

func statusOf(r *plans.Run) (status apachev1.SparkApplicationStatus) {
	h.Check(r.T, json.Unmarshal(r.Object.Status, &status))
	return status
}

func expectHistory(r *plans.Run, want string) {
	r.T.Helper()
	status := statusOf(r)
	h.Expect(r.T, "history", h.Sequence(status.StateTransitionHistory), want)
	h.Expect(r.T, "current state", string(status.CurrentState.CurrentStateSummary), want[strings.LastIndex(want, " ")+1:])
}

func expectAttempt(r *plans.Run, want string) {
	r.T.Helper()
	h.Expect(r.T, "id and counters", fmt.Sprint(statusOf(r).CurrentAttemptSummary.AttemptInfo), want)
}

func TestUpstreamsFourSequences(t *testing.T) {
	r := tolerating(t, "").Driver(plans.Ready).Driver(plans.Succeeded)
	expectHistory(r, healthy+" Succeeded ResourceReleased")
	h.Expect(t, "events", strings.Join(r.Events, " "), healthy+" Succeeded ResourceReleased")

	r = tolerating(t, "resourceRetainPolicy: Always, resourceRetainDurationMillis: 10000").Driver(plans.Ready).Driver(plans.Succeeded)
	expectHistory(r.Wait(9*time.Second), healthy+" Succeeded "+retained)
	expectHistory(r.Wait(time.Second), healthy+" Succeeded "+retained+" ResourceReleased")

	expectHistory(tolerating(t, "resourceRetainPolicy: OnFailure").Driver(plans.Ready).Driver(plans.Crashed).Wait(time.Hour), healthy+" Failed "+retained)

	r = tolerating(t, "applicationTimeoutConfig: {driverStartTimeoutMillis: 500}")
	h.Expect(t, "timer", lifecycle.ActionsFor(r.Plan.Policy, r.Report.Record, r.Facts.Driver, r.Now).Wake, 500*time.Millisecond)
	expectHistory(r.Wait(500*time.Millisecond), "Submitted DriverRequested DriverStartTimedOut ResourceReleased")
}

func TestHistoryIsTheSameForADriverThatNobodySawRun(t *testing.T) {
	expectHistory(tolerating(t, "").Driver(plans.Succeeded), healthy+" Succeeded ResourceReleased")
	expectHistory(tolerating(t, "").Driver(plans.Crashed), healthy+" Failed ResourceReleased")
}

// Fault 1.
func TestDriverThatIsEvictedBeforeAnyContainerEndsTheAttemptAtOnce(t *testing.T) {
	r := tolerating(t, "applicationTimeoutConfig: {driverStartTimeoutMillis: 0}").Wait(time.Hour)
	r.Pod = &corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"}
	r.Driver(*lifecycle.ObserveDriver(&corev1.Pod{Status: *r.Pod}, lifecycle.Sighting{Now: r.Now}))
	expectHistory(r, "Submitted DriverRequested DriverEvicted ResourceReleased")
	h.ExpectPhrases(t, string(statusOf(r).StateTransitionHistory["2"].LastObservedDriverStatus.Raw), `"reason":"Evicted"`)
}

func TestDriversOwnWordsStayOutOfTheStatus(t *testing.T) {
	r := tolerating(t, "")
	ended := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 7, Message: "hunter2"}}
	r.Pod = &corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{State: ended}}}
	status := string(r.Driver(plans.Crashed).Object.Status)
	h.Expect(t, "exit code and message", fmt.Sprint(strings.Contains(status, `"exitCode":7`), strings.Contains(status, "hunter2")), "true false")
}

func TestEachStepOfTheStartHasItsTimeout(t *testing.T) {
	unready := plans.Ready
	unready.Ready = false
	r := tolerating(t, "resourceRetainPolicy: Always").Wait(4 * time.Minute).Driver(unready).Wait(4 * time.Minute)
	expectHistory(r, "Submitted DriverRequested DriverStarted")
	expectHistory(r.Wait(time.Minute), "Submitted DriverRequested DriverStarted DriverReadyTimedOut "+retained)
	r.Facts.Driver.Lingers = true
	h.Expect(t, "the driver is stopped", lifecycle.ActionsFor(r.Plan.Policy, r.Report.Record, r.Facts.Driver, r.Now).Halt, true)

	r = tolerating(t, "instanceConfig: {initExecutors: 2}").Driver(plans.Ready).Wait(4 * time.Minute)
	r.Facts.ReadyExecutors = 1
	const partly = "Submitted DriverRequested DriverStarted DriverReady InitializedBelowThresholdExecutors"
	expectHistory(r.Settle().Wait(4*time.Minute), partly)
	expectHistory(r.Wait(time.Minute), partly+" ExecutorsStartTimedOut ResourceReleased")
}

func TestExecutorsGradeTheHealth(t *testing.T) {
	const thresholds = "instanceConfig: {initExecutors: 2, minExecutors: 2, maxExecutors: 3}"
	r := tolerating(t, thresholds).Driver(plans.Ready)
	for _, ready := range []int32{2, 3, 1, 0, 3} {
		r.Facts.ReadyExecutors = ready
		r.Settle().Wait(time.Hour)
	}
	expectHistory(r, "Submitted DriverRequested DriverStarted DriverReady "+
		"RunningWithPartialCapacity RunningHealthy RunningWithBelowThresholdExecutors RunningHealthy")
	for i := range int32(100) {
		r.Facts.ReadyExecutors = 2 + i%2
		r.Settle()
	}
	history := statusOf(r).StateTransitionHistory
	h.Expect(t, "a long history", fmt.Sprintln(len(history), history["0"].CurrentStateSummary, history["107"].CurrentStateSummary),
		"32 Submitted RunningHealthy\n")

	r = plans.Start(t, kind, "{sparkConf: {spark.dynamicAllocation.enabled: 'true'}, applicationTolerations: {"+thresholds+"}}").Settle()
	r.Facts.ReadyExecutors = 2
	expectHistory(r.Driver(plans.Ready), healthy)
}

func TestRestartMovesTheHistoryAndWaitsItsBackOff(t *testing.T) {
	r := tolerating(t, "restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 1}, resourceRetainPolicy: OnFailure").Driver(plans.Crashed)
	status := statusOf(r.Wait(29 * time.Second))
	h.Expect(t, "previous", h.Sequence(status.PreviousAttemptSummary.StateTransitionHistory), healthy+" Failed")
	h.Expect(t, "keys", fmt.Sprint(slices.Collect(maps.Keys(status.StateTransitionHistory))), "[6]")
	expectHistory(r, "ScheduledToRestart")
	expectAttempt(r, "{1 1 1 0}")

	expectHistory(r.Wait(time.Second), "ScheduledToRestart DriverRequested")
	h.Expect(t, "driver", r.Report.Record.Newest().DriverPod+" "+r.Plan.Objects.Pod.Name, "tally-1-driver tally-1-driver")
	expectHistory(r.Driver(plans.Crashed), "ScheduledToRestart "+toRunning+" Failed "+retained)
	expectAttempt(r, "{1 1 1 0}")
	h.ExpectPhrases(t, statusOf(r).CurrentState.Message, "exit 1", "maxRestartAttempts")
}

// The endings are s for a success, f for a failure, e for an eviction, n for no pod, t for a timeout and l for a failure after an hour.
func TestRestartPoliciesAndTheirLimits(t *testing.T) {
	for _, c := range []struct{ config, endings, want string }{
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
		r := plans.Start(t, kind, "{applicationTolerations: {restartConfig: {"+c.config+"}}}")
		for _, ending := range c.endings {
			if r.Refusal = nil; ending == 'n' {
				r.Refusal = &lifecycle.Refusal{Reason: lifecycle.ReasonAdmissionDenied}
			}
			switch r.Wait(time.Minute); ending {
			case 't':
				r.Wait(5 * time.Minute)
			case 'l':
				r.Driver(plans.Ready).Wait(time.Hour).Driver(plans.Crashed)
			case 's', 'f', 'e':
				r.Driver(map[rune]lifecycle.Driver{'s': plans.Succeeded, 'f': plans.Crashed, 'e': plans.Evicted}[ending])
			}
		}
		end := map[bool]string{true: " over", false: " goes on"}[r.Report.Record.IsFinished()]
		h.Expect(t, c.config+" after "+c.endings, fmt.Sprint(statusOf(r).CurrentAttemptSummary.AttemptInfo)+end, c.want)
	}
}

func TestEachEndingHasItsOwnWait(t *testing.T) {
	const config = "restartConfig: {restartPolicy: Always, restartBackoffMillis: 0, restartBackoffMillisForFailure: 2500}"
	waitOf := func(r *plans.Run) time.Duration { return r.Report.Record.NextAttemptTime.Sub(r.Now) }
	h.Expect(t, "after success", waitOf(tolerating(t, config).Driver(plans.Succeeded)), time.Second)
	h.Expect(t, "after failure", waitOf(tolerating(t, config).Driver(plans.Crashed)), 3*time.Second)
}

// Fault 8.
func TestNextAttemptWaitsForTheLastOnesExecutors(t *testing.T) {
	r := tolerating(t, "restartConfig: {restartPolicy: Always}").Driver(plans.Succeeded)
	plans.Take(t, r.Plan).ExpectProperties("spark.kubernetes.executor.deleteOnTermination", plans.Unset)
	r.Facts.OldExecutor = "tally-exec-1"
	h.Expect(t, "reason", r.Wait(time.Hour).Report.Record.Reason, lifecycle.ReasonExecutorsTerminating)
	r.Facts.OldExecutor = ""
	expectHistory(r.Settle(), "ScheduledToRestart DriverRequested")
}

func TestRetentionAndTimeToLive(t *testing.T) {
	r := tolerating(t, "resourceRetainPolicy: Always, ttlAfterStopMillis: 5000").Driver(plans.Succeeded)
	deletes := func() bool { return lifecycle.ActionsFor(r.Plan.Policy, r.Report.Record, nil, r.Now).Delete }
	h.Expect(t, "deleted early", deletes(), false)
	expectHistory(r.Wait(5*time.Second), healthy+" Succeeded "+retained+" ResourceReleased")
	h.Expect(t, "deleted", deletes(), true)

	r = plans.Start(t, kind, "{cleanup: {afterSucceeded: never}, applicationTolerations: {resourceRetainPolicy: Never}}").Settle()
	expectHistory(r.Driver(plans.Succeeded).Wait(time.Hour), healthy+" Succeeded "+retained)

	settings := dialect.DefaultSettings()
	settings.Cleanup.AfterFailed = new(time.Hour)
	for policy, want := range map[string]time.Duration{"null": time.Hour, "Never": 0} {
		cleanup := kind.Preview(settings, plans.Object(kind, "{applicationTolerations: {resourceRetainPolicy: "+policy+"}}")).Policy.Cleanup
		h.Expect(t, "kept under "+policy, *cleanup.AfterFailed, want)
	}
}

// Fault 2.
func TestEditWaitsForTheNextAttemptAndSaysSo(t *testing.T) {
	const newer = "{runtimeVersions: {sparkVersion: 4.2.0}}"
	r := tolerating(t, "restartConfig: {restartPolicy: OnFailure}").Driver(plans.Ready)
	h.Expect(t, "after an edit of tolerations", r.Edit("{applicationTolerations: {ttlAfterStopMillis: 99999999}}").Condition("EditPending"), "")
	h.Expect(t, "after an edit", r.Edit(newer).Condition("EditPending"), "NextAttempt")
	expectHistory(r, healthy)
	r.Driver(plans.Crashed).Wait(time.Minute)
	h.Expect(t, "in the next attempt", r.Condition("EditPending")+r.Plan.Objects.Pod.Labels["spark-version"], "4.2.0")
	expectAttempt(r, "{1 1 1 0}")

	h.Expect(t, "after the end", r.Driver(plans.Succeeded).Edit("{driverArgs: [again]}").Condition("EditPending"), "JobFinished")
	expectAttempt(r, "{1 1 1 0}")
	r.Object.Annotations = map[string]string{"stoker.dev/apply-edits": "now"}
	expectHistory(r.Settle(), "ScheduledToRestart DriverRequested")
	expectAttempt(r, "{2 0 0 0}")
}

func TestSpecThatCannotWorkFailsAndRunsOnceItIsCorrected(t *testing.T) {
	r := plans.Start(t, kind, "{deploymentMode: ClientMode}").Settle()
	expectHistory(r, "Submitted Failed ResourceReleased")
	h.ExpectPhrases(t, statusOf(r).CurrentState.Message, "spec.deploymentMode")
	expectHistory(r.Edit("{deploymentMode: null}"), "Submitted Failed ResourceReleased Submitted DriverRequested")
	expectAttempt(r, "{0 0 0 0}")

	r = tolerating(t, "restartConfig: {restartPolicy: Always}").Driver(plans.Ready).Edit("{jars: 1}")
	h.Expect(t, "a running job", r.Wait(time.Hour).Condition("Stalled")+" "+r.Condition("Ready"), "InvalidEdit DriverRunning")
	expectHistory(r.Driver(plans.Succeeded).Wait(time.Minute), "ScheduledToRestart Failed ResourceReleased")
	expectHistory(r.Edit("{jars: 'local:///a.jar'}"), "ScheduledToRestart DriverRequested")
	expectAttempt(r, "{1 0 0 0}")
}

func TestSuspensionHoldsOnlyAnAttemptThatHasNoDriver(t *testing.T) {
	r := plans.Start(t, kind, "{suspend: true, applicationTolerations: {restartConfig: {restartPolicy: Always}}}").Wait(time.Hour)
	expectHistory(r, "Submitted")
	h.ExpectPhrases(t, statusOf(r).CurrentState.Message, "suspended")
	r.Edit("{suspend: false}").Driver(plans.Ready).Edit("{suspend: true}")
	expectHistory(r, healthy)
	h.Expect(t, "condition", r.Condition("EditPending"), "NextAttempt")
	expectHistory(r.Driver(plans.Succeeded).Wait(time.Hour), "ScheduledToRestart")
	expectHistory(r.Edit("{suspend: false}"), "ScheduledToRestart DriverRequested")
	expectAttempt(r, "{1 1 0 0}")
}

func TestQueueTakesItsRoomBack(t *testing.T) {
	r := tolerating(t, "").Driver(plans.Ready)
	r.Facts.Revocation = lifecycle.Revocation{Message: "preempted"}
	expectHistory(r.Settle(), "ScheduledToRestart")
	r.Facts.Revocation = lifecycle.Revocation{}
	expectAttempt(r.Wait(time.Minute), "{1 0 0 0}")
	r.Facts.Revocation = lifecycle.Revocation{Message: "deactivated", Final: true}
	expectHistory(r.Settle(), "ScheduledToRestart DriverRequested Failed ResourceReleased")
}

func left(t *testing.T, tolerations string, id int, hasDriver bool, states string) *plans.Run {
	r := plans.Start(t, kind, "{applicationTolerations: {"+tolerations+"}}")
	status := apachev1.History{StateTransitionHistory: map[string]apachev1.Transition{}, CurrentAttemptSummary: &apachev1.AttemptSummary{
		AttemptInfo: apachev1.AttemptInfo{ID: int64(id), RestartCounter: int64(id)},
	}}
	for i, state := range strings.Fields(states) {
		status.CurrentState = apachev1.Transition{CurrentStateSummary: apachev1.State(state), LastTransitionTime: "2025-12-31T23:59:50.123456789Z"}
		status.StateTransitionHistory[strconv.Itoa(i)] = status.CurrentState
	}
	if r.Object.Status = []byte(plans.Text(status)); hasDriver {
		r.Facts.Driver = new(plans.Ready)
		r.Facts.Driver.UID = "theirs"
	}
	return r
}

func TestWhatUpstreamLeftGoesOnAndNothingRunsAgain(t *testing.T) {
	const always = "restartConfig: {restartPolicy: Always, maxRestartAttempts: 3}"
	for _, ended := range []string{"Succeeded ResourceReleased", "Failed " + retained, "DriverEvicted ResourceReleased", "SchedulingFailure ResourceReleased"} {
		r := left(t, always+", resourceRetainPolicy: Always", 0, false, healthy+" "+ended).Wait(time.Hour).Edit("{driverArgs: [x]}")
		expectHistory(r, healthy+" "+ended)
		h.Expect(t, ended+": complete", r.Condition("Complete") != "", strings.HasPrefix(ended, "Succeeded"))
	}

	r := left(t, always, 2, true, "ScheduledToRestart "+toRunning).Wait(time.Hour)
	expectHistory(r, "ScheduledToRestart "+toRunning)
	h.Expect(t, "driver", r.Report.Record.Newest().DriverPod, "tally-2-driver")
	expectAttempt(r.Driver(plans.Succeeded), "{3 3 0 0}")

	expectHistory(left(t, "", 0, false, healthy+" Succeeded").Settle(), healthy+" Succeeded ResourceReleased")
	expectHistory(left(t, "", 0, false, healthy).Settle(), healthy+" Failed ResourceReleased")
	expectHistory(left(t, "", 0, false, "Submitted").Settle(), "Submitted DriverRequested")
	h.Expect(t, "a driver that was never written of", left(t, "", 0, true, "Submitted").Settle().Report.Record.Newest().DriverUID, "theirs")

	r = left(t, always, 2, false, "ScheduledToRestart").Wait(19 * time.Second)
	expectHistory(r, "ScheduledToRestart")
	expectHistory(r.Wait(time.Second), "ScheduledToRestart DriverRequested")
	expectAttempt(r, "{2 2 0 0}")
	expectAttempt(left(t, always, 2, true, "ScheduledToRestart").Settle(), "{2 2 0 0}")
}

func TestSentinelAndUnknownStateAreLeftAlone(t *testing.T) {
	sentinel := plans.Object(kind, "{runtimeVersions: {sparkVersion: dummy}, sparkConf: null, jars: null, mainClass: null}")
	sentinel.Labels = map[string]string{apachev1.LabelSentinel: "true"}
	h.Expect(t, "findings of a sentinel", len(kind.Findings(dialect.DefaultSettings(), sentinel, nil)), 0)
	for _, o := range []*dialect.Object{sentinel, left(t, "", 0, false, "Submitted Dreaming").Object} {
		if _, err := kind.Open(dialect.DefaultSettings(), o).Stored(); err == nil {
			t.Errorf("%s would be run", o.Status)
		}
	}
}
