//go:build integration

package integration

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscale"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

// Under these, a load of 3 subtasks takes 4, and the limits keep the noise of so short a window out of the result.
const (
	autoscaled = `flinkConfiguration: {job.autoscaler: {enabled: true, stabilization.interval: 0, metrics.window: 1 s, catch-up.duration: 0,
  scale-down.interval: 0, scale-down.max-factor: 1, vertex.max-parallelism: 4}}`
	adaptive = "flinkConfiguration: {jobmanager.scheduler: adaptive}"
	// isStateless still takes checkpoints.
	isStateless = "job: {upgradeMode: stateless}"
)

func scalingKey(pair string) string { return "flinkConfiguration: {job.autoscaler: {" + pair + "}}" }

func scalerSays(reason string) func(*h.FlinkStatus) bool {
	return func(s *h.FlinkStatus) bool { return s.Autoscaler != nil && s.Autoscaler.Reason == reason }
}

// awaitWidth waits until the job has settled at that parallelism.
func (w *flinkWorld) awaitWidth(job *h.Flink, attempt int32, width int) *h.FlinkStatus {
	w.t.Helper()
	status := job.Await("scaled", func(s *h.FlinkStatus) bool {
		return h.Runs(attempt)(s) && scalerSays(autoscale.ReasonSteady)(s) && int(s.Autoscaler.Overrides[standin.Vertex]) == width
	})
	expect(w.t, "the parallelism in Flink", w.manager().Parallelism(), width)
	return status
}

func TestJobIsScaledInPlaceAndBack(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(autoscaled, adaptive, isStateless)
	w.storage.SetLoad(3)
	up := w.awaitWidth(w.count, 1, 4)
	made := up.Autoscaler.Decisions[len(up.Autoscaler.Decisions)-1]
	expect(t, "the decision", made.Method, v1beta1.ScaleInPlace)
	expect(t, "it has been timed", made.RestartSeconds > 0, true)
	expect(t, "TaskManagers", up.TaskManager.Replicas, 4)
	w.awaitEvent("count", "ScalingReport", "scaling in place: ", "Source: first from", "to 4, since it can take")

	// A JobManager without HA forgets what it was asked for.
	w.delete(&w.managerPods()[0])
	w.count.Await("told of the loss", func(s *h.FlinkStatus) bool { return s.Lifecycle.Disruption != nil && h.Runs(1)(s) })
	w.awaitThat("the parallelism to be asked for again", func() bool { w.manager().Checkpoint(); return w.manager().Parallelism() == 4 })

	w.storage.SetLoad(0.5)
	w.awaitWidth(w.count, 1, 1)
	expect(t, "starts", strings.Join(w.storage.History().Starts, ", "), "first empty, first empty")
}

func TestJobIsScaledByAnUpgradeAndReturnsToItsSpec(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(autoscaled)
	w.storage.SetLoad(3)
	expect(t, "the first attempt's end", w.awaitWidth(w.count, 2, 4).Attempts[0].Reason, "Rescaled")
	w.count.Edit(second)
	w.awaitWidth(w.count, 3, 4)

	w.count.Edit(string(h.Merge("job: {autoscalerResetNonce: 1}", scalingKey("scaling.enabled: false"))))
	reset := w.count.Await("advising", func(s *h.FlinkStatus) bool { return h.Runs(4)(s) && scalerSays(autoscale.ReasonAdviceOnly)(s) })
	expect(t, "decisions", len(reset.Autoscaler.Decisions), 1)
	expectPhrases(t, reset.Autoscaler.Decisions[0].Message, "advised and not carried out", "from 1 to")
	expect(t, "the parallelism in Flink", w.manager().Parallelism(), 1)

	w.count.Edit(scalingKey("enabled: false"))
	w.count.Await("without an autoscaler", func(s *h.FlinkStatus) bool { return h.Runs(4)(s) && s.Autoscaler == nil })
	w.awaitThat("its samples to go", func() bool { return w.configMap("stoker-autoscaler-deployment-count").UID == "" })
	w.expectStarts("first empty, first, second, second", 3)
}

func TestSessionJobIsScaled(t *testing.T) {
	w := newFlinkWorld(t)
	job := w.sessionJob("jar", autoscaled)
	job.AwaitRunning(1)
	w.storage.SetLoad(3)
	w.awaitWidth(job, 2, 4)
	w.expectStarts("first empty, first", 1)
}

