package flinkconfig

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stoker.dev/stoker/internal/status/timers"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

func TestParseSize(t *testing.T) {
	const invalid = -1
	for text, wantMebibytes := range map[string]int64{
		"2048m": 2048, "2g": 2048, "2G": 2048, "2 gb": 2048, "2Gi": 2048, "1.5Gi": 1536, "1 gibibytes": 1024,
		"1073741824": 1024,
		"2gi":        2048, "2GiB": 2048, "2gib": 2048, "2048mi": 2048, " 2 Gi ": 2048, "1.5g": 1430, "1.5GB": 1430,
		"1500.5m": 1430, "2048000.5k": 1953, "2e9": 1907,
		"2 gigs": invalid, "b": invalid, "-1Gi": invalid, "lots": invalid, "99999999999t": invalid, "": invalid,
	} {
		got := int64(invalid)
		if size, ok := ParseSize(text); ok {
			got = size / Mebibyte
		}
		h.Expect(t, text, got, wantMebibytes)
	}
}

func TestListsSurviveFlinksOwnSyntax(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.StringOf(rapid.SampledFrom([]rune(`a ;:,'"`)))).Draw(t, "items")
		if got := SplitEscaped(joinEscaped(items, ';'), ';'); !slices.Equal(got, items) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestDurationsAreReadAsFlinkReadsThem(t *testing.T) {
	const bad = -1
	for text, want := range map[string]time.Duration{
		"30000": 30 * time.Second, "10 s": 10 * time.Second, "10min": 10 * time.Minute, "2M": 2 * time.Minute,
		"1 Day":    24 * time.Hour,
		"5 millis": 5 * time.Millisecond, "1.5 h": bad, "1h30m": bad, "-1 s": bad, "3 weeks": bad, "": bad,

		"PT1M": time.Minute, "pt1m": time.Minute, "+PT1M": time.Minute, "P1DT2H": 26 * time.Hour,
		"PT0.5S": time.Second / 2, "PT1,5S": 3 * time.Second / 2,
		"PT1H-30M": 30 * time.Minute, "P99999999999999D": timers.MaxDuration,
		"P1W": bad, "PT-1M": bad, "-PT1M": bad, "P": bad, "PT": bad, "P1DT": bad, "PT1.5M": bad,
	} {
		if got, ok := ParseDuration(text); ok != (want >= 0) || ok && got != want {
			t.Errorf("%q: got %v and %t, want %v", text, got, ok, want)
		}
	}
}
