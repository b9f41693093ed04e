package diagnose

import (
	"regexp"
	"strings"

	"stoker.dev/stoker/internal/status/messages"
)

// InTaskPrefix goes before an exception that reached the driver from one of its executors.
const InTaskPrefix = "in a task, "

// exceptionLine matches the first line of a JVM stack trace, the last line of a Python traceback, and the errors of the
// launch scripts. The group is the exception with its message.
var exceptionLine = regexp.MustCompile(
	`^(?:Exception in thread "[^"]*" |Caused by: |: )?((?:[\w$]+\.)*[\w$]*(?:Exception|Error)(?::.*|$))`)

// RootCause returns the last exception of a stack trace, or else its first line, redacted and shortened for a status.
func RootCause(stackTrace string, confidential []string) string {
	cause := LastException(stackTrace)
	if cause == "" {
		cause, _, _ = strings.Cut(strings.TrimSpace(stackTrace), "\n")
	}
	return messages.Quote(cause, confidential)
}

// LastException returns the last exception in a log, which is the root cause in both Java and Python, or "".
// The result starts with InTaskPrefix if an executor threw the exception. It is not redacted.
func LastException(log string) string {
	exception, isFromTask := FindLastException(log)
	if isFromTask {
		return InTaskPrefix + exception
	}
	return exception
}

// FindLastException returns the last exception in a log, or "", and whether an executor threw it in a task.
func FindLastException(log string) (exception string, isFromTask bool) {
	inStageFailure := false
	for line := range strings.Lines(log) {
		// This exception says only that the Python or R script failed.
		if strings.Contains(line, "SparkUserAppException") {
			continue
		}
		match := exceptionLine.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		startsNewTrace := strings.HasPrefix(line, "Exception in thread ") || strings.HasPrefix(line, "Traceback ")
		switch {
		case match != nil && strings.Contains(line, "due to stage failure"):
			inStageFailure = true
		case startsNewTrace:
			inStageFailure = false
		}
		if match != nil {
			exception, isFromTask = match[1], inStageFailure
		}
	}
	return exception, isFromTask
}
