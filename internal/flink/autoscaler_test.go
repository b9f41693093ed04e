package flink

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	h "stoker.dev/stoker/test/harness"
)

func scaling(keys string) string { return options("job.autoscaler: {enabled: true, " + keys + "}") }

func TestAutoscalersKeysHaveTheDefaultsThatTheManualGives(t *testing.T) {
	_, manual, _ := strings.Cut(string(h.Must(os.ReadFile(h.Path("docs", "autoscaler.md")))), "## Keys")
	rows := regexp.MustCompile("(?m)^\\| `([a-z.-]+)` \\| `([^|`]*)` \\|").FindAllStringSubmatch(manual, -1)
	expect(t, "the table has rows", len(rows) > 25, true)
	for _, row := range rows[1:] {
		c := build(scaling(fmt.Sprintf("%s: %q", row[1], row[2])))
		expect(t, row[1]+"'s findings", fmt.Sprint(c.findings), "[]")
		expect(t, row[1]+"'s default", fmt.Sprint(c.plan.Options.Scaling), fmt.Sprint(build(scaling("")).plan.Options.Scaling))
	}
}

func TestAutoscalersContradictionsAreRefusedByName(t *testing.T) {
	for keys, phrases := range map[string][]string{
		"vertex.min-parallelism: 8, vertex.max-parallelism: 4": {`["vertex.min-parallelism"]`, "is 8", "4 of job.autoscaler.vertex.max-parallelism"},
		"vertex.min-parallelism: 300":                          {"200 of job.autoscaler.vertex.max-parallelism"},
		"utilization.min: 0.8":                                 {"job.autoscaler.utilization.min is 0.8", "job.autoscaler.utilization.target"},
		"target.utilization: 0.9, utilization.max: 0.8":        {"job.autoscaler.target.utilization is 0.9", "job.autoscaler.utilization.max"},
		"utilization.target: 70":                               {"utilization.target", "from 0.01 to 1"},
		"scale-down.max-factor: NaN":                           {"scale-down.max-factor", "from 0 to 1"},
		"excluded.periods: lunch":                              {"excluded.periods", `"lunch" is not a period`},
		"metrics.busy-time.aggregator: mean":                   {"MAX, MIN, AVG"},
	} {
		build(scaling(keys)).expectFinding(t, finding.Error, phrases...)
		expect(t, keys+" while it is off", len(build(scaling(keys), options("job.autoscaler: {enabled: false}")).findings), 0)
	}
	build(scaling("metrics.window: 1 s")).expectFinding(t, finding.Warning, "metrics.window", "15s between two looks")
	build(scaling("memory.tuning.enabled: true")).expectFinding(t, finding.Warning, "memory tuning is not built")
	build(scaling("metrics.windw: 1 min")).expectFinding(t, finding.Warning, "job.autoscaler.metrics.window")
	build(scaling(""), "{flinkVersion: v1_16}").expectFinding(t, finding.Warning, "only advises")
}

func TestSpecsKeyWinsOverADefaultUnderEitherPrefix(t *testing.T) {
	settings := withDefaults(map[string]string{"job.autoscaler.enabled": "true", "job.autoscaler.utilization.target": "0.5"})
	scaling := previewUnder(settings, meter(options("kubernetes.operator.job.autoscaler.target.utilization: 0.6"))).plan.Options.Scaling
	expect(t, "on, and its target", fmt.Sprint(scaling.Enabled, scaling.Target), "true 0.6")
	expect(t, "on for a session cluster", previewUnder(settings, meter("{job: null}")).plan.Options.Scaling.Enabled, false)
}

func TestOverridesLieOverTheSpecsOwn(t *testing.T) {
	object := meter("{mode: standalone}", options(keyOverrides+": 'a:1,b:2', taskmanager.numberOfTaskSlots: 2"))
	plan := ReadDeployment(dialect.DefaultSettings(), object, object.Spec)
	start := Start{Overrides: map[string]int32{"b": 5, "c": 3}}
	objects := plan.Build(dialect.DefaultSettings(), object, start)
	h.ExpectPhrases(t, objects.ConfigMaps[0].Data[LegacyConfFile], keyOverrides+": a:1,b:5,c:3\n")
	expect(t, "TaskManagers", fmt.Sprint(*objects.TaskManagers.Spec.Replicas, plan.TaskManagersFor(start.Overrides)), "3 3")

	session := ReadSessionJob(dialect.DefaultSettings(), object, []byte(h.JSON("{deploymentName: a, job: {entryClass: A}}")), build("{job: null}").plan)
	expect(t, "a session job's", session.Run("a", start).Options[keyOverrides], "b:5,c:3")
}
