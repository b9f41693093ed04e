package operatorconfig

import (
	"testing"
	"time"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	h "stoker.dev/stoker/test/harness"
)

// readSpecOptions reads operator options, which are named without their prefix, as if a spec held them.
func readSpecOptions(values map[string]string) (Options, finding.List) {
	config := flinkconfig.Config{}
	for name, text := range values {
		config.Set(flinkconfig.OperatorPrefix+name, text, "spec.flinkConfiguration."+name)
	}
	var findings finding.List
	options := Read(config.Reader(&findings), kinds.DefaultSettings(), TaskManagerCapacity{})
	return options, findings
}

func checkDefault(name, text string) finding.List {
	return CheckDefaults(&kinds.Settings{FlinkDefaults: map[string]string{flinkconfig.OperatorPrefix + name: text}})
}

func TestSavepointCountBelowOneMeansOne(t *testing.T) {
	for _, count := range []string{"0", "-1"} {
		options, findings := readSpecOptions(map[string]string{"savepoint.history.max.count": count})
		if options.Snapshots.MaxSavepoints != 1 || len(findings) > 0 {
			t.Errorf("%s: got %d and %v", count, options.Snapshots.MaxSavepoints, findings)
		}
	}
}

func TestOnlyALiteralFalseForSnapshotResourcesDeletesFiles(t *testing.T) {
	for value, want := range map[string]bool{"false": true, "FALSE": true, "true": false, "ture": false, "": false} {
		options, _ := readSpecOptions(map[string]string{"snapshot.resource.enabled": value})
		if got := options.Snapshots; got.Dispose != want || got.HistoryInStatus != want {
			t.Errorf("%q: got %+v", value, got)
		}
	}
}

func TestKeysOfTheApacheOperatorsJavaProcessGetNoWarning(t *testing.T) {
	for _, name := range javaProcessKeys {
		h.Expect(t, name+" as a default", len(checkDefault(name, "1")), 0)
		_, findings := readSpecOptions(map[string]string{name: "1"})
		h.Expect(t, name+" in a spec", len(findings), 0)
	}
}

func TestInstallWideKeyIsWarnedOfOnlyInASpec(t *testing.T) {
	h.Expect(t, "findings for a default", len(checkDefault("reconcile.interval", "1 min")), 0)

	options, findings := readSpecOptions(map[string]string{"reconcile.interval": "1 min"})
	h.ExpectPhrases(t, findings.Summary(finding.Warning), "only an administrator")
	h.Expect(t, "the interval", options.Install.ReconcileInterval, 15*time.Second)
}

func TestParsePeriod(t *testing.T) {
	mondayAtTen := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	tests := map[string]struct {
		period string
		want   bool
	}{
		"within a range":          {"9:30-11:30", true},
		"at the end of a range":   {"9:30:00-10:00:00", true},
		"outside a range":         {"10:00:01-11:00", false},
		"a range across midnight": {"23:00-10:30", true},
		"a cron expression":       {"* * 10 ? * MON", true},
		"only one of two":         {"9:30-11:30 && * * * ? * TUE", false},
	}
	for name, test := range tests {
		h.Expect(t, name, parsePeriod(test.period)(mondayAtTen), test.want)
	}
}
