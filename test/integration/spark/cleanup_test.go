//go:build integration

package spark_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestCleanupGoesByOutcomeAndLeavesTheStatus(t *testing.T) {
	env := testenv.New(t)
	const cleanup = "cleanup: {afterSucceeded: 10m, afterFailed: 1d}"
	good := env.RunJob(
		"good",
		"{"+cleanup+", driver: {podName: chosen}, sparkConf: {spark.kubernetes.submission.waitAppCompletion: 'false'}}",
	)
	env.RunPod(env.CreateExecutor(good, 1))
	env.Await(
		"good", "with its executor",
		func(j *v1beta2.SparkApplication) bool { return j.Status.ExecutorCounts.Running == 1 },
	)
	env.ExitPod(good, 0)
	env.CrashPod(env.RunJob("bad", "{"+cleanup+"}"), "ValueError: no")
	env.ExitPod(env.RunJob("kept", "{}"), 0)
	done := env.AwaitState("good", "COMPLETED")
	h.Expect(
		t, "time until cleanup", done.Status.Lifecycle.CleanupTime.Sub(done.Status.TerminationTime.Time),
		10*time.Minute,
	)
	env.AwaitState("bad", "FAILED")
	env.AwaitState("kept", "COMPLETED")

	env.StartOperator(testenv.WithOneWorker, testenv.WithClockAhead(9*time.Minute))
	env.DrainQueue()
	env.AwaitObjectCount("good", testenv.ObjectsAfterEnd+1)
	env.StartOperator(testenv.WithClockAhead(11 * time.Minute))
	env.AwaitObjectCount("good", 0)
	cleaned := env.Await(
		"good", "without a live executor",
		func(j *v1beta2.SparkApplication) bool { return j.Status.ExecutorCounts.Completed == 1 },
	)
	h.Expect(
		t, "what the status still says",
		fmt.Sprint(cleaned.Status.AppState, cleaned.Status.DriverInfo, cleaned.Status.SparkApplicationID),
		fmt.Sprint(done.Status.AppState, done.Status.DriverInfo, done.Status.SparkApplicationID),
	)
	env.AwaitObjectCount("bad", testenv.ObjectsAfterEnd+2)

	env.StartOperator(testenv.WithClockAhead(25 * time.Hour))
	env.AwaitObjectCount("bad", 0)
	env.AwaitObjectCount("kept", testenv.ObjectsAfterEnd)
	env.EditJob("kept", "{cleanup: {afterSucceeded: 0s}}")
	env.AwaitObjectCount("kept", 0)
	env.ExpectStates("kept", "SUBMITTED", "RUNNING", "COMPLETED")

	// A job that has been cleaned up still runs again when it is edited.
	env.EditJob("good", "{arguments: [again]}")
	env.AwaitDriver("good", 2)
}

func TestOperatorsDefaultAndCapApplyOnATimerBesideTheTimeToLive(t *testing.T) {
	env := testenv.New(t, func(o *testenv.Operator) {
		o.Options.Settings.Cleanup.AfterSucceeded, o.Options.Settings.MaxRetention = new(time.Duration(0)), new(2*time.Second)
	})
	env.ExitPod(env.RunJob("default", "{}"), 0)
	env.ExitPod(env.RunJob("capped", "{cleanup: {afterFailed: never}, timeToLiveSeconds: 3600}"), 1)
	env.AwaitObjectCount("default", 0)
	env.AwaitObjectCount("capped", 0)
	env.AwaitState("capped", "FAILED")
	env.EditJob("capped", "{timeToLiveSeconds: 0}")
	env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta("capped")})
}

