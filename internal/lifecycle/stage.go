package lifecycle

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Health grades an attempt by what is ready, and limits each stage of its start.
type Health struct {
	Start, Ready, Executors Timeout
	// Initial is how many ready executors end the start, Least how many are enough from then on, and Full how many are all.
	Initial, Least, Full int32
}

// Timeout is none while After is zero. Field is for the message.
type Timeout struct {
	After time.Duration
	Field string
}

// grade takes the live attempt as far as its pods allow.
func (s *step) grade(driver *Driver) {
	if s.policy.Health == nil {
		return
	}
	// A Spark that has ended by itself has run, whether or not anyone saw it.
	hasRun := driver.State == DriverSucceeded || driver.Reason == ReasonApplicationFailed || driver.Reason == ReasonOutOfMemory
	stage := s.Newest().Stage
	if stage == commonv1.StageRequested && (driver.SparkReady || driver.Ready || hasRun) {
		stage = commonv1.StageStarted
	}
	if stage == commonv1.StageStarted && (driver.Ready || hasRun) {
		stage = commonv1.StageReady
	}
	// Executors that go with their driver are no loss of health.
	if driver.State == DriverRunning && !driver.Stopping && !driver.AwaitsReport || s.policy.Health.Initial == 0 {
		stage = s.policy.Health.grade(stage, s.facts.ReadyExecutors)
	}
	s.reach(stage)
}

func (h *Health) grade(stage commonv1.Stage, ready int32) commonv1.Stage {
	isStarting := stage == commonv1.StageReady || stage == commonv1.StageBelowInitial
	switch {
	case stage == commonv1.StageRequested, stage == commonv1.StageStarted:
		return stage
	case h.Initial == 0:
		return commonv1.StageHealthy
	case isStarting && ready == 0:
		return stage
	case isStarting && ready < h.Initial:
		return commonv1.StageBelowInitial
	case h.Least == 0:
		return commonv1.StageHealthy
	case ready < h.Least:
		return commonv1.StageBelowMinimum
	case ready < h.Full:
		return commonv1.StagePartial
	}
	return commonv1.StageHealthy
}

func (s *step) reach(stage commonv1.Stage) {
	if attempt := s.Newest(); s.policy.Health != nil && attempt.Stage != stage {
		attempt.Stage, attempt.StageTime = stage, microStamp(s.now)
	}
}

func microStamp(t time.Time) *metav1.MicroTime {
	return new(metav1.NewMicroTime(t.Truncate(time.Microsecond)))
}

// limitOf returns the timeout of a stage, with the reason for a failure by it and what had not happened.
func (h *Health) limitOf(stage commonv1.Stage) (limit Timeout, reason, miss string) {
	switch stage {
	case commonv1.StageRequested:
		return h.Start, ReasonStartDeadlineExceeded, "Spark did not start"
	case commonv1.StageStarted:
		return h.Ready, ReasonDriverNotReady, "the driver pod did not become ready"
	case commonv1.StageReady, commonv1.StageBelowInitial:
		return h.Executors, ReasonExecutorsNotReady, fmt.Sprintf("%d executors were not ready", h.Initial)
	default:
		return Timeout{}, "", ""
	}
}

func untilStageEnds(policy *Policy, record *Record, now time.Time) time.Duration {
	attempt := record.Newest()
	if policy.Health == nil || !record.HasDriver() || attempt.StageTime == nil {
		return Never
	}
	if limit, _, _ := policy.Health.limitOf(attempt.Stage); limit.After > 0 {
		return attempt.StageTime.Add(limit.After).Sub(now)
	}
	return Never
}

// enforceStage reports whether the attempt has been too long in its stage.
func (s *step) enforceStage() bool {
	if untilStageEnds(&s.policy, &s.Record, s.now) > 0 {
		return false
	}
	limit, reason, miss := s.policy.Health.limitOf(s.Newest().Stage)
	message := fmt.Sprintf("%s within the %s of %s", miss, limit.After, limit.Field)
	if s.Phase == commonv1.PhaseRunning {
		// The pod stays for its logs. ActionsFor has it stopped.
		s.endAttempt(commonv1.OutcomeFailed, reason, message)
	} else {
		s.abandonAttempt(commonv1.OutcomeFailed, reason, message+": "+s.Message)
	}
	s.charge(nil)
	return true
}
