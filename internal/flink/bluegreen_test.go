package flink

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	h "stoker.dev/stoker/test/harness"
)

func pairOf(name, spec string, template ...string) *Pair {
	object := meter(template...)
	object.Name = name
	return ReadBlueGreen(dialect.DefaultSettings(), object, h.Merge(`template: {spec: `+string(object.Spec)+`}`, spec))
}

func TestBlueGreenFindingsNameTheirField(t *testing.T) {
	for want, pair := range map[string]*Pair{
		"error spec.template.spec.image: no image":                                     pairOf("a", "{}", "{image: null}"),
		"error spec.template.spec.job: a session cluster":                              pairOf("a", "{}", "{job: null}"),
		"error spec.template.spec.flinkConfiguration: under one":                       pairOf("a", "{}", options(keyJobID+": "+strings.Repeat("a", 32))),
		"error metadata.name: this leaves no room":                                     pairOf(strings.Repeat("a", 40), "{}"),
		"error spec.ingress.template:":                                                 pairOf("a", "ingress: {template: 'a b'}"),
		`error spec.configuration["kubernetes.operator.bluegreen.abort.grace-period"]`: pairOf("a", "configuration: {"+pairKeys()[0]+": soon}"),
		`warning spec.configuration["parallelism.default"]`:                            pairOf("a", "configuration: {parallelism.default: '2'}"),
		"warning spec.template.spec.flinkConfiguration: a switch takes a savepoint": pairOf("a", "{}",
			"job: {upgradeMode: last-state}", options("state.checkpoints.dir: 's3://c'")),
	} {
		if len(pair.Findings) != 1 || !strings.HasPrefix(fmt.Sprint(pair.Findings[0].Severity, " ", pair.Findings[0]), want) {
			t.Errorf("got %v, want %s", pair.Findings, want)
		}
		expect(t, want+" is invalid", pair.Invalid != "", strings.HasPrefix(want, string(finding.Error)))
	}
	expect(t, "the longest name", pairOf(strings.Repeat("a", 39), "{}").Colours[v1beta1.Green].Invalid, "")
}

func TestEachColourHasAnAddressOfItsOwn(t *testing.T) {
	for template, want := range map[string]string{
		"jobs.example.com/{{name}}": "green-jobs.example.com/a-green", "https://a.example.com": "green-a.example.com",
		"/jobs/{{name}}": "/jobs/a-green", "/jobs": "/green/jobs",
	} {
		rule := pairOf("a", "{}", fmt.Sprintf("ingress: {template: %q}", template)).Colours[v1beta1.Green].Preview.Ingress.Spec.Rules[0]
		expect(t, template, rule.Host+rule.HTTP.Paths[0].Path, want)
	}
}
