package kubeflow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/dialect"
	h "stoker.dev/stoker/test/harness"
)

// Each file shows a way in which people write manifests, and says at its top what should come of it.
func TestHabits(t *testing.T) {
	accepted := func(check func(*testing.T, *launch)) func(*testing.T, *dialect.Object) {
		return func(t *testing.T, o *dialect.Object) { check(t, launchOf(t, o)) }
	}
	checks := map[string]func(*testing.T, *dialect.Object){
		"version-two": func(t *testing.T, o *dialect.Object) {
			expectPhrases(t, planOf(o).Policy.Invalid, "spec.sparkVersion", "2.4.5", "3.0")
			expect(t, "objects", planOf(o).Objects, nil)
		},
		"version-mismatch": accepted(func(t *testing.T, l *launch) {
			expect(t, "image", l.driver.Spec.Containers[0].Image, "gcr.io/spark-operator/spark-py:v3.0.0")
			expect(t, "command", len(l.driver.Spec.Containers[0].Command), 0)
			expect(t, "first argument", l.driver.Spec.Containers[0].Args[0], "driver")
			expectPhrases(t, l.args(), "--class org.apache.spark.deploy.PythonRunner")
			expect(t, "memory", l.memoryRequest(), "1433Mi")
		}),
		"account-in-conf": accepted(func(t *testing.T, l *launch) {
			expect(t, "account", l.driver.Spec.ServiceAccountName, "tally-runner")
		}),
		"bare-main-path": accepted(func(t *testing.T, l *launch) {
			l.expectWarning("spec.mainApplicationFile")
			expectPhrases(t, l.args(), " local:///srv/tally/tally.py")
		}),
		"remote-main": accepted(func(t *testing.T, l *launch) {
			expectPhrases(t, l.args(), " s3a://example-bucket/code/tally.py")
			l.expectProperties("spark.jars.packages", "org.apache.hadoop:hadoop-aws:3.3.4", "spark.jars.ivy", "/tmp/deps",
				"spark.hadoop.fs.s3a.path.style.access", "true")
		}),
		"dynamic-in-conf": accepted(func(_ *testing.T, l *launch) {
			const prefix = "spark.dynamicAllocation."
			l.expectProperties(prefix+"enabled", "true", prefix+"shuffleTracking.enabled", "true",
				prefix+"minExecutors", "2", prefix+"maxExecutors", "6", "spark.executor.instances", unset)
		}),
		"packages-no-ivy": accepted(func(t *testing.T, l *launch) {
			l.expectProperties("spark.jars.packages", "org.apache.spark:spark-avro_2.12:3.5.5")
			if volumeAt(t, l.driver, l.properties["spark.jars.ivy"]).EmptyDir == nil {
				t.Error("Ivy's folder is not writable")
			}
		}),
		"ineffective-keys": accepted(func(t *testing.T, l *launch) {
			l.expectWarning(`spec.sparkConf["fs.s3a.endpoint"]`)
			l.expectProperties("fs.s3a.endpoint", unset, "spark.hadoop.fs.s3a.endpoint", unset, "spark.driverEnv.TALLY_MODE", "fast")
			expect(t, "variable", env(l.driver, "TALLY_MODE"), unset)
		}),
		"client-mode": accepted(func(t *testing.T, l *launch) {
			l.expectWarning("spec.mode")
			expect(t, "pod", l.driver.Name, "client-mode-driver")
			expect(t, "memory", l.memoryRequest(), "1408Mi")
		}),
	}

	files := h.Must(filepath.Glob("testdata/habits/*.yaml"))
	expect(t, "files", len(files), len(checks))
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			o := &dialect.Object{}
			h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), o))
			o.Namespace = "jobs"
			checks[o.Name](t, o)
		})
	}
}
