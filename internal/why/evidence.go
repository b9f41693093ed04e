package why

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/view"
)

var (
	chatter = regexp.MustCompile(`^[-/:.,T\d ]+ +(INFO|DEBUG|TRACE)\b|^\++ |^\s*$|^\s+(\.\.\. \d+ more|[~^]+)$`)
	frame   = regexp.MustCompile(`^\s+at [\w$./<>]+\(`)
	mishap  = regexp.MustCompile(`^\S*(Exception|Error)\b|^Caused by: |can't open file`)
)

const (
	excerptLines, excerptWidth = 12, 240
	framesShown                = 2
)

// excerpt returns the lines of the log that lead up to its last error, without secrets.
func (f *Facts) excerpt() []Evidence {
	var lines []string
	frames, end := 0, 0
	for line := range strings.Lines(f.Log) {
		if line = strings.TrimRight(line, "\r\n"); !frame.MatchString(line) {
			frames = 0
		} else if frames++; frames > framesShown {
			continue
		}
		if chatter.MatchString(line) || strings.Contains(line, "SparkUserAppException") {
			frames = framesShown
			continue
		}
		if lines = append(lines, line); mishap.MatchString(line) || frames > 0 && end == len(lines)-1 {
			end = len(lines)
		}
	}
	if end == 0 {
		end = len(lines)
	}
	lines = lines[max(0, end-excerptLines):end]
	for i, line := range slices.Backward(lines) {
		lines[i] = lifecycle.Shorten(view.Line(lifecycle.Redact(line, f.Preview.Confidential)), excerptWidth)
		if strings.HasPrefix(line, "Traceback ") || strings.HasPrefix(line, "Exception in thread ") {
			lines = lines[i:]
			break
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return []Evidence{{"log", strings.Join(lines, "\n")}}
}

const eventsShown = 2

// eventsOf returns Kubernetes' last warnings about the pods that are stuck, but for what the clue has said already.
func (f *Facts) eventsOf(c clue) (evidence []Evidence) {
	if !slices.Contains([]string{lifecycle.ReasonUnschedulable, lifecycle.ReasonImagePullFailed, lifecycle.ReasonContainerFailed}, c.Reason) {
		return nil
	}
	for _, event := range slices.Backward(f.Events) {
		found := Evidence{"event", view.Line(event.Message)}
		isNews := !strings.Contains(c.Message, event.Message) && !strings.HasPrefix(event.Message, "Error: ") && !slices.Contains(evidence, found)
		if event.InvolvedObject.Kind == "Pod" && event.Type == corev1.EventTypeWarning && isNews && len(evidence) < eventsShown {
			evidence = append(evidence, found)
		}
	}
	return evidence
}
