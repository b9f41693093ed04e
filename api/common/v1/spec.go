package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// JobSpec holds the spec fields that Stoker adds to every kind of Spark job. A change to them applies at once, and does
// not rerun the job.
//
// The fields have no defaults in the CRD, because those would hide the operator's settings. They are validated by CEL
// rules rather than patterns or enums, because only a rule's message can show a valid example.
type JobSpec struct {
	// How long the driver, its logs and the run's other objects are kept after the job ends. This resource stays.
	Cleanup *Cleanup `json:"cleanup,omitempty"`
	// Which failures of the driver use up a retry, which use none, which end the job at once, and how far its memory
	// may grow.
	FailurePolicy *FailurePolicy `json:"failurePolicy,omitempty"`
	// Fails an attempt if Spark has not started within this many seconds. The restart policy then applies.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 600"
	StartDeadlineSeconds *int64 `json:"startDeadlineSeconds,omitempty"`
	// Fails the job, with no retry, this many seconds after its first attempt started. An edit or a suspension resets
	// the timer.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 3600"
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
	// Stops the driver's sidecars this many seconds after Spark ends. By default, a sidecar that the manifest declares
	// may run until it finishes.
	// +kubebuilder:validation:XValidation:rule="self >= 0",message="write a number of seconds that is 0 or more, such as 120"
	SidecarGracePeriodSeconds *int64 `json:"sidecarGracePeriodSeconds,omitempty"`
}

// GeneratedServiceAccount configures the ServiceAccount that Stoker generates for a job that names none.
type GeneratedServiceAccount struct {
	// Gives the ServiceAccount the stable name stoker-job-shared-<name>, for a cloud role to trust. Jobs that choose
	// the same name share it.
	Name string `json:"name,omitempty"`
	// Objects that the job's code adds to its executors beyond the manifest, such as secret/db, configmap/tables or
	// claim/data.
	// +listType=atomic
	ExecutorAccess []string `json:"executorAccess,omitempty"`
}

// Cleanup says how long a finished job's objects are kept. An unset field follows the operator's settings.
type Cleanup struct {
	// How long to keep the objects after success: a duration such as 10m, 1d or 15d2h, 0 to delete them at once, or
	// never.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self == 0 : self != '' && self.matches('^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$')",message="write whole numbers of d, h, m, s and ms in that order, such as 10m or 15d2h; or 0; or never"
	AfterSucceeded *intstr.IntOrString `json:"afterSucceeded,omitempty"`
	// How long to keep the objects after a failure, with or without a driver: a duration such as 10m, 1d or 15d2h, 0 to
	// delete them at once, or never.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self == 0 : self != '' && self.matches('^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$')",message="write whole numbers of d, h, m, s and ms in that order, such as 10m or 15d2h; or 0; or never"
	AfterFailed *intstr.IntOrString `json:"afterFailed,omitempty"`
}

// FailurePolicy refines the restart policy, as a Job's pod failure policy does.
type FailurePolicy struct {
	// The first rule that matches a failed driver applies. If none matches, a disruption uses no retry, and any other
	// failure uses one.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Rules []FailureRule `json:"rules,omitempty"`
	// How many evictions, preemptions and lost nodes are allowed without using a retry. Further ones count as failures.
	// The default is 10.
	// +kubebuilder:validation:XValidation:rule="self >= 0",message="write a number that is 0 or more, such as 10"
	MaxDisruptions *int32 `json:"maxDisruptions,omitempty"`
	// Gives the retry after an out-of-memory failure more of the memory that ran out. The spec stays as it is.
	OnOutOfMemory *OutOfMemoryPolicy `json:"onOutOfMemory,omitempty"`
}

// FailureRule selects driver failures, and says how to handle them.
//
// +kubebuilder:validation:XValidation:rule="has(self.action) && self.action in ['Ignore', 'Count', 'FailJob']",message="action must be Ignore, Count or FailJob, as in {action: FailJob, onExitCodes: {operator: In, values: [42]}}"
// +kubebuilder:validation:XValidation:rule="has(self.onExitCodes) != (has(self.onPodConditions) && size(self.onPodConditions) > 0)",message="give either onExitCodes or onPodConditions, as in {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}"
type FailureRule struct {
	// Ignore reruns the job without using a retry, whatever the restart policy. Count uses up a retry. FailJob fails
	// the job at once.
	Action FailureAction `json:"action,omitempty"`
	// Matches by a container's exit code.
	OnExitCodes *ExitCodes `json:"onExitCodes,omitempty"`
	// Matches if the driver pod has any of these conditions.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	OnPodConditions []PodCondition `json:"onPodConditions,omitempty"`
}

// FailureAction is what a rule does.
type FailureAction string

// The actions.
const (
	ActionIgnore  FailureAction = "Ignore"
	ActionCount   FailureAction = "Count"
	ActionFailJob FailureAction = "FailJob"
)

// ExitCodes selects exit codes. A container that exited with 0 never matches.
//
// +kubebuilder:validation:XValidation:rule="has(self.operator) && self.operator in ['In', 'NotIn'] && has(self.values) && size(self.values) > 0 && !(self.operator == 'In' && 0 in self.values)",message="give the operator In or NotIn and some exit codes, with no 0 under In, as in {operator: In, values: [42]}"
type ExitCodes struct {
	// The container whose exit code is matched. The default is the Spark container, or the init container that kept it
	// from starting.
	ContainerName string `json:"containerName,omitempty"`
	// In matches the listed exit codes, and NotIn matches all others.
	Operator string `json:"operator,omitempty"`
	// The exit codes.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=255
	Values []int32 `json:"values,omitempty"`
}

// PodCondition selects a condition of a pod.
//
// +kubebuilder:validation:XValidation:rule="has(self.type) && size(self.type) > 0 && (!has(self.status) || self.status in ['True', 'False', 'Unknown'])",message="give a type, and True, False, Unknown or no status, as in {type: DisruptionTarget}"
type PodCondition struct {
	// The condition's type. DisruptionTarget matches only if the disruption is what ended the driver.
	Type corev1.PodConditionType `json:"type,omitempty"`
	// The condition's status. The default is True.
	Status corev1.ConditionStatus `json:"status,omitempty"`
}
