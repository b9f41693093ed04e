// Package finding represents the results of validating a manifest: which field, what is wrong, and how to fix it.
package finding

import (
	"slices"
	"strings"
)

// Severity says whether a finding keeps the job from running.
type Severity string

// The severities.
const (
	// Error keeps the job from running until the manifest is corrected.
	Error Severity = "error"
	// Warning lets the job run.
	Warning Severity = "warning"
	// Missing makes the job wait for an object that the manifest refers to.
	Missing Severity = "missing"
)

// Code identifies a finding that a caller treats specially, so that the caller need not read its text.
type Code string

// The codes. Most findings have none.
const (
	// UnknownField marks a field that the kind does not have.
	UnknownField Code = "UnknownField"
	// MisspelledField marks an unknown field whose name is close to that of a known field.
	MisspelledField Code = "MisspelledField"
)

// Finding is one thing that is wrong with a manifest. Findings appear in statuses and events, so a finding never quotes
// a value that could be a secret.
type Finding struct {
	Severity Severity
	Field    string
	Problem  string
	Remedy   string
	Code     Code
}

// String returns the finding as "field: problem; remedy".
func (f Finding) String() string {
	return f.Field + ": " + f.Problem + "; " + f.Remedy
}

// List holds distinct findings, in the order in which they were added.
type List []Finding

// AddError adds a finding that keeps the job from running.
func (l *List) AddError(field, problem, remedy string) {
	l.Add(Finding{Severity: Error, Field: field, Problem: problem, Remedy: remedy})
}

// AddWarning adds a finding about a field that has no effect, or an effect that its author would not expect.
func (l *List) AddWarning(field, problem, remedy string) {
	l.Add(Finding{Severity: Warning, Field: field, Problem: problem, Remedy: remedy})
}

// AddMissing adds a finding about an object that must exist before the job can run.
func (l *List) AddMissing(field, problem, remedy string) {
	l.Add(Finding{Severity: Missing, Field: field, Problem: problem, Remedy: remedy})
}

const (
	// maxCompared is how many earlier findings a new one is compared with, which bounds the cost of adding it.
	// A longer list may therefore hold duplicates of findings that were added one at a time.
	maxCompared = 1000
	// minBatchSize is the number of new findings from which building a set costs less than comparing each of them.
	minBatchSize = 64
)

// Add adds the findings that the list does not hold yet. Without that check, a field that applies to both the driver
// and the executors would be reported twice.
func (l *List) Add(findings ...Finding) {
	if len(findings) >= minBatchSize {
		l.addBatch(findings)
		return
	}
	for _, f := range findings {
		compared := (*l)[:min(len(*l), maxCompared)]
		if !slices.Contains(compared, f) {
			*l = append(*l, f)
		}
	}
}

func (l *List) addBatch(findings []Finding) {
	seen := make(map[Finding]bool, len(*l)+len(findings))
	for _, f := range *l {
		seen[f] = true
	}
	for _, f := range findings {
		if !seen[f] {
			seen[f] = true
			*l = append(*l, f)
		}
	}
}

// Errors returns the findings of severity Error.
func (l *List) Errors() List { return l.withSeverity(Error) }

// Warnings returns the findings of severity Warning.
func (l *List) Warnings() List { return l.withSeverity(Warning) }

func (l *List) withSeverity(severity Severity) List {
	return slices.DeleteFunc(slices.Clone(*l), func(f Finding) bool { return f.Severity != severity })
}

// Summary joins the findings of one severity into a message, which is empty if there are none.
func (l *List) Summary(severity Severity) string {
	var sentences []string
	for _, f := range l.withSeverity(severity) {
		sentences = append(sentences, f.String()+".")
	}
	return strings.Join(sentences, " ")
}
