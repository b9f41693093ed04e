package flinkplan

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

// repeated joins count copies of a format, each with its own number.
func repeated(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

// largeSpecs holds functions that give a patch with a number of entries.
var largeSpecs = map[string]func(count int) string{
	"variables": func(count int) string {
		template := "podTemplate: {spec: {containers: [{name: flink-main-container, env: [" + repeated(
			"{name: V%d, value: v}",
			count,
		) + "]}]}}"
		return "{flinkConfiguration: {" + flinkconfig.KeyMergeListsByName + ": true}, " + template +
			", taskManager: {" + template + "}}"
	},
	"repeated-names": func(count int) string {
		return "{flinkConfiguration: {" + flinkconfig.KeyMergeListsByName +
			": true}, podTemplate: {spec: {volumes: [{name: v}]}}, " +
			"taskManager: {podTemplate: {spec: {volumes: [" + repeated(
			"{name: v, csi: {volumeAttributes: {k%d: v}}}",
			count,
		) + "]}}}}"
	},
	"unknown-keys": func(count int) string {
		return withOptions(repeated(flinkconfig.OperatorPrefix+"some.unknown.key-%d: v", count))
	},
}

// Allocations stand in for time, which a test cannot measure reliably.
func TestReadingALargeSpecTakesLinearWork(t *testing.T) {
	for name, patch := range largeSpecs {
		allocations := func(count int) float64 {
			object := deploymentWith(patch(count))
			return testing.AllocsPerRun(1, func() { previewOf(object) })
		}
		if small, large := allocations(100), allocations(400); large > 5*small {
			t.Errorf("%s: four times the entries take %.1f times the allocations", name, large/small)
		}
	}
}

func BenchmarkReadingALargeSpec(b *testing.B) {
	for name, patch := range largeSpecs {
		for _, count := range []int{500, 2000, 8000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				object := deploymentWith(patch(count))
				for b.Loop() {
					previewOf(object)
				}
			})
		}
	}
}
