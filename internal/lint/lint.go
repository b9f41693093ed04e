// Package lint finds what is wrong with files of manifests, and says where. It is stricter than the operator: what
// kubectl would refuse is an error too.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/preview"
	"stoker.dev/stoker/internal/spelling"
)

// Problem is a finding with its place. One of a whole file has no line, no object and no field.
type Problem struct {
	File     string           `json:"file"`
	Line     int              `json:"line,omitempty"`
	Severity finding.Severity `json:"severity"`
	Kind     string           `json:"kind,omitempty"`
	Name     string           `json:"name,omitempty"`
	Field    string           `json:"field,omitempty"`
	Problem  string           `json:"problem"`
	Remedy   string           `json:"remedy,omitempty"`
}

// Place returns FILE:LINE, as editors and CI systems read it.
func (p *Problem) Place() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprint(p.File, ":", p.Line)
}

// Message returns all but the place and the severity.
func (p *Problem) Message() string {
	if p.Kind == "" {
		return p.Problem
	}
	return fmt.Sprintf("%s %s: %s", p.Kind, p.Name, finding.Finding{Field: p.Field, Problem: p.Problem, Remedy: p.Remedy})
}

// Unreadable returns the problem of a file that could not be read.
func Unreadable(file string, err error) Problem {
	problem := Problem{File: file, Severity: finding.Error, Problem: cmp.Or(errors.Unwrap(err), err).Error()}
	if located, is := errors.AsType[*manifest.Error](err); is {
		problem.Line, problem.Problem = located.Line, located.Problem
	} else if ofFile, is := errors.AsType[*fs.PathError](err); is {
		problem.Problem = ofFile.Err.Error()
	}
	return problem
}

// Check returns the problems, each document's in the order of its lines, and how many documents are of Stoker's kinds.
func Check(settings *dialect.Settings, inputs []preview.Input) (problems []Problem, checked int) {
	jobs := preview.All(settings, inputs)
	for _, in := range inputs {
		if in.Kind == nil {
			problems = append(problems, locate(&in, checkKind(&in))...)
			continue
		}
		findings := slices.Concat(jobs[checked].Findings, checkKeys(in.Kind, in.Object.Spec))
		for _, field := range in.Document.Repeats() {
			findings.Refuse(field, "this is given twice", "remove one")
		}
		problems, checked = append(problems, locate(&in, findings)...), checked+1
	}
	return problems, checked
}

func locate(in *preview.Input, findings finding.List) (problems []Problem) {
	for _, f := range findings {
		switch {
		case f.Problem == dialect.NoSuchField && (spelling.IsSuggestion(f.Remedy) || hasSchemaAt(in.Kind, f.Field)):
			f.Severity, f.Problem = finding.Error, "there is no such field"
		case f.Severity == finding.Missing:
			// It may well be in the cluster.
			f.Severity, f.Remedy = finding.Warning, "lint it together with what it refers to"
		}
		problems = append(problems, Problem{
			File: in.File, Line: in.Document.Line(f.Field), Severity: f.Severity, Kind: in.Document.Kind, Name: in.Object.Name,
			Field: f.Field, Problem: f.Problem, Remedy: f.Remedy,
		})
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return a.Line - b.Line })
	return problems
}

// checkKind catches a typing error that would have a whole job passed over as someone else's.
func checkKind(in *preview.Input) (findings finding.List) {
	var kinds, groups []string
	given := in.Document.GroupVersionKind()
	for _, kind := range apis.All() {
		if kind.Group == given.Group {
			kinds = append(kinds, kind.Kind)
		} else if kind.Kind == given.Kind {
			groups = append(groups, kind.Group)
		}
	}
	if len(kinds) > 0 {
		findings.Refuse("kind", "Stoker serves no such kind in "+given.Group, spelling.Or(given.Kind, kinds, fmt.Sprint("choose from ", kinds)))
	} else if remedy := spelling.Or(given.Group, groups, ""); remedy != "" {
		findings.Refuse("apiVersion", fmt.Sprintf("Stoker serves no group %.80q", given.Group), remedy)
	}
	return findings
}
