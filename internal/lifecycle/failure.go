package lifecycle

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// DefaultMaxDisruptions keeps a job that no node will hold for long from running for ever.
const DefaultMaxDisruptions = 10

// MemoryFields names the fields of a dialect that give a role more memory.
type MemoryFields struct{ Heap, Overhead string }

// explain adds to a driver's own verdict what the job knows: the error, and the setting that would help.
func (s *step) explain(driver *Driver) (reason, message string) {
	reason, message = driver.Reason, driver.Message
	if reason != ReasonApplicationFailed && reason != ReasonCouldNotStart && reason != ReasonOutOfMemory {
		return reason, message
	}
	if s.facts.Error != "" && reason != ReasonOutOfMemory {
		message += ": " + s.facts.Error
	}
	memory, exit := s.policy.DriverMemory, driver.exitCodes[""]
	switch {
	case reason == ReasonOutOfMemory:
		message += "; the pod outgrew its memory limit, so raise " + memory.Overhead + ", which covers all outside the JVM's heap"
	case reason == ReasonCouldNotStart:
	case exit == exitHeapFull, strings.Contains(s.facts.Error, "java.lang.OutOfMemoryError"):
		if strings.HasPrefix(s.facts.Error, inATask) {
			memory = s.policy.ExecutorMemory
		}
		return ReasonOutOfMemory, message + "; raise " + memory.Heap
	case s.facts.ExecutorFailure != "" && (exit == exitExecutorsFailed || strings.Contains(s.facts.Error, "ExecutorLostFailure")):
		message += "; of its executors, " + s.facts.ExecutorFailure
	}
	return reason, message
}

// charge counts a failure as the job's policy says, and goes on to the next attempt or to the end.
// The driver is nil if there is none to look at.
func (s *step) charge(driver *Driver) {
	action, disrupted := s.policy.actionFor(driver), driver != nil && driver.Disrupted
	if action == "" && disrupted && s.policy.Restarts {
		action = commonv1.ActionIgnore
	}
	if s.policy.SparesAdopted && s.Newest().Adopted {
		s.Failures++
		s.finish(commonv1.PhaseFailed, s.Newest().Reason, s.Newest().Message)
		return
	}
	if action == commonv1.ActionIgnore && disrupted {
		if s.Disruptions >= s.policy.MaxDisruptions {
			action = commonv1.ActionCount
		} else {
			s.Disruptions++
		}
	}

	switch action {
	case commonv1.ActionIgnore:
		s.Streak++
		s.backOff(s.policy.OnFailure)
	case commonv1.ActionFailJob:
		s.Failures++
		s.finish(commonv1.PhaseFailed, s.Newest().Reason, s.Newest().Message+"; a rule of failurePolicy ends the job on this")
	default:
		s.Failures++
		s.retryOrGiveUp(s.policy.OnFailure, s.Failures)
	}
}

// actionFor returns the action of the first rule that matches, or none.
func (p *Policy) actionFor(driver *Driver) commonv1.FailureAction {
	for _, rule := range p.Rules {
		if driver != nil && (driver.exitedWith(rule.OnExitCodes) || slices.ContainsFunc(rule.OnPodConditions, driver.has)) {
			return rule.Action
		}
	}
	return ""
}

func (d *Driver) exitedWith(codes *commonv1.ExitCodes) bool {
	if codes == nil {
		return false
	}
	code := d.exitCodes[codes.ContainerName]
	return code != 0 && slices.Contains(codes.Values, code) == (codes.Operator == "In")
}

func (d *Driver) has(want commonv1.PodCondition) bool {
	return slices.ContainsFunc(d.conditions, func(c corev1.PodCondition) bool {
		return c.Type == want.Type && c.Status == cmp.Or(want.Status, corev1.ConditionTrue)
	})
}
