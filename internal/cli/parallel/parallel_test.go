package parallel

import (
	"slices"
	"strings"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	for _, text := range []string{"", "a", strings.Repeat("abc", 1000)} {
		got, want := Map(strings.Split(text, ""), strings.ToUpper), strings.Split(strings.ToUpper(text), "")
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
