package bluegreen

import (
	"cmp"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// runningTimeout is how long an edit waits for a job that is not running, and so cannot take a savepoint.
const runningTimeout = time.Minute

// handleActive follows the edits of the template while one color serves.
func (d *decision) handleActive() {
	state, child := d.state, d.activeChild()
	if !child.isPresent() {
		d.loseActiveChild()
		return
	}
	// The child of an aborted switch stays for inspection. Its state is not wanted, and a savepoint might never come.
	if other := d.otherChild(); other.isPresent() && !other.plan.IsSuspended() {
		d.setJobFields(other, map[string]string{"state": v1beta1.JobSuspended, "upgradeMode": v1beta1.UpgradeStateless})
	}

	condition := child.summaryCondition()
	d.setReason(condition.Reason, child.Name+": "+condition.Message)
	if d.WriteFailure.Reason != "" {
		d.stall(d.WriteFailure.Reason, d.WriteFailure.Message)
	}
	if state.TargetFingerprint != d.target() || child.matches(d.plan) {
		state.AbortMessage = ""
	}
	d.followTemplate(child)
}

func (d *decision) loseActiveChild() {
	var known v1beta1.RestorePoint
	if record := d.StateRecords[d.state.ActiveColor]; record != nil {
		known = record.State
	}
	d.markStateUnknown(known, "its deployment "+d.activeName()+" has been deleted")
	d.state.Phase = v1beta1.SwitchIdle
	d.state.ActiveColor = ""
	d.state.WaitingSince = nil
	d.state.AbortMessage = ""
	d.state.StartNumber = max(d.state.StartNumber, 1)
}

// followTemplate chooses between a switch and an edit of the active child in place.
func (d *decision) followTemplate(child *Child) {
	template := d.plan.Template
	editInPlace := func() { d.updateChild(child, child.job().InitialSavepointPath) }
	waitingSince := cmp.Or(d.state.WaitingSince, timers.Timestamp(d.Now))
	d.state.WaitingSince = nil

	switch {
	case child.matches(d.plan):
		editInPlace()
	// After an aborted switch, the active color keeps its spec and follows only a suspension.
	case d.state.AbortMessage != "":
		if child.plan.IsSuspended() != template.IsSuspended() {
			d.setJobFields(child, map[string]string{"state": template.Job.State})
		}
	case template.IsSuspended(), child.plan.IsSuspended():
		editInPlace()
	case child.needsRedeploy(d.plan) && d.namesInitialState():
		d.beginSwitch(fromTemplatePath)
	case child.needsRedeploy(d.plan):
		d.state.TargetFingerprint = d.target()
		d.abortSwitch("savepointRedeployNonce has no savepoint to redeploy from; " +
			"set the template's job.initialSavepointPath and another nonce")
	case !template.IsStateful():
		d.beginSwitch(restorepoint.FromPath(""))
	case template.SavepointDir == "":
		editInPlace()
	case child.isRunning():
		d.beginSwitch(fromNewSavepoint)
	// A FlinkDeployment knows how to keep the state of a job that does not run.
	case child.hasFailed(), child.isReady(), child.isStatusCurrent() && d.hasElapsed(waitingSince, runningTimeout):
		editInPlace()
	default:
		d.state.WaitingSince = waitingSince
		d.setReason(reasons.SwitchPending, "waiting for "+child.Name+
			" to run, since only then can it take a savepoint; after a minute it is upgraded in place")
	}
}
