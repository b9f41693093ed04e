package harness

import (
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
	job := &unstructured.Unstructured{}
	text := `{"apiVersion": "sparkoperator.k8s.io/v1beta2", "kind": "SparkApplication", "spec": ` + string(Spec(patches...)) + `}`
	if err := job.UnmarshalJSON([]byte(text)); err != nil {
		panic(err)
	}
	job.SetNamespace(namespace)
	job.SetName(name)
	return job
}
