package resources

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"stoker.dev/stoker/internal/kube/volumes"
	_ "stoker.dev/stoker/test/seed"
)

// Running jobs have these IDs in labels, and each status write derives the IDs again.
func TestAttemptIDsNeverChange(t *testing.T) {
	attempt := Attempt{JobUID: "bfd2cde5-c04a-43b5-9187-0d2512cc4a54", Number: 1}
	if id, appID := attempt.ID(), attempt.AppID(); id != "a8383c14-590e-55b4-8897-3c72c4d7d43c" ||
		appID != "spark-a8383c14590e55b488973c72c4d7d43c" {
		t.Errorf("got %s and %s", id, appID)
	}
}

func TestAnyAppNameGivesValidNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := newObjectNames(
			rapid.StringN(0, 300, -1).Draw(t, "name"),
			Attempt{JobUID: "uid", Number: rapid.Int32().Draw(t, "attempt")},
		)
		for _, problems := range [][]string{
			validation.IsDNS1035Label(n.service), validation.IsDNS1123Subdomain(n.prefix + "-driver-pvc-10"),
			validation.IsDNS1123Subdomain(n.configMap), validation.IsValidLabelValue(n.appNameLabel),
		} {
			if len(problems) > 0 {
				t.Fatalf("%+v: %v", n, problems)
			}
		}
	})
}

func TestVolumeNameMatchesTheKubeflowOperator(t *testing.T) {
	for name, want := range map[string]string{
		"plain":                 "plain-vol",
		"a.b":                   "a-b-2e7336dc-vol",
		strings.Repeat("a", 60): strings.Repeat("a", 50) + "-11ee3912-vol",
	} {
		if got := volumes.VolumeName(name, "-vol"); got != want {
			t.Errorf("VolumeName(%q) = %q, want %q", name, got, want)
		}
	}
}
