package diagnose

import (
	"regexp"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose/joblog"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// ExplainPodMessage says how to fix what the API server or the kubelet has said about one of the job's pods. It returns
// nil if no rule knows the message. The result has a cause only for a pod that has run out of something.
func (c *Classifier) ExplainPodMessage(role Role, message string) *commonv1.Diagnosis {
	rule, groups := builtInRules().Pods.match(c.Engine, &observation{errorText: message})
	if rule == nil {
		return nil
	}
	diagnosis := &commonv1.Diagnosis{
		Cause:     rule.Cause,
		Exhausted: c.exhausted(rule, role),
		Summary:   c.expand(rule.Summary, role, groups),
		Remedy:    c.expand(rule.Remedy, role, groups),
	}
	if role == Worker && rule.WorkerCause != "" {
		diagnosis.Cause = rule.WorkerCause
	}
	return diagnosis
}

// ExplainExitCode returns the diagnosis of a worker from its exit code alone, or nil if the code tells nothing.
func (c *Classifier) ExplainExitCode(exitCode int32) *commonv1.Diagnosis {
	failure := c.classify(joblog.Ending{}, &observation{exitCode: exitCode, role: Worker})
	if failure.Rule == nil {
		return nil
	}
	return &failure.Diagnosis
}

// ExplainOOMKill returns the diagnosis of a container that the kernel has killed for its memory use.
func (c *Classifier) ExplainOOMKill(role Role) *commonv1.Diagnosis {
	return c.ExplainPodMessage(role, "OOMKilled")
}

// refusalPattern matches the API server's answer to the creation of a pod, as Spark's and Flink's client logs it. The
// group leaves out the pod's name, which changes with every try.
var refusalPattern = regexp.MustCompile(`(?m)Failure executing: POST at: \S+/pods\S* Message: ` +
	`(?:.*?[Pp]ods? "[^"]*" is (?:forbidden|invalid): )?(.+?)\.?(?: Received status|$)`)

// FindPodRefusal returns the last refusal of an executor or a TaskManager in a log. It returns the zero value if the
// log has none. The message holds the words of the component that has refused the pod.
func (c *Classifier) FindPodRefusal(log string) Problem {
	matches := refusalPattern.FindAllStringSubmatch(log[max(0, len(log)-joblog.MaxBytes):], -1)
	if len(matches) == 0 {
		return Problem{}
	}
	words := messages.Shorten(messages.Redact(matches[len(matches)-1][1], c.confidential()), messages.MaxLength/2)
	switch {
	case isQuotaFull(words):
		return Problem{Reason: reasons.QuotaExceeded, Message: words}
	case rbacDenial.MatchString(words):
		return Problem{Reason: reasons.AccountLacksPermissions, Message: words}
	default:
		return Problem{Reason: reasons.AdmissionDenied, Message: words}
	}
}
