package flinkplan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
	h "stoker.dev/stoker/test/harness"
)

const statefulJob = "{job: {upgradeMode: last-state}, " +
	"flinkConfiguration: {state.checkpoints.dir: 's3://bucket/checkpoints/'}}"

func liveConfiguration(files map[string]string) flinkconfig.Config {
	return h.Must(ReadLiveConfiguration(files)).config
}

func TestClusterThatNeedsHAGetsItByDefault(t *testing.T) {
	const volume = `{flinkConfiguration: {state.checkpoints.dir: "file:///data/c"},
	  podTemplate: {spec: {volumes: [{name: data, %s}],
  containers: [{name: flink-main-container, volumeMounts: [{name: data, mountPath: /data}]}]}}}`
	for edit, c := range map[string]struct{ haDir, warning string }{
		"{}":                            {haDir: "s3://bucket/checkpoints/ha/jobs"},
		"{flinkVersion: v1_16}":         {haDir: "s3://bucket/checkpoints/ha/jobs"},
		"{flinkVersion: v2_1}":          {haDir: "s3://bucket/checkpoints/ha/jobs"},
		"{mode: standalone}":            {haDir: "s3://bucket/checkpoints/ha/jobs"},
		"{job: null}":                   {haDir: "s3://bucket/checkpoints/ha/jobs"},
		"job: {upgradeMode: stateless}": {},
		withOptions(flinkconfig.KeyHAStorageDir + ": 's3://mine'"):                  {haDir: "s3://mine"},
		withOptions("high-availability.type: NONE"):                                 {warning: "is turned off"},
		withOptions("high-availability: none"):                                      {warning: "is turned off"},
		"{job: null, flinkConfiguration: {state.checkpoints.dir: null}}":            {warning: "no checkpoint directory"},
		"taskManager: {podTemplate: {spec: {automountServiceAccountToken: false}}}": {warning: "ServiceAccount token"},
		fmt.Sprintf(volume, "persistentVolumeClaim: {claimName: shared}"):           {haDir: "file:///data/c/ha/jobs"},
		fmt.Sprintf(volume, "emptyDir: {}"): {
			warning: "lost with the JobManager's pod",
		},
	} {
		t.Run(edit, func(t *testing.T) {
			cluster := preview(statefulJob, edit)
			live := liveConfiguration(cluster.ConfigMaps[0].Data)
			expect(t, "the storage", live.Get(flinkconfig.KeyHAStorageDir), c.haDir)
			expect(t, "HA", live.HasKubernetesHA(), c.haDir != "")
			expect(t, "it is a default", cluster.plan.HAByDefault, c.haDir != "")
			expect(t, "it needs the permissions", slices.Contains(cluster.RBACFeatures, rbac.StoreHAData), c.haDir != "")
			expect(t, "there is a warning", strings.Contains(cluster.plan.Warnings(), "node drain"), c.warning != "")
			if c.warning != "" {
				cluster.expectFinding(t, finding.Warning, c.warning, "node drain", "stoker restore")
			}
		})
	}
}

func TestStartKeepsItsChoiceOfDefaultHA(t *testing.T) {
	for spec, choice := range map[string]bool{"{}": false, "job: {upgradeMode: stateless}": true} {
		object := deploymentWith(statefulJob, spec)
		objects := previewOf(object).plan.Build(kinds.DefaultSettings(), object, resources.Start{DefaultHA: &choice})
		expect(t, spec, liveConfiguration(objects.ConfigMaps[0].Data).HasHA(), choice)
	}
}

func TestOnlyExistingServiceAccountsAreCheckedForHA(t *testing.T) {
	for edit, want := range map[string]resources.HAServiceAccounts{
		"{}": {JobManager: "flink", TaskManager: "flink"}, "{serviceAccount: null}": {},
		"{serviceAccount: null, flinkConfiguration: {kubernetes.taskmanager.service-account: workers}}": {
			TaskManager: "workers",
		},
	} {
		expect(t, edit, preview(statefulJob, edit).plan.HAServiceAccounts, want)
	}
}

