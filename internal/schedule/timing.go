package schedule

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // The image has no zones of its own.

	"github.com/robfig/cron/v3"

	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// timing says when a schedule ticks: at an interval, or by a zone's calendar.
type timing struct {
	// text changes when the ticks do.
	text     string
	every    time.Duration
	calendar cron.SpecSchedule
	zone     *time.Location
}

var zonePrefix = regexp.MustCompile(`^(?:CRON_)?TZ=(\S*)\s*`)

func readTiming(schedule, zone string, findings *finding.List) *timing {
	const forms = "write five fields such as '0 3 * * *', a word such as @hourly, or '@every 90m'"
	schedule, zoneField := strings.TrimSpace(schedule), "spec.timeZone"
	if match := zonePrefix.FindStringSubmatch(schedule); match != nil {
		if zone != "" && zone != "Local" && zone != match[1] {
			findings.Warn(zoneField, "this is ignored, since the schedule names a zone of its own", "remove one of them")
		}
		schedule, zone, zoneField = schedule[len(match[0]):], match[1], "spec.schedule"
	}
	t := &timing{text: cmp.Or(zone, "Local") + " " + strings.Join(strings.Fields(schedule), " ")}
	var err error
	if t.zone, err = time.LoadLocation(cmp.Or(zone, "Local")); err != nil {
		findings.Refuse(zoneField, fmt.Sprintf("%q is not a time zone", zone), "write UTC, or a name such as Europe/Paris")
		return nil
	}
	if interval, isInterval := strings.CutPrefix(schedule, "@every "); isInterval {
		if t.every, err = time.ParseDuration(strings.TrimSpace(interval)); err != nil || t.every < time.Second {
			findings.Refuse("spec.schedule", fmt.Sprintf("%q is not a duration of a second or more", interval), forms)
			return nil
		}
		t.every = t.every.Truncate(time.Second)
		return t
	}

	// With a zone of our own in front, the parser takes no second one, which it may panic on.
	parsed, err := cron.ParseStandard("TZ=UTC " + schedule)
	calendar, isCalendar := parsed.(*cron.SpecSchedule)
	if err != nil || !isCalendar {
		findings.Refuse("spec.schedule", fmt.Sprintf("%q is not a schedule", schedule), forms)
		return nil
	}
	// That is a leap year.
	if t.calendar = *calendar; t.next(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		findings.Refuse("spec.schedule", fmt.Sprintf("%q names a day that never comes", schedule), "correct its day or its month")
		return nil
	}
	return t
}

// next returns the first tick after a moment, or for an interval after the tick at that moment.
//
// A schedule that ticks in every hour goes by the time that passes. One that names its hours ticks once for each
// time on the clock: at the change for one that daylight saving skips, and the first time for one that it repeats.
func (t *timing) next(after time.Time) time.Time {
	const everyHour = 1<<24 - 1
	if t.every > 0 {
		return after.Truncate(time.Second).Add(t.every)
	}
	if calendar := t.calendar; calendar.Hour&everyHour == everyHour {
		calendar.Location = t.zone
		return calendar.Next(after)
	}
	for clock := t.calendar.Next(t.clockAt(after)); !clock.IsZero(); clock = t.calendar.Next(clock) {
		if tick := t.momentOf(clock); tick.After(after) {
			return tick
		}
	}
	return time.Time{}
}

// clockAt returns what the zone's clocks show at a moment, as that time in UTC.
func (t *timing) clockAt(moment time.Time) time.Time { return moment.UTC().Add(t.offsetAt(moment)) }

func (t *timing) offsetAt(moment time.Time) time.Duration {
	_, seconds := moment.In(t.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// momentOf returns when the zone's clocks first show a time, or jump past it.
func (t *timing) momentOf(clock time.Time) time.Time {
	const day = 24 * time.Hour
	early, late := clock.Add(-t.offsetAt(clock.Add(-day))), clock.Add(-t.offsetAt(clock.Add(day)))
	for _, moment := range []time.Time{early, late} {
		if t.clockAt(moment).Equal(clock) {
			return moment
		}
	}
	change, _ := early.In(t.zone).ZoneBounds()
	return change
}

// latest returns the last tick up to now, from a first one that is due.
func (t *timing) latest(first, now time.Time) time.Time {
	if t.every > 0 {
		// In seconds, since a duration does not span every two times.
		every := int64(t.every / time.Second)
		return time.Unix(now.Unix()-(now.Unix()-first.Unix())%every, 0)
	}
	// Looking back ever further keeps this short however long ago the first was.
	for window := time.Minute; window < lifecycle.Longest; window *= 4 {
		from := now.Add(-window)
		reached := !from.After(first)
		if reached {
			from = first
		}
		last := from
		for tick := t.next(from); !tick.IsZero() && !tick.After(now); tick = t.next(tick) {
			last = tick
		}
		if reached || last.After(from) {
			return last
		}
	}
	return first
}
