package operatorconfig

import (
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/quartz"
	"stoker.dev/stoker/internal/status/timers"
)

func FuzzTimes(f *testing.F) {
	for _, seed := range []string{
		"30 s", "5", "99999999999999999999 d", "0 0 3 * * ?", "0 */5 1-3 ? * 2-6 *", "0 0 0 30 2 ?",
		"9:30:0-1:0:0 && * * * ? * 1,7",
	} {
		f.Add(seed)
	}
	for _, seed := range []string{"P1DT-2H0.5S", "0 0 3 L-2W * ? 2030/2", "0 0 22-2/3 ? NOV-FEB 6#5"} {
		f.Add(seed)
	}
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		if duration, _ := flinkconfig.ParseDuration(text); duration < 0 || duration > timers.MaxDuration {
			t.Fatalf("%q lasts %v", text, duration)
		}
		if times, ok := quartz.Parse(text); ok && !times.Next(now).IsZero() && !strings.Contains(text, "&&") {
			if next := times.Next(now); !next.After(now) || !parsePeriod(text)(next) {
				t.Fatalf("%q is next due at %v, which is in the past or not in its own period", text, next)
			}
		} else if covers := parsePeriod(text); covers != nil {
			covers(now)
		}
	})
}
