package diagnose

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"stoker.dev/stoker/internal/status/reasons"
)

func expectPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q lacks %q", text, phrase)
		}
	}
}

func uncaught(exception string) string {
	return `Exception in thread "main" ` + exception +
		"\n\tat org.apache.spark.deploy.SparkSubmit.main(SparkSubmit.scala)\n"
}

// The connectors of the clouds and a kubelet do not run in test/failures. These errors have the wording of public bug
// reports about them.
func TestErrorsOfCloudsAndKubernetes(t *testing.T) {
	const lostExecutor = "org.apache.spark.SparkException: Job aborted due to stage failure: Task 5 in stage 0.0 failed " +
		"4 times, most recent failure: Lost task 5.3 in stage 0.0 (TID 9) (10.0.0.7 executor 3): ExecutorLostFailure " +
		"(executor 3 exited caused by one of the running tasks) Reason: \nThe executor with id 3 exited with exit code "
	for exception, want := range map[string]string{
		"java.nio.file.AccessDeniedException: s3a://lake/a.py: org.apache.hadoop.fs.s3a.auth.NoAuthWithAWSException: " +
			"No AWS Credentials provided by SimpleAWSCredentialsProvider": "AccessDenied: The job has no cloud credentials.",
		"java.nio.file.AccessDeniedException: s3a://lake/a: getFileStatus on s3a://lake/a: Forbidden " +
			"(Service: Amazon S3; Status Code: 403; Error Code: 403 Forbidden)": "AccessDenied: A storage system",
		`py4j.Py4JException: Operation failed: "This request is not authorized to perform this operation using this ` +
			`permission.", 403, HEAD`: "AccessDenied: A storage system",
		lostExecutor + "137(SIGKILL, possible container OOM).": "ExecutorOutOfMemory: A process in the executor's pod",
		lostExecutor + "52(JVM OOM).":                          "ExecutorOutOfMemory: An executor ran out of heap.",
		lostExecutor + "-1.\nThe API gave the following brief reason: Evicted\nThe API gave the following message: " +
			"The node was low on resource: ephemeral-storage.": "DiskFull: An executor ran out of disk space.",
	} {
		got := new(Classifier).ClassifyLog(uncaught(exception), 1)
		expectPhrases(t, got.Cause+": "+got.Summary, want)
	}
}

// In a pod, Spark 3.5 words a refusal differently than it does in test/failures.
func TestRefusalAsADriverPodLogsIt(t *testing.T) {
	const words = "ValidatingAdmissionPolicy 'reach' denied request: the job has not declared secret/api"
	const log = "io.fabric8.kubernetes.client.KubernetesClientException: Failure executing: POST at: " +
		"https://kubernetes.default.svc/api/v1/namespaces/team/pods. Message: Forbidden!Configured service account doesn't " +
		`have access. Service account may have been revoked. pods "a-exec-431" is forbidden: ` + words + ".\n\t... 3 more\n"
	if got := new(Classifier).FindPodRefusal(log); got != (Problem{Reason: reasons.AdmissionDenied, Message: words}) {
		t.Errorf("got %+v", got)
	}
}

const pythonFrames = "Traceback (most recent call last):\n  File \"job.py\", line 1, in <module>\n    load()\n"

func TestTextInAMessageBecomesNeitherAClassNorADetail(t *testing.T) {
	for _, log := range []string{
		uncaught("java.lang.IllegalStateException: bad row\n: alice.Smith"),
		uncaught("java.lang.RuntimeException: cannot parse the record:\nalice.smith.testError"),
		uncaught("java.lang.RuntimeException: cannot parse the record:\nCaused by: alice.smith"),
		pythonFrames + "ValueError: bad row\n  File \"x.csv\", line 7\nalice_smith\n",
		pythonFrames + "ValueError: Could not parse value 12x for key 'alice.smith'\n",
	} {
		for _, engine := range []Engine{Spark, Flink} {
			got := (&Classifier{Engine: engine}).ClassifyStackTrace(log)
			if strings.Contains(fmt.Sprint(got.Diagnosis), "alice") {
				t.Errorf("got %+v", got.Diagnosis)
			}
		}
	}
}

