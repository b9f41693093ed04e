package preview

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/bounds"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/manifest"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func previewSpec(kind *dialect.Kind, spec []byte) Preview {
	object := plans.Read("metadata: {namespace: jobs, name: tally}")
	object.Spec = spec
	return Of(dialect.DefaultSettings(), kind, object, nil)
}

// Each of these would keep a worker busy for hours, so the test would never end.
func TestEndlessQuantitiesAreRefusedByName(t *testing.T) {
	const cluster = "{flinkVersion: v1_20, image: meter, jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 2g}}}"
	for _, endless := range []string{"'1e-999999999'", "'1E+999999999'", "'0." + strings.Repeat("1", 100) + "'"} {
		for _, c := range []struct {
			kind         *dialect.Kind
			patch, field string
		}{
			{kubeflow.SparkApplication, "{driver: {coreLimit: %s}}", "spec.driver.coreLimit"},
			{kubeflow.SparkApplication, "{volumes: [{name: a, emptyDir: {sizeLimit: %s}}]}", "spec.volumes[0].emptyDir.sizeLimit"},
			{flink.Deployment, "{jobManager: {resource: {memory: %s}}}", "spec.jobManager.resource"},
			{flink.Deployment, "{jobManager: {resource: null, resources: {requests: {memory: 1Gi, cpu: %s}}}}", "spec.jobManager.resources"},
			{flink.Deployment, "{podTemplate: {spec: {overhead: {cpu: %s}}}}", "spec.podTemplate.spec.overhead.cpu"},
		} {
			spec := h.Spec(fmt.Sprintf(c.patch, endless))
			if c.kind == flink.Deployment {
				spec = h.Patched(cluster, fmt.Sprintf(c.patch, endless))
			}
			findings := previewSpec(c.kind, spec).Findings
			if !slices.ContainsFunc(findings.Errors(), func(f finding.Finding) bool { return strings.HasPrefix(f.Field, c.field) }) {
				t.Errorf("%s: got %v, want a refusal of %s", spec, findings, c.field)
			}
		}
	}
}

func TestTextThatLooksLikeAnEndlessQuantityIsKept(t *testing.T) {
	objects := previewSpec(kubeflow.SparkApplication, h.Spec("{driver: {labels: {'1e23456': '1e23456'}}}")).Objects
	text := plans.Text(objects)
	h.Expect(t, "the label, and no other", strings.Contains(text, `"1e23456":"1e23456"`) && !strings.Contains(text, "AAAA"), true)
}

// The API server stores such a spec, where a field has no schema.
func TestEndlessNestingIsRefused(t *testing.T) {
	nested := strings.Repeat(`{"a":`, 9000) + `"` + strings.Repeat("x", 1<<10) + `"` + strings.Repeat("}", 9000)
	for _, kind := range apis.All() {
		findings := previewSpec(kind, []byte(`{"flinkConfiguration":`+nested+`}`)).Findings
		h.Expect(t, kind.CRD(), strings.Contains(findings.Summary(finding.Error), bounds.TooDeep), true)
	}
}

// Whatever a file holds, each resource in it gives objects that can be sent, or findings that say what to do.
func FuzzManifest(f *testing.F) {
	for _, pattern := range []string{"examples/*.yaml", "examples/*/*.yaml", "internal/*/testdata/habits/*.yaml", "internal/*/*/testdata/habits/*.yaml"} {
		for _, file := range h.Must(filepath.Glob(h.Path(pattern))) {
			f.Add(h.Must(os.ReadFile(file)))
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		documents, _ := manifest.Read(bytes.NewReader(text))
		var inputs []Input
		for _, document := range documents {
			inputs = append(inputs, Decode("file", document, "jobs"))
		}
		for _, job := range All(dialect.DefaultSettings(), inputs) {
			h.Must(json.Marshal(job.Objects))
			if at := slices.IndexFunc(job.Findings, func(f finding.Finding) bool { return f.Problem == "" || f.Remedy == "" }); at >= 0 {
				t.Fatalf("%+v lacks its problem or its remedy", job.Findings[at])
			}
		}
	})
}
