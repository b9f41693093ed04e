package lifecycle

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

var (
	evicted = observed(
		pod("Failed", exited(143, "Error", 0), disruptionTarget("EvictionByEvictionAPI", 0), deleted(0, 30)),
	)
	crashedWithStaleCondition = observed(
		pod("Failed", exited(1, "Error", 0), disruptionTarget("EvictionByEvictionAPI", -9)),
	)
	exits42 = observed(pod("Failed", exited(42, "Error", 0), sidecar(exited(7, "Error", 0))))
)

func onCodes(action commonv1.FailureAction, container, operator string, values ...int32) commonv1.FailureRule {
	return commonv1.FailureRule{
		Action:      action,
		OnExitCodes: &commonv1.ExitCodes{ContainerName: container, Operator: operator, Values: values},
	}
}

func onDisruption(action commonv1.FailureAction) commonv1.FailureRule {
	return commonv1.FailureRule{Action: action, OnPodConditions: []commonv1.PodCondition{{Type: "DisruptionTarget"}}}
}

func TestFailurePolicyDecidesTheNumberOfAttempts(t *testing.T) {
	type rules = []commonv1.FailureRule
	never, once, always := Policy{}, Policy{
		RestartAfterDisruption: true,
		OnFailure:              RetryPolicy{MaxRetries: 1},
	}, Policy{
		RestartAfterDisruption: true,
		OnFailure:              RetryPolicy{Unlimited: true},
	}
	for name, c := range map[string]struct {
		policy Policy
		rules  rules
		end    *Driver
		// runs is how many attempts the job gets if each ends so, up to 6.
		runs int32
	}{
		"never means never":                    {never, nil, evicted, 1},
		"unless a rule says otherwise":         {never, rules{onDisruption("Ignore")}, evicted, 4},
		"disruptions are free up to their cap": {once, nil, evicted, 5},
		"a stale condition excuses nothing":    {once, nil, crashedWithStaleCondition, 2},
		"not even by a rule":                   {once, rules{onDisruption("Ignore")}, crashedWithStaleCondition, 2},
		"a rule can count a disruption":        {once, rules{onDisruption("Count")}, evicted, 2},
		"or fail the job on one":               {always, rules{onDisruption("FailJob")}, evicted, 1},
		"an exit code ends the job":            {always, rules{onCodes("FailJob", "", "In", 42)}, exits42, 1},
		"an ignored one has no cap":            {never, rules{onCodes("Ignore", "", "NotIn", 1)}, exits42, 6},
		"the first rule decides": {
			once, rules{onCodes("Count", "", "In", 42), onCodes("FailJob", "", "NotIn", 1)}, exits42, 2,
		},
		"a sidecar's code is not Spark's": {once, rules{onCodes("FailJob", "", "In", 7)}, exits42, 2},
		"unless the rule names it":        {once, rules{onCodes("FailJob", "proxy", "In", 7)}, exits42, 1},
		"a lost driver matches nothing":   {once, rules{onCodes("FailJob", "", "NotIn", 1)}, nil, 2},
	} {
		c.policy.FailureRules, c.policy.MaxDisruptions, c.policy.OnFailure.Interval = c.rules, 3, time.Second
		s := newScenario(t, c.policy)
		for s.launch(); s.record.LatestAttempt().Number < 6; s.rerun(c.end, 0) {
			if next := Decide(s.policy, s.record, Facts{Driver: c.end}, s.now); next.IsFinished() {
				break
			}
		}
		if got := s.record.LatestAttempt().Number; got != c.runs {
			t.Errorf("%s: got %d attempts, want %d", name, got, c.runs)
		}
	}
}

