package lifecycle

import (
	"strings"
	"testing"
	"time"
)

func FuzzRetention(f *testing.F) {
	for _, seed := range []string{"never", "0", "15d2h", "1h2m3s4ms", "99999999999999999999d1ms"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		keep, err := ParseRetention(text)
		if err != nil || text == "never" {
			return
		}
		gos, err := time.ParseDuration(text)
		if keep < 0 || keep > Longest || err == nil && keep != min(gos, Longest) || keep == 0 && strings.ContainsAny(text, "123456789") {
			t.Fatalf("%q is %v; to Go it is %v", text, keep, gos)
		}
	})
}
