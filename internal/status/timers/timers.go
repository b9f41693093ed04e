// Package timers converts the durations in a spec without overflow, and makes the timestamps for a status.
package timers

import (
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// Forever is the duration of a wait that never ends.
	Forever = time.Duration(math.MaxInt64)
	// MaxDuration caps every duration other than Forever. A duration that overflowed would turn "keep the objects for a
	// very long time" into "delete them now".
	MaxDuration = 100 * 365 * 24 * time.Hour
)

// Seconds converts a number of seconds from a spec to a duration between zero and MaxDuration.
func Seconds(n int64) time.Duration { return clampedDuration(n, time.Second) }

// Millis converts a number of milliseconds from a spec to a duration between zero and MaxDuration.
func Millis(n int64) time.Duration { return clampedDuration(n, time.Millisecond) }

func clampedDuration(count int64, unit time.Duration) time.Duration {
	maxCount := int64(MaxDuration / unit)
	return time.Duration(min(max(count, 0), maxCount)) * unit
}

// Timestamp returns a time for a status, truncated to whole seconds as the API server stores it. A status that is read
// back then equals the status that was written.
func Timestamp(t time.Time) *metav1.Time { return new(metav1.NewTime(t.Truncate(time.Second))) }
