package flinkplan

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	h "stoker.dev/stoker/test/harness"
)

func readBlueGreenWith(name, spec string, template ...string) *BlueGreenPlan {
	object := deploymentWith(template...)
	object.Name = name
	return ReadBlueGreen(kinds.DefaultSettings(), object, h.Merge(`template: {spec: `+string(object.Spec)+`}`, spec))
}

func TestBlueGreenFindingsNameTheirField(t *testing.T) {
	read := readBlueGreenWith
	tests := []struct {
		plan *BlueGreenPlan
		want string
	}{
		{read("a", "{}", "{image: null}"), "warning spec.template.spec.image: no image"},
		{read("a", "{}", "{job: null}", withOptions(withHA)), "error spec.template.spec.job: a session cluster"},
		{
			read("a", "{}", withOptions(flinkconfig.KeyJobID+": "+strings.Repeat("a", 32))),
			"error spec.template.spec.flinkConfiguration: under one",
		},
		{read(strings.Repeat("a", 40), "{}"), "error metadata.name: this leaves no room"},
		{read("a", "ingress: {template: 'a b'}"), "error spec.ingress.template:"},
		{
			read("a", "configuration: {"+keyAbortGracePeriod+": soon}"),
			`error spec.configuration["kubernetes.operator.bluegreen.abort.grace-period"]`,
		},
		{read("a", "configuration: {parallelism.default: '2'}"), `warning spec.configuration["parallelism.default"]`},
		{
			read("a", "{}", "job: {upgradeMode: last-state}", withOptions("state.checkpoints.dir: 's3://c'")),
			"warning spec.template.spec.flinkConfiguration: a switch takes a savepoint",
		},
	}
	for _, test := range tests {
		pair, want := test.plan, test.want
		if len(pair.Findings) != 1 || !strings.HasPrefix(fmt.Sprint(pair.Findings[0].Severity, " ", pair.Findings[0]), want) {
			t.Errorf("got %v, want %s", pair.Findings, want)
		}
		expect(t, want+" is invalid", pair.Invalid != "", strings.HasPrefix(want, string(finding.Error)))
	}
	expect(t, "the longest name", readBlueGreenWith(strings.Repeat("a", 39), "{}").Colors[v1beta1.Green].Invalid, "")
}

func TestEachColorHasAnAddressOfItsOwn(t *testing.T) {
	for template, want := range map[string]string{
		"jobs.example.com/{{name}}": "green-jobs.example.com/a-green", "https://a.example.com": "green-a.example.com",
		"/jobs/{{name}}": "/jobs/a-green", "/jobs": "/green/jobs",
	} {
		rule := readBlueGreenWith("a", "{}",
			fmt.Sprintf("ingress: {template: %q}", template)).Colors[v1beta1.Green].Preview.Ingress.Spec.Rules[0]
		expect(t, template, rule.Host+rule.HTTP.Paths[0].Path, want)
	}
}
