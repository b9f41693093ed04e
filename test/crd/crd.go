// Package crd lets tests go through every field of a shipped CRD.
package crd

import (
	"iter"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/charts"
)

// Field is one node of a schema.
type Field struct {
	*apiextensionsv1.JSONSchemaProps
	IsRequired bool
}

// Load returns a CRD by name.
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
			return (field.Items == nil || walk(path+"[]", Field{JSONSchemaProps: field.Items.Schema})) &&
				(field.AdditionalProperties == nil || walk(path+".*", Field{JSONSchemaProps: field.AdditionalProperties.Schema}))
		}
		root := definition.Spec.Versions[0].Schema.OpenAPIV3Schema
		_ = walk("spec", Field{new(root.Properties["spec"]), slices.Contains(root.Required, "spec")}) &&
			walk("status", Field{JSONSchemaProps: new(root.Properties["status"])})
	}
}
