package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
)

func initially(plan *flink.Plan) v1beta1.RestorePoint {
	if plan.Job == nil || plan.Job.InitialSavepointPath == "" {
		return v1beta1.RestorePoint{From: v1beta1.FromEmpty, Initial: true}
	}
	return v1beta1.RestorePoint{From: v1beta1.FromPath, Path: plan.Job.InitialSavepointPath, Initial: true}
}

// begin takes up a resource without a status, which may be one that has lost it.
func (s *step) begin() {
	if s.isDeleted() {
		s.say(string(v1beta1.CauseDeletion), "the resource is being deleted")
		return
	}
	if !s.isValid() {
		s.stalled = true
		s.say(lifecycle.ReasonInvalidSpec, s.Written.Invalid)
		return
	}
	s.adopt()
	s.Phase, s.Cause, s.Nonces, s.Suspended = v1beta1.PhaseStopped, v1beta1.CauseUpgrade, s.Written.Nonces(), s.Written.IsSuspended()
	if s.followScaling(); s.Status.Autoscaler != nil {
		s.Status.Autoscaler.Overrides = s.Parallelism
	}
	if s.Trace != nil {
		s.Predecessor = s.Trace.SessionJob
	}
	if s.Restore = initially(s.Written); !s.Written.IsStateful() {
		return
	}

	var signs []string
	var path string
	if trace := s.Trace; trace != nil && (trace.Deleted.IsZero() || s.Created.Sub(trace.Deleted) < TraceGrace) {
		// A path that no earlier resource has had is the answer already.
		if s.Restore.Path != "" && !trace.hasSeen(s.Restore.Path) {
			return
		}
		signs, path = append(signs, "the record of an earlier one"), trace.Path
	}
	for _, m := range s.HA {
		if m.JobID != "" {
			signs = append(signs, fmt.Sprintf("the HA data of the job %s at its checkpoint %d", m.JobID, m.CheckpointID))
		}
	}
	if len(signs) > 0 {
		s.Restore.Path = path
		s.doubt("this resource has no history, and yet there is " + strings.Join(signs, ", and "))
	}
}

// adopt makes the written spec the one that is acted on.
func (s *step) adopt() {
	s.Recorded, s.Fingerprint, s.Nonces.Restart = s.Written, s.Written.Fingerprint, s.Written.RestartNonce
	s.RolledBack, s.Lifecycle.Stable = false, false
	s.ActiveSince, s.FinishTime, s.NextTryTime, s.Streak = nil, nil, nil, 0
}

func (s *step) stopped() {
	// Where the state is in doubt, whatever still runs may be the only one to have it.
	isInDoubt := s.Restore.From == v1beta1.FromUnknown && (s.Wanted().IsStateful() || s.Suspended) && !s.isDeleted()
	if !isInDoubt && s.obstacle() != "" && !s.isOverdue(0) {
		s.Phase = v1beta1.PhaseClearing
		return
	}
	if s.isDeleted() {
		s.say(string(v1beta1.CauseDeletion), "the resource is being deleted")
		return
	}
	if s.isEdited() || s.Suspended && s.isValid() {
		s.adopt()
		s.Cause = map[bool]v1beta1.Cause{true: v1beta1.CauseSuspend, false: v1beta1.CauseUpgrade}[s.Suspended]
	}
	switch {
	case s.Suspended:
		s.say(lifecycle.ReasonSuspended, "the job is suspended")
	case s.FinishTime != nil:
		s.say(s.attempt().Reason, s.attempt().Message)
	case s.restore().From == v1beta1.FromUnknown:
		s.stall(ReasonStateUnknown, eventRestore, "the job is not started, since "+s.restore().Doubt+". "+s.waysOn())
	case s.isBackingOff():
		s.say(ReasonBackingOff, s.attempt().Message)
	default:
		// This may make more of the HA data spent.
		if s.Restore = s.restore(); s.obstacle() != "" {
			s.Phase = v1beta1.PhaseClearing
			return
		}
		s.launch()
	}
}

// next returns the spec that a start at this moment would have.
func (s *step) next() *flink.Plan {
	if s.Input.Stable != nil && (s.Cause == v1beta1.CauseRollback || s.RolledBack && s.Cause != v1beta1.CauseUpgrade) {
		return s.Input.Stable
	}
	return s.Wanted()
}