func TestFailureNamesItsErrorAndTheSettingToRaise(t *testing.T) {
	const taskOutOfMemory = "Exception in thread \"main\" SparkException: Job aborted: Lost task 0\n" +
		"\tat A\nCaused by: java.lang.OutOfMemoryError: heap\n"
	crash := func(code int32, reason string) *Driver { return observed(pod("Failed", exited(code, reason, 0))) }
	const lostExecutor = "Exception in thread \"main\" a.SparkException: Lost task 0.0: ExecutorLostFailure\n"
	classifier := diagnose.Classifier{Setting: func(role diagnose.Role, key string) diagnose.Setting {
		return diagnose.Setting{Field: fmt.Sprint(key, "@", role)}
	}}
	killedExecutor := commonv1.ExecutorCounts{
		LastFailure: "the last was killed", LastFailureDiagnosis: classifier.ExplainOOMKill(diagnose.Worker),
	}
	withMessage := func(message string) *Driver {
		driver := crash(1, "Error")
		driver.TerminationMessages = []string{"", message}
		return driver
	}
	for want, facts := range map[string]Facts{
		"ApplicationFailed: ExitCode: 1, Reason: Error: KeyError": {Driver: crash(1, "Error"), DriverLog: "KeyError: 'day'"},
		"ApplicationFailed: Reason: Error: a.OwnError":            {Driver: withMessage("a.OwnError: pod\n\tat x")},
		"ApplicationFailed: Error: ValueError": {
			Driver: withMessage("ValueError: a row"), DriverLog: "giving up\n",
		},
		"ApplicationFailed: Error: no input for token=[redacted]": {Driver: withMessage("first\nno input for token=abc\n")},
		"OutOfMemory: Raise pod.memoryOverhead@0":                 {Driver: crash(137, "OOMKilled")},
		"OutOfMemory: OutOfMemoryError. The driver ran out of heap. Raise pod.memory@0": {
			Driver: crash(1, "Error"), DriverLog: "java.lang.OutOfMemoryError: Java heap space",
		},
		"OutOfMemory: 52, Reason: Error: The driver ran out of heap": {Driver: crash(52, "Error")},
		"ExecutorOutOfMemory: Raise pod.memory@1":                    {Driver: crash(1, "Error"), DriverLog: taskOutOfMemory},
		"ExecutorOutOfMemory: (OOMKilled). Raise pod.memoryOverhead@1": {
			Driver: crash(1, "Error"), DriverLog: lostExecutor, LastExecutorFailure: killedExecutor,
		},
		"ApplicationFailed: Reason: Error: KeyError": {
			Driver: crash(1, "Error"), DriverLog: "KeyError: 'day'", LastExecutorFailure: killedExecutor,
		},
		"ExecutorsFailing: The last, the last was killed": {
			Driver: crash(11, "Error"), LastExecutorFailure: commonv1.ExecutorCounts{LastFailure: "the last was killed"},
		},
	} {
		s := newScenario(t, Policy{Classifier: classifier})
		s.launch()
		record := Decide(s.policy, s.record, facts, s.now)
		if reason, phrase, _ := strings.Cut(
			want,
			": ",
		); record.LatestAttempt().Reason != reason ||
			!strings.Contains(record.LatestAttempt().Message, phrase) || strings.Contains(record.Message, "a row") {
			t.Errorf("got %+v, want %s", record.LatestAttempt(), want)
		}
	}
}

func TestAttemptSeenLateHasItsOwnTimes(t *testing.T) {
	s := newScenario(t, Policy{})
	s.expectPhase(nil, commonv1.PhaseLaunching)
	s.now = noon.Add(time.Hour)
	s.expectPhase(
		&Driver{UID: "pod", State: DriverSucceeded, Started: at(5).Time, Ended: at(65).Time},
		commonv1.PhaseSucceeded,
	)
	if attempt := s.record.LatestAttempt(); attempt.RunningTime.Sub(noon) != 5*time.Second ||
		attempt.EndTime.Sub(noon) != 65*time.Second {
		t.Errorf("got %+v", attempt)
	}
}

// expectRequeueAfter checks when the job is reconciled next, and advances the clock to that time.
func (s *scenario) expectRequeueAfter(driver *Driver, want time.Duration) {
	s.t.Helper()
	if got := ActionsFor(s.policy, s.record, driver, s.now).RequeueAfter; got != want {
		s.t.Fatalf("%+v is requeued after %s, want %s", s.record.Lifecycle, got, want)
	}
	s.now = s.now.Add(want)
}

