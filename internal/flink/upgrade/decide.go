package upgrade

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/autoscale"
	"stoker.dev/stoker/internal/lifecycle"
)

// Outcome is a decision.
type Outcome struct {
	Status v1beta1.FlinkDeploymentStatus
	// Deployed is the spec of the newest attempt in that status.
	Deployed *flink.Plan
	// Events and Actions follow once the status is stored.
	Events  []dialect.Event
	Actions Actions
	// Calm says that nothing is to start, stop or go. Any other decision counts only if it comes from a close look:
	// from the API server and not from a cache, and with the HA data.
	Calm bool
	// Wake is when to decide again, or zero for no need.
	Wake time.Duration
}

// step is one decision in the making. It works on its own copy of the status.
type step struct {
	Input
	*v1beta1.Lifecycle
	job *v1beta1.JobStatus
	// pending is the cause of a stop that has to wait, and stalled says that it takes a person to go on.
	pending v1beta1.Cause
	stalled bool
	// astir says that the decision has depended on what only a close look shows.
	astir bool
	// submits says that a request to run a session job has just been stored.
	submits bool
	// rescale and history are the autoscaler's actions.
	rescale map[string]int32
	history *autoscale.History
	events  []dialect.Event
	wake    time.Duration
}

func newStep(in Input) *step {
	in.Status = *in.Status.DeepCopy()
	if in.Status.Lifecycle == nil {
		in.Status.Lifecycle = &v1beta1.Lifecycle{}
	}
	s := &step{Input: in, Lifecycle: in.Status.Lifecycle}
	s.job = &s.Status.JobStatus
	return s
}

// checkpointEvery bounds how often a running job's checkpoints cause a write.
const checkpointEvery = time.Minute

// Decide moves through as many phases as need nothing done in between.
func Decide(in Input) Outcome {
	s := newStep(in)
	began, recorded, hadCheckpoint := s.Phase, s.Checkpoint, s.Seen.Checkpoint
	// What has been taken over is stored before anything is made of it.
	if !in.IsForeign() {
		s.run()
	} else if s.takeOver(); s.Phase == v1beta1.PhaseDeployed {
		s.observe()
		s.describe()
	}
	s.tendSnapshots()

	outcome := Outcome{Deployed: s.Deployed(), Actions: s.actions()}
	outcome.Calm = !s.astir && s.pending == "" && outcome.Actions.isIdle() && (began == v1beta1.PhaseDeployed || began == v1beta1.PhaseStopped)
	if outcome.Calm && hadCheckpoint && s.FinishTime == nil && recorded != nil && s.Now.Sub(recorded.Time.Time) < checkpointEvery {
		s.Checkpoint = recorded
	}
	outcome.Actions.Trace, outcome.Actions.History = s.trace(), s.history
	s.report()
	outcome.Status, outcome.Events, outcome.Wake = s.Status, s.events, s.nextLook()
	return outcome
}

func (s *step) run() {
	if s.Phase != v1beta1.PhaseNew {
		s.observe()
		s.followSpec()
		s.followScaling()
		s.scale()
	}
	for range 8 {
		before := s.Phase
		if s.pending, s.stalled = "", false; s.awaitsZooKeeper() || s.advance() == before {
			break
		}
		s.astir = true
	}
}

func (s *step) advance() v1beta1.Phase {
	switch s.Phase {
	case v1beta1.PhaseNew:
		s.begin()
	case v1beta1.PhaseLaunching:
		s.launching()
	case v1beta1.PhaseDeployed:
		s.deployed()
	case v1beta1.PhaseStopping:
		s.stopping()
	case v1beta1.PhaseClearing:
		s.clearing()
	case v1beta1.PhaseStopped:
		s.stopped()
	}
	return s.Phase
}

func (s *step) isValid() bool   { return s.Written.Invalid == "" }
func (s *step) isDeleted() bool { return !s.Deleted.IsZero() }

func (s *step) isSessionJob() bool { return s.Wanted().Session != "" }

func (s *step) isEdited() bool {
	return s.isValid() && (s.Written.Fingerprint != s.Fingerprint || flink.IsNew(s.Written.RestartNonce, s.Nonces.Restart))
}

