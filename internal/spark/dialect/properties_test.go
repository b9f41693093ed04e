package dialect_test

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
	h "stoker.dev/stoker/test/harness"
)

// describeFindings returns "severity field" for each finding, separated by commas.
func describeFindings(findings finding.List) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprint(f.Severity, " ", f.Field))
	}
	return strings.Join(parts, ", ")
}

func TestReadVersion(t *testing.T) {
	for name, tc := range map[string]struct{ text, wantVersion, wantFindings string }{
		"a full version":     {"4.1.2", "4.1.2", ""},
		"a leading v":        {"v3.0.0", "3.0.0", ""},
		"no version":         {"", "3.5", "warning spec.version"},
		"not a version":      {"latest", "3.5", "warning spec.version"},
		"older than Spark 3": {"2.4.5", "3.5", "error spec.version"},
	} {
		t.Run(name, func(t *testing.T) {
			var findings finding.List
			h.Expect(t, "version", dialect.ReadVersion(tc.text, "spec.version", &findings).Text, tc.wantVersion)
			h.Expect(t, "findings", describeFindings(findings), tc.wantFindings)
		})
	}
}

func TestSetPropertiesRecordsTheFieldOfEachEntry(t *testing.T) {
	conf := sparkconf.Conf{}
	dialect.SetProperties(conf, "spark.hadoop.", "spec.hadoopConf", map[string]string{"fs.key": "value"})
	want := sparkconf.Setting{Value: "value", Field: `spec.hadoopConf["fs.key"]`}
	h.Expect(t, "setting", conf["spark.hadoop.fs.key"], want)
}

func TestPrependToList(t *testing.T) {
	for name, tc := range map[string]struct{ existing, added, wantValue, wantField string }{
		"nothing to add":       {"a, b", "", "a, b", "old"},
		"an empty property":    {"", "a,b", "a,b", "new"},
		"added items go first": {"a", "b", "b,a", "new"},
		"a duplicate is moved": {"a, b ,c", " b,, ", "b,a,c", "new"},
	} {
		t.Run(name, func(t *testing.T) {
			conf := sparkconf.Conf{"key": {Value: tc.existing, Field: "old"}}
			dialect.PrependToList(conf, "key", "new", dialect.SplitList(tc.added))
			h.Expect(t, "setting", conf["key"], sparkconf.Setting{Value: tc.wantValue, Field: tc.wantField})
		})
	}
}

func TestInheritableLabels(t *testing.T) {
	labels := map[string]string{"team": "data", "kueue.x-k8s.io/queue-name": "batch", "spark-role": "mine"}
	h.Expect(t, "inherited labels", fmt.Sprint(dialect.InheritableLabels(labels)), "map[team:data]")
	h.Expect(t, "labels of the resource", len(labels), 3)
}

func TestCheckMode(t *testing.T) {
	for mode, want := range map[string]string{
		"":        "",
		"cluster": "",
		"client":  "warning spec.mode",
		"local":   "error spec.mode",
	} {
		var findings finding.List
		dialect.CheckMode(mode, &findings)
		h.Expect(t, "findings for "+mode, describeFindings(findings), want)
	}
}

func TestDefaultsKeys(t *testing.T) {
	for name, tc := range map[string]struct{ text, want string }{
		"an empty file":   {"", ""},
		"keys are sorted": {"# comment\nspark.b 1\nspark.a=2\n", "spark.a, spark.b"},
		"a bad escape":    {`spark.a=\u12`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			h.Expect(t, "keys", dialect.DefaultsKeys(tc.text), tc.want)
		})
	}
}

func TestWarnOfAppName(t *testing.T) {
	for name, tc := range map[string]struct {
		sparkConf map[string]string
		want      string
	}{
		"not set":        {nil, ""},
		"the job's name": {map[string]string{"spark.app.name": "tally"}, ""},
		"another name":   {map[string]string{"spark.app.name": "other"}, `warning spec.sparkConf["spark.app.name"]`},
	} {
		t.Run(name, func(t *testing.T) {
			var changes finding.List
			dialect.WarnOfAppName(tc.sparkConf, "tally", &changes)
			h.Expect(t, "findings", describeFindings(changes), tc.want)
		})
	}
}
