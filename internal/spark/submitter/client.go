package submitter

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/lease"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

const (
	maxBackoff         = time.Hour
	maxResponseBytes   = 1 << 20
	maxIdleConnections = 100
	// maxQuotedBytes is how much of an unexpected response body an error quotes.
	maxQuotedBytes = 200
)

// Client sends submissions to one submitter service.
type Client struct {
	URL  string
	HTTP *http.Client
	// MaxTries is the most requests that are sent for one submission.
	MaxTries int
	// Backoff is the delay before the first retry. It doubles with each further retry.
	Backoff time.Duration
	Clock   clock.Clock
}

// NewHTTPClient returns an HTTP client that uses no proxy and follows no redirect, because a request holds the job's
// configuration.
func NewHTTPClient(tlsConfig *tls.Config, timeout time.Duration) *http.Client {
	return &http.Client{
		Timeout: timeout,
		Transport: &http.Transport{
			DialContext:         lease.Dial,
			TLSClientConfig:     tlsConfig,
			MaxIdleConns:        maxIdleConnections,
			MaxIdleConnsPerHost: maxIdleConnections,
			IdleConnTimeout:     90 * time.Second,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// WaitUntilReachable polls the service until it gives any HTTP response. If the context ends first, the error includes
// the last connection error.
func (c *Client) WaitUntilReachable(ctx context.Context) error {
	var lastErr error
	err := wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		_, _, err := c.roundTrip(ctx, http.MethodGet, nil)
		if ctx.Err() == nil {
			lastErr = err
		}
		return err == nil, nil
	})
	if err != nil {
		return errors.Join(err, lastErr)
	}
	return nil
}

// Submit sends a request, and retries it after errors that may be temporary. Closing stopRetrying prevents further
// retries. It does not cancel a request in flight, because a server might then stop halfway.
func (c *Client) Submit(ctx context.Context, request *Request, stopRetrying <-chan struct{}) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}

	delay := c.Backoff
	for try := 1; ; try++ {
		err := c.post(ctx, body)
		if err == nil || try >= c.MaxTries || !isRetriable(err) {
			return err
		}
		select {
		case <-c.Clock.After(delay):
		case <-stopRetrying:
			return err
		case <-ctx.Done():
			return err
		}
		delay = min(2*delay, maxBackoff)
	}
}

func isRetriable(err error) bool {
	response, isResponse := errors.AsType[*Error](err)
	return !isResponse || response.Code == "" || response.Code == CodeInternal || response.Code == CodeOverloaded
}

// post sends a submission once. It returns an *Error for every HTTP response other than a success.
func (c *Client) post(ctx context.Context, body []byte) error {
	status, responseBody, err := c.roundTrip(ctx, http.MethodPost, body)
	if err != nil {
		return err
	}
	isSuccess := status == http.StatusOK || status == http.StatusCreated
	if isSuccess && json.Unmarshal(responseBody, &Response{}) == nil {
		return nil
	}

	failure := &Error{}
	hasErrorBody := json.Unmarshal(responseBody, failure) == nil && failure.Message != ""
	if !hasErrorBody || status < http.StatusMultipleChoices {
		quoted := messages.Shorten(string(responseBody), maxQuotedBytes)
		return newError(status, "", fmt.Sprintf("unexpected response with HTTP status %d: %s", status, quoted))
	}
	failure.Status = status
	if failure.Code == "" {
		failure.Code = CodeBadRequest
	}
	return failure
}

func (c *Client) roundTrip(
	ctx context.Context,
	method string,
	body []byte,
) (status int, responseBody []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")

	response, err := c.HTTP.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	responseBody, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	return response.StatusCode, responseBody, err
}

// proxyUnavailableStatuses are the statuses with which a proxy in front of the service says that it is unavailable.
var proxyUnavailableStatuses = []int{
	http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// isUnavailable reports whether the error says only that the service could not handle the request at the moment.
func (e *Error) isUnavailable() bool {
	return e.Code == CodeOverloaded || (e.Code == "" && slices.Contains(proxyUnavailableStatuses, e.Status))
}

// ClassifyError translates an error from Submit into a reason and a remedy for the job's status. The server may quote
// the job's configuration, so the confidential values are redacted.
func ClassifyError(err error, confidential []string) *diagnose.ClassifiedError {
	problem := messages.Redact(err.Error(), confidential)
	response, isResponse := errors.AsType[*Error](err)
	if !isResponse || response.isUnavailable() {
		return &diagnose.ClassifiedError{
			Reason:  reasons.SubmitterUnavailable,
			Problem: problem,
			Remedy:  "the submitter did not take the job; trying again",
		}
	}
	if response.Code == CodeDriverExists {
		return &diagnose.ClassifiedError{
			Reason:  reasons.NameTaken,
			Problem: "a pod has the driver's name",
			Remedy:  "waiting for it to go",
		}
	}

	// If the API server rejected the job's objects, the response quotes the API server's message.
	status := metav1.Status{Reason: metav1.StatusReasonForbidden, Message: response.Message}
	reason, remedy := diagnose.ClassifyAPIError(&apierrors.StatusError{ErrStatus: status})
	if reason != reasons.QuotaExceeded && reason != reasons.MissingReference && reason != reasons.OperatorDenied {
		reason = reasons.SubmissionFailed
		remedy = "the submitter's log may say more"
	}
	return &diagnose.ClassifiedError{Reason: reason, Problem: "the submitter answered: " + problem, Remedy: remedy}
}
