package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ScheduledSparkApplication creates a SparkApplication at each tick of a schedule.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=scheduledsparkapp,categories=stoker
// +kubebuilder:metadata:annotations="api-approved.kubernetes.io=https://github.com/kubeflow/spark-operator/pull/1298"
// +kubebuilder:metadata:annotations="stoker.dev/api=kubeflow"
// +kubebuilder:printcolumn:name=Schedule,type=string,JSONPath=.spec.schedule
// +kubebuilder:printcolumn:name=TimeZone,type=string,JSONPath=.spec.timeZone
// +kubebuilder:printcolumn:name=Suspend,type=string,JSONPath=.spec.suspend
// +kubebuilder:printcolumn:name=Last Run,type=date,JSONPath=.status.lastRun
// +kubebuilder:printcolumn:name=Last Run Name,type=string,JSONPath=.status.lastRunName
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Next Run,type=string,JSONPath=.status.nextRun,priority=1
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.conditions[0].reason,priority=1
type ScheduledSparkApplication struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// When to run what. A change applies at once, and leaves the runs that exist alone.
	Spec ScheduledSparkApplicationSpec `json:"spec"`
	// What has run, and what comes next.
	// +optional
	Status ScheduledSparkApplicationStatus `json:"status,omitzero"`
}

// ScheduledSparkApplicationList is a list of ScheduledSparkApplications.
//
// +kubebuilder:object:root=true
type ScheduledSparkApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ScheduledSparkApplication `json:"items"`
}

// ScheduledSparkApplicationSpec says when to run what.
type ScheduledSparkApplicationSpec struct {
	Timetable `json:",inline"`

	// The spec of each run.
	Template SparkApplicationSpec `json:"template"`
}

// Timetable is a schedule's spec but for what it runs.
type Timetable struct {
	// Five fields of cron, a word such as @hourly, or @every and a duration. CRON_TZ=ZONE before it wins over timeZone.
	Schedule string `json:"schedule"`
	// UTC, a name such as Europe/Paris, or Local (the default) for the operator's own zone.
	TimeZone string `json:"timeZone,omitempty"`
	// While true, no tick starts a run. Runs that exist go on.
	Suspend *bool `json:"suspend,omitempty"`
	// What a tick does while a run is active: Allow (the default) starts another, Forbid waits, and Replace deletes that run first.
	ConcurrencyPolicy ConcurrencyPolicy `json:"concurrencyPolicy,omitempty"`
	// How many completed runs are kept. The default is 1.
	SuccessfulRunHistoryLimit *int32 `json:"successfulRunHistoryLimit,omitempty"`
	// How many failed runs are kept. The default is 1.
	FailedRunHistoryLimit *int32 `json:"failedRunHistoryLimit,omitempty"`
	// Skips a tick whose run could not be created within that many seconds. Unset means that it is run however late.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 600"
	StartingDeadlineSeconds *int64 `json:"startingDeadlineSeconds,omitempty"`
}

// ConcurrencyPolicy says what a tick does while a run is active.
type ConcurrencyPolicy string

// The concurrency policies.
const (
	ConcurrencyAllow   ConcurrencyPolicy = "Allow"
	ConcurrencyForbid  ConcurrencyPolicy = "Forbid"
	ConcurrencyReplace ConcurrencyPolicy = "Replace"
)

// ScheduledSparkApplicationStatus says what has run, and what comes next.
type ScheduledSparkApplicationStatus struct {
	// When the last run was created.
	// +nullable
	LastRun *metav1.Time `json:"lastRun,omitempty"`
	// The tick that is next, or that waits. Setting it to a time in the past starts a run.
	// +nullable
	NextRun *metav1.Time `json:"nextRun,omitempty"`
	// The name of the last run.
	LastRunName string `json:"lastRunName,omitempty"`
	// The completed runs that are kept, newest first.
	PastSuccessfulRunNames []string `json:"pastSuccessfulRunNames,omitempty"`
	// The failed runs that are kept, newest first.
	PastFailedRunNames []string `json:"pastFailedRunNames,omitempty"`
	// Scheduled, or FailedValidation while the spec cannot work.
	ScheduleState ScheduleState `json:"scheduleState,omitempty"`
	// What is wrong with the spec, or what a tick waits for.
	Reason string `json:"reason,omitempty"`
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready and Stalled, as kstatus reads them; Waiting while a tick is held back; and SpecWarnings.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Stoker's own record of the ticks.
	Ticks *Ticks `json:"ticks,omitempty"`
}

// ScheduleState says whether a schedule can work.
type ScheduleState string

// The states of a schedule.
const (
	ScheduleStateScheduled        ScheduleState = "Scheduled"
	ScheduleStateFailedValidation ScheduleState = "FailedValidation"
)

// Ticks is all that Stoker remembers of a schedule besides its last and next run.
type Ticks struct {
	// The schedule and zone that nextRun follows from.
	Timing string `json:"timing,omitempty"`
	// The run that is about to be created. It is stored first, so that a tick starts one run whatever is cut short.
	Pending *PendingRun `json:"pending,omitempty"`
	// The value of the annotation stoker.dev/run-now that has been acted on.
	RunNow string `json:"runNow,omitempty"`
	// How often one or more ticks have got no run.
	Skips int32 `json:"skips,omitempty"`
	// Which did last, and why.
	LastSkip string `json:"lastSkip,omitempty"`
}

// PendingRun is a run that has been decided on.
type PendingRun struct {
	// Its name.
	Name string `json:"name"`
	// The tick that it is for.
	Tick metav1.Time `json:"tick"`
	// What the API server said when it did not take the run.
	Refusal string `json:"refusal,omitempty"`
}