func TestRestorePathInTheConfigurationIsHonouredOrRefused(t *testing.T) {
	for _, key := range []string{flinkconfig.KeyRestorePath, flinkconfig.NewerName(flinkconfig.KeyRestorePath)} {
		configured := withOptions(key + ": 's3://old'")
		object := deploymentWith(statefulJob, configured)
		c := previewOf(object)
		expect(
			t,
			key,
			c.plan.Job.InitialSavepointPath+" "+liveConfiguration(c.ConfigMaps[0].Data).Get(flinkconfig.KeyRestorePath),
			"s3://old s3://old",
		)
		for _, path := range []string{"", "s3://newer"} {
			later := c.plan.Build(kinds.DefaultSettings(), object, resources.Start{RestorePath: path})
			expect(t, "a later start", liveConfiguration(later.ConfigMaps[0].Data).Get(flinkconfig.KeyRestorePath), path)
		}

		const other = "job: {initialSavepointPath: 's3://new'}"
		preview(statefulJob, configured, other).expectFinding(t, finding.Error, key,
			"differs from spec.job.initialSavepointPath")
		redeployed := preview(statefulJob, configured, other, "job: {savepointRedeployNonce: 1}")
		expect(t, "a redeploy", liveConfiguration(redeployed.ConfigMaps[0].Data).Get(flinkconfig.KeyRestorePath), "s3://new")

		job := ReadSessionJob(
			kinds.DefaultSettings(),
			object,
			h.Merge("{deploymentName: pool, job: {entryClass: A}}", configured),
			preview("{job: null}").plan,
		)
		expect(t, "a session job", job.Job.InitialSavepointPath, "s3://old")
	}
}

func TestRedeployStartsEmptyOnlyForTheAnnotatedNonce(t *testing.T) {
	for annotation, isRefused := range map[string]bool{"7": false, "6": true, "": true} {
		object := deploymentWith(statefulJob, "job: {savepointRedeployNonce: 7}")
		object.Annotations = map[string]string{"stoker.dev/start-empty": annotation}
		plan := previewOf(object).plan
		plan.CheckEdit(plan, &v1beta1.Status{Lifecycle: &v1beta1.Lifecycle{Phase: v1beta1.PhaseStopped}})
		expect(t, "refused with "+annotation, plan.Invalid != "", isRefused)
	}
}

func TestBlockedReplayChangesOnlyWhereTheJobStartsFrom(t *testing.T) {
	const replayBlocker = "STOKER_DOES_NOT_RESTART_A_JOB_WITHOUT_HA"
	restored := "job: {initialSavepointPath: 's3://1'}"
	for name, files := range map[string]map[string]string{
		"flink-conf.yaml": preview(restored).ConfigMaps[0].Data,
		"config.yaml":     preview(restored, "{flinkVersion: v2_1}").ConfigMaps[0].Data,
		"nested keys, as Flink writes them": {
			flinkconfig.YAMLFile: "execution:\n  state-recovery:\n    path: s3://1\n  target: x\n" +
				"$internal:\n  pipeline:\n    job-id: ab",
		},
	} {
		blocked := resources.BlockReplay(files, true)
		before, after := liveConfiguration(files), liveConfiguration(blocked)
		expect(t, name, after.Get(flinkconfig.KeyRestorePath)+after.Get(flinkconfig.KeyJobID), replayBlocker+replayBlocker)
		for key, value := range before {
			if flinkconfig.OriginalName(key) != flinkconfig.KeyRestorePath && key != flinkconfig.KeyJobID {
				expect(t, key, after[key].Text, value.Text)
			}
		}
		expect(t, "a second time", fmt.Sprint(resources.BlockReplay(blocked, true)), fmt.Sprint(blocked))
	}
}

func TestTakeoverInheritsOptionsForStateAndHA(t *testing.T) {
	live := h.Must(ReadLiveConfiguration(map[string]string{flinkconfig.FlatFile: `high-availability.type: kubernetes
high-availability.storageDir: s3://ha
high-availability.cluster-id: meter
state.checkpoints.dir: s3://theirs
state.savepoints.dir: s3://old
state.backend.secret: hunter2
s3.access-key: AKIA
execution.savepoint.path: s3://1
`}))
	object := deploymentWith(
		"job: {upgradeMode: savepoint}",
		withOptions("execution.checkpointing.savepoint-dir: 's3://mine'"),
	)
	inherited := live.InheritedOptions(previewOf(object).plan)
	expect(
		t,
		"inherited",
		fmt.Sprint(inherited),
		"map[high-availability.storageDir:s3://ha high-availability.type:kubernetes state.checkpoints.dir:s3://theirs]",
	)

	before := previewOf(object).plan
	object.Status = h.Merge(fmt.Sprintf(
		"lifecycle: {inheritedConfiguration: {high-availability.type: %s, high-availability.storageDir: %q, "+
			"state.checkpoints.dir: %q}}",
		inherited["high-availability.type"],
		inherited[flinkconfig.KeyHAStorageDir],
		inherited[flinkconfig.KeyCheckpointDir],
	))
	after := previewOf(object)
	expect(
		t,
		"the next start",
		fmt.Sprintf("%s%s %t %s", after.plan.Invalid, after.plan.HA, after.plan.HAByDefault,
			after.options[flinkconfig.KeyHAStorageDir]),
		"Kubernetes false s3://ha",
	)
	expect(t, "the fingerprint", after.plan.Fingerprint, before.Fingerprint)
}
