package decision

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// The delays after which a job is reconciled again, where no watch event will do that.
const (
	// batchInterval keeps thousands of executors from causing more than one status write a second.
	batchInterval = time.Second
	// UncachedPodInterval is for a pod that the cache does not show.
	UncachedPodInterval = 10 * time.Second
	// PollInterval is for a quota's verdict, for a node that may have become unreachable, and for a missing reference.
	PollInterval = 15 * time.Second
	// retryInterval is for a missing permission, and for a Service or an Ingress that could not be written.
	retryInterval = 30 * time.Second
)

// Outcome is the decision of one reconciliation.
type Outcome struct {
	// Record is the next record, and Plan is the plan for its newest attempt.
	Record lifecycle.Record
	Plan   dialect.Plan
	// Preparation is the I/O whose results go into the status.
	Preparation Preparation
	// Actions are carried out once the status is stored.
	Actions Actions
	// RequeueAfter is when to reconcile again even if nothing changes. Zero means that the job is settled.
	RequeueAfter time.Duration

	// draft is the next status, as far as it does not depend on the results of the Preparation.
	draft draftStatus
}

// decider computes an Outcome for a next record.
type decider struct {
	// before is the input. after is the same input as it will be once the next record is stored.
	before, after *Input
	facts         lifecycle.Facts
	outcome       *Outcome
}

// Decide returns the job's next record and all that follows from that record.
func Decide(in *Input) *Outcome {
	facts := in.facts()
	record := lifecycle.Decide(in.Plan.Policy, *in.Record(), facts, in.Now)
	if driverLogNeed(in.Record(), &record, facts.Driver) == LogForOutcome {
		facts.DriverLog = in.DriverLog
		facts.LastExecutorFailure = in.trackExecutors().ExecutorCounts
		record = lifecycle.Decide(in.policyForFailure(), *in.Record(), facts, in.Now)
	}

	plan := in.Plan
	was, is := in.Record().LatestAttempt(), record.LatestAttempt()
	if is.Number != was.Number || is.ApplicationID != was.ApplicationID {
		plan = in.Kind.Plan(in.Settings, in.Job, in.Resource, dialect.AttemptOf(in.Job, is))
	}
	outcome := decideFor(in, facts, record, plan)
	outcome.Preparation.SaveDriverLog = in.DriverLog != "" && record.KeepsSavedLog(is.Number)
	outcome.Preparation.RememberSizes = in.sizesToRemember(&record)
	return outcome
}

// AfterLaunch returns the outcome once the driver pod of the stored attempt has been created.
func AfterLaunch(in *Input, driver types.UID) *Outcome {
	return decideFor(in, in.facts(), lifecycle.RecordLaunch(in.Plan.Policy, *in.Record(), driver, in.Now), in.Plan)
}

// AfterFailedLaunch returns the outcome once the launch of the stored attempt has met an error.
func AfterFailedLaunch(in *Input, err error) *Outcome {
	return decideFor(in, in.facts(), lifecycle.RecordLaunchError(in.Plan.Policy, *in.Record(), err, in.Now), in.Plan)
}

// AfterError returns an outcome whose status says that the operator lacks a permission. It returns nil if the error is
// of another kind, or if the status need not change.
func AfterError(in *Input, err error) *Outcome {
	record := lifecycle.RecordPermissionError(*in.Record(), err)
	if record.Reason == in.Record().Reason {
		return nil
	}
	return decideFor(in, in.facts(), record, in.Plan)
}

func decideFor(in *Input, facts lifecycle.Facts, record lifecycle.Record, plan dialect.Plan) *Outcome {
	after := *in
	after.Stored.Record, after.Plan = record, plan
	d := &decider{before: in, after: &after, facts: facts, outcome: &Outcome{Record: record, Plan: plan}}

	requested := lifecycle.ActionsFor(plan.Policy, record, facts.Driver, in.Now)
	d.draftStatus(requested)
	d.decideActions(requested)

	d.requeueAfter(requested.RequeueAfter)
	if record.Phase != in.Record().Phase && record.Phase != commonv1.PhaseLaunching && !record.IsStartingOrRunning() {
		// lifecycle.Decide moves one phase at a time, and the next phase may be due already.
		d.requeueAfter(time.Millisecond)
	}
	if len(in.FailedExecutors) > 0 {
		// A pod that a failed executor has hidden in this status goes into the next status.
		d.requeueAfter(batchInterval)
	}
	if in.IsDriverUncached {
		d.requeueAfter(UncachedPodInterval)
	}
	return d.outcome
}

func (d *decider) requeueAfter(delay time.Duration) {
	d.outcome.RequeueAfter = Sooner(d.outcome.RequeueAfter, delay)
}

// Sooner returns the shorter of two requeue delays. A delay that is not above zero stands for no requeue.
func Sooner(a, b time.Duration) time.Duration {
	if a <= 0 || b > 0 && b < a {
		return max(b, 0)
	}
	return a
}