func TestStateIsDroppedForARescaleOnlyIfThatIsAllowed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		spec    []string
		attempt int32
	}{
		"checkpoints, and the default scheduler": {[]string{isStateless}, 2},
		"no checkpoints, and the adaptive one":   {[]string{stateless, adaptive}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlinkWorld(t)
			w.runCount(append(c.spec, autoscaled)...)
			w.storage.SetLoad(3)
			expectPhrases(t, w.count.Await("held back", scalerSays(autoscale.ReasonStateAtRisk)).Autoscaler.Message, "job.autoscaler.scaling.allow-state-loss")
			w.awaitEvent("count", "StateAtRisk")
			w.expectStarts("first empty", 0)
			w.count.Edit(scalingKey("scaling.allow-state-loss: true"))
			w.awaitWidth(w.count, c.attempt, 4)
			expect(t, "starts", strings.Join(w.storage.History().Starts, ", "), "first empty, first empty")
		})
	}
}

func TestRescaleInPlaceWaitsForTheFirstCheckpoint(t *testing.T) {
	w := newFlinkWorld(t)
	w.storage.SetLoad(3)
	w.count.Apply(sessionCluster, application, checkpoints, autoscaled, adaptive)
	expectPhrases(t, w.count.Await("held back", scalerSays(autoscale.ReasonStateAtRisk)).Autoscaler.Message, "first checkpoint")
	w.manager().Checkpoint()
	w.awaitWidth(w.count, 1, 4)
	w.expectStarts("first empty", 0)
}

func TestSlotsThatNeverComeAreGivenUpWithTheLoad(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(autoscaled, adaptive)
	w.storage.SetSlots(1)
	w.storage.SetLoad(3)
	w.count.Await("waiting", func(s *h.FlinkStatus) bool { return strings.Contains(s.Autoscaler.Message, "takes free slots") })
	w.storage.SetLoad(0.7)
	w.awaitWidth(w.count, 1, 1)
}

func TestOverridesThatFlinkIgnoresCostOneRestart(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(autoscaled, "job: {args: [first, "+standin.IgnoresOverrides+"]}")
	w.storage.SetLoad(3)
	w.count.Await("held back", scalerSays(autoscale.ReasonIgnored))
	w.expectStarts("first empty, first", 1)
}

func TestTroubleWithMetricsIsShownAndStopsNothing(t *testing.T) {
	w := newFlinkWorld(t)
	w.storage.SetLoad(math.NaN())
	w.runCount(autoscaled, adaptive)
	expectPhrases(t, w.count.Await("without metrics", scalerSays(autoscale.ReasonMetricsMissing)).Autoscaler.Message, "for Source: first")

	w.storage.SetLoad(3)
	refuse := func(method, suffix string, code int) {
		w.answerWith(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Method == method && strings.HasSuffix(r.URL.Path, suffix) {
				http.Error(out, `{"errors":["not today"]}`, code)
			} else {
				next.ServeHTTP(out, r)
			}
		})
	}
	refuse(http.MethodPut, "/resource-requirements", http.StatusBadRequest)
	w.awaitEvent("count", "ScalingRefused", "not today")
	refuse(http.MethodGet, "/metrics", http.StatusInternalServerError)
	silent := w.count.Await("without metrics", scalerSays(autoscale.ReasonMetricsMissing))
	expectPhrases(t, silent.Autoscaler.Message, "not today")
	expect(t, "the job", silent.Lifecycle.Reason, "Running")
}

func TestSamplesThatCannotBeKeptAreReported(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount(adaptive)
	quota := w.limit(corev1.ResourceList{"configmaps": resource.MustParse("0")})
	w.storage.SetLoad(3)
	w.count.Edit(autoscaled)
	expectPhrases(t, w.count.Await("without metrics", scalerSays(autoscale.ReasonMetricsMissing)).Autoscaler.Message, "exceeded quota")
	w.delete(quota)
	w.awaitWidth(w.count, 1, 4)
}

func TestSamplesAndDelaysOutliveTheOperator(t *testing.T) {
	w := newFlinkWorld(t)
	w.storage.SetLoad(0.5)
	w.runCount(autoscaled, adaptive, scalingKey("scale-down.interval: 1 h"), "job: {parallelism: 4}")
	w.count.Await("delayed", scalerSays(autoscale.ReasonDelayed))
	// The samples are stored after the status.
	w.awaitThat("the delay to be stored", func() bool {
		return len(autoscale.Decode(w.configMap("stoker-autoscaler-deployment-count").BinaryData["history.json.gz"]).Shrinking) > 0
	})
	// Had it forgotten, the hour would begin again.
	w.start(ahead(time.Hour))
	w.awaitWidth(w.count, 1, 1)
}
