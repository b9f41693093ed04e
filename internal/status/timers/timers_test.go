package timers

import (
	"math"
	"testing"
	"time"
)

func TestDurationsAreClamped(t *testing.T) {
	for name, c := range map[string]struct{ got, want time.Duration }{
		"seconds":               {Seconds(90), 90 * time.Second},
		"milliseconds":          {Millis(1500), 1500 * time.Millisecond},
		"a negative number":     {Seconds(-1), 0},
		"too many seconds":      {Seconds(math.MaxInt64), MaxDuration},
		"too many milliseconds": {Millis(math.MaxInt64), MaxDuration},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestParseRetention(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "never": Forever, "15d2h": 362 * time.Hour, "1m5ms": time.Minute + 5*time.Millisecond,
		"99999999999999999999d1h": MaxDuration,
	} {
		if got, err := ParseRetention(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5", "-1h", "1.5h", "2h1d"} {
		if got, err := ParseRetention(text); err == nil {
			t.Errorf("%q was accepted as %v", text, got)
		}
	}
}
