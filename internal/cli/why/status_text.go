package why

import (
	"regexp"
	"strings"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// This file holds every place where a diagnosis depends on the wording of a message that Stoker wrote. The status has
// no field for these facts, and the pods that showed them have been deleted by the time of the diagnosis.
// All other patterns in this package match the words of Kubernetes, Spark, Flink or the job itself.

// waitPhrases maps the reason of a wait to a phrase in its message. When a deadline ends a wait, the deadline replaces
// the reason, and the old message is appended to the deadline's message.
var waitPhrases = map[string]string{
	reasons.ContainerNotCreated: "cannot start",
	reasons.Unschedulable:       "waits for a node",
	reasons.ImagePullFailed:     "cannot be pulled",
	reasons.MissingReference:    "not found",
	reasons.QuotaExceeded:       "quota",
}

var (
	imagePattern          = regexp.MustCompile(`needs the image (\S+), which cannot be pulled`)
	memoryFieldPattern    = regexp.MustCompile(`raise (spec\.[\w.]*\w|spark\.[\w.]*\w)`)
	executorMemoryPattern = regexp.MustCompile(`\S+ (outgrew its memory limit \(OOMKilled\)|ran out of heap)`)
	stopWaitPattern       = regexp.MustCompile(`waiting (for .*?|to see .*?)(\. |\.?$)`)
)

// isWaitFor reports whether the symptom has the reason of a wait, or is a deadline that expired during such a wait.
func (s symptom) isWaitFor(reason string) bool {
	if s.Reason == reasons.StartDeadlineExceeded || s.Reason == reasons.DeadlineExceeded {
		return strings.Contains(s.Message, waitPhrases[reason])
	}
	return s.Reason == reason
}

// unpullableImage returns the image that could not be pulled, or "".
func (s symptom) unpullableImage() string { return firstSubmatch(imagePattern, s.Message) }

// memoryField returns the spec field or Spark property that the operator advises to raise, or "".
func (s symptom) memoryField() string { return firstSubmatch(memoryFieldPattern, s.Message) }

// stopWait returns what the stop of a Flink job waits for, such as "for the job to run", or "".
func (s symptom) stopWait() string { return firstSubmatch(stopWaitPattern, s.Message) }

// isTaskFailure reports whether the error was thrown in a Spark task, and not in the driver.
func (s symptom) isTaskFailure() bool { return strings.Contains(s.Message, diagnose.InTaskPrefix) }

// blamesExecutor reports whether the operator attributes the driver's failure to a failed executor.
func (s symptom) blamesExecutor() bool { return strings.Contains(s.Message, "of its executors, ") }

// isExecutorOutOfMemory reports whether an executor was killed for its memory use or ran out of heap.
func (s symptom) isExecutorOutOfMemory() bool { return executorMemoryPattern.MatchString(s.Message) }

// firstSubmatch returns the text that the pattern's first group matches, or "".
func firstSubmatch(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
