package kubeflow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/dialect"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// Each file shows a way in which people write manifests, and says at its top what should come of it.
func TestHabits(t *testing.T) {
	accepted := func(check func(*testing.T, *launch)) func(*testing.T, *dialect.Object) {
		return func(t *testing.T, o *dialect.Object) { check(t, launchOf(t, o)) }
	}
	checks := map[string]func(*testing.T, *dialect.Object){
		"version-two": func(t *testing.T, o *dialect.Object) {
			h.ExpectPhrases(t, planOf(o).Policy.Invalid, "spec.sparkVersion", "2.4.5", "3.0")
			h.Expect(t, "objects", planOf(o).Objects, nil)
		},
		"version-mismatch": accepted(func(t *testing.T, l *launch) {
			h.Expect(t, "image", l.Driver.Spec.Containers[0].Image, "gcr.io/spark-operator/spark-py:v3.0.0")
			h.Expect(t, "command", len(l.Driver.Spec.Containers[0].Command), 0)
			h.Expect(t, "first argument", l.Driver.Spec.Containers[0].Args[0], "driver")
			h.ExpectPhrases(t, l.Args(), "--class org.apache.spark.deploy.PythonRunner")
			h.Expect(t, "memory", l.MemoryRequest(), "1433Mi")
		}),
		"account-in-conf": accepted(func(t *testing.T, l *launch) {
			h.Expect(t, "account", l.Driver.Spec.ServiceAccountName, "tally-runner")
		}),
		"bare-main-path": accepted(func(t *testing.T, l *launch) {
			l.ExpectWarning("spec.mainApplicationFile")
			h.ExpectPhrases(t, l.Args(), " local:///srv/tally/tally.py")
		}),
		"remote-main": accepted(func(t *testing.T, l *launch) {
			h.ExpectPhrases(t, l.Args(), " s3a://example-bucket/code/tally.py")
			l.ExpectProperties("spark.jars.packages", "org.apache.hadoop:hadoop-aws:3.3.4", "spark.jars.ivy", "/tmp/deps",
				"spark.hadoop.fs.s3a.path.style.access", "true")
		}),
		"dynamic-in-conf": accepted(func(_ *testing.T, l *launch) {
			const prefix = "spark.dynamicAllocation."
			l.ExpectProperties(prefix+"enabled", "true", prefix+"shuffleTracking.enabled", "true",
				prefix+"minExecutors", "2", prefix+"maxExecutors", "6", "spark.executor.instances", plans.Unset)
		}),
		"packages-no-ivy": accepted(func(t *testing.T, l *launch) {
			l.ExpectProperties("spark.jars.packages", "org.apache.spark:spark-avro_2.12:3.5.5")
			if plans.VolumeAt(t, l.Driver, l.Properties["spark.jars.ivy"]).EmptyDir == nil {
				t.Error("Ivy's folder is not writable")
			}
		}),
		"ineffective-keys": accepted(func(t *testing.T, l *launch) {
			l.ExpectWarning(`spec.sparkConf["fs.s3a.endpoint"]`)
			l.ExpectProperties("fs.s3a.endpoint", plans.Unset, "spark.hadoop.fs.s3a.endpoint", plans.Unset, "spark.driverEnv.TALLY_MODE", "fast")
			h.Expect(t, "variable", plans.Env(l.Driver, "TALLY_MODE"), plans.Unset)
		}),
		"client-mode": accepted(func(t *testing.T, l *launch) {
			l.ExpectWarning("spec.mode")
			h.Expect(t, "pod", l.Driver.Name, "client-mode-driver")
			h.Expect(t, "memory", l.MemoryRequest(), "1408Mi")
		}),
	}

	files := h.Must(filepath.Glob("testdata/habits/*.yaml"))
	h.Expect(t, "files", len(files), len(checks))
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			o := &dialect.Object{}
			h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), o))
			o.Namespace = "jobs"
			checks[o.Name](t, o)
		})
	}
}
