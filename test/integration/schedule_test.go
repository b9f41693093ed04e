//go:build integration

package integration

import (
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
)

type schedule = v1beta2.ScheduledSparkApplication

// awaitSchedule waits until a condition of the schedule has that reason.
func (w *world) awaitSchedule(name, reason string) *schedule {
	w.t.Helper()
	return awaitObject(w, name, reason, func(s *schedule) bool {
		return s.Status.ObservedGeneration == s.Generation &&
			slices.ContainsFunc(s.Status.Conditions, func(c metav1.Condition) bool { return c.Reason == reason })
	})
}

// nextRun waits for a last run that is not the one before.
func (w *world) nextRun(name, before string) string {
	w.t.Helper()
	return awaitObject(w, name, "past the run "+before, func(s *schedule) bool { return s.Status.LastRunName != before }).Status.LastRunName
}

// Faults 26 and 27.
func TestScheduleRecoversFollowsEditsAndSaysWhatItWaitsFor(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow)
	nightly := h.RawSchedule(w.namespace, "nightly", "{schedule: invalid-cron, concurrencyPolicy: Forbid}")
	nightly.SetLabels(map[string]string{"team": "data"})
	w.create(nightly)
	status := w.awaitSchedule("nightly", "InvalidSpec").Status
	expect(t, "state", status.ScheduleState, "FailedValidation")
	expectPhrases(t, status.Reason, "spec.schedule", "write five fields")

	w.patch(nightly, "{spec: {schedule: '0 0 29 2 *'}}")
	expect(t, "state", w.awaitSchedule("nightly", "Scheduled").Status.ScheduleState, "Scheduled")

	w.patch(nightly, "{spec: {schedule: '@every 1s'}}")
	first := w.nextRun("nightly", "")
	driver := w.driver(first, 1)
	expect(t, "the driver's labels", driver.Labels["team"]+" "+driver.Labels[v1beta2.LabelSchedule], "data nightly")
	w.awaitEvent("nightly", "RunCreated", first)
	w.awaitEvent("nightly", "RunIsActive", first, "Forbid")
	expect(t, "runs while one is active", len(w.Names()), 1)

	w.exit(driver, 1)
	second := w.nextRun("nightly", first)
	awaitObject(w, "nightly", "listing the failure", func(s *schedule) bool { return slices.Equal(s.Status.PastFailedRunNames, []string{first}) })

	w.delete(nightly)
	w.awaitGone(&job{ObjectMeta: w.meta(first)})
	w.awaitGone(&job{ObjectMeta: w.meta(second)})
}

func TestRunIsStartedByHandUpToTheAdministratorsCap(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow, func(o *operator) { o.options.Settings.MostActiveRuns = 2 })
	leap := h.RawSchedule(w.namespace, "leap", "{schedule: '0 0 29 2 *'}")
	w.create(leap)
	w.awaitSchedule("leap", "Scheduled")

	w.patch(leap, "{metadata: {annotations: {stoker.dev/run-now: one}}}")
	first := w.nextRun("leap", "")
	// This is how the Kubeflow operator's users do it.
	h.Check(t, plane.Status().Patch(t.Context(), leap, client.RawPatch(types.MergePatchType, []byte(`{"status":{"nextRun":"2000-01-01T00:00:00Z"}}`))))
	second := w.nextRun("leap", first)

	w.patch(leap, "{metadata: {annotations: {stoker.dev/run-now: two}}}")
	w.awaitSchedule("leap", "TooManyRuns")
	w.exit(w.driver(first, 1), 0)
	w.driver(w.nextRun("leap", second), 1)
	expect(t, "runs", len(w.Names()), 3)
}

func TestRunOutlivesItsTimeToLiveUntilItsScheduleKnowsOfIt(t *testing.T) {
	var isCut atomic.Bool
	var asked atomic.Int32
	w := newWorld(t, withAllOfKubeflow, func(o *operator) {
		o.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			switch write := describe(request); {
			case write == "POST sparkapplications":
				isCut.Store(true)
			case write == "GET scheduledsparkapplications/brief":
				asked.Add(1)
			case write == "PUT scheduledsparkapplications/brief/status" && isCut.Load():
				return nil, errCut
			}
			return next.RoundTrip(request)
		}
	})
	brief := h.RawSchedule(w.namespace, "brief", "{schedule: '0 0 29 2 *'}", "{timeToLiveSeconds: 0}")
	w.create(brief)
	w.awaitSchedule("brief", "Scheduled")
	w.patch(brief, "{metadata: {annotations: {stoker.dev/run-now: one}}}")
	run := awaitObject(w, "brief", "about to run", func(s *schedule) bool { return s.Status.Ticks.Pending != nil }).Status.Ticks.Pending.Name
	w.exit(w.driver(run, 1), 0)
	w.AwaitState(run, "COMPLETED")
	before := asked.Load()
	h.Eventually(t, func() error {
		if asked.Load() < before+2 {
			return errors.New("the operator has not come to the run's end")
		}
		return nil
	})

	isCut.Store(false)
	w.nextRun("brief", "")
	w.awaitGone(&job{ObjectMeta: w.meta(run)})
	expect(t, "runs", len(w.Names()), 1)
}
