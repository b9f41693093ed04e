package flinkplan

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

func TestSchedulesAreIntervalsOrQuartzExpressions(t *testing.T) {
	friday := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"6 h": "Fri 2026-12-25 18:00", "PT6H": "Fri 2026-12-25 18:00", "0": "never", "": "never",

		"0 30 3 * * ?":        "Sat 2026-12-26 03:30",
		"0 0 3 ? * 1":         "Sun 2026-12-27 03:00",
		"0 0 3 ? * 2-6 *":     "Mon 2026-12-28 03:00",
		"0 0 13 ? * 7,6":      "Fri 2026-12-25 13:00",
		"0 0/20 * * * ?":      "Fri 2026-12-25 12:20",
		"0 /20 * * * ?":       "Fri 2026-12-25 12:20",
		"0 0 3 ? * tue":       "Tue 2026-12-29 03:00",
		"0 0 3 ? * SAT-SUN":   "Sat 2026-12-26 03:00",
		"0 0 22-2/3 26 * ?":   "Sat 2026-12-26 01:00",
		"0 0 3 1 NOV-FEB ?":   "Fri 2027-01-01 03:00",
		"0 0 3 L * ?":         "Thu 2026-12-31 03:00",
		"0 0 3 L-3 * ?":       "Mon 2026-12-28 03:00",
		"0 0 3 LW 1 ?":        "Fri 2027-01-29 03:00",
		"0 0 3 27W * ?":       "Mon 2026-12-28 03:00",
		"0 0 3 1W 5 ?":        "Mon 2027-05-03 03:00",
		"0 0 3 ? * L":         "Sat 2026-12-26 03:00",
		"0 0 3 ? * 6L":        "Fri 2027-01-29 03:00",
		"0 0 3 ? * MON#2":     "Mon 2027-01-11 03:00",
		"0 0 3 * * ? 2030":    "Tue 2030-01-01 03:00",
		"0 0 3 29 2 ? 2027/5": "Sun 2032-02-29 03:00",

		"0 3 * * *": "warned", "0 0 3 ? * 0": "warned", "0 0 24 * * ?": "warned", "0 0/0 * * * ?": "warned",
		"0 0 3 ? * 2#6": "warned", "daily": "warned",
	} {
		c, got := preview(
			withOptions(
				fmt.Sprintf("%s, %speriodic.savepoint.interval: %q", stateDirectories, flinkconfig.OperatorPrefix, text),
			),
		), "never"
		if schedule := c.plan.Options.Snapshots.Savepoints; schedule != nil {
			got = schedule(friday).Format("Mon 2006-01-02 15:04")
		} else if strings.Contains(c.plan.Warnings(), "no periodic savepoint is taken") {
			got = "warned"
		}
		expect(t, text, got+c.plan.Invalid, want)
	}
}
