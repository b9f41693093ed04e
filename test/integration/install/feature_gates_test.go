//go:build integration

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// featureGates holds for each feature gate the values that it needs, and a check of its effect when on and when off.
var featureGates = map[string]struct {
	values string
	check  func(env *testenv.Env, release *testenv.Release, on bool)
}{
	"PartialRestart": {check: func(env *testenv.Env, _ *testenv.Release, on bool) {
		driver := env.RunJob("placed", "{executor: {nodeSelector: {pool: a}}}")
		env.EditJob("placed", "{executor: {nodeSelector: {pool: b}}}")
		if !on {
			env.AwaitDriver("placed", 2)
			return
		}
		env.AwaitEvent("placed", "SparkApplicationWebhookFieldsUpdated")
		testenv.AwaitObject(
			env, env.DriverConfigMap(driver).Name, "revised",
			func(c *corev1.ConfigMap) bool { return strings.Contains(c.Data[resources.ExecutorTemplateFile], `"b"`) },
		)
		h.Expect(env.T, "a later executor's pool", env.BuildExecutor(driver, 2).Spec.NodeSelector["pool"], "b")
		env.ExpectStates("placed", "SUBMITTED", "RUNNING")
		env.EditJob("placed", "{executor: {memory: 2g}}")
		env.AwaitDriver("placed", 2)
	}},
	"LoadSparkDefaults": {
		values: "sparkDefaults=spark.from install",
		check: func(env *testenv.Env, _ *testenv.Release, on bool) {
			env.CreateJob("defaulted", "{}")
			h.Expect(
				env.T,
				"has the default",
				strings.Contains(
					env.DriverConfigMap(env.AwaitDriver("defaulted", 1)).Data[resources.PropertiesFile],
					"spark.from=install",
				),
				on,
			)
		},
	},
	"DefaultTimeToLive": {
		values: "defaultTimeToLiveSeconds=1",
		check: func(env *testenv.Env, _ *testenv.Release, on bool) {
			env.ExitPod(env.RunJob("plain", "{}"), 0)
			ended := env.AwaitState("plain", "COMPLETED")
			h.Expect(env.T, "the stored field", ended.Spec.TimeToLiveSeconds, nil)
			if on {
				env.AwaitGone(ended)
				return
			}
			env.ExitPod(env.RunJob("later", "{timeToLiveSeconds: 2}"), 0)
			env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta("later")})
			env.Get("plain", ended)
		},
	},
	"RestSubmitter": {
		values: "restSubmitter.tlsSecret=client,submitter.enabled=true,submitter.tlsSecret=server",
		check: func(env *testenv.Env, _ *testenv.Release, on bool) {
			driver := runJobThroughRetryAndDeletion(env, "driver: {tolerations: [{key: spot, operator: Exists}]}")
			h.Expect(env.T, "came through the submitter", driver.Annotations["stoker.dev/submission"] != "", on)
			h.Expect(
				env.T, "what its template carries", driver.Spec.Tolerations[0].Key+" "+driver.Finalizers[0],
				"spot stoker.dev/outcome",
			)
		},
	},
}

func TestEachGateOnAndOffUnderItsOwnRoles(t *testing.T) {
	t.Parallel()
	const only = "apis.flink=false,webhook.enabled=false,watchNamespaces={NAMESPACE},submitter.namespaces={NAMESPACE}"
	for name, gate := range featureGates {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := testenv.NewIdle(t)
			release := testenv.Install(
				t, strings.ToLower(name), strings.ReplaceAll(only, "NAMESPACE", env.Namespace),
				"featureGates."+name+"=true", gate.values,
			)
			var flags []string
			if name == "RestSubmitter" {
				flags = append(flags, "--submitter-service-url="+release.StartSubmitter().URL)
			}
			release.StartOperator(flags...)
			gate.check(env, release, true)
			h.Must(release.HelmTest())
		})
	}
	t.Run("none", func(t *testing.T) {
		t.Parallel()
		env, defaults := testenv.NewIdle(t), filepath.Join(t.TempDir(), "spark-defaults.conf")
		h.Check(t, os.WriteFile(defaults, []byte("spark.from install"), 0o600))
		release := testenv.Install(
			t, "no-gates", strings.ReplaceAll(only, "NAMESPACE", env.Namespace), "defaultTimeToLiveSeconds=1",
		)
		operator := release.StartOperator(
			"--spark-defaults-file="+defaults, "--submitter-service-url=http://"+h.FreeAddress(t),
		)
		for _, gate := range featureGates {
			gate.check(env, release, false)
		}
		operator.StopAfterLog(
			t, "only with the gate DefaultTimeToLive", "only with the gate RestSubmitter",
			"only with the gate LoadSparkDefaults",
		)
	})
}
