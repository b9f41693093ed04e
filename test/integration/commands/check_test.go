//go:build integration

package commands_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/cli/check"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// checkResultsAbout returns the results of `stoker check` that mention the subject. The cluster has the releases of
// other tests too.
func checkResultsAbout(env *testenv.Env, subject string) (said string) {
	var results struct{ Items []check.Result }
	h.Check(env.T, json.Unmarshal([]byte(env.User().Start("", "check -o json").ExpectExit(1).Out.String()), &results))
	for _, result := range results.Items {
		if strings.Contains(result.Message, subject) {
			said += fmt.Sprintf("%s %s: %s\n", result.Level, result.Check, result.Message)
		}
	}
	return said
}

func TestCheckFindsWhatIsWrongWithAnInstall(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	const name = testenv.DeniedReleasePrefix + "-checked"
	release := testenv.Install(t, name, "watchNamespaces={"+env.Namespace+"}")
	h.ExpectPhrases(
		t, checkResultsAbout(env, name), "error operator: "+name+"/"+name+" has no pod that is ready",
		"would both run the same jobs", "ok crds", "ok permissions", "error webhook: the webhook of "+name,
	)

	h.AwaitPage(t, release.StartWebhook().ProbeAddress, "/readyz", "ok")
	env.AwaitWebhook()
	_, err := testenv.Cluster.Kubectl("", "delete", "rolebinding", name+"."+name, "--namespace", env.Namespace)
	h.Check(t, err)
	// It selects nothing, or it would block the other tests.
	h.Must(
		testenv.Cluster.Kubectl(
			`{"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
		"metadata": {"name": "`+name+`"},
		"webhooks": [{"name": "mutate--v1-pod.sparkoperator.k8s.io", "sideEffects": "None", "admissionReviewVersions": ["v1"],
		"clientConfig": {"service": {"namespace": "default", "name": "gone"}}}]}`,
			"create",
			"--filename",
			"-",
		),
	)
	t.Cleanup(func() { _, _ = testenv.Cluster.Kubectl("", "delete", "mutatingwebhookconfiguration", name) })
	h.Eventually(t, func() error {
		said := checkResultsAbout(env, name)
		phrase := testenv.MissingPhrase(
			said,
			[]string{
				"ok webhook",
				"may not create pods in " + env.Namespace,
				"error leftovers: the previous operator's mutating",
			},
		)
		if phrase != "" {
			return fmt.Errorf("the check does not say %q:\n%s", phrase, said)
		}
		return nil
	})
}

func TestCheckListsWhatAMigrationWouldChange(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	env.CreateJob("same", "{driver: {serviceAccount: spark}}")
	user := env.User()
	user.Succeeds("check --pre", "Kubernetes is v1.", "of the 1 resources", "refuse none")

	env.CreateJob("unnamed", "{}")
	env.CreateJob("client", "{mode: client, driver: {serviceAccount: spark}}")
	user.Succeeds(
		"check --pre", "/unnamed in "+env.Namespace+" would run differently: spec: it names no ServiceAccount", "/client in",
		"spec.mode",
	)
	env.CreateResource(
		apache.SparkApplication.Descriptor, "steps",
		"{sparkConf: {spark.kubernetes.driver.pod.featureSteps: com.example.Step}}",
	)
	said := user.Start("", "check --pre").ExpectExit(
		1, "sparkapplication.spark.apache.org/steps in "+env.Namespace+" would be refused", "featureSteps",
	).Out.String()
	h.Expect(t, "it names a job that would run the same", strings.Contains(said, "/same "), false)
}

func TestCheckListsWhatAFlinkClusterWouldLose(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdleFlink(t)
	user := env.User()
	// The checkpoint directory is among the Apache operator's defaults, so the manifest alone would be refused.
	env.Count.Apply(testenv.SpecCluster, testenv.SpecApplication, "flinkConfiguration: {state.checkpoints.dir: null}")
	h.Must(
		testenv.Cluster.Kubectl(
			"", "patch", "flinkdeployment", "count", "--namespace", env.Namespace, "--subresource", "status", "--type",
			"merge", "--patch", `{"status": {"lifecycleState": "STABLE"}}`,
		),
	)
	user.Start("", "check --pre").ExpectExit(1, "ConfigMap flink-config-count: the cluster is not running")

	env.Create(&corev1.ConfigMap{ObjectMeta: env.Meta("flink-config-count"), Data: map[string]string{
		"log4j-console.properties": "rootLogger.level = DEBUG\n",
		"flink-conf.yaml": "kubernetes.cluster-id: count\nstate.checkpoints.dir: s3://checkpoints\n" +
			"high-availability.type: kubernetes\n" +
			"high-availability.storageDir: s3://ha\ns3.secret-key: hush\nmetrics.reporter.prom.port: 9249\n",
	}})
	said := user.Succeeds(
		"check --pre", "defaults: metrics.reporter.prom.port, s3.secret-key\n", "flink.defaultConfiguration",
		"log4j-console.properties",
	)
	h.Expect(t, "a value is printed", strings.Contains(said, "hush") || strings.Contains(said, "9249"), false)

	env.FlinkResource("FlinkDeployment", "scaled").Apply(
		testenv.SpecCluster, testenv.SpecApplication, testenv.SpecStateless,
		"flinkConfiguration: {job.autoscaler.enabled: 'true'}",
	)
	env.FlinkResource("FlinkSessionJob", "guest").Apply(
		"{deploymentName: session, job: {jarURI: 'https://127.0.0.1/job.jar'}}",
	)
	user.Start("", "check --pre").ExpectExit(
		1, "the autoscaler only advises", "/guest in "+env.Namespace+" would be refused: spec.job.jarURI",
	)
}

func TestReportHoldsNoValueOfAJobs(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", `{arguments: [hush-argument, --pin, "9119"],
  sparkConf: {spark.executor.memory: 3g, spark.app.note: hush-conf, spark.db.password: "7227"},
  hadoopConf: {fs.x: hush-hadoop}, deps: {jars: ["https://me:hush-url@example.com/a.jar?sig=hush-query"]},
  driver: {env: [{name: NOTE, value: hush-env}], javaOptions: -Da=hush-option, annotations: {note: hush-annotation},
    sidecars: [{name: side, image: side, command: [hush-command]}]}}`)
	env.CrashPod(driver, "read hush-elsewhere\nValueError: hush-conf and hush-env are wrong\n")
	env.AwaitEvent("pi", "SparkDriverFailed")
	user, file := env.User(), filepath.Join(t.TempDir(), "report.tar.gz")
	user.Succeeds("report --file "+file, "Wrote")
	all := h.Must(h.Run(t.Context(), nil, "", "tar", "--extract", "--to-stdout", "--file", file))
	h.ExpectPhrases(
		t, all, "spark.executor.memory: 3g", "spark.app.note: '[redacted]'", "name: NOTE", "cause: ApplicationFailed",
		"image: registry.example.com/tally:1", "--apis=flink,kubeflow", "SparkDriverFailed",
	)
	for line := range strings.Lines(all) {
		if strings.Contains(line, "hush") || strings.Contains(line, `"9119"`) || strings.Contains(line, `"7227"`) {
			t.Errorf("the report has %s", line)
		}
	}
	user.Fails("report --file "+file, "file exists")
}
