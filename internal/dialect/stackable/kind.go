// Package stackable is the dialect of Stackable's operator for Spark.
package stackable

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// API is the name of these kinds in --apis.
const API = "stackable"

const managedPrefix = "spark.stackable.tech_"

// SparkApplication is the kind of that name.
var SparkApplication = &dialect.Kind{
	GroupVersionKind: v1alpha1.GroupVersion.WithKind("SparkApplication"),
	API:              API,
	Plural:           "sparkapplications",
	AccountWord:      "stackable",
	Cleanup:          lifecycle.Cleanup{AfterSucceeded: new(10 * time.Minute), AfterFailed: new(24 * time.Hour)},
	Predecessor: dialect.Predecessor{
		JobLabel: v1alpha1.LabelInstance, Selector: v1alpha1.LabelManagedBy + "=" + managedPrefix + "sparkapplication," + spark.LabelRole,
		Claims: claims, Submits: true,
	},
	Open: open,
}

// claims tells a driver by the ConfigMap that Stackable's operator has made for it. One from before the application
// is that of an earlier one of the same name.
func claims(job *dialect.Object, pod *corev1.Pod) bool {
	return pod.Labels[spark.LabelRole] == string(spark.Driver) && !pod.CreationTimestamp.Before(&job.CreationTimestamp) &&
		slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			return v.ConfigMap != nil && v.ConfigMap.Name == job.Name+"-driver-pod-template"
		})
}

// application is one SparkApplication.
type application struct {
	settings *dialect.Settings
	object   *dialect.Object
	// own is the spec as it is stored. If that cannot be decoded, it holds what can of the fields that a running job obeys.
	own                  v1alpha1.SparkApplicationSpec
	decoded, hasControls bool
	findings             finding.List
	templates            []templateName

	status    v1alpha1.SparkApplicationStatus
	statusErr error
	// resolved is nil until all templates have been read.
	resolved *resolution
	// awaited says which have not.
	awaited finding.List
}

func open(settings *dialect.Settings, object *dialect.Object) dialect.Resource {
	a := &application{settings: settings, object: object}
	a.status, a.statusErr = dialect.DecodeStatus[v1alpha1.SparkApplicationStatus](object.Status)
	a.own, a.decoded = dialect.Decode[v1alpha1.SparkApplicationSpec](object.Spec, "spec", &a.findings)
	if a.hasControls = a.decoded; !a.decoded {
		var kept commonv1.JobSpec
		kept, a.hasControls = dialect.Decode[commonv1.JobSpec](object.Spec, "spec", new(finding.List))
		a.own = v1alpha1.SparkApplicationSpec{JobSpec: kept}
	}
	if a.templates = templatesOf(object.Annotations, &a.findings); len(a.templates) == 0 {
		a.Resolve(nil)
	}
	return a
}

// fromTemplates returns which there are, and what they say of the lifecycle. Once a driver has been made from them, that
// is what the status holds.
func (a *application) fromTemplates() ([]v1alpha1.TemplateReference, *v1alpha1.Inherited) {
	status := &a.status
	isSettled := status.Lifecycle != nil && slices.Contains([]commonv1.Phase{
		commonv1.PhaseStarting, commonv1.PhaseRunning, commonv1.PhaseBackingOff, commonv1.PhaseSucceeded, commonv1.PhaseFailed,
	}, status.Lifecycle.Phase)
	if isSettled || a.resolved == nil {
		return status.ResolvedTemplateRef, status.Inherited
	}
	return a.resolved.references, a.resolved.inherited
}

// Controls lets each of the application's own fields win.
func (a *application) Controls() *commonv1.JobSpec {
	_, inherited := a.fromTemplates()
	if !a.hasControls {
		return nil
	}
	own, under := a.own.JobSpec, cmp.Or(inherited, &v1alpha1.Inherited{}).JobSpec
	ownCleanup, cleanupUnder := ptr.Deref(own.Cleanup, commonv1.Cleanup{}), ptr.Deref(under.Cleanup, commonv1.Cleanup{})
	return &commonv1.JobSpec{
		Cleanup: &commonv1.Cleanup{
			AfterSucceeded: cmp.Or(ownCleanup.AfterSucceeded, cleanupUnder.AfterSucceeded), AfterFailed: cmp.Or(ownCleanup.AfterFailed, cleanupUnder.AfterFailed),
		},
		FailurePolicy:         cmp.Or(own.FailurePolicy, under.FailurePolicy),
		StartDeadlineSeconds:  cmp.Or(own.StartDeadlineSeconds, under.StartDeadlineSeconds),
		ActiveDeadlineSeconds: cmp.Or(own.ActiveDeadlineSeconds, under.ActiveDeadlineSeconds),
	}
}

