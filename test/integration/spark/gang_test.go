//go:build integration

package spark_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/internal/spark/gang"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// Volcano's module of types has no CRD. The unit tests hold its groups to those types.
const volcanoCRD = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": {"name": "podgroups.scheduling.volcano.sh"},
	"spec": {"group": "scheduling.volcano.sh", "scope": "Namespaced",
		"names": {"kind": "PodGroup", "plural": "podgroups"}, "versions": [
	{"name": "v1beta1", "served": true, "storage": true,
		"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`

func podGroup(env *testenv.Env, kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	group := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{}}}
	group.SetGroupVersionKind(kind)
	group.SetNamespace(env.Namespace)
	group.SetName(name)
	return group
}

func TestPodGroupFollowsItsJobUnderTheChartsRoles(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	release := testenv.Install(t, "gangs", "watchNamespaces={"+env.Namespace+"}", "batchScheduler.enabled=true")
	release.ExtraEnv = []string{"KUBE_FEATURE_WatchListClient=false"}
	release.StartOperator()
	pluginsCRD := string(
		h.Must(
			os.ReadFile(h.ModuleFile("sigs.k8s.io/scheduler-plugins", "config/crd/bases/scheduling.x-k8s.io_podgroups.yaml")),
		),
	)
	for _, c := range []struct {
		scheduler, group, crd string
		kind                  schema.GroupVersionKind
	}{
		{"volcano", "spark-volcano-pg", volcanoCRD, gang.VolcanoPodGroupGVK},
		{"kube-scheduler", "kube-scheduler-pg", pluginsCRD, gang.CoschedulingPodGroupGVK},
	} {
		name, group := c.scheduler, podGroup(env, c.kind, c.group)
		expectMemory := func(attempt int32, want string) {
			t.Helper()
			h.Expect(t, "scheduler", env.AwaitDriver(name, attempt).Spec.SchedulerName, c.scheduler)
			env.Get(c.group, group)
			h.Expect(
				t, c.group,
				fmt.Sprint(group.Object["spec"].(map[string]any)["minResources"].(map[string]any)["memory"]), want,
			)
		}
		env.CreateJob(name, "{batchScheduler: "+c.scheduler+", driver: {memory: 512m}, executor: {memory: 512m}}")
		h.ExpectPhrases(t, env.AwaitReason(name, "MissingReference").Status.Lifecycle.Message, "CRD")
		h.Must(testenv.Cluster.Kubectl(c.crd, "create", "--filename", "-"))
		expectMemory(1, "1792Mi")
		env.Patch(group, "{metadata: {ownerReferences: null}}")
		h.Eventually(t, func() error {
			err := testenv.Cluster.Get(t.Context(), env.Key(c.group), group)
			if err != nil || len(group.GetOwnerReferences()) == 0 {
				return errors.Join(err, errors.New("the PodGroup has not been adopted"))
			}
			return nil
		})
		env.EditJob(name, "{executor: {instances: 2}}")
		expectMemory(2, "2688Mi")

		// A job that Kueue has suspended reserves nothing.
		env.EditJob(name, "{suspend: true}")
		env.AwaitGone(group)
		env.Create(podGroup(env, c.kind, c.group))
		env.EditJob(name, "{suspend: false}")
		env.AwaitReason(name, "NameTaken")
		env.Delete(podGroup(env, c.kind, c.group))
		expectMemory(3, "2688Mi")
	}
	h.Must(release.HelmTest())
}

// The file that declares YuniKorn's type compiles alone, which spares the project that scheduler's dependencies.
func TestYuniKornReadsItsTaskGroups(t *testing.T) {
	env := testenv.New(t, func(o *testenv.Operator) { o.Options.Settings.Batch.Enabled = true })
	env.CreateJob(
		"pi",
		`{batchScheduler: yunikorn, batchSchedulerOptions: {queue: etl}, nodeSelector: {pool: a}, driver: {memory: 512m},
		executor: {instances: 3, memory: 4g, coreRequest: 500m, tolerations: [{key: spot, operator: Exists}]}}`,
	)
	driver := env.AwaitDriver("pi", 1)
	executor := env.BuildExecutor(driver, 1)

	types, reader := filepath.Join(t.TempDir(), "types.go"), string(h.Must(os.ReadFile("testdata/yunikorn.go.txt")))
	source := strings.Replace(
		string(h.Must(os.ReadFile(h.ToolPath("yunikorn", "pkg", "cache", "amprotocol.go")))), "package cache",
		"package main", 1,
	)
	h.Check(t, os.WriteFile(types, []byte(source), 0o600))
	h.Check(t, os.WriteFile(types+".main.go", []byte(reader), 0o600))
	read := h.Must(
		h.Run(t.Context(), nil, driver.Annotations[gang.AnnotationTaskGroups], "go", "run", types, types+".main.go"),
	)
	h.Expect(t, "groups", read, "spark-driver 1 1 896Mi a 0 etl\nspark-executor 3 500m 4505Mi a 1 etl\n")
	h.Expect(
		t, "the driver",
		driver.Annotations[gang.AnnotationTaskGroup]+" "+driver.Spec.Containers[0].Resources.Requests.Memory().String(),
		"spark-driver 896Mi",
	)
	h.Expect(t, "an executor", executor.Spec.SchedulerName+" "+executor.Labels["queue"], "yunikorn etl")
}
