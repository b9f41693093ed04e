package history_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/pastruns"
)

var at = pastruns.At

func record(job *kinds.Object, pods ...*corev1.Pod) *history.Run {
	run := &history.Run{}
	run.ObserveJob(jobview.NewJob(pastruns.Kind, job), at(0))
	observePods(run, pods...)
	return run
}

func observePods(run *history.Run, pods ...*corev1.Pod) {
	for _, pod := range pods {
		run.ObservePod(&(&jobview.Job{Descriptor: pastruns.Kind}).DescribePods([]corev1.Pod{*pod}, nil, at(0))[0], at(0))
	}
}

func TestTheOutcomeOfADeletedJob(t *testing.T) {
	running := pastruns.Job("a", "")
	driver := pastruns.Pod(running, "driver")
	stopped := pastruns.Exited(driver, 143, at(5))
	stopped.DeletionTimestamp = new(metav1.NewTime(at(5)))
	for name, test := range map[string]struct {
		job    *kinds.Object
		driver *corev1.Pod
		want   string
	}{
		"failed":                  {pastruns.Job("a", commonv1.OutcomeFailed), driver, "Failed OutOfMemory 30m0s"},
		"succeeded":               {pastruns.Job("a", commonv1.OutcomeSucceeded), driver, "Succeeded  30m0s"},
		"still running":           {running, driver, "Deleted  40m0s"},
		"stopped by the deletion": {running, stopped, "Deleted  40m0s"},
		"failed before a status":  {running, pastruns.Exited(driver, 1, at(40)), "Failed ApplicationFailed 40m0s"},
		"ended before a status":   {running, pastruns.Exited(driver, 0, at(40)), "Succeeded  40m0s"},
	} {
		// The watches of jobs and of pods can deliver in either order.
		podFirst, deletionFirst := record(test.job, test.driver), record(test.job, driver)
		podFirst.ObserveDeletion(at(40))
		deletionFirst.ObserveDeletion(at(40))
		observePods(deletionFirst, test.driver)
		for _, run := range []*history.Run{podFirst, deletionFirst} {
			h.Expect(t, name, fmt.Sprint(run.State, " ", run.Cause, " ", run.Duration(at(99))), test.want)
			h.Expect(t, name+" as a job", run.Job().State, run.State)
		}
	}
}

func TestARecordKeepsMoreAttemptsThanTheStatus(t *testing.T) {
	run := &history.Run{}
	for newest := int32(1); newest <= 130; newest++ {
		job := jobview.NewJob(pastruns.Kind, pastruns.Job("a", ""))
		job.Attempts = nil
		for number := max(newest-9, 1); number <= newest; number++ {
			job.Attempts = append(job.Attempts, commonv1.Attempt{Number: number, StartTime: metav1.NewTime(at(float64(number)))})
		}
		run.ObserveJob(job, at(0))
	}
	h.Expect(t, "the attempts", fmt.Sprint(len(run.Attempts), run.Attempts[0].Number, run.AttemptCount), "100 31 130")
	h.Expect(t, "the start", run.Started, at(1))
}

func TestUsageIsSplitAtMidnightAndSurvivesDroppedPods(t *testing.T) {
	job := pastruns.Job("a", "")
	run := record(job, pastruns.Pod(job, "driver"))
	for i := range 400 {
		executor := pastruns.Pod(job, fmt.Sprint("exec-", i))
		observePods(run, executor, pastruns.Exited(executor, 0, at(90)))
		run.ObservePodDeletion(executor.UID, at(95))
	}
	pending := pastruns.Pod(job, "exec-pending")
	pending.Status = corev1.PodStatus{Phase: corev1.PodPending}
	observePods(run, pending)

	byDay := run.Account(at(120))
	h.Expect(t, "the pods", len(run.Pods), 301)
	h.Expect(t, "the first day", byDay["2027-01-31"], history.Usage{CoreHours: 802, GiBHours: 1604})
	h.Expect(t, "the second day", byDay["2027-02-01"], history.Usage{CoreHours: 402, GiBHours: 804})
	h.Expect(t, "the total", run.Usage.CoreHours, 1204)
}

