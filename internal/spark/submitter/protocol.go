// Package submitter implements the client and the server of the Kubeflow Spark Operator's protocol for submitting
// jobs over HTTP.
package submitter

import (
	corev1 "k8s.io/api/core/v1"
)

// Route is the URL path at which the server accepts submissions.
const Route = "/api/v1/spark-submit"

// Request asks the server to create a driver. Repeating a request with the same SubmissionID creates no second driver.
type Request struct {
	SubmissionID string                 `json:"submission_id"`
	Args         []string               `json:"spark_submit_args"`
	Driver       corev1.PodTemplateSpec `json:"driver_pod_template"`
	Executor     corev1.PodTemplateSpec `json:"executor_pod_template"`
}

// Response is the body of the response to a request whose driver pod exists.
type Response struct {
	SubmissionID string `json:"submission_id"`
	AppName      string `json:"app_name"`
	Message      string `json:"message"`
	SubmittedAt  string `json:"submitted_at"`
	AppID        string `json:"spark_app_id"`
	DriverPod    string `json:"driver_pod_name"`
	DriverUID    string `json:"driver_pod_uid"`
	Namespace    string `json:"namespace"`
	// Duplicate is true if an earlier request with the same ID created the pod.
	Duplicate bool `json:"duplicate_submission"`
}

// Error is the body of the response to a request that failed.
type Error struct {
	SubmissionID string `json:"submission_id"`
	// Status is the HTTP status code.
	Status    int    `json:"status"`
	Code      Code   `json:"error_code"`
	Message   string `json:"message"`
	Timestamp string `json:"timestamp"`
}

func newError(status int, code Code, message string) *Error {
	return &Error{Status: status, Code: code, Message: message}
}

// Error implements the error interface.
func (e *Error) Error() string {
	return e.Message
}

// Code is the kind of an Error. It is empty for a response that does not follow the protocol, such as a proxy's.
type Code string

// The error codes of the protocol. Only CodeInternal and CodeOverloaded are worth a retry.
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
