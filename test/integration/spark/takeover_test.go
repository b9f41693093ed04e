//go:build integration

package spark_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/test/crd"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestDriverThatKubeflowNeverRecordedIsTakenOver(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	submit := func(job client.Object) *corev1.Pod {
		driver := &corev1.Pod{ObjectMeta: env.Meta(job.GetName() + "-driver")}
		driver.Spec.Containers = []corev1.Container{{Name: "spark-kubernetes-driver", Image: "spark"}}
		driver.OwnerReferences = []metav1.OwnerReference{
			*metav1.NewControllerRef(job, v1beta2.GroupVersion.WithKind("SparkApplication")),
		}
		driver.Labels = map[string]string{
			v1beta2.LabelAppName:      job.GetName(),
			v1beta2.LabelSubmissionID: "theirs",
			"spark-role":              "driver",
			"spark-app-selector":      "spark-1",
		}
		env.Create(driver)
		return driver
	}
	// The second lands when Stoker has begun a launch of its own, which the missing ServiceAccount holds up.
	early, late := h.RawJob(env.Namespace, "early", "{}"), h.RawJob(
		env.Namespace, "late", "{driver: {serviceAccount: absent}}",
	)
	env.Create(early)
	env.Create(late)
	drivers := map[string]*corev1.Pod{"early": submit(early)}
	env.StartOperator()
	env.AwaitReason("late", "MissingReference")
	drivers["late"] = submit(late)
	for name, driver := range drivers {
		env.ExitPod(driver, 0)
		status := env.AwaitState(name, "COMPLETED").Status
		h.Expect(t, "ids", status.SubmissionID+" "+status.SparkApplicationID, "theirs spark-1")
	}
}

func TestCRDsKeepEveryFieldOfTheRealOperators(t *testing.T) {
	t.Parallel()
	for _, kind := range h.Must(registry.Select([]string{"kubeflow"})) {
		theirs := &apiextensionsv1.CustomResourceDefinition{}
		file := h.ToolPath("kubeflow", "charts", "spark-operator-chart", "crds", kind.Group+"_"+kind.Plural+".yaml")
		h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), theirs))
		for _, path := range prunedFields(kind.Kind, *theirs.Spec.Versions[0].Schema.OpenAPIV3Schema,
			*crd.Load(kind.CRDName()).Spec.Versions[0].Schema.OpenAPIV3Schema) {
			t.Errorf("a takeover would prune %s", path)
		}
	}
}

// prunedFields returns the paths of the fields in one schema that the other schema would prune.
func prunedFields(path string, theirs, ours apiextensionsv1.JSONSchemaProps) (paths []string) {
	if ours.XPreserveUnknownFields != nil {
		return nil
	}
	if theirs.Items != nil {
		return prunedFields(path+"[]", *theirs.Items.Schema, *ours.Items.Schema)
	}
	for name, field := range theirs.Properties {
		if own, has := ours.Properties[name]; has {
			paths = append(paths, prunedFields(path+"."+name, field, own)...)
		} else {
			paths = append(paths, path+"."+name)
		}
	}
	return paths
}

func TestJobOfAnotherManagerIsLeftAloneWhateverItsStatus(t *testing.T) {
	env := testenv.New(t, testenv.WithOneWorker)
	env.RunJob("worker", "{"+testenv.RetryOnce+"}")
	status := env.AwaitState("worker", "RUNNING").DeepCopy().Status
	status.DriverInfo.PodName, status.Attempts[0].DriverPod = "manager-driver", "manager-driver"
	env.CreateJob("manager", "{managedBy: kueue.x-k8s.io/multikueue, timeToLiveSeconds: 0, "+testenv.RetryOnce+"}")
	copied := &v1beta2.SparkApplication{ObjectMeta: env.Meta("manager")}
	h.Check(
		t,
		testenv.Cluster.Status().Patch(
			t.Context(), copied,
			client.RawPatch(types.MergePatchType, h.Must(json.Marshal(map[string]any{"status": status}))),
		),
	)
	env.StartOperator(testenv.WithOneWorker)
	h.Expect(t, "writes", fmt.Sprint(env.DrainQueue()), "[]")

	for name, patch := range map[string]string{"manager": "null", "worker": `"kueue.x-k8s.io/multikueue"`} {
		err := testenv.Cluster.Patch(
			t.Context(), &v1beta2.SparkApplication{ObjectMeta: env.Meta(name)},
			h.MergePatch(`{"spec":{"managedBy":`+patch+`}}`),
		)
		h.ExpectPhrases(t, fmt.Sprint(err), "managedBy", "immutable")
	}
}

func TestMigrationThatChangesAJobIsAnnounced(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	env.Create(
		&corev1.ConfigMap{
			ObjectMeta: env.Meta("files"),
			Data:       map[string]string{"spark-defaults.conf": "spark.sql.session.timeZone UTC"},
		},
	)
	theirs := env.ResourceOf(
		h.RawJob(env.Namespace, "pi", "{sparkConfigMap: files, executor: {env: [{name: A, value: b}]}}"),
	).Submit()
	driver := &corev1.Pod{
		ObjectMeta: env.Meta("pi-driver"),
		Spec:       testenv.SingleContainerPodSpec("spark-kubernetes-driver"),
	}
	driver.Labels, driver.OwnerReferences = map[string]string{
		"sparkoperator.k8s.io/app-name": "pi",
		"spark-role":                    "driver",
	}, theirs.NonControllerOwner()
	env.Create(driver)
	env.RunPod(driver)
	theirs.SetStatus(
		`{applicationState: {state: RUNNING}, sparkApplicationId: a, submissionID: a, submissionAttempts: 1,
		executionAttempts: 1,
		driverInfo: {podName: pi-driver}}`,
	)
	changes := []string{"spec.executor.env", "spark.sql.session.timeZone"}
	env.User().Start("", "check --pre").ExpectExit(1, changes...)

	env.StartOperator()
	env.Await("pi", "warned", func(j *v1beta2.SparkApplication) bool {
		condition := meta.FindStatusCondition(j.Status.Conditions, "AdoptionWarnings")
		return condition != nil && testenv.MissingPhrase(condition.Message, changes) == ""
	})
	env.EditJob("pi", "{arguments: [again]}")
	env.AwaitEvent("pi", "SparkDefaultsApplied", "spark.sql.session.timeZone")
}
