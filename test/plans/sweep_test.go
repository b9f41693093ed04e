package plans_test

import (
	"testing"

	"stoker.dev/stoker/internal/manifest/finding"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func TestFindingIsAboutAField(t *testing.T) {
	for name, tc := range map[string]struct {
		findingField, path string
		want               bool
	}{
		"the same field":      {"spec.image", "spec.image", true},
		"another field":       {"spec.image", "spec.imagePullPolicy", false},
		"an item of a list":   {"spec.ports[3].name", "spec.ports[].name", true},
		"a quoted key":        {`spec.files["spark-env.sh"]`, "spec.files.spark-env.sh", true},
		"an enclosing object": {"spec.monitoring", "spec.monitoring.port", true},
		"a whole role":        {"spec.driver", "spec.driver.memory", false},
		"a whole mount":       {"spec.driver.volumeMounts[0]", "spec.driver.volumeMounts[].subPath", false},
		"an inherited field":  {"spec.nodes.roleGroups.default.cliOverrides", "spec.nodes.cliOverrides.*", true},
	} {
		t.Run(name, func(t *testing.T) {
			h.Expect(t, "match", plans.IsAboutField(tc.path)(finding.Finding{Field: tc.findingField}), tc.want)
		})
	}
}
