package history

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/kinds"
)

// The server is an aggregated API, so that every kubeconfig reaches it.
const (
	APIGroup   = "history.stoker.dev"
	APIVersion = "v1"
	APIPath    = "/apis/" + APIGroup + "/" + APIVersion
	// APIService is the name of the APIService that registers the server.
	APIService = APIVersion + "." + APIGroup
)

// The resources of the API.
const (
	ResourceRuns   = "jobruns"
	ResourceUsage  = "usage"
	ResourceAdvice = "advice"
	ResourceHealth = "health"
)

// MaxPageSize is the most runs that one request returns.
const MaxPageSize = 1000

// Filter selects runs. An empty field selects all.
type Filter struct {
	Namespace string
	// Kinds holds values of Summary.Kind.
	Kinds          []string
	Name, Schedule string
	// Selector is a label selector.
	Selector string
	State    kinds.State
	Cause    string
	// Since and Until limit the time of the run's creation. Until itself is excluded.
	Since, Until time.Time
	// Limit is the size of a page, and Continue is the value from the page before.
	Limit    int
	Continue string
}

// RunList is one page of runs, newest first.
type RunList struct {
	Items []Summary `json:"items"`
	// Continue is empty on the last page.
	Continue string `json:"continue,omitempty"`
}

// RunResponse is a run, with what the server's settings add to it.
type RunResponse struct {
	*Run
	Links  []Link `json:"links,omitempty"`
	Prices Prices `json:"prices,omitzero"`
	// HasSparkUI is true if the server can show the Spark UI of the applications in EventLogs.
	HasSparkUI bool `json:"hasSparkUI,omitempty"`
}

// Query returns the filter as the parameters of a URL. The namespace goes into the URL's path.
func (f *Filter) Query() url.Values {
	query := url.Values{"kind": f.Kinds}
	for name, value := range map[string]string{
		"name": f.Name, "schedule": f.Schedule, "selector": f.Selector, "state": string(f.State), "cause": f.Cause,
		"since": formatTime(f.Since), "until": formatTime(f.Until), "limit": strconv.Itoa(f.Limit), "after": f.Continue,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// ParseFilter is the reverse of Query.
func ParseFilter(namespace string, query url.Values, now time.Time) (Filter, error) {
	filter := Filter{
		Namespace: namespace, Kinds: query["kind"], Name: query.Get("name"), Schedule: query.Get("schedule"),
		Selector: query.Get("selector"), Cause: query.Get("cause"), Continue: query.Get("after"),
	}
	filter.Limit, _ = strconv.Atoi(query.Get("limit")) // Anything but a number asks for the largest page.
	if filter.Limit < 1 || filter.Limit > MaxPageSize {
		filter.Limit = MaxPageSize
	}

	var stateErr, sinceErr, untilErr error
	filter.State, stateErr = ParseState(query.Get("state"))
	filter.Since, sinceErr = ParseTime(query.Get("since"), now)
	filter.Until, untilErr = ParseTime(query.Get("until"), now)
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return filter, fmt.Errorf("%.70q is not the name of a namespace", namespace)
	}
	_, selectorErr := labels.Parse(filter.Selector)
	var textErr error
	if strings.ContainsFunc(filter.Name+filter.Schedule+filter.Cause+filter.Continue, isNotPrintableASCII) {
		textErr = errors.New("a name, a schedule and a cause have only ASCII letters, digits and punctuation")
	}
	return filter, errors.Join(stateErr, sinceErr, untilErr, selectorErr, textErr)
}

func isNotPrintableASCII(r rune) bool { return r < ' ' || r > '~' }

// States lists the states that a run can have.
var States = []kinds.State{
	kinds.StateSucceeded, kinds.StateFailed, kinds.StateDeleted, kinds.StateRunning, kinds.StatePending,
	kinds.StateRestarting, kinds.StateUpgrading, kinds.StateSuspended, kinds.StateStalled, kinds.StateNew,
}

// ParseState reads a state in any case. An empty text gives the empty state.
func ParseState(text string) (kinds.State, error) {
	index := slices.IndexFunc(States, func(state kinds.State) bool { return strings.EqualFold(string(state), text) })
	switch {
	case index >= 0:
		return States[index], nil
	case text == "":
		return "", nil
	}
	return "", fmt.Errorf("%.40q is not a state; write one of %v", text, States)
}

// Health says what keeps the server from storing runs and logs.
type Health struct {
	Problems []string `json:"problems"`
}
