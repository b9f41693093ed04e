package lifecycle

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// Outcome is the result of a decision. The events and the actions follow once the status is stored.
type Outcome struct {
	Status v1beta1.FlinkDeploymentStatus
	// Deployed is the spec of the newest attempt in that status.
	Deployed *flinkplan.Plan
	Events   []kinds.Event
	Actions  Actions
	// IsRoutine says that the only actions are Bookkeeping. See DecideFromCache.
	IsRoutine bool
	// RequeueAfter is when to decide again, or zero if there is no need.
	RequeueAfter time.Duration
}

const (
	// checkpointWriteInterval limits how often the checkpoints of a running job cause a status write.
	checkpointWriteInterval = time.Minute
	// maxPhaseChanges limits how many phases one decision moves through.
	maxPhaseChanges  = 8
	maxMessageLength = 2048
	maxBackoff       = 5 * time.Minute
)

// decision is one decision in progress. Its Input.Status is a copy, which the decision turns into the next status.
type decision struct {
	Input
	live liveFactsAccess
	// lifecycle and job point into Input.Status.
	lifecycle *v1beta1.Lifecycle
	job       *v1beta1.JobStatus

	// pendingStop is the cause of a stop that has to wait, or empty.
	pendingStop v1beta1.StopCause
	// isStalled says that a user has to intervene. isOverdue says that the only reason is a wait that lasts too long.
	isStalled, isOverdue bool

	// submission is set if the status has just recorded a request to run a session job.
	submission *submission
	// jarToUpload is the spec whose jar is to be uploaded before the job is stopped, or nil.
	jarToUpload *flinkplan.Plan
	// keepsPullPods says that an upgrade relies on its pull pods. pullPodsToCreate becomes Actions.CreatePullPods.
	keepsPullPods    bool
	pullPodsToCreate []*corev1.Pod
	// parallelismToRequest and autoscalerHistory become Actions.Rescale and Actions.AutoscalerHistory.
	parallelismToRequest map[string]int32
	autoscalerHistory    *autoscaler.History

	events []kinds.Event
	// nextDeadline is the time until the earliest deadline that the decision has checked, or zero.
	nextDeadline time.Duration
}

func newDecision(in Input, live LiveFacts) *decision {
	in.Status = *in.Status.DeepCopy()
	if in.Status.Lifecycle == nil {
		in.Status.Lifecycle = &v1beta1.Lifecycle{}
	}
	d := &decision{Input: in, live: liveFactsAccess{facts: live}, lifecycle: in.Status.Lifecycle}
	d.job = &d.Status.JobStatus
	return d
}

// Decide returns the next status and the actions, from facts that were all read live.
// It moves through as many phases as need no action in between.
func Decide(in Input, live LiveFacts) Outcome {
	d := newDecision(in, live)
	storedCheckpoint, hadSeenCheckpoint := d.lifecycle.Checkpoint, d.lifecycle.Seen.CheckpointReported

	switch {
	case d.IsDeleted() && d.Cluster.IsOrphaned:
		return d.leaveClusterRunning()
	case in.NeedsTakeover():
		// The status of a takeover is stored before anything is decided from it.
		d.takeOver()
		if d.lifecycle.Phase == v1beta1.PhaseDeployed {
			d.observe()
			d.describeDeployed()
		}
	default:
		d.advance()
	}
	d.scheduleSnapshots()

	outcome := Outcome{Deployed: d.Deployed(), Actions: d.actions()}
	outcome.IsRoutine = d.isRoutine(&in.Status, outcome.Actions)
	isCheckpointRecent := storedCheckpoint != nil && d.Now.Sub(storedCheckpoint.Time.Time) < checkpointWriteInterval
	if outcome.IsRoutine && hadSeenCheckpoint && isCheckpointRecent && !d.hasEnded() {
		d.lifecycle.Checkpoint = storedCheckpoint
	}
	outcome.Actions.Bookkeeping = d.bookkeeping(d.nextStateRecord())

	d.deriveStatus()
	outcome.Status = d.Status
	outcome.Events = d.events
	outcome.RequeueAfter = d.requeueAfter()
	return outcome
}

// advance takes in the facts and the spec, and then runs the handler of each phase until the phase stays the same.
func (d *decision) advance() {
	if d.lifecycle.Phase != v1beta1.PhaseNew {
		d.checkRestoredStatus()
		d.observe()
		d.applySpec()
		d.applyAutoscalerSpec()
		d.scale()
	}
	for range maxPhaseChanges {
		d.pendingStop = ""
		d.isStalled = false
		if d.waitForZooKeeper() {
			return
		}
		before := d.lifecycle.Phase
		d.handlePhase()
		if d.lifecycle.Phase == before {
			return
		}
	}
}

func (d *decision) handlePhase() {
	switch d.lifecycle.Phase {
	case v1beta1.PhaseNew:
		d.handleNew()
	case v1beta1.PhaseLaunching:
		d.handleLaunching()
	case v1beta1.PhaseDeployed:
		d.handleDeployed()
	case v1beta1.PhaseStopping:
		d.handleStopping()
	case v1beta1.PhaseClearing:
		d.handleClearing()
	case v1beta1.PhaseStopped:
		d.handleStopped()
	}
}

