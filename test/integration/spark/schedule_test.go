//go:build integration

package spark_test

import (
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestScheduleRecoversFollowsEditsAndSaysWhatItWaitsFor(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	nightly := h.RawSchedule(env.Namespace, "nightly", "{schedule: invalid-cron, concurrencyPolicy: Forbid}")
	nightly.SetLabels(map[string]string{"team": "data"})
	env.Create(nightly)
	status := env.AwaitSchedule("nightly", "InvalidSpec").Status
	h.Expect(t, "state", status.ScheduleState, "FailedValidation")
	h.ExpectPhrases(t, status.Reason, "spec.schedule", "write five fields")

	env.Patch(nightly, "{spec: {schedule: '0 0 29 2 *'}}")
	h.Expect(t, "state", env.AwaitSchedule("nightly", "Scheduled").Status.ScheduleState, "Scheduled")

	env.Patch(nightly, "{spec: {schedule: '@every 1s'}}")
	first := env.AwaitNextRun("nightly", "")
	driver := env.AwaitDriver(first, 1)
	h.Expect(t, "the driver's labels", driver.Labels["team"]+" "+driver.Labels[v1beta2.LabelSchedule], "data nightly")
	env.AwaitEvent("nightly", "RunCreated", first)
	env.AwaitEvent("nightly", "RunIsActive", first, "Forbid")
	h.Expect(t, "runs while one is active", len(env.Names()), 1)

	env.ExitPod(driver, 1)
	second := env.AwaitNextRun("nightly", first)
	testenv.AwaitObject(env, "nightly", "listing the failure", func(s *v1beta2.ScheduledSparkApplication) bool {
		return slices.Equal(s.Status.PastFailedRunNames, []string{first})
	})

	env.Delete(nightly)
	env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta(first)})
	env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta(second)})
}

func TestRunIsStartedByHandUpToTheAdministratorsCap(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds, func(o *testenv.Operator) { o.Options.Settings.MaxActiveRuns = 2 })
	leap := h.RawSchedule(env.Namespace, "leap", "{schedule: '0 0 29 2 *'}")
	env.Create(leap)
	env.AwaitSchedule("leap", "Scheduled")

	env.Patch(leap, "{metadata: {annotations: {stoker.dev/run-now: one}}}")
	first := env.AwaitNextRun("leap", "")
	// This is how the Kubeflow operator's users do it.
	h.Check(
		t,
		testenv.Cluster.Status().Patch(t.Context(), leap, h.MergePatch(`{"status":{"nextRun":"2000-01-01T00:00:00Z"}}`)),
	)
	second := env.AwaitNextRun("leap", first)

	env.Patch(leap, "{metadata: {annotations: {stoker.dev/run-now: two}}}")
	env.AwaitSchedule("leap", "TooManyRuns")
	env.ExitPod(env.AwaitDriver(first, 1), 0)
	env.AwaitDriver(env.AwaitNextRun("leap", second), 1)
	h.Expect(t, "runs", len(env.Names()), 3)
}

func TestRunOutlivesItsTimeToLiveUntilItsScheduleKnowsOfIt(t *testing.T) {
	var isCut atomic.Bool
	var asked atomic.Int32
	env := testenv.New(t, testenv.WithAllKubeflowKinds, func(o *testenv.Operator) {
		o.Intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			switch write := testenv.DescribeRequest(request); {
			case write == "POST sparkapplications":
				isCut.Store(true)
			case write == "GET scheduledsparkapplications/brief":
				asked.Add(1)
			case write == "PUT scheduledsparkapplications/brief/status" && isCut.Load():
				return nil, testenv.ErrConnectionCut
			}
			return next.RoundTrip(request)
		}
	})
	brief := h.RawSchedule(env.Namespace, "brief", "{schedule: '0 0 29 2 *'}", "{timeToLiveSeconds: 0}")
	env.Create(brief)
	env.AwaitSchedule("brief", "Scheduled")
	env.Patch(brief, "{metadata: {annotations: {stoker.dev/run-now: one}}}")
	run := testenv.AwaitObject(
		env, "brief", "about to run",
		func(s *v1beta2.ScheduledSparkApplication) bool { return s.Status.Record.Pending != nil },
	).Status.Record.Pending.Name
	env.ExitPod(env.AwaitDriver(run, 1), 0)
	env.AwaitState(run, "COMPLETED")
	before := asked.Load()
	h.Eventually(t, func() error {
		if asked.Load() < before+2 {
			return errors.New("the operator has not come to the run's end")
		}
		return nil
	})

	isCut.Store(false)
	env.AwaitNextRun("brief", "")
	env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta(run)})
	h.Expect(t, "runs", len(env.Names()), 1)
}
