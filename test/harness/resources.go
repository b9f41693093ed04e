package harness

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/kinds"
)

const baseSpec = `{"type": "Scala", "sparkVersion": "3.5.5", "image": "registry.example.com/tally:1",
	"mainClass": "com.example.Tally", "mainApplicationFile": "local:///srv/tally.jar"}`

// JSON converts YAML to JSON.
func JSON(text string) string { return string(Must(yaml.YAMLToJSON([]byte(text)))) }

// Spec returns the spec of a small JVM job, with merge patches in YAML applied to it.
func Spec(patches ...string) []byte { return Patched(baseSpec, patches...) }

// Patched applies merge patches to a value. All are in YAML, and the result is in JSON.
func Patched(base string, patches ...string) []byte {
	spec := []byte(JSON(base))
	for _, patch := range patches {
		spec = Must(jsonpatch.MergePatch(spec, []byte(JSON(patch))))
	}
	return spec
}

// RawJob returns a SparkApplication whose spec is built by Spec. It is unstructured so that it can hold what the Go
// type cannot.
func RawJob(namespace, name string, patches ...string) *unstructured.Unstructured {
	return raw("sparkoperator.k8s.io/v1beta2", "SparkApplication", namespace, name, Spec(patches...))
}

// RawSchedule returns a ScheduledSparkApplication with the fields of scheduleSpec, whose template is built by Spec.
func RawSchedule(namespace, name, scheduleSpec string, patches ...string) *unstructured.Unstructured {
	spec := Must(jsonpatch.MergePatch([]byte(`{"template": `+string(Spec(patches...))+`}`), []byte(JSON(scheduleSpec))))
	return raw("sparkoperator.k8s.io/v1beta2", "ScheduledSparkApplication", namespace, name, spec)
}

// RawConnectServer returns a small SparkConnect, with a merge patch in YAML applied to its spec.
func RawConnectServer(namespace, name, patch string) *unstructured.Unstructured {
	const base = `{"sparkVersion": "4.1.2", "image": "registry.example.com/spark:1", "server": {}, "executor": {}}`
	return raw(
		"sparkoperator.k8s.io/v1alpha1", "SparkConnect", namespace, name,
		Must(jsonpatch.MergePatch([]byte(base), []byte(JSON(patch)))),
	)
}

// StateSequence returns the states in a state history of Apache's API, in order and with spaces between them.
func StateSequence(states map[string]apachev1.Transition) string {
	var names []string
	byNumber := func(a, b string) int { return Must(strconv.Atoi(a)) - Must(strconv.Atoi(b)) }
	for _, key := range slices.SortedFunc(maps.Keys(states), byNumber) {
		names = append(names, string(states[key].CurrentStateSummary))
	}
	return strings.Join(names, " ")
}

// HealthyStates is the StateSequence of a job of Apache's API whose first attempt has come to run.
const HealthyStates = "Submitted DriverRequested DriverStarted DriverReady RunningHealthy"

// smallSpecs holds a small spec of Kubeflow's SparkApplication and of Apache's and Stackable's kinds, by CRD.
var smallSpecs = map[string]string{
	"sparkapplications.sparkoperator.k8s.io": baseSpec,
	"sparkapplications.spark.apache.org": `{runtimeVersions: {sparkVersion: 4.1.2}, mainClass: com.example.Tally,
		jars: "local:///srv/tally.jar",
		sparkConf: {spark.kubernetes.container.image: "registry.example.com/tally:1"}}`,
	"sparkclusters.spark.apache.org": `{runtimeVersions: {sparkVersion: 4.1.2},
		clusterTolerations: {instanceConfig: {initWorkers: 1, minWorkers: 1, maxWorkers: 1}}}`,
	"sparkapplications.spark.stackable.tech": `{mode: cluster, mainClass: com.example.Tally,
		mainApplicationFile: "local:///srv/tally.jar",
		sparkImage: {productVersion: 4.1.2, custom: "registry.example.com/tally:1"}}`,
	"sparkapptemplates.spark.stackable.tech": `{mode: cluster, mainApplicationFile: placeholder,
		sparkImage: {productVersion: placeholder}}`,
	"sparkconnectservers.spark.stackable.tech": `{image: {productVersion: 4.1.2}}`,
	"sparkhistoryservers.spark.stackable.tech": `{image: {productVersion: 4.1.2},
		logFileDirectory: {customLogDirectory: "file:///logs"},
		nodes: {roleGroups: {default: {replicas: 1}}}}`,
}

// Raw returns a small resource of a kind that smallSpecs has, with merge patches in YAML applied to its spec.
func Raw(kind *kinds.Descriptor, namespace, name string, patches ...string) *unstructured.Unstructured {
	return raw(kind.GroupVersion().String(), kind.Kind, namespace, name, Patched(smallSpecs[kind.CRDName()], patches...))
}

func raw(version, kind, namespace, name string, spec []byte) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	err := object.UnmarshalJSON(fmt.Appendf(nil, `{"apiVersion": %q, "kind": %q, "spec": %s}`, version, kind, spec))
	if err != nil {
		panic(err)
	}
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}
