package lifecycle

import (
	"testing"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/timers"
)

func TestRestartLimits(t *testing.T) {
	restarts := func(count int64) Limit { return Limit{Max: count, Field: "maxRestarts"} }
	oneFailure := &Limit{Max: 1, Field: "maxFailures"}

	for name, c := range map[string]struct {
		limits RestartLimits
		// retried are the ends of the attempts that are followed by another, and last ends the job.
		retried     []*Driver
		last        *Driver
		wantPhase   commonv1.Phase
		wantMessage string
		wantCounts  commonv1.RestartCounts
	}{
		"restarts after a failure are off": {
			limits: RestartLimits{AfterSuccess: true, MaxRestarts: restarts(5)},
			last:   failed, wantPhase: commonv1.PhaseFailed,
		},
		"the total is limited": {
			limits:  RestartLimits{AfterSuccess: true, AfterFailure: true, MaxRestarts: restarts(2)},
			retried: []*Driver{failed, succeeded},
			last:    succeeded, wantPhase: commonv1.PhaseSucceeded,
			wantMessage: "; maxRestarts allows no more than 2 restarts",
			wantCounts:  commonv1.RestartCounts{Restarts: 2},
		},
		"a success resets the consecutive failures": {
			limits: RestartLimits{
				AfterSuccess: true, AfterFailure: true, MaxRestarts: restarts(9), MaxConsecutiveFailures: oneFailure,
			},
			retried: []*Driver{failed, succeeded, failed},
			last:    failed, wantPhase: commonv1.PhaseFailed,
			wantMessage: "; maxFailures allows no more than 1 restarts",
			wantCounts:  commonv1.RestartCounts{Restarts: 3, ConsecutiveFailures: 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.limits.ResetCountsAfter = timers.Forever
			c.limits.DelayAfterSuccess = time.Minute
			c.limits.DelayAfterFailure = time.Minute
			s := newScenario(t, Policy{RestartLimits: &c.limits})
			s.launch()
			for _, end := range c.retried {
				if delay := s.rerun(end, time.Hour); delay != time.Minute {
					t.Errorf("got the delay %s, want a minute", delay)
				}
			}

			s.expectPhase(c.last, c.wantPhase)
			if s.record.Message != c.wantMessage || s.record.RestartCounts != c.wantCounts {
				t.Errorf("got %+v, want %q and %+v", s.record.Lifecycle, c.wantMessage, c.wantCounts)
			}
		})
	}
}
