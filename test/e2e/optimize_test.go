//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

// optimizeImage optimizes one of the sandbox's images in a namespace, loads the result, and returns its name.
func optimizeImage(t testing.TB, image, inNamespace string) string {
	sandbox, archive := h.Path("hack", "sandbox", "sandbox"), filepath.Join(t.TempDir(), "image.tar")
	h.Must(h.Run(t.Context(), nil, "", sandbox, "save", image, archive))
	user := newUser(t)
	user.Namespace = inNamespace
	user.Succeeds(fmt.Sprintf("image optimize %s --from-archive %s --output %[2]s", image, archive), image+"-optimized")
	h.Must(h.Run(t.Context(), nil, "", sandbox, "load", archive))
	h.Expect(t, "the pods that are left", kubectl(t, "get", "pods", "--namespace", inNamespace, "--output=name"), "")
	return image + "-optimized"
}

// TestOptimizedImage proves that jobs use the archives of an optimized image, and give the same output on it.
func TestOptimizedImage(t *testing.T) {
	if !h.Full {
		t.Skip("this runs under `make test-full`")
	}
	ensureChart(t)
	for _, level := range []string{"restricted", "privileged"} {
		kubectl(t, "create", "namespace", level)
		kubectl(t, "label", "namespace", level, "pod-security.kubernetes.io/enforce="+level)
	}
	kubectl(t, "create", "configmap", "overrides", "--from-literal=yarn-version-info.properties=mine")

	for i, version := range h.SparkVersions {
		t.Run("spark-"+version, func(t *testing.T) {
			stock := "sandbox.invalid/spark:" + version
			optimized := optimizeImage(t, stock, []string{"restricted", "privileged"}[i])
			for number, c := range []struct{ image, classPath, archives string }{
				{stock, "/overrides", "False False"},
				{optimized, "/overrides", "True True"},
				// A jar in front must keep its precedence, so the driver does without its archive.
				{optimized, "/overrides:/scripts/tally.jar", "False True"},
			} {
				name := fmt.Sprintf("archived-%d-%d", i, number)
				history := startJob(t, name, version, fmt.Sprintf(`{image: %q, mainApplicationFile: 'local:///scripts/archived.py',
					sparkConf: {spark.driver.extraClassPath: %q},
					driver: {configMaps: [{name: scripts, path: /scripts}, {name: overrides, path: /overrides}]}}`,
					c.image, c.classPath))
				awaitCompleted(t, history, name,
					"result: [(1, 45), (2, 4905), (3, 494550), (4, 49495500)]", "resource: mine", "archives: "+c.archives)
				t.Log(newUser(t).Succeeds("status "+name, ": queued ", ", JVM ", ", executors "))
			}
		})
	}
	for i, version := range h.FlinkVersions {
		t.Run("flink-"+version, func(t *testing.T) {
			optimized := optimizeImage(t, "sandbox.invalid/flink:"+version, []string{"restricted", "privileged"}[i])
			testUpgradeToImage(newCounterJob(t, "archived", version), optimized)
		})
	}
}

// testUpgradeToImage also proves that a wrong tag on the way leaves the job running.
func testUpgradeToImage(c *counterJob, optimized string) {
	t := c.t
	c.apply()
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")

	c.Edit("{image: 'sandbox.invalid/flink:mistyped', imagePullPolicy: Never}")
	h.ExpectPhrases(t, c.AwaitReason("UpgradeBlocked").Error, "keeps running", "flink:mistyped")
	c.awaitOutput("first")

	c.Edit(fmt.Sprintf("{image: %q, job: {%s}}", optimized, argsWithWord("second")))
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")
	for _, pod := range []string{"deployment/" + c.Name, c.Name + "-taskmanager-1-1"} {
		// The pod's process runs as the user flink, whose maps root may not read without a capability.
		kubectl(t, "exec", pod, "--", "/docker-entrypoint.sh", "grep", "-q", "/opt/stoker/archives/", "/proc/1/maps")
	}
	t.Log(newUser(t).Succeeds("status "+c.Name, ", JVM ", ", first task "))
	h.Expect(t, "the pull pods", kubectl(t, "get", "pods", "--selector=stoker.dev/pulls-for", "--output=name"), "")
	c.remove()
}
