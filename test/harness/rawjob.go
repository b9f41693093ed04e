package harness

import (
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const baseSpec = `{"type": "Scala", "sparkVersion": "3.5.5", "image": "registry.example.com/tally:1",
	"mainClass": "com.example.Tally", "mainApplicationFile": "local:///srv/tally.jar"}`

// JSON converts YAML.
func JSON(text string) string { return string(Must(yaml.YAMLToJSON([]byte(text)))) }

// Spec returns the spec of a small JVM job, with merge patches in YAML applied to it.
func Spec(patches ...string) []byte {
	spec := []byte(baseSpec)
	for _, patch := range patches {
		spec = Must(jsonpatch.MergePatch(spec, []byte(JSON(patch))))
	}
	return spec
}

// RawJob returns a SparkApplication with that Spec. It is unstructured so that it can hold what the Go type cannot.
func RawJob(namespace, name string, patches ...string) *unstructured.Unstructured {
	return raw("v1beta2", "SparkApplication", namespace, name, Spec(patches...))
}

// RawSchedule returns a ScheduledSparkApplication with the fields of a timetable, whose runs have that Spec.
func RawSchedule(namespace, name, timetable string, patches ...string) *unstructured.Unstructured {
	spec := Must(jsonpatch.MergePatch([]byte(`{"template": `+string(Spec(patches...))+`}`), []byte(JSON(timetable))))
	return raw("v1beta2", "ScheduledSparkApplication", namespace, name, spec)
}

// RawServer returns a small SparkConnect, with a merge patch in YAML applied to its spec.
func RawServer(namespace, name, patch string) *unstructured.Unstructured {
	const base = `{"sparkVersion": "4.1.2", "image": "registry.example.com/spark:1", "server": {}, "executor": {}}`
	return raw("v1alpha1", "SparkConnect", namespace, name, Must(jsonpatch.MergePatch([]byte(base), []byte(JSON(patch)))))
}

func raw(version, kind, namespace, name string, spec []byte) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(fmt.Appendf(nil, `{"apiVersion": "sparkoperator.k8s.io/%s", "kind": %q, "spec": %s}`, version, kind, spec)); err != nil {
		panic(err)
	}
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}