// followSpec takes in what upgrades nothing, and a redeploy, which comes before all else.
func (s *step) followSpec() {
	if !s.isValid() || s.isDeleted() {
		return
	}
	nonces := s.Written.Nonces()
	if s.Suspended = s.Written.IsSuspended(); flink.IsNew(nonces.Redeploy, s.Nonces.Redeploy) {
		s.clear(v1beta1.CauseRedeploy)
		s.Restore, s.astir = initially(s.Written), true
	}
	s.Nonces.Redeploy = nonces.Redeploy

	// Whoever takes a bad edit back after its rollback has what they ask for.
	if s.RolledBack && s.Input.Stable != nil && s.Written.Fingerprint == s.Input.Stable.Fingerprint {
		s.Fingerprint, s.RolledBack, s.Recorded = s.Written.Fingerprint, false, s.Written
	}
	if !s.isEdited() {
		s.Recorded, s.Nonces.Restart = s.Written, nonces.Restart
	}
}

func (s *step) attempt() *commonv1.Attempt {
	if attempts := s.Status.Attempts; len(attempts) > 0 {
		return &attempts[len(attempts)-1]
	}
	return &commonv1.Attempt{}
}

// AttemptID returns 32 hexadecimal digits that belong to one attempt alone, even if a lost status has the count start again.
func (in *Input) AttemptID(attempt *commonv1.Attempt) string {
	return digest(in.UID, attempt.Number, attempt.StartTime.Unix())
}

func digest[T ~string](of T, number int32, moment int64) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d/%d", of, number, moment))
	return hex.EncodeToString(sum[:16])
}

const maxMessage = 2048

func (s *step) say(reason, message string) {
	s.Reason, s.Message = reason, lifecycle.Shorten(message, maxMessage)
}

func (s *step) enter(phase v1beta1.Phase, reason, message string) {
	s.Phase = phase
	s.say(reason, message)
}

// stall says what only a person can mend, and announces it once.
func (s *step) stall(reason, event, message string) {
	if s.stalled = true; s.Reason != reason {
		s.warn(event, message)
	}
	s.say(reason, message)
}

func (s *step) tell(reason, message string) {
	s.events = append(s.events, dialect.Event{Reason: reason, Message: message})
}

func (s *step) warn(reason, message string) {
	s.events = append(s.events, dialect.Event{Warning: true, Reason: reason, Message: message})
}

// stamp drops what the API server would, so that a status equals itself after it has been stored.
func (s *step) stamp() *metav1.Time { return new(metav1.NewTime(s.Now.Truncate(time.Second))) }

// isDue reports whether a time has come, and otherwise has the job looked at when it does.
func (s *step) isDue(at time.Time) bool {
	left := at.Sub(s.Now)
	if left > 0 && (s.wake == 0 || left < s.wake) {
		s.wake = left
	}
	return left <= 0
}

func (s *step) isPast(since *metav1.Time, limit time.Duration) bool {
	return since != nil && s.isDue(since.Add(min(limit, lifecycle.Longest)))
}

func (s *step) isBackingOff() bool { return s.NextTryTime != nil && !s.isDue(s.NextTryTime.Time) }

func (s *step) backOff() {
	const longest = 5 * time.Minute
	s.Streak++
	s.NextTryTime = new(metav1.NewTime(s.stamp().Add(min(time.Second<<min(s.Streak, 16), longest))))
}

// nextLook polls, since Flink sends no events. An application that has no cluster has nobody to ask.
func (s *step) nextLook() time.Duration {
	pace := s.Wanted().Options.Pace
	poll := pace.Progress
	switch {
	case s.Phase == v1beta1.PhaseNew, s.Phase == v1beta1.PhaseStopped && !s.isSessionJob() && !s.stalled && !s.isDeleted() && s.HASilence == "":
		return s.wake
	case s.Phase == v1beta1.PhaseStopped, s.stalled, s.Phase == v1beta1.PhaseDeployed && (s.isUp() || s.FinishTime != nil) && s.pending == "":
		poll = pace.Interval
	}
	if s.wake == 0 {
		return poll
	}
	return min(poll, s.wake)
}
