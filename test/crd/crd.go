// Package crd lets tests go through every field of a shipped CRD.
package crd

import (
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/charts"
)

// Field is one node of a CRD's schema.
type Field struct {
	*apiextensionsv1.JSONSchemaProps
	IsRequired bool
}

// Load returns the CRD of that name that the chart ships.
func Load(name string) *apiextensionsv1.CustomResourceDefinition {
	text, err := charts.CRD(name)
	definition := &apiextensionsv1.CustomResourceDefinition{}
	if err == nil {
		err = yaml.UnmarshalStrict(text, definition)
	}
	if err != nil {
		panic(err)
	}
	return definition
}

// Fields yields each field by its path, in which [] stands for a list's item and * for a map's value.
func Fields(definition *apiextensionsv1.CustomResourceDefinition) iter.Seq2[string, Field] {
	return func(yield func(string, Field) bool) {
		var walk func(path string, field Field) bool
		walk = func(path string, field Field) bool {
			if !yield(path, field) {
				return false
			}
			for _, name := range slices.Sorted(maps.Keys(field.Properties)) {
				if !walk(path+"."+name, Field{new(field.Properties[name]), slices.Contains(field.Required, name)}) {
					return false
				}
			}
			if field.Items != nil && !walk(path+"[]", Field{JSONSchemaProps: field.Items.Schema}) {
				return false
			}
			if field.AdditionalProperties != nil {
				return walk(path+".*", Field{JSONSchemaProps: field.AdditionalProperties.Schema})
			}
			return true
		}
		root := definition.Spec.Versions[0].Schema.OpenAPIV3Schema
		if walk("spec", Field{new(root.Properties["spec"]), slices.Contains(root.Required, "spec")}) {
			walk("status", Field{JSONSchemaProps: new(root.Properties["status"])})
		}
	}
}

// ExpectSuperset expects a CRD to admit everything that the upstream CRD does. The file lists the upstream fields,
// each on a line with its path, type and constraints separated by tabs.
func ExpectSuperset(t *testing.T, name, file string) {
	t.Helper()
	fields := maps.Collect(Fields(Load(name)))
	list, err := os.ReadFile(file)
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
		// The list gives an object's type by its Go name, which starts with a capital letter.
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
		values, _, _ = strings.Cut(values, ";")
		for value := range strings.SplitSeq(values, "|") {
			isValue := func(v apiextensionsv1.JSON) bool { return string(v.Raw) == `"`+value+`"` }
			if len(field.Enum) > 0 && !slices.ContainsFunc(field.Enum, isValue) {
				t.Errorf("%s does not admit %q", path, value)
			}
		}
		if field.Description == "" && strings.Count(path, ".") <= 2 && !strings.ContainsAny(path, "[*") {
			t.Errorf("%s has no description", path)
		}
	}
}
