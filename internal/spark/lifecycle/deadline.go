package lifecycle

import (
	"fmt"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// airflowLaunchDeadline is a minute less than the default startup_timeout_seconds of Airflow's
// SparkKubernetesOperator. At that timeout Airflow leaves a job that has no pod behind, and its retry creates a
// second job.
const airflowLaunchDeadline = 9 * time.Minute

// untilStartDeadline returns the time left for the live attempt to start Spark, or timers.Forever.
func untilStartDeadline(policy *Policy, record *Record, now time.Time) time.Duration {
	isStarting := record.Phase == commonv1.PhaseLaunching || record.Phase == commonv1.PhaseStarting
	if policy.StartDeadline <= 0 || !isStarting {
		return timers.Forever
	}
	return record.LatestAttempt().StartTime.Add(policy.StartDeadline).Sub(now)
}

// untilActiveDeadline returns the time left for the job to finish, or timers.Forever.
func untilActiveDeadline(policy *Policy, record *Record, now time.Time) time.Duration {
	if policy.ActiveDeadline <= 0 || record.ActiveSince == nil || record.IsFinished() {
		return timers.Forever
	}
	return record.ActiveSince.Add(policy.ActiveDeadline).Sub(now)
}

// untilAirflowLaunchDeadline returns the time left for a job from Airflow to get its first driver pod, or
// timers.Forever. A job's own start deadline replaces this one.
func untilAirflowLaunchDeadline(policy *Policy, record *Record, now time.Time) time.Duration {
	awaitsFirstDriver := record.ActiveSince != nil && !record.HasRun() && !record.IsFinished()
	if !policy.CreatedByAirflow || policy.StartDeadline > 0 || !awaitsFirstDriver {
		return timers.Forever
	}
	return record.ActiveSince.Add(airflowLaunchDeadline).Sub(now)
}

// enforceDeadlines fails the attempt or the job if a deadline has passed, and reports whether one has. It runs after
// syncWithDriver, so what a driver did in time counts even if it is observed late.
func (d *decision) enforceDeadlines() bool {
	attempt, waitReason := d.LatestAttempt(), d.Reason
	wasWaiting := d.Phase == commonv1.PhaseLaunching || d.Phase == commonv1.PhaseStarting

	switch {
	case untilActiveDeadline(&d.policy, &d.Record, d.now) <= 0:
		d.failForActiveDeadline()
	case untilAirflowLaunchDeadline(&d.policy, &d.Record, d.now) <= 0:
		d.failForAirflowLaunchDeadline()
	case d.hasNoRoom(d.podWait()):
		d.failForNoRoom(d.podWait())
	case untilStartDeadline(&d.policy, &d.Record, d.now) <= 0:
		d.failForStartDeadline()
	case untilStageTimeout(&d.policy, &d.Record, d.now) <= 0:
		d.failForStageTimeout()
	default:
		return false
	}

	if wasWaiting && !reasons.IsNormal(waitReason) {
		attempt.WaitReason = waitReason
	}
	return true
}

// failForActiveDeadline fails the job without a retry.
func (d *decision) failForActiveDeadline() {
	message := fmt.Sprintf("the job did not finish within the %.0f seconds of activeDeadlineSeconds",
		d.policy.ActiveDeadline.Seconds())
	if d.IsStartingOrRunning() {
		d.timeOutDriver(reasons.DeadlineExceeded, message)
	} else if d.Phase == commonv1.PhaseLaunching {
		d.abortAttempt(commonv1.OutcomeNotSubmitted, reasons.DeadlineExceeded, message+": "+d.Message)
	}
	d.finishJob(commonv1.PhaseFailed, reasons.DeadlineExceeded, message)
}

// failForAirflowLaunchDeadline fails the job without a retry.
func (d *decision) failForAirflowLaunchDeadline() {
	message := fmt.Sprintf("the job got no driver pod within %.0f seconds, and Airflow is about to give up on it "+
		"(startDeadlineSeconds sets another limit): %s", airflowLaunchDeadline.Seconds(), d.Message)
	d.abortAttempt(commonv1.OutcomeNotSubmitted, reasons.StartDeadlineExceeded, message)
	d.finishJob(commonv1.PhaseFailed, reasons.StartDeadlineExceeded, message)
}

// failForStartDeadline fails the attempt, which may be retried.
func (d *decision) failForStartDeadline() {
	message := fmt.Sprintf("Spark did not start within the %.0f seconds of startDeadlineSeconds",
		d.policy.StartDeadline.Seconds())
	if d.Phase == commonv1.PhaseLaunching {
		d.failSubmission(reasons.StartDeadlineExceeded, message+": "+d.Message)
		return
	}
	d.timeOutDriver(reasons.StartDeadlineExceeded, message)
	d.executeFailurePolicy(nil)
}

// timeOutDriver ends the live attempt as failed although its driver has not ended.
func (d *decision) timeOutDriver(reason, message string) {
	if d.Phase == commonv1.PhaseRunning {
		// The pod is kept for its logs. ActionsFor has it stopped.
		d.endAttempt(commonv1.OutcomeFailed, reason, message)
		return
	}
	// A pending pod is deleted at once, because it could still start. The message says what the pod was waiting for.
	d.abortAttempt(commonv1.OutcomeFailed, reason, message+": "+d.Message)
}
