package upgrade

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/lifecycle"
)

func (s *step) deployed() {
	if s.FinishTime == nil && s.settle() {
		s.finish()
	}
	cause := s.cause()
	switch users := s.sessionUsers(); {
	case cause == "" && !s.Cluster.Exists && s.FinishTime == nil:
		s.astir = true
		s.stall(ReasonJobManagerMissing, eventMissing, "the JobManager's Deployment is gone, and its recovery is switched off; change restartNonce to start it")
	case cause == "":
		s.NextTryTime = nil
		s.describe()
	case cause == v1beta1.CauseDeletion && len(users) > 0 && !s.isOverdue(0):
		s.pending = cause
		s.say(ReasonSessionInUse, "waiting for the cluster's jobs to be deleted or to end: "+strings.Join(users, ", "))
	default:
		s.stop(cause)
	}
}

// sessionUsers returns the jobs that keep a session cluster from being deleted.
func (s *step) sessionUsers() (users []string) {
	options := s.Wanted().Options
	if s.Wanted().Job != nil || !options.BlockOnSessionJobs {
		return nil
	}
	if len(s.SessionJobs) > 0 || s.Answer == nil || !options.BlockOnUnmanagedJobs {
		return s.SessionJobs
	}
	for _, job := range s.Answer.Jobs {
		if !job.State.IsTerminal() {
			users = append(users, job.ID)
		}
	}
	slices.Sort(users)
	return users
}

// isOverdue reports whether a deletion has waited for as long as it may, and that much more.
func (s *step) isOverdue(more time.Duration) bool {
	return s.isDeleted() && s.isDue(s.Deleted.Add(s.Wanted().Options.Pace.CleanupTimeout+more))
}

func (s *step) stop(cause v1beta1.Cause) {
	choice := Choose(s.situation(cause))
	if choice.Method == v1beta1.StopSavepoint && s.isBackingOff() && !s.isOverdue(0) {
		s.pending = cause
		return
	}
	isImpatient := cause == v1beta1.CauseDeletion && !s.Wanted().Options.SavepointOnDeletion
	if s.isOverdue(0) && choice.Method == v1beta1.StopSavepoint || choice.Wait != "" && (isImpatient || s.isOverdue(0)) {
		choice = Choice{Method: v1beta1.StopAtOnce, Restore: v1beta1.FromUnknown}
	}

	switch _, why := s.words(cause); choice.Method {
	case "":
		s.pending = cause
		s.say(ReasonStopPending, why+"; waiting for "+choice.Wait+". "+s.waysOn())
	case v1beta1.StopSavepoint:
		s.Cause, s.Stop = cause, &v1beta1.Stop{Method: choice.Method, Time: *s.stamp(), TriggerID: digest(s.job.JobID, s.Streak, s.Now.UnixNano())}
		s.enter(v1beta1.PhaseStopping, ReasonSavepointing, why+"; stopping the job with a savepoint")
	case v1beta1.StopCancel:
		s.Cause, s.Stop = cause, &v1beta1.Stop{Method: choice.Method, Time: *s.stamp()}
		s.enter(v1beta1.PhaseStopping, ReasonCancelling, why+"; cancelling the job, whose last checkpoint stays")
	default:
		s.clear(cause)
		s.keep(choice, why)
	}
}

// keep stores what a stop that asks Flink nothing is to be restored from.
func (s *step) keep(choice Choice, why string) {
	switch {
	case choice.Method == v1beta1.StopKeepHA:
		s.Stop = &v1beta1.Stop{Method: choice.Method, Time: *s.stamp()}
	case choice.Restore == v1beta1.FromUnknown:
		s.doubt(why + ", and neither HA data nor a JobManager tells which checkpoint is the job's newest")
	case choice.Restore == v1beta1.FromEmpty && !s.Restore.Initial:
		s.Restore = v1beta1.RestorePoint{From: v1beta1.FromEmpty}
	}
}

// hiccup is how long a JobManager may be silent before a job does without the savepoint that it asks for.
const hiccup = time.Minute

