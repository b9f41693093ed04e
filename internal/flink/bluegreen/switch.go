package bluegreen

import (
	"cmp"
	"fmt"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

// The reasons of events.
const (
	eventSwitching = "Switching"
	eventSwitched  = "Switched"
)

// prepare begins a start of the other colour. With a zero restore point, that is from a savepoint which is yet to be taken.
func (s *step) prepare(restore v1beta1.RestorePoint) {
	s.Number, s.Target, s.GivenUp, s.Restore, s.RedeployNonce = s.Number+1, targetOf(s.pair), "", restore, nil
	s.enter(v1beta1.SwitchPreparing)
	// It is that of an earlier start.
	s.Snapshot = nil
	if s.Active != "" {
		s.tell(eventSwitching, fmt.Sprintf("switching from %s to %s", s.nameOf(s.Active), s.nameOf(s.Active.Other())))
	}
}

// isCalledOff ends a switch that is no longer asked for, or has nothing left to switch from.
func (s *step) isCalledOff(evenIfSuspended bool) bool {
	serving := s.Children[s.Active]
	isOff := s.Active != "" && (serving.isLive() && serving.serves(s.pair) || evenIfSuspended && (!serving.isLive() || s.pair.Template.IsSuspended()))
	if isOff {
		s.settle()
	}
	return isOff
}

// preparing clears the way first, so that the savepoint is as young as it can be.
func (s *step) preparing() {
	if s.isCalledOff(true) {
		return
	}
	// What to start from may have changed with it.
	if s.Active != "" && s.Target != targetOf(s.pair) && s.Children[s.Active].isRedeployed(s.pair) != s.Restore.Initial {
		s.settle()
		return
	}
	incoming := s.Active.Other()
	_, hasTrace := s.Traces[incoming]
	switch snapshot := cmp.Or(s.Snapshot, &v1beta1.FlinkStateSnapshotStatus{}); {
	case s.Children[incoming] != nil:
		s.actions.Delete = s.Children[incoming].Object
		s.await(ReasonClearing, "the last "+s.nameOf(incoming)+" to go")
	// It would have the new deployment doubt the path that it is given.
	case hasTrace:
		s.actions.Forget = s.nameOf(incoming)
		s.await(ReasonClearing, "the last "+s.nameOf(incoming)+" to go")
	case s.Restore.From != "":
		s.enter(v1beta1.SwitchStarting)
	case snapshot.State == v1beta1.SnapshotCompleted && snapshot.Path != "":
		s.Restore = pathTo(snapshot.Path)
		s.enter(v1beta1.SwitchStarting)
	case snapshot.State == v1beta1.SnapshotFailed, snapshot.State == v1beta1.SnapshotAbandoned:
		s.abort("no savepoint could be taken: " + snapshot.Error)
	default:
		if s.Snapshot == nil {
			s.actions.Snapshot = s.savepoint()
		}
		s.await(ReasonSavepointing, "a savepoint of "+s.nameOf(s.Active))
	}
}

// await gives a step up once it has had its time. The first start has nothing to return to, and only says so.
func (s *step) await(reason, what string) {
	if s.Refusal.Reason != "" {
		reason, what = s.Refusal.Reason, what+": "+s.Refusal.Message
	}
	s.wakeIn(s.pair.Interval)
	switch late := fmt.Sprintf("after %s it was still waiting for %s", s.pair.Grace, what); {
	case !s.isPast(s.Since, s.pair.Grace):
		s.say(reason, "waiting for "+what)
	case s.Active == "":
		s.stall(lifecycle.ReasonStartDeadlineExceeded, late)
	default:
		s.abort(late)
	}
}

func (s *step) abort(why string) {
	const longest = 1024
	what := fmt.Sprintf("the switch to %s was given up, and %s serves as before: ", s.nameOf(s.Active.Other()), s.nameOf(s.Active))
	s.GivenUp = lifecycle.Shorten(what+why, longest)
	s.events = append(s.events, dialect.Event{Warning: true, Reason: ReasonAborted, Message: s.GivenUp})
	s.settle()
}

func (s *step) starting() {
	if s.isCalledOff(false) {
		return
	}
	// An edit goes to the incoming colour, and has all its time.
	if target := targetOf(s.pair); s.Target != target {
		s.Target = target
		s.enter(v1beta1.SwitchStarting)
	}
	name, child := s.nameOf(s.Active.Other()), s.Children[s.Active.Other()]
	if child.isLive() && child.isOfStart(s.Number) && child.isRedeployed(s.pair) {
		s.Restore = initially
	}
	switch {
	case child == nil:
		s.create()
		s.await(ReasonStarting, name+" to be created")
	case !child.isLive() || !child.isOfStart(s.Number):
		s.actions.Delete = child.Object
		s.await(ReasonClearing, "the last "+name+" to go")
	case s.write(child, s.Restore.Path):
		s.ReadyTime = nil
		s.await(ReasonStarting, name+" to take its new spec")
	case s.Active == "" && child.Plan.IsSuspended():
		s.Active = child.Colour
		s.settle()
	case child.hasFailed() && s.Active != "":
		s.abort(child.condition().Message)
	case child.hasFailed():
		s.stall(child.condition().Reason, name+": "+child.condition().Message)
	case !child.isReady():
		s.ReadyTime = nil
		s.await(ReasonStarting, name+" to run: "+child.condition().Message)
	default:
		s.overlap(child)
	}
}

// overlap lets both colours run for the delay. One that fails within it is given up like one that never ran.
func (s *step) overlap(incoming *Child) {
	if s.ReadyTime = cmp.Or(s.ReadyTime, s.stamp()); s.Active != "" && !s.isPast(s.ReadyTime, s.pair.Delay) {
		s.say(ReasonOverlapping, fmt.Sprintf("%s runs, and %s goes once it has for %s", incoming.Name, s.nameOf(s.Active), s.pair.Delay))
		return
	}
	s.Active = incoming.Colour
	s.enter(v1beta1.SwitchRetiring)
	s.tell(eventSwitched, incoming.Name+" serves")
}

// retiring deletes the old colour. Should that hang, it holds up only the next switch.
func (s *step) retiring() {
	old := s.Children[s.Active.Other()]
	if old == nil || !old.isLive() && s.isPast(s.Since, s.pair.Grace) {
		s.settle()
		return
	}
	s.actions.Delete = old.Object
	s.say(ReasonRetiring, s.nameOf(s.Active)+" serves; waiting for "+old.Name+" to go")
}
