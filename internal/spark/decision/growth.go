package decision

import (
	"slices"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/reasons"
)

// mayStartAttempt reports whether the next decision can start an attempt.
func (in *Input) mayStartAttempt() bool {
	return slices.Contains(
		[]commonv1.Phase{commonv1.PhaseNew, commonv1.PhaseResuming, commonv1.PhaseRestarting}, in.Record().Phase)
}

// NeedsRememberedSizes reports whether Input.Remembered has to be read before Decide is called.
func (in *Input) NeedsRememberedSizes() bool {
	policy := in.Plan.Policy.Growth
	return policy != nil && policy.RecurringJob != "" && in.mayStartAttempt() &&
		!policy.IsCurrent(in.Record().MemoryGrowth)
}

// NeedsLimits reports whether Input.Limits has to be read before Decide is called. Remembered must have been read.
func (in *Input) NeedsLimits() bool {
	record := in.Record()
	switch {
	case in.Plan.Policy.Growth == nil:
		return false
	case in.mayStartAttempt():
		return in.Remembered != nil || record.MemoryGrowth != nil && len(record.MemoryGrowth.Sizes) > 0
	}
	return in.NeededDriverLog() == LogForOutcome
}

// executorWait returns why a job has no running executor, as its stored status says.
func (in *Input) executorWait() growth.Wait {
	if in.Stored.Executors.Running > 0 {
		return growth.Wait{}
	}
	degraded := in.storedCondition(commonv1.ConditionExecutorsDegraded)
	return growth.Wait{
		Role: sparkconf.Executor, Reason: degraded.Reason, Message: degraded.Message, Since: degraded.LastTransitionTime.Time,
	}
}

// sizesToRemember returns the change to the job's remembered sizes that follows from its next record, or nil.
func (in *Input) sizesToRemember(next *lifecycle.Record) *growth.Remembered {
	policy, attempt := in.Plan.Policy.Growth, next.LatestAttempt()
	hasEndedNow := in.Record().IsAttemptLive(attempt.Number) && attempt.Outcome != ""
	switch {
	case policy == nil:
		return nil
	case in.Remembered != nil && in.Remembered.Fingerprint != policy.Fingerprint,
		hasEndedNow && attempt.Reason == reasons.NoRoomToGrow:
		return policy.Forget()
	case hasEndedNow && attempt.Outcome == commonv1.OutcomeSucceeded && policy.IsCurrent(next.MemoryGrowth):
		return policy.Remember(in.Job.Name, attempt.Sizes, in.Now)
	}
	return nil
}
