package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// SparkApplicationStatus is the observed state of a job.
type SparkApplicationStatus struct {
	// The job's state.
	// +optional
	AppState ApplicationState `json:"applicationState,omitzero"`
	// Spark's ID for the current attempt, as the history server shows it.
	SparkApplicationID string `json:"sparkApplicationId,omitempty"`
	// Identifies the newest attempt. Its pods carry it as a label.
	SubmissionID string `json:"submissionID,omitempty"`
	// When the newest attempt started.
	// +nullable
	LastSubmissionAttemptTime *metav1.Time `json:"lastSubmissionAttemptTime,omitempty"`
	// When the newest attempt was seen to end.
	// +nullable
	TerminationTime *metav1.Time `json:"terminationTime,omitempty"`
	// The number of attempts started since the last edit.
	SubmissionAttempts int32 `json:"submissionAttempts,omitempty"`
	// The number of attempts since the last edit that got a driver pod.
	ExecutionAttempts int32 `json:"executionAttempts,omitempty"`
	// Where to find the driver.
	DriverInfo DriverInfo `json:"driverInfo"`
	// The state of each executor, by pod name: all active executors, and the newest that have ended.
	ExecutorState map[string]ExecutorState `json:"executorState,omitempty"`

	commonv1.JobStatus `json:",inline"`
}

// ApplicationState is a job's state, with the cause if it is a failure.
type ApplicationState struct {
	// SUBMITTED, RUNNING, COMPLETED or FAILED; between attempts also SUCCEEDING, FAILING, SUBMISSION_FAILED,
	// INVALIDATING or PENDING_RERUN; and SUSPENDING, SUSPENDED or RESUMING.
	State State `json:"state"`
	// What went wrong.
	ErrorMessage string `json:"errorMessage,omitempty"`
}

// State is the state of a job.
type State string

// The states of a job.
const (
	StateSubmitted        State = "SUBMITTED"
	StateRunning          State = "RUNNING"
	StateCompleted        State = "COMPLETED"
	StateFailed           State = "FAILED"
	StateSubmissionFailed State = "SUBMISSION_FAILED"
	StatePendingRerun     State = "PENDING_RERUN"
	StateInvalidating     State = "INVALIDATING"
	StateSucceeding       State = "SUCCEEDING"
	StateFailing          State = "FAILING"
	StateSuspending       State = "SUSPENDING"
	StateSuspended        State = "SUSPENDED"
	StateResuming         State = "RESUMING"
)

// DriverInfo says where the driver and its UI are.
type DriverInfo struct {
	// The name of the driver pod.
	PodName string `json:"podName,omitempty"`
	// The name of the UI's Service, while the job runs.
	WebUIServiceName string `json:"webUIServiceName,omitempty"`
	// The port of the UI's Service.
	WebUIPort int32 `json:"webUIPort,omitempty"`
	// The address and port of the UI's Service.
	WebUIAddress string `json:"webUIAddress,omitempty"`
	// The name of the UI's Ingress.
	WebUIIngressName string `json:"webUIIngressName,omitempty"`
	// The URL of the UI's Ingress.
	WebUIIngressAddress string `json:"webUIIngressAddress,omitempty"`
}

// ExecutorState is PENDING, RUNNING, COMPLETED or FAILED.
type ExecutorState string

// The states of an executor.
const (
	ExecutorPending   ExecutorState = "PENDING"
	ExecutorRunning   ExecutorState = "RUNNING"
	ExecutorCompleted ExecutorState = "COMPLETED"
	ExecutorFailed    ExecutorState = "FAILED"
)
