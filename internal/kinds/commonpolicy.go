package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/timers"
)

// DefaultMaxDisruptions is how often a job may be disrupted if its spec sets no limit. The limit keeps a job that
// is evicted again and again from running forever.
const DefaultMaxDisruptions = 10

// CommonPolicy holds the validated values of the spec fields that Stoker adds to every kind of job.
type CommonPolicy struct {
	// Cleanup says how long the objects of a finished job are kept.
	Cleanup timers.Retention
	// StartDeadline and ActiveDeadline are zero if there is no deadline.
	StartDeadline, ActiveDeadline time.Duration
	// SidecarGrace is how long sidecars may outlive the main container, or nil if no limit is set.
	SidecarGrace *time.Duration
	// FailureRules holds the valid rules of spec.failurePolicy.
	FailureRules []commonv1.FailureRule
	// MaxDisruptions is how many disruptions, such as evictions, the job may survive.
	MaxDisruptions int32
}

// CleanupDefaults holds the retention times that apply to a job without spec.cleanup.
type CleanupDefaults struct {
	// FromSpec comes from fields of the previous operator's API, and takes precedence over the operator's settings.
	FromSpec timers.Retention
	// OfKind applies if the operator's settings give no time either.
	OfKind timers.Retention
}

// ReadCommonPolicy validates the common fields of a spec. Pass a nil spec if the spec cannot be decoded.
// With a nil spec or any error the policy cleans nothing up, because the user may have meant to keep the objects.
func ReadCommonPolicy(
	settings *Settings, spec *commonv1.JobSpec, defaults CleanupDefaults,
) (CommonPolicy, finding.List) {
	policy := CommonPolicy{MaxDisruptions: DefaultMaxDisruptions, SidecarGrace: settings.SidecarGrace}
	if spec == nil {
		return policy, nil
	}

	var findings finding.List
	policy.readSidecarGrace(spec.SidecarGracePeriodSeconds, &findings)
	policy.StartDeadline = readDeadline("spec.startDeadlineSeconds", spec.StartDeadlineSeconds, &findings)
	policy.ActiveDeadline = readDeadline("spec.activeDeadlineSeconds", spec.ActiveDeadlineSeconds, &findings)
	if spec.FailurePolicy != nil {
		policy.readFailurePolicy(spec.FailurePolicy, &findings)
	}

	cleanup := readCleanup(settings, ptr.Deref(spec.Cleanup, commonv1.Cleanup{}), defaults, &findings)
	if len(findings.Errors()) == 0 {
		policy.Cleanup = cleanup
	}
	return policy, findings
}

func (p *CommonPolicy) readSidecarGrace(seconds *int64, findings *finding.List) {
	if seconds == nil {
		return
	}
	if *seconds < 0 {
		findings.AddError("spec.sidecarGracePeriodSeconds", fmt.Sprint(*seconds, " is below 0"),
			"write a number of seconds, such as 120")
		return
	}
	p.SidecarGrace = new(timers.Seconds(*seconds))
}

func (p *CommonPolicy) readFailurePolicy(spec *commonv1.FailurePolicy, findings *finding.List) {
	p.MaxDisruptions = ptr.Deref(spec.MaxDisruptions, p.MaxDisruptions)
	if p.MaxDisruptions < 0 {
		findings.AddError("spec.failurePolicy.maxDisruptions", fmt.Sprint(p.MaxDisruptions, " is below 0"),
			"write a number such as 10")
	}

	for i, rule := range spec.Rules {
		if err := validateFailureRule(&rule); err != nil {
			findings.AddError(fieldpath.Index("spec.failurePolicy.rules", i), err.Error(),
				"write it like {action: FailJob, onExitCodes: {operator: In, values: [42]}} "+
					"or {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}")
			continue
		}
		p.FailureRules = append(p.FailureRules, rule)
	}
}

// readDeadline returns the duration of a deadline field, or zero if the field is not set.
func readDeadline(field string, seconds *int64, findings *finding.List) time.Duration {
	if seconds == nil {
		return 0
	}
	if *seconds <= 0 {
		findings.AddError(field, fmt.Sprint(*seconds, " leaves no time at all"),
			"write a number of seconds above 0, such as 600")
	}
	return timers.Seconds(*seconds)
}

// readCleanup returns the retention times of a job. For each outcome, the first of these that is set applies:
// spec.cleanup, defaults.FromSpec, the operator's settings, defaults.OfKind.
func readCleanup(
	settings *Settings, spec commonv1.Cleanup, defaults CleanupDefaults, findings *finding.List,
) timers.Retention {
	fromSpec, ofKind := defaults.FromSpec, defaults.OfKind
	succeeded := cmp.Or(fromSpec.AfterSucceeded, settings.Cleanup.AfterSucceeded, ofKind.AfterSucceeded)
	failed := cmp.Or(fromSpec.AfterFailed, settings.Cleanup.AfterFailed, ofKind.AfterFailed)

	limit := ptr.Deref(settings.MaxRetention, timers.Forever)
	return timers.Retention{
		AfterSucceeded: readRetention("spec.cleanup.afterSucceeded", spec.AfterSucceeded, succeeded, limit, findings),
		AfterFailed:    readRetention("spec.cleanup.afterFailed", spec.AfterFailed, failed, limit, findings),
	}
}

// readRetention returns the requested retention time, or else the fallback, capped at the administrator's limit.
func readRetention(
	field string, requested *intstr.IntOrString, fallback *time.Duration, limit time.Duration, findings *finding.List,
) *time.Duration {
	if requested == nil {
		return new(min(ptr.Deref(fallback, timers.Forever), limit))
	}

	retention, err := timers.ParseRetention(requested.String())
	if err != nil {
		findings.AddError(field, err.Error(), timers.RetentionRemedy)
	} else if retention > limit {
		findings.AddWarning(field, fmt.Sprintf("an administrator lets nothing be kept for more than %s", limit),
			"write at most that")
	}
	return new(min(retention, limit))
}

// validateFailureRule repeats the CRD's checks, for `stoker render` and for a job that was stored without them.
func validateFailureRule(rule *commonv1.FailureRule) error {
	actions := []commonv1.FailureAction{commonv1.ActionIgnore, commonv1.ActionCount, commonv1.ActionFailJob}
	if !slices.Contains(actions, rule.Action) {
		return fmt.Errorf("the action %q is not Ignore, Count or FailJob", rule.Action)
	}

	hasExitCodes := rule.OnExitCodes != nil
	hasConditions := len(rule.OnPodConditions) > 0
	if hasExitCodes == hasConditions {
		return errors.New("a rule has either onExitCodes or onPodConditions")
	}

	if codes := rule.OnExitCodes; codes != nil {
		if codes.Operator != "In" && codes.Operator != "NotIn" {
			return fmt.Errorf("the operator %q is not In or NotIn", codes.Operator)
		}
		matchesSuccess := codes.Operator == "In" && slices.Contains(codes.Values, 0)
		if len(codes.Values) == 0 || matchesSuccess {
			return errors.New("the exit codes are missing, or hold a 0 that could never match")
		}
	}

	statuses := []corev1.ConditionStatus{"", corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown}
	for _, condition := range rule.OnPodConditions {
		if condition.Type == "" || !slices.Contains(statuses, condition.Status) {
			return errors.New("a condition has no type, or a status that is not True, False or Unknown")
		}
	}
	return nil
}
