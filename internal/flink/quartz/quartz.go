// Package quartz evaluates cron expressions in the dialect of the Quartz scheduler, which the Apache operator uses.
//
// robfig/cron cannot serve here: it does not read L, W, #, years, or ranges that wrap around, such as SAT-SUN.
package quartz

import (
	"strings"
	"time"
)

// Expression is a parsed cron expression. It is evaluated in UTC.
type Expression struct {
	seconds, minutes, hours, months, years valueSet
	matchesDay                             dayMatcher
}

// Parse reads the fields second, minute, hour, day of month, month, day of week and, optionally, year.
func Parse(text string) (*Expression, bool) {
	fields := strings.Fields(strings.ToUpper(text))
	if len(fields) == 6 {
		fields = append(fields, "*")
	}
	if len(fields) != 7 {
		return nil, false
	}

	e := &Expression{
		seconds:    secondField.parse(fields[0]),
		minutes:    minuteField.parse(fields[1]),
		hours:      hourField.parse(fields[2]),
		months:     monthField.parse(fields[4]),
		years:      yearField.parse(fields[6]),
		matchesDay: parseDays(fields[3], fields[5]),
	}
	hasValidTime := e.seconds != nil && e.minutes != nil && e.hours != nil
	hasValidDate := e.matchesDay != nil && e.months != nil && e.years != nil
	if !hasValidTime || !hasValidDate {
		return nil, false
	}
	return e, true
}

// Next returns the first matching second after the given time, or the zero time if there is none.
func (e *Expression) Next(after time.Time) time.Time {
	t := after.UTC().Truncate(time.Second).Add(time.Second)
	for t.Year() <= yearField.maxValue {
		candidate := e.skipMismatch(t)
		if candidate.Equal(t) {
			return t
		}
		t = candidate
	}
	return time.Time{}
}

// Matches reports whether the expression includes the second that t is in.
func (e *Expression) Matches(t time.Time) bool { return e.skipMismatch(t.UTC()).Equal(t) }

// skipMismatch returns a matching time unchanged. It moves any other time past the largest unit that does not match.
func (e *Expression) skipMismatch(t time.Time) time.Time {
	year, month, day := t.Date()
	switch {
	case !e.years.has(year):
		return time.Date(year+1, time.January, 1, 0, 0, 0, 0, time.UTC)
	case !e.months.has(int(month)):
		return time.Date(year, month+1, 1, 0, 0, 0, 0, time.UTC)
	case !e.matchesDay(t):
		return time.Date(year, month, day+1, 0, 0, 0, 0, time.UTC)
	case !e.hours.has(t.Hour()):
		return t.Truncate(time.Hour).Add(time.Hour)
	case !e.minutes.has(t.Minute()):
		return t.Truncate(time.Minute).Add(time.Minute)
	case !e.seconds.has(t.Second()):
		return t.Add(time.Second)
	}
	return t
}
