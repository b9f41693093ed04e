package finding

import (
	"fmt"
	"slices"
	"testing"
)

func distinctFindings(count int) (findings List) {
	for i := range count {
		findings = append(findings, Finding{Severity: Warning, Field: fmt.Sprintf("spec.field%06d", i)})
	}
	return findings
}

func TestAddKeepsTheOrderAndDropsDuplicates(t *testing.T) {
	for _, count := range []int{1, minBatchSize - 1, minBatchSize, 2 * maxCompared} {
		want := distinctFindings(count)
		got := slices.Clone(want[:count/2])
		got.Add(slices.Concat(want, want)...)
		if !slices.Equal(got, want) {
			t.Errorf("of %d findings, got %d or another order", count, len(got))
		}
	}
}

func BenchmarkAdd(b *testing.B) {
	for _, count := range []int{2000, 8000} {
		findings := distinctFindings(count)
		b.Run(fmt.Sprint("singly/", count), func(b *testing.B) {
			for b.Loop() {
				var list List
				for _, f := range findings {
					list.Add(f)
				}
			}
		})
		b.Run(fmt.Sprint("batch/", count), func(b *testing.B) {
			for b.Loop() {
				new(List).Add(findings...)
			}
		})
	}
}
