package flinkconfig

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"stoker.dev/stoker/internal/status/timers"
)

const day = 24 * time.Hour

var (
	durationPattern = regexp.MustCompile(`^(\d+)\s*([a-zµ]*)$`)
	// durationUnits holds the names of each unit. A number without a unit is in milliseconds.
	durationUnits = map[time.Duration][]string{
		day:              {"d", "day", "days"},
		time.Hour:        {"h", "hour", "hours"},
		time.Minute:      {"m", "min", "minute", "minutes"},
		time.Second:      {"s", "sec", "secs", "second", "seconds"},
		time.Millisecond: {"", "ms", "milli", "millis", "millisecond", "milliseconds"},
		time.Microsecond: {"µs", "micro", "micros", "microsecond", "microseconds"},
		time.Nanosecond:  {"ns", "nano", "nanos", "nanosecond", "nanoseconds"},
	}
	// isoDurationPattern matches what Java's Duration.parse reads: days, hours, minutes and seconds, with a fraction
	// only in the seconds.
	isoDurationPattern = regexp.MustCompile(
		`(?i)^\+?P(?:([-+]?\d+)D)?(?:T(?:([-+]?\d+)H)?(?:([-+]?\d+)M)?(?:([-+]?\d+(?:[.,]\d{0,9})?)S)?)?$`)
)

// ParseDuration reads a duration as Flink does: a whole number with an optional unit, or else ISO 8601.
// The result is at most timers.Max.
func ParseDuration(text string) (time.Duration, bool) {
	match := durationPattern.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return parseISODuration(text)
	}

	// ParseInt returns the largest int64 for a number that is out of range.
	count, _ := strconv.ParseInt(match[1], 10, 64)
	for unit, names := range durationUnits {
		if slices.Contains(names, match[2]) {
			return time.Duration(min(count, int64(timers.MaxDuration/unit))) * unit, true
		}
	}
	return 0, false
}

func parseISODuration(text string) (time.Duration, bool) {
	match := isoDurationPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	if endsWithoutValue := strings.ContainsAny(text[len(text)-1:], "PpTt"); endsWithoutValue {
		return 0, false
	}

	var nanoseconds float64
	for i, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		// ParseFloat returns 0 for an absent part.
		count, _ := strconv.ParseFloat(strings.Replace(match[i+1], ",", ".", 1), 64)
		nanoseconds += count * float64(unit)
	}
	if math.IsNaN(nanoseconds) || nanoseconds < 0 {
		return 0, false
	}
	return time.Duration(math.Round(min(nanoseconds, float64(timers.MaxDuration)))), true
}
