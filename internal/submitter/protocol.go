// Package submitter holds both sides of the Kubeflow Spark Operator's protocol for submitting jobs over HTTP.
package submitter

import (
	corev1 "k8s.io/api/core/v1"
)

// Route is the path at which the server takes submissions.
const Route = "/api/v1/spark-submit"

// Request asks for a driver. Sent again under the same id, it asks for the same one.
type Request struct {
	SubmissionID string                 `json:"submission_id"`
	Args         []string               `json:"spark_submit_args"`
	Driver       corev1.PodTemplateSpec `json:"driver_pod_template"`
	Executor     corev1.PodTemplateSpec `json:"executor_pod_template"`
}

// Receipt is the answer to a request that has its driver.
type Receipt struct {
	SubmissionID string `json:"submission_id"`
	AppName      string `json:"app_name"`
	Message      string `json:"message"`
	SubmittedAt  string `json:"submitted_at"`
	AppID        string `json:"spark_app_id"`
	DriverPod    string `json:"driver_pod_name"`
	DriverUID    string `json:"driver_pod_uid"`
	Namespace    string `json:"namespace"`
	Duplicate    bool   `json:"duplicate_submission"`
}

// Error is the answer to one that has none.
type Error struct {
	SubmissionID string `json:"submission_id"`
	Status       int    `json:"status"`
	Code         Code   `json:"error_code"`
	Message      string `json:"message"`
	Timestamp    string `json:"timestamp"`
}

func (e *Error) Error() string { return e.Message }

// Code says what kind of error it is. An answer that is not of this protocol has none.
type Code string

// The codes. Only the last two are worth another try.
const (
	CodeBadRequest       Code = "BAD_REQUEST"
	CodeInvalidArgs      Code = "INVALID_SPARK_SUBMIT_ARGS"
	CodeMethodNotAllowed Code = "METHOD_NOT_ALLOWED"
	CodeMediaType        Code = "UNSUPPORTED_MEDIA_TYPE"
	CodeDriverExists     Code = "DRIVER_POD_ALREADY_EXISTS"
	CodeInvalidTemplate  Code = "INVALID_POD_TEMPLATE"
	CodeInternal         Code = "INTERNAL_SERVER_ERROR"
	CodeOverloaded       Code = "SUBMITTER_OVERLOADED"
)
