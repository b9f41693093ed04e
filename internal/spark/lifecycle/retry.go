package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// This file decides whether and when a job runs again after an attempt has ended.
//
// executeFailurePolicy decides whether a failure counts towards the limits. retryOrFinish checks the limits, and
// schedules the retry or finishes the job. The APIs state their limits in two forms, RetryPolicy and RestartLimits;
// retryRuleForLatestAttempt translates both into the retryRule that these two functions work with.

const (
	// maxBackoff caps the growth of the delay, so that a job that always restarts never looks dead.
	maxBackoff = 5 * time.Minute
	// maxBackoffFactor keeps the multiplication of the delay from overflowing.
	maxBackoffFactor = 1000
	// minRestartDelay keeps a job with RestartLimits from restarting in a tight loop.
	minRestartDelay = time.Second
	// healthyRunTime is how long a job must run without a failure for its earlier failures to be forgotten.
	healthyRunTime = 10 * time.Minute
)

// executeFailurePolicy applies the job's failurePolicy to the attempt that has just failed, and then retries or
// fails the job. driver is nil if the failure did not come from a driver pod that still exists.
func (d *decision) executeFailurePolicy(driver *Driver) {
	attempt := d.LatestAttempt()

	// If the exit is unknown, the job may have done its work. So it runs again only if it would after a success too.
	mayHaveSucceeded := attempt.Reason == reasons.ExitUnknown && !d.policy.rerunsAfterSuccess()
	if mayHaveSucceeded || (d.policy.NoRetryAfterTakeover && attempt.TakenOver) {
		d.Failures++
		d.finishJob(commonv1.PhaseFailed, attempt.Reason, attempt.Message)
		return
	}

	action := d.policy.failureAction(driver)
	if action == commonv1.ActionIgnore && driver.Disrupted {
		if d.Disruptions < d.policy.MaxDisruptions {
			d.Disruptions++
		} else {
			action = commonv1.ActionCount
		}
	}

	switch action {
	case commonv1.ActionFailJob:
		d.Failures++
		d.finishJob(commonv1.PhaseFailed, attempt.Reason,
			attempt.Message+"; a rule of failurePolicy ends the job after this failure")
	case commonv1.ActionIgnore:
		// The retry counts towards no limit, but still backs off.
		d.ConsecutiveFailures++
		d.scheduleRetry(d.retryRuleForLatestAttempt().retryTime)
	default:
		d.Failures++
		d.ConsecutiveFailures++
		d.retryOrFinish()
	}
}

// retryOrFinish schedules another attempt if the policy allows one after the attempt that has just ended. Otherwise
// it finishes the job with that attempt's outcome. The caller has already counted the attempt's failure.
func (d *decision) retryOrFinish() {
	attempt := d.LatestAttempt()
	finalPhase := commonv1.PhaseFailed
	if attempt.Outcome == commonv1.OutcomeSucceeded {
		finalPhase = commonv1.PhaseSucceeded
	}

	rule := d.retryRuleForLatestAttempt()
	if !rule.enabled {
		d.finishJob(finalPhase, attempt.Reason, attempt.Message)
		return
	}
	if limit := rule.firstExceededLimit(); limit != nil {
		message := attempt.Message
		if limit.Field != "" {
			message += fmt.Sprintf("; %s allows no more than %d restarts", limit.Field, limit.Max)
		}
		d.finishJob(finalPhase, attempt.Reason, message)
		return
	}

	d.RestartCounts = rule.restartCounts
	d.scheduleRetry(rule.retryTime)
}

// scheduleRetry enters the phase BackingOff, which lasts until retryTime.
func (d *decision) scheduleRetry(retryTime time.Time) {
	attempt := d.LatestAttempt()
	d.setPhase(commonv1.PhaseBackingOff, attempt.Reason, attempt.Message)
	d.NextAttemptTime = timers.Timestamp(retryTime)
}

