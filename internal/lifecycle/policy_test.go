package lifecycle

import (
	"fmt"
	"strings"
	"testing"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

var (
	evicted    = observed(pod("Failed", exited(143, "Error", 0), target("EvictionByEvictionAPI", 0), deleted(0, 30)))
	staleCrash = observed(pod("Failed", exited(1, "Error", 0), target("EvictionByEvictionAPI", -9)))
	exits42    = observed(pod("Failed", exited(42, "Error", 0), sidecar(exited(7, "Error", 0))))
)

func onCodes(action commonv1.FailureAction, container, operator string, values ...int32) commonv1.FailureRule {
	return commonv1.FailureRule{Action: action, OnExitCodes: &commonv1.ExitCodes{ContainerName: container, Operator: operator, Values: values}}
}

func onDisruption(action commonv1.FailureAction) commonv1.FailureRule {
	return commonv1.FailureRule{Action: action, OnPodConditions: []commonv1.PodCondition{{Type: "DisruptionTarget"}}}
}

func TestWhatAFailureCosts(t *testing.T) {
	type rules = []commonv1.FailureRule
	never, once, always := Policy{}, Policy{Restarts: true, OnFailure: Retry{Limit: 1}}, Policy{Restarts: true, OnFailure: Retry{Unlimited: true}}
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
		"a stale condition excuses nothing":    {once, nil, staleCrash, 2},
		"not even by a rule":                   {once, rules{onDisruption("Ignore")}, staleCrash, 2},
		"a rule can count a disruption":        {once, rules{onDisruption("Count")}, evicted, 2},
		"or fail the job on one":               {always, rules{onDisruption("FailJob")}, evicted, 1},
		"an exit code ends the job":            {always, rules{onCodes("FailJob", "", "In", 42)}, exits42, 1},
		"an ignored one has no cap":            {never, rules{onCodes("Ignore", "", "NotIn", 1)}, exits42, 6},
		"the first rule decides":               {once, rules{onCodes("Count", "", "In", 42), onCodes("FailJob", "", "NotIn", 1)}, exits42, 2},
		"a sidecar's code is not Spark's":      {once, rules{onCodes("FailJob", "", "In", 7)}, exits42, 2},
		"unless the rule names it":             {once, rules{onCodes("FailJob", "proxy", "In", 7)}, exits42, 1},
		"a lost driver matches nothing":        {once, rules{onCodes("FailJob", "", "NotIn", 1)}, nil, 2},
	} {
		c.policy.Rules, c.policy.MaxDisruptions, c.policy.OnFailure.Interval = c.rules, 3, time.Second
		s := newStory(t, c.policy)
		for s.launch(); s.record.Newest().Number < 6; s.rerun(c.end, 0) {
			if next := Decide(s.policy, s.record, Facts{Driver: c.end}, s.now); next.IsFinished() {
				break
			}
		}
		if got := s.record.Newest().Number; got != c.runs {
			t.Errorf("%s: got %d attempts, want %d", name, got, c.runs)
		}
	}
}

func TestFailureNamesItsErrorAndTheSettingToRaise(t *testing.T) {
	crash := func(code int32, reason string) *Driver { return observed(pod("Failed", exited(code, reason, 0))) }
	for want, facts := range map[string]Facts{
		"ApplicationFailed: ExitCode: 1, Reason: Error: KeyError: 'day'": {Driver: crash(1, "Error"), Error: "KeyError: 'day'"},
		"OutOfMemory: raise the overhead":                                {Driver: crash(137, "OOMKilled")},
		"OutOfMemory: Java heap space; raise the heap":                   {Driver: crash(1, "Error"), Error: "java.lang.OutOfMemoryError: Java heap space"},
		"OutOfMemory: 52, Reason: Error; raise the heap":                 {Driver: crash(52, "Error")},
		"OutOfMemory: in a task, java.lang.OutOfMemoryError: heap; raise the executors' heap": {Driver: crash(1, "Error"), Error: ErrorLine(&Driver{},
			"Exception in thread \"main\" SparkException: Job aborted due to stage failure: Task 0\n\tat A\nCaused by: java.lang.OutOfMemoryError: heap\n", nil)},
		"ApplicationFailed: of its executors, the last was killed": {Driver: crash(11, "Error"), ExecutorFailure: "the last was killed"},
	} {
		s := newStory(t, Policy{DriverMemory: MemoryFields{Heap: "the heap", Overhead: "the overhead"}, ExecutorMemory: MemoryFields{Heap: "the executors' heap"}})
		s.launch()
		record := Decide(s.policy, s.record, facts, s.now)
		if reason, phrase, _ := strings.Cut(want, ": "); record.Newest().Reason != reason || !strings.Contains(record.Newest().Message, phrase) {
			t.Errorf("got %+v, want %s", record.Newest(), want)
		}
	}
}