func (s *step) situation(cause v1beta1.Cause) Situation {
	plan, keepsHA := s.Wanted(), s.HighAvailability == v1beta1.HAKubernetes || s.HAStore != ""
	isUnreadable := plan.Version != s.Deployed().Version || keepsHA && !s.findsHAData(plan)
	// Its pods may have come and gone unseen.
	hasVanished := !s.Cluster.Exists && !keepsHA
	situation := Situation{
		Mode: plan.UpgradeMode(), NewVersion: cause == v1beta1.CauseUpgrade && isUnreadable,
		Recovering: plan.Job != nil && (cause == v1beta1.CauseLoss || cause == v1beta1.CauseUnhealthy),
		Answers:    s.Answer != nil, Ended: s.FinishTime != nil, Gone: s.isGone(),
		MayHaveRun: s.Seen.Job || hasVanished || s.Seen.Start && (s.Answer == nil || s.isSessionJob()),
		KeepsHA:    keepsHA, HasHAData: s.jobMap() != nil,
		CanSavepoint: plan.SavepointDir != "", Fallback: plan.Options.LastStateFallback, PreferCancel: plan.Options.LastStateCancel,
		SavepointPending: !plan.Options.IgnorePendingSavepoint && slices.ContainsFunc(s.Snapshots, snapshot.Summary.IsSavepointUnderWay),
	}
	situation.Hiccup = s.Silence != "" && s.Seen.Job && !s.isDue(s.stateSince().Add(hiccup))
	if job := s.listed(); job != nil && !situation.Gone {
		situation.State, situation.Retained = job.State, s.Answer.Retained
		s.addCheckpoints(&situation, job)
	}
	switch cause {
	case v1beta1.CauseUpgrade, v1beta1.CauseRescale, v1beta1.CauseSuspend, v1beta1.CauseActiveDeadline:
		return situation
	case v1beta1.CauseDeletion:
		if situation.SavepointPending, situation.Fallback = false, true; plan.Options.SavepointOnDeletion && plan.Job != nil {
			situation.Mode = v1beta1.UpgradeSavepoint
			return situation
		}
		situation.CanSavepoint = false
	default:
	}
	// A job in trouble cannot be counted on to take a savepoint.
	if situation.SavepointPending, situation.TooOld = false, false; plan.IsStateful() {
		situation.Mode = v1beta1.UpgradeLastState
	}
	return situation
}

func (s *step) addCheckpoints(situation *Situation, job *flink.JobSummary) {
	checkpoints := s.Answer.Checkpoints
	// Taken for a job without any, one whose checkpoints are not known might be cancelled at their cost.
	if situation.Checkpointing = checkpoints == nil || checkpoints.Enabled; checkpoints == nil {
		return
	}
	newest := time.UnixMilli(job.Started)
	if checkpoints.Newest != nil && checkpoints.Newest.Time.After(newest) {
		newest = checkpoints.Newest.Time.Time
	}
	if limit := s.Wanted().Options.MaxCheckpointAge; limit > 0 {
		situation.TooOld, situation.Renewing = s.Now.Sub(newest) > limit, s.Now.Sub(checkpoints.Pending) <= limit
	}
}

// stopping waits for Flink to say where the state is. Once it has been asked, only that answer or its lack counts:
// HA data may be older than what the job has committed with its savepoint.
func (s *step) stopping() {
	var asked flink.Operation
	if s.Answer != nil && !s.isRewound() {
		asked = s.Answer.Stop
	}
	path, job := cmp.Or(asked.Path, pathIn(asked.Failure)), s.listed()
	switch {
	case path != "":
		s.stoppedWith(path)
	case !s.Wanted().IsStateful() && s.Cause != v1beta1.CauseDeletion:
		s.clear(s.Cause)
		s.Restore = v1beta1.RestorePoint{From: v1beta1.FromEmpty}
	case s.isOverdue(0):
		s.clear(s.Cause)
		s.doubt("the job did not stop in time")
	case asked.State == flink.OperationPending:
	case asked.State == flink.OperationFailed:
		s.failStop(lifecycle.RootCause(asked.Failure, s.Deployed().Confidential))
	case s.settle():
		s.clear(s.Cause)
	case s.isGone(), s.Answer != nil && job == nil && s.jobMap() == nil:
		s.clear(s.Cause)
		s.doubt("the JobManager was lost while it was stopping the job, so a newer savepoint may lie in " + cmp.Or(s.Wanted().SavepointDir, "its folder"))
	case s.Stop.Method == v1beta1.StopSavepoint && job != nil && job.State != v1beta1.FlinkRunning && !job.State.IsTerminal():
		s.Phase, s.Stop = v1beta1.PhaseDeployed, nil
	}
}

// stoppedLate matches the only word of a savepoint that was complete when its job failed to stop.
var stoppedLate = regexp.MustCompile(`A savepoint has been created at: (.+?), but`)

func pathIn(failure string) string {
	if match := stoppedLate.FindStringSubmatch(failure); match != nil && strings.Contains(failure, "StopWithSavepointStoppingException") {
		return match[1]
	}
	return ""
}

