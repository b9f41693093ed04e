package kubeflow_test

import "testing"

// Each pass over a job makes its plan anew.
func BenchmarkPlan(b *testing.B) {
	job := object("{driver: {serviceAccount: spark, memory: 512m}, executor: {instances: 1, memory: 512m}}")
	b.ReportAllocs()
	for b.Loop() {
		if plan := planOf(job); plan.Objects == nil {
			b.Fatal(plan.Findings)
		}
	}
}
