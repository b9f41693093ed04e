// Package why says why a job is as it is: the cause, the evidence and the next step. It is pure.
package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/preview"
	"stoker.dev/stoker/internal/view"
)

// Facts is all that a diagnosis is made from.
type Facts struct {
	*view.Detail
	Preview preview.Preview
	// Log is the end of the log of the last driver or JobManager that failed. It is raw, and may hold secrets.
	Log string
	// Install is nil unless NeedsInstall.
	Install *Install
	Now     time.Time
}

// Diagnosis is one answer. Its JSON is what `stoker why -o json` prints.
type Diagnosis struct {
	// Cause is a stable CamelCase word: one of this package's, or else a reason from the status.
	Cause     string     `json:"cause"`
	IsTrouble bool       `json:"trouble"`
	Summary   string     `json:"summary"`
	Evidence  []Evidence `json:"evidence,omitempty"`
	Next      string     `json:"next,omitempty"`
	// Manifest is YAML that mends it.
	Manifest string `json:"manifest,omitempty"`
	// Also holds what else is wrong, or has been.
	Also []Diagnosis `json:"also,omitempty"`
}

// Evidence is something that was seen. Only a log's text has several lines.
type Evidence struct {
	Source string `json:"source"`
	Text   string `json:"text"`
}

// The causes that are finer than a status's reasons. Scripts match them, so they never change.
const (
	Healthy             = "Healthy"
	MissingSecret       = "MissingSecret"
	MissingConfigMap    = "MissingConfigMap"
	MissingClaim        = "MissingClaim"
	MissingPermission   = "MissingPermission"
	ExecutorOutOfMemory = "ExecutorOutOfMemory"
	MissingMainClass    = "MissingMainClass"
	MissingMainFile     = "MissingMainFile"
	UserException       = "UserException"
	UpgradeStuck        = "UpgradeStuck"
	NotSeenYet          = "NotSeenYet"
	NamespaceNotWatched = "NamespaceNotWatched"
	JobNotSelected      = "JobNotSelected"
	APINotServed        = "APINotServed"
	ForeignCRD          = "ForeignCRD"
	LeftAlone           = "LeftAlone"
	OperatorDown        = "OperatorDown"
)

// clue is a reason with its message, and where they were seen.
type clue struct {
	lifecycle.Trouble
	source string
	// pod is nil for one from the status.
	pod *view.Pod
}

// Explain returns the gravest cause, with the others beside it.
func Explain(f *Facts) Diagnosis {
	var all []Diagnosis
	add := func(d Diagnosis) {
		if d.Cause != "" && !slices.ContainsFunc(all, func(o Diagnosis) bool { return o.Cause == d.Cause }) {
			all = append(all, d)
		}
	}
	if f.Install != nil {
		add(f.neglect())
	}
	if f.State == view.Succeeded {
		add(f.healthy())
	}
	for _, c := range f.clues() {
		add(f.diagnose(c))
	}
	if len(all) == 0 {
		add(f.healthy())
	}
	for _, c := range f.history() {
		past := f.diagnose(c)
		past.Summary = "Earlier: " + past.Summary
		add(past)
	}
	if pair := f.BlueGreen; pair != nil && all[0].Next == "" && *pair != (view.BlueGreen{}) {
		all[0].Next = "`stoker why flinkdeployment/" + cmp.Or(pair.Incoming, pair.Serving) + " -n " + f.Namespace + "` tells of its job."
	}
	all[0].Also = all[1:]
	for _, gap := range f.Gaps {
		all[0].Evidence = append(all[0].Evidence, Evidence{"not seen", gap})
	}
	return all[0]
}

// clues returns what is wrong now.
func (f *Facts) clues() (clues []clue) {
	for _, trouble := range f.Troubles() {
		// A Flink job that backs off gives the cause in its attempt.
		if newest := f.Newest(); newest.Outcome == commonv1.OutcomeFailed && trouble.Reason == "BackingOff" {
			trouble.Reason = newest.Reason
		}
		clues = append(clues, clue{Trouble: trouble, source: "status"})
	}
	// No status tells of a TaskManager, and that of a pod that has only just stuck may lag.
	for i := range f.Pods {
		if pod := &f.Pods[i]; pod.Reason != "" && !f.HasEnded() && (pod.State == lifecycle.ExecutorPending || pod.Role == "taskmanager") {
			clues = append(clues, clue{lifecycle.Trouble{Reason: pod.Reason, Message: pod.Name + " " + cmp.Or(pod.Message, "has ended")}, "pod", pod})
		}
	}
	// Only its JobManager hears that a TaskManager is refused.
	if refusal := quotaRefusal.FindString(f.Log); refusal != "" && f.Flink != nil && !f.HasEnded() {
		clues = slices.Insert(clues, 0, clue{lifecycle.Trouble{Reason: lifecycle.ReasonQuotaExceeded, Message: refusal}, "log", &view.Pod{Role: "taskmanager"}})
	}
	if f.isSlowToStop() {
		clues = append(clues, clue{Trouble: lifecycle.Trouble{Reason: UpgradeStuck, Message: f.Message}, source: "status"})
	}
	return clues
}