func TestRunWithNoDriverCountsAsFailed(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob(
		"pi",
		"{driver: {serviceAccount: missing}, startDeadlineSeconds: 1, cleanup: {afterSucceeded: never, afterFailed: 1h}, "+
			"timeToLiveSeconds: 7200}",
	)
	failed := env.AwaitState("pi", "FAILED")
	h.ExpectPhrases(t, failed.Status.AppState.ErrorMessage, "startDeadlineSeconds", `"missing"`)
	h.Expect(
		t, "time until cleanup", failed.Status.Lifecycle.CleanupTime.Sub(failed.Status.TerminationTime.Time), time.Hour,
	)
	env.AwaitObjectCount("pi", 0)
	env.StartOperator(testenv.WithClockAhead(3 * time.Hour))
	env.AwaitGone(failed)
}

func TestBadControlsAreRefusedAtApplyTimeWithAnExample(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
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
		h.ExpectPhrases(t, fmt.Sprint(env.TryCreateJob("bad", spec)), phrases...)
	}
	for i, zero := range []string{"0", "'0'", "0s", "0d0h", "00m", "0ms"} {
		env.CreateJob(fmt.Sprint("zero-", i), "{cleanup: {afterFailed: "+zero+"}}")
	}
}

func TestFailedAttemptsLogOutlivesTheRetryInASecret(t *testing.T) {
	env := testenv.New(t)
	log := strings.Repeat("noise\n", 20_000) + "IOError: cannot log in as " + testenv.SecretValue + "\nshutting down\n"
	env.CrashPod(env.RunJob("pi", "{"+testenv.RetryOnce+", sparkConf: {spark.db.user: "+testenv.SecretValue+"}}"), log)
	env.ExitPod(env.AwaitDriver("pi", 2), 0)

	first := env.AwaitState("pi", "COMPLETED").Status.Attempts[0]
	h.Expect(t, "message", first.Message, "driver container failed with ExitCode: 1, Reason: Error: IOError")
	secret := &corev1.Secret{}
	env.Get(first.LogSecret, secret)
	h.Expect(t, "the Secret holds the last 64 KiB", string(secret.Data["log"]) == log[len(log)-64<<10:], true)
	var everyones corev1.ConfigMapList
	env.List(&everyones)
	h.Expect(t, "a ConfigMap holds the log", strings.Contains(fmt.Sprint(everyones.Items), "noise"), false)

	env.EditJob("pi", "{cleanup: {afterSucceeded: 0}}")
	env.AwaitObjectCount("pi", 0)
}

func TestSavedLogsAreAsFewAsTheAttemptsInTheStatus(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob("pi", "{}")
	for attempt := int32(1); attempt <= 11; attempt++ {
		env.CrashPod(env.AwaitDriver("pi", attempt), "ValueError: no")
		env.AwaitState("pi", "FAILED")
		env.EditJob("pi", fmt.Sprintf("{arguments: ['%d']}", attempt))
	}
	env.AwaitDriver("pi", 12)
	env.AwaitObjectCount("pi", testenv.ObjectsAtLaunch+2*9)
}

func TestLogThatCannotBeSavedHoldsNothingUp(t *testing.T) {
	env := testenv.New(t)
	env.CreateQuota(corev1.ResourceList{"secrets": resource.MustParse("0")})
	env.CrashPod(env.RunJob("pi", "{}"), "ValueError: no")
	failed := consumers.NewestAttempt(env.AwaitState("pi", "FAILED"))
	h.Expect(t, "the log's Secret", failed.LogSecret, "")
	h.ExpectPhrases(t, failed.Message, "ValueError")
}

func TestLogThatCannotBeReadAtFirstIsReadBeforeTheRetry(t *testing.T) {
	var failed atomic.Bool
	env := testenv.New(t, func(o *testenv.Operator) {
		o.Intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			if strings.HasSuffix(request.URL.Path, "/log") && !failed.Swap(true) {
				return &http.Response{StatusCode: http.StatusBadGateway, Body: http.NoBody}, nil
			}
			return nil, nil
		}
	})
	env.CrashPod(env.RunJob("pi", "{"+testenv.RetryOnce+"}"), "ValueError: no")
	env.AwaitDriver("pi", 2)
	env.AwaitObjectCount("pi", testenv.ObjectsAtLaunch+2)
}
