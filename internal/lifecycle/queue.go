package lifecycle

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Revocation says that a queue wants an attempt's room back.
type Revocation struct {
	Message string
	// Final says that the job is not to be queued again.
	Final bool
}

// revoke costs no retry: a job in a queue has agreed to be stopped and run again, as one that is suspended has.
func (s *step) revoke() {
	message := s.facts.Revocation.Message
	if !s.facts.Revocation.Final {
		s.ActiveSince = nil
		s.abandonAttempt(commonv1.OutcomeSuspended, ReasonRequeued, message)
		// Even this backs off, or a queue that evicts at once would have the job spin.
		s.backOff(s.policy.OnFailure)
		return
	}
	outcome := commonv1.OutcomeFailed
	if !s.HasDriver() {
		outcome = commonv1.OutcomeNotSubmitted
	}
	s.abandonAttempt(outcome, ReasonDeactivated, message)
	s.finish(commonv1.PhaseFailed, ReasonDeactivated, message)
}

// TakesRoom reports whether a pod of an attempt that has ended still uses its node.
func TakesRoom(pod *corev1.Pod, now time.Time) bool {
	return pod.Status.Phase == corev1.PodRunning && MayYetGo(pod, now)
}
