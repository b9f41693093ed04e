package sparkconf

import (
	"testing"
)

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]Version{
		"3.5.5": {3, 5, "3.5.5"}, "v4.0": {4, 0, "4.0"}, "4": {4, 0, "4"}, "3.10.1": {3, 10, "3.10.1"},
		"3.5.0-amzn-1": {3, 5, "3.5.0-amzn-1"}, "4.2.0-preview1": {4, 2, "4.2.0-preview1"},
	} {
		if got, err := ParseVersion(text); err != nil || got != want {
			t.Errorf("ParseVersion(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "latest", "3.5.", "3.5 beta", "{{ version }}"} {
		if got, err := ParseVersion(text); err == nil {
			t.Errorf("ParseVersion(%q) = %v, want an error", text, got)
		}
	}
}
