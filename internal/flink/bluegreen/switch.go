package bluegreen

import (
	"cmp"
	"fmt"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// The reasons of events.
const (
	eventSwitching = "Switching"
	eventSwitched  = "Switched"
)

// fromNewSavepoint stands for a savepoint that the active color has yet to take.
var fromNewSavepoint = v1beta1.RestorePoint{}

// target returns a fingerprint of all in the template that calls for a start.
// The names of the fields are part of that fingerprint.
func (d *decision) target() string {
	nonces := d.plan.Template.Nonces()
	return fingerprint.OfValue(struct {
		Template          string
		Restart, Redeploy *int64
	}{d.plan.Template.Fingerprint, nonces.Restart, nonces.Redeploy})
}

// beginSwitch begins a start of the other color from a restore point.
func (d *decision) beginSwitch(restore v1beta1.RestorePoint) {
	d.state.StartNumber++
	d.state.TargetFingerprint = d.target()
	d.state.Restore = restore
	d.state.AbortMessage = ""
	d.state.RedeployNonce = nil
	d.enterPhase(v1beta1.SwitchPreparing)
	// The observed snapshot belongs to an earlier start.
	d.Snapshot = nil
	if d.hasActiveColor() {
		message := fmt.Sprintf("switching from %s to %s", d.activeName(), d.otherName())
		d.events = append(d.events, kinds.Event{Reason: eventSwitching, Message: message})
	}
}

// isEditReverted reports whether the active child matches the template again, so that the switch is no longer wanted.
func (d *decision) isEditReverted() bool {
	return d.activeChild().isPresent() && d.activeChild().matches(d.plan)
}

// shouldStopPreparing reports whether the switch is no longer wanted, has nothing to switch from, or has to begin again
// because an edit has changed what it starts from.
func (d *decision) shouldStopPreparing() bool {
	active := d.activeChild()
	if !active.isPresent() || d.isEditReverted() || d.plan.Template.IsSuspended() {
		return true
	}
	return d.state.TargetFingerprint != d.target() && active.needsRedeploy(d.plan) != d.state.Restore.Initial
}

// handlePreparing removes the remains of the other color, and only then takes the savepoint, so that the savepoint is
// as recent as possible.
func (d *decision) handlePreparing() {
	if d.hasActiveColor() && d.shouldStopPreparing() {
		d.endSwitch()
		return
	}

	savepoint := cmp.Or(d.Snapshot, &v1beta1.FlinkStateSnapshotStatus{})
	switch {
	case d.otherChild() != nil:
		d.actions.DeleteChild = d.otherChild().Object
		d.waitForOldChild()
	// With the old state record in place, the new FlinkDeployment would report StateUnknown.
	case d.StateRecords[d.state.ActiveColor.Other()] != nil:
		d.actions.DeleteStateRecordOf = d.otherName()
		d.waitForOldChild()
	case d.state.Restore.From != fromNewSavepoint.From:
		d.enterPhase(v1beta1.SwitchStarting)
	case savepoint.State == v1beta1.SnapshotCompleted && savepoint.Path != "":
		d.state.Restore = restorepoint.FromPath(savepoint.Path)
		d.enterPhase(v1beta1.SwitchStarting)
	case savepoint.State == v1beta1.SnapshotFailed, savepoint.State == v1beta1.SnapshotAbandoned:
		d.abortSwitch("no savepoint could be taken: " + savepoint.Error)
	default:
		if d.Snapshot == nil {
			d.actions.CreateSnapshot = d.newSavepoint()
		}
		d.waitFor(reasons.Savepointing, "a savepoint of "+d.activeName())
	}
}

func (d *decision) waitForOldChild() {
	d.waitFor(reasons.Clearing, "the old "+d.otherName()+" to be deleted")
}

// waitFor reports a wait, and aborts the switch once the phase has outlasted the grace period.
// A first start has no color to return to, so it only stalls.
func (d *decision) waitFor(reason, what string) {
	if d.WriteFailure.Reason != "" {
		reason = d.WriteFailure.Reason
		what += ": " + d.WriteFailure.Message
	}
	d.requeueWithin(d.plan.ReconcileInterval)
	if !d.hasElapsed(d.state.WaitingSince, d.plan.AbortGracePeriod) {
		d.setReason(reason, "waiting for "+what)
		return
	}

	message := fmt.Sprintf("after %s it was still waiting for %s", d.plan.AbortGracePeriod, what)
	if d.hasActiveColor() {
		d.abortSwitch(message)
	} else {
		d.stall(reasons.StartDeadlineExceeded, message)
	}
}

// abortSwitch leaves the active color serving. The same target is not tried again.
func (d *decision) abortSwitch(why string) {
	message := fmt.Sprintf("the switch to %s was aborted, and %s remains active: %s", d.otherName(), d.activeName(),
		why)
	d.state.AbortMessage = messages.Shorten(message, maxMessageLength/2)
	d.events = append(d.events, kinds.Event{Warning: true, Reason: reasons.SwitchAborted, Message: d.state.AbortMessage})
	d.endSwitch()
}

// handleStarting creates the FlinkDeployment of the other color, and waits for its job to run.
func (d *decision) handleStarting() {
	if d.isEditReverted() {
		d.endSwitch()
		return
	}
	// An edit goes to the color that is starting, and restarts the grace period.
	if d.state.TargetFingerprint != d.target() {
		d.state.TargetFingerprint = d.target()
		d.enterPhase(v1beta1.SwitchStarting)
	}

	name, child := d.otherName(), d.otherChild()
	if child == nil {
		d.actions.CreateChild = d.newChild()
		d.waitFor(reasons.Starting, name+" to be created")
		return
	}
	if !child.isPresent() || !child.belongsToStart(d.state.StartNumber) {
		d.actions.DeleteChild = child.Object
		d.waitForOldChild()
		return
	}
	if child.needsRedeploy(d.plan) {
		d.state.Restore = fromTemplatePath
	}

	condition := child.summaryCondition()
	switch isEdited := d.updateChild(child, d.state.Restore.Path); {
	case isEdited:
		d.state.ReadyTime = nil
		d.waitFor(reasons.Starting, name+" to take its new spec")
	case !d.hasActiveColor() && child.plan.IsSuspended():
		d.state.ActiveColor = child.color
		d.endSwitch()
	case child.hasFailed() && d.hasActiveColor():
		d.abortSwitch(condition.Message)
	case child.hasFailed():
		d.stall(condition.Reason, name+": "+condition.Message)
	case !child.isReady():
		d.state.ReadyTime = nil
		d.waitFor(reasons.Starting, name+" to run: "+condition.Message)
	default:
		d.promoteAfterDelay(child)
	}
}

// promoteAfterDelay lets both colors run for the deletion delay, and then makes the new child active.
// A child that fails within the delay aborts the switch, like a child that never ran.
func (d *decision) promoteAfterDelay(child *Child) {
	if d.state.ReadyTime == nil {
		d.state.ReadyTime = timers.Timestamp(d.Now)
	}
	if d.hasActiveColor() && !d.hasElapsed(d.state.ReadyTime, d.plan.DeletionDelay) {
		d.setReason(reasons.Overlapping,
			fmt.Sprintf("%s runs; once it has run for %s, %s is deleted", child.Name, d.plan.DeletionDelay, d.activeName()))
		return
	}
	d.state.ActiveColor = child.color
	d.enterPhase(v1beta1.SwitchRetiring)
	d.events = append(d.events, kinds.Event{Reason: eventSwitched, Message: child.Name + " serves"})
}

// handleRetiring deletes the old color. A deletion that hangs holds up only the next switch.
func (d *decision) handleRetiring() {
	old := d.otherChild()
	if old == nil || !old.isPresent() && d.hasElapsed(d.state.WaitingSince, d.plan.AbortGracePeriod) {
		d.endSwitch()
		return
	}
	d.actions.DeleteChild = old.Object
	d.setReason(reasons.Retiring, d.activeName()+" serves; waiting for "+old.Name+" to be deleted")
}