// history returns what the job has come through.
func (f *Facts) history() (clues []clue) {
	if f.Executors != nil && f.Executors.LastFailure != "" && len(f.Troubles()) == 0 {
		clues = append(clues, clue{Trouble: lifecycle.Trouble{Reason: lifecycle.ReasonExecutorsFailing, Message: f.Executors.LastFailure}, source: "status"})
	}
	if f.Flink != nil && f.Flink.Disruption != nil {
		lost := f.Flink.Disruption
		clues = append(clues, clue{Trouble: lifecycle.Trouble{Reason: lost.Reason, Message: lost.Message}, source: "status"})
	}
	if failed := LastFailure(f.Job); failed != nil && failed.Number != f.Newest().Number {
		clues = append(clues, clue{Trouble: lifecycle.Trouble{Reason: failed.Reason, Message: failed.Message}, source: fmt.Sprint("attempt ", failed.Number)})
	}
	return clues
}

// LastFailure returns the newest attempt that failed, or nil.
func LastFailure(job *view.Job) *commonv1.Attempt {
	for i, attempt := range slices.Backward(job.Attempts) {
		if attempt.Outcome == commonv1.OutcomeFailed {
			return &job.Attempts[i]
		}
	}
	return nil
}

func (f *Facts) diagnose(c clue) Diagnosis {
	d := Diagnosis{Cause: c.Reason, Summary: sentence(c.Message), Next: nextSteps[c.Reason]}
	for _, rule := range []func(clue) Diagnosis{f.permission, f.missingObject, f.waiting, f.memory, f.disruption, f.program, f.upgrade} {
		if found := rule(c); found.Cause != "" {
			d = found
			break
		}
	}
	d.IsTrouble, d.Summary, d.Next = true, view.Line(d.Summary), strings.ReplaceAll(cmp.Or(d.Next, usualNextStep), "JOB", f.argument())
	if said := view.Line(c.Message); sentence(said) != d.Summary {
		d.Evidence = slices.Insert(d.Evidence, 0, Evidence{c.source, said})
	}
	d.Evidence = append(d.Evidence, f.eventsOf(c)...)
	return d
}

func (f *Facts) healthy() Diagnosis {
	d := Diagnosis{Cause: Healthy, Summary: "Nothing is wrong: " + view.Line(f.Message) + "."}
	if ready := f.Holds(commonv1.ConditionReconciling); ready != nil {
		d.Evidence = []Evidence{{"status", fmt.Sprintf("it has been %s for %s", strings.ToLower(string(f.State)), f.since(ready.LastTransitionTime.Time))}}
	}
	for _, kind := range []string{commonv1.ConditionEditPending, commonv1.ConditionSpecWarnings} {
		if condition := f.Holds(kind); condition != nil {
			d.Evidence = append(d.Evidence, Evidence{kind, view.Line(condition.Message)})
		}
	}
	switch {
	case f.State == view.Suspended:
		d.Next = "`stoker resume " + f.argument() + "` lifts the suspension."
	case f.Schedule != nil && f.Schedule.LastRun != "":
		d.Next = "`stoker why " + f.Schedule.LastRun + " -n " + f.Namespace + "` tells of its last run."
	case f.Flink != nil && f.Flink.Session != "" && f.State == view.Pending:
		d.Next = "`stoker why flinkdeployment/" + f.Flink.Session + " -n " + f.Namespace + "` tells of its cluster."
	}
	return d
}

func (f *Facts) argument() string { return f.Name + " -n " + f.Namespace }

func (f *Facts) since(then time.Time) time.Duration { return f.Now.Sub(then).Round(time.Second) }

// lead returns the word for the pod that runs the job.
func (f *Facts) lead() string {
	switch {
	case f.Flink != nil:
		return "JobManager"
	case f.Type.OpenFleet != nil:
		return "pod"
	}
	return "driver"
}

// subject returns the start of a sentence about the pod that a clue is about.
func (f *Facts) subject(c clue) string {
	switch {
	case c.pod != nil && c.pod.Role == "taskmanager":
		return "A TaskManager"
	case c.pod != nil && c.pod.Role == "executor", strings.HasPrefix(c.Message, "the executor "), strings.Contains(c.Message, "all its executors"):
		return "An executor"
	case f.Type.OpenFleet != nil:
		return "A pod"
	}
	return "The " + f.lead()
}

func sentence(message string) string {
	if message == "" {
		return ""
	}
	// A field's name keeps its case.
	if first, _, _ := strings.Cut(message, " "); !strings.ContainsAny(first, ".-") {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	return strings.TrimSuffix(message, ".") + "."
}