func TestIdleShare(t *testing.T) {
	nan := math.NaN()
	for name, test := range map[string]struct {
		sample func(seconds float64) history.Sample
		want   string
	}{
		"short tasks": {func(seconds float64) history.Sample {
			return history.Sample{Counters: history.Counters{TaskSeconds: seconds / 2, CoreSeconds: 2 * seconds}}
		}, "75%"},
		"tasks that never end": {func(seconds float64) history.Sample {
			return history.Sample{RunningTasks: 2, Counters: history.Counters{CoreSeconds: 2 * seconds, SpilledBytes: nan}}
		}, "1%"},
		"Flink's CPU time against the requests": {func(seconds float64) history.Sample {
			return history.Sample{Counters: history.Counters{TaskSeconds: seconds, CoreSeconds: nan}}
		}, "50%"},
		"no report": {func(float64) history.Sample {
			return history.Sample{Counters: history.Counters{TaskSeconds: nan, CoreSeconds: nan}}
		}, "unknown"},
		"an absurd report": {func(float64) history.Sample {
			return history.Sample{Counters: history.Counters{TaskSeconds: math.Inf(1), CoreSeconds: 1e300, GCSeconds: -5}}
		}, "unknown"},
	} {
		job := pastruns.Job("a", "")
		run := record(job, pastruns.Pod(job, "driver"), pastruns.Pod(job, "exec-1"))
		for minute := 1.0; minute <= 100; minute++ {
			run.ObserveSample("a-driver", test.sample(60*minute), at(minute))
		}
		run.Account(at(100))
		got := "unknown"
		if idle, isMeasured := run.Usage.IdleShare(); isMeasured {
			got = history.FormatShare(idle)
		}
		h.Expect(t, name, got, test.want)
		h.Must(json.Marshal(run))
	}
}

func TestSecretsAreRedactedAndAllElseIsKept(t *testing.T) {
	const harmless = `
image: registry.example.com/etl@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
arguments: [--date, "2027-01-31", --input, "s3a://bucket/in"]
sparkConf:
  spark.hadoop.fs.s3a.aws.credentials.provider: com.amazonaws.auth.WebIdentityTokenCredentialsProvider
  spark.kubernetes.driver.secretKeyRef.PASSWORD: "db:password"
  spark.kubernetes.driver.secrets.keys: /etc/keys
  spark.security.credentials.hive.enabled: "false"
driver:
  tolerations: [{key: spot, value: "yes"}]
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: tokens, key: api-key}}}, {name: MODE, value: fast}]
volumes: [{name: keys, secret: {secretName: keys}}]`
	job := pastruns.Job("a", "", harmless)
	run := record(job)
	h.Expect(t, "the redacted fields", fmt.Sprint(run.RedactedFields), "[]")
	h.Expect(t, "the spec", h.JSON(string(run.Resource.Spec)), h.JSON(string(job.Spec)))

	for spec, field := range map[string]string{
		`sparkConf: {spark.s3a.secret.key: hunter2}`:                         `spec.sparkConf["spark.s3a.secret.key"]`,
		`hadoopConf: {fs.azure.account.key.a.dfs.core.windows.net: hunter2}`: "spec.hadoopConf[",
		`flinkConfiguration: {s3: {secret-key: hunter2}}`:                    `spec.flinkConfiguration.s3["secret-key"]`,
		`driver: {env: [{name: DB_PASSWORD, value: hunter2}]}`:               "spec.driver.env[0].value",
		`driver: {envVars: {API_TOKEN: hunter2}}`:                            "spec.driver.envVars",
		`driver: {javaOptions: -Xss4m -Ddb.password=hunter2}`:                "spec.driver.javaOptions",
		`arguments: [a, "--out x --db-password hunter2", b]`:                 "spec.arguments[1]",
		`arguments: [--token, hunter2]`:                                      "spec.arguments[1]",
		`arguments: ["jdbc:postgresql://db/a?user=x&password=hunter2"]`:      "spec.arguments[0]",
		`mainApplicationFile: "https://me:hunter2@example.com/a.jar"`:        "spec.mainApplicationFile",
	} {
		job := pastruns.Job("a", "", spec)
		job.Annotations = map[string]string{"kapp.k14s.io/original": `{"spec":` + string(job.Spec) + "}"}
		job.Status = h.Patched(string(job.Status), fmt.Sprintf("reconciliationStatus: {lastStableSpec: %q}", job.Spec))
		run := record(job)
		if stored := h.Must(json.Marshal(run)); bytes.Contains(stored, []byte("hunter2")) {
			t.Errorf("the record has the secret: %s", stored)
		}
		h.ExpectPhrases(t, strings.Join(run.RedactedFields, " "), field)
	}
}

