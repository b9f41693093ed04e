package lifecycle

import (
	"fmt"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Budget limits restarts by their number and by failures in a row, with a fixed wait before each.
type Budget struct {
	AfterSuccess, AfterFailure bool
	// AfterNoStart is for an attempt that got no driver or no executors.
	AfterNoStart bool
	Restarts     Limit
	// These are nil for no limit. NotSubmitted stands in place of Failures for an attempt that got no pod.
	Failures, NotSubmitted                        *Limit
	Wait, WaitAfterFailure, WaitAfterNotSubmitted time.Duration
	// Reset is how long an attempt must last to start the counts anew, or Never.
	Reset time.Duration
}

// Limit is the most that a count may reach. Field is for the message.
type Limit struct {
	Most  int64
	Field string
}

// spend follows an attempt that has ended with a restart, if the budget has one for it.
func (s *step) spend() {
	budget, attempt := s.policy.Budget, s.Newest()
	end := commonv1.PhaseFailed
	if attempt.Outcome == commonv1.OutcomeSucceeded {
		end = commonv1.PhaseSucceeded
	}
	if !budget.covers(attempt) {
		s.finish(end, attempt.Reason, attempt.Message)
		return
	}
	counts := budget.count(s.RestartCounts, attempt)
	if limit := budget.exceededBy(counts, attempt); limit != nil {
		s.finish(end, attempt.Reason, fmt.Sprintf("%s; %s allows no more than %d restarts", attempt.Message, limit.Field, limit.Most))
		return
	}
	s.RestartCounts = counts
	s.pause()
}

func (b *Budget) covers(attempt *commonv1.Attempt) bool {
	switch {
	case attempt.Outcome == commonv1.OutcomeSucceeded:
		return b.AfterSuccess
	case attempt.Outcome == commonv1.OutcomeNotSubmitted, attempt.Reason == ReasonStartDeadlineExceeded, attempt.Reason == ReasonExecutorsNotReady:
		return b.AfterNoStart
	}
	return b.AfterFailure
}

func (b *Budget) count(before commonv1.RestartCounts, attempt *commonv1.Attempt) commonv1.RestartCounts {
	switch {
	case attempt.EndTime.Sub(attempt.StartTime.Time) >= b.Reset:
		return commonv1.RestartCounts{Restarts: 1}
	case attempt.Outcome == commonv1.OutcomeSucceeded:
		return commonv1.RestartCounts{Restarts: before.Restarts + 1}
	case attempt.Outcome == commonv1.OutcomeNotSubmitted:
		return commonv1.RestartCounts{Restarts: before.Restarts + 1, Failures: before.Failures + 1, NotSubmitted: before.NotSubmitted + 1}
	}
	return commonv1.RestartCounts{Restarts: before.Restarts + 1, Failures: before.Failures + 1}
}

// exceededBy returns the limit that those counts are past, or nil.
func (b *Budget) exceededBy(counts commonv1.RestartCounts, attempt *commonv1.Attempt) *Limit {
	if counts.Restarts > b.Restarts.Most {
		return &b.Restarts
	}
	limit, count := b.Failures, counts.Failures
	if b.NotSubmitted != nil && attempt.Outcome == commonv1.OutcomeNotSubmitted {
		limit, count = b.NotSubmitted, counts.NotSubmitted
	}
	if limit != nil && count > limit.Most {
		return limit
	}
	return nil
}

// WaitAfter returns the wait that follows an outcome. It is at least a second, so that no job can spin.
func (b *Budget) WaitAfter(outcome commonv1.Outcome) time.Duration {
	switch outcome {
	case commonv1.OutcomeFailed:
		return max(b.WaitAfterFailure, time.Second)
	case commonv1.OutcomeNotSubmitted:
		return max(b.WaitAfterNotSubmitted, time.Second)
	default:
		return max(b.Wait, time.Second)
	}
}

// pause waits from now on.
func (s *step) pause() {
	attempt := s.Newest()
	s.enter(commonv1.PhaseBackingOff, attempt.Reason, attempt.Message)
	// A stored time is cut to the second, and the wait must not be.
	s.NextAttemptTime = stamp(s.now.Add(s.policy.Budget.WaitAfter(attempt.Outcome) + time.Second - time.Nanosecond))
}
