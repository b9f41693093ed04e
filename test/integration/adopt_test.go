//go:build integration

package integration

import (
	"os"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/test/crd"
	h "stoker.dev/stoker/test/harness"
)

func TestDriverThatKubeflowNeverWroteOfIsAdopted(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	submit := func(job client.Object) *corev1.Pod {
		driver := &corev1.Pod{ObjectMeta: w.meta(job.GetName() + "-driver")}
		driver.Spec.Containers = []corev1.Container{{Name: "spark-kubernetes-driver", Image: "spark"}}
		driver.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, v1beta2.GroupVersion.WithKind("SparkApplication"))}
		driver.Labels = map[string]string{
			v1beta2.LabelAppName: job.GetName(), v1beta2.LabelSubmissionID: "theirs", "spark-role": "driver", "spark-app-selector": "spark-1",
		}
		w.create(driver)
		return driver
	}
	// The second lands when Stoker has begun a launch of its own, which the missing account holds up.
	early, late := h.RawJob(w.namespace, "early", "{}"), h.RawJob(w.namespace, "late", "{driver: {serviceAccount: absent}}")
	w.create(early)
	w.create(late)
	drivers := map[string]*corev1.Pod{"early": submit(early)}
	w.start()
	w.awaitReason("late", "MissingReference")
	drivers["late"] = submit(late)
	for name, driver := range drivers {
		w.exit(driver, 0)
		status := w.AwaitState(name, "COMPLETED").Status
		expect(t, "ids", status.SubmissionID+" "+status.SparkApplicationID, "theirs spark-1")
	}
}

func TestCRDsKeepEveryFieldOfTheRealOperators(t *testing.T) {
	t.Parallel()
	for _, kind := range h.Must(apis.Select([]string{"kubeflow"})) {
		theirs := &apiextensionsv1.CustomResourceDefinition{}
		file := h.Cached("kubeflow", "charts", "spark-operator-chart", "crds", kind.Group+"_"+kind.Plural+".yaml")
		h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), theirs))
		for _, path := range pruned(kind.Kind, *theirs.Spec.Versions[0].Schema.OpenAPIV3Schema, *crd.Load(kind.CRD()).Spec.Versions[0].Schema.OpenAPIV3Schema) {
			t.Errorf("a takeover would prune %s", path)
		}
	}
}

func pruned(path string, theirs, ours apiextensionsv1.JSONSchemaProps) (paths []string) {
	if ours.XPreserveUnknownFields != nil {
		return nil
	}
	if theirs.Items != nil {
		return pruned(path+"[]", *theirs.Items.Schema, *ours.Items.Schema)
	}
	for name, field := range theirs.Properties {
		if own, has := ours.Properties[name]; has {
			paths = append(paths, pruned(path+"."+name, field, own)...)
		} else {
			paths = append(paths, path+"."+name)
		}
	}
	return paths
}
