package dialect

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// Seconds returns a number of seconds from a spec as a duration.
func Seconds(n int64) time.Duration {
	return time.Duration(min(max(n, 0), int64(lifecycle.Longest/time.Second))) * time.Second
}

// Millis returns a number of milliseconds from a spec as a duration.
func Millis(n int64) time.Duration {
	return time.Duration(min(max(n, 0), lifecycle.Longest.Milliseconds())) * time.Millisecond
}

// ServerPolicy returns the policy of a Connect server, which is a job that always runs again.
func ServerPolicy(fingerprint string) lifecycle.Policy {
	always := lifecycle.Retry{Unlimited: true, Interval: RetryInterval}
	return lifecycle.Policy{Fingerprint: fingerprint, Serves: true, Restarts: true, RerunAfterSuccess: true, OnFailure: always, OnSubmissionFailure: always}
}

// RetryInterval is the first wait before a retry, where a spec has no field for it.
const RetryInterval = 5 * time.Second

// DefersEdits reports whether an edit of that job leaves its driver alone, in an API where that is the rule.
func DefersEdits(job *Object) bool { return job.Annotations[commonv1.AnnotationApplyEdits] != "now" }

// controls reads the fields that all kinds share into a policy.
type controls struct {
	settings *Settings
	findings finding.List
}

// Controls returns the policy that those fields make, for a kind with no other.
func Controls(settings *Settings, defaults lifecycle.Cleanup, spec *commonv1.JobSpec) (policy lifecycle.Policy, findings finding.List) {
	c := controls{settings: settings}
	c.apply(spec, defaults, &policy)
	return policy, c.findings
}

// apply takes a nil spec for one that cannot be read. With that or any fault, nothing is cleaned up: the job may
// have meant to keep it.
func (c *controls) apply(spec *commonv1.JobSpec, defaults lifecycle.Cleanup, policy *lifecycle.Policy) {
	// That is what the fields of the job's own API say.
	own := policy.Cleanup
	policy.Cleanup, policy.MaxDisruptions = lifecycle.Cleanup{}, lifecycle.DefaultMaxDisruptions
	if spec == nil {
		return
	}
	policy.StartDeadline = c.deadline("spec.startDeadlineSeconds", spec.StartDeadlineSeconds)
	policy.ActiveDeadline = c.deadline("spec.activeDeadlineSeconds", spec.ActiveDeadlineSeconds)
	if failures := spec.FailurePolicy; failures != nil {
		policy.MaxDisruptions = ptr.Deref(failures.MaxDisruptions, policy.MaxDisruptions)
		if policy.MaxDisruptions < 0 {
			c.findings.Refuse("spec.failurePolicy.maxDisruptions", fmt.Sprint(policy.MaxDisruptions, " is below 0"), "write a number such as 10")
		}
		for i, rule := range failures.Rules {
			if problem := ruleProblem(&rule); problem != "" {
				c.findings.Refuse(Index("spec.failurePolicy.rules", i), problem, "write it like {action: FailJob, onExitCodes: {operator: In, values: [42]}} "+
					"or {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}")
			} else {
				policy.Rules = append(policy.Rules, rule)
			}
		}
	}

	asked, operators := ptr.Deref(spec.Cleanup, commonv1.Cleanup{}), c.settings.Cleanup
	succeeded := cmp.Or(own.AfterSucceeded, operators.AfterSucceeded, defaults.AfterSucceeded)
	failed := cmp.Or(own.AfterFailed, operators.AfterFailed, defaults.AfterFailed)
	cleanup := lifecycle.Cleanup{
		AfterSucceeded: c.retention("spec.cleanup.afterSucceeded", asked.AfterSucceeded, succeeded),
		AfterFailed:    c.retention("spec.cleanup.afterFailed", asked.AfterFailed, failed),
	}
	if len(c.findings.Errors()) == 0 {
		policy.Cleanup = cleanup
	}
}

func (c *controls) deadline(field string, seconds *int64) time.Duration {
	if seconds != nil && *seconds <= 0 {
		c.findings.Refuse(field, fmt.Sprint(*seconds, " leaves no time at all"), "write a number of seconds above 0, such as 600")
	}
	return Seconds(ptr.Deref(seconds, 0))
}

func (c *controls) retention(field string, asked *intstr.IntOrString, fallback *time.Duration) *time.Duration {
	keep, most := ptr.Deref(fallback, lifecycle.Never), ptr.Deref(c.settings.MostRetention, lifecycle.Never)
	if asked != nil {
		var err error
		if keep, err = lifecycle.ParseRetention(asked.String()); err != nil {
			c.findings.Refuse(field, err.Error(), lifecycle.RetentionForms)
		} else if keep > most {
			c.findings.Warn(field, fmt.Sprintf("an administrator lets nothing be kept for more than %s", most), "write at most that")
		}
	}
	return new(min(keep, most))
}

// ruleProblem repeats the CRD's checks, for `stoker render` and for a job that was stored without them.
func ruleProblem(rule *commonv1.FailureRule) string {
	statuses := []corev1.ConditionStatus{"", corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown}
	switch codes := rule.OnExitCodes; {
	case !slices.Contains([]commonv1.FailureAction{commonv1.ActionIgnore, commonv1.ActionCount, commonv1.ActionFailJob}, rule.Action):
		return fmt.Sprintf("the action %q is not Ignore, Count or FailJob", rule.Action)
	case (codes != nil) == (len(rule.OnPodConditions) > 0):
		return "a rule has either onExitCodes or onPodConditions"
	case codes != nil && codes.Operator != "In" && codes.Operator != "NotIn":
		return fmt.Sprintf("the operator %q is not In or NotIn", codes.Operator)
	case codes != nil && (len(codes.Values) == 0 || codes.Operator == "In" && slices.Contains(codes.Values, 0)):
		return "the exit codes are missing, or hold a 0 that could never match"
	case slices.ContainsFunc(rule.OnPodConditions, func(c commonv1.PodCondition) bool { return c.Type == "" || !slices.Contains(statuses, c.Status) }):
		return "a condition has no type, or a status that is not True, False or Unknown"
	}
	return ""
}
