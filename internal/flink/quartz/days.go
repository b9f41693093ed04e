package quartz

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// dayMatcher reports whether an expression includes a day.
type dayMatcher func(day time.Time) bool

// parseDays combines the two day fields. It returns nil if either field is invalid.
func parseDays(dayOfMonth, dayOfWeek string) dayMatcher {
	matchesDayOfMonth := parseDayOfMonth(dayOfMonth)
	matchesDayOfWeek := parseDayOfWeek(dayOfWeek)
	switch {
	case matchesDayOfMonth == nil || matchesDayOfWeek == nil:
		return nil
	case isWildcard(dayOfMonth):
		return matchesDayOfWeek
	case isWildcard(dayOfWeek):
		return matchesDayOfMonth
	}
	// Quartz refuses two restricted day fields. This follows Unix cron, which runs on the days of either field.
	return func(day time.Time) bool { return matchesDayOfMonth(day) || matchesDayOfWeek(day) }
}

// specialDayOfMonth matches L (the last day), L-3 (three days before the last), and either of those or a number
// followed by W (the nearest weekday).
var specialDayOfMonth = regexp.MustCompile(`^(?:L(?:-([12]?\d|30))?(W?)|([1-9]|[12]\d|3[01])W)$`)

func parseDayOfMonth(text string) dayMatcher {
	match := specialDayOfMonth.FindStringSubmatch(text)
	if match == nil {
		days := dayOfMonthField.parse(text)
		if days == nil {
			return nil
		}
		return func(day time.Time) bool { return days.has(day.Day()) }
	}

	// The pattern admits only short numbers, and Atoi returns 0 for an absent one.
	daysBeforeLast, _ := strconv.Atoi(match[1])
	fixedDay, _ := strconv.Atoi(match[3])
	movesToWeekday := strings.HasSuffix(text, "W")
	return func(day time.Time) bool {
		target := fixedDay
		if fixedDay == 0 {
			target = daysInMonth(day) - daysBeforeLast
		}
		if movesToWeekday && target >= 1 && target <= daysInMonth(day) {
			target = nearestWeekday(day.AddDate(0, 0, target-day.Day()))
		}
		return day.Day() == target
	}
}

// nearestWeekday returns the day of the same month, from Monday to Friday, that is nearest to the given day.
func nearestWeekday(day time.Time) int {
	number := day.Day()
	weekday := day.Weekday()
	switch {
	case weekday == time.Saturday && number == 1:
		return number + 2
	case weekday == time.Saturday:
		return number - 1
	case weekday == time.Sunday && number == daysInMonth(day):
		return number - 2
	case weekday == time.Sunday:
		return number + 1
	}
	return number
}

func daysInMonth(day time.Time) int {
	return time.Date(day.Year(), day.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// specialDayOfWeek matches FRIL (the last Friday of the month) and FRI#3 (the third). The day may also be a number.
var specialDayOfWeek = regexp.MustCompile(`^([1-7]|[A-Z]{3})(?:L|#([1-5]))$`)

func parseDayOfWeek(text string) dayMatcher {
	matchesWeek := func(time.Time) bool { return true }
	if text == "L" {
		text = "SAT"
	} else if match := specialDayOfWeek.FindStringSubmatch(text); match != nil {
		text = match[1]
		week, _ := strconv.Atoi(match[2])
		matchesWeek = weekOfMonth(week)
	}

	days := dayOfWeekField.parse(text)
	if days == nil {
		return nil
	}
	return func(day time.Time) bool { return days.has(int(day.Weekday())+1) && matchesWeek(day) }
}

// weekOfMonth matches the nth seven days of each month, or the last seven if n is 0.
func weekOfMonth(n int) dayMatcher {
	return func(day time.Time) bool {
		if n == 0 {
			return day.Day()+daysInWeek > daysInMonth(day)
		}
		return (day.Day()-1)/daysInWeek+1 == n
	}
}
