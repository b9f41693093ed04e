package flinkplan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/test/documented"
)

// fullNames returns the names of keys, each with the prefix.
func fullNames(prefix string, keys []documented.ConfigKey) (names []string) {
	for _, key := range keys {
		names = append(names, prefix+key.Name)
	}
	return names
}

func TestBadValueIsAnErrorOnlyWhereItCouldLoseState(t *testing.T) {
	refused := []string{
		flinkconfig.KeyOnRecreate, flinkconfig.KeyMergeListsByName, flinkconfig.KeySavepointOnDeletion,
		flinkconfig.OperatorPrefix + "session.deletion.block-on-session-jobs",
		flinkconfig.OperatorPrefix + "session.deletion.block-on-unmanaged-jobs",
		flinkconfig.OperatorPrefix + "user.artifacts.disallow-restricted-hosts",
	}
	keys := slices.Concat(
		fullNames(flinkconfig.OperatorPrefix, documented.FlinkResourceKeys),
		fullNames(flinkconfig.AutoscalerPrefix, autoscalerKeysWithDefaults()),
	)
	expect(t, "the lists have keys", len(keys) > 55, true)
	for _, key := range keys {
		c := preview(
			withOptions(stateDirectories+", job.autoscaler.enabled: true, job.autoscaler.observed-scalability.enabled: true"),
			withOptions(key+": nonsense"),
		)
		severity := finding.Warning
		if slices.Contains(refused, key) {
			severity = finding.Error
		}
		c.expectFinding(t, severity, key)
	}
}

func TestBadValueFallsToTheSafeSide(t *testing.T) {
	const allOn = stateDirectories +
		", job.autoscaler.enabled: true, kubernetes.operator: {cluster.health-check.enabled: true, " +
		"deployment.rollback.enabled: true}"
	for key, want := range map[string]string{
		flinkconfig.OperatorPrefix + "job.stall-timeout":                      "",
		flinkconfig.OperatorPrefix + "cluster.health-check.restarts.window":   "health",
		flinkconfig.OperatorPrefix + "deployment.readiness.timeout":           "rollback",
		flinkconfig.OperatorPrefix + "savepoint.history.max.age":              "cleanup",
		flinkconfig.OperatorPrefix + "savepoint.history.max.count":            "cleanup",
		flinkconfig.OperatorPrefix + "session.deletion.block-on-session-jobs": "",
		flinkconfig.OperatorPrefix + "session.block-on-unmanaged-jobs":        "",
		flinkconfig.OperatorPrefix + "job.autoscaler.metrics.window":          "rescaling",
		flinkconfig.AutoscalerPrefix + "enabled":                              "rescaling",
	} {
		o := preview(withOptions(allOn), withOptions(key+": nonsense")).plan.Options
		var off []string
		for name, isOn := range map[string]bool{
			"health": o.Health.Enabled, "rollback": o.Rollback, "cleanup": o.Snapshots.CleanUp,
			"rescaling": o.Autoscaler.ScalingEnabled, "autoscaler": o.Autoscaler.Enabled,
			"guards": o.BlockOnSessionJobs && o.BlockOnUnmanagedJobs,
		} {
			if !isOn {
				off = append(off, name)
			}
		}
		expect(t, "what a bad "+key+" switches off", strings.Join(off, " "), want)
	}
	expect(
		t,
		"a misspelt savepoint-on-deletion",
		preview(withOptions(flinkconfig.OperatorPrefix+"job.savepoint-on-deletion: ture")).plan.Options.SavepointOnDeletion,
		true,
	)
}

func TestDeprecatedOperatorKeysAreRead(t *testing.T) {
	c := preview(withOptions(flinkconfig.OperatorPrefix + "reconciler.jm-deployment-recovery.enabled: false"))
	expect(t, "findings and recovery", fmt.Sprint(c.findings, c.plan.Options.RecoverJobManager), "[] false")

	settings := withDefaults(map[string]string{flinkconfig.OperatorPrefix + "reconciler.reschedule.interval": "1 min"})
	expect(
		t,
		"findings and interval",
		fmt.Sprint(operatorconfig.CheckDefaults(settings), operatorconfig.ReadInstallOptions(settings).ReconcileInterval),
		"[] 1m0s",
	)
}
