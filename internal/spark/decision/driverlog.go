package decision

import (
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// LogNeed says why a failed driver's log has to be read.
type LogNeed int

// The reasons to read a driver's log.
const (
	// LogNotNeeded is the usual case.
	LogNotNeeded LogNeed = iota
	// LogForOutcome is for an attempt that has just failed. The log may hold the cause, and once the outcome is
	// stored the pod may be deleted.
	LogForOutcome
	// LogBeforeDeletion is the second and last try, before a retry deletes a driver whose log has not been saved.
	LogBeforeDeletion
)

// NeededDriverLog says whether Input.DriverLog has to be read before Decide is called.
func (in *Input) NeededDriverLog() LogNeed {
	if in.DriverPod() == nil {
		return LogNotNeeded
	}
	facts := in.facts()
	next := lifecycle.Decide(in.Plan.Policy, *in.Record(), facts, in.Now)
	return driverLogNeed(in.Record(), &next, facts.Driver)
}

func driverLogNeed(stored, next *lifecycle.Record, driver *lifecycle.Driver) LogNeed {
	attempt := next.LatestAttempt()
	switch {
	case driver == nil || attempt.Outcome != commonv1.OutcomeFailed || attempt.LogSecret != "":
		return LogNotNeeded
	case stored.IsAttemptLive(attempt.Number):
		return LogForOutcome
	case next.IsAttemptObsolete(attempt.Number) && !stored.IsAttemptObsolete(attempt.Number) &&
		next.KeepsSavedLog(attempt.Number):
		return LogBeforeDeletion
	}
	return LogNotNeeded
}

// policyForFailure returns the policy with which the failure of the newest attempt is classified. After an edit that
// cannot be decoded, or one that is deferred, the plan knows neither the driver's settings nor its confidential values.
func (in *Input) policyForFailure() lifecycle.Policy {
	policy := in.Plan.Policy
	if in.Plan.Confidential == nil || policy.DefersSpecChanges && !in.Record().MatchesSpec(&policy) {
		policy.Classifier.Setting = nil
		policy.Classifier.QuotesNothing = true
	}
	return policy
}
