package why

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/cli/jobview"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

const (
	maxExcerptLines      = 12
	maxExcerptLineLength = 240
	// maxStackFrames is how many frames of each exception an excerpt shows.
	maxStackFrames = 2
	maxEvents      = 2
)

var (
	// noisePattern matches log records below WARN, shell traces, blank lines, and the filler lines of stack traces.
	noisePattern      = regexp.MustCompile(`^[-/:.,T\d ]+ +(INFO|DEBUG|TRACE)\b|^\++ |^\s*$|^\s+(\.\.\. \d+ more|[~^]+)$`)
	stackFramePattern = regexp.MustCompile(`^\s+at [\w$./<>]+\(`)
	errorLinePattern  = regexp.MustCompile(`^\S*(Exception|Error)\b|^Caused by: |can't open file`)
)

// logEvidence returns the lines of the log that lead up to its last error, with secrets redacted.
func (f *Facts) logEvidence() []Evidence {
	lines := linesUntilLastError(f.Log)
	lines = lines[max(0, len(lines)-maxExcerptLines):]

	// If the last stack trace begins within these lines, the excerpt begins there.
	for i, line := range slices.Backward(lines) {
		if strings.HasPrefix(line, "Traceback ") || strings.HasPrefix(line, "Exception in thread ") {
			lines = lines[i:]
			break
		}
	}
	if len(lines) == 0 {
		return nil
	}

	for i, line := range lines {
		lines[i] = messages.Shorten(jobview.SanitizeLine(f.redactLogLine(line)), maxExcerptLineLength)
	}
	return []Evidence{{"log", strings.Join(lines, "\n")}}
}

// linesUntilLastError returns the lines of a log up to its last error and that error's first stack frames. It leaves
// out noise and all further frames. If the log has no error, the lines continue to its end.
func linesUntilLastError(log string) []string {
	var (
		lines []string
		// frames counts the stack frames since the last line that was not a frame.
		frames int
		// errorEnd is the index after the last line that belongs to an error.
		errorEnd int
	)
	for line := range strings.Lines(log) {
		line = strings.TrimRight(line, "\r\n")
		isFrame := stackFramePattern.MatchString(line)
		if isFrame {
			frames++
		} else {
			frames = 0
		}
		if frames > maxStackFrames {
			continue
		}

		// SparkUserAppException only says that a Python or R process has exited. Its frames are dropped with it.
		if noisePattern.MatchString(line) || strings.Contains(line, "SparkUserAppException") {
			frames = maxStackFrames
			continue
		}

		continuesError := isFrame && errorEnd == len(lines)
		lines = append(lines, line)
		if continuesError || errorLinePattern.MatchString(line) {
			errorEnd = len(lines)
		}
	}

	if errorEnd == 0 {
		return lines
	}
	return lines[:errorEnd]
}

// eventEvidence returns the newest warning events of the job's stuck pods, except those that the symptom repeats.
func (f *Facts) eventEvidence(s symptom) []Evidence {
	stuckReasons := []string{reasons.Unschedulable, reasons.ImagePullFailed, reasons.ContainerNotCreated}
	if !slices.Contains(stuckReasons, s.Reason) {
		return nil
	}

	var evidence []Evidence
	for _, event := range slices.Backward(f.Events) {
		if event.InvolvedObject.Kind != "Pod" || event.Type != corev1.EventTypeWarning {
			continue
		}
		// An event such as "Error: ImagePullBackOff" adds nothing to the container's waiting state.
		isRedundant := strings.Contains(s.Message, event.Message) || strings.HasPrefix(event.Message, "Error: ")
		candidate := Evidence{"event", jobview.SanitizeLine(event.Message)}
		if !isRedundant && !slices.Contains(evidence, candidate) && len(evidence) < maxEvents {
			evidence = append(evidence, candidate)
		}
	}
	return evidence
}
