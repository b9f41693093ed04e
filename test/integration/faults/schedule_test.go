//go:build integration

package faults_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// scheduleScenarios each have two ticks, an hour apart. Their fault points are the writes that are made for the
// schedule, and not those for its runs.
var scheduleScenarios = []scenario{
	{
		name:         "schedule and prune",
		scheduleSpec: "concurrencyPolicy: Allow",
		writes:       10,
		wantRuns:     "2",
		wantListed:   1,
		play: func(run *sparkRun) {
			run.completeRun(run.advanceToTick(1).runAttempt(1))
			run.awaitUnlessOutage(
				"the run to be listed", func() bool { return len(run.schedule().Status.PastSuccessfulRunNames) == 1 },
			)
			run.completeRun(run.advanceToTick(2).runAttempt(1))
		},
	},
	{
		name:         "schedule and forbid",
		scheduleSpec: "concurrencyPolicy: Forbid, successfulRunHistoryLimit: 2",
		writes:       9,
		wantRuns:     "1 2",
		wantListed:   2,
		play: func(run *sparkRun) {
			first := run.advanceToTick(1).runAttempt(1)
			run.advanceToTick(2).awaitUnlessOutage(
				"the tick to wait", func() bool { return strings.Contains(run.schedule().Status.Reason, "Forbid") },
			)
			run.expectNoRun()
			run.ExitPod(first, 0)
			run.completeRun(run.runAttempt(1))
		},
	},
	{
		name:         "schedule and replace",
		scheduleSpec: "concurrencyPolicy: Replace",
		writes:       10,
		wantRuns:     "2",
		wantListed:   1,
		play: func(run *sparkRun) {
			first := run.advanceToTick(1).runAttempt(1)
			run.advanceToTick(2).require("the first driver to be deleted", func() bool {
				pod := &corev1.Pod{}
				return testenv.Cluster.Get(run.T.Context(), client.ObjectKeyFromObject(first), pod) == nil &&
					pod.DeletionTimestamp != nil
			})
			run.expectNoRun()
			h.Check(run.T, testenv.Cluster.StopPod(run.T.Context(), first))
			run.completeRun(run.runAttempt(1))
		},
	},
}

// midnight is when the operators' clocks start.
var midnight = time.Now().Truncate(24 * time.Hour).Add(48 * time.Hour)

func runOfTick(number int) string {
	return fmt.Sprint("hourly-", midnight.Add(time.Duration(number)*time.Hour).UnixNano())
}

// subjectResource returns the plural name of the resource under test.
func (run *sparkRun) subjectResource() string {
	if run.scheduleSpec != "" {
		return "scheduledsparkapplications"
	}
	return "sparkapplications"
}

// isScheduleWrite reports whether a described write updates a schedule, or creates or deletes a run.
var isScheduleWrite = regexp.MustCompile(`^(PUT scheduled|(POST|DELETE) )sparkapplications`).MatchString

func (run *sparkRun) schedule() *v1beta2.ScheduledSparkApplication {
	found := &v1beta2.ScheduledSparkApplication{}
	run.Get("hourly", found)
	return found
}

// advanceToTick sets the clocks to a tick, whose run is then the current job.
func (run *sparkRun) advanceToTick(number int) *sparkRun {
	run.T.Helper()
	tick := midnight.Add(time.Duration(number) * time.Hour)
	run.require("the tick to be next", func() bool {
		status := run.schedule().Status
		return status.NextRun != nil && status.NextRun.Time.Equal(tick) && status.Record.Pending == nil
	})
	run.jobName = runOfTick(number)
	run.clockOffset = time.Until(tick)
	run.Operator.ClockOffset.Store(int64(run.clockOffset))
	// The operator's timers go by the real clock, so an annotation triggers the reconciliation.
	run.Patch(run.schedule(), fmt.Sprintf("{metadata: {annotations: {woken: '%d'}}}", number))
	return run
}

func (run *sparkRun) completeRun(driver *corev1.Pod) {
	run.T.Helper()
	run.awaitUnlessOutage("the run to be noted", func() bool { return run.schedule().Status.LastRunName == run.jobName })
	run.ExitPod(driver, 0)
	run.require("the run to complete", run.inState("COMPLETED"))
}

func (run *sparkRun) expectNoRun() {
	run.T.Helper()
	h.Expect(run.T, "a run beside the one before", run.job().Name, "")
}

// testSchedule plays the scenario of a schedule, and checks how it ends.
func (run *sparkRun) testSchedule() {
	t := run.T
	run.clockOffset = time.Until(midnight.Add(time.Minute))
	run.DefaultOption = func(o *testenv.Operator) {
		testenv.WithAllKubeflowKinds(o)
		o.ClockOffset.Store(int64(run.clockOffset))
	}
	first := run.startFirstOperator(run.injectAtWrite, run.checkOutcomeStoredFirst)
	spec := "{schedule: '@hourly', timeZone: UTC, " + run.scheduleSpec + "}"
	run.Create(h.RawSchedule(run.Namespace, "hourly", spec, "{driver: {annotations: {"+testenv.SlowToStop+": x}}}"))
	run.play(run)

	runs := []string{runOfTick(1), runOfTick(2)}
	run.require("the runs "+run.wantRuns+" to be left", func() bool {
		var left []string
		for i, name := range runs {
			if testenv.Cluster.Get(t.Context(), run.Key(name), &v1beta2.SparkApplication{}) == nil {
				left = append(left, fmt.Sprint(i+1))
			}
		}
		status := run.schedule().Status
		return !run.inOutage() && strings.Join(left, " ") == run.wantRuns && len(run.driverPod().Finalizers) == 0 &&
			len(status.PastSuccessfulRunNames) == run.wantListed && slices.Contains(status.PastSuccessfulRunNames, runs[1])
	})
	run.expectInjected(first)

	run.StartOperator(testenv.WithOneWorker)
	run.Create(h.RawSchedule(run.Namespace, "last", "{schedule: '@yearly'}"))
	run.AwaitSchedule("last", "Scheduled")
	run.expectNoWritesAfterEnd(slices.DeleteFunc(run.Operator.Writes(), func(write string) bool {
		return !isScheduleWrite(write) || strings.Contains(write, "/last/")
	}))

	status := run.schedule().Status
	h.Expect(t, "the runs that there have been", fmt.Sprint(run.Names()), fmt.Sprint(runs))
	h.Expect(
		t, "the last run, the next and the skips",
		fmt.Sprintln(status.LastRunName, status.NextRun.Sub(midnight), status.Record.Skips), runs[1]+" 3h0m0s 0\n",
	)
}
