package flinkconfig

import (
	"fmt"
	"slices"
	"testing"
)

func FuzzSize(f *testing.F) {
	for _, seed := range []string{
		"2048m", "2 gb", "1.5Gi", "1 tebibytes", "1e3", "1e999999999", "1e-999999999", "99999999999t",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, ok := ParseSize(text)
		if again, _ := ParseSize(fmt.Sprint(size)); ok && (size < 0 || size > MaxSize || again != size) {
			t.Fatalf("%q is %d bytes, which read back as %d", text, size, again)
		}
	})
}

func FuzzLists(f *testing.F) {
	f.Add(`a; 'b;''c' ;"d"x;;'e`)
	f.Fuzz(func(t *testing.T, text string) {
		items := append(SplitEscaped(text, ';'), text)
		if again := SplitEscaped(joinEscaped(items, ';'), ';'); !slices.Equal(again, items) {
			t.Fatalf("%q read back as %q", items, again)
		}
	})
}
