package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FlinkBlueGreenDeployment upgrades a job by starting a second one beside it. For a while both run, and both write output.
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

	// What to run. An edit that would upgrade a FlinkDeployment starts a switch.
	// +optional
	Spec BlueGreenSpec `json:"spec,omitzero"`
	// Which colour serves, and how far a switch has got.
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

// BlueGreenSpec is a deployment, and how to get from one to the next.
type BlueGreenSpec struct {
	// The FlinkDeployments NAME-blue and NAME-green are made from it.
	// +optional
	Template DeploymentTemplate `json:"template,omitzero"`
	// An Ingress that leads to the colour which serves.
	Ingress *IngressSpec `json:"ingress,omitempty"`
	// The keys under kubernetes.operator.bluegreen.
	Configuration map[string]string `json:"configuration,omitempty"`
}

// DeploymentTemplate describes a FlinkDeployment.
type DeploymentTemplate struct {
	// Its labels and annotations.
	// +optional
	Metadata metav1.ObjectMeta `json:"metadata,omitzero"`
	// Its spec, which has a job.
	// +optional
	Spec FlinkDeploymentSpec `json:"spec,omitzero"`
}

// BlueGreenStatus says which colour serves.
type BlueGreenStatus struct {
	// INITIALIZING_BLUE, or one of ACTIVE_, SAVEPOINTING_ and TRANSITIONING_TO_ with BLUE or GREEN after it.
	BlueGreenState string `json:"blueGreenState,omitempty"`
	// The job that serves. Its state is RECONCILING during a switch, and FAILING after one that was given up.
	// +optional
	JobStatus JobStatus `json:"jobStatus,omitzero"`
	// The last spec that could work, as JSON text with the key spec.
	LastReconciledSpec string `json:"lastReconciledSpec,omitempty"`
	// When that was first seen.
	LastReconciledTimestamp string `json:"lastReconciledTimestamp,omitempty"`
	// When the step that is under way is given up.
	AbortTimestamp string `json:"abortTimestamp,omitempty"`
	// When the incoming job was seen to run.
	DeploymentReadyTimestamp string `json:"deploymentReadyTimestamp,omitempty"`
	// The name of the FlinkStateSnapshot that the switch waits for.
	SavepointTriggerID string `json:"savepointTriggerId,omitempty"`
	// What is wrong. Empty while nothing is.
	Error string `json:"error,omitempty"`
	// The generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling and Stalled, as kstatus reads them; those of an end, from the job that serves; and SpecWarnings.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Stoker's own record of the switch.
	Lifecycle *Switchover `json:"lifecycle,omitempty"`
}

// Switchover is what Stoker remembers of a blue/green deployment. Fields are added, and never renamed or given a new meaning.
type Switchover struct {
	// Idle, Preparing, Starting, Retiring or Active.
	Phase SwitchPhase `json:"phase,omitempty"`
	// Why it is in that phase, or what it waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// The reason in a sentence.
	Message string `json:"message,omitempty"`
	// The colour that serves: blue, green, or none yet.
	Active Colour `json:"active,omitempty"`
	// Counts the starts of a colour.
	Number int32 `json:"number,omitempty"`
	// Identifies the template that the newest of them is for.
	Target string `json:"target,omitempty"`
	// Why that start was given up. It is not tried again until the template changes.
	GivenUp string `json:"givenUp,omitempty"`
	// What it is from. Unknown, while no colour serves, says that it takes a person to tell.
	// +optional
	Restore RestorePoint `json:"restore,omitzero"`
	// The savepointRedeployNonce at the time when that was found to be so.
	RedeployNonce *int64 `json:"redeployNonce,omitempty"`
	// When the present wait began.
	Since *metav1.Time `json:"since,omitempty"`
	// When the incoming job was seen to run.
	ReadyTime *metav1.Time `json:"readyTime,omitempty"`
}

// SwitchPhase is a step from one colour to the other.
type SwitchPhase string

// The steps.
const (
	SwitchIdle      SwitchPhase = "Idle"      // No colour serves, and none is starting.
	SwitchPreparing SwitchPhase = "Preparing" // What is left of the incoming colour is removed, and then a savepoint is taken.
	SwitchStarting  SwitchPhase = "Starting"  // The incoming colour is created, and has to come to run.
	SwitchRetiring  SwitchPhase = "Retiring"  // It serves, and the other is being deleted.
	SwitchActive    SwitchPhase = "Active"    // One colour serves.
)

// Colour is one of the two deployments.
type Colour string

// The colours.
const (
	Blue  Colour = "blue"
	Green Colour = "green"
)

// Other returns the colour that follows this one. Blue is the first.
func (c Colour) Other() Colour {
	if c == Blue {
		return Green
	}
	return Blue
}

// Of returns the name of this colour's FlinkDeployment.
func (c Colour) Of(parent string) string { return parent + "-" + string(c) }
