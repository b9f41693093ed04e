package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
)

func (s *step) listed() *flink.JobSummary { return s.Answer.Job(s.job.JobID) }

// isUp reports whether the job runs, or for a session cluster whether it answers.
func (s *step) isUp() bool {
	if s.Wanted().Job == nil {
		return s.Answer != nil
	}
	return s.job.State == v1beta1.FlinkRunning
}

// observe takes what has been seen into the status.
func (s *step) observe() {
	job := s.listed()
	if s.Phase == v1beta1.PhaseClearing && job != nil && s.isSessionJob() {
		s.setState(job.State)
	}
	if s.Phase == v1beta1.PhaseLaunching && job != nil && s.isSessionJob() {
		s.Phase, s.Submission, s.NextTryTime, s.astir = v1beta1.PhaseDeployed, nil, nil, true
	}
	if s.Phase != v1beta1.PhaseDeployed && s.Phase != v1beta1.PhaseStopping {
		return
	}
	s.observeManager()
	switch {
	case s.Wanted().Job == nil, s.FinishTime != nil:
	// A JobManager without HA has started the job anew, and what that reports is not the job's history.
	case job != nil && !s.isRewound():
		// A stateless job has begun anew, and this is its history from now on.
		if s.Seen.Replacement && !s.hasHA() {
			s.Seen.Replacement, s.Seen.Checkpoint, s.Checkpoint = false, false, nil
		}
		s.observeJob(job)
	case !s.job.State.IsTerminal():
		s.setState(v1beta1.FlinkReconciling)
	}
	if s.isUp() {
		s.attempt().RunningTime = cmp.Or(s.attempt().RunningTime, s.stamp())
		s.Lifecycle.Stable, s.Restore.Initial = true, false
	}
}

func (s *step) observeManager() {
	seen := &s.Seen
	seen.Start = seen.Start || s.Cluster.HasStarted || s.Answer != nil
	if lost := seen.JobManager; lost != "" && !slices.Contains(s.Cluster.Processes, lost) {
		why, known := s.Cluster.Losses[lost]
		if !known {
			why = lifecycle.Trouble{Reason: ReasonJobManagerLost, Message: "the JobManager's pod is gone"}
		}
		s.Disruption = &v1beta1.Disruption{Reason: why.Reason, Message: why.Message, JobManager: lost, Time: *s.stamp()}
		s.warn(why.Reason, why.Message)
		seen.Replacement, seen.JobManager, s.astir = seen.Replacement || seen.Job, "", true
	}
	if s.Answer != nil {
		seen.JobManager = cmp.Or(seen.JobManager, s.Cluster.Process)
	}
}

// hasHA reports whether Flink recovers the job by itself.
func (s *step) hasHA() bool { return cmp.Or(s.Cluster.HostHA, s.HighAvailability) != v1beta1.HANone }

// isRewound reports whether the job's JobManager has gone with no HA to bring the job back. Kubernetes starts another,
// which runs an application from where the attempt began. A stateless job that has not ended loses nothing by that.
func (s *step) isRewound() bool {
	return s.Seen.Replacement && !s.hasHA() && (s.Wanted().IsStateful() || s.job.State.IsTerminal() || s.isSessionJob())
}

// isGone reports whether nobody will ever again tell of the newest attempt.
func (s *step) isGone() bool {
	return !s.Cluster.Exists || s.isRewound() || s.isSessionJob() && s.Answer != nil && s.listed() == nil
}

func (s *step) setState(state v1beta1.JobState) {
	if s.job.State != state && s.Wanted().Job != nil {
		if s.job.State != "" && s.Phase != v1beta1.PhaseStopped {
			s.tell(eventJobStatus, fmt.Sprintf("Job status changed from %s to %s", s.job.State, state))
		}
		s.job.State, s.job.UpdateTime = state, strconv.FormatInt(s.Now.UnixMilli(), 10)
	}
}

// stateSince returns when the job was first seen in its state.
func (s *step) stateSince() time.Time {
	milliseconds, _ := strconv.ParseInt(s.job.UpdateTime, 10, 64)
	return time.UnixMilli(milliseconds)
}

func (s *step) observeJob(job *flink.JobSummary) {
	s.Seen.Job, s.job.JobName, s.job.StartTime = true, job.Name, strconv.FormatInt(job.Started, 10)
	s.setState(job.State)
	if checkpoints := s.Answer.Checkpoints; checkpoints != nil && checkpoints.Newest != nil {
		if newest := checkpoints.Newest; s.Checkpoint == nil || newest.ID > s.Checkpoint.ID || newest.ID == s.Checkpoint.ID && newest.Path != s.Checkpoint.Path {
			s.Checkpoint = newest
		}
		s.Seen.Checkpoint = true
	}
}

