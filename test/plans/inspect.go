package plans

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
)

// Unset is the value that the helpers report for a property or an environment variable that is not set.
const Unset = "<unset>"

// DecodedPlan is a valid plan, with its pods and its Spark properties decoded for assertions.
type DecodedPlan struct {
	dialect.Plan
	T      *testing.T
	Driver *corev1.Pod
	// Executor is the executor pod template that the driver gets. It is empty for a job without executor pods.
	Executor   *corev1.Pod
	Properties map[string]string
}

// DecodePlan decodes the objects of a plan. It fails the test if the plan has none.
func DecodePlan(t *testing.T, plan dialect.Plan) *DecodedPlan {
	t.Helper()
	if plan.Objects == nil {
		t.Fatalf("the plan has no objects: %v", plan.Findings)
	}

	files := plan.Objects.ConfigMap.Data
	executor := &corev1.Pod{}
	if template, ok := files[resources.ExecutorTemplateFile]; ok {
		h.Check(t, json.Unmarshal([]byte(template), executor))
	}
	return &DecodedPlan{
		Plan:       plan,
		T:          t,
		Driver:     plan.Objects.Pod,
		Executor:   executor,
		Properties: ParseProperties(files[resources.PropertiesFile]),
	}
}

// ExpectProperties checks the values of Spark properties. Its arguments alternate between a key and the wanted value.
func (l *DecodedPlan) ExpectProperties(keysAndValues ...string) {
	l.T.Helper()
	for pair := range slices.Chunk(keysAndValues, 2) {
		key, want := pair[0], pair[1]
		got, isSet := l.Properties[key]
		if !isSet {
			got = Unset
		}
		h.Expect(l.T, key, got, want)
	}
}

// ExpectWarning checks that the plan has a warning about a field.
func (l *DecodedPlan) ExpectWarning(field string) {
	l.T.Helper()
	ExpectFinding(l.T, l.Findings, finding.Warning, field)
}

// Args returns the arguments of the driver's container, separated by spaces.
func (l *DecodedPlan) Args() string {
	return strings.Join(l.Driver.Spec.Containers[0].Args, " ")
}

// MemoryRequest returns the memory that the driver's container requests.
func (l *DecodedPlan) MemoryRequest() string {
	return l.Driver.Spec.Containers[0].Resources.Requests.Memory().String()
}

// ExpectFinding checks that there is a finding of a given severity about a field.
func ExpectFinding(t *testing.T, findings finding.List, severity finding.Severity, field string) {
	t.Helper()
	matches := func(f finding.Finding) bool { return f.Severity == severity && f.Field == field }
	if !slices.ContainsFunc(findings, matches) {
		t.Errorf("no %s about %s among %v", severity, field, findings)
	}
}

// Env returns the value of an environment variable in a pod's Spark container. The last definition wins.
func Env(pod *corev1.Pod, name string) string {
	value := Unset
	for _, variable := range pod.Spec.Containers[0].Env {
		if variable.Name == name {
			value = variable.Value
		}
	}
	return value
}

// VolumeAt returns the volume that a pod's Spark container mounts at a path. It fails the test unless there is exactly
// one such volume.
func VolumeAt(t *testing.T, pod *corev1.Pod, mountPath string) corev1.Volume {
	t.Helper()
	var found []corev1.Volume
	for _, mount := range pod.Spec.Containers[0].VolumeMounts {
		for _, volume := range pod.Spec.Volumes {
			if mount.MountPath == mountPath && volume.Name == mount.Name {
				found = append(found, volume)
			}
		}
	}

	if len(found) != 1 {
		t.Fatalf("got %d volumes at %s, want 1", len(found), mountPath)
	}
	return found[0]
}

// Find returns the object that has the type T and a given name. It fails the test if there is none.
func Find[T resources.Object](t *testing.T, objects []resources.Object, name string) T {
	t.Helper()
	for _, object := range objects {
		if typed, ok := object.(T); ok && object.GetName() == name {
			return typed
		}
	}

	var none T
	t.Fatalf("there is no %T %s among %v", none, name, KindsAndNames(objects))
	return none
}

// KindsAndNames returns "Kind/name" for each object.
func KindsAndNames(objects []resources.Object) []string {
	var names []string
	for _, object := range objects {
		names = append(names, object.GetObjectKind().GroupVersionKind().Kind+"/"+object.GetName())
	}
	return names
}
