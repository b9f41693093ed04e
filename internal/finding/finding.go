// Package finding holds what is wrong with a manifest: where, what, and how to mend it.
package finding

import (
	"slices"
	"strings"
)

// Severity says whether a finding stops the job.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	// Missing is for something that the job refers to, and waits for.
	Missing Severity = "missing"
)

// Finding is one fault in a manifest. It ends up in status and events, so it never quotes a value that could be a secret.
type Finding struct {
	Severity Severity
	Field    string
	Problem  string
	Remedy   string
}

func (f Finding) String() string {
	return f.Field + ": " + f.Problem + "; " + f.Remedy
}

// List is a set of findings, in the order in which they were made.
type List []Finding

// Refuse records a fault that keeps the job from running.
func (l *List) Refuse(field, problem, remedy string) {
	l.Add(Finding{Severity: Error, Field: field, Problem: problem, Remedy: remedy})
}

// Warn records something that has no effect, or not the one that its author would expect.
func (l *List) Warn(field, problem, remedy string) {
	l.Add(Finding{Severity: Warning, Field: field, Problem: problem, Remedy: remedy})
}

// Await records what must be there before the job can run.
func (l *List) Await(field, problem, remedy string) {
	l.Add(Finding{Severity: Missing, Field: field, Problem: problem, Remedy: remedy})
}

// mostCompared keeps a manifest with a fault in each of its lines from holding a worker for seconds.
const mostCompared = 1000

// Add records findings, each once: a field that both roles share would otherwise be reported twice.
func (l *List) Add(findings ...Finding) {
	for _, f := range findings {
		if !slices.Contains((*l)[:min(len(*l), mostCompared)], f) {
			*l = append(*l, f)
		}
	}
}

// Errors returns the findings that keep the job from running.
func (l *List) Errors() List { return l.only(Error) }

// Warnings returns the others.
func (l *List) Warnings() List { return l.only(Warning) }

func (l *List) only(severity Severity) List {
	return slices.DeleteFunc(slices.Clone(*l), func(f Finding) bool { return f.Severity != severity })
}

// Summary joins the findings of one severity into a message, which is empty if there are none.
func (l *List) Summary(severity Severity) string {
	var sentences []string
	for _, f := range l.only(severity) {
		sentences = append(sentences, f.String()+".")
	}
	return strings.Join(sentences, " ")
}
