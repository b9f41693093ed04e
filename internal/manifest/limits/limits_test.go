package limits

import (
	"strings"
	"testing"
)

func TestDepth(t *testing.T) {
	for name, c := range map[string]struct {
		json string
		want int
	}{
		"a scalar":             {`1`, 0},
		"maps and lists":       {`{"a": [{"b": 1}], "c": {}}`, 3},
		"brackets in a string": {`{"a": "[[{"}`, 1},
		"an escaped quote":     {`{"a": "\"[["}`, 1},
	} {
		if got := Depth([]byte(c.json)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestHugeQuantitiesAreRejected(t *testing.T) {
	for text, wantValid := range map[string]bool{
		"500m": true, "2Gi": true, "1e3": true, "1e-999999999": false, strings.Repeat("1", 100): false,
	} {
		if _, err := ParseQuantity(text); (err == nil) != wantValid {
			t.Errorf("%s: got the error %v, want valid: %t", text, err, wantValid)
		}
	}
}
