// Package jobmanager is a client of Flink's REST API. It sends only the fields that every supported version knows.
package jobmanager

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Client talks to one JobManager.
type Client struct {
	base    string
	http    *http.Client
	timeout time.Duration
}

// plain is shared, so that a thousand clusters do not take a thousand pools. It knows no proxy.
var plain = &http.Transport{MaxIdleConnsPerHost: 1, IdleConnTimeout: 30 * time.Second}

// New returns a client whose every request but a submission ends within the timeout. With a nil config it speaks no TLS.
func New(host string, port int32, config *tls.Config, timeout time.Duration) *Client {
	scheme, transport := "http", plain
	if config != nil {
		scheme, transport = "https", &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}
	}
	// A JobManager runs its user's code, and must not be able to send the operator elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		base: scheme + "://" + net.JoinHostPort(host, strconv.Itoa(int(port))), timeout: timeout,
		http: &http.Client{Transport: transport, CheckRedirect: stay},
	}
}

// Refusal is an answer that says no. Its text is raw, and may hold secrets.
type Refusal struct {
	Code int
	Text string
}

func (r *Refusal) Error() string { return r.Text }

// IsDefinite reports whether a request that has failed is known to have done nothing. After an error of its own,
// Flink may still go on with it.
func IsDefinite(err error) bool {
	var refusal *Refusal
	return errors.As(err, &refusal) && refusal.Code < http.StatusInternalServerError
}

func hasCode(err error, code int) bool {
	var refusal *Refusal
	return errors.As(err, &refusal) && refusal.Code == code
}

// maxAnswer bounds what a JobManager can make the operator read.
const maxAnswer = 16 << 20

func (c *Client) send(ctx context.Context, method, path, contentType string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := c.http.Do(request)
	if failed := (*url.Error)(nil); errors.As(err, &failed) {
		return nil, failed.Err
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return answer, err
	}
	var said struct{ Errors []string }
	if json.Unmarshal(answer, &said) != nil || len(said.Errors) == 0 {
		said.Errors = []string{"the answer is " + response.Status}
	}
	return nil, &Refusal{Code: response.StatusCode, Text: strings.Join(said.Errors, "\n")}
}

func decode[T any](answer []byte, err error) (value T, _ error) {
	if err == nil && json.Unmarshal(answer, &value) != nil {
		err = fmt.Errorf("its answer of %d bytes is not Flink's", len(answer))
	}
	return value, err
}

func (c *Client) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return c.send(ctx, method, path, "application/json", bytes.NewReader(body))
}

func get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return decode[T](c.call(ctx, http.MethodGet, path, nil))
}

// trigger starts an operation, and returns its id.
func trigger[T any](ctx context.Context, c *Client, path string, request T) (string, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	answer, err := decode[struct {
		ID string `json:"request-id"`
	}](c.call(ctx, http.MethodPost, path, body))
	return answer.ID, err
}

func jobPath(id string) string { return "/jobs/" + url.PathEscape(id) }
