package quartz

import (
	"slices"
	"strconv"
	"strings"
)

// valueSet says, by index, which values of a field an expression includes.
type valueSet []bool

func (s valueSet) has(value int) bool { return value >= 0 && value < len(s) && s[value] }

// field describes the values that one field of an expression can have.
type field struct {
	minValue, maxValue int
	// names may be written in place of numbers. The first name stands for minValue.
	names []string
}

const daysInWeek = 7

var (
	secondField     = field{maxValue: 59}
	minuteField     = field{maxValue: 59}
	hourField       = field{maxValue: 23}
	dayOfMonthField = field{minValue: 1, maxValue: 31}
	dayOfWeekField  = field{minValue: 1, maxValue: daysInWeek, names: strings.Fields("SUN MON TUE WED THU FRI SAT")}
	yearField       = field{minValue: 1970, maxValue: 2199}

	monthField = field{minValue: 1, maxValue: 12, names: strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")}
)

func isWildcard(text string) bool { return text == "*" || text == "?" || text == "*/1" }

// parse reads a list of values and ranges, each with an optional step. It returns nil for invalid text.
func (f field) parse(text string) valueSet {
	values := make(valueSet, f.maxValue+1)
	count := f.maxValue - f.minValue + 1
	for item := range strings.SplitSeq(text, ",") {
		rangeText, stepText, hasStep := strings.Cut(item, "/")
		first, last, ok := f.parseRange(rangeText, hasStep)
		step := 1
		if hasStep {
			// Atoi returns 0 for an invalid step, and the largest int for a huge one.
			step, _ = strconv.Atoi(stepText)
		}
		if !ok || step < 1 {
			return nil
		}

		if last < first {
			// The range wraps around.
			last += count
		}
		for value := first; value <= last; value += min(step, count) {
			values[f.minValue+(value-f.minValue)%count] = true
		}
	}
	return values
}

// parseRange reads a wildcard, a range or a single value. With a step, a single value starts an open-ended range.
func (f field) parseRange(text string, hasStep bool) (first, last int, ok bool) {
	if isWildcard(text) || (text == "" && hasStep) {
		return f.minValue, f.maxValue, true
	}

	firstText, lastText, isRange := strings.Cut(text, "-")
	first, ok = f.parseValue(firstText)
	switch {
	case isRange:
		end, isEndValid := f.parseValue(lastText)
		return first, end, ok && isEndValid
	case hasStep:
		return first, f.maxValue, ok
	}
	return first, first, ok
}

func (f field) parseValue(text string) (int, bool) {
	if index := slices.Index(f.names, text); index >= 0 {
		return f.minValue + index, true
	}
	value, err := strconv.Atoi(text)
	return value, err == nil && value >= f.minValue && value <= f.maxValue
}
