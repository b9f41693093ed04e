package generators

import (
	_ "embed"
	"fmt"
	"strings"

	"stoker.dev/stoker/internal/kinds"
)

// healthScript works for every kind, because all kinds report the same conditions.
//
//go:embed health.lua
var healthScript string

// ArgoCDHealth returns config/argocd/health.yaml, with a health check for each kind that has a reconciler.
func ArgoCDHealth(descriptors []*kinds.Descriptor) Files {
	var patch strings.Builder
	patch.WriteString("# " + generatedFrom("hack/generators/health.lua and internal/registry") + `
# Health checks for Stoker's kinds. In a copy, remove the lines of a kind that another operator still serves, and then:
#   kubectl patch configmap argocd-cm --namespace argocd --patch-file health.yaml
data:
`)

	// The first kind has the script, and the others refer to it by a YAML alias.
	value := "&health |\n" + indentLines(healthScript, "    ")
	for _, kind := range descriptors {
		if kind.IsReferenceOnly {
			continue
		}
		fmt.Fprintf(&patch, "  resource.customizations.health.%s_%s: %s", kind.Group, kind.Kind, value)
		value = "*health\n"
	}
	return Files{"config/argocd/health.yaml": patch.String()}
}

// indentLines indents each line that is not empty.
func indentLines(text, indent string) string {
	var indented strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			indented.WriteString(indent)
		}
		indented.WriteString(line)
	}
	return indented.String()
}