// retryRule is what the policy says about a retry after one particular attempt.
type retryRule struct {
	// enabled is false if the job is never retried after such an outcome.
	enabled bool
	// counts must all be within their limits. They include the attempt that has just ended.
	counts []limitedCount
	// restartCounts is stored in the record if the job is retried.
	restartCounts commonv1.RestartCounts
	retryTime     time.Time
}

// limitedCount is a number of failures or restarts with its limit. A nil limit means no limit.
type limitedCount struct {
	count int64
	limit *Limit
}

func (r *retryRule) firstExceededLimit() *Limit {
	for _, c := range r.counts {
		if c.limit != nil && c.count > c.limit.Max {
			return c.limit
		}
	}
	return nil
}

// retryRuleForLatestAttempt translates the policy into the rule for the attempt that has just ended.
func (d *decision) retryRuleForLatestAttempt() retryRule {
	if limits := d.policy.RestartLimits; limits != nil {
		return limits.retryRule(&d.Record, d.now)
	}

	switch d.LatestAttempt().Outcome {
	case commonv1.OutcomeSucceeded:
		rule := d.policy.OnFailure.retryRule(&d.Record, 0)
		rule.enabled = d.policy.RestartAfterSuccess
		rule.counts = nil
		return rule
	case commonv1.OutcomeNotSubmitted:
		return d.policy.OnSubmissionFailure.retryRule(&d.Record, d.ConsecutiveSubmissionFailures)
	default:
		return d.policy.OnFailure.retryRule(&d.Record, d.Failures)
	}
}

// retryRule returns the rule for a job that has had that many failures of the kind that r applies to.
//
// The delay is the interval times the number of consecutive failures. It counts from the attempt's start, so a job
// that has run for long restarts at once, and a crash loop slows down.
func (r RetryPolicy) retryRule(record *Record, failures int32) retryRule {
	rule := retryRule{enabled: true, restartCounts: record.RestartCounts}
	if !r.Unlimited {
		rule.counts = []limitedCount{{count: int64(failures), limit: &Limit{Max: int64(r.MaxRetries)}}}
	}

	delay := r.Interval
	if delay < maxBackoff {
		factor := min(max(record.ConsecutiveFailures, 1), maxBackoffFactor)
		delay = min(delay*time.Duration(factor), maxBackoff)
	}
	attempt := record.LatestAttempt()
	rule.retryTime = attempt.StartTime.Add(delay)
	if attempt.EndTime != nil && rule.retryTime.Before(attempt.EndTime.Time) {
		rule.retryTime = attempt.EndTime.Time
	}
	return rule
}

// retryRule returns the rule for the record's latest attempt. The delay is fixed, and counts from now.
func (l *RestartLimits) retryRule(record *Record, now time.Time) retryRule {
	attempt := record.LatestAttempt()
	counts := l.countRestart(record.RestartCounts, attempt)

	consecutiveFailures := limitedCount{count: counts.ConsecutiveFailures, limit: l.MaxConsecutiveFailures}
	if attempt.Outcome == commonv1.OutcomeNotSubmitted && l.MaxConsecutiveSubmissionFailures != nil {
		consecutiveFailures = limitedCount{
			count: counts.ConsecutiveSubmissionFailures,
			limit: l.MaxConsecutiveSubmissionFailures,
		}
	}

	// A stored time is truncated to the second, which must not shorten the delay.
	const roundUp = time.Second - time.Nanosecond
	return retryRule{
		enabled:       l.restartsAfter(attempt),
		counts:        []limitedCount{{count: counts.Restarts, limit: &l.MaxRestarts}, consecutiveFailures},
		restartCounts: counts,
		retryTime:     now.Add(l.DelayAfter(attempt.Outcome) + roundUp),
	}
}

// restartsAfter reports whether restarts are enabled for the way in which the attempt ended.
func (l *RestartLimits) restartsAfter(attempt *commonv1.Attempt) bool {
	failedToStart := attempt.Outcome == commonv1.OutcomeNotSubmitted ||
		attempt.Reason == reasons.StartDeadlineExceeded ||
		attempt.Reason == reasons.ExecutorsNotReady
	switch {
	case attempt.Outcome == commonv1.OutcomeSucceeded:
		return l.AfterSuccess
	case failedToStart:
		return l.AfterStartFailure
	default:
		return l.AfterFailure
	}
}

