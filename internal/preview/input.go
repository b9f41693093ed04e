package preview

import (
	"cmp"
	"fmt"
	"slices"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/manifest"
)

// Input is one document of a file.
type Input struct {
	File     string
	Document manifest.Document
	// Kind is nil for one that is not Stoker's.
	Kind   *dialect.Kind
	Object *dialect.Object
	// IsGenerated says that the API server is to choose its name, and that Object has one of the right length.
	IsGenerated bool

	findings finding.List
	decoded  bool
}

// Decode takes the namespace of a document that names none.
func Decode(file string, document manifest.Document, namespace string) Input {
	in, given := Input{File: file, Document: document}, document.GroupVersionKind()
	object, decoded := dialect.Decode[dialect.Object](document.JSON, "", &in.findings)
	object.TypeMeta, object.Namespace = document.TypeMeta, cmp.Or(object.Namespace, namespace)
	if in.IsGenerated = object.Name == "" && object.GenerateName != ""; in.IsGenerated {
		object.Name = object.GenerateName[:min(len(object.GenerateName), 58)] + "xxxxx"
	}
	in.Object, in.decoded = &object, decoded
	if at := slices.IndexFunc(apis.All(), func(kind *dialect.Kind) bool { return kind.GroupKind() == given.GroupKind() }); at >= 0 {
		if in.Kind = apis.All()[at]; given.Version != in.Kind.Version && !slices.Contains(in.Kind.OlderVersions, given.Version) {
			in.findings.Refuse("apiVersion", fmt.Sprintf("%q is not served", document.APIVersion), "write "+in.Kind.GroupVersion().String())
		}
	}
	return in
}

// Job is an input of one of Stoker's kinds.
type Job struct {
	Input
	Preview
}

// All previews those inputs that are of Stoker's kinds. What they refer to is taken from the others.
func All(settings *dialect.Settings, inputs []Input) (jobs []Job) {
	shelves := map[string]dialect.Shelf{}
	for _, in := range inputs {
		shelves[in.Object.Namespace] = append(shelves[in.Object.Namespace], in.Object)
	}
	for _, in := range inputs {
		if in.Kind == nil {
			continue
		}
		job := Job{Input: in}
		if in.decoded {
			job.Preview = Of(settings, in.Kind, in.Object, shelves[in.Object.Namespace])
		}
		job.Findings = slices.Concat(in.findings, job.Findings)
		jobs = append(jobs, job)
	}
	return jobs
}
