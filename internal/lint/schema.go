package lint

import (
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/dialect"
)

// hasSchemaAt reports whether the CRD lists the fields in that one's place, so that kubectl refuses any other.
func hasSchemaAt(kind *dialect.Kind, field string) bool {
	var crd apiextensionsv1.CustomResourceDefinition
	if text, err := charts.CRD(kind.CRD()); err != nil || yaml.Unmarshal(text, &crd) != nil {
		return false
	}
	schema := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	for name := range strings.SplitSeq(field, ".") {
		name, _, isItem := strings.Cut(name, "[")
		next, isListed := schema.Properties[name]
		switch {
		case schema.XPreserveUnknownFields != nil:
			return false
		case schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil:
			next = *schema.AdditionalProperties.Schema
		case !isListed:
			return true
		}
		if schema = &next; isItem && next.Items != nil {
			schema = next.Items.Schema
		}
	}
	return false
}
