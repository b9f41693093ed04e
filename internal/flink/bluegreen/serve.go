package bluegreen

import (
	"cmp"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// patience is how long an edit waits for a job that is not running, which can take no savepoint.
const patience = time.Minute

// active follows the edits of a template while one colour serves.
func (s *step) active() {
	child := s.Children[s.Active]
	if !child.isLive() {
		s.doubt(s.Traces[s.Active], "its deployment "+s.nameOf(s.Active)+" has been deleted")
		s.Phase, s.Active, s.Since, s.GivenUp, s.Number = v1beta1.SwitchIdle, "", nil, "", max(s.Number, 1)
		return
	}
	// It stays to be looked at. Its state is not wanted, and a savepoint might never come.
	if other := s.Children[s.Active.Other()]; other.isLive() && !other.Plan.IsSuspended() {
		s.steer(other, map[string]string{"state": v1beta1.JobSuspended, "upgradeMode": v1beta1.UpgradeStateless})
	}
	template, waited, state := s.pair.Template, s.Since, child.condition()
	s.Since = nil
	if s.say(state.Reason, child.Name+": "+state.Message); s.Refusal.Reason != "" {
		s.stall(s.Refusal.Reason, s.Refusal.Message)
	}
	if s.Target != targetOf(s.pair) || child.serves(s.pair) {
		s.GivenUp = ""
	}
	switch {
	case child.serves(s.pair):
		s.write(child, child.job().InitialSavepointPath)
	// The colour that serves keeps its spec.
	case s.GivenUp != "":
		if child.Plan.IsSuspended() != template.IsSuspended() {
			s.steer(child, map[string]string{"state": template.Job.State})
		}
	case template.IsSuspended(), child.Plan.IsSuspended():
		s.write(child, child.job().InitialSavepointPath)
	case child.isRedeployed(s.pair):
		s.redeploy()
	case !template.IsStateful():
		s.prepare(pathTo(""))
	case template.SavepointDir == "":
		s.write(child, child.job().InitialSavepointPath)
	case child.runs():
		s.prepare(v1beta1.RestorePoint{})
	// The deployment knows how to keep the state of a job in trouble.
	case child.hasFailed(), child.isReady(), child.isCurrent() && s.isPast(cmp.Or(waited, s.stamp()), patience):
		s.write(child, child.job().InitialSavepointPath)
	default:
		s.Since = cmp.Or(waited, s.stamp())
		s.say(ReasonSwitchPending, "waiting for "+child.Name+" to run, since only then can it take a savepoint; after a minute it is upgraded in place")
	}
}

func (s *step) redeploy() {
	if s.pair.Template.Job.InitialSavepointPath != "" {
		s.prepare(initially)
		return
	}
	s.Target = targetOf(s.pair)
	s.abort("savepointRedeployNonce has no savepoint to redeploy from; set the template's job.initialSavepointPath and another nonce")
}
