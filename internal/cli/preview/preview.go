// Package preview decodes the manifests that a command is given, and renders those of Stoker's kinds without a cluster.
package preview

import (
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/internal/cli/parallel"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/registry"
)

// The API server makes a name from at most this much of generateName, followed by five random characters.
const (
	maxGenerateNameLength = 58
	generatedNameSuffix   = "xxxxx"
)

// Input is one decoded document of a file.
type Input struct {
	File     string
	Document manifest.Document
	// Kind is nil if the document is not of one of Stoker's kinds.
	Kind   *kinds.Descriptor
	Object *kinds.Object
	// HasGeneratedName says that the document has only a generateName. Object then has a placeholder name of the length
	// that the API server would choose.
	HasGeneratedName bool
	// MustBeNew says that the document is to be created, and must not update an existing object.
	MustBeNew bool

	// findings holds what Decode found wrong.
	findings finding.List
	// isRenderable says that the document was decoded and has a name.
	isRenderable bool
}

// Decode decodes a document and looks up its kind. defaultNamespace applies if the document names no namespace.
func Decode(file string, document manifest.Document, defaultNamespace string) Input {
	input := Input{File: file, Document: document}
	object, isDecoded := decode.JSON[kinds.Object](document.JSON, "", &input.findings)
	object.TypeMeta = document.TypeMeta
	if object.Namespace == "" {
		object.Namespace = defaultNamespace
	}
	if object.Name == "" && object.GenerateName != "" {
		input.HasGeneratedName = true
		object.Name = object.GenerateName[:min(len(object.GenerateName), maxGenerateNameLength)] + generatedNameSuffix
	}
	if isDecoded && object.Name == "" {
		input.findings.AddError("metadata.name", "the resource has no name", "give it a name or a generateName")
	}
	input.Object = &object
	input.isRenderable = isDecoded && object.Name != ""

	given := document.GroupVersionKind()
	input.Kind = findKind(given.GroupKind())
	if input.Kind != nil && !servesVersion(input.Kind, given.Version) {
		input.findings.AddError("apiVersion", fmt.Sprintf("%q is not served", document.APIVersion),
			"write "+input.Kind.GroupVersion().String())
	}
	return input
}

func findKind(groupKind schema.GroupKind) *kinds.Descriptor {
	for _, kind := range registry.All() {
		if kind.GroupKind() == groupKind {
			return kind
		}
	}
	return nil
}

func servesVersion(kind *kinds.Descriptor, version string) bool {
	return version == kind.Version || slices.Contains(kind.OlderVersions, version)
}

// Job is an input of one of Stoker's kinds, with the objects that it would create.
type Job struct {
	Input
	kinds.Rendering
}

// RenderAll renders, in order, the inputs that are of Stoker's kinds.
func RenderAll(settings *kinds.Settings, inputs []Input) []Job {
	jobs := parallel.Map(inputs, NewRenderer(settings, inputs))
	return slices.DeleteFunc(jobs, func(job Job) bool { return job.Kind == nil })
}

// NewRenderer returns a function that renders one of the inputs, and that may run concurrently. A reference to another
// object is resolved among the inputs of the same namespace. An input of another kind than Stoker's has no rendering.
func NewRenderer(settings *kinds.Settings, inputs []Input) func(Input) Job {
	resolvers := map[string]kinds.StaticResolver{}
	for _, input := range inputs {
		resolvers[input.Object.Namespace] = append(resolvers[input.Object.Namespace], input.Object)
	}
	return func(input Input) Job {
		job := Job{Input: input}
		if input.Kind == nil {
			return job
		}
		if input.isRenderable {
			job.Rendering = input.Kind.Render(settings, input.Object, resolvers[input.Object.Namespace])
		}
		job.Findings = slices.Concat(input.findings, job.Findings)
		return job
	}
}

var namespaceProperty = regexp.MustCompile(`"(?:spark\.)?kubernetes\.namespace":\s*"([-a-z0-9]+)"`)

// ImpliedNamespace returns the namespace that a document's Spark or Flink configuration names, or "".
func ImpliedNamespace(document manifest.Document) string {
	if match := namespaceProperty.FindSubmatch(document.JSON); match != nil {
		return string(match[1])
	}
	return ""
}
