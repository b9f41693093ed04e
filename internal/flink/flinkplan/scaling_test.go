package flinkplan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/test/documented"
	h "stoker.dev/stoker/test/harness"
)

// scaling turns the autoscaler on for a stateful job.
func scaling(keys string) string {
	return "{job: {upgradeMode: savepoint}, flinkConfiguration: {" + stateDirectories +
		", job.autoscaler: {enabled: true, " + keys + "}}}"
}

// autoscalerKeysWithDefaults returns the documented keys of the autoscaler that have a default.
func autoscalerKeysWithDefaults() []documented.ConfigKey {
	return slices.DeleteFunc(slices.Clone(documented.AutoscalerKeys), func(key documented.ConfigKey) bool {
		return key.Default == ""
	})
}

func TestAutoscalerKeysHaveTheirDocumentedDefaults(t *testing.T) {
	keys := autoscalerKeysWithDefaults()
	expect(t, "the list has keys", len(keys) > 25, true)
	defaults := fmt.Sprint(preview(scaling("")).plan.Options.Autoscaler)
	for _, key := range keys {
		// The autoscaler has to stay on for its other keys to be read.
		if key.Name == "enabled" {
			continue
		}
		c := preview(scaling(fmt.Sprintf("%s: %q", key.Name, key.Default)))
		expect(t, key.Name+"'s findings", fmt.Sprint(c.findings), "[]")
		expect(t, key.Name+"'s default", fmt.Sprint(c.plan.Options.Autoscaler), defaults)
	}
}

func TestAutoscalerOnlyAdvisesUnderABadKey(t *testing.T) {
	for keys, phrases := range map[string][]string{
		"utilization.min: 0.8": {
			"job.autoscaler.utilization.min is 0.8", "job.autoscaler.utilization.target",
		},
		"target.utilization: 0.9, utilization.max: 0.8": {
			"job.autoscaler.target.utilization is 0.9", "job.autoscaler.utilization.max",
		},
		"utilization.target: 70":             {"utilization.target", "from 0.01 to 1"},
		"scale-down.max-factor: NaN":         {"scale-down.max-factor", "at least 0"},
		"excluded.periods: lunch":            {"excluded.periods", `"lunch" is not a period`},
		"metrics.busy-time.aggregator: mean": {"MAX, MIN, AVG"},
		"quota.memory: plenty":               {"quota.memory"},
	} {
		c := preview(scaling(keys))
		c.expectFinding(t, finding.Warning, append(phrases, "only advises")...)
		expect(
			t,
			keys+": enabled, and acts",
			fmt.Sprint(c.plan.Options.Autoscaler.Enabled, c.plan.Options.Autoscaler.ScalingEnabled),
			"true false",
		)
		expect(
			t,
			keys+" while it is off",
			len(preview(scaling(keys), withOptions("job.autoscaler: {enabled: false}")).findings),
			0,
		)
	}
	preview(
		scaling("metrics.window: 1 s"),
	).expectFinding(t, finding.Warning, "metrics.window", "reconcile interval of 15s")
	preview(scaling("memory.tuning.overhead: lots")).expectFinding(t, finding.Warning, "memory.tuning.overhead")
	preview(scaling("metrics.windw: 1 min")).expectFinding(t, finding.Warning, "job.autoscaler.metrics.window")
	preview(scaling(""), "{flinkVersion: v1_16}").expectFinding(t, finding.Warning, "only advises")
}

func TestAutoscalerTakesTheRangesOfTheApacheOperator(t *testing.T) {
	for _, keys := range []string{
		"vertex.min-parallelism: 256", "vertex.min-parallelism: 0", "scale-down.max-factor: 1.5",
		"target.utilization.boundary: 2", "history.max.count: 0",
		"utilization.target: 0.5d", "observed-scalability.coefficient-min: 0", "scaling.effectiveness.threshold: 2",
		"metrics.window: PT3M",
		"excluded.periods: '9:30-11:30 && * * * ? * SAT-SUN;1:0:0:0-2:0:0:500;* * * L * ?'",
	} {
		c := preview(scaling(keys))
		expect(t, keys+": findings, and acts", fmt.Sprint(c.findings, c.plan.Options.Autoscaler.ScalingEnabled), "[] true")
	}
	expect(
		t,
		"the largest share to lose",
		preview(scaling("scale-down.max-factor: 1.5")).plan.Options.Autoscaler.MaxDownFactor,
		1,
	)
}

func TestStatelessJobIsToldThatTheAutoscalerOnlyAdvises(t *testing.T) {
	const adaptive = "jobmanager.scheduler: adaptive, "
	for keys, wantWarning := range map[string]bool{
		"": true, adaptive: true, flinkconfig.KeyCheckpointInterval + ": 1 min": true,
		adaptive + flinkconfig.KeyCheckpointInterval + ": 1 min": false,
		operatorconfig.KeyAllowStateLoss + ": true":              false, "job.autoscaler.scaling.enabled: false": false,
	} {
		c := preview(withOptions("job.autoscaler.enabled: true, " + keys))
		expect(
			t,
			keys,
			strings.Contains(c.plan.Warnings(), "spec.job.upgradeMode") && strings.Contains(c.plan.Warnings(), "only advises"),
			wantWarning,
		)
	}
	withoutCluster := readSessionJobWith(kinds.DefaultSettings(), nil, withOptions("job.autoscaler.enabled: true"))
	expect(t, "a session job whose cluster is unknown", withoutCluster.Warnings(), "")
}

func TestSpecsKeyWinsOverADefaultUnderEitherPrefix(t *testing.T) {
	settings := withDefaults(
		map[string]string{"job.autoscaler.enabled": "true", "job.autoscaler.utilization.target": "0.5"},
	)
	scaling := previewUnder(
		settings,
		deploymentWith(withOptions("kubernetes.operator.job.autoscaler.target.utilization: 0.6")),
	).plan.Options.Autoscaler
	expect(t, "on, and its target", fmt.Sprint(scaling.Enabled, scaling.TargetUtilization), "true 0.6")
	expect(
		t,
		"on for a session cluster",
		previewUnder(settings, deploymentWith("{job: null}")).plan.Options.Autoscaler.Enabled,
		false,
	)
}

func TestOverridesLieOverTheSpecsOwn(t *testing.T) {
	object := deploymentWith(
		"{mode: standalone}",
		withOptions(flinkconfig.KeyParallelismOverrides+": 'a:1,b:2', taskmanager.numberOfTaskSlots: 2"),
	)
	plan := ReadDeployment(kinds.DefaultSettings(), object, object.Spec)
	start := resources.Start{ParallelismOverrides: map[string]int32{"b": 5, "c": 3}}
	objects := plan.Build(kinds.DefaultSettings(), object, start)
	h.ExpectPhrases(
		t,
		objects.ConfigMaps[0].Data[flinkconfig.FlatFile],
		flinkconfig.KeyParallelismOverrides+": a:1,b:5,c:3\n",
	)
	expect(
		t,
		"TaskManagers",
		fmt.Sprint(*objects.TaskManagers.Spec.Replicas, plan.TaskManagersFor(start.ParallelismOverrides)),
		"3 3",
	)

	session := ReadSessionJob(
		kinds.DefaultSettings(),
		object,
		[]byte(h.JSON("{deploymentName: a, job: {entryClass: A}}")),
		preview("{job: null}").plan,
	)
	expect(t, "a session job's", session.RunJarRequest("a", start).Options[flinkconfig.KeyParallelismOverrides], "b:5,c:3")
}
