// Package lint finds what is wrong with manifest files, and at which line. It is stricter than the operator, because it
// also reports what kubectl would reject.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/cli/parallel"
	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/suggest"
	"stoker.dev/stoker/internal/registry"
)

// maxLocatedFindings limits how many findings of one document are looked up in its text. Each lookup reads every key of
// the maps on the field's path, so without a limit lint would take quadratic time. Further findings get the spec's
// line.
const maxLocatedFindings = 200

// Check validates the inputs. It returns the diagnostics, in the order of their lines within each document, and the
// number of documents that are of Stoker's kinds.
func Check(settings *kinds.Settings, inputs []preview.Input) (diagnostics []Diagnostic, checked int) {
	for _, job := range Validate(settings, inputs, nil) {
		diagnostics = append(diagnostics, locateFindings(&job.Input, job.Findings)...)
		if job.Kind != nil {
			checked++
		}
	}
	return diagnostics, checked
}

// Validate returns each input that is of one of Stoker's kinds, rendered and with all its findings. The result also
// holds each input whose kind or API group is misspelled, with a nil Kind.
//
// The objects of thousands of jobs take much memory, so a job keeps only what keep returns for its objects. keep may
// run concurrently, and may be nil.
func Validate(
	settings *kinds.Settings, inputs []preview.Input, keep func([]runtime.Object) []runtime.Object,
) []preview.Job {
	render := preview.NewRenderer(settings, inputs)
	jobs := parallel.Map(inputs, func(input preview.Input) preview.Job {
		job := render(input)
		if input.Kind == nil {
			job.Findings = checkMisspelledKind(&input)
			return job
		}
		objects := job.Objects
		job.Findings, job.Objects, job.Classifier = strictFindings(&job), nil, diagnose.Classifier{}
		if keep != nil {
			job.Objects = keep(objects)
		}
		return job
	})
	return slices.DeleteFunc(jobs, func(job preview.Job) bool { return job.Kind == nil && len(job.Findings) == 0 })
}

// strictFindings returns the operator's findings for a job, together with those that only lint makes.
func strictFindings(job *preview.Job) finding.List {
	findings := slices.Concat(job.Findings, checkConfigurationKeys(job.Kind, job.Object.Spec))
	for _, field := range job.Document.DuplicateFields() {
		findings.AddError(field, "this is given twice", "remove one")
	}
	// The operator only warns of an unknown field. For lint it is an error if it is a typo, or if kubectl rejects it.
	for i, f := range findings {
		if f.Code == finding.MisspelledField || (f.Code == finding.UnknownField && isRejectedByCRD(job.Kind, f.Field)) {
			findings[i].Severity = finding.Error
			findings[i].Problem = "there is no such field"
		}
	}
	return reportUnrenderedTemplate(findings, job.Document.TemplateFields())
}

// reportUnrenderedTemplate adjusts the findings of a document that has template expressions in templateFields. If an
// expression has caused an error, one error about the template replaces all findings. Otherwise one warning is added.
func reportUnrenderedTemplate(findings finding.List, templateFields []string) finding.List {
	if len(templateFields) == 0 {
		return findings
	}
	comparedFields := templateFields[:min(len(templateFields), maxLocatedFindings)]
	for _, f := range findings.Errors() {
		// The error may be at another field than the expression, in which case it quotes the user's value.
		quotesExpression := strings.Contains(f.Problem, "{{")
		for _, field := range comparedFields {
			if quotesExpression || manifest.IsWithin(f.Field, field) {
				var replacement finding.List
				replacement.AddError(field, manifest.UnrenderedProblem, manifest.UnrenderedRemedy)
				return replacement
			}
		}
	}
	findings.AddWarning(templateFields[0],
		"this looks like an unrendered Jinja or Helm template, and would reach the job as it stands",
		manifest.UnrenderedRemedy)
	return findings
}

// checkMisspelledKind finds a typo in the kind or the API group, which would make lint skip the whole document.
func checkMisspelledKind(input *preview.Input) finding.List {
	given := input.Document.GroupVersionKind()
	var kindsInGroup, groupsWithKind []string
	for _, kind := range registry.All() {
		if kind.Group == given.Group {
			kindsInGroup = append(kindsInGroup, kind.Kind)
		} else if kind.Kind == given.Kind {
			groupsWithKind = append(groupsWithKind, kind.Group)
		}
	}

	var findings finding.List
	if len(kindsInGroup) > 0 {
		remedy := suggest.Remedy(given.Kind, kindsInGroup, fmt.Sprint("choose from ", kindsInGroup))
		findings.AddError("kind", "Stoker serves no such kind in "+given.Group, remedy)
	} else if remedy := suggest.Remedy(given.Group, groupsWithKind, ""); remedy != "" {
		findings.AddError("apiVersion", fmt.Sprintf("Stoker serves no group %.80q", given.Group), remedy)
	}
	return findings
}