// settle stores where the state of a job that has ended is, and reports whether that can be told yet.
func (s *step) settle() bool {
	if !s.job.State.IsTerminal() {
		return false
	}
	if s.isGone() || s.Answer != nil && s.listed() == nil {
		s.doubt("the JobManager was lost before it reported the job's last checkpoint")
		return true
	}
	// Until then, the JobManager may repeat what it said of the checkpoints while the job still ran.
	fresh := s.stateSince().Add(s.Deployed().Options.StatisticsAge + 100*time.Millisecond)
	if !s.isDue(fresh) || s.Answer == nil || s.Answer.Checkpoints == nil || s.Answer.Asked.Before(fresh) {
		return false
	}
	switch newest := s.Answer.Checkpoints.Newest; {
	case newest == nil && (s.Seen.Checkpoint || s.Seen.Replacement), newest != nil && s.Checkpoint != nil && newest.ID < s.Checkpoint.ID:
		s.doubt("the job ended under a JobManager that had not restored it")
	// It has taken none, so what it was started from is still the newest.
	case newest == nil:
	case newest.Path == "":
		s.doubt("the job's last checkpoint was not kept in a file")
	default:
		s.Restore = v1beta1.RestorePoint{From: v1beta1.FromPath, Path: newest.Path}
	}
	// Flink removes the HA data of a job that has ended.
	if s.Restore.From == v1beta1.FromHA {
		s.Restore = byPath(s.Restore, "the job ended before it had restored its HA data, which Flink then removed")
	}
	return true
}

// byPath returns the checkpoint of a restore from HA data that cannot be used.
func byPath(point v1beta1.RestorePoint, doubt string) v1beta1.RestorePoint {
	if point.Path == "" {
		return v1beta1.RestorePoint{From: v1beta1.FromUnknown, Doubt: doubt}
	}
	return v1beta1.RestorePoint{From: v1beta1.FromPath, Path: point.Path}
}

// doubt keeps the path as one to offer.
func (s *step) doubt(why string) {
	s.Restore = v1beta1.RestorePoint{From: v1beta1.FromUnknown, Path: s.Restore.Path, Doubt: why}
}

// finish stores how a job has ended by itself.
func (s *step) finish() {
	s.FinishTime, s.astir = s.stamp(), true
	switch s.job.State {
	case v1beta1.FlinkFinished:
		s.Lifecycle.Stable = true
		s.endAttempt(commonv1.OutcomeSucceeded, lifecycle.ReasonSucceeded, "the job has finished")
	case v1beta1.FlinkCanceled:
		s.endAttempt(commonv1.OutcomeFailed, ReasonCanceled, "someone cancelled the job in Flink")
	default:
		message := "the job has failed"
		if s.Answer != nil && s.Answer.Failure != "" {
			message += ": " + lifecycle.RootCause(s.Answer.Failure, s.Deployed().Confidential)
		}
		s.endAttempt(commonv1.OutcomeFailed, lifecycle.ReasonApplicationFailed, message)
		s.warn(eventException, message)
	}
}

func (s *step) endAttempt(outcome commonv1.Outcome, reason, message string) {
	if attempt := s.attempt(); attempt.Outcome == "" {
		attempt.EndTime, attempt.Outcome, attempt.Reason, attempt.Message = s.stamp(), outcome, reason, message
	}
}

// describe says how a deployed attempt is doing.
func (s *step) describe() {
	switch trouble := s.Cluster.Trouble; {
	case s.FinishTime != nil:
		s.say(s.attempt().Reason, s.attempt().Message)
	case s.isUp():
		s.say(ReasonRunning, map[bool]string{true: "the session cluster is running", false: "the job is running"}[s.Wanted().Job == nil])
	case s.Answer == nil && trouble.Reason != "":
		// The kubelet swings between several messages, and each swing would be a write.
		if s.Reason != trouble.Reason || trouble.Reason == lifecycle.ReasonUnschedulable {
			s.say(trouble.Reason, trouble.Message)
		}
	case s.Answer == nil && s.Silence != "":
		if s.Reason != ReasonJobManagerSilent {
			s.say(ReasonJobManagerSilent, "the JobManager does not answer: "+s.Silence)
		}
	case s.Answer == nil:
		s.say(ReasonJobManagerPending, "waiting for the JobManager to start")
	case s.listed() == nil && s.Seen.Job:
		s.say(ReasonJobNotFound, "the JobManager does not list the job")
	case s.listed() == nil:
		s.say(ReasonJobPending, "waiting for the job's main method to submit it")
	default:
		s.say(ReasonJobPending, "waiting for all the job's tasks to run; it is "+string(s.job.State))
	}
}
