package kubeflow_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	h "stoker.dev/stoker/test/harness"
)

func retention(plan dialect.Plan) (text string) {
	for _, keep := range []*time.Duration{plan.Policy.Cleanup.AfterSucceeded, plan.Policy.Cleanup.AfterFailed} {
		if keep == nil || *keep == lifecycle.Never {
			text += " never"
		} else {
			text += fmt.Sprint(" ", keep.Hours())
		}
	}
	return text[1:]
}

func TestCleanupIsTheJobsOrElseTheOperatorsUnderTheCap(t *testing.T) {
	plain, settled := dialect.DefaultSettings(), dialect.DefaultSettings()
	settled.Cleanup.AfterSucceeded, settled.MostRetention = new(time.Hour), new(48*time.Hour)
	for spec, want := range map[string][2]string{
		"{}": {"never never", "1 48"},
		"{cleanup: {afterSucceeded: 0, afterFailed: 1d}}":     {"0 24", "0 24"},
		"{cleanup: {afterSucceeded: never, afterFailed: 3d}}": {"never 72", "48 48"},
		"{cleanup: {afterFailed: 2h}, driver: {cores: one}}":  {"never 2", "1 2"},
		"{cleanup: {afterSucceeded: 0, afterFailed: 1w}}":     {"never never", "never never"},
		"{cleanup: {afterSucceeded: 5}}":                      {"never never", "never never"},
		"{cleanup: [1d]}":                                     {"never never", "never never"},
		"{failurePolicy: {rules: [{action: Retry}]}}":         {"never never", "never never"},
	} {
		h.Expect(t, spec, [2]string{retention(kind.Preview(plain, object(spec))), retention(kind.Preview(settled, object(spec)))}, want)
	}
	capped := kind.Preview(settled, object("{cleanup: {afterFailed: never}}"))
	h.ExpectPhrases(t, capped.Warnings(), "spec.cleanup.afterFailed", "48h")
}

func TestBadControlsAreRefusedWithAnExampleAndStopNoStoredJob(t *testing.T) {
	rule := func(text string) string { return "{failurePolicy: {rules: [" + text + "]}}" }
	const field, example = "spec.failurePolicy.rules[0]", "{action: FailJob"
	for spec, phrases := range map[string][]string{
		"{cleanup: {afterFailed: 1.5h}}":                                     {"spec.cleanup.afterFailed", `"1.5h"`, "15d2h"},
		"{startDeadlineSeconds: 0}":                                          {"spec.startDeadlineSeconds", "600"},
		"{activeDeadlineSeconds: -1}":                                        {"spec.activeDeadlineSeconds", "600"},
		"{failurePolicy: {maxDisruptions: -1}}":                              {"maxDisruptions", "10"},
		rule("{action: Retry, onPodConditions: [{type: A}]}"):                {field, `"Retry"`, example},
		rule("{action: Count}"):                                              {field, "either", example},
		rule("{action: Count, onExitCodes: {operator: Is, values: [1]}}"):    {field, `"Is"`, example},
		rule("{action: Count, onExitCodes: {operator: In, values: [0]}}"):    {field, "a 0", example},
		rule("{action: Count, onPodConditions: [{type: A, status: Maybe}]}"): {field, "status", example},
	} {
		l := launchOf(t, object(spec))
		h.ExpectPhrases(t, l.Findings.Summary(finding.Error), phrases...)
		h.ExpectPhrases(t, l.Warnings(), phrases[0])
		h.Expect(t, spec+" leaves rules and deadlines", fmt.Sprint(l.Policy.Rules, l.Policy.StartDeadline, l.Policy.ActiveDeadline), "[] 0s 0s")
	}
}

func TestConfidentialValues(t *testing.T) {
	values := planOf(object(`{
		sparkConf: {spark.a: a-long-value, spark.b: "true", spark.db.password: pw1}, hadoopConf: {fs.key: hadoop-value},
		arguments: [--day, "2030-01-01", --token, arg-token, --api-key=arg-key],
		driver: {javaOptions: -Dx=1 -Ddb.password=opt-pw, env: [{name: PASSWORD, value: env}], envVars: {A: variable-value}}}`)).Confidential()
	for value, want := range map[string]bool{
		"a-long-value": true, "pw1": true, "hadoop-value": true, "arg-token": true, "arg-key": true, "opt-pw": true, "env": true, "variable-value": true,
		"true": false, "2030-01-01": false, "registry.example.com/tally:1": false,
	} {
		h.Expect(t, value+" is confidential", slices.Contains(values, value), want)
	}
}

func TestExecutorsKeepTheirGracePeriodWhileDecommissioning(t *testing.T) {
	const key = "spark.kubernetes.executor.terminationGracePeriodSeconds"
	const spec = "{executor: {terminationGracePeriodSeconds: 600}, sparkConf: {spark.decommission.enabled: 'true'}}"
	h.Expect(t, "the template's", *launchOf(t, object(spec)).Executor.Spec.TerminationGracePeriodSeconds, 600)
	launchOf(t, object(spec, "{sparkVersion: 4.1.2}")).ExpectProperties(key, "600s")
	launchOf(t, object("{sparkConf: {"+key+": 600s}}")).ExpectWarning(`spec.sparkConf["` + key + `"]`)
}

func TestDemandForExecutors(t *testing.T) {
	for spec, want := range map[string]string{
		"{executor: {instances: 3}}":                                                  "{0 3}",
		"{driver: {kubernetesMaster: local}}":                                         "{0 0}",
		"{dynamicAllocation: {enabled: true}}":                                        "{1 0}",
		"{dynamicAllocation: {enabled: true, minExecutors: 2, initialExecutors: 10}}": "{10 2}",
	} {
		h.Expect(t, spec, fmt.Sprint(launchOf(t, object(spec)).Objects.Demand), want)
	}
}
