package flink

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"stoker.dev/stoker/internal/lifecycle"
	h "stoker.dev/stoker/test/harness"
)

func FuzzSize(f *testing.F) {
	for _, seed := range []string{"2048m", "2 gb", "1.5Gi", "1 tebibytes", "1e3", "1e999999999", "1e-999999999", "99999999999t"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, ok := parseSize(text)
		if again, _ := parseSize(fmt.Sprint(size)); ok && (size < 0 || size > maxSize || again != size) {
			t.Fatalf("%q is %d bytes, which read back as %d", text, size, again)
		}
	})
}

func FuzzTimes(f *testing.F) {
	for _, seed := range []string{"30 s", "5", "99999999999999999999 d", "0 0 3 * * ?", "0 */5 1-3 ? * 2-6 *", "0 0 0 30 2 ?", "9:30:0-1:0:0 && * * * ? * 1,7"} {
		f.Add(seed)
	}
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		if duration, _ := parseDuration(text); duration < 0 || duration > lifecycle.Longest {
			t.Fatalf("%q lasts %v", text, duration)
		}
		if times, ok := parseQuartz(text); ok && !times.Next(now).IsZero() && !strings.Contains(text, "&&") {
			if next := times.Next(now); !next.After(now) || !parsePeriod(text)(next) {
				t.Fatalf("%q is next due at %v, which is in the past or not in its own period", text, next)
			}
		} else if covers := parsePeriod(text); covers != nil {
			covers(now)
		}
	})
}

func FuzzLists(f *testing.F) {
	f.Add(`a; 'b;''c' ;"d"x;;'e`)
	f.Fuzz(func(t *testing.T, text string) {
		items := append(splitEscaped(text, ';'), text)
		if again := splitEscaped(joinEscaped(items, ';'), ';'); !slices.Equal(again, items) {
			t.Fatalf("%q read back as %q", items, again)
		}
	})
}

// An option that is not refused reaches Flink as it was written, and brings no other with it.
func FuzzOption(f *testing.F) {
	f.Add("a.b", "c: #d\ne: f")
	f.Add("a", "on")
	f.Add("a", "b\u007f\u0085\u009f\ufffec")
	f.Fuzz(func(t *testing.T, key, value string) {
		if key = "my." + key; !utf8.ValidString(key) || !utf8.ValidString(value) || strings.TrimSpace(value) == "" {
			return
		}
		for _, version := range []string{"v1_18", "v2_1"} {
			object := meter("{flinkVersion: " + version + "}")
			plain := optionsIn(t, previewOf(object))
			object.Spec = merge(object.Spec, h.Must(json.Marshal(map[string]any{"flinkConfiguration": map[string]string{key: value}})), false)
			if built := previewOf(object); built.Objects != nil {
				if got := optionsIn(t, built); len(got) != len(plain)+1 || strings.TrimSpace(fmt.Sprint(got[key])) != strings.TrimSpace(value) {
					t.Fatalf("%s: %q with the value %q reads as %q", version, key, value, got)
				}
			}
		}
	})
}

func optionsIn(t *testing.T, c *cluster) map[string]any {
	files, read := c.ConfigMaps[0].Data, map[string]any{}
	h.Check(t, yaml.Unmarshal([]byte(files[ConfFile]), &read))
	for line := range strings.Lines(files[LegacyConfFile]) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ": ")
		read[key] = value
	}
	return read
}
