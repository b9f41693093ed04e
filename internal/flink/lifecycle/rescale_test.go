package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/scaling"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

const adaptiveScheduler = "flinkConfiguration: {jobmanager.scheduler: adaptive}"

func vertexOverrides(text string) string {
	return fmt.Sprintf("flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: %q}", text)
}

// runningAdaptively runs a job whose vertex a has the parallelism 2 by an override, and whose vertex b has 1.
func runningAdaptively(t *testing.T, patches ...string) *testJob {
	r := running(t, append([]string{adaptiveScheduler, vertexOverrides("a:2")}, patches...)...)
	r.schedulerWants(2, 1)
	return r
}

func (r *testJob) schedulerWants(a, b int32) {
	r.JobManager.Scaling = &scaling.Observation{Requested: map[string]int32{"a": a, "b": b}}
}

func (r *testJob) isUpgrading() bool {
	return r.Status.ReconciliationStatus.State == v1beta1.StateUpgrading
}

func hasEvent(outcome Outcome, reason string) bool {
	return slices.ContainsFunc(outcome.Events, func(event kinds.Event) bool { return event.Reason == reason })
}

func TestEditOfOnlyTheOverridesRescalesInPlace(t *testing.T) {
	r := runningAdaptively(t)
	asked := r.decide(0, vertexOverrides("a:4,b:3"))
	if !maps.Equal(asked.Actions.Rescale, map[string]int32{"a": 4, "b": 3}) || !hasEvent(asked, eventSpecChanged) ||
		asked.IsRoutine {
		t.Fatalf("got %+v and %v", asked.Actions, asked.Events)
	}
	if again := r.decide(time.Second); again.Actions.Rescale == nil || len(again.Events) > 0 {
		t.Fatalf("after a lost request: got %+v and %v", again.Actions, again.Events)
	}
	r.schedulerWants(4, 3)
	done := r.decide(time.Second)
	specs := r.Status.ReconciliationStatus
	if !hasEvent(done, scaling.EventScaling) || r.Status.Lifecycle.Fingerprint != r.Desired.Fingerprint ||
		!strings.Contains(specs.LastStableSpec, "a:4,b:3") {
		t.Fatalf("got %v and %+v", done.Events, specs)
	}
	if settled := r.decide(time.Second); !settled.IsRoutine || r.isUpgrading() || len(r.Status.Attempts) != 1 {
		t.Errorf("got %+v and %+v", settled.Actions, r.Status)
	}
}

func TestEditThatTheSchedulerCannotCarryOutIsAnUpgrade(t *testing.T) {
	for name, c := range map[string]struct {
		before, edit string
		change       func(*testJob)
	}{
		"the default scheduler": {before: "flinkConfiguration: {jobmanager.scheduler: default}"},
		"Flink 1.17":            {before: "flinkVersion: v1_17"},
		"standalone mode":       {before: "mode: standalone"},
		"in-place scaling is off": {
			before: "flinkConfiguration: {kubernetes.operator.job.upgrade.inplace-scaling.enabled: false}",
		},
		"an override is removed":     {edit: vertexOverrides("b:3")},
		"a value is no parallelism":  {edit: vertexOverrides("a:0")},
		"another field changes":      {edit: edited},
		"another option changes":     {edit: "flinkConfiguration: {pipeline.max-parallelism: 64}"},
		"restartNonce changes":       {edit: "restartNonce: 1"},
		"Flink has other scheduling": {change: func(r *testJob) { r.JobManager.Scaling.Requested = nil }},
		"no checkpoint yet":          {change: func(r *testJob) { r.JobManager.Checkpoints.Newest = nil }},
		"no periodic checkpoints":    {change: func(r *testJob) { r.JobManager.Checkpoints.Enabled = false }},
		"the JobManager crashes": {change: func(r *testJob) {
			r.JobManager, r.Cluster.Problem = nil, diagnose.Problem{Reason: reasons.OutOfMemory}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := runningAdaptively(t, "{"+c.before+"}")
			if c.change != nil {
				c.change(r)
			}
			if outcome := r.decide(0, vertexOverrides("a:4"), "{"+c.edit+"}"); outcome.Actions.Rescale != nil ||
				!r.isUpgrading() {
				t.Errorf("got %+v and %+v", outcome.Actions, r.Status.Lifecycle)
			}
		})
	}
}

