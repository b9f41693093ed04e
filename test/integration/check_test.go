//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/checkup"
	"stoker.dev/stoker/internal/dialect/apache"
	h "stoker.dev/stoker/test/harness"
)

// checked returns what `stoker check` says of one subject. The cluster has the releases of other tests too.
func (w *world) checked(subject string) (said string) {
	var results struct{ Items []checkup.Result }
	h.Check(w.t, json.Unmarshal([]byte(w.user().Start("", "check -o json").Ends(1).Out.String()), &results))
	for _, result := range results.Items {
		if strings.Contains(result.Message, subject) {
			said += fmt.Sprintf("%s %s: %s\n", result.Level, result.Check, result.Message)
		}
	}
	return said
}

func TestCheckFindsWhatIsWrongWithAnInstall(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	const name = denialPrefix + "-checked"
	r := install(t, name, "watchNamespaces={"+w.namespace+"}")
	expectPhrases(t, w.checked(name), "error operator: "+name+"/"+name+" has no pod that is ready", "would both run the same jobs",
		"ok crds", "ok permissions", "error webhook: the webhook of "+name)

	h.AwaitPage(t, r.startWebhook().probes, "/readyz", "ok")
	w.awaitRefusal()
	_, err := plane.Kubectl("", "delete", "rolebinding", name+"."+name, "--namespace", w.namespace)
	h.Check(t, err)
	// It selects nothing, or it would block the other tests.
	h.Must(plane.Kubectl(`{"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration", "metadata": {"name": "`+name+`"},
		"webhooks": [{"name": "mutate--v1-pod.sparkoperator.k8s.io", "sideEffects": "None", "admissionReviewVersions": ["v1"],
		"clientConfig": {"service": {"namespace": "default", "name": "gone"}}}]}`, "create", "--filename", "-"))
	t.Cleanup(func() { _, _ = plane.Kubectl("", "delete", "mutatingwebhookconfiguration", name) })
	h.Eventually(t, func() error {
		said := w.checked(name)
		if phrase := missing(said, []string{"ok webhook", "may not create pods in " + w.namespace, "error leftovers: the former operator's mutating"}); phrase != "" {
			return fmt.Errorf("the check does not say %q:\n%s", phrase, said)
		}
		return nil
	})
}

func TestCheckListsWhatAMigrationWouldChange(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	w.apply("same", "{driver: {serviceAccount: spark}}")
	u := w.user()
	u.Does("check --pre", "Kubernetes is v1.", "of the 1 resources", "refuse none")

	w.apply("unnamed", "{}")
	w.apply("client", "{mode: client, driver: {serviceAccount: spark}}")
	u.Does("check --pre", "/unnamed in "+w.namespace+" would run differently: spec: it names no account", "/client in", "spec.mode")
	w.put(apache.SparkApplication, "steps", "{sparkConf: {spark.kubernetes.driver.pod.featureSteps: com.example.Step}}")
	said := u.Start("", "check --pre").Ends(1, "sparkapplication.spark.apache.org/steps in "+w.namespace+" would be refused", "featureSteps").Out.String()
	expect(t, "it names a job that would run the same", strings.Contains(said, "/same "), false)
}

func TestReportHoldsNoValueOfAJobs(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", `{arguments: [hush-argument, --pin, "9119"],
  sparkConf: {spark.executor.memory: 3g, spark.app.note: hush-conf, spark.db.password: "7227"},
  hadoopConf: {fs.x: hush-hadoop}, deps: {jars: ["https://me:hush-url@example.com/a.jar?sig=hush-query"]},
  driver: {env: [{name: NOTE, value: hush-env}], javaOptions: -Da=hush-option, annotations: {note: hush-annotation},
    sidecars: [{name: side, image: side, command: [hush-command]}]}}`)
	w.crash(driver, "read hush-elsewhere\nValueError: hush-conf and hush-env are wrong\n")
	w.awaitEvent("pi", "SparkDriverFailed")
	u, file := w.user(), filepath.Join(t.TempDir(), "report.tar.gz")
	u.Does("report --file "+file, "Wrote")
	all := h.Must(h.Run(t.Context(), nil, "", "tar", "--extract", "--to-stdout", "--file", file))
	expectPhrases(t, all, "spark.executor.memory: 3g", "spark.app.note: '[redacted]'", "name: NOTE", "cause: UserException", "image: registry.example.com/tally:1",
		"--apis=flink,kubeflow", "SparkDriverFailed")
	for line := range strings.Lines(all) {
		if strings.Contains(line, "hush") || strings.Contains(line, `"9119"`) || strings.Contains(line, `"7227"`) {
			t.Errorf("the report has %s", line)
		}
	}
	u.Fails("report --file "+file, "file exists")
}
