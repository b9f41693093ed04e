package bluegreen

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
)

// The reasons that only this kind gives. Scripts match them, so they never change.
const (
	ReasonPending       = "Pending"
	ReasonClearing      = "Clearing"
	ReasonSavepointing  = "Savepointing"
	ReasonStarting      = "Starting"
	ReasonOverlapping   = "Overlapping"
	ReasonRetiring      = "Retiring"
	ReasonSwitchPending = "SwitchPending"
	ReasonAborted       = "SwitchAborted"
	ReasonStateUnknown  = "StateUnknown"
)

// Outcome is a decision. Its events and its actions follow once the status is stored.
type Outcome struct {
	Status  v1beta1.BlueGreenStatus
	Events  []dialect.Event
	Actions Actions
	// Wake is when to decide again, or zero for no need.
	Wake time.Duration
}

type step struct {
	Input
	*v1beta1.Switchover
	// pair is the spec to go by. After an invalid edit that is the one before it.
	pair    *flink.Pair
	actions Actions
	events  []dialect.Event
	stalled bool
	wake    time.Duration
}

// Decide moves through as many phases as need nothing done in between.
func Decide(in Input) Outcome {
	in.Status = *in.Status.DeepCopy()
	s := &step{Input: in, Switchover: cmp.Or(in.Status.Lifecycle, &v1beta1.Switchover{}), pair: in.Written}
	if s.Status.Lifecycle = s.Switchover; in.Written.Invalid != "" {
		s.pair = in.Recorded
	}
	if s.pair == nil || s.pair.Invalid != "" {
		s.stall(lifecycle.ReasonInvalidSpec, in.Written.Invalid)
	} else {
		s.run()
	}
	s.report()
	return Outcome{Status: s.Status, Events: s.events, Actions: s.actions, Wake: s.wake}
}

func (s *step) run() {
	phases := map[v1beta1.SwitchPhase]func(){
		"": s.begin, v1beta1.SwitchIdle: s.idle, v1beta1.SwitchPreparing: s.preparing, v1beta1.SwitchStarting: s.starting,
		v1beta1.SwitchRetiring: s.retiring, v1beta1.SwitchActive: s.active,
	}
	for range 2 * len(phases) {
		before, advance := s.Phase, phases[s.Phase]
		if s.actions, s.stalled, s.wake = (Actions{}), false, 0; advance == nil {
			return
		}
		if advance(); s.Phase == before {
			break
		}
	}
	s.actions.Ingress, s.actions.KeepsIngress = s.ingress(), s.Active == ""
}

// begin takes up a resource without Stoker's record: a new one, another operator's, or one that has lost its status.
func (s *step) begin() {
	told, _ := strings.CutPrefix(s.Status.BlueGreenState, "TRANSITIONING_TO_")
	incoming := v1beta1.Colour(strings.ToLower(told))
	for _, child := range []*Child{s.Children[v1beta1.Blue], s.Children[v1beta1.Green]} {
		if child.isLive() && child.Colour != incoming && (s.Active == "" || s.outranks(child, s.Children[s.Active])) {
			s.Active = child.Colour
		}
	}
	switch child := s.Children[incoming]; {
	case child.isLive() && s.Active.Other() == incoming:
		s.Target, s.Restore = targetOf(s.pair), pathTo(child.job().InitialSavepointPath)
		s.enter(v1beta1.SwitchStarting)
	// The other colour has gone already.
	case child.isLive():
		s.Active = incoming
		fallthrough
	case s.Active != "":
		s.settle()
	default:
		s.Phase = v1beta1.SwitchIdle
		if path := cmp.Or(s.Traces[v1beta1.Blue], s.Traces[v1beta1.Green]); len(s.Traces) > 0 || strings.HasPrefix(s.Status.BlueGreenState, "ACTIVE_") {
			s.doubt(path, "this resource has no deployment, and yet there is the record of an earlier one")
		}
	}
}

// outranks prefers the child that the status names, then one that is not suspended, and then the older.
func (s *step) outranks(child, other *Child) bool {
	if _, named, isNamed := strings.Cut(s.Status.BlueGreenState, "_"); isNamed {
		return strings.EqualFold(named, string(child.Colour))
	}
	if child.Plan.IsSuspended() != other.Plan.IsSuspended() {
		return other.Plan.IsSuspended()
	}
	return child.CreationTimestamp.Before(&other.CreationTimestamp)
}

func pathTo(path string) v1beta1.RestorePoint {
	if path == "" {
		return v1beta1.RestorePoint{From: v1beta1.FromEmpty}
	}
	return v1beta1.RestorePoint{From: v1beta1.FromPath, Path: path}
}

// initially stands for the template's own initialSavepointPath, whatever that is or becomes.
var initially = v1beta1.RestorePoint{From: v1beta1.FromPath, Initial: true}

func (s *step) doubt(path, why string) {
	s.Restore, s.RedeployNonce = v1beta1.RestorePoint{From: v1beta1.FromUnknown, Path: path, Doubt: why}, s.pair.Template.Job.SavepointRedeployNonce
}

func (s *step) idle() {
	job := s.pair.Template.Job
	isTold := flink.IsNew(job.SavepointRedeployNonce, s.RedeployNonce) && job.InitialSavepointPath != ""
	switch isInDoubt := s.Restore.From == v1beta1.FromUnknown; {
	case s.pair.Template.IsSuspended():
		s.say(lifecycle.ReasonSuspended, "the job is suspended")
	case isInDoubt && s.pair.Template.IsStateful() && !isTold:
		s.stall(ReasonStateUnknown, fmt.Sprintf("the job is not started, since %s. Its newest known path is %s. To start from a path, set the template's "+
			"job.initialSavepointPath and a new job.savepointRedeployNonce; to start empty, set its upgradeMode to stateless.",
			s.Restore.Doubt, cmp.Or(s.Restore.Path, "none")))
	case isInDoubt && !isTold && s.Number > 0:
		s.prepare(pathTo(""))
	default:
		s.prepare(initially)
	}
}

func (s *step) say(reason, message string) {
	const longest = 2048
	s.Reason, s.Message = reason, lifecycle.Shorten(message, longest)
}

// stall says what only a person can mend, and announces it once.
func (s *step) stall(reason, message string) {
	if s.stalled = true; s.Reason != reason {
		s.events = append(s.events, dialect.Event{Warning: true, Reason: reason, Message: message})
	}
	s.say(reason, message)
}

func (s *step) tell(reason, message string) {
	s.events = append(s.events, dialect.Event{Reason: reason, Message: message})
}

// stamp drops what the API server would, so that a status equals itself after it has been stored.
func (s *step) stamp() *metav1.Time { return new(metav1.NewTime(s.Now.Truncate(time.Second))) }

func (s *step) enter(phase v1beta1.SwitchPhase) {
	s.Phase, s.Since, s.ReadyTime = phase, s.stamp(), nil
}

func (s *step) settle() { s.Phase, s.Since, s.ReadyTime = v1beta1.SwitchActive, nil, nil }

// isPast reports whether a wait is over, and otherwise has the resource looked at when it is.
func (s *step) isPast(since *metav1.Time, limit time.Duration) bool {
	left := since.Add(min(limit, lifecycle.Longest)).Sub(s.Now)
	if left > 0 {
		s.wakeIn(left)
	}
	return left <= 0
}

func (s *step) wakeIn(wait time.Duration) { s.wake = min(cmp.Or(s.wake, wait), wait) }

func (s *step) nameOf(colour v1beta1.Colour) string { return colour.Of(s.Object.Name) }