func TestAttemptSeenLateHasItsOwnTimes(t *testing.T) {
	s := newStory(t, Policy{})
	s.see(nil, commonv1.PhaseLaunching)
	s.now = noon.Add(time.Hour)
	s.see(&Driver{UID: "pod", State: DriverSucceeded, Started: at(5).Time, Ended: at(65).Time}, commonv1.PhaseSucceeded)
	if attempt := s.record.Newest(); attempt.RunningTime.Sub(noon) != 5*time.Second || attempt.EndTime.Sub(noon) != 65*time.Second {
		t.Errorf("got %+v", attempt)
	}
}

// wait moves the clock to the record's next timer, and expects that to be so far off.
func (s *story) wait(driver *Driver, want time.Duration) {
	s.t.Helper()
	if got := ActionsFor(s.policy, s.record, driver, s.now).Wake; got != want {
		s.t.Fatalf("%+v wakes in %s, want %s", s.record.Lifecycle, got, want)
	}
	s.now = s.now.Add(want)
}

func TestStartDeadlineFeedsTheRestartPolicyAndSaysWhatWasAwaited(t *testing.T) {
	s := newStory(t, Policy{StartDeadline: 20 * time.Second, OnFailure: Retry{Limit: 1, Interval: time.Second}})
	pending := &Driver{UID: "pod", Reason: ReasonUnschedulable, Message: "no room"}
	s.see(nil, commonv1.PhaseLaunching)
	s.see(pending, commonv1.PhaseStarting)
	s.wait(pending, 20*time.Second)
	s.see(pending, commonv1.PhaseBackingOff)
	if attempt := s.record.Newest(); attempt.Reason != ReasonStartDeadlineExceeded || !strings.HasSuffix(attempt.Message, "no room") || !s.record.IsCleared(1) {
		t.Errorf("got %+v", s.record)
	}
	s.see(nil, commonv1.PhaseRestarting)
	s.see(nil, commonv1.PhaseLaunching)

	// A driver that is seen late, and runs, has met it.
	s.now = s.now.Add(time.Hour)
	s.see(running, commonv1.PhaseRunning)
}

func TestActiveDeadlineSpansRetriesAndStopsTheDriverWithItsLogs(t *testing.T) {
	s := newStory(t, Policy{ActiveDeadline: time.Hour, OnFailure: Retry{Unlimited: true, Interval: time.Second}})
	s.launch()
	s.rerun(failed, 40*time.Minute)
	live := observed(pod("Running", isRunning))
	s.see(live, commonv1.PhaseRunning)
	s.wait(live, 20*time.Minute)
	s.see(live, commonv1.PhaseFailed)
	if !ActionsFor(s.policy, s.record, live, s.now).Halt || s.record.IsCleared(2) || s.record.Reason != ReasonDeadlineExceeded {
		t.Errorf("got %+v, want the driver halted and kept", s.record.Lifecycle)
	}

	// One that does not stop is deleted.
	live.Halted = true
	s.wait(live, time.Minute)
	if s.see(live, commonv1.PhaseFailed); !s.record.IsCleared(2) || !s.record.KeepsLogOf(2) {
		t.Errorf("got %+v, want the driver cleared and its saved log kept", s.record.Lifecycle)
	}
}

func TestSuspensionStartsTheActiveDeadlineAnew(t *testing.T) {
	s := newStory(t, Policy{ActiveDeadline: time.Hour})
	s.launch()
	s.policy.Suspend = true
	s.see(running, commonv1.PhaseSuspending)
	s.policy.Suspend, s.now = false, s.now.Add(2*time.Hour)
	s.see(nil, commonv1.PhaseResuming)
	s.launch()
	s.wait(running, time.Second*30)
	s.now = s.now.Add(time.Hour - 31*time.Second)
	s.see(running, commonv1.PhaseRunning)
}

