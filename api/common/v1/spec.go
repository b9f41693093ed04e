package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// JobSpec is inlined in the spec of each kind of job. A change to it applies at once, and reruns nothing.
//
// It has no defaults in the CRD, where they would hide the operator's. Its checks are rules and not patterns or
// enumerations, because only a rule's message can show a good value.
type JobSpec struct {
	// How long the driver, its logs and all else that was made for the run outlive it. This resource itself stays.
	Cleanup *Cleanup `json:"cleanup,omitempty"`
	// Which failures of the driver use up a retry, which use none, and which end the job at once.
	FailurePolicy *FailurePolicy `json:"failurePolicy,omitempty"`
	// Fails an attempt whose Spark has not started that many seconds after it began. The restart policy applies.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 600"
	StartDeadlineSeconds *int64 `json:"startDeadlineSeconds,omitempty"`
	// Fails the job for good that many seconds after its first attempt began. An edit or a suspension starts the count anew.
	// +kubebuilder:validation:XValidation:rule="self > 0",message="write a number of seconds above 0, such as 3600"
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
}

// Cleanup says how long a run's objects are kept, by its outcome. What is unset follows the operator's settings.
type Cleanup struct {
	// After the job has succeeded: a duration such as 10m, 1d or 15d2h, 0 for at once, or never.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self == 0 : self != '' && self.matches('^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$')",message="write whole numbers of d, h, m, s and ms in that order, such as 10m or 15d2h; or 0; or never"
	AfterSucceeded *intstr.IntOrString `json:"afterSucceeded,omitempty"`
	// After it has failed, with or without a driver: a duration such as 10m, 1d or 15d2h, 0 for at once, or never.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self == 0 : self != '' && self.matches('^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$')",message="write whole numbers of d, h, m, s and ms in that order, such as 10m or 15d2h; or 0; or never"
	AfterFailed *intstr.IntOrString `json:"afterFailed,omitempty"`
}

// FailurePolicy refines the restart policy, as a Job's pod failure policy does.
type FailurePolicy struct {
	// The first rule that matches a failed driver decides. With none, a disruption uses no retry and any other failure does.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Rules []FailureRule `json:"rules,omitempty"`
	// How many evictions, preemptions and lost nodes use no retry. Further ones count as failures. The default is 10.
	// +kubebuilder:validation:XValidation:rule="self >= 0",message="write a number that is 0 or more, such as 10"
	MaxDisruptions *int32 `json:"maxDisruptions,omitempty"`
}

// FailureRule says what some failures lead to.
//
// +kubebuilder:validation:XValidation:rule="has(self.action) && self.action in ['Ignore', 'Count', 'FailJob']",message="action must be Ignore, Count or FailJob, as in {action: FailJob, onExitCodes: {operator: In, values: [42]}}"
// +kubebuilder:validation:XValidation:rule="has(self.onExitCodes) != (has(self.onPodConditions) && size(self.onPodConditions) > 0)",message="give either onExitCodes or onPodConditions, as in {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}"
type FailureRule struct {
	// Ignore runs the job again at no cost, whatever the restart policy. Count uses up a retry. FailJob ends the job.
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
	// The container to look at. By default Spark's, or the init container that kept it from starting.
	ContainerName string `json:"containerName,omitempty"`
	// In or NotIn.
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
	// Its type, such as DisruptionTarget. That one matches only if the disruption is what ended the driver.
	Type corev1.PodConditionType `json:"type,omitempty"`
	// Its status. The default is True.
	Status corev1.ConditionStatus `json:"status,omitempty"`
}
