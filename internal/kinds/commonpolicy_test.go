package kinds

import (
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/timers"
)

func parseJobSpec(t *testing.T, text string) *commonv1.JobSpec {
	t.Helper()
	spec := &commonv1.JobSpec{}
	if err := yaml.UnmarshalStrict([]byte(text), spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestRetentionComesFromTheFirstSourceThatSetsIt(t *testing.T) {
	minutes := func(n time.Duration) timers.Retention { return timers.Retention{AfterFailed: new(n * time.Minute)} }
	for name, test := range map[string]struct {
		spec     string
		settings Settings
		defaults CleanupDefaults
		want     time.Duration
	}{
		"nothing is set":     {want: timers.Forever},
		"the kind's default": {defaults: CleanupDefaults{OfKind: minutes(1)}, want: time.Minute},
		"the settings over the kind's default": {
			settings: Settings{Cleanup: minutes(2)},
			defaults: CleanupDefaults{OfKind: minutes(1)},
			want:     2 * time.Minute,
		},
		"the API's own field over the settings": {
			settings: Settings{Cleanup: minutes(2)},
			defaults: CleanupDefaults{FromSpec: minutes(3)},
			want:     3 * time.Minute,
		},
		"spec.cleanup over the API's own field": {
			spec:     "cleanup: {afterFailed: 4m}",
			defaults: CleanupDefaults{FromSpec: minutes(3)},
			want:     4 * time.Minute,
		},
		"the administrator's limit over spec.cleanup": {
			spec:     "cleanup: {afterFailed: never}",
			settings: Settings{MaxRetention: new(time.Hour)},
			want:     time.Hour,
		},
	} {
		policy, _ := ReadCommonPolicy(&test.settings, parseJobSpec(t, test.spec), test.defaults)
		if got := *policy.Cleanup.AfterFailed; got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestInvalidCommonFieldIsNamedAndTurnsCleanupOff(t *testing.T) {
	rule := func(text string) string { return "failurePolicy: {rules: [" + text + "]}" }
	for spec, want := range map[string]string{
		"sidecarGracePeriodSeconds: -1":       "spec.sidecarGracePeriodSeconds",
		"startDeadlineSeconds: 0":             "spec.startDeadlineSeconds",
		"activeDeadlineSeconds: -5":           "spec.activeDeadlineSeconds",
		"cleanup: {afterFailed: soon}":        "spec.cleanup.afterFailed",
		"failurePolicy: {maxDisruptions: -1}": "spec.failurePolicy.maxDisruptions",

		rule("{action: Retry}"): `the action "Retry"`,
		rule("{action: Count}"): "either onExitCodes or onPodConditions",
		rule("{action: Count, onExitCodes: {operator: Is, values: [1]}}"):    `the operator "Is"`,
		rule("{action: Count, onExitCodes: {operator: In, values: [0]}}"):    "could never match",
		rule("{action: Count, onPodConditions: [{type: A, status: Maybe}]}"): "a status that is not",
	} {
		policy, findings := ReadCommonPolicy(DefaultSettings(), parseJobSpec(t, spec), CleanupDefaults{})
		if got := findings.Summary(finding.Error); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want an error with %q", spec, got, want)
		}
		if policy.Cleanup != (timers.Retention{}) {
			t.Errorf("%s: the policy cleans up", spec)
		}
	}
}