// restore returns what a start at this moment would be from.
func (s *step) restore() v1beta1.RestorePoint {
	plan, point := s.Wanted(), s.Restore
	if point.From == v1beta1.FromHA {
		s.astir = true
		if found := s.jobMap(); found == nil || found.CheckpointID == 0 {
			point = byPath(point, "its HA data has gone")
		} else if point.FlinkVersion != plan.Version {
			point = byPath(point, "another version of Flink wrote its HA data")
		} else if !s.findsHAData(s.next()) {
			point = byPath(point, "its spec no longer leads to its HA data")
		}
	}
	isRecovery := s.Cause == v1beta1.CauseLoss || s.Cause == v1beta1.CauseUnhealthy
	switch {
	// A path that has never worked can be corrected. Only a job that has never run can be left with none.
	case point.Initial && plan.Job != nil && (plan.Job.InitialSavepointPath != "" || s.Input.Stable == nil):
		return initially(plan)
	case !plan.IsStateful() && !point.Initial && (point.From != v1beta1.FromHA || !isRecovery):
		return v1beta1.RestorePoint{From: v1beta1.FromEmpty}
	}
	return point
}

// waysOn says which paths are known, and how to start from one.
func (s *step) waysOn() string {
	if !s.Wanted().IsStateful() {
		return ""
	}
	return s.knownPaths() + " To start from a path, set spec.job.initialSavepointPath and a new spec.job.savepointRedeployNonce; " +
		"to start empty, set upgradeMode to stateless."
}

func (s *step) knownPaths() string {
	var paths, told []string
	add := func(path, what string) {
		if path != "" && !slices.Contains(paths, path) {
			paths, told = append(paths, path), append(told, path+" ("+what+")")
		}
	}
	if s.Checkpoint != nil && s.pending == "" {
		add(s.Checkpoint.Path, "the last that the job reported")
	}
	if last := s.job.SavepointInfo.LastSavepoint; last != nil {
		add(last.Location, "its last savepoint")
	}
	add(s.Restore.Path, "its last restore point")
	if len(told) == 0 {
		return "No path of its state is known."
	}
	return "Known paths: " + strings.Join(told, ", ") + "."
}

// mostAttempts is how many a status lists.
const mostAttempts = 10

func (s *step) launch() {
	switch s.Cause {
	case v1beta1.CauseRollback:
		s.RolledBack, s.ActiveSince = true, nil
	case v1beta1.CauseUpgrade, v1beta1.CauseSuspend, v1beta1.CauseRedeploy:
		if s.isValid() {
			s.adopt()
		}
	default:
	}
	// The id is that of the attempt before, so it is taken first.
	_, earlier := s.ZooKeeper()
	if s.HAClusterID, s.Adopted = "", false; s.Restore.From == v1beta1.FromHA {
		s.HAClusterID = earlier
	}
	if a := s.Status.Autoscaler; a != nil {
		a.AwaitsRestart = false
		s.followScaling()
	}
	s.Status.Attempts = append(s.Status.Attempts, commonv1.Attempt{Number: s.attempt().Number + 1, StartTime: *s.stamp()})
	s.Status.Attempts = s.Status.Attempts[max(len(s.Status.Attempts)-mostAttempts, 0):]
	if !s.isSessionJob() {
		s.HighAvailability = s.Deployed().HA
	}
	s.ActiveSince, s.NextTryTime, s.Seen = cmp.Or(s.ActiveSince, s.stamp()), nil, v1beta1.Seen{}
	s.Status.ReconciliationStatus.ReconciliationTimestamp = s.Now.UnixMilli()

	message := "starting the session cluster"
	if plan := s.Deployed(); plan.Job != nil {
		// HA data is filed under the job's id.
		if s.Restore.From != v1beta1.FromHA {
			s.job.JobID, s.Checkpoint = cmp.Or(plan.FixedJobID(), s.AttemptID(s.attempt())), nil
		}
		s.job.StartTime = ""
		s.setState(v1beta1.FlinkReconciling)
		message = "starting the job " + map[v1beta1.Source]string{
			v1beta1.FromEmpty: "with no state", v1beta1.FromPath: "from " + s.Restore.Path,
			v1beta1.FromHA: fmt.Sprint("from the checkpoint ", s.Restore.CheckpointID, " of its HA data"),
		}[s.Restore.From]
	}
	// Whatever has been seen belongs to the attempt before.
	s.Cluster.Exists = s.Cluster.Exists && s.isSessionJob()
	s.enter(v1beta1.PhaseLaunching, lifecycle.ReasonLaunching, message)
	s.tell(eventSubmit, message)
}

