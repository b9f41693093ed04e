package lifecycle

import (
	"cmp"
	"fmt"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/scaling"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// maxListedAttempts is how many attempts a status lists.
const maxListedAttempts = 10

// handleStopped begins the next attempt, unless the job is to stay stopped or its state is unknown.
func (d *decision) handleStopped() {
	// A status of format version 1 has no directory to search.
	point := d.lifecycle.Restore
	if point.From == v1beta1.FromUnknown && point.CheckpointDirectory == "" && !point.PathIsNewest && d.hasAttempts() {
		d.markStateUnknown(point.UnknownReason)
	}

	// While the state is unknown, whatever still runs may hold the only copy of that state.
	keepsRemains := d.lifecycle.Restore.From == v1beta1.FromUnknown && (d.isStateful() || d.lifecycle.Suspended) &&
		!d.IsDeleted()
	if !keepsRemains && d.remainsOfAttempt() != "" && !d.hasCleanupTimedOut() {
		d.lifecycle.Phase = v1beta1.PhaseClearing
		return
	}
	if d.IsDeleted() {
		d.setReason(string(v1beta1.CauseDeletion), messageBeingDeleted)
		return
	}

	if d.needsUpgrade() || d.lifecycle.Suspended && d.isSpecValid() {
		d.acceptSpec()
		d.lifecycle.Cause = v1beta1.CauseUpgrade
		if d.lifecycle.Suspended {
			d.lifecycle.Cause = v1beta1.CauseSuspend
		}
	}
	switch {
	case d.lifecycle.Suspended:
		d.setReason(reasons.Suspended, "the job is suspended")
	case d.hasEnded():
		d.setReason(d.attempt().Reason, d.attempt().Message)
	default:
		d.startIfPossible()
	}
}

func (d *decision) startIfPossible() {
	point := d.nextRestorePoint()
	if point.From == v1beta1.FromUnknown {
		d.stall(reasons.StateUnknown, eventRestoreFailed,
			"the job is not started, because "+point.UnknownReason+". "+d.restoreAdvice(point))
		return
	}
	if d.isBackingOff() {
		d.setReason(reasons.BackingOff, d.attempt().Message)
		return
	}

	// The new restore point may make more of the HA data obsolete.
	d.lifecycle.Restore = point
	if d.remainsOfAttempt() != "" {
		d.lifecycle.Phase = v1beta1.PhaseClearing
		return
	}
	d.beginAttempt()
}

// beginAttempt adds an attempt to the status, and enters the phase Launching.
func (d *decision) beginAttempt() {
	state := d.lifecycle
	switch state.Cause {
	case v1beta1.CauseRollback:
		state.RolledBack = true
		state.ActiveSince = nil
		state.WaitingSince = nil
	case v1beta1.CauseUpgrade, v1beta1.CauseSuspend, v1beta1.CauseRedeploy:
		state.WaitingSince = nil
		if d.isSpecValid() {
			d.acceptSpec()
		}
	default:
	}

	// The HA data is under the cluster ID of the attempt before, so that ID is read before the attempt is added.
	_, previousClusterID := d.ZooKeeperLocation()
	state.HAClusterID = ""
	if state.Restore.From == v1beta1.FromHA {
		state.HAClusterID = previousClusterID
	}
	state.TakenOver = false
	if d.Status.Autoscaler != nil {
		d.Status.Autoscaler.AwaitsRestart = false
		scaling.DropOutdatedMemory(d.Status.Autoscaler, d.Effective())
		d.applyAutoscalerSpec()
	}

	next := commonv1.Attempt{Number: d.attempt().Number + 1, StartTime: *timers.Timestamp(d.Now)}
	d.Status.Attempts = append(d.Status.Attempts, next)
	d.Status.Attempts = d.Status.Attempts[max(len(d.Status.Attempts)-maxListedAttempts, 0):]
	d.Status.ReconciliationStatus.ReconciliationTimestamp = d.Now.UnixMilli()
	d.setOnce(&state.ActiveSince)
	state.StoppingSessionJobs = false
	state.LastException = nil
	state.NextTryTime = nil
	state.Seen = v1beta1.AttemptObservations{}

	plan := d.Deployed()
	if !d.isSessionJob() {
		state.HighAvailability = d.highAvailabilityOf(plan)
		state.DefaultHADenied = d.live.require().DefaultHADenials[plan.Fingerprint]
		// The observed cluster belongs to the attempt before.
		d.Cluster.Exists = false
	}
	message := "starting the session cluster"
	if plan.Job != nil {
		d.resetJobStatus(plan)
		message = "starting the job " + describeStart(state.Restore)
	}
	d.enterPhase(v1beta1.PhaseLaunching, reasons.Launching, message)
	d.addEvent(eventSubmit, message)
}

// resetJobStatus gives the new attempt its job. A restore from HA data keeps the ID that the data is filed under.
func (d *decision) resetJobStatus(plan *flinkplan.Plan) {
	if d.lifecycle.Restore.From != v1beta1.FromHA {
		d.job.JobID = cmp.Or(plan.FixedJobID(), d.attemptID(d.attempt()))
		d.lifecycle.Checkpoint = nil
	}
	d.job.StartTime = ""
	d.setJobState(v1beta1.FlinkReconciling)
}

func describeStart(point v1beta1.RestorePoint) string {
	switch point.From {
	case v1beta1.FromEmpty:
		return "with no state"
	case v1beta1.FromPath:
		return "from " + point.Path
	case v1beta1.FromHA:
		return fmt.Sprintf("from the checkpoint %d of its HA data", point.CheckpointID)
	default:
		return ""
	}
}