func TestUnreachableJobManagerDoesNotTurnARescaleIntoAnUpgrade(t *testing.T) {
	for _, wasAsked := range []bool{false, true} {
		r := runningAdaptively(t, "job: {upgradeMode: stateless}")
		if r.spec = append(r.spec, vertexOverrides("a:4")); wasAsked {
			r.decide(0)
		}
		r.JobManager, r.RESTError = nil, "timeout"
		for range 3 {
			if outcome := r.decide(time.Hour); outcome.Actions.Rescale != nil || outcome.Actions.removesCluster() ||
				r.Status.Lifecycle.Phase != v1beta1.PhaseDeployed {
				t.Fatalf("got %+v and %+v", outcome.Actions, r.Status.Lifecycle)
			}
		}
		r.reports(v1beta1.FlinkRunning, 1)
		r.RESTError = ""
		r.schedulerWants(2, 1)
		if outcome := r.decide(time.Second); outcome.Actions.Rescale["a"] != 4 {
			t.Errorf("got %+v and %+v", outcome.Actions, r.Status.Lifecycle)
		}
	}
}

func TestRescaleThatFlinkDoesNotTakeBecomesAnUpgradeThatCanBeRolledBack(t *testing.T) {
	for name, fail := range map[string]func(*testJob){
		"refused": func(r *testJob) {
			r.Status = ApplyResult(r.Input, ActionResult{Failure: &ActionFailure{Message: "too wide", IsDefinite: true}}).Status
		},
		"ignored": func(r *testJob) { r.Now = r.Now.Add(rescaleTimeout) },
	} {
		t.Run(name, func(t *testing.T) {
			r := runningAdaptively(t)
			r.decide(0, vertexOverrides("a:999"))
			fail(r)
			if r.decide(time.Second); !r.isUpgrading() || strings.Contains(r.Status.ReconciliationStatus.LastStableSpec, "999") {
				t.Errorf("got %+v", r.Status.ReconciliationStatus)
			}
		})
	}
}

func TestEditThatIsTakenBackInMidRescaleIsUndoneInFlink(t *testing.T) {
	r := runningAdaptively(t)
	r.decide(0, vertexOverrides("a:4"))
	r.schedulerWants(4, 1)
	if outcome := r.decide(0, vertexOverrides("a:2")); outcome.Actions.Rescale["a"] != 2 {
		t.Errorf("got %+v", outcome.Actions)
	}

	r = runningAdaptively(t)
	r.decide(0, vertexOverrides("a:2,b:3"))
	r.schedulerWants(2, 3)
	if r.decide(0, vertexOverrides("a:2")); !r.isUpgrading() {
		t.Errorf("the vertex b keeps a parallelism that no spec gives it: %+v", r.Status.Lifecycle)
	}
}

func TestAutoscalerResetNonceThatIsPutBackResetsNothing(t *testing.T) {
	r := running(t, "{job: {autoscalerResetNonce: 1}, flinkConfiguration: {job.autoscaler.enabled: true}}")
	r.Status.Autoscaler.Overrides = map[string]int32{"a": 4}
	r.decide(0, "job: {autoscalerResetNonce: null}")
	if r.decide(0, "job: {autoscalerResetNonce: 1}"); r.Status.Autoscaler.Overrides["a"] != 4 {
		t.Errorf("got %+v", r.Status.Autoscaler)
	}
	if r.decide(0, "job: {autoscalerResetNonce: 2}"); len(r.Status.Autoscaler.Overrides) > 0 {
		t.Errorf("a new nonce: got %+v", r.Status.Autoscaler)
	}
}
