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

	"stoker.dev/stoker/internal/lifecycle"
)

// Client submits to one service.
type Client struct {
	URL  string
	HTTP *http.Client
	// Tries is how many requests a submission gets in all. The wait between them starts at Backoff and doubles.
	Tries   int
	Backoff time.Duration
	Clock   clock.Clock
}

// NewHTTPClient goes through no proxy and follows no redirect, since a request holds the job's configuration.
func NewHTTPClient(secure *tls.Config, timeout time.Duration) *http.Client {
	const idle = 100
	return &http.Client{
		Timeout:       timeout,
		Transport:     &http.Transport{TLSClientConfig: secure, MaxIdleConns: idle, MaxIdleConnsPerHost: idle, IdleConnTimeout: 90 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Await returns once the service gives any answer at all, or with the last error once the context ends.
func (c *Client) Await(ctx context.Context) error {
	var last error
	err := wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		_, _, err := c.exchange(ctx, http.MethodGet, nil)
		if ctx.Err() == nil {
			last = err
		}
		return err == nil, nil
	})
	if err != nil {
		return errors.Join(err, last)
	}
	return nil
}

// Submit sends a request until it has an answer that another try would not change. Once giveUp is closed it starts
// no further try, and cuts none short: a server might stop halfway.
func (c *Client) Submit(ctx context.Context, request *Request, giveUp <-chan struct{}) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	for try, pause := 1, c.Backoff; ; try, pause = try+1, min(2*pause, time.Hour) {
		err := c.try(ctx, body)
		refusal, isRefusal := errors.AsType[*Error](err)
		if err == nil || try >= c.Tries || isRefusal && refusal.Code != "" && refusal.Code != CodeInternal && refusal.Code != CodeOverloaded {
			return err
		}
		select {
		case <-c.Clock.After(pause):
		case <-giveUp:
			return err
		case <-ctx.Done():
			return err
		}
	}
}

func (c *Client) try(ctx context.Context, body []byte) error {
	status, answer, err := c.exchange(ctx, http.MethodPost, body)
	if err != nil {
		return err
	}
	if (status == http.StatusOK || status == http.StatusCreated) && json.Unmarshal(answer, &Receipt{}) == nil {
		return nil
	}
	refusal := &Error{}
	if json.Unmarshal(answer, refusal) != nil || refusal.Message == "" || status < http.StatusMultipleChoices {
		return &Error{Status: status, Message: fmt.Sprintf("the answer %d is not of the protocol: %s", status, lifecycle.Shorten(string(answer), 200))}
	}
	if refusal.Status = status; refusal.Code == "" {
		refusal.Code = CodeBadRequest
	}
	return refusal
}

func (c *Client) exchange(ctx context.Context, method string, body []byte) (status int, answer []byte, err error) {
	const mostBytes = 1 << 20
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
	answer, err = io.ReadAll(io.LimitReader(response.Body, mostBytes))
	return response.StatusCode, answer, err
}

// Meaning says what an error of Submit means for the job. The server may quote the job's values, so those are taken out.
func Meaning(err error, confidential []string) *lifecycle.Refusal {
	problem := lifecycle.Redact(err.Error(), confidential)
	refusal, isRefusal := errors.AsType[*Error](err)
	inFront := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	switch {
	case !isRefusal, refusal.Code == CodeOverloaded, refusal.Code == "" && slices.Contains(inFront, refusal.Status):
		return &lifecycle.Refusal{Reason: lifecycle.ReasonSubmitterUnavailable, Problem: problem, Remedy: "the submitter did not take the job; trying again"}
	case refusal.Code == CodeDriverExists:
		return &lifecycle.Refusal{Reason: lifecycle.ReasonNameTaken, Problem: "a pod has the driver's name", Remedy: "waiting for it to go"}
	}
	// Its message holds the API server's, if that is who refused.
	reason, remedy := lifecycle.Classify(&apierrors.StatusError{ErrStatus: metav1.Status{Reason: metav1.StatusReasonForbidden, Message: refusal.Message}})
	if reason != lifecycle.ReasonQuotaExceeded && reason != lifecycle.ReasonMissingReference {
		reason, remedy = lifecycle.ReasonSubmissionFailed, "the submitter's log may say more"
	}
	return &lifecycle.Refusal{Reason: reason, Problem: "the submitter answered: " + problem, Remedy: remedy}
}
