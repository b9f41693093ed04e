package timers

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// Retention says how long the objects of a finished job are kept. A nil duration is unset, and deletes nothing.
type Retention struct {
	AfterSucceeded, AfterFailed *time.Duration
}

// RetentionRemedy is the remedy for a text that ParseRetention rejects. The CRDs' validation rule has the same message.
const RetentionRemedy = "write whole numbers of d, h, m, s and ms in that order, such as 10m or 15d2h; or 0; or never"

var (
	// retentionPattern has one group for each of retentionUnits.
	retentionPattern = regexp.MustCompile(`^(?:0+|(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?(?:(\d+)ms)?)$`)
	retentionUnits   = []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second, time.Millisecond}
)

// ParseRetention parses a retention time such as 15d2h, 0 or never. time.ParseDuration does not serve, because it has
// no days and accepts negative durations.
func ParseRetention(text string) (time.Duration, error) {
	if text == "never" {
		return Forever, nil
	}
	match := retentionPattern.FindStringSubmatch(text)
	if match == nil || text == "" {
		return 0, fmt.Errorf("%q is not a duration", text)
	}

	var total time.Duration
	for i, unit := range retentionUnits {
		// ParseInt returns 0 for an absent group, and the largest int64 for a number that is out of range.
		count, _ := strconv.ParseInt(match[i+1], 10, 64)
		total = min(total+clampedDuration(count, unit), MaxDuration)
	}
	return total, nil
}
