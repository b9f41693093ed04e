package v1beta2_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"stoker.dev/stoker/test/crd"
)

const name = "sparkapplications.sparkoperator.k8s.io"

// The list holds the path, type and constraints of each field of the Kubeflow Spark Operator's CRD.
func TestCRDAdmitsAllThatUpstreamsDoes(t *testing.T) {
	fields := maps.Collect(crd.Fields(crd.Load(name)))
	list, err := os.ReadFile("testdata/sparkapplication-fields.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		columns := append(strings.Split(strings.TrimSpace(line), "\t"), "")
		path, kind, constraints := columns[0], columns[1], columns[2]
		field, ok := fields[path]
		if !ok {
			t.Errorf("%s is missing", path)
			continue
		}
		if kind == "any" || kind[0] < 'a' {
			kind = "object"
		}
		if field.Type != kind && (kind != "int-or-string" || !field.XIntOrString) {
			t.Errorf("%s is a %s, want %s", path, field.Type, kind)
		}
		if field.IsRequired && !strings.Contains(constraints, "required") {
			t.Errorf("%s is required, and upstream it is not", path)
		}
		_, values, _ := strings.Cut(constraints, "one of ")
		for value := range strings.SplitSeq(values, "|") {
			if len(field.Enum) > 0 && !slices.ContainsFunc(field.Enum, func(v apiextensionsv1.JSON) bool { return string(v.Raw) == `"`+value+`"` }) {
				t.Errorf("%s does not admit %q", path, value)
			}
		}
		if field.Description == "" && strings.Count(path, ".") <= 2 && !strings.ContainsAny(path, "[*") {
			t.Errorf("%s has no description", path)
		}
	}
}

func TestCRDFitsAClientSideApply(t *testing.T) {
	text, err := json.Marshal(crd.Load(name))
	if err != nil || len(text) >= apivalidation.TotalAnnotationSizeLimitB {
		t.Errorf("the CRD takes %d bytes (%v), and an annotation holds %d", len(text), err, apivalidation.TotalAnnotationSizeLimitB)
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
