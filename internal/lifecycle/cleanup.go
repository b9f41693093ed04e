package lifecycle

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

const (
	// Never is the duration of a wait with no end.
	Never = time.Duration(math.MaxInt64)
	// Longest is where other durations stop. One that overflowed would turn "keep it for ever" into "delete it now".
	Longest = 100 * 365 * 24 * time.Hour
)

// Cleanup says how long the objects of a finished job are kept. Nil says nothing, and so deletes nothing.
type Cleanup struct {
	AfterSucceeded, AfterFailed *time.Duration
}

// RetentionForms says what ParseRetention takes. The CRDs' rule says the same.
const RetentionForms = "write whole numbers of d, h, m, s and ms in that order, such as 10m or 15d2h; or 0; or never"

var (
	retention      = regexp.MustCompile(`^(?:0+|(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?(?:(\d+)ms)?)$`)
	retentionUnits = []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second, time.Millisecond}
)

// ParseRetention reads how long something is kept. Go's own parser has no days, and takes negative durations.
func ParseRetention(text string) (total time.Duration, err error) {
	if text == "never" {
		return Never, nil
	}
	match := retention.FindStringSubmatch(text)
	if match == nil || text == "" {
		return 0, fmt.Errorf("%q is not a duration", text)
	}
	for i, unit := range retentionUnits {
		// An absent part reads as 0, and one out of range as the largest number.
		count, _ := strconv.ParseInt(match[i+1], 10, 64)
		total = min(total+time.Duration(min(count, int64(Longest/unit)))*unit, Longest)
	}
	return total, nil
}

// cleanUp sets when a finished job's objects go, and has them go once that time has come.
func (s *step) cleanUp() {
	newest := s.Newest().Number
	if _, remove := untilStops(&s.Record, s.facts.Driver, s.now); remove <= 0 {
		s.ClearedAttempt = newest
	}
	if !s.IsFinished() || s.FinishTime == nil || s.CleanedAttempt >= newest {
		return
	}
	keep := s.policy.Cleanup.AfterFailed
	if s.Phase == commonv1.PhaseSucceeded {
		keep = s.policy.Cleanup.AfterSucceeded
	}
	if s.CleanupTime = nil; keep == nil || *keep == Never {
		return
	}
	if s.CleanupTime = stamp(s.FinishTime.Add(*keep)); !s.now.Before(s.CleanupTime.Time) {
		s.ClearedAttempt, s.CleanedAttempt = newest, newest
		for i := range s.Attempts {
			s.Attempts[i].LogSecret = ""
		}
	}
}
