package decision

import (
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// firstExecutorsTimeout is how long a driver normally takes to create its first executors.
const firstExecutorsTimeout = 15 * time.Second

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
		return diagnose.Problem{}
	}
	return problem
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
