package lifecycle

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// HealthPolicy derives an attempt's stage from which of its pods are ready, and limits the time for each stage of its
// start.
type HealthPolicy struct {
	// StartTimeout limits the time until the Spark container is ready.
	StartTimeout Timeout
	// ReadyTimeout limits the time from then until the driver pod is ready.
	ReadyTimeout Timeout
	// ExecutorsTimeout limits the time in each stage from then until the initial executors are ready.
	ExecutorsTimeout Timeout

	// InitialExecutors is how many executors must be ready to complete the start.
	InitialExecutors int32
	// MinExecutors is how many ready executors are enough after the start.
	MinExecutors int32
	// MaxExecutors is how many ready executors give the job its full capacity.
	MaxExecutors int32
}

// Timeout limits the time in a stage.
type Timeout struct {
	// Duration is the limit. Zero means no limit.
	Duration time.Duration
	// Field is the manifest field that sets the limit, for the message.
	Field string
}

// updateStage advances the live attempt's stage as far as its pods allow.
func (d *decision) updateStage(driver *Driver) {
	health := d.policy.Health
	if health == nil {
		return
	}

	// A Spark that has ended by itself has run, even if no reconciliation saw it ready.
	hasRun := driver.State == DriverSucceeded ||
		driver.Reason == reasons.ApplicationFailed ||
		driver.Reason == reasons.OutOfMemory
	stage := d.LatestAttempt().Stage
	if stage == commonv1.StageRequested && (driver.SparkReady || driver.Ready || hasRun) {
		stage = commonv1.StageStarted
	}
	if stage == commonv1.StageStarted && (driver.Ready || hasRun) {
		stage = commonv1.StageReady
	}

	// Executors that end together with their driver do not make the attempt unhealthy.
	driverKeepsRunning := driver.State == DriverRunning && !driver.Stopping && !driver.AwaitsFinalStatus
	if driverKeepsRunning || health.InitialExecutors == 0 {
		stage = health.stageForExecutors(stage, d.facts.ReadyExecutors)
	}
	d.setStage(stage)
}

// stageForExecutors returns the stage that follows from the current one with that many ready executors.
func (h *HealthPolicy) stageForExecutors(current commonv1.Stage, ready int32) commonv1.Stage {
	awaitsDriver := current == commonv1.StageRequested || current == commonv1.StageStarted
	awaitsInitialExecutors := current == commonv1.StageReady || current == commonv1.StageBelowInitial
	switch {
	case awaitsDriver:
		return current
	case h.InitialExecutors == 0:
		return commonv1.StageHealthy
	case awaitsInitialExecutors && ready == 0:
		return current
	case awaitsInitialExecutors && ready < h.InitialExecutors:
		return commonv1.StageBelowInitial
	case h.MinExecutors == 0:
		return commonv1.StageHealthy
	case ready < h.MinExecutors:
		return commonv1.StageBelowMinimum
	case ready < h.MaxExecutors:
		return commonv1.StagePartial
	default:
		return commonv1.StageHealthy
	}
}

// setStage records the latest attempt's stage and the time at which it changed, if the policy has stages.
func (d *decision) setStage(stage commonv1.Stage) {
	if attempt := d.LatestAttempt(); d.policy.Health != nil && attempt.Stage != stage {
		attempt.Stage = stage
		attempt.StageTime = microTime(d.now)
	}
}

// microTime returns a time with the precision that the API server stores.
func microTime(t time.Time) *metav1.MicroTime {
	return new(metav1.NewMicroTime(t.Truncate(time.Microsecond)))
}

// timeoutOf returns the timeout of a stage, with the reason and the start of the message for exceeding it.
func (h *HealthPolicy) timeoutOf(stage commonv1.Stage) (timeout Timeout, reason, problem string) {
	switch stage {
	case commonv1.StageRequested:
		return h.StartTimeout, reasons.StartDeadlineExceeded, "Spark did not start"
	case commonv1.StageStarted:
		return h.ReadyTimeout, reasons.DriverNotReady, "the driver pod did not become ready"
	case commonv1.StageReady, commonv1.StageBelowInitial:
		return h.ExecutorsTimeout, reasons.ExecutorsNotReady, fmt.Sprintf("%d executors were not ready", h.InitialExecutors)
	default:
		return Timeout{}, "", ""
	}
}

// untilStageTimeout returns the time left for the live attempt to leave its stage, or timers.Forever.
func untilStageTimeout(policy *Policy, record *Record, now time.Time) time.Duration {
	attempt := record.LatestAttempt()
	if policy.Health == nil || !record.IsStartingOrRunning() || attempt.StageTime == nil {
		return timers.Forever
	}
	timeout, _, _ := policy.Health.timeoutOf(attempt.Stage)
	if timeout.Duration <= 0 {
		return timers.Forever
	}
	return attempt.StageTime.Add(timeout.Duration).Sub(now)
}

// failForStageTimeout fails the attempt, which may be retried.
func (d *decision) failForStageTimeout() {
	timeout, reason, problem := d.policy.Health.timeoutOf(d.LatestAttempt().Stage)
	d.timeOutDriver(reason, fmt.Sprintf("%s within the %s of %s", problem, timeout.Duration, timeout.Field))
	d.executeFailurePolicy(nil)
}
