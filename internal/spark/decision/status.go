package decision

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/status/reasons"
)

// Preparation is the I/O whose results the next status reports. Each item is safe to repeat.
type Preparation struct {
	// SaveDriverLog asks for Input.DriverLog to be saved in a Secret, which the attempt then names.
	SaveDriverLog bool
	// RememberSizes, unless it is nil, replaces the sizes that the job's next run starts with.
	RememberSizes *growth.Remembered
	// ReadSparkDefaults asks for the job's spark-defaults.conf, on which the warnings about a takeover depend.
	ReadSparkDefaults bool
	// ReviewPermissions asks for an access review of the ServiceAccount that the job names.
	ReviewPermissions bool
	// DryRunExecutor, unless it is nil, is a pod to create as a dry run, to learn why the job lacks executors.
	// An executor that the API server rejects leaves no trace but in the driver's log.
	DryRunExecutor *corev1.Pod
	// FindExecutorRefusal asks for the driver's log to be searched for the API server's refusal of an executor. A dry
	// run misses a refusal of what the job's own code adds to its executors.
	FindExecutorRefusal bool
	// ServerServices holds the Services of a Connect server that are missing or outdated.
	ServerServices []*corev1.Service
	// ExposeDriver asks for the Services and Ingresses of a running driver.
	ExposeDriver bool
	// DeleteFromPreviousOperator holds objects by kind and name, to delete if the previous operator created them.
	// No cache shows such objects, so this is asked once, as the attempt that was taken over ends. An object that is
	// missed is deleted when its name is needed, or with the job.
	DeleteFromPreviousOperator []resources.Object
}

// Prepared holds the results of a Preparation.
type Prepared struct {
	// LogSecret names the Secret with the driver's log.
	LogSecret string
	// SparkDefaults is nil unless the file has been read, or is known not to exist.
	SparkDefaults *string
	// MissingPermissions is nil unless the ServiceAccount has been reviewed.
	MissingPermissions *string
	// ExecutorRejection is the error of the executor's dry run.
	ExecutorRejection error
	// ExecutorRefusal is what the search of the driver's log has found.
	ExecutorRefusal diagnose.Problem
	// UI is nil unless the driver has been exposed.
	UI *dialect.UI
	// ExposureProblems has a sentence for each Service and Ingress that could not be written.
	ExposureProblems []string
	// LacksServerService says that the Service for a server's clients could not be written.
	LacksServerService bool
}

// draftStatus is the next status without the results of the Preparation.
type draftStatus struct {
	status dialect.JobStatus
	notes  lifecycle.ConditionDetails
	// areExecutorsAsPlanned is false for the executors of the previous operator's driver, and after an edit.
	areExecutorsAsPlanned bool
}

func (d *decider) draftStatus(requested lifecycle.Actions) {
	in, draft := d.after, &d.outcome.draft
	draft.status = dialect.JobStatus{ObservedGeneration: in.Job.Generation, Executors: in.trackExecutors()}
	draft.notes = lifecycle.ConditionDetails{
		Generation:         in.Job.Generation,
		Warnings:           d.specWarnings(),
		TakeoverWarnings:   d.takeoverWarnings(),
		MissingPermissions: d.missingPermissions(),
		Executors:          d.executorProblem(draft.status.Executors),
	}
	d.draftServer()
	d.draftUI(requested)
}

// specWarnings returns the warnings about the spec. They stay as stored while the plan lacks what the job refers to.
func (d *decider) specWarnings() string {
	plan := &d.after.Plan
	lacksReferences := d.before.Record().IsStartingOrRunning() && plan.Findings.Summary(finding.Missing) != ""
	if d.before.HasUnreadReferences || lacksReferences {
		return d.before.storedCondition(commonv1.ConditionSpecWarnings).Message
	}
	return plan.Warnings()
}

// takeoverWarnings returns the stored warnings about a takeover, and asks for new ones until the job has finished.
func (d *decider) takeoverWarnings() string {
	record := d.after.Record()
	if !slices.ContainsFunc(record.Attempts, func(attempt commonv1.Attempt) bool { return attempt.TakenOver }) {
		return ""
	}
	d.outcome.Preparation.ReadSparkDefaults = !record.IsFinished()
	return d.before.storedCondition(commonv1.ConditionAdoptionWarnings).Message
}

