package joblog

import (
	"regexp"
	"slices"
	"strings"
)

// A container's log mixes two streams: the records of the JVM's logger, and what the job itself prints. A record can
// come in the middle of a Python traceback. This file separates the two streams, and groups each into entries.

// entry is a record of the JVM's logger, a line that the job has printed, or a stack trace that the job has printed.
type entry struct {
	// position is the index of the entry's first line in the log.
	position int
	// record is the first line of a record. It is empty for the job's own output.
	record string
	// printed is a line of the job's own output that belongs to no stack trace.
	printed string
	// trace holds the lines of a stack trace, which may follow a record.
	trace []string
}

const (
	pythonTraceStart = "Traceback (most recent call last):"
	// maxMessageLines is how far a stack trace is followed through lines that could also be other output.
	maxMessageLines = 50
)

var (
	// recordPattern matches Spark's default layout, and any layout with a time, a level and the name of a Java class.
	recordPattern = regexp.MustCompile(`^\d\d/\d\d/\d\d \d\d:\d\d:\d\d [A-Z]+ |` +
		`^\[?\d[-\d/:.,TZ +]{7,}\]? .{0,40}\b(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b` +
		`(?:.{0,60}\b(?:[a-z]\w*\.)+[A-Z]\w|\]? +(?:\[[^\]]*\] )?[A-Z][a-z]+[A-Z]\w*)`)
	errorLevelPattern = regexp.MustCompile(`^.{0,70}\b(?:ERROR|FATAL)\b`)
	// noisePattern matches the lines that the JVM, the launch scripts and Py4J print in every run.
	noisePattern = regexp.MustCompile(
		`^(?:WARNING: |\++ |Using Spark's default log4j|\[Stage \d+:|Picked up \w+_OPTIONS)|` +
			`Closing down clientserver connection`)
	// multiLineRecordPattern matches the records of Spark whose message goes on with a stack trace.
	multiLineRecordPattern = regexp.MustCompile(
		`Lost (?:task|executor) |Job aborted|failed in .* due to|Exception|Error\b`)

	// pythonChainPattern matches the lines after which a Python traceback goes on with another traceback.
	pythonChainPattern = regexp.MustCompile(
		`^During handling of the above exception|^The above exception was the direct|` +
			`An exception was thrown from the Python worker`)
	// pythonFramePattern also matches the start of a syntax error, which has no line "Traceback".
	pythonFramePattern = regexp.MustCompile(`^  File ".*", line \d+`)
	// traceBodyPattern matches the lines that occur only within a stack trace, or within an error message of Spark SQL.
	traceBodyPattern = regexp.MustCompile(
		`^\s+at \S+\(|^\s+\.\.\. \d+ (?:more|common frames)|^Caused by: |^: |^  File "|SQLSTATE|^ *[:+]- |^-*\^+$`)
	// continuationPattern matches the lines that are more likely part of an exception's message than new output.
	continuationPattern = regexp.MustCompile(
		`^$|^[^\pL\d]|^(?:Please|If you|To tolerate|JVM stacktrace|Driver stacktrace)`)
)

// parseEntries returns the entries of a log in the order of their first lines.
func parseEntries(lines []string) []entry {
	var entries, output []entry
	for i := 0; i < len(lines); i++ {
		switch line := lines[i]; {
		case recordPattern.MatchString(line):
			trace := traceOfRecord(line, lines[i+1:])
			entries = append(entries, entry{position: i, record: line, trace: trace})
			i += len(trace)
		case !noisePattern.MatchString(line):
			output = append(output, entry{position: i, printed: line})
		}
	}

	entries = append(entries, groupOutput(output)...)
	slices.SortFunc(entries, func(a, b entry) int { return a.position - b.position })
	return entries
}

// traceOfRecord returns those of the following lines that the logger wrote together with a record.
func traceOfRecord(record string, following []string) []string {
	if len(following) == 0 {
		return nil
	}
	length := 0
	if exception, isException := parseException(following[0], false); isException && !exception.IsPython {
		length = 1
	} else if !multiLineRecordPattern.MatchString(record) {
		return nil
	}

	previous := record
	for i, line := range following {
		if i > length+maxMessageLines {
			break
		}
		isFromPython := strings.HasPrefix(line, "py4j.protocol.") ||
			strings.HasPrefix(line, "pyspark.errors.exceptions.captured")
		if recordPattern.MatchString(line) || isUncaught(line) || isFromPython || startsPythonTrace(previous, line) {
			return following[:min(length, i)]
		}
		if isJavaFrame(line) || strings.HasPrefix(line, "Caused by: ") || strings.HasPrefix(line, "Driver stacktrace:") {
			length = i + 1
		}
		if line != "" {
			previous = line
		}
	}
	return following[:length]
}

// startsPythonTrace reports whether a line begins a new traceback. previous is the last line before it that has text.
func startsPythonTrace(previous, line string) bool {
	return strings.HasSuffix(line, pythonTraceStart) && !isJavaTraceStart(line) &&
		!pythonChainPattern.MatchString(previous)
}

// groupOutput joins the printed lines of each stack trace into one entry, and drops blank lines.
func groupOutput(output []entry) []entry {
	lines := make([]string, len(output))
	for i := range output {
		lines[i] = output[i].printed
	}

	var grouped []entry
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		isTraceStart := startsPythonTrace("", line) || isJavaTraceStart(line) || traceBodyPattern.MatchString(line)
		switch {
		case isTraceStart:
			length := printedTraceLength(lines[i:])
			grouped = append(grouped, entry{position: output[i].position, trace: lines[i : i+length]})
			i += length - 1
		case line != "":
			grouped = append(grouped, output[i])
		}
	}
	return grouped
}

// printedTraceLength returns how many of the lines belong to the stack trace that begins with the first line.
func printedTraceLength(lines []string) int {
	length, previous := 1, lines[0]
	// A Python traceback has its exception after the frames. A Java stack trace begins with the exception.
	awaitsException := pythonFramePattern.MatchString(lines[0])

	for i := 1; i < min(len(lines), length+maxMessageLines); i++ {
		line := lines[i]
		isNewJavaTrace := isUncaught(line) ||
			isJavaFrame(lines[i-1]) && isJavaTraceStart(line) && !strings.HasPrefix(line, "Caused by: ")
		if isNewJavaTrace || startsPythonTrace(previous, line) {
			break
		}

		isPythonException := awaitsException && line != "" && !strings.HasPrefix(line, " ")
		awaitsException = pythonFramePattern.MatchString(line) || awaitsException && !isPythonException
		continuesMessage := i == length && continuationPattern.MatchString(line)
		if isPythonException || continuesMessage || traceBodyPattern.MatchString(line) {
			length = i + 1
		}
		if line != "" {
			previous = line
		}
	}
	return length
}
