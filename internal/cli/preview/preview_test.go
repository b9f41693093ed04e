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

	"stoker.dev/stoker/internal/flink/descriptors"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/limits"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func previewSpec(kind *kinds.Descriptor, spec []byte) kinds.Rendering {
	object := plans.ReadManifest("metadata: {namespace: jobs, name: tally}")
	object.Spec = spec
	return kind.Render(kinds.DefaultSettings(), object, nil)
}

// Parsing one of these quantities would take hours, so a regression makes this test time out.
func TestHugeQuantitiesAreRefusedByName(t *testing.T) {
	const cluster = "{flinkVersion: v1_20, image: meter, " +
		"jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 2g}}}"
	for _, huge := range []string{"'1e-999999999'", "'1E+999999999'", "'0." + strings.Repeat("1", 100) + "'"} {
		for _, c := range []struct {
			kind         *kinds.Descriptor
			patch, field string
		}{
			{kubeflow.SparkApplication.Descriptor, "{driver: {coreLimit: %s}}", "spec.driver.coreLimit"},
			{
				kubeflow.SparkApplication.Descriptor, "{volumes: [{name: a, emptyDir: {sizeLimit: %s}}]}",
				"spec.volumes[0].emptyDir.sizeLimit",
			},
			{descriptors.Deployment, "{jobManager: {resource: {memory: %s}}}", "spec.jobManager.resource"},
			{
				descriptors.Deployment,
				"{jobManager: {resource: null, resources: {requests: {memory: 1Gi, cpu: %s}}}}",
				"spec.jobManager.resources",
			},
			{descriptors.Deployment, "{podTemplate: {spec: {overhead: {cpu: %s}}}}", "spec.podTemplate.spec.overhead.cpu"},
		} {
			spec := h.Spec(fmt.Sprintf(c.patch, huge))
			if c.kind == descriptors.Deployment {
				spec = h.Patched(cluster, fmt.Sprintf(c.patch, huge))
			}
			findings := previewSpec(c.kind, spec).Findings
			if !slices.ContainsFunc(
				findings.Errors(),
				func(f finding.Finding) bool { return strings.HasPrefix(f.Field, c.field) },
			) {
				t.Errorf("%s: got %v, want a refusal of %s", spec, findings, c.field)
			}
		}
	}
}

func TestTextThatLooksLikeAHugeQuantityIsKept(t *testing.T) {
	objects := previewSpec(
		kubeflow.SparkApplication.Descriptor,
		h.Spec("{driver: {labels: {'1e23456': '1e23456'}}}"),
	).Objects
	text := plans.ToJSON(objects)
	h.Expect(
		t,
		"the label, and no other",
		strings.Contains(text, `"1e23456":"1e23456"`) && !strings.Contains(text, "AAAA"),
		true,
	)
}

// The API server stores such a spec, where a field has no schema.
func TestDeepNestingIsRefused(t *testing.T) {
	nested := strings.Repeat(`{"a":`, 9000) + `"` + strings.Repeat("x", 1<<10) + `"` + strings.Repeat("}", 9000)
	for _, kind := range registry.All() {
		findings := previewSpec(kind, []byte(`{"flinkConfiguration":`+nested+`}`)).Findings
		h.Expect(t, kind.CRDName(), strings.Contains(findings.Summary(finding.Error), limits.TooDeep), true)
	}
}

// Whatever a file holds, each resource in it gives objects that can be sent, or findings that say what to do.
func FuzzManifest(f *testing.F) {
	for _, pattern := range []string{
		"examples/*.yaml", "examples/*/*.yaml", "internal/*/testdata/habits/*.yaml",
		"internal/*/*/*/testdata/habits/*.yaml",
	} {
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
		for _, job := range RenderAll(kinds.DefaultSettings(), inputs) {
			h.Must(json.Marshal(job.Objects))
			if at := slices.IndexFunc(
				job.Findings,
				func(f finding.Finding) bool { return f.Problem == "" || f.Remedy == "" },
			); at >= 0 {
				t.Fatalf("%+v lacks its problem or its remedy", job.Findings[at])
			}
		}
	})
}