// countRestart returns the counts after one more restart, which follows the given attempt.
func (l *RestartLimits) countRestart(
	previous commonv1.RestartCounts,
	attempt *commonv1.Attempt,
) commonv1.RestartCounts {
	if attempt.EndTime.Sub(attempt.StartTime.Time) >= l.ResetCountsAfter {
		return commonv1.RestartCounts{Restarts: 1}
	}

	// The counts of consecutive failures go back to zero unless this attempt continues the series.
	counts := commonv1.RestartCounts{Restarts: previous.Restarts + 1}
	if attempt.Outcome != commonv1.OutcomeSucceeded {
		counts.ConsecutiveFailures = previous.ConsecutiveFailures + 1
	}
	if attempt.Outcome == commonv1.OutcomeNotSubmitted {
		counts.ConsecutiveSubmissionFailures = previous.ConsecutiveSubmissionFailures + 1
	}
	return counts
}

// DelayAfter returns the delay between an attempt with that outcome and the next attempt.
func (l *RestartLimits) DelayAfter(outcome commonv1.Outcome) time.Duration {
	switch outcome {
	case commonv1.OutcomeFailed:
		return max(l.DelayAfterFailure, minRestartDelay)
	case commonv1.OutcomeNotSubmitted:
		return max(l.DelayAfterSubmissionFailure, minRestartDelay)
	default:
		return max(l.DelayAfterSuccess, minRestartDelay)
	}
}

// RetriesFailures reports whether the job can get another attempt after its driver has failed.
func (p *Policy) RetriesFailures() bool {
	if slices.ContainsFunc(p.FailureRules, func(rule commonv1.FailureRule) bool {
		return rule.Action == commonv1.ActionIgnore && rule.OnExitCodes != nil
	}) {
		return true
	}
	if limits := p.RestartLimits; limits != nil {
		return limits.AfterFailure && limits.MaxRestarts.Max > 0
	}
	return p.OnFailure.Unlimited || p.OnFailure.MaxRetries > 0
}

func (p *Policy) rerunsAfterSuccess() bool {
	return p.RestartAfterSuccess || (p.RestartLimits != nil && p.RestartLimits.AfterSuccess)
}

// failureAction returns the action of the first failure rule that matches the driver. If no rule matches, the
// disruption of a job that is safe to run again is ignored, and any other failure is counted. So is a failure without
// a driver.
func (p *Policy) failureAction(driver *Driver) commonv1.FailureAction {
	if driver == nil {
		return commonv1.ActionCount
	}

	var action commonv1.FailureAction
	if i := slices.IndexFunc(p.FailureRules, driver.matchesFailureRule); i >= 0 {
		action = p.FailureRules[i].Action
	}
	switch {
	case action != "":
		return action
	case driver.Disrupted && p.RestartAfterDisruption:
		return commonv1.ActionIgnore
	default:
		return commonv1.ActionCount
	}
}

func (d *Driver) matchesFailureRule(rule commonv1.FailureRule) bool {
	return d.matchesExitCodes(rule.OnExitCodes) || slices.ContainsFunc(rule.OnPodConditions, d.hasPodCondition)
}

// matchesExitCodes reports whether the container that the requirement names has failed with a matching exit code.
func (d *Driver) matchesExitCodes(requirement *commonv1.ExitCodes) bool {
	if requirement == nil {
		return false
	}
	exitCode := d.exitCodes[requirement.ContainerName]
	if exitCode == 0 {
		return false
	}
	isListed := slices.Contains(requirement.Values, exitCode)
	if requirement.Operator == "In" {
		return isListed
	}
	return !isListed
}

func (d *Driver) hasPodCondition(pattern commonv1.PodCondition) bool {
	status := cmp.Or(pattern.Status, corev1.ConditionTrue)
	return slices.ContainsFunc(d.conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == pattern.Type && condition.Status == status
	})
}
