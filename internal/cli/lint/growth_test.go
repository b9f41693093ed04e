package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/cli/lint"
	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	h "stoker.dev/stoker/test/harness"
)

// BenchmarkGrowth shows that ten times the variables, volumes or keys take about ten times as long.
func BenchmarkGrowth(b *testing.B) {
	const (
		kubeflow = `{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: a},
  spec: {image: a, mainApplicationFile: "local:///a.py", `
		stackable = `{apiVersion: spark.stackable.tech/v1alpha1, kind: SparkApplication, metadata: {name: a},
  spec: {sparkImage: {productVersion: 4.1.2}, mode: cluster, mainApplicationFile: "local:///a.py", `
		apache = `{apiVersion: spark.apache.org/v1, kind: SparkApplication, metadata: {name: a},
  spec: {runtimeVersions: {sparkVersion: 4.1.2}, pyFiles: "local:///a.py", `
	)
	for name, spec := range map[string]string{
		"Kubeflow's variables": kubeflow + "driver: {env: [VARIABLES]}, executor: {env: [VARIABLES]}}}",
		"Kubeflow's volumes": kubeflow + "volumes: [VOLUMES], " +
			"driver: {volumeMounts: [MOUNTS]}, executor: {volumeMounts: [MOUNTS]}}}",
		"Kubeflow's keys":       kubeflow + "sparkConf: {KEYS}}}",
		"Stackable's variables": stackable + "env: [VARIABLES]}}",
		"Stackable's volumes":   stackable + "volumes: [VOLUMES], driver: {config: {volumeMounts: [MOUNTS]}}}}",
		"Apache's volumes": apache + "executorSpec: {podTemplateSpec: {spec: {volumes: [VOLUMES], " +
			"containers: [{volumeMounts: [MOUNTS], env: [VARIABLES]}]}}}}}",
	} {
		for _, count := range []int{1000, 10_000} {
			repeat := func(item string) string {
				var items strings.Builder
				for i := range count {
					fmt.Fprintf(&items, item+", ", i)
				}
				return items.String()
			}
			text := strings.NewReplacer(
				"VARIABLES",
				repeat("{name: V%d, value: a}"),
				"VOLUMES",
				repeat("{name: v%d, emptyDir: {}}"),
				"MOUNTS",
				repeat("{name: v%[1]d, mountPath: /v%[1]d}"),
				"KEYS",
				repeat("spark.own.k%d: a"),
			).Replace(
				spec,
			)
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					document := h.Must(manifest.Read(strings.NewReader(text)))[0]
					lint.Check(kinds.DefaultSettings(), []preview.Input{preview.Decode("a.yaml", document, "jobs")})
				}
			})
		}
	}
}