func TestStartDeadlineIsRetriedAndReportsWhyThePodWasPending(t *testing.T) {
	s := newScenario(
		t,
		Policy{StartDeadline: 20 * time.Second, OnFailure: RetryPolicy{MaxRetries: 1, Interval: time.Second}},
	)
	pending := &Driver{UID: "pod", Reason: reasons.Unschedulable, Message: "no room"}
	s.expectPhase(nil, commonv1.PhaseLaunching)
	s.expectPhase(pending, commonv1.PhaseStarting)
	s.expectRequeueAfter(pending, 20*time.Second)
	s.expectPhase(pending, commonv1.PhaseBackingOff)
	if attempt := s.record.LatestAttempt(); attempt.Reason != reasons.StartDeadlineExceeded ||
		!strings.HasSuffix(attempt.Message, "no room") ||
		!s.record.IsAttemptObsolete(1) {
		t.Errorf("got %+v", s.record)
	}
	s.expectPhase(nil, commonv1.PhaseRestarting)
	s.expectPhase(nil, commonv1.PhaseLaunching)

	// A driver that is seen late, and runs, has met it.
	s.now = s.now.Add(time.Hour)
	s.expectPhase(running, commonv1.PhaseRunning)
}

func TestActiveDeadlineSpansRetriesAndStopsTheDriverWithItsLogs(t *testing.T) {
	s := newScenario(t, Policy{ActiveDeadline: time.Hour, OnFailure: RetryPolicy{Unlimited: true, Interval: time.Second}})
	s.launch()
	s.rerun(failed, 40*time.Minute)
	live := observed(pod("Running", isRunning))
	s.expectPhase(live, commonv1.PhaseRunning)
	s.expectRequeueAfter(live, 20*time.Minute)
	s.expectPhase(live, commonv1.PhaseFailed)
	if !ActionsFor(s.policy, s.record, live, s.now).StopDriver || s.record.IsAttemptObsolete(2) ||
		s.record.Reason != reasons.DeadlineExceeded {
		t.Errorf("got %+v, want the driver halted and kept", s.record.Lifecycle)
	}

	// One that does not stop is deleted.
	live.StopRequested = true
	s.expectRequeueAfter(live, time.Minute)
	s.expectPhase(live, commonv1.PhaseFailed)
	if !s.record.IsAttemptObsolete(2) || !s.record.KeepsSavedLog(2) {
		t.Errorf("got %+v, want the driver cleared and its saved log kept", s.record.Lifecycle)
	}
}

func TestSuspensionResetsTheActiveDeadline(t *testing.T) {
	s := newScenario(t, Policy{ActiveDeadline: time.Hour})
	s.launch()
	s.policy.Suspend = true
	s.expectPhase(running, commonv1.PhaseSuspending)
	s.policy.Suspend, s.now = false, s.now.Add(2*time.Hour)
	s.expectPhase(nil, commonv1.PhaseResuming)
	s.launch()
	s.expectRequeueAfter(running, time.Second*30)
	s.now = s.now.Add(time.Hour - 31*time.Second)
	s.expectPhase(running, commonv1.PhaseRunning)
}

