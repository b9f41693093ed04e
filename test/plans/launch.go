// Package plans lets the tests of each dialect take a plan apart.
package plans

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/magiconair/properties"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
)

var created = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// Object returns a stored resource, named tally, of one of the kinds that harness.Raw knows.
func Object(kind *dialect.Kind, patches ...string) *dialect.Object {
	object := Read(string(h.Must(h.Raw(kind, "jobs", "tally", patches...).MarshalJSON())))
	object.Generation, object.CreationTimestamp.Time = 1, created
	return object
}

// Read reads a manifest in YAML.
func Read(manifest string) *dialect.Object {
	object := &dialect.Object{}
	if err := json.Unmarshal([]byte(h.JSON(manifest)), object); err != nil {
		panic(err)
	}
	object.UID = types.UID("uid-of-" + object.Name)
	return object
}

// Launch is a plan that is known to have objects, taken apart.
type Launch struct {
	dialect.Plan
	T *testing.T
	// Executor is the template that the driver gets.
	Driver, Executor *corev1.Pod
	Properties       map[string]string
}

// Take fails the test for a plan without objects.
func Take(t *testing.T, plan dialect.Plan) *Launch {
	t.Helper()
	l := &Launch{Plan: plan, T: t, Executor: &corev1.Pod{}}
	if l.Objects == nil {
		t.Fatalf("refused: %v", l.Findings)
	}
	l.Driver = l.Objects.Pod
	files := l.Objects.ConfigMap.Data
	if template, ok := files[spark.ExecutorTemplateFile]; ok {
		h.Check(t, json.Unmarshal([]byte(template), l.Executor))
	}
	l.Properties = Properties(files[spark.PropertiesFile])
	return l
}

// Properties reads a file in Java's format.
func Properties(text string) map[string]string {
	return h.Must((&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(text))).Map()
}

// Unset stands for a property or a variable that is not there.
const Unset = "<unset>"

// ExpectProperties takes keys and values in turn.
func (l *Launch) ExpectProperties(pairs ...string) {
	l.T.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		got, ok := l.Properties[pair[0]]
		if !ok {
			got = Unset
		}
		h.Expect(l.T, pair[0], got, pair[1])
	}
}

// ExpectWarning expects one about that field.
func (l *Launch) ExpectWarning(field string) {
	l.T.Helper()
	ExpectFinding(l.T, l.Findings, finding.Warning, field)
}

// ExpectFinding expects one of that severity about that field.
func ExpectFinding(t *testing.T, findings finding.List, severity finding.Severity, field string) {
	t.Helper()
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == severity && f.Field == field }) {
		t.Errorf("no %s about %s among %v", severity, field, findings)
	}
}

// Args returns the driver's, with spaces between them.
func (l *Launch) Args() string { return strings.Join(l.Driver.Spec.Containers[0].Args, " ") }

// MemoryRequest returns the driver's.
func (l *Launch) MemoryRequest() string {
	return l.Driver.Spec.Containers[0].Resources.Requests.Memory().String()
}

// Env returns the value that a variable ends up with in the Spark container.
func Env(pod *corev1.Pod, name string) string {
	value := Unset
	for _, variable := range pod.Spec.Containers[0].Env {
		if variable.Name == name {
			value = variable.Value
		}
	}
	return value
}

// VolumeAt returns the volume that the Spark container mounts at a folder, and fails unless there is just one.
func VolumeAt(t *testing.T, pod *corev1.Pod, folder string) corev1.Volume {
	t.Helper()
	var found []corev1.Volume
	for _, mount := range pod.Spec.Containers[0].VolumeMounts {
		for _, volume := range pod.Spec.Volumes {
			if mount.MountPath == folder && volume.Name == mount.Name {
				found = append(found, volume)
			}
		}
	}
	if len(found) != 1 {
		t.Fatalf("got %d volumes at %s, want 1", len(found), folder)
	}
	return found[0]
}

// Find returns the object of that type and name, and fails the test if there is none.
func Find[T spark.Object](t *testing.T, objects []spark.Object, name string) (found T) {
	t.Helper()
	for _, object := range objects {
		if typed, is := object.(T); is && object.GetName() == name {
			return typed
		}
	}
	t.Fatalf("there is no %T %s among %v", found, name, Listed(objects))
	return found
}

// Listed returns each object as Kind/name.
func Listed(objects []spark.Object) (names []string) {
	for _, object := range objects {
		names = append(names, object.GetObjectKind().GroupVersionKind().Kind+"/"+object.GetName())
	}
	return names
}

// Text returns a value in JSON.
func Text[T any](value T) string { return string(h.Must(json.Marshal(value))) }
