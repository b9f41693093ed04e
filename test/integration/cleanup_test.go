//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

func TestCleanupGoesByOutcomeAndLeavesTheStatus(t *testing.T) {
	w := newWorld(t)
	const cleanup = "cleanup: {afterSucceeded: 10m, afterFailed: 1d}"
	good := w.running("good", "{"+cleanup+", driver: {podName: chosen}, sparkConf: {spark.kubernetes.submission.waitAppCompletion: 'false'}}")
	w.run(w.addExecutor(good, 1))
	w.Await("good", "with its executor", func(j *job) bool { return j.Status.ExecutorCounts.Running == 1 })
	w.exit(good, 0)
	w.crash(w.running("bad", "{"+cleanup+"}"), "ValueError: no")
	w.exit(w.running("kept", "{}"), 0)
	done := w.AwaitState("good", "COMPLETED")
	expect(t, "time until cleanup", done.Status.Lifecycle.CleanupTime.Sub(done.Status.TerminationTime.Time), 10*time.Minute)
	w.AwaitState("bad", "FAILED")
	w.AwaitState("kept", "COMPLETED")

	w.start(oneWorker, ahead(9*time.Minute))
	w.drain()
	w.awaitObjects("good", ofALaunch+1)
	w.start(ahead(11 * time.Minute))
	w.awaitObjects("good", 0)
	cleaned := w.Await("good", "without a live executor", func(j *job) bool { return j.Status.ExecutorCounts.Completed == 1 })
	expect(t, "what the status still says", fmt.Sprint(cleaned.Status.AppState, cleaned.Status.DriverInfo, cleaned.Status.SparkApplicationID),
		fmt.Sprint(done.Status.AppState, done.Status.DriverInfo, done.Status.SparkApplicationID))
	w.awaitObjects("bad", ofALaunch+2)

	w.start(ahead(25 * time.Hour))
	w.awaitObjects("bad", 0)
	w.awaitObjects("kept", ofALaunch)
	w.edit("kept", "{cleanup: {afterSucceeded: 0s}}")
	w.awaitObjects("kept", 0)
	w.ExpectStates("kept", "SUBMITTED", "RUNNING", "COMPLETED")

	// A job that has been cleaned up still runs again when it is edited.
	w.edit("good", "{arguments: [again]}")
	w.driver("good", 2)
}

func TestOperatorsDefaultAndCapApplyOnATimerBesideTheTimeToLive(t *testing.T) {
	w := newWorld(t, func(o *operator) {
		o.options.Settings.Cleanup.AfterSucceeded, o.options.Settings.MostRetention = new(time.Duration(0)), new(2*time.Second)
	})
	w.exit(w.running("default", "{}"), 0)
	w.exit(w.running("capped", "{cleanup: {afterFailed: never}, timeToLiveSeconds: 3600}"), 1)
	w.awaitObjects("default", 0)
	w.awaitObjects("capped", 0)
	w.AwaitState("capped", "FAILED")
	w.edit("capped", "{timeToLiveSeconds: 0}")
	w.awaitGone(&job{ObjectMeta: w.meta("capped")})
}

func TestRunWithNoDriverCountsAsFailed(t *testing.T) {
	w := newWorld(t)
	w.apply("pi", "{driver: {serviceAccount: missing}, startDeadlineSeconds: 1, cleanup: {afterSucceeded: never, afterFailed: 1h}, timeToLiveSeconds: 7200}")
	failed := w.AwaitState("pi", "FAILED")
	expectPhrases(t, failed.Status.AppState.ErrorMessage, "startDeadlineSeconds", `"missing"`)
	expect(t, "time until cleanup", failed.Status.Lifecycle.CleanupTime.Sub(failed.Status.TerminationTime.Time), time.Hour)
	w.awaitObjects("pi", 0)
	w.start(ahead(3 * time.Hour))
	w.awaitGone(failed)
}

func TestBadControlsAreRefusedAtApplyTimeWithAnExample(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	rule := func(text string) string { return "{failurePolicy: {rules: [" + text + "]}}" }
	for spec, phrases := range map[string][]string{
		"{cleanup: {afterFailed: 1w}}":                                       {"spec.cleanup.afterFailed", "15d2h"},
		"{cleanup: {afterSucceeded: 30}}":                                    {"spec.cleanup.afterSucceeded", "15d2h"},
		"{cleanup: {afterSucceeded: ''}}":                                    {"spec.cleanup.afterSucceeded", "15d2h"},
		"{activeDeadlineSeconds: 0}":                                         {"spec.activeDeadlineSeconds", "3600"},
		rule("{action: Retry, onPodConditions: [{type: A}]}"):                {"rules[0]", "{action: FailJob"},
		rule("{action: Count}"):                                              {"rules[0]", "{action: Ignore"},
		rule("{action: Count, onExitCodes: {operator: In, values: [0]}}"):    {"rules[0].onExitCodes", "values: [42]"},
		rule("{action: Count, onPodConditions: [{type: A, status: Maybe}]}"): {"onPodConditions[0]", "DisruptionTarget"},
	} {
		expectPhrases(t, fmt.Sprint(w.tryApply("bad", spec)), phrases...)
	}
	for i, zero := range []string{"0", "'0'", "0s", "0d0h", "00m", "0ms"} {
		w.apply(fmt.Sprint("zero-", i), "{cleanup: {afterFailed: "+zero+"}}")
	}
}

