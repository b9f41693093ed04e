//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/internal/gang"
	h "stoker.dev/stoker/test/harness"
)

// Volcano's module of types has no CRD. The unit tests hold its groups to those types.
const volcanoCRD = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "podgroups.scheduling.volcano.sh"},
	"spec": {"group": "scheduling.volcano.sh", "scope": "Namespaced", "names": {"kind": "PodGroup", "plural": "podgroups"}, "versions": [
	{"name": "v1beta1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`

func (w *world) group(kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	group := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{}}}
	group.SetGroupVersionKind(kind)
	group.SetNamespace(w.namespace)
	group.SetName(name)
	return group
}

func TestPodGroupFollowsItsJobUnderTheChartsRoles(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	r := install(t, "gangs", "watchNamespaces={"+w.namespace+"}", "batchScheduler.enabled=true")
	r.env = []string{"KUBE_FEATURE_WatchListClient=false"}
	r.startOperator()
	pluginsCRD := string(h.Must(os.ReadFile(h.InModule("sigs.k8s.io/scheduler-plugins", "config/crd/bases/scheduling.x-k8s.io_podgroups.yaml"))))
	for _, c := range []struct {
		scheduler, group, crd string
		kind                  schema.GroupVersionKind
	}{
		{"volcano", "spark-volcano-pg", volcanoCRD, gang.VolcanoGroup},
		{"kube-scheduler", "kube-scheduler-pg", pluginsCRD, gang.CoschedulingGroup},
	} {
		name, group := c.scheduler, w.group(c.kind, c.group)
		expectMemory := func(attempt int32, want string) {
			t.Helper()
			expect(t, "scheduler", w.driver(name, attempt).Spec.SchedulerName, c.scheduler)
			h.Check(t, plane.Get(t.Context(), w.key(c.group), group))
			expect(t, c.group, fmt.Sprint(group.Object["spec"].(map[string]any)["minResources"].(map[string]any)["memory"]), want)
		}
		w.apply(name, "{batchScheduler: "+c.scheduler+", driver: {memory: 512m}, executor: {memory: 512m}}")
		expectPhrases(t, w.awaitReason(name, "MissingReference").Status.Lifecycle.Message, "CRD")
		h.Must(plane.Kubectl(c.crd, "create", "--filename", "-"))
		expectMemory(1, "1792Mi")
		w.edit(name, "{executor: {instances: 2}}")
		expectMemory(2, "2688Mi")

		// A job that Kueue has suspended reserves nothing.
		w.edit(name, "{suspend: true}")
		w.awaitGone(group)
		w.create(w.group(c.kind, c.group))
		w.edit(name, "{suspend: false}")
		w.awaitReason(name, "NameTaken")
		w.delete(w.group(c.kind, c.group))
		expectMemory(3, "2688Mi")
	}
	h.Must(r.test())
}

// The file that declares YuniKorn's type compiles alone, which spares the project that scheduler's dependencies.
func TestYuniKornReadsItsTaskGroups(t *testing.T) {
	w := newWorld(t, func(o *operator) { o.options.Settings.Batch.Enabled = true })
	w.apply("pi", `{batchScheduler: yunikorn, batchSchedulerOptions: {queue: etl}, nodeSelector: {pool: a}, driver: {memory: 512m},
		executor: {instances: 3, memory: 4g, coreRequest: 500m, tolerations: [{key: spot, operator: Exists}]}}`)
	driver := w.driver("pi", 1)
	executor := w.executorOf(driver, 1)

	types, reader := filepath.Join(t.TempDir(), "types.go"), string(h.Must(os.ReadFile("testdata/yunikorn.go.txt")))
	source := strings.Replace(string(h.Must(os.ReadFile(h.Cached("yunikorn", "pkg", "cache", "amprotocol.go")))), "package cache", "package main", 1)
	h.Check(t, os.WriteFile(types, []byte(source), 0o600))
	h.Check(t, os.WriteFile(types+".main.go", []byte(reader), 0o600))
	read := h.Must(h.Run(t.Context(), nil, driver.Annotations[gang.AnnotationTaskGroups], "go", "run", types, types+".main.go"))
	expect(t, "groups", read, "spark-driver 1 1 896Mi a 0 etl\nspark-executor 3 500m 4505Mi a 1 etl\n")
	expect(t, "the driver", driver.Annotations[gang.AnnotationTaskGroup]+" "+driver.Spec.Containers[0].Resources.Requests.Memory().String(), "spark-driver 896Mi")
	expect(t, "an executor", executor.Spec.SchedulerName+" "+executor.Labels["queue"], "yunikorn etl")
}