func TestWordsOfOtherErrorsDoNotDecideTheCause(t *testing.T) {
	const refused = pythonFrames + "ConnectionRefusedError: [Errno 111] Connection refused\n"
	for name, log := range map[string]string{
		"a value": uncaught("a.SparkNumberFormatException: [CAST_INVALID_INPUT] The value 'Access Denied' cannot be cast"),
		"a fallback that fails by itself": pythonFrames + "ModuleNotFoundError: No module named 'ujson'\n\n" +
			"During handling of the above exception, another exception occurred:\n\n" + pythonFrames + "KeyError: 'day'\n",
		"an exit that gives its own reason": refused + "Validation found 12 bad rows, aborting\n",
		"a warning before such an exit":     "metrics push: Connection refused, continuing\nrow count too low, exiting\n",
	} {
		if got := new(Classifier).ClassifyLog(log, 3); got.Cause != reasons.ApplicationFailed {
			t.Errorf("%s: got %+v", name, got.Diagnosis)
		}
	}
}

func TestJobManagerThatIsTerminatedIsNotBlamedOnAnEarlierFailure(t *testing.T) {
	log := readLog(t, "tuning/flink-restart-loop.flink-2.1.0.log")
	if got := log.classifier.ClassifyLog(log.text, 143); !got.Uncertain || got.Exception != "" {
		t.Errorf("got %+v", got.Diagnosis)
	}
}

func TestUnknownErrorIsNotBlamedOnTheJob(t *testing.T) {
	const library = "Traceback (most recent call last):\n  File \"job.py\", line 1, in <module>\n" +
		"vault.Sealed: it is sealed\n"
	for name, log := range map[string]string{
		"a Java library":   uncaught("org.apache.hive.OddException: odd"),
		"a Python library": library,
		"a message of several lines, or a handled exception": strings.Replace(library, "vault.Sealed", "KeyError", 1) +
			"going on\n",
	} {
		if got := new(Classifier).ClassifyLog(log, 1); !got.Uncertain || got.Cause != reasons.ApplicationFailed {
			t.Errorf("%s: got %+v", name, got.Diagnosis)
		}
	}
}

