package bluegreen

import (
	"fmt"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/flink/staterecord"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// fromTemplatePath stands for the template's own initialSavepointPath, whatever that is or becomes.
var fromTemplatePath = v1beta1.RestorePoint{From: v1beta1.FromPath, Initial: true}

// handleNew initializes status.lifecycle for a resource that is new, comes from the previous operator, or has lost its
// status.
func (d *decision) handleNew() {
	// This is a color only if the previous operator was in mid-switch.
	incoming := v1beta1.Color(strings.ToLower(strings.TrimPrefix(d.Status.BlueGreenState, statePrefixTransitioning)))
	for _, child := range []*Child{d.Children[v1beta1.Blue], d.Children[v1beta1.Green]} {
		if child.isPresent() && child.color != incoming && (!d.hasActiveColor() || d.isPreferred(child, d.activeChild())) {
			d.state.ActiveColor = child.color
		}
	}

	switch child := d.Children[incoming]; {
	case child.isPresent() && d.state.ActiveColor.Other() == incoming:
		d.state.TargetFingerprint = d.target()
		d.state.Restore = restorepoint.FromPath(child.job().InitialSavepointPath)
		d.enterPhase(v1beta1.SwitchStarting)
	// The old color is gone already.
	case child.isPresent():
		d.state.ActiveColor = incoming
		d.endSwitch()
	case d.hasActiveColor():
		d.endSwitch()
	default:
		d.state.Phase = v1beta1.SwitchIdle
		d.checkEarlierState()
	}
}

// isPreferred reports whether a child, and not the other child, should be active. It prefers the child that the status
// names, then a child that is not suspended, and then the older child.
func (d *decision) isPreferred(child, other *Child) bool {
	if _, namedColor, isNamed := strings.Cut(d.Status.BlueGreenState, "_"); isNamed {
		return strings.EqualFold(namedColor, string(child.color))
	}
	if child.plan.IsSuspended() != other.plan.IsSuspended() {
		return other.plan.IsSuspended()
	}
	return child.CreationTimestamp.Before(&other.CreationTimestamp)
}

// checkEarlierState applies the same rule as for a FlinkDeployment that is created after a deletion.
func (d *decision) checkEarlierState() {
	record := d.lastStateRecord()
	earlier := v1beta1.RestorePoint{From: v1beta1.FromUnknown}
	var reasonToAsk string
	if record != nil {
		earlier = record.State
		reasonToAsk = record.ReasonToAsk(d.plan.Template, flinkkinds.IsGitOpsManaged(&d.Object.ObjectMeta))
	}
	if strings.HasPrefix(d.Status.BlueGreenState, statePrefixActive) {
		reasonToAsk = "the FlinkDeployment that its status names is gone"
	}

	switch {
	case reasonToAsk != "":
		d.markStateUnknown(earlier, reasonToAsk)
	case record != nil && earlier.From != v1beta1.FromEmpty:
		d.events = append(d.events, restorepoint.EarlierStateEvent(earlier, "--from PATH", d.Object.Namespace, d.Object.Name))
	}
}

// lastStateRecord returns the record of the color that served last, or nil. That color was deleted last, or is not yet
// known to be gone.
func (d *decision) lastStateRecord() *staterecord.Record {
	blue, green := d.StateRecords[v1beta1.Blue], d.StateRecords[v1beta1.Green]
	switch {
	case blue == nil:
		return green
	case green == nil, blue.Deleted.IsZero():
		return blue
	case green.Deleted.IsZero(), green.Deleted.After(blue.Deleted):
		return green
	}
	return blue
}

// markStateUnknown keeps the job from starting until a new savepointRedeployNonce chooses its state.
func (d *decision) markStateUnknown(known v1beta1.RestorePoint, why string) {
	d.state.Restore = restorepoint.Unknown(known, why)
	d.state.RedeployNonce = d.plan.Template.Job.SavepointRedeployNonce
}

// handleIdle begins a start while no color is active.
func (d *decision) handleIdle() {
	template := d.plan.Template
	hasChosenState := flinkplan.IsNewNonce(template.Job.SavepointRedeployNonce, d.state.RedeployNonce) &&
		d.namesInitialState()
	isStateUnknown := d.state.Restore.From == v1beta1.FromUnknown && !hasChosenState

	switch {
	case template.IsSuspended():
		d.setReason(reasons.Suspended, "the job is suspended")
	case isStateUnknown && template.IsStateful():
		d.stall(reasons.StateUnknown, fmt.Sprintf(
			"the job is not started, because %s. %s Run %s with --latest, --from PATH or --empty, "+
				"or set the template's job.initialSavepointPath and a new job.savepointRedeployNonce.",
			d.state.Restore.UnknownReason, restorepoint.Describe(d.state.Restore),
			messages.Command("restore", d.Object.Namespace, d.Object.Name)))
	case isStateUnknown && d.state.StartNumber > 0:
		d.beginSwitch(restorepoint.FromPath(""))
	default:
		d.beginSwitch(fromTemplatePath)
	}
}

// namesInitialState reports whether the template says what a redeploy starts from: a path, or explicitly no state.
func (d *decision) namesInitialState() bool {
	return d.plan.Template.Job.InitialSavepointPath != "" || d.plan.Template.StartsEmpty
}
