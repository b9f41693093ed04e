package flink

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"stoker.dev/stoker/internal/lifecycle"
)

var (
	flinkDuration = regexp.MustCompile(`^(\d+)\s*([a-zµ]*)$`)
	durationUnits = map[time.Duration]string{
		24 * time.Hour: "d day days", time.Hour: "h hour hours", time.Minute: "m min minute minutes", time.Second: "s sec secs second seconds",
		time.Millisecond: "ms milli millis millisecond milliseconds", time.Microsecond: "µs micro micros microsecond microseconds",
		time.Nanosecond: "ns nano nanos nanosecond nanoseconds",
	}
)

// parseDuration reads a duration as Flink does. A bare number is milliseconds.
func parseDuration(text string) (time.Duration, bool) {
	match := flinkDuration.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return 0, false
	}
	if match[2] == "" {
		match[2] = "ms"
	}
	// One out of range reads as the largest number.
	count, _ := strconv.ParseInt(match[1], 10, 64)
	for unit, names := range durationUnits {
		if strings.Contains(" "+names+" ", " "+match[2]+" ") {
			return time.Duration(min(count, int64(lifecycle.Longest/unit))) * unit, true
		}
	}
	return 0, false
}

func (r reader) duration(key string, fallback time.Duration) time.Duration {
	if !r.conf.has(key) {
		return fallback
	}
	duration, ok := parseDuration(r.conf.get(key))
	if !ok {
		r.refuseValue(key, "a duration", "write a whole number and a unit, such as 30 s, 5 min or 1 d")
		return fallback
	}
	return duration
}

// Schedule says when something is next due, given when it last was. A nil one is never due.
type Schedule func(last time.Time) time.Time

func (r reader) schedule(key string) Schedule {
	text := r.conf.get(key)
	if interval, ok := parseDuration(text); text == "" || ok && interval == 0 {
		return nil
	} else if ok {
		return func(last time.Time) time.Time { return last.Add(interval) }
	}
	times, ok := parseQuartz(text)
	if !ok {
		r.refuseValue(key, "an interval or a cron expression that Stoker can read",
			"write it like 6 h, or like 0 0 3 * * ? with the seconds first and without L, W, # or a year")
		return nil
	}
	return func(last time.Time) time.Time {
		if next := times.Next(last.UTC()); !next.IsZero() {
			return next
		}
		return last.Add(lifecycle.Longest)
	}
}

// weekday matches a day's number, and not a step's.
var weekday = regexp.MustCompile(`(^|[,-])\d+`)

// parseQuartz reads Quartz's dialect of cron, which counts the days of the week from 1 for Sunday.
func parseQuartz(text string) (cron.Schedule, bool) {
	fields := strings.Fields(text)
	if len(fields) == 7 && fields[6] == "*" {
		fields = fields[:6]
	}
	if len(fields) != 6 || strings.Contains(text, "=") {
		return nil, false
	}
	fields[5] = weekday.ReplaceAllStringFunc(fields[5], func(match string) string {
		digits := strings.TrimLeft(match, ",-")
		day, _ := strconv.Atoi(digits)
		return strings.TrimSuffix(match, digits) + strconv.Itoa(day-1)
	})
	times, err := cron.NewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow).Parse(strings.Join(fields, " "))
	return times, err == nil
}

// parsePeriod reads a range of each day, a cron expression of every second that is meant, or both. It returns nil for anything else.
func parsePeriod(text string) func(time.Time) bool {
	if first, second, isBoth := strings.Cut(text, "&&"); isBoth {
		a, b := parsePeriod(first), parsePeriod(second)
		if a == nil || b == nil {
			return nil
		}
		return func(t time.Time) bool { return a(t) && b(t) }
	}
	if times, isCron := parseQuartz(text); isCron {
		return func(t time.Time) bool {
			t = t.UTC().Truncate(time.Second)
			return times.Next(t.Add(-time.Second)).Equal(t)
		}
	}
	first, last, _ := strings.Cut(text, "-")
	from, fromErr := time.Parse("15:4:5", strings.TrimSpace(first))
	until, untilErr := time.Parse("15:4:5", strings.TrimSpace(last))
	if fromErr != nil || untilErr != nil {
		return nil
	}
	return func(t time.Time) bool {
		now, begins, ends := t.UTC().Format(time.TimeOnly), from.Format(time.TimeOnly), until.Format(time.TimeOnly)
		if begins > ends {
			return now >= begins || now <= ends
		}
		return now >= begins && now <= ends
	}
}
