package lifecycle

import (
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/internal/status/timers"
)

func FuzzRetention(f *testing.F) {
	for _, seed := range []string{"never", "0", "15d2h", "1h2m3s4ms", "99999999999999999999d1ms"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		keep, err := timers.ParseRetention(text)
		if err != nil || text == "never" {
			return
		}
		goDuration, err := time.ParseDuration(text)
		if keep < 0 || keep > timers.MaxDuration || err == nil && keep != min(goDuration, timers.MaxDuration) ||
			keep == 0 && strings.ContainsAny(text, "123456789") {
			t.Fatalf("%q is %v; to Go it is %v", text, keep, goDuration)
		}
	})
}
