//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
)

// gates holds for each the values that turn it on, and a check of its effect or of the lack of it.
var gates = map[string]struct {
	values string
	check  func(w *world, r *release, on bool)
}{
	"PartialRestart": {check: func(w *world, r *release, on bool) {
		expect(w.t, "may patch ConfigMaps", may(r.name, r.name, "patch configmaps --namespace "+w.namespace), on)
		driver := w.running("placed", "{executor: {nodeSelector: {pool: a}}}")
		w.edit("placed", "{executor: {nodeSelector: {pool: b}}}")
		if !on {
			w.driver("placed", 2)
			return
		}
		w.awaitEvent("placed", "SparkApplicationWebhookFieldsUpdated")
		awaitObject(w, w.confMap(driver).Name, "revised", func(c *corev1.ConfigMap) bool { return strings.Contains(c.Data[spark.ExecutorTemplateFile], `"b"`) })
		expect(w.t, "a later executor's pool", w.executorOf(driver, 2).Spec.NodeSelector["pool"], "b")
		w.ExpectStates("placed", "SUBMITTED", "RUNNING")
		w.edit("placed", "{executor: {memory: 2g}}")
		w.driver("placed", 2)
	}},
	"LoadSparkDefaults": {values: "sparkDefaults=spark.from install", check: func(w *world, _ *release, on bool) {
		w.apply("defaulted", "{}")
		expect(w.t, "has the default", strings.Contains(w.confMap(w.driver("defaulted", 1)).Data[spark.PropertiesFile], "spark.from=install"), on)
	}},
	"DefaultTimeToLive": {values: "defaultTimeToLiveSeconds=1", check: func(w *world, _ *release, on bool) {
		w.exit(w.running("plain", "{}"), 0)
		ended := w.AwaitState("plain", "COMPLETED")
		expect(w.t, "the stored field", ended.Spec.TimeToLiveSeconds, nil)
		if on {
			w.awaitGone(ended)
			return
		}
		w.exit(w.running("later", "{timeToLiveSeconds: 2}"), 0)
		w.awaitGone(&job{ObjectMeta: w.meta("later")})
		h.Check(w.t, plane.Get(w.t.Context(), w.key("plain"), ended))
	}},
	"RestSubmitter": {values: "restSubmitter.tlsSecret=client,submitter.enabled=true,submitter.tlsSecret=server", check: func(w *world, _ *release, on bool) {
		driver := w.exercise("driver: {tolerations: [{key: spot, operator: Exists}]}")
		expect(w.t, "came through the submitter", driver.Annotations["stoker.dev/submission"] != "", on)
		expect(w.t, "what its template carries", driver.Spec.Tolerations[0].Key+" "+driver.Finalizers[0], "spot stoker.dev/outcome")
	}},
}

func TestEachGateOnAndOffUnderItsOwnRoles(t *testing.T) {
	t.Parallel()
	const only = "apis.flink=false,webhook.enabled=false,watchNamespaces={NAMESPACE},submitter.namespaces={NAMESPACE}"
	for name, gate := range gates {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newIdleWorld(t)
			r := install(t, strings.ToLower(name), strings.ReplaceAll(only, "NAMESPACE", w.namespace), "featureGates."+name+"=true", gate.values)
			var flags []string
			if name == "RestSubmitter" {
				flags = append(flags, "--submitter-service-url="+r.startSubmitter().url)
			}
			r.startOperator(flags...)
			gate.check(w, r, true)
			h.Must(r.test())
		})
	}
	t.Run("none", func(t *testing.T) {
		t.Parallel()
		w, defaults := newIdleWorld(t), filepath.Join(t.TempDir(), "spark-defaults.conf")
		h.Check(t, os.WriteFile(defaults, []byte("spark.from install"), 0o600))
		r := install(t, "no-gates", strings.ReplaceAll(only, "NAMESPACE", w.namespace), "defaultTimeToLiveSeconds=1")
		operator := r.startOperator("--spark-defaults-file="+defaults, "--submitter-service-url=http://"+h.FreeAddress(t))
		for _, gate := range gates {
			gate.check(w, r, false)
		}
		operator.stopAfter(t, "only with the gate DefaultTimeToLive", "only with the gate RestSubmitter", "only with the gate LoadSparkDefaults")
	})
}

// Fault 20.
func TestDefaultsInAJobsConfigMapAreRead(t *testing.T) {
	w := newWorld(t)
	w.apply("pi", "{sparkConfigMap: files, sparkConf: {spark.from: manifest}}")
	w.awaitReason("pi", "MissingReference")
	w.create(&corev1.ConfigMap{ObjectMeta: w.meta("files"), Data: map[string]string{"spark-defaults.conf": "spark.ui.port=4041\nspark.from file"}})
	driver := w.driver("pi", 1)
	expectPhrases(t, w.confMap(driver).Data[spark.PropertiesFile], "spark.ui.port=4041", "spark.from=manifest")
	w.run(driver)
	expect(t, "the UI's port", w.AwaitState("pi", "RUNNING").Status.DriverInfo.WebUIPort, 4041)
}
