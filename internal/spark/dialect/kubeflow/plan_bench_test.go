package kubeflow_test

import "testing"

// Each reconciliation of a job computes its plan again.
func BenchmarkPlan(b *testing.B) {
	job := newObject("{driver: {serviceAccount: spark, memory: 512m}, executor: {instances: 1, memory: 512m}}")
	b.ReportAllocs()
	for b.Loop() {
		if plan := planOf(job); plan.Objects == nil {
			b.Fatal(plan.Findings)
		}
	}
}
