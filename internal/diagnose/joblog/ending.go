// Package joblog finds out from the log of a Spark driver or a JobManager what ended the process or its job. It tells
// an exception that the job has handled from one that the job has not. It does no I/O, and does not judge causes.
package joblog

import (
	"regexp"
	"slices"
	"strings"
)

// Ending is what a log says about the end of a process. Its text is not redacted, and may hold secrets and rows of
// data.
type Ending struct {
	// Error is the exception that ended the process, or nil if none did.
	Error *StackTrace
	// LastWords holds the last line that the job printed or logged as an error, if no exception ended the process.
	LastWords string
	// IsAmbiguous is true if LastWords may not be the job's own account of its exit. That is so for a record of the
	// JVM's logger, and for a line that directly follows a traceback and may be part of the traceback's message.
	IsAmbiguous bool
	// Tail holds the last lines of the log that are not routine, without the frames of stack traces.
	Tail []string
}

const (
	maxTailLines = 12
	// mainThreadFrame is in the stack trace of every exception of a Spark driver's main thread.
	mainThreadFrame = "org.apache.spark.deploy.SparkSubmit"
)

var (
	// progressPattern matches the records which show that the job went on with its work.
	progressPattern = regexp.MustCompile(`Starting job: |Completed checkpoint \d+`)
	shutdownPattern = regexp.MustCompile(`SparkContext is stopping|from shutdown hook|Shutdown hook called`)
	// farewellPattern matches a message that begins by saying that the job is ending, and so gives no cause of its own.
	farewellPattern = regexp.MustCompile(`(?i)(?:^|[:\]-] *|\b(?:INFO|WARN|WARNING|ERROR) +)(?:spark ?\w* )?` +
		`(?:stopp(?:ing|ed)|clos(?:ing|ed)|shut(?:ting)? ?down|clean(?:ing|ed)? ?up|exit(?:ing)?|abort(?:ing|ed)|` +
		`terminating|giving up|elapsed|(?:\S+ )?(?:job|run|pipeline|application) (?:has )?failed)\b`)
	// pythonRecordPattern matches the records of Python's module logging, in the usual layouts.
	pythonRecordPattern = regexp.MustCompile(`^.{0,60}\b(?:INFO|WARNING|ERROR|CRITICAL)\b`)
	loggerPattern       = regexp.MustCompile(`\b(?:INFO|WARN|ERROR|FATAL) +(\S+)`)

	// flinkFailurePattern matches the records with which a JobManager says that it, a job or a task has failed.
	flinkFailurePattern = regexp.MustCompile(`switched from (?:state )?\w+ to FAIL|reached terminal state FAILED|` +
		`Application (?:FAILED|failed unexpectedly)|Trying to recover from a global failure|` +
		`Fatal error occurred|FATAL: Thread|` +
		`Could not (?:create application program|start cluster entrypoint|execute application)`)
)

// SparkEnding returns how a Spark driver has ended.
func SparkEnding(log string) Ending {
	entries := parseEntries(splitLines(log))
	ending := Ending{Tail: tail(entries), Error: uncaughtError(entries)}
	if ending.Error != nil {
		return ending
	}

	// Python prints an uncaught exception just as it prints a handled one, and a Java job may log its error and exit.
	// So only what follows an exception shows whether the job has survived it.
	entries = sinceLastProgress(entries)
	for i, candidate := range slices.Backward(entries) {
		trace := candidate.traceOfMainThread()
		if trace == nil {
			continue
		}
		if !slices.ContainsFunc(entries[i+1:], func(later entry) bool { return later.showsSurvival(candidate, trace) }) {
			ending.Error = trace
			return ending
		}
		isLogged := candidate.record != "" || i > 0 && pythonRecordPattern.MatchString(entries[i-1].printed)
		ending.IsAmbiguous = !isLogged && trace.Root.IsPython && !slices.ContainsFunc(entries[i+1:], entry.isRecordOfWork)
		break
	}
	ending.LastWords = lastWords(entries)
	isPrinted := func(e entry) bool { return e.printed != "" && strings.HasSuffix(ending.LastWords, e.printed) }
	ending.IsAmbiguous = ending.IsAmbiguous || !slices.ContainsFunc(entries, isPrinted) || startsWithinTrace(entries)
	return ending
}

// FlinkEnding returns how a JobManager or its job has failed. For a job in a restart loop, that is the latest failure.
func FlinkEnding(log string) Ending {
	entries := parseEntries(splitLines(log))
	ending := Ending{Tail: tail(entries), Error: uncaughtError(entries)}
	if ending.Error != nil {
		return ending
	}

	isFailure := func(e entry) bool { return len(e.trace) > 0 && flinkFailurePattern.MatchString(e.record) }
	for i, candidate := range slices.Backward(entries) {
		if !isFailure(candidate) {
			continue
		}
		hasRecovered := slices.ContainsFunc(entries[i+1:], entry.isProgress) && !slices.ContainsFunc(entries[:i], isFailure)
		if !hasRecovered {
			ending.Error = newStackTrace(candidate.trace)
		}
		break
	}
	if ending.Error == nil {
		ending.LastWords = lastWords(sinceLastProgress(entries))
	}
	return ending
}

