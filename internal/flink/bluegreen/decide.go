// Package bluegreen decides how a FlinkBlueGreenDeployment switches from one color to the other. It does no I/O, and
// its actions concern only FlinkDeployments, FlinkStateSnapshots and an Ingress: nothing here talks to Flink.
//
// A switch moves through these phases. The first start begins in Idle, and has no old color to retire.
//
//	Active -> Preparing -> Starting -> Retiring -> Active
package bluegreen

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/staterecord"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	maxMessageLength = 2048
	// maxPhaseChanges limits how many phases one decision moves through.
	maxPhaseChanges = 12
)

// Input is all that a decision depends on.
type Input struct {
	Object *kinds.Object
	// Desired is the resource's spec. If that spec is invalid, LastReconciled is the last valid one, or nil.
	Desired, LastReconciled *flinkplan.BlueGreenPlan
	Status                  v1beta1.BlueGreenStatus
	// Children holds the FlinkDeployments that the resource owns.
	Children map[v1beta1.Color]*Child
	// StateRecords holds the state record of each color whose FlinkDeployment is gone or being deleted.
	StateRecords map[v1beta1.Color]*staterecord.Record
	// Snapshot is the status of the FlinkStateSnapshot that status.savepointTriggerId names, or nil.
	Snapshot *v1beta1.FlinkStateSnapshotStatus
	// WriteFailure says why the API server has refused the last actions, or is zero.
	WriteFailure diagnose.Problem
	Now          time.Time
}

// Outcome is the result of a decision. The events and the actions follow once the status is stored.
type Outcome struct {
	Status  v1beta1.BlueGreenStatus
	Events  []kinds.Event
	Actions Actions
	// RequeueAfter is when to decide again, or zero if there is no need.
	RequeueAfter time.Duration
}

// decision is one decision in progress. Its Input.Status is a copy, which the decision turns into the next status.
type decision struct {
	Input
	// state points into Input.Status.
	state *v1beta1.BlueGreenLifecycle
	// plan is the spec to follow: the desired spec, or after an invalid edit the spec before that edit.
	plan *flinkplan.BlueGreenPlan

	actions      Actions
	events       []kinds.Event
	isStalled    bool
	requeueAfter time.Duration
}

// Decide returns the next status and the actions. It moves through as many phases as need no action in between.
func Decide(in Input) Outcome {
	in.Status = *in.Status.DeepCopy()
	if in.Status.Lifecycle == nil {
		in.Status.Lifecycle = &v1beta1.BlueGreenLifecycle{}
	}
	d := &decision{Input: in, state: in.Status.Lifecycle, plan: in.Desired}
	if in.Desired.Invalid != "" {
		d.plan = in.LastReconciled
	}

	if d.plan == nil || d.plan.Invalid != "" {
		d.stall(reasons.InvalidSpec, in.Desired.Invalid)
	} else {
		d.advance()
	}
	d.deriveStatus()
	return Outcome{Status: d.Status, Events: d.events, Actions: d.actions, RequeueAfter: d.requeueAfter}
}

// advance runs the handler of each phase until the phase stays the same. Only the last handler's actions count.
func (d *decision) advance() {
	handlers := map[v1beta1.SwitchPhase]func(){
		"":                      d.handleNew,
		v1beta1.SwitchIdle:      d.handleIdle,
		v1beta1.SwitchPreparing: d.handlePreparing,
		v1beta1.SwitchStarting:  d.handleStarting,
		v1beta1.SwitchRetiring:  d.handleRetiring,
		v1beta1.SwitchActive:    d.handleActive,
	}
	for range maxPhaseChanges {
		d.actions = Actions{}
		d.isStalled = false
		d.requeueAfter = 0

		before := d.state.Phase
		handle, isKnown := handlers[before]
		if !isKnown {
			return
		}
		handle()
		if d.state.Phase == before {
			break
		}
	}
	d.actions.Ingress = d.ingress()
	d.actions.KeepIngress = !d.hasActiveColor()
}

func (d *decision) hasActiveColor() bool { return d.state.ActiveColor != "" }

// activeChild returns the FlinkDeployment that serves, or nil. otherChild returns that of the other color, or nil.
func (d *decision) activeChild() *Child { return d.Children[d.state.ActiveColor] }
func (d *decision) otherChild() *Child  { return d.Children[d.state.ActiveColor.Other()] }

func (d *decision) activeName() string { return d.state.ActiveColor.DeploymentName(d.Object.Name) }
func (d *decision) otherName() string {
	return d.state.ActiveColor.Other().DeploymentName(d.Object.Name)
}

func (d *decision) setReason(reason, message string) {
	d.state.Reason = reason
	d.state.Message = messages.Shorten(message, maxMessageLength)
}

// stall reports a problem that only a user can solve, with one warning for as long as the reason stays the same.
func (d *decision) stall(reason, message string) {
	d.isStalled = true
	if d.state.Reason != reason {
		d.events = append(d.events, kinds.Event{Warning: true, Reason: reason, Message: message})
	}
	d.setReason(reason, message)
}

// enterPhase begins a phase of a switch, and that phase's timer.
func (d *decision) enterPhase(phase v1beta1.SwitchPhase) {
	d.state.Phase = phase
	d.state.WaitingSince = timers.Timestamp(d.Now)
	d.state.ReadyTime = nil
}

// endSwitch enters the phase Active, in which no timer runs.
func (d *decision) endSwitch() {
	d.state.Phase = v1beta1.SwitchActive
	d.state.WaitingSince = nil
	d.state.ReadyTime = nil
}

// hasElapsed reports whether a duration has passed since a time. If not, the resource is requeued for its end.
func (d *decision) hasElapsed(since *metav1.Time, duration time.Duration) bool {
	remaining := since.Add(min(duration, timers.MaxDuration)).Sub(d.Now)
	if remaining > 0 {
		d.requeueWithin(remaining)
	}
	return remaining <= 0
}

func (d *decision) requeueWithin(delay time.Duration) {
	if d.requeueAfter == 0 || delay < d.requeueAfter {
		d.requeueAfter = delay
	}
}
