package kubeflow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// Each file shows a common way to write a manifest. The comment at its top describes the expected result.
func TestCommonManifestPatterns(t *testing.T) {
	accepted := func(check func(*testing.T, *plans.DecodedPlan)) func(*testing.T, *kinds.Object) {
		return func(t *testing.T, obj *kinds.Object) { check(t, mustPlan(t, obj)) }
	}
	checks := map[string]func(*testing.T, *kinds.Object){
		"version-two": func(t *testing.T, obj *kinds.Object) {
			h.ExpectPhrases(t, planOf(obj).Policy.SpecError, "spec.sparkVersion", "2.4.5", "3.0")
			h.Expect(t, "objects", planOf(obj).Objects, nil)
		},
		"version-mismatch": accepted(func(t *testing.T, job *plans.DecodedPlan) {
			h.Expect(t, "image", job.Driver.Spec.Containers[0].Image, "gcr.io/spark-operator/spark-py:v3.0.0")
			h.Expect(t, "command", len(job.Driver.Spec.Containers[0].Command), 0)
			h.Expect(t, "first argument", job.Driver.Spec.Containers[0].Args[0], "driver")
			h.ExpectPhrases(t, job.Args(), "--class org.apache.spark.deploy.PythonRunner")
			h.Expect(t, "memory", job.MemoryRequest(), "1433Mi")
		}),
		"account-in-conf": accepted(func(t *testing.T, job *plans.DecodedPlan) {
			h.Expect(t, "ServiceAccount", job.Driver.Spec.ServiceAccountName, "tally-runner")
		}),
		"bare-main-path": accepted(func(t *testing.T, job *plans.DecodedPlan) {
			job.ExpectWarning("spec.mainApplicationFile")
			h.ExpectPhrases(t, job.Args(), " local:///srv/tally/tally.py")
		}),
		"remote-main": accepted(func(t *testing.T, job *plans.DecodedPlan) {
			h.ExpectPhrases(t, job.Args(), " s3a://example-bucket/code/tally.py")
			job.ExpectProperties("spark.jars.packages", "org.apache.hadoop:hadoop-aws:3.3.4", "spark.jars.ivy", "/tmp/deps",
				"spark.hadoop.fs.s3a.path.style.access", "true")
		}),
		"dynamic-in-conf": accepted(func(_ *testing.T, job *plans.DecodedPlan) {
			const prefix = "spark.dynamicAllocation."
			job.ExpectProperties(prefix+"enabled", "true", prefix+"shuffleTracking.enabled", "true",
				prefix+"minExecutors", "2", prefix+"maxExecutors", "6", "spark.executor.instances", plans.Unset)
		}),
		"packages-no-ivy": accepted(func(t *testing.T, job *plans.DecodedPlan) {
			job.ExpectProperties("spark.jars.packages", "org.apache.spark:spark-avro_2.12:3.5.5")
			if plans.VolumeAt(t, job.Driver, job.Properties["spark.jars.ivy"]).EmptyDir == nil {
				t.Error("Ivy's folder is not writable")
			}
		}),
		"ineffective-keys": accepted(func(t *testing.T, job *plans.DecodedPlan) {
			job.ExpectWarning(`spec.sparkConf["fs.s3a.endpoint"]`)
			job.ExpectProperties("fs.s3a.endpoint", plans.Unset, "spark.hadoop.fs.s3a.endpoint", plans.Unset,
				"spark.driverEnv.TALLY_MODE", "fast")
			h.Expect(t, "variable", plans.Env(job.Driver, "TALLY_MODE"), plans.Unset)
		}),
		"client-mode": accepted(func(t *testing.T, job *plans.DecodedPlan) {
			job.ExpectWarning("spec.mode")
			h.Expect(t, "pod", job.Driver.Name, "client-mode-driver")
			h.Expect(t, "memory", job.MemoryRequest(), "1408Mi")
		}),
	}

	files := h.Must(filepath.Glob("testdata/habits/*.yaml"))
	h.Expect(t, "files", len(files), len(checks))
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			obj := &kinds.Object{}
			h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), obj))
			obj.Namespace = "jobs"
			checks[obj.Name](t, obj)
		})
	}
}
