package operatorconfig

import (
	"strings"
	"time"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/quartz"
	"stoker.dev/stoker/internal/status/timers"
)

// Schedule returns when a periodic action is next due, given when the action last ran. A nil Schedule is never due.
type Schedule func(last time.Time) time.Time

// schedule reads an interval or a Quartz cron expression. An interval of zero means never.
func (r reader) schedule(key string) Schedule {
	text := r.Config.Get(key)
	if text == "" {
		return nil
	}
	if interval, isInterval := flinkconfig.ParseDuration(text); isInterval {
		if interval == 0 {
			return nil
		}
		return func(last time.Time) time.Time { return last.Add(interval) }
	}

	expression, isCron := quartz.Parse(text)
	if !isCron {
		r.ReportInvalid(key, "an interval or a Quartz cron expression",
			"write it like 6 h, or like 0 0 3 * * ? with the seconds first")
		return nil
	}
	return func(last time.Time) time.Time {
		if next := expression.Next(last.UTC()); !next.IsZero() {
			return next
		}
		return last.Add(timers.MaxDuration)
	}
}

// parsePeriod returns a function that reports whether a time is in a period, or nil if the text is invalid. A period is
// a daily range of times, a cron expression that matches every second of the period, or both with && between them.
func parsePeriod(text string) func(time.Time) bool {
	if firstText, secondText, isIntersection := strings.Cut(text, "&&"); isIntersection {
		isInFirst, isInSecond := parsePeriod(firstText), parsePeriod(secondText)
		if isInFirst == nil || isInSecond == nil {
			return nil
		}
		return func(t time.Time) bool { return isInFirst(t) && isInSecond(t) }
	}
	if expression, isCron := quartz.Parse(text); isCron {
		return expression.Matches
	}
	return parseDailyRange(text)
}

// parseDailyRange reads a range such as 9:30-11:30, in UTC and with both ends included.
func parseDailyRange(text string) func(time.Time) bool {
	startText, endText, _ := strings.Cut(text, "-")
	start, isStartValid := parseTimeOfDay(startText)
	end, isEndValid := parseTimeOfDay(endText)
	if !isStartValid || !isEndValid {
		return nil
	}

	return func(t time.Time) bool {
		now := t.UTC().Format(time.TimeOnly)
		if spansMidnight := start > end; spansMidnight {
			return now >= start || now <= end
		}
		return now >= start && now <= end
	}
}

// parseTimeOfDay reads hours and minutes, then optional seconds, then optional milliseconds, which it drops. It returns
// the time as HH:MM:SS, in which form times can be compared as strings.
func parseTimeOfDay(text string) (string, bool) {
	text = strings.TrimSpace(text)
	switch strings.Count(text, ":") {
	case 1:
		text += ":0"
	case 3:
		lastColon := strings.LastIndex(text, ":")
		text = text[:lastColon] + "." + text[lastColon+1:]
	}
	parsed, err := time.Parse("15:4:5", text)
	return parsed.Format(time.TimeOnly), err == nil
}
