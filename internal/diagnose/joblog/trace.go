package joblog

import (
	"regexp"
	"slices"
	"strings"
)

// maxMessagesBytes limits StackTrace.Messages, which every rule is matched against.
const maxMessagesBytes = 16 << 10

// StackTrace is a Java stack trace with its causes, a Python traceback, or a traceback that ends in a Java stack trace.
// Its text is not redacted, and may hold secrets and rows of data.
type StackTrace struct {
	// Lines holds the whole stack trace.
	Lines []string
	// Messages holds the classes and messages of the exceptions, without frames, source code and suppressed exceptions.
	Messages string
	// Root is the innermost exception of a Java stack trace, or the last exception of a Python traceback.
	Root Exception
	// IsCut is true if the start of the stack trace is not in the log.
	IsCut bool
}

// Exception is one exception of a stack trace.
type Exception struct {
	Class string
	// Message is the first line of the exception's message.
	Message string
	// Thrower is the method outside Java's and Scala's own libraries that threw a Java exception, if the trace shows one.
	Thrower string
	// IsPython is true for an exception of Python.
	IsPython bool
}

// String returns the exception as Java and Python print it.
func (e Exception) String() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

var (
	// exceptionPattern has the groups prefix, class and message.
	exceptionPattern = regexp.MustCompile(
		`^(Exception in thread ".*?" |Caused by: |: )?((?:[\w$]+\.)*[A-Za-z_][\w$]*)(?:: ?(.*))?$`)
	exceptionClassPattern = regexp.MustCompile(`\w(?:Exception|Error|Throwable)$|\.(?:Exception|Error|Throwable)$`)
	javaClassPattern      = regexp.MustCompile(`\.[A-Z][\w$]*$`)
	// javaFramePattern has the method as its group. The name of a module may precede the method.
	javaFramePattern      = regexp.MustCompile(`^\s+at (?:\S*/)?([\w$.<>]+)`)
	standardLibraryFrames = regexp.MustCompile(`^(?:java|javax|jdk|sun|scala|com\.sun)\.`)
)

func isJavaFrame(line string) bool { return strings.HasPrefix(line, "\t") && !isSuppressed(line) }

func isSuppressed(line string) bool { return strings.HasPrefix(line, "\tSuppressed: ") }

// isUncaught reports whether the JVM itself printed a line, because an exception ended a thread.
func isUncaught(line string) bool { return strings.HasPrefix(line, `Exception in thread "`) }

func isJavaTraceStart(line string) bool {
	_, isException := parseException(line, false)
	return isException
}

// parseException reads the line that names an exception. After the frames of a Python traceback, and after "Caused by",
// any class counts. Elsewhere the class's name must say that it is an exception.
func parseException(line string, followsPythonFrame bool) (exception Exception, isException bool) {
	match := exceptionPattern.FindStringSubmatch(line)
	if match == nil {
		return Exception{}, false
	}
	prefix, class := match[1], match[2]
	isIntroduced := prefix != "" && javaClassPattern.MatchString(class)
	exception = Exception{Class: class, Message: match[3], IsPython: followsPythonFrame || !strings.Contains(class, ".")}
	return exception, followsPythonFrame || isIntroduced || exceptionClassPattern.MatchString(class)
}

// ParseStackTrace reads a text that is one stack trace, such as an entry of Flink's exception history. It returns nil
// if the text names no exception.
func ParseStackTrace(text string) *StackTrace { return newStackTrace(splitLines(text)) }

// traceReader reads a stack trace line by line.
type traceReader struct {
	root     Exception
	messages strings.Builder
	// inTraceback is true from the start of a Python traceback to its exception, and inPythonFrame after its first frame.
	inTraceback, inPythonFrame bool
	inSuppressed               bool
	// previous is the last line that was added to messages.
	previous string
}

func (r *traceReader) read(line string) {
	switch {
	case r.inTraceback && pythonFramePattern.MatchString(line):
		r.inPythonFrame = true
	case line == "", r.inPythonFrame && strings.HasPrefix(line, " "):
	case isSuppressed(line):
		r.inSuppressed = true
	case javaFramePattern.MatchString(line):
		method := javaFramePattern.FindStringSubmatch(line)[1]
		if r.root.Thrower == "" && !r.inSuppressed && !standardLibraryFrames.MatchString(method) {
			r.root.Thrower = method
		}
	case r.inSuppressed && strings.HasPrefix(line, "\t"):
	default:
		r.readMessage(line)
	}
}

// readMessage reads a line that names an exception, or that continues a message. A message can look like an exception,
// and its text must never become a class, which goes into the status. So only the line's position decides.
func (r *traceReader) readMessage(line string) {
	mayNameException := r.root.Class == "" || r.inPythonFrame || strings.HasPrefix(line, "Caused by: ") ||
		strings.HasPrefix(r.previous, "py4j.protocol.Py4JJavaError: ") || r.previous == "JVM stacktrace:"
	if exception, isException := parseException(line, r.inPythonFrame); isException && mayNameException {
		r.root = unwrap(exception)
	}
	// A Java exception that only wraps a Python traceback is followed by that traceback's own exception.
	r.inTraceback = strings.HasSuffix(line, pythonTraceStart)
	r.inPythonFrame, r.inSuppressed = false, false
	r.previous = line
	r.messages.WriteString(line + "\n")
}

func newStackTrace(lines []string) *StackTrace {
	lines = withoutHandledContext(beforeSystemExit(lines))
	// A syntax error has a frame, but no line "Traceback".
	reader := &traceReader{inTraceback: len(lines) > 0 && pythonFramePattern.MatchString(lines[0])}
	for _, line := range lines {
		reader.read(line)
	}
	trace := &StackTrace{Lines: lines, Root: reader.root}
	if trace.Root.Class == "" {
		return nil
	}

	trace.IsCut = strings.HasPrefix(lines[0], "\t") || strings.HasPrefix(lines[0], "Caused by: ")
	trace.Messages = reader.messages.String()
	if excess := len(trace.Messages) - maxMessagesBytes; excess > 0 {
		const half = maxMessagesBytes / 2
		trace.Messages = trace.Messages[:half] + "\n" + trace.Messages[half+excess:]
	}
	return trace
}

// beforeSystemExit cuts a chain of Python tracebacks where the script has called sys.exit. The job was ending by then,
// and the later exceptions come from its cleanup.
func beforeSystemExit(lines []string) []string {
	lastLink := 0
	for i, line := range lines {
		if pythonChainPattern.MatchString(line) {
			lastLink = i
		}
		if lastLink > 0 && strings.HasPrefix(line, "SystemExit") {
			return lines[:lastLink]
		}
	}
	return lines
}

// withoutHandledContext drops the start of a chain of Python tracebacks if the job had handled that exception, and its
// fallback has failed on something else. The start stays if the handler has raised on purpose, or has lost the JVM.
func withoutHandledContext(lines []string) []string {
	lastSource := ""
	for i, line := range slices.Backward(lines) {
		if lastSource == "" && strings.HasPrefix(line, "    ") && strings.Trim(line, " ^~") != "" {
			lastSource = strings.TrimSpace(line)
		}
		if strings.HasPrefix(lastSource, "raise ") || strings.Contains(line, "/py4j/") {
			break
		}
		if strings.HasPrefix(line, "During handling of the above exception") {
			return lines[i+1:]
		}
	}
	return lines
}

// unwrap returns the original of an exception that Flink has copied from another JVM.
func unwrap(exception Exception) Exception {
	if strings.HasSuffix(exception.Class, ".SerializedThrowable") {
		if original, isException := parseException(exception.Message, false); isException {
			return original
		}
	}
	return exception
}