func TestSidecarThatOutlivesSparkIsHaltedAfterAWhile(t *testing.T) {
	s := newStory(t, Policy{})
	s.launch()
	outlived := observed(pod("Running", exited(0, "Completed", 0), sidecar(isRunning)))
	s.see(outlived, commonv1.PhaseSucceeded)
	s.wait(outlived, sidecarGrace)
	if got := ActionsFor(s.policy, s.record, outlived, s.now); got != (Actions{Halt: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestCleanupGoesByOutcomeAndFollowsAnEdit(t *testing.T) {
	for end, phase := range map[*Driver]commonv1.Phase{succeeded: commonv1.PhaseSucceeded, failed: commonv1.PhaseFailed} {
		s := newStory(t, Policy{Cleanup: Cleanup{AfterSucceeded: new(time.Minute), AfterFailed: new(time.Hour)}})
		s.launch()
		s.see(end, phase)
		s.wait(end, map[*Driver]time.Duration{succeeded: time.Minute, failed: time.Hour}[end])

		kept := s.policy.Cleanup
		s.policy.Cleanup = Cleanup{AfterSucceeded: new(Never)}
		s.see(end, phase)
		if s.wait(end, 0); s.record.IsCleared(1) || s.record.CleanupTime != nil {
			t.Errorf("%s: under never, got %+v", phase, s.record.Lifecycle)
		}
		s.policy.Cleanup = kept
		s.see(end, phase)
		if s.wait(nil, 0); !s.record.IsCleared(1) || s.record.KeepsLogOf(1) || !s.record.HasResult() {
			t.Errorf("%s: once due, got %+v", phase, s.record.Lifecycle)
		}
	}
}

func TestRetentions(t *testing.T) {
	for text, want := range map[string]string{
		"10m": "10m0s", "1d": "24h0m0s", "15d2h": "362h0m0s", "70m": "1h10m0s", "1d2m3s4ms": "24h2m3.004s", "5ms": "5ms",
		"0": "0s", "00": "0s", "0s": "0s", "0d0ms": "0s", "never": Never.String(),
		"99999999999999999999999d": Longest.String(), "36500d999999999h": Longest.String(),
		"": "", "5": "", "1.5h": "", "-1s": "", "1D": "", "1w": "", "2h1d": "", "1d2d": "", "1 d": "", "1d\n": "", "Never": "", "d": "",
	} {
		got, err := ParseRetention(text)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %s and %v, want %q", text, got, err, want)
		}
	}
}

func TestErrorLines(t *testing.T) {
	const shutdown = "\n26/01/01 INFO ShutdownHookManager: Deleting directory /tmp/spark\n"
	for want, log := range map[string]string{
		"java.io.IOException: disk full": "Exception in thread \"main\" java.lang.RuntimeException: no\n\tat A.b\nCaused by: java.io.IOException: disk full",
		"KeyError: 'day'":                "Traceback (innermost last):\n  File \"a.py\"\nKeyError: 'day'\r\norg.apache.spark.SparkUserAppException: exited with 1",
		"Error: Failed to load class A.": "Error: Failed to load class A.",
		"java.lang.NullPointerException": "Exception in thread \"main\" java.lang.NullPointerException",
		"":                               "ErrorCount is 0\n26/01/01 WARN Retry: got java.io.IOException: once",

		"IOError: jdbc:x://h/db?user=a&password=[redacted]&ssl=true": "IOError: jdbc:x://h/db?user=a&password=hunter2&ssl=true",
		"IOError: https://bob:[redacted]@example.com/a":              "IOError: https://bob:hunter2@example.com/a",
		`IOError: {"secretKey": [redacted], "a": 1}`:                 `IOError: {"secretKey": "hunter 2", "a": 1}`,
		"IOError: Bearer [redacted] for [redacted]":                  "IOError: Bearer abcdef123456 for AKIAIOSFODNN7EXAMPLE",
		"IOError: bad [redacted]":                                    "IOError: bad wJalrXUtnFEMI/K7MDENG/bPxRfiCY9xAmP1eK3y",
		"IOError: [redacted] and [redacted]":                         "IOError: own-value-too and own-value",
		"IOError: no /warehouse/reports/day=2030-01-01/part-00000":   "IOError: no /warehouse/reports/day=2030-01-01/part-00000",
		"a.AbstractSingletonProxyFactoryBeanException: [31m":         "a.AbstractSingletonProxyFactoryBeanException:\x1b[31m",
		"IOError: " + strings.Repeat("x ", 144) + "...":              "IOError: " + strings.Repeat("x ", 9000),
	} {
		if got := ErrorLine(&Driver{}, log+shutdown, []string{"own-value", "own-value-too"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	got := fmt.Sprint(ErrorLine(&Driver{Testimony: []string{"", "AError: pod\n\tat x"}}, "BError: log", nil), "|",
		ErrorLine(&Driver{Testimony: []string{"", "first\nno input for token=abc\n"}}, "", nil))
	if want := "AError: pod|no input for token=[redacted]"; got != want {
		t.Errorf("from the pod's own message, got %q, want %q", got, want)
	}
}
