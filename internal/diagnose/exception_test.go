package diagnose

import "testing"

func TestRootCause(t *testing.T) {
	const stageFailure = "org.apache.spark.SparkException: Job aborted due to stage failure\n"
	for name, c := range map[string]struct{ trace, want string }{
		"the last cause": {
			"Exception in thread \"main\" a.OuterException: x\n\tat a.B\nCaused by: java.io.IOException: disk\n\tat a.C",
			"java.io.IOException: disk",
		},
		"a Python script": {
			"Traceback (most recent call last):\nValueError: bad\norg.apache.spark.SparkUserAppException: exited with 1",
			"ValueError: bad",
		},
		"a task":            {stageFailure + "Caused by: a.TaskError: x", "in a task, a.TaskError: x"},
		"a later traceback": {stageFailure + "Traceback (most recent call last):\nKeyError: x", "KeyError: x"},
		"no exception":      {"\nfirst line\nsecond line", "first line"},
		"a secret":          {"a.LoginException: wrong hunter22", "a.LoginException: wrong [redacted]"},
	} {
		if got := RootCause(c.trace, []string{"hunter22"}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
