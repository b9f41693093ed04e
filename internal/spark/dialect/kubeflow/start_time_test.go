package kubeflow_test

import (
	"regexp"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
)

func TestExecutorsAreAskedForInFewBatchesUnlessTheJobChooses(t *testing.T) {
	batchProperty := regexp.MustCompile(`batch\.\w+=\w+`)
	for spec, want := range map[string]string{
		"{sparkVersion: 3.5.5, executor: {instances: 5}}":                              "",
		"{sparkVersion: 3.5.5, executor: {instances: 8}}":                              "batch.size=8",
		"{sparkVersion: 4.1.2, executor: {instances: 8}}":                              "",
		"{dynamicAllocation: {enabled: true, initialExecutors: 30, maxExecutors: 90}}": "batch.size=30",

		"{executor: {instances: 400}}": "batch.delay=500ms batch.size=50",

		"{executor: {instances: 400}, sparkConf: {spark.kubernetes.allocation.batch.delay: 9s}}": "batch.delay=9s",
	} {
		job := &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "pi"}, Spec: h.Spec(spec)}
		properties := kubeflow.SparkApplication.Preview(kinds.DefaultSettings(),
			job).Objects.ConfigMap.Data[resources.PropertiesFile]
		h.Expect(t, spec, strings.Join(batchProperty.FindAllString(properties, -1), " "), want)
	}
}

func TestJobThatASchedulerOrKueueAdmitsGetsNoPlaceholders(t *testing.T) {
	settings := kinds.DefaultSettings()
	settings.Placeholders.Enabled, settings.Batch.Enabled = true, true
	for _, c := range []struct {
		spec, queue string
		roles       int
	}{
		{"{}", "", 2},
		{"{suspend: false, executor: {instances: 1}}", "team", 0},
		{"{executor: {labels: {kueue.x-k8s.io/queue-name: team}}}", "", 0},
		{"{batchScheduler: volcano}", "", 0},
		{"{batchScheduler: yunikorn}", "", 0},
		{"{driver: {schedulerName: other}}", "", 0},
		{"{executor: {schedulerName: other}}", "", 0},
	} {
		job := &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "pi"}, Spec: h.Spec(c.spec)}
		if c.queue != "" {
			job.Labels = map[string]string{"kueue.x-k8s.io/queue-name": c.queue}
		}
		plan := kubeflow.SparkApplication.Preview(settings, job)
		h.Expect(t, c.spec+" is valid", plan.Findings.Summary(finding.Error), "")
		h.Expect(t, c.spec+c.queue, len(plan.PlaceholderRoles(settings)), c.roles)
	}
}
