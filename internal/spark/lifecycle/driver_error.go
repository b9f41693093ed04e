package lifecycle

import (
	"regexp"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/messages"
)

// DriverError is the error that a failed driver has reported. The zero value means that it reported none.
type DriverError struct {
	// Text is one line that is safe to show in a status.
	Text string
	// IsFromExecutor is true if a task on an executor threw the exception, and Spark passed it on to the driver.
	IsFromExecutor bool
	// IsOutOfMemory is true for the JVM's OutOfMemoryError.
	IsOutOfMemory bool
	// IsExecutorLost is true if Spark gave up on a task because it kept losing the task's executor.
	IsExecutorLost bool
}

// FindDriverError finds a failed driver's error in its termination messages, or else in its log. An exception's message
// can quote passwords and rows of data, so only the exception's class is kept. The confidential values are removed too.
func FindDriverError(driver *Driver, log string, confidential []string) DriverError {
	for _, text := range append(slices.Clone(driver.TerminationMessages), log) {
		exception, isFromTask := diagnose.FindLastException(text)
		if exception == "" {
			continue
		}
		if isFromTask {
			exception = diagnose.InTaskPrefix + exception
		}
		driverError := newDriverError(stripExceptionMessage(exception), confidential)
		driverError.IsFromExecutor = isFromTask
		return driverError
	}

	// A termination message that the job wrote itself may be quoted, because the pod's status already shows it.
	for _, message := range driver.TerminationMessages {
		if text := strings.TrimSpace(message); text != "" {
			lastLine := text[strings.LastIndex(text, "\n")+1:]
			return newDriverError(lastLine, confidential)
		}
	}
	return DriverError{}
}

// newDriverError redacts a line of the driver's output, and classifies it by the JVM's and Spark's own words.
func newDriverError(line string, confidential []string) DriverError {
	redacted := messages.Quote(line, confidential)
	return DriverError{
		Text:           redacted,
		IsOutOfMemory:  strings.Contains(redacted, "java.lang.OutOfMemoryError"),
		IsExecutorLost: strings.Contains(redacted, "ExecutorLostFailure"),
	}
}

var (
	// launcherErrorPattern matches what spark-submit and the JVM say about a main class that they cannot load.
	launcherErrorPattern = regexp.MustCompile(`^Error: (Failed to|Cannot|Could not find or) load `)
	// safeExceptionPattern matches the exceptions whose message names a class, a module or a kind of memory, and
	// never holds data.
	safeExceptionPattern = regexp.MustCompile(`\b(?:OutOfMemoryError|ClassNotFoundException|NoClassDefFoundError|` +
		`NoSuchMethodError|UnsupportedClassVersionError|ModuleNotFoundError)$`)
	// errorClassPattern matches the error class that Spark puts before a message, such as [CAST_INVALID_INPUT].
	errorClassPattern = regexp.MustCompile(`^ \[[A-Z][A-Z0-9]*(?:[_.][A-Z0-9]+)+]`)
	// taskFailurePattern matches the fixed words with which Spark says how a task failed.
	taskFailurePattern = regexp.MustCompile(
		`\b(?:ExecutorLostFailure|TaskResultLost|FetchFailed|java\.lang\.OutOfMemoryError)\b`)
)

// stripExceptionMessage removes the part of an exception that may hold data. It keeps the exception's class, and
// Spark's fixed words for the kind of error.
func stripExceptionMessage(exception string) string {
	class, message, _ := strings.Cut(exception, ":")
	if safeExceptionPattern.MatchString(class) || launcherErrorPattern.MatchString(exception) {
		return exception
	}
	fixedWords := strings.TrimSpace(errorClassPattern.FindString(message) + " " + taskFailurePattern.FindString(message))
	if fixedWords == "" {
		return class
	}
	return class + ": " + fixedWords
}