func (s *step) stoppedWith(path string) {
	taken := v1beta1.Taken{TimeStamp: s.Now.UnixMilli(), TriggerType: v1beta1.TriggerUpgrade, FormatType: s.Wanted().Options.Snapshots.Format}
	s.job.SavepointInfo.LastSavepoint = &v1beta1.Savepoint{Location: path, Taken: taken}
	s.owe(v1beta1.OwedSnapshot{Trigger: v1beta1.TriggerUpgrade, Path: path})
	s.Streak = 0
	s.clear(s.Cause)
	s.Restore = v1beta1.RestorePoint{From: v1beta1.FromPath, Path: path}
}

func (s *step) failStop(why string) {
	s.backOff()
	s.Stop = nil
	s.enter(v1beta1.PhaseDeployed, ReasonSavepointFailed, "the job was not stopped, since its savepoint failed: "+why)
	s.warn(eventSavepoint, s.Message)
}

// healthyRun is how long a job has to run for its earlier troubles to be forgotten.
const healthyRun = 10 * time.Minute

// clear ends the attempt. Its caller sees to it that the restore point is stored in the same write.
func (s *step) clear(cause v1beta1.Cause) {
	event, message := s.words(cause)
	outcome, reason, announce := commonv1.OutcomeFailed, string(cause), s.warn
	finished := s.FinishTime
	s.Cause, s.Stop, s.NextTryTime, s.FinishTime = cause, nil, nil, nil
	switch cause {
	case v1beta1.CauseUpgrade, v1beta1.CauseRescale, v1beta1.CauseRedeploy, v1beta1.CauseDeletion:
		outcome, announce = commonv1.OutcomeReplaced, s.tell
	case v1beta1.CauseSuspend:
		outcome, announce = commonv1.OutcomeSuspended, s.tell
	case v1beta1.CauseCleanup:
		s.FinishTime, announce = finished, s.tell
	case v1beta1.CauseStartDeadline, v1beta1.CauseActiveDeadline:
		s.FinishTime = s.stamp()
	case v1beta1.CauseRollback:
	case v1beta1.CauseLoss, v1beta1.CauseRestart, v1beta1.CauseUnhealthy:
		if lost := s.Disruption; cause == v1beta1.CauseLoss && lost != nil && lost.Message == message {
			reason = lost.Reason
		}
		if since := s.attempt().RunningTime; since != nil && s.Now.Sub(since.Time) >= healthyRun {
			s.Streak = 0
		}
		s.backOff()
	}
	s.endAttempt(outcome, reason, message)
	announce(event, message)
	s.enter(v1beta1.PhaseClearing, ReasonClearing, message)
	if !s.job.State.IsTerminal() && !s.isSessionJob() {
		s.setState(v1beta1.FlinkReconciling)
	}
}

// obstacle returns what has to go before the next start, or nothing.
func (s *step) obstacle() string {
	switch job := s.listed(); {
	case !s.isSessionJob():
		if len(s.spentHA()) > 0 {
			return cmp.Or(s.Cluster.Lingering, s.Cluster.Leftover, "the old HA data")
		}
		return cmp.Or(s.Cluster.Lingering, s.Cluster.Leftover)
	case job != nil && !job.State.IsTerminal():
		return "the job " + job.ID
	case job != nil, !s.Cluster.Exists, s.Phase != v1beta1.PhaseClearing:
		return ""
	case s.mayStillLand():
		return "a submission that has had no answer"
	case s.Answer == nil && s.Seen.Job && !s.job.State.IsTerminal() && !s.isRewound():
		return "the job " + s.job.JobID + ", whose cluster does not answer,"
	}
	return ""
}

func (s *step) clearing() {
	if s.Stop != nil && s.Cluster.Lingering == "" && s.Cluster.Leftover == "" {
		s.settleHA()
		s.Stop = nil
	}
	if obstacle := s.obstacle(); obstacle != "" && !s.isOverdue(time.Minute) {
		_, why := s.words(s.Cause)
		s.say(ReasonClearing, fmt.Sprintf("%s; waiting for %s to go", why, obstacle))
		return
	}
	s.Phase, s.Submission = v1beta1.PhaseStopped, nil
	if !s.job.State.IsTerminal() && len(s.Status.Attempts) > 0 {
		s.setState(map[bool]v1beta1.JobState{true: v1beta1.FlinkFailed, false: v1beta1.FlinkFinished}[s.attempt().Outcome == commonv1.OutcomeFailed])
	}
}
