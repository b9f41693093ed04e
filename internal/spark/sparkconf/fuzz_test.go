package sparkconf

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzSize(f *testing.F) {
	for _, seed := range []string{"512m", "1.5 GiB", ".5t", "7", "7.", "64p", "010k", "999999999999999999999999999999p"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, err := ParseSize(text, MiB)
		if again, _ := ParseSize(
			fmt.Sprint(int64(size), "b"),
			GiB,
		); err == nil &&
			(size < 0 || size > MaxSize || again != size) {
			t.Fatalf("%q is %d bytes, which read back as %d", text, size, again)
		}
	})
}

func FuzzProperties(f *testing.F) {
	f.Add("a b", " c\\\n#d")
	f.Add("=", "${a}\\u0041")
	f.Fuzz(func(t *testing.T, key, value string) {
		// A manifest is JSON, and so is valid UTF-8.
		key = "spark." + key
		if !utf8.ValidString(key) || !utf8.ValidString(value) {
			return
		}
		read, err := ParseProperties(FormatProperties(map[string]string{key: value}), "file")
		if err != nil || len(read) != 1 || read[key].Value != strings.TrimSpace(value) {
			t.Fatalf("%q=%q reads as %q (%v)", key, value, read, err)
		}
		_, _ = ParseProperties(value, "file")
	})
}
