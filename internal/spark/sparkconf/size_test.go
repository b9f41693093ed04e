package sparkconf

import (
	"testing"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{
		"512m": 512 * MiB, "4g": 4 * GiB, "4G": 4 * GiB, "4Gi": 4 * GiB, "4gb": 4 * GiB, "4GiB": 4 * GiB, "4 GB": 4 * GiB,
		"1.5g": 1536 * MiB, ".5g": 512 * MiB, "0.1g": 107374182, "1000": 1000 * MiB, "512Mi": 512 * MiB, "2t": 2 * TiB,
		"100b": 100, "0": 0,
	} {
		if got, err := ParseSize(text, MiB); err != nil || got != want {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{
		"", "g", "-1g", "4x", "1,5g", "1e3", "4 g b", "4ib", "1/2g", "9999999p", "99999999999999999999",
	} {
		if got, err := ParseSize(text, MiB); err == nil {
			t.Errorf("ParseSize(%q) = %d, want an error", text, got)
		}
	}
}
