//go:build integration

package faults_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func failsAndIsRetried(run *sparkRun) {
	run.CrashPod(run.runAttempt(1), "IOError: wrong password "+testenv.SecretValue)
	run.ExitPod(run.runAttempt(2), 0)
}

// dialectScenarios are those of Apache's and Stackable's jobs. The wanted status of Apache's holds the whole state
// history. Stackable's jobs are merged over a template.
var dialectScenarios = []scenario{
	{
		name:       "Apache's job succeeds and is released",
		kind:       apache.SparkApplication.Descriptor,
		writes:     32,
		wantStatus: "/" + h.HealthyStates + " Succeeded ResourceReleased Succeeded; 0 failures, 0 disruptions",
		play:       func(run *sparkRun) { run.ExitPod(run.runAttempt(1), 0) },
	},
	{
		name:        "Apache's job restarts and is retained",
		kind:        apache.SparkApplication.Descriptor,
		writes:      40,
		wantObjects: testenv.ObjectsAfterEnd + 2 + 1,
		spec: "applicationTolerations: {resourceRetainPolicy: Always, " +
			"restartConfig: {restartPolicy: OnFailure, restartBackoffMillis: 0}}",
		wantStatus: h.HealthyStates + " Failed/" + strings.Replace(h.HealthyStates, "Submitted", "ScheduledToRestart", 1) +
			" Succeeded TerminatedWithoutReleaseResources ApplicationFailed with its log, Succeeded; 1 failures, 0 disruptions",
		play: failsAndIsRetried,
	},
	{
		name:        "Stackable's job is retried",
		kind:        stackable.SparkApplication.Descriptor,
		writes:      37,
		wantObjects: testenv.ObjectsAfterEnd + 4,
		spec:        "job: {config: {retryOnFailureCount: 1}}",
		wantStatus:  "Succeeded ApplicationFailed with its log, Succeeded; 1 failures, 0 disruptions",
		play:        failsAndIsRetried,
	},
	{
		name:       "Stackable's job is cleaned up",
		kind:       stackable.SparkApplication.Descriptor,
		writes:     21,
		wantStatus: "Failed ApplicationFailed; 1 failures, 0 disruptions",
		play:       func(run *sparkRun) { run.CrashPod(run.runAttempt(1), "IOError: wrong password "+testenv.SecretValue) },
	},
}

// asKubeflowJob converts the job to the Go type that the scenarios read. The state is Stackable's phase, or Apache's
// histories of the previous and the current attempt with a slash between them. The error message holds the whole
// status.
func (run *sparkRun) asKubeflowJob(ctx context.Context) *v1beta2.SparkApplication {
	raw, found := h.Raw(run.kind, run.Namespace, run.jobName), &v1beta2.SparkApplication{}
	if testenv.Cluster.Get(ctx, run.Key(run.jobName), raw) != nil {
		return found
	}
	found.ObjectMeta = metav1.ObjectMeta{Name: raw.GetName(), UID: raw.GetUID()}
	found.Status.JobStatus = testenv.StatusAs[commonv1.JobStatus](raw)
	state := string(testenv.StatusAs[v1alpha1.SparkApplicationStatus](raw).Phase)
	if history := testenv.StatusAs[apachev1.History](raw); history.CurrentAttemptSummary != nil {
		state = "/" + h.StateSequence(history.StateTransitionHistory)
		if history.PreviousAttemptSummary != nil {
			state = h.StateSequence(history.PreviousAttemptSummary.StateTransitionHistory) + state
		}
	}
	found.Status.AppState = v1beta2.ApplicationState{
		State:        v1beta2.State(state),
		ErrorMessage: fmt.Sprint(raw.Object["status"]),
	}
	return found
}

// testDialectJob plays the scenario of one of Apache's or Stackable's jobs, and checks how it ends.
func (run *sparkRun) testDialectJob() {
	run.DefaultOption = func(o *testenv.Operator) {
		testenv.WithAPI(run.kind.API.Name)(o)
		// Serve only the kind under test, since each kind takes caches of its own.
		o.Options.Kinds = o.Options.Kinds[:1]
	}
	first := run.startFirstOperator(run.injectAtWrite, run.checkOutcomeStoredFirst)
	bystander := run.createBystander(run.kind.Label())
	job := run.BuildResource(run.kind, "pi", "{sparkConf: {spark.db.login: "+testenv.SecretValue+"}, "+run.spec+"}")
	if run.kind == stackable.SparkApplication.Descriptor {
		run.CreateResource(stackable.Template, "base", "{cleanup: {afterFailed: 0s}}")
		job.WithTemplate("base")
	}
	job.Submit()
	run.play(run)

	run.requireWantedEnd()
	run.expectInjected(first)
	run.expectNoSecret(fmt.Sprint(run.job().Status.AppState), first)

	// Another operator reaches an invalid job behind this one in its queue, and has found nothing to do for this one.
	run.StartOperator(testenv.WithOneWorker)
	run.AwaitLog("Starting workers")
	run.CreateResource(run.kind, "last", "{serviceAccountAnnotations: {other: x}}").AwaitCondition("Failed", "InvalidSpec")
	run.expectNoWritesAfterEnd(slices.DeleteFunc(run.Operator.Writes(), func(write string) bool {
		return strings.Contains(write, "/last/")
	}))
	run.Get(bystander.Name, bystander)
}
