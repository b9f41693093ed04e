// Package schedule decides when a ScheduledSparkApplication starts a run, and which runs it keeps.
//
// It is pure. Decide gives the next status; the caller stores it, and only then creates and deletes runs.
package schedule

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

// Kind is ScheduledSparkApplication.
var Kind = &dialect.Kind{
	GroupVersionKind: v1beta2.GroupVersion.WithKind("ScheduledSparkApplication"), API: kubeflow.API, Plural: "scheduledsparkapplications",
}

// The check refers to its kind, so it cannot be part of that kind's initial value.
func init() {
	Kind.Check = func(settings *dialect.Settings, object, _ *dialect.Object) finding.List {
		return Read(settings, object).Findings
	}
}

// Plan is what a schedule asks for.
type Plan struct {
	v1beta2.Timetable
	Findings finding.List
	// Preview is a run with a name of the right length.
	Preview dialect.Plan

	object   *dialect.Object
	settings *dialect.Settings
	template json.RawMessage
	// timing is nil if the schedule cannot be read.
	timing *timing
}

// Read reads a schedule. What is wrong with its template is found as it would be in a run.
func Read(settings *dialect.Settings, object *dialect.Object) *Plan {
	type spec struct {
		v1beta2.Timetable `json:",inline"`
		// Each run gets this as it is.
		Template json.RawMessage `json:"template"`
	}
	p := &Plan{object: object, settings: settings}
	read, decoded := dialect.Decode[spec](object.Spec, "spec", &p.Findings)
	if !decoded {
		return p
	}
	p.Timetable, p.template = read.Timetable, read.Template
	p.timing = readTiming(p.Schedule, p.TimeZone, &p.Findings)
	p.checkTimetable()
	if object.Name == "" || len(object.Name) > validation.LabelValueMaxLength {
		p.Findings.Refuse("metadata.name", fmt.Sprintf("the name has %d characters, and its runs' label holds 1 to 63", len(object.Name)), "change it")
		return p
	}

	// This is as many digits as any time has until 2286.
	tick := time.Unix(1_000_000_000, 0)
	p.Preview = kubeflow.SparkApplication.Preview(settings, p.Run(&v1beta2.PendingRun{Name: p.runName(tick, settings.RunNameUnit), Tick: metav1.NewTime(tick)}))
	for _, f := range p.Preview.Findings {
		if rest, inSpec := strings.CutPrefix(f.Field, "spec"); inSpec {
			f.Field = "spec.template" + rest
		}
		p.Findings.Add(f)
	}
	return p
}

func (p *Plan) checkTimetable() {
	policies := []v1beta2.ConcurrencyPolicy{"", v1beta2.ConcurrencyAllow, v1beta2.ConcurrencyForbid, v1beta2.ConcurrencyReplace}
	if !slices.Contains(policies, p.ConcurrencyPolicy) {
		p.Findings.Refuse("spec.concurrencyPolicy", fmt.Sprintf("%q is not a concurrency policy", p.ConcurrencyPolicy), "write Allow, Forbid or Replace")
	}
	for _, limit := range []struct {
		field string
		value *int32
	}{{"spec.successfulRunHistoryLimit", p.SuccessfulRunHistoryLimit}, {"spec.failedRunHistoryLimit", p.FailedRunHistoryLimit}} {
		if ptr.Deref(limit.value, 0) < 0 {
			p.Findings.Refuse(limit.field, fmt.Sprint(*limit.value, " is below 0"), "write how many runs to keep, such as 3")
		}
	}
	if ptr.Deref(p.StartingDeadlineSeconds, 1) <= 0 {
		p.Findings.Refuse("spec.startingDeadlineSeconds", "that leaves no time at all", "write a number of seconds above 0, such as 600")
	}
}

// runName returns <schedule>-<Unix time>, shortened with a hash where a job cannot have that name.
func (p *Plan) runName(tick time.Time, unit time.Duration) string {
	suffix := fmt.Sprint("-", tick.UnixNano()/int64(cmp.Or(unit, time.Nanosecond)))
	if len(p.object.Name+suffix) <= validation.LabelValueMaxLength {
		return p.object.Name + suffix
	}
	return spark.VolumeName(p.object.Name, suffix)
}

// Run returns the SparkApplication to create.
func (p *Plan) Run(pending *v1beta2.PendingRun) *dialect.Object {
	run := &dialect.Object{Spec: p.template, ObjectMeta: metav1.ObjectMeta{
		Namespace: p.object.Namespace, Name: pending.Name, Labels: map[string]string{},
		Annotations: map[string]string{commonv1.AnnotationTick: pending.Tick.UTC().Format(time.RFC3339)},
	}}
	run.SetGroupVersionKind(kubeflow.SparkApplication.GroupVersionKind)
	maps.Copy(run.Labels, p.object.Labels)
	run.Labels[v1beta2.LabelSchedule] = p.object.Name
	if p.object.UID != "" {
		// Not as its controller, which is how the Kubeflow operator and the tools around it have it.
		owner := metav1.NewControllerRef(p.object, Kind.GroupVersionKind)
		owner.Controller = nil
		run.OwnerReferences = []metav1.OwnerReference{*owner}
	}
	return run
}

// OwnerOf returns the reference of a run to its schedule, or nil.
func OwnerOf(run metav1.Object) *metav1.OwnerReference {
	for _, owner := range run.GetOwnerReferences() {
		if owner.Kind == Kind.Kind && strings.HasPrefix(owner.APIVersion, Kind.Group+"/") {
			return &owner
		}
	}
	return nil
}

// Stored reads a schedule's status.
func Stored(object *dialect.Object) (status v1beta2.ScheduledSparkApplicationStatus, err error) {
	if len(object.Status) > 0 {
		err = json.Unmarshal(object.Status, &status)
	}
	return status, err
}

// HasServed reports whether a value of commonv1.AnnotationRunNow has got its run, or has been skipped. A later request
// takes the place of one that still waits.
func HasServed(object *dialect.Object, token string) bool {
	status, _ := Stored(object)
	ticks := status.Ticks
	return ticks != nil && ticks.Pending == nil && (ticks.RunNow == token || ticks.RunNow == object.Annotations[commonv1.AnnotationRunNow])
}
