//go:build differential

// Package differential launches the same jobs with the real clients of Spark and Flink and with Stoker's builders,
// on one real API server, and compares what that server has stored.
package differential

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
	"stoker.dev/stoker/test/documented"
	h "stoker.dev/stoker/test/harness"
)

var plane *h.ControlPlane

func TestMain(m *testing.M) {
	plane = h.Must(h.StartControlPlane())
	defer func() { _ = plane.Stop() }()
	m.Run()
}

// TestObjectsEqualSparkSubmits proves that Stoker builds the same objects as spark-submit, except for the
// listed differences.
func TestObjectsEqualSparkSubmits(t *testing.T) {
	h.Check(t,
		plane.Create(t.Context(), &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: "batch"}, Value: 10}))
	documents := h.Must(manifest.Read(strings.NewReader(string(h.Must(os.ReadFile("testdata/jobs.yaml"))))))
	if len(documents) < 25 {
		t.Fatalf("only %d configurations are compared", len(documents))
	}

	var used sync.Map
	t.Run("jobs", func(t *testing.T) {
		for i, document := range documents {
			for v, version := range slices.Concat(h.SparkVersions, h.OldSparkVersions) {
				// The quick run takes every other job, and the current versions in turn.
				if !h.Full && i%(2*len(h.SparkVersions)) != 2*v {
					continue
				}
				object := &kinds.Object{}
				h.Check(t, json.Unmarshal([]byte(strings.ReplaceAll(string(document.JSON), "$VERSION", version)), object))
				// Before 3.4, spark-submit itself fails on an application's name that starts with a digit.
				if object.Name == "own-names" && slices.Contains(h.OldSparkVersions, version) {
					continue
				}
				t.Run(object.Name+"/"+version, func(t *testing.T) {
					t.Parallel()
					compare(t, object, version, &used)
				})
			}
		}
	})

	expectListed(t, slices.Concat(differences, ofOldSpark), &used, documented.SparkSubmitDifferences)
}

func compare(t *testing.T, object *kinds.Object, version string, used *sync.Map) {
	object.UID = "6f1c0b6e-0000-4000-8000-000000000001"
	attempt := resources.Attempt{JobUID: object.UID, Number: 1, StartTime: time.Unix(1_800_000_000, 0)}

	object.Namespace = newNamespace(t)
	job, _ := kubeflow.SparkApplication.Open(kinds.DefaultSettings(), object).Job(attempt, nil)
	submit(t, job, version)
	theirs := flatten(t, object.Namespace)

	object.Namespace = newNamespace(t)
	// spark-submit has no counterpart of a generated account.
	settings := kinds.DefaultSettings()
	settings.ServiceAccounts.Generate = false
	plan := kubeflow.SparkApplication.Plan(settings, object, kubeflow.SparkApplication.Open(settings, object), attempt)
	if plan.Objects == nil {
		t.Fatal(plan.Policy.SpecError)
	}
	for _, created := range []client.Object{plan.Objects.ConfigMap, plan.Objects.Service, plan.Objects.Pod} {
		h.Check(t, plane.Create(t.Context(), created))
	}
	for _, claim := range plan.Objects.PersistentVolumeClaims {
		h.Check(t, plane.Create(t.Context(), claim))
	}
	ours := flatten(t, object.Namespace)

	listed := differences
	if slices.Contains(h.OldSparkVersions, version) {
		listed = slices.Concat(differences, ofOldSpark)
	}
	expectExplained(t, listed, used, object.Name, ours, theirs)
}

// newNamespace makes the accounts itself, since no controller manager runs here.
func newNamespace(t *testing.T) string { return plane.NewNamespace(t, "default", "driver", "executor") }

// submit gives spark-submit the job's merged configuration and its templates, as the Kubeflow operator would.
func submit(t *testing.T, job *resources.Job, version string) {
	var args []string
	conf := func(key, value string) { args = append(args, "--conf", key+"="+value) }
	conf("spark.app.name", job.Name)
	conf(sparkconf.KeyDriverPodName, job.DriverPodName())
	for key, setting := range job.Conf {
		conf(key, setting.Value)
	}
	byRole := map[sparkconf.Role]sparkpod.RoleSpec{
		sparkconf.Driver:   job.Driver,
		sparkconf.Executor: job.Executor,
	}
	for name, role := range byRole {
		pod := corev1.Pod{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
			ObjectMeta: role.Template.ObjectMeta,
			Spec:       role.Template.Spec,
		}
		file := filepath.Join(t.TempDir(), "template.yaml")
		h.Check(t, os.WriteFile(file, h.Must(json.Marshal(pod)), 0o600))
		conf(name.KubernetesKey("podTemplateFile"), file)
		conf(name.KubernetesKey("podTemplateContainerName"), role.ContainerName)
	}
	for option, value := range map[string]string{"--class": job.MainClass.Value, "--proxy-user": job.ProxyUser.Value} {
		if value != "" {
			args = append(args, option, value)
		}
	}
	command := plane.SparkSubmit(
		t.Context(),
		version,
		job.Namespace,
		slices.Concat(args, []string{job.MainFile.Value}, job.Arguments)...)
	// This halves the JVM's start-up time, and does not reach the objects.
	command.Env = append(command.Env, "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("spark-submit: %v\n%s", err, output)
	}
}
