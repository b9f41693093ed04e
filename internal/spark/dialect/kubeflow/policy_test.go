package kubeflow_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/status/timers"
	h "stoker.dev/stoker/test/harness"
)

func retention(plan dialect.Plan) (text string) {
	for _, keep := range []*time.Duration{plan.Policy.Cleanup.AfterSucceeded, plan.Policy.Cleanup.AfterFailed} {
		if keep == nil || *keep == timers.Forever {
			text += " never"
		} else {
			text += fmt.Sprint(" ", keep.Hours())
		}
	}
	return text[1:]
}

func TestCleanupDefaultsToTheSettingsAndObeysMaxRetention(t *testing.T) {
	plain, configured := kinds.DefaultSettings(), kinds.DefaultSettings()
	configured.Cleanup.AfterSucceeded, configured.MaxRetention = new(time.Hour), new(48*time.Hour)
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
		h.Expect(
			t,
			spec,
			[2]string{retention(kind.Preview(plain, newObject(spec))), retention(kind.Preview(configured, newObject(spec)))},
			want,
		)
	}
	capped := kind.Preview(configured, newObject("{cleanup: {afterFailed: never}}"))
	h.ExpectPhrases(t, capped.Warnings(), "spec.cleanup.afterFailed", "48h")
}

func TestInvalidCommonFieldsAreRefusedButStopNoStoredJob(t *testing.T) {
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
		job := mustPlan(t, newObject(spec))
		h.ExpectPhrases(t, job.Findings.Summary(finding.Error), phrases...)
		h.ExpectPhrases(t, job.Warnings(), phrases[0])
		h.Expect(
			t,
			spec+" leaves rules and deadlines",
			fmt.Sprint(job.Policy.FailureRules, job.Policy.StartDeadline, job.Policy.ActiveDeadline),
			"[] 0s 0s",
		)
	}
}

func TestConfidentialValues(t *testing.T) {
	values := planOf(newObject(`{
		sparkConf: {spark.a: a-long-value, spark.b: "true", spark.db.password: pw1}, hadoopConf: {fs.key: hadoop-value},
		arguments: [--day, "2030-01-01", --token, arg-token, --api-key=arg-key],
		driver: {javaOptions: -Dx=1 -Ddb.password=opt-pw, env: [{name: PASSWORD, value: env}],
			envVars: {A: variable-value}}}`)).Confidential()
	for value, want := range map[string]bool{
		"a-long-value":                 true,
		"pw1":                          true,
		"hadoop-value":                 true,
		"arg-token":                    true,
		"arg-key":                      true,
		"opt-pw":                       true,
		"env":                          true,
		"variable-value":               true,
		"true":                         false,
		"2030-01-01":                   false,
		"registry.example.com/tally:1": false,
	} {
		h.Expect(t, value+" is confidential", slices.Contains(values, value), want)
	}
}

func TestExecutorsKeepTheirGracePeriodWhileDecommissioning(t *testing.T) {
	const key = "spark.kubernetes.executor.terminationGracePeriodSeconds"
	const spec = "{executor: {terminationGracePeriodSeconds: 600}, sparkConf: {spark.decommission.enabled: 'true'}}"
	h.Expect(t, "the template's", *mustPlan(t, newObject(spec)).Executor.Spec.TerminationGracePeriodSeconds, 600)
	mustPlan(t, newObject(spec, "{sparkVersion: 4.1.2}")).ExpectProperties(key, "600s")
	mustPlan(t, newObject("{sparkConf: {"+key+": 600s}}")).ExpectWarning(`spec.sparkConf["` + key + `"]`)
}

func TestDemandForExecutors(t *testing.T) {
	for spec, want := range map[string]string{
		"{executor: {instances: 3}}":                                                  "{0 3}",
		"{driver: {kubernetesMaster: local}}":                                         "{0 0}",
		"{dynamicAllocation: {enabled: true}}":                                        "{1 0}",
		"{dynamicAllocation: {enabled: true, minExecutors: 2, initialExecutors: 10}}": "{10 2}",
	} {
		h.Expect(t, spec, fmt.Sprint(mustPlan(t, newObject(spec)).Objects.ExecutorDemand), want)
	}
}
