package joblog

import (
	"strings"
	"testing"
)

// Package diagnose tests this package on the logs of real jobs. These cases vary what those logs do not.

const (
	traceback = "Traceback (most recent call last):\n  File \"job.py\", line 3, in <module>\n    load()\n"
	record    = "27/01/01 12:00:00 INFO BlockManagerInfo: Removed broadcast_0\n"
	shutdown  = "27/01/01 12:00:01 INFO ShutdownHookManager: Shutdown hook called\n"
	mainFrame = "\tat org.apache.spark.deploy.SparkSubmit.main(SparkSubmit.scala)\n"
)

func describe(ending Ending) string {
	if ending.Error != nil {
		return ending.Error.Root.String()
	}
	return "last words: " + ending.LastWords
}

func TestSparkEnding(t *testing.T) {
	const loggedError = "27/01/01 12:00:00 ERROR Main: Failed\njava.io.IOException: no\n" + mainFrame
	for name, c := range map[string]struct{ log, want string }{
		"a record within a traceback": {traceback + record + "KeyError: 'day'\n", "KeyError: 'day'"},
		"colors and Windows line ends": {
			strings.ReplaceAll(traceback+"\x1b[1;35mKeyError\x1b[0m: 'day'\n", "\n", "\r\n"), "KeyError: 'day'",
		},
		"a progress bar before a traceback": {"[Stage 0:>  (0 + 1) / 1]\r" + traceback + "KeyError: 1\n", "KeyError: 1"},
		"Py4J closes its connection": {
			traceback + "KeyError: 1\nINFO:py4j.clientserver:Closing down clientserver connection\n", "KeyError: 1",
		},
		"the script's exit is reported": {
			traceback + "KeyError: 1\nException in thread \"main\" org.apache.spark.SparkUserAppException: exited with 1\n" +
				mainFrame,
			"KeyError: 1",
		},
		"the job says goodbye": {traceback + "KeyError: 1\nINFO etl: Stopping Spark\n", "KeyError: 1"},
		"the job goes on":      {traceback + "KeyError: 1\nloaded 3 rows\n", "last words: loaded 3 rows"},
		"Spark goes on": {
			traceback + "KeyError: 1\n27/01/01 12:00:00 INFO SparkContext: Starting job: a\n", "last words: ",
		},
		"a Java job logs and exits": {loggedError, "java.io.IOException: no"},
		"a Java job logs and goes on": {
			loggedError + "27/01/01 12:00:00 INFO Main: Using the defaults\n",
			"last words: 27/01/01 12:00:00 ERROR Main: Failed",
		},
		"another thread throws": {
			"Exception in thread \"pool-1\" java.io.IOException: no\n\tat a.B.c(B)\n", "last words: ",
		},
		"a warning quotes an exception": {"27/01/01 12:00:00 WARN Retry: got java.io.IOException: once\n", "last words: "},
		"another layout": {
			traceback + "KeyError: 1\n2027-01-01 12:00:00,123 [main] INFO  org.apache.spark.SparkEnv - Done\n", "KeyError: 1",
		},
		"an error that is logged as JSON": {
			`{"level":"ERROR","logger":"Main","msg":"Failed","exception":{"class":"java.io.IOException","msg":"no",` +
				`"stacktrace":[{"class":"org.apache.spark.deploy.SparkSubmit","method":"main"}]}}` + "\n",
			"java.io.IOException: no",
		},
	} {
		if got := describe(SparkEnding(c.log + shutdown)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFlinkEnding(t *testing.T) {
	const (
		prefix     = "2027-01-01 12:00:00,000 INFO  org.apache.flink.runtime.executiongraph.ExecutionGraph [] - "
		failure    = prefix + "Map (1/1) switched from RUNNING to FAILED on a\njava.io.IOException: no\n\tat a.B.c(B)\n"
		suspension = prefix + "Failed to trigger\n" +
			"a.CheckpointException: Checkpoint Coordinator is suspending.\n\tat a.B.c(B)\n"
		checkpoint = prefix + "Completed checkpoint 7 for job a\n"
	)
	for name, c := range map[string]struct{ log, want string }{
		"an exception that follows from the failure": {failure + suspension, "java.io.IOException: no"},
		"a job that has recovered":                   {failure + checkpoint, "last words: "},
		"a restart loop with checkpoints": {
			failure + checkpoint + failure + checkpoint, "java.io.IOException: no",
		},
		"the Elastic Common Schema": {
			`{"log.level":"INFO","log.logger":"a.B","message":"Map switched from RUNNING to FAILED",` +
				`"error.stack_trace":"java.io.IOException: no\n\tat a.B.c(B)\n"}`,
			"java.io.IOException: no",
		},
	} {
		if got := describe(FlinkEnding(c.log)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