// mayStillLand reports whether a request to run a session job may yet do so.
func (s *step) mayStillLand() bool {
	sent := s.Submission
	return sent != nil && sent.Unanswered > 0 && !s.isPast(&sent.Time, s.Wanted().Options.Pace.SubmissionTimeout)
}

// mayHaveRunUnseen reports whether a stateful session job was sent to a JobManager that has gone, and taken all word of it along.
func (s *step) mayHaveRunUnseen() bool {
	sent := s.Submission
	return sent != nil && sent.Unanswered > 0 && s.Wanted().IsStateful() && !s.hasHA() && !slices.Contains(s.Cluster.Processes, sent.JobManager)
}

func (s *step) isPredecessorRunning() bool {
	job := s.Answer.Job(s.Predecessor)
	return job != nil && !job.State.IsTerminal()
}

func (s *step) launching() {
	switch cause := s.cause(); {
	case s.mayHaveRunUnseen():
		s.clear(cmp.Or(cause, v1beta1.CauseLoss))
		s.doubt("the JobManager that the job was submitted to was lost before it told what came of that")
		s.Submission = nil
	case cause != "" && s.mayStillLand() && cause != v1beta1.CauseDeletion:
		s.pending = cause
		s.say(ReasonStopPending, "waiting to see whether a submission that has had no answer starts the job")
	// Nothing has run, so what it was to start from stands.
	case cause != "":
		s.clear(cause)
	// It has stopped working under other settings, or for a session cluster that has come since.
	case s.Deployed().Invalid != "":
		s.stall(lifecycle.ReasonInvalidSpec, eventInvalid, s.Deployed().Invalid)
	case !s.isSessionJob():
		if s.Cluster.Exists {
			s.Phase, s.NextTryTime = v1beta1.PhaseDeployed, nil
		}
	case s.Answer == nil:
		s.say(ReasonSessionPending, "waiting for the session cluster "+s.Wanted().Session+" to be ready")
	case s.isPredecessorRunning():
		s.say(ReasonSessionPending, "waiting for the job "+s.Predecessor+", which an earlier resource of this name has started, to be cancelled")
	case !s.isBackingOff():
		// Stored first, as a request whose answer will be lost.
		unanswered := cmp.Or(s.Submission, &v1beta1.Submission{}).Unanswered
		s.Submission = &v1beta1.Submission{Time: *s.stamp(), Unanswered: unanswered + 1, JobManager: s.Cluster.Process}
		s.submits, s.Predecessor = true, ""
		s.backOff()
	}
}

// Refusal is why an action has not worked.
type Refusal struct {
	// Reason is one of package lifecycle's, or empty for a refusal of Flink's. Message is raw, and may hold secrets.
	Reason, Message string
	// Definite says that the request has done nothing, and never will.
	Definite bool
}

// Refused returns the outcome of an action that has not worked, given the input with the status that had been stored.
func Refused(in Input, refusal Refusal) Outcome {
	s := newStep(in)
	why := lifecycle.RootCause(refusal.Message, s.Deployed().Confidential)
	switch before := s.Reason; {
	case s.Phase == v1beta1.PhaseStopping && refusal.Definite && s.Stop.Method == v1beta1.StopSavepoint:
		s.failStop(why)
	case s.Phase == v1beta1.PhaseDeployed && refusal.Definite:
		s.refuseScale(why)
	case s.Phase != v1beta1.PhaseLaunching:
	case s.isSessionJob():
		if refusal.Definite {
			s.Submission.Unanswered--
		}
		s.say(ReasonSubmissionFailed, "the job was not submitted: "+why)
		s.warn(eventError, s.Message)
	default:
		if s.say(refusal.Reason, refusal.Message); before != s.Reason {
			s.warn(eventError, s.Message)
		}
	}
	s.report()
	return Outcome{Status: s.Status, Deployed: s.Deployed(), Events: s.events, Wake: s.nextLook()}
}
