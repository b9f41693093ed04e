package jobclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/jobview"
)

var (
	// ErrHistoryOff means that no Stoker server is registered: the history is off, or the server has been down for a
	// while.
	ErrHistoryOff = errors.New("no Stoker server offers the history of deleted jobs; " +
		"the chart value history.enabled turns it on, and `stoker check` reports a server that is down")
	// ErrHistoryDown means that the Stoker server does not answer.
	ErrHistoryDown = errors.New("the Stoker server does not answer; `stoker check` says why")
	// ErrNoRun is wrapped by the error for a run that the history lacks.
	ErrNoRun = errors.New("the history has no run")
)

// optionalHistoryTimeout keeps a Stoker server that hangs from holding up a command that can do without it.
const optionalHistoryTimeout = 3 * time.Second

// requireHistory tells a cluster without the server from a user without permissions. Everyone may read discovery.
func (c *Client) requireHistory(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, optionalHistoryTimeout)
	defer cancel()
	switch err := c.restClient().Get().AbsPath(history.APIPath).Do(ctx).Error(); {
	case apierrors.IsNotFound(err):
		return ErrHistoryOff
	case apierrors.IsServiceUnavailable(err), errors.Is(err, context.DeadlineExceeded):
		return ErrHistoryDown
	default:
		return err
	}
}

func (c *Client) historyRequest(namespace string, query url.Values, segments ...string) *rest.Request {
	request := c.restClient().Get().AbsPath(historyPath(namespace, segments...))
	for name, values := range query {
		for _, value := range values {
			request.Param(name, value)
		}
	}
	return request
}

func historyPath(namespace string, segments ...string) string {
	if namespace == "" {
		return path.Join(history.APIPath, path.Join(segments...))
	}
	return path.Join(history.APIPath, "namespaces", namespace, path.Join(segments...))
}

func getFromHistory[T any](
	ctx context.Context, c *Client, namespace string, query url.Values, segments ...string,
) (*T, error) {
	if err := c.requireHistory(ctx); err != nil {
		return nil, err
	}
	result := c.historyRequest(namespace, query, segments...).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw()
	value := new(T)
	return value, json.Unmarshal(body, value)
}

// ListRuns returns one page of the runs that match a filter, newest first.
func (c *Client) ListRuns(ctx context.Context, filter *history.Filter) (*history.RunList, error) {
	return getFromHistory[history.RunList](ctx, c, filter.Namespace, filter.Query(), history.ResourceRuns)
}

// Usage returns what the runs that match a filter have used.
func (c *Client) Usage(
	ctx context.Context, filter *history.Filter, by history.UsageGrouping,
) (*history.UsageReport, error) {
	query := filter.Query()
	query.Set("by", string(by))
	return getFromHistory[history.UsageReport](ctx, c, filter.Namespace, query, history.ResourceUsage)
}

// Advice returns the advice for the job that a filter names, or else ranks the jobs of the filter's namespace.
func (c *Client) Advice(ctx context.Context, filter *history.Filter) (*advice.Report, error) {
	return getFromHistory[advice.Report](ctx, c, filter.Namespace, filter.Query(), history.ResourceAdvice)
}

// HistoryHealth returns what keeps the Stoker server from storing runs and logs.
func (c *Client) HistoryHealth(ctx context.Context) (*history.Health, error) {
	return getFromHistory[history.Health](ctx, c, "", nil, history.ResourceHealth)
}

// GetRun returns the record of a run.
func (c *Client) GetRun(ctx context.Context, namespace string, id types.UID) (*history.RunResponse, error) {
	return getFromHistory[history.RunResponse](ctx, c, namespace, nil, history.ResourceRuns, string(id))
}

// maxRunRetries is how often a record is read again for a change that the server is about to save.
const maxRunRetries = 8

