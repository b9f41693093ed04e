package why_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/preview"
	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
	h "stoker.dev/stoker/test/harness"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func factsOf(kind *dialect.Kind, spec []byte, status string) *why.Facts {
	object := &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "pi", CreationTimestamp: metav1.NewTime(noon)}, Spec: spec}
	if status != "" {
		object.Status = []byte(h.JSON(status))
	}
	plan := preview.Of(dialect.DefaultSettings(), kind, object, nil)
	return &why.Facts{Detail: &view.Detail{Job: view.Of(kind, object)}, Preview: plan, Now: noon.Add(time.Hour)}
}

// held returns a status in which Ready is false and that condition is true, for one reason.
func held(condition, reason, message string) string {
	said := fmt.Sprintf("reason: %s, message: %q, lastTransitionTime: '2026-01-01T12:00:00Z'", reason, message)
	return fmt.Sprintf("{conditions: [{type: Ready, status: 'False', %s}, {type: %s, status: 'True', %[1]s}]}", said, condition)
}

func text(d why.Diagnosis) string {
	return fmt.Sprint(d.Cause, ": ", d.Summary, " ", d.Next, d.Evidence, d.Manifest)
}

// The end-to-end tests bring the usual causes about. These are the forms that they do not.
func TestCauses(t *testing.T) {
	const exited = "driver container failed with ExitCode: 1, Reason: Error: "
	const denial = `pods "pi-driver" is forbidden: User "system:serviceaccount:team:%s" cannot list resource "secrets" in API group "" in the namespace "team"`
	own := fmt.Sprintf(denial, "stoker-job-kubeflow-pi")
	for _, c := range []struct {
		reason, message, log string
		want                 []string
	}{
		{"StartDeadlineExceeded", `Spark did not start: the driver cannot start: secret "keys" not found`, "", []string{"MissingSecret:", "Then run the job again"}},
		{"StartDeadlineExceeded", "the driver waits for a node: untolerated taint. preemption: Insufficient cpu", "", []string{"Unschedulable:", "taints"}},
		{"ContainerNotCreated", "couldn't find key user in Secret team/db", "", []string{"MissingSecret: The driver needs the key user, which the Secret db lacks"}},
		{"ApplicationFailed", exited + `KeyError: secret "keys" not found`, "", []string{"UserException:"}},
		{"OutOfMemory", exited + "in a task, java.lang.OutOfMemoryError: Java heap space; raise spec.executor.memory", "", []string{
			"ExecutorOutOfMemory:", "Raise spec.executor.memory,",
		}},
		{"ApplicationFailed", exited + "in a task, java.io.EOFException", "SparkException: Python worker exited unexpectedly (crashed)\n", []string{
			"ExecutorOutOfMemory: A Python worker was killed",
		}},
		{"OutOfMemory", exited + "java.lang.OutOfMemoryError: Java heap space; raise spec.driver.memory", "", []string{"OutOfMemory: The driver ran out of heap."}},
		{"ApplicationFailed", exited + "in a task, java.lang.ArithmeticException: / by zero", "", []string{"A task failed with java.lang.ArithmeticException"}},
		{"ApplicationFailed", exited + "Error: Failed to load class a.B.", "Local jar /a.jar does not exist", []string{"MissingMainFile: The file /a.jar"}},
		{"ApplicationFailed", "driver container failed with ExitCode: 3, Reason: Error", "giving up", []string{"ApplicationFailed:", "log giving up"}},
		{"Evicted", "the kubelet evicted the driver: Usage of EmptyDir volume exceeds the limit", "", []string{"a limit of its own"}},
		{"ApplicationFailed", exited + "a.KubernetesClientException: Failure", own, []string{"MissingPermission:", "may not list secrets", "  - secrets\n"}},
		// The first is denied only as it tidies up, and the second prints what would give another account a role.
		{"ApplicationFailed", exited + "ValueError: no", own, []string{"UserException:"}},
		{"ApplicationFailed", exited + "a.KubernetesClientException: Failure", fmt.Sprintf(denial, "admin"), []string{"UserException:"}},
		{"OfALaterRelease", "something is new", "", []string{"OfALaterRelease: Something is new. `stoker logs pi -n team`"}},
	} {
		f := factsOf(kubeflow.SparkApplication, h.Spec(), held("Failed", c.reason, c.message))
		f.Log = c.log
		h.ExpectPhrases(t, text(why.Explain(f)), c.want...)
	}
}

func TestExcerptLeadsUpToTheErrorWithoutSecrets(t *testing.T) {
	f := factsOf(kubeflow.SparkApplication, h.Spec("{sparkConf: {spark.db.url: hush-hush-hush}}"), held("Failed", "ApplicationFailed", "java.io.IOException: no"))
	f.Log = `26/01/01 12:00:00 WARN Loader: nothing to do with it
Exception in thread "main" a.Wrapper: at hush-hush-hush
	at a.B.one(B.java:1)
	at a.B.two(B.java:2)
	at a.B.three(B.java:3)
Caused by: java.io.IOException: ` + "\x1b[2J" + `
	at a.C.one(C.java:1)
	... 3 more
26/01/01 12:00:01 INFO ShutdownHookManager: Shutdown hook called
goodbye
`
	evidence := why.Explain(f).Evidence
	h.Expect(t, "the excerpt", evidence[len(evidence)-1].Text, `Exception in thread "main" a.Wrapper: at [redacted]
    at a.B.one(B.java:1)
    at a.B.two(B.java:2)
Caused by: java.io.IOException:  [2J
    at a.C.one(C.java:1)`)
}