// startsWithinTrace reports whether the first entry is the rest of a stack trace, as when a log has been cut.
func startsWithinTrace(entries []entry) bool {
	return len(entries) > 0 && entries[0].record == "" && len(entries[0].trace) > 0 && isJavaFrame(entries[0].trace[0])
}

// uncaughtError returns the exception that ended the JVM's main thread, or nil.
func uncaughtError(entries []entry) *StackTrace {
	for _, e := range slices.Backward(entries) {
		if len(e.trace) > 0 && strings.HasPrefix(e.trace[0], `Exception in thread "main"`) && !e.reportsScriptExit() {
			return newStackTrace(e.trace)
		}
	}
	return nil
}

// reportsScriptExit reports whether a stack trace says no more than that a Python or R script has exited.
func (e entry) reportsScriptExit() bool { return strings.Contains(e.trace[0], "SparkUserAppException") }

// traceOfMainThread returns the stack trace of an entry if that trace could have ended the job's main thread.
func (e entry) traceOfMainThread() *StackTrace {
	if len(e.trace) == 0 || isUncaught(e.trace[0]) || e.reportsScriptExit() {
		return nil
	}
	if e.record != "" {
		isInMainThread := strings.Contains(strings.Join(e.trace, "\n"), mainThreadFrame)
		if !isInMainThread || !errorLevelPattern.MatchString(e.record) {
			return nil
		}
	}
	return newStackTrace(e.trace)
}

// showsSurvival reports whether an entry shows that the job went on after the stack trace of an earlier entry.
func (e entry) showsSurvival(earlier entry, trace *StackTrace) bool {
	line := e.printed
	if e.record != "" && earlier.record != "" && loggerOf(e.record) == loggerOf(earlier.record) {
		line = e.record
	}
	repeatsError := strings.Contains(line, trace.Root.Class) ||
		trace.Root.Message != "" && strings.Contains(line, trace.Root.Message)
	return line != "" && !repeatsError && !farewellPattern.MatchString(line)
}

func loggerOf(record string) string {
	if match := loggerPattern.FindStringSubmatch(record); match != nil {
		return match[1]
	}
	return ""
}

func (e entry) isProgress() bool { return e.record != "" && progressPattern.MatchString(e.record) }

// isRecordOfWork reports whether an entry is a record of Python's logging, which is never part of a traceback.
func (e entry) isRecordOfWork() bool { return pythonRecordPattern.MatchString(e.printed) }

func sinceLastProgress(entries []entry) []entry {
	for i, e := range slices.Backward(entries) {
		if e.isProgress() {
			return entries[i+1:]
		}
	}
	return entries
}

// lastWords returns the last line that the job has printed, or has logged as an error before Spark began to shut down.
// A line that only announces the exit comes with the line before it.
func lastWords(entries []entry) string {
	var words []string
	isShuttingDown := false
	for _, e := range entries {
		line := e.printed
		isShuttingDown = isShuttingDown || shutdownPattern.MatchString(e.record)
		if !isShuttingDown && errorLevelPattern.MatchString(e.record) {
			line = strings.TrimPrefix(e.record, jsonTimestamp)
		}
		switch {
		case line == "":
		case farewellPattern.MatchString(line) && len(words) > 0:
			words = []string{words[0], line}
		default:
			words = []string{line}
		}
	}
	return strings.Join(words, "\n")
}

// tail returns the last printed lines and errors of a log. If there are none, it returns the last records.
func tail(entries []entry) []string {
	var notable, records []string
	isShuttingDown := false
	for _, e := range entries {
		isShuttingDown = (isShuttingDown || shutdownPattern.MatchString(e.record)) && !e.isProgress()
		record := strings.TrimPrefix(e.record, jsonTimestamp)
		switch {
		case e.printed != "":
			notable = append(notable, e.printed)
		case e.record != "" && isShuttingDown:
			continue
		case e.record != "" && !errorLevelPattern.MatchString(e.record):
			records = append(records, record)
			continue
		case e.record != "":
			notable = append(notable, record)
		}
		if trace := newStackTrace(e.trace); trace != nil && !e.reportsScriptExit() {
			notable = append(notable, trace.Root.String())
		}
	}
	if len(notable) == 0 {
		notable = records
	}
	return notable[max(0, len(notable)-maxTailLines):]
}
