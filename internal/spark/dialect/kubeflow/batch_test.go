package kubeflow_test

import (
	"encoding/json"
	"fmt"
	"testing"

	schedulerplugins "sigs.k8s.io/scheduler-plugins/apis/scheduling/v1alpha1"
	"sigs.k8s.io/yaml"
	volcano "volcano.sh/apis/pkg/apis/scheduling/v1beta1"

	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func withBatchScheduling(s *kinds.Settings) { s.Batch.Enabled = true }

// decodePodGroup decodes the job's PodGroup into the scheduler's own Go type, and fails on an unknown field.
func decodePodGroup[T any](job *plans.DecodedPlan) (group T) {
	job.T.Helper()
	h.Check(job.T, yaml.UnmarshalStrict(h.Must(json.Marshal(job.Objects.PodGroup)), &group))
	return group
}

const small = "{driver: {memory: 512m}, executor: {memory: 512m}}"

func TestVolcanoPodGroupMatchesThePodsRequests(t *testing.T) {
	const extras = "coreRequest: 500m, gpu: {name: example.com/gpu, quantity: 1}, sidecars: [{name: s, " +
		"image: i, resources: {limits: {cpu: 100m, memory: 100Mi}}}]"
	const dynamic = "spark.dynamicAllocation.enabled: 'true', spark.dynamicAllocation.minExecutors: '2'"
	for spec, want := range map[string]string{
		"{}":                     `{"cpu":"2","memory":"1792Mi"}`,
		"{driver: {memory: 4g}}": `{"cpu":"2","memory":"5401Mi"}`,
		"{executor: {instances: 3, " + extras + "}}":           `{"cpu":"2800m","example.com/gpu":"3","memory":"3884Mi"}`,
		"{sparkConf: {" + dynamic + "}}":                       `{"cpu":"3","memory":"2688Mi"}`,
		"{dynamicAllocation: {enabled: true}}":                 `{"cpu":"1","memory":"896Mi"}`,
		"{driver: {kubernetesMaster: 'local[1]'}}":             `{"cpu":"1","memory":"896Mi"}`,
		"{batchSchedulerOptions: {resources: {memory: 10Gi}}}": `{"memory":"10Gi"}`,
	} {
		group := decodePodGroup[volcano.PodGroup](
			mustPlan(t, newObject(small, "{batchScheduler: volcano}", spec), withBatchScheduling),
		)
		h.Expect(t, spec, string(h.Must(json.Marshal(group.Spec.MinResources))), want)
	}

	job := mustPlan(
		t,
		newObject("{batchScheduler: volcano, batchSchedulerOptions: {queue: etl, priorityClassName: high}}"),
		withBatchScheduling,
	)
	group := decodePodGroup[volcano.PodGroup](job)
	h.Expect(t, "kind", group.GroupVersionKind(), volcano.SchemeGroupVersion.WithKind("PodGroup"))
	h.Expect(
		t,
		"group",
		fmt.Sprintln(group.Name, group.OwnerReferences[0].UID, group.Spec.MinMember, group.Spec.Queue,
			group.Spec.PriorityClassName),
		"spark-tally-pg uid 1 etl high\n",
	)
	h.Expect(
		t,
		"driver",
		job.Driver.Spec.SchedulerName+" "+job.Driver.Annotations[volcano.KubeGroupNameAnnotationKey],
		"volcano spark-tally-pg",
	)
	job.ExpectProperties("spark.kubernetes.executor.annotation."+volcano.KubeGroupNameAnnotationKey, "spark-tally-pg")
	h.Expect(t, "findings", len(job.Findings), 0)
}

func TestCoschedulingPodGroup(t *testing.T) {
	job := mustPlan(
		t,
		newObject(small, "{batchScheduler: scheduler-plugins-scheduler, batchSchedulerOptions: {queue: etl}}"),
		withBatchScheduling,
	)
	group := decodePodGroup[schedulerplugins.PodGroup](job)
	h.Expect(t, "kind", group.GroupVersionKind(), schedulerplugins.SchemeGroupVersion.WithKind("PodGroup"))
	h.Expect(
		t,
		"group",
		fmt.Sprintln(group.Name, group.Spec.MinMember, group.Spec.MinResources.Memory()),
		"tally-pg 1 1792Mi\n",
	)
	h.Expect(t, "the driver's label", job.Driver.Labels[schedulerplugins.PodGroupLabel], "tally-pg")
	job.ExpectProperties("spark.kubernetes.executor.label."+schedulerplugins.PodGroupLabel, "tally-pg")
	job.ExpectWarning("spec.batchSchedulerOptions.queue")
}

func TestDefaultSchedulerIsForJobsThatNameNone(t *testing.T) {
	byDefault := func(s *kinds.Settings) { s.Batch.Enabled, s.Batch.Default = true, "volcano" }
	for spec, want := range map[string]string{
		"{}":                                  "volcano volcano true",
		"{batchScheduler: yunikorn}":          "yunikorn yunikorn false",
		"{executor: {schedulerName: packer}}": " packer false",
		"{driver: {annotations: {scheduling.k8s.io/group-name: own}}}": "volcano volcano false",
	} {
		job := mustPlan(t, newObject(spec), byDefault)
		h.Expect(
			t,
			spec,
			fmt.Sprint(job.Driver.Spec.SchedulerName, " ", job.Executor.Spec.SchedulerName, " ", job.Objects.PodGroup != nil),
			want,
		)
	}
}

func TestSchedulerWithoutGangsStillGetsThePods(t *testing.T) {
	for _, job := range []*plans.DecodedPlan{
		mustPlan(t, newObject("{batchScheduler: volcano}")),
		mustPlan(t, newObject("{batchScheduler: packer}"), withBatchScheduling),
	} {
		job.ExpectWarning("spec.batchScheduler")
		h.Expect(t, "placed with no group", job.Driver.Spec.SchedulerName != "" && job.Objects.PodGroup == nil, true)
	}
}
