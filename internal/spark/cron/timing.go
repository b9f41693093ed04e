package cron

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	// Embed the time zone database, so that schedules work in an image that has none.
	_ "time/tzdata"

	"github.com/robfig/cron/v3"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	scheduleField  = "spec.schedule"
	scheduleRemedy = "write five fields such as '0 3 * * *', a word such as @hourly, or '@every 90m'"
	localZone      = "Local"

	// everyHour is the bit set of cron.SpecSchedule.Hour that has all 24 hours.
	everyHour = 1<<24 - 1
)

// zonePrefix matches a time zone at the start of a schedule, such as CRON_TZ=Asia/Tokyo, and captures the zone's name.
var zonePrefix = regexp.MustCompile(`^(?:CRON_)?TZ=(\S*)\s*`)

// timing computes a schedule's ticks, either at a fixed interval or from a cron expression in a time zone.
type timing struct {
	// text is the zone and the schedule in a normal form. The status stores it, so that an edit of either is noticed.
	text string
	// interval is zero unless the schedule has the form "@every <duration>".
	interval time.Duration
	// expression has UTC as its location. The methods of timing apply zone.
	expression cron.SpecSchedule
	zone       *time.Location
}

// parseTiming parses spec.schedule and spec.timeZone. If either is invalid, it adds an error and returns nil.
func parseTiming(schedule, zoneName string, findings *finding.List) *timing {
	schedule = strings.TrimSpace(schedule)
	zoneField := "spec.timeZone"
	if match := zonePrefix.FindStringSubmatch(schedule); match != nil {
		prefix, prefixZone := match[0], match[1]
		if zoneName != "" && zoneName != localZone && zoneName != prefixZone {
			findings.AddWarning(zoneField, "this is ignored, since the schedule names a zone of its own",
				"remove one of them")
		}
		schedule = strings.TrimPrefix(schedule, prefix)
		zoneName = prefixZone
		zoneField = scheduleField
	}

	zoneName = cmp.Or(zoneName, localZone)
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		findings.AddError(zoneField, fmt.Sprintf("%q is not a time zone", zoneName),
			"write UTC, or a name such as Europe/Paris")
		return nil
	}
	t := &timing{text: zoneName + " " + strings.Join(strings.Fields(schedule), " "), zone: zone}

	var isValid bool
	if duration, isInterval := strings.CutPrefix(schedule, "@every "); isInterval {
		isValid = t.parseInterval(duration, findings)
	} else {
		isValid = t.parseExpression(schedule, findings)
	}
	if !isValid {
		return nil
	}
	return t
}

// parseInterval sets the interval, and reports whether the duration is valid.
func (t *timing) parseInterval(duration string, findings *finding.List) bool {
	interval, err := time.ParseDuration(strings.TrimSpace(duration))
	if err != nil || interval < time.Second {
		findings.AddError(scheduleField, fmt.Sprintf("%q is not a duration of a second or more", duration), scheduleRemedy)
		return false
	}
	t.interval = interval.Truncate(time.Second)
	return true
}

// parseExpression sets the cron expression, and reports whether it is valid.
func (t *timing) parseExpression(schedule string, findings *finding.List) bool {
	// The parser can panic on a malformed zone prefix. It reads only one prefix, so this one keeps it from the user's.
	parsed, err := cron.ParseStandard("TZ=UTC " + schedule)
	expression, isExpression := parsed.(*cron.SpecSchedule)
	if err != nil || !isExpression {
		findings.AddError(scheduleField, fmt.Sprintf("%q is not a schedule", schedule), scheduleRemedy)
		return false
	}
	t.expression = *expression

	// The search starts in a leap year, so that 29 February counts as a day that exists.
	startOfLeapYear := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	if t.next(startOfLeapYear).IsZero() {
		findings.AddError(scheduleField, fmt.Sprintf("%q names a day that never comes", schedule),
			"correct its day or its month")
		return false
	}
	return true
}

// next returns the first tick after a given time, or the zero time if there is none. For an interval, the given time
// counts as the previous tick.
//
// A schedule that ticks in every hour follows elapsed time, so daylight saving time makes no difference to it. Any
// other schedule ticks once for each wall-clock time. A job set for 02:30 runs at 03:00 when clocks go forward, and
// runs only at the first 02:30 when clocks go back.
func (t *timing) next(after time.Time) time.Time {
	if t.interval > 0 {
		return after.Truncate(time.Second).Add(t.interval)
	}
	if t.expression.Hour&everyHour == everyHour {
		inZone := t.expression
		inZone.Location = t.zone
		return inZone.Next(after)
	}

	wallClock := t.expression.Next(t.toWallClock(after))
	for !wallClock.IsZero() {
		if tick := t.fromWallClock(wallClock); tick.After(after) {
			return tick
		}
		wallClock = t.expression.Next(wallClock)
	}
	return time.Time{}
}

// toWallClock returns the date and time that the zone's clocks show at an instant, labeled as UTC.
func (t *timing) toWallClock(instant time.Time) time.Time {
	return instant.UTC().Add(t.utcOffset(instant))
}

// fromWallClock returns the first instant at which the zone's clocks show a wall-clock time. If the clocks skip that
// time, it returns the instant at which they jump.
func (t *timing) fromWallClock(wallClock time.Time) time.Time {
	const day = 24 * time.Hour
	withOffsetBefore := wallClock.Add(-t.utcOffset(wallClock.Add(-day)))
	withOffsetAfter := wallClock.Add(-t.utcOffset(wallClock.Add(day)))
	for _, instant := range []time.Time{withOffsetBefore, withOffsetAfter} {
		if t.toWallClock(instant).Equal(wallClock) {
			return instant
		}
	}

	jump, _ := withOffsetBefore.In(t.zone).ZoneBounds()
	return jump
}

func (t *timing) utcOffset(instant time.Time) time.Duration {
	_, seconds := instant.In(t.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// latestDue returns the last tick that is not after now. first is a tick that is known to be due.
func (t *timing) latestDue(first, now time.Time) time.Time {
	if t.interval > 0 {
		// This counts in seconds, because the time since first may overflow a time.Duration.
		interval := int64(t.interval / time.Second)
		sinceLastTick := (now.Unix() - first.Unix()) % interval
		return time.Unix(now.Unix()-sinceLastTick, 0)
	}

	// Searching ever longer windows before now visits few ticks, however long ago first was.
	for window := time.Minute; window < timers.MaxDuration; window *= 4 {
		start := now.Add(-window)
		if !start.After(first) {
			return t.lastTickBetween(first, now)
		}
		if tick := t.lastTickBetween(start, now); tick.After(start) {
			return tick
		}
	}
	return first
}

// lastTickBetween returns the last tick after start and not after end. It returns start if there is no such tick.
func (t *timing) lastTickBetween(start, end time.Time) time.Time {
	last := start
	for tick := t.next(start); !tick.IsZero() && !tick.After(end); tick = t.next(tick) {
		last = tick
	}
	return last
}
