package stackable

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "stoker.dev/stoker/test/seed"
)

// The lines hold nothing that bash would expand or run.
func TestWordsAreThoseOfBash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := []string{"a", "é", "-b=", " ", "\t", "'", "'", `"`, `"`, `\`, `\\`, `\$/`}
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 12).Draw(t, "line"), "") + " end"
		out, refused := exec.CommandContext(t.Context(), "bash", "-c", `printf '%s\0' `+line).Output()
		words, _, err := split(line)
		if (err != nil) != (refused != nil) || err == nil && !slices.Equal(texts(words), strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")) {
			t.Fatalf("got %q and %v; bash gives %q and %v", texts(words), err, out, refused)
		}
	})
}

func TestWhatAShellWouldRunStaysText(t *testing.T) {
	for line, want := range map[string]string{
		"$(rm -r a) b": "$(rm -r a)|b", "`a b`": "`a b`", `"$A b"`: "$A b", "a >b": "a|>b", "a #b": "a|#b", "${A}": "${A}", "a && \\\n b": "a|&&|b",
	} {
		if words, isSpecial, err := split(line); strings.Join(texts(words), "|") != want || !isSpecial || err != nil {
			t.Errorf("%q: got %q, %t and %v", line, texts(words), isSpecial, err)
		}
	}
}