func TestKilledDriverIsNotBlamedOnItsLastException(t *testing.T) {
	log := readLog(t, "tuning/python-connection-refused.spark-4.1.2.log")
	got := log.classifier.ClassifyLog(log.text, 137)
	if !got.Uncertain || got.Exception != "" || len(got.Ending.Tail) == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAdviceGivesTheFieldAndItsPresentValue(t *testing.T) {
	settings := func(role Role, key string) Setting {
		if key == KeyMemory {
			return Setting{Field: fmt.Sprint("memory of role ", role), Value: "3g"}
		}
		return Setting{}
	}
	for name, want := range map[string]string{
		"collect-too-much.spark-4.1.2.log": "Raise memory of role 0; the heap is now 3g.",
		"executor-heap.spark-3.5.5.log":    "Raise memory of role 1; the heap is now 3g.",
		"result-too-large.spark-3.5.5.log": "raise spark.driver.maxResultSize, which is now 1g.",
	} {
		log := readLog(t, "tuning/"+name)
		log.classifier.Setting = settings
		expectPhrases(t, log.classify().Remedy, want)
	}
}

func TestMissingFileIsTracedToADroppedMount(t *testing.T) {
	for name, path := range map[string]string{
		"missing-script.spark-3.5.5.log": "/app",
		"missing-jar.spark-3.5.5.log":    "/app/",
		"missing-input.spark-3.5.5.log":  "/data",
		"missing-input.spark-4.1.2.log":  "/data",
	} {
		log := readLog(t, "tuning/"+name)
		log.classifier.DroppedMounts = []DroppedMount{
			{Field: "unrelated", Volume: "other", Path: "/ap"},
			{Field: "spec.driver.volumeMounts[0]", Volume: "script", Path: path},
		}
		got := log.classify()
		expectPhrases(t, got.Summary+got.Remedy, `spec.volumes has no "script"`, "spec.driver.volumeMounts[0]")
	}
}

func TestAdministratorsRulesComeFirst(t *testing.T) {
	rules, err := ParseRules(`[{pattern: 'UnknownHostException: (?P<host>\w+)\.invalid', cause: RetiredCluster,
		summary: 'The cluster ${host} is retired.', remedy: 'Use the lake, with ${field:image}.'}]`)
	if err != nil {
		t.Fatal(err)
	}
	log := readLog(t, "tuning/unknown-host.spark-4.1.2.log")
	log.classifier.ExtraRules = rules
	got := log.classify()
	expectPhrases(t, got.Cause+": "+Describe(&got.Diagnosis),
		"RetiredCluster: ", "namenode is retired. Use the lake, with the image")

	log.classifier.Confidential = func() []string { return []string{"namenode"} }
	expectPhrases(t, log.classify().Summary, "The cluster [redacted] is")
}

func TestBadRulesAreRefusedWithARemedy(t *testing.T) {
	const words = "summary: a, remedy: b"
	for rule, want := range map[string]string{
		"pattern: a, cause: vault sealed, " + words:                       "one CamelCase word",
		"pattern: a, cause: Succeeded, " + words:                          "another meaning",
		"pattern: a, cause: ExitUnknown, " + words:                        "another meaning",
		"pattern: '(?=a)', cause: A, " + words:                            "rule 1: pattern: ",
		"cause: A, " + words:                                              "give it a pattern",
		"pattern: a, cause: A":                                            "a summary and a remedy",
		"pattern: a, cause: A, engine: storm, " + words:                   "spark or flink",
		"patern: a, cause: A, " + words:                                   `unknown field "patern"`,
		"pattern: a, cause: A, summary: '${host}', remedy: b":             "${host} is not a group",
		"pattern: a, cause: A, summary: '${value:fs.s3a.key}', remedy: b": "${value:fs.s3a.key}",
	} {
		_, err := ParseRules("[{" + rule + "}]")
		expectPhrases(t, fmt.Sprint(err), want)
	}
}

func TestRootCauseQuotesOnlyFlinksOwnMessages(t *testing.T) {
	const wrapper = "org.apache.flink.runtime.rest.handler.RestHandlerException: Could not execute application.\n" +
		"\tat a.B.c(B)\n"
	for name, c := range map[string]struct{ trace, want string }{
		"Flink's own": {
			wrapper + "Caused by: java.io.IOException: no /savepoints for hunter22\n" +
				"\tat org.apache.flink.runtime.state.filesystem.Storage.create(Storage.java:1)",
			"java.io.IOException: no /savepoints for [redacted]",
		},
		"the job's": {
			wrapper + "Caused by: java.lang.IllegalStateException: row 7\n\tat com.example.Job.main(Job.java:1)",
			"java.lang.IllegalStateException",
		},
		"the job's, from another JVM": {
			wrapper + "Caused by: org.apache.flink.util.SerializedThrowable: com.example.BadRowException: row 7",
			"com.example.BadRowException",
		},
		"one that a rule knows": {
			wrapper + "Caused by: java.net.UnknownHostException: db.invalid",
			"java.net.UnknownHostException. The name db.invalid does not resolve",
		},
		"no exception": {"\nfirst line\nsecond line", "first line"},
	} {
		if got := RootCause(c.trace, []string{"hunter22"}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func badLogs() map[string]string {
	binary := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(binary)
	return map[string]string{
		"empty":               "",
		"binary":              string(binary),
		"one endless line":    strings.Repeat("a.", 20<<20),
		"endless tracebacks":  strings.Repeat("Traceback (most recent call last):\n", 1<<18),
		"endless causes":      strings.Repeat("Caused by: a.BException: c\n", 1<<18),
		"endless exceptions":  strings.Repeat("a.BException\nwords\n", 1<<18),
		"endless records":     strings.Repeat("27/01/01 00:00:00 ERROR A: Exception\n", 1<<18),
		"blank lines":         strings.Repeat("\n", 1<<20),
		"JSON that is cut":    `{"ts":"2027-01-01","level":"ERROR","msg":"Job abo`,
		"JSON nested deeply":  strings.Repeat(`{"msg":`, 1<<15),
		"JSON of other types": `{"level":30,"msg":["a"],"exception":"b"}` + "\n",
	}
}

func TestBadLogGetsAShortValidAnswerAndNoCause(t *testing.T) {
	for name, log := range badLogs() {
		for _, engine := range []Engine{Spark, Flink} {
			got := (&Classifier{Engine: engine}).ClassifyLog(log, 1)
			text := fmt.Sprint(got.Diagnosis)
			if got.Cause != reasons.ApplicationFailed || len(text) > 1000 ||
				!utf8.ValidString(text+fmt.Sprint(got.Ending.Tail)) {
				t.Errorf("%s on %s: got %.300s", name, engine, text)
			}
		}
	}
}

func BenchmarkBadLog(b *testing.B) {
	for name, log := range badLogs() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				new(Classifier).ClassifyLog(log, 1)
			}
		})
	}
}

func FuzzClassifyLog(f *testing.F) {
	for _, name := range []string{"syntax-error.spark-4.1.2.log", "no-library-class.spark-3.5.5.log"} {
		f.Add(readLog(f, "tuning/"+name).text)
	}
	f.Fuzz(func(t *testing.T, log string) {
		for _, engine := range []Engine{Spark, Flink} {
			got := (&Classifier{Engine: engine}).ClassifyLog(log, 1)
			if !causePattern.MatchString(got.Cause) || got.Summary == "" || !utf8.ValidString(Describe(&got.Diagnosis)) {
				t.Fatalf("got %+v", got.Diagnosis)
			}
		}
	})
}
