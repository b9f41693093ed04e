//go:build integration

package integration

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
)

func failsAndIsRetried(t *trial) {
	t.crash(t.runs(1), "IOError: wrong password "+confidential)
	t.exit(t.runs(2), 0)
}

// dialectScenarios have Apache's whole history in their endings. Stackable's jobs lie over a template.
var dialectScenarios = []scenario{
	{
		name: "Apache's job succeeds and is released", kind: apache.SparkApplication, writes: 31,
		ending: "/" + h.Healthy + " Succeeded ResourceReleased Succeeded; 0 failures, 0 disruptions",
		play:   func(t *trial) { t.exit(t.runs(1), 0) },
	},
	{
		name: "Apache's job restarts and is retained", kind: apache.SparkApplication, writes: 37, left: ofALaunch + 2 + 1,
		spec: "applicationTolerations: {resourceRetainPolicy: Always, restartConfig: {restartPolicy: OnFailure, restartBackoffMillis: 0}}",
		ending: h.Healthy + " Failed/" + strings.Replace(h.Healthy, "Submitted", "ScheduledToRestart", 1) +
			" Succeeded TerminatedWithoutReleaseResources ApplicationFailed with its log, Succeeded; 1 failures, 0 disruptions",
		play: failsAndIsRetried,
	},
	{
		name: "Stackable's job is retried", kind: stackable.SparkApplication, writes: 37, left: ofALaunch + 4, spec: "job: {config: {retryOnFailureCount: 1}}",
		ending: "Succeeded ApplicationFailed with its log, Succeeded; 1 failures, 0 disruptions", play: failsAndIsRetried,
	},
	{
		name: "Stackable's job is cleaned up", kind: stackable.SparkApplication, writes: 21, ending: "Failed ApplicationFailed; 1 failures, 0 disruptions",
		play: func(t *trial) { t.crash(t.runs(1), "IOError: wrong password "+confidential) },
	},
}

// translated returns the job in the form that the stories read, with all that its own API tells as its state.
func (t *trial) translated(ctx context.Context) *job {
	raw, found := h.Raw(t.kind, t.namespace, t.current), &job{}
	if plane.Get(ctx, t.key(t.current), raw) != nil {
		return found
	}
	found.ObjectMeta, found.Status.JobStatus = metav1.ObjectMeta{Name: raw.GetName(), UID: raw.GetUID()}, statusAs[commonv1.JobStatus](raw)
	state := string(statusAs[v1alpha1.SparkApplicationStatus](raw).Phase)
	if history := statusAs[apachev1.History](raw); history.CurrentAttemptSummary != nil {
		if state = "/" + h.Sequence(history.StateTransitionHistory); history.PreviousAttemptSummary != nil {
			state = h.Sequence(history.PreviousAttemptSummary.StateTransitionHistory) + state
		}
	}
	found.Status.AppState = v1beta2.ApplicationState{State: v1beta2.State(state), ErrorMessage: fmt.Sprint(raw.Object["status"])}
	return found
}

func (t *trial) holdDialect(test *testing.T) {
	bystander := &corev1.ConfigMap{}
	// Only the kind of the story, since each takes caches of its own.
	first := t.begin(test, func(o *operator) { serving(t.kind.API)(o); o.options.Kinds = o.options.Kinds[:1] }, func() {
		bystander.ObjectMeta = t.meta("bystander")
		bystander.Labels = map[string]string{"stoker.dev/kind": t.kind.Label(), "stoker.dev/job": "pi", "stoker.dev/attempt": "1"}
		t.create(bystander)
		subject := t.draft(t.kind, "pi", "{sparkConf: {spark.db.login: "+confidential+"}, "+t.spec+"}")
		if t.kind == stackable.SparkApplication {
			t.put(stackable.Template, "base", "{cleanup: {afterFailed: 0s}}")
			subject.over("base")
		}
		subject.store()
	})
	t.play(t)
	t.need(fmt.Sprintf("%q and %d objects", t.ending, t.left), func() bool {
		return t.outage.Load() == nil && endingOf(t.job()) == t.ending && len(t.pod().Finalizers) == 0 && t.owned() == t.left
	})
	t.expectStruck(first)
	if told := fmt.Sprint(t.job().Status.AppState, first.logged(), t.operator.logged()); strings.Contains(told, confidential) {
		test.Errorf("a configuration value got out: %s", told)
	}

	t.start(oneWorker)
	t.awaitLog("Starting workers")
	t.put(t.kind, "last", "{serviceAccountAnnotations: {other: x}}").holds("Failed", "InvalidSpec")
	if writes := slices.DeleteFunc(t.operator.written(), func(w string) bool { return strings.Contains(w, "/last/") }); len(writes) > 0 {
		test.Errorf("after the end, an operator wrote %v", writes)
	}
	h.Check(test, plane.Get(test.Context(), t.key(bystander.Name), bystander))
}
