package metrics

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/jobstatus"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

// A Flink job has the states of a Spark job, so that one query covers both engines, and these two in addition.
const (
	stateStalled  commonv1.Phase = "Stalled"
	stateDeleting commonv1.Phase = "Deleting"
)

var (
	jobStates = []commonv1.Phase{
		commonv1.PhaseLaunching, commonv1.PhaseStarting, commonv1.PhaseRunning, commonv1.PhaseBackingOff,
		commonv1.PhaseReplacing, commonv1.PhaseRestarting, commonv1.PhaseSuspending, commonv1.PhaseSuspended,
		commonv1.PhaseSucceeded, commonv1.PhaseFailed, stateStalled, stateDeleting,
	}
	// commonFailureReasons holds the reasons for which stoker_failures_total starts at zero. The series of any other
	// reason appears with its first failure.
	commonFailureReasons = append(reasons.FlinkLogCauses(),
		reasons.InvalidSpec, reasons.InvalidEdit, reasons.Evicted,
		reasons.Preempted, reasons.NodeLost, reasons.Deleted, reasons.DeadlineExceeded, reasons.StartDeadlineExceeded,
		reasons.Canceled, reasons.JobManagerLost, reasons.JobManagerMissing, reasons.StateUnknown,
		string(v1beta1.CauseRollback), string(v1beta1.CauseUnhealthy),
	)
)

// trackedJob holds what the series need to know about a FlinkDeployment or a FlinkSessionJob.
type trackedJob struct {
	state      commonv1.Phase
	stateSince time.Time
	reason     string
	// stalledReason is empty unless the condition Stalled is true.
	stalledReason string
	// downSince is zero unless the job should be running and is not.
	downSince time.Time
	// hasPreviousOperatorStatus is true until Stoker has written the status.
	hasPreviousOperatorStatus bool
	lastAttempt               commonv1.Attempt

	jobManagerState v1beta1.JobManagerState
	flinkVersion    string
	cpu, memory     float64

	// polled is nil until the JobManager has reported on the current attempt.
	polled *polledStatistics
	// autoscaler is nil while the autoscaler is off.
	autoscaler *autoscalerStatistics
}

// polledStatistics holds the last values that the JobManager has reported. They are kept while it is unreachable.
type polledStatistics struct {
	restarts, failedCheckpoints, stateSize int64
	checkpointInterval                     time.Duration
	// lastCheckpointTime is when the newest checkpoint was taken or restored, or else when the attempt first ran.
	lastCheckpointTime time.Time
}

// autoscalerStatistics counts the autoscaler's samples by outcome, and holds its newest figures.
type autoscalerStatistics struct {
	scalings, balanced, errors float64
	vertices                   []autoscaler.VertexEvaluation
}

// newTrackedJob reads a job's status. What only a poll can tell is carried over from before, which may be nil.
func newTrackedJob(object *kinds.Object, status *v1beta1.FlinkDeploymentStatus, before *trackedJob) *trackedJob {
	job := &trackedJob{
		jobManagerState: cmp.Or(status.JobManagerDeploymentStatus, v1beta1.JobManagerMissing),
		flinkVersion:    status.ClusterInfo["flink-version"],
	}
	job.cpu, _ = strconv.ParseFloat(status.ClusterInfo["total-cpu"], 64)
	job.memory, _ = strconv.ParseFloat(status.ClusterInfo["total-memory"], 64)

	record := status.Lifecycle
	if record == nil {
		record = &v1beta1.Lifecycle{}
		job.hasPreviousOperatorStatus = status.ReconciliationStatus.LastReconciledSpec != ""
	}
	job.reason = record.Reason
	if attempts := status.Attempts; len(attempts) > 0 {
		job.lastAttempt = attempts[len(attempts)-1]
	}
	stalled := apimeta.FindStatusCondition(status.Conditions, commonv1.ConditionStalled)
	if stalled != nil && stalled.Status == metav1.ConditionTrue {
		job.stalledReason = stalled.Reason
	}
	job.state = jobState(status, record, &job.lastAttempt)
	job.setTimes(object, status)

	if status.Autoscaler != nil {
		job.autoscaler = &autoscalerStatistics{}
		if before != nil && before.autoscaler != nil {
			job.autoscaler = before.autoscaler
		}
	}
	if before != nil && before.lastAttempt.Number == job.lastAttempt.Number && job.lastAttempt.Outcome == "" {
		job.polled = before.polled
	}
	return job
}