func (d *decision) isSpecValid() bool      { return d.Desired.Invalid == "" }
func (d *decision) isSessionJob() bool     { return d.Effective().SessionCluster != "" }
func (d *decision) isSessionCluster() bool { return d.Effective().Job == nil }
func (d *decision) isStateful() bool       { return d.Effective().IsStateful() }
func (d *decision) isStopPending() bool    { return d.pendingStop != "" }
func (d *decision) hasAttempts() bool      { return len(d.Status.Attempts) > 0 }

// hasEnded reports whether the job has ended, so that only an edit or a restart option starts it again.
func (d *decision) hasEnded() bool { return d.lifecycle.FinishTime != nil }

// isBetweenAttempts reports whether the newest attempt is over, and the next has not begun.
func (d *decision) isBetweenAttempts() bool {
	return d.lifecycle.Phase == v1beta1.PhaseClearing || d.lifecycle.Phase == v1beta1.PhaseStopped
}

// attempt returns the newest attempt, or an empty one.
func (d *decision) attempt() *commonv1.Attempt {
	if !d.hasAttempts() {
		return &commonv1.Attempt{}
	}
	return &d.Status.Attempts[len(d.Status.Attempts)-1]
}

func (d *decision) setReason(reason, message string) {
	d.lifecycle.Reason = reason
	d.lifecycle.Message = messages.Shorten(message, maxMessageLength)
}

func (d *decision) enterPhase(phase v1beta1.Phase, reason, message string) {
	d.lifecycle.Phase = phase
	d.setReason(reason, message)
}

// stall reports a problem that only a user can solve, with one warning for as long as the reason stays the same.
func (d *decision) stall(reason, eventReason, message string) {
	d.isStalled = true
	if d.lifecycle.Reason != reason {
		d.addWarning(eventReason, message)
	}
	d.setReason(reason, message)
}

// isDue reports whether a time has come. If not, the resource is requeued for that time.
func (d *decision) isDue(deadline time.Time) bool {
	remaining := deadline.Sub(d.Now)
	if remaining > 0 && (d.nextDeadline == 0 || remaining < d.nextDeadline) {
		d.nextDeadline = remaining
	}
	return remaining <= 0
}

// hasElapsed is isDue for a duration since a time in the status. It returns false if that time is not set.
func (d *decision) hasElapsed(since *metav1.Time, duration time.Duration) bool {
	return since != nil && d.isDue(since.Add(min(duration, timers.MaxDuration)))
}

// requeueSoon has the resource requeued after the interval for work in progress.
func (d *decision) requeueSoon() {
	d.isDue(d.Now.Add(d.Effective().Options.Install.ProgressCheckInterval))
}

// quickPollInterval returns when to look again at something that no watch reports, and that a user waits for. The
// interval is short at first, and grows with the wait.
func (d *decision) quickPollInterval(since *metav1.Time) time.Duration {
	const shortest, shareOfWait = 100 * time.Millisecond, 8
	return max(d.Now.Sub(since.Time)/shareOfWait, shortest)
}

// setOnce sets a time in the status to now, unless that time is set.
func (d *decision) setOnce(field **metav1.Time) {
	if *field == nil {
		*field = timers.Timestamp(d.Now)
	}
}

func (d *decision) isBackingOff() bool {
	return d.lifecycle.NextTryTime != nil && !d.isDue(d.lifecycle.NextTryTime.Time)
}

// backOff counts a failed try, and delays the next try exponentially.
func (d *decision) backOff() {
	d.lifecycle.ConsecutiveFailures++
	delay := min(time.Second<<min(d.lifecycle.ConsecutiveFailures, 16), maxBackoff)
	d.lifecycle.NextTryTime = timers.Timestamp(d.Now.Add(delay))
}

// requeueAfter returns when to decide again. Flink sends no events, so a resource with a JobManager is polled.
func (d *decision) requeueAfter() time.Duration {
	phase := d.lifecycle.Phase
	hasNothingToPoll := phase == v1beta1.PhaseStopped && !d.isSessionJob() && !d.isStalled && !d.IsDeleted() &&
		d.live.ifObserved().ZooKeeperError == ""
	if phase == v1beta1.PhaseNew || hasNothingToPoll {
		return d.nextDeadline
	}

	config := d.Effective().Options.Install
	interval := config.ProgressCheckInterval
	isSteady := phase == v1beta1.PhaseDeployed && (d.isRunning() || d.hasEnded()) && !d.isStopPending()
	switch {
	case isSteady, phase == v1beta1.PhaseStopped, d.isStalled, d.lifecycle.Reason == reasons.UpgradeBlocked:
		interval = config.ReconcileInterval
	case phase == v1beta1.PhaseStopping:
		interval = min(interval, d.quickPollInterval(&d.lifecycle.Stop.Time))
	}
	if d.nextDeadline == 0 {
		return interval
	}
	return min(interval, d.nextDeadline)
}