// awaitRun returns the record of a run once it passes a check, or else as it is after a few seconds.
func (c *Client) awaitRun(
	ctx context.Context, namespace string, id types.UID, isCurrent func(*history.Run) bool,
) (*history.RunResponse, error) {
	for retries := 0; ; retries++ {
		run, err := c.GetRun(ctx, namespace, id)
		if err != nil || isCurrent(run.Run) || retries == maxRunRetries || !waitToRetry(ctx) {
			return run, err
		}
	}
}

// FilterByJob limits a filter to the runs that an argument of the form NAME or KIND/NAME means.
func (c *Client) FilterByJob(ctx context.Context, filter *history.Filter, argument string) error {
	candidateKinds, name, err := c.parseJobArgument(ctx, argument)
	filter.Name = name
	if name != argument {
		for _, kind := range candidateKinds {
			filter.Kinds = append(filter.Kinds, kind.Label())
		}
	}
	return err
}

// FindRun returns the newest run that an argument of the form NAME or KIND/NAME means, and whose ID has the prefix.
// isDeleted says that the caller has just found the resource to be gone.
func (c *Client) FindRun(
	ctx context.Context, namespace, argument, idPrefix string, isDeleted bool,
) (*history.RunResponse, error) {
	filter := &history.Filter{Namespace: namespace, Limit: 1}
	if idPrefix != "" {
		filter.Limit = history.MaxPageSize
	}
	if err := c.FilterByJob(ctx, filter, argument); err != nil {
		return nil, err
	}
	for {
		list, err := c.ListRuns(ctx, filter)
		if err != nil {
			return nil, err
		}
		for _, run := range list.Items {
			if strings.HasPrefix(string(run.ID), idPrefix) {
				return c.awaitRun(ctx, namespace, run.ID, func(run *history.Run) bool {
					return !isDeleted || !run.Deleted.IsZero()
				})
			}
		}
		if filter.Continue = list.Continue; list.Continue == "" {
			break
		}
	}

	description := fmt.Sprintf("of %s in the namespace %s", filter.Name, namespace)
	if idPrefix != "" {
		description += fmt.Sprintf(" whose ID starts with %q", idPrefix)
	}
	return nil, fmt.Errorf("%w %s; `stoker history -n %s` lists the runs", ErrNoRun, description, namespace)
}

// ReadHistory adds to a job's detail what the Stoker server knows. It returns nil if there is no such record.
func (c *Client) ReadHistory(ctx context.Context, detail *jobview.Detail) *history.RunResponse {
	if !detail.Descriptor.HasRuns() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, optionalHistoryTimeout)
	defer cancel()
	run, err := c.GetRun(ctx, detail.Namespace, detail.Object.UID)
	if err != nil {
		if !errors.Is(err, ErrHistoryOff) && !apierrors.IsNotFound(err) {
			detail.AddReadError("its history", err)
		}
		return nil
	}
	detail.HistoryFields = run.Fields()
	if use := run.Measured.Newest; use.Attempt == detail.Newest().Number && detail.FirstTask.IsZero() {
		detail.FirstTask = use.FirstTask
	}
	return run
}

// SparkUITransport returns a transport that sends each request to a run's pages on the Spark history server.
func (c *Client) SparkUITransport(namespace string, id types.UID) (http.RoundTripper, error) {
	transport, err := rest.TransportFor(c.config)
	if err != nil {
		return nil, err
	}
	base := c.historyRequest(namespace, nil, history.ResourceRuns, string(id), "proxy").URL()
	return &prefixTransport{base: base, next: transport}, nil
}

type prefixTransport struct {
	base *url.URL
	next http.RoundTripper
}

// RoundTrip implements http.RoundTripper. The request carries the user's credentials, so it must stay below the prefix,
// and passes on no header that a page has set.
func (t *prefixTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.Contains(request.URL.Path, "..") {
		return nil, errors.New("the path leaves the run's pages")
	}
	address := *t.base
	address.Path, address.RawQuery = address.Path+request.URL.Path, request.URL.RawQuery
	forwarded, err := http.NewRequestWithContext(request.Context(), http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	return t.next.RoundTrip(forwarded)
}
