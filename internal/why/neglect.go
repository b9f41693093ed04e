package why

import (
	"fmt"
	"slices"
	"time"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/view"
)

// Install is what is known of the operators that could run a job.
type Install struct {
	HasOwnCRD bool
	// IsKnown is false if the caller may not see the operators, or the labels that they go by.
	IsKnown         bool
	Operators       []view.Operator
	NamespaceLabels map[string]string
}

// NeedsInstall reports whether a job's status lags behind, as it does when nobody looks after it.
func NeedsInstall(detail *view.Detail, now time.Time) bool {
	lead := detail.Lead()
	isOverdue := detail.Type.IsSpark() && detail.State == view.Running && lead != nil && lead.Ended != nil && now.Sub(lead.Ended.Time) > 2*view.Patience
	return !detail.IsCurrent && detail.Object.DeletionTimestamp == nil || isOverdue
}

func (f *Facts) neglect() Diagnosis {
	seen := []Evidence{{"status", "it is behind the job"}}
	switch f.State {
	case view.New:
		seen[0].Text = fmt.Sprintf("there is none, %s after the job was created", f.since(f.Created.Time))
	case view.Foreign:
		seen[0].Text = "another operator wrote it"
	default:
	}
	d := f.whoWatches()
	for _, operator := range f.Install.Operators {
		seen = append(seen, Evidence{"operator", fmt.Sprintf("%s has %d replicas ready, and watches %s", &operator, operator.Ready, operator.Scope())})
	}
	d.Evidence, d.IsTrouble = append(seen, d.Evidence...), d.Cause != NotSeenYet
	return d
}

func (f *Facts) whoWatches() Diagnosis {
	keep := func(all []view.Operator, passes func(*view.Operator) bool) []view.Operator {
		return slices.DeleteFunc(slices.Clone(all), func(o view.Operator) bool { return !passes(&o) })
	}
	serving := keep(f.Install.Operators, func(o *view.Operator) bool { return slices.Contains(o.Kinds, f.Type) })
	watching := keep(serving, func(o *view.Operator) bool { return o.Watches(f.Namespace, f.Install.NamespaceLabels) })
	running := keep(watching, func(o *view.Operator) bool { return o.Selects(f.Object.Labels) })
	isFresh := f.State != view.Foreign && f.since(lastEdit(f.Object)) <= view.Patience
	const widen = "Apply the job in a namespace that is watched, or ask an administrator to add this one to watchNamespaces."
	switch refusal := f.refusal(); {
	case !f.Install.HasOwnCRD:
		return Diagnosis{
			Cause: ForeignCRD, Summary: "Stoker does not serve this kind here, since its CRD is another operator's.",
			Next: "Ask that operator, or hand the CRD over by the steps of docs/migration.md. `stoker check --pre` lists what would change.",
		}
	case refusal != nil:
		return Diagnosis{Cause: LeftAlone, Summary: sentence("Stoker leaves it alone, since " + refusal.Error())}
	case !f.Install.IsKnown && !isFresh:
		return Diagnosis{
			Cause: NamespaceNotWatched, Summary: "No operator looks at the job, most likely since none watches the namespace " + f.Namespace + ".",
			Next: widen + " They can see with `stoker check` whether the operator runs.",
		}
	case !f.Install.IsKnown:
	case len(f.Install.Operators) == 0 && !isFresh:
		return Diagnosis{Cause: OperatorDown, Summary: "No Stoker is installed, though its CRDs are.", Next: "Install the chart."}
	case len(f.Install.Operators) == 0:
	case len(serving) == 0:
		return Diagnosis{Cause: APINotServed, Summary: "No Stoker serves the API " + f.API + ".", Next: "Ask an administrator to set apis." + f.API + "=true."}
	case len(watching) == 0:
		return Diagnosis{Cause: NamespaceNotWatched, Summary: "No Stoker watches the namespace " + f.Namespace + ".", Next: widen}
	case len(running) == 0:
		return Diagnosis{
			Cause: JobNotSelected, Summary: "Each Stoker that watches the namespace " + f.Namespace + " selects its jobs by label, and none selects this one.",
			Next: fmt.Sprintf("Label it to match one of them, such as %s.", watching[0].Jobs),
		}
	case len(keep(running, func(o *view.Operator) bool { return o.Ready > 0 })) == 0:
		return Diagnosis{
			Cause: OperatorDown, Summary: fmt.Sprintf("The operator %s, which is to run the job, has no pod that is ready.", &running[0]),
			Next: fmt.Sprintf("`kubectl describe deployment %s -n %s` says why. Jobs that run are not harmed.", running[0].Name, running[0].Namespace),
		}
	case !isFresh:
		return Diagnosis{
			Cause: OperatorDown, Summary: fmt.Sprintf("The operator %s runs, and does not get to the job.", &running[0]),
			Next: "`stoker check` shows whether it lacks a permission, and its log says the rest.",
		}
	}
	return Diagnosis{Cause: NotSeenYet, Summary: "The operator has not looked at this yet.", Next: "Ask again in a few seconds."}
}

// lastEdit returns the last time that anyone but an operator wrote the object, as far as that is recorded.
func lastEdit(object *dialect.Object) time.Time {
	last := object.CreationTimestamp.Time
	for _, entry := range object.ManagedFields {
		if entry.Subresource == "" && entry.Time != nil && entry.Time.After(last) {
			last = entry.Time.Time
		}
	}
	return last
}

// refusal says why an operator that watches the job passes it over.
func (f *Facts) refusal() (err error) {
	switch {
	case f.Type.IsSpark():
		_, err = f.Type.Open(dialect.DefaultSettings(), f.Object).Stored()
	case f.Type.OpenFleet != nil:
		_, err = f.Type.OpenFleet(dialect.DefaultSettings(), f.Object).Stored()
	}
	return err
}
