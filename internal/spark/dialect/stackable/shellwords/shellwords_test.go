package shellwords

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "stoker.dev/stoker/test/seed"
)

// The lines hold nothing that bash would expand or run.
func TestSplitMatchesBash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := []string{"a", "é", "-b=", " ", "\t", "'", "'", `"`, `"`, `\`, `\\`, `\$/`}
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 12).Draw(t, "line"), "") + " end"
		out, refused := exec.CommandContext(t.Context(), "bash", "-c", `printf '%s\0' `+line).Output()
		words, _, err := Split(line)
		if (err != nil) != (refused != nil) ||
			err == nil && !slices.Equal(Texts(words), strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")) {
			t.Fatalf("got %q and %v; bash gives %q and %v", Texts(words), err, out, refused)
		}
	})
}

func TestWhatAShellWouldRunStaysText(t *testing.T) {
	for line, want := range map[string]string{
		"$(rm -r a) b": "$(rm -r a)|b",
		"`a b`":        "`a b`",
		`"$A b"`:       "$A b",
		"a >b":         "a|>b",
		"a #b":         "a|#b",
		"${A}":         "${A}",
		"a && \\\n b":  "a|&&|b",
	} {
		if words, needsShell, err := Split(line); strings.Join(Texts(words), "|") != want || !needsShell ||
			err != nil {
			t.Errorf("%q: got %q, %t and %v", line, Texts(words), needsShell, err)
		}
	}
}

func FuzzWords(f *testing.F) {
	for _, seed := range []string{`a 'b c' "d\"$(E)" f\ g`, "$(a b) `c` $$ \\\n", `"`, `\`, `''`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		words, _, err := Split(line)
		if err != nil {
			return
		}
		var quoted []string
		for _, w := range words {
			quoted = append(quoted, "'"+strings.ReplaceAll(w.text, "'", `'\''`)+"'")
			if slices.ContainsFunc(w.envReferences, func(at int) bool { return !envReference.MatchString(w.text[at:]) }) {
				t.Fatalf("%q has no variable at each of %v", w.text, w.envReferences)
			}
		}
		again, needsShell, err := Split(strings.Join(quoted, " "))
		if err != nil || needsShell || !slices.Equal(Texts(again), Texts(words)) {
			t.Fatalf("%q splits into %q, and once those are quoted into %q (%t, %v)", line, Texts(words), Texts(again),
				needsShell, err)
		}
		// The kubelet reads $$ as $, so a word that is all text must come out as it went in.
		for i, passed := range ContainerArgs(again) {
			if strings.ReplaceAll(passed, "$$", "$") != again[i].text {
				t.Fatalf("%q is passed as %q", again[i].text, passed)
			}
		}
	})
}
