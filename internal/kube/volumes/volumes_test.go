package volumes

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

func TestVolumeNamesAreValidAndDistinct(t *testing.T) {
	if got := VolumeName("logs", "-volume"); got != "logs-volume" {
		t.Errorf("a valid name became %s", got)
	}
	long := strings.Repeat("a", 100)
	seen := map[string]bool{}
	for _, name := range []string{"a-b", "a.b", long + "1", long + "2"} {
		got := VolumeName(name, "-volume")
		if len(validation.IsDNS1123Label(got)) > 0 || !strings.HasSuffix(got, "-volume") || seen[got] {
			t.Errorf("%s became %s, which is invalid or already in use", name, got)
		}
		seen[got] = true
	}
}