func TestSidecarIsStoppedOnlyIfInjectedOrLimited(t *testing.T) {
	declares := func(sidecars string) change {
		return func(p *corev1.Pod) { p.Annotations[commonv1.AnnotationSidecars] = sidecars }
	}
	for name, c := range map[string]struct {
		declared change
		limit    *time.Duration
		want     time.Duration
	}{
		"injected":                  {declares(""), nil, injectedSidecarGracePeriod},
		"injected beside another":   {declares("uploader"), nil, injectedSidecarGracePeriod},
		"declared":                  {declares("uploader,proxy"), nil, 0},
		"on a pod of release 0.1.0": {func(*corev1.Pod) {}, nil, 0},
		"declared, with a limit":    {declares("proxy"), new(time.Hour), time.Hour},
		"injected, with a limit":    {declares(""), new(time.Hour), time.Hour},
	} {
		s := newScenario(t, Policy{SidecarGracePeriod: c.limit})
		s.launch()
		outlived := observed(pod("Running", exited(0, "Completed", 0), sidecar(isRunning), c.declared))
		s.expectPhase(outlived, commonv1.PhaseSucceeded)
		s.expectRequeueAfter(outlived, c.want)
		if got := ActionsFor(s.policy, s.record, outlived, s.now); got != (Actions{StopDriver: c.want > 0}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestCleanupDependsOnTheOutcomeAndTheCurrentPolicy(t *testing.T) {
	for end, phase := range map[*Driver]commonv1.Phase{succeeded: commonv1.PhaseSucceeded, failed: commonv1.PhaseFailed} {
		s := newScenario(t, Policy{Cleanup: timers.Retention{AfterSucceeded: new(time.Minute), AfterFailed: new(time.Hour)}})
		s.launch()
		s.expectPhase(end, phase)
		retention := time.Hour
		if end == succeeded {
			retention = time.Minute
		}
		s.expectRequeueAfter(end, retention)

		kept := s.policy.Cleanup
		s.policy.Cleanup = timers.Retention{AfterSucceeded: new(timers.Forever)}
		s.expectPhase(end, phase)
		s.expectRequeueAfter(end, 0)
		if s.record.IsAttemptObsolete(1) || s.record.CleanupTime != nil {
			t.Errorf("%s: under never, got %+v", phase, s.record.Lifecycle)
		}
		s.policy.Cleanup = kept
		s.expectPhase(end, phase)
		s.expectRequeueAfter(nil, 0)
		if !s.record.IsAttemptObsolete(1) || s.record.KeepsSavedLog(1) || !s.record.ShowsLatestAttempt() {
			t.Errorf("%s: once due, got %+v", phase, s.record.Lifecycle)
		}
	}
}

func TestParseRetention(t *testing.T) {
	for text, want := range map[string]string{
		"10m": "10m0s", "1d": "24h0m0s", "15d2h": "362h0m0s", "70m": "1h10m0s", "1d2m3s4ms": "24h2m3.004s", "5ms": "5ms",
		"0": "0s", "00": "0s", "0s": "0s", "0d0ms": "0s", "never": timers.Forever.String(),
		"99999999999999999999999d": timers.MaxDuration.String(), "36500d999999999h": timers.MaxDuration.String(),
		"": "", "5": "", "1.5h": "", "-1s": "", "1D": "", "1w": "", "2h1d": "", "1d2d": "", "1 d": "", "1d\n": "",
		"Never": "", "d": "",
	} {
		got, err := timers.ParseRetention(text)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %s and %v, want %q", text, got, err, want)
		}
	}
}

func TestDriverErrorKeepsTheClassAndNoData(t *testing.T) {
	const shutdown = "\n26/01/01 INFO ShutdownHookManager: Deleting directory /tmp/spark\n"
	for _, c := range []struct{ want, log string }{
		{
			"java.io.IOException",
			"Exception in thread \"main\" java.lang.RuntimeException: no\n\tat A.b\nCaused by: java.io.IOException: disk full",
		},
		{
			"KeyError",
			"Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'day'\r\n" +
				"org.apache.spark.SparkUserAppException: exited with 1",
		},

		{
			"java.sql.SQLException",
			"java.sql.SQLException: No suitable driver found for jdbc:oracle:thin:scott/hunter2@db:1521/x",
		},
		{
			"org.postgresql.util.PSQLException",
			"org.postgresql.util.PSQLException: ERROR: Key (email)=(someone@example.com) already exists.",
		},
		{
			"SparkNumberFormatException: [CAST_INVALID_INPUT]",
			"SparkNumberFormatException: [CAST_INVALID_INPUT] The value '4111-1111' is bad",
		},
		{"java.lang.OutOfMemoryError", "java.lang.OutOfMemoryError: Java heap space"},
		{"java.lang.NullPointerException", "Exception in thread \"main\" java.lang.NullPointerException"},
		{"", "ErrorCount is 0\n26/01/01 WARN Retry: got java.io.IOException: once"},
	} {
		if got := new(diagnose.Classifier).ClassifyLog(c.log+shutdown, 1).Exception; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