func TestFailedAttemptsLogOutlivesTheRetryInASecret(t *testing.T) {
	w := newWorld(t)
	log := strings.Repeat("noise\n", 20_000) + "IOError: cannot log in as " + confidential + "\nshutting down\n"
	w.crash(w.running("pi", "{"+retriedOnce+", sparkConf: {spark.db.user: "+confidential+"}}"), log)
	w.exit(w.driver("pi", 2), 0)

	first := w.AwaitState("pi", "COMPLETED").Status.Attempts[0]
	expect(t, "message", first.Message, "driver container failed with ExitCode: 1, Reason: Error: IOError: cannot log in as [redacted]")
	secret := &corev1.Secret{}
	h.Check(t, plane.Get(t.Context(), w.key(first.LogSecret), secret))
	expect(t, "the Secret holds the last 64 KiB", string(secret.Data["log"]) == log[len(log)-64<<10:], true)
	var everyones corev1.ConfigMapList
	h.Check(t, plane.List(t.Context(), &everyones, client.InNamespace(w.namespace)))
	expect(t, "a ConfigMap holds the log", strings.Contains(fmt.Sprint(everyones.Items), "noise"), false)

	w.edit("pi", "{cleanup: {afterSucceeded: 0}}")
	w.awaitObjects("pi", 0)
}

func TestSavedLogsAreAsFewAsTheAttemptsInTheStatus(t *testing.T) {
	w := newWorld(t)
	w.apply("pi", "{}")
	for attempt := int32(1); attempt <= 11; attempt++ {
		w.crash(w.driver("pi", attempt), "ValueError: no")
		w.AwaitState("pi", "FAILED")
		w.edit("pi", fmt.Sprintf("{arguments: ['%d']}", attempt))
	}
	w.driver("pi", 12)
	w.awaitObjects("pi", ofALaunch+2*9)
}

func TestLogThatCannotBeSavedHoldsNothingUp(t *testing.T) {
	w := newWorld(t)
	w.limit(corev1.ResourceList{"secrets": resource.MustParse("0")})
	w.crash(w.running("pi", "{}"), "ValueError: no")
	failed := newest(w.AwaitState("pi", "FAILED"))
	expect(t, "the log's Secret", failed.LogSecret, "")
	expectPhrases(t, failed.Message, "ValueError: no")
}

func TestLogThatCannotBeReadAtFirstIsReadBeforeTheRetry(t *testing.T) {
	var failed atomic.Bool
	w := newWorld(t, func(o *operator) {
		o.intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			if strings.HasSuffix(request.URL.Path, "/log") && !failed.Swap(true) {
				return &http.Response{StatusCode: http.StatusBadGateway, Body: http.NoBody}, nil
			}
			return nil, nil
		}
	})
	w.crash(w.running("pi", "{"+retriedOnce+"}"), "ValueError: no")
	w.driver("pi", 2)
	w.awaitObjects("pi", ofALaunch+2)
}

func TestDeletedNamespaceUnderNamespacedRoles(t *testing.T) {
	t.Parallel()
	// Kubernetes 1.33 and later delete a namespace's pods before its Roles. The second stands for an older one.
	ordered, unordered, other := newIdleWorld(t), newIdleWorld(t), newIdleWorld(t)
	r := install(t, denialPrefix+"-namespace", "watchNamespaces={"+ordered.namespace+","+unordered.namespace+","+other.namespace+"}")
	operator := r.startOperator()
	namespaceOf := func(w *world) *corev1.Namespace {
		w.running("pi", "{}")
		namespace := &corev1.Namespace{}
		h.Check(t, plane.Get(t.Context(), client.ObjectKey{Name: w.namespace}, namespace))
		return namespace
	}
	first, second := namespaceOf(ordered), namespaceOf(unordered)
	ordered.delete(first)
	ordered.awaitGone(first)

	binding := h.Must(plane.Kubectl("", "get", "rolebinding", r.name+"."+r.name, "--namespace", other.namespace, "--output=json"))
	for _, w := range []*world{unordered, other} {
		h.Must(plane.Kubectl("", "delete", "rolebinding", r.name+"."+r.name, "--namespace", w.namespace))
	}
	operator.stop()
	unordered.delete(second)
	h.Must(plane.Kubectl("", "wait", "--namespace", second.Name, "pod/pi-driver", "--for=jsonpath={.status.phase}=Failed", "--timeout=2m"))
	expect(t, "the driver is held", slices.Contains(unordered.objects("pi"), "Pod/pi-driver"), true)
	expectPhrases(t, h.Must(h.Run(t.Context(), nil, "", binary(), "release", "--namespaces", second.Name, "--kubeconfig", plane.Kubeconfig)), "released: 1")
	unordered.awaitGone(second)

	// Namespaces that it cannot watch keep neither the operator nor its hook from the others.
	r.startOperator()
	h.Must(plane.Kubectl(binding, "create", "--filename", "-"))
	driver := other.running("pi", "{}")
	expectPhrases(t, h.Must(r.runHook("pre-delete")), "released: 1")
	other.awaitReleased(driver)
}
