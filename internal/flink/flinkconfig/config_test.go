package flinkconfig

import (
	"testing"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	h "stoker.dev/stoker/test/harness"
)

func TestDeprecatedNamesAreRead(t *testing.T) {
	for key, names := range deprecatedNames {
		for _, deprecated := range names {
			spec := Config{deprecated: {Text: "spec"}}
			defaults := Config{key: {Text: "default"}}
			h.Expect(t, deprecated+" over a default", spec.MergedOver(defaults).Get(key), "spec")

			both := Config{deprecated: {Text: "deprecated"}, key: {Text: "current"}}
			h.Expect(t, deprecated+" beside the current name", both.Get(key), "current")
		}
	}
}

func TestDefaults(t *testing.T) {
	settings := &kinds.Settings{FlinkDefaults: map[string]string{
		"a":                                    "general",
		LayerPrefix + "namespace.team.a":       "namespace",
		LayerPrefix + "namespace.cleared.a":    "",
		LayerPrefix + "flink-version.v1_19+.a": "from 1.19",
		LayerPrefix + "flink-version.v1_20.a":  "exactly 1.20",
	}}
	tests := map[string]struct {
		namespace string
		version   Version
		want      string
	}{
		"no layer applies":                  {"other", V1_18, "general"},
		"a namespace wins over the general": {"team", V1_18, "namespace"},
		"an empty value clears the general": {"cleared", V1_18, ""},
		"a version wins over a namespace":   {"team", V2_0, "from 1.19"},
		"the exact version wins over all":   {"team", 120, "exactly 1.20"},
	}
	for name, test := range tests {
		h.Expect(t, name, Defaults(settings, test.namespace, test.version).Get("a"), test.want)
	}
}

func TestRender(t *testing.T) {
	tests := map[string]struct {
		version            Version
		text               string
		wantFile, wantText string
		wantErrors         int
	}{
		"flat before Flink 2":      {V1_19, "on", FlatFile, "a.b: on\n", 0},
		"YAML from Flink 2":        {V2_0, "on", YAMLFile, `"a.b": "on"` + "\n", 0},
		"YAML for a hash":          {V1_19, "#1", YAMLFile, `"a.b": "#1"` + "\n", 0},
		"a hash before Flink 1.19": {V1_18, "#1", FlatFile, "a.b: #1\n", 1},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			var findings finding.List
			file, text := Config{"a.b": {Text: test.text}}.Render([]string{"a.b"}, test.version, &findings)
			h.Expect(t, "file", file, test.wantFile)
			h.Expect(t, "content", text, test.wantText)
			h.Expect(t, "errors", len(findings), test.wantErrors)
		})
	}
}
