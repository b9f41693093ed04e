//go:build integration

package install_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// The in-process operators fill their caches by a streaming watch, and have ClusterRoles. These do neither.
func TestEachAPIRunsAsTheChartInstallsIt(t *testing.T) {
	t.Parallel()
	for _, kind := range []*kinds.Descriptor{apache.SparkApplication.Descriptor, stackable.SparkApplication.Descriptor} {
		env := testenv.NewIdle(t)
		release := testenv.Install(
			t, "only-"+kind.API.Name, testenv.OnlyAPI(kind.API.Name), "watchNamespaces={"+env.Namespace+"}",
		)
		release.ExtraEnv = []string{"KUBE_FEATURE_WatchListClient=false"}
		operator := release.StartOperator()
		release.StartWebhook()
		for _, served := range h.Must(registry.Select([]string{kind.API.Name})) {
			h.Eventually(t, func() error {
				err := testenv.Cluster.Create(
					t.Context(), h.Raw(served, env.Namespace, "bad", "{serviceAccountAnnotations: {other: x}}"),
					client.DryRunAll,
				)
				// A template is judged only as part of a job.
				if (err == nil) != served.IsReferenceOnly ||
					err != nil && !strings.Contains(err.Error(), "spec.serviceAccountAnnotations") {
					return fmt.Errorf("the webhook's answer to a bad %s is %w", served.Kind, err)
				}
				return nil
			})
		}
		job := env.CreateResource(kind, "pi")
		env.CrashPod(job.AwaitLaunch(1), "ValueError: no")
		h.ExpectPhrases(t, job.AwaitCondition("Failed", "ApplicationFailed"), "ValueError")
		label := `{kind="` + kind.Label() + `"`
		h.AwaitPage(
			t, operator.MetricsAddress, "/metrics", "stoker_launches_total"+label+"} 1",
			"stoker_failures_total"+label+`,reason="ApplicationFailed"} 1`, "stoker_jobs"+label+`,state="Failed"} 1`,
		)
		for _, served := range h.Must(registry.Select([]string{kind.API.Name}))[1:] {
			if !served.IsReferenceOnly {
				env.CreateResource(served, "other").AwaitStatus("seen", func(commonv1.JobStatus) bool { return true })
			}
		}
		operator.StopAfterLog(t, "has every permission")
		_, err := release.HelmTest()
		h.Check(t, err)
		h.Expect(
			t, "may read Kubeflow's jobs",
			testenv.CanI(release.Name, release.Name, "get "+testenv.SparkApplicationCRD+" --namespace "+env.Namespace),
			false,
		)
	}
}

func TestFlinkUnderItsOwnRoles(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdleFlink(t)
	release := testenv.Install(
		t, "only-flink", "watchNamespaces={"+env.Namespace+"}", "apis.kubeflow=false", "flink.restTLS=true",
		"flinkServiceAccount.name=flink", fmt.Sprint(`flink.defaultConfiguration.rest\.port=`, fakejobmanager.Port()),
		`flink.defaultConfiguration.kubernetes\.operator\.reconcile\.interval=1 s`,
	)
	release.ExtraEnv = []string{"KUBE_FEATURE_WatchListClient=false"}
	operator := release.StartOperator()
	webhook := release.StartWebhook()
	h.Eventually(t, func() error {
		refused := env.FlinkResource("FlinkSessionJob", "refused")
		err := refused.TryApply("{deploymentName: count, job: {jarURI: 'file:///etc/passwd'}}")
		if !strings.Contains(fmt.Sprint(err), "operator's disk") {
			_ = testenv.Cluster.Delete(t.Context(), refused.Object())
			return fmt.Errorf("a jar on the operator's disk gets %w", err)
		}
		return nil
	})
	for account, warns := range map[string]bool{"default": true, "flink": false} {
		manifest := env.FlinkResource("FlinkDeployment", "tried").Object()
		manifest.Object["spec"] = json.RawMessage(
			h.Merge(testenv.SpecCluster, testenv.SpecApplication, "serviceAccount: "+account),
		)
		_, refusal := testenv.Cluster.Kubectl(
			string(h.Must(manifest.MarshalJSON())), "create", "--dry-run=server", "--warnings-as-errors",
			"--filename=-",
		)
		h.Expect(
			t, fmt.Sprint("a warning of drains under ", account, ": ", refusal),
			strings.Contains(fmt.Sprint(refusal), "node drain"), warns,
		)
	}
	status := env.RunApplication(testenv.SpecKubernetesHA, "{serviceAccount: flink}")
	h.Expect(t, "something is missing", testenv.HasCondition("PermissionsMissing")(status), false)
	h.ExpectPhrases(
		t,
		fmt.Sprint(
			testenv.Cluster.Kubectl(
				"", "patch", "-n", env.Namespace, "flinkdep/count", "--type=merge",
				`--patch={"spec":{"mode":"standalone"}}`,
			),
		),
		"cannot change from native mode",
	)

	secure := env.FlinkResource("FlinkDeployment", "secure").Apply(
		testenv.SpecCluster,
		`flinkConfiguration: {kubernetes.secrets: "keys:/tls",
  security.ssl.rest: {enabled: true, truststore: /tls/trust.jks}}`,
	)
	h.ExpectPhrases(t, secure.AwaitReason("JobManagerSilent").Lifecycle.Message, `secrets "keys" not found`)
	h.AwaitPage(
		t, operator.MetricsAddress, "/metrics", `stoker_launches_total{kind="flinkdeployment.flink.apache.org"} 2`,
		"stoker_permissions_missing 0",
	)
	h.Expect(t, "pods of the test", h.Must(release.HelmTest()), 4)
	h.Expect(
		t, "may change pods", testenv.CanI(release.Name, release.Name, "patch pods --namespace "+env.Namespace), false,
	)

	// The hook before an uninstall runs beside the operator, which must not undo it.
	h.ExpectPhrases(t, h.Must(release.RunHook("pre-delete")), "Flink resources released: 2")
	env.AwaitPolls()
	h.Expect(t, "finalizers", len(env.Count.Read().Finalizers), 0)
	webhook.Stop()
	operator.Stop()
	release.StartOperator()
	env.AwaitThat("the finalizer", func() bool { return slices.Contains(env.Count.Read().Finalizers, "stoker.dev/state") })
}
