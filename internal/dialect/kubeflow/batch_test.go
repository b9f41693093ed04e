package kubeflow_test

import (
	"encoding/json"
	"fmt"
	"testing"

	schedulerplugins "sigs.k8s.io/scheduler-plugins/apis/scheduling/v1alpha1"
	"sigs.k8s.io/yaml"
	volcano "volcano.sh/apis/pkg/apis/scheduling/v1beta1"

	"stoker.dev/stoker/internal/dialect"
	h "stoker.dev/stoker/test/harness"
)

func withGangs(s *dialect.Settings) { s.Batch.Enabled = true }

// groupOf reads the job's PodGroup into its project's own type, which must have every field.
func groupOf[T any](l *launch) (group T) {
	l.T.Helper()
	h.Check(l.T, yaml.UnmarshalStrict(h.Must(json.Marshal(l.Objects.Group)), &group))
	return group
}

const small = "{driver: {memory: 512m}, executor: {memory: 512m}}"

// Fault 22.
func TestVolcanosGroupIsSizedAsThePodsAre(t *testing.T) {
	const extras = "coreRequest: 500m, gpu: {name: example.com/gpu, quantity: 1}, sidecars: [{name: s, image: i, resources: {limits: {cpu: 100m, memory: 100Mi}}}]"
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
		group := groupOf[volcano.PodGroup](launchOf(t, object(small, "{batchScheduler: volcano}", spec), withGangs))
		h.Expect(t, spec, string(h.Must(json.Marshal(group.Spec.MinResources))), want)
	}

	l := launchOf(t, object("{batchScheduler: volcano, batchSchedulerOptions: {queue: etl, priorityClassName: high}}"), withGangs)
	group := groupOf[volcano.PodGroup](l)
	h.Expect(t, "kind", group.GroupVersionKind(), volcano.SchemeGroupVersion.WithKind("PodGroup"))
	h.Expect(t, "group", fmt.Sprintln(group.Name, group.OwnerReferences[0].UID, group.Spec.MinMember, group.Spec.Queue, group.Spec.PriorityClassName),
		"spark-tally-pg uid 1 etl high\n")
	h.Expect(t, "driver", l.Driver.Spec.SchedulerName+" "+l.Driver.Annotations[volcano.KubeGroupNameAnnotationKey], "volcano spark-tally-pg")
	l.ExpectProperties("spark.kubernetes.executor.annotation."+volcano.KubeGroupNameAnnotationKey, "spark-tally-pg")
	h.Expect(t, "findings", len(l.Findings), 0)
}

func TestCoschedulingsGroup(t *testing.T) {
	l := launchOf(t, object(small, "{batchScheduler: scheduler-plugins-scheduler, batchSchedulerOptions: {queue: etl}}"), withGangs)
	group := groupOf[schedulerplugins.PodGroup](l)
	h.Expect(t, "kind", group.GroupVersionKind(), schedulerplugins.SchemeGroupVersion.WithKind("PodGroup"))
	h.Expect(t, "group", fmt.Sprintln(group.Name, group.Spec.MinMember, group.Spec.MinResources.Memory()), "tally-pg 1 1792Mi\n")
	h.Expect(t, "the driver's label", l.Driver.Labels[schedulerplugins.PodGroupLabel], "tally-pg")
	l.ExpectProperties("spark.kubernetes.executor.label."+schedulerplugins.PodGroupLabel, "tally-pg")
	l.ExpectWarning("spec.batchSchedulerOptions.queue")
}

// The closing list of faults: the default reaches the pods.
func TestDefaultSchedulerIsForJobsThatNameNone(t *testing.T) {
	byDefault := func(s *dialect.Settings) { s.Batch.Enabled, s.Batch.Default = true, "volcano" }
	for spec, want := range map[string]string{
		"{}": "volcano volcano true", "{batchScheduler: yunikorn}": "yunikorn yunikorn false", "{executor: {schedulerName: packer}}": " packer false",
		"{driver: {annotations: {scheduling.k8s.io/group-name: own}}}": "volcano volcano false",
	} {
		l := launchOf(t, object(spec), byDefault)
		h.Expect(t, spec, fmt.Sprint(l.Driver.Spec.SchedulerName, " ", l.Executor.Spec.SchedulerName, " ", l.Objects.Group != nil), want)
	}
}

func TestSchedulerWithoutGangsStillGetsThePods(t *testing.T) {
	for _, l := range []*launch{launchOf(t, object("{batchScheduler: volcano}")), launchOf(t, object("{batchScheduler: packer}"), withGangs)} {
		l.ExpectWarning("spec.batchScheduler")
		h.Expect(t, "placed with no group", l.Driver.Spec.SchedulerName != "" && l.Objects.Group == nil, true)
	}
}
