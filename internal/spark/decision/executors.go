package decision

import (
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
)

const (
	// firstExecutorsTimeout is how long a driver normally takes to create its first executors.
	firstExecutorsTimeout = 15 * time.Second
	// noExecutorsTimeout is how long a driver may run without any executor before that is reported, whatever the cause.
	noExecutorsTimeout = time.Minute
)

// executorProblem says what keeps a running job from its executors. If executors are missing and their pods show no
// cause, it asks for a dry run of one.
func (d *decider) executorProblem(executors lifecycle.Executors) diagnose.Problem {
	in := d.after
	if in.Record().Phase != commonv1.PhaseRunning {
		return diagnose.Problem{}
	}
	stored := d.before.storedCondition(commonv1.ConditionExecutorsDegraded)
	previous := diagnose.Problem{Reason: stored.Reason, Message: stored.Message}
	problem, recheckAfter := lifecycle.ExecutorProblem(previous, executors, in.executorPods(), d.before.podContext())
	if recheckAfter > 0 {
		// Among thousands of executors, the timer of one is always about to run out.
		d.requeueAfter(max(recheckAfter, batchInterval))
	}

	live := executors.Pending + executors.Running
	created := live + executors.Completed + executors.Failed
	if problem.Reason == "" && in.Plan.Objects != nil && !in.Plan.Objects.ExecutorDemand.IsMet(live, created) {
		d.requestExecutorDryRun()
	}
	if problem.Reason == "" && executors.Running+executors.Completed+executors.Failed == 0 {
		return d.noExecutorsProblem(executors.Pending)
	}
	return problem
}

// noExecutorsProblem returns the problem of a driver that has never had a running executor, once that has lasted too
// long. If no executor pod exists, it asks for the driver's log, where the API server's refusal would be.
func (d *decider) noExecutorsProblem(pendingExecutors int32) diagnose.Problem {
	in := d.after
	objects, runningSince := in.Plan.Objects, in.Record().LatestAttempt().RunningTime
	// An idle server under dynamic allocation needs no executor.
	if objects == nil || objects.Executor == nil || runningSince == nil ||
		objects.ExecutorDemand.Min == 0 && (in.Plan.Policy.IsServer || objects.ExecutorDemand.Initial == 0) {
		return diagnose.Problem{}
	}
	if timeLeft := runningSince.Add(noExecutorsTimeout).Sub(in.Now); timeLeft > 0 {
		d.requeueAfter(timeLeft)
		return diagnose.Problem{}
	}

	const message = "the driver has run for over a minute without an executor"
	if pendingExecutors > 0 {
		return diagnose.Problem{Reason: reasons.NoExecutors, Message: message + "; the executor pods have not started yet"}
	}
	d.outcome.Preparation.FindExecutorRefusal = in.DriverPod() != nil
	return diagnose.Problem{
		Reason:  reasons.NoExecutors,
		Message: message + "; it has created no executor pod, as when the job has not started its SparkSession",
	}
}

// requestExecutorDryRun asks for the dry run at once in a namespace with a ResourceQuota. Elsewhere it first gives the
// driver time, and asks only if the plan describes the driver's executors.
func (d *decider) requestExecutorDryRun() {
	in := d.after
	record, objects, driver := in.Record(), in.Plan.Objects, in.DriverPod()
	if driver == nil {
		return
	}
	isAsPlanned := !record.LatestAttempt().TakenOver && record.MatchesSpec(&in.Plan.Policy)
	timeLeft := record.LatestAttempt().RunningTime.Add(firstExecutorsTimeout).Sub(in.Now)
	if !in.HasResourceQuota && (timeLeft > 0 || !isAsPlanned) {
		d.requeueAfter(timeLeft)
		return
	}

	executor := objects.Executor.DeepCopy()
	if objects.ServiceAccount != nil && executor.Spec.ServiceAccountName == objects.ServiceAccount.Name {
		// The previous operator, or release 0.1.0, may have given the job's ServiceAccount another name.
		executor.Spec.ServiceAccountName = driver.Spec.ServiceAccountName
		executor.Spec.DeprecatedServiceAccount = driver.Spec.ServiceAccountName
	}
	d.outcome.Preparation.DryRunExecutor = executor
	d.outcome.draft.areExecutorsAsPlanned = isAsPlanned
	d.requeueAfter(PollInterval)
}
