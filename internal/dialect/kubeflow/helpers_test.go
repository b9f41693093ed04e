package kubeflow_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/magiconair/properties"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
)

var kind = kubeflow.SparkApplication

func object(patches ...string) *dialect.Object {
	return &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "tally", UID: "uid", Generation: 1}, Spec: h.Spec(patches...)}
}

func planOf(o *dialect.Object, changes ...func(*dialect.Settings)) dialect.Plan {
	settings := dialect.DefaultSettings()
	for _, change := range changes {
		change(settings)
	}
	return kind.Plan(settings, o, kind.Open(settings, o), spark.Attempt{JobUID: o.UID, Number: 1})
}

// launch is a plan that is known to have objects, taken apart.
type launch struct {
	dialect.Plan
	t                *testing.T
	driver, executor *corev1.Pod
	properties       map[string]string
}

func launchOf(t *testing.T, o *dialect.Object, changes ...func(*dialect.Settings)) *launch {
	t.Helper()
	return taken(t, planOf(o, changes...))
}

func taken(t *testing.T, plan dialect.Plan) *launch {
	t.Helper()
	l := &launch{Plan: plan, t: t, executor: &corev1.Pod{}}
	if l.Objects == nil {
		t.Fatalf("refused: %s", l.Policy.Invalid)
	}
	l.driver = l.Objects.Pod
	files := l.Objects.ConfigMap.Data
	if template, ok := files[spark.ExecutorTemplateFile]; ok {
		h.Check(t, json.Unmarshal([]byte(template), l.executor))
	}
	l.properties = h.Must((&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(files[spark.PropertiesFile]))).Map()
	return l
}

const unset = "<unset>"

// expectProperties takes keys and values in turn.
func (l *launch) expectProperties(pairs ...string) {
	l.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		got, ok := l.properties[pair[0]]
		if !ok {
			got = unset
		}
		expect(l.t, pair[0], got, pair[1])
	}
}

func (l *launch) expectWarning(field string) {
	l.t.Helper()
	if !slices.ContainsFunc(l.Findings.Warnings(), func(f finding.Finding) bool { return f.Field == field }) {
		l.t.Errorf("no warning about %s among %v", field, l.Findings)
	}
}

func (l *launch) args() string { return strings.Join(l.driver.Spec.Containers[0].Args, " ") }

func (l *launch) memoryRequest() string {
	return l.driver.Spec.Containers[0].Resources.Requests.Memory().String()
}

// env returns the value that a variable ends up with in the Spark container.
func env(pod *corev1.Pod, name string) string {
	value := unset
	for _, variable := range pod.Spec.Containers[0].Env {
		if variable.Name == name {
			value = variable.Value
		}
	}
	return value
}

// volumeAt returns the volume that the Spark container mounts at a folder, and fails unless there is just one.
func volumeAt(t *testing.T, pod *corev1.Pod, folder string) corev1.Volume {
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

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q does not say %q", text, phrase)
		}
	}
}
