package quartz

import (
	"strings"
	"testing"
	"time"

	"github.com/robfig/cron/v3"
	"pgregory.net/rapid"

	_ "stoker.dev/stoker/test/seed"
)

func TestNext(t *testing.T) {
	friday := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	tests := map[string]struct{ expression, want string }{
		"a time of day":             {"0 30 3 * * ?", "2026-12-26 03:30:00"},
		"a range that wraps around": {"0 0 3 ? * SAT-SUN", "2026-12-26 03:00:00"},
		"the last day of the month": {"0 0 3 L * ?", "2026-12-31 03:00:00"},
		"the nearest weekday":       {"0 0 3 27W * ?", "2026-12-28 03:00:00"},
		"the second Monday":         {"0 0 3 ? * MON#2", "2027-01-11 03:00:00"},
		"either day field":          {"0 0 3 30 * SUN", "2026-12-27 03:00:00"},
		"a day that never comes":    {"0 0 0 30 2 ?", "0001-01-01 00:00:00"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			expression, ok := Parse(test.expression)
			if !ok {
				t.Fatal("the expression is refused")
			}
			if got := expression.Next(friday).Format(time.DateTime); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// The syntax that Quartz shares with robfig/cron gives the same times in both.
func TestQuartzAgreesWithAnIndependentParser(t *testing.T) {
	parser := cron.NewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
	rapid.Check(t, func(t *rapid.T) {
		var fields []string
		for _, choices := range []string{
			"* 0 5/20", "* 0 10-40/7 1,59", "* 3 */5 9-17", "* ? 1 */2 10-20", "* 2 JAN-JUN 3/4", "* ? MON-FRI */2 SUN,WED",
		} {
			fields = append(fields, rapid.SampledFrom(strings.Fields(choices)).Draw(t, "field"))
		}
		text, after := strings.Join(fields, " "), time.Unix(rapid.Int64Range(1.7e9, 2e9).Draw(t, "after"), 0).UTC()
		theirs, err := parser.Parse(text)
		ours, ok := Parse(text)
		if err != nil || !ok || !ours.Next(after).Equal(theirs.Next(after)) {
			t.Fatalf("%q after %v: the parsers disagree", text, after)
		}
	})
}