// missingPermissions returns the stored message about the job's ServiceAccount, and asks for a review at each launch
// and for as long as a running job lacks a permission. Afterwards the message stays, to explain how the attempt ended.
// A missing permission holds no launch back, because the job may never need that permission.
func (d *decider) missingPermissions() string {
	if !d.before.Options.Preflight {
		return ""
	}
	stored := d.before.storedCondition(commonv1.ConditionPermissionsMissing).Message
	record, objects := d.after.Record(), d.after.Plan.Objects
	isDue := record.Phase == commonv1.PhaseLaunching || stored != "" && record.IsStartingOrRunning()
	switch {
	case objects == nil || !isDue:
		return stored
	case objects.ServiceAccount != nil:
		// A generated ServiceAccount has all that the job needs.
		return ""
	}
	d.outcome.Preparation.ReviewPermissions = true
	return stored
}

// Status returns the next status, and a requeue delay that follows from the results of the preparation.
func (o *Outcome) Status(in *Input, prepared *Prepared) (status dialect.JobStatus, requeueAfter time.Duration) {
	status, notes := o.draft.status, o.draft.notes
	status.Record = o.Record
	if prepared.LogSecret != "" {
		status.Record.Attempts = slices.Clone(status.Record.Attempts)
		status.Record.LatestAttempt().LogSecret = prepared.LogSecret
	}
	if prepared.UI != nil {
		status.UI = *prepared.UI
	}
	if prepared.LacksServerService {
		status.Server.Service = in.Stored.Server.Service
	}

	if len(prepared.ExposureProblems) > 0 {
		notes.Warnings = strings.TrimSpace(strings.Join(prepared.ExposureProblems, " ") + " " + notes.Warnings)
		requeueAfter = retryInterval
	}
	if o.Preparation.ReviewPermissions && prepared.MissingPermissions != nil {
		notes.MissingPermissions = *prepared.MissingPermissions
	}
	if prepared.MissingPermissions != nil && *prepared.MissingPermissions != "" {
		requeueAfter = retryInterval
	}
	if o.Preparation.ReadSparkDefaults && prepared.SparkDefaults != nil {
		isPreviousDriver := o.Record.LatestAttempt().TakenOver && o.Record.IsStartingOrRunning()
		changes := dialect.MigrationChanges(in.Resource, isPreviousDriver, *prepared.SparkDefaults)
		notes.TakeoverWarnings = strings.TrimSpace(changes.Summary(finding.Error) + " " + changes.Summary(finding.Warning))
	}
	classifier := &o.Plan.Policy.Classifier
	if prepared.ExecutorRefusal.Reason != "" {
		notes.Executors = lifecycle.ExecutorRefusalProblem(classifier, prepared.ExecutorRefusal)
	}
	if prepared.ExecutorRejection != nil {
		// If the running executors are not the planned ones, only a full quota says something about them too.
		problem := lifecycle.ExecutorRejectionProblem(classifier, prepared.ExecutorRejection)
		if o.draft.areExecutorsAsPlanned && problem.Reason != "" || problem.Reason == reasons.QuotaExceeded {
			notes.Executors = problem
		}
	}

	status.Conditions = lifecycle.Conditions(in.Stored.Conditions, o.Plan.Policy, status.Record, notes, in.Now)
	return status, requeueAfter
}

// EncodeStatus returns a status in the JSON of the job's dialect, or nil if the stored status is the same.
func (in *Input) EncodeStatus(status *dialect.JobStatus) (json.RawMessage, error) {
	if !in.IsRecovering && equality.Semantic.DeepEqual(*status, in.Stored) {
		return nil, nil
	}
	statusContext := dialect.StatusContext{Now: in.Now, Stored: in.Job.Status}
	for _, pod := range in.Pods {
		if pod.UID == status.Record.LatestAttempt().DriverUID {
			statusContext.Driver = &pod.Status
		}
	}
	return in.Resource.EncodeStatus(*status, statusContext)
}

// Events returns the events to record once a status has replaced the stored one.
func (in *Input) Events(status *dialect.JobStatus) (events []kinds.Event) {
	if in.IsRecovering {
		events = append(events, kinds.Event{
			Warning: true,
			Reason:  "SparkApplicationRecovered",
			Message: fmt.Sprintf(
				"The job has objects of attempt %d that its status did not record, so Stoker continues from that attempt",
				in.Record().LatestAttempt().Number),
		})
	}
	return append(events, in.Resource.Events(in.Stored, *status)...)
}
