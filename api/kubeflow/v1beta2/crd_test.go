package v1beta2_test

import (
	"encoding/json"
	"strings"
	"testing"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/test/crd"
)

const name = "sparkapplications.sparkoperator.k8s.io"

// The list holds the path, type and constraints of each field of the Kubeflow Spark Operator's CRD.
func TestCRDAcceptsEveryUpstreamField(t *testing.T) {
	crd.ExpectSuperset(t, name, "testdata/sparkapplication-fields.tsv")
	crd.ExpectSuperset(t, "scheduled"+name, "testdata/scheduledsparkapplication-fields.tsv")
}

// A client-side kubectl apply stores the whole CRD in an annotation.
func TestCRDsFitAClientSideApply(t *testing.T) {
	for _, kind := range registry.All() {
		text, err := json.Marshal(crd.Load(kind.CRDName()))
		if err != nil || len(text) >= apivalidation.TotalAnnotationSizeLimitB {
			t.Errorf("%s takes %d bytes (%v), and an annotation holds %d", kind.CRDName(), len(text), err,
				apivalidation.TotalAnnotationSizeLimitB)
		}
	}
}

// A status with a default would exist without a state, which breaks Argo CD's health check.
func TestStatusHasNoDefaults(t *testing.T) {
	for path, field := range crd.Fields(crd.Load(name)) {
		if field.Default != nil && strings.HasPrefix(path, "status") {
			t.Errorf("%s has a default", path)
		}
	}
}
