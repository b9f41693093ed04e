package upgrade

import (
	"fmt"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// cause returns why the attempt has to be stopped, or nothing. What the user asks for comes first.
func (s *step) cause() v1beta1.Cause {
	plan := s.Wanted()
	switch {
	case s.isDeleted():
		return v1beta1.CauseDeletion
	case s.Suspended:
		return v1beta1.CauseSuspend
	case s.isEdited():
		return v1beta1.CauseUpgrade
	case s.needsRollback():
		return v1beta1.CauseRollback
	case s.FinishTime != nil:
		return s.causeAfterEnd()
	case plan.Job != nil && plan.Policy.ActiveDeadline > 0 && s.isPast(s.ActiveSince, plan.Policy.ActiveDeadline):
		return v1beta1.CauseActiveDeadline
	case plan.Job != nil && plan.Policy.StartDeadline > 0 && s.attempt().RunningTime == nil && s.isPast(&s.attempt().StartTime, plan.Policy.StartDeadline):
		return v1beta1.CauseStartDeadline
	case s.Phase == v1beta1.PhaseLaunching:
		return ""
	case s.isGone() && (s.Cluster.Exists || s.isSessionJob() || plan.Options.Recovery):
		return v1beta1.CauseLoss
	case s.isUnhealthy():
		return v1beta1.CauseUnhealthy
	case s.awaitsRescale() && s.Cluster.Exists:
		return v1beta1.CauseRescale
	}
	return ""
}

// retention returns how long the cluster outlives its job, or nil.
func (s *step) retention() *time.Duration {
	if s.job.State == v1beta1.FlinkFinished {
		return s.Wanted().Policy.Cleanup.AfterSucceeded
	}
	return s.Wanted().Policy.Cleanup.AfterFailed
}

func (s *step) causeAfterEnd() v1beta1.Cause {
	plan, keep := s.Wanted(), s.retention()
	switch {
	case s.job.State == v1beta1.FlinkCanceled, s.job.State == v1beta1.FlinkFailed && plan.Options.RestartFailed:
		return v1beta1.CauseRestart
	case s.isSessionJob():
		return ""
	// A JobManager without HA that starts again would run the job again.
	case s.isGone(), keep != nil && s.isPast(s.FinishTime, *keep):
		return v1beta1.CauseCleanup
	}
	return ""
}

func (s *step) needsRollback() bool {
	options, stable := s.Wanted().Options, s.Input.Stable
	if !options.Rollback || s.Lifecycle.Stable || s.RolledBack || stable == nil || stable.Fingerprint == s.Fingerprint || stable.Version != s.Recorded.Version {
		return false
	}
	return s.FinishTime != nil && !options.RestartFailed || s.isPast(s.ActiveSince, options.ReadinessTimeout)
}

// isUnhealthy moves the window of restarts on only once there have been some, so a healthy job causes no write.
func (s *step) isUnhealthy() bool {
	health, seen := s.Wanted().Options.Health, &s.Seen
	if !health.Enabled || s.listed() == nil || s.job.State.IsTerminal() {
		return false
	}
	restarts := s.Answer.Restarts
	if seen.RestartsTime == nil || restarts < seen.Restarts || restarts > seen.Restarts && s.Now.Sub(seen.RestartsTime.Time) > health.Window {
		seen.Restarts, seen.RestartsTime = restarts, s.stamp()
	}
	since := s.attempt().RunningTime
	if since != nil && s.Checkpoint != nil && s.Checkpoint.Time.After(since.Time) {
		since = &s.Checkpoint.Time
	}
	checkpoints := s.Answer.Checkpoints
	isStuck := health.CheckpointWindow > 0 && checkpoints != nil && checkpoints.Enabled && s.isPast(since, health.CheckpointWindow)
	return isStuck || restarts-seen.Restarts > int64(health.MaxRestarts)
}

// words says why an attempt was stopped, and gives the reason of its event.
func (s *step) words(cause v1beta1.Cause) (event, message string) {
	seconds := func(d time.Duration) int64 { return int64(d / time.Second) }
	switch policy := s.Wanted().Policy; cause {
	case v1beta1.CauseUpgrade:
		return eventSpecChanged, "the spec has changed"
	case v1beta1.CauseSuspend:
		return eventSuspended, "the job is suspended"
	case v1beta1.CauseRedeploy:
		return eventSpecChanged, "savepointRedeployNonce asks for a start from initialSavepointPath"
	case v1beta1.CauseRescale:
		return eventSpecChanged, "the job is to have another parallelism"
	case v1beta1.CauseRollback:
		return eventRollback, "the new spec has not come to run, so the last stable one takes its place"
	case v1beta1.CauseDeletion:
		return EventCleanup, "the resource is being deleted"
	case v1beta1.CauseLoss:
		if lost := s.Disruption; lost != nil && !lost.Time.Before(&s.attempt().StartTime) {
			return eventRecover, lost.Message
		}
		return eventRecover, "the job's cluster no longer has it"
	case v1beta1.CauseRestart:
		return eventUnhealthy, "the job has ended, and is restarted"
	case v1beta1.CauseUnhealthy:
		return eventUnhealthy, "the job restarts too often or takes no checkpoints"
	case v1beta1.CauseStartDeadline:
		return eventError, fmt.Sprintf("the job was not running after the %d s of startDeadlineSeconds", seconds(policy.StartDeadline))
	case v1beta1.CauseActiveDeadline:
		return eventError, fmt.Sprintf("the job had not ended after the %d s of activeDeadlineSeconds", seconds(policy.ActiveDeadline))
	default:
		return EventCleanup, "the job has ended, and its cluster is removed"
	}
}