// jobState maps a Flink job's status to one of jobStates.
func jobState(status *v1beta1.FlinkDeploymentStatus, record *v1beta1.Lifecycle, last *commonv1.Attempt) commonv1.Phase {
	isTrue := func(condition string) bool { return apimeta.IsStatusConditionTrue(status.Conditions, condition) }
	isStopping := record.Phase == v1beta1.PhaseStopping || record.Phase == v1beta1.PhaseClearing
	switch {
	case status.LifecycleState == v1beta1.StateDeleting:
		return stateDeleting
	case isTrue(commonv1.ConditionFailed):
		return commonv1.PhaseFailed
	case isTrue(commonv1.ConditionComplete):
		return commonv1.PhaseSucceeded
	case status.LifecycleState == v1beta1.StateFailed:
		return stateStalled
	case status.LifecycleState == v1beta1.StateSuspended:
		return commonv1.PhaseSuspended
	case isStopping && record.Suspended:
		return commonv1.PhaseSuspending
	case isStopping:
		return commonv1.PhaseReplacing
	case record.Phase == v1beta1.PhaseStopped:
		return commonv1.PhaseBackingOff
	case isTrue(jobstatus.ConditionRunning):
		return commonv1.PhaseRunning
	case record.Phase != v1beta1.PhaseDeployed:
		return commonv1.PhaseLaunching
	case last.RunningTime == nil:
		return commonv1.PhaseStarting
	}
	return commonv1.PhaseRestarting
}

// setTimes sets stateSince and downSince from the stored times, so that a restart of the operator resets no alert.
func (j *trackedJob) setTimes(object *kinds.Object, status *v1beta1.FlinkDeploymentStatus) {
	transitionTime := func(conditionType string) *metav1.Time {
		if condition := apimeta.FindStatusCondition(status.Conditions, conditionType); condition != nil {
			return &condition.LastTransitionTime
		}
		return nil
	}
	created := &object.CreationTimestamp
	// When a suspended job is resumed, only the condition Reconciling changes. Running has been false all along.
	lastChange := latest(
		created,
		transitionTime(jobstatus.ConditionRunning),
		transitionTime(commonv1.ConditionReconciling),
	)

	if j.state == stateStalled {
		j.stateSince = latest(created, transitionTime(commonv1.ConditionStalled))
	} else {
		attempt := &j.lastAttempt
		j.stateSince = latest(&metav1.Time{Time: lastChange}, &attempt.StartTime, attempt.EndTime, object.DeletionTimestamp)
	}

	meantToBeStopped := []commonv1.Phase{
		commonv1.PhaseSuspending, commonv1.PhaseSuspended, commonv1.PhaseSucceeded, stateDeleting,
	}
	isRunning := apimeta.IsStatusConditionTrue(status.Conditions, jobstatus.ConditionRunning)
	if !isRunning && !slices.Contains(meantToBeStopped, j.state) {
		j.downSince = lastChange
	}
}

// latest returns the latest of the times that are not nil.
func latest(times ...*metav1.Time) time.Time {
	var result time.Time
	for _, candidate := range times {
		if candidate != nil && candidate.After(result) {
			result = candidate.Time
		}
	}
	return result
}

// newFailureReasons returns the reason of each attempt that has failed since before, and that of a new stall. One
// write of the status can hold several failures.
func newFailureReasons(before, after *trackedJob, status *v1beta1.FlinkDeploymentStatus) []string {
	var failures []string
	for _, attempt := range status.Attempts {
		isNew := attempt.Number > before.lastAttempt.Number
		wasUnfinished := attempt.Number == before.lastAttempt.Number && before.lastAttempt.Outcome == ""
		if (isNew || wasUnfinished) && attempt.Outcome == commonv1.OutcomeFailed {
			failures = append(failures, attempt.Reason)
		}
	}

	isNewStall := after.stalledReason != "" && after.stalledReason != before.stalledReason
	// A job that has failed or was rolled back is Stalled because of an attempt that has been counted already.
	isCounted := after.state == commonv1.PhaseFailed || after.stalledReason == string(v1beta1.CauseRollback)
	if isNewStall && !isCounted {
		failures = append(failures, after.stalledReason)
	}
	return failures
}

func (j *trackedJob) recordPoll(poll *Poll, now time.Time) {
	if j.lastAttempt.Outcome != "" {
		return
	}
	runningSince := j.lastAttempt.RunningTime
	if j.polled == nil {
		j.polled = &polledStatistics{lastCheckpointTime: now}
		if runningSince != nil {
			j.polled.lastCheckpointTime = runningSince.Time
		}
	}

	polled := j.polled
	polled.restarts = poll.Restarts
	if poll.CheckpointInterval != nil {
		polled.checkpointInterval = *poll.CheckpointInterval
	}
	// The adaptive scheduler reports no statistics between two runs of a job. If the counter fell to zero meanwhile,
	// Prometheus would count the same failures twice.
	if poll.Checkpoints.Enabled {
		polled.failedCheckpoints = poll.Checkpoints.Failed
		polled.stateSize = poll.Checkpoints.StateSize
	}
	if newest := poll.Checkpoints.Newest; newest != nil {
		polled.lastCheckpointTime = newest.Time.Time
	} else if runningSince != nil && runningSince.After(polled.lastCheckpointTime) {
		polled.lastCheckpointTime = runningSince.Time
	}

	if j.autoscaler != nil {
		j.autoscaler.record(poll)
	}
}

func (s *autoscalerStatistics) record(poll *Poll) {
	if poll.AutoscalerFailed {
		s.errors++
		return
	}
	evaluation := poll.Evaluation
	if evaluation == nil || len(evaluation.Vertices) == 0 {
		return
	}
	s.vertices = evaluation.Vertices
	if evaluation.Rescaled {
		s.scalings++
	} else {
		s.balanced++
	}
}