func TestFlinkCauses(t *testing.T) {
	spec := []byte(`{"job": {"upgradeMode": "savepoint"}}`)
	stopping := func(since string) string {
		return string(h.Merge(held("Reconciling", "Savepointing", "stopping"), "lifecycle: {stop: {time: '2026-01-01T"+since+":00Z'}}"))
	}
	for status, want := range map[string]string{
		held("Reconciling", "StopPending", "edited; waiting for the job to run. To start, say so."): "is stuck, waiting for the job to run.",
		stopping("12:00"): "UpgradeStuck: The upgrade is stuck, since",
		held("Stalled", "StateUnknown", "the job is not started"):                        "savepointRedeployNonce",
		held("Failed", "ApplicationFailed", "The entry point class 'a.B' was not found"): "MissingMainClass: The main class a.B ",
	} {
		h.ExpectPhrases(t, text(why.Explain(factsOf(flink.Deployment, spec, status))), want)
	}

	h.Expect(t, "a savepoint that has just begun", why.Explain(factsOf(flink.Deployment, spec, stopping("12:59"))).Cause, why.Healthy)

	for _, c := range []struct{ state, log, want string }{
		{"RESTARTING", "INFO Map FAILED\njava.lang.IllegalStateException: no\n", "UserException: The job failed with java.lang.IllegalStateException: no."},
		{"RESTARTING", "java.lang.OutOfMemoryError: Java heap space\n", "OutOfMemory: The job ran out of heap."},
		{"CREATED", `pods "a" is forbidden: exceeded quota: small, requested: pods=1. Received`, "QuotaExceeded: A TaskManager cannot be created"},
		{"CREATED", "", "Healthy"},
	} {
		f := factsOf(flink.Deployment, spec, string(h.Merge(held("Reconciling", "JobPending", "waiting"), "jobStatus: {state: "+c.state+"}")))
		f.Log = c.log
		h.ExpectPhrases(t, text(why.Explain(f)), c.want)
	}

	f := factsOf(flink.Deployment, spec, held("Reconciling", "JobPending", "waiting for all the job's tasks to run"))
	f.Pods = f.PodsOf([]corev1.Pod{{
		ObjectMeta: metav1.ObjectMeta{Name: "pi-taskmanager-1-1", Labels: map[string]string{"component": "taskmanager"}, CreationTimestamp: f.Created},
		Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "Insufficient memory"}}},
	}}, nil, f.Now)
	h.ExpectPhrases(t, text(why.Explain(f)), "Unschedulable: A TaskManager fits on no node, for lack of memory.")
}

func TestWhoWatches(t *testing.T) {
	operator := func(ready int32, config view.Config) []view.Operator {
		if config.Kinds == nil {
			config.Kinds = []*dialect.Kind{kubeflow.SparkApplication}
		}
		return []view.Operator{{Namespace: "stoker", Name: "stoker", Ready: ready, Config: config}}
	}
	selects := view.Config{Selector: labels.SelectorFromSet(labels.Set{"spark": "on"})}
	theRest := h.Must(labels.Parse("!spark"))
	for i, c := range []struct {
		install why.Install
		age     time.Duration
		want    string
	}{
		{why.Install{Operators: operator(1, view.Config{Namespaces: []string{"other"}})}, 0, why.NamespaceNotWatched},
		{why.Install{Operators: operator(1, selects)}, 0, why.NamespaceNotWatched},
		{why.Install{Operators: operator(1, selects), NamespaceLabels: map[string]string{"spark": "on"}}, 0, why.NotSeenYet},
		{why.Install{Operators: operator(1, view.Config{Jobs: selects.Selector})}, 0, why.JobNotSelected},
		{why.Install{Operators: append(operator(1, view.Config{Jobs: selects.Selector}), operator(0, view.Config{Jobs: theRest})...)}, 0, why.OperatorDown},
		{why.Install{Operators: operator(1, view.Config{Jobs: theRest})}, 0, why.NotSeenYet},
		{why.Install{Operators: operator(1, view.Config{Kinds: []*dialect.Kind{flink.Deployment}})}, 0, why.APINotServed},
		{why.Install{Operators: operator(0, view.Config{})}, 0, why.OperatorDown},
		{why.Install{Operators: operator(1, view.Config{})}, time.Minute, why.OperatorDown},
		{why.Install{}, time.Minute, why.OperatorDown},
	} {
		f := factsOf(kubeflow.SparkApplication, h.Spec(), "")
		c.install.HasOwnCRD, c.install.IsKnown = true, true
		f.Install, f.Now = &c.install, noon.Add(c.age)
		h.Expect(t, fmt.Sprint("case ", i), why.Explain(f).Cause, c.want)
		f.Install.HasOwnCRD = false
		h.Expect(t, "under another's CRD", strings.HasPrefix(text(why.Explain(f)), why.ForeignCRD), true)
	}
}
