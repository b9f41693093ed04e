package lint

import (
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/kinds"
)

// isRejectedByCRD reports whether kubectl would reject an unknown field. That is the case unless the field lies in a
// part of the kind's CRD that preserves unknown fields.
func isRejectedByCRD(kind *kinds.Descriptor, field string) bool {
	text, err := charts.CRD(kind.CRDName())
	if err != nil {
		return false
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return false
	}

	current := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	for step := range strings.SplitSeq(field, ".") {
		name, _, hasIndex := strings.Cut(step, "[")
		next, isListed := current.Properties[name]
		switch {
		case current.XPreserveUnknownFields != nil:
			return false
		case current.AdditionalProperties != nil && current.AdditionalProperties.Schema != nil:
			next = *current.AdditionalProperties.Schema
		case !isListed:
			return true
		}
		current = &next
		if hasIndex && next.Items != nil {
			current = next.Items.Schema
		}
	}
	return false
}
