package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FlinkBlueGreenDeployment upgrades a job by starting the new version beside the old one. For a while both run, and
// both write output.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=flinkbgdep,categories=stoker
// +kubebuilder:metadata:annotations="stoker.dev/api=flink"
// +kubebuilder:printcolumn:name="Job Status",type=string,JSONPath=.status.jobStatus.state
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.blueGreenState
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.lifecycle.reason,priority=1
type FlinkBlueGreenDeployment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run. An edit that would upgrade a FlinkDeployment starts a switch to the other color.
	// +optional
	Spec BlueGreenSpec `json:"spec,omitzero"`
	// Which color is active, and the progress of a switch.
	// +optional
	Status BlueGreenStatus `json:"status,omitzero"`
}

// FlinkBlueGreenDeploymentList is a list of FlinkBlueGreenDeployments.
//
// +kubebuilder:object:root=true
type FlinkBlueGreenDeploymentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FlinkBlueGreenDeployment `json:"items"`
}

// BlueGreenSpec describes a deployment, and how to switch to its next version.
type BlueGreenSpec struct {
	// The template for the FlinkDeployments NAME-blue and NAME-green.
	// +optional
	Template DeploymentTemplate `json:"template,omitzero"`
	// An Ingress that routes to the active color.
	Ingress *IngressSpec `json:"ingress,omitempty"`
	// Options for the switch, whose keys start with kubernetes.operator.bluegreen.
	Configuration map[string]string `json:"configuration,omitempty"`
}

// DeploymentTemplate describes a FlinkDeployment.
type DeploymentTemplate struct {
	// The FlinkDeployment's labels and annotations.
	// +optional
	Metadata metav1.ObjectMeta `json:"metadata,omitzero"`
	// The FlinkDeployment's spec, which must have a job.
	// +optional
	Spec FlinkDeploymentSpec `json:"spec,omitzero"`
}

// BlueGreenStatus is the observed state of a blue/green deployment.
type BlueGreenStatus struct {
	// INITIALIZING_BLUE, or one of ACTIVE_, SAVEPOINTING_ and TRANSITIONING_TO_ followed by BLUE or GREEN.
	BlueGreenState string `json:"blueGreenState,omitempty"`
	// The active job. Its state is RECONCILING during a switch, and FAILING after an aborted switch.
	// +optional
	JobStatus JobStatus `json:"jobStatus,omitzero"`
	// The last valid spec, as JSON text with the key spec.
	LastReconciledSpec string `json:"lastReconciledSpec,omitempty"`
	// When Stoker first saw lastReconciledSpec.
	LastReconciledTimestamp string `json:"lastReconciledTimestamp,omitempty"`
	// When the current step of a switch times out and is aborted.
	AbortTimestamp string `json:"abortTimestamp,omitempty"`
	// When Stoker saw the new job running.
	DeploymentReadyTimestamp string `json:"deploymentReadyTimestamp,omitempty"`
	// The name of the FlinkStateSnapshot that the switch waits for.
	SavepointTriggerID string `json:"savepointTriggerId,omitempty"`
	// The current error. Empty if there is none.
	Error string `json:"error,omitempty"`
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled follow the kstatus conventions. Complete, Failed and Finished come from the active
	// job. SpecWarnings reports fields with no effect or a surprising one.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Stoker's own record of the switch.
	Lifecycle *BlueGreenLifecycle `json:"lifecycle,omitempty"`
}

// BlueGreenLifecycle is what Stoker records about a blue/green deployment. Its fields are never renamed or given a new
// meaning.
type BlueGreenLifecycle struct {
	// Idle, Preparing, Starting, Retiring or Active.
	Phase SwitchPhase `json:"phase,omitempty"`
	// Why the resource is in this phase, or what it waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// A human-readable explanation of the reason.
	Message string `json:"message,omitempty"`
	// The active color: blue, green, or empty if there is none yet.
	ActiveColor Color `json:"active,omitempty"`
	// How many times Stoker has started a color.
	StartNumber int32 `json:"number,omitempty"`
	// A hash of the template of the newest start.
	TargetFingerprint string `json:"target,omitempty"`
	// Why the newest start was aborted. Stoker does not retry it until the template changes.
	AbortMessage string `json:"givenUp,omitempty"`
	// The state that the newest start restores. If from is Unknown and no color is active, a user has to choose the
	// state.
	// +optional
	Restore RestorePoint `json:"restore,omitzero"`
	// The value of savepointRedeployNonce when the state became unknown.
	RedeployNonce *int64 `json:"redeployNonce,omitempty"`
	// When the current wait started.
	WaitingSince *metav1.Time `json:"since,omitempty"`
	// When Stoker saw the new job running.
	ReadyTime *metav1.Time `json:"readyTime,omitempty"`
}

// SwitchPhase is a step in the switch from one color to the other.
type SwitchPhase string

// The phases of a switch.
const (
	SwitchIdle      SwitchPhase = "Idle"      // No color is active or starting.
	SwitchPreparing SwitchPhase = "Preparing" // The new color's leftovers are deleted, then a savepoint is taken.
	SwitchStarting  SwitchPhase = "Starting"  // The new color is created, and its job is not yet running.
	SwitchRetiring  SwitchPhase = "Retiring"  // The new color is active, and the old one is being deleted.
	SwitchActive    SwitchPhase = "Active"    // One color is active.
)

// Color identifies one of the two FlinkDeployments of a blue/green deployment.
type Color string

// The colors.
const (
	Blue  Color = "blue"
	Green Color = "green"
)

// Other returns the color that follows this one. Blue is the first.
func (c Color) Other() Color {
	if c == Blue {
		return Green
	}
	return Blue
}

// DeploymentName returns the name of this color's FlinkDeployment, given the name of the FlinkBlueGreenDeployment.
func (c Color) DeploymentName(parent string) string { return parent + "-" + string(c) }