func TestOnlyARunsOwnApplicationsHaveAUI(t *testing.T) {
	job := pastruns.Job("a", "")
	run, own := record(job), jobview.NewJob(pastruns.Kind, job).ApplicationID
	other := jobview.NewJob(pastruns.Kind, pastruns.Job("b", "")).ApplicationID
	for _, application := range []string{own, other, own, ""} {
		run.ObserveEventLog(application)
	}
	h.Expect(t, "the applications", strings.Join(run.EventLogs, ","), own)
}

func TestANewJobManagerDoesNotCountItsTaskManagersTwice(t *testing.T) {
	run := record(pastruns.Job("a", ""))
	run.ObserveSample(
		"first",
		history.Sample{Counters: history.Counters{TaskSeconds: 100, CoreSeconds: math.NaN()}},
		at(1),
	)
	run.ObserveSample(
		"second",
		history.Sample{Counters: history.Counters{TaskSeconds: 110, CoreSeconds: math.NaN()}},
		at(2),
	)
	h.Expect(t, "the CPU time", run.Measured.Totals.TaskSeconds, 110)
}

func TestAnAttemptCountsTheSamplesSinceItsStagesWereRead(t *testing.T) {
	run := record(pastruns.Job("a", ""))
	var counts []int
	for minute, lacksStages := range []bool{true, false, true, true} {
		run.ObserveSample("driver", history.Sample{LacksStages: lacksStages}, at(float64(minute)))
		counts = append(counts, run.Measured.Newest.SamplesSinceStages)
	}
	h.Expect(t, "the counts", fmt.Sprint(counts), "[1 0 1 2]")
}

func TestAFullRecordKeepsTheFirstAndTheNewestLogs(t *testing.T) {
	run, pod := &history.Run{}, &history.Pod{}
	for restart := range int32(60) {
		log := &history.Log{Restart: restart, LogProgress: history.LogProgress{IsFinished: true}}
		h.Expect(t, "the log is new", pod.ClaimLog(log) && !pod.ClaimLog(log), true)
		run.AddLog(log)
	}
	h.Expect(t, "the logs", fmt.Sprint(len(run.Logs), run.Logs[0].Restart, run.Logs[1].Restart), "50 0 11")
}

func TestPeriods(t *testing.T) {
	for _, test := range [][3]string{
		{"", "", "2027-01-02 2027-01-31"},
		{"2027-01-01", "2027-02-01", "2027-01-01 2027-01-31"},
		{" 7d ", "", "2027-01-24 2027-01-31"},
		{"2027-01-10T01:00:00+02:00", "2027-01-11T00:00:01Z", "2027-01-09 2027-01-11"},
	} {
		filter := history.Filter{
			Since: h.Must(history.ParseTime(test[0], at(0))),
			Until: h.Must(history.ParseTime(test[1], at(0))),
		}
		sent := h.Must(history.ParseFilter("", filter.Query(), time.Time{}))
		first, last := sent.Days(at(0))
		h.Expect(t, fmt.Sprint(test[:2]), string(first+" "+last), test[2])
	}
	for _, text := range []string{"never", "yesterday", "-1d", "2027-13-01"} {
		_, err := history.ParseTime(text, at(0))
		h.ExpectPhrases(t, fmt.Sprint(err), "is not a time; write it like 7d")
	}
}

func TestTextStaysTextInLinksAndCSV(t *testing.T) {
	run := pastruns.Run("a", "team", "a b&c", kinds.StateFailed, at(0))
	links := run.ExpandLinks(
		[]history.Link{{Name: "Logs", URL: "https://logs.example.com/{job}?from={startMillis}&to={end}"}},
		at(0),
	)
	h.Expect(
		t,
		"the link",
		links[0].URL,
		"https://logs.example.com/a%20b%26c?from=1801436400000&to=2027-02-01T00%3A01%3A00Z",
	)

	report := history.UsageReport{
		By: "label=team", FirstDay: "2027-01-01", LastDay: "2027-01-31", Prices: history.Prices{CoreHour: 2, Currency: "EUR"},
		Items: []history.UsageRow{{Name: `=A1,"x"`, Runs: 3, Usage: history.Usage{CoreHours: 1.5}}},
	}
	report.Items[0].Complete(report.Prices)
	var text strings.Builder
	h.Check(t, report.WriteCSV(&text))
	h.Expect(t, "the CSV", text.String(), "team,first_day,last_day,runs,core_hours,gib_hours,idle_share,cost,currency\n"+
		`"'=A1,""x""",2027-01-01,2027-01-31,3,1.500000,0.000000,,3.000000,EUR`+"\n")
}
