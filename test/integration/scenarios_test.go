//go:build integration

package integration

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/dialect"
	h "stoker.dev/stoker/test/harness"
)

// scenario is a story that must end the same whatever happens to the operator. A further kind of job adds its own.
type scenario struct {
	name string
	// writes is how many the operator makes if nothing goes wrong. Each is a point at which every fault strikes.
	writes int
	spec   string
	// timetable, if it is set, makes this the story of a schedule.
	timetable string
	// kind, if it is set, makes it that of one of Apache's or Stackable's jobs.
	kind *dialect.Kind
	play func(*trial)
	// ending is the job's last status in short, and left is how many objects it is left with.
	ending string
	left   int
}

const retriedOnce = "restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}"

var scenarios = []scenario{
	{
		name: "succeed", writes: 13, ending: "COMPLETED Succeeded; 0 failures, 0 disruptions", left: ofALaunch,
		play: func(t *trial) { t.exit(t.runs(1), 0) },
	},
	{
		name: "fail and retry", writes: 35, spec: retriedOnce, left: ofALaunch + 2,
		ending: "COMPLETED ApplicationFailed with its log, Succeeded; 1 failures, 0 disruptions",
		play: func(t *trial) {
			t.crash(t.runs(1), "IOError: wrong password "+confidential)
			t.exit(t.runs(2), 0)
		},
	},
	{
		name: "edit", writes: 33, ending: "COMPLETED SpecChanged, Succeeded; 0 failures, 0 disruptions", left: ofALaunch,
		play: func(t *trial) {
			driver := t.runs(1)
			t.edit("pi", "{arguments: [again]}")
			t.stops(driver, "PENDING_RERUN")
			t.exit(t.runs(2), 0)
		},
	},
	{
		name: "suspend", writes: 34, ending: "COMPLETED Suspended, Succeeded; 0 failures, 0 disruptions", left: ofALaunch,
		play: func(t *trial) {
			driver := t.runs(1)
			t.edit("pi", "{suspend: true}")
			t.stops(driver, "SUSPENDING")
			t.need("the job to be suspended", t.isIn("SUSPENDED"))
			t.edit("pi", "{suspend: false}")
			t.exit(t.runs(2), 0)
		},
	},
	{
		name: "evict", writes: 33, spec: retriedOnce, ending: "COMPLETED Evicted, Succeeded; 0 failures, 1 disruptions", left: ofALaunch,
		play: func(t *trial) {
			driver := t.runs(1)
			h.Check(t.t, t.evict(driver))
			t.settle("the deletion to be seen", func() bool { return newest(t.job()).StoppingTime != nil })
			h.Check(t.t, plane.StopPod(t.t.Context(), driver))
			t.exit(t.runs(2), 0)
		},
	},
	{
		name: "clean up", writes: 25, spec: "driverPodDisruptionBudget: true", ending: "FAILED ApplicationFailed; 1 failures, 0 disruptions",
		play: func(t *trial) {
			t.crash(t.runs(1), "IOError: wrong password "+confidential)
			t.settle("the driver and its log to be kept", func() bool { return t.isIn("FAILED")() && t.owned() == ofALaunch+2 })
			t.edit("pi", "{cleanup: {afterFailed: 0}}")
		},
	},
	{
		name: "delete and recreate", writes: 25, ending: "COMPLETED Succeeded; 0 failures, 0 disruptions", left: ofALaunch,
		play: func(t *trial) {
			driver := t.runs(1)
			t.delete(&job{ObjectMeta: t.meta("pi")})
			t.settle("only the driver to be left", func() bool { return t.owned() == 1 && len(t.pod().Finalizers) == 0 })
			t.applyJob()
			t.settle("the new job to wait", func() bool { return t.job().Status.Lifecycle != nil && t.job().Status.Lifecycle.Reason == "NameTaken" })
			t.need("the old driver to be deleted", func() bool { return t.pod().DeletionTimestamp != nil })
			h.Check(t.t, plane.StopPod(t.t.Context(), driver))
			t.need("the old driver to go", func() bool { return t.pod().UID != driver.UID })
			t.exit(t.runs(1), 0)
		},
	},
}

// runs waits for an attempt's driver, and starts it.
func (t *trial) runs(attempt int) (driver *corev1.Pod) {
	t.t.Helper()
	t.need(fmt.Sprint("the driver of attempt ", attempt), func() bool {
		driver = t.pod()
		return driver.Labels["stoker.dev/attempt"] == fmt.Sprint(attempt)
	})
	t.settle("its launch to be stored", func() bool { return newest(t.job()).DriverUID == driver.UID })
	t.run(driver)
	t.settle("the job to run", func() bool { return newest(t.job()).RunningTime != nil })
	return driver
}

// stops waits for the operator to delete a driver, and stops it.
func (t *trial) stops(driver *corev1.Pod, meanwhile string) {
	t.t.Helper()
	t.need("the driver to be deleted", func() bool { return t.pod().DeletionTimestamp != nil })
	t.settle("the job to wait for it", t.isIn(meanwhile))
	h.Check(t.t, plane.StopPod(t.t.Context(), driver))
}

func (t *trial) isIn(state string) func() bool {
	return func() bool { return string(t.job().Status.AppState.State) == state }
}

func endingOf(j *job) string {
	if j.Status.Lifecycle == nil {
		return "no status"
	}
	var attempts []string
	for _, attempt := range j.Status.Attempts {
		attempts = append(attempts, attempt.Reason+map[bool]string{true: " with its log"}[attempt.LogSecret != ""])
	}
	return fmt.Sprintf("%s %s; %d failures, %d disruptions", j.Status.AppState.State, strings.Join(attempts, ", "),
		j.Status.Lifecycle.Failures, j.Status.Lifecycle.Disruptions)
}