func (a *application) Policy() lifecycle.Policy {
	_, inherited := a.fromTemplates()
	retries := ptr.Deref(cmp.Or(a.own.Job.Config.RetryOnFailureCount, cmp.Or(inherited, &v1alpha1.Inherited{}).RetryOnFailureCount), 0)
	retry := lifecycle.Retry{Limit: retries, Interval: dialect.RetryInterval}
	return lifecycle.Policy{
		Fingerprint: a.fingerprint(), Defers: dialect.DefersEdits(a.object), Restarts: retries > 0, OnFailure: retry, OnSubmissionFailure: retry,
		// Its submitter may still be there, and start another.
		SparesAdopted: true,
		DriverMemory:  memoryFields("spec.driver"), ExecutorMemory: memoryFields("spec.executor"),
	}
}

func memoryFields(role string) lifecycle.MemoryFields {
	field := role + ".config.resources.memory.limit"
	return lifecycle.MemoryFields{Heap: field, Overhead: field}
}

// fingerprint has the names of the templates, and not what they hold: an edit of one reruns no job.
func (a *application) fingerprint() string {
	if !a.decoded {
		return dialect.Fingerprint(a.object.Spec)
	}
	built := struct {
		v1alpha1.SparkApplicationSpec `json:",inline"`

		Templates []string `json:"templates"`
	}{SparkApplicationSpec: a.own}
	built.JobSpec, built.Job.Config.RetryOnFailureCount = commonv1.JobSpec{}, nil
	for _, template := range a.templates {
		built.Templates = append(built.Templates, template.name)
	}
	// The correction of an annotation must count as an edit.
	if len(a.findings.Errors()) > 0 {
		built.Templates = append(built.Templates, "?")
	}
	return dialect.FingerprintOf(built)
}

func (*application) Exposure(*spark.Job) dialect.Exposure { return dialect.Exposure{} }

// legacyPhases says where each phase that Stackable's operator writes leaves a job.
var legacyPhases = map[corev1.PodPhase]lifecycle.Legacy{
	corev1.PodUnknown:   {Phase: commonv1.PhaseStarting},
	corev1.PodPending:   {Phase: commonv1.PhaseStarting},
	corev1.PodRunning:   {Phase: commonv1.PhaseRunning},
	corev1.PodSucceeded: {Phase: commonv1.PhaseSucceeded, Outcome: commonv1.OutcomeSucceeded},
	corev1.PodFailed:    {Phase: commonv1.PhaseFailed, Outcome: commonv1.OutcomeFailed},
}

func (a *application) Stored() (dialect.Report, error) {
	report := dialect.ReportOf(&a.status.JobStatus, a.status.ExecutorState)
	if a.statusErr != nil || a.status.Lifecycle != nil || a.status.Phase == "" {
		return report, a.statusErr
	}
	legacy, known := legacyPhases[a.status.Phase]
	if !known {
		return report, fmt.Errorf("another operator wrote the phase %.40q, which is not known; delete the job and apply it again to run it here", a.status.Phase)
	}
	legacy.Submissions, legacy.Executions, legacy.Started = 1, 1, a.object.CreationTimestamp.Time
	report.Legacy = &legacy
	return report, nil
}

var phases = map[commonv1.Phase]corev1.PodPhase{
	commonv1.PhaseRunning: corev1.PodRunning, commonv1.PhaseSucceeded: corev1.PodSucceeded, commonv1.PhaseFailed: corev1.PodFailed,
}

func (a *application) Status(report dialect.Report, _ dialect.Moment) (json.RawMessage, error) {
	status := v1alpha1.SparkApplicationStatus{Phase: cmp.Or(phases[report.Record.Phase], corev1.PodPending)}
	status.ResolvedTemplateRef, status.Inherited = a.fromTemplates()
	if report.Record.Newest().Adopted && len(a.status.ResolvedTemplateRef) > 0 {
		status.ResolvedTemplateRef = a.status.ResolvedTemplateRef
	}
	status.JobStatus, status.ExecutorState = dialect.StatusOf[string](&report)
	return json.Marshal(status)
}

func (*application) Events(before, after dialect.Report) []dialect.Event {
	return dialect.Events(before, after)
}
