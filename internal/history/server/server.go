// Package server answers the commands' questions about past runs. It is an aggregated API: Kubernetes' API server
// authenticates each caller, and this server asks what the caller may see.
package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/logstore"
	"stoker.dev/stoker/internal/history/store"
	"stoker.dev/stoker/internal/kube/accessreview"
)

// Server is the history API.
type Server struct {
	Runs *store.Store
	Logs *logstore.Store
	// Health returns what keeps the collector from storing runs and logs.
	Health func() history.Health

	Authorizer *accessreview.Authorizer

	// OwnNamespace is the namespace in which the server runs.
	OwnNamespace string

	Prices history.Prices
	// LinkTemplates are the administrator's links to other systems.
	LinkTemplates []history.Link
	// SparkHistoryServer is nil unless the installation keeps Spark's event logs.
	SparkHistoryServer *url.URL

	Clock clock.PassiveClock
	Log   logr.Logger
}

// request is an authenticated request.
type request struct {
	*http.Request
	user accessreview.User
}

// Handler returns the routes of the API. identify returns who has sent a request, or false if that is not known.
func (s *Server) Handler(identify func(*http.Request) (accessreview.User, bool)) http.Handler {
	const (
		cluster   = "GET " + history.APIPath + "/"
		namespace = cluster + "namespaces/{namespace}/"
		run       = namespace + history.ResourceRuns + "/{id}"
	)
	routes := http.NewServeMux()
	for pattern, handle := range map[string]func(http.ResponseWriter, request) error{
		"GET " + history.APIPath:           serveDiscovery,
		cluster + history.ResourceHealth:   s.serveHealth,
		cluster + history.ResourceRuns:     s.serveList,
		namespace + history.ResourceRuns:   s.serveList,
		cluster + history.ResourceUsage:    s.serveUsage,
		namespace + history.ResourceUsage:  s.serveUsage,
		cluster + history.ResourceAdvice:   s.serveAdvice,
		namespace + history.ResourceAdvice: s.serveAdvice,
		run:                                s.serveRun,
		run + "/log":                       s.serveLog,
		run + "/proxy/{path...}":           s.serveSparkUI,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			caller, isKnown := identify(r)
			var err error = apierrors.NewUnauthorized("only the Kubernetes API server may call this server")
			if isKnown {
				err = handle(w, request{r, caller})
			}
			if err != nil {
				s.writeError(w, r, err)
			}
		})
	}
	return routes
}

// serveDiscovery lists the resources without verbs, so that tools which list everything in a cluster pass them over.
func serveDiscovery(w http.ResponseWriter, _ request) error {
	return writeJSON(w, http.StatusOK, metav1.APIResourceList{
		TypeMeta:     metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"},
		GroupVersion: history.APIGroup + "/" + history.APIVersion,
		APIResources: []metav1.APIResource{
			{Name: history.ResourceRuns, SingularName: "jobrun", Namespaced: true, Kind: "JobRun", Verbs: metav1.Verbs{}},
		},
	})
}

func writeJSON[T any](w http.ResponseWriter, code int, value T) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write(body) // A caller that has hung up needs no error.
	return nil
}

// writeError responds with a Kubernetes Status. An error of a store may name its address, so only the log has it.
func (s *Server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	statusError, isForCaller := errors.AsType[*apierrors.StatusError](err)
	switch {
	case isForCaller:
	case errors.Is(err, store.ErrBadFilter):
		statusError = apierrors.NewBadRequest(err.Error())
	default:
		if r.Context().Err() == nil {
			s.Log.Error(err, "Cannot answer a request", "path", r.URL.Path)
		}
		statusError = apierrors.NewServiceUnavailable("the Stoker server cannot read its store; its log says why")
	}
	status := statusError.Status()
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	_ = writeJSON(w, int(status.Code), status) // A Status always encodes.
}
