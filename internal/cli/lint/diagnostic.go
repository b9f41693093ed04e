package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/manifest/finding"
)

// Diagnostic is a finding with its location in a file. A diagnostic about a whole file has no kind, name or field.
type Diagnostic struct {
	File     string           `json:"file"`
	Line     int              `json:"line,omitempty"`
	Severity finding.Severity `json:"severity"`
	Kind     string           `json:"kind,omitempty"`
	Name     string           `json:"name,omitempty"`
	Field    string           `json:"field,omitempty"`
	Problem  string           `json:"problem"`
	Remedy   string           `json:"remedy,omitempty"`
}

// Location returns FILE:LINE, which editors and CI systems recognize, or only the file if the line is unknown.
func (d *Diagnostic) Location() string {
	if d.Line == 0 {
		return d.File
	}
	return fmt.Sprint(d.File, ":", d.Line)
}

// Message returns the text of the diagnostic, without its location and severity.
func (d *Diagnostic) Message() string {
	if d.Kind == "" {
		return d.Problem
	}
	text := finding.Finding{Field: d.Field, Problem: d.Problem, Remedy: d.Remedy}.String()
	return fmt.Sprintf("%s %s: %s", d.Kind, d.Name, text)
}

// FileDiagnostic returns the diagnostic for a file that could not be opened or parsed.
func FileDiagnostic(file string, err error) Diagnostic {
	diagnostic := Diagnostic{File: file, Severity: finding.Error, Problem: err.Error()}
	if parseErr, ok := errors.AsType[*manifest.Error](err); ok {
		diagnostic.Line = parseErr.Line
		diagnostic.Problem = parseErr.Problem
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		diagnostic.Problem = pathErr.Err.Error()
	} else if cause := errors.Unwrap(err); cause != nil {
		diagnostic.Problem = cause.Error()
	}
	return diagnostic
}

// locateFindings converts the findings of one document into diagnostics, sorted by line.
func locateFindings(input *preview.Input, findings finding.List) []Diagnostic {
	var diagnostics []Diagnostic
	specLine := input.Document.Line("spec")
	for i, f := range findings {
		line := specLine
		if i < maxLocatedFindings {
			line = input.Document.Line(f.Field)
		}
		// An object that is missing from the files may well exist in the cluster.
		if f.Severity == finding.Missing {
			f.Severity = finding.Warning
			f.Remedy = "lint it together with what it refers to"
		}
		diagnostics = append(diagnostics, Diagnostic{
			File:     input.File,
			Line:     line,
			Severity: f.Severity,
			Kind:     input.Document.Kind,
			Name:     input.Object.Name,
			Field:    f.Field,
			Problem:  f.Problem,
			Remedy:   f.Remedy,
		})
	}
	slices.SortStableFunc(diagnostics, func(a, b Diagnostic) int { return a.Line - b.Line })
	return diagnostics
}
